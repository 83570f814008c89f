"""The ground that a game is played on: a board of spaces or a table, the attributes of its terrain, and its maps."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from attrs import field, frozen

from ruledsl.model import types as ty
from ruledsl.model.examples import Place
from ruledsl.model.expressions import Attribute, Constant, Datum
from ruledsl.model.text import Notes
from ruledsl.runtime.graphs import _Areas, _Graph
from ruledsl.runtime.grids import _Grid

Layout = Literal["flat", "pointed", "4 neighbours", "8 neighbours"]


@frozen
class Grid:
    """A label is its column's and then its row's. Columns run from the left, and rows from the top.

    Of hexes with `flat` tops, every other column sits half a hex lower. Of `pointed` ones, every other row sits half a
    hex to the right. The other layouts are of squares.
    """

    columns: tuple[str, ...]
    rows: tuple[str, ...]
    first_is_shifted: bool
    notes: Notes = field(factory=Notes)
    layout: Layout = "flat"

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(column + row for column in self.columns for row in self.rows)

    @cached_property
    def graph(self) -> _Grid:
        return _Grid(" ".join(self.columns), " ".join(self.rows), self.layout, self.first_is_shifted)

    @property
    def space(self) -> ty.Space:
        return ty.Space(ty.HEXES if self.layout in ("flat", "pointed") else "square")

    @property
    def edge(self) -> ty.Edge:
        return ty.Edge("hexside" if self.space.noun == ty.HEXES else "border")

    @property
    def sides(self) -> tuple[int, ...]:
        """The directions of a space's sides, in degrees clockwise from the top of the map."""
        return tuple(range(30 * (self.layout == "pointed"), 360, 60 if self.space.noun == ty.HEXES else 90))

    @property
    def corners(self) -> tuple[int, ...]:
        return tuple(sorted((side + 180 // len(self.sides)) % 360 for side in self.sides))


@frozen
class Areas:
    """Each map says which of them border which."""

    labels: tuple[str, ...]
    notes: Notes = field(factory=Notes)

    @property
    def space(self) -> ty.Space:
        return ty.Space("area")

    @property
    def edge(self) -> ty.Edge:
        return ty.Edge("border")


Board = Grid | Areas


@frozen
class Tabletop:
    """A modelled table. Its south-west corner is the point (0, 0)."""

    width: Constant
    depth: Constant
    notes: Notes = field(factory=Notes)


@frozen
class Terrain:
    """The stored attributes of every space, or of every edge. Each has a default."""

    type: ty.Site
    attributes: tuple[Attribute, ...]
    notes: Notes = field(factory=Notes)

    @property
    def name(self) -> str:
        """The owner of its attributes."""
        return self.type.noun

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)


@frozen
class Marking:
    """The spaces or edges of a map, in the board's order, whose `attribute` has this `value` and not its default."""

    attribute: Attribute
    value: Constant
    sites: tuple[str, ...]


@frozen
class Map:
    """`spaces` are those of the board that it covers, in the board's order. Only areas have `borders`, as edges, and
    `positions`, which say where some of them are drawn. Only a table has a `size`, and `pieces` that stand on it from
    the start. A landmark is a named space, a region or a zone."""

    title: str
    spaces: tuple[str, ...] = ()
    borders: tuple[str, ...] = ()
    markings: tuple[Marking, ...] = ()
    landmarks: tuple[tuple[str, Constant], ...] = ()
    size: tuple[Constant, Constant] | None = None
    pieces: tuple[Place, ...] = ()
    positions: tuple[tuple[str, tuple[ty.Exact, ty.Exact]], ...] = field(default=(), eq=False)
    notes: Notes = field(factory=Notes)

    @cached_property
    def covered(self) -> frozenset[str]:
        return frozenset(self.spaces)

    @cached_property
    def terrain(self) -> Mapping[str, Mapping[str, Datum]]:
        """By the label of a space or an edge, its attributes that differ from their defaults."""
        found: dict[str, dict[str, Datum]] = {}
        for marking in self.markings:
            for site in marking.sites:
                found.setdefault(site, {})[marking.attribute.name] = marking.value.value
        return found

    def landmark(self, name: str) -> Constant | None:
        return next((value for own, value in self.landmarks if own == name), None)


@frozen
class Style:
    """How a map draws a member of an enumeration, such as a side, or a yes-or-no attribute. `colour` is `#rrggbb`.
    `symbol` is one of `styles.SYMBOLS`, and `letters` the author's own sign."""

    subject: str
    colour: str | None = None
    symbol: str | None = None
    letters: str | None = None


@frozen
class Legend:
    styles: tuple[Style, ...] = ()
    notes: Notes = field(factory=Notes)


def as_printed(map: Map | None, attribute: Attribute, site: str) -> Datum:
    """What a space or an edge starts with."""
    default = attribute.default.value if attribute.default else None
    return map.terrain.get(site, {}).get(attribute.name, default) if map else default


def graph(board: Board | None, map: Map | None = None) -> _Graph:
    """Which spaces are next to which, by the resolver's own code. Areas have no borders without a map."""
    if not board:
        return _Graph(())
    if isinstance(board, Areas):
        return _Areas(map.spaces if map else board.labels, map.borders if map else ())
    return board.graph.only(map.spaces) if map else board.graph


def compass(board: Board | None, tabletop: Tabletop | None, map: Map | None) -> dict[str, Constant]:
    """The landmarks that every map of a grid or a table has, unless it gives one of their names to its own."""
    if board and isinstance(grid := graph(board, map), _Grid):
        return {f"{side} edge": Constant(ty.Several(board.space), spaces) for side, spaces in grid.rims().items()}
    if not tabletop:
        return {}
    width, depth = (each.value for each in (map and map.size) or (tabletop.width, tabletop.depth))
    corners = (0, 0), (width, 0), (width, depth), (0, depth)
    sides = zip(("south", "east", "north", "west"), corners, (*corners[1:], corners[0]), strict=True)
    outlines = {**{f"{side} edge": (start, end) for side, start, end in sides}, "tabletop": corners}
    return {name: Constant(ty.Shape(), (points, 0)) for name, points in outlines.items()}
