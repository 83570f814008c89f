"""Places things on pages. Lengths are in millimetres, from the top left corner of the paper."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TypeVar

from attrs import frozen

from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps.geometry import Box

T = TypeVar("T")

MARGINS = 10.0, 16.0  # at the sides; at the top and bottom, which hold the page's title and the scale check
GUTTER = 8.0  # between blocks, for their crop marks
_GAP = 3.0  # between things that are cut out one by one


def room(page: XY) -> Box:
    return Box(0, 0, *page).grown(-MARGINS[0], -MARGINS[1])


def mirrored(box: Box, page: XY) -> Box:
    """Where it lies on the other side of a sheet that is turned on its long edge."""
    return box._replace(left=page[0] - box.right, right=page[0] - box.left)


def blocks(groups: Iterable[Sequence[T]], size: XY, page: XY) -> list[list[list[tuple[Box, T]]]]:
    """Pages of blocks of things that touch, so that one cut serves two. Each group starts a block."""
    inside, (width, height) = room(page), size
    across = _fitting(inside.width, width)
    left, top = (page[0] - across * width) / 2, math.inf
    pages: list[list[list[tuple[Box, T]]]] = []
    for group in groups:
        while group:
            if top + height > inside.bottom + 1e-9:
                pages.append([])
                top = inside.top
            count = across * _fitting(inside.bottom - top, height)
            corners = ((left + at % across * width, top + at // across * height) for at in range(count))
            block = [(Box(x, y, x + width, y + height), e) for (x, y), e in zip(corners, group, strict=False)]
            pages[-1].append(block)
            group, top = group[count:], block[-1][0].bottom + GUTTER
    return pages


def _fitting(length: float, each: float) -> int:
    return math.floor(length / each + 1e-9)


def fits(size: XY, page: XY) -> bool:
    return size[0] <= room(page).width and size[1] <= room(page).height


def packed(things: Iterable[tuple[XY, T]], page: XY) -> list[list[tuple[Box, T]]]:
    """Each goes on the first page with room, as high and then as far left as it can, beside or under another."""
    inside = room(page)
    pages: list[list[tuple[Box, T]]] = []
    full: dict[XY, int] = {}  # for each size, the first page that may have room
    for size, thing in things:
        for at in range(full.get(size, 0), len(pages) + 1):
            pages += [[]] if at == len(pages) else []
            taken = [box for box, _ in pages[at]]
            lefts = sorted({inside.left, *(each.right + _GAP for each in taken)})
            tops = sorted({inside.top, *(each.bottom + _GAP for each in taken)})
            boxes = (Box(x, y, x + size[0], y + size[1]) for y, x in product(tops, lefts))
            free = (e for e in boxes if inside.grown(1e-9).has(e[2:]) and not any(map(e.grown(_GAP / 2).meets, taken)))
            if box := next(free, None):
                pages[at].append((box, thing))
                full[size] = at
                break
    return pages


@frozen
class Tiling:
    """A picture, cut into equal tiles that each repeat a strip of the next."""

    page: XY
    across: int
    down: int
    size: XY
    overlap: float

    @property
    def count(self) -> int:
        return self.across * self.down

    def tiles(self) -> Iterator[Box]:
        """Row by row, measured on the picture."""
        for row, column in product(range(self.down), range(self.across)):
            x, y = column * (self.size[0] - self.overlap), row * (self.size[1] - self.overlap)
            yield Box(x, y, x + self.size[0], y + self.size[1])


def tiling(picture: XY, page: XY, overlap: float) -> Tiling:
    """On upright pages, unless it takes fewer that lie on their sides."""

    def on(page: XY) -> Tiling:
        rooms = room(page).width, room(page).height
        across, down = (
            max(math.ceil((whole - overlap) / (most - overlap) - 1e-9), 1)
            for whole, most in zip(picture, rooms, strict=True)
        )
        size = (picture[0] + (across - 1) * overlap) / across, (picture[1] + (down - 1) * overlap) / down
        return Tiling(page, across, down, size, overlap)

    return min(on(page), on(page[::-1]), key=lambda each: each.count)
