"""Writes a database of random nvcc commands, and checks what the tool exports."""

import json
import random
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

NOISE = [
    ["-O3"], ["-g"], ["--use_fast_math"], ["-ccbin", "/usr/bin/g++"], ["-Xptxas", "-v"],
    ["-Xlinker", "-Iwrong"], ["-Werror", "all-warnings"], ["-maxrregcount=32"], ["-o", "-Dwrong"],
    ["-Xcudafe", "--diag_suppress=177"], ["-Xcompiler", "-fPIC,-Wall"], ["-lineinfo"],
    ["-gencode", "arch=compute_80,code=[sm_80,compute_80]"], ["-MD", "-MT", "x.o", "-MF", "x.d"],
]  # fmt: skip


def spell(rng: random.Random, short: str, long: str, values: list[str]) -> list[str]:
    value = ",".join(values)
    forms = [[short, value], [f"{short}={value}"], [long, value], [f"{long}={value}"]]
    if len(short) == 2:
        forms.append([short + value])
    return rng.choice(forms)


def make_command(rng: random.Random, work: Path, index: int) -> tuple[list[str], list[str]]:
    """Returns nvcc's flags, and the macros and folders that clang must get."""
    flags: list[str] = []
    folders: list[str] = []
    macros: list[str] = []
    for step in range(rng.randint(1, 8)):
        names = [f"n{step}_{i}" for i in range(rng.randint(1, 3))]
        kind = rng.choice(["-I", "-isystem", "-D", "host", "noise"])
        if kind == "noise":
            words = rng.choice(NOISE)
        elif kind in ("-D", "host"):
            macros += [f"-D{name}=1" for name in names]
            words = (
                spell(rng, "-D", "--define-macro", [f"{name}=1" for name in names])
                if kind == "-D"
                else spell(rng, "-Xcompiler", "--compiler-options", macros[-len(names) :])
            )
        else:
            names = [name + rng.choice(["", " b", "é"]) for name in names]
            folders += [word for name in names for word in (kind, str(work / name))]
            words = spell(rng, kind, "--include-path" if kind == "-I" else "--system-include", names)
        if rng.random() < 0.2:
            file = f"{index}_{step}.rsp"
            (work / file).write_text(shlex.join(words))
            words = spell(rng, "-optf", "--options-file", [file])
        flags += words
    return flags, folders + macros


def kept(arguments: list[str], work: Path) -> list[str]:
    found: list[str] = []
    for before, word in pairwise(arguments[:-1]):
        if word.startswith(str(work)):
            found += [before, word]
        elif (word.startswith("-D") and "__CUDA_ARCH_LIST__" not in word) or "wrong" in word:
            found.append(word)
    return found


def main() -> None:
    work, count = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    entries: list[dict[str, object]] = []
    expected = {}
    for index in range(count):
        rng = random.Random(index)
        source = work / f"{index}.cu"
        source.touch()
        flags, expected[str(source)] = make_command(rng, work, index)
        words = [*rng.choice([[], ["ccache"]]), "nvcc", *flags, "-c", source.name]
        entry: dict[str, object] = {"directory": str(work), "file": source.name}
        if rng.random() < 0.5:
            entry["arguments"] = words
        else:
            entry["command"] = shlex.join(words)
        entries.append(entry)
    (work / "compile_commands.json").write_text(json.dumps(entries))

    tool = ["cuda-tidy", f"--root={work}", "-p", str(work), "--export-database=-"]
    exported = json.loads(subprocess.check_output(tool))
    assert len(exported) == count
    for command in exported:
        found = kept(command["arguments"], work)
        assert found == expected[command["file"]], (command["file"], found)


main()
