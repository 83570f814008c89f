"""Points with exact distances, and hex grids."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import total_ordering
from typing import TYPE_CHECKING, Any

from ruledsl.runtime.errors import _wrong
from ruledsl.runtime.inputs import _Plain, _spelled
from ruledsl.runtime.numbers import Number, _tidy
from ruledsl.runtime.shapes import _Shape

if TYPE_CHECKING:
    from ruledsl.runtime.store import _Store

Point = tuple[Number, Number]


class _Points(_Shape[Point]):
    takes = "a point: a list of two lengths"

    def __init__(self, length: _Shape[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _Store | None = None) -> Point:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise _wrong(where, self.takes, value)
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
        return _tidy(steps * step)


class _Distances(_Shape[Any]):
    """Tells of a length that may be a distance, which is shown to the nearest hundredth."""

    def __init__(self, length: _Shape[Number]) -> None:
        self.length = length

    def take(self, value: object, where: str, game: _Store | None = None) -> Number:
        return self.length.take(value, where)

    def schema(self) -> _Plain:
        return self.length.schema()

    def give(self, value: _Distance | Number) -> Number:
        return value.rounded("nearest", Fraction(1, 100)) if isinstance(value, _Distance) else value

    def plain(self, value: _Distance | Number) -> object:
        return self.length.plain(self.give(value))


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
        self.pattern = f"^({'|'.join(columns)})({'|'.join(rows)})$"
        self.takes = f"a hex from {columns[0]}{rows[0]} to {columns[-1]}{rows[-1]}"

    def take(self, value: object, where: str, game: _Store | None = None) -> str:
        if (label := _spelled(value, self.places)) is None:
            raise _wrong(where, self.takes, value)
        return label

    def schema(self) -> _Plain:
        return {"type": "string", "pattern": self.pattern, "description": self.takes}

    def distance(self, start: str, end: str) -> int:
        (x, y), (other_x, other_y) = self.places[start], self.places[end]
        return max(abs(x - other_x), (abs(x - other_x) + abs(y - other_y)) // 2)

    def neighbours(self, label: str) -> list[str]:
        x, y = self.places[label]
        around = ((x - 1, y - 1), (x - 1, y + 1), (x, y - 2), (x, y + 2), (x + 1, y - 1), (x + 1, y + 1))
        return [self.labels[place] for place in around if place in self.labels]

    def around(self, label: str, reach: int) -> list[str]:
        """The hexes that are at most `reach` away, in the grid's order."""
        if reach * reach > len(self.places):
            return [other for other in self.places if self.distance(label, other) <= reach]
        x, y = self.places[label]
        columns = ((x + across, 2 * reach - abs(across)) for across in range(-reach, reach + 1))
        around = ((column, y + up) for column, height in columns for up in range(-height, height + 1, 2))
        return [self.labels[place] for place in around if place in self.labels]
