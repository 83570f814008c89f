"""Digests of what declarations do, which ignore their names and any order that makes no difference.

    rule leaks: forbid sail if ship is holed      rule unfit: forbid sail if vessel is holed

give `sail` the same form. Equal forms must mean equal play, so a node's fields count unless they are named here as
not counting, and cases are put in another order only together with every relation between them.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from operator import itemgetter
from typing import assert_never

import attrs
from attrs import Factory, evolve, field, frozen

from ruledsl.model import cases as cs
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Grid, Map, Terrain, as_printed, graph
from ruledsl.model.footprint import Footprints
from ruledsl.model.nodes import Node, callee, is_node
from ruledsl.model.walk import find, walk
from ruledsl.syntax.vocabulary import cost_of

Declared = rs.Event | rs.Value | rs.Table | rs.Fact | rs.Rule | rs.Track
CLOCK_ACTIONS = (rs.END_PHASE, rs.END_TURN)

_Numbered = dict[str, int]  # variables, in the order met


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def declarations(ruleset: rs.Ruleset) -> dict[str, Declared]:
    return {**ruleset.facts, **ruleset.values, **ruleset.tables, **ruleset.events, **ruleset.rules, **ruleset.tracks}


def moments(ruleset: rs.Ruleset) -> list[rs.Event]:
    """The clock's own events, and its actions."""
    unwritten = (event for name, event in ruleset.events.items() if name not in ruleset.places)
    return [event for event in unwritten if not (event.advances or event.weighs_armies)]


def secrets(ruleset: rs.Ruleset) -> list[cs.Case]:
    """The `hide` lines."""
    cases = (line.case for rule in ruleset.rules.values() for line in rule.clauses)
    return [case for case in cases if isinstance(case.outcome, cs.Hide)]


def printed(ruleset: rs.Ruleset, map: Map, attribute: ex.Attribute) -> dict[str, ex.Datum]:
    """An attribute of the terrain at each space or edge, in the board's order, whether it is marked or the default."""
    assert ruleset.board and attribute.default
    sites = map.spaces if attribute.owner == ruleset.board.space.noun else graph(ruleset.board, map).edges
    return {site: as_printed(map, attribute, site) for site in sites}


def _may_name(kind: rs.Kind, player: ty.Type) -> list[str]:
    """The attributes that can hold a player."""

    def fits(type: ty.Type) -> bool:
        if isinstance(player, ty.Enumeration):
            return isinstance(type, ty.Enumeration) and not set(type.members).isdisjoint(player.members)
        return isinstance(type, ty.Piece)

    return sorted(each.name for each in kind.attributes if fits(ty.present(each.type)))


def reach(ruleset: rs.Ruleset, root: object) -> Iterator[object]:
    """Every node under `root`, and under the events and tracks that it triggers."""
    pending, seen = [root], set[object]()
    while pending:
        for node in walk(pending.pop()):
            yield node
            if is_node(node) and (used := callee(node)) and used not in seen:
                seen.add(used)
                category, name = used
                if category == "event":
                    pending.append((ruleset.events[name].body, ruleset.events[name].reactions))
                elif category == "track":
                    pending.append(ruleset.tracks[name].steps)


def moves_clock(ruleset: rs.Ruleset, action: rs.Event) -> bool:
    return action.name in CLOCK_ACTIONS or any(isinstance(each, st.End) for each in reach(ruleset, action))


def events_of(ruleset: rs.Ruleset, action: rs.Event) -> list[rs.Event]:
    """The action, with the moments that it can bring about. Those of the clock are each other's too."""
    if action.name in CLOCK_ACTIONS:
        return moments(ruleset)
    raised = [each for each in moments(ruleset) if each.is_moment]
    return [action, *raised] if raised and moves_clock(ruleset, action) else [action]


def _choosers(node: st.Statement) -> list[ex.Expression | None]:
    """Who makes the choice in `node` itself, if it has one. None is a random draw."""
    match node:
        case st.Pick() | st.Choose() | st.Offer():
            return [node.chooser]
        case st.Change() | st.Raise() | st.Let() | st.If() | st.ForEach() | st.Repeat() | st.Simultaneously():
            return []
        case st.Create() | st.Remove() | st.Win() | st.Follow() | st.Halt() | st.Tally() | st.End() | st.Shuffle():
            return []
    assert_never(node)


