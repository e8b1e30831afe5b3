"""Ways to bind a texture, to set its fields, and to launch the kernel.

ARGS(t, p) are the arguments of the function BIND, STORE makes new texels, and DATA is their type.
REFERENCE is the texture's base class.
"""

from .idiom import Idiom, Idioms

DESCRIPTION = "cudaChannelFormatDesc format = cudaCreateChannelDesc<TEXEL>();"
BY_POINTER = (
    f"void bind@(const REFERENCE *t, DATA p) {{\n  {DESCRIPTION}\n  TRY(BIND(ARGS(t, p, &format)));\n}}"
)
BINDS = Idioms(
    [
        Idiom("TRY(BIND(ARGS(NAME, data)));"),
        Idiom("TRY(API(VERB(ARGS(NAME, data))));"),
        Idiom(f"{DESCRIPTION} TRY(BIND(ARGS(NAME, data, format)));"),
        Idiom(f"{DESCRIPTION} TRY(BIND(ARGS(&NAME, data, &format)));"),
        Idiom("auto &t = NAME; TRY(BIND(ARGS(t, data)));"),
        Idiom("[&] { TRY(BIND(ARGS(NAME, data))); }();"),
        Idiom("TRY(cudaUnbindTexture(NAME)); TRY(BIND(ARGS(NAME, data)));", needs="texture"),
        Idiom(
            f"const REFERENCE *t; TRY(LOOKUP(&t, &NAME));\n    {DESCRIPTION} TRY(BIND(ARGS(t, data, &format)));"
        ),
        Idiom("bind@(NAME, data);", "LINK void bind@(TYPE &t, DATA p) { TRY(BIND(ARGS(t, p))); }"),
        Idiom(
            "bind@(NAME, data);",
            "template <class T> LINK void bind@(T &t, DATA p) { TRY(BIND(ARGS(t, p))); }",
        ),
        Idiom(
            "bind@(NAME, data);",
            "template <class T, int N, cudaTextureReadMode M>\n"
            "LINK void bind@(const texture<T, N, M> &t, DATA p) { TRY(BIND(ARGS(t, p))); }",
            needs="texture",
        ),
        Idiom(
            "bind@(&NAME, data);",
            "LINK void bind@(const REFERENCE *t, DATA p) { TRY(BIND(ARGS(t, p, &t->channelDesc))); }",
            needs="texture",
        ),
        Idiom(
            "Binder@ binder{&NAME}; binder.to(data);",
            f"struct Binder@ {{\n  const REFERENCE *t;\n"
            f"  void to(DATA p) {{ {DESCRIPTION} TRY(BIND(ARGS(t, p, &format))); }}\n}};",
        ),
        Idiom("bind@(&NAME, data);", api="void bind@(const REFERENCE *, DATA);", host=BY_POINTER),
        Idiom("bind@(&NAME, data);", api="void bind@(const struct REFERENCE *, DATA);", host=BY_POINTER),
        Idiom("bind@(&NAME, data);", "void bind@(const REFERENCE *, DATA);", host=BY_POINTER),
        Idiom("bind@(&NAME, data);", api="inline " + BY_POINTER, needs="one-binary"),
        Idiom(
            "bind@(NAME, data);",
            shared="void bind@(const TYPE &, DATA);",
            peer="void bind@(const TYPE &t, DATA p) { TRY(BIND(ARGS(t, p))); }",
        ),
    ],
    [
        Idiom("BIND_$(data);", "#define BIND_$(p) TRY(BIND(ARGS(NAME, p)))"),
        Idiom("BIND_$(NAME, data);", "#define BIND_$(t, p) TRY(BIND(ARGS(t, p)))"),
        Idiom(
            "OPTION\n    TRY(BIND(ARGS(NAME, data)));\n#else\n"
            f"    {DESCRIPTION} TRY(BIND(ARGS(&NAME, data, &format)));\n#endif"
        ),
    ],
)

SETTINGS = Idioms(
    [
        Idiom("NAME.FIELD = VALUE;"),
        Idiom("textureReference *t = &NAME; t->FIELD = VALUE;"),
        Idiom("cudaTextureDesc plan = {}; NAME.FIELD = plan.FIELD = VALUE;", needs="desc-field"),
        Idiom(
            "NAME.FIELD = VALUE; auto saved = NAME.FIELD; NAME.FIELD = {}; NAME.FIELD = saved;",
            needs="refusable",
        ),
        Idiom("if (NAME.FIELD != VALUE) NAME.FIELD = VALUE;"),
        Idiom("tune@(NAME);", "LINK void tune@(TYPE &t) { t.FIELD = VALUE; }"),
        Idiom(
            "cudaTextureDesc plan; tune@(plan); tune@(NAME);",
            "template <class T> LINK void tune@(T &t) { t.FIELD = VALUE; }",
            needs="desc-field",
        ),
        Idiom(
            "tune@(&NAME);",
            api="void tune@(textureReference *);",
            host="void tune@(textureReference *t) { t->FIELD = VALUE; }",
        ),
        Idiom(
            "tune@(NAME);",
            "void tune@(struct textureReference &);",
            peer="void tune@(textureReference &t) { t.FIELD = VALUE; }",
        ),
    ],
    [Idiom("TUNE_$(NAME);", "#define TUNE_$(t) t.FIELD = VALUE")],
)

