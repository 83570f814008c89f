"""Draws maps and scenery at their true size, with the book's own drawing code."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import combinations

from attrs import frozen

from ruledsl import limits
from ruledsl.book.kit import paging
from ruledsl.book.kit.components import Board, Scenery
from ruledsl.book.kit.sizes import POINTS, KitError, Sizes
from ruledsl.book.pictures.canvas import ACCENT, XY, Canvas
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps import key, plans, tables
from ruledsl.book.pictures.maps.boards import FAINT, BoardView
from ruledsl.book.pictures.maps.features import Ground, ground
from ruledsl.book.pictures.maps.geometry import Box, View
from ruledsl.book.pictures.maps.looks import Palette
from ruledsl.book.pictures.maps.plans import AreaPlan, Plan
from ruledsl.model import types as ty
from ruledsl.prose.scope import Scope

# The width of a space that holds one counter, in counters. The largest upright square in a hex is √3 − 1 of its width.
_HEX, _SQUARE, _AREA = 1 / (math.sqrt(3) - 1), 1.25, 2.75
_ROOMIEST, _ROOMIEST_AREA = 2.5, 4.0
_BETWEEN_AREAS = "#e9eddf"
# A space is drawn this many points wide and then enlarged, so that its labels and lines grow with it.
_DRAWN, _DRAWN_AREA = 50.0, 72.0
_CLOSEST = 1.55  # between the middles of two areas, in their own width
_RIM = 2.0  # round a map, in millimetres
_LABEL_HEIGHT = 0.39  # above the middle of a space, in its own width
_CLEAR = 4.5  # from the middle of a label to a cut or a cross, in millimetres
_NUDGES = sorted(range(-8, 9), key=abs)
_DRAWN_SCENERY = 0.6  # its patterns are enlarged likewise
SCENERY_RIM = 0.5  # room for the width of its outline


@frozen(slots=False)
class TrueMap:
    scope: Scope
    palette: Palette
    board: Board
    sizes: Sizes
    page: XY

    @cached_property
    def _plan(self) -> Plan:
        """Areas are drawn closer than in the book, since here they must hold counters and not be read as a diagram."""
        assert self.scope.ruleset.board
        plan = plans.plan(self.scope.ruleset.board, self.board.map)
        if not isinstance(plan, AreaPlan):
            return plan
        closest = min((math.dist(*pair) for pair in combinations(plan.centres.values(), 2)), default=0)
        share = _CLOSEST / max(closest, _CLOSEST)
        return AreaPlan({area: (x * share, y * share) for area, (x, y) in plan.centres.items()}, plan.borders)

    @cached_property
    def _ground(self) -> Ground:
        return ground(self.board.map)

    @cached_property
    def space(self) -> float:
        """The width of a space, from one side to the opposite one. Unless it is given, it is the least that holds a
        counter, and then grows into the paper that areas take anyway, or that a grid takes if that is one page."""
        counter, noun, box = self.sizes.counter, self.scope.space, self._plan.box
        if self.sizes.space:
            if self.sizes.space < counter:
                raise KitError(
                    f"A counter of {counter:g} mm does not fit a space of {self.sizes.space:g} mm. "
                    "Give a larger `--hex-size` or a smaller `--counter-size`."
                )
            return self.sizes.space
        least = math.ceil(counter * {ty.HEXES: _HEX, "square": _SQUARE}.get(noun, _AREA))

        def pages(space: int) -> int:
            size = box.width * space + 2 * _RIM, box.height * space + 2 * _RIM
            return paging.tiling(size, self.page, self.sizes.overlap).count

        most, allowed = (_ROOMIEST_AREA, pages(least)) if isinstance(self._plan, AreaPlan) else (_ROOMIEST, 1)
        return max((each for each in range(least, int(counter * most) + 1) if pages(each) <= allowed), default=least)

    def _tiling(self, box: Box) -> paging.Tiling:
        return paging.tiling((box.width * self.space, box.height * self.space), self.page, self.sizes.overlap)

    @cached_property
    def _labels(self) -> tuple[set[float], set[float]]:
        """How far across and how far down the picture the labels of a grid are."""
        box = self._plan.box.grown(_RIM / self.space)
        centres = () if isinstance(self._plan, AreaPlan) else self._plan.centres.values()
        across = {(x - box.left) * self.space for x, _ in centres}
        return across, {(y - _LABEL_HEIGHT - box.top) * self.space for _, y in centres}

    def _clearance(self, axis: int, level: float) -> float:
        return min([_CLEAR, *(abs(level - each) for each in self._labels[axis])])

    def crosses(self, tile: Box) -> list[list[float]]:
        """How far along a tile's level seams the crosses are, and along its upright ones. They avoid labels."""

        def clearest(axis: int, usual: float) -> float:
            return max((usual + each for each in _NUDGES), key=lambda each: self._clearance(axis, tile[axis] + each))

        return [
            [clearest(axis, share * length) for share in (0.2, 0.8)] for axis, length in enumerate(self.tiling.size)
        ]

    @cached_property
    def _box(self) -> Box:
        """A grid gets a little more margin on the right and below, if that keeps the cuts off its labels."""
        box = self._plan.box.grown(_RIM / self.space)
        usual, overlap = self._tiling(box), self.sizes.overlap

        def padded(axis: int, margin: float) -> Box:
            return box._replace(right=box.right + margin) if axis == 0 else box._replace(bottom=box.bottom + margin)

        def clearance(axis: int, margin: float) -> float:
            own = self._tiling(padded(axis, margin))
            if (own.page, own.across, own.down) != (usual.page, usual.across, usual.down):
                return -1
            cuts = (at * (own.size[axis] - overlap) + overlap / 2 for at in range(1, (own.across, own.down)[axis]))
            return min((self._clearance(axis, each) for each in cuts), default=0)

        for axis in (0, 1) if usual.count <= limits.KIT_TILES else ():
            box = padded(axis, max((each / 20 for each in range(21)), key=partial(clearance, axis)))
        return box

    @cached_property
    def tiling(self) -> paging.Tiling:
        found = self._tiling(self._box)
        if (count := found.count) > limits.KIT_TILES:
            raise KitError(
                f"With spaces of {self.space:g} mm the map would take {count:,} pages, and the limit is "
                f"{limits.KIT_TILES}. Give a smaller `--hex-size`, or larger `--paper`."
            )
        return found

    def _view(self, view: View) -> BoardView:
        return BoardView(self.scope, self.palette, self.board.map, self._plan, self._ground, view)

    def _draw(self, canvas: Canvas, view: BoardView) -> None:
        """Areas lie on a tinted board, which shows where the map ends."""
        if isinstance(self._plan, AreaPlan):
            canvas.path([view.view.line(self._plan.box.outline)], fill=_BETWEEN_AREAS, stroke=FAINT, stroke_width=0.9)
        view.draw(canvas)

    def tiles(self) -> Iterator[str]:
        """Each is drawn well past its edges and then cut, so that a name on a seam is the same on both sides of it."""
        scale = _DRAWN_AREA if isinstance(self._plan, AreaPlan) else _DRAWN
        for tile in self.tiling.tiles():
            box = Box(*(self._box[at % 2] + each / self.space for at, each in enumerate(tile)))
            canvas, drawn = Canvas(box.width * scale), box.grown(3).cut_to(self._box)
            view = self._view(View(drawn, scale, ((drawn.left - box.left) * scale, (drawn.top - box.top) * scale)))
            self._draw(canvas, view)
            view.write(canvas)
            yield canvas.finished(box.height * scale, cropped=False).svg

    def assembly(self, width: float, height: float) -> str:
        """The whole map in small, with the outline and number of each tile."""
        scale = min((width - 2) / self._box.width, (height - 2) / self._box.height)
        canvas, view = Canvas(width), View(self._box, scale, ((width - self._box.width * scale) / 2, 1))
        self._draw(canvas, self._view(view))
        for number, tile in enumerate(self.tiling.tiles(), 1):
            box = Box(*(view.origin[at % 2] + each * scale / self.space for at, each in enumerate(tile)))
            canvas.path([box.outline], stroke=ACCENT, stroke_width=0.9, fill=ACCENT, fill_opacity=0.05)
            canvas.plate(box.middle, str(number), min(20, box.width / 3), font_weight="bold")
        return canvas.finished(self._box.height * scale + 2, cropped=False).svg

    def legend(self, width: float) -> tuple[str, float] | None:
        """The key to the map's terrain, and its height."""
        canvas = Canvas(width)
        if not (entries := list(self._view(View(self._box, _DRAWN)).key())):
            return None
        height = key.draw(canvas, entries, 2)
        return canvas.finished(height, cropped=False).svg, height


def scenery(piece: Scenery, *, is_turned: bool) -> str:
    """Its picture is `SCENERY_RIM` larger than its outline all round."""
    scale = POINTS * _DRAWN_SCENERY
    corners = [(y, -x) if is_turned else (x, y) for x, y in piece.outline]
    box = geo.bounds(corners).grown(SCENERY_RIM)
    canvas = Canvas(box.width * scale)
    tables.cover(canvas, View(box, scale).line(corners), piece.looks)
    return canvas.finished(box.height * scale, cropped=False).svg
