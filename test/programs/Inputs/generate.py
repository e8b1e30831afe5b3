"""usage: generate.py SEED COUNT PROGRAM EXPECTED

Writes a legacy program of COUNT textures in one file, and what it prints: first as it is, then with
OTHER defined.
"""

import random
import sys
from pathlib import Path

from generator.layout import Layout, Source
from generator.program import write_program

seed, count, program, expected = sys.argv[1:]
layout = Layout([Source("main.cu")], allows_refusal=False)
outputs = write_program(random.Random(int(seed)), layout, int(count), [[], ["-DOTHER"]])
Path(program).write_text(layout.one_file())
Path(expected).write_text("".join(outputs))
