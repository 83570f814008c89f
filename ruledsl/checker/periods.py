"""Checks the periods that durations, limits, resets and moments name."""

from __future__ import annotations

from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.english import plural, quoted
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS, PERIODS
from ruledsl.syntax import lines, terms


def check_period(symbols: Symbols, period: str, use: terms.Node) -> None:
    if period == "phase" and not symbols.clock.phases:
        raise Problem(
            "no-clock", "This game has no phases.", use.span, "Declare them: `turn: move phase, battle phase`."
        )
    if period == "side's turn" and not symbols.clock.sides:
        raise Problem(
            "no-clock", "This game has no sides that take turns.", use.span, "Declare them: `sides: red, blue`."
        )


def find(symbols: Symbols, written: str) -> str | None:
    """The period that `written` names, in the singular or the plural. `turns` are turns, even beside a phase of that
    name."""
    key, sorts = terms.name_key(written), (symbols.clock.names, PERIODS)
    named = {terms.name_key(form(each)): each for periods in sorts for form in (plural, str) for each in periods}
    return named.get(key)


def period(symbols: Symbols, written: str, use: terms.Node, *, is_counted: bool = False) -> str:
    """One that `is_counted` is asked for several times over."""
    if not (found := find(symbols, written)):
        start = use.span.text.rfind(written)
        span = (
            Span(use.span.source, use.span.start + start, use.span.start + start + len(written))
            if start >= 0
            else use.span
        )
        known = [*symbols.clock.names, "turn"]
        advice = f"Use {quoted(known, 'or')}."
        if isinstance(use, lines.Duration) and use.span.text.casefold().startswith("for"):
            advice = "A change lasts `for this turn`, `for 2 turns` or `for this phase`."
        symbols.unknown(terms.Name(span, written), "period", known, advice)
    check_period(symbols, found, use)
    if is_counted and not symbols.clock.can_be_counted(found, has_absent_sides=symbols.has_absent_sides):
        message = f"A turn does not always have the same number of {plural(found)}, so they cannot be counted ahead."
        raise Problem("no-clock", message, use.span, f"Name just this {found}, or count turns.")
    return found


def is_moment(symbols: Symbols, name: terms.Name) -> bool:
    """Whether the clock has this name for itself."""
    stage, _, edge = name.key.rpartition(" ")
    if name.key in (GAME_STARTS, GAME_ENDS):
        return bool(symbols.scenarios)
    return edge in ("starts", "ends") and stage in map(terms.name_key, symbols.clock.periods)
