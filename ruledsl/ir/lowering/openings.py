"""Lowers what a seat needs to offer one action: its finite arguments, and a test of all of them.

An action whose list of moves is exact, and reads no secret, uses that. Any other has a function for its *openings*.
That leaves out routes, points and numbers, and has one member in the place of a set of pieces:

    action raid (ships: ships, port: port)                    for ships in self._actors(Ship, actor):
    forbid raid for each ship of ships if ship is holed           if not ships.holed:
                                                                      for port in self._every(Port): ...
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.doubt import Doubt, Doubts
from ruledsl.ir.knowledge import Knowledge
from ruledsl.ir.lowering.actions import bans, in_its_phase, refusals_function, too_dear
from ruledsl.ir.lowering.cases import condition_of
from ruledsl.ir.lowering.dependence import free_names
from ruledsl.ir.lowering.expressions import among, condition, known_to_hold
from ruledsl.ir.lowering.legal_moves import Loops, necessary, tests_against, without
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Allow, Forbid
from ruledsl.model.ruleset import Event, Parameter
from ruledsl.model.walk import rewritten
from ruledsl.runtime.hoping import _Hoping
from ruledsl.runtime.routes import _Ways


def is_staged(parameter: Parameter) -> bool:
    """Whether further decisions settle it."""
    return bool(parameter.among) or not ty.is_finite(ty.present(parameter.type))


def _member(parameter: Parameter) -> ex.Variable | None:
    type = parameter.type
    return ex.Variable(ty.single(type), parameter.name, "member") if ty.is_set_of_pieces(type) else None


def sure_part(doubts: Doubts, action: Event, known: Knowledge) -> Event:
    """Without what something unseen could lift. The bans keep their places, by which their functions go."""
    own = (doubts.of_case(action.bans, index, known) for index in range(len(action.bans)))
    sure = (
        evolve(case, outcome=Allow()) if isinstance(case.outcome, Forbid) and Doubt.MORE in doubt else case
        for case, doubt in zip(action.bans, own, strict=True)
    )
    costs = tuple(each for each in action.costs if Doubt.MORE not in doubts.of(too_dear(each), known))
    return evolve(action, bans=tuple(sure), costs=costs)


@frozen
class Offering:
    """With `doubts`, the code is for an apparent game, and `scope` knows that reading a hidden attribute fails."""

    scope: Scope
    declared: Event
    doubts: Doubts | None

    def _doubt(self, test: ex.Expression) -> Doubt:
        return self.doubts.of(test, self.doubts.known_in(self.declared)) if self.doubts else Doubt.NONE

    @cached_property
    def action(self) -> Event:
        action, doubts = self.declared, self.doubts
        return sure_part(doubts, action, doubts.known_in(action)) if doubts else action

    @cached_property
    def veiled(self) -> list[str]:
        doubts, action = self.doubts, self.declared
        later = (
            action.parameters[1:] if action.parameters and ty.kinds_in(action.parameters[0].type) else action.parameters
        )
        return [e.name for e in later if doubts and doubts.may_be_mistaken(e.type, e.variable, None)]

    @cached_property
    def is_in_doubt(self) -> bool:
        """Whether the umpire's functions would not do in an apparent game."""
        action, effects = self.declared, self.scope.effects
        against = action.limits, [too_dear(each) for each in action.costs], action.bans, action.parameters
        return bool(self.doubts and (self.veiled or self.action != action or effects.may_fail(against)))

    def is_the_players(self, holder: ex.Expression) -> bool:
        """Whether the rules let a player take the action only where this is theirs."""
        assert self.doubts
        known = self.doubts.known_in(self.declared)
        for each in self.declared.parameters:
            if (member := _member(each)) and holder == each.variable and not known.is_the_players(holder):
                return known.assuming(member, self._of_each_member(each)).is_the_players(member)
            known = known.assuming(each.variable, self._sure)
        return known.is_the_players(holder)

    def routes_function(self, place: int, *, is_hopeful: bool) -> ir.Function:
        name, parameter = self.action.name, self.action.parameters[place]
        assert parameter.among
        scope, earlier = self.scope.enter(name, variables_of(self.action.parameters[:place]))
        found = among(scope, parameter.among, _Hoping._hoped_routes if is_hopeful else _Ways._routes)
        body = (ir.Exit("return", found.otherwise(ir.Const(()))),)
        return ir.Function(
            ir.Key("routes", name, place), f"routes for {name}", name, earlier, parameter.among.type, body
        )

    @cached_property
    def _later(self) -> list[Parameter]:
        return [each for each in self.declared.parameters if is_staged(each)]

    @cached_property
    def _sure(self) -> list[ex.Expression]:
        """What must hold for the action to be allowed, and cannot seem false unless it is."""
        return [test for test in necessary(self.declared) if Doubt.LESS not in self._doubt(test)]

    def _is_later(self, part: object) -> bool:
        return not free_names(part).isdisjoint(each.name for each in self._later)

    def _is_early(self, test: object) -> bool:
        return self.scope.effects.is_pure(test, may_explain=True)

    @property
    def needs_refusals(self) -> bool:
        """Only the umpire's function weighs a route, and a ban whose range may ask or fail piece by piece."""
        ranges = [each.outcome.over for each in self.action.bans if isinstance(each.outcome, Forbid)]
        return any(each.among for each in self._later) or self.scope.effects.may_stop(ranges)

    def openings_function(self) -> ir.Function:
        action, scope = self.action, self.scope.citing(self.action.name)
        name, actor = action.name, ir.Local("actor", ir.Of("optional", "piece"))
        members = {each.variable: member for each in self._later if (member := _member(each))}
        tried = [Parameter(members[e.variable]) if e.variable in members else e for e in action.parameters]
        tried = [each for each in tried if not is_staged(each)]
        tests = [test for test in self._sure if not self._is_later(test)]
        tests += [test for each in self._later for test in self._of_each_member(each)]
        limits = [(n, e) for n, e in enumerate(action.limits) if self._is_early(e.holder) and not self._is_later(e)]

        def opening(inner: Scope) -> ir.Body:
            variables, tested = variables_of(tried), [limit for _, limit in limits]
            others = tests_against(without(inner, self._later), self._without_plain_bans())
            against = [(part, lower()) for part, lower in others if not self._is_later(part) and part not in tested]
            against += [(test, condition(inner, ex.negation(test))) for test in tests if not self._is_early(test)]
            against += [test for each in self._later for test in self._bans_with_exceptions(inner, each)]
            row = ir.Exit("yield", ir.Record(tuple(each.name for each in variables), inner.arguments(variables)))
            return logic.when(logic.negate(self._any_refuses(against)), row)

        of_members = [
            (n, evolve(e, holder=members[v])) for n, e in enumerate(action.limits) for v in members if e.holder == v
        ]
        loops = Loops(action, tried, list(filter(self._is_early, tests)), limits + of_members, opening, self.veiled)
        has_actor = bool(action.parameters and ty.kinds_in(action.parameters[0].type))
        body = logic.when(in_its_phase(action), *loops.lowered(scope, actor if has_actor else None))
        result = ir.Of("iterator", "arguments")
        return ir.Function(ir.Key("openings", name), f"openings of {name}", name, (actor,), result, body)

    def last_function(self) -> ir.Function | None:
        """It says whether the arguments of an opening and the later ones are refused together. None if nothing can
        refuse them, or if the umpire's function will do."""
        name, key = self.action.name, ir.Key("last test", self.action.name)
        if self.needs_refusals:
            function = refusals_function(self.scope, self.action) if self.is_in_doubt else None
            return function and evolve(function, key=key, name=f"apparent refusals of {name}")
        scope, parameters = self.scope.enter(name, variables_of(self.action.parameters))
        against = [(e, lower()) for e, lower in tests_against(scope, self._without_plain_bans()) if self._is_later(e)]
        against += [(test, condition(scope, ex.negation(test))) for test in self._sure if self._is_later(test)]
        body = (ir.Exit("return", self._any_refuses(against)),)
        return ir.Function(key, f"{name} is refused", name, parameters, ty.YES_NO, body) if against else None

    def _any_refuses(self, against: Sequence[tuple[object, ir.Expression]]) -> ir.Expression:
        """A seat needs no reasons, so the cheapest tests come first, and the first that holds is the last."""
        effects, ordered = self.scope.effects, sorted(against, key=lambda each: self.scope.effects.effort(each[0]))
        return logic.joined("or", *(known_to_hold(test) if effects.may_stop(part) else test for part, test in ordered))

    def _without_plain_bans(self) -> Event:
        """Those and the costs are among the tests of the loops."""
        plain = (e.outcome == Forbid() and e.condition and not e.beaten_by for e in self.action.bans)
        left = (
            evolve(e, outcome=Allow()) if is_plain else e for e, is_plain in zip(self.action.bans, plain, strict=True)
        )
        return evolve(self.action, bans=tuple(left), costs=())

    def _of_each_member(self, parameter: Parameter) -> Iterator[ex.Expression]:
        """What must hold of each member of a set, whichever the others are."""
        demands = [
            (e.query, e.quantifier == "no", e.test)
            for e in self._sure
            if isinstance(e, ex.Quantified) and e.quantifier != "some"
        ]
        denials = (e.operand for e in self._sure if isinstance(e, ex.Not))
        demands += [(e.query, True, e.test) for e in denials if isinstance(e, ex.Quantified) and e.quantifier == "some"]
        for case in self.action.bans:
            if isinstance(case.outcome, Forbid) and case.outcome.over and not case.beaten_by:
                demands.append((case.outcome.over, True, case.condition))
        for query, is_banned, test in demands:
            breach = ex.joined("and", query.condition, test if is_banned or not test else ex.negation(test))
            if (member := _ranged_member(query, parameter)) and breach and not self._is_later(breach):
                own = _replaced(breach, query.variable, member)
                yield from (part for each in ex.parts("or", own) for part in ex.parts("and", ex.negation(each)))

    def _bans_with_exceptions(self, scope: Scope, parameter: Parameter) -> Iterator[tuple[object, ir.Expression]]:
        """Likewise, whether one of these refuses the member."""
        cases, own = bans(scope, self.action), self.action.bans
        for index, case in enumerate(own):
            over = case.outcome.over if isinstance(case.outcome, Forbid) and case.beaten_by else None
            if over and _ranged_member(over, parameter):
                family = [condition_of(self.declared.bans, at) for at, e in enumerate(own) if e in cases.family(index)]
                if not self._is_later(part := (over.condition, family)):
                    inner = without(scope.alias(over.variable, scope.variables[parameter.name]), self._later)
                    yield part, logic.joined("and", condition(inner, over.condition), cases.holds(inner, index))


def _replaced(test: ex.Expression, old: ex.Variable, new: ex.Variable) -> ex.Expression:
    found: ex.Expression = rewritten(test, lambda node: new if node == old else node)
    return found


def _ranged_member(query: ex.Query, parameter: Parameter) -> ex.Variable | None:
    """The member of a set of pieces, if the query goes through all of those."""
    member = _member(parameter)
    is_over_it = member and query.source == parameter.variable and query.variable.type == member.type
    return member if is_over_it and not query.rank else None
