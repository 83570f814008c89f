"""Copies from `runtime` the helpers that some generated code needs, and no others.

A definition is kept if kept code names it. So is a private method of a kept class; its other members always are.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import groupby

from attrs import Factory, define, frozen

# In dependency order, as they will stand in a resolver.
_MODULES = (
    *("errors", "inputs", "shapes", "numbers", "geometry", "pieces", "results", "narrator", "store", "engine"),
    *("asking", "saving", "editing", "schema", "exchange"),
    *("questions", "dice", "timing", "flow", "fates", "secrets", "probes", "tongues"),
)
_COMMON = ("_Narrator", "_Store", "_Engine", "_Asking", "_Saving", "_Editing", "_Exchange")  # the bases of every game
# In the order of `Game`'s bases: a change is held back before it is layered.
_MIXINS = (
    *("_Probes", "_Together", "_Timers", "_Limits", "_Victory", "_Creation", "_Removal"),
    *("_Secrets", "_Rolls", "_Questions", "_Checks"),
)
_ALWAYS = ("InputError", "RuleError", "Piece", "Result", "Effect", "Reason", "Question", "_Exchange")
_NARROWEST = 79
_BY_TAG = re.compile(r"_(?:tell|save|load)_(\w+)")
_SMALL_METHODS = ("fit", "apply", "operand", "around", "distance", "neighbours", "rounded")


@frozen
class _Chunk:
    """Some source, and the names and tags that it uses. A chunk with no `name` is kept whenever its class is."""

    name: str | None
    text: str
    uses: frozenset[str]
    members: tuple[_Chunk, ...] = ()


@define
class _Runtime:
    definitions: dict[str, _Chunk] = Factory(dict)
    imports: dict[str, tuple[str, str]] = Factory(dict)  # where each name is from, if anywhere, and how it is imported
    members: set[str] = Factory(set)


@frozen
class Linked:
    imports: tuple[str, ...]
    helpers: tuple[str, ...]
    public: tuple[str, ...]


def names_in(nodes: Iterable[ast.AST]) -> frozenset[str]:
    """Identifiers, attributes as `.name`, and in quotes the tags of log entries and saved parts."""
    found = set()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute):
            found.add(f".{node.attr}")
        elif isinstance(node, ast.Call) and node.args:
            match node.func, node.args[0]:
                case ast.Attribute(value=ast.Attribute(attr="_log")), ast.Tuple(elts=[ast.Constant(str(tag)), *_]):
                    found.add(repr(tag))
                case ast.Name(id="cast"), ast.Constant(str(annotation)):
                    found.update(re.findall(r"\w+", annotation))
    return frozenset(found)


@cache
def _runtime() -> _Runtime:
    runtime = _Runtime(imports={"operator": ("", "operator")})
    for module in _MODULES:
        source = files(__package__).joinpath("runtime", f"{module}.py").read_text(encoding="utf-8")
        lines = source.split("\n")
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import):
                runtime.imports.update({alias.name: ("", alias.name) for alias in node.names})
            elif isinstance(node, ast.ImportFrom) and not re.match("ruledsl|__future__", node.module or ""):
                for alias in node.names:
                    runtime.imports[alias.asname or alias.name] = (node.module or "", ast.unparse(alias))
            elif isinstance(node, ast.ClassDef):
                runtime.definitions[node.name] = _class(node, lines)
                runtime.members.update(name[1:] for name in names_in([node]) if name.startswith("."))
                runtime.members.update(each.name for each in node.body if isinstance(each, ast.FunctionDef))
            elif isinstance(node, ast.FunctionDef | ast.Assign | ast.AnnAssign):
                name = node.name if isinstance(node, ast.FunctionDef) else re.split("[ :]", lines[node.lineno - 1])[0]
                runtime.definitions[name] = _Chunk(
                    name, "\n".join(lines[_start(node) : node.end_lineno]), names_in([node])
                )
    return runtime


def _start(node: ast.stmt) -> int:
    return min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", ()))]) - 1


def _class(node: ast.ClassDef, lines: list[str]) -> _Chunk:
    members, position = [], node.lineno
    for member in node.body:
        name = member.name if isinstance(member, ast.FunctionDef) else ""
        is_optional = re.match(r"_[a-z]", name) or name in _SMALL_METHODS
        text = "\n".join(lines[position : member.end_lineno])
        members.append(_Chunk(name if is_optional else None, text, names_in([member])))
        position = member.end_lineno or position
    heading = "\n".join(lines[_start(node) : node.lineno])
    return _Chunk(node.name, heading, names_in([*node.bases, *node.decorator_list]), tuple(members))


def module_names() -> set[str]:
    """The private names that helpers may take at the top of a resolver."""
    return {name for name in (*_runtime().definitions, *_runtime().imports) if name.startswith("_")}


def member_names() -> set[str]:
    """The private names that helpers may take within `Game`."""
    return {name for name in _runtime().members if name.startswith("_")}


def mixins(uses: frozenset[str]) -> list[str]:
    """The bases of a `Game` whose own code has these `uses`."""
    definitions = _runtime().definitions
    common = {member.name for base in _COMMON for member in definitions[base].members}
    chosen = [
        name
        for name in _MIXINS
        if name in uses
        or any(f".{each.name}" in uses and each.name not in common for each in definitions[name].members)
    ]
    inherited = {base for name in chosen for base in definitions[name].uses}
    return [name for name in chosen if name not in inherited] or ["_Exchange"]


def link(uses: frozenset[str]) -> Linked:
    runtime = _runtime()
    needed = {*uses, *_ALWAYS, *map(repr, ("event", "change", "create", "remove"))}

    def is_kept(member: _Chunk) -> bool:
        tagged = _BY_TAG.fullmatch(member.name or "")
        return not member.name or f".{member.name}" in needed or bool(tagged and repr(tagged[1]) in needed)

    size = 0
    while len(needed) > size:
        size = len(needed)
        for name, chunk in runtime.definitions.items():
            if name in needed:
                needed.update(chunk.uses, *(member.uses for member in chunk.members if is_kept(member)))
    kept = [chunk for name, chunk in runtime.definitions.items() if name in needed]
    texts = ["\n".join([chunk.text, *(each.text for each in chunk.members if is_kept(each))]) for chunk in kept]
    public = tuple(chunk.name for chunk in kept if chunk.name and not chunk.name.startswith("_"))
    return Linked(
        _imports(sorted(way for name, way in runtime.imports.items() if name in needed)), tuple(texts), public
    )


def _imports(ways: list[tuple[str, str]]) -> tuple[str, ...]:
    """In the order and layout of isort, at whatever width a host's linter has."""
    lines = [f"import {name}" for module, name in ways if not module]
    for module, group in groupby((way for way in ways if way[0]), lambda way: way[0]):
        names = sorted((name for _, name in group), key=lambda name: (name[0].islower(), name.lower()))
        plain = [name for name in names if " as " not in name]
        if len(line := f"from {module} import {', '.join(plain)}") > _NARROWEST:
            lines += [f"from {module} import (", *(f"    {name}," for name in plain), ")"]
        elif plain:
            lines.append(line)
        lines += [f"from {module} import {name}" for name in names if name not in plain]
    return tuple(lines)
