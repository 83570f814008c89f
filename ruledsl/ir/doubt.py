"""How a rule can come out differently in an *apparent game*, which has only what the player who acts can see.

There hidden pieces are absent, a disguised piece is of its disguise's kind, hidden terrain is as printed, and reading a
hidden attribute fails. A ban that holds there can be trusted only if nothing unseen could lift it:

    forbid sail if some ship is in goal              a ship that is seen is there, so this is *sure*
    forbid fire unless some ship is near target      a hidden one would do, so this is *unsure*
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import Flag, auto
from functools import reduce
from operator import or_
from typing import assert_never

from attrs import Factory, evolve, frozen

from ruledsl.ir.effects import is_indexed
from ruledsl.ir.hiding import Hiding
from ruledsl.ir.knowledge import ACTORS, Knowledge, Term
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Forbid
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import children, find
from ruledsl.syntax.vocabulary import cost_of


class Doubt(Flag):
    """Less is false for true, absent for present, a smaller number or a part of a set."""

    NONE = 0
    LESS = auto()  # it may appear as less than it is
    MORE = auto()
    UNSEEN = auto()  # it may read a hidden attribute, and so fail

    def reversed(self) -> Doubt:
        is_one_way = (Doubt.LESS in self) != (Doubt.MORE in self)
        return self ^ (Doubt.LESS | Doubt.MORE) if is_one_way else self

    def either_way(self) -> Doubt:
        return self | self.reversed()


def _together(doubts: Iterable[Doubt]) -> Doubt:
    return reduce(or_, doubts, Doubt.NONE)


@frozen
class Doubts(Hiding):
    _declared: dict[Hashable, Doubt] = Factory(dict)

    def secret_bans(self, action: Event) -> list[Case]:
        """The bans that can read a secret which the player who takes `action` may not see. Those against the steps of
        its routes are among them."""
        known = self.known_in(action)
        within = [(action, known), *(self._way(each.among, known) for each in action.parameters if each.among)]
        bans = ((event, index, own) for event, own in within for index in range(len(event.bans)))
        return [
            event.bans[index]
            for event, index, own in bans
            if isinstance(event.bans[index].outcome, Forbid) and self.of_case(event.bans, index, own)
        ]

    def secret_duties(self, action: Event) -> list[Case]:
        """The duties that a move with a hidden piece may meet. No seat can name such a piece."""
        bans = (e for e in action.bans if isinstance(e.outcome, Forbid) and not (e.outcome.over or e.beaten_by))
        allowed = [ex.negation(part) for each in bans for part in ex.parts("or", each.condition)]

        def may_vanish(piece: ex.Variable, duty: Case) -> bool:
            tests = [part for each in (duty.condition, *allowed) for part in ex.parts("and", each)]
            known = self.known_in(action)
            for each in tests:
                if isinstance(each, ex.Contains) and known.term(each.item) == known.term(piece):
                    known = self._among(each.collection, known, known.term(piece))
            return self.may_vanish(piece, known.assuming(piece, tests))

        pieces = [each.variable for each in action.parameters if isinstance(each.type, ty.Piece)]
        return [duty for duty in action.duties if any(may_vanish(piece, duty) for piece in pieces)]

    def of_case(self, cases: Sequence[Case], index: int, known: Knowledge) -> Doubt:
        """Of whether it holds."""
        case, doubt = cases[index], Doubt.NONE
        if isinstance(case.outcome, Forbid) and (over := case.outcome.over):
            doubt, known = self.of(over, known), self.inside(over, known)
        rivals = (self.of_case(cases, each, known).reversed() for each in case.beaten_by)
        return doubt | self.of(case.condition, known) | _together(rivals)

    def of_steps(self, routes: ex.Routes, known: Knowledge) -> Iterator[tuple[str, Doubt]]:
        """Of each rule that bans a step or stops a route, and of the cost."""
        way, own = self._way(routes, known)
        for cases in (way.bans, way.stops):
            yield from ((case.rule, self.of_case(cases, index, own)) for index, case in enumerate(cases))
        cost = self.ruleset.values[cost_of(way.name)]
        yield cost.name, self._of_parts(cost, own).either_way()

    def _way(self, routes: ex.Routes, known: Knowledge) -> tuple[Event, Knowledge]:
        way = self.ruleset.events[routes.way]
        return way, known.within((each.name for each in way.parameters), routes.arguments)

    def can_fail(self, node: ex.Read) -> bool:
        """For any piece and any player."""
        return Doubt.UNSEEN in self._of_read(node, None)

    def _of_read(self, node: ex.Read, known: Knowledge | None) -> Doubt:
        """A reference that cannot be absent counts as hidden if its piece is."""
        doubt = Doubt.NONE
        if self.is_hidden(node, known):
            is_terrain = isinstance(ty.present(node.subject.type), ty.Site)
            doubt = Doubt.LESS | Doubt.MORE if is_terrain else Doubt.UNSEEN
        if self.may_vanish(node, known):
            doubt |= Doubt.LESS if isinstance(node.attribute.type, ty.Maybe) else Doubt.UNSEEN
        return doubt

    # Expressions

    def of(self, node: ex.Expression | None, known: Knowledge) -> Doubt:
        match node:
            case None | ex.Constant() | ex.Variable() | ex.Landmark():
                return Doubt.NONE
            case ex.Read():
                subject = self.of(node.subject, known)
                is_alike = isinstance(ty.present(node.type), ty.YesNo | ty.Piece | ty.Site)  # absent is the least
                return (subject if is_alike else subject.either_way()) | self._of_read(node, known)
            case ex.Narrow():
                is_veiled = self.may_be_mistaken(node.type, node.subject, known)
                return self.of(node.subject, known) | (Doubt.LESS if is_veiled else Doubt.NONE)
            case ex.ByKind():
                subject = self.of(node.subject, known)
                for variable, reading in node.readings:
                    subject |= self.of(reading, known.naming({variable.name: known.term(node.subject)}))
                    subject |= Doubt.LESS if self.may_be_mistaken(variable.type, node.subject, known) else Doubt.NONE
                return subject.either_way()
            case ex.Not():
                return self.of(node.operand, known).reversed()
            case ex.Logic() | ex.Present() | ex.Apply(function="count") | ex.Arithmetic(operator="+"):
                return self._of_parts(node, known)
            case ex.Compare():
                return self._of_comparison(node, known)
            case ex.Contains(item=ex.Variable() as item):  # whose piece is in sight
                return self._of_members(node.collection, known.seeing(item), known.term(item))
            case ex.Contains():
                return self.of(node.collection, known) | self.of(node.item, known).either_way()
            case ex.Query():
                return self._of_query(node, known, ("each", id(node)))
            case ex.Quantified():
                return self._of_quantified(node, known)
            case ex.Consult():
                return self._of_declared(node, known) | self._of_parts(node, known).either_way()
            case ex.Routes():
                steps = _together(doubt for _, doubt in self.of_steps(node, known))
                return (steps | self._of_parts(node, known)).either_way()
            case ex.Apply() | ex.Arithmetic() | ex.Require() | ex.Fit() | ex.Round() | ex.Collect():
                return self._of_parts(node, known).either_way()
            case ex.Roll() | ex.Handle() | ex.CountDice():
                return self._of_parts(node, known).either_way()
        assert_never(node)

    def _of_parts(self, node: object, known: Knowledge) -> Doubt:
        parts = children(node)
        return _together(self.of(e, known) if isinstance(e, ex.Expression) else self._of_parts(e, known) for e in parts)

    def _of_comparison(self, node: ex.Compare, known: Knowledge) -> Doubt:
        left, right = self.of(node.left, known), self.of(node.right, known)
        if node.operator != "is":
            return left.reversed() | right if "<" in node.operator else left | right.reversed()
        if not isinstance(ty.present(node.left.type), ty.Piece | ty.Site):
            return (left | right).either_way()
        for reference, other in ((node.left, node.right), (node.right, node.left)):
            if isinstance(reference, ex.Read) and isinstance(other, ex.Variable):  # whose piece is in sight
                own = self._of_read(reference, known)
                return self.of(reference.subject, known) | (own if Doubt.MORE in own else own & Doubt.UNSEEN)
        return left | right

    def inside(self, query: ex.Query, known: Knowledge, member: Term = None) -> Knowledge:
        """What is known of each of its results."""
        member = member or ("each", id(query))
        inner = self._among(query.source, known, member).naming({query.variable.name: member})
        if query.source and known.term(query.source) == ACTORS:
            inner = inner.owning(query.variable)
        return self._passing(query.variable, query.condition, inner)

    def _among(self, source: ex.Expression | None, known: Knowledge, member: Term) -> Knowledge:
        """With what follows from `member` being in that set."""
        if isinstance(source, ex.Query):
            return known.with_facts(self.inside(source, known, member))
        if (
            isinstance(source, ex.Consult)
            and source.source == "value"
            and not (value := self.ruleset.values[source.name]).cases
        ):
            inner = known.within((each.name for each in value.parameters), source.arguments, member)
            return known.with_facts(self._among(value.default, inner, member))
        return known

    def _passing(self, variable: ex.Variable, test: ex.Expression | None, known: Knowledge) -> Knowledge:
        """A part of the test says nothing if a disguised piece could seem to pass it."""
        plain = (each for each in ex.parts("and", test) if not find(each, ex.Query))
        return known.assuming(variable, [each for each in plain if Doubt.MORE not in self.of(each, known)])

    def _of_quantified(self, node: ex.Quantified, known: Knowledge) -> Doubt:
        query, inner = node.query, self.inside(node.query, known)
        test = node.test and (ex.negation(node.test) if node.quantifier == "every" else node.test)
        inner = self._passing(query.variable, test, inner)
        found = self._of_members(query, evolve(inner, names=known.names), inner.term(query.variable))
        found |= self.of(test, inner)
        return found if node.quantifier == "some" else found.reversed()

    def _of_members(self, among: ex.Expression | None, known: Knowledge, member: Term) -> Doubt:
        """Of a set in which only those count of which all holds that is known of `member`. So hidden pieces do not
        matter to a rule that asks only for those which are in plain sight."""
        match among:
            case ex.Query(rank=None):
                return self._of_query(among, known, member)
            case ex.Query():
                return self._of_query(among, known, ("ranked", id(among)))
            case ex.Consult(source="value") if not (value := self.ruleset.values[among.name]).cases:
                held = (term for read, term in known.same if isinstance(read, tuple) and member in read)
                inner = known.within((each.name for each in value.parameters), among.arguments, member, *held)
                return self._of_members(value.default, inner, member) | self._of_parts(among, known).either_way()
        return self.of(among, known)

    def _of_query(self, query: ex.Query, known: Knowledge, member: Term) -> Doubt:
        """An index lacks the pieces whose attribute is hidden, so those are missed and do not fail."""
        inner, each = self.inside(query, known, member), query.variable
        own = (e for e in find(query.condition, ex.Read) if e.subject == each and isinstance(each.type, ty.Piece))
        keys = (e for e in own if is_indexed(e.attribute) or ty.present(e.type) in (ty.Point(), ty.Base()))
        is_missed = not query.source and (self.may_vanish(each, inner) or any(self.is_hidden(e, inner) for e in keys))
        is_narrower = not query.source or ty.kinds_in(query.source.type) != ty.kinds_in(each.type)
        is_missed |= is_narrower and self.may_be_mistaken(each.type, each, inner)
        doubt = self._of_members(query.source, evolve(inner, names=known.names), member)
        doubt |= self.of(query.condition, inner) | (Doubt.LESS if is_missed else Doubt.NONE)
        return (doubt | self.of(query.rank, inner)).either_way() if query.rank else doubt

    def _of_declared(self, node: ex.Consult, known: Knowledge) -> Doubt:
        declared = self.ruleset.consulted(node.name)
        inner = known.within((each.name for each in declared.parameters), node.arguments)
        if (key := (node.name, inner.key)) not in self._declared:
            value = self.ruleset.values.get(node.name)
            if value and not value.cases:
                self._declared[key] = self.of(value.default, inner)
            else:
                self._declared[key] = self._of_parts(declared, inner).either_way()
        return self._declared[key]
