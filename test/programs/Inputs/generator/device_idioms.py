"""Ways to declare a texture, to read it, and to write the kernel.

NAME is the texture, TYPE its type, and FETCH(t) a read at the index `i`. INNER is the read so far.
OPTION opens an #if on a build option, and LINK is `static` or nothing.
"""

from .idiom import PROBE_VALUE, Idiom, Idioms

DECLARATIONS = Idioms(
    [
        Idiom("NAME", "LINK TYPE NAME;"),
        Idiom("NAME", "static TYPE NAME;"),
        Idiom("NAME", "static TYPE NAME, spare@;"),
        Idiom("NAME", "typedef TYPE Type@;\nLINK Type@ NAME;"),
        Idiom("NAME", "using Type@ = TYPE;\nstatic Type@ spare@, NAME;"),
        Idiom("NAME", "namespace { TYPE NAME; }", needs="named"),
        Idiom(
            "NAME",
            "typedef TEXEL Element@;\nnamespace { texture<Element@, SHAPE, MODE> NAME(0, cudaFilterModePoint); }",
            needs="texture named",
        ),
        Idiom("NAME", "namespace space@ { LINK TYPE NAME; }\nusing namespace space@;"),
        Idiom("NAME", "namespace space@ { LINK TYPE NAME; }\nusing space@::NAME;"),
        Idiom("space@::NAME", "namespace space@ { LINK TYPE NAME; }"),
        Idiom("alias@::NAME", "namespace space@ { LINK TYPE NAME; }\nnamespace alias@ = space@;"),
    ],
    [
        Idiom("NAME", "LINK DECLARE(TEXEL, SHAPE, MODE, NAME);", needs="texture"),
        Idiom("NAME", "#define TYPE_$ TYPE\nLINK TYPE_$ NAME;"),
        Idiom("NAME", "OPTION\nLINK TYPE NAME(0);\n#else\nLINK TYPE NAME;\n#endif", needs="texture"),
        Idiom("NAME", "OPTION\nstatic TYPE NAME;\n#else\nnamespace { TYPE NAME; }\n#endif", needs="named"),
        Idiom("SOURCE_$", "LINK TYPE NAME;\n#define SOURCE_$ NAME"),
        Idiom("NAME", "#ifdef __CUDACC__\nLINK TYPE NAME;\n#endif"),
        Idiom(
            "Owner@::NAME",
            "struct Owner@ { static TYPE NAME; };\nTYPE Owner@::NAME;",
            needs="texture external refusable",
        ),
    ],
)

FETCHES = Idioms(
    [Idiom("FETCH(NAME)"), Idiom("FETCH(NAME)"), Idiom("(FETCH(NAME))")],
    [
        Idiom("fetch@(NAME, i)", "LINK __device__ float fetch@(TYPE t, int i) { return FETCH(t); }"),
        Idiom(
            "fetch@(NAME, i)",
            "template <class T> LINK __device__ float fetch@(T t, int i) { return FETCH(t); }",
        ),
        Idiom(
            "fetch@(NAME, i)",
            "LINK __device__ float fetch@(const TYPE &t, int i) { return FETCH(t); }",
        ),
        Idiom(
            "fetch@(which@(), i)",
            "LINK __device__ TYPE which@() { return NAME; }\n"
            "LINK __device__ float fetch@(TYPE t, int i) { return FETCH(t); }",
            needs="texture",
        ),
        Idiom("FETCH_$(NAME, , i)", "#define FETCH_$(stem, end, i) FETCH(stem##end)"),
        Idiom("FETCH_$(i)", "#define FETCH_$(i) FETCH(NAME)"),
        Idiom("FETCH_$(NAME, i)", "#define FETCH_$(t, i) FETCH(t)"),
        Idiom(
            "FETCH_$(i)",
            "OPTION\n#define FETCH_$(i) (FETCH(NAME) + 1)\n#else\n#define FETCH_$(i) FETCH(NAME)\n#endif",
            adds=(0, 1),
        ),
    ],
)

