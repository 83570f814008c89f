"""Turns a test of a space into the set of spaces that pass it, without trying every space.

some ship within 1 hex of next whose fleet is red      →      union(around(ship, 1) for each red ship)
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import proximity
from ruledsl.ir.lowering.dependence import entering, free_names, is_known
from ruledsl.ir.lowering.scope import Lower, Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.keeping import _union, _without
from ruledsl.runtime.store import _Store

_NOTHING = ir.Const(())
_GIVING_SETS = _union, _without, _Graph.around_any


def union(parts: Sequence[ir.Expression]) -> ir.Expression:
    """A new set of the spaces in any of `parts`."""
    is_set = len(parts) == 1 and isinstance(parts[0], ir.Call) and parts[0].function in _GIVING_SETS
    return parts[0] if is_set else ir.call(_union, ir.tuple_of(*parts))


@frozen
class Spaces:
    """`code` gives every space that passes. Unless it `is_exact`, it may give others too."""

    code: ir.Expression
    is_exact: bool


@frozen
class _Test:
    """`scope` has the variables that are known, and `space` names the one that is asked about."""

    scope: Scope
    node: ex.Expression
    space: str

    def is_space(self, node: ex.Expression) -> bool:
        return isinstance(node, ex.Variable) and node.name == self.space


@frozen
class Inverter:
    lower: Lower

    def spaces(self, scope: Scope, test: ex.Expression, space: str) -> Spaces | None:
        return self._all(list(self._parts(_Test(scope, test, space))))

    def _inlined(self, test: _Test, use: ex.Expression) -> _Test | None:
        """The formula of a value that no rule adjusts, if it is given the space."""
        if not isinstance(use, ex.Consult) or use.source != "value":
            return None
        value = test.scope.ruleset.values[use.name]
        inner, others = entering(self.lower, test.scope, value.parameters, use.arguments)
        if value.cases or not value.default or len(others) != 1 or not test.is_space(others[0]):
            return None
        return _Test(inner, value.default, value.parameters[use.arguments.index(others[0])].name)

    def _parts(self, test: _Test) -> Iterator[_Test]:
        """Those that must all hold."""
        node = test.node
        match node:
            case ex.Logic(operator="and"):
                parts = [evolve(test, node=each) for each in node.operands]
            case ex.Not(operand=ex.Logic(operator="or") as either):
                parts = [evolve(test, node=ex.negation(each)) for each in either.operands]
            case ex.Quantified(quantifier="no"):
                parts = [evolve(test, node=ex.negation(evolve(node, quantifier="some")))]
            case ex.Not(operand=ex.Quantified(quantifier="no") as none):
                parts = [evolve(test, node=evolve(none, quantifier="some"))]
            case ex.Not() if inner := self._inlined(test, node.operand):
                parts = [evolve(inner, node=ex.negation(inner.node))]
            case _ if inner := self._inlined(test, node):
                parts = [inner]
            case _:
                yield test
                return
        for part in parts:
            yield from self._parts(part)

    def _all(self, tests: Sequence[_Test]) -> Spaces | None:
        """One of the tests gives the spaces. The others take some away, if they can be put without knowing more."""
        sources = ((test, self._source(test)) for test in tests if test.space in free_names(test.node))
        first, source = next((each for each in sources if each[1]), (None, None))
        if not source:
            return None
        code, is_exact, space = source.code, True, ir.Local("space", ty.Space())
        guards, filters = [], []
        for test in (each for each in tests if each is not first or not source.is_exact):
            inner = test.scope.alias(ex.Variable(ty.Space(), test.space), space)
            if is_known(test.scope, test.node):
                guards.append(self.lower(test.scope, test.node))
            elif (others := self._failing(test)) and others.is_exact:
                code = ir.call(_without, code, others.code)
            elif is_known(inner, test.node):
                filters.append(self.lower(inner, test.node))
            else:
                is_exact = False
        code = ir.Select(space, code, logic.joined("and", *filters)) if filters else code
        return Spaces(logic.conditional(logic.joined("and", *guards), code, _NOTHING), is_exact)

    def _failing(self, test: _Test) -> Spaces | None:
        return self.spaces(test.scope, test.node.operand, test.space) if isinstance(test.node, ex.Not) else None

    def _source(self, test: _Test) -> Spaces | None:
        scope, node = test.scope, test.node
        if (
            (bound := proximity.of(node, test.is_space))
            and is_known(scope, bound.centre)
            and is_known(scope, bound.reach)
        ):
            around = ir.method(
                scope.graph, _Graph.around, self._present(scope, bound.centre), self.lower(scope, bound.reach)
            )
            return Spaces(self._if_present(scope, bound.centre, around), bound.is_exact)
        match node:
            case ex.Compare(operator="is") if test.is_space(node.left) or test.is_space(node.right):
                other = node.right if test.is_space(node.left) else node.left
                if is_known(scope, other):
                    return Spaces(self._if_present(scope, other, ir.tuple_of(self._present(scope, other))), True)
            case ex.Contains() if test.is_space(node.item) and is_known(scope, node.collection):
                return Spaces(self.lower(scope, node.collection), True)
            case ex.Logic(operator="or"):
                every = [self.spaces(scope, each, test.space) for each in node.operands]
                if len(found := [each for each in every if each]) == len(every):
                    return Spaces(union([each.code for each in found]), all(each.is_exact for each in found))
            case ex.Quantified(quantifier="some", query=ex.Query(variable=ex.Variable(type=ty.Piece()), rank=None)):
                return self._of_pieces(
                    test, evolve(node.query, condition=ex.joined("and", node.query.condition, node.test))
                )
            case ex.Compare(left=ex.Apply(function="count" | "total", arguments=(counted,))) if _needs_any(node):
                pieces = counted.source if isinstance(counted, ex.Collect) else counted
                if isinstance(pieces.type, ty.Several) and isinstance(kind := pieces.type.item, ty.Piece):
                    query = ex.Query(pieces.type, ex.Variable(kind, "any one", kind.kinds[0]), pieces, None)
                    return evolve(some, is_exact=False) if (some := self._of_pieces(test, query)) else None
        return None

    def _present(self, scope: Scope, node: ex.Expression) -> ir.Expression:
        return self.lower(scope, ex.Require(node.type.inner, node) if isinstance(node.type, ty.Maybe) else node)

    def _if_present(self, scope: Scope, node: ex.Expression, spaces: ir.Expression) -> ir.Expression:
        is_there = self.lower(scope, ex.Present(ty.YES_NO, node)) if isinstance(node.type, ty.Maybe) else ir.TRUE
        return logic.conditional(is_there, spaces, _NOTHING)

    def _of_pieces(self, test: _Test, query: ex.Query) -> Spaces | None:
        """The spaces for which the query finds a piece. If its source is a selection, the piece must pass that too."""
        kinds, kind, queries = test.scope.ruleset.kinds, ty.kinds_in(query.variable.type), [evolve(test, node=query)]
        while query.source:
            outer = self._inlined(queries[-1], query.source) or evolve(queries[-1], node=query.source)
            if not isinstance(outer.node, ex.Query) or outer.node.rank:
                return None
            query = outer.node
            kind = kinds.overlap(kind, ty.kinds_in(query.variable.type))
            queries.append(outer)
        if len(kind) != 1:
            return None
        piece = ir.Local(query.variable.noun or query.variable.name, ty.Piece(kind))
        tests = [
            part
            for each in reversed(queries)
            if isinstance(each.node, ex.Query) and each.node.condition
            for part in self._parts(_Test(each.scope.alias(each.node.variable, piece), each.node.condition, each.space))
        ]
        own = [each for each in tests if is_known(each.scope, each.node)]
        if not (found := self._all([each for each in tests if not is_known(each.scope, each.node)])):
            return None
        is_wanted = logic.joined("and", *(self.lower(each.scope, each.node) for each in own))
        pieces = ir.call(_Store._every, ir.Symbol("class", kind[0]))
        each = partial(ir.Select, piece, pieces, is_wanted)
        match found.code:
            case ir.Tuple(items=(space,)):
                return evolve(found, code=each(space))
            case ir.Call(function=_Graph.around, arguments=(centre, ir.Const() as reach)):
                return evolve(found, code=ir.method(test.scope.graph, _Graph.around_any, each(centre), reach))
        return evolve(found, code=ir.call(_union, each(found.code)))


def _needs_any(comparison: ex.Compare) -> bool:
    """Whether it is false of 0."""
    least = number_of(comparison.right)
    return least is not None and (
        (comparison.operator == ">" and least >= 0) or (comparison.operator in ("is", ">=") and least > 0)
    )
