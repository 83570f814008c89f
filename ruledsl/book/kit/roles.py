"""Says what each kind is on the table, and which of its attributes are printed, marked or counted.

It goes by types, and by what the rules read and change. It never goes by a name.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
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
from ruledsl.model.constants import number_of
from ruledsl.model.profiles import Cell
from ruledsl.model.walk import find, walk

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
    """`unprinted` has the names of the bookkeeping, which a kit leaves out as the book does."""

    ruleset: rs.Ruleset
    unprinted: frozenset[str]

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
    def readers(self) -> Mapping[ex.Attribute, list[object]]:
        """The declarations that read each attribute in play. An event has the rules about it."""
        found: dict[ex.Attribute, list[object]] = {}
        for declared in (*self._play, self.ruleset.clock):
            for attribute in {each.attribute for each in find(declared, ex.Read)}:
                found.setdefault(attribute, []).append(declared)
        return found

    @cached_property
    def read(self) -> set[ex.Attribute]:
        """The attributes that rules read in play."""
        return self.readers.keys() | self._spent

    @cached_property
    def _options(self) -> list[Upgrade]:
        return find([kind.unit_type for kind in self.ruleset.kinds], Upgrade)

    @cached_property
    def prices(self) -> set[ex.Attribute]:
        """Those that matter only while an army is chosen."""
        bans = [each for each in self.ruleset.events.values() if each.weighs_armies]
        purses = (each.purse for each in self._options if each.purse)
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
        if kind.name in self.unprinted:
            return "record"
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

    def is_fixed(self, kind: rs.Kind, attribute: ex.Attribute, member: str | None = None) -> bool:
        """Whether no rule and no option ever changes it; or with a `member` of a set, whether it has that."""

        def reaches(change: st.Change) -> bool:
            named = change.value.value if isinstance(change.value, ex.Constant) and change.operation != "set" else None
            is_other = bool(member) and isinstance(named, tuple) and member not in named
            return not is_other and self.ruleset.kinds.is_a(kind.name, ty.kinds_in(change.subject.type))

        chosen = {item.attribute for each in self._options for item in (each.given, each.taken) if item}
        is_reached = any(map(reaches, self.changes.get(attribute, ())))
        return not (is_reached or attribute.reset or attribute in self._spent or attribute in chosen)

    def ceiling(self, kind: rs.Kind, tally: ex.Attribute) -> ex.Attribute | None:
        """Another of its numbers, such as a full strength, if every rule that raises the tally stops at that."""

        def own(node: ex.Expression, subject: ex.Expression) -> ex.Attribute | None:
            node = node.subject if isinstance(node, ex.Fit) else node
            return node.attribute if isinstance(node, ex.Read) and node.subject == subject else None

        def guards(change: st.Change) -> Iterator[ex.Expression]:
            for step in walk(self._play):
                if isinstance(step, st.If) and any(each is change for each in step.then):
                    yield from ex.parts("and", step.condition)
                elif isinstance(step, st.ForEach) and any(each is change for each in step.body):
                    yield from ex.parts("and", step.query.condition)

        def limit(change: st.Change) -> ex.Attribute | None:
            if change.operation == "set":
                return own(change.value, change.subject)
            tests = (each for each in guards(change) if isinstance(each, ex.Compare) and each.operator == "<")
            limits = (own(each.right, change.subject) for each in tests if own(each.left, change.subject) == tally)
            return next(limits, None) if number_of(change.value) == 1 else None

        raising = (e for e in self.changes.get(tally, ()) if e.operation != "subtract" and number_of(e.value) != 0)
        found, *others = set(map(limit, raising)) or [None]
        return found if found and not others and self.is_fixed(kind, found) else None

    def tracks(self, kind: rs.Kind) -> list[rs.Track]:
        return [each for each in self.ruleset.tracks.values() if self.ruleset.kinds.is_a(kind.name, (each.kind,))]

    def _shown(self, kind: rs.Kind) -> list[ex.Attribute]:
        return [each for each in kind.attributes if self.unprinted.isdisjoint((kind.name, each.name))]

    def printed(self, kind: rs.Kind) -> list[ex.Attribute]:
        """What no rule changes, and where a profile has it or its range is closed, what a number starts at."""

        def is_printed(attribute: ex.Attribute) -> bool:
            type = ty.present(attribute.type)
            if attribute.name in self.profiles.get(kind.name, ()) or not self.is_changed(kind, attribute):
                return True
            is_closed = isinstance(type, ty.Number) and type.high is not None and not attribute.reset
            return is_closed and not attribute.is_counter and (not attribute.default or bool(attribute.default.value))

        return [each for each in self._shown(kind) if (is_number(each) or is_state(each)) and is_printed(each)]

    def tallies(self, kind: rs.Kind) -> list[ex.Attribute]:
        """The numbers that players must keep from turn to turn."""
        return [
            each for each in self._shown(kind) if is_number(each) and not each.reset and self.is_changed(kind, each)
        ]

    def states(self, kind: rs.Kind) -> list[ex.Attribute]:
        return [each for each in self._shown(kind) if is_state(each) and self.is_changed(kind, each)]

    @cached_property
    def _secrets(self) -> list[tuple[cs.Hide, cs.Case]]:
        cases = (clause.case for rule in self.ruleset.rules.values() for clause in rule.clauses)
        return [(each.outcome, each) for each in cases if isinstance(each.outcome, cs.Hide)]

    def secrets(self, kind: rs.Kind) -> list[tuple[cs.Hide, cs.Case]]:
        kinds = self.ruleset.kinds
        return [each for each in self._secrets if kinds.is_a(kind.name, ty.kinds_in(each[0].piece.type))]

    def is_secret(self, kind: rs.Kind, attribute: ex.Attribute) -> bool:
        hides = (hide for hide, _ in self.secrets(kind))
        return any(not each.attributes or (attribute.name in each.attributes) != each.all_but for each in hides)
