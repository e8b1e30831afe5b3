"""Writes a case's host side, and follows it to learn what it prints."""

from .device import WEIGHT, Device
from .host_idioms import BINDING_INDEX, BINDS, LAUNCHES, QUERIES, SETTINGS
from .idiom import PROBE_VALUE, Idioms
from .layout import Source
from .placement import Site
from .texture import CONSTANTS, WIDTH, State

OFF, ON = range(2)


class Script:
    """The steps that one source takes. It runs them as it goes, with the build option off and on."""

    def __init__(self, site: Site, device: Device, user: Source) -> None:
        self.site, self.device, self.user, self.rng = site, device, user, site.rng
        self.steps: list[str] = []
        self.states = [[State.initial() for _ in device.textures] for _ in (OFF, ON)]
        self.output: list[list[str]] = [[], []]
        self.labels = 0
        # Those of OFF and ON in which the current step runs.
        self.active = [OFF, ON]

    def write(self) -> tuple[str, str]:
        """Gives the calls for main(): one that only prepares, if any, and one that prints."""
        rng, name = self.rng, f"{self.site.number}{self.user.stem}"
        for position, texture in enumerate(self.device.textures):
            settings: list[tuple[str, int] | None] = [None]
            if texture.kind.is_normalized:
                settings.append(("normalized", 1))
            if texture.kind.settings() and rng.random() < 0.6:
                settings.append(rng.choice(texture.kind.settings()))
            rng.shuffle(settings)
            for setting in settings:
                if setting:
                    self.set_field(position, *setting)
                else:
                    self.bind(position)

        # Other cases bind in between, which shows two textures that became one.
        prepare = ""
        if len(self.site.users) > 1 or rng.random() < 0.5:
            prepare = self.site.export(self.user, "prepare" + name, self.steps)
            self.steps = []
        self.steps.append("  float *out = cell();")
        self.launch()
        for _ in range(rng.choice([0, 0, 1, 2])):
            self.change()
        for probe in self.device.probes:
            self.print_number(f"int({probe})", [PROBE_VALUE] * 2)
        return prepare, self.site.export(self.user, "run" + name, self.steps)

    def change(self) -> None:
        """Rebinds or sets a field, perhaps only under the build option, and launches again."""
        rng, position = self.rng, self.rng.randrange(len(self.device.textures))
        settings = self.device.textures[position].kind.settings()
        is_optional = rng.random() < self.site.daring
        if is_optional:
            self.steps.append(self.site.option.directive)
            self.active = [ON]
        if settings and rng.random() < 0.6:
            field, value = rng.choice(settings)
            self.set_field(position, field, value)
            if rng.random() < 0.5:
                query = self.use(QUERIES, position, {"FIELD": field, "VALUE": CONSTANTS[field][0]})
                self.print_number(query, [states[position].fields[field] for states in self.states])
        else:
            self.bind(position)
        if is_optional:
            if rng.random() < 0.5:
                self.launch()
            self.steps.append("#endif")
            self.active = [OFF, ON]
        self.launch()

    def use(self, idioms: Idioms, position: int, words: dict[str, str], *traits: str) -> str:
        texture = self.device.textures[position]
        path = self.rng.choice([self.device.path, self.user.path])
        return self.site.write(idioms, path, {**texture.words, **words}, texture.traits | set(traits)).use

    def add_step(self, *lines: str) -> None:
        self.steps += ["  {", *(line if line[0] == "#" else "    " + line for line in lines), "  }"]

    def store(self, position: int) -> str:
        texture, first = self.device.textures[position], self.rng.randrange(1, 100)
        for state in self.active:
            self.states[state][position].first = first
        return texture.kind.store(texture.words["TEXEL"], first)

    def bind(self, position: int) -> None:
        self.add_step(f"auto data = {self.store(position)};", self.use(BINDS, position, {}))

    def set_field(self, position: int, field: str, value: int) -> None:
        # cudaTextureDesc has the other fields under the same names.
        traits = [] if field == "normalized" else ["desc-field"]
        words = {"FIELD": field, "VALUE": CONSTANTS[field][value]}
        self.add_step(self.use(SETTINGS, position, words, *traits))
        for state in self.active:
            self.states[state][position].fields[field] = value

    def label(self) -> str:
        self.labels += 1
        return f"case {self.site.number}, {self.user.stem} {self.labels}"

    def print_number(self, expression: str, values: list[int]) -> None:
        label = self.label()
        self.steps.append(f'  printf("{label}: %d\\n", {expression});')
        for state in self.active:
            self.output[state].append(f"{label}: {values[state]}\n")

    def launch(self) -> None:
        device, index = self.device, self.rng.randrange(WIDTH + 3)
        position = self.rng.randrange(len(device.textures))
        words = {"KERNEL": device.kernel.use, "PROTOTYPE": device.kernel.prototype, "INDEX": str(index)}
        traits = ["prototype"] if device.kernel.prototype else []
        traits += [] if device.kernel.has_own_signature else ["signature"]
        if self.rng.random() < self.site.daring / 3:
            words["STORE"] = self.store(position)
            words["INDEX"] = self.use(Idioms([BINDING_INDEX]), position, words)
        else:
            traits.append("literal-index")
        label = self.label()
        self.add_step(self.use(LAUNCHES, position, words, *traits), f'show("{label}", out);')
        for state in self.active:
            reads = [
                one.kind.read(now, index)
                for one, now in zip(device.textures, self.states[state], strict=True)
            ]
            total = device.adds[state] + sum(WEIGHT**power * read for power, read in enumerate(reads))
            self.output[state].append(f"{label}: {total:.2f}\n")
