"""Draws the pieces of a scene over a view of its map, with their moves."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from string import ascii_lowercase

from attrs import frozen

from ruledsl.book.pictures.canvas import INK, XY, Canvas
from ruledsl.book.pictures.maps import counters, symbols, words
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.arrows import Arrow
from ruledsl.book.pictures.maps.geometry import Box, Line, View
from ruledsl.book.pictures.maps.key import Entry
from ruledsl.book.pictures.maps.looks import Livery, Palette
from ruledsl.book.pictures.maps.pieces import Piece, Spot
from ruledsl.book.pictures.maps.plans import AreaPlan, Plan
from ruledsl.book.pictures.movement import Course, Leg, Scene
from ruledsl.model import types as ty
from ruledsl.model.expressions import Constant
from ruledsl.prose.scope import Scope

_COUNTER, _IN_KEY, _LEAST_LETTERED = 15.0, 11.0, 7.0  # in points
# How far, in spaces, an arrow keeps from a line that it follows. A grid's has labels above it and names below.
_BESIDE_TRACK, _BESIDE_BORDER = 0.2, 0.28


def point(spot: Spot, plan: Plan | None) -> XY:
    if isinstance(spot, str):
        assert plan
        return plan.centres[spot]
    return spot


def _spots(course: Course) -> list[Spot]:
    ends = (end for leg in course.legs for end in (leg.start, leg.end))
    return [each for each in (course.piece.spot, *ends, course.supposed) if each is not None]


def points(scene: Scene, plan: Plan | None, *, bystanders: bool = True) -> Iterator[XY]:
    """All that a view must take in to show the scene."""
    yield from (point(each, plan) for each in scene.spots)
    yield from (at for name in scene.scenery for at in scene.pieces[name].outline or ())
    for course in (each for each in scene.courses if bystanders or each.is_involved):
        yield from (point(each, plan) for each in _spots(course))
        yield from () if plan else (*(course.piece.outline or ()), *(course.last.outline or ()))


def description(scope: Scope, course: Course, name: str = "") -> str:
    """Its name, and each place that it reaches."""

    def said(spot: Spot | None) -> str:
        if not isinstance(spot, tuple):
            return words.amount(scope, Constant(ty.Space(), spot))
        lengths = (Constant(ty.A_LENGTH, ty.exact(Fraction(round(each * 100), 100))) for each in (spot[0], -spot[1]))
        separator = ";\xa0" if scope.voice.decimal == "," else ",\xa0"
        return f"({separator.join(words.amount(scope, each) for each in lengths)})"

    def then(first: str, spot: Spot) -> str:
        return scope.voice.label("map then", "{first}, then {later}", first=first, later=said(spot))

    text, here = f"{name or words.title(scope, course.piece.name)} – {said(course.piece.spot)}", course.piece.spot
    for leg in (each for each in course.legs if each.made):
        text = f"{text if leg.start == here else then(text, leg.start)} →\xa0{said(leg.end)}"
        here = leg.end
    return text if course.supposed is None else then(text, course.supposed)


def _letter(index: int) -> str:
    """Counters are lettered in lower case, since capitals name the columns."""
    lap, letter = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[letter] + str(lap or "")


@frozen(slots=False)
class Play:
    """With no `plan`, the scene is on a table. Counters leave room on their left in the spaces that are `flanked`.
    Arrows run beside the lines that are drawn between the pairs of spaces that are `linked`."""

    scope: Scope
    palette: Palette
    scene: Scene
    plan: Plan | None
    view: View
    flanked: Collection[str] = ()
    linked: Collection[frozenset[Spot]] = ()

    @cached_property
    def _courses(self) -> list[Course]:
        """Those that are in view."""
        box = self.view.box.grown(1e-6)
        return [each for each in self.scene.courses if box.has(point(_spots(each)[0], self.plan))]

    @cached_property
    def _stacks(self) -> Mapping[Spot, list[Course]]:
        found: dict[Spot, list[Course]] = {}
        for course in self._courses:
            found.setdefault(_spots(course)[0], []).append(course)
        return found

    @property
    def visited(self) -> set[str]:
        spots = (*self.scene.spots, *(each for course in self._courses for each in _spots(course)))
        return {each for each in spots if isinstance(each, str)}

    @property
    def occupied(self) -> set[str]:
        return {each for each in self._stacks if isinstance(each, str)}

    def _at(self, spot: Spot) -> XY:
        return self.view.at(point(spot, self.plan))

    def _livery(self, course: Course) -> Livery | None:
        return self.palette.liveries.get(course.side or "")

    def _counter(self, course: Course) -> tuple[XY, float]:
        """Its centre and size, among those that share its space."""
        start = _spots(course)[0]
        stack, width = self._stacks[start], max(self.view.scale, 20) if self.plan else 22
        columns = len(stack) if len(stack) <= 3 else math.ceil(math.sqrt(1.5 * len(stack)))
        rows = -(-len(stack) // columns)
        room = 0.68 if start in self.flanked else 0.86
        pitch = min(_COUNTER + 1, width * 0.44, width * room / columns, width * 0.55 / rows)
        row, column = divmod(stack.index(course), columns)
        middle = geo.shifted(self._at(start), (1, 0), max(pitch * columns / 2 - width * (room - 0.43), 0))
        return geo.shifted(middle, (column - (columns - 1) / 2, row - (rows - 1) / 2), pitch), pitch * 0.9

    def _base(self, piece: Piece) -> Line | None:
        """On the canvas, if it has one that is large enough to see."""
        line = self.view.line(piece.outline) if piece.outline and not self.plan else None
        return line if line and geo.length(line) > 6 else None

    def _footprint(self, course: Course) -> Box:
        return geo.bounds(self._base(course.piece) or counters.square(*self._counter(course)))

    @cached_property
    def _arrows(self) -> list[Arrow]:
        lanes: dict[frozenset[Spot], list[tuple[Leg, Course]]] = {}
        for course in self._courses:
            for leg in dict.fromkeys(course.legs):
                lanes.setdefault(frozenset((leg.start, leg.end)), []).append((leg, course))
        width, found = self.view.scale if self.plan else 30, []
        beside = _BESIDE_BORDER if isinstance(self.plan, AreaPlan) else _BESIDE_TRACK
        for ends, shared in lanes.items():
            for lane, (leg, course) in enumerate(shared):
                way = 1 if self._at(leg.start) < self._at(leg.end) else -1
                offset = _lane(lane, len(shared), beside if ends in self.linked else 0) * width * way
                line = geo.trimmed(geo.inset(self._line(leg), offset), *self._clearances(leg, course))
                found.append(Arrow(line, counters.ink(self._livery(course)), width, leg.made, leg.barred))
        return found

    @property
    def _crosses(self) -> list[XY]:
        ends = {leg.end for course in self._courses for leg in course.legs}
        return [self._at(each) for each in self.scene.spots if not isinstance(each, str) and each not in ends]

    def marks(self) -> Iterator[Box]:
        """The parts of the canvas that words should keep clear of."""
        for course in self._courses:
            if not course.piece.has_shape:
                yield self._footprint(course).grown(2)
            if ending := self._ending(course):
                yield geo.bounds(ending[0]).grown(2)
        for arrow in self._arrows:
            yield geo.bounds(arrow.end).grown(3)
            along = geo.stations(arrow.line, int(geo.length(arrow.line) / 3) + 1)
            yield from (Box(*at, *at).grown(1.5) for at, _ in along)
        yield from (Box(*at, *at).grown(4) for at in self._crosses)

    @property
    def _has_names(self) -> bool:
        """Only a bare grid has none."""
        return bool(self.scene.map.title) or not self.plan

    def draw_moves(self, canvas: Canvas) -> None:
        for course in self._courses:
            if ending := self._ending(course):
                counters.ghost(canvas, ending[0], self._livery(course))
        for arrow in self._arrows:
            arrow.draw(canvas, with_bar=not self._has_names)
        for at in self._crosses:
            symbols.glyph(canvas, "crosses", at, 5, INK)

    def draw_bars(self, canvas: Canvas) -> None:
        """They go over any names, since a refused move without its bar would seem to have been made."""
        for arrow in (each for each in self._arrows if each.barred and self._has_names):
            arrow.draw_bar(canvas)

    def _line(self, leg: Leg) -> Line:
        """Between areas it follows the border."""
        if isinstance(self.plan, AreaPlan) and isinstance(leg.start, str) and isinstance(leg.end, str):
            return self.view.line(self.plan.link(leg.start, leg.end))
        return self._at(leg.start), self._at(leg.end)

    def _clearances(self, leg: Leg, course: Course) -> tuple[float, float]:
        """An arrow stops short of the counters at its end, and a bar stands at the edge of their space. It reaches
        only just inside an area, whose middle has its signs."""
        if not self.plan:
            start, end = self._line(leg)
            others = (each for each in self._courses if each is not course and not each.piece.has_shape)
            covered = [self._footprint(each).grown(2) for each in others]
            back = (geo.shifted(end, geo.heading(end, start), each) for each in range(int(math.dist(start, end))))
            return 0, next((gap for gap, at in enumerate(back) if not any(box.has(at) for box in covered)), 0)
        crowd = len(self._stacks.get(leg.end, ())) + (self._turns(course) and leg.end == course.last.spot)
        first, last = (0.36, 0.36) if isinstance(self.plan, AreaPlan) else (0.06, (0.06, 0.27, 0.42)[min(crowd, 2)])
        return first * self.view.scale, (0.5 if leg.barred else last) * self.view.scale

    def _turns(self, course: Course) -> bool:
        return course.last.facing not in (None, course.piece.facing)

    def _ending(self, course: Course) -> tuple[Line, XY, float] | None:
        """The outline, middle and reach of a piece where it ends, if it has turned, its base has moved, or it is put
        there in the middle of play."""
        last, (at, size), base = course.last, self._counter(course), self._base(course.last)
        is_elsewhere = last.spot != course.piece.spot if base else course.supposed is not None
        if last.spot is None or not (self._turns(course) or is_elsewhere):
            return None
        at = at if last.spot == course.piece.spot and not base else self._at(last.spot)
        return base or counters.square(at, size), at, self._reach(last, size)

    def _reach(self, piece: Piece, size: float) -> float:
        """From its middle to its rim, in the direction that it faces."""
        if self._base(piece):
            return piece.depth * self.view.scale / 2
        return size / 2 / max(map(abs, geo.compass(piece.facing or 0)))

    def draw_pieces(self, canvas: Canvas) -> None:
        """The pointers come last, so that no counter hides another's."""
        pointers = []
        for index, course in enumerate(self._courses):
            piece, (at, size), base = course.piece, self._counter(course), self._base(course.piece)
            at = self._at(_spots(course)[0]) if base else at
            box = geo.bounds(line := base or counters.square(at, size))
            is_tiny = bool(base) and geo.thickness(line) < _LEAST_LETTERED
            if piece.has_shape:
                continue
            counters.body(canvas, line, self._livery(course), "" if is_tiny else _letter(index))
            if is_tiny:
                canvas.centred((box.right + 3.5, at[1]), _letter(index), 7.5)
            if (ending := self._ending(course)) and course.last.facing is not None:
                pointers.append((*ending[1:], course.last.facing, False))
            if piece.facing is not None:
                pointers.append((at, self._reach(piece, size), piece.facing, True))
        for at, reach, facing, is_first in pointers:
            counters.pointer(canvas, at, reach, facing, solid=is_first)

    def key(self, names: Mapping[str, str]) -> Iterator[Entry]:
        """`names` has what to call a piece, if not by its id."""
        for index, course in enumerate(self._courses):
            if not course.piece.has_shape:
                swatch = partial(_swatch, self._livery(course), _letter(index))
                yield Entry(swatch, description(self.scope, course, names.get(course.piece.name, "")))

    def sides(self) -> Iterator[Entry]:
        """The key to the sides of these pieces."""
        shown = {each.side for each in self._courses}
        for side, livery in self.palette.liveries.items():
            if side in shown:
                yield Entry(partial(_swatch, livery, ""), words.title(self.scope, side))


def _lane(index: int, lanes: int, beside: float) -> float:
    """How far an arrow is from the line between two middles, in spaces. Those `beside` it take its sides by turns."""
    pitch = min(0.17, 0.5 / lanes)
    if beside:
        return (beside + index // 2 * pitch * 0.7) * (-1 if index % 2 else 1)
    return (index - (lanes - 1) / 2) * pitch


def _swatch(livery: Livery | None, letter: str, canvas: Canvas, at: XY) -> None:
    counters.body(canvas, counters.square(at, _IN_KEY), livery, letter)
