"""Directions, in degrees clockwise from the top of the map or the north of the table."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ruledsl.runtime.domains import _PieceSource
from ruledsl.runtime.errors import _invalid
from ruledsl.runtime.grids import _Grid
from ruledsl.runtime.numbers import Number, _Numbers

# The only whole angles below 90° whose tangents have rational squares, by those squares.
_WHOLE_ANGLES: dict[Number, int] = {0: 0, Fraction(1, 3): 30, 1: 45, 3: 60}


def _direction(east: Number, north: Number, scale: tuple[int, int] = (1, 1)) -> Number | None:
    """A bearing that is not a whole number of degrees is irrational. It is given as the middle of the hundredth of a
    degree that it lies in, so it compares with any angle of two decimals as the true one does."""
    if not east and not north:
        return None
    acute: Number = 90
    if north and (square := Fraction(scale[0] * east * east, scale[1] * north * north)) in _WHOLE_ANGLES:
        acute = _WHOLE_ANGLES[square]
    elif north:
        low = max(angle for tangent, angle in _WHOLE_ANGLES.items() if tangent < square)
        high = min((angle for tangent, angle in _WHOLE_ANGLES.items() if tangent > square), default=90)
        hundredths = math.floor(100 * math.degrees(math.atan(math.sqrt(min(square, Fraction(10**20))))))
        acute = Fraction(2 * min(max(hundredths, 100 * low), 100 * high - 1) + 1, 200)
    from_north = acute if north >= 0 else 180 - acute
    return from_north if east >= 0 else 360 - from_north


def _bearing(start: tuple[Number, Number], end: tuple[Number, Number]) -> Number | None:
    return _direction(end[0] - start[0], end[1] - start[1])


def _bearing_on(grid: _Grid, start: str, end: str) -> Number | None:
    (x, y), (end_x, end_y) = grid.centres[start], grid.centres[end]
    return _direction(end_x - x, y - end_y, grid.layout.scale)


def _nearest_facing(angle: Number, facings: Sequence[int]) -> int:
    """Of two that are equally near, the one that lies clockwise."""
    step = 360 // len(facings)
    return facings[(2 * (angle - facings[0]) + step) // (2 * step) % len(facings)]


class _Facings(_Numbers[Number]):
    """Directions that are evenly spaced. Any other is turned to the nearest of them."""

    def __init__(self, *facings: int) -> None:
        super().__init__(wraps=True, unit=("degree", "degrees"), units={"°": 1})
        self.facings, self.takes = facings, f"one of the directions {list(facings)}, in degrees"

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> Number:
        if (direction := super().take(value, where)) not in self.facings:
            raise _invalid(where, self.takes, value)
        return direction

    def fit(self, value: Number) -> Number:
        return _nearest_facing(value, self.facings)

    def merged(self, changes: Sequence[tuple[str, Any]]) -> list[tuple[str, Any]]:
        """Each turn ends on a facing, so it counts as the whole steps that it makes."""
        start = end = self.fit(0)
        for operation, operand in changes:
            end = self.fit(self.apply(end, operation, operand))
        return [("set", end) if any(operation == "set" for operation, _ in changes) else ("add", (end - start) % 360)]
