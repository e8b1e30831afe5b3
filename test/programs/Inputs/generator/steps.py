"""The steps from a seed to a verdict. Each works in the project's folder:

original/    the legacy sources
rewritten/   the sources after `cuda-tidy --fix`, with its output in rewritten.log
NAME/0, ...  a build of each configuration, with the compiler's log and the program's output
"""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from . import results
from .layout import PROGRAM
from .project import Project, make_project
from .results import Result

TIMEOUT_SECONDS = 300
STEP_DOWN = re.compile(r"note: a fix failed the second look, and stepped down .*\n(?:.*?note: (.*))?")


def execute(command: Sequence[str], folder: Path) -> tuple[int, str]:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return 124, f"error: {command[0]} timed out\n"
    return done.returncode, done.stdout


def first_line(pattern: str, log: str) -> str:
    """The first line that matches, or else the last."""
    lines = log.splitlines() or [""]
    return next((line for line in lines if re.search(pattern, line)), lines[-1])


def empty(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def generate(folder: Path) -> Result:
    project, files = make_project(int(folder.name))
    project.save(empty(folder))
    for path, text in files.items():
        (folder / "original" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "original" / path).write_text(text)
    return Result(results.GENERATED)


def tell(project: Project, root: Path) -> list[str]:
    """Gives the arguments that describe the project to cuda-tidy, and writes its database."""
    if project.told != "database":
        return [*(project.sources if project.told == "files" else ["."]), "--", *project.configurations[0]]
    commands = [
        {"directory": str(root), "file": source, "arguments": ["nvcc", *flags, "-c", source]}
        for flags in project.configurations
        for source in project.sources
    ]
    (root / "compile_commands.json").write_text(json.dumps(commands, indent=1))
    return ["-p", "."]


def rewrite(folder: Path, tool: Sequence[str]) -> Result:
    root = shutil.copytree(folder / "original", empty(folder / "rewritten"), dirs_exist_ok=True)
    options = ["--root=.", "--checks=-*,cuda-texture-reference", "--fix", "--verbose", "-j1"]
    command = [*tool, *options, *tell(Project.load(folder), root)]

    def texts() -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}

    status, log = execute(command, root)
    before = texts()
    second_status, second_log = execute(command, root)
    (folder / "rewritten.log").write_text(f"{log}\nThe second run:\n{second_log}")

    # Without the names, like reasons count as one.
    reasons = [re.sub(r"'[^']*'", "'_'", reason) for reason in STEP_DOWN.findall(log)]
    refusal = r"warning: .*\[cuda-texture-reference\]"
    if status != 0 and not (status == 1 and re.search(refusal, log)):
        return Result(results.FAILED, f"exit {status}: {first_line('error', log)}", reasons)
    if second_status != status or texts() != before:
        return Result(results.NOT_IDLE, first_line("fixed:|warning:|error:", second_log), reasons)
    if status == 1:
        return Result(results.REFUSED, first_line(refusal, log), reasons)
    return Result(results.REWRITTEN, "", reasons)


def build(folder: Path, name: str, compiler: Sequence[str], is_original: bool) -> Result:
    project, root = Project.load(folder), folder / ("original" if is_original else "rewritten")
    earlier = Result(results.REWRITTEN) if is_original else Result.load(root)
    empty(folder / name)
    if earlier.verdict != results.REWRITTEN:
        return earlier
    for number, flags in enumerate(project.configurations):
        to = empty(folder / name / str(number))
        commands = [
            ["-shared", "-Xcompiler", "-fPIC", *project.binaries[library], "-o", f"{to}/lib{library}.so"]
            for library in project.libraries
        ]
        links = [f"-l{library}" for library in project.libraries]
        search = [f"-L{to}", "-Xlinker", "-rpath=."] if links else []
        commands.append([*project.binaries[PROGRAM], *search, *links, "-o", f"{to}/{PROGRAM}"])
        for command in commands:
            status, log = execute([*compiler, *flags, *command], root)
            with (to / "log").open("a") as file:
                file.write(log)
            if status != 0:
                detail = f"configuration {number}: {first_line('error|undefined|multiple', log)}"
                return replace(earlier, verdict=results.NO_BUILD, detail=detail)
    return replace(earlier, verdict=results.BUILT)


def run(folder: Path, name: str) -> Result:
    earlier = Result.load(folder / name)
    if earlier.verdict != results.BUILT:
        return earlier
    for number, expected in enumerate(Project.load(folder).expected):
        where = folder / name / str(number)
        status, output = execute([f"./{PROGRAM}"], where)
        (where / "output").write_text(output)
        pairs = zip_longest(output.splitlines(), expected.splitlines(), fillvalue="")
        faults = [f"'{printed}' for '{wanted}'" for printed, wanted in pairs if printed != wanted]
        if faults or status != 0:
            detail = ", ".join([f"configuration {number}: exit {status}", *faults[:1]])
            return replace(earlier, verdict=results.DIFFERS, detail=detail)
    return replace(earlier, verdict=results.RIGHT)
