"""Compares a check's findings with the lines of a file that say `// finds: KIND`.

marks.py CHECK FILE [OPTION...]

A line that says `// with OPTION: KIND` is found only when that option is on. It leaves a copy
without comments, main.cu, in the working folder.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

check, source, *options = sys.argv[1:]
lines = Path(source).read_text().splitlines()
Path("main.cu").write_text("".join(re.sub(r" *//.*", "", line) + "\n" for line in lines))
settings = ", ".join(f"{check}.{option}: true" for option in options)
Path(".clang-tidy").write_text(f"CheckOptions: {{{settings}}}\n")

wanted = set()
for number, line in enumerate(lines, 1):
    for option, kind in re.findall(r"// (?:finds|with (\w+)): ([a-z-]+)", line):
        if not option or option in options:
            wanted.add((number, kind))
assert wanted

flags = ["--", "-arch=sm_90", "-std=c++17"]
command = ["cuda-tidy", "--format=json", "--root=.", "--only", check, "main.cu", *flags]
report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
assert not report["errors"], report["errors"]
found = {(finding["line"], finding["kind"]) for finding in report["findings"]}
for title, places in ("missed", wanted - found), ("false", found - wanted):
    for number, kind in sorted(places):
        print(f"{source}:{number}: {title} {kind}: {lines[number - 1].strip()}")
sys.exit(found != wanted)
