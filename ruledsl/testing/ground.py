"""The parts of one map that matter to an action's rules, so that games are played there and not on empty ground."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from attrs import field, frozen

from ruledsl.model import types as ty
from ruledsl.model.boards import Grid, Map, graph
from ruledsl.model.expressions import Attribute, Constant
from ruledsl.model.ruleset import Ruleset
from ruledsl.runtime.geometry import Point
from ruledsl.runtime.graphs import _either_side, _Graph
from ruledsl.runtime.shapes import _Shape, _sides


@frozen
class Ground:
    """`attributes` and `names` are those that the rules use. The names are of landmarks and of spaces.
    `common` is a cache that the games on this map share."""

    ruleset: Ruleset
    map: Map | None
    attributes: frozenset[str]
    names: frozenset[str]
    common: dict[object, Any] = field(factory=dict, eq=False)

    @cached_property
    def graph(self) -> _Graph:
        return graph(self.ruleset.board, self.map)

    @cached_property
    def terrain(self) -> list[tuple[ty.Site, Attribute]]:
        return [(each.type, attribute) for each in self.ruleset.terrain.values() for attribute in each.attributes]

    @cached_property
    def starts(self) -> list[str]:
        """Where to put the first piece, if not at a feature."""
        labels, board = list(self.graph.spaces), self.ruleset.board
        if not isinstance(board, Grid):
            return labels
        middle = board.columns[len(board.columns) // 2] + board.rows[len(board.rows) // 2]
        return [middle if middle in self.graph.spaces else labels[len(labels) // 2]] * 2 + labels[:1]

    @cached_property
    def features(self) -> list[Sequence[str]]:
        """The spaces of each sort of terrain and of each landmark. A lone bridge counts as much as a forest."""
        markings = (each for each in self.map.markings if each.attribute.name in self.attributes) if self.map else ()
        found: list[Sequence[str]] = [[end for site in each.sites for end in _either_side(site)] for each in markings]
        for name, place in self._landmarks.items():
            if name in self.names:
                found.append(list(map(str, place.value if isinstance(place.value, tuple) else [place.value])))
        found += [[label] for label in sorted(self.names) if label in self.graph.spaces]
        return list(filter(None, found))

    @cached_property
    def outlines(self) -> list[Sequence[Point]]:
        """Points on and in the table, each zone that the rules name, and each piece that the map places."""
        zones = [place for name, place in self._landmarks.items() if name in self.names or name == "tabletop"]
        placed = [value for piece in self.map.pieces for _, value in piece.settings] if self.map else []
        values: list[tuple[ty.Type, Any]] = [(ty.present(each.type), each.value) for each in (*zones, *placed)]
        return [
            list(points_of(value)) if type == ty.Shape() else [value]
            for type, value in values
            if value and isinstance(type, ty.Shape | ty.Point)
        ]

    @cached_property
    def size(self) -> Point | None:
        """The table's north-east corner."""
        table: Any = self._landmarks.get("tabletop") if self.ruleset.tabletop else None
        return max(table.value[0]) if table else None

    @cached_property
    def clearances(self) -> list[ty.Exact]:
        """How far the usual bases reach from their points, alone and in pairs."""
        bases: list[Any] = [e.default for e in self.ruleset.attributes if ty.present(e.type) == ty.Base() and e.default]
        halves = {Fraction(size, 2) for base in bases for size in base.value or ()}
        return sorted({*halves, *(one + other for one in halves for other in halves)})

    @cached_property
    def _landmarks(self) -> dict[str, Constant]:
        return self.ruleset.landmarks(self.map)

    def around(self, label: str, radius: int) -> Sequence[str]:
        """On a grid, the spaces that are at most so many columns and rows away. Among areas, so many borders."""
        grid = self.ruleset.board
        if not isinstance(grid, Grid):
            return self.graph.around(label, radius)
        column, row = grid.graph.cells[label]
        columns = grid.columns[max(column - radius, 0) : column + radius + 1]
        rows = grid.rows[max(row - radius, 0) : row + radius + 1]
        return [each + number for each in columns for number in rows if each + number in self.graph.spaces]

    def edges_of(self, label: str) -> list[str]:
        return [edge for other in self.graph.neighbours(label) if (edge := self.graph.edge(label, other))]

    def is_marked(self, site: str) -> bool:
        return bool(self.map and not self.attributes.isdisjoint(self.map.terrain.get(site, ())))


def points_of(shape: _Shape) -> Iterator[Point]:
    """Its middle, and some points of its outline."""
    corners, radius = shape
    x, y = _middle(corners)
    yield x, y
    if radius:
        yield from ((x + radius, y), (x, y + radius), (x - radius, y), (x, y - radius))
    else:
        yield from (*corners, *map(_middle, _sides(corners)))


def _middle(points: Sequence[Point]) -> Point:
    x, y = (ty.exact(Fraction(sum(each), len(points))) for each in zip(*points, strict=True))
    return x, y
