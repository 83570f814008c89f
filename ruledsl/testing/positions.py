"""Generates legal positions.

Pieces are added one at a time. If one breaks a property, the attributes that the property reads are changed until it
holds again, and only if that fails is the piece left out. So positions are legal by construction, not by filtering.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import Factory, define, evolve

from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import as_printed
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Kind
from ruledsl.testing.focus import needed_kinds
from ruledsl.testing.harness import Check, Game, Harness, settings_of, values_of
from ruledsl.testing.starts import Start, draw_clock, printed_game, start_of
from ruledsl.testing.strategies import Drawer, NoSuchPiece

_Settings = dict[ex.Attribute, ex.Datum]
_Terrain = dict[tuple[str, ex.Attribute], ex.Datum]
_MAX_REPAIRS = 24
_EXTRA_ROUNDS = 3  # rounds of adding a piece of each kind, while a property still fails


def draw_position(harness: Harness, drawer: Drawer) -> Position | None:
    """A legal position, or None if none was found."""
    position = Position(harness, drawer, is_wide=drawer.one_in(4))
    kinds, focus = harness.ruleset.kinds, drawer.focus
    position.start = start_of(harness, drawer.scenario) if drawer.scenario else None
    position.clock = draw_clock(drawer)
    for id, name, own in position.standing():
        drawer.pieces[id] = position.kinds[id] = name
        position.settings[id] = own
    if position.start:
        position.remember_places()
    position.failing = position.broken(position.settings)
    needed = needed_kinds(focus.action)
    groups = [*focus.groups, *needed] or [(kind.name,) for kind in kinds]
    if position.is_wide:
        groups += [(kind.name,) for kind in kinds]
    extras = [drawer.one_of(groups) for _ in range(drawer.one_of((2, 1, 3, 4, 6)) if groups else 0)]
    wanted = [drawer.one_of(options) for group in (*needed, *extras) if (options := kinds.concrete(group))]
    for kind in sorted(wanted, key=_reference_count):
        position.add(kind)
    for kind in [kind for kind in kinds if not kind.abstract] * _EXTRA_ROUNDS:
        if position.failing:
            position.add(kind)
    for _ in range(drawer.one_of((0, 1, 0, 2, 4)) if position.changeable else 0):
        position.alter_terrain()
    return None if position.failing else position


def position_of(harness: Harness, drawer: Drawer, game: Game) -> Position:
    """The map, pieces and clock of a game in progress, without its timers, limits and scenario."""
    saved = game.to_dict()
    parts = ("turn", "phase", "side") if harness.ruleset.clock.turn else ("turn", "side", "phase")
    clock = {part: saved["clock"][part] for part in parts if part in saved["clock"]}
    position, drawer.map = Position(harness, drawer, is_wide=False, clock=clock), saved.get("map")
    for site in game._sites():
        values, differing = values_of(site), saved["places"].get(site.id, ())
        attributes = harness.ruleset.terrain[site.kind].attributes if differing else ()
        position.terrain |= {(site.id, each): values[each.name] for each in attributes if each.name in differing}
    for id, piece in game.pieces.items():
        position.kinds[id] = drawer.pieces[id] = piece.kind
        position.settings[id] = settings_of(harness.ruleset, piece)
    return position


def _reference_count(kind: Kind) -> int:
    """A sort key. A piece can refer only to earlier ones, so the kinds with the fewest references come first."""
    return sum(isinstance(ty.present(each.type), ty.Piece) for each in kind.attributes)


@define
class Position:
    """A mutable position. With `is_wide`, every attribute is varied, not only those in the focus.
    `terrain` has what differs from the drawer's map, by the label of a space or an edge.
    In a scenario, all is as at its `start` unless it is set here."""

    harness: Harness
    drawer: Drawer
    is_wide: bool
    clock: dict[str, int | str] = Factory(dict)
    kinds: dict[str, str] = Factory(dict)
    settings: dict[str, _Settings] = Factory(dict)
    failing: list[Check] = Factory(list)
    terrain: _Terrain = Factory(dict)
    start: Start | None = None
    _made: int = 0

    def standing(self) -> list[tuple[str, str, _Settings]]:
        """The id, kind and settings of each piece that the map or the scenario places."""
        if self.start:
            return self.start.pieces
        map = self.drawer.ground.map
        pieces = map.pieces if map else ()
        return [(each.piece, each.kind, {own: value.value for own, value in each.settings}) for each in pieces]

    @property
    def cleared(self) -> list[str]:
        """Those of them that have left play, which `steps` cannot say."""
        return [id for id, _, _ in self.standing() if id not in self.settings]

    @property
    def changeable(self) -> list[tuple[ty.Site, ex.Attribute]]:
        """The attributes of the terrain that are varied."""
        drawer = self.drawer
        return [pair for pair in drawer.ground.terrain if self.is_wide or pair[1].name in drawer.focus.attributes]

    def steps(self) -> list[ck.Step]:
        printed = {id: own for id, _, own in self.standing()}
        places = (
            ck.Place(id, self.kinds[id], tuple((each, ex.Constant(each.type, value)) for each, value in own.items()))
            for id, own in self.settings.items()
            if id not in printed
        )
        edits = (
            ck.Edit(id, each, ex.Constant(each.type, value))
            for id, own in printed.items()
            for each, value in self.settings.get(id, {}).items()
            if value != own.get(each, each.default and each.default.value)
        )
        sorts = self.harness.ruleset.terrain
        terrain = (
            ck.EditTerrain(ex.Constant(sorts[each.owner].type, site), each, ex.Constant(each.type, value))
            for (site, each), value in self.terrain.items()
        )
        clock = (ck.SetClock(part, value) for part, value in self.clock.items())
        return [*([self.start.step] if self.start else []), *places, *edits, *terrain, *clock]

    def copy(self, below: Callable[[int], int]) -> Position:
        """A copy that draws its random numbers from `below`."""
        pieces = {id: self.kinds[id] for id in self.settings}
        drawer = Drawer(below, self.drawer.ruleset, self.drawer.focus, pieces, self.drawer.map, self.drawer.scenario)
        copy = evolve(self, drawer=drawer, kinds=dict(self.kinds), settings=dict(self.settings))
        copy.remember_places()
        return copy

    def remember_places(self) -> None:
        """Tells the drawer which points and spaces are in use."""
        for own in self.settings.values():
            for attribute, value in own.items():
                self.drawer.remember(attribute.type, value)

    def game(self, settings: Mapping[str, _Settings], seed: int = 0) -> Game:
        if self.start:
            game = self._from_start(self.start, settings, seed)
        elif self._has_table_as_printed(settings):  # it takes long to load the shapes of its scenery
            game = printed_game(self.harness, self.drawer.map).copy(seed)
            game.place(self._records({id: own for id, own in settings.items() if id not in game.pieces}))
        else:
            game = self._from_map(settings, seed)
            if not self.harness.ruleset.clock.turn:
                return game
        for part, value in self.clock.items():  # only the game knows which moments its sequence has
            game.set_clock(part, value)
        return game

    def _has_table_as_printed(self, settings: Mapping[str, _Settings]) -> bool:
        standing = self.standing() if self.harness.ruleset.tabletop else []
        return bool(standing) and all(settings.get(id) == own for id, _, own in standing)

    def _records(self, settings: Mapping[str, _Settings]) -> dict[str, dict[str, object]]:
        return {
            id: {"kind": self.kinds[id], **{each.name: value for each, value in own.items()}}
            for id, own in settings.items()
        }

    def _from_start(self, start: Start, settings: Mapping[str, _Settings], seed: int) -> Game:
        game = start.game.copy(seed)
        game.place(self._records({id: own for id, own in settings.items() if id not in start.game.pieces}))
        for id, _, first in start.pieces:
            for each, value in settings[id].items() if settings[id] is not first else ():
                if value != first[each]:
                    game.suppose(id, each.name, value)
        for (site, attribute), value in self.terrain.items():
            game.suppose(site, attribute.name, value, "place")
        return game

    def _from_map(self, settings: Mapping[str, _Settings], seed: int) -> Game:
        pieces = self._records(settings)
        state: dict[str, Any] = {"pieces": pieces, "clock": {} if self.harness.ruleset.clock.turn else self.clock}
        if map := self.drawer.ground.map:
            state |= {"map": map.title, "cleared": [each.piece for each in map.pieces if each.piece not in pieces]}
        for (site, attribute), value in self.terrain.items():
            state.setdefault("places", {}).setdefault(site, {})[attribute.name] = value
        return self.harness.module._TestGame.from_dict(state, seed)

    def broken(self, settings: Mapping[str, _Settings]) -> list[Check]:
        if all(check.claim.after for check in self.harness.checks):
            return []
        try:
            return self.harness.broken(self.game(settings))
        except self.harness.module.RuleError:
            return []  # the referee will hit the same error, and report it

    def add(self, kind: Kind) -> str | None:
        """The new piece's id, or None if it could not be added legally."""
        batch: dict[str, _Settings] = {}
        with suppress(NoSuchPiece):
            id = self._make(kind, batch)
            if self._try_commit(batch):
                return id
        for id in batch:
            del self.drawer.pieces[id]
        return None

    def can_alter(self, id: str) -> bool:
        """An example cannot set the attributes of a piece that has no name in it."""
        return not self.start or id not in self.start.nameless

    @property
    def size(self) -> int:
        """How many pieces it has, besides a scenario's."""
        return len(self.settings) - (len(self.start.pieces) if self.start else 0)

    def alter(self, id: str, attribute: ex.Attribute, value: ex.Datum) -> bool:
        """Sets an attribute, unless no legal position can be found with that value."""
        if not self.can_alter(id):
            return False
        own = self.settings[id] | {attribute: value}
        self._apply_track_statuses(own)
        return self._try_commit({id: own}, attribute)

    def alter_terrain(self) -> None:
        """Changes a space or an edge near the pieces, unless that breaks a property."""
        drawer, earlier = self.drawer, self.terrain
        sort, attribute = drawer.one_of(self.changeable)
        with suppress(NoSuchPiece):
            site = drawer.site(sort)
            printed = as_printed(drawer.ground.map, attribute, site)
            now = earlier.get((site, attribute), printed)
            value = not now if attribute.type == ty.YES_NO else drawer.value(attribute.type)
            self.terrain = earlier | {(site, attribute): value}
            if value == printed:
                del self.terrain[site, attribute]
            if not self._try_commit({}):
                self.terrain = earlier

    def alter_clock(self) -> None:
        earlier, self.clock = self.clock, draw_clock(self.drawer)
        if not self._try_commit({}):
            self.clock = earlier

    def drop(self, id: str) -> bool:
        if id in self.terrain.values() or any(id == placed for placed, _, _ in self.standing()):
            return False
        rest = {other: own for other, own in self.settings.items() if other != id}
        if any(id in own.values() for own in rest.values()) or self.broken(rest):
            return False
        self.settings = rest
        del self.drawer.pieces[id]
        return True

    def _try_commit(self, batch: dict[str, _Settings], fixed: ex.Attribute | None = None) -> bool:
        failing = self.broken(self.settings | batch)
        worse = [check for check in failing if check not in self.failing]
        for attempt in islice(self._repairs(batch, worse, fixed), _MAX_REPAIRS) if worse else [batch]:
            failing = self.broken(self.settings | attempt) if worse else failing
            if all(check in self.failing for check in failing):
                self.settings, self.failing = self.settings | attempt, failing
                return True
        return False

    def _make(self, kind: Kind, batch: dict[str, _Settings]) -> str:
        """Adds a piece to `batch`, with any others that it must refer to."""
        drawer = self.drawer
        self._made += 1
        id = f"{kind.name} #{self._made}"
        drawer.pieces[id] = self.kinds[id] = kind.name
        own = batch[id] = {}
        for attribute in kind.attributes:
            type = attribute.type
            if isinstance(type, ty.Piece):
                own[attribute] = self._referent(type, batch)
            elif attribute.is_counter and attribute.name in drawer.focus.attributes and drawer.one_in(2):
                tracks = (track for track in self.harness.ruleset.tracks.values() if track.counter == attribute)
                own[attribute] = drawer.one_of([count - 1 for track in tracks for count, _ in track.steps])
            elif attribute.default is None or self._varies(attribute):
                own[attribute] = drawer.value(type)
        self._apply_track_statuses(own)
        batch[id] = batch.pop(id)
        return id

    def _varies(self, attribute: ex.Attribute) -> bool:
        if attribute.name not in self.drawer.focus.attributes:
            return self.is_wide and self.drawer.one_in(3)
        # A status, a flag or an allowance that is off its default mostly stops a piece from acting at all.
        is_restrictive = attribute.reset or attribute.type == ty.YES_NO or getattr(attribute.type, "ordered", False)
        return self.drawer.one_in(3) if is_restrictive else not self.drawer.one_in(4)

    def _referent(self, type: ty.Piece, batch: dict[str, _Settings]) -> str:
        existing, kinds = self.drawer.ids(type), self.harness.ruleset.kinds.concrete(type.kinds)
        if existing and (len(existing) > 1 or len(batch) > 2 or not self.drawer.one_in(2)):
            return self.drawer.one_of(existing)
        if not kinds:
            raise NoSuchPiece
        return self._make(self.drawer.one_of(kinds), batch)

    def _apply_track_statuses(self, own: _Settings) -> None:
        for track in self.harness.ruleset.tracks.values():
            if track.counter in own:
                reached = own[track.counter]
                for count, attribute, status in track.marks:
                    if isinstance(reached, int) and reached >= count:
                        own[attribute] = status.value

    def _repairs(
        self, batch: dict[str, _Settings], broken: list[Check], fixed: ex.Attribute | None
    ) -> Iterator[dict[str, _Settings]]:
        """Variations of `batch` in what the `broken` checks read, except `fixed`. Smaller changes come first."""
        read = Footprints.within(self.harness.ruleset).of([check.claim for check in broken]).reads
        read -= {fixed.name} if fixed else set()
        slots = [
            (id, attribute)
            for id in reversed(batch)
            for attribute in self.harness.ruleset.kinds[self.kinds[id]].attributes
            if attribute.name in read
        ]
        with_defaults = {
            id: {each: value for each, value in own.items() if not each.default or each.name not in read}
            for id, own in batch.items()
        }
        for id, attribute in slots:
            # A piece that must share another's place or side is repaired by copying from that piece.
            referents = [self.settings[to] for to in batch[id].values() if isinstance(to, str) and to in self.settings]
            for value in (referent[attribute] for referent in referents if attribute in referent):
                yield from (start | {id: start[id] | {attribute: value}} for start in (batch, with_defaults))
        for id, attribute in slots:
            if attribute.default and batch[id].get(attribute, attribute.default.value) != attribute.default.value:
                yield batch | {id: batch[id] | {attribute: attribute.default.value}}
        yield with_defaults
        for id, attribute in slots:
            for value in self.drawer.candidates(attribute.type)[:8]:
                yield batch | {id: batch[id] | {attribute: value}}
