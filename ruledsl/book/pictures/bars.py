"""A bar chart: a label, a bar and its figure on each line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruledsl.book.pictures.canvas import ACCENT, GREY, LEADING, MARGIN, SIZE, Canvas, Drawing, extent, wrapped

MOST_BARS = 40  # more would not fit a page

_THICKNESS, _GAP = 7.5, 4.0


class Bar(NamedTuple):
    """`length` is from 0 to 1."""

    label: str
    length: float
    figure: str


def draw(heading: str, bars: Sequence[Bar], width: float) -> Drawing:
    """`heading` says what the labels are."""
    canvas = Canvas(width)
    start = MARGIN + min(max(extent(each.label) for each in bars) + 1, width * 0.4) + _GAP
    room = width - MARGIN - start - _GAP - max(extent(each.figure) for each in bars)
    top = first = MARGIN + (canvas.paragraph((MARGIN, MARGIN), heading, font_style="italic") + 2 if heading else 0)
    for bar in bars:
        lines = wrapped(bar.label, start - _GAP - MARGIN)
        for index, line in enumerate(lines):
            canvas.add("text", line, x=start - _GAP, y=top + SIZE + index * LEADING, text_anchor="end")
        length = room * bar.length
        canvas.add("rect", x=start, y=top + 2, width=length, height=_THICKNESS, fill=ACCENT)
        canvas.add("text", bar.figure, x=start + length + _GAP, y=top + SIZE)
        top += max(len(lines), 1) * LEADING + 1.5
    canvas.line([(start, first), (start, top)], GREY)
    return canvas.finished(top + MARGIN, cropped=False)
