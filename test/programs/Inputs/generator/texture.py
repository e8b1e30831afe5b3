"""The kinds of texture, and what a read of one gives."""

import random
from dataclasses import dataclass

WIDTH = 8


@dataclass(frozen=True)
class Storage:
    shape: str
    # In these, `?` is the texture or the arguments, and `{x}` the coordinate.
    fetch: str
    verb: str
    arguments: str
    # The array's height, depth and flags; nothing for plain memory.
    array: str = ""
    has_sampler: bool = True
    can_filter: bool = False


LINEAR = Storage("1", "tex1Dfetch(?, i)", "BindTexture", "0, ?, 8 * sizeof(TEXEL)", has_sampler=False)
PITCHED = Storage("2", "tex2D(?, {x}, 0.5f)", "BindTexture2D", "0, ?, 8, 1, 512", can_filter=True)
SURFACE = Storage(
    "2",
    "surf2Dread<TEXEL>(?, i * int(sizeof(TEXEL)), 0, cudaBoundaryModeZero)",
    "BindSurfaceToArray",
    "?",
    "1, 0, cudaArraySurfaceLoadStore",
    has_sampler=False,
)
STORAGES = [
    *[LINEAR, PITCHED] * 3,
    SURFACE,
    Storage("cudaTextureType1D", "tex1D(?, {x})", "BindTextureToArray", "?", "0, 0, 0"),
    Storage(
        "cudaTextureType2D", "tex2D(?, {x}, 0.5f)", "BindTextureToArray", "?", "1, 0, 0", can_filter=True
    ),
    Storage("3", "tex3D(?, {x}, 0.5f, 0.5f)", "BindTextureToArray", "?", "1, 1, 0"),
    Storage(
        "cudaTextureType2DLayered",
        "tex2DLayered(?, {x}, 0.5f, 0)",
        "BindTextureToArray",
        "?",
        "1, 1, cudaArrayLayered",
    ),
]


@dataclass(frozen=True)
class Texel:
    type: str
    channel: str
    # Turns the result of the fetch `{}` into the number that was stored.
    number: str = "{}"
    mode: str = "cudaReadModeElementType"


SCALARS = [Texel(name, name) for name in ["float", "int", "unsigned char", "short"]]
VECTORS = [
    Texel("float2", "float", "{}.y"),
    Texel("int4", "int", "{}.w"),
    Texel("uchar4", "unsigned char", "{}.x"),
]
SCALED = Texel("unsigned char", "unsigned char", "int({} * 255 + 0.5f)", "cudaReadModeNormalizedFloat")

# In the order of their values.
CONSTANTS = {
    "normalized": ["0", "1"],
    "filterMode": ["cudaFilterModePoint", "cudaFilterModeLinear"],
    "addressMode[0]": ["cudaAddressMode" + name for name in ["Wrap", "Clamp", "Mirror", "Border"]],
}
WRAP, CLAMP, MIRROR, BORDER = range(4)


@dataclass
class State:
    """A reference as the program runs. Its texels count up from `first`."""

    first: int
    fields: dict[str, int]

    @staticmethod
    def initial() -> "State":
        return State(0, {"normalized": 0, "filterMode": 0, "addressMode[0]": CLAMP})


@dataclass(frozen=True)
class Kind:
    storage: Storage
    texel: Texel
    is_normalized: bool

    @staticmethod
    def choose(rng: random.Random) -> "Kind":
        storage = rng.choice(STORAGES)
        texel = rng.choice(SCALARS * 2 + VECTORS + ([] if storage is SURFACE else [SCALED]))
        return Kind(storage, texel, storage.has_sampler and rng.random() < 0.3)

    def words(self, texel: str, rng: random.Random) -> dict[str, str]:
        """The blanks of idioms, where the texel's type is spelled `texel`."""
        storage, is_surface = self.storage, self.storage is SURFACE
        x = f"(i + 0.75f) / {WIDTH}" if self.is_normalized else "i + 0.75f"
        spells_mode = self.texel is SCALED or rng.random() < 0.3
        mode = ", " + self.texel.mode if spells_mode else ""
        return {
            "TYPE": "surface<void, 2>" if is_surface else f"texture<{texel}, {storage.shape}{mode}>",
            "TEXEL": texel,
            "SHAPE": storage.shape,
            "MODE": self.texel.mode,
            "FETCH": self.texel.number.format(storage.fetch.format(x=x)),
            "VERB": storage.verb,
            "BIND": "cuda" + storage.verb,
            "ARGS": storage.arguments,
            "DATA": "cudaArray_t" if storage.array else "void *",
            "REFERENCE": "surfaceReference" if is_surface else "textureReference",
            "LOOKUP": "cudaGetSurfaceReference" if is_surface else "cudaGetTextureReference",
        }

    def store(self, texel: str, first: int) -> str:
        channel = texel if self.texel in SCALARS else self.texel.channel
        if self.storage.array:
            return f"rampArray<{texel}, {channel}>({first}, {self.storage.array})"
        return f"ramp<{texel}, {channel}>({first})"

    def settings(self) -> list[tuple[str, int]]:
        """The writes to fields that leave every read well defined."""
        if not self.storage.has_sampler:
            return []
        modes = [CLAMP, BORDER, BORDER] + ([WRAP, MIRROR] if self.is_normalized else [])
        filters = [0, 1, 1] if self.storage.can_filter and self.texel.channel == "float" else []
        return [("addressMode[0]", mode) for mode in modes] + [("filterMode", mode) for mode in filters]

    def read(self, state: State, index: int) -> float:
        mode = state.fields["addressMode[0]"] if self.storage.has_sampler else BORDER

        def texel(at: int) -> int:
            if at < WIDTH:
                return state.first + at
            inside = {WRAP: at - WIDTH, CLAMP: WIDTH - 1, MIRROR: 2 * WIDTH - 1 - at}
            return 0 if mode == BORDER else state.first + inside[mode]

        # The coordinate is a quarter past the texel's centre, so these weights are exact.
        return 0.75 * texel(index) + 0.25 * texel(index + 1) if state.fields["filterMode"] else texel(index)
