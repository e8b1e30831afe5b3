#!/usr/bin/python3
"""Writes checks/base/cuda/lists from a comparison of installed toolkits.

  list_removed_names.py INCLUDE[:INCLUDE...]... [--only LIST...]

Each argument names the include folders of one toolkit, with its libraries' headers. Give at least
11.8, a 12 and 13.0. A library is compared among the toolkits that have it; the newest also needs
NPP's shared libraries, in `lib` or `lib64` beside that folder. The lists hold names and numbers,
and none of the headers' text; their readers in checks/base/cuda describe the lines.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from toolkit_headers import CCCL, Declaration, Headers, Toolkit, kind_of, spelling

ROOT = Path(__file__).resolve().parent.parent
Parses = list[tuple[Toolkit, Headers]]


@dataclass
class Library:
    headers: list[str]
    #: What its public names look like.
    names: str
    #: Its shared libraries, if its headers declare more than they export.
    binaries: str = ""


LIBRARIES = {
    # cuda-texture-reference has the texture and surface references.
    "runtime": Library(["cuda_runtime_api.h"], r"cuda(?!Bind|Unbind|GetTextureAlignment|Get\w+Reference)"),
    "driver": Library(["cuda.h"], r"cu[A-Z]|CU"),
    "entry_points": Library(["cudaTypedefs.h"], r"PFN_cu"),
    "cublas": Library(["cublasLt.h", "cublas_v2.h", "cublasXt.h"], r"cublas|CUBLAS"),
    "cufft": Library(["cufftXt.h"], r"cufft|CUFFT"),
    "cusolver": Library(["cusolverDn.h", "cusolverSp.h", "cusolverRf.h", "cusolverMg.h"], r"cusolver"),
    "cusparse": Library(["cusparse.h"], r"cusparse|CUSPARSE|[bc]sr"),
    "npp": Library(["npp.h"], r"npp|Npp|NPP", "libnpp*.so"),
    "nvrtc": Library(["nvrtc.h"], r"nvrtc|NVRTC"),
}
INTERNAL_MACRO = re.compile(r"DETAIL|IMPL|_PP_|_WARNING|_OPTIONAL_|_MUTEX|_$")


def gone(parses: Parses) -> Iterator[tuple[int, str, Headers]]:
    """Each name that the newest lacks: the first major version without it, and its last parse."""
    last = {name: (toolkit.major, parse) for toolkit, parse in parses for name in parse.names}
    for name, (major, parse) in sorted(last.items()):
        if name not in parses[-1][1].names:
            yield major + 1, name, parse


def is_everywhere(name: str, parses: Parses) -> bool:
    return all(name in parse.names for _, parse in parses)


def type_of(name: str, parse: Headers) -> str:
    found = parse.meaning(name)
    return str(found.node.type.get_canonical().spelling) if found else ""


def usable_type(spelled: str, parses: Parses) -> str:
    name = spelled.removeprefix("enum ")
    if name.endswith("*"):
        return "char*"
    return name if name == "void" or is_everywhere(name, parses) else "int"


def describe_function(name: str, old: Headers, found: Declaration, parses: Parses) -> list[str]:
    words = ["function", name, usable_type(found.node.result_type.spelling, parses)]
    unversioned = re.sub(r"_v\d$", "", name)
    stem = name.removeprefix("cusolverDn")
    for other in (unversioned, f"{name}_Ctx", f"cusolverDnX{stem[0].lower()}{stem[1:]}"):
        if other != name and other in parses[-1][1].names:
            is_same = {type_of(other, parse) for _, parse in parses} == {type_of(name, old)}
            meant = old.meaning(other)
            is_alias = is_same and meant is not None and meant.node == found.node
            relation = "alias" if is_alias else "equivalent" if is_same else "successor"
            return [*words, relation, other.replace(name, "$")]
    return words


def describe_constant(name: str, found: Declaration, parses: Parses) -> list[str]:
    enumeration = found.node.semantic_parent
    words = ["constant", name, usable_type(enumeration.spelling, parses), str(found.node.enum_value)]
    for other in enumeration.get_children():
        is_twin = kind_of(other) == "ENUM_CONSTANT_DECL" and other.enum_value == found.node.enum_value
        if is_twin and is_everywhere(other.spelling, parses):
            return [*words, "alias", other.spelling]
    return words


def describe_entry_point(name: str, parses: Parses) -> list[str]:
    """An alias only if asking a driver for any version gives a function of that type."""
    newest = parses[-1][1]
    stem = re.sub(r"_v\d+$", "", name)
    versions = [int(m[1]) for other in newest.names if (m := re.fullmatch(rf"{stem}_v(\d{{4,}})", other))]
    if not versions:
        return ["entry", name]
    having = [parse for _, parse in parses if name in parse.names]
    typed = [f"{stem}_v{version}" for version in sorted(versions)]
    same = [other for other in typed if type_of(other, having[-1]) == type_of(name, having[-1])]
    is_alias = (
        bool(same)
        and all(type_of(same[0], parse) == type_of(name, parse) for parse in having)
        and type_of(same[0], newest) == type_of(typed[-1], newest)
    )
    return ["entry", name, "alias" if is_alias else "successor", (same or typed)[0].replace(name, "$")]


def describe(name: str, old: Headers, parses: Parses) -> list[str]:
    found = old.meaning(name)
    assert found
    if name.startswith("PFN_"):
        return describe_entry_point(name, parses)
    if found.kind == "function":
        return describe_function(name, old, found, parses)
    if found.kind == "constant":
        return describe_constant(name, found, parses)
    if found.kind == "macro":
        return describe_macro(name, old)
    canonical = found.node.type.get_canonical()
    if canonical.kind.name == "RECORD":
        return ["struct", name, *(field.spelling for field in canonical.get_fields())]
    return ["handle" if canonical.kind.name == "POINTER" else "number", name]


def describe_macro(name: str, old: Headers) -> list[str]:
    found = old.meaning(name)
    assert found
    tokens = list(found.node.get_tokens())
    if len(tokens) > 1 and tokens[1].spelling == "(" and tokens[0].extent.end == tokens[1].extent.start:
        return ["macro", name, "call"]
    is_number = any(word[0].isdigit() for word in spelling(found.node)[1:])
    return ["macro", name, "number" if is_number else "word"]


def library_lines(library: Library, toolkits: list[Toolkit]) -> Iterator[str]:
    parses = [(one, one.read(library.headers, [])) for one in toolkits if one.find(library.headers[0])]
    if len({toolkit.major for toolkit, _ in parses}) < len({toolkit.major for toolkit in toolkits}):
        raise SystemExit(f"each major version needs {library.headers[0]}")
    if library.binaries:
        newest, parse = parses[-1]
        for name in parse.names.keys() - newest.exports(library.binaries):
            if all(one.kind == "function" and not one.node.is_definition() for one in parse.names[name]):
                del parse.names[name]
    for version, name, old in gone(parses):
        if re.match(library.names, name):
            yield " ".join([str(version), *describe(name, old, parses)])


def is_public(header: str) -> bool:
    return header.startswith(CCCL) and not re.search(r"/(detail|omp|tbb)/", header)


def public_headers(toolkit: Toolkit) -> list[str]:
    return sorted(filter(is_public, toolkit.matching("thrust/**/*.h") | toolkit.matching("cub/**/*.cuh")))


def read_cccl(toolkit: Toolkit) -> Headers:
    stand_ins = ROOT / "checks/base/frontend/prelude/missing"
    flags = ["-xcuda", "--cuda-host-only", "-nocudalib", "--cuda-gpu-arch=sm_80", f"-idirafter{stand_ins}"]
    return toolkit.read(public_headers(toolkit), [*flags, f"--cuda-path={toolkit.root}"])


def cccl_lines(parses: Parses) -> Iterator[str]:
    newest = parses[-1][0]
    last = {header: toolkit.major for toolkit, _ in parses for header in public_headers(toolkit)}
    yield from (f"{last[header] + 1} header {header}" for header in sorted(last) if not newest.find(header))
    # Another compiler or option may still define these.
    mentioned = {word for header in list(parses[-1][1].includes) for word in newest.words_of(header)}
    for version, name, old in gone(parses):
        found = old.meaning(name)
        assert found
        if name.startswith(("CUB_", "THRUST_")) and not INTERNAL_MACRO.search(name):
            if name not in mentioned and (is_public(found.header) or "/config/" in found.header):
                yield " ".join([str(version), *describe_macro(name, old)])
        elif "::" in name and "::_" not in name and found.kind != "namespace":
            parameters = [kind_of(child) for child in found.node.get_children()]
            shape = ["class" if "NON_TYPE" not in one else "auto" for one in parameters if "PARAMETER" in one]
            yield " ".join([str(version), found.kind, name, *(shape if found.kind == "template" else [])])


def declaring(name: str, parse: Headers) -> set[str]:
    """A class is of use only where it is defined."""
    found = parse.names.get(name, [])
    classes = [one for one in found if one.kind == "template"] or [one for one in found if one.kind == "type"]
    return {one.header for one in [one for one in classes if one.node.is_definition()] or found}


def through_private(header: str, parse: Headers) -> set[str]:
    """`header`, the private headers that it leads to, and the public ones next to those."""
    found, pending = {header}, [header]
    while pending:
        fresh = parse.includes[pending.pop()] - found
        found |= fresh
        pending += [one for one in fresh if not is_public(one)]
    return found


def home_of(name: str, parses: Parses) -> str | None:
    """The header to include for it, which every toolkit that has the name agrees on."""
    newest = parses[-1][1]
    homes = [header for header in list(newest.includes) if is_public(header)]
    for _, parse in parses:
        if headers := declaring(name, parse):
            homes = [one for one in homes if one in parse.includes and parse.reached_from(one) & headers]
    own = declaring(name, newest)
    return min(homes, key=lambda one: (one not in own, len(newest.reached_from(one)), one), default=None)


def innermost(headers: list[str], parse: Headers) -> list[str]:
    """Less those that only lead to another of them."""
    kept: list[str] = []
    for header in sorted(headers, key=lambda one: (len(parse.reached_from(one)), one)):
        if parse.reached_from(header).isdisjoint(kept):
            kept.append(header)
    return kept


def header_lines(parses: Parses) -> Iterator[str]:
    toolkit, newest = parses[-1]
    near = {header: through_private(header, newest) for header in public_headers(toolkit)}
    for header, reached in near.items():
        yield " ".join(["header", header, *sorted(filter(is_public, reached - {header}))])
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in sorted(newest.names):
        is_old = any(name in parse.names for _, parse in parses[:-1])
        if "::" in name and "::_" not in name and is_old and (home := home_of(name, parses)):
            own = declaring(name, newest)
            private = {one for one in own if not is_public(one)}
            sources = [header for header, reached in near.items() if header in own or reached & private]
            groups[home, *innermost(sources, newest)].append(name)
    for headers, names in sorted(groups.items()):
        yield " ".join(["names", *names, ":", *headers])


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("toolkits", nargs="+")
    parser.add_argument("--only", nargs="+", choices=[*LIBRARIES, "cccl"], default=[*LIBRARIES, "cccl"])
    parser.add_argument("--output", type=Path, default=ROOT / "checks/base/cuda/lists")
    options = parser.parse_args()
    toolkits = [Toolkit([Path(folder) for folder in one.split(":")]) for one in options.toolkits]
    toolkits.sort(key=lambda toolkit: toolkit.version)
    versions = ", ".join(f"{one.major}.{one.version % 1000 // 10}" for one in toolkits)

    def write(name: str, lines: Iterator[str]) -> None:
        heading = f"# Written by scripts/{Path(__file__).name} from CUDA {versions}."
        (options.output / f"{name}.txt").write_text("\n".join([heading, *lines, ""]))

    for name in options.only:
        if name == "cccl":
            parses = [(toolkit, read_cccl(toolkit)) for toolkit in toolkits]
            write("cccl", cccl_lines(parses))
            write("cccl_headers", header_lines(parses))
        else:
            write(name, library_lines(LIBRARIES[name], toolkits))


if __name__ == "__main__":
    main()
