"""The files of a project, which cases add their code to."""

import random
from dataclasses import dataclass, field
from pathlib import Path

PROGRAM = "program"
API, SHARED = "include/api.h", "include/shared.cuh"
PROLOGUE = Path(__file__).with_name("prologue.h").read_text()


@dataclass(frozen=True)
class Source:
    path: str
    # The executable, or the name of a shared library.
    binary: str = PROGRAM

    @property
    def is_cuda(self) -> bool:
        return self.path.endswith(".cu")

    @property
    def stem(self) -> str:
        return Path(self.path).stem

    @property
    def header(self) -> str:
        """The header that only this source reads."""
        return self.path + "h"


ONE_BINARY = [
    ["main.cu", "host.cpp"],
    ["main.cpp", "first.cu"],
    ["main.cu", "first.cu"],
    ["main.cpp", "first.cu", "second.cu"],
    ["main.cu", "lib/first.cu", "host.cpp"],
    ["main.cpp", "first.cu", "lib/second.cu", "lib/host.cpp"],
    ["main.cu", "first.cu", "second.cu", "host.cpp"],
]
WITH_LIBRARIES = [
    [Source("main.cu"), Source("lib/first.cu", "first"), Source("lib/host.cpp", "first")],
    [Source("main.cpp"), Source("first.cu", "first"), Source("second.cu", "second")],
    [Source("main.cu"), Source("host.cpp"), Source("first.cu", "first"), Source("second.cu", "first")],
]


@dataclass
class Layout:
    # The first holds main().
    sources: list[Source]
    has_rdc: bool = False
    # Allows idioms that cuda-tidy may refuse in inactive code: a copy of a field, a static member.
    allows_refusal: bool = True
    code: dict[str, list[str]] = field(default_factory=dict)
    # Sources whose one unnamed scope is in use.
    taken: set[Source] = field(default_factory=set)

    @staticmethod
    def choose(rng: random.Random, has_libraries: bool) -> "Layout":
        if has_libraries:
            return Layout(rng.choice(WITH_LIBRARIES))
        return Layout([Source(path) for path in rng.choice(ONE_BINARY)], has_rdc=rng.random() < 0.2)

    def add(self, path: str, code: str) -> None:
        self.code.setdefault(path, []).append(code + "\n")

    def text(self, path: str) -> str:
        return "".join(self.code.get(path, []))

    def one_file(self) -> str:
        (source,) = self.sources
        return PROLOGUE + "".join(self.text(path) for path in [API, SHARED, source.header, source.path])

    def files(self, rng: random.Random) -> dict[str, str]:
        def guarded(path: str, text: str) -> str:
            macro = Path(path).name.upper().replace(".", "_")
            return rng.choice([f"#pragma once\n{text}", f"#ifndef {macro}\n#define {macro}\n{text}#endif\n"])

        # Either .cu files include the shared header themselves, or the API does so for nvcc.
        shared = '#include "shared.cuh"\n'
        is_nested = rng.random() < 0.4
        api = self.text(API) + (f"#ifdef __CUDACC__\n{shared}#endif\n" if is_nested else "")
        files = {
            "include/common.h": guarded("common.h", PROLOGUE),
            API: guarded(API, '#include "common.h"\n' + api),
            SHARED: guarded(SHARED, '#include "api.h"\n' + self.text(SHARED)),
        }
        for source in self.sources:
            includes = '#include "api.h"\n' + (shared if source.is_cuda and not is_nested else "")
            if source.header in self.code:
                files[source.header] = guarded(source.header, self.text(source.header))
                includes += f'#include "{Path(source.header).name}"\n'
            files[source.path] = includes + self.text(source.path)
        return files
