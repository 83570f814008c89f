"""Points with exact distances, and hex grids."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import total_ordering
from typing import TYPE_CHECKING, Any

from ruledsl.resolver.runtime.errors import _wrong
from ruledsl.resolver.runtime.numbers import Number, _tidy
from ruledsl.resolver.runtime.shapes import _Shape

if TYPE_CHECKING:
    from ruledsl.resolver.runtime.engine import _Engine

Point = tuple[Number, Number]


class _Points(_Shape[Point]):
    takes = "a point: a list of two lengths"

    def __init__(self, length: _Shape[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _Engine | None = None) -> Point:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise _wrong(where, self.takes, value)
        return self.length.take(value[0], f"{where}[0]"), self.length.take(value[1], f"{where}[1]")

    def plain(self, value: Point) -> object:
        return [self.length.plain(each) for each in value]

    def show(self, value: Point) -> str:
        return f"({self.length.show(value[0])}, {self.length.show(value[1])})"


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
        return _tidy(steps * step)


class _Distances(_Shape[Any]):
    """Tells of a length that may be a distance, which is shown to the nearest hundredth."""

    def __init__(self, length: _Shape[Number]) -> None:
        self.length = length

    def plain(self, value: _Distance | Number) -> object:
        return self.length.plain(value.rounded("nearest", Fraction(1, 100)) if isinstance(value, _Distance) else value)


class _Grid(_Shape[str]):
    """A hex is its label. Its place is its column, and its height in half hexes."""

    def __init__(self, column_names: str, row_names: str, *, first_is_lower: bool) -> None:
        columns, rows = column_names.split(), row_names.split()
        self.places = {
            column + row: (x, 2 * y + (x + first_is_lower) % 2)
            for x, column in enumerate(columns)
            for y, row in enumerate(rows)
        }
        self.labels = {place: label for label, place in self.places.items()}
        self.takes = f"a hex from {columns[0]}{rows[0]} to {columns[-1]}{rows[-1]}"

    def take(self, value: object, where: str, game: _Engine | None = None) -> str:
        if not isinstance(value, str) or value not in self.places:
            raise _wrong(where, self.takes, value)
        return value

    def distance(self, start: str, end: str) -> int:
        (x, y), (other_x, other_y) = self.places[start], self.places[end]
        return max(abs(x - other_x), (abs(x - other_x) + abs(y - other_y)) // 2)

    def neighbours(self, label: str) -> list[str]:
        x, y = self.places[label]
        around = ((x - 1, y - 1), (x - 1, y + 1), (x, y - 2), (x, y + 2), (x + 1, y - 1), (x + 1, y + 1))
        return [self.labels[place] for place in around if place in self.labels]
