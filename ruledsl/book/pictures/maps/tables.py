"""Draws a view of a table: its zones, the pieces that have shapes, and a squared ground to measure by."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import count, product

from attrs import frozen

from ruledsl.book.pictures.canvas import XY, Canvas, width_of
from ruledsl.book.pictures.maps import colours, counters, strokes, symbols, words
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.boards import FAINT, LAND, RULING, region_colour, region_line, region_swatch, swatch_box
from ruledsl.book.pictures.maps.features import Feature
from ruledsl.book.pictures.maps.geometry import Box, Line, View
from ruledsl.book.pictures.maps.key import SWATCH, Entry
from ruledsl.book.pictures.maps.looks import Livery, Look, Palette
from ruledsl.book.pictures.maps.pieces import Piece, outline
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.constants import number_of
from ruledsl.model.expressions import Constant
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.scope import Scope

_SQUARING = "#ddd6c2"
_LEAST_SQUARE, _NAME_SIZE, _TILE, _LINE = 26.0, 7.5, 17.0, 2.1  # in points
_NUDGE = 4.0
# The shortest first. A move across counts double, since a name reads best in line with the middle of its shape.
_NUDGES = sorted(product(range(-10, 11), range(-10, 11)), key=lambda step: 4 * step[0] ** 2 + step[1] ** 2)


def extent(ruleset: Ruleset, map: Map) -> Box:
    assert ruleset.tabletop
    width, depth = (float(number_of(e) or 0) for e in map.size or (ruleset.tabletop.width, ruleset.tabletop.depth))
    return Box(0, -depth, width, 0)


@frozen(slots=False)
class TableView:
    """Names keep clear of the boxes in `taken`, where they can."""

    scope: Scope
    palette: Palette
    map: Map
    pieces: Mapping[str, Piece]
    view: View
    taken: Sequence[Box] = ()

    @cached_property
    def _box(self) -> Box:
        return extent(self.scope.ruleset, self.map)

    @cached_property
    def step(self) -> int:
        """The side of a square. Inches go by sixes and feet."""
        starts = (1, 2, 3, 6, 12, 24, 48) if self.scope.ruleset.lengths.unit == "in" else (1, 2, 5)
        steps: Iterator[int] = (each * 10**power for power in count() for each in starts)
        return next(each for each in steps if each * self.view.scale >= _LEAST_SQUARE)

    def rulings(self) -> tuple[list[int], list[int]]:
        """The lines in view, by their distances from the west edge and from the south edge."""
        box = self.view.box.cut_to(self._box)
        ends = (box.left, box.right), (-box.bottom, -box.top)
        across, up = (
            [at * self.step for at in range(math.ceil(a / self.step), math.floor(b / self.step) + 1)] for a, b in ends
        )
        return across, up

    @property
    def size(self) -> tuple[str, str]:
        """Its width and depth, in words."""
        table = self.scope.ruleset.tabletop
        assert table
        width, depth = self.map.size or (table.width, table.depth)
        return words.amount(self.scope, width), words.amount(self.scope, depth)

    def length(self, size: int) -> str:
        return words.amount(self.scope, Constant(ty.A_LENGTH, size))

    @cached_property
    def _zones(self) -> list[tuple[int, str, Line]]:
        found = ((at, name, outline(shape.value)) for at, (name, shape) in enumerate(self.map.landmarks))
        return [(at, name, self.view.line(line)) for at, name, line in found if geo.bounds(line).meets(self.view.box)]

    @cached_property
    def _scenery(self) -> list[tuple[Piece, Line, list[Feature]]]:
        """The largest first, so that none is hidden."""
        shapes = ((each, line) for each in self.pieces.values() if each.has_shape and (line := each.outline))
        found = [
            (each, self.view.line(line), self.palette.of_piece(each.kind.name, (f for f, _ in each.features())))
            for each, line in shapes
            if geo.bounds(line).meets(self.view.box)
        ]
        return sorted(found, key=lambda each: -round(geo.bounds(each[1]).width * geo.bounds(each[1]).height))

    def draw(self, canvas: Canvas) -> None:
        """All but the words, which `write` adds over whatever else is drawn."""
        box, view, (across, up) = self._box, self.view, self.rulings()
        canvas.path([view.line(box.outline)], fill=LAND)
        lines: list[Line] = [*([(x, box.top), (x, 0)] for x in across), *([(0, -y), (box.right, -y)] for y in up)]
        canvas.path(map(view.line, lines), stroke=_SQUARING, stroke_width=0.5)
        canvas.path([view.line(box.outline)], stroke=RULING, stroke_width=1)  # paler than any arrow
        for index, _, line in self._zones:
            canvas.path([line], fill=region_colour(index), fill_opacity=0.08)
            region_line(canvas, [_seen(line)], index, 1.1)
        for piece, line, features in self._scenery:
            side = piece.side(self.pieces)
            looks = [self.palette.looks[each] for each in features]
            cover(canvas, _seen(line), looks)
            if side:
                _rim(canvas, _seen(line), self.palette.liveries[side])

    def write(self, canvas: Canvas) -> None:
        """A name that would hide much of its shape stands under it, and a zone's is in its top left corner.
        No name covers a narrow shape. A zone that has no room for its name goes without, since the key has it."""
        frame, shapes = self.view.frame, (geo.bounds(line) for _, line, _ in self._scenery)
        taken = [*self.taken, *(each.grown(1) for each in shapes if min(each.width, each.height) < 2 * _NAME_SIZE)]

        def name(wanted: XY, text: str, shape: Box, *, is_needed: bool = True, **style: str) -> XY:
            size = min(_NAME_SIZE, frame.width * 0.9 / width_of(text, 1.05))
            half = width_of(text, size) * 0.53, size * 0.53
            plate = _clear_place(Box(*wanted, *wanted).grown(*half), shape, frame, taken)
            if is_needed or not any(map(plate.meets, taken)):
                taken.append(plate)
                canvas.plate(plate.middle, text, size, **style)
            return plate.middle

        for _, zone, line in self._zones:
            box, text = geo.bounds(line).cut_to(frame), words.title(self.scope, zone)
            is_boxy = len(line) == 5 and box.width > width_of(text) + 10
            x = box.left + 4 + width_of(text, _NAME_SIZE) / 2 if is_boxy else box.middle[0]
            name((x, box.top + _NAME_SIZE), text, box, is_needed=False, font_style="italic")
        for place, (piece, line, _) in enumerate(self._scenery):
            if _is_fixture(line, [larger for _, larger, _ in self._scenery[:place]]) and not list(piece.features()):
                continue
            box, text = geo.bounds(line).cut_to(frame), words.title(self.scope, piece.name)
            values = [(f.attribute, value) for f, value in piece.features() if f.sort == "value" and f.attribute]
            is_small = box.width < width_of(text, _NAME_SIZE) * 1.4 or box.height < 5 * _NAME_SIZE or len(line) == 2
            x, y = box.middle[0], box.bottom + _NAME_SIZE * 0.8 if is_small else box.middle[1]
            x, y = name((x, y), text, box, font_weight="bold")
            for row, (attribute, value) in enumerate(values, 1):
                setting = words.setting(self.scope, attribute, words.amount(self.scope, value))
                name((x, y + row * (_NAME_SIZE + 0.5)), setting, box)

    def key(self) -> Iterator[Entry]:
        """Only what is in view."""
        shown = {feature for _, _, features in self._scenery for feature in features}
        for feature, look in self.palette.looks.items():
            if feature in shown:
                yield Entry(partial(_swatch, look), words.meaning(self.scope, feature))
        for piece, _, _ in self._scenery:
            if side := piece.side(self.pieces):
                text = words.titled(self.scope, piece.name, self.scope.voice.name(side))
                yield Entry(partial(_rim_swatch, self.palette.liveries[side]), text)
        for index, name, _ in self._zones:
            yield Entry(partial(region_swatch, index), words.title(self.scope, name))
        yield Entry(_square, self.scope.voice.label("map square", "Squares of {length}", length=self.length(self.step)))


def _is_fixture(line: Line, larger: Sequence[Line]) -> bool:
    """A sliver on a larger shape, such as a hatch. Its name would hide both, and the key has its kind."""
    box = geo.bounds(line)
    is_sliver = min(box.width, box.height) < _NAME_SIZE and max(box.width, box.height) < 8 * _NAME_SIZE
    return is_sliver and any(
        box.meets(each) and each.width * each.height > 4 * box.width * box.height for each in map(geo.bounds, larger)
    )


def _clear_place(wanted: Box, shape: Box, frame: Box, taken: Sequence[Box]) -> Box:
    """The nearest place for a name that is in the frame, on or beside its shape, and covers nothing. If there is none,
    the one that covers least."""
    half = wanted.width / 2, wanted.height / 2
    room, near = frame.grown(-half[0], -half[1] - 1), shape.grown(half[0] + _NUDGE, half[1] + 2 * _NUDGE)
    first = room.nearest(wanted.middle)
    moved = (geo.shifted(first, step, _NUDGE) for step in _NUDGES)
    boxes = [Box(*at, *at).grown(*half) for at in moved if at == first or (room.has(at) and near.has(at))]

    def covered(box: Box) -> float:
        return round(math.fsum(each.width * each.height for each in map(box.cut_to, filter(box.meets, taken))), 3)

    return next((box for box in boxes if not any(map(box.meets, taken))), None) or min(boxes, key=covered)


def _seen(line: Line) -> Line:
    """A point becomes a small ring."""
    return line if len(set(line)) > 1 else geo.regular(line[0], 2.5)


def cover(canvas: Canvas, line: Line, looks: Sequence[Look]) -> None:
    """A line is drawn as a narrow band, so that it can have a pattern, unless it has only styles of line."""
    styled = [each for each in looks if each.form == "along"]
    area = line if len(line) > 2 else geo.closed([*geo.inset(line, 2), *geo.inset(line[::-1], 2)])
    if len(line) > 2 or len(styled) < len(looks):
        _fill(canvas, area, looks)
    for look in styled:
        strokes.draw(canvas, [line], look.symbol, look.colour, _LINE)
    for lane, look in enumerate(looks):
        if look.letters:
            box = geo.bounds(area)
            at = box.middle[0] + 9 * (lane - (len(looks) - 1) / 2), box.middle[1] - max(box.height / 2 - 9, 0) / 1.5
            symbols.lettering(canvas, at, look.letters, 8.5, symbols.ink(look.colour))


def _fill(canvas: Canvas, area: Line, looks: Sequence[Look]) -> None:
    canvas.path([area], fill=colours.pale(looks[0].colour))
    for lane, look in enumerate(looks):
        if look.form == "cover" and look.symbol != "plain" and not look.letters:
            width = 8 if symbols.is_ruled(look.symbol) else _TILE
            canvas.path([area], fill=symbols.tiling(canvas, look.symbol, look.colour, width, lane))
    if all(each.form == "cover" for each in looks):
        canvas.path([area], stroke=symbols.ink(looks[0].colour), stroke_width=0.8, stroke_linejoin="round")


def _swatch(look: Look, canvas: Canvas, at: XY) -> None:
    if look.form == "along":
        cover(canvas, [geo.shifted(at, (way, 0), SWATCH[0] / 2 - 1) for way in (-1, 1)], [look])
    elif look.letters or symbols.is_ruled(look.symbol):
        cover(canvas, swatch_box(at), [look])
    else:
        cover(canvas, swatch_box(at), [Look("cover", look.colour)])
        symbols.glyph(canvas, look.symbol, at, 4, symbols.ink(look.colour))


def _rim(canvas: Canvas, line: Line, livery: Livery) -> None:
    """Says whose a shape is."""
    canvas.path([line], stroke=counters.ink(livery), stroke_width=1.6)


def _rim_swatch(livery: Livery, canvas: Canvas, at: XY) -> None:
    _rim(canvas, geo.inset(swatch_box(at), 0.8), livery)


def _square(canvas: Canvas, at: XY) -> None:
    canvas.path([counters.square(at, 11)], fill=LAND, stroke=FAINT, stroke_width=0.4)
