"""Draws legal positions.

Pieces are added one at a time. If one breaks a property, the attributes that the property reads are changed until
it holds again, and only if that fails is the piece left out. So positions are built legal, not filtered.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import Factory, define

from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Kind
from ruledsl.proving.harness import Check, Game, Harness, marks
from ruledsl.proving.strategies import Drawer, NoSuchPiece
from ruledsl.resolver.plain import plain

_Settings = dict[ex.Attribute, ex.Datum]
_ROOM = 3  # for further attempts at a position that some property says is too small


def draw_position(harness: Harness, drawer: Drawer) -> list[ck.Step] | None:
    """The `given` steps of a legal position, or None if none was found."""
    builder = _Builder(harness, drawer, is_wide=drawer.one_in(4))
    kinds, focus, clock = harness.ruleset.kinds, drawer.focus, harness.ruleset.clock
    if clock.phases:
        builder.clock["phase"] = drawer.one_of(focus.action.during or clock.phases)
    if clock.sides:
        builder.clock["side"] = drawer.one_of(clock.sides)
    if focus.numbers.get(None) and drawer.one_in(4):
        builder.clock["turn"] = max(1, int(drawer.one_of(focus.numbers[None])))
    builder.failing = builder.broken(builder.settings)
    needed = [each.type.kinds for each in focus.action.parameters if isinstance(each.type, ty.Piece)]
    groups = [*focus.groups, *needed] or [(kind.name,) for kind in kinds]
    if builder.is_wide:
        groups += [(kind.name,) for kind in kinds]
    extras = [drawer.one_of(groups) for _ in range(drawer.one_of((2, 1, 3, 4, 6)) if groups else 0)]
    wanted = [drawer.one_of(options) for group in (*needed, *extras) if (options := kinds.concrete(group))]
    for kind in sorted(wanted, key=lambda kind: _references(harness, kind)):
        builder.add(kind)
    for kind in [kind for kind in kinds if not kind.abstract] * _ROOM:
        if builder.failing:
            builder.add(kind)
    return None if builder.failing else builder.steps()


def _references(harness: Harness, kind: Kind) -> int:
    """A piece can only refer to those before it, so the kinds that refer to least come first."""
    return sum(isinstance(ty.present(each.type), ty.Piece) for each in kind.attributes)


@define
class _Builder:
    """A wide position varies every attribute. Others vary only those in focus."""

    harness: Harness
    drawer: Drawer
    is_wide: bool
    clock: dict[str, int | str] = Factory(dict)
    settings: dict[str, _Settings] = Factory(dict)
    failing: list[Check] = Factory(list)
    _made: int = 0

    def steps(self) -> list[ck.Step]:
        places = (
            ck.Place(
                id, self.drawer.pieces[id], tuple((each, ex.Constant(each.type, value)) for each, value in own.items())
            )
            for id, own in self.settings.items()
        )
        return [*places, *(ck.SetClock(part, value) for part, value in self.clock.items())]

    def game(self, settings: Mapping[str, _Settings]) -> Game:
        ruleset = self.harness.ruleset
        pieces = {
            id: {"kind": self.drawer.pieces[id]}
            | {each.name: plain(ruleset, each.type, value) for each, value in own.items()}
            for id, own in settings.items()
        }
        return self.harness.module.Proving.from_dict({"pieces": pieces, "clock": self.clock})

    def broken(self, settings: Mapping[str, _Settings]) -> list[Check]:
        if all(check.claim.after for check in self.harness.checks):
            return []
        try:
            return self.harness.broken(self.game(settings))
        except self.harness.module.RuleError:
            return []  # the referee will meet it again, and report it

    def add(self, kind: Kind) -> None:
        batch: dict[str, _Settings] = {}
        try:
            self._make(kind, batch)
            worse = [check for check in self.broken(self.settings | batch) if check not in self.failing]
            for attempt in self._repairs(batch, worse) if worse else [batch]:
                failing = self.broken(self.settings | attempt) if worse or self.failing else []
                if all(check in self.failing for check in failing):
                    self.settings, self.failing = self.settings | attempt, failing
                    return
        except NoSuchPiece:
            pass
        for id in batch:
            del self.drawer.pieces[id]

    def _make(self, kind: Kind, batch: dict[str, _Settings]) -> str:
        """Adds a piece to `batch`, with any others that it must refer to."""
        drawer = self.drawer
        self._made += 1
        id = f"{kind.name} #{self._made}"
        drawer.pieces[id] = kind.name
        own = batch[id] = {}
        for attribute in kind.attributes:
            type = attribute.type
            if isinstance(type, ty.Piece):
                own[attribute] = self._referent(type, batch)
            elif attribute.default is None or self._varies(attribute):
                own[attribute] = drawer.value(type)
        self._bring_into_step(kind, own)
        batch[id] = batch.pop(id)
        return id

    def _varies(self, attribute: ex.Attribute) -> bool:
        if attribute.name not in self.drawer.focus.attributes:
            return self.is_wide and self.drawer.one_in(3)
        # A status, a flag or an allowance that is off its default mostly stops a piece from acting at all.
        is_handicap = attribute.reset or attribute.type == ty.YES_NO or getattr(attribute.type, "ordered", False)
        return self.drawer.one_in(3) if is_handicap else not self.drawer.one_in(4)

    def _referent(self, type: ty.Piece, batch: dict[str, _Settings]) -> str:
        existing, kinds = self.drawer.ids(type), self.harness.ruleset.kinds.concrete(type.kinds)
        if existing and (len(existing) > 1 or len(batch) > 2 or not self.drawer.one_in(2)):
            return self.drawer.one_of(existing)
        if not kinds:
            raise NoSuchPiece
        return self._make(self.drawer.one_of(kinds), batch)

    def _bring_into_step(self, kind: Kind, own: _Settings) -> None:
        for track in self.harness.ruleset.tracks.values():
            if track.counter in own:
                if self.drawer.one_in(2):
                    own[track.counter] = self.drawer.one_of([count - 1 for count, _ in track.steps])
                reached = own[track.counter]
                for count, attribute, status in marks(track):
                    if isinstance(reached, int) and reached >= count:
                        own[attribute] = status.value

    def _repairs(self, batch: dict[str, _Settings], broken: list[Check]) -> Iterator[dict[str, _Settings]]:
        """The batch with one attribute changed, and then with all that the properties read back at their defaults."""
        read = Footprints.within(self.harness.ruleset).of([check.claim for check in broken]).reads
        plainest = {
            id: {each: value for each, value in own.items() if not each.default or each.name not in read}
            for id, own in batch.items()
        }
        for start in (batch, plainest):
            yield start
            for id in reversed(start):
                for attribute in self.harness.ruleset.kinds[self.drawer.pieces[id]].attributes:
                    for value in self.drawer.candidates(attribute.type)[:8] if attribute.name in read else ():
                        yield start | {id: start[id] | {attribute: value}}
