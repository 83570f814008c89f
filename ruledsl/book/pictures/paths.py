"""A corner of the map, with where each piece starts and where it goes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from string import ascii_lowercase

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, TINT, Canvas, Spot, extent
from ruledsl.model.ruleset import Grid

_LARGEST_SIDE, _SMALLEST_NAMED = 23.0, 11.0
_COLOURS = (ACCENT, "#24486b", INK, "#4d5f25")
_COUNTER = 11.0


@frozen
class Leg:
    """One that is not `made` was tried, and left the piece where it was."""

    start: str
    end: str
    made: bool = True


@frozen
class Route:
    name: str
    start: str
    legs: tuple[Leg, ...] = ()

    @property
    def hexes(self) -> list[str]:
        return [self.start, *(end for leg in self.legs for end in (leg.start, leg.end))]

    @property
    def told(self) -> str:
        told, here = f"{self.name} – {self.start}", self.start
        for leg in (each for each in self.legs if each.made):
            told += f"{'' if leg.start == here else f', {leg.start}'} →\xa0{leg.end}"
            here = leg.end
        return told


def draw(grid: Grid, routes: Sequence[Route], width: float) -> str:
    canvas, visited = Canvas(width), {label for route in routes for label in route.hexes}
    cells = _around(grid, visited)
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*cells.values(), strict=True))
    across, down = 1.5 * (right - left) + 2, hexes.HALF_HEIGHT * (bottom - top + 2)
    side = min(_LARGEST_SIDE, (width - 2 * MARGIN) / across, width / down)
    origin = width / 2 - 0.75 * side * (left + right), MARGIN + hexes.HALF_HEIGHT * side * (1 - top)
    centres = {label: hexes.centre(cell, side, origin) for label, cell in cells.items()}
    for label, at in centres.items():
        canvas.polygon(hexes.corners(at, side), TINT if label in visited else PAPER, GREY)
    for label, (x, y) in centres.items() if side >= _SMALLEST_NAMED else ():
        size = min(6.5, side * 0.36, side * 1.05 / extent(label, 1))
        canvas.centred((x, y - side * 0.62), label, size, INK if label in visited else "#77705f")
    movers = [route for route in routes if route.legs]
    colours = {id(route): _COLOURS[index % len(_COLOURS)] for index, route in enumerate(movers)}
    lanes: dict[frozenset[str], list[tuple[Leg, str]]] = {}
    for route in movers:
        for leg in dict.fromkeys(route.legs):
            lanes.setdefault(frozenset((leg.start, leg.end)), []).append((leg, colours[id(route)]))
    for shared in lanes.values():
        for index, (leg, colour) in enumerate(shared):
            aside = (index - (len(shared) - 1) / 2) * min(0.26, 0.8 / len(shared)) * (1 if leg.start < leg.end else -1)
            _arrow(canvas, centres[leg.start], centres[leg.end], side, aside, colour, made=leg.made)
    foot = MARGIN + down * side + 6
    for index, route in enumerate(routes):
        stack = [at for at, other in enumerate(routes) if other.start == route.start]
        at, size = _in_stack(centres[route.start], max(side, _SMALLEST_NAMED), stack.index(index), len(stack))
        _counter(canvas, at, size, index, colours.get(id(route)))
        _counter(canvas, (MARGIN + _COUNTER / 2, foot + _COUNTER / 2), _COUNTER, index, colours.get(id(route)))
        foot += max(canvas.paragraph((MARGIN + _COUNTER + 4, foot + 0.5), route.told), LEADING) + 3.5
    return canvas.svg(foot)


def _around(grid: Grid, visited: set[str]) -> Mapping[str, hexes.Cell]:
    """The hexes of the smallest rectangle that has `visited` and their neighbours."""
    cells = {
        column + row: (x, 2 * y + (x + grid.first_is_lower) % 2)
        for x, column in enumerate(grid.columns)
        for y, row in enumerate(grid.rows)
    }
    columns, heights = zip(*(cells[label] for label in visited), strict=True)
    wide, high = range(min(columns) - 1, max(columns) + 2), range(min(heights) - 1, max(heights) + 2)
    return {label: (x, y) for label, (x, y) in cells.items() if x in wide and y in high}


def _arrow(canvas: Canvas, start: Spot, end: Spot, side: float, aside: float, colour: str, *, made: bool) -> None:
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def spot(along: float, out: float = 0) -> Spot:
        out += aside * side
        return start[0] + dx * along - dy * out, start[1] + dy * along + dx * out

    head, tip = max(2.5, side * 0.22), length - side * (0.42 if made else 0.75)
    canvas.line([spot(side * 0.3), spot(tip - head * made)], colour, head * 0.28, "none" if made else "2 1.4")
    if made:
        canvas.polygon([spot(tip), spot(tip - head, head / 2), spot(tip - head, -head / 2)], colour)
    else:
        canvas.line([spot(tip, head), spot(tip, -head)], colour, head * 0.4)


def _in_stack(at: Spot, side: float, index: int, count: int) -> tuple[Spot, float]:
    """The centre and size of one of `count` counters that share a hex."""
    columns = count if count <= 3 else math.ceil(math.sqrt(1.5 * count))
    rows = -(-count // columns)
    pitch = min(_COUNTER + 1, side * 1.4 / columns, side * 0.9 / rows)
    row, column = divmod(index, columns)
    return (at[0] + (column - (columns - 1) / 2) * pitch, at[1] + (row - (rows - 1) / 2) * pitch), pitch * 0.92


def _counter(canvas: Canvas, at: Spot, size: float, index: int, colour: str | None) -> None:
    """It has a small letter, since capitals name the columns."""
    lap, letter = divmod(index, len(ascii_lowercase))
    canvas.box((at[0] - size / 2, at[1] - size / 2), size, colour or PAPER, colour or INK)
    name = ascii_lowercase[letter] + str(lap or "")
    canvas.centred((at[0], at[1] - size * 0.06), name, size * (0.55 if lap else 0.8), PAPER if colour else INK)
