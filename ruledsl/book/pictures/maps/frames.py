"""Fits a view of a map to the room that it has, and draws what goes round it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ruledsl.book.pictures.canvas import INK, MARGIN, Canvas, numbers, width_of
from ruledsl.book.pictures.maps.boards import FAINT, RULING
from ruledsl.book.pictures.maps.geometry import Box, View, between, heading, right_of, shifted
from ruledsl.book.pictures.maps.plans import GridPlan
from ruledsl.book.pictures.maps.tables import TableView

RIM = 13.0  # the room for numbers round a view, in points
DIMENSION = 14.0  # and for a line beyond them that gives a size

_SIZE = 6.5

_Marks = Sequence[tuple[float, str]]


def scale_for(box: Box, width: float, height: float, rim: float = 0) -> float:
    """The largest at which `box` fits."""
    return min((width - 2 * (MARGIN + rim)) / box.width, (height - 2 * (MARGIN + rim)) / box.height)


def fitted(box: Box, scale: float, width: float, rim: float = 0) -> View:
    """At the top of a canvas of this width, and in the middle of it."""
    return View(box, scale, ((width - box.width * scale) / 2, MARGIN + rim))


@contextmanager
def cropped(canvas: Canvas, view: View, whole: Box) -> Iterator[None]:
    """What is drawn inside is cut off at the view's frame, which is ruled if the map goes on beyond it."""
    clip = canvas.define(view, lambda: canvas.path([view.frame.grown(0.8).outline], fill="#000"), "clipPath")
    with canvas.within(clip_path=f"url({clip})"):
        yield
    if whole.cut_to(view.box.grown(1e-6)) != whole:
        canvas.path([view.frame.grown(0.8).outline], stroke=RULING, stroke_width=0.6)


def number_grid(canvas: Canvas, view: View, plan: GridPlan) -> None:
    """Names the columns and rows round the edge. Shifted ones are named where they and the others overlap."""
    grid, graph = plan.grid, plan.grid.graph

    def middle(*cells: tuple[int, int]) -> tuple[float, float]:
        (x, y), (other_x, other_y) = (plan.point(graph.centre(*each)) for each in cells)
        return view.at(((x + other_x) / 2, (y + other_y) / 2))

    columns = [(middle((at, 0), (at, 1))[0], name) for at, name in enumerate(grid.columns)]
    rows = [(middle((0, at), (1, at))[1], name) for at, name in enumerate(grid.rows)]
    _number(canvas, view.frame, columns, rows)


def number_table(canvas: Canvas, table: TableView) -> None:
    (across, up), view = table.rulings(), table.view
    columns, rows = [(view.at((x, 0))[0], str(x)) for x in across], [(view.at((0, -y))[1], str(y)) for y in up]
    _number(canvas, view.frame, columns, rows)


def dimension(canvas: Canvas, table: TableView) -> None:
    """The table's width above it and its depth on its right, outside the numbers."""
    frame, (width, depth) = table.view.frame, table.size
    x, y = frame.right + RIM + DIMENSION / 2, frame.top - RIM - DIMENSION / 2
    for start, end, text, turn in (
        ((frame.left, y), (frame.right, y), width, 0),
        ((x, frame.top), (x, frame.bottom), depth, 90),
    ):
        aside, middle = right_of(heading(start, end)), between(start, end)
        ends = ([shifted(each, aside, way) for way in (-4, 4)] for each in (start, end))
        canvas.path([(start, end), *ends], stroke=INK, stroke_width=0.6)
        with canvas.within(transform=f"rotate({numbers(turn, *middle)})"):
            canvas.plate(middle, text, 9.5, font_weight="bold")


def _number(canvas: Canvas, frame: Box, columns: _Marks, rows: _Marks) -> None:
    inside, outside = frame.grown(0.01), frame.grown(RIM / 2 + 0.5)
    for x, name in _thinned(columns, max((width_of(name, _SIZE) for _, name in columns), default=0) + 2):
        for y in (outside.top, outside.bottom) if inside.left <= x <= inside.right else ():
            canvas.centred((x, y), name, _SIZE, FAINT)
    for y, name in _thinned(rows, _SIZE + 1):
        for x in (outside.left, outside.right) if inside.top <= y <= inside.bottom else ():
            canvas.centred((x, y), name, min(_SIZE, RIM / width_of(name, 1)), FAINT)


def _thinned(marks: _Marks, room: float) -> _Marks:
    """Every second, fifth or tenth, if there is no room for all."""
    spacing = abs(marks[1][0] - marks[0][0]) if marks[1:] else math.inf
    every = next((each for each in (1, 2, 5, 10, 20) if each * spacing >= room), 50)
    return marks[every - 1 :: every]
