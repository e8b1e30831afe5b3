"""usage: generate.py SEED COUNT PROGRAM EXPECTED

Writes a legacy program of COUNT textures, and what it prints: first as it is,
then with OTHER defined.
"""

import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Option = TypeVar("Option")

WIDTH = 8
PROLOGUE = """#include <cstdio>
#include <cstdlib>
#define TRY(call) if ((call) != cudaSuccess) std::abort()
#define API(call) cuda##call
#define DECLARE(type, shape, name) texture<type, shape> name
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
static float *out;
template <class T> T *ramp(int first) {
  T values[8], *device;
  for (int i = 0; i < 8; ++i) values[i] = T(first + i);
  TRY(cudaMalloc(&device, sizeof values));
  TRY(cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice));
  return device;
}
static void show(int number) {
  float value;
  TRY(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
  std::printf("%d: %g\\n", number, value);
}
"""

# In these, @ is the case's number, NAME the texture and FETCH(t, i) a read.
DECLARATIONS = [
    "texture<TEXEL, SHAPE> NAME;",
    "static texture<TEXEL, SHAPE, cudaReadModeElementType> NAME, spare@;",
    "typedef texture<TEXEL, SHAPE> Type@;\nType@ NAME;",
    "typedef TEXEL Texel@;\nnamespace { texture<Texel@, SHAPE> NAME(0, cudaFilterModePoint); }",
    "namespace space@ { texture<TEXEL, SHAPE> NAME; }\nusing namespace space@;",
    "DECLARE(TEXEL, SHAPE, NAME);",
    "#ifdef OTHER\ntexture<TEXEL, SHAPE> NAME(0);\n#else\ntexture<TEXEL, SHAPE> NAME;\n#endif",
]
READERS = [
    ("", "FETCH(NAME, i)"),
    ("__device__ float get@(int i) { return FETCH(NAME, i); }", "get@(i)"),
    ("template <class T> __device__ T get@(T i) { return FETCH(NAME, int(i)); }", "get@(1.f * i)"),
    ("struct Get@ { __device__ float at(int i) { return FETCH(NAME, i); } };", "Get@().at(i)"),
    ("struct Get@ { __device__ float operator()(int i) { return FETCH(NAME, i); } };", "Get@()(i)"),
    ("__device__ float get@(texture<TEXEL, SHAPE> t, int i) { return FETCH(t, i); }", "get@(NAME, i)"),
    ("#define GET@(i) FETCH(NAME, i)", "GET@(i)"),
]
BINDS = [
    ("", "TRY(cudaBindTextureKIND(0, NAME, data, RANGE));"),
    ("", "TRY(API(BindTextureKIND(0, NAME, data, RANGE)));"),
    (
        "void bind@(texture<TEXEL, SHAPE> &t, TEXEL *p) { TRY(cudaBindTextureKIND(0, t, p, RANGE)); }",
        "bind@(NAME, data);",
    ),
    (
        "void bind@(const textureReference *t, TEXEL *p) {\n"
        + "  TRY(cudaBindTextureKIND(0, t, p, &t->channelDesc, RANGE));\n}",
        "bind@(&NAME, data);",
    ),
]
LAUNCHES = [
    "kernel@<<<1, 1>>>(out, INDEX);",
    "kernel@ <<< 1, 1, 0, 0 >>> (\n      out, INDEX);",
    "TRY((kernel@<<<1, 1>>>(out, INDEX), cudaGetLastError()));",
    "LAUNCH(kernel@, out, INDEX);",
    "void (*chosen)(float *, int) = kernel@;\n  chosen<<<1, 1>>>(out, INDEX);",
    "#ifdef OTHER\n  kernel@<<<1, 1>>>(out, INDEX);\n#else\n  kernel@<<<1, 1>>>(out, INDEX);\n#endif",
]


@dataclass
class Case:
    code: str
    value: int


def choose(rng: random.Random, options: list[Option], plain: int) -> Option:
    """Favours the first `plain` options, which allow the parameter form."""
    return rng.choice(options[:plain] if rng.random() < 0.6 else options)


def make_case(rng: random.Random, number: int) -> Case:
    is_plane, first, index = rng.random() < 0.5, rng.randrange(1, 100), rng.randrange(WIDTH + 3)
    has_border = is_plane and rng.random() < 0.5
    reader, read = choose(rng, READERS, 4)
    binder, bind = rng.choice(BINDS)
    steps = [f"TEXEL *data = ramp<TEXEL>({first});", bind]
    if has_border:
        steps.insert(rng.randint(1, 2), "NAME.addressMode[0] = cudaAddressModeBorder;")
    steps += ["\n  " + choose(rng, LAUNCHES, 3), "show(@);"]
    code = "\n".join(
        [
            choose(rng, DECLARATIONS, 5),
            reader,
            binder,
            f"__global__ void kernel@(float *to, int i) {{ *to = {read}; }}",
            "void case@() {\n  " + "\n  ".join(steps) + "\n}\n",
        ]
    )
    words = {
        "FETCH(": "tex2D(" if is_plane else "tex1Dfetch(",
        "KIND": "2D" if is_plane else "",
        "RANGE": f"{WIDTH}, 1, 32" if is_plane else f"{WIDTH} * sizeof(TEXEL)",
        "TEXEL": rng.choice(["float", "int", "unsigned char", "short"]),
        "SHAPE": "2" if is_plane else "1",
        "INDEX": str(index),
        "NAME": "source@",
        "@": str(number),
    }
    if is_plane:
        code = re.sub(r"(FETCH\(\w+, (int\(i\)|i))\)", r"\1, 0)", code)
    for word, text in words.items():
        code = code.replace(word, text)
    is_clamped = is_plane and not has_border
    return Case(code, first + min(index, WIDTH - 1) if index < WIDTH or is_clamped else 0)


def main() -> None:
    rng = random.Random(int(sys.argv[1]))
    cases = [make_case(rng, number) for number in range(int(sys.argv[2]))]
    calls = "".join(f"  case{number}();\n" for number in range(len(cases)))
    Path(sys.argv[3]).write_text(
        PROLOGUE
        + "\n".join(case.code for case in cases)
        + f"int main() {{\n  TRY(cudaMalloc(&out, sizeof(float)));\n{calls}}}\n"
    )
    Path(sys.argv[4]).write_text(2 * "".join(f"{n}: {case.value}\n" for n, case in enumerate(cases)))


main()
