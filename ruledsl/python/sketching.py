"""Loads a resolver for a few actions, such as those of a book's examples, without compiling the whole of it.

The code is the same as in the file. The runtime is imported where the file has a copy, and each method is compiled
when it is first wanted. Its games cannot be pickled.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from attrs import frozen

from ruledsl.python import linker
from ruledsl.python.page import Parts

_NAME = re.compile(r"^    def ([^(]+)", re.MULTILINE)


def sketch(parts: Parts) -> ModuleType:
    module = ModuleType("ruledsl_sketch")
    names = vars(module)
    names.update(linker.namespace())
    game = [f"class Game({', '.join(parts.bases)}):", *(f"    {table}" for table in parts.tables)]
    _run("\n".join([*parts.constants, *parts.classes, *game, "class Proving(_Probes, Game): pass"]), names, names)
    _promise(module.Game, parts.methods, names)
    _promise(module.Proving, parts.probes or (), names)
    return module


def _run(source: str, names: dict[str, Any], into: dict[str, Any]) -> None:
    """`compile` passes on this module's `from __future__ import annotations`, which a resolver has too."""
    exec(compile(source, "<resolver>", "exec"), names, into)


def _promise(owner: type, sources: Sequence[str], names: dict[str, Any]) -> None:
    for source in sources:
        for name in _NAME.findall(source):
            setattr(owner, name, _Pending(owner, name, source, names))


@frozen
class _Pending:
    """Stands in a class for a method, until it is looked up."""

    owner: type
    name: str
    source: str
    names: dict[str, Any]

    def __get__(self, instance: object, through: type) -> Any:
        defined: dict[str, Any] = {}
        _run(f"if True:\n{self.source}", self.names, defined)
        setattr(self.owner, self.name, defined[self.name])
        return defined[self.name].__get__(instance, through)
