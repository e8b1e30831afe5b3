"""Prints a CUDA file that uses all that an nvcc command gives device code with no #include.

probe_builtins.py NVCC [FLAGS]

Each function is called with its own parameter types, and each template and macro is named. So a
parse of the output has one error for each thing that clang and the prelude lack.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DEVICE = "__attribute__((device))"
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
# What nvcc's headers use among themselves.
INTERNAL = re.compile(r"__(nv_|cuda|[A-Z]|.*_impl$|\w{1,4}Atomic)")
PUBLIC = re.compile(r"__nv_(atomic|fp128|is_|associate|aligned|bswap)")
MACRO = re.compile(r"__[a-z_]+__$|__(CUDACC|CUDA_A|NVCC)|[a-zA-Z]")


def preprocess(command):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "empty.cu")
        source.touch()
        return subprocess.check_output([*command, "-E", "-Xcompiler", "-dD", source], text=True)


def toolkit_lines(text):
    """Those from the folder of cuda_runtime.h, or from the command line."""
    home = re.search(r'^# 1 "(.*)/cuda_runtime\.h"', text, re.MULTILINE)[1]
    inside = False
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            inside = marker[1].startswith((home, "<command-line>"))
        elif inside:
            yield line


def declarations(text):
    """The head of each declaration at global scope."""
    text = re.sub(r'"(?:[^"\\]|\\.)*"', lambda found: '"C"' if found[0] == '"C"' else '""', text)
    opened, head = [], ""
    for piece in re.split(r"([{};])", text):
        if piece not in ("{", "}", ";"):
            head = piece
            continue
        if piece != "}" and all(opened):
            yield " ".join(head.split())
        if piece == "{":
            opened.append(bool(re.fullmatch(r'\s*extern\s*"C"\s*', head)))
        elif piece == "}":
            opened.pop()


def probe_functions(text):
    probes = set()
    for head in declarations(text):
        plain = re.sub(r"\b(noexcept|throw)\b\s*(\(\w*\))?", "", ATTRIBUTE.sub("", head))
        found = re.search(r"(\w+)\s*\(([^()]*)\)\s*$", plain)
        if DEVICE not in head or not found or "operator" in plain:
            continue
        name, parameters = found[1], re.sub(r"=[^,]*", "", found[2])
        if INTERNAL.match(name) and not PUBLIC.match(name):
            continue
        if plain.lstrip().startswith("template") or "..." in parameters:
            probes.add(f"template <class T> __device__ void PROBE(T t) {{ ({name})(t); }}")
        else:
            call = f"[] __device__(auto... given) {{ ({name})(given...); }}"
            probes.add(f"__device__ void PROBE() {{ call((void (*)({parameters}))0, {call}); }}")
    return sorted(probes)


def probe_macros(lines):
    names = set()
    for line in lines:
        if found := re.match(r"#(define|undef) (\w+)", line):
            (names.add if found[1] == "define" else names.discard)(found[2])
    return [
        f"#ifndef {name}\n#error {name} is missing\n#endif"
        for name in sorted(names)
        if MACRO.match(name) and not re.search(r"_H(PP)?_*$|^__CUDACC_VER__$", name)
    ]


def main():
    lines = list(toolkit_lines(preprocess(sys.argv[1:])))
    functions = probe_functions("\n".join(line for line in lines if not line.startswith("#")))
    if len(functions) < 500:
        sys.exit(f"only {len(functions)} functions were found")
    print("template <class... A, class F> __device__ void call(void (*)(A...), F f) {")
    print("  f(A()...);\n}")
    for number, probe in enumerate(functions):
        print(probe.replace("PROBE", f"probe{number}"))
    print("\n".join(probe_macros(lines)))


main()
