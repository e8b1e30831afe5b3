"""Takes one step for a range of seeds, and reports on each project so far. The steps share only the
work folder, which may move between machines. The exit code is 1 if a project went wrong; a refusal is
not wrong."""

import argparse
import os
import shlex
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from . import steps
from .project import has_libraries
from .results import FAULTS, Result, summary


def seeds(text: str) -> list[int]:
    ranges = [part.split("-", 1) for part in text.split(",")]
    return [seed for ends in ranges for seed in range(int(ends[0]), int(ends[-1]) + 1)]


def command(text: str) -> list[str]:
    words = shlex.split(text)
    program = shutil.which(words[0]) if words else None
    if not program:
        raise argparse.ArgumentTypeError(f"cannot run '{text}'")
    return [os.path.abspath(program), *words[1:]]


def build_name(text: str) -> str:
    if not text.isidentifier() or text in ("original", "rewritten"):
        raise argparse.ArgumentTypeError(f"'{text}' cannot name a build")
    return text


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("work", type=Path, help="holds a folder for each seed")
    common.add_argument("seeds", type=seeds, help="such as 1-30,42")
    common.add_argument("-j", type=int, default=os.cpu_count(), help="projects at once")
    common.add_argument(
        "--libraries",
        choices=["no", "only"],
        help="leave out, or keep only, the projects with shared libraries: every tenth seed",
    )
    parser = argparse.ArgumentParser(prog="python3 -m generator", description=__doc__)
    add = partial(parser.add_subparsers(dest="step", required=True).add_parser, parents=[common])
    add("generate", help="write the legacy projects")
    rewrite = add("rewrite", help="migrate a copy of each, twice")
    rewrite.add_argument("--tool", type=command, default="cuda-tidy", help="the command for cuda-tidy")
    build = add("build", help="build each configuration")
    build.add_argument("name", type=build_name, help="names this build")
    build.add_argument("compiler", type=command, help="a command that takes nvcc's options")
    build.add_argument("--original", action="store_true", help="build the legacy sources")
    run = add("run", help="run a build, and compare its output")
    run.add_argument("name", type=build_name, help="the build")

    arguments = parser.parse_args()
    if arguments.libraries:
        arguments.seeds = [s for s in arguments.seeds if has_libraries(s) == (arguments.libraries == "only")]
    if not arguments.seeds:
        parser.error("no seed is in range")
    return arguments


def take_step(arguments: argparse.Namespace, seed: int) -> Result:
    folder = arguments.work.resolve() / str(seed)
    start = sum(os.times()[:4])
    # Where later steps look for the result.
    keep = None
    if arguments.step == "generate":
        result = steps.generate(folder)
    elif arguments.step == "rewrite":
        result, keep = steps.rewrite(folder, arguments.tool), folder / "rewritten"
    elif arguments.step == "build":
        result = steps.build(folder, arguments.name, arguments.compiler, arguments.original)
        keep = folder / arguments.name
    else:
        result = steps.run(folder, arguments.name)
    result.cpu_seconds = sum(os.times()[:4]) - start
    if keep:
        result.save(keep)
    return result


def main() -> int:
    arguments = parse_arguments()
    done = []
    with ProcessPoolExecutor(arguments.j, get_context("fork")) as pool:
        outcomes = pool.map(partial(take_step, arguments), arguments.seeds)
        try:
            for seed, result in zip(arguments.seeds, outcomes, strict=True):
                print(result.line(seed), flush=True)
                done.append((seed, result))
        except FileNotFoundError as error:
            pool.shutdown(cancel_futures=True)
            print(f"{error.filename} is missing; take the earlier steps first", file=sys.stderr)
            return 2
    print(summary(done))
    return int(any(result.verdict in FAULTS for _, result in done))


if __name__ == "__main__":
    sys.exit(main())
