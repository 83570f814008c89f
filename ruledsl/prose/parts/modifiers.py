"""Writes a number's modifiers as instructions, to follow the sentence that gives the number: `Add 1 if it is dark`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Value
from ruledsl.prose import bans, sums
from ruledsl.prose.draft import Draft, Line, PronounBarrier, say, series
from ruledsl.prose.parts.consequences import with_unless
from ruledsl.prose.printed import way_costing
from ruledsl.prose.scope import Scope

_FACTORS = {2: "double", 3: "triple", 0.5: "halve"}
_DEARER = {"+=": "more", "-=": "less"}
_INSTRUCTIONS = {
    "+=": "add {}",
    "-=": "subtract {}",
    "*=": "multiply it by {}",
    "=": "use {} instead",
    "at least": "make it at least {}",
    "at most": "limit it to {}",
}


def in_order(cases: Iterable[cs.Case]) -> list[cs.Case]:
    """As they are applied."""
    stages = [*cs.STAGES.values()]
    return sorted(cases, key=lambda each: stages.index(_stage(each) or "base"))


def _stage(case: cs.Case) -> str | None:
    return cs.STAGES[case.outcome.operator] if isinstance(case.outcome, cs.Adjust) else None


def modifier(scope: Scope, value: Value, case: cs.Case, silencers: Sequence[ex.Expression]) -> list[Line]:
    assert isinstance(case.outcome, cs.Adjust)
    inner = scope.assuming(case.condition)
    instruction = _instruction(inner, case.outcome)
    if _stage(case) == "base" and {*map(_stage, value.cases)} - {"base", None}:
        template = "the basic cost of a step is {}" if way_costing(value, scope.ruleset) else "start from {} instead"
        instruction = say(template, sums.change(inner, case.outcome.operand))
    if way_costing(value, scope.ruleset) and (word := _DEARER.get(case.outcome.operator)):
        instruction = say("a step costs {} {}", sums.operand(inner, case.outcome.operand), word)
    is_open = case.condition is not None and sums.change(inner, case.outcome.operand).heavy
    line = bans.conditional(scope, (PronounBarrier(), *instruction, "," * is_open), case.condition)
    return with_unless(inner, [line], silencers)


def merged(modifiers: Sequence[Sequence[Line]]) -> list[Line]:
    """The sentences of each in turn, with `halve it if the ship is holed, and again if it is ablaze` for a repeat."""
    found: list[Line] = []
    for instruction, run in groupby(modifiers, _repeatable):
        first, *others = lines = [line for each in run for line in each]
        if instruction and others:
            again = [say("again{}", each.opening[len(instruction) :]) for each in others]
            lines = [Line(series([first.opening, *again], comma=True))]
        found += lines
    return found


def _repeatable(modifier: Sequence[Line]) -> Draft | None:
    """The instruction, if it is cumulative and all else that the modifier has is one short condition."""
    draft = modifier[0].opening
    if modifier[1:] or modifier[0].items or " if " not in draft:
        return None
    is_simple = not any(isinstance(each, str) and "," in each for each in draft)
    is_cumulative = str(draft[1]).startswith(("add", "subtract", "multiply", *_FACTORS.values()))
    return draft[: draft.index(" if ")] if is_simple and is_cumulative else None


def _instruction(scope: Scope, adjust: cs.Adjust) -> Draft:
    if cs.STAGES[adjust.operator] == "round":
        first, *rest = sums.rounding(scope, adjust.operator, adjust.operand)
        return (str(first).replace("rounded", "round it"), *rest)
    factor = number_of(adjust.operand)
    if adjust.operator == "*=" and factor is not None and (verb := _FACTORS.get(float(factor))):
        return (f"{verb} it",)
    return say(_INSTRUCTIONS[adjust.operator], sums.change(scope, adjust.operand))
