"""The board and its printed maps, as terms.

A space is the index of its column and that of its row. An area is a column of one row. An edge is its two spaces, in
the board's order. A set of either is encoded as rectangular blocks, so its cost grows with its outline, not its area.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import groupby

import z3
from attrs import frozen

from ruledsl.analysis.check.terms import FALSE, TRUE, Term, Terms, either, every, same, some
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid, Map, compass, graph
from ruledsl.model.ruleset import Ruleset

Cell = tuple[int, ...]  # the values of the terms of a space or an edge
MAX_BLOCKS = 40  # that are encoded for one value of an attribute on one map
_MAX_ORIGINS = 30  # the most areas from which distances are encoded


@frozen(eq=False)
class Blocks:
    """A set of cells. `template` tests z3's numbered variables, so all worlds can share it."""

    template: Term
    size: int

    @classmethod
    def of(cls, cells: Iterable[Cell], most: int | None = None) -> Blocks:
        """With `most`, only so many blocks are kept, though `size` counts them all."""
        blocks, variables = _blocks(cells), [z3.Var(at, z3.IntSort()) for at in range(4)]
        column, row, *other = variables

        @cache
        def between(axis: int, low: int, high: int) -> Term:
            return variables[axis] == low if low == high else z3.And(variables[axis] >= low, variables[axis] <= high)

        @cache
        def leads(offset: Cell) -> Term:
            return same(tuple(other), (column + offset[0], row + offset[1])) if offset else TRUE

        tests = (every(between(0, *across), between(1, *down), leads(offset)) for across, down, offset in blocks[:most])
        return cls(some(*tests), len(blocks))

    def has(self, site: Terms) -> Term:
        return z3.substitute_vars(self.template, *site) if self.size else FALSE


def _runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [(run[0][1], run[-1][1]) for run in (list(each) for _, each in groups)]


def _blocks(cells: Iterable[Cell]) -> list[tuple[tuple[int, int], tuple[int, int], Cell]]:
    """Columns and rows, each from and to. A block of edges also has the offset of their second spaces."""
    rows: dict[tuple[int, Cell], list[int]] = {}
    for column, row, *other in cells:
        rows.setdefault((column, (other[0] - column, other[1] - row) if other else ()), []).append(row)
    columns: dict[tuple[tuple[int, int], Cell], list[int]] = {}
    for (column, offset), own in rows.items():
        for down in _runs(own):
            columns.setdefault((down, offset), []).append(column)
    return sorted((across, down, offset) for (down, offset), own in columns.items() for across in _runs(own))


@frozen
class Chart:
    """Where each value is. It says nothing of a cell that is not among those `known`, unless that is None."""

    values: Sequence[tuple[ex.Datum, Blocks]]
    known: Sequence[Blocks] | None = None

    def knows(self, site: Terms) -> Term:
        return TRUE if self.known is None else some(*(each.has(site) for each in self.known))


