"""Lays out a key: a small picture and a few words for each thing on the map."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ruledsl.book.pictures.canvas import FONT_SIZE, LEADING, MARGIN, XY, Canvas, width_of, wrapped

SWATCH = 18.0, 12.0
_SIZE, _GAP, _GUTTER, _WIDEST = 8.0, 4.0, 8.0, 150.0


class Entry(NamedTuple):
    """`swatch` draws about the point that it is given."""

    swatch: Callable[[Canvas, XY], None]
    text: str


def draw(canvas: Canvas, entries: Sequence[Entry], top: float) -> float:
    """Sets them row by row. A long entry takes several columns. Returns the bottom of the last."""
    room, indent = canvas.width - 2 * MARGIN + _GUTTER, SWATCH[0] + _GAP
    widths = [indent + width_of(each.text, _SIZE) + _GUTTER for each in entries]
    usual = sorted(widths)[len(widths) * 2 // 3] if widths else room
    columns = max(int(room // min(usual, _WIDEST)), 1)
    column, bottom = 0, top
    for entry, width in zip(entries, widths, strict=True):
        taken = min(-int(-width // (room / columns)), columns)
        if column + taken > columns:
            column, top = 0, bottom
        left = MARGIN + column * room / columns
        entry.swatch(canvas, (left + SWATCH[0] / 2, top + SWATCH[1] / 2))
        lines = wrapped(entry.text, (room - indent - _GUTTER) * (FONT_SIZE / _SIZE))
        for index, line in enumerate(lines):
            canvas.add("text", line, x=left + indent, y=top + 8.6 + index * LEADING, font_size=_SIZE)
        column, bottom = column + taken, max(bottom, top + SWATCH[1] + 3 + (len(lines) - 1) * LEADING)
    return bottom
