"""Says what each kind is on the table, and which of its attributes are printed, marked or counted.

It goes by types, and by what the rules read and change. It never goes by a name.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from attrs import frozen

from ruledsl.book.pictures.maps.features import is_side
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.armies import Upgrade
from ruledsl.model.profiles import Cell
from ruledsl.model.walk import find

# A `record` has no place in the game's world, as an army has none, so it is only written down.
Role = Literal["card", "scenery", "counter", "record"]


def has(kind: rs.Kind, *types: ty.Type) -> bool:
    return any(ty.present(each.type) in types for each in kind.attributes)


def is_facing(attribute: ex.Attribute) -> bool:
    type = ty.present(attribute.type)
    return isinstance(type, ty.Number) and type.wraps


def is_number(attribute: ex.Attribute) -> bool:
    """A direction is shown by turning the piece, and the order of a pile by the pile."""
    is_shown = is_facing(attribute) or attribute.name == rs.PILE_ORDER
    return isinstance(ty.present(attribute.type), ty.Number) and not is_shown


def is_state(attribute: ex.Attribute) -> bool:
    return isinstance(ty.single(attribute.type), ty.Enumeration | ty.YesNo) and not is_side(attribute.type)


@frozen(slots=False)
class Roles:
    ruleset: rs.Ruleset

    @cached_property
    def _play(self) -> tuple[object, ...]:
        ruleset = self.ruleset
        events = [each for each in ruleset.events.values() if not each.weighs_armies]
        secrets = [case for _, case in self._secrets]
        return *events, *ruleset.values.values(), *ruleset.facts.values(), *ruleset.tables.values(), *secrets

    @cached_property
    def changes(self) -> Mapping[ex.Attribute, list[st.Change]]:
        found: dict[ex.Attribute, list[st.Change]] = {}
        for change in find([self._play, *self.ruleset.tracks.values()], st.Change):
            found.setdefault(change.attribute, []).append(change)
        return found

    @cached_property
    def _spent(self) -> set[ex.Attribute]:
        purses = (cost.purse for event in self.ruleset.events.values() for cost in event.costs)
        return {*purses, *(each.counter for each in self.ruleset.tracks.values())}

    @cached_property
    def read(self) -> set[ex.Attribute]:
        """The attributes that rules read in play."""
        return {each.attribute for each in find([self._play, self.ruleset.clock], ex.Read)} | self._spent

    @cached_property
    def prices(self) -> set[ex.Attribute]:
        """Those that matter only while an army is chosen."""
        bans = [each for each in self.ruleset.events.values() if each.weighs_armies]
        purses = (each.purse for each in find([kind.unit_type for kind in self.ruleset.kinds], Upgrade) if each.purse)
        return {*(each.attribute for each in find(bans, ex.Read)), *purses} - self.read

    @cached_property
    def _created(self) -> set[str]:
        arrivals = {each.title for each in self.ruleset.scenarios}
        events = self.ruleset.events.values()
        bodies = [(each.body, [case for case in each.reactions if case.rule not in arrivals]) for each in events]
        return {each.kind for each in find([bodies, *self.ruleset.tracks.values()], st.Create)}

    @cached_property
    def links(self) -> set[ex.Attribute]:
        """The attributes by which members refer to their units."""
        return {each.link for kind in self.ruleset.kinds if kind.unit_type for each in kind.unit_type.members}

    @cached_property
    def profiles(self) -> Mapping[str, Mapping[str, Cell]]:
        """The cells of each kind or member that is a row of profiles, by column."""
        found: dict[str, dict[str, Cell]] = {}
        for roster in (each for each in self.ruleset.entries if isinstance(each, rs.Roster)):
            for name, cells in zip(roster.kinds, roster.cells, strict=False):
                found.setdefault(name, {}).update(zip(roster.columns, cells, strict=True))
        return found

    def role(self, kind: rs.Kind) -> Role:
        is_placed = has(kind, ty.Space(), ty.Point(), ty.Edge())
        if kind.attribute(rs.PILE_ORDER) and not is_placed:
            return "card"
        if self.ruleset.tabletop and has(kind, ty.Shape()) and not has(kind, ty.Base()):
            return "scenery"
        return "counter" if is_placed or self.is_member(kind) or kind.name in self._created else "record"

    def is_member(self, kind: rs.Kind) -> bool:
        return not self.links.isdisjoint(kind.attributes)

    def is_changed(self, kind: rs.Kind, attribute: ex.Attribute) -> bool:
        """A number that is changed only for a while is still the piece's own."""
        changes = (each for each in self.changes.get(attribute, ()) if not (each.duration and is_number(attribute)))
        is_reached = any(self.ruleset.kinds.is_a(kind.name, ty.kinds_in(each.subject.type)) for each in changes)
        return is_reached or attribute in self._spent

    def printed(self, kind: rs.Kind) -> list[ex.Attribute]:
        """What no rule changes, and where a profile has it or its range is closed, what a number starts at."""

        def is_printed(attribute: ex.Attribute) -> bool:
            type = ty.present(attribute.type)
            if attribute.name in self.profiles.get(kind.name, ()) or not self.is_changed(kind, attribute):
                return True
            is_closed = isinstance(type, ty.Number) and type.high is not None and not attribute.reset
            return is_closed and not attribute.is_counter and (not attribute.default or bool(attribute.default.value))

        return [each for each in kind.attributes if (is_number(each) or is_state(each)) and is_printed(each)]

    def tallies(self, kind: rs.Kind) -> list[ex.Attribute]:
        """The numbers that players must keep from turn to turn."""
        return [each for each in kind.attributes if is_number(each) and not each.reset and self.is_changed(kind, each)]

    def states(self, kind: rs.Kind) -> list[ex.Attribute]:
        return [each for each in kind.attributes if is_state(each) and self.is_changed(kind, each)]

    @cached_property
    def _secrets(self) -> list[tuple[cs.Hide, cs.Case]]:
        cases = (clause.case for rule in self.ruleset.rules.values() for clause in rule.clauses)
        return [(each.outcome, each) for each in cases if isinstance(each.outcome, cs.Hide)]

    def secrets(self, kind: rs.Kind) -> list[tuple[cs.Hide, cs.Case]]:
        kinds = self.ruleset.kinds
        return [each for each in self._secrets if kinds.is_a(kind.name, ty.kinds_in(each[0].piece.type))]
