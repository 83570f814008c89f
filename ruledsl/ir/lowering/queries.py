"""Lowers selections. One that fixes a reference or a space starts from the index, and one that sets a distance starts
from what is near. Neither scans."""

from __future__ import annotations

from attrs import evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import is_indexed
from ruledsl.ir.lowering import proximity
from ruledsl.ir.lowering.scope import Lower, Scope
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.pieces import _extremes, _only
from ruledsl.runtime.store import _Store


def all_of(scope: Scope, type: ty.Type) -> ir.Expression:
    """Every space or edge of the map, as the keys of a mapping, or every member of an enumeration."""
    if isinstance(type, ty.Site):
        return ir.Member(scope.graph, "spaces" if type == ty.Space() else "edges")
    return ir.Member(ir.domain(type), "members")


def candidates(lower: Lower, scope: Scope, query: ex.Query) -> tuple[ir.Expression, ex.Expression | None]:
    """Where the query starts from, and the condition that is left to test."""
    kinds, type, tests = scope.ruleset.kinds, query.variable.type, ex.parts("and", query.condition)
    if query.source:
        source, held = lower(scope, query.source), ty.kinds_in(query.source.type)
        is_narrower = isinstance(type, ty.Piece) and not all(kinds.is_a(kind, type.kinds) for kind in held)
        return _of_kind(ty.as_piece(type), source) if is_narrower else source, query.condition
    if not isinstance(type, ty.Piece):
        for bound in filter(None, (proximity.of(test, lambda each: each == query.variable) for test in tests)):
            if bound.is_fixed(scope.effects, query.variable):
                reach = (lower(scope, part) for part in (bound.centre, bound.reach))
                return ir.method(scope.graph, _Graph.around, *reach), query.condition
        return all_of(scope, type), query.condition
    (kind,) = type.kinds
    for index, test in enumerate(tests):
        if key := _index_key(query.variable, test):
            owners = (each.owner for each in scope.ruleset.attributes if each.name == key[0])
            is_alone = all(owner in kinds.by_name and kinds.is_a(owner, type.kinds) for owner in owners)
            holder, slot = ir.Symbol("class", kind if is_alone else None), ir.Symbol("slot", key[0])
            source = ir.call(_Store._holding, holder, slot, lower(scope, key[1]))
            return source if is_alone else _of_kind(type, source), ex.joined("and", *tests[:index], *tests[index + 1 :])
    for test in tests:
        if near := proximity.pieces(lower, scope, query.variable, test):
            return near, query.condition
        if not scope.effects.is_pure(test):  # it is put to every piece, also to those that are far off
            break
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
            if not (isinstance(own, ex.Read) and own.subject == variable and is_indexed(own.attribute)):
                continue
            if all(_is_plain(part) and part != variable for part in walk(other)):
                return own.attribute.name, other
    return None


def _is_plain(node: object) -> bool:
    is_end = isinstance(node, ex.Apply) and node.function in ("start of route", "end of route")
    return is_end or isinstance(node, ex.Variable | ex.Constant | ex.Landmark | ex.Read | ex.Narrow)


def select(lower: Lower, scope: Scope, query: ex.Query) -> ir.Expression:
    source, test = candidates(lower, scope, query)
    if isinstance(query.variable.type, ty.Site) and source == all_of(scope, query.variable.type):
        source = ir.Concatenation((source,))  # with no test, a selection gives its source itself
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


def count(found: ir.Expression) -> ir.Expression:
    """All that an index has under one key are counted where they are."""
    match found:
        case ir.Select(source=ir.Call(function=function, arguments=(_, slot, held)), test=ir.TRUE, item=None):
            if function is _Store._holding:
                found = ir.method(ir.Member(ir.GAME, "_holders"), dict.get, ir.tuple_of(slot, held), ir.Const(()))
    return ir.call(len, found)
