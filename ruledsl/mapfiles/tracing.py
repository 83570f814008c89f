"""Finds the spaces and edges that a drawn point, line or outline means. Points are in the grid's own coordinates."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from attrs import frozen

from ruledsl.mapfiles.faults import Budget, Fault
from ruledsl.model.boards import Grid

Point = tuple[float, float]
_Centre = tuple[int, int]

_RIM = 0.75  # of the way from a space's centre to its edge; a point further out is on the edge
_STEP = 0.25  # between the points of a line that are looked at; a space is at least 2 across
_LINES = "Put every point of a road near the middle of a space, and every point of a river on a corner."


@frozen
class Tracer:
    grid: Grid
    budget: Budget

    def _nearest(self, point: Point) -> tuple[float, _Centre]:
        """The centre of the space that it is in, even off the board, after how far out it is: 1 on the edge."""
        (x, y), graph = point, self.grid.graph
        column, row = math.floor(x / self.pitch[0]), math.floor(y / self.pitch[1])
        centres = (graph.centre(column + i, row + j) for i in (0, 1) for j in (0, 1))
        return min((self._reach(abs(x - each[0]), abs(y - each[1])), each) for each in centres)

    @property
    def pitch(self) -> tuple[int, int]:
        """From one column to the next, and from one row to the next."""
        return 3 if self.grid.layout == "flat" else 2, 3 if self.grid.layout == "pointed" else 2

    def _reach(self, x: float, y: float) -> float:
        if self.grid.layout in ("flat", "pointed"):
            return max(y if self.grid.layout == "flat" else x, (x + y) / 2)
        return max(x, y)

    def _label(self, point: Point) -> str | None:
        return self.grid.graph.labels.get(self._nearest(point)[1])

    def _place(self, point: Point) -> str:
        return f"near {label}" if (label := self._label(point)) else "off the board"

    def space(self, point: Point) -> str:
        if not (label := self._label(point)):
            raise Fault("It lies off the board.", "Move it into a space.")
        if self._nearest(point)[0] > 0.9:
            raise Fault(f"It lies on an edge of {label}.", "Move it to the middle of a space.")
        return label

    def edges(self, line: Sequence[Point]) -> list[str]:
        """Those that it runs along, if all its points are on edges. Otherwise those from each space to the next."""
        on_edge = [self._nearest(point)[0] > _RIM for point in line]
        if all(on_edge):
            found = list(self._along(line))
        elif strays := [e for e, is_on in zip(line, on_edge, strict=True) if is_on and not self._is_outside(e)]:
            raise Fault(f"Its point {self._place(strays[0])} is on an edge, but others are within spaces.", _LINES)
        else:
            found = list(self._through(line))
        if not found:
            raise Fault("It neither joins two spaces of the board nor runs between two.", _LINES)
        return found

    def _is_outside(self, point: Point) -> bool:
        """Whether it is on the board's outline or beyond, where a road may leave."""
        return not all(self._label((point[0] + x, point[1] + y)) for x in (-0.5, 0.5) for y in (-0.5, 0.5))

    def _samples(self, line: Sequence[Point]) -> Iterator[Point]:
        for start, end in pairwise(line):
            self.budget.spend(length := math.dist(start, end))
            steps = int(length / _STEP) + 1
            for step in range(steps + 1):
                yield start[0] + (end[0] - start[0]) * step / steps, start[1] + (end[1] - start[1]) * step / steps

    def _through(self, line: Sequence[Point]) -> Iterator[str]:
        graph = self.grid.graph
        entered = (centre for reach, centre in map(self._nearest, self._samples(line)) if reach <= _RIM)
        for first, second in pairwise(graph.labels.get(centre) for centre, _ in groupby(entered)):
            if first and second:
                if not (edge := graph.edge(first, second)):
                    hint = "Add a point in the middle of each space that it runs through."
                    raise Fault(f"Its way from {first} to {second} is not clear.", hint)
                yield edge

    def _corner(self, point: Point) -> _Centre:
        (x, y), layout = self._nearest(point)[1], self.grid.graph.layout
        return min(((x + across, y + down) for across, down in layout.corners), key=lambda each: math.dist(each, point))

    def _along(self, line: Sequence[Point]) -> Iterator[str]:
        graph, samples = self.grid.graph, list(self._samples([self._corner(point) for point in line]))
        if stray := next((each for each in samples if self._nearest(each)[0] < 0.99), None):
            raise Fault(f"Its points are on edges, but it cuts across a space {self._place(stray)}.", _LINES)
        for ends in pairwise(corner for corner, _ in groupby(map(self._corner, samples))):
            first, second = ({graph.labels.get((x - i, y - j)) for i, j in graph.layout.corners} for x, y in ends)
            if len(sides := [each for each in first & second if each]) == 2 and (edge := graph.edge(*sides)):
                yield edge

    def within(self, outline: Sequence[Point]) -> Iterator[str]:
        """The spaces whose centres it holds."""
        labels, (width, height) = self.grid.graph.labels, self.pitch
        right, bottom = width * len(self.grid.columns), height * len(self.grid.rows)
        crossings: dict[int, list[float]] = {}
        for start, end in pairwise([*outline, *outline[:1]]):
            low, high = sorted((start[1], end[1]))
            for y in (rows := range(max(math.ceil(low), 0), min(math.ceil(high), bottom))):
                x = start[0] + (end[0] - start[0]) * (y - start[1]) / (end[1] - start[1])
                crossings.setdefault(y, []).append(x)
            self.budget.spend(len(rows) / height)
        for y, found in crossings.items():
            for first, last in zip(sorted(found)[::2], sorted(found)[1::2], strict=True):
                across = range(max(math.ceil(first), 0), min(math.ceil(last), right))
                self.budget.spend(len(across) / width / height)
                yield from (labels[x, y] for x in across if (x, y) in labels)
