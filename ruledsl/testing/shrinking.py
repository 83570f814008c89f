"""Shrinks the steps that lead to a fault, by playing simpler ones and keeping those that still lead to it."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from attrs import evolve

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.pasting import MOST_DICE
from ruledsl.testing.referee import Referee

_FEW_DICE = 20
_Steps = tuple[ck.Step, ...]


def shrink(harness: Harness, fault: Fault) -> Fault:
    """Every change makes the steps fewer or a value plainer, so this ends."""
    improved = True
    while improved:
        improved = False
        for index in reversed(range(len(fault.steps))):
            while index < len(fault.steps) and (
                simpler := next(
                    filter(None, (_replay(harness, fault, steps) for steps in simpler_steps(fault.steps, index))), None
                )
            ):
                fault, improved = simpler, True
    return fault


def _replay(harness: Harness, fault: Fault, steps: _Steps) -> Fault | None:
    player = Player(Referee(harness, harness.new_game()))
    breach = player.play(steps)
    if breach and (breach.code, breach.key) == (fault.breach.code, fault.breach.key):
        last = steps[player.position]
        if isinstance(last, ck.Do):  # with other faces it may have rolled fewer dice
            last = evolve(last, dice=last.dice[: len(player.referee.game.last_faces())])
        return Fault(breach, (*steps[: player.position], last))
    return None


def simpler_steps(steps: _Steps, index: int) -> Iterator[_Steps]:
    step, before, after = steps[index], steps[:index], steps[index + 1 :]
    if not isinstance(step, ck.Place):
        yield before + after
    else:
        twins = [
            each.piece for each in steps if isinstance(each, ck.Place) and each.kind == step.kind and each is not step
        ]
        for heir in (None, *twins):
            if rest := _without(before + after, step.piece, heir):
                yield rest
    if isinstance(step, ck.Do):
        yield from (
            before + after[skipped:] for skipped in range(1, len(after)) if isinstance(after[skipped - 1], ck.Do)
        )
    for plainer in _plainer_steps(step):
        yield (*before, plainer, *after)


def _without(steps: _Steps, piece: str, heir: str | None) -> _Steps:
    """`steps` with each mention of `piece` given to `heir`. With no heir, what mentions it is dropped."""

    def moved(values: tuple[ex.Constant, ...]) -> tuple[ex.Constant, ...]:
        return tuple(evolve(each, value=heir) if each.value == piece else each for each in values)

    kept: list[ck.Step] = []
    for step in steps:
        match step:
            case ck.Place():
                pairs = zip(
                    (each for each, _ in step.settings), moved(tuple(value for _, value in step.settings)), strict=True
                )
                kept.append(evolve(step, settings=tuple(pairs)))
            case ck.Do() if heir or all(each.value != piece for each in (*step.arguments, *step.answers)):
                kept.append(evolve(step, arguments=moved(step.arguments), answers=moved(step.answers)))
            case ck.Suppose() if heir or all(each.value != piece for each in (*(step.arguments or ()), step.answer)):
                kept.append(
                    evolve(step, arguments=step.arguments and moved(step.arguments), answer=moved((step.answer,))[0])
                )
            case ck.SetClock():
                kept.append(step)
    return tuple(kept)


def _plainer_steps(step: ck.Step) -> Iterator[ck.Step]:
    match step:
        case ck.Place():
            for at, (attribute, value) in enumerate(step.settings):
                before, after = step.settings[:at], step.settings[at + 1 :]
                if attribute.default:
                    yield evolve(step, settings=before + after)
                yield from (evolve(step, settings=(*before, (attribute, each), *after)) for each in _plainer(value))
        case ck.Do():
            for at, value in enumerate(step.arguments):
                before_it, after_it = step.arguments[:at], step.arguments[at + 1 :]
                yield from (evolve(step, arguments=(*before_it, each, *after_it)) for each in _plainer(value))
            yield from (evolve(step, dice=dice) for dice in _lower(step.dice))
        case ck.Suppose() if step.arguments:
            yield evolve(step, arguments=None)


def _lower(dice: tuple[int | str, ...]) -> Iterator[tuple[int | str, ...]]:
    """Many dice are first lowered together from some die on, which cuts a long streak short."""
    for at in range(len(dice)) if _FEW_DICE < len(dice) <= MOST_DICE else ():
        if (ones := tuple(min(face, 1) if isinstance(face, int) else face for face in dice[at:])) != dice[at:]:
            yield dice[:at] + ones
    for at, face in enumerate(dice if len(dice) <= _FEW_DICE else ()):
        lower = range(1, min(face, 20)) if isinstance(face, int) else ()
        yield from ((*dice[:at], each, *dice[at + 1 :]) for each in lower)


def _plainer(constant: ex.Constant) -> Iterator[ex.Constant]:
    value, type = constant.value, ty.present(constant.type)
    options: list[ex.Datum] = []
    if isinstance(type, ty.Number) and isinstance(value, int | Fraction):
        options += _rounder(value)
    elif isinstance(type, ty.Enumeration) and value in type.members[1:]:
        options.append(type.members[0])
    elif isinstance(type, ty.Several) and isinstance(value, tuple):
        options += [value[:at] + value[at + 1 :] for at in range(len(value))]
    elif isinstance(value, tuple):
        x, y = (each for each in value if isinstance(each, int | Fraction))
        options += [
            *([(0, 0)] if x or y else []),
            *((each, y) for each in _rounder(x)),
            *((x, each) for each in _rounder(y)),
        ]
    return (evolve(constant, value=each) for each in options)


def _rounder(number: ty.Exact) -> list[ty.Exact]:
    """Whole numbers that are nearer to 0."""
    size = abs(Fraction(number))
    return [each for each in dict.fromkeys((0, 1, int(Fraction(number, 2)), int(number))) if abs(each) < size]
