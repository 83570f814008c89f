"""Lowers selections. One that fixes a reference or a hex starts from the index, and one of hexes that sets a distance
starts from those that are near. Neither scans."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import is_indexed
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.runtime.grids import _Grid
from ruledsl.runtime.pieces import _extremes, _only
from ruledsl.runtime.store import _Store

Lower = Callable[[Scope, ex.Expression], ir.Expression]


def all_of(type: ty.Type) -> ir.Expression:
    """Every hex, or every member of an enumeration."""
    return ir.Member(ir.domain(type), "spaces" if type == ty.Space() else "members")


def candidates(lower: Lower, scope: Scope, query: ex.Query) -> tuple[ir.Expression, ex.Expression | None]:
    """Where the query starts from, and the condition that is left to test."""
    kinds, type, tests = scope.ruleset.kinds, query.variable.type, ex.parts("and", query.condition)
    if query.source:
        source, held = lower(scope, query.source), ty.kinds_in(query.source.type)
        is_narrower = isinstance(type, ty.Piece) and not all(kinds.is_a(kind, type.kinds) for kind in held)
        return _of_kind(ty.as_piece(type), source) if is_narrower else source, query.condition
    if not isinstance(type, ty.Piece):
        for near in filter(None, (_near(query.variable, test) for test in tests)):
            if all(scope.effects.is_pure(part) and not _depends(part, query.variable) for part in near):
                return ir.method(ir.domain(type), _Grid.around, *(lower(scope, part) for part in near)), query.condition
        return all_of(type), query.condition
    (kind,) = type.kinds
    for index, test in enumerate(tests):
        if key := _index_key(query.variable, test):
            is_alone = all(kinds.is_a(each.name, type.kinds) for each in kinds if each.attribute(key[0]))
            holder, slot = ir.Symbol("class", kind if is_alone else None), ir.Symbol("slot", key[0])
            source = ir.call(_Store._holding, holder, slot, lower(scope, key[1]))
            return source if is_alone else _of_kind(type, source), ex.joined("and", *tests[:index], *tests[index + 1 :])
    return ir.call(_Store._every, ir.Symbol("class", kind)), query.condition


def _of_kind(type: ty.Piece, pieces: ir.Expression) -> ir.Expression:
    if len(type.kinds) == 1:
        return ir.call(_only, ir.Symbol("class", type.kinds[0]), pieces)
    each = ir.Local("each", "piece")
    return ir.Select(each, pieces, ir.IsKind(each, type))


def _index_key(variable: ex.Variable, test: ex.Expression) -> tuple[str, ex.Expression] | None:
    """The attribute and its value, if `test` says that an indexed attribute is something fixed and pure."""
    if isinstance(test, ex.Compare) and test.operator == "is":
        for own, other in ((test.left, test.right), (test.right, test.left)):
            if isinstance(own, ex.Read) and own.subject == variable and is_indexed(own.attribute):
                plain = ex.Variable | ex.Constant | ex.Read | ex.Narrow
                if all(isinstance(part, plain) and part != variable for part in walk(other)):
                    return own.attribute.name, other
    return None


def _near(variable: ex.Variable, test: ex.Expression) -> tuple[ex.Expression, ex.Expression] | None:
    """A hex and a distance from it, if `test` keeps `variable` within that."""
    operators = (">", ">=") if isinstance(test, ex.Not) else ("is", "<", "<=")
    match test.operand if isinstance(test, ex.Not) else test:
        case ex.Compare(left=ex.Apply(function="distance", arguments=ends), operator=operator, right=reach) if (
            operator in operators and variable in ends and isinstance(reach.type, ty.Number) and reach.type.whole
        ):
            return ends[ends[0] == variable], reach
        case ex.Contains(collection=ex.Apply(function="neighbours", arguments=(centre,)), item=item) if (
            item == variable and not isinstance(test, ex.Not)
        ):
            return centre, ex.Constant(ty.WHOLE, 1)
    return None


def _depends(node: ex.Expression, variable: ex.Variable) -> bool:
    """Whether `node` uses `variable`, or may be absent."""
    return isinstance(node.type, ty.Maybe) or variable in walk(node)


def select(lower: Lower, scope: Scope, query: ex.Query) -> ir.Expression:
    source, test = candidates(lower, scope, query)
    if source == all_of(ty.Space()):  # a mapping, and a selection gives its source itself if its test always holds
        source = ir.Concatenation((source,))
    inner, each = scope.bind(query.variable)
    found = ir.Select(each, source, lower(inner, test) if test else ir.TRUE)
    if not query.rank:
        return found
    inner, each = scope.bind(query.variable)
    best = ir.Reference(max if query.extreme == "highest" else min)
    return ir.call(_extremes, best, found, ir.Lambda(lower(inner, query.rank), each))


def exists(lower: Lower, scope: Scope, node: ex.Quantified) -> ir.Expression:
    """Whether some result of the query passes the test, or for `every` fails it."""
    query = node.query
    test = ex.negation(node.test) if node.test and node.quantifier == "every" else node.test
    if query.rank and not test:
        query = evolve(query, extreme=None, rank=None)
    source, condition = (select(lower, scope, query), None) if query.rank else candidates(lower, scope, query)
    inner, each = scope.bind(query.variable)
    wanted = ex.joined("and", condition, test)
    return ir.Exists(each, source, lower(inner, wanted) if wanted else ir.TRUE, scope.effects.may_ask(wanted))
