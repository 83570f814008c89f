"""Works out the markers: for the states of pieces, for what changes on the map, and for the turn track."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterator
from itertools import cycle

from attrs import frozen

from ruledsl.book.kit import turns
from ruledsl.book.kit.components import Counter, Face, Stat
from ruledsl.book.kit.counters import Counters
from ruledsl.book.kit.roles import is_number
from ruledsl.book.pictures.maps import colours
from ruledsl.book.pictures.maps.features import Feature, is_side, possible
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind
from ruledsl.model.walk import find

_COLOURS = ("#f2d95c", "#f2b273", "#b9dba3", "#d4bfe6", "#a6d9d3", "#f0b8c0", "#d9cdb3", "#c9d3e0")
_PLAIN = "#ffffff"
_SMALL_BOARD = 64  # spaces; each of them may come to need a marker


@frozen
class Markers:
    counters: Counters
    spares: int

    def all(self) -> Iterator[Counter]:
        tints, roles = cycle(_COLOURS), self.counters.stats.roles
        yield from self._of_turns()
        for feature, count in self._of_pieces().items():
            face = self._face(feature, next(tints))
            yield from [Counter(face, face)] * count
        yield from self._of_members(tints)
        for terrain in self.counters.stats.scope.ruleset.terrain.values():
            for attribute in (
                each for each in terrain.attributes if each in roles.changes and each.name not in roles.unprinted
            ):
                yield from self._of_terrain(attribute, tints)

    def _of_turns(self) -> Iterator[Counter]:
        """Each side has a marker for the phase, which so shows whose go it is."""
        stats = self.counters.stats
        voice, clock = stats.scope.voice, stats.scope.ruleset.clock
        faces = [Face(voice.label("kit turn marker", "Turn"), is_marker=True, colour=_PLAIN)] * turns.are_counted(
            stats.scope.ruleset
        )
        if clock.phases[1:]:
            sides = [stats.sides.get(each) for each in clock.sides or [None]]
            title = voice.label("kit phase marker", "Phase")
            faces += [Face(title, each, is_marker=True, colour="" if each else _PLAIN) for each in sides]
        return (Counter(each, each) for each in faces)

    def _of_pieces(self) -> dict[Feature, int]:
        """One for each piece that can be in that state at once, up to twice the spares. Where the rules do not say how
        many pieces there are, there are just the spares."""
        ruleset, roles = self.counters.stats.scope.ruleset, self.counters.stats.roles
        states = {each.name: list(self._states(each)) for each in ruleset.kinds if not each.abstract}
        if not (ruleset.scenarios or ruleset.army_lists):
            return {feature: self.spares for own in states.values() for feature in own}
        needed = Multiset[Feature]()
        for game in self.counters.games:
            needed |= Multiset(f for each in game if roles.role(each.kind) != "card" for f in states[each.kind.name])
        return {f: min(needed[f], 2 * self.spares) for own in states.values() for f in own if needed[f]}

    def _of_members(self, tints: Iterator[str]) -> Iterator[Counter]:
        """A roster has no line for each member of a unit, so markers add up to their numbers, such as wounds."""
        stats = self.counters.stats
        kinds = {each.kind.name: each.kind for game in self.counters.games for each in game}.values()
        for name in dict.fromkeys(
            e.name for kind in kinds if stats.roles.is_member(kind) for e in stats.roles.tallies(kind)
        ):
            title, colour = stats.title(name), next(tints)
            one, two = (Face(title, numbers=(Stat(title, n, n),), is_marker=True, colour=colour) for n in "12")
            yield from [Counter(one, two)] * self.spares

    def _states(self, kind: Kind) -> Iterator[Feature]:
        """Without the one on its counter's back, and a yes or no that says whether it lies face up."""
        roles = self.counters.stats.roles
        if roles.role(kind) == "card":
            return
        is_counter = roles.role(kind) == "counter" and not any(ty.present(e.type) == ty.Base() for e in kind.attributes)
        flipped = self.counters.flipped(kind) if is_counter else None
        conditions = [case.condition for hide, case in roles.secrets(kind) if hide.all_but or not hide.attributes]
        showing = {each.attribute for each in find(conditions, ex.Read) if each.type == ty.YES_NO and is_counter}
        for attribute in (each for each in roles.states(kind) if each not in showing):
            yield from (each for each in self._given(attribute) if each != flipped)

    def _given(self, attribute: ex.Attribute) -> Iterator[Feature]:
        """The states that are not its default. Of a set, only the members that rules name, and the lack of one only
        if they can take it away."""
        changes = self.counters.stats.roles.changes.get(attribute, ())
        values = [each.value for each in changes]
        named = [each.value for each in values if isinstance(each, ex.Constant)]
        members = {member for each in named for member in (each if isinstance(each, tuple) else (each,))}
        is_open = not isinstance(attribute.type, ty.Several) or len(named) < len(values)
        is_lost = not isinstance(attribute.type, ty.Several) or any(each.operation != "add" for each in changes)
        states = (each for each in possible(attribute) if each.sort == "state" and (is_lost or not each.negated))
        return (each for each in states if is_open or each.subject in members)

    def _face(self, feature: Feature, colour: str) -> Face:
        stats, attribute = self.counters.stats, feature.attribute
        assert attribute
        is_member = isinstance(attribute.type, ty.Enumeration | ty.Maybe)
        traits = (stats.scope.voice.name(attribute.name),) * is_member
        return Face(stats.state(feature), traits=traits, is_marker=True, colour=colour)

    def _of_terrain(self, attribute: ex.Attribute, tints: Iterator[str]) -> Iterator[Counter]:
        """A marker's back undoes its front, since the printed map may have either."""
        stats, ruleset = self.counters.stats, self.counters.stats.scope.ruleset
        title = stats.title(attribute.name)
        if is_side(attribute.type):
            spaces, sides = max(len(each.spaces) for each in ruleset.playable_maps), list(stats.sides.values())
            faces = [Face(title, each, each.name, is_marker=True) for each in sides]
            # With two sides, each marker serves either.
            count = self.spares if spaces > _SMALL_BOARD else -(-spaces // 2) if len(sides) == 2 else spaces
            for front, back in zip(faces, faces[::-1] if len(sides) == 2 else faces, strict=True):
                yield from [Counter(front, back)] * count
        elif is_number(attribute) and not attribute.reset:
            face = Face(title, numbers=(Stat(title, ""),), is_marker=True, colour=next(tints))
            yield from [Counter(face, face)] * self.spares
        for feature in self._given(attribute):
            look = stats.palette.looks[feature]
            front = self._face(feature, colours.pale(look.colour) if look.form == "cover" else next(tints))
            undone = Feature("state", feature.subject, attribute, not feature.negated)
            is_either = isinstance(attribute.type, ty.Several | ty.YesNo)
            yield from [Counter(front, self._face(undone, _PLAIN) if is_either else front)] * self.spares
