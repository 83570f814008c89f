"""Moves a point across a table, by whole steps in each coordinate, and never further than it is told."""

from __future__ import annotations

from fractions import Fraction
from itertools import product as _product

from ruledsl.runtime.geometry import Point, _Distance, _square
from ruledsl.runtime.measuring import _apart, _at, _depth, _nearest, _shortest
from ruledsl.runtime.numbers import Number, _simplify
from ruledsl.runtime.shapes import _heading, _Segment, _Shape

_SHRUNK = Fraction(999, 1000)


def _line_to(start: Point, other: _Shape, base: _Shape | None) -> _Segment:
    """To the nearest point of `other`, or its centre if it is round. Unless `other` is a point, the line runs from the
    nearest point of a rectangular `base`. One that touches it is shrunk a little, which shows the way straight back."""
    if base and base[0][1:] and (other[0][1:] or other[1]):
        for corners in (base[0], [_at((start, corner), _SHRUNK) for corner in base[0]]):
            if _apart(corners, other[0]):
                return _shortest(corners, other[0])
    return start, start if _depth(other[0], start) > 0 else _nearest(other[0], start)


def _towards(
    start: Point, other: _Shape, length: _Distance | Number, base: _Shape | None = None, *, step: Number
) -> Point:
    origin, goal = _line_to(start, other, base)
    if (whole := _Distance(_square(origin, goal))) > length:
        return _along(start, (origin, goal), length, step)
    return goal if origin == start and not other[0][1:] else _along(start, (origin, goal), whole, step)


def _away_from(
    start: Point, other: _Shape, length: _Distance | Number, base: _Shape | None = None, *, step: Number
) -> Point:
    origin, goal = _line_to(start, other, base)
    return _along(start, (goal, origin), length, step)


def _onwards(start: Point, direction: Number, length: _Distance | Number, *, step: Number) -> Point:
    return _along(start, ((0, 0), _heading(direction)), length, step)


def _along(start: Point, line: _Segment, length: _Distance | Number, step: Number) -> Point:
    """In the direction of `line`, to the nearest place that is not further than `length`."""
    if not (whole := _square(*line)) or length <= 0:
        return start
    far = length if isinstance(length, _Distance) else _Distance(0, length)
    east, north = (far.times(Fraction(end - own, step), Fraction(1, whole)) for own, end in zip(*line, strict=True))

    def miss(move: Point) -> _Distance:
        """The square of its distance from the exact move, less a part that all share."""
        return east.times(-2 * move[0]) + north.times(-2 * move[1]) + _Distance(0, _square((0, 0), move))

    around = _product(*((each.rounded("down", 1), each.rounded("up", 1)) for each in (east, north)))
    across, up = min(((x, y) for x, y in around if _Distance((x * x + y * y) * step * step) <= far), key=miss)
    return _simplify(start[0] + across * step), _simplify(start[1] + up * step)
