"""Draws a view of a board: its spaces, what lies in them and between them, and their labels."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial

from attrs import frozen

from ruledsl.book.pictures.canvas import XY, Canvas, numbers, width_of
from ruledsl.book.pictures.maps import colours, counters, strokes, symbols, words
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.features import Feature, Ground, by_feature
from ruledsl.book.pictures.maps.geometry import Box, Line, View
from ruledsl.book.pictures.maps.key import SWATCH, Entry
from ruledsl.book.pictures.maps.looks import Look, Palette
from ruledsl.book.pictures.maps.plans import AreaPlan, GridPlan, Plan
from ruledsl.model import types as ty
from ruledsl.model.boards import Map
from ruledsl.model.expressions import Constant
from ruledsl.prose.scope import Scope
from ruledsl.runtime.graphs import _either_side

LAND, RULING, FAINT = "#faf6e9", "#a39b88", "#5f594c"
LEAST_LABELLED = 21.0  # in points; a narrower space has no room for its label

_REGION_COLOURS = ("#a8326e", "#1f7a7a", "#b5651a", "#5a4aa8", "#4a4640")
_REGION_DASHES = (4, 1.6), (0.1, 1.7), (5, 1.6, 0.1, 1.6), (1.4, 1.8), (5, 1.6, 0.1, 1.6, 0.1, 1.6), (9, 2)
_LANE = geo.compass(112)  # no side or track of any grid runs this way, so a shift along it parts any two lines


def region_colour(index: int) -> str:
    return _REGION_COLOURS[index % len(_REGION_COLOURS)]


def region_line(canvas: Canvas, lines: Sequence[Line], index: int, weight: float = 0.9) -> None:
    """The boundary of the map's region or zone with this index."""
    dashes = _REGION_DASHES[index % len(_REGION_DASHES)] + (2.5, 1.6) * (index // len(_REGION_DASHES))
    colour, pattern = region_colour(index), numbers(*(each * weight for each in dashes))
    canvas.path(lines, stroke=colour, stroke_width=weight, stroke_dasharray=pattern, stroke_linecap="round")


def swatch_box(at: XY) -> Line:
    return Box(*at, *at).grown(SWATCH[0] / 2, SWATCH[1] / 2).outline


def region_swatch(index: int, canvas: Canvas, at: XY) -> None:
    region_line(canvas, [geo.inset(swatch_box(at), 0.5)], index)


@frozen(slots=False)
class BoardView:
    """The labels of the spaces in `stressed` stand out. In those of `occupied`, the middle is left for counters."""

    scope: Scope
    palette: Palette
    map: Map
    plan: Plan
    ground: Ground
    view: View
    stressed: Collection[str] = ()
    occupied: Collection[str] = ()

    @cached_property
    def _near(self) -> Mapping[str, XY]:
        """Where the spaces lie on the canvas that are in view, or near enough for their lines to reach into it."""
        box = self.view.box.grown(2) if isinstance(self.plan, GridPlan) else self.plan.box
        return {label: self.view.at(at) for label, at in self.plan.centres.items() if box.has(at)}

    @cached_property
    def _features(self) -> list[tuple[Feature, Look, Mapping[str, Constant]]]:
        near = {site: own for site, own in self.ground.items() if all(e in self._near for e in _either_side(site))}
        found = by_feature(near)
        return [(feature, look, found[feature]) for feature, look in self.palette.looks.items() if feature in found]

    @cached_property
    def _covered(self) -> Mapping[str, Look]:
        return {space: look for _, look, spaces in self._features if look.form == "cover" for space in spaces}

    @cached_property
    def _regions(self) -> list[tuple[str, list[str]]]:
        found = ((name, place.value) for name, place in self.map.landmarks)
        return [
            (name, [str(e) for e in spaces if e in self._near]) for name, spaces in found if isinstance(spaces, tuple)
        ]

    @cached_property
    def _names(self) -> Mapping[str, str]:
        """The words that are written under a space."""
        areas = self._near if isinstance(self.plan, AreaPlan) else ()
        found = {area: [words.amount(self.scope, Constant(ty.Space("area"), area))] for area in areas}
        for name, place in self.map.landmarks:
            if isinstance(place.value, str) and place.value in self._near:
                found.setdefault(place.value, []).append(self.scope.voice.name(name))
        return {label: " / ".join(names) for label, names in found.items()}

    @cached_property
    def _signed(self) -> Mapping[str, Sequence[tuple[Feature, Look, str]]]:
        """The badges, tags and flags of each site."""
        signs: dict[str, list[tuple[Feature, Look, str]]] = {}
        for feature, look, sites in self._features:
            for site, value in sites.items() if look.form in ("badge", "tag", "flag") else ():
                text = words.amount(self.scope, value) if look.form == "tag" else ""
                signs.setdefault(site, []).append((feature, look, text))
        return signs

    @property
    def flanked(self) -> set[str]:
        """The spaces whose signs stand on the left of their counters, since a name has the room below."""
        has_names_inside = isinstance(self.plan, GridPlan) and self.view.scale >= LEAST_LABELLED
        return {each for each in self.occupied if has_names_inside and each in self._names and each in self._signed}

    @property
    def linked(self) -> set[frozenset[str]]:
        """The pairs of spaces that have a border, a track or a span drawn from one to the other."""
        crossed = (edge for _, look, edges in self._features if look.form == "across" for edge in edges)
        edges = self.plan.borders if isinstance(self.plan, AreaPlan) else crossed
        return {frozenset(_either_side(each)) for each in edges}

    @property
    def _unit(self) -> float:
        """The usual width of a line."""
        return min(self.view.scale * 0.075, 1.1 + self.view.scale * 0.035)

    def _middle(self, site: str) -> XY:
        """Of a space, or of an edge."""
        if site in self._near:
            return self._near[site]
        return self.view.at(next(geo.stations(self.plan.link(*_either_side(site)), 1))[0])

    def _shows(self, site: str, reach: float = 0.3) -> bool:
        """Whether its middle is within so many spaces of the view."""
        return self.view.frame.grown(self.view.scale * reach).has(self._middle(site))

    def _is_seen(self, site: str, look: Look) -> bool:
        """Whether any of what is drawn for it falls in the view."""
        if look.form == "cover":
            return any(map(self.view.frame.has, self._outline(self._near[site], self.view.scale * 0.9)))
        if look.form not in ("along", "across") or look.symbol == "span":
            return self._shows(site, -0.1)
        plan = self.plan
        line = (
            plan.side(site) if isinstance(plan, GridPlan) and look.form == "along" else plan.link(*_either_side(site))
        )
        return any(self.view.box.has(at) for at, _ in geo.stations(line, 4))

    def _outline(self, at: XY, width: float) -> Line:
        return [geo.shifted(at, corner, width) for corner in self.plan.cell]

    def draw(self, canvas: Canvas) -> None:
        """All but the words and the spans, which `write` adds over whatever else is drawn."""
        plan, view = self.plan, self.view
        if isinstance(plan, AreaPlan):
            self._borders(canvas, plan)
        rims = list(map(view.line, plan.rims(self._near)))
        canvas.path(rims if isinstance(plan, AreaPlan) else self._land(rims), fill=LAND)
        for _, look, sites in self._features:
            if look.form == "cover":
                self._cover(canvas, look, [self._near[each] for each in sites], view.scale)
        if isinstance(plan, GridPlan):
            canvas.path(map(view.line, plan.mesh(self._near)), stroke=RULING, stroke_width=min(0.5, view.scale * 0.03))
        canvas.path(rims, stroke=FAINT, stroke_width=min(0.9, view.scale * 0.07), stroke_linejoin="round")
        for index, (_, spaces) in enumerate(self._regions):
            depth = (0.085 + 0.05 * (index % 4)) * (1 if isinstance(plan, GridPlan) else -1)
            lines = [view.line(geo.inset(each, depth)) for each in plan.rims(spaces)]
            region_line(canvas, lines, index, min(0.9, view.scale * 0.06))
        self._edges(canvas, "along")
        self._edges(canvas, "across")

    def _edges(self, canvas: Canvas, course: str) -> None:
        for _, look, edges in self._features:
            if isinstance(self.plan, GridPlan) and strokes.course(look.symbol) == course:
                strokes.draw(canvas, self._lines(self.plan, look, edges), look.symbol, look.colour, self._unit)

    def _land(self, rims: list[Line]) -> list[Line]:
        """A rim is not a loop where squares touch only at a corner, and then each space is filled by itself."""
        if all(each[0] == each[-1] for each in rims):
            return rims
        return [self._outline(at, self.view.scale) for at in self._near.values()]

    def _cover(self, canvas: Canvas, look: Look, centres: Sequence[XY], width: float) -> None:
        outlines = [self._outline(at, width) for at in centres]
        canvas.path(outlines, fill=colours.pale(look.colour))
        if symbols.is_ruled(look.symbol):
            canvas.path(outlines, fill=symbols.tiling(canvas, look.symbol, look.colour, min(8, 2 + width * 0.25)))
        elif look.symbol != "plain" and not look.letters:
            motif = symbols.motif(canvas, look.symbol, look.colour, width)
            for x, y in centres:
                canvas.add("use", href=motif, x=x, y=y)
        for at in centres if look.letters else ():
            symbols.lettering(canvas, at, look.letters, width * (0.45 if width > 20 else 0.7), symbols.ink(look.colour))

    def _lines(self, plan: GridPlan, look: Look, edges: Collection[str]) -> list[Line]:
        lines: list[Line]
        if look.symbol == "span":
            links = (plan.link(*_either_side(each)) for each in edges)
            lines = [[geo.between(link[0], link[1], share) for share in (0.33, 0.67)] for link in links]
        elif look.form == "along":
            lines = [geo.rounded(each, 0.22) for each in geo.chains(map(plan.side, edges))]
        else:
            ends = ((plan.centres[a], plan.centres[b]) for a, b in map(_either_side, edges))
            lines = [geo.rounded(each, 0.33) for each in geo.chains(ends)]
        shift = 2 * self._unit * _lane(look.lane)
        return [[geo.shifted(self.view.at(point), _LANE, shift) for point in line] for line in lines]

    def _borders(self, canvas: Canvas, plan: AreaPlan) -> None:
        """A border with several states has a line for each, side by side."""
        styled: dict[str, list[Look]] = {border: [] for border in plan.borders}
        for _, look, borders in self._features:
            for border in borders if look.form in ("along", "across") else ():
                styled[border].append(look)
        lines: dict[Look | None, list[Line]] = {}
        for border, looks in styled.items():
            line = self.view.line(plan.link(*_either_side(border)))
            for index, own in enumerate(looks):
                lines.setdefault(own, []).append(geo.inset(line, 2.4 * self._unit * (index - (len(looks) - 1) / 2)))
            lines.setdefault(None, []).extend([] if looks else [line])
        for style, parts in lines.items():
            _border(canvas, parts, style, self._unit)

    def write(self, canvas: Canvas) -> None:
        """Spans, labels, badges and names."""
        width = self.view.scale
        self._edges(canvas, "span")
        if isinstance(self.plan, GridPlan) and width >= LEAST_LABELLED:
            self._labels(canvas)
        flanked = self.flanked
        for site, own in self._signed.items():
            if self._shows(site, -0.1):
                (self._flank if site in flanked else self._signs)(canvas, site, own)
        frame = self.view.frame
        for label, name in self._names.items():
            if self._shows(label, -0.2):
                size = min(self._name_size, max(width * 2.2, 70) / width_of(name, 1.05))
                at = geo.shifted(self._near[label], (0, self._name_offset(label)))
                canvas.plate(
                    frame.grown(-width_of(name, size) * 0.53, -size * 0.6).nearest(at), name, size, font_weight="bold"
                )

    @property
    def _name_size(self) -> float:
        return min(max(self.view.scale * 0.2, 6), 8.5)

    def _name_offset(self, label: str) -> float:
        """How far under the middle of a space its name is. That of an area is above it if borders leave more room."""
        width, size = self.view.scale, self._name_size
        if isinstance(self.plan, GridPlan):
            return width * 0.5 + size * (-0.65 if width >= LEAST_LABELLED else 0.3)
        slopes = self.plan.slopes[label]
        return (width * 0.57 + size * 0.6) * (-1 if max(slopes) > max(0.6, -min(slopes)) + 0.01 else 1)

    def _labels(self, canvas: Canvas) -> None:
        width = self.view.scale
        size = min(6.5, width * 0.22, width * 0.52 / max(width_of(each, 1) for each in self._near))
        tracks = (edge for _, look, edges in self._features if look.form == "across" for edge in edges)
        # The colour of each space in which a label needs a backing.
        busy = {space: LAND for edge in tracks for space in _either_side(edge)}
        busy |= {space: LAND for _, spaces in self._regions for space in spaces}
        busy |= {space: colours.pale(look.colour) for space, look in self._covered.items()}
        inside = self.view.frame.grown(-width * 0.25, -size * 0.5)
        for label, (x, y) in self._near.items():
            if inside.has(at := (x, y - width * 0.5 + size * (1.25 if self._is_pointed else 0.85))):
                if label in self.stressed:
                    canvas.plate(at, label, size, busy.get(label, LAND), font_weight="bold")
                elif label in busy:
                    canvas.plate(at, label, size, busy[label])
                else:
                    canvas.centred(at, label, size, FAINT)

    @property
    def _is_pointed(self) -> bool:
        return isinstance(self.plan, GridPlan) and self.plan.grid.layout == "pointed"

    def _signs(self, canvas: Canvas, site: str, signs: Sequence[tuple[Feature, Look, str]]) -> None:
        """In a row, which is made smaller if it would not fit. It stands low in a space whose middle is needed."""
        width, (x, y) = self.view.scale, self._middle(site)
        is_roomy, is_grid = width >= LEAST_LABELLED, isinstance(self.plan, GridPlan)
        size = min(max(width * 0.28, 7.5), 10) if is_roomy else width * 0.46
        shares = [counters.tag_width(text, 1) + 0.1 for _, _, text in signs]
        size = min(size, width * 0.85 / sum(shares), width * 0.25 if site in self.occupied and is_roomy else size)
        if site in self.occupied or site in self._covered or (site in self._near and is_roomy and is_grid):
            floor = width * (0.44 if self._is_pointed and is_roomy else 0.47 if is_roomy else 0.56)
            floor = width * 0.5 if site in self.occupied else floor
            if site in self._names and is_grid:
                floor = min(floor, self._name_offset(site) - self._name_size * 0.55)
            y += floor - size * 0.52
        x -= size * sum(shares) / 2
        for (feature, look, text), share in zip(signs, shares, strict=True):
            self._sign(canvas, (x + size * share / 2, y), size, (feature, look, text))
            x += size * share

    def _flank(self, canvas: Canvas, site: str, signs: Sequence[tuple[Feature, Look, str]]) -> None:
        """In a column."""
        width, widest = self.view.scale, max(counters.tag_width(text, 1) for _, _, text in signs)
        size = width * min(0.23 / widest, 0.48 / len(signs))
        for row, sign in enumerate(signs):
            step = -0.375 * width, (row - (len(signs) - 1) / 2) * size * 1.05
            self._sign(canvas, geo.shifted(self._near[site], step), size, sign)

    def _sign(self, canvas: Canvas, at: XY, size: float, sign: tuple[Feature, Look, str]) -> None:
        feature, look, text = sign
        if look.form == "tag":
            counters.tag(canvas, at, size, text, look.lane)
        elif look.form == "flag":
            counters.flag(canvas, at, size, self.palette.liveries[feature.subject], look.lane)
        else:
            symbols.badge(canvas, at, size, look.colour, (look.symbol, look.letters))

    def key(self) -> Iterator[Entry]:
        """Only what is in view."""
        board = self.scope.ruleset.board
        assert board
        borders = self.plan.borders if isinstance(self.plan, AreaPlan) else ()
        for owner, sites in ((board.space.noun, self._near), (board.edge.noun, borders)):
            if (main := words.main_attribute(self.scope, owner)) and main.default:
                usual = (
                    each
                    for each in sites
                    if self.ground.get(each, {}).get(main, main.default).value == main.default.value
                )
                if any(map(self._shows, usual)):
                    swatch = partial(self._swatch, None, None if sites is borders else Look("cover", LAND), "")
                    yield Entry(swatch, words.title(self.scope, str(main.default.value)))
            for feature, look, own in self._features:
                shown = [value for site, value in own.items() if self._is_seen(site, look)]
                if shown and feature.attribute and feature.attribute.owner == owner:
                    sample = min((words.amount(self.scope, each) for each in dict.fromkeys(shown)), key=len)
                    yield Entry(partial(self._swatch, feature, look, sample), words.meaning(self.scope, feature))
        for index, (name, spaces) in enumerate(self._regions):
            rims = (self.view.at(point) for rim in self.plan.rims(spaces) for point in rim)
            if any(map(self.view.frame.grown(1).has, rims)) and any(map(self._shows, spaces)):
                yield Entry(partial(region_swatch, index), words.title(self.scope, name))

    def _swatch(self, feature: Feature | None, look: Look | None, sample: str, canvas: Canvas, at: XY) -> None:
        """With no look, it is that of a plain border."""
        if not look or look.form in ("along", "across"):
            reach = 4.5 if look and look.symbol == "span" else SWATCH[0] / 2 - 1
            _border(canvas, [[geo.shifted(at, (way, 0), reach) for way in (-1, 1)]], look, 2.1)
        elif look.form == "cover":
            self._cover(canvas, look, [at], SWATCH[1] + 1)
            canvas.path([self._outline(at, SWATCH[1] + 1)], stroke=FAINT, stroke_width=0.5)
        elif feature:
            self._sign(
                canvas,
                at,
                min(9.5, SWATCH[0] / counters.tag_width(sample, 1)) if look.form == "tag" else 9.5,
                (feature, look, sample),
            )


def _lane(lane: int) -> int:
    """0, 1, -1, 2, -2 and so on."""
    return (lane + 1) // 2 * (1 if lane % 2 else -1)


def _border(canvas: Canvas, lines: Sequence[Line], look: Look | None, unit: float) -> None:
    if look:
        strokes.draw(canvas, lines, look.symbol, look.colour, unit)
    else:
        canvas.path(lines, stroke=FAINT, stroke_width=unit * 0.35)
