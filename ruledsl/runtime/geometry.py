"""Points, with exact distances."""

from __future__ import annotations

import math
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


@total_ordering
class _Distance:
    """The distance between two points. It is held as its square, so that it compares exactly."""

    def __init__(self, start: Point, end: Point) -> None:
        across, up = start[0] - end[0], start[1] - end[1]
        self.square = across * across + up * up

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Distance | int | Fraction) and self.square == self._square_of(other)

    def __lt__(self, other: _Distance | Number) -> bool:
        return self.square < self._square_of(other)

    def __le__(self, other: _Distance | Number) -> bool:
        return self.square <= self._square_of(other)

    @staticmethod
    def _square_of(other: _Distance | Number) -> Number:
        if isinstance(other, _Distance):
            return other.square
        return other * other if other > 0 else other  # a negative length is below every distance

    def rounded(self, direction: str, step: Number) -> Number:
        ratio = Fraction(self.square, step * step)
        steps = math.isqrt(math.floor(ratio))
        if direction == "up":
            steps += steps * steps < ratio
        elif direction == "nearest":
            steps = (math.isqrt(math.floor(4 * ratio)) + 1) // 2
        return _simplify(steps * step)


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
