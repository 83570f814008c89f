"""Grids of hexes and of squares.

Each space has a *centre* in whole numbers, with y running down the page. The axes have different scales for hexes, so
that their corners are whole numbers too. That keeps straight lines straight, and every test of them exact.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from copy import copy as _copy
from typing import NamedTuple, Self

from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.numbers import Number

_Pair = tuple[int, int]


class _Layout(NamedTuple):
    """`steps` has the offset of the neighbour in each direction, and `corners` those of a space's own, in turn.
    The square of a length is in proportion to that of its x and that of its y, each times its part of `scale`."""

    steps: dict[Number, _Pair]
    corners: tuple[_Pair, ...]
    scale: _Pair


_SQUARE = (1, -1), (1, 1), (-1, 1), (-1, -1)
_SIDEWAYS: dict[Number, _Pair] = {0: (0, -2), 90: (2, 0), 180: (0, 2), 270: (-2, 0)}
_LAYOUTS = {
    "flat": _Layout(
        {0: (0, -2), 60: (3, -1), 120: (3, 1), 180: (0, 2), 240: (-3, 1), 300: (-3, -1)},
        ((1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1)),
        (1, 3),
    ),
    "pointed": _Layout(
        {30: (1, -3), 90: (2, 0), 150: (1, 3), 210: (-1, 3), 270: (-2, 0), 330: (-1, -3)},
        ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)),
        (3, 1),
    ),
    "4 neighbours": _Layout(_SIDEWAYS, _SQUARE, (1, 1)),
    "8 neighbours": _Layout(_SIDEWAYS | {45: (2, -2), 135: (2, 2), 225: (-2, 2), 315: (-2, -2)}, _SQUARE, (1, 1)),
}


def _ordinal(name: str) -> int:
    """The number of a row or a column. After Z come AA and BB."""
    return int(name) if name.isdecimal() else ord(name[0]) - ord("A") + 1 + 26 * (len(name) - 1)


class _Grid(_Graph):
    """`cells` has the index of each space's column and row. It and `centres` are of the whole board, even where
    `spaces` and `labels` are only those of one map."""

    def __init__(self, column_names: str, row_names: str, layout: str, first_is_shifted: bool = False) -> None:
        self.columns, self.rows = columns, rows = column_names.split(), row_names.split()
        self.cells = {column + row: (x, y) for x, column in enumerate(columns) for y, row in enumerate(rows)}
        super().__init__(self.cells)
        self.name, self.layout, self.first_is_shifted = layout, _LAYOUTS[layout], first_is_shifted
        self.centres = {label: self.centre(*cell) for label, cell in self.cells.items()}
        self.labels = {centre: label for label, centre in self.centres.items()}
        self.noun = "hex" if len(self.layout.corners) == 6 else "square"
        self.takes = f"a {self.noun} from {columns[0]}{rows[0]} to {columns[-1]}{rows[-1]}"
        self._near: dict[str, Sequence[str]] = {}

    def centre(self, column: int, row: int) -> _Pair:
        if self.name == "flat":
            return 3 * column, 2 * row + (column + self.first_is_shifted) % 2
        if self.name == "pointed":
            return 2 * column + (row + self.first_is_shifted) % 2, 3 * row
        return 2 * column, 2 * row

    def only(self, spaces: Collection[str] | None = None) -> Self:
        """A map's own copy of the grid, with all its spaces or just these, which are in the board's order."""
        part, spaces = _copy(self), self.cells if spaces is None else spaces
        _Graph.__init__(part, spaces)
        vars(part).pop("edges", None)
        part.labels, part._near = {self.centres[label]: label for label in spaces}, {}
        part.takes = self.takes if len(spaces) == len(self.cells) else f"a {self.noun} of this map"
        return part

    def schema(self) -> _Plain:
        pattern = f"^({'|'.join(self.columns)})({'|'.join(self.rows)})$"
        return {"type": "string", "pattern": pattern, "description": self.takes}

    def column(self, label: str) -> int:
        return _ordinal(self.columns[self.cells[label][0]])

    def row(self, label: str) -> int:
        return _ordinal(self.rows[self.cells[label][1]])

    def describe(self, label: str) -> _Plain:
        return {"column": self.column(label), "row": self.row(label), **super().describe(label)}

    def distance(self, start: str, end: str) -> int:
        (x, y), (other_x, other_y) = self.centres[start], self.centres[end]
        across, down = abs(x - other_x), abs(y - other_y)
        if self.name == "flat":
            return max(across // 3, (across // 3 + down) // 2)
        if self.name == "pointed":
            return max(down // 3, (down // 3 + across) // 2)
        return (across + down if self.name == "4 neighbours" else max(across, down)) // 2

    def neighbours(self, label: str) -> tuple[str, ...]:
        if (found := self._adjacent.get(label)) is None:
            beside = filter(None, (self.neighbour(label, direction) for direction in self.layout.steps))
            found = self._adjacent[label] = tuple(sorted(beside, key=self.spaces.__getitem__))
        return found

    def neighbour(self, label: str, direction: Number) -> str | None:
        """None off the map, and in a direction in which no space lies straight ahead."""
        (x, y), step = self.centres[label], self.layout.steps.get(direction % 360)
        return self.labels.get((x + step[0], y + step[1])) if step else None

    def around(self, label: str, reach: int) -> Sequence[str]:
        if reach == 1 and label in self._near:
            return self._near[label]
        if reach * reach > len(self.spaces):
            return super().around(label, reach)
        x, y = self.cells[label]
        columns, rows = self.columns[max(x - reach, 0) : x + reach + 1], self.rows[max(y - reach, 0) : y + reach + 1]
        block = (self.labels.get(self.centres[column + row]) for column in columns for row in rows)
        found = tuple(each for each in block if each and self.distance(label, each) <= reach)
        return self._near.setdefault(label, found) if reach == 1 else found

    def around_any(self, labels: Collection[str], reach: int) -> set[str]:
        if reach == 1 and all(near := [*map(self._near.get, labels)]):
            return set[str]().union(*filter(None, near))
        return super().around_any(labels, reach)

    def rims(self) -> dict[str, tuple[str, ...]]:
        """The spaces of the first and last rows and columns that the map has."""
        columns, rows = zip(*map(self.cells.__getitem__, self.spaces), strict=True)
        ends = {"north": (1, min(rows)), "east": (0, max(columns)), "south": (1, max(rows)), "west": (0, min(columns))}
        return {
            side: tuple(label for label in self.spaces if self.cells[label][axis] == end)
            for side, (axis, end) in ends.items()
        }