GET = "LINK __device__ float get@(int i) { return INNER; }"
# A texture that is never bound, and a read that never runs. It shows if the others change places.
UNREAD = "static texture<float> unread@;"
NEVER = "tex1Dfetch(unread@, 0)"
TWIN = (
    "__host__ __device__ float get@(int i) {\n#ifdef __CUDA_ARCH__\n  return INNER;\n"
    f"#else\n  return {PROBE_VALUE} + i;\n#endif\n}}"
)
READERS = Idioms(
    [
        Idiom("get@(i)", GET),
        Idiom("get@(i)", "LINK __device__ float get@(int);\n" + GET),
        Idiom(
            "get@(i)", "LINK __device__ float get@(int i, int more = 2) { return INNER + more; }", adds=(2, 2)
        ),
        Idiom("(get@() + INNER - get@())", "LINK __device__ float get@(void) { int i = 1; return INNER; }"),
        Idiom("get@(i)", "LINK __device__ auto get@(int i) -> decltype(INNER + 0.f) { return INNER; }"),
        Idiom(
            "get@(1.f * i)",
            "template <class T> LINK __device__ T get@(T at) { int i = int(at); return INNER; }",
        ),
        Idiom("get@(i)", "template <class T> LINK __device__ float get@(T i) { return INNER; }"),
        Idiom(
            "get@<2>(i)",
            "template <int N> LINK __device__ float get@(int i) { return get@<N - 1>(i) + 1; }\n"
            "template <> __device__ float get@<0>(int i) { return INNER; }",
            adds=(2, 2),
        ),
        Idiom(
            "get@(i, 1, 2)",
            "template <class... T> LINK __device__ float get@(int i, T...) { return INNER + sizeof...(T); }",
            adds=(2, 2),
        ),
        Idiom(
            "get@(i, 2)",
            "LINK __device__ float get@(int i, int depth) { return depth ? get@(i, depth - 1) + 1 : INNER; }",
            adds=(2, 2),
        ),
        Idiom("Get@().at@(i)", "struct Get@ { __device__ float at@(int i) { return INNER; } };"),
        Idiom(
            "Get@<int>::at@(i)",
            "template <class T> struct Get@ { static __device__ float at@(T i); };\n"
            "template <class T> __device__ float Get@<T>::at@(T i) { return INNER; }",
        ),
        Idiom("inner@::get@(i)", f"namespace inner@ {{ {GET} }}"),
        Idiom(
            "get@(inner@::Index{i})",
            "namespace inner@ {\nstruct Index { int i; };\n"
            "LINK __device__ float get@(Index at) { int i = at.i; return INNER; }\n}",
        ),
        Idiom("hide@(i)", GET + "\nLINK __device__ float hide@(int BARE) { return get@(BARE); }"),
        Idiom(
            "get@(i)",
            "LINK __device__ float get@(int i) {\n  float value = INNER;\n"
            "OPTION\n  value += 3;\n#endif\n  return value;\n}",
            adds=(0, 3),
        ),
        Idiom("get@(i)", "LINK " + TWIN, probe="get@(0)"),
        Idiom(
            "get@(i)",
            TWIN,
            api="float ask@();",
            host="float get@(int);\nfloat ask@() { return get@(0); }",
            probe="ask@()",
        ),
        Idiom(
            "get@(i)",
            GET,
            api="float ask@();",
            host=f"static float get@(int i) {{ return {PROBE_VALUE} + i; }}\nfloat ask@() {{ return get@(0); }}",
            probe="ask@()",
        ),
        Idiom(
            "get@(i)",
            GET,
            api="float ask@();",
            host=f"float get@(unsigned long long, int) {{ return {PROBE_VALUE}; }}\n"
            "float ask@() { return get@(0, 0); }",
            probe="ask@()",
        ),
    ],
    [
        Idiom("Get@().at(i)", "struct Get@ { __device__ float at(int i) { return INNER; } };"),
        Idiom("Get@()(i)", "struct Get@ { __device__ float operator()(int i) { return INNER; } };"),
        Idiom("Get@(i).value", "struct Get@ { float value; __device__ Get@(int i) : value(INNER) {} };"),
        Idiom("Get@{i}.value", "struct Get@ { int i; float value = INNER; };"),
        Idiom(
            "apply@<Get@>(i)",
            "struct Get@ { static __device__ float at@(int i) { return INNER; } };\n"
            "template <class T> LINK __device__ float apply@(int i) { return T::at@(i); }",
        ),
        Idiom(
            "apply@<get@>(i)",
            GET + "\ntemplate <float (*F)(int)> LINK __device__ float apply@(int i) { return F(i); }",
        ),
        Idiom("get@(i)", "LINK __device__ float get@(int at) { return [](int i) { return INNER; }(at); }"),
        Idiom("get@(i)", "LINK __device__ float get@(int i) { return [&] { return INNER; }(); }"),
        Idiom("GET_$(i)", "#define GET_$(i) (INNER)"),
        Idiom("GET_$(i)", GET + "\n#define GET_$(i) get@(i)"),
        Idiom("PASS_$(get@, i)", GET + "\n#define PASS_$(callee, ...) callee(__VA_ARGS__)"),
        Idiom(
            "(get@(i) + get@(0.5f))",
            f"{UNREAD}\n{GET}\nLINK __device__ float get@(float at) {{ return at < 0 ? {NEVER} : 8; }}",
            adds=(8, 8),
        ),
        Idiom(
            "get@(i)",
            f"OPTION\n{UNREAD}\n#endif\nLINK __device__ float get@(int i) {{\n"
            f"OPTION\n  return INNER + (i < 0 ? {NEVER} : 9);\n#else\n  return INNER;\n#endif\n}}",
            adds=(0, 9),
        ),
        Idiom(
            "(INNER + MORE_$(i))",
            f"OPTION\n{UNREAD}\n#define MORE_$(i) (i < 0 ? {NEVER} : 2)\n#else\n#define MORE_$(i) 0\n#endif",
            adds=(0, 2),
        ),
        Idiom(
            "get@(i)",
            f"{UNREAD}\nLINK __device__ float get@(int i) {{\n  float4 more = {{}};\n"
            # The simulator, which is clang, has no inline PTX.
            "#if defined(__CUDA_TIDY__) || !defined(__clang__)\n"
            '  if (i < 0) asm("tex.1d.v4.f32.s32 {%0, %1, %2, %3}, [unread@, {%4}];"\n'
            '    : "=f"(more.x), "=f"(more.y), "=f"(more.z), "=f"(more.w) : "r"(i));\n'
            "#endif\n  return INNER + more.x;\n}",
            needs="global",
        ),
        Idiom(
            "get@(i)",
            GET + "\nLINK __global__ void idle@(float *to) { *to = get@(0); }",
        ),
        Idiom("JOIN(ge, t@)(i)", GET),
        Idiom("get@(i)", f"#define DEFINE_$ {GET}\nDEFINE_$"),
        Idiom(
            "(get@(i) + get@(0ull, i))",
            GET + "\nLINK __device__ float get@(unsigned long long, int) { return 4; }",
            adds=(4, 4),
        ),
        Idiom(
            "get@(i)",
            "OPTION\nLINK __device__ float get@(long at) { int i = at; return INNER + 5; }\n"
            f"#else\n{GET}\n#endif",
            adds=(0, 5),
        ),
        Idiom(
            "get@(i)",
            "LINK __device__ float get@(int i) {\n#if __CUDA_ARCH__ >= 350\n  return INNER;\n"
            "#else\n  return INNER + 6;\n#endif\n}",
        ),
    ],
)

