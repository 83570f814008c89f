"""The rows of tables of profiles that lie in spreadsheets. A line cannot be parsed without their names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import frozen

from ruledsl.attachments import Attachments, Fetcher
from ruledsl.checker.assemble import _reads_rows
from ruledsl.diagnostics import Diagnostic, Report, Source, Span
from ruledsl.editor.symbols import Head, Symbol
from ruledsl.syntax.terms import Name
from ruledsl.syntax.vocabulary import Vocabulary
from ruledsl.variants.rows import labels


@frozen
class FileRows:
    """The symbol of a row is at the name of its file."""

    symbols: tuple[Symbol, ...] = ()
    errors: tuple[Diagnostic, ...] = ()


def read_rows(
    heads: Sequence[Head], vocabulary: Vocabulary, folders: Mapping[Source, str], fetch: Fetcher | None
) -> FileRows:
    """Also adds their names to the vocabulary."""
    if not (reading := [each for each in heads if _reads_rows(each.line)]):
        return FileRows()
    from ruledsl.checker.roster_files import read_rosters  # few rulesets need it

    report, symbols = Report(), list[Symbol]()
    found = read_rosters([each.line for each in heads], (), vocabulary, Attachments(folders, fetch), report)
    for place, rows in (found or {}).items():
        head = next(e for e in reading if e.line.source == place.source and e.line.span.end >= place.end > e.span.start)
        path = next(Span(place.source, e.start, e.end) for e in head.line.tokens if e.kind == "string")
        symbols += (
            Symbol(each.text, "kind", path, head, head.words) for each in labels(rows) if isinstance(each, Name)
        )
    return FileRows(tuple(symbols), tuple(each for each in report.diagnostics if each.severity == "error"))
