"""Shapes on a table. Each is its *corners*, and how far it reaches beyond them.

A circle is its centre and its radius. A point, a line and a polygon have one, two and more corners, and reach no
further. A polygon's corners go anticlockwise, and its sides do not cross.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache as _lru_cache
from itertools import combinations as _combinations

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import _invalid
from ruledsl.runtime.geometry import Point, _Points
from ruledsl.runtime.inputs import _Plain, _record, _sequence
from ruledsl.runtime.numbers import Number, _simplify

_Shape = tuple[tuple[Point, ...], Number]
_Base = tuple[Number, ...]  # a diameter, or a width and a depth
_Segment = tuple[Point, Point]
_MAX_CORNERS = 100


def _turn(start: Point, end: Point, point: Point) -> Number:
    """Above 0 if `point` lies to the left of the line, and 0 if it lies on it."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def _sides(corners: Sequence[Point]) -> list[_Segment]:
    """A point counts as a side of no length."""
    count = len(corners) if len(corners) > 2 else 1
    return [(corners[at], corners[(at + 1) % len(corners)]) for at in range(count)]


def _lies_on(point: Point, side: _Segment) -> bool:
    return min(side) <= point <= max(side) and not _turn(*side, point)


def _cut(first: _Segment, second: _Segment) -> bool:
    """Whether each passes from one side of the other to its other side."""
    return all(_turn(*one, other[0]) * _turn(*one, other[1]) < 0 for one, other in ((first, second), (second, first)))


def _is_simple(corners: Sequence[Point]) -> bool:
    """Whether they make a polygon whose sides meet only at their ends."""
    sides = _sides(corners)
    if not 2 < len(set(corners)) == len(corners) or any(_cut(*pair) for pair in _combinations(sides, 2)):
        return False
    return not any(corner not in side and _lies_on(corner, side) for side in sides for corner in corners)


def _dot(point: Point) -> _Shape:
    return (point,), 0


def _circle(centre: Point, radius: Number) -> _Shape:
    return (centre,), max(radius, 0)


def _line(start: Point, end: Point) -> _Shape:
    return (start, end) if start != end else (start,), 0


def _polygon(*corners: Point) -> _Shape:
    area = sum(_turn(corners[0], *side) for side in _sides(corners))
    return corners if area > 0 else (corners[0], *corners[:0:-1]), 0


def _rectangle(corner: Point, opposite: Point) -> _Shape:
    (west, east), (south, north) = (sorted(each) for each in zip(corner, opposite, strict=True))
    if west == east or south == north:
        return _line((west, south), (east, north))
    return ((west, south), (east, south), (east, north), (west, north)), 0


@_lru_cache(maxsize=1 << 10)
def _heading(direction: Number) -> Point:
    """A step of length exactly 1, to within a millionth of a degree of `direction`. It is worked out in fractions, so
    that it is the same on every machine. Mirrored directions give mirrored steps, which keeps their ties."""
    quarters, degrees = divmod(direction, 90)
    half, term = min(degrees, 90 - degrees) * Fraction(3141592653589793, 360 * 10**15), Fraction(1)
    parts = [Fraction(0)] * 4
    for power in range(16):
        parts[power % 4] += term
        term *= half / (power + 1)
    tangent = ((parts[1] - parts[3]) / (parts[0] - parts[2])).limit_denominator(10**9)
    east, north = 2 * tangent / (1 + tangent**2), (1 - tangent**2) / (1 + tangent**2)
    if degrees > 45:
        east, north = north, east
    for _ in range(quarters % 4):
        east, north = north, -east
    return _simplify(east), _simplify(north)


def _footprint(centre: Point, base: _Base, direction: Number) -> _Shape:
    """A rectangular base has its width to the front."""
    halves = [_simplify(Fraction(each, 2)) for each in base]
    if not halves[1:]:
        return (centre,), halves[0]
    (x, y), (east, north), (side, front) = centre, _heading(direction), halves
    offsets = ((-side, -front), (side, -front), (side, front), (-side, front))
    return tuple((x + right * north + ahead * east, y - right * east + ahead * north) for right, ahead in offsets), 0


class _Shapes(_Domain[_Shape]):
    takes = (
        "a shape: {'centre': point, 'radius': length}, or {'corners': points} with one for a point, two for a line,"
        f" or up to {_MAX_CORNERS} for a polygon whose sides do not cross"
    )

    def __init__(self, points: _Points) -> None:
        self.points, self.length = points, points.length

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _Shape:
        """A tuple is a shape as a resolver gives it."""
        given = value
        if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], tuple) and value[0]:
            is_round = value[1] != 0 and len(value[0]) == 1
            given = {"centre": value[0][0], "radius": value[1]} if is_round else value[1] == 0 and {"corners": value[0]}
        parts = _record(given, where, ("centre", "radius", "corners")) if isinstance(given, dict) else {}
        if parts.keys() == {"centre", "radius"} and (radius := self.length.take(parts["radius"], where)) >= 0:
            return _circle(self.points.take(parts["centre"], where), radius)
        if parts.keys() == {"corners"} and 0 < len(items := _sequence(parts["corners"], where)) <= _MAX_CORNERS:
            corners = [self.points.take(each, where) for each in items]
            if len(corners) < 3:
                return _line(corners[0], corners[-1])
            if _is_simple(corners):
                return _polygon(*corners)
        raise _invalid(where, self.takes, value)

    def plain(self, value: _Shape) -> object:
        corners = [self.points.plain(each) for each in value[0]]
        return {"centre": corners[0], "radius": self.length.plain(value[1])} if value[1] else {"corners": corners}

    def show(self, value: _Shape) -> str:
        corners = "–".join(map(self.points.show, value[0]))
        return f"{corners} ⌀ {self.length.show(2 * value[1])}" if value[1] else corners

    def schema(self) -> _Plain:
        corners = {"type": "array", "items": self.points.schema(), "minItems": 1, "maxItems": _MAX_CORNERS}
        forms: list[_Plain] = [{"centre": self.points.schema(), "radius": self.length.schema()}, {"corners": corners}]
        closed = {"type": "object", "additionalProperties": False}
        return {"anyOf": [closed | {"properties": form, "required": list(form)} for form in forms]}


class _Bases(_Domain[_Base]):
    takes = "a base: the diameter of a round one, or a list of the width and depth of a rectangular one"

    def __init__(self, length: _Domain[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _Base:
        sizes = tuple(self.length.take(each, where) for each in (value if isinstance(value, list | tuple) else [value]))
        if not ((len(sizes) == 1 and sizes[0] >= 0) or (len(sizes) == 2 and min(sizes) > 0)):
            raise _invalid(where, self.takes, value)
        return sizes

    def plain(self, value: _Base) -> object:
        return [self.length.plain(each) for each in value] if value[1:] else self.length.plain(value[0])

    def show(self, value: _Base) -> str:
        return " × ".join(map(self.length.show, value))

    def schema(self) -> _Plain:
        pair = {"type": "array", "items": self.length.schema(), "minItems": 2, "maxItems": 2}
        return {"anyOf": [self.length.schema(), pair]}
