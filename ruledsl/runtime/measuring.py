"""How shapes lie to each other. Every test is exact, and so is every length until it is rounded."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain as _chain
from itertools import pairwise as _pairwise

from ruledsl.runtime.geometry import Point, _Distance, _square, _within
from ruledsl.runtime.numbers import Number, _lowest
from ruledsl.runtime.shapes import _cut, _lies_on, _Segment, _Shape, _sides, _turn


def _share(side: _Segment, point: Point) -> Number:
    """How far along the side's line `point` lies abreast: 0 at its start, and 1 at its end."""
    (x, y), (end_x, end_y) = side
    return Fraction((point[0] - x) * (end_x - x) + (point[1] - y) * (end_y - y), _square(*side) or 1)


def _at(side: _Segment, share: Number) -> Point:
    (x, y), (end_x, end_y) = side
    return x + share * (end_x - x), y + share * (end_y - y)


def _nearest(corners: Sequence[Point], point: Point) -> Point:
    """The nearest point on the sides."""
    nearest = (_at(side, min(max(_share(side, point), 0), 1)) for side in _sides(corners))
    return min(nearest, key=lambda each: _square(each, point))


def _depth(corners: Sequence[Point], point: Point) -> int:
    """1 in the inside of a polygon, 0 on a side, and -1 anywhere else."""
    sides = _sides(corners)
    if any(_lies_on(point, side) for side in sides):
        return 0
    level = (
        sorted(side, key=lambda end: end[1]) for side in sides if (side[0][1] > point[1]) != (side[1][1] > point[1])
    )
    return 1 if len(corners) > 2 and sum(_turn(low, high, point) > 0 for low, high in level) % 2 else -1


def _stretches(side: _Segment, corners: Sequence[Point]) -> Iterator[tuple[Number, int]]:
    """Cuts `side` wherever it meets those of `corners`. Gives the share of it that each part is, and its `_depth`."""
    cuts: set[Number] = {0, 1, *(_share(side, corner) for corner in corners if _lies_on(corner, side))}
    for other in _sides(corners):
        if _cut(side, other):
            before, after = _turn(*other, side[0]), _turn(*other, side[1])
            cuts.add(Fraction(before, before - after))
    for start, end in _pairwise(sorted(cuts)):
        yield end - start, _depth(corners, _at(side, Fraction(start + end, 2)))


def _apart(first: Sequence[Point], second: Sequence[Point]) -> Number:
    """The square of the least distance between two sets of corners, with their sides and insides."""
    if len(first) == len(second) == 1:
        return _square(first[0], second[0])
    if _depth(first, second[0]) > 0 or _depth(second, first[0]) > 0:
        return 0
    if any(_cut(one, other) for one in _sides(first) for other in _sides(second)):
        return 0
    return _lowest([_square_to(other, each) for own, other in ((first, second), (second, first)) for each in own])


def _square_to(corners: Sequence[Point], point: Point) -> Number:
    """The square of the distance to the nearest of the sides."""
    squares = [_square(corner, point) for corner in corners]
    for side in _sides(corners):
        length = _square(*side)
        if -length < _square(side[0], point) - _square(side[1], point) < length:  # it lies abreast of this side
            squares.append(Fraction(_turn(*side, point) ** 2, length))
    return _lowest(squares)


def _shortest(first: Sequence[Point], second: Sequence[Point]) -> _Segment:
    """The shortest line from a side of the first to one of the second, if no two of them cut."""
    lines = [*((each, _nearest(second, each)) for each in first), *((_nearest(first, each), each) for each in second)]
    return min(lines, key=lambda line: _square(*line))


