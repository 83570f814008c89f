"""The vocabulary in `starter.rules`, which a file gets if it has no `ruleset` line."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ruledsl.diagnostics import Report, Source
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import parser
from ruledsl.syntax.scanner import Line, scan
from ruledsl.syntax.terms import Name, Text
from ruledsl.syntax.vocabulary import Vocabulary


def lines() -> list[Line]:
    text = Path(__file__).with_name("starter.rules").read_text(encoding="utf-8")
    return scan(Source("starter.rules", text), Report())


@cache
def _parsed() -> tuple[tuple[dc.Entry, ...], Vocabulary]:
    names = Vocabulary.built_in()
    parser.collect(read := lines(), names)
    return tuple(each for each in parser.parse(read, names, Report()) if isinstance(each, dc.Entry)), names


def vocabulary() -> Vocabulary:
    return _parsed()[1]


def before(entries: Sequence[dc.Entry]) -> tuple[dc.Entry, ...]:
    opening = list(_parsed()[0])
    if entries and not isinstance(entries[0], dc.Chapter):
        opening.append(dc.Chapter(entries[0].span, True, Text(entries[0].span, "Rules")))
    return (*opening, *entries)


def with_track_kinds(entries: Sequence[dc.Entry]) -> tuple[dc.Entry, ...]:
    """With the starter vocabulary, a track declares its kind, at the end of the starter's own chapter."""
    declared = {entry.name for entry in entries if isinstance(entry, dc.Kind)}
    wanted = dict.fromkeys(entry.kind for entry in entries if isinstance(entry, dc.Track))
    kinds = [dc.Kind(kind.span, False, kind, Name(kind.span, "structure")) for kind in wanted if kind not in declared]
    start = next(index for index, entry in enumerate(entries) if isinstance(entry, dc.Kind))
    end = next((index for index in range(start, len(entries)) if isinstance(entries[index], dc.Chapter)), len(entries))
    return (*entries[:end], *kinds, *entries[end:])
