"""Checks a ruleset again with one thing changed: a question added, or a value given another default.

A value can be folded into defaults, headings and examples, so only checking anew changes it everywhere.
"""

from __future__ import annotations

from collections.abc import Mapping

from attrs import evolve

from ruledsl.checker.ruleset import recheck
from ruledsl.diagnostics import Report, Source, Span
from ruledsl.model.examples import Odds
from ruledsl.model.ruleset import Ruleset
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import parser, terms
from ruledsl.syntax.scanner import scan, words
from ruledsl.syntax.vocabulary import Vocabulary


def with_value(ruleset: Ruleset, name: str, figure: terms.Expression, report: Report) -> Ruleset | None:
    assert ruleset.origin
    entries = (
        evolve(entry, default=figure) if isinstance(entry, dc.Value) and entry.name.text == name else entry
        for entry in ruleset.origin.entries
    )
    return recheck(ruleset, tuple(entries), report)


def with_odds(
    ruleset: Ruleset, block: Source, pieces: Mapping[str, str], report: Report
) -> tuple[Ruleset, Odds] | None:
    """`block` is one `odds` block. It can name `pieces`, which are in play already and are given with their kinds.

    The rules that it gives have no other examples or odds.
    """
    assert ruleset.origin
    vocabulary, nowhere = Vocabulary.built_in(), Span(block, 0, 0)
    vocabulary.inherit(ruleset.origin.vocabulary)
    named = {id: kind for id, kind in pieces.items() if words(id)}
    vocabulary.names.add(*named)
    declarations = parser.parse(scan(block, report), vocabulary, report)
    if report.failed:
        return None
    (node,) = declarations
    assert isinstance(node, dc.Example)
    node = evolve(node, pieces=tuple((terms.Name(nowhere, id), kind) for id, kind in named.items()))
    unprinted = dc.Chapter(nowhere, False, terms.Text(nowhere, ""))
    amended = recheck(ruleset, (*ruleset.origin.entries, unprinted, node), report)
    return (evolve(amended, examples=(), odds=amended.odds[-1:]), amended.odds[-1]) if amended else None
