"""Draws a bar chart: a label, a bar and its value on each line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruledsl.book.pictures.canvas import ACCENT, FONT_SIZE, GREY, LEADING, MARGIN, Canvas, Drawing, width_of, wrapped

MAX_BARS = 40  # more would not fit a page

_THICKNESS, _GAP = 7.5, 4.0


class Bar(NamedTuple):
    """`length` is from 0 to 1."""

    label: str
    length: float
    value: str


def draw(heading: str, bars: Sequence[Bar], width: float) -> Drawing:
    """`heading` says what the labels are."""
    canvas = Canvas(width)
    start = MARGIN + min(max(width_of(each.label) for each in bars) + 1, width * 0.4) + _GAP
    max_length = width - MARGIN - start - _GAP - max(width_of(each.value) for each in bars)
    top = first = MARGIN + (canvas.paragraph((MARGIN, MARGIN), heading, font_style="italic") + 2 if heading else 0)
    for bar in bars:
        lines = wrapped(bar.label, start - _GAP - MARGIN)
        for index, line in enumerate(lines):
            canvas.add("text", line, x=start - _GAP, y=top + FONT_SIZE + index * LEADING, text_anchor="end")
        length = max_length * bar.length
        canvas.add("rect", x=start, y=top + 2, width=length, height=_THICKNESS, fill=ACCENT)
        canvas.add("text", bar.value, x=start + length + _GAP, y=top + FONT_SIZE)
        top += max(len(lines), 1) * LEADING + 1.5
    canvas.line([(start, first), (start, top)], GREY)
    return canvas.finished(top + MARGIN, cropped=False)
