"""Straight lines on a grid, from the centre of one space to that of another. They are exact, and never sampled.

A space that the line meets has corners on both sides of it, two corners on it, or one. So the line crosses it, runs
along its side, or touches its corner.
"""

from __future__ import annotations

from functools import lru_cache as _lru_cache
from typing import Literal, NamedTuple

from ruledsl.runtime.grids import _LAYOUTS, _Grid, _Pair

_Contact = Literal["between", "alongside", "at corners", "left of", "right of", "crossed", "along"]


class _Met(NamedTuple):
    """A space that a line meets, by its offset from the start. `sides` has, for each of its corners in turn, a number
    that is below 0 on the line's left, and above 0 on its right."""

    progress: int
    offset: _Pair
    sides: tuple[int, ...]


@_lru_cache(maxsize=1 << 12)
def _trace(layout_name: str, end: _Pair) -> dict[_Contact, list[tuple[_Pair, ...]]]:
    """What a line from (0, 0) meets, in order: each space as its offset, and each edge as those of its two spaces."""
    layout = _LAYOUTS[layout_name]
    (x, y), (across, down) = end, layout.scale
    length = across * x * x + down * y * y

    def meeting(offset: _Pair) -> _Met:
        sides = tuple(x * (offset[1] + dy) - y * (offset[0] + dx) for dx, dy in layout.corners)
        return _Met(across * x * offset[0] + down * y * offset[1], offset, sides)

    met, seen = [meeting((0, 0))], {(0, 0)}
    for _, (at_x, at_y), _ in met:
        for offset in {(at_x + dx, at_y + dy) for dx, dy in layout.steps.values()} - seen:
            seen.add(offset)
            if min((near := meeting(offset)).sides) <= 0 <= max(near.sides) and 0 < near.progress < length:
                met.append(near)
    found: dict[_Contact, list[tuple[_Pair, ...]]] = {}
    for progress, offset, sides in sorted(met) if length else ():
        contacts: list[_Contact] = ["between"] if progress else []
        if not min(sides) < 0 < max(sides):
            contacts = ["alongside" if sides.count(0) == 2 else "at corners", "right of" if max(sides) else "left of"]
        for contact in contacts:
            found.setdefault(contact, []).append((offset,))
        for first, second, one, other in _sides_of(layout.corners, sides):
            beyond = offset[0] + first[0] + second[0], offset[1] + first[1] + second[1]
            if one < 0 < other:  # the corners go clockwise, so this is the side by which the line leaves
                found.setdefault("crossed", []).append((offset, beyond))
            elif one == other == 0 and offset < beyond:
                found.setdefault("along", []).append((offset, beyond))
    return found


def _sides_of(corners: tuple[_Pair, ...], sides: tuple[int, ...]) -> list[tuple[_Pair, _Pair, int, int]]:
    return [(corners[at - 1], corners[at], sides[at - 1], sides[at]) for at in range(len(corners))]


def _on_line(grid: _Grid, contact: _Contact, start: str, end: str) -> list[str]:
    """The spaces or edges of the map that the line meets in this way, from its start on, without its ends."""
    (x, y), (end_x, end_y) = grid.centres[start], grid.centres[end]
    found = []
    for offsets in _trace(grid.name, (end_x - x, end_y - y)).get(contact, ()):
        first, *second = (grid.labels.get((x + dx, y + dy), "") for dx, dy in offsets)
        if label := first and (grid.edge(first, *second) if second else first):
            found.append(label)
    return found
