"""What each step found, kept beside the project so that the next can run on another machine."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

RIGHT = "right"
REFUSED = "refused"
FAILED = "cuda-tidy failed"
NOT_IDLE = "second run not idle"
NO_BUILD = "does not build"
DIFFERS = "differs"
# A step that went well, before the last.
GENERATED, REWRITTEN, BUILT = "generated", "rewritten", "built"
FAULTS = {FAILED, NOT_IDLE, NO_BUILD, DIFFERS}


@dataclass
class Result:
    verdict: str
    detail: str = ""
    # The reason for each fix that stepped down.
    steps_down: list[str] = field(default_factory=list)
    cpu_seconds: float = 0

    def save(self, folder: Path) -> None:
        (folder / "result.json").write_text(json.dumps(asdict(self), indent=1))

    @staticmethod
    def load(folder: Path) -> "Result":
        return Result(**json.loads((folder / "result.json").read_text()))

    def line(self, seed: int) -> str:
        steps = f", {len(self.steps_down)} stepped down" if self.steps_down else ""
        return f"{seed}: {self.verdict}{steps}" + (f": {self.detail}" if self.detail else "")


def summary(results: Sequence[tuple[int, Result]]) -> str:
    verdicts = Counter(result.verdict for _, result in results)
    reasons: dict[str, list[int]] = {}
    for seed, result in results:
        for reason in result.steps_down:
            reasons.setdefault(reason, []).append(seed)
    seconds = sum(result.cpu_seconds for _, result in results) / len(results)
    lines = [
        ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        + f"; {sum(map(len, reasons.values()))} stepped down; {seconds:.1f} CPU seconds a project"
    ]
    for reason, seeds in sorted(reasons.items(), key=lambda entry: -len(entry[1])):
        lines.append(f"  {len(seeds)} x {reason} (seeds {' '.join(map(str, sorted(set(seeds))))})")
    return "\n".join(lines)
