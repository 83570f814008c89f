"""One side of a comparison: a ruleset, and how it reads a situation that is given to both.

A *situation* is a sequence of example steps that either ruleset can play. It uses the new names and the new unit of
length. Its pieces have the settings of both rulesets, and its actions the arguments of both. Its dice are *quantiles*:
numbers below `QUANTILES`, each of which picks a face of whichever die is rolled next. Dice from a written example are
strings instead, and any die that has that face shows it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from random import Random
from typing import Any

from attrs import evolve, field, frozen

from ruledsl.analysis.diff.map_pairs import pair_maps
from ruledsl.analysis.diff.recording import Recording, record_example
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.effects import Effects
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Map, graph
from ruledsl.model.cases import Hide
from ruledsl.model.ruleset import Event, Kind, Parameter, Ruleset
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find
from ruledsl.prose.phrasebook import Phrasebook, phrasebook
from ruledsl.runtime.graphs import _Graph
from ruledsl.syntax.units import MILLIMETRES_IN
from ruledsl.testing.examples import Player
from ruledsl.testing.focus import Focus
from ruledsl.testing.harness import Game, Harness, harness, kinds_in
from ruledsl.testing.referee import Referee
from ruledsl.testing.runs import Played
from ruledsl.testing.strategies import Drawer
from ruledsl.variants.equivalence import secrets
from ruledsl.variants.renames import Pairing

Situation = tuple[ck.Step, ...]
QUANTILES = 2**30
_MAX_TICKS = 200  # in one action. Where a stage never ends, the resolver takes long to give up.
OMITTED = ex.Constant(ty.Absent(), None)  # an argument for which each ruleset takes its own default


class Unrepresentable(Exception):
    """One of the rulesets cannot represent the situation."""


def scaled(type: ty.Type, value: ex.Datum, factor: Fraction) -> ex.Datum:
    """`value` with its lengths multiplied."""
    type = ty.present(type)
    if factor == 1:
        return value
    if isinstance(value, tuple):
        item = type.item if isinstance(type, ty.Several) else ty.A_LENGTH
        return tuple(scaled(item, each, factor) for each in value)
    is_length = isinstance(type, ty.Number) and type.unit == ty.LENGTH
    return ty.exact(value * factor) if is_length and isinstance(value, int | Fraction) else value


def unordered(type: ty.Type, value: ex.Datum) -> object:
    """Two rulesets may declare the members of a set in another order."""
    return sorted(map(str, value)) if isinstance(type, ty.Several) and isinstance(value, tuple) else value


def ids_in(constant: ex.Constant) -> tuple[ex.Datum, ...]:
    """The pieces that it names."""
    if not isinstance(ty.single(constant.type), ty.Piece):
        return ()
    return constant.value if isinstance(constant.value, tuple) else (constant.value,)


def _category(type: ty.Type) -> object:
    """A value can be converted only between types of the same category."""
    inner = ty.present(type)
    return inner.unit if isinstance(inner, ty.Number) else inner.__class__


def slots(old: Sequence[Parameter], new: Sequence[Parameter]) -> tuple[list[int], list[int]]:
    """The index of each old and new parameter among a situation's arguments, matched by position or else by name."""
    before, after = ([(each.name, _category(each.type)) for each in own] for own in (old, new))
    is_shuffled = sorted(before, key=str) == sorted(after, key=str)
    if [category for _, category in before] == [category for _, category in after] and not (
        is_shuffled and [each.type for each in old] != [each.type for each in new]
    ):
        return list(range(len(old))), list(range(len(new)))
    if len(old) != len(new) and all(one.type == other.type for one, other in zip(old, new, strict=False)):
        before = [one if one in after or other in before else other for one, other in zip(before, after, strict=False)]
        before += [(each.name, _category(each.type)) for each in old[len(before) :]]
    every = list(dict.fromkeys([*after, *before]))
    return [every.index(each) for each in before], list(range(len(new)))


