"""Says what the tiles and objects of a map of Tiled's are about, and which spaces and edges they lie on."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

import pytiled_parser as tiled
from attrs import frozen
from pytiled_parser import tiled_object as objects

from ruledsl.mapfiles.entries import Entry, Frame, extent
from ruledsl.mapfiles.faults import Budget, Fault
from ruledsl.mapfiles.tiled_files import TiledMap, read_map, unchecked
from ruledsl.mapfiles.tracing import Point, Tracer
from ruledsl.model.boards import Grid

_NUMBER = 0x0FFF_FFFF  # the four bits above a tile's number flip and turn its picture
_ROUND = [(math.cos(step * math.pi / 32), math.sin(step * math.pi / 32)) for step in range(64)]


def read_tiled(
    name: str, read: Callable[[str], bytes], grid: Grid, frames: Sequence[Frame], is_skipped: Callable[[str], bool]
) -> Iterator[Entry | Fault]:
    """From the lowest layer up. `is_skipped` is asked of the name of each layer and group."""
    budget = Budget("tiles, with the spaces under its objects", "Delete the layers that the rules do not need.")
    map = read_map(name, read, budget)
    if not (frame := next((each for each in reversed(frames) if map.size in (None, each.size)), None)):
        assert map.size
        message = f"It has {extent(*map.size)}, but the map has {extent(*frames[-1].size)}."
        raise Fault(message, "Resize it in Tiled, or say with `covers` which block of the board it is.")
    _check_layout(map, grid, frame)
    with unchecked():
        yield from _Reader(map, grid, frame, Tracer(grid, budget), is_skipped).layers(map.layers, (0, 0))


def _check_layout(map: TiledMap, grid: Grid, frame: Frame) -> None:
    is_hex, is_flat = grid.layout in ("flat", "pointed"), grid.layout == "flat"
    if map.orientation != (wanted := "hexagonal" if is_hex else "orthogonal"):
        raise Fault(f"It is {map.orientation}, but the board is {wanted}.", "Set Orientation in the map's properties.")
    if min(map.tile) < 2 or (is_hex and not 0 < map.side < map.tile[map.axis != "x"]):
        raise Fault("Its tiles have no shape.", "Set their width, height and side length in the map's properties.")
    first = (frame.columns if is_flat else frame.rows)[0]
    axis, index = "x" if is_flat else "y", "even" if (first + grid.first_is_shifted) % 2 else "odd"
    if is_hex and (map.axis, map.shifted) != (axis, index):
        message = f"Its Stagger Axis and Index are {map.axis.upper()} and {map.shifted}, "
        message += f"but the board's are {axis.upper()} and {index}."
        hint = "Change them in the map's properties, or change the `hexes:` line. Tiled counts from 0."
        raise Fault(message, hint)


def _texts(class_name: str | None, properties: tiled.Properties | None) -> tuple[str, ...]:
    """As a cell would say them."""
    values = {
        name: f"{Decimal(str(e)):f}" if isinstance(e, float) else str(e) for name, e in (properties or {}).items()
    }
    own = (f"{name} = {value}" for name, value in values.items() if value)
    return (str(class_name), *own) if class_name else tuple(own)


@frozen
class _Reader:
    map: TiledMap
    grid: Grid
    frame: Frame
    tracer: Tracer
    is_skipped: Callable[[str], bool]

    def layers(self, layers: Iterable[tiled.Layer], offset: Point) -> Iterator[Entry | Fault]:
        for layer in layers:
            if self.is_skipped(str(layer.name)):
                continue
            own = offset[0] + layer.offset.x, offset[1] + layer.offset.y
            if isinstance(layer, tiled.LayerGroup):
                yield from self.layers(layer.layers or (), own)
            elif isinstance(layer, tiled.TileLayer):
                yield from self._tiles(layer, own)
            elif isinstance(layer, tiled.ObjectLayer):
                for each in layer.tiled_objects:
                    where = f'layer "{layer.name}", object {each.id}'
                    try:
                        yield from self._object(each, layer, own, where)
                    except Fault as fault:
                        yield Fault(fault.message, fault.hint, where)

    def _tiles(self, layer: tiled.TileLayer, offset: Point) -> Iterator[Entry | Fault]:
        title = f'layer "{layer.name}"'
        if any(abs(by) > size / 4 for by, size in zip(offset, self.map.tile, strict=True)):
            raise Fault("Its offset moves its tiles out of their spaces.", "Set the offset to 0.", title)
        parts = [(each.coordinates, each.size, each.data) for each in layer.chunks or ()]
        if layer.data and layer.size:
            parts.append((tiled.OrderedPair(0, 0), layer.size, layer.data))
        for corner, size, rows in parts:
            if len(rows) != size.height or any(len(row) != size.width for row in rows):
                raise Fault("It has more or fewer tiles than it states.", "Save it again from Tiled.", title)
            for y, row in enumerate(rows, int(corner.y)):
                for x, number in enumerate(row, int(corner.x)):
                    if number & _NUMBER:
                        yield self._tile(x, y, number & _NUMBER, str(layer.name))

    def _tile(self, x: int, y: int, number: int, layer: str) -> Entry | Fault:
        where, (width, height) = f'layer "{layer}", tile {x}, {y}', self.frame.size
        if not (0 <= x < width and 0 <= y < height):
            return Fault("It lies off the map.", f"The map runs from tile 0, 0 to {width - 1}, {height - 1}.", where)
        site = self.grid.columns[self.frame.columns[x]] + self.grid.rows[self.frame.rows[y]]
        if not (place := bisect(self.map.tilesets, number, key=lambda each: each.firstgid)):
            return Fault("It is from no tileset.", "Paint it again.", f"{where} ({site})")
        tileset = self.map.tilesets[place - 1]
        tile = (tileset.tiles or {}).get(id := number - tileset.firstgid)
        if tile and (texts := _texts(tile.class_, tile.properties)):
            return Entry(where, (site,), texts)
        name = f"{tileset.name} {id}"
        hint = f"Give tile {id} a class in its tileset. "
        hint += f'Or under the map, write `"{name}" means ...` or `"{layer}" means nothing`.'
        return Entry(where, (site,), (name,), hint=hint)

    def _object(self, each: objects.TiledObject, layer: tiled.Layer, offset: Point, where: str) -> Iterator[Entry]:
        texts, name = _texts(each.class_ or layer.class_, each.properties), str(each.name or "")
        if isinstance(each, objects.Text):
            return
        if isinstance(each, objects.Tile):
            hint = f'Paint it on a tile layer, or use a point. For decoration, write `"{layer.name}" means nothing`.'
            raise Fault("A tile that is placed as an object belongs to no one space.", hint)
        hint = ""
        if not texts and (isinstance(each, objects.Polyline) or not name):
            texts, hint = (
                (str(layer.name),),
                f'Give the object a class, or write `"{layer.name}" means ...` under the map.',
            )
        points = [self._point(each, point, offset) for point in _outline(each)]
        if isinstance(each, objects.Polyline):
            yield Entry(where, tuple(self.tracer.edges(points)), texts, "edges", hint=hint)
        elif len(points) == 1:
            yield Entry(where, (self.tracer.space(points[0]),), texts, "space", name, hint)
        elif spaces := tuple(self.tracer.within(points)):
            yield Entry(where, spaces, texts, "region", name, hint)
        else:
            raise Fault("It holds the centre of no space.", "Make it larger, or use a point.")

    def _point(self, owner: objects.TiledObject, point: Point, offset: Point) -> Point:
        """An object turns clockwise about its own position."""
        cos, sin = math.cos(angle := math.radians(owner.rotation)), math.sin(angle)
        x = offset[0] + owner.coordinates.x + point[0] * cos - point[1] * sin
        y = offset[1] + owner.coordinates.y + point[0] * sin + point[1] * cos
        return self._scaled(x, 0), self._scaled(y, 1)

    def _scaled(self, pixels: float, axis: int) -> float:
        """From pixels to the grid's coordinates. Tiled rounds the parts of a hex down to whole pixels."""
        size, pitch = self.map.tile[axis], self.tracer.pitch[axis]
        step = size
        if self.map.orientation == "hexagonal":
            side = self.map.side if self.map.axis == "xy"[axis] else 0
            size = side + 2 * (slope := (size - side) // 2)
            step = side + slope if side else size
        return pitch * ((pixels - size / 2) / step + (self.frame.columns, self.frame.rows)[axis][0])


def _outline(each: objects.TiledObject) -> Sequence[Point]:
    if isinstance(each, objects.Polyline | objects.Polygon):
        return each.points
    width, height = each.size
    if isinstance(each, objects.Point) or not (width or height):
        return [(0, 0)]
    if isinstance(each, objects.Ellipse):
        return [(width * (1 + x) / 2, height * (1 + y) / 2) for x, y in _ROUND]
    return [(0, 0), (width, 0), (width, height), (0, height)]
