"""Extracts the compiler's own phrases, which are the same in every game, and loads their bundled translations."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from babel import Locale

from ruledsl.diagnostics import Report
from ruledsl.translation import catalog
from ruledsl.translation.catalog import Catalog

_LITERAL = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_CALL = re.compile(rf"\.(?:stock|label|pattern)\(\s*({_LITERAL}),\s*((?:{_LITERAL}\s*)+)[,)]")


def spellings(locale: Locale) -> list[str]:
    """`es_MX` falls back on `es`, and `zh_Hant_TW` on `zh_Hant` and then `zh`."""
    script = [f"{locale.language}_{locale.script}"] if locale.script else []
    return list(dict.fromkeys((str(locale), *script, locale.language)))


@cache
def shipped(locale: Locale) -> list[Catalog]:
    found = []
    for code in spellings(locale):
        if (file := files(__package__) / "phrases" / f"{code}.po").is_file():
            parsed = catalog.parse(catalog.decode(file.name, file.read_bytes()), Report())
            assert parsed
            found.append(parsed)
    return found


@cache
def phrases() -> list[tuple[str, str]]:
    """Each context with its English. As gettext does, this reads them from the calls in the source."""
    found = []
    for file in _sources(files("ruledsl")):
        for call in _CALL.finditer(file.read_text(encoding="utf-8")):
            found.append((f"stock {ast.literal_eval(call[1])}", ast.literal_eval(f"({call[2]})")))
    return found


def _sources(folder: Traversable) -> Iterator[Traversable]:
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        yield from _sources(each) if each.is_dir() else [each] if each.name.endswith(".py") else []
