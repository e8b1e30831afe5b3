"""Applies the fixes of a JSON or SARIF report to a folder, as a reader of the format would."""

import base64
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Edit = tuple[str, int, int, bytes]


def json_edits(report: Any) -> Iterator[Edit]:
    for finding in report["findings"]:
        for edit in finding["fix"]["edits"]:
            end = edit["offset"] + edit["length"]
            yield edit["file"], edit["offset"], end, edit["text"].encode()


def offset(path: Path, line: int, column: int) -> int:
    lines = path.read_bytes().splitlines(keepends=True)
    return len(b"".join(lines[: line - 1])) + len(lines[line - 1].decode()[: column - 1].encode())


def sarif_edits(report: Any, folder: Path) -> Iterator[Edit]:
    for result in report["runs"][0]["results"]:
        for change in result["fixes"][0]["artifactChanges"]:
            name = unquote(change["artifactLocation"]["uri"])
            for one in change["replacements"]:
                region, content = one["deletedRegion"], one["insertedContent"]
                if "binary" in content:
                    start = region["byteOffset"]
                    end, text = start + region["byteLength"], base64.b64decode(content["binary"])
                else:
                    start = offset(folder / name, region["startLine"], region["startColumn"])
                    end = offset(folder / name, region["endLine"], region["endColumn"])
                    text = content["text"].encode()
                yield name, start, end, text


def main() -> None:
    report, folder = json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2])
    edits = list(sarif_edits(report, folder) if "runs" in report else json_edits(report))
    for name, start, end, text in reversed(edits):
        old = (folder / name).read_bytes()
        (folder / name).write_bytes(old[:start] + text + old[end:])


main()
