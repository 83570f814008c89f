"""Draws a part of the map, with each piece's starting hex and moves."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from string import ascii_lowercase

from attrs import frozen

from ruledsl.book.pictures import hexes
from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, TINT, XY, Canvas, Drawing, width_of
from ruledsl.model.boards import Grid

_MAX_SIDE, _MIN_LABELLED_SIDE = 23.0, 11.0
_COLOURS = (ACCENT, "#24486b", INK, "#4d5f25")
_FAINT = "#77705f"
_COUNTER = 11.0


@frozen
class Leg:
    """One move. If it is not `made`, it was attempted and the piece stayed where it was."""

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
    def description(self) -> str:
        text, here = f"{self.name} – {self.start}", self.start
        for leg in (each for each in self.legs if each.made):
            text += f"{'' if leg.start == here else f', {leg.start}'} →\xa0{leg.end}"
            here = leg.end
        return text


def draw(grid: Grid, routes: Sequence[Route], width: float) -> Drawing:
    canvas = Canvas(width)
    centres, side, key_top = _map(canvas, grid, routes)
    colours = dict(zip((at for at, route in enumerate(routes) if route.legs), cycle(_COLOURS), strict=False))
    stacks: dict[str, list[int]] = {}
    lanes: dict[frozenset[str], list[tuple[Leg, str]]] = {}
    for index, route in enumerate(routes):
        stacks.setdefault(route.start, []).append(index)
        for leg in dict.fromkeys(route.legs):
            lanes.setdefault(frozenset((leg.start, leg.end)), []).append((leg, colours[index]))
    for shared in lanes.values():
        for lane, (leg, colour) in enumerate(shared):
            offset = (lane - (len(shared) - 1) / 2) * min(0.26, 0.8 / len(shared)) * (1 if leg.start < leg.end else -1)
            # An arrow stops short of the counters at its end, and a bar stands at the edge of their hex.
            shortfall = hexes.HALF_HEIGHT if not leg.made else (0.25, 0.42, 0.66)[min(len(stacks.get(leg.end, ())), 2)]
            _arrow(canvas, (centres[leg.start], centres[leg.end]), side, (offset, shortfall), colour, made=leg.made)
    for index, route in enumerate(routes):
        stack = stacks[route.start]
        at, size = _in_stack(centres[route.start], max(side, _MIN_LABELLED_SIDE), stack.index(index), len(stack))
        _counter(canvas, at, size, index, colours.get(index))
        _counter(canvas, (MARGIN + _COUNTER / 2, key_top + _COUNTER / 2), _COUNTER, index, colours.get(index))
        key_top += max(canvas.paragraph((MARGIN + _COUNTER + 4, key_top + 0.5), route.description), LEADING) + 3.5
    return canvas.finished(key_top)


def _map(canvas: Canvas, grid: Grid, routes: Sequence[Route]) -> tuple[Mapping[str, XY], float, float]:
    """Draws the hexes. Returns their centres, the length of a side, and the y at which the key can start."""
    visited = {label for route in routes for label in route.hexes}
    cells = _around(grid, visited)
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*cells.values(), strict=True))
    across, down = 1.5 * (right - left) + 2, hexes.HALF_HEIGHT * (bottom - top + 2)
    side = min(_MAX_SIDE, (canvas.width - 2 * MARGIN) / across, canvas.width / down)
    origin = MARGIN + side * (1 - 1.5 * left), MARGIN + hexes.HALF_HEIGHT * side * (1 - top)
    centres = {label: hexes.centre(cell, side, origin) for label, cell in cells.items()}
    canvas.right_edge = MARGIN + across * side
    edges = [(leg.start, leg.end)[::direction] for route in routes for leg in route.legs for direction in (1, -1)]
    for label, (x, y) in centres.items():
        canvas.polygon(hexes.corners((x, y), side), TINT if label in visited else PAPER, GREY)
        # The label is moved out of the way of an arrow that runs along the column.
        crossed = {cells[to][1] < cells[at][1] for at, to in edges if at == label and cells[to][0] == cells[at][0]}
        dx, dy, room = (-0.6, 0, 0.6) if len(crossed) == 2 else (0, 0.62 if True in crossed else -0.62, 1.05)
        if side >= _MIN_LABELLED_SIDE:
            size = min(6.5, side * 0.36, side * room / width_of(label, 1))
            canvas.centred((x + side * dx, y + side * dy), label, size, INK if label in visited else _FAINT)
    return centres, side, MARGIN + down * side + 6


def _around(grid: Grid, visited: set[str]) -> Mapping[str, hexes.Cell]:
    """The hexes of the smallest rectangle that has `visited` and their neighbours."""
    cells = {
        column + row: (x, 2 * y + (x + grid.first_is_shifted) % 2)
        for x, column in enumerate(grid.columns)
        for y, row in enumerate(grid.rows)
    }
    columns, heights = zip(*(cells[label] for label in visited), strict=True)
    wide, high = range(min(columns) - 1, max(columns) + 2), range(min(heights) - 1, max(heights) + 2)
    return {label: (x, y) for label, (x, y) in cells.items() if x in wide and y in high}


def _arrow(
    canvas: Canvas, ends: tuple[XY, XY], side: float, offsets: tuple[float, float], colour: str, *, made: bool
) -> None:
    """`offsets`, in hex sides, are the arrow's sideways displacement and how far short of the end it stops."""
    (start, end), (offset, shortfall) = ends, offsets
    length = math.dist(start, end)
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length

    def point(along: float, out: float = 0) -> XY:
        out += offset * side
        return start[0] + dx * along - dy * out, start[1] + dy * along + dx * out

    head, tip = max(2.5, side * 0.22), length - side * shortfall
    canvas.line([point(side * 0.2), point(tip - head * made)], colour, head * 0.28, "none" if made else "2 1.4")
    if made:
        canvas.polygon([point(tip), point(tip - head, head / 2), point(tip - head, -head / 2)], colour)
    else:
        canvas.line([point(tip, head), point(tip, -head)], colour, head * 0.4)


def _in_stack(at: XY, side: float, index: int, count: int) -> tuple[XY, float]:
    """The centre and size of one of `count` counters that share a hex."""
    columns = count if count <= 3 else math.ceil(math.sqrt(1.5 * count))
    rows = -(-count // columns)
    pitch = min(_COUNTER + 1, side * 1.4 / columns, side * 0.9 / rows)
    row, column = divmod(index, columns)
    return (at[0] + (column - (columns - 1) / 2) * pitch, at[1] + (row - (rows - 1) / 2) * pitch), pitch * 0.92


def _counter(canvas: Canvas, at: XY, size: float, index: int, colour: str | None) -> None:
    """Counters are labelled in lower case, since capitals name the columns."""
    lap, letter = divmod(index, len(ascii_lowercase))
    canvas.box((at[0] - size / 2, at[1] - size / 2), size, colour or PAPER, colour or INK)
    name = ascii_lowercase[letter] + str(lap or "")
    canvas.centred((at[0], at[1] - size * 0.06), name, size * (0.55 if lap else 0.8), PAPER if colour else INK)
