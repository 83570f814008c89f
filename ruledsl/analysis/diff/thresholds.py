"""Bisects for a threshold that is not a literal in the rules, such as half of an allowance or the edge of a wood.

If two values of a number send the action down different paths, a threshold lies between them. If that threshold has
moved, bisection must eventually land between its old value and its new one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from random import Random
from typing import Any

from attrs import evolve

from ruledsl.analysis.diff.sides import Situation
from ruledsl.analysis.diff.trials import Trial
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.shrinking import map_constants

_HALVINGS = 10

_Play = Callable[[Situation], Trial | None]


def bisect(trial: Trial, relevant: frozenset[str], random: Random, play: _Play) -> None:
    """Varies one of the numbers in a trial of a single action. `play` records any difference."""
    numbers = [
        (value, type, value.value)
        for value in _slots(trial, relevant)
        if isinstance(type := ty.present(value.type), ty.Number) and isinstance(value.value, int | Fraction)
        if not type.facings
    ]
    if not numbers:
        return
    slot, type, _ = random.choice(numbers)
    highest = type.high if type.high is not None else 4 * int(max(number for _, _, number in numbers)) + 10
    _halve(trial, slot, (type.low or 0, highest), (lambda a, b: (a + b) // 2) if type.whole else _midway, play)


def bisect_point(
    trial: Trial, relevant: frozenset[str], random: Random, others: Iterable[ex.Datum], play: _Play
) -> None:
    """Moves one of its points towards one of the `others`, in search of an outline."""
    if points := [each for each in _slots(trial, relevant) if ty.present(each.type) == ty.Point() and each.value]:
        _halve(trial, random.choice(points), others, lambda one, other: tuple(map(_midway, one, other)), play)


def _slots(trial: Trial, relevant: frozenset[str]) -> list[ex.Constant]:
    places = (step for step in trial.situation if isinstance(step, ck.Place))
    settings = [value for step in places for each, value in step.settings if each.name in relevant]
    return [*settings, *(value for step in trial.situation if isinstance(step, ck.Do) for value in step.arguments)]


def _midway(one: ty.Exact, other: ty.Exact) -> ty.Exact:
    return ty.exact(Fraction(one + other, 2))


def _halve(
    trial: Trial, slot: ex.Constant, others: Iterable[ex.Datum], between: Callable[[Any, Any], ex.Datum], play: _Play
) -> None:
    """Closes in from the slot's value and the first of the `others` that takes another path."""

    def with_value(value: ex.Datum) -> Trial | None:
        def edit(each: ex.Constant) -> ex.Constant:
            return evolve(each, value=value) if each is slot else each

        return play(tuple(map_constants(step, edit) for step in trial.situation))

    near = slot.value
    for far in others:
        if far != near and (found := with_value(far)) and _path(found) != _path(trial):
            break
    else:
        return
    for _ in range(_HALVINGS):
        middle = between(near, far)
        if middle in (near, far) or not (found := with_value(middle)) or found.symptoms:
            return
        near, far = (middle, far) if _path(found) == _path(trial) else (near, middle)


def _path(trial: Trial) -> object:
    """The path that the action took under the old rules, ignoring amounts."""
    before = trial.outcomes[0][0]
    return before.status, before.rules(), [each["attribute"] for each in before.result["effects"]]