# Each gives the field as an argument of printf.
QUERIES = Idioms(
    [
        Idiom("NAME.FIELD", needs="refusable"),
        Idiom("int(NAME.FIELD)"),
        Idiom("(true ? NAME.FIELD : VALUE)", needs="refusable"),
        Idiom(
            "same@(NAME.FIELD)",
            "template <class T> LINK T same@(T value) { return value; }",
            needs="refusable",
        ),
        Idiom(
            "query@(NAME)",
            api="int query@(const textureReference &);",
            host="int query@(const textureReference &t) { auto value = t.FIELD; return value; }",
        ),
    ]
)

LAUNCH = "KERNEL<<<1, 1>>>(out, INDEX);"
START = "void start@(float *to, int i)"
BY_ADDRESS = (
    "void *arguments[] = {&to, &i};\n"
    "  TRY(cudaLaunchKernel((const void *)(Kernel)KERNEL, dim3(1), dim3(1), arguments, 0, 0));"
)
LAUNCHES = Idioms(
    [
        Idiom(LAUNCH),
        Idiom("KERNEL <<< 1, 1, 0, 0 >>> (\n        out, INDEX);"),
        Idiom("TRY((KERNEL<<<1, 1>>>(out, INDEX), cudaGetLastError()));"),
        Idiom(f"for (int round = 0; round < 2; ++round) {LAUNCH}"),
        Idiom(f"[=] {{ {LAUNCH} }}();"),
        Idiom("int BARE = INDEX; KERNEL<<<1, 1>>>(out, BARE);", needs="literal-index"),
        Idiom(
            "cudaStream_t stream; TRY(cudaStreamCreate(&stream));\n"
            "    KERNEL<<<1, 1, 0, stream>>>(out, INDEX); TRY(cudaStreamDestroy(stream));"
        ),
        Idiom("start@(out, INDEX);", f"LINK {START} {{ KERNEL<<<1, 1>>>(to, i); }}"),
        Idiom(
            "start@(out, INDEX);",
            "template <class... T> LINK void start@(T... all) { KERNEL<<<1, 1>>>(all...); }",
        ),
        Idiom(
            "Start@{INDEX}.go(out);",
            "struct Start@ { int BARE; void go(float *to) { KERNEL<<<1, 1>>>(to, BARE); } };",
        ),
    ],
    [
        Idiom("LAUNCH(KERNEL, out, INDEX);"),
        Idiom("void (*chosen)(float *, int) = KERNEL; chosen<<<1, 1>>>(out, INDEX);", needs="signature"),
        Idiom("GO_$(out, INDEX);", "#define GO_$(to, i) KERNEL<<<1, 1>>>(to, i)"),
        Idiom("GO_$(KERNEL, out);", "#define GO_$(kernel, to) kernel<<<1, 1>>>(to, INDEX)"),
        Idiom(f"OPTION\n    {LAUNCH}\n#else\n    {LAUNCH}\n#endif"),
        Idiom("start@(out, INDEX);", f"LINK {START} {{\n  {BY_ADDRESS}\n}}", needs="signature"),
        Idiom(
            "start@(out, INDEX);",
            f"LINK {START} {{\nOPTION\n  {BY_ADDRESS}\n#else\n  KERNEL<<<1, 1>>>(to, i);\n#endif\n}}",
            needs="signature",
        ),
        Idiom(
            "start@<KERNEL>(out, INDEX);",
            f"template <Kernel K> LINK {START} {{ K<<<1, 1>>>(to, i); }}",
            needs="signature",
        ),
        Idiom(
            "start@(out, INDEX);",
            api=START + ";",
            host=f"PROTOTYPE\n{START} {{\n  {BY_ADDRESS}\n}}",
            needs="prototype",
        ),
        Idiom(
            "start@(out, INDEX);",
            api=f"PROTOTYPE\n{START};",
            host=f"{START} {{\n  {BY_ADDRESS}\n}}",
            needs="prototype",
        ),
        Idiom(
            "start@(out, INDEX);",
            api=START + ";",
            peer=f"PROTOTYPE\n{START} {{ KERNEL<<<1, 1>>>(to, i); }}",
            needs="prototype",
        ),
        Idiom(
            "start@(out, INDEX);",
            api=START + ";",
            shared="PROTOTYPE",
            peer=f"{START} {{ KERNEL<<<1, 1>>>(to, i); }}",
            needs="prototype",
        ),
        Idiom(
            f"OPTION\n    start@(out, INDEX);\n#else\n    {LAUNCH}\n#endif",
            api=START + ";",
            host=f"OPTION\nPROTOTYPE\n{START} {{\n  {BY_ADDRESS}\n}}\n#endif",
            needs="prototype",
        ),
    ],
)

# An index whose evaluation binds the texture anew.
BINDING_INDEX = Idiom(
    "rebind@(STORE, INDEX)", "LINK int rebind@(DATA p, int i) { TRY(BIND(ARGS(NAME, p))); return i; }"
)
