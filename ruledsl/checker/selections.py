"""Descriptions of several things: `every ship whose port is this`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial, reduce

from attrs import evolve

from ruledsl.checker import attributes, columns, predicates, routes
from ruledsl.checker.conversion import condition, convert, require_present
from ruledsl.checker.quantities import as_number
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem
from ruledsl.english import possessive
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.syntax import terms

EACH_ACTOR = "each that acts"


def select(scope: Scope, node: terms.Selection, *, named: bool, of_viewers: bool = False) -> tuple[ex.Query, Scope]:
    """The query, and the scope in which its variable has a name. `named` says that a body will need the name.

    It leaves out the sides that take no part in the scenario, unless it is of those that something is hidden from."""
    name, variable = _variable(scope, node, named=named)
    source: ex.Expression | None = _source(scope, node.source, variable.type) if node.source else None
    inner = evolve(scope.bind(name, variable), may_roll=False)
    if node.course:
        source = evolve(routes.routes(scope, node.course), with_start=bool(node.goal))
    tests, inner = _arriving(inner, variable, node) if node.goal else _described(inner, variable, node)
    if scope.symbols.has_absent_sides and variable.type == scope.symbols.enumerations.get("side") and not of_viewers:
        tests.insert(0, ex.Apply(ty.YES_NO, "takes part", (variable,)))
    inner = evolve(inner, may_roll=scope.may_roll)
    rank = _rank(inner, variable, node.rank) if node.rank else None
    type = ty.Several(variable.type, bool(source and isinstance(source.type, ty.Several) and source.type.repeats))
    return ex.Query(type, variable, source, ex.joined("and", *tests), node.extreme, rank), inner


def each_actor(actors: ex.Variable) -> ex.Query:
    """Ranges over the pieces that take an action together."""
    each = ex.Variable(ty.single(actors.type), EACH_ACTOR, ty.kinds_in(actors.type)[0])
    return ex.Query(actors.type, each, actors, None)


def _variable(scope: Scope, node: terms.Selection, *, named: bool) -> tuple[str, ex.Variable]:
    noun, type = _item(scope, node)
    if node.called:
        return node.called.text, scope.fresh(node.called, type)
    if node.noun.key not in scope.locals:
        return noun, scope.variable(noun, type)
    if named or node.where or not isinstance(node.rank, terms.Name | None):
        hint = f"Give these another name: `{node.noun.text} called other`."
        raise Problem("duplicate-name", f"`{node.noun.text}` already means something here.", node.noun.span, hint)
    name = f"each {noun} {len(scope.locals)}"
    return name, ex.Variable(type, name, noun)


def _described(scope: Scope, item: ex.Expression, node: terms.Selection) -> tuple[list[ex.Expression], Scope]:
    """The tests of its filters and its `where`, and the scope in which they are known to hold."""
    tests: list[ex.Expression] = []
    for filter in node.filters:
        subject = reduce(partial(_whose, scope), filter.attributes, item)
        tests.append(predicates.test(scope, subject, filter.predicate, filter.span))
        scope = scope.assuming(tests[-1])
    if node.where:
        tests.append(condition(scope, node.where))
        scope = scope.assuming(tests[-1])
    return tests, scope


def _arriving(scope: Scope, route: ex.Variable, node: terms.Selection) -> tuple[list[ex.Expression], Scope]:
    """As `_described`, for routes that go `to` somewhere. Their `where` can use the name of what they go to."""
    assert node.goal and scope.symbols.board
    end = ex.Apply(scope.symbols.board.space, "end of route", (route,))
    if not isinstance(node.goal, terms.Selection):
        tests, inner = _described(scope, route, node)
        return [predicates.lies_in(scope, end, node.goal), *tests], inner
    goal = evolve(node.goal, where=node.where)
    name, variable = _variable(scope, goal, named=False)
    if variable.type == end.type:
        tests, inner = _described(scope.bind(name, end), end, goal)
        return [*([predicates.lies_in(scope, end, goal.source)] if goal.source else []), *tests], inner
    pieces, _ = select(scope, goal, named=False)
    is_there = ex.Compare(ty.YES_NO, convert(scope, pieces.variable, end.type, goal.noun.span), "is", end)
    return [
        ex.Quantified(ty.YES_NO, "some", evolve(pieces, condition=ex.joined("and", is_there, pieces.condition)), None)
    ], scope


def _rank(scope: Scope, variable: ex.Variable, node: terms.Expression) -> ex.Expression:
    """In `with lowest hull`, a bare attribute is each piece's own, as it is after `whose`."""
    own = None
    if isinstance(node, terms.Name) and isinstance(variable.type, ty.Piece | ty.Site | ty.Route | ty.Enumeration):
        own = attributes.attribute(scope, variable, node)
    rank = as_number(scope, own or scope.check(node), node.span, exact=True)
    if own and not scope.is_present(rank):
        hint = f"Leave out those that have none, with `whose {node.span.text} is not none` before `with`."
        raise Problem("maybe-absent", "This may be absent, but it is needed here.", node.span, hint)
    return require_present(scope, rank, node.span)