@frozen
class _Built:
    """What is built once for a ruleset, whichever map it is played on."""

    ruleset: Ruleset

    @cached_property
    def phrases(self) -> Phrasebook:
        return phrasebook(self.ruleset)

    @cached_property
    def harness(self) -> Harness:
        return harness(self.ruleset, self.phrases)

    @cached_property
    def disclosable(self) -> list[tuple[tuple[str, str], list[str]]]:
        return list(Disclosure(Effects(self.ruleset)).disclosable())


@frozen
class Side:
    """A ruleset on one of its maps. `names` maps this ruleset's renamed declarations to their names in a situation, and
    `slots` has the indexes of each action's arguments. A length here, multiplied by `scale`, is one in a situation.
    `scenarios` are those that both rulesets play on this map."""

    ruleset: Ruleset
    other: Ruleset
    names: Mapping[str, str]
    slots: Mapping[str, list[int]]
    scale: Fraction
    map: Map
    scenarios: Mapping[str, Scenario]
    _built: _Built
    _begun: dict[ck.Begin, tuple[Game, Played] | None] = field(factory=dict, init=False)

    @property
    def phrases(self) -> Phrasebook:
        return self._built.phrases

    @cached_property
    def harness(self) -> Harness:
        return self._built.harness.on(self.map.title or None)

    def drawer(self, random: Random, focus: Focus) -> Drawer:
        """Half of the time it is for a scenario, if the focus names any that is played on this map."""
        titles = [each for each in focus.scenarios if each in self.scenarios]
        scenario = random.choice(titles) if titles and random.randrange(2) else None
        return Drawer(random.randrange, self.ruleset, focus, map=self.harness.map, scenario=scenario)

    def before_start(self, title: str) -> Game:
        """A game of the scenario, which the next `end phase` starts."""
        if title not in self.scenarios:
            raise Unrepresentable
        (game := self.game_class(seed=0)).set_up(title)
        return game

    def begun(self, step: ck.Begin) -> tuple[Game, Played]:
        """The game as an example has it after this step, which is not to be changed."""
        if step not in self._begun:
            harness = evolve(self.harness, checks=(), examples_only=True)
            player = Player(Referee(harness, self.before_start(step.scenario)))
            self._begun[step] = None if player.play([step]) else (player.referee.game, player.played[0])
        if not (found := self._begun[step]):
            raise Unrepresentable
        return found

    def standing(self, situation: Situation) -> dict[str, str]:
        """The kind of each piece that the map or the scenario has placed, by id."""
        if situation and isinstance(situation[0], ck.Begin):
            return kinds_in(self.begun(situation[0])[0])
        return {id: each.kind for id, each in self.placed.items()}

    @cached_property
    def placed(self) -> dict[str, ck.Place]:
        """The pieces that the map places, by id."""
        return {each.piece: each for each in self.map.pieces}

    @cached_property
    def actions(self) -> dict[str, Event]:
        return {self.name(each.name): each for each in self.ruleset.actions}

    @cached_property
    def examples(self) -> list[Recording]:
        return [record_example(self.harness, each) for each in self.ruleset.examples if each.map == self.harness.map]

    @cached_property
    def players(self) -> ty.Type | None:
        """The type of the players from whom anything is hidden: the sides, or a root kind of piece."""
        type = next((each.viewers.variable.type for each in find(secrets(self.ruleset), Hide)), None)
        return ty.Piece(self.ruleset.kinds.lineage(type.kinds[0])[-1:]) if isinstance(type, ty.Piece) else type

    @cached_property
    def disclosures(self) -> dict[str, list[tuple[str, list[str]]]]:
        """Which parts of each action's results the resolver may show. This depends on the other actions too."""
        found: dict[str, list[tuple[str, list[str]]]] = {}
        for (action, part), uses in self._built.disclosable if self.players else ():
            found.setdefault(self.name(action), []).append((self.name(part), uses))
        return {action: sorted(parts) for action, parts in found.items()}

    def name(self, own: str) -> str:
        return self.names.get(own, own)

    def shared(self, type: ty.Type, value: ex.Datum) -> ex.Constant:
        """Converts one of this ruleset's values to a situation's units."""
        return ex.Constant(type, scaled(type, value, self.scale))

    def own(self, type: ty.Type, constant: ex.Constant) -> ex.Constant:
        """The inverse of `shared`. A set loses the members that this ruleset lacks."""
        if constant.type is type and self.scale == 1:
            return constant
        value, inner = scaled(constant.type, constant.value, 1 / self.scale), ty.present(type)
        if _category(type) != _category(constant.type):
            raise Unrepresentable
        if isinstance(inner, ty.Several) and isinstance(inner.item, ty.Enumeration) and isinstance(value, tuple):
            held = Counter(value if inner.repeats else set(value))
            value = tuple(each for each in inner.item.members for _ in range(held[each]))
        return ex.Constant(type, value)

    def kind(self, name: str) -> Kind | None:
        """The kind that represents `name` here. One that only the other ruleset has is represented by its nearest
        concrete ancestor. With no ancestor here at all the result is None, and the piece is left out."""
        kinds = self.ruleset.kinds.by_name
        lineage = [name] if name in kinds else self.other.kinds.lineage(name)
        known = [kinds[each] for each in lineage if each in kinds]
        if found := next((kind for kind in known if not kind.abstract), None):
            return found
        if known:
            raise Unrepresentable
        return None

    def attribute(self, holder: str, name: str, kind: str | None) -> ex.Attribute | None:
        """That of a piece of this kind, or with no kind that of a space or an edge, if the map has it."""
        if kind:
            return self.ruleset.kinds[kind].attribute(name)
        terrain = self.ruleset.terrain.get(site.noun) if (site := self.site(holder)) else None
        return terrain.attribute(name) if terrain else None

    def site(self, label: str) -> ty.Site | None:
        """The type of the space or edge with this label, if the map has it."""
        board, ends = self.ruleset.board, label.split("/")
        if not board or not self.map.covered.issuperset(ends):
            return None
        return board.space if not ends[1:] else board.edge if self.graph.edge(*ends) else None

    @cached_property
    def graph(self) -> _Graph:
        return graph(self.ruleset.board, self.map)

    def edits(self, steps: Situation, kinds: Mapping[str, str]) -> Iterator[ck.Edit | ck.EditTerrain]:
        """Those that this ruleset can make, where `kinds` has the kind of each piece in play."""
        for step in steps:
            if isinstance(step, ck.Edit) and step.piece in kinds:
                if attribute := self.attribute(step.piece, step.attribute.name, kinds[step.piece]):
                    yield ck.Edit(step.piece, attribute, self.own(attribute.type, step.value))
            elif isinstance(step, ck.EditTerrain):
                if not (site := self.site(label := str(step.site.value))):
                    raise Unrepresentable
                if attribute := self.attribute(label, step.attribute.name, None):
                    yield ck.EditTerrain(ex.Constant(site, label), attribute, self.own(attribute.type, step.value))

    def setup(self, situation: Situation) -> list[ck.Step]:
        """The position before the first action. Only the terrain and the pieces that are `standing` have edits."""
        situation = tuple(takewhile(lambda step: not isinstance(step, ck.Do), situation))
        clock = self.ruleset.clock
        has = {"turn": True, "phase": clock.phases, "side": clock.sides}
        places = [(step, self.kind(step.kind)) for step in situation if isinstance(step, ck.Place)]
        absent = {step.piece for step, kind in places if not kind}
        own = [ck.Place(e.piece, kind.name, tuple(self._settings(e, kind, absent))) for e, kind in places if kind]
        begin = [step for step in situation[:1] if isinstance(step, ck.Begin)]
        moments = (step for step in situation if isinstance(step, ck.SetClock) and has[step.part])
        return [*begin, *own, *self.edits(situation, self.standing(situation)), *moments]

    def _settings(self, step: ck.Place, kind: Kind, absent: set[str]) -> Iterator[tuple[ex.Attribute, ex.Constant]]:
        given = {each.name: value for each, value in step.settings}
        real_kind = self.other.kinds[step.kind] if kind.name != step.kind else None
        for attribute in kind.attributes:
            value = given.get(attribute.name)
            if value and value.type is not attribute.type and _category(value.type) != _category(attribute.type):
                named = (each for other, each in step.settings if other.name == attribute.name)
                value = next((each for each in named if _category(each.type) == _category(attribute.type)), None)
            if not value and real_kind and (theirs := real_kind.attribute(attribute.name)) and theirs.default:
                # A piece represented by an ancestor keeps the defaults of its real kind.
                ratio = MILLIMETRES_IN[self.other.lengths.unit] / MILLIMETRES_IN[self.ruleset.lengths.unit]
                value = ex.Constant(theirs.type, scaled(theirs.type, theirs.default.value, ratio * self.scale))
            if value and not (absent and _category(attribute.type) is ty.Piece and value.value in absent):
                yield attribute, self.own(attribute.type, value)

    def missing_attributes(self, step: ck.Place) -> list[ex.Attribute]:
        """The attributes that the piece must still be given."""
        kind, given = self.kind(step.kind), {(each.name, _category(each.type)) for each, _ in step.settings}
        own = kind.attributes if kind else ()
        return [each for each in own if not each.default and (each.name, _category(each.type)) not in given]

    def own_action(self, step: ck.Do) -> ck.Do:
        """The action in this ruleset's names and units, without its dice and answers."""
        if not (action := self.actions.get(step.action)):
            raise Unrepresentable
        arguments = tuple(
            each.default if each.default and given == OMITTED else self.own(each.type, given)
            for each, given in self.arguments(step)
        )
        return evolve(step, action=action.name, arguments=arguments, dice=(), answers=())

    def arguments(self, step: ck.Do) -> list[tuple[Parameter, ex.Constant]]:
        places = zip(self.actions[step.action].parameters, self.slots[step.action], strict=True)
        return [(each, step.arguments[at]) for each, at in places]

    @cached_property
    def game_class(self) -> Any:
        """A subclass of the ruleset's game that gets the faces of its dice from its `roller`. Its games, which are all
        on one map, share the steps that they have priced."""

        def faces(game: Any, die: Any, count: int, rule: str) -> list[object]:
            # The seeded dice are rolled too, so that the resolver's limit on their number holds.
            rolled = base._faces(game, die, count, rule)
            return [game.roller(die.faces, rule) for _ in rolled] if game.roller else list(rolled)

        def tick(game: Any, now: int) -> None:
            game._scratch["ticks"] = game._scratch.get("ticks", 0) + 1
            if game._scratch["ticks"] > _MAX_TICKS and self.ruleset.clock.turn:
                raise Unrepresentable
            base._tick(game, now)

        base = self.harness.module._TestGame
        return type("Loaded", (base,), {"_faces": faces, "_tick": tick, "common": {}, "roller": None})


def sides(pairing: Pairing) -> list[tuple[Side, Side]]:
    """The old side and the new, on each map that both have."""
    old, new = pairing.old, pairing.new
    both = {
        name: slots(action.parameters, new.events[name].parameters)
        for action in old.actions
        if (name := pairing.new_name(action.name)) in new.events
    }
    scale = MILLIMETRES_IN[old.lengths.unit] / MILLIMETRES_IN[new.lengths.unit]
    before, after = ({name: each[at] for name, each in both.items()} for at in range(2))
    built = _Built(old), _Built(new)
    found = []
    for was, now in pair_maps(old, new):
        played = [
            {e.title: e for e in own.scenarios if (e.map or "") == map.title} for own, map in ((old, was), (new, now))
        ]
        shared = [{title: own[title] for title in played[1] if title in played[0]} for own in played]
        found.append(
            (
                Side(old, new, pairing.renamed, before, scale, was, shared[0], built[0]),
                Side(new, old, {}, after, Fraction(1), now, shared[1], built[1]),
            )
        )
    return found
