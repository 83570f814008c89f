"""The compiler's own phrases, which are the same in every game. Their translations ship with it."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable

from babel import Locale

from ruledsl.diagnostics import Report
from ruledsl.translation import catalog
from ruledsl.translation.catalog import Catalog

_CALLS = ("stock", "label", "pattern")


def spellings(locale: Locale) -> list[str]:
    """`es_MX` falls back on `es`."""
    return list(dict.fromkeys((str(locale), locale.language)))


def shipped(locale: Locale) -> list[Catalog]:
    found = []
    for code in spellings(locale):
        if (file := files(__package__) / "phrases" / f"{code}.po").is_file():
            parsed = catalog.parse(catalog.decode(file.name, file.read_bytes()), Report())
            assert parsed
            found.append(parsed)
    return found


def phrases() -> Iterator[tuple[str, str]]:
    """Each context with its English. As gettext does, this reads them from the calls in the source."""
    for file in _sources(files("ruledsl")):
        text = file.read_text(encoding="utf-8")
        calls = ast.walk(ast.parse(text)) if any(f".{name}(" in text for name in _CALLS) else ()
        for node in sorted((each for each in calls if isinstance(each, ast.Call)), key=lambda each: each.lineno):
            match node:
                case ast.Call(ast.Attribute(attr=name), [ast.Constant(str(key)), ast.Constant(str(english))]):
                    yield from [(f"stock {key}", english)] if name in _CALLS else []


def _sources(folder: Traversable) -> Iterator[Traversable]:
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        yield from _sources(each) if each.is_dir() else [each] if each.name.endswith(".py") else []