def quantified(scope: Scope, node: terms.Quantified) -> ex.Expression:
    query, inner = select(scope, node.selection, named=bool(node.such_that))
    if node.such_that:
        return ex.Quantified(ty.YES_NO, node.quantifier, query, condition(inner, node.such_that))
    if node.predicate:
        test = predicates.test(evolve(inner, may_roll=False), query.variable, node.predicate, node.span)
        return ex.Quantified(ty.YES_NO, node.quantifier, query, test)
    return query if node.quantifier == "every" else ex.Quantified(ty.YES_NO, node.quantifier, query, None)


def of_each(scope: Scope, node: terms.OfEach) -> ex.Collect:
    query, inner = select(scope, node.selection, named=True)
    item = as_number(inner, inner.check(node.item), node.item.span)
    return ex.Collect(ty.Several(ty.present(item.type)), query, query.variable, item)


@contextmanager
def continuation_hint(scope: Scope, before: terms.Expression | None, operator: str) -> Iterator[None]:
    """Around the test that follows `before`. In `some ship whose port is this and hull > 0`, the description ends at
    the `and`, which the author seldom means."""
    try:
        yield
    except Problem as problem:
        while isinstance(before, terms.Not | terms.Logic):
            before = before.operand if isinstance(before, terms.Not) else before.operands[-1]
        found = problem.diagnostic
        if found.code not in ("unknown-name", "wrong-sort") or not isinstance(before, terms.Quantified):
            raise
        hint = _continuation(scope, before, operator, terms.Name(found.span, found.span.text))
        raise Problem(found.code, found.message, found.span, hint or found.hint) from None


def _continuation(scope: Scope, node: terms.Quantified, operator: str, name: terms.Name) -> str | None:
    selection = node.selection
    noun, type = _item(scope, selection)
    own = selection.called or selection.noun
    is_attribute = isinstance(type, ty.Piece | ty.Site) and attributes.has(scope, ex.Variable(type, noun), name)
    if is_attribute and operator == "and" and not (node.predicate or selection.rank or selection.where):
        words = "`and whose" if selection.filters else "`whose"
        return f"To go on describing `{own.text}`, write {words} {name.text}` in place of `and {name.text}`."
    if is_attribute or name == own:
        meant = f"{possessive(own.text)} {name.text}" if is_attribute else own.text
        return (
            f"The description of `{own.text}` ends at `{operator}`. Put its tests after `where`: `where {meant} ...`."
        )
    return None


def _item(scope: Scope, node: terms.Selection) -> tuple[str, ty.Type]:
    symbols, noun, board = scope.symbols, node.noun, scope.symbols.board
    if node.course:
        return "route", ty.Route(routes.way_named(symbols, node.course.way))
    if board and noun.key == board.space.noun:
        return noun.key, board.space
    if board and noun.key == board.edge.noun and not symbols.types.get(noun, "kind", "enumeration"):
        return noun.key, board.edge
    if (name := symbols.types.get(noun, "enumeration")) in symbols.enumerations:
        return name, symbols.enumerations[name]
    if not symbols.types.get(noun, "kind") and (symbols.cited.get(noun, "value") or noun.key in scope.locals):
        hint = f"Start with a kind, as in `ship in {noun.text}`."
        raise Problem("wrong-sort", f"`{noun.text}` is not a kind.", noun.span, hint)
    kind = symbols.kind(noun)
    return kind.name, ty.Piece((kind.name,))


def _source(scope: Scope, node: terms.Expression, item: ty.Type) -> ex.Expression:
    source = scope.check(node, ty.Several(item))
    match source.type, item:
        case ty.Several(ty.Piece(held)), ty.Piece(wanted) if scope.symbols.kinds.overlap(held, wanted):
            return source
        case ty.Several(held_type), _ if held_type == item:
            return source
    message = f"This is {ty.describe(source.type)}, but {ty.describe(ty.Several(item))} is needed."
    raise Problem("wrong-type", message, node.span, "To choose by an attribute, write `whose ... is ...`.")


def _whose(scope: Scope, variable: ex.Expression, name: terms.Name) -> ex.Expression:
    if not isinstance(ty.present(variable.type), ty.Piece | ty.Site) and not columns.profile_of(scope, variable.type):
        message = f"Only a piece or a place has attributes, and this is {ty.describe(variable.type)}."
        raise Problem("wrong-type", message, name.span, "Describe it with `where` or `that`.")
    found = attributes.attribute(scope, variable, name)
    if not found:
        raise attributes.missing(scope, variable, name)
    return found
