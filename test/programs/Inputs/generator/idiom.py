"""What an idiom is, how one is chosen, and how its blanks are filled."""

import random
import re
from collections.abc import Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, fields, replace
from typing import Any

# What an idiom's probe must give.
PROBE_VALUE = 77


@dataclass(frozen=True)
class Idiom:
    """One way to write something. In its text, words in capitals are blanks. `$` is a suffix that is
    unique in the project; `@` is unique only in its scope, which makes namesakes."""

    use: str
    code: str = ""
    # For a header that all sources read, one that all .cu files read, a .cpp file and another .cu file.
    api: str = ""
    shared: str = ""
    host: str = ""
    peer: str = ""
    # An expression for the host, which shows that a namesake was left alone.
    probe: str = ""
    # A kernel's declaration, if other files can launch it.
    prototype: str = ""
    # It is a kernel that does not take (float *, int).
    has_own_signature: bool = False
    # What it adds to the value read, with the build option off and on.
    adds: tuple[int, int] = (0, 0)
    # Traits that the case must have.
    needs: str = ""

    def fits(self, traits: AbstractSet[str]) -> bool:
        partners = [name for name, text in [("host", self.host), ("peer", self.peer)] if text]
        return traits >= {*self.needs.split(), *partners}

    def filled(self, words: Mapping[str, str]) -> "Idiom":
        texts = {field.name: getattr(self, field.name) for field in fields(self)}
        changes: dict[str, Any] = {
            name: fill(text, words) for name, text in texts.items() if isinstance(text, str)
        }
        return replace(self, **changes)


@dataclass(frozen=True)
class Idioms:
    """The plain ones allow the simplest parameter form. The others need more of it, or a slot."""

    plain: Sequence[Idiom]
    other: Sequence[Idiom] = ()

    def choose(self, rng: random.Random, traits: AbstractSet[str], daring: float) -> Idiom:
        others = [idiom for idiom in self.other if idiom.fits(traits)]
        if others and rng.random() < daring:
            return rng.choice(others)
        return rng.choice([idiom for idiom in self.plain if idiom.fits(traits)])


def fill(text: str, words: Mapping[str, str]) -> str:
    """FETCH and ARGS take an argument, which goes where their text has a `?`."""

    def word(match: re.Match[str]) -> str:
        value = words.get(match[1], match[1])
        return value and value + match[2]

    text = re.sub(r"\b(FETCH|ARGS)\(([^()]*)\)", lambda call: words[call[1]].replace("?", call[2]), text)
    text = re.sub(r"\b([A-Z]+)\b( ?)", word, text)
    return text.replace("@", words["@"]).replace("$", words["$"])
