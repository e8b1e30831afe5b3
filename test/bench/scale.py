#!/usr/bin/env python3
"""Shows how cuda-tidy's cost grows: with each kind of code, and with the tree around it.

scale.py build growth [KIND...]   each kind at two sizes, ten times apart
scale.py build tree [FILES]       one CUDA file alone, and beside that many C++ files
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from analysis import Cost, measure

Project = dict[str, str]


def each(count: int, template: str, separator: str = "") -> str:
    return separator.join(template.format(i=i, next=i + 1) for i in range(count))


def reader(name: str = "") -> str:
    return (
        f"texture<int> lut{name};\n"
        f"__global__ void look{name}(int *out) {{ *out = tex1Dfetch(lut{name}, 1); }}\n"
        f"void start{name}(int *in) {{\n"
        f"  cudaBindTexture(0, lut{name}, in, 64);\n  look{name}<<<1, 1>>>(in);\n}}\n"
    )


def readers(count: int) -> str:
    return "".join(reader(str(i)) for i in range(count))


def one(text: str) -> Project:
    return {"main.cu": text}


def shared_kernel(count: int) -> Project:
    return one(
        each(count, "texture<int> lut{i};\n")
        + "__global__ void look(int *out) {\n"
        + each(count, "  out[{i}] = tex1Dfetch(lut{i}, 1);\n")
        + "}\nvoid start(int *in) {\n"
        + each(count, "  cudaBindTexture(0, lut{i}, in, 64);\n")
        + "  look<<<1, 1>>>(in);\n}\n"
    )


def chain(count: int) -> Project:
    return one(
        "texture<int> lut;\n__device__ int step0() { return tex1Dfetch(lut, 1); }\n"
        + each(count, "__device__ int step{next}() {{ return step{i}() * 2; }}\n")
        + f"__global__ void look(int *out) {{ *out = step{count}(); }}\n"
        + "void start(int *in) { cudaBindTexture(0, lut, in, 64); look<<<1, 1>>>(in); }\n"
    )


def binds(count: int) -> Project:
    bind = "  int *in{i};\n  cudaMalloc(&in{i}, n * 4);\n  cudaBindTexture(0, lut, in{i});\n"
    return one(reader() + "void again(int n) {\n" + each(count, bind) + "}\n")


def branches(count: int) -> Project:
    sides = each(count, "#elif MODE == {next}\n  cudaThreadExit();\n")
    return one(reader() + "void stop() {\n#if MODE < 0\n" + sides + "#endif\n}\n")


def loads(count: int) -> Project:
    body = each(count, "  out[{i} * n] = __ldg(in + {i} * n);\n")
    return one("__global__ void copy(int *out, const int *in, int n) {\n" + body + "}\n")


def headers(count: int) -> Project:
    parts = {f"part{i}.cuh": reader(str(i)) for i in range(count)}
    return parts | one(each(count, '#include "part{i}.cuh"\n'))


# The smaller size, and the project of a size.
KINDS: dict[str, tuple[int, Callable[[int], Project]]] = {
    "textures": (100, lambda count: one(readers(count))),
    "one-kernel": (100, shared_kernel),
    "call-chain": (100, chain),
    "binds": (100, binds),
    "branches": (10, branches),
    "loads": (100, loads),
    "one-line": (100, lambda count: one(readers(count).replace("\n", " "))),
    "removed": (100, lambda count: one(each(count, "void stop{i}() {{ cudaThreadExit(); }}\n"))),
    "headers": (100, headers),
    "files": (10, lambda count: {f"unit{i}.cu": reader(str(i)) for i in range(count)}),
}


def host_code(count: int) -> Project:
    """A tenth are headers, and each source reaches some hundreds of them."""
    body = each(20, "int scaled{i}(int value) {{ return value > {i} ? value * {next} : 0; }}\n")
    total = count // 10
    files = {
        f"include/api{i}.h": f'#pragma once\n#include "api{i % 300 - 1}.h"\n' * (i % 300 > 0)
        for i in range(total)
    }
    for i in range(count - total):
        files[f"lib{i // 100}/unit{i}.cpp"] = f'#include "api{i % total}.h"\n{body}'
    return files


def write(files: Project, folder: Path) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "-q", folder], check=True)


def growth(tool: Path, kinds: list[str], scratch: Path) -> None:
    print(f"{'':26}{'size':>6}{'CPU s':>8}{'MiB':>6}{'size':>7}{'CPU s':>8}{'MiB':>6}")
    for kind in kinds:
        small, generate = KINDS[kind]
        for mode in ("--format=sarif", "--diff"):
            print(f"{kind:11}{mode:15}", end="")
            for size in (small, small * 10):
                folder = scratch / f"{kind}{size}"
                write(generate(size), folder)
                cost = measure([str(tool), "--no-cache", mode, str(folder)])
                print(f"{size:6}{cost.cpu:8.2f}{cost.largest_process_mib:6.0f} ", end="")
            print(flush=True)


def send(pipe: IO[bytes], method: str, parameters: Any, **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def await_diagnostics(pipe: IO[bytes], version: int) -> None:
    while True:
        length = int(pipe.readline().split()[1])
        pipe.readline()
        found = json.loads(pipe.read(length)).get("params", {})
        if found.get("version") == version and found.get("diagnostics"):
            return


def keystroke(server: Path, source: Path) -> float:
    """The median wall time from an edit to its findings."""
    with subprocess.Popen(
        [server, "--log=error", "--background-index=false"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:
        assert child.stdin and child.stdout
        text, uri = source.read_text(), source.as_uri()
        send(child.stdin, "initialize", {"capabilities": {}}, id=1)
        opened = {"uri": uri, "languageId": "cuda", "version": 0, "text": text}
        send(child.stdin, "textDocument/didOpen", {"textDocument": opened})
        await_diagnostics(child.stdout, 0)
        times = []
        for version in range(1, 10):
            start = time.monotonic()
            change = {
                "textDocument": {"uri": uri, "version": version},
                "contentChanges": [{"text": text + "\n" * version}],
                "wantDiagnostics": True,
            }
            send(child.stdin, "textDocument/didChange", change)
            await_diagnostics(child.stdout, version)
            times.append(time.monotonic() - start)
        child.kill()
    return statistics.median(times)


def best(command: list[str]) -> Cost:
    return min((measure(command) for _ in range(6)), key=lambda cost: cost.wall)


def tree(tool: Path, count: int, scratch: Path) -> None:
    print(f"{'C++ files':>10}{'unchanged s':>13}{'grep s':>8}{'keystroke s':>13}")
    for size in (0, count):
        folder = scratch / f"tree{size}"
        write(one(reader()) | host_code(size), folder)
        again = best([str(tool), f"--cache-dir={scratch / 'cache'}", str(folder)])
        grep = best(["grep", "-r", "cudaBindTexture", str(folder)])
        key = keystroke(tool.with_name("cuda-tidy-clangd"), folder / "main.cu")
        print(f"{size:10}{again.wall:13.3f}{grep.wall:8.3f}{key:13.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="holds bin/cuda-tidy")
    modes = parser.add_subparsers(dest="mode", required=True)
    modes.add_parser("growth").add_argument("kinds", nargs="*", help=", ".join(KINDS))
    modes.add_parser("tree").add_argument("files", nargs="?", type=int, default=3000)
    given = parser.parse_args()
    tool = given.build.resolve() / "bin" / "cuda-tidy"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if given.mode == "tree":
            tree(tool, given.files, Path(folder))
        else:
            growth(tool, given.kinds or list(KINDS), Path(folder))


if __name__ == "__main__":
    main()
