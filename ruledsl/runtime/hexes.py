"""Hex grids."""

from __future__ import annotations

from ruledsl.runtime.domains import _Domain, _PieceSource
from ruledsl.runtime.errors import _invalid
from ruledsl.runtime.inputs import _lookup, _Plain


class _Grid(_Domain[str]):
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

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> str:
        if (label := _lookup(value, self.places)) is None:
            raise _invalid(where, self.takes, value)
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
