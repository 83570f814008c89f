"""Shrinks a situation to the smallest and simplest that still shows its difference."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from attrs import evolve

from ruledsl.analysis.diff.listing import place_slot, shortest_moves
from ruledsl.analysis.diff.sides import OMITTED, QUANTILES, Side, Situation
from ruledsl.analysis.diff.trials import Trial, run_trial
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.shrinking import constants_in, map_constants, simpler_steps

_DICE_LEVELS = 12  # evenly spaced quantiles to try


def size(both: tuple[Side, Side], trial: Trial) -> tuple[int, ...]:
    """A sort key: the number of actions, then of unusual arguments, then of pieces, then of their settings."""
    actions = [step for step in trial.situation if isinstance(step, ck.Do)]
    places = [step for step in trial.situation if isinstance(step, ck.Place)]
    unusual = sum(
        each.default is not None and each.default.value != value.value and value != OMITTED
        for step in actions
        for each, value in zip(both[1].actions[step.action].parameters, step.arguments, strict=False)
    )
    settings = sum(each.default != value for step in places for each, value in step.settings if each.default)
    settings += sum(isinstance(step, ck.EditTerrain) for step in trial.situation)
    return len(actions), unusual + _repeated_pieces(trial), len(places), settings


def shrink(both: tuple[Side, Side], trial: Trial, holds: Callable[[Trial], bool]) -> Trial:
    """Terminates because no situation is tried twice, and each is shorter, rounder or nearer to 0 than the last."""
    seen = {trial.situation}

    def improved(options: Iterator[Situation], accepts: Callable[[Trial], bool] = holds) -> bool:
        nonlocal trial
        for situation in options:
            if situation not in seen:
                seen.add(situation)
                found = run_trial(both, situation)
                if found and accepts(found) and _repeated_pieces(found) <= _repeated_pieces(trial):
                    trial = found
                    return True
        return False

    def is_shorter(found: Trial) -> bool:
        return holds(found) and (size(both, found), _steps(found)) < (size(both, trial), _steps(trial))

    while True:
        start = trial
        while improved(_with_other_routes(both, trial), is_shorter):
            pass
        improved(_moved_to_origin(trial.situation))
        for index in reversed(range(len(trial.situation))):
            while index < len(trial.situation) and improved(_smaller(trial.situation, index)):
                pass
        if trial is start and not improved(_with_other_dice(both, trial)):
            return trial


def _with_other_dice(both: tuple[Side, Side], trial: Trial) -> Iterator[Situation]:
    """A piece or a setting may only be compensating for the dice, so dropping each is retried with other dice."""
    if not any(outcome.result.get("rolls") for pair in trial.outcomes[-1:] for outcome in pair):
        return
    for index, step in enumerate(trial.situation):
        for *start, last in simpler_steps(trial.situation, index) if isinstance(step, ck.Place) else ():
            if isinstance(last, ck.Do) and size(both, evolve(trial, situation=(*start, last))) < size(both, trial):
                for level in range(_DICE_LEVELS):
                    quantile = QUANTILES * (2 * level + 1) // (2 * _DICE_LEVELS)
                    yield (*start, evolve(last, dice=(quantile,) * len(last.dice)))


def _steps(trial: Trial) -> int:
    """The length of the longest route that the last action told."""
    routes = (each for pair in trial.outcomes[-1:] for outcome in pair for each in outcome.routes())
    return max((len(each["spaces"]) for each in routes), default=0)


def _with_other_routes(both: tuple[Side, Side], trial: Trial) -> Iterator[Situation]:
    """A setting may only be making a long route possible, so dropping each is retried with the shortest routes that
    differ. The mover is also started further along its route."""
    situation, actions = trial.situation, [each for each in trial.situation if isinstance(each, ck.Do)]
    if len(actions) != 1 or not _steps(trial):
        return
    starts = [situation]
    for route in (each for outcome in trial.outcomes[0] for each in outcome.routes()):
        for space in reversed(route["spaces"][:-1]):
            move = partial(_replaced, ex.Constant(ty.Space(), route["start"]), space)
            starts.append(tuple(map_constants(step, move) for step in situation))
    places = (index for index, step in enumerate(situation) if isinstance(step, ck.Place))
    simpler = (each for index in places for each in simpler_steps(situation, index) if isinstance(each[-1], ck.Do))
    smaller = [each for each in simpler if size(both, evolve(trial, situation=each)) < size(both, trial)]
    slot = place_slot(both, actions[0].action)
    for start in (*smaller, *starts):
        if slot is not None and both[1].actions[actions[0].action].parameters[slot].among:
            yield from shortest_moves(both, start, slot)
        yield start


def _replaced(old: ex.Constant, new: ex.Datum, constant: ex.Constant) -> ex.Constant:
    return evolve(constant, value=new) if constant == old else constant


def _repeated_pieces(trial: Trial) -> int:
    """How often a piece is passed twice to one action. That saves a piece, but makes the example confusing."""
    actions = (step for step in trial.situation if isinstance(step, ck.Do))
    named = ([each.value for each in step.arguments if isinstance(each.type, ty.Piece)] for step in actions)
    return max((len(each) - len(set(each)) for each in named), default=0)


def _smaller(situation: Situation, index: int) -> Iterator[Situation]:
    step = situation[index]
    dice = {each.dice for each in situation if isinstance(each, ck.Do)}
    for simpler in simpler_steps(situation, index):
        if all(each.dice in dice for each in simpler if isinstance(each, ck.Do)):  # a lower quantile is no simpler
            yield simpler
    for value in dict.fromkeys(constants_in(step)):
        for replacement in _simpler_values(value):
            edit = partial(_replaced, value, replacement)
            yield (*situation[:index], map_constants(step, edit), *situation[index + 1 :])
            yield tuple(map_constants(each, edit) for each in situation)


def _point(constant: ex.Constant) -> list[ty.Exact]:
    is_point = ty.present(constant.type) == ty.Point() and isinstance(constant.value, tuple)
    parts = constant.value if is_point and isinstance(constant.value, tuple) else ()
    return [each for each in parts if isinstance(each, int | Fraction)]


def _simpler_values(constant: ex.Constant) -> Iterator[ex.Datum]:
    """Just past a boundary, the simplest number may be a larger one: 5 instead of 4.01."""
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
        yield from (ty.exact(Fraction(rounding(number * parts), parts)) for rounding in (math.floor, math.ceil))


def _moved_to_origin(situation: Situation) -> Iterator[Situation]:
    """Translates the first point to the origin along with all the others, or a later one along with those near it."""
    points = [point for step in situation for each in constants_in(step) if (point := _point(each))]

    def moved(centre: list[ty.Exact], is_all: bool, constant: ex.Constant) -> ex.Constant:
        point = _point(constant)
        if point and (is_all or math.dist(point, centre) < math.hypot(*point)):
            return evolve(constant, value=tuple(ty.exact(a - b) for a, b in zip(point, centre, strict=True)))
        return constant

    for at, centre in enumerate(points):
        if any(centre):
            yield tuple(map_constants(step, partial(moved, centre, at == 0)) for step in situation)