@frozen
class Digests:
    """`kinds` are those that both rulesets have pieces of, and `aliases` what to call a declaration instead of its
    name. A `deep` form has the forms of the values and tables that it uses in place of their names. It also has
    the rules of its ways, and what each of the `maps` says of the terrain, landmarks and pieces that it uses."""

    ruleset: rs.Ruleset
    kinds: frozenset[str]
    aliases: Mapping[str, str]
    deep: bool
    maps: Sequence[Map] = Factory(lambda self: self.ruleset.playable_maps, takes_self=True)
    _known: dict[object, str] = field(factory=dict, init=False)

    @cached_property
    def _footprints(self) -> Footprints:
        return Footprints.within(self.ruleset)

    @cached_property
    def _board(self) -> str:
        board = self.ruleset.board
        own = (board.columns, board.rows, board.first_is_shifted, board.layout) if isinstance(board, Grid) else None
        return digest(own, [(each.spaces, sorted(each.borders)) for each in self.maps if self.deep])

    @cached_property
    def _landmarks(self) -> list[dict[str, ex.Constant]]:
        return [self.ruleset.landmarks(each) for each in self.maps]

    @cached_property
    def _placed(self) -> list[tuple[int, ck.Place]]:
        """Each piece that a map places, after the number of that map."""
        return [(at, piece) for at, each in enumerate(self.maps) for piece in each.pieces if self.deep]

    @cached_property
    def secrecy(self) -> str | None:
        """What decides each player's view of a position, or None if nothing is hidden. A disguise goes by the kinds
        above a piece, a choice is shown to the player that the chooser's attributes name, and the number in a created
        piece's id is a secret if others like it can be. Hidden terrain shows as the map has it."""
        if not (lines := secrets(self.ruleset)):
            return None
        kinds = self.ruleset.kinds
        players = [each.viewers.variable.type for each in find(lines, cs.Hide)]
        pieces = [(kinds.lineage(name), _may_name(kinds[name], players[0])) for name in sorted(self.kinds)]
        hidden = tuple(each.piece.name for each in find(lines, cs.Hide))
        made = {each.kind for each in find([*declarations(self.ruleset).values()], st.Create)}
        numbered = sorted(name for name in made if kinds.is_a(name, hidden))
        terrain = {
            self._attribute(attribute)
            for each in find(lines, cs.Hide)
            if isinstance(each.piece.type, ty.Site)
            for attribute in self.ruleset.terrain[each.piece.type.noun].attributes
            if (attribute.name in each.attributes) != each.all_but
        }
        return digest(sorted({self._case((), case) for case in lines}), pieces, numbered, sorted(terrain))

    @property
    def stored(self) -> list[tuple[str, ex.Attribute]]:
        """Each attribute of the `kinds` and of the terrain, after the name of what has it."""
        owners: list[rs.Kind | Terrain] = [
            *map(self.ruleset.kinds.__getitem__, self.kinds),
            *self.ruleset.terrain.values(),
        ]
        return [(owner.name, each) for owner in owners for each in owner.attributes]

    def alias(self, name: str) -> str:
        return self.aliases.get(name, name)

    def of(self, declared: Declared) -> str:
        """An event's digest covers what happens in it. Whether it is allowed is in its `terms`."""
        key = (type(declared), declared.name)
        if key not in self._known:
            self._known[key] = digest(type(declared).__name__, self._declared(declared))
        return self._known[key]

    def terms(self, action: rs.Event) -> str:
        given = action.parameters
        limits = sorted(self.within(given, limit) for limit in action.limits)
        cases = self.cases(given, action.bans), self.cases(given, action.stops)
        return digest(sorted(action.during), limits, self.within(given, action.costs), cases)

    def _steps(self, way: str) -> str:
        """Which steps a route by this way may take, and at what cost."""
        if (key := (ex.Routes, way)) not in self._known:
            self._known[key] = digest(self.terms(self.ruleset.events[way]), self.of(self.ruleset.values[cost_of(way)]))
        return self._known[key]

    def within(self, parameters: Sequence[rs.Parameter], node: object) -> str:
        numbered: _Numbered = {}
        return digest(self._node(tuple(parameters), numbered), self._node(node, numbered))

    def _declared(self, declared: Declared) -> object:
        match declared:
            case rs.Event():
                reactions = self.cases(declared.parameters, declared.reactions, declared.clashes)
                given = (*declared.parameters, declared.result) if declared.result else declared.parameters
                return self.within(given, declared.body), reactions, declared.advances, declared.is_open
            case rs.Value():
                own = self.within(declared.parameters, (declared.type, declared.default))
                return own, self.cases(declared.parameters, declared.cases)
            case rs.Table():
                return self.within(declared.parameters, (declared.type, declared.axes, declared.cells))
            case rs.Fact():
                return self.within(
                    declared.parameters, (declared.type, tuple(sorted(declared.formulas, key=itemgetter(0))))
                )
            case rs.Track():
                return self.within((), (declared.subject, declared.counter, declared.steps))
            case rs.Rule():
                lines = [
                    (sorted(map(self.alias, each.subjects)), self._case((), each.case)) for each in declared.clauses
                ]
                return sorted(lines), sorted(map(self.alias, declared.overrides))
        assert_never(declared)

    def cases(
        self, parameters: Sequence[rs.Parameter], cases: Sequence[cs.Case], clashes: Sequence[tuple[int, int]] = ()
    ) -> str:
        labels = [self._case(parameters, case) for case in cases]
        links = [("beats", rival, at) for at, case in enumerate(cases) for rival in case.beaten_by]
        links += [("clashes", *pair) for first, second in clashes for pair in ((first, second), (second, first))]
        links += [("precedes", *pair) for pair in self.in_sequence(cases) if pair not in clashes]
        # Cases that read alike are told apart by their neighbours. A tie that is left can only cost a proof.
        around: list[list[tuple[str, bool, str]]] = [[] for _ in cases]
        for relation, first, second in links:
            around[first].append((relation, True, labels[second]))
            around[second].append((relation, False, labels[first]))
        order = sorted(range(len(cases)), key=lambda at: (labels[at], sorted(around[at])))
        place = {at: rank for rank, at in enumerate(order)}
        return digest(
            sorted(labels), sorted((relation, place[first], place[second]) for relation, first, second in links)
        )

    def in_sequence(self, cases: Sequence[cs.Case]) -> Iterator[tuple[int, int]]:
        """The pairs of reactions that can both run, and whose order matters. It does to a player who has a choice
        to make, whether dice, a draw or another choice come before it; and among secrets, whatever does."""
        acting = [at for at, case in enumerate(cases) if isinstance(case.outcome, cs.React | cs.Advance)]
        bare = {at: evolve(cases[at], condition=None) for at in acting if acting[1:]}
        footprints = {at: self._footprints.of(case) for at, case in bare.items()}
        picks = {
            at: [who for node in reach(self.ruleset, case) if isinstance(node, st.Statement) for who in _choosers(node)]
            for at, case in bare.items()
        }
        for first, second in combinations(acting, 2):
            one, other = footprints[first], footprints[second]
            if first in cases[second].beaten_by or second in cases[first].beaten_by:
                continue
            if isinstance(cases[first].outcome, cs.Advance) and isinstance(cases[second].outcome, cs.Advance):
                continue  # a piece has only one of the tracks that share an action
            informs = any((*picks[first], *picks[second])) and (
                self.secrecy or all(picks[at] or footprints[at].rolls for at in (first, second))
            )
            if informs or one.conflicts_with(other):
                yield first, second

    def _case(self, parameters: Sequence[rs.Parameter], case: cs.Case) -> str:
        outcome: object = case.outcome
        if isinstance(outcome, cs.React):
            # What it waits for shows in the running order. A scenario's forces arrive before any condition is read.
            outcome = evolve(outcome, after=("",) * bool(self.ruleset.scenario(case.rule)))
        elif isinstance(outcome, cs.Advance):
            track = self.ruleset.tracks[case.rule]
            outcome = (outcome, track.subject, track.counter, track.steps)
        elif isinstance(outcome, cs.Hide):
            outcome = evolve(outcome, attributes=tuple(sorted(outcome.attributes)))
        return self.within(parameters, (case.each, case.condition, outcome))

    def _node(self, node: object, numbered: _Numbered) -> object:
        ruleset = self.ruleset
        match node:
            case tuple():
                return tuple(self._node(each, numbered) for each in node)
            case Fraction():
                return ty.exact(node)
            case ex.Variable():
                return "variable", numbered.setdefault(node.name, len(numbered)), self._node(node.type, numbered)
            case ex.Attribute():
                return self._attribute(node)
            case ex.Consult(source="value" | "table") if self.deep:
                node = evolve(node, name=self.of(ruleset.values.get(node.name) or ruleset.tables[node.name]))
            case ex.Consult(source="fact") if self.deep:
                node = evolve(node, name=digest(self.alias(node.name), self.of(ruleset.facts[node.name])))
            case ex.Consult():
                node = evolve(node, name=self.alias(node.name))
            case st.Raise():
                node = evolve(node, event=self.alias(node.event))
            case st.Offer():
                node = evolve(node, action=self.alias(node.action))
            case ex.Routes() if self.deep:
                node = evolve(node, way=self._steps(node.way))
            case ex.Routes() | ty.Route() | st.Follow() | st.Halt():
                node = evolve(node, way=self.alias(node.way))
            case ex.Landmark() if self.deep:
                found = tuple(each.get(node.name) for each in self._landmarks)
                node = evolve(node, name=digest(self._node(found, {})))
            case ty.Enumeration() | ty.Die():
                node = evolve(node, name="")
            case ty.Piece():
                below = {kind.name for kind in ruleset.kinds.concrete(node.kinds)}
                placed = [(at, each.piece, each.kind) for at, each in self._placed if each.kind in below]
                return "piece", sorted(node.kinds), sorted(below & self.kinds), placed
        node_class: type = type(node)
        if not attrs.has(node_class):
            return node
        own = [self._node(getattr(node, each.name), numbered) for each in attrs.fields(node_class) if each.eq]
        return node_class.__name__, own, self._context(node) if is_node(node) or isinstance(node, ty.Type) else None

    def _attribute(self, attribute: ex.Attribute) -> str:
        if attribute not in self._known:
            self._known[attribute] = digest(attribute.name, self._node(attribute.type, {}), self._at_first(attribute))
        return self._known[attribute]

    def _at_first(self, attribute: ex.Attribute) -> object:
        """What the attribute holds unless a position says otherwise: each kind's default, and what the maps say."""
        ruleset = self.ruleset
        if attribute.owner in ruleset.terrain:
            values = [tuple(printed(ruleset, each, attribute).values()) for each in self.maps if self.deep]
            return self._board, self._node(tuple(values), {})
        defaults = [
            (kind, self._node(own.default, {}))
            for kind in sorted(self.kinds)
            if (own := ruleset.kinds[kind].attribute(attribute.name)) == attribute
        ]
        placed = [
            (at, each.piece, self._node(value and value.value, {}))
            for at, each in self._placed
            if (own := ruleset.kinds[each.kind].attribute(attribute.name)) == attribute
            for value in [dict(each.settings).get(attribute, own.default)]
        ]
        return defaults, placed

    def _context(self, node: Node | ty.Type) -> object:
        """What the node's meaning depends on besides its own fields, and besides the declarations that `_node` puts
        in place of names."""
        ruleset = self.ruleset
        match node:
            case ty.Number(unit=ty.LENGTH) | ty.Point() | ty.Shape() | ty.Base():
                return ruleset.lengths.unit
            case ty.Distance() | ex.Apply(function="in contact with" | "towards" | "away from" | "onwards"):
                return ruleset.lengths.unit, self._node(ruleset.lengths.step, {})
            case ty.Space() | ty.Edge() | ty.Route():
                return self._board
            case ex.Apply(function="takes part"):
                return sorted((each.title, each.sides) for each in ruleset.scenarios if each.sides)
            case st.Create():
                own = ruleset.kinds[node.kind].attributes
                return sorted(self.within((), (each.name, each.type, each.default)) for each in own)
            case st.Remove():
                return sorted({self._attribute(each) for _, each in self.stored if find(each.type, ty.Piece)})
            case ty.Number() | ty.YesNo() | ty.Enumeration() | ty.Piece() | ty.Pool() | ty.Several():
                return None
            case ty.Maybe() | ty.Absent() | cs.Case() | ex.Constant() | ex.Variable() | ex.Read() | ex.Narrow():
                return None
            case ex.Require() | ex.Fit() | ex.Consult() | ex.ByKind() | ex.Arithmetic() | ex.Round() | ex.Compare():
                return None
            case ex.Present() | ex.Contains() | ex.Not() | ex.Logic() | ex.Apply() | ex.Query() | ex.Quantified():
                return None
            case ex.Collect() | ex.Roll() | ex.Handle() | ex.CountDice() | st.Change() | st.Raise() | st.Let():
                return None
            case st.If() | st.ForEach() | st.Repeat() | st.Simultaneously() | st.Choose() | st.Pick() | st.Win():
                return None
            case ex.Landmark() | ex.Routes() | st.Follow() | st.Halt() | st.Tally() | st.Offer() | st.End():
                return None
            case st.Shuffle():
                return None
        assert_never(node)
