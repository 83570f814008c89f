"""Makes the book's figures of maps, and of examples on them. This is where the size of a page comes in."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import product

from attrs import Factory, define, evolve

from ruledsl.book import examples
from ruledsl.book.document import Figure
from ruledsl.book.pictures import movement, paths
from ruledsl.book.pictures.canvas import MARGIN, Canvas, Drawing
from ruledsl.book.pictures.figures import WIDTH, as_figure
from ruledsl.book.pictures.maps import frames, key, plans, tables
from ruledsl.book.pictures.maps import geometry as geo
from ruledsl.book.pictures.maps.boards import LEAST_LABELLED, BoardView
from ruledsl.book.pictures.maps.geometry import Box, View
from ruledsl.book.pictures.maps.looks import Palette
from ruledsl.book.pictures.maps.plans import AreaPlan, GridPlan, Plan
from ruledsl.book.pictures.maps.tables import TableView
from ruledsl.book.pictures.movement import Scene
from ruledsl.model.boards import Areas, Grid, Map
from ruledsl.model.examples import Place
from ruledsl.model.scenarios import Scenario
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import whole
from ruledsl.syntax.units import MILLIMETRES_IN
from ruledsl.testing.runs import Run

# In points. A map that goes across the page leaves room under it for its key.
PAGE_WIDTH, PAGE_HEIGHT = 486, 560
_COLUMN_HEIGHT, _EXAMPLE_HEIGHT = 250, 190
_SET_UP_HEIGHT = 330  # its key lists every piece
# The width of a space: the most, the least for a map in a column, and the least before a map is also drawn in parts.
_LARGEST, _LEAST_IN_COLUMN, _LEAST_WHOLE = 42.0, 27.0, 10.0
_READABLE = 30.0  # the width of a space whose label is in type of full size
_LEAST_WHOLE_OF_AREAS = 17.0  # each needs room for its name
_TABLE_WIDTH = 400
_MOST_IN_KEY = 60  # with more pieces than this, a plan's key would crowd it off its page
_LARGEST_INCH, _LEAST_INCH = 26.0, 9.0  # for an example on a table


@define
class Atlas:
    scope: Scope
    palette: Palette = Factory(lambda self: Palette(self.scope.ruleset), takes_self=True)
    _plans: dict[str, Plan] = Factory(dict)

    def _plan(self, map: Map) -> Plan | None:
        if (board := self.scope.ruleset.board) and map.title not in self._plans:
            self._plans[map.title] = plans.plan(board, map)
        return self._plans.get(map.title)

    def set_up(self, number: str, scenario: Scenario) -> list[Figure]:
        """Its map with the pieces that start on it, if it places any and the map is small enough to show them."""
        ruleset = self.scope.ruleset
        map = ruleset.map(scenario.map)
        is_placed = any(each.place and not each.turn for each in scenario.forces)
        if not (is_placed and (map or ruleset.tabletop or isinstance(ruleset.board, Grid))):
            return []
        map = map or ruleset.playable_maps[0]
        scene = movement.opening(ruleset, map, scenario.pieces)
        plan, caption = self._plan(map), self.scope.voice.stock("position caption", "The position at the start.")
        if plan and frames.scale_for(plan.box, PAGE_WIDTH, _SET_UP_HEIGHT) < LEAST_LABELLED:
            return []
        return [evolve(self.figures(number, map, scene, _SET_UP_HEIGHT)[0], caption=caption)]

    def plan(self, name: str, map: Map, pieces: Sequence[Place], names: Mapping[str, str]) -> Figure | None:
        """A page-wide figure to set a game up from, in whose key pieces go by their `names`. A table has its
        dimensions. A board has none if nothing starts on it, or if it cannot show all that does."""
        scene, plan = movement.opening(self.scope.ruleset, map, pieces), self._plan(map)
        if len(scene.courses) > _MOST_IN_KEY:
            scene = movement.opening(self.scope.ruleset, map)
        if not plan:
            rim = frames.RIM + frames.DIMENSION
            box = geo.bounds([*tables.extent(self.scope.ruleset, map).outline, *paths.points(scene, None)])
            view = frames.fitted(box, frames.scale_for(box, PAGE_WIDTH, _TABLE_WIDTH, rim), PAGE_WIDTH, rim)
        elif scene.courses and frames.scale_for(plan.box, PAGE_WIDTH, _SET_UP_HEIGHT) >= LEAST_LABELLED:
            view = _view(plan, plan.box, PAGE_WIDTH, _SET_UP_HEIGHT)
        else:
            return None
        drawing, entries = self.draw(scene, view, PAGE_WIDTH, names, is_dimensioned=not plan)
        return as_figure(name, drawing, (), entries)

    def figures(self, number: str, map: Map, scene: Scene | None = None, height: float = PAGE_HEIGHT) -> list[Figure]:
        """The whole map, and then its parts if it is too large to be read on one page."""
        voice, scene, plan = self.scope.voice, scene or movement.opening(self.scope.ruleset, map), self._plan(map)
        title = voice.name(map.title, "heading")
        if not plan:
            box = geo.bounds([*tables.extent(self.scope.ruleset, map).outline, *paths.points(scene, None)])
            width = _TABLE_WIDTH if scene.pieces or map.landmarks else WIDTH
            view = frames.fitted(box, frames.scale_for(box, width, width, frames.RIM), width, frames.RIM)
            return [self._figure(f"map-{number}", scene, view, width)]
        fits_column = frames.scale_for(plan.box, WIDTH, _COLUMN_HEIGHT) >= _LEAST_IN_COLUMN
        room = (WIDTH, _COLUMN_HEIGHT) if fits_column else (PAGE_WIDTH, height)
        found = [self._figure(f"map-{number}", scene, _view(plan, plan.box, *room), room[0])]
        boxes = _parts(plan)
        for index, box in enumerate(boxes if boxes[1:] else (), 1):
            caption = voice.label(
                "map part", "{title}, part {part} of {parts}", title=title, part=whole(index), parts=whole(len(boxes))
            )
            found.append(self._figure(f"map-{number}-{index}", scene, _view(plan, box, *room), room[0], caption))
        return found

    def _figure(self, name: str, scene: Scene, view: View, width: float, part: str = "") -> Figure:
        drawing, entries = self.draw(scene, view, width)
        title = part or self.scope.voice.name(scene.map.title, "heading")
        figure = as_figure(name, drawing, (part,) if part else (), [*filter(None, [title]), *entries])
        pointer = self.scope.voice.pattern("map page", "The map is on page {page}.")
        return evolve(figure, pointer=pointer) if width > WIDTH else figure

    def example(self, run: Run, earlier: Sequence[Run]) -> Figure | None:
        """`earlier` has the examples that the book has already printed. On a board with no map, only an example in
        which a piece moves or tries to is drawn."""
        ruleset, voice, base = self.scope.ruleset, self.scope.voice, examples.base_example(run, earlier)
        board, map = ruleset.board, ruleset.map(run.example.map)
        if not (map or ruleset.tabletop or (board and not isinstance(board, Areas))):
            return None
        scene = movement.scene(ruleset, map or ruleset.playable_maps[0], run, len(base.played) if base else 0)
        legs = [leg for each in scene.courses for leg in each.legs]
        fixtures = {each.piece for each in scene.map.pieces}
        has_pieces = any(each.is_involved or each.piece.name not in fixtures for each in scene.courses)
        if not (legs or ((map or ruleset.tabletop) and (has_pieces or scene.spots or scene.scenery))):
            return None
        if not legs:
            caption = voice.stock("position caption", "The position at the start.")
        elif all(leg.made for leg in legs):
            caption = voice.stock("moves caption", "The pieces and their moves.")
        else:
            caption = voice.stock("barred move caption", "A barred line is a move not made.")
        drawing, entries = self.draw(scene, self._window(scene), WIDTH)
        alt = [paths.description(self.scope, each) for each in scene.courses]
        return as_figure(f"path-{len(earlier) + 1}", drawing, caption, alt or entries)

    def _window(self, scene: Scene) -> View:
        """What matters to the example, with a margin. Bystanders are left out if they would make that too small.
        A view is taller than usual if that makes its spaces wide enough to read."""
        plan, ruleset = self._plan(scene.map), self.scope.ruleset
        inch = float(MILLIMETRES_IN["in"] / MILLIMETRES_IN[ruleset.lengths.unit])
        largest, least, margin = (
            (_LARGEST, LEAST_LABELLED, 1.25) if plan else (_LARGEST_INCH / inch, _LEAST_INCH / inch, 2.5 * inch)
        )
        rim = 0 if plan else frames.RIM
        if isinstance(plan, AreaPlan) and frames.scale_for(plan.box, WIDTH, _COLUMN_HEIGHT) >= _LEAST_IN_COLUMN:
            return _view(plan, plan.box, WIDTH, _COLUMN_HEIGHT)
        for points in filter(None, (list(paths.points(scene, plan, bystanders=each)) for each in (True, False))):
            wanted = geo.bounds(points)
            # A counter on the edge of a table needs room beyond it.
            overhang = wanted.grown(margin / 5).outline
            ground = plan.box if plan else geo.bounds([*tables.extent(ruleset, scene.map).outline, *overhang])
            box = wanted.grown(margin).cut_to(ground)
            height = min(max(_EXAMPLE_HEIGHT, box.height * _READABLE + 2 * MARGIN), _COLUMN_HEIGHT)
            height = height if plan else _EXAMPLE_HEIGHT
            if (scale := min(frames.scale_for(box, WIDTH, height, rim), largest)) >= least:
                break
        if not plan or scale >= LEAST_LABELLED:
            box = _widened(box, (WIDTH - 2 * (MARGIN + rim)) / scale, ground)
        return _view(plan, box, WIDTH, height) if plan else frames.fitted(box, scale, WIDTH, rim)

    def draw(
        self,
        scene: Scene,
        view: View,
        width: float,
        names: Mapping[str, str] | None = None,
        *,
        is_dimensioned: bool = False,
    ) -> tuple[Drawing, list[str]]:
        """The view with its key under it, and the words of that key."""
        canvas, plan, scope = Canvas(width), self._plan(scene.map), self.scope
        play = paths.Play(scope, self.palette, scene, plan, view)
        ground: BoardView | TableView
        if plan:
            ground = BoardView(scope, self.palette, scene.map, plan, scene.ground, view, play.visited, play.occupied)
            play = evolve(play, flanked=ground.flanked, linked=ground.linked)
        else:
            ground = TableView(scope, self.palette, scene.map, scene.pieces, view, tuple(play.marks()))
        with frames.cropped(canvas, view, plan.box if plan else tables.extent(scope.ruleset, scene.map)):
            ground.draw(canvas)
            play.draw_moves(canvas)
            ground.write(canvas)
            play.draw_bars(canvas)
        play.draw_pieces(canvas)
        if isinstance(ground, TableView):
            frames.number_table(canvas, ground)
            if is_dimensioned:
                frames.dimension(canvas, ground)
        elif isinstance(plan, GridPlan) and view.origin[1] > MARGIN:
            frames.number_grid(canvas, view, plan)
        pieces = list(play.key(names or {}))
        entries = [*play.sides(), *ground.key()]
        top = key.draw(canvas, pieces, view.frame.bottom + view.origin[1] - frames.DIMENSION * is_dimensioned + 5)
        bottom = key.draw(canvas, entries, top + 2 * bool(pieces))
        return canvas.finished(bottom, cropped=False), [each.text for each in (*pieces, *entries)]


def _view(plan: Plan, box: Box, width: float, height: float) -> View:
    """Spaces that are too small for their labels get the names of their columns and rows round the edge."""
    rim = frames.RIM * (isinstance(plan, GridPlan) and frames.scale_for(box, width, height) < LEAST_LABELLED)
    return frames.fitted(box, min(frames.scale_for(box, width, height, rim), _LARGEST), width, rim)


def _widened(box: Box, width: float, limits: Box) -> Box:
    left = max(min(box.middle[0] - width / 2, limits.right - width), limits.left)
    return box._replace(left=left, right=min(left + width, limits.right))


def _parts(plan: Plan) -> list[Box]:
    """Equal boxes, row by row, that overlap by a space. Those with no space in them are left out."""
    box, least = plan.box, _LEAST_WHOLE if isinstance(plan, GridPlan) else _LEAST_WHOLE_OF_AREAS
    room = [(each - 2 * (MARGIN + frames.RIM)) / least for each in (PAGE_WIDTH, PAGE_HEIGHT)]
    across, down = (
        max(math.ceil((size - 1) / (most - 1)), 1) for size, most in zip((box.width, box.height), room, strict=True)
    )
    width, height = (box.width - 1) / across, (box.height - 1) / down
    corners = ((box.left + x * width, box.top + y * height) for y, x in product(range(down), range(across)))
    boxes = (Box(x, y, x + width + 1, y + height + 1) for x, y in corners)
    return [each for each in boxes if any(map(each.has, plan.centres.values()))]
