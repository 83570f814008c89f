"""A question from the command line or from Python. It is written out as an `odds` block, and checked like any other."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import frozen

from ruledsl.checker.recheck import with_odds
from ruledsl.diagnostics import Report, Source
from ruledsl.model.examples import Odds
from ruledsl.model.ruleset import Ruleset
from ruledsl.syntax.terms import name_key, quotation
from ruledsl.testing.runs import Plain


@frozen(kw_only=True)
class Question:
    """Each string is the rest of the line that starts with its name. `saved` is a game to start from."""

    example: str | None = None
    saved: Plain | None = None
    given: Sequence[str] = ()
    do: Sequence[str] = ()
    then: Sequence[str] = ()
    times: str | None = None
    until: str | None = None
    show: Sequence[str] = ()
    vary: str | None = None


def asked(ruleset: Ruleset, question: Question, origin: str, report: Report) -> tuple[Ruleset, Odds] | None:
    """The rules with the question added, and the question. `origin` stands for a file's name in errors."""
    taken = {name_key(each.title) for each in (*ruleset.examples, *ruleset.odds)}
    title = next(each for number in range(len(taken) + 1) if name_key(each := f"Question{'?' * number}") not in taken)
    base = f" from {quotation(question.example)}" if question.example else ""
    repeat = [f"{question.times} times"] * bool(question.times) + [f"until {question.until}"] * bool(question.until)
    saved = question.saved or {}
    lines = [
        *([f"given map {quotation(saved['map'])}"] if isinstance(saved.get("map"), str) else []),
        *(f"given {each}" for each in question.given),
        *(f"do {each}" for each in question.do),
        *(f"then do {each}" for each in question.then),
        *([f"repeat {' '.join(repeat)}"] if repeat else []),
        *(f"show {each}" for each in question.show),
        *([f"vary {question.vary}"] if question.vary else []),
    ]
    text = "\n  ".join(" ".join(line.split()) for line in [f'odds "{title}"{base}:', *(lines or ["repeat 1 times"])])
    return with_odds(ruleset, Source(origin, text), _kinds(ruleset, saved), report)


def _kinds(ruleset: Ruleset, saved: Plain) -> dict[str, str]:
    """The kind of each piece, by id. Errors in the saved game are left for the resolver to report."""
    pieces = saved.get("pieces")
    kinds = {name_key(kind.name): kind.name for kind in ruleset.kinds}
    records = pieces.items() if isinstance(pieces, Mapping) else ()
    named = ((id, name_key(str(record.get("kind")))) for id, record in records if isinstance(record, Mapping))
    map, cleared = ruleset.map(saved.get("map")), saved.get("cleared")
    standing = (
        (each for each in map.pieces if not isinstance(cleared, list) or each.piece not in cleared)
        if map and saved
        else ()
    )
    return {each.piece: each.kind for each in standing} | {id: kinds[kind] for id, kind in named if kind in kinds}
