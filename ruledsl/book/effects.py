"""Describes, for an example, the changes that an action makes to pieces and terrain, and how long they last."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import permutations

from attrs import evolve

from ruledsl.book.cast import Cast, constant
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, changes, periods, words
from ruledsl.prose.clauses import Clause, chained, clause
from ruledsl.prose.draft import Cite, Draft, Line, PronounBarrier, joined, say, series
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import whole
from ruledsl.testing.runs import Plain

_MAX_CHANGES = 3  # in one sentence


def describe_changes(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """The changes made by one rule, or by one advance of the clock."""
    clauses, cause = [change(cast, step) for step in steps], steps[0].get("cause")
    if cause == "expiry":
        yield Line(("temporary changes end" if steps[1:] else "a temporary change ends", PronounBarrier()))
    sentences: list[list[Clause]] = []
    for step, found in zip(steps, clauses, strict=True):
        attribute = cast.changed(step)
        if not sentences or len(sentences[-1]) == _MAX_CHANGES or (attribute and attribute.is_counter):
            sentences.append([])
        sentences[-1].append(found)
    for some in sentences:
        draft = series([each.words for each in some], comma=True) if any(e.inner for e in some) else chained(some)
        yield Line((*draft, Cite(() if cause else (steps[0]["rule"],))))


def change(cast: Cast, step: Plain) -> Clause:
    scope, piece, attribute = cast.scope, cast.owner(step), cast.changed(step)
    assert attribute
    old, new = constant(attribute.type, step["from"]), constant(attribute.type, step["to"])
    before, after = number_of(old), number_of(new)
    unit = amounts.unit_of(attribute.type)
    has_measure_unit = unit not in (None, ty.LENGTH, ty.ANGLE)
    # "Its shots left fall from 2 to 1" has named the unit already.
    if unit and has_measure_unit and attribute.name.startswith(f"{scope.plural(unit)} "):
        new = ex.Constant(ty.FRACTION, after) if after is not None else new
    if attribute.is_counter:
        name = words.one_of(attribute.name) if after == 1 else attribute.name
        found = clause(piece, "has", "now taken {} {}", scope.noun(new), name)
    elif step.get("cause") == "reset" and after is not None:
        found = clause(attributes.noun(scope, piece, attribute), "is", "reset to {}", scope.noun(new))
    elif before is not None and after is not None:
        start = amounts.quantity(scope, amounts.digits(before), None) if has_measure_unit else scope.noun(old)
        is_direction = isinstance(attribute.type, ty.Number) and attribute.type.wraps
        verb = "changes" if is_direction else "rises" if after > before else "falls"
        found = clause(attributes.noun(scope, piece, attribute), verb, "from {} to {}", start, scope.noun(new))
    elif _is_told_by_difference(step, attribute) and (found_change := _gain_or_loss(old, new)):
        found = changes.membership(scope, piece, attribute, found_change[0], gains=found_change[1])
    else:
        found = changes.becoming(scope, piece, attribute, new)
    if until := step.get("until"):
        clock = _last_period(cast, step, until)
        return evolve(found.extended(say(" until the end of {}", moment(scope, clock))), inner="for")
    return found


def _last_period(cast: Cast, step: Plain, until: Plain) -> Plain:
    """`until` is the last phase that a change may last for. In a sequence, that phase may never be played, so this is
    the period that the rule names."""
    clock = cast.scope.ruleset.clock
    if not clock.turn:
        is_last = (until.get("phase"), until.get("side")) == (
            (clock.phases or (None,))[-1],
            (clock.sides or (None,))[-1],
        )
        return {"turn": until["turn"]} if is_last else until
    own = (each for each in find(cast.steps_of(step["rule"]), st.Change) if each.attribute.name == step["attribute"])
    period, *others = {each.duration.period for each in own if each.duration} or {"phase"}
    if others or period == "phase":
        return until
    if period in ("turn", "side's turn"):
        return {"turn": until["turn"], "side": until.get("side") if period != "turn" else None}
    return {
        "turn": until["turn"],
        "phase": period,
        "side": until.get("side") if periods.is_sided(clock, period) else None,
    }


def _is_told_by_difference(step: Plain, attribute: ex.Attribute) -> bool:
    return isinstance(attribute.type, ty.Several) and ("place" in step or attribute.type.repeats)


def _gain_or_loss(old: ex.Constant, new: ex.Constant) -> tuple[ex.Constant, bool] | None:
    """The members that a set has only gained, or only lost, and whether it is a gain."""
    assert isinstance(old.value, tuple) and isinstance(new.value, tuple)
    gained, lost = (
        tuple((one - other).elements()) for one, other in permutations(map(Counter, (new.value, old.value)))
    )
    return (ex.Constant(new.type, gained or lost), bool(gained)) if bool(gained) != bool(lost) else None


def moment(scope: Scope, clock: Plain) -> Draft:
    """`red's fire phase of turn 2`, or as much of that as `clock` has."""
    phase, side, turn = (clock.get(part) for part in ("phase", "side", "turn"))
    part = f"the {periods.noun(scope.ruleset.clock, phase)}" if phase else ""
    if side:
        is_plural = (side.istitle() and words.is_plural(side)) or amounts.is_plural_side(scope, side)
        owner = f"the {side}'" if is_plural else f"{side}'s"
        part = f"{owner} {part.removeprefix('the ') or ('part' if turn else 'turn')}"
    return joined(filter(None, [part, say("turn {}", whole(turn)) if turn else ""]), " of ")
