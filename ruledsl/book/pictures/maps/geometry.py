"""Boxes, views and lines. In all of them y runs down the page."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ruledsl.book.pictures.canvas import XY

Line = Sequence[XY]
_Node = TypeVar("_Node")


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> XY:
        return between(self[:2], self[2:])

    @property
    def outline(self) -> Line:
        return closed([self[:2], (self.right, self.top), self[2:], (self.left, self.bottom)])

    def grown(self, across: float, down: float | None = None) -> Box:
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def cut_to(self, other: Box) -> Box:
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def has(self, point: XY) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    def nearest(self, point: XY) -> XY:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)

    def meets(self, other: Box) -> bool:
        shared = self.cut_to(other)
        return shared.width >= 0 and shared.height >= 0


def bounds(points: Iterable[XY]) -> Box:
    across, down = zip(*points, strict=True)
    return Box(min(across), min(down), max(across), max(down))


class View(NamedTuple):
    """The part `box` of a map, at `scale` points to its unit, with its top left corner at `origin` on the canvas."""

    box: Box
    scale: float
    origin: XY = (0, 0)

    def at(self, point: XY) -> XY:
        x, y = self.origin
        return x + (point[0] - self.box.left) * self.scale, y + (point[1] - self.box.top) * self.scale

    def line(self, points: Iterable[XY]) -> Line:
        return list(map(self.at, points))

    @property
    def frame(self) -> Box:
        return Box(*self.origin, *self.at(self.box[2:]))


def between(start: XY, end: XY, share: float = 0.5) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def shifted(point: XY, step: XY, times: float = 1) -> XY:
    return point[0] + step[0] * times, point[1] + step[1] * times


def heading(start: XY, end: XY) -> XY:
    """A step of length 1, or none if they are the same."""
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def compass(degrees: float) -> XY:
    """A step of length 1, clockwise from the top."""
    return math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))


def right_of(step: XY) -> XY:
    return -step[1], step[0]


def closed(corners: Line) -> Line:
    return [*corners, corners[0]]


def regular(at: XY, radius: float, count: int = 36, turn: float = 0) -> Line:
    """A closed polygon with its first corner in the direction `turn`. With many corners it serves as a circle."""
    return closed([shifted(at, compass(turn + 360 * corner / count), radius) for corner in range(count)])


def length(line: Line) -> float:
    return math.fsum(math.dist(*each) for each in pairwise(line))


def thickness(outline: Line) -> float:
    """Across a regular shape or a rectangle, the narrowest way."""
    middle = bounds(outline).middle
    return 2 * min(math.dist(middle, between(*side)) for side in pairwise(outline))


def stations(line: Line, count: int) -> Iterator[tuple[XY, XY]]:
    """The middle of each of `count` equal parts of a line, and the heading there."""
    spacing = length(line) / count
    ahead = spacing / 2
    for start, end in pairwise(line):
        span = math.dist(start, end)
        while ahead < span:
            yield between(start, end, ahead / span), heading(start, end)
            ahead += spacing
        ahead -= span


def trimmed(line: Line, start: float, end: float) -> Line:
    """Shorter by so much at each end, but never by more than three quarters."""
    share = min(1, 0.75 * length(line) / (start + end)) if start + end else 0
    for cut in (start * share, end * share):
        while line[2:] and cut >= math.dist(line[0], line[1]):
            cut, line = cut - math.dist(line[0], line[1]), line[1:]
        line = [*line[:0:-1], shifted(line[0], heading(line[0], line[1]), cut)]
    return line


def rounded(line: Line, share: float) -> Line:
    """Each bend becomes a curve that takes this share of the straight on either side. A loop stays closed."""
    is_loop = line[0] == line[-1]
    corners = [line[-2], *line] if is_loop else line
    curves = [
        between(between(corner, before, share * (1 - part)), between(corner, after, share * part), part)
        for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False)
        for part in (0, 0.25, 0.5, 0.75, 1)
    ]
    return closed(curves) if is_loop else [line[0], *curves, line[-1]]


def inset(line: Line, distance: float) -> Line:
    """The line that runs at this distance on the right of it, which is inside a clockwise loop."""
    normals = [right_of(heading(*each)) for each in pairwise(line)]
    first, last = (normals[-1], normals[0]) if line[0] == line[-1] else (normals[0], normals[-1])
    return [
        shifted(point, shifted(before, after), distance / max(1 + before[0] * after[0] + before[1] * after[1], 0.3))
        for point, before, after in zip(line, [first, *normals], [*normals, last], strict=True)
    ]


def _links(pairs: Iterable[tuple[_Node, _Node]]) -> dict[_Node, list[_Node]]:
    links: dict[_Node, list[_Node]] = {}
    for first, second in pairs:
        links.setdefault(first, []).append(second)
        links.setdefault(second, []).append(first)
    return links


def chains(pairs: Iterable[tuple[_Node, _Node]]) -> Iterator[list[_Node]]:
    """The pairs, joined end to end. A chain ends at a loose end or a junction, or else is a loop."""
    links = _links(pairs)
    stops = {node for node, others in links.items() if len(others) != 2}
    for start in sorted(links, key=lambda node: node not in stops):
        while links[start]:
            chain = [start]
            while links[chain[-1]] and not (chain[1:] and chain[-1] in stops):
                chain.append(links[chain[-1]].pop(0))
                links[chain[-1]].remove(chain[-2])
            yield chain


def networks(pairs: Iterable[tuple[_Node, _Node]]) -> int:
    """Into how many unconnected parts the pairs fall."""
    links, count = _links(pairs), 0
    while links:
        count, pending = count + 1, links.popitem()[1]
        while pending:
            pending += links.pop(pending.pop(), ())
    return count
