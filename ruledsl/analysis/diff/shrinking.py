"""Makes a situation as small and plain as it can be while it still shows its difference."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from attrs import evolve

from ruledsl.analysis.diff.sides import LUCK, OMITTED, Side, Situation
from ruledsl.analysis.diff.trials import Trial, attempt
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.shrinking import simpler_steps as simpler_steps

_LEVELS = 12  # of luck, from low to high
_Edit = Callable[[ex.Constant], ex.Constant]


def size(both: tuple[Side, Side], trial: Trial) -> tuple[int, ...]:
    """Actions count most, then odd arguments, then pieces, then their settings."""
    deeds = [step for step in trial.situation if isinstance(step, ck.Do)]
    places = [step for step in trial.situation if isinstance(step, ck.Place)]
    unusual = sum(
        each.default is not None and each.default.value != value.value and value != OMITTED
        for step in deeds
        for each, value in zip(both[1].actions[step.action].parameters, step.arguments, strict=False)
    )
    settings = sum(each.default != value for step in places for each, value in step.settings if each.default)
    return len(deeds), unusual + _doubles(trial), len(places), settings


def shrink(both: tuple[Side, Side], trial: Trial, holds: Callable[[Trial], bool]) -> Trial:
    """No situation is tried twice, and each is shorter, rounder or nearer to 0 than the one that it comes from."""
    seen = {trial.situation}

    def improved(options: Iterator[Situation]) -> bool:
        nonlocal trial
        for situation in options:
            if situation not in seen:
                seen.add(situation)
                found = attempt(both, situation)
                if found and holds(found) and _doubles(found) <= _doubles(trial):
                    trial = found
                    return True
        return False

    while True:
        start = trial
        improved(_gathered(trial.situation))
        for index in reversed(range(len(trial.situation))):
            while index < len(trial.situation) and improved(_smaller(trial.situation, index)):
                pass
        if trial is start and not improved(_with_other_dice(both, trial)):
            return trial


def _with_other_dice(both: tuple[Side, Side], trial: Trial) -> Iterator[Situation]:
    """A piece or a setting may only be making up for the dice, so each is dropped again with other dice."""
    if not any(outcome.result.get("rolls") for pair in trial.outcomes[-1:] for outcome in pair):
        return
    for index, step in enumerate(trial.situation):
        for *start, last in simpler_steps(trial.situation, index) if isinstance(step, ck.Place) else ():
            if isinstance(last, ck.Do) and size(both, evolve(trial, situation=(*start, last))) < size(both, trial):
                for level in range(_LEVELS):
                    yield (*start, evolve(last, dice=(LUCK * (2 * level + 1) // (2 * _LEVELS),) * len(last.dice)))


def _doubles(trial: Trial) -> int:
    """A piece that acts on itself saves a piece, but makes a puzzle of the example."""
    deeds = (step for step in trial.situation if isinstance(step, ck.Do))
    named = ([each.value for each in step.arguments if isinstance(each.type, ty.Piece)] for step in deeds)
    return max((len(each) - len(set(each)) for each in named), default=0)


def _smaller(situation: Situation, index: int) -> Iterator[Situation]:
    step = situation[index]
    luck = {each.dice for each in situation if isinstance(each, ck.Do)}
    for simpler in simpler_steps(situation, index):
        if all(each.dice in luck for each in simpler if isinstance(each, ck.Do)):  # luck is no plainer for being low
            yield simpler
    for value in dict.fromkeys(_constants(step)):
        for plainer in _plainer(value):

            def edit(each: ex.Constant, value: ex.Constant = value, plainer: ex.Datum = plainer) -> ex.Constant:
                return evolve(each, value=plainer) if each == value else each

            yield (*situation[:index], edited(step, edit), *situation[index + 1 :])
            yield tuple(edited(each, edit) for each in situation)


def _constants(step: ck.Step) -> list[ex.Constant]:
    found: list[ex.Constant] = []

    def note(constant: ex.Constant) -> ex.Constant:
        found.append(constant)
        return constant

    edited(step, note)
    return found


def edited(step: ck.Step, edit: _Edit) -> ck.Step:
    """`step` with each of its constants put through `edit`."""
    match step:
        case ck.Place():
            return evolve(step, settings=tuple((each, edit(value)) for each, value in step.settings))
        case ck.Edit():
            return evolve(step, value=edit(step.value))
        case ck.Do():
            return evolve(step, arguments=tuple(map(edit, step.arguments)), answers=tuple(map(edit, step.answers)))
        case ck.Suppose():
            return evolve(step, arguments=step.arguments and tuple(map(edit, step.arguments)), answer=edit(step.answer))
    return step


def _point(constant: ex.Constant) -> list[ty.Exact]:
    is_point = ty.present(constant.type) == ty.Point() and isinstance(constant.value, tuple)
    parts = constant.value if is_point and isinstance(constant.value, tuple) else ()
    return [each for each in parts if isinstance(each, int | Fraction)]


def _plainer(constant: ex.Constant) -> Iterator[ex.Datum]:
    """Just past a boundary, the plainest number may be a larger one: 5 in place of 4.01."""
    if point := _point(constant):
        x, y = point
        if y or x < 0:
            far = Fraction(round(math.hypot(x, y) * 100), 100)
            yield from ((each, 0) for each in (*_rounded(far), ty.exact(far)))
        yield from ((each, y) for each in _rounded(x))
        yield from ((x, each) for each in _rounded(y))
    elif isinstance(constant.value, int | Fraction) and not isinstance(constant.value, bool):
        yield from _rounded(constant.value)


def _rounded(number: ty.Exact) -> Iterator[ty.Exact]:
    if number.denominator == 1:
        whole = int(number)
        yield from (whole - step for step in (whole // 4, whole // 16, 1) if whole > 1 and step)
        return
    for parts in (1, 2, 10, 100):
        if (number * parts).denominator == 1:
            return
        yield from (ty.exact(Fraction(way(number * parts), parts)) for way in (math.floor, math.ceil))


def _gathered(situation: Situation) -> Iterator[Situation]:
    """Moves the first point to the origin with all the others, or a later one with those that are near it."""
    points = [point for step in situation for each in _constants(step) if (point := _point(each))]

    def moved(centre: list[ty.Exact], is_all: bool, constant: ex.Constant) -> ex.Constant:
        point = _point(constant)
        if point and (is_all or math.dist(point, centre) < math.hypot(*point)):
            return evolve(constant, value=tuple(ty.exact(a - b) for a, b in zip(point, centre, strict=True)))
        return constant

    for at, centre in enumerate(points):
        if any(centre):
            yield tuple(edited(step, partial(moved, centre, at == 0)) for step in situation)
