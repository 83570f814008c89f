"""A corner of the map, with where each piece starts and where it goes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from string import ascii_lowercase

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, TINT, Canvas, Drawing, Spot, extent
from ruledsl.model.ruleset import Grid

_LARGEST_SIDE, _SMALLEST_NAMED = 23.0, 11.0
_COLOURS = (ACCENT, "#24486b", INK, "#4d5f25")
_FAINT = "#77705f"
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


def draw(grid: Grid, routes: Sequence[Route], width: float) -> Drawing:
    canvas = Canvas(width)
    centres, side, foot = _map(canvas, grid, routes)
    colours = dict(zip((at for at, route in enumerate(routes) if route.legs), cycle(_COLOURS), strict=False))
    stacks: dict[str, list[int]] = {}
    lanes: dict[frozenset[str], list[tuple[Leg, str]]] = {}
    for index, route in enumerate(routes):
        stacks.setdefault(route.start, []).append(index)
        for leg in dict.fromkeys(route.legs):
            lanes.setdefault(frozenset((leg.start, leg.end)), []).append((leg, colours[index]))
    for shared in lanes.values():
        for lane, (leg, colour) in enumerate(shared):
            aside = (lane - (len(shared) - 1) / 2) * min(0.26, 0.8 / len(shared)) * (1 if leg.start < leg.end else -1)
            # An arrow stops short of the counters at its end, and a bar stands at the edge of their hex.
            short = hexes.HALF_HEIGHT if not leg.made else (0.25, 0.42, 0.66)[min(len(stacks.get(leg.end, ())), 2)]
            _arrow(canvas, (centres[leg.start], centres[leg.end]), side, (aside, short), colour, made=leg.made)
    for index, route in enumerate(routes):
        stack = stacks[route.start]
        at, size = _in_stack(centres[route.start], max(side, _SMALLEST_NAMED), stack.index(index), len(stack))
        _counter(canvas, at, size, index, colours.get(index))
        _counter(canvas, (MARGIN + _COUNTER / 2, foot + _COUNTER / 2), _COUNTER, index, colours.get(index))
        foot += max(canvas.paragraph((MARGIN + _COUNTER + 4, foot + 0.5), route.told), LEADING) + 3.5
    return canvas.finished(foot)


def _map(canvas: Canvas, grid: Grid, routes: Sequence[Route]) -> tuple[Mapping[str, Spot], float, float]:
    """Gives the centre of each hex, the side of one, and where the key can start."""
    visited = {label for route in routes for label in route.hexes}
    cells = _around(grid, visited)
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*cells.values(), strict=True))
    across, down = 1.5 * (right - left) + 2, hexes.HALF_HEIGHT * (bottom - top + 2)
    side = min(_LARGEST_SIDE, (canvas.width - 2 * MARGIN) / across, canvas.width / down)
    origin = MARGIN + side * (1 - 1.5 * left), MARGIN + hexes.HALF_HEIGHT * side * (1 - top)
    centres = {label: hexes.centre(cell, side, origin) for label, cell in cells.items()}
    canvas.holds = MARGIN + across * side
    ways = [(leg.start, leg.end)[::way] for route in routes for leg in route.legs for way in (1, -1)]
    for label, (x, y) in centres.items():
        canvas.polygon(hexes.corners((x, y), side), TINT if label in visited else PAPER, GREY)
        # The name keeps out of the way of an arrow that runs along the column.
        crossed = {cells[to][1] < cells[at][1] for at, to in ways if at == label and cells[to][0] == cells[at][0]}
        dx, dy, room = (-0.6, 0, 0.6) if len(crossed) == 2 else (0, 0.62 if True in crossed else -0.62, 1.05)
        if side >= _SMALLEST_NAMED:
            size = min(6.5, side * 0.36, side * room / extent(label, 1))
            canvas.centred((x + side * dx, y + side * dy), label, size, INK if label in visited else _FAINT)
    return centres, side, MARGIN + down * side + 6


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


def _arrow(
    canvas: Canvas, ends: tuple[Spot, Spot], side: float, offsets: tuple[float, float], colour: str, *, made: bool
) -> None:
    """The `offsets` are in sides of a hex: how far it lies to one side, and how far short it stops."""
    (start, end), (aside, short) = ends, offsets
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def spot(along: float, out: float = 0) -> Spot:
        out += aside * side
        return start[0] + dx * along - dy * out, start[1] + dy * along + dx * out

    head, tip = max(2.5, side * 0.22), length - side * short
    canvas.line([spot(side * 0.2), spot(tip - head * made)], colour, head * 0.28, "none" if made else "2 1.4")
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
