"""Shrinks the steps that lead to a fault, by replaying simpler ones and keeping those that still reproduce it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, assert_never

from attrs import evolve

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.runtime.shapes import _circle
from ruledsl.testing.example_source import MAX_DICE
from ruledsl.testing.examples import Player
from ruledsl.testing.ground import points_of
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.referee import Referee
from ruledsl.testing.strategies import route_through

_FEW_DICE = 20
_Steps = tuple[ck.Step, ...]


def shrink(harness: Harness, fault: Fault) -> Fault:
    """Terminates because every change removes a step or simplifies a value."""
    improved = True
    while improved:
        improved = False
        for index in reversed(range(len(fault.steps))):
            while index < len(fault.steps):
                replays = (_replay(harness, fault, steps) for steps in simpler_steps(fault.steps, index))
                if not (simpler := next(filter(None, replays), None)):
                    break
                fault, improved = simpler, True
    return fault


def _replay(harness: Harness, fault: Fault, steps: _Steps) -> Fault | None:
    player = Player(Referee(harness, harness.on(fault.map).new_game()), is_thorough=fault.breach.code == "broken-law")
    breach = player.play(steps)
    if fault.judge:
        return None if breach else fault.found_again(fault.judge(player.referee.game, player.last_result), steps)
    if not breach:
        return None
    last = steps[player.position]
    if isinstance(last, ck.Do):  # with other faces it may have rolled fewer dice
        last = evolve(last, dice=last.dice[: len(player.referee.game.last_faces())])
    return fault.found_again(breach, (*steps[: player.position], last))


def simpler_steps(steps: _Steps, index: int) -> Iterator[_Steps]:
    step, before, after = steps[index], steps[:index], steps[index + 1 :]
    if not isinstance(step, ck.Place | ck.Begin):
        yield before + after
    elif isinstance(step, ck.Place):
        others = (each for each in steps if isinstance(each, ck.Place) and each is not step)
        for substitute in (None, *(each.piece for each in others if each.kind == step.kind)):
            if rest := _without(before + after, step.piece, substitute):
                yield rest
    if isinstance(step, ck.Do):
        yield from (before + after[at:] for at in range(1, len(after)) if isinstance(after[at - 1], ck.Do))
    for simplified in _simplified(step):
        yield (*before, simplified, *after)


def map_constants(step: ck.Step, change: Callable[[ex.Constant], ex.Constant]) -> ck.Step:
    match step:
        case ck.Place():
            return evolve(step, settings=tuple((each, change(value)) for each, value in step.settings))
        case ck.Edit() | ck.EditTerrain():
            return evolve(step, value=change(step.value))
        case ck.Do():
            return evolve(step, arguments=tuple(map(change, step.arguments)), answers=tuple(map(change, step.answers)))
        case ck.Suppose():
            arguments = step.arguments and tuple(map(change, step.arguments))
            return evolve(step, arguments=arguments, answer=change(step.answer))
        case ck.Begin():
            return evolve(step, answers=tuple(map(change, step.answers)))
        case ck.SetClock() | ck.Expect() | ck.ExpectRefusal() | ck.ExpectQuestion():
            return step
    assert_never(step)


def constants_in(step: ck.Step) -> list[ex.Constant]:
    found: list[ex.Constant] = []

    def collect(constant: ex.Constant) -> ex.Constant:
        found.append(constant)
        return constant

    map_constants(step, collect)
    return found


def _without(steps: _Steps, piece: str, substitute: str | None) -> _Steps:
    """Replaces `piece` with `substitute`. With None, the actions and facts that mention the piece are dropped."""

    def is_kept(step: ck.Step) -> bool:
        match step:
            case ck.Begin() | ck.Place() | ck.SetClock():
                return True
            case ck.Edit() if step.piece == piece:
                return False
            case ck.Do() | ck.Suppose() | ck.Edit() | ck.EditTerrain():
                return bool(substitute) or all(each.value not in (piece, (piece,)) for each in constants_in(step))
            case ck.Expect() | ck.ExpectRefusal() | ck.ExpectQuestion():
                return False
        assert_never(step)

    def replace(constant: ex.Constant) -> ex.Constant:
        if isinstance(constant.value, tuple) and isinstance(ty.single(constant.type), ty.Piece):
            members = (substitute if each == piece else each for each in constant.value)
            return evolve(constant, value=tuple(dict.fromkeys(filter(None, members))))
        return evolve(constant, value=substitute) if constant.value == piece else constant

    return tuple(map_constants(step, replace) for step in steps if is_kept(step))


def _simplified(step: ck.Step) -> Iterator[ck.Step]:
    match step:
        case ck.Place():
            for at, (attribute, value) in enumerate(step.settings):
                before, after = step.settings[:at], step.settings[at + 1 :]
                if attribute.default:
                    yield evolve(step, settings=before + after)
                yield from (evolve(step, settings=(*before, (attribute, each), *after)) for each in _simpler(value))
        case ck.Do():
            for at, value in enumerate(step.arguments):
                before_it, after_it = step.arguments[:at], step.arguments[at + 1 :]
                yield from (evolve(step, arguments=(*before_it, each, *after_it)) for each in _simpler(value))
            yield from (evolve(step, dice=dice) for dice in _lower_dice(step.dice))
        case ck.Begin() if step.dice:
            yield evolve(step, dice=())
        case ck.Edit() | ck.EditTerrain():
            yield from (evolve(step, value=each) for each in _simpler(step.value))
        case ck.Suppose() if step.arguments:
            yield evolve(step, arguments=None)


def _lower_dice(dice: tuple[int | str, ...]) -> Iterator[tuple[int | str, ...]]:
    """Lower faces for the dice. With many dice, a whole suffix is lowered at once, which cuts a long streak short."""
    for at in range(len(dice)) if _FEW_DICE < len(dice) <= MAX_DICE else ():
        if (ones := tuple(min(face, 1) if isinstance(face, int) else face for face in dice[at:])) != dice[at:]:
            yield dice[:at] + ones
    for at, face in enumerate(dice if len(dice) <= _FEW_DICE else ()):
        lower = range(1, min(face, 20)) if isinstance(face, int) else ()
        yield from ((*dice[:at], each, *dice[at + 1 :]) for each in lower)


def _simpler(constant: ex.Constant) -> Iterator[ex.Constant]:
    value, type = constant.value, ty.present(constant.type)
    options: list[ex.Datum] = []
    if isinstance(type, ty.Number) and isinstance(value, int | Fraction):
        options += [each for each in type.facings if each < value] if type.facings else _rounder(value)
    elif isinstance(type, ty.Enumeration) and value in type.members[1:]:
        options.append(type.members[0])
    elif isinstance(type, ty.Several) and isinstance(value, tuple):
        fewest = isinstance(type.item, ty.Piece)  # a set of pieces is never empty
        options += [value[:at] + value[at + 1 :] for at in range(len(value)) if len(value) > fewest]
    elif isinstance(type, ty.Route) and isinstance(value, tuple):
        spaces = list(map(str, value))
        options += [*spaces, *(route_through(spaces[:at] + spaces[at + 1 :]) for at in range(len(spaces)) if value[1:])]
    elif isinstance(value, tuple):
        options += _simpler_geometry(type, value)
    return (evolve(constant, value=each) for each in options)


def _simpler_geometry(type: ty.Type, value: Any) -> list[ex.Datum]:
    if isinstance(type, ty.Base):
        return [value[:1]] if value[1:] else [(each,) for each in _rounder(value[0])]
    if isinstance(type, ty.Shape):
        corners, radius = value
        if corners[1:]:
            return [_circle(next(points_of(value)), 1)]
        moved = [((centre,), radius) for centre in _simpler_geometry(ty.Point(), corners[0])]
        return [*moved, *((corners, each) for each in _rounder(radius) if each)]
    x, y = value
    return [*[(0, 0)] * bool(x or y), *((each, y) for each in _rounder(x)), *((x, each) for each in _rounder(y))]


def _rounder(number: ty.Exact) -> list[ty.Exact]:
    """Whole numbers that are nearer to 0."""
    size = abs(Fraction(number))
    return [each for each in dict.fromkeys((0, 1, int(Fraction(number, 2)), int(number))) if abs(each) < size]
