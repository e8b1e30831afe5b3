"""Writes a case's device side: its textures, a chain of functions that read them, and a kernel."""

from dataclasses import dataclass

from .device_idioms import DECLARATIONS, FETCHES, KERNELS, READERS
from .idiom import Idiom
from .layout import API, SHARED
from .placement import Site
from .texture import SCALARS, SURFACE, Kind

# The kernel sums its textures, each times a power of this.
WEIGHT = 256

EXTERN = Idiom("NAME", shared="extern TYPE NAME;", peer="TYPE NAME;")
FAR_READER = Idiom(
    "far@(i)", "__device__ float far@(int i) { return INNER; }", shared="__device__ float far@(int);"
)


@dataclass(frozen=True)
class Texture:
    kind: Kind
    words: dict[str, str]
    traits: set[str]


@dataclass(frozen=True)
class Device:
    textures: list[Texture]
    kernel: Idiom
    # The file that holds the kernel.
    path: str
    probes: list[str]
    # What the code adds to the sum, with the build option off and on.
    adds: list[int]


def spell_texel(site: Site, kind: Kind) -> str:
    """Lets the build option decide some texels. Each of these types holds every value."""
    if kind.texel not in SCALARS[1:] or site.rng.random() < 0.7:
        return kind.texel.type
    choices = [
        Idiom("Texel$", "typedef TEXEL Texel$;"),
        Idiom("Texel$", "OPTION\ntypedef float Texel$;\n#else\ntypedef TEXEL Texel$;\n#endif"),
        Idiom("TEXEL_$", "OPTION\n#define TEXEL_$ TEXEL\n#else\n#define TEXEL_$ unsigned\n#endif"),
    ]
    return site.place(site.rng.choice(choices), API, {"TEXEL": kind.texel.type}).use


def declare(site: Site, path: str, position: int, is_extern: bool) -> Texture:
    kind = Kind.choose(site.rng)
    name = ["source", "weights"][position] + site.suffix
    words = {**kind.words(spell_texel(site, kind), site.rng), "NAME": name, "BARE": name}
    traits = site.traits | (set() if kind.storage is SURFACE else {"texture"})
    declared = site.place(EXTERN, path, words) if is_extern else site.write(DECLARATIONS, path, words, traits)
    return Texture(kind, {**words, "NAME": declared.use}, traits)


def write_device(site: Site, count: int) -> Device:
    rng, home = site.rng, site.home
    stages = rng.choice([0, 0, 0, 1, 2, 3])
    paths = [SHARED] * 3 if site.is_shared else [home.header] * stages + [home.path] * (3 - stages)
    declarations, readers, kernels = paths
    is_extern = site.layout.has_rdc and site.traits >= {"peer", "external"} and rng.random() < 0.6
    is_far = is_extern and rng.random() < 0.5
    if is_far and site.peer:
        readers = site.peer.path

    textures = [declare(site, declarations, position, is_extern) for position in range(count)]
    traits = site.traits if "external" in site.traits else site.traits - {"host", "peer"}
    adds, probes = [0, 0], []

    def note(idiom: Idiom, weight: int) -> str:
        for state in range(2):
            adds[state] += weight * idiom.adds[state]
        if idiom.probe and not is_far:
            probes.append(idiom.probe)
        return idiom.use

    def wrap(read: str, texture: Texture, weight: int, depth: int) -> str:
        for _ in range(depth):
            read = note(site.write(READERS, readers, {**texture.words, "INNER": read}, traits), weight)
        return read

    terms = []
    for position, texture in enumerate(textures):
        weight = WEIGHT**position
        read = note(site.write(FETCHES, readers, texture.words, traits), weight)
        read = wrap(read, texture, weight, rng.choice([0, 1, 1]))
        terms.append(f"{weight} * {read}" if position else read)
    read = wrap(" + ".join(terms), textures[0], 1, rng.choice([0, 0, 1, 2]))
    if is_far:
        read = site.place(FAR_READER, readers, {"INNER": read}).use
    kernel = site.write(KERNELS, kernels, {"INNER": read}, traits)
    note(kernel, 1)
    return Device(textures, kernel, kernels, probes, adds)
