#!/usr/bin/env python3
"""Times cuda-tidy beside run-clang-tidy with the plugin, on the same files and cores.

It also times a fix beside a report. `--diff` stands for `--fix`, and does all but the writing.

analysis.py build --generate small      24 small kernels
analysis.py build --generate thrust     24 files that use Thrust and CUB
analysis.py build -- -p project/build   whatever these arguments of cuda-tidy select
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SMALL = """#include <cstdio>
texture<float> table{n};
__global__ void scale{n}(float *out) {{ out[threadIdx.x] = {n} * tex1Dfetch(table{n}, threadIdx.x); }}
void run{n}(const float *in, float *out, int count) {{
  cudaBindTexture(nullptr, table{n}, in, count * sizeof(float));
  scale{n}<<<1, count>>>(out);
  std::printf("%d\\n", count);
}}
"""

THRUST = """#include <cub/block/block_load.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
__global__ void first{n}(const int *in, int *out) {{
  using Load = cub::BlockLoad<int, 128, 4, cub::BLOCK_LOAD_VECTORIZE>;
  int items[4];
  Load().Load(in, items);
  out[threadIdx.x] = items[0] + {n};
}}
int total{n}(const thrust::device_vector<int> &all) {{
  return thrust::reduce(all.begin(), all.end(), {n});
}}
"""


@dataclass
class Cost:
    wall: float
    cpu: float
    largest_process_mib: float


def measure(command: list[str]) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.monotonic() - start
        log.seek(0)
        output = log.read()
    # A file that does not parse would make either tool look faster than it is.
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "clang-diagnostic-error" in output:
        sys.exit(f"{output[-4000:]}\n{command[0]} could not analyse every file")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def generate(template: str, count: int, folder: Path) -> list[str]:
    folder.mkdir()
    for n in range(count):
        (folder / f"unit{n}.cu").write_text(template.format(n=n))
    return [str(folder)]


def find_peer() -> list[str]:
    for suffix in ("-22", ""):
        if shutil.which(f"run-clang-tidy{suffix}"):
            return [f"run-clang-tidy{suffix}", f"-clang-tidy-binary=clang-tidy{suffix}"]
    sys.exit("run-clang-tidy is not on the PATH")


def compare(build: Path, jobs: int, selection: list[str], scratch: Path) -> None:
    tool = str(build / "bin" / "cuda-tidy")
    measure([tool, f"--export-database={scratch}", *selection])
    count = len(json.loads((scratch / "compile_commands.json").read_text()))
    peer = measure(
        [
            *find_peer(),
            f"-load={build / 'lib' / 'libCudaTidy.so'}",
            "-checks=-*,cuda-*",
            "-header-filter=.*",
            "-quiet",
            f"-j={jobs}",
            f"-p={scratch}",
        ]
    )
    ours = [tool, f"-j{jobs}", f"--cache-dir={scratch / 'cache'}", *selection]
    cold = measure(ours)
    rows = [("run-clang-tidy", peer), ("cold", cold), ("nothing changed", measure(ours))]
    fix = measure([tool, f"-j{jobs}", f"--cache-dir={scratch / 'empty'}", "--diff", *selection])

    print(f"{count} files, {jobs} jobs")
    print(f"{'':16}{'wall s':>8}{'ratio':>8}{'CPU s':>8}{'ratio':>8}{'MiB':>6}")
    for name, cost in rows:
        print(
            f"{name:16}{cost.wall:8.2f}{peer.wall / cost.wall:8.1f}"
            f"{cost.cpu:8.2f}{peer.cpu / cost.cpu:8.1f}{cost.largest_process_mib:6.0f}"
        )
    print(
        f"A fix from cold takes {fix.wall:.2f} s, {fix.wall / cold.wall:.1f} times a report"
        f" ({fix.cpu / cold.cpu:.1f} in CPU time)."
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("build", type=Path, help="holds bin/cuda-tidy and lib/libCudaTidy.so")
    parser.add_argument("--generate", choices=["small", "thrust"])
    parser.add_argument("--files", type=int, default=24, help="how many to generate")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)))
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    given, selection = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if bool(given.generate) == bool(selection):
        parser.error("give either --generate, or cuda-tidy's arguments after --")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if given.generate:
            template = SMALL if given.generate == "small" else THRUST
            selection = generate(template, given.files, scratch / "sources")
        compare(given.build.resolve(), given.j, selection, scratch)


if __name__ == "__main__":
    main()
