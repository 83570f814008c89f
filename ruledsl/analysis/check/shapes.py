"""The built-ins of a table as terms.

Round shapes are encoded against each other, inside rectangles, and against lines that run east through their centres.
Of anything else, only some things that are true of all shapes are known.
"""

from __future__ import annotations

from collections.abc import Sequence

import z3

from ruledsl.analysis.check import amounts, board
from ruledsl.analysis.check.amounts import larger, real, smaller
from ruledsl.analysis.check.run import Frame, Run
from ruledsl.analysis.check.terms import (
    FALSE,
    LINE,
    RECTANGLE,
    ROUND,
    One,
    Outline,
    Term,
    Terms,
    Value,
    either,
    every,
    number,
    same,
    some,
)
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of

_ZERO = z3.RealVal(0)
_COMPASS = (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)


def apply(run: Run, frame: Frame, node: ex.Apply, given: Sequence[Terms]) -> Value | None:
    """None if `node` is no function of shapes, or has no encoding."""
    match node.function:
        case "bearing":
            return board.bearing(run, frame, tuple(to - of for of, to in zip(*given, strict=True)), _COMPASS)
        case "dot" | "circle":
            return One(_round(given[0], larger(real(given[1][0]), _ZERO) if given[1:] else _ZERO))
        case "line":
            return One(_line(*given))
        case "rectangle":
            low, high = (tuple(map(extreme, *given)) for extreme in (smaller, larger))
            is_flat = some(low[0] == high[0], low[1] == high[1])
            return One(either(is_flat, _line(low, high), (*low, *high, _ZERO, z3.IntVal(RECTANGLE))))
        case "footprint":
            centre, (width, depth), (direction,) = given
            (form,) = _guess(run, "footprint", ty.Number(low=RECTANGLE + 1), (width, depth, real(direction)))
            return One(either(depth == 0, _round(centre, width / 2), (*centre, *centre, _ZERO, form)))
        case "gap":
            return One((_gap(run, frame, *map(Outline._make, given)),))
        case "in contact with":
            gap, step = _gap(run, frame, *map(Outline._make, given)), number_of(run.world.ruleset.lengths.step)
            return One((2 * gap < number(3 * step) if step else gap == 0,))
        case "overlaps" | "crosses":
            return One((_overlaps(run, frame, *map(Outline._make, given)),))
        case "inside":
            return One((_is_inside(run, frame, *map(Outline._make, given)),))
        case "length inside":
            return One((_length_inside(run, frame, *map(Outline._make, given)),))
        case "towards" | "away from":
            return One(_moved(run, frame, node.function, given))
        case "onwards":
            return One(run.guessed(frame, _within_reach(run, node.function, given)))
    return None


def _round(centre: Terms, radius: Term) -> Terms:
    return (*centre, *centre, radius, z3.IntVal(ROUND))


def _line(start: Terms, end: Terms) -> Terms:
    return (*start, *end, _ZERO, z3.If(same(start, end), ROUND, LINE))


def _guess(run: Run, name: str, type: ty.Type, inputs: Terms) -> Terms:
    return run.world.function(("shapes", name), type, [each.sort() for each in inputs])(*inputs)


def _of_both(run: Run, name: str, type: ty.Type, first: Outline, second: Outline) -> tuple[Term, Term]:
    return _guess(run, name, type, (*first, *second))[0], _guess(run, name, type, (*second, *first))[0]


def _are_level(first: Outline, second: Outline) -> Term:
    """Whether each is round or a line, and they lie along one line that runs east."""
    return every(
        first.form <= LINE, second.form <= LINE, first.y == first.end_y, first.y == second.y, first.y == second.end_y
    )


def _shared(first: Outline, second: Outline) -> Term:
    """For how far two level shapes lie on each other. It is less than 0 by as much as they are apart."""
    west = larger(*(smaller(each.x, each.end_x) - each.radius for each in (first, second)))
    return smaller(*(larger(each.x, each.end_x) + each.radius for each in (first, second))) - west


