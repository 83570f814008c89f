"""Draws a track as boxes to tick, with a key to the boxes that have an effect."""

from __future__ import annotations

from collections.abc import Mapping

from ruledsl.book.pictures.canvas import ACCENT, GREY, INK, LEADING, MARGIN, PAPER, SHADE, XY, Canvas, Drawing

MAX_BOXES = 100

_SIDE, _GAP, _KEY_SIDE = 15.0, 2.5, 11.0
_PITCH = _SIDE + _GAP
_MIN_NAME_WIDTH = 45.0


def with_key(effects: Mapping[int, str], width: float) -> Drawing:
    canvas = Canvas(width)
    top = _boxes(canvas, MARGIN, effects) + _GAP
    for count, effect in effects.items():
        _box(canvas, (MARGIN, top), _KEY_SIDE, count, effects)
        canvas.centred((MARGIN + _KEY_SIDE / 2, top + _KEY_SIDE / 2), str(count), 7 if count < 100 else 6)
        top += max(canvas.paragraph((MARGIN + _SIDE, top + 0.5), effect), LEADING) + 3.5
    return canvas.finished(top)


def blank_rows(effects: Mapping[int, str], width: float, copies: int) -> Drawing:
    """The boxes for several pieces, each with a line for its name if there is room. A long track has one copy."""
    canvas, top = Canvas(width), MARGIN
    end = MARGIN + max(effects) * _PITCH + _GAP
    for _ in range(copies if max(effects) <= _boxes_per_row(width) else 1):
        if width - end >= _MIN_NAME_WIDTH:
            canvas.line([(end, top + _SIDE), (width - MARGIN, top + _SIDE)], GREY)
        top = _boxes(canvas, top, effects, 8.2)
    return canvas.finished(top, cropped=False)


def _boxes_per_row(width: float) -> int:
    return int((width - 2 * MARGIN + _GAP) // _PITCH)


def _boxes(canvas: Canvas, top: float, effects: Mapping[int, str], size: float = 6.5) -> float:
    """A track that wraps has a multiple of five boxes in each row. Returns the bottom of the last row."""
    last, fitting = max(effects), _boxes_per_row(canvas.width)
    in_a_row = last if last <= fitting else fitting // 5 * 5
    for index in range(last):
        row, column = divmod(index, in_a_row)
        at = MARGIN + column * _PITCH, top + row * _PITCH
        _box(canvas, at, _SIDE, index + 1, effects)
        canvas.add("text", str(index + 1), x=at[0] + 1.8, y=at[1] + size + 0.3, font_size=size)
    return top + -(-last // in_a_row) * _PITCH


def _box(canvas: Canvas, at: XY, side: float, count: int, effects: Mapping[int, str]) -> None:
    is_last = count == max(effects)
    canvas.box(at, side, SHADE if count in effects else PAPER, ACCENT if is_last else INK, 1.4 if is_last else 0.6)
