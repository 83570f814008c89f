"""Closes in on a threshold that is no number of the rules, such as half of an allowance.

If one number makes the action go one way and another number another, a threshold lies between. If it has moved, halving
the interval must sooner or later land between its old place and its new.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.shrinking import edited
from ruledsl.analysis.diff.sides import Situation
from ruledsl.analysis.diff.trials import Trial
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty

_HALVINGS = 10


def bisect(trial: Trial, relevant: frozenset[str], random: Random, play: Callable[[Situation], Trial | None]) -> None:
    """Varies one of the numbers in a trial of a single action. `play` notes any difference."""
    slots = [
        (value, each.name in relevant) for step in trial.situation for each, value in getattr(step, "settings", ())
    ]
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

        return play(tuple(edited(step, edit) for step in trial.situation))

    highest = type.high if type.high is not None else 4 * int(max(number for _, _, number in numbers)) + 10
    for far in (type.low or 0, highest):
        if far != near and (found := with_value(far)) and _course(found) != _course(trial):
            break
    else:
        return
    for _ in range(_HALVINGS):
        middle = (near + far) // 2 if type.whole else ty.exact(Fraction(near + far, 2))
        if middle in (near, far) or not (found := with_value(middle)) or found.symptoms:
            return
        near, far = (middle, far) if _course(found) == _course(trial) else (near, middle)


def _course(trial: Trial) -> object:
    """Which way the action went under the old rules, whatever the amounts."""
    before = trial.outcomes[0][0]
    return before.status, before.rules(), [each["attribute"] for each in before.result["effects"]]
