#!/usr/bin/env python3
"""Fails on an #include that points against the layers of docs/architecture.md.

layers.py [ROOT]
"""

import os
import re
import sys
from pathlib import Path

# A folder may include from itself, and from the rows above its own.
LAYERS = [
    ["checks/base/source"],
    ["checks/base/cuda"],
    ["checks/base/edit"],
    ["checks/base/build", "checks/base/frontend"],
    ["checks/base/flow"],
    ["checks/base/check"],
    ["checks/port/*", "checks/texture/*", "checks/memory/*", "checks/threads/*"],
    ["checks"],
    ["tool/input"],
    ["tool/build", "tool/engine"],
    ["tool/fix", "tool/report"],
    ["tool", "tool/clangd", "tool/sim"],
]
ROW_OF = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}
CHECKS_ROW = ROW_OF["checks/port/*"]
INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def layer_of(path: Path) -> tuple[str, int] | None:
    """The folder that the file belongs to, and that folder's row."""
    for folder in path.parents:
        row = ROW_OF.get(str(folder), ROW_OF.get(f"{folder.parent}/*"))
        if row is not None and (len(folder.parts) > 1 or folder == path.parent):
            return str(folder), row
    return None


def objection(includer: Path, included: Path) -> str | None:
    top = included.parts[0]
    if includer.parts[0] == "runtime":
        if top in ("checks", "tool", "llvm", "clang", "clang-tidy"):
            return "the runtime uses neither LLVM nor the tools"
        return None
    own, other = layer_of(includer), layer_of(included)
    if own is None or other is None or own[0] == other[0]:
        return None
    if other[1] == CHECKS_ROW:
        return f"{other[0]} is private to its check"
    return f"{own[0]} may not use {other[0]}" if other[1] >= own[1] else None


def main() -> int:
    os.chdir(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent)
    problems = []
    for path in sorted(path for top in ("checks", "tool", "runtime") for path in Path(top).rglob("*")):
        if path.suffix not in (".cpp", ".h", ".cu", ".cuh"):
            continue
        if path.parts[0] != "runtime" and layer_of(path) is None:
            problems.append(f"{path}: error: its folder is in no layer")
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if found := INCLUDE.match(line):
                beside = Path(os.path.normpath(path.parent / found[1]))
                if why := objection(path, beside if beside.is_file() else Path(found[1])):
                    problems.append(f"{path}:{number}: error: {why}")
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
