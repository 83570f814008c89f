"""Lists the pieces that each game needs. A kit has, of each, as many as the game that needs the most."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import evolve, frozen

from ruledsl import limits
from ruledsl.book.kit.creation import Creation
from ruledsl.book.kit.roles import Roles, has
from ruledsl.book.pictures.maps.features import is_side
from ruledsl.book.pictures.maps.pieces import placed
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList
from ruledsl.model.examples import Place
from ruledsl.model.ruleset import Kind
from ruledsl.model.scenarios import Force, Scenario
from ruledsl.model.walk import find

# Where a ruleset has no sides but its pieces belong to something, such as an army, these stand in.
UNNAMED_SIDES = ("1", "2")
_SMALL_BOARD = 64  # spaces; pieces that actions create may fill such a board


@frozen(eq=False)
class Item:
    """One piece. An attribute that is not among its `values` is left for the players to write in.
    `unit` is the id of the piece that it is a member of. One that `is_spare` has no number that the rules fix."""

    kind: Kind
    values: Mapping[str, ex.Constant]
    side: str | None = None
    name: str = ""
    id: str = ""
    unit: str = ""
    is_spare: bool = False


def defaults(kind: Kind) -> dict[str, ex.Constant]:
    return {each.name: each.default for each in kind.attributes if each.default}


@frozen(slots=False)
class Supply:
    roles: Roles
    spares: int

    def games(self) -> Iterator[list[Item]]:
        """Each scenario with each army list that a side may bring to it, each list and map alone, and the spares."""
        ruleset = self.roles.ruleset
        for scenario in ruleset.scenarios:
            own = self.listed(scenario)
            for army in ruleset.army_lists if scenario.armies else [None]:
                brought = (item for each in scenario.armies if army for item in self.army(army, each.side))
                listed = [*own, *brought]
                yield [*listed, *self._created(scenario, listed)]
        yield from (self.army(army, side) for army in ruleset.army_lists for side, _ in army.pieces)
        yield from (self._items(each.pieces, {e.piece: e.piece for e in each.pieces}) for each in ruleset.maps)
        if not ruleset.scenarios:
            created = list(self._created(None, ()))
            yield [*created, *(() if ruleset.army_lists else self._blanks({each.kind.name for each in created}))]

    def listed(self, scenario: Scenario) -> list[Item]:
        """Its map's pieces, its forces and its reinforcements, without the army lists that it brings."""
        ruleset = self.roles.ruleset
        map = ruleset.map(scenario.map)
        fixtures = map.pieces if map else ()
        lists = {each.title: dict(each.pieces) for each in ruleset.army_lists}
        brought = {piece.piece for each in scenario.armies for piece in lists[each.title][each.side]}
        names = _names(scenario.forces) | {each.piece: each.piece for each in fixtures}
        starting = self._items([*fixtures, *scenario.pieces], names)
        cases = (case for event in ruleset.events.values() for case in event.reactions if case.rule == scenario.title)
        bodies = (each.outcome.body for each in cases if isinstance(each.outcome, cs.React))
        arriving = (item for body in bodies for item in self._arriving(body))
        return [*(each for each in starting if each.id not in brought), *arriving]

    def army(self, army: ArmyList, side: str) -> list[Item]:
        return self._items(dict(army.pieces)[side], _names(army.forces, f"{side} "))

    def _items(self, places: Sequence[Place], names: Mapping[str, str]) -> list[Item]:
        pieces = {each.piece: placed(self.roles.ruleset, each) for each in places}

        def item(place: Place) -> Item:
            piece = pieces[place.piece]
            values = defaults(piece.kind) | {attribute.name: value for attribute, value in place.settings}
            unit = next((str(value.value) for each, value in place.settings if each in self.roles.links), "")
            return Item(piece.kind, values, piece.side(pieces), names.get(place.piece, ""), place.piece, unit)

        return list(map(item, places))

    def _arriving(self, body: st.Body) -> Iterator[Item]:
        """Each force is a `Repeat` of the steps that create a piece and then its members."""
        for force in find(body, st.Repeat):
            assert isinstance(force.times, ex.Constant) and isinstance(force.times.value, int)
            sides = (str(each.value) for each in find(force.body, ex.Constant) if is_side(each.type) and each.value)
            side, steps = next(sides, None), find(force.body, st.Create)
            for _ in range(force.times.value):
                yield from (self._made(each, self._side_given(each) or side) for each in steps)

    def _made(self, step: st.Create, side: str | None) -> Item:
        kind = self.roles.ruleset.kinds[step.kind]
        given = {attribute.name: value for attribute, value in step.settings}
        values = {name: each for name, each in (defaults(kind) | given).items() if isinstance(each, ex.Constant)}
        return Item(kind, values, side)

    def _side_given(self, step: st.Create) -> str | None:
        constants = (value for _, value in step.settings if isinstance(value, ex.Constant))
        return next((str(each.value) for each in constants if is_side(each.type) and each.value), None)

    def _created(self, scenario: Scenario | None, listed: Sequence[Item]) -> Iterator[Item]:
        ruleset = self.roles.ruleset
        unbounded: dict[object, Item] = {}
        for step, most in Creation(ruleset, scenario, [each.kind.name for each in listed]).created():
            given, kind = self._side_given(step), ruleset.kinds[step.kind]
            if kind.name in self.roles.unprinted:
                continue
            is_owned = any(is_side(each.type) or isinstance(each.type, ty.Piece) for each, _ in step.settings)
            for side in [given] if given or not is_owned else self._sides(kind, scenario):
                item = self._made(step, side)
                if most <= limits.KIT_CREATED:
                    yield from [item] * int(most)
                else:
                    unbounded[kind.name, side, *item.values.items()] = evolve(item, is_spare=True)
        for item in unbounded.values():
            spaces = max(len(each.spaces) for each in ruleset.playable_maps) * has(item.kind, ty.Space())
            share = math.ceil(spaces / len(self._sides(item.kind, scenario))) if spaces <= _SMALL_BOARD else 0
            yield from [item] * max(self.spares, share)

    def _blanks(self, created: Iterable[str]) -> Iterator[Item]:
        """With no forces to go by, there are spares of every kind that stands somewhere, and one of each card."""
        roles = self.roles
        for kind in (each for each in roles.ruleset.kinds if not each.abstract and each.name not in created):
            values = defaults(kind) if kind.name in roles.profiles else settled(roles, kind)
            if roles.role(kind) == "card":
                yield Item(kind, values, is_spare=True)
            elif roles.role(kind) == "counter":
                for side in self._sides(kind, None):
                    yield from [Item(kind, values, side, is_spare=True)] * self.spares

    def _sides(self, kind: Kind, scenario: Scenario | None) -> Sequence[str | None]:
        """Those that may own such a piece."""
        if not any(is_side(each.type) or isinstance(each.type, ty.Piece) for each in kind.attributes):
            return [None]
        return (scenario and scenario.sides) or self.roles.ruleset.clock.sides or UNNAMED_SIDES


def settled(roles: Roles, kind: Kind) -> dict[str, ex.Constant]:
    """The defaults, but for those that say nothing: 0, or the least that a fixed number can be. Players set these when
    they make up their forces."""

    def is_telling(attribute: ex.Attribute, value: ex.Datum) -> bool:
        type = ty.present(attribute.type)
        is_least = isinstance(type, ty.Number) and value == type.low != type.high and roles.is_fixed(kind, attribute)
        return value is False or (bool(value) and not is_least)

    return {e.name: e.default for e in kind.attributes if e.default and is_telling(e, e.default.value)}


def _names(forces: Sequence[Force], prefix: str = "") -> dict[str, str]:
    return {prefix + each.name: each.name for each in forces if each.name}