class Atlas:
    """What is worked out once for a ruleset. Each tuple has an item for each of `maps`, which is one None if it has
    none."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, self.board = ruleset, ruleset.board
        self.maps: tuple[Map | None, ...] = ruleset.maps or (None,)
        self.graphs = tuple(graph(self.board, each) for each in self.maps) if self.board else ()
        self.printed, self.region, self.landmark = cache(self._printed), cache(self._region), cache(self._landmark)

    @cached_property
    def cells(self) -> dict[str, tuple[int, int]]:
        assert self.board
        if isinstance(self.board, Grid):
            return self.board.graph.cells
        return {label: (index, 0) for index, label in enumerate(self.board.labels)}

    @cached_property
    def _labels(self) -> dict[Cell, str]:
        return {cell: label for label, cell in self.cells.items()}

    def cell(self, label: str) -> Cell:
        return tuple(part for space in label.split("/") for part in self.cells[space])

    def label(self, map: int, cell: Cell) -> str | None:
        """None if the map has no such space or edge."""
        spaces, own = [self._labels.get(cell[at : at + 2], "") for at in range(0, len(cell), 2)], self.graphs[map]
        if not all(each in own.spaces for each in spaces):
            return None
        return own.edge(*spaces) if spaces[1:] else spaces[0]

    def sites(self, map: int, type: ty.Site) -> Iterable[str]:
        return self.graphs[map].spaces if type == ty.Space() else self.graphs[map].edges

    @cached_property
    def covered(self) -> tuple[Blocks, ...] | None:
        """None if every map has the whole board."""
        if all(len(each.spaces) == len(self.cells) for each in self.graphs):
            return None
        return tuple(Blocks.of(map(self.cell, each.spaces)) for each in self.graphs)

    @cached_property
    def borders(self) -> tuple[Blocks, ...]:
        """Of areas, each as the lower index and the higher."""
        return tuple(Blocks.of(self.cell(edge)[::2] for edge in each.edges) for each in self.graphs)

    @cached_property
    def distances(self) -> tuple[Chart, ...]:
        """Between areas that are no neighbours, by the lower index and the higher."""
        charts = []
        for own in self.graphs:
            areas, pairs = list(own.spaces), dict[int, list[Cell]]()
            for at, start in enumerate(areas[:_MAX_ORIGINS] if own.edges else ()):
                for end in areas[at + 1 :]:
                    pairs.setdefault(own.distance(start, end), []).append((self.cells[start][0], self.cells[end][0]))
            values = [(far, Blocks.of(cells, MAX_BLOCKS)) for far, cells in pairs.items() if far > 1]
            charts.append(Chart(values, [each for _, each in values]))
        return tuple(charts)

    def _landmark(self, name: str) -> tuple[ex.Datum, ...]:
        board, table = self.board, self.ruleset.tabletop
        found = ((each and each.landmark(name)) or compass(board, table, each).get(name) for each in self.maps)
        return tuple(each.value if each else None for each in found)

    def _region(self, name: str) -> tuple[Blocks, ...]:
        regions = (each if isinstance(each, tuple) else () for each in self.landmark(name))
        return tuple(Blocks.of(self.cell(str(label)) for label in each) for each in regions)

    def _printed(self, attribute: ex.Attribute) -> tuple[Chart, ...]:
        """The values other than the default. Of an intricate map there are only some sites with each."""
        charts = []
        for at, own in enumerate(self.maps):
            markings = [each for each in (own.markings if own else ()) if each.attribute == attribute]
            values = [(each.value.value, Blocks.of(map(self.cell, each.sites), MAX_BLOCKS)) for each in markings]
            known = None
            if any(blocks.size > MAX_BLOCKS for _, blocks in values):
                marked = {site for each in markings for site in each.sites}
                rest = (
                    each for each in self.sites(at, self.ruleset.terrain[attribute.owner].type) if each not in marked
                )
                known = [*(blocks for _, blocks in values), Blocks.of(map(self.cell, rest), MAX_BLOCKS)]
            charts.append(Chart(values, known))
        return tuple(charts)


def default_of(attribute: ex.Attribute) -> ex.Datum:
    return attribute.default.value if attribute.default else None


def in_order(first: Terms, second: Terms) -> Term:
    """Whether one space comes before another on the board."""
    return some(first[0] < second[0], every(first[0] == second[0], first[1] < second[1]))


def edge_between(first: Terms, second: Terms) -> Terms:
    return either(in_order(first, second), (*first, *second), (*second, *first))


def grid_distance(grid: Grid, start: Terms, end: Terms) -> Term:
    if grid.layout == "pointed":  # the same as flat hexes, with rows for columns
        start, end = start[::-1], end[::-1]
    across = z3.Abs(start[0] - end[0])
    if grid.layout in ("flat", "pointed"):
        heights = [2 * row + (column + int(grid.first_is_shifted)) % 2 for column, row in (start, end)]
        other = (across + z3.Abs(heights[0] - heights[1])) / 2
    else:
        other = z3.Abs(start[1] - end[1])
    return across + other if grid.layout == "4 neighbours" else z3.If(across >= other, across, other)