BODY = "{ *to = INNER; }"
HEAD = "__global__ void kernel@(float *to, int i)"
KERNELS = Idioms(
    [
        Idiom("kernel@", f"LINK {HEAD} {BODY}"),
        Idiom("kernel@", f"{HEAD} {BODY}", prototype=HEAD + ";", needs="external"),
        Idiom(
            "kernel@",
            f"__global__ void kernel@(float *, int);\n{HEAD} {BODY}",
            prototype="__global__ void kernel@(float *, int);",
            needs="external",
        ),
        Idiom(
            "entry$",
            f'extern "C" __global__ void entry$(float *to, int i) {BODY}',
            prototype='extern "C" __global__ void entry$(float *, int);',
            needs="external",
        ),
        Idiom(
            "kernel@", f"static __global__ void __launch_bounds__(32) kernel@(float *to, int i = 0) {BODY}"
        ),
        Idiom("kernels@::kernel@", f"namespace kernels@ {{ LINK {HEAD} {BODY} }}"),
        Idiom("kernel@<int>", f"template <class T> LINK __global__ void kernel@(float *to, T i) {BODY}"),
        Idiom(
            "kernel@<3>",
            f"template <int N> LINK {HEAD} {{ *to = INNER + N; }}\n"
            "template __global__ void kernel@<3>(float *, int);",
            adds=(3, 3),
        ),
        Idiom(
            "kernel@<true>",
            f"template <bool> LINK {HEAD} {{ *to = i; }}\n"
            f"template <> __global__ void kernel@<true>(float *to, int i) {BODY}",
        ),
    ],
    [
        Idiom(
            "kernel@",
            f"#define KERNEL_$(name) LINK __global__ void name(float *to, int i)\nKERNEL_$(kernel@) {BODY}",
        ),
        Idiom(
            "kernel@",
            f"#define PARAMETERS_$ float *to, int i\nLINK __global__ void kernel@(PARAMETERS_$) {BODY}",
        ),
        Idiom("kernel@", f"LINK {HEAD} {BODY}\nLINK __global__ void kernel@(double *to) {{ *to = 0; }}"),
        Idiom("kernel@", f"OPTION\nstatic {HEAD}\n#else\nLINK {HEAD}\n#endif\n{BODY}"),
        Idiom(
            "kernel@",
            "struct At@ {\n  int i;\n  __host__ __device__ At@(int at) : i(at) {}\n"
            "  __device__ float operator()() const { return INNER; }\n};\n"
            "static __global__ void kernel@(float *to, At@ at) { *to = at(); }",
            has_own_signature=True,
        ),
        Idiom(
            "kernel@",
            f"OPTION\nLINK {HEAD} {{ *to = INNER + 7; }}\n#else\nLINK {HEAD} {BODY}\n#endif",
            adds=(0, 7),
        ),
    ],
)
