"""Bisects for a threshold that is not a literal in the rules, such as half of an allowance.

If two values of a number send the action down different paths, a threshold lies between them. If that threshold has
moved, bisection must eventually land between its old value and its new one.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.sides import Situation
from ruledsl.analysis.diff.trials import Trial
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.shrinking import map_constants

_HALVINGS = 10


def bisect(trial: Trial, relevant: frozenset[str], random: Random, play: Callable[[Situation], Trial | None]) -> None:
    """Varies one of the numbers in a trial of a single action. `play` records any difference."""
    places = (step for step in trial.situation if isinstance(step, ck.Place))
    slots = [(value, each.name in relevant) for step in places for each, value in step.settings]
    slots += [(value, True) for step in trial.situation if isinstance(step, ck.Do) for value in step.arguments]
    numbers = [
        (value, type, value.value)
        for value, matters in slots
        if matters and isinstance(type := ty.present(value.type), ty.Number) and isinstance(value.value, int | Fraction)
    ]
    if not numbers:
        return
    slot, type, near = random.choice(numbers)

    def with_value(number: ty.Exact) -> Trial | None:
        def edit(each: ex.Constant) -> ex.Constant:
            return evolve(each, value=number) if each is slot else each

        return play(tuple(map_constants(step, edit) for step in trial.situation))

    highest = type.high if type.high is not None else 4 * int(max(number for _, _, number in numbers)) + 10
    for far in (type.low or 0, highest):
        if far != near and (found := with_value(far)) and _path(found) != _path(trial):
            break
    else:
        return
    for _ in range(_HALVINGS):
        middle = (near + far) // 2 if type.whole else ty.exact(Fraction(near + far, 2))
        if middle in (near, far) or not (found := with_value(middle)) or found.symptoms:
            return
        near, far = (middle, far) if _path(found) == _path(trial) else (near, middle)


def _path(trial: Trial) -> object:
    """The path that the action took under the old rules, ignoring amounts."""
    before = trial.outcomes[0][0]
    return before.status, before.rules(), [each["attribute"] for each in before.result["effects"]]
