"""Joins modules of `ruledsl.runtime` into one source: each whole, after those that it imports."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.resources import files
from itertools import groupby

from attrs import frozen

from ruledsl import runtime

_PREFIX = f"{runtime.__name__}."
_NARROWEST = 79


@frozen
class Unit:
    """A module of the runtime. `imports` are from the standard library, as (module, name); `needs` are other units."""

    summary: str
    body: str
    imports: tuple[tuple[str, str], ...]
    needs: tuple[str, ...]
    defines: tuple[str, ...]


@cache
def _sources() -> dict[str, str]:
    paths = (path for path in files(runtime).iterdir() if path.name.endswith(".py") and path.name != "__init__.py")
    return {_PREFIX + path.name.removesuffix(".py"): path.read_text(encoding="utf-8") for path in paths}


@cache
def _unit(name: str) -> Unit:
    """Only what precedes the first function or class is parsed, since that is much quicker."""
    source = _sources()[name]
    tree = ast.parse(source.partition("\n\n\n")[0])
    header = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    imports = [(getattr(node, "module", ""), ast.unparse(alias)) for node in header for alias in node.names]
    imported = {alias.asname or alias.name for node in header for alias in node.names}
    return Unit(
        ast.get_docstring(tree) or "",
        "\n".join(source.splitlines()[header[-1].end_lineno :]).strip(),
        tuple(each for each in imports if not each[0].startswith((_PREFIX, "__future__"))),
        tuple(module for module, _ in imports if module.startswith(_PREFIX)),
        tuple(each for each in vars(import_module(name)) if each not in imported and not each.startswith("__")),
    )


@cache
def private_names() -> frozenset[str]:
    """Those that the runtime has for itself, in the module or in a class. To parse it all would slow every build."""
    return frozenset(name for source in _sources().values() for name in re.findall(r"\b_\w+", source))


def link(modules: Iterable[str]) -> list[Unit]:
    """Those of `modules` that are the runtime's, with all that they need."""
    linked: dict[str, Unit] = {}

    def add(name: str) -> None:
        if name not in linked and name in _sources():
            unit = _unit(name)
            for needed in unit.needs:
                add(needed)
            linked[name] = unit

    for name in modules:
        add(name)
    return list(linked.values())


def import_lines(units: Iterable[Unit]) -> list[str]:
    """In the order and layout of isort, at whatever width a host's linter has."""
    imports = sorted({each for unit in units for each in unit.imports})
    lines = [f"import {name}" for module, name in imports if not module]
    for module, group in groupby((each for each in imports if each[0]), lambda each: each[0]):
        names = sorted((name for _, name in group), key=lambda name: (name[0].islower(), name.lower()))
        plain = [name for name in names if " as " not in name]
        for name in (each for each in names if each not in plain[1:]):
            together = plain if name in plain else [name]
            line = f"from {module} import {', '.join(together)}"
            is_long = name in plain and len(line) > _NARROWEST
            lines += [f"from {module} import (", *(f"    {each}," for each in plain), ")"] if is_long else [line]
    return lines
