import re
import subprocess
import sys
from pathlib import Path

root = Path(sys.argv[1])
listed = subprocess.run(["cuda-tidy", "--list-checks"], capture_output=True, text=True, check=True)
checks = set(listed.stdout.split())
for source in root.glob("checks/*/*/Check.cpp"):
    if source.parts[-3] == "base":
        continue
    check = source.read_text().split()[1].rstrip(":")
    checks.remove(check)
    code = "".join(path.read_text() for path in source.parent.rglob("*.*"))
    tables = "".join(re.findall(r"constexpr Violation.*?\};$", code, re.DOTALL | re.MULTILINE))
    kinds = set(re.findall(r'\{\s*"([a-z-]+)",', tables))
    page = (root / "docs" / "checks" / f"{check}.md").read_text()
    section = page.split("\n## Kinds\n")[1].split("\n## ")[0]
    assert kinds == set(re.findall(r"^\| `([a-z-]+)` \|", section, re.MULTILINE)), (check, kinds)
assert not checks, checks
