"""Fills a layout with cases, and writes main()."""

import random
from collections.abc import Sequence

from .device import write_device
from .host import OFF, ON, Script
from .layout import Layout
from .placement import Site


def write_program(
    rng: random.Random, layout: Layout, textures: int, configurations: Sequence[Sequence[str]]
) -> list[str]:
    """Gives what the program prints in each configuration."""
    scripts: list[Script] = []
    prepares, runs = [], []
    number = 0
    while textures:
        count = min(textures, rng.choice([1, 1, 2]))
        site = Site(rng, layout, number)
        device = write_device(site, count)
        for user in site.users:
            scripts.append(Script(site, device, user))
            prepare, run = scripts[-1].write()
            prepares.append(prepare)
            runs.append(run)
        textures -= count
        number += 1
    layout.add(layout.sources[0].path, "\n".join(["int main() {", *filter(None, prepares), *runs, "}"]))

    def output(script: Script, flags: Sequence[str]) -> list[str]:
        if script.site.option.holds(flags):
            return script.output[ON]
        return [] if script.site.is_optional else script.output[OFF]

    return ["".join(line for one in scripts for line in output(one, flags)) for flags in configurations]
