"""Writes build files from seeds, has them fixed, and asks the real build tools which targets they give.

properties.py WORK COUNT
"""

import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

LOWEST = 75
NUMBERS = [20, 30, 35, 50, 52, 61, 70, 75, 80, 86, 90]
SAVED = {
    "clean": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: b"\xef\xbb\xbf" + text.encode(),
    "latin": lambda text: b"# \xa9 \xe9\n" + text.encode(),
}


@dataclass(frozen=True)
class Targets:
    code: frozenset
    ptx: frozenset


def flag(chance, number, kind):
    code = {"code": f"sm_{number}", "ptx": f"compute_{number}", "both": f"[sm_{number},compute_{number}]"}
    start = chance.choice(["-gencode ", "-gencode=", "--generate-code="])
    return f"{start}arch=compute_{number},code={code[kind]}"


def flags(chance, kinds=("code", "code", "code", "both")):
    numbers = sorted(chance.sample(NUMBERS, chance.randint(1, 5)))
    words = [flag(chance, number, chance.choice(kinds)) for number in numbers]
    if chance.random() < 0.5:
        words.append(flag(chance, chance.choice(numbers), "ptx"))
    elif chance.random() < 0.2:
        words.insert(0, f"-arch=sm_{numbers[0]}")
    for other in chance.sample(["-O2", "-DSM=35", "-lineinfo"], chance.randint(0, 2)):
        words.insert(chance.choice([0, len(words)]), other)
    return words


def numbers(chance):
    return [str(number) for number in sorted(chance.sample(NUMBERS, chance.randint(1, 5)))]


def make(chance):
    words, listed = flags(chance), " ".join(numbers(chance))
    pair = "-gencode arch=compute_$(sm),code=sm_$(sm)"
    body = chance.choice(
        [
            "FLAGS = " + chance.choice([" ", " \\\n\t", "  \\\n        "]).join(words) + " # sm_35",
            "\n".join(f"FLAGS += {word}" for word in words),
            "".join(f"PART{index} := {word}\n" for index, word in enumerate(words))
            + "FLAGS := "
            + " ".join(f"$(PART{index})" for index in range(len(words))),
            f"SMS ?= {listed}\n$(foreach sm,$(SMS),$(eval FLAGS += {pair}))",
            f"SMS := {listed}\nFLAGS = -O2 $(foreach sm,$(SMS),{pair})",
            f"ARCH ?= sm_{listed[:2]}\nFLAGS = -arch $(ARCH)",
            f"ifeq ($(SLOW),1)\nFLAGS = -arch=sm_30\nelse\nFLAGS = {' '.join(words)}\nendif",
        ]
    )
    return "Makefile", f"{body}\nall:\n\t@nvcc $(FLAGS) -c a.cu\n", ["make", "-n"]


def cmake(chance):
    words = flags(chance)
    items = [number + chance.choice(["", "-real", "-real", "-virtual"]) for number in numbers(chance)]
    pair = "-gencode arch=compute_${sm},code=sm_${sm}"
    body = chance.choice(
        [
            "set(FLAGS " + chance.choice([" ", "\n    ", " # a card\n    "]).join(words) + "\n)",
            "SET(FLAGS " + " ".join('"' + word.replace(" ", ";") + '"' for word in words) + ")",
            'set(FLAGS "${FLAGS} ' + " ".join(words) + '")',
            'set(FLAGS "' + chance.choice([";", ";\\\n  "]).join(words) + '")',
            "\n".join(f"list(APPEND FLAGS {word})" for word in words),
            (
                f'set(SMS "{";".join(numbers(chance))}" CACHE STRING "such as 35")\n'
                f"foreach(sm IN LISTS SMS)\n  list(APPEND FLAGS {pair})\nendforeach()"
            ),
            f"set(CMAKE_CUDA_ARCHITECTURES {chance.choice(' ;').join(items)})",
            f'set(CARDS "{";".join(items)}")\nset(CMAKE_CUDA_ARCHITECTURES ${{CARDS}})',
        ]
    )
    text = f'{body}\nmessage("${{FLAGS}}")\nmessage("items;${{CMAKE_CUDA_ARCHITECTURES}}")\n'
    return "CMakeLists.txt", text, ["cmake", "-P", "CMakeLists.txt"]


def shell(chance):
    words, listed = flags(chance), " ".join(numbers(chance))
    body = chance.choice(
        [
            "nvcc " + chance.choice([" ", " \\\n  "]).join(words) + " a.cu",
            f"FLAGS='{' '.join(words)}'\nnvcc $FLAGS a.cu",
            "".join(f'FLAGS="$FLAGS {word}"\n' for word in words) + "nvcc $FLAGS a.cu",
            "FLAGS=(\n  " + "\n  ".join(words) + '\n)\nnvcc "${FLAGS[@]}" a.cu',
            f'for sm in {listed}; do\n  FLAGS+=" -gencode arch=compute_$sm,code=sm_$sm"\ndone\nnvcc $FLAGS',
            f"nvcc -arch=${{ARCH:-sm_{listed[:2]}}} a.cu",
            f'case x in\n  y) echo "it\'s -arch=sm_35" ;;\n  *) nvcc {" ".join(words)} ;;\nesac',
        ]
    )
    return "build.sh", f'nvcc() {{ echo "$@"; }}\n{body}\n', ["bash", "build.sh"]


