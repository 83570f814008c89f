"""Where the spaces and edges of a map lie. The unit is the width of a space, from one side to the opposite one."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from attrs import frozen

from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.geometry import Box, Line
from ruledsl.book.pictures.maps.placement import placed
from ruledsl.model.boards import Board, Grid, Map
from ruledsl.runtime.graphs import _either_side

_Corner = tuple[int, int]


@frozen(slots=False)
class GridPlan:
    """Corners are compared in the grid's own whole numbers, so lines that meet do so exactly."""

    grid: Grid
    spaces: tuple[str, ...]

    @cached_property
    def _units(self) -> XY:
        across, down = self.grid.graph.layout.scale
        return math.sqrt(across / max(across, down)) / 2, math.sqrt(down / max(across, down)) / 2

    def point(self, at: XY) -> XY:
        return at[0] * self._units[0], at[1] * self._units[1]

    @cached_property
    def centres(self) -> Mapping[str, XY]:
        return {label: self.point(self.grid.graph.centres[label]) for label in self.spaces}

    @cached_property
    def cell(self) -> Line:
        """The outline of a space about its centre, clockwise."""
        return geo.closed(list(map(self.point, self.grid.graph.layout.corners)))

    @cached_property
    def box(self) -> Box:
        return geo.bounds(self.centres.values()).grown(*geo.bounds(self.cell)[2:])

    def _corners(self, label: str) -> list[_Corner]:
        x, y = self.grid.graph.centres[label]
        return [(x + across, y + down) for across, down in self.grid.graph.layout.corners]

    def _sides(self, spaces: Iterable[str]) -> Iterator[tuple[_Corner, _Corner]]:
        for corners in map(self._corners, spaces):
            yield from pairwise([*corners, corners[0]])

    def side(self, edge: str) -> tuple[XY, XY]:
        """Squares that meet only at a corner have a short stroke through it."""
        first, second = _either_side(edge)
        shared = [self.point(each) for each in self._corners(first) if each in self._corners(second)]
        across = geo.right_of(geo.heading(*(self.grid.graph.centres[each] for each in (first, second))))
        return (
            (shared[0], shared[1])
            if shared[1:]
            else (geo.shifted(shared[0], across, -0.2), geo.shifted(shared[0], across, 0.2))
        )

    def link(self, start: str, end: str) -> Line:
        return self.centres[start], self.centres[end]

    def mesh(self, spaces: Iterable[str]) -> Iterator[Line]:
        """Each side of these spaces, once."""
        sides = dict.fromkeys((min(each), max(each)) for each in self._sides(spaces))
        return (list(map(self.point, each)) for each in sides)

    def rims(self, spaces: Collection[str]) -> Iterator[Line]:
        """The lines round these spaces, each with them on its right."""
        sides = dict.fromkeys(self._sides(spaces))
        for chain in geo.chains(each for each in sides if each[::-1] not in sides):
            yield list(map(self.point, chain if (chain[0], chain[1]) in sides else chain[::-1]))


@frozen(slots=False)
class AreaPlan:
    """An area is a disc, and a border is a line from one to the other, so any map can be drawn, flat or not."""

    centres: Mapping[str, XY]
    borders: tuple[str, ...]
    cell = geo.regular((0, 0), 0.5)

    @cached_property
    def box(self) -> Box:
        bends = (point for each in self.borders for point in self.link(*_either_side(each)))
        return geo.bounds([*self.centres.values(), *bends]).grown(1.05, 0.95)

    @cached_property
    def slopes(self) -> Mapping[str, list[float]]:
        """For each area, 0 and how steeply each of its borders leaves it: from -1 straight up to 1 straight down."""
        found = {area: [0.0] for area in self.centres}
        for start, end in (_either_side(each)[::way] for each in self.borders for way in (1, -1)):
            found[start].append(geo.heading(self.centres[start], self.link(start, end)[1])[1])
        return found

    @cached_property
    def _links(self) -> dict[tuple[str, str], Line]:
        return {}

    def link(self, start: str, end: str) -> Line:
        """It bends no more than it must to pass the other areas."""
        if start > end:
            return self.link(end, start)[::-1]
        if (start, end) not in self._links:
            ends = self.centres[start], self.centres[end]
            near = geo.bounds(ends).grown(2.5)
            others = [at for at in self.centres.values() if near.has(at) and at not in ends]
            aside, count = geo.right_of(geo.heading(*ends)), math.ceil(4 * math.dist(*ends))

            def room(line: Line) -> float:
                gaps = (math.dist(at, other) for at, _ in geo.stations(line, count) for other in others)
                return round(min(0.75, min(gaps, default=1)), 2)

            bends = (geo.shifted(geo.between(*ends), aside, each) for each in (0.7, -0.7, 1.4, -1.4, 2.2, -2.2))
            curves = (geo.rounded(geo.rounded([ends[0], bend, ends[1]], 0.45), 0.4) for bend in bends)
            self._links[start, end] = ends if room(ends) >= 0.75 else max([ends, *curves], key=room)
        return self._links[start, end]

    def rims(self, spaces: Collection[str]) -> Iterator[Line]:
        return (geo.regular(self.centres[each], 0.5) for each in spaces)


Plan = GridPlan | AreaPlan


def plan(board: Board, map: Map) -> Plan:
    return GridPlan(board, map.spaces) if isinstance(board, Grid) else AreaPlan(placed(map), map.borders)
