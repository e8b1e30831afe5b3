"""Where a case's code goes: its files, its scope, and its build option."""

import random
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

from .idiom import Idiom, Idioms
from .layout import API, SHARED, Layout, Source


@dataclass(frozen=True)
class Option:
    directive: str
    holds: Callable[[Sequence[str]], bool]


OPTIONS = [
    Option("#ifdef OTHER", lambda flags: "-DOTHER" in flags),
    Option("#ifndef OTHER", lambda flags: "-DOTHER" not in flags),
    Option("#if LEVEL > 1", lambda flags: "-DLEVEL=2" in flags),
    Option("#if defined(OTHER) || LEVEL == 2", lambda flags: "-DOTHER" in flags or "-DLEVEL=2" in flags),
]


class Site:
    def __init__(self, rng: random.Random, layout: Layout, number: int) -> None:
        self.rng, self.layout, self.number = rng, layout, number
        self.pieces = 0
        self.option = rng.choice(OPTIONS)
        self.is_optional = rng.random() < 0.08
        # The chance of an idiom that is not plain.
        self.daring = rng.choice([0.0, 0.0, 0.15, 0.5])

        cuda = [source for source in layout.sources if source.is_cuda]
        self.home = rng.choice(cuda)
        others = [source for source in cuda if source != self.home]
        # In the shared header, each source that uses the case has a copy of its own.
        self.is_shared = rng.random() < 0.2
        self.users = [self.home] + (rng.sample(others, min(1, len(others))) if self.is_shared else [])

        is_private = not self.is_shared and self.home not in layout.taken and rng.random() < 0.25
        self.is_private = is_private
        if is_private:
            layout.taken.add(self.home)
        spaces = [[], [], [f"case{number}"], ["project", f"case{number}"]]
        self.namespaces = [] if is_private else rng.choice(spaces)
        # Namesakes are few, since a macro or an inactive branch that names one makes slots of them all.
        is_namesake = self.namespaces and rng.random() < 0.4
        self.suffix = "Own" if is_private else "" if is_namesake else str(number)
        self.link = "static" if self.is_shared or rng.random() < 0.3 else ""

        # A reference is known only to the CUDA runtime of its own binary.
        binaries = {user.binary for user in self.users}
        near = [] if is_private else [one for one in layout.sources if {one.binary} == binaries]
        hosts = [one for one in near if not one.is_cuda]
        peers = [one for one in near if one.is_cuda and one not in self.users]
        self.host = rng.choice(hosts) if hosts else None
        self.peer = rng.choice(peers) if peers else None
        traits = {
            "host": self.host is not None,
            "peer": self.peer is not None,
            "external": not self.is_shared and not is_private,
            # nvcc fails on one unnamed namespace in another.
            "named": not is_private,
            "global": not is_private and not self.namespaces,
            "refusable": layout.allows_refusal,
            "one-binary": len(binaries) == 1 and not is_private,
        }
        self.traits = {name for name, holds in traits.items() if holds}

    def words(self) -> dict[str, str]:
        """The blanks that all idioms share, with suffixes for one new piece of code."""
        self.pieces += 1
        return {
            "@": f"{self.suffix}_{self.pieces}",
            "$": f"{self.number}_{self.pieces}",
            "LINK": self.link,
            "OPTION": self.option.directive,
        }

    def guard(self, code: str) -> str:
        return f"{self.option.directive}\n{code}\n#endif" if self.is_optional else code

    def add(self, path: str, code: str, is_exported: bool = False) -> None:
        if not code:
            return
        # `static` does not reach the members of a class.
        has_class = any(line.startswith(("struct", "template <class T> struct")) for line in code.split("\n"))
        if not is_exported and (self.is_private or (self.is_shared and has_class)):
            code = f"namespace {{\n{code}\n}}"
        for name in reversed(self.namespaces):
            code = f"namespace {name} {{\n{code}\n}}"
        self.layout.add(path, self.guard(code))

    def place(self, idiom: Idiom, path: str, words: Mapping[str, str]) -> Idiom:
        """Fills the idiom, and writes its code to `path` and its other parts to their files."""
        idiom = idiom.filled({**self.words(), **words})
        self.add(API, idiom.api)
        self.add(SHARED, idiom.shared)
        self.add(path, idiom.code)
        for partner, code in [(self.host, idiom.host), (self.peer, idiom.peer)]:
            if partner:
                self.add(partner.path, code)
        return idiom

    def write(self, idioms: Idioms, path: str, words: Mapping[str, str], traits: AbstractSet[str]) -> Idiom:
        return self.place(idioms.choose(self.rng, traits, self.daring), path, words)

    def export(self, user: Source, name: str, body: Sequence[str]) -> str:
        """Defines a function for main(), and gives the call."""
        self.add(API, f"void {name}();", is_exported=True)
        self.add(user.path, "\n".join([f"void {name}() {{", *body, "}"]), is_exported=True)
        return self.guard("  " + "::".join([*self.namespaces, name]) + "();")
