"""Reads what a toolkit's headers declare, with libclang (Debian's python3-clang-22)."""

import os
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clang import cindex  # type: ignore[import-not-found]

KINDS = {
    "FUNCTION_DECL": "function",
    "FUNCTION_TEMPLATE": "function",
    "TYPEDEF_DECL": "type",
    "TYPE_ALIAS_DECL": "type",
    "STRUCT_DECL": "type",
    "CLASS_DECL": "type",
    "UNION_DECL": "type",
    "ENUM_DECL": "type",
    "CLASS_TEMPLATE": "template",
    "TYPE_ALIAS_TEMPLATE_DECL": "template",
    "ENUM_CONSTANT_DECL": "constant",
    "VAR_DECL": "variable",
    "UNEXPOSED_DECL": "variable",
    "USING_DECLARATION": "import",
    "NAMESPACE": "namespace",
    "NAMESPACE_ALIAS": "namespace",
    "MACRO_DEFINITION": "macro",
}
CLASSES = ("STRUCT_DECL", "CLASS_DECL", "UNION_DECL", "CLASS_TEMPLATE")
CCCL = ("cub", "thrust")
RESOURCES = subprocess.check_output(["clang-22", "-print-resource-dir"], text=True).strip()
FLAGS = ["-std=c++17", "-w", "-ferror-limit=0", f"-resource-dir={RESOURCES}"]


@dataclass
class Declaration:
    kind: str
    header: str
    #: libclang's cursor.
    node: Any


@dataclass
class Headers:
    """One parse. Names in CUB and Thrust carry their namespace."""

    names: dict[str, list[Declaration]] = field(default_factory=lambda: defaultdict(list))
    includes: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _reached: dict[str, set[str]] = field(default_factory=dict)

    def reached_from(self, header: str) -> set[str]:
        if header not in self._reached:
            found, pending = {header}, [header]
            while pending:
                fresh = self.includes[pending.pop()] - found
                found |= fresh
                pending += fresh
            self._reached[header] = found
        return self._reached[header]

    def meaning(self, name: str) -> Declaration | None:
        """What the name is, through macros that only stand for another name."""
        found = self.names.get(name)
        if not found:
            return None
        declared = [one for one in found if one.kind != "macro"]
        macro = next((one for one in found if one.kind == "macro"), None)
        target = named_by(spelling(macro.node)[1:]) if macro else name
        if target != name and target in self.names:
            return self.meaning(target)
        return next((one for one in declared if one.node.is_definition()), (declared or found)[0])


def named_by(body: list[str]) -> str:
    """The name that a macro's body gives, where each thread has no default stream of its own."""
    if len(body) > 3 and body[0].endswith(("PTSZ", "PTDS")):
        return f"{body[2]}_v{body[4]}" if body[3] == "," else body[2]
    return body[0] if len(body) == 1 else ""


def spelling(node: Any) -> list[str]:
    return [token.spelling for token in node.get_tokens() if token.kind.name != "COMMENT"]


def kind_of(node: Any) -> str:
    try:
        return str(node.kind.name)
    except ValueError:
        return ""


def is_inline_namespace(node: Any) -> bool:
    return kind_of(node) == "NAMESPACE" and bool(cindex.conf.lib.clang_Cursor_isInlineNamespace(node))


class Toolkit:
    """`folders` hold the headers of one version of CUDA."""

    def __init__(self, folders: list[Path]) -> None:
        self.folders = [path.resolve() for one in folders for path in (one / "cccl", one) if path.is_dir()]
        api = self.find("cuda_runtime_api.h")
        found = re.search(r"define\s+CUDART_VERSION\s+(\d+)", api.read_text()) if api else None
        if not api or not found:
            raise SystemExit(f"no CUDA runtime in {folders[0]}")
        self.root = api.parent.parent
        self.version = int(found[1])
        self.major = self.version // 1000

    def find(self, header: str) -> Path | None:
        return next((folder / header for folder in self.folders if (folder / header).exists()), None)

    def words_of(self, header: str) -> set[str]:
        path = self.find(header)
        return set(re.findall(r"\w+", path.read_text(errors="replace"))) if path else set()

    def exports(self, pattern: str) -> set[str]:
        binaries = [path for folder in self.folders for path in folder.parent.glob(f"lib*/{pattern}")]
        if not binaries:
            raise SystemExit(f"CUDA {self.major} needs {pattern}")
        table = subprocess.check_output(["nm", "--dynamic", "--defined-only", *binaries], text=True)
        return set(re.findall(r" T (\w+)", table))

    def matching(self, pattern: str) -> set[str]:
        return {str(path.relative_to(folder)) for folder in self.folders for path in folder.glob(pattern)}

    def read(self, headers: list[str], flags: list[str]) -> Headers:
        unit = cindex.TranslationUnit.from_source(
            "all.cpp",
            [*FLAGS, *flags, *(f"-I{folder}" for folder in self.folders)],
            [("all.cpp", "".join(f"#include <{header}>\n" for header in headers if self.find(header)))],
            cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
            | cindex.TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
        )
        for problem in unit.diagnostics:
            if problem.severity == cindex.Diagnostic.Fatal:
                raise SystemExit(str(problem))
        result = Headers()
        for name, node, header in self._walk(unit.cursor, ""):
            if kind_of(node) == "INCLUSION_DIRECTIVE":
                result.includes[header].add(self._name_of(node.get_included_file()))
            elif kind_of(node) in KINDS and re.fullmatch(r"[\w:]+", name):
                result.names[name].append(Declaration(KINDS[kind_of(node)], header, node))
        return result

    def _name_of(self, file: Any) -> str:
        """As an #include spells it; empty outside the toolkit."""
        path = os.path.normpath(file.name) if file else ""
        return next((path.removeprefix(f"{one}/") for one in self.folders if path.startswith(f"{one}/")), "")

    def _walk(self, parent: Any, scope: str) -> Iterator[tuple[str, Any, str]]:
        for node in parent.get_children():
            kind = kind_of(node)
            header = self._name_of(node.location.file) if kind != "MACRO_INSTANTIATION" else ""
            if not header:
                continue
            if kind == "LINKAGE_SPEC" or is_inline_namespace(node):
                yield from self._walk(node, scope)
            elif kind == "NAMESPACE" and not scope:
                if node.spelling in CCCL:
                    yield from self._walk(node, node.spelling + "::")
            elif node.semantic_parent is None or kind_of(node.semantic_parent) not in CLASSES:
                yield scope + node.spelling, node, header
                if kind == "ENUM_DECL" and not node.is_scoped_enum():
                    yield from self._walk(node, scope)
