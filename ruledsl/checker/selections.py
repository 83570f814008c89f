"""Descriptions of several things: `every ship whose port is this`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from ruledsl.checker import attributes, predicates
from ruledsl.checker.conversion import condition, require_present
from ruledsl.checker.quantities import as_number
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem
from ruledsl.english import possessive
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.syntax import terms


def select(scope: Scope, node: terms.Selection, *, named: bool) -> tuple[ex.Query, Scope]:
    """The query, and the scope in which its variable has a name. `named` says that a body will need the name."""
    noun, type = _item(scope, node.noun)
    if node.called:
        name, variable = node.called.text, scope.fresh(node.called, type)
    elif node.noun.key not in scope.locals:
        name, variable = noun, scope.variable(noun, type)
    elif named or node.where or not isinstance(node.rank, terms.Name | None):
        hint = f"Give these another name: `{node.noun.text} called other`."
        raise Problem("duplicate-name", f"`{node.noun.text}` already means something here.", node.noun.span, hint)
    else:
        name = f"each {noun} {len(scope.locals)}"
        variable = ex.Variable(type, name, noun)
    source = _source(scope, node.source, type) if node.source else None
    inner = evolve(scope.bind(name, variable), may_roll=False)
    tests: list[ex.Expression] = []
    for filter in node.filters:
        subject = _whose(inner, variable, filter.attribute) if filter.attribute else variable
        tests.append(predicates.test(inner, subject, filter.predicate, filter.span))
        inner = inner.assuming(tests[-1])
    if node.where:
        tests.append(condition(inner, node.where))
        inner = inner.assuming(tests[-1])
    inner = evolve(inner, may_roll=scope.may_roll)
    rank = _rank(inner, variable, node.rank) if node.rank else None
    return ex.Query(ty.Several(type), variable, source, ex.joined("and", *tests), node.extreme, rank), inner


def _rank(scope: Scope, variable: ex.Variable, node: terms.Expression) -> ex.Expression:
    """In `with lowest hull`, a bare attribute is each piece's own, as it is after `whose`."""
    own = None
    if isinstance(node, terms.Name) and isinstance(variable.type, ty.Piece):
        own = attributes.attribute(scope, variable, node)
    return require_present(scope, as_number(scope, own or scope.check(node), node.span, exact=True), node.span)


def quantified(scope: Scope, node: terms.Quantified) -> ex.Expression:
    query, inner = select(scope, node.selection, named=False)
    if node.predicate:
        test = predicates.test(evolve(inner, may_roll=False), query.variable, node.predicate, node.span)
        return ex.Quantified(ty.YES_NO, node.quantifier, query, test)
    return query if node.quantifier == "every" else ex.Quantified(ty.YES_NO, node.quantifier, query, None)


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
    noun, type = _item(scope, selection.noun)
    own = selection.called or selection.noun
    is_attribute = isinstance(type, ty.Piece) and attributes.has(scope, ex.Variable(type, noun), name)
    if is_attribute and operator == "and" and not (node.predicate or selection.rank or selection.where):
        words = "`and whose" if selection.filters else "`whose"
        return f"To go on describing `{own.text}`, write {words} {name.text}` in place of `and {name.text}`."
    if is_attribute or name == own:
        meant = f"{possessive(own.text)} {name.text}" if is_attribute else own.text
        return (
            f"The description of `{own.text}` ends at `{operator}`. Put its tests after `where`: `where {meant} ...`."
        )
    return None


def _item(scope: Scope, noun: terms.Name) -> tuple[str, ty.Type]:
    symbols = scope.symbols
    if noun.key == "hex" and symbols.grid:
        return "hex", ty.Hex()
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


def _whose(scope: Scope, variable: ex.Variable, name: terms.Name) -> ex.Expression:
    if not isinstance(variable.type, ty.Piece):
        message = f"Only a piece has attributes, and this is {ty.describe(variable.type)}."
        raise Problem("wrong-type", message, name.span, "Describe it with `where` or `that`.")
    found = attributes.attribute(scope, variable, name)
    if not found:
        raise attributes.missing(scope, variable, name)
    return found
