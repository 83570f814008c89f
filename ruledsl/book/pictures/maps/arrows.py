"""Draws the arrow of a move."""

from __future__ import annotations

from attrs import frozen

from ruledsl.book.pictures.canvas import PAPER, Canvas
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.geometry import Line


@frozen
class Arrow:
    """It is sized for spaces of this `width`. It is dashed unless the move is `made`, and has no head if `barred`."""

    line: Line
    colour: str
    width: float
    made: bool
    barred: bool

    @property
    def _head(self) -> float:
        return min(max(3, self.width * 0.16), geo.length(self.line))

    @property
    def _weight(self) -> float:
        return max(0.9, self.width * 0.04)

    @property
    def end(self) -> Line:
        """Its bar, or the outline of its head."""
        tip, ahead = self.line[-1], geo.heading(*self.line[-2:])
        aside, neck = geo.right_of(ahead), geo.shifted(tip, ahead, -self._head)
        if self.barred:
            return [geo.shifted(tip, aside, self._head * way) for way in (0.9, -0.9)]
        return geo.closed([tip, *(geo.shifted(neck, aside, self._head * way) for way in (0.45, -0.45))])

    def draw(self, canvas: Canvas, *, with_bar: bool) -> None:
        shaft = geo.trimmed(self.line, 0, 0 if self.barred else self._head * 0.9)
        self._rim(canvas, [shaft, self.end] if with_bar or not self.barred else [shaft])
        canvas.line(shaft, self.colour, self._weight, "none" if self.made else "2.2 1.5")
        if not self.barred:
            canvas.polygon(self.end[:-1], self.colour if self.made else PAPER, self.colour, 0.6)
        elif with_bar:
            canvas.line(self.end, self.colour, self._weight * 1.5)

    def draw_bar(self, canvas: Canvas) -> None:
        self._rim(canvas, [self.end])
        canvas.line(self.end, self.colour, self._weight * 1.5)

    def _rim(self, canvas: Canvas, lines: list[Line]) -> None:
        """This parts it from any road that it follows."""
        canvas.path(
            lines, stroke=PAPER, stroke_width=self._weight + 1.5, stroke_linejoin="round", stroke_linecap="round"
        )
