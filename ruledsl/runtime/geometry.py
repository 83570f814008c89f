"""Points, with exact distances."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import total_ordering
from typing import Any

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import _invalid
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.numbers import Number, _simplify

Point = tuple[Number, Number]


class _Points(_Domain[Point]):
    takes = "a point: a list of two lengths"

    def __init__(self, length: _Domain[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> Point:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise _invalid(where, self.takes, value)
        return self.length.take(value[0], f"{where}[0]"), self.length.take(value[1], f"{where}[1]")

    def plain(self, value: Point) -> object:
        return [self.length.plain(each) for each in value]

    def show(self, value: Point) -> str:
        return f"({self.length.show(value[0])}, {self.length.show(value[1])})"

    def schema(self) -> _Plain:
        return {"type": "array", "items": self.length.schema(), "minItems": 2, "maxItems": 2}


def _within(start: Point, end: Point, reach: Number) -> bool:
    """Exact, and in whole numbers, since sums of fractions are slow. Most pairs are ruled out by one coordinate."""
    size, size_scale = reach.as_integer_ratio()
    (x, x_scale), (other_x, other_x_scale) = start[0].as_integer_ratio(), end[0].as_integer_ratio()
    across, across_scale = (x * other_x_scale - other_x * x_scale) * size_scale, x_scale * other_x_scale
    if abs(across) > size * across_scale:
        return False
    (y, y_scale), (other_y, other_y_scale) = start[1].as_integer_ratio(), end[1].as_integer_ratio()
    up, up_scale = (y * other_y_scale - other_y * y_scale) * size_scale, y_scale * other_y_scale
    return (across * up_scale) ** 2 + (up * across_scale) ** 2 <= (size * across_scale * up_scale) ** 2


def _exact_root(square: Number) -> Number | None:
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return root if root * root == square else None


@total_ordering
class _Distance:
    """A measured length: `plus`, and a sum of square roots, each with its factor. It compares and rounds exactly.

    Roots that are no rational multiples of each other never cancel. So once the others are merged, a sum that has any
    left is not rational, and enough digits tell it from any number that is.
    """

    def __init__(self, square: Number, plus: Number = 0, roots: Iterable[tuple[Number, Number]] = ()) -> None:
        self.plus, self.roots = plus, [each for each in ((1, square), *roots) if each[1]]

    def __add__(self, other: _Distance) -> _Distance:
        return _Distance(0, self.plus + other.plus, [*self.roots, *other.roots])

    def times(self, factor: Number, square: Number = 1) -> _Distance:
        """Multiplied by `factor`, and by the root of `square`."""
        return _Distance(0, 0, [(own * factor, root * square) for own, root in [(self.plus, 1), *self.roots]])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Distance | int | Fraction) and self._beyond(other) == 0

    def __lt__(self, other: _Distance | Number) -> bool:
        return self._beyond(other) < 0

    def __le__(self, other: _Distance | Number) -> bool:
        return self._beyond(other) <= 0

    def _beyond(self, other: _Distance | Number) -> Number:
        """A number with the sign of the difference. Most distances are one root, and compare by their squares."""
        theirs = other if isinstance(other, _Distance) else _Distance(0, other)
        length = theirs.plus - self.plus
        match self.roots, theirs.roots:
            case [(1, square)], []:
                return square - length * length if length > 0 else 1
            case [(1, square)], [(1, other_square)] if not length:
                return square - other_square
        low, high = (self + theirs.times(-1))._between(1)
        return low + high

    def _between(self, step: Number) -> tuple[int, int]:
        """The whole steps that it rounds down and up to."""
        exact, merged = Fraction(self.plus, step), dict[Number, Number]({1: 0})
        for factor, square in self.roots:
            ratios = ((own, _exact_root(Fraction(square, own))) for own in merged)
            like, ratio = next(((own, ratio) for own, ratio in ratios if ratio is not None), (square, 1))
            merged[like] = merged.get(like, 0) + Fraction(factor * ratio, step)
        exact += merged.pop(1)
        if not (roots := [(factor, square) for square, factor in merged.items() if factor]):
            return math.floor(exact), math.ceil(exact)
        scale = 1 << 32
        while True:
            below = (math.isqrt(math.floor(factor * factor * square * scale * scale)) for factor, square in roots)
            least = sum(size if factor > 0 else -size - 1 for size, (factor, _) in zip(below, roots, strict=True))
            low, high = (math.floor(exact + Fraction(each, scale)) for each in (least, least + len(roots)))
            if low == high:
                return low, low + 1
            scale *= scale

    def rounded(self, direction: str, step: Number) -> Number:
        if direction == "nearest":
            return _Distance(0, self.plus + Fraction(step, 2), self.roots).rounded("down", step)
        return _simplify(self._between(step)[direction == "up"] * step)


def _square(start: Point, end: Point) -> Number:
    across, up = end[0] - start[0], end[1] - start[1]
    return across * across + up * up


def _distance(start: Point, end: Point) -> _Distance:
    return _Distance(_square(start, end))


class _Distances(_Domain[Any]):
    """The domain of a length that may be a distance. A distance is shown to the nearest hundredth."""

    def __init__(self, length: _Domain[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> Number:
        return self.length.take(value, where)

    def schema(self) -> _Plain:
        return self.length.schema()

    def give(self, value: _Distance | Number) -> Number:
        return value.rounded("nearest", Fraction(1, 100)) if isinstance(value, _Distance) else value

    def plain(self, value: _Distance | Number) -> object:
        return self.length.plain(self.give(value))
