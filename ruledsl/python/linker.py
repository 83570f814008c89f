"""Copies from `runtime` the helpers that some generated code needs, and no others.

A definition is kept if kept code names it. So is a private method of a kept class; its other members always are.
"""

from __future__ import annotations

import operator
import re
from functools import cache
from importlib import import_module
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

from attrs import astuple, frozen

from ruledsl.cache import kept
from ruledsl.python import chunks
from ruledsl.python.chunks import Chunk

# In dependency order, as they will stand in a resolver.
_MODULES = (
    *("errors", "inputs", "shapes", "numbers", "geometry", "pieces", "results", "narrator", "store", "engine"),
    *("asking", "saving", "editing", "schema", "exchange"),
    *("questions", "dice", "timers", "limits", "flow", "fates", "secrets", "probes", "tongues"),
)
_COMMON = ("_Narrator", "_Store", "_Engine", "_Asking", "_Saving", "_Editing", "_Exchange")  # the bases of every game
# In the order of `Game`'s bases: a change is held back before a timer has it.
_MIXINS = (
    *("_Together", "_Timers", "_Limits", "_Victory", "_Creation", "_Removal"),
    *("_Secrets", "_Rolls", "_Questions", "_Checks"),
)
_ALWAYS = ("InputError", "RuleError", "Piece", "Result", "Effect", "Reason", "Question", "_Exchange")
_NARROWEST = 79
_BY_TAG = re.compile(r"_(?:tell|save|load)_(\w+)")
_SMALL_METHODS = ("fit", "apply", "merged", "operand", "around", "distance", "neighbours", "rounded")


@frozen
class _Runtime:
    definitions: dict[str, Chunk]
    imports: dict[str, tuple[str, str]]


@frozen
class Linked:
    imports: tuple[str, ...]
    helpers: tuple[str, ...]
    public: tuple[str, ...]


@cache
def _runtime() -> _Runtime:
    paths = [Path(__file__).parent.with_name("runtime") / f"{name}.py" for name in _MODULES]
    definitions, imports = kept("runtime", [*paths, __file__, chunks.__file__], lambda: _indexed(paths))
    found = (Chunk(name, text, uses, tuple(starmap(Chunk, methods))) for name, text, uses, methods in definitions)
    return _Runtime({chunk.name: chunk for chunk in found}, imports)


def _indexed(paths: list[Path]) -> tuple[list[tuple[Any, ...]], dict[str, tuple[str, str]]]:
    sources = [path.read_text(encoding="utf-8") for path in paths]
    return (
        [astuple(chunk) for source in sources for chunk in chunks.definitions(source)],
        {"operator": ("", "operator")} | dict(way for source in sources for way in chunks.imports(source)),
    )


def namespace() -> dict[str, object]:
    """All that could be linked into a resolver, imported."""
    names: dict[str, object] = {"operator": operator}
    for module in _MODULES:
        names |= vars(import_module(f"ruledsl.runtime.{module}"))
    return {name: each for name, each in names.items() if not name.startswith("__")}


@cache
def _needs(method: str) -> tuple[str, ...]:
    """The uses of which any one keeps an optional method. Any other method needs none."""
    if method not in _SMALL_METHODS and (method[0] != "_" or method[1] == "_"):
        return ()
    return (f".{method}", repr(tagged[1])) if (tagged := _BY_TAG.fullmatch(method)) else (f".{method}",)


def module_names() -> set[str]:
    """The private names that helpers may take at the top of a resolver."""
    return {name for name in (*_runtime().definitions, *_runtime().imports) if name.startswith("_")}


@cache
def member_names() -> frozenset[str]:
    """The private names that helpers may take within `Game`."""
    methods = [method for chunk in _runtime().definitions.values() for method in chunk.methods]
    names = {f".{each.name}" for each in methods}.union(*(each.uses for each in methods))
    return frozenset(name[1:] for name in names if name.startswith("._"))


def mixins(uses: frozenset[str]) -> list[str]:
    """The bases of a `Game` whose own code has these `uses`."""
    definitions = _runtime().definitions
    common = {member.name for base in _COMMON for member in definitions[base].methods}
    chosen = [
        name
        for name in _MIXINS
        if name in uses
        or any(_needs(m.name) and f".{m.name}" in uses and m.name not in common for m in definitions[name].methods)
    ]
    inherited = {base for name in chosen for base in definitions[name].uses}
    return [name for name in chosen if name not in inherited] or ["_Exchange"]


def link(uses: frozenset[str]) -> Linked:
    runtime = _runtime()
    needed = {*uses, *_ALWAYS, *map(repr, ("event", "change", "create", "remove", "sight"))}

    def is_kept(member: Chunk) -> bool:
        return not (needs := _needs(member.name)) or not needed.isdisjoint(needs)

    size, waiting, members = 0, dict(runtime.definitions), list[Chunk]()
    while len(needed) > size:
        size = len(needed)
        for chunk in [waiting.pop(name) for name in needed.intersection(waiting)]:
            needed |= chunk.uses
            members += chunk.methods
        members, candidates = [], members
        for member in candidates:
            if is_kept(member):
                needed |= member.uses
            else:
                members.append(member)
    chosen = [chunk for name, chunk in runtime.definitions.items() if name in needed]
    texts = ["".join([chunk.text, *(each.text for each in chunk.methods if is_kept(each))]) for chunk in chosen]
    public = tuple(chunk.name for chunk in chosen if not chunk.name.startswith("_"))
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
