"""Makes the project of a seed, and keeps what the later steps must know of it."""

import json
import random
from dataclasses import asdict, dataclass
from pathlib import Path

from .layout import PROGRAM, Layout
from .program import write_program

CONFIGURATIONS = [[], ["-DOTHER"], ["-DLEVEL=2"], ["-DOTHER", "-DLEVEL=2"]]


@dataclass(frozen=True)
class Project:
    # The sources of the executable and of each shared library.
    binaries: dict[str, list[str]]
    # The compiler's flags, and the output, in each configuration.
    configurations: list[list[str]]
    expected: list[str]
    # How cuda-tidy learns of it: "files" or "tree" with the first configuration, or "database" with all.
    told: str

    @property
    def sources(self) -> list[str]:
        return [source for sources in self.binaries.values() for source in sources]

    @property
    def libraries(self) -> list[str]:
        return [name for name in self.binaries if name != PROGRAM]

    def save(self, folder: Path) -> None:
        (folder / "project.json").write_text(json.dumps(asdict(self), indent=1))

    @staticmethod
    def load(folder: Path) -> "Project":
        return Project(**json.loads((folder / "project.json").read_text()))


def has_libraries(seed: int) -> bool:
    return seed % 10 == 0


def make_project(seed: int) -> tuple[Project, dict[str, str]]:
    """Gives the project, and the text of its files."""
    rng = random.Random(seed)
    layout = Layout.choose(rng, has_libraries(seed))
    common = ["-Iinclude"] + (["-rdc=true"] if layout.has_rdc else [])
    configurations = [common + flags for flags in rng.sample(CONFIGURATIONS, 2)]
    expected = write_program(rng, layout, rng.randint(5, 15), configurations)
    binaries: dict[str, list[str]] = {}
    for source in layout.sources:
        binaries.setdefault(source.binary, []).append(source.path)
    told = rng.choice(["files", "tree", "database"])
    return Project(binaries, configurations, expected, told), layout.files(rng)