def _are_round(run: Run, first: Outline, second: Outline) -> Term:
    """An exact world measures only along one line."""
    return FALSE if run.world.is_exact else every(first.form == ROUND, second.form == ROUND)


def _apart(run: Run, first: Outline, second: Outline) -> Term:
    return amounts.distance(run, first[:2], second[:2])


def _gap(run: Run, frame: Frame, first: Outline, second: Outline) -> Term:
    is_level = run.is_known(frame, _are_level(first, second))
    guess = smaller(*_of_both(run, "gap", ty.FRACTION, first, second))
    between = z3.If(_are_round(run, first, second), _apart(run, first, second) - first.radius - second.radius, guess)
    return larger(z3.If(is_level, -_shared(first, second), between), _ZERO)


def _overlaps(run: Run, frame: Frame, first: Outline, second: Outline) -> Term:
    reach, is_level = first.radius + second.radius, run.is_known(frame, _are_level(first, second))
    spans = [(smaller(each.x, each.end_x), larger(each.x, each.end_x)) for each in (first, second)]
    level = every(reach > 0, spans[0][0] - spans[1][1] < reach, spans[1][0] - spans[0][1] < reach)
    guess = every(*_of_both(run, "overlaps", ty.YES_NO, first, second), _gap(run, frame, first, second) == 0)
    return z3.If(is_level, level, z3.If(_are_round(run, first, second), _apart(run, first, second) < reach, guess))


def _is_inside(run: Run, frame: Frame, first: Outline, second: Outline) -> Term:
    in_rectangle = every(first.form == ROUND, second.form == RECTANGLE)
    are_round = every(first.form == ROUND, second.form == ROUND, first.y == second.y if run.world.is_exact else True)
    margins = first.x - second.x, first.y - second.y, second.end_x - first.x, second.end_y - first.y
    within = z3.If(
        in_rectangle,
        every(*(each >= first.radius for each in margins)),
        _apart(run, first, second) + first.radius <= second.radius,
    )
    (guess,) = _guess(run, "inside", ty.YES_NO, (*first, *second))
    if not run.world.is_exact:
        guess = every(guess, _gap(run, frame, first, second) == 0)
    return z3.If(run.is_known(frame, some(in_rectangle, are_round)), within, guess)


def _length_inside(run: Run, frame: Frame, line: Outline, shape: Outline) -> Term:
    is_level = run.is_known(frame, _are_level(line, shape))
    (guess,) = _guess(run, "length inside", ty.FRACTION, (*line, *shape))
    found = z3.If(is_level, z3.If(shape.radius > 0, _shared(line, shape), _ZERO), guess)
    return z3.If(line.form == LINE, smaller(larger(found, _ZERO), amounts.distance(run, line[:2], line[2:4])), _ZERO)


def _within_reach(run: Run, function: str, given: Sequence[Terms]) -> Terms:
    """Some point that is no further from the start of a move than its length."""
    start, _, (length,), *_ = given
    guess = _guess(run, f"{function} {len(given)}", ty.Point(), tuple(real(term) for each in given for term in each))
    return either(amounts.distance(run, start, guess) <= larger(real(length), _ZERO), guess, start)


def _moved(run: Run, frame: Frame, function: str, given: Sequence[Terms]) -> Terms:
    start, other, (length,), *base = given
    goal, far, guess = Outline._make(other), larger(real(length), _ZERO), _within_reach(run, function, given)
    step = number_of(run.world.ruleset.lengths.step)
    if not step:
        return run.guessed(frame, guess)
    steps, ahead = amounts.rounded(far, "down", real(number(step))), goal.x - start[0]
    move = z3.If(ahead > 0, steps, z3.If(ahead < 0, -steps, _ZERO))
    x = start[0] - move if function == "away from" else z3.If(far >= z3.Abs(ahead), goal.x, start[0] + move)
    are_round = (each.form == ROUND for each in (goal, *map(Outline._make, base)))
    return either(run.is_known(frame, every(*are_round, goal.y == start[1])), (x, start[1]), guess)