def _enlarged(first: _Shape, second: _Shape, reach: Number = 0) -> tuple[_Shape, _Shape, int]:
    """The same at a scale at which all are whole numbers, since sums of fractions are slow."""
    numbers = (*_chain(*first[0], *second[0]), first[1], second[1], reach)
    scale = math.lcm(*[each.denominator for each in numbers])
    *coordinates, own, other, whole = [each.numerator * (scale // each.denominator) for each in numbers]
    corners = tuple(zip(coordinates[::2], coordinates[1::2], strict=True))
    return (corners[: len(first[0])], own), (corners[len(first[0]) :], other), whole


def _are_clear(first: _Shape, second: _Shape, reach: Number) -> bool:
    """A quick test that they are more than `reach` apart in one coordinate, as most are."""
    margin = first[1] + second[1] + reach
    for own, other in zip(zip(*first[0], strict=True), zip(*second[0], strict=True), strict=True):
        if min(own) > max(other) + margin or min(other) > max(own) + margin:
            return True
    return False


def _gap(first: _Shape, second: _Shape) -> _Distance:
    square, reach = _apart(first[0], second[0]), first[1] + second[1]
    return _Distance(square, -reach) if square > reach * reach else _Distance(0)


def _gap_within(first: _Shape, second: _Shape, reach: Number) -> bool:
    if reach < 0:
        return False
    first, second, reach = _enlarged(first, second, reach)
    return not _are_clear(first, second, reach) and _apart(first[0], second[0]) <= (reach + first[1] + second[1]) ** 2


def _in_contact(first: _Shape, second: _Shape, step: Number) -> bool:
    """Moves are rounded to `step`, so it is enough that the gap, once rounded, is no more than one."""
    return _gap_within(first, second, 2 * step) and (not step or _gap(first, second) < Fraction(3 * step, 2))


def _overlaps(first: _Shape, second: _Shape) -> bool:
    """Whether either reaches into the inside of the other. To touch is not enough. Two lines overlap if they cut."""
    first, second, _ = _enlarged(first, second)
    if _are_clear(first, second, 0):
        return False
    if reach := first[1] + second[1]:
        return _apart(first[0], second[0]) < reach * reach
    if any(_cut(one, other) for one in _sides(first[0]) for other in _sides(second[0])):
        return True
    corners = {_depth(other[0], each) for own, other in ((first, second), (second, first)) for each in own[0]}
    if 0 not in corners:  # their outlines do not meet
        return 1 in corners
    depths = [_depths(first[0], second[0]), _depths(second[0], first[0])]
    is_same = min(len(first[0]), len(second[0])) > 2 and depths[0] == {0}
    return is_same or any(1 in each for each in depths)


def _depths(own: Sequence[Point], other: Sequence[Point]) -> set[int]:
    return {depth for side in _sides(own) for _, depth in _stretches(side, other)}


def _is_inside(first: _Shape, second: _Shape) -> bool:
    """Whether no part of the first lies outside the second."""
    (corners, reach), (others, radius), _ = _enlarged(first, second)
    if radius:
        return radius >= reach and all(_within(corner, others[0], radius - reach) for corner in corners)
    if reach:
        return _depth(others, corners[0]) > 0 and _square_to(others, corners[0]) >= reach * reach
    return -1 not in _depths(corners, others)


def _length_inside(line: _Shape, shape: _Shape) -> _Distance:
    """What runs along the shape's side is not inside it. Anything but a line has no length."""
    if len(line[0]) != 2 or not _overlaps(line, shape):
        return _Distance(0)
    (side,), (corners, radius) = _sides(line[0]), shape
    whole = _square(*side)
    if not radius:
        inside = sum(share for share, depth in _stretches(side, corners) if depth > 0)
        return _Distance(inside * inside * whole)
    middle = _share(side, corners[0])
    half_chord = radius * radius - _square(corners[0], _at(side, middle))
    # From the middle of the chord, each way, to the circle or to the line's end if that is inside it.
    ends = zip(side, (middle, 1 - middle), strict=True)
    roots = [(share, whole) if _within(end, corners[0], radius) else (1, half_chord) for end, share in ends]
    return _Distance(0, roots=roots)
