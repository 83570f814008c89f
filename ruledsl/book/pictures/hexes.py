"""Geometry of flat-topped hexes. A cell is a column and a height in half hexes; adjacent columns are offset by 1."""

from __future__ import annotations

import math

from ruledsl.book.pictures.canvas import XY

Cell = tuple[int, int]

HALF_HEIGHT = math.sqrt(3) / 2  # of a hex whose side is 1


def centre(cell: Cell, side: float, origin: XY) -> XY:
    return origin[0] + 1.5 * side * cell[0], origin[1] + HALF_HEIGHT * side * cell[1]


def corners(at: XY, side: float) -> list[XY]:
    return [(at[0] + side * math.cos(k * math.pi / 3), at[1] + side * math.sin(k * math.pi / 3)) for k in range(6)]


def distance_from_origin(cell: Cell) -> int:
    """In hexes, from the cell (0, 0)."""
    across, down = map(abs, cell)
    return max(across, (across + down) // 2)
