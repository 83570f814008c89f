"""Works out expressions. A piece is its id, dice are a tuple of faces, and what is absent is None."""

import operator
from fractions import Fraction
from functools import cached_property, partial
from typing import assert_never

from attrs import define, evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.ruleset import PILE_ORDER
from tests.oracle.interpreter import geometry, lookups, measuring
from tests.oracle.interpreter.board import ground
from tests.oracle.interpreter.dice import Cup
from tests.oracle.interpreter.logic import Reasoner, stronger
from tests.oracle.interpreter.routes import Finder, Route
from tests.oracle.interpreter.state import UNSTATED, Broken, current, fit, kind_of

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": Fraction}


@define
class Running:
    """The result of an event, which its steps change."""

    value: object


class Reader(Reasoner):
    """`aside` has the pieces that a name may still stand for, though they are not in play."""

    def __init__(self, ruleset, state, told, seen):
        super().__init__(seen)
        self.ruleset, self.state, self.told = ruleset, state, told
        self.cup = Cup(told.dice)
        self.aside = {}
        self.has_phase = True  # not so between the `starts` moments before a game's first phase
        self._remembered = None, {}

    @cached_property
    def ground(self):
        return ground(self.ruleset, self.state.map)

    @property
    def playing(self):
        scenario, sides = self.ruleset.scenario(self.state.scenario), self.ruleset.clock.sides
        return [each for each in sides if each in ((scenario and scenario.sides) or sides)]

    def memory(self):
        """Somewhere to keep results, which is emptied if anything at all in the state has changed."""
        if self._remembered[0] != self.state:
            self._remembered = self.state.copy(), {}
        return self._remembered[1]

    def value(self, node, names):
        self.seen.add(node.function if isinstance(node, ex.Apply) else type(node))
        self.seen.add(type(node))
        if all(self._is_there(operand, names) for operand in self._essentials(node)):
            return self._value(node, names)
        return False if node.type == ty.YES_NO else () if isinstance(node.type, ty.Several) else None

    def _essentials(self, node):
        """The operands without which `node` is absent, false or empty. Nothing is asked for a node that lacks one."""
        match node:
            case ex.Read() | ex.ByKind() | ex.Narrow() | ex.Fit() | ex.Round() | ex.Present():
                return [node.subject]
            case ex.Arithmetic() | ex.Compare():
                return [node.left, node.right]
            case ex.Contains():
                return [node.item]
            case ex.Apply():
                return node.arguments
            case ex.Routes():
                return [*node.arguments, node.start, *filter(None, [node.budget])]
            case ex.Consult():
                pairs = zip(lookups.declaration(self.ruleset, node).parameters, node.arguments, strict=True)
                return [argument for parameter, argument in pairs if not isinstance(parameter.type, ty.Maybe)]
        return []

    def _is_there(self, node, names):
        if not isinstance(node.type, ty.Maybe):
            return True
        if not all(self._is_there(operand, names) for operand in self._essentials(node)):
            return False
        match node:
            case ex.Arithmetic() | ex.Round() | ex.Fit():
                return True
            case ex.Apply() if node.function not in ("edge", "neighbour", "bearing", "first", "active side"):
                return True
            case ex.Consult() if not isinstance(lookups.declaration(self.ruleset, node).type, ty.Maybe):
                return True
        return self._value(node, names) is not None

    def passes(self, condition, names):
        return condition is None or self.value(condition, names)

    def _value(self, node, names):
        value = partial(self.value, names=names)
        match node:
            case ex.Constant():
                return node.value
            case ex.Variable():
                return found.value if isinstance(found := names[node.name], Running) else found
            case ex.Read():
                return self.read(value(node.subject), node.attribute.name)
            case ex.Narrow():
                piece = value(node.subject)
                return piece if self.is_a(piece, ty.present(node.type).kinds) else None
            case ex.ByKind():
                piece = value(node.subject)
                variable, reading = next(each for each in node.readings if self.is_a(piece, each[0].type.kinds))
                return self.value(reading, {variable.name: piece})
            case ex.Require():
                if (found := value(node.subject)) is None:
                    raise Broken("gap")
                return found
            case ex.Fit():
                return fit(value(node.subject), node.type)
            case ex.Consult():
                return lookups.consult(self, node, names)
            case ex.Arithmetic():
                left, right = value(node.left), value(node.right)
                if node.operator == "/" and right == 0:
                    raise Broken("gap")
                return ARITHMETIC[node.operator](left, right)
            case ex.Round():
                return measuring.rounded(value(node.subject), node.direction, node.step.value)
            case ex.Compare():
                left, right = value(node.left), value(node.right)
                if isinstance(status := ty.present(node.left.type), ty.Enumeration):
                    left, right = status.members.index(left), status.members.index(right)
                return measuring.compare(left, node.operator, right)
            case ex.Present():
                return True
            case ex.Contains():
                return value(node.item) in value(node.collection)
            case ex.Not():
                return not value(node.operand)
            case ex.Logic():
                tests = [partial(self.value, operand, names) for operand in node.operands]
                return self.all_of(tests) if node.operator == "and" else self.any_of(tests)
            case ex.Landmark():
                return geometry.landmark(self, node)
            case ex.Routes():
                return tuple(
                    each for each in Finder(self, node, names).cheapest().values() if each.spaces or node.with_start
                )
            case ex.Apply():
                return self._apply(node, [value(argument) for argument in node.arguments])
            case ex.Query():
                return self._query(node, names)
            case ex.Quantified():
                return self._quantified(node, names)
            case ex.Collect():
                items = [self.value(node.item, names | {node.variable.name: each}) for each in value(node.source)]
                if isinstance(node.item.type, ty.Several):
                    return tuple(sorted(sum(items, ()), key=node.item.type.item.members.index))
                return tuple(item for item in items if item is not None)
            case ex.Roll():
                if node.count is None:
                    return self.cup.roll(node.die.name, node.die.faces, 1)[0]
                return self.cup.roll(node.die.name, node.die.faces, value(node.count))
            case ex.Handle():
                self.seen.add("most" if node.most else node.handling)
                return self.cup.handle(node, *(each and value(each) for each in (node.pool, node.operand, node.most)))
            case ex.CountDice():
                pool, other = value(node.pool), value(node.other)
                others = other if isinstance(node.other.type, ty.Pool) else [other] * len(pool)
                return sum(measuring.compare(a, node.operator, b) for a, b in zip(pool, others, strict=False))
        assert_never(node)

    def read(self, piece, name):
        return self.aside[piece][name] if piece in self.aside else current(self.ruleset, self.state, piece, name)

    def kind(self, piece):
        return kind_of(self.ruleset, self.aside.get(piece) or self.state.record(piece))

    def is_a(self, piece, kinds):
        kind = self.kind(piece)
        while kind.name not in kinds and kind.parent:
            kind = self.ruleset.kinds[kind.parent]
        return kind.name in kinds

    def _apply(self, node, arguments):
        match node.function, arguments:
            case "distance", [tuple(), tuple()]:
                return measuring.between_points(*arguments)
            case "angle between", _:
                return measuring.between_angles(*arguments)
            case "count", [things]:
                return len(things)
            case "total", [numbers]:
                return sum(numbers)
            case "highest" | "lowest", _:
                numbers = arguments[0] if len(arguments) == 1 else arguments
                return (max if node.function == "highest" else min)(numbers, default=0)
            case "in play", [piece]:
                return piece in self.state.pieces
            case "victorious", [player]:
                return player in self.state.winners
            case "point" | "set", _:
                return tuple(arguments)
            case "turn number" | "current phase" | "active side", []:
                part = {"turn number": "turn", "current phase": "phase", "active side": "side"}[node.function]
                if part == "phase" and not self.has_phase:
                    self.seen.add(UNSTATED)
                return self.state.time.reading[part]
            case "opponent", [side]:
                return next(each for each in self.ruleset.clock.sides if each != side)
            case "takes part", [side]:
                return side in self.playing
            case "in scenario", [title]:
                return title == self.state.scenario
            case "first", [things]:
                return next(iter(things), None)
            case "top", [count, pile, _]:
                joined = [*self.state.pieces, *self.aside]
                ranked = sorted(pile, key=lambda piece: (self.read(piece, PILE_ORDER), joined.index(piece)))
                return tuple(ranked[: max(int(count), 0)])
            case "above all", [places]:
                return min(places, default=0) - 1
            case "below all", [places]:
                return max(places, default=0) + 1
        if isinstance(arguments[0], str | Route):
            return geometry.on_board(self.ground, node.function, arguments)
        return geometry.on_table(self.ruleset.lengths, node.function, arguments)

    def everything(self, type):
        match type:
            case ty.Piece():
                return [piece for piece in self.state.pieces if self.is_a(piece, type.kinds)]
            case ty.Enumeration():
                return self.playing if type.members == self.ruleset.clock.sides else type.members
            case ty.Space() | ty.Route():  # a route by its end
                return self.ground.spaces
            case ty.Edge():
                return self.ground.edges
            case ty.Number() if type.facings:
                return type.facings
            case ty.YesNo():
                return (False, True)
        return range(type.low, type.high + 1)

    def _candidates(self, query, names):
        type = query.variable.type
        if query.source is None:
            return self.everything(type)
        source = self.value(query.source, names)
        return [thing for thing in source if not isinstance(type, ty.Piece) or self.is_a(thing, type.kinds)]

    def _query(self, query, names):
        things = self._candidates(query, names)
        bound = {thing: names | {query.variable.name: thing} for thing in things}
        found = [thing for thing in things if self.passes(query.condition, bound[thing])]
        if query.extreme and found:
            ranks = {thing: self.value(query.rank, bound[thing]) for thing in found}
            best = measuring.extreme(query.extreme, ranks.values())
            return tuple(thing for thing in found if measuring.compare(ranks[thing], "is", best))
        return tuple(found)

    def bindings(self, query, names):
        """For each thing that may be a result of `query`: the names with it, and the test that is still to be made."""
        things = self._query(query, names) if query.extreme else self._candidates(query, names)
        for thing in things:
            inner = names | {query.variable.name: thing}
            yield inner, partial(self.passes, None if query.extreme else query.condition, inner)

    def _quantified(self, node, names):
        def is_witness(inner):
            return bool(self.passes(node.test, inner)) != (node.quantifier == "every")

        # Some thing is the lowest just if there is any, so with no further test the ranks do not matter.
        query = node.query if node.test else evolve(node.query, extreme=None, rank=None)
        found = self.any_of(
            partial(self.all_of, [belongs, partial(is_witness, inner)])
            for inner, belongs in self.bindings(query, names)
        )
        return found == (node.quantifier == "some")

    def bars(self, case, cases, names):
        """Whether `case` holds, or if it has a range, holds for anything in it."""
        if not (isinstance(case.outcome, Forbid) and case.outcome.over):
            return self.holds(case, cases, names)
        return self.any_of(
            partial(self.holds, case, cases, inner) for inner, _ in self.bindings(case.outcome.over, names)
        )

    def holds(self, case, cases, names):
        """Whether `case` applies, and nothing that holds beats it."""

        def in_range():
            if not (isinstance(case.outcome, Forbid) and case.outcome.over):
                return True
            name = case.outcome.over.variable.name
            found = self.bindings(case.outcome.over, names)
            return self.any_of(belongs for inner, belongs in found if inner[name] == names[name])

        def unbeaten():
            return not self.any_of(
                partial(self.holds, each, cases, names) for each in stronger(self.ruleset, case, cases)
            )

        if (rule := self.ruleset.rules.get(case.rule)) and rule.scenario not in (None, self.state.scenario):
            return False
        if result := self.all_of([in_range, partial(self.passes, case.condition, names), unbeaten]):
            self.seen.add(type(case.outcome))
        return result