def autoconf(chance):
    words = " ".join(flags(chance, ["code"]))
    body = chance.choice(
        [
            f'FLAGS="{words}"',
            (
                f"AC_ARG_WITH([flags], [AS_HELP_STRING([--with-flags], [don't use -arch=sm_35])],\n"
                f'  [FLAGS=$withval], [FLAGS="{words}"])'
            ),
            f'AS_IF([test -z "$ARCH"], [ARCH=sm_{numbers(chance)[0]}])\nFLAGS="-arch=$ARCH"',
        ]
    )
    text = f'AC_INIT([case], [1])\ndnl It\'s a comment.\n{body}\necho "$FLAGS"\n'
    return "configure.ac", text, ["sh", "-c", "autoconf && ./configure"]


def evaluate(folder, command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    output = done.stdout + done.stderr
    code, ptx = set(), set()
    for value in re.findall(r",code=([^ ;\n]*)", output):
        code |= set(re.findall(r"sm_(\d+)", value))
        ptx |= set(re.findall(r"compute_(\d+)", value))
    for kind, number in re.findall(r"-arch[= ](sm|compute)_(\d+)", output):
        ptx.add(number)
        code |= {number} if kind == "sm" else set()
    for number, kind in re.findall(r";(\d+)(-\w+)?", output.partition("items")[2]):
        code |= {number} if kind != "-virtual" else set()
        ptx |= {number} if kind != "-real" else set()
    pairs = re.findall(r"(?:-gencode|--generate-code)[=; ]+(\S*)", output)
    assert all(pair.startswith("arch=") for pair in pairs), output
    others = sorted(re.findall(r"-O2|-DSM=35|-lineinfo|a\.cu", output))
    return Targets(frozenset(map(int, code)), frozenset(map(int, ptx))), others


def is_right(old, new):
    code, ptx = (frozenset(number for number in some if number >= LOWEST) for some in (old.code, old.ptx))
    if not code | ptx:
        return new.ptx == {LOWEST} and new.code == {LOWEST} or not old.code and new.ptx == {LOWEST}
    return new == Targets(code, frozenset([max(code)]) if old.ptx and not ptx else ptx)


def fix(paths, codes):
    done = subprocess.run(["cuda-tidy", "--fix", *paths], capture_output=True, errors="replace", check=False)
    assert done.returncode in codes, done.stdout + done.stderr


def damage(chance, text):
    at = chance.randrange(len(text))
    junk = chance.choice(["", "(", ")", '"', "'", "\\", "$(", "${", "[", "#", "\n", "\0", "(" * 5000])
    return text[:at] + junk + text[at + chance.choice([0, 1, 5, len(text)]) :]


def main():
    work, count = Path(sys.argv[1]), int(sys.argv[2])
    shutil.rmtree(work, ignore_errors=True)
    cases = {}
    for seed in range(count):
        chance = random.Random(seed)
        name, text, command = (autoconf if seed % 16 == 0 else [make, cmake, shell][seed % 3])(chance)
        for way, data in [*((way, save(text)) for way, save in SAVED.items())]:
            (work / way / str(seed)).mkdir(parents=True)
            (work / way / str(seed) / name).write_bytes(data)
        for attempt in range(5):
            (work / "damaged" / f"{seed}-{attempt}").mkdir(parents=True)
            (work / "damaged" / f"{seed}-{attempt}" / name).write_text(damage(chance, text))
        cases[seed] = name, text, command, evaluate(work / "clean" / str(seed), command)

    paths = [work / way / str(seed) / case[0] for way in SAVED for seed, case in cases.items()]
    fix(paths, [0])
    once = [path.read_bytes() for path in paths]
    fix(paths, [0])
    assert once == [path.read_bytes() for path in paths], "a second run changed something"
    fix(sorted((work / "damaged").glob("*/*")), [0, 1])

    faults = 0
    for seed, (name, text, command, (old, others)) in cases.items():
        fixed = (work / "clean" / str(seed) / name).read_text()
        new, kept = evaluate(work / "clean" / str(seed), command)
        ways = [
            way for way, save in SAVED.items() if (work / way / str(seed) / name).read_bytes() != save(fixed)
        ]
        if not is_right(old, new) or kept != others or ways or re.search(r"[ \t]\n|\\\n\n", fixed):
            print(f"seed {seed}: {old} became {new}; saved otherwise: {ways}\n{text}\n{fixed}")
            faults += 1
    print(f"{count - faults} of {count} are right")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
