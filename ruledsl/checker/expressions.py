"""Types an expression. This module reads names, and hands each other form to the module that knows it."""

from __future__ import annotations

import re
from typing import assert_never

from attrs import evolve

from ruledsl.checker import (
    attributes,
    calls,
    columns,
    dice,
    geometry,
    holdings,
    places,
    predicates,
    quantities,
    selections,
)
from ruledsl.checker.conversion import base, check_count, condition, convert, required
from ruledsl.checker.periods import check_period
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols, member_of
from ruledsl.diagnostics import Problem
from ruledsl.diagnostics.alphabets import as_latin
from ruledsl.english import plural, quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Grid
from ruledsl.model.builtins import BUILT_INS, CALLS, NAMES
from ruledsl.model.constants import fold
from ruledsl.model.scenarios import in_scenario
from ruledsl.syntax import terms
from ruledsl.syntax.advice.boards import NO_TABLE


def outermost(symbols: Symbols) -> Scope:
    return Scope(symbols, _check)


def _check(scope: Scope, node: terms.Expression, expected: ty.Type | None) -> ex.Expression:
    wanted = expected and ty.single(expected)
    if (
        isinstance(wanted, ty.Space)
        and isinstance(node, terms.Dice | terms.Quantity)
        and (space := places.space(scope, node))
    ):
        return space  # `D6` and `0101` are spaces where one is wanted
    if isinstance(expected, ty.Several) and expected.repeats and holdings.is_written_out(node):
        return holdings.held(scope, node.items if isinstance(node, terms.Listing) else (node,), expected)
    match node:
        case terms.Name():
            return _name(scope, node, wanted)
        case terms.Text():
            raise Problem("wrong-type", "A rule cannot work with text.", node.span, "Write the name without quotes.")
        case terms.Truth():
            return ex.Constant(ty.YES_NO, node.value)
        case terms.Quantity():
            unit = quantities.unit_named(scope.symbols, node.unit) if node.unit else None
            if isinstance(unit, ty.Die):
                return dice.roll(scope, unit, evolve(node, unit=None), node.span)
            amount = quantities.amount(scope.symbols, node.digits, unit)
            return evolve(amount, is_score=True) if node.is_score else amount
        case terms.CountedUnit():
            unit = quantities.unit_named(scope.symbols, node.unit)
            if isinstance(unit, ty.Die):
                return dice.roll(scope, unit, node.count, node.span)
            return quantities.arithmetic(
                scope, terms.Arithmetic(node.span, node.count, "*", terms.Quantity(node.span, "1", node.unit))
            )
        case terms.Dice():
            return dice.roll(scope, dice.numbered(node.sides, node.span), node.count, node.span)
        case terms.Handled():
            return dice.handle(scope, node)
        case terms.Listing():
            return _listing(scope, node, wanted)
        case terms.Call():
            return _call(scope, node)
        case terms.Shifted():
            raise Problem("misplaced", "Only the key of a table can be shifted.", node.span, "Add to it with `+`.")
        case terms.Possessive():
            return _possessive(scope, node)
        case terms.Negative():
            return quantities.negative(scope, node)
        case terms.Arithmetic():
            return quantities.arithmetic(scope, node)
        case terms.Rounded():
            return quantities.rounded(scope, node)
        case terms.Test():
            return predicates.test(scope, predicates.subject_of(scope, node), node.predicate, node.span)
        case terms.Not():
            return ex.negation(condition(scope, node.operand))
        case terms.Logic():
            return _logic(scope, node)
        case terms.Quantified():
            return selections.quantified(scope, node)
        case terms.OfEach():
            return selections.of_each(scope, node)
        case terms.InScenario():
            return in_scenario(node.title)
    assert_never(node)


def _name(scope: Scope, name: terms.Name, wanted: ty.Type | None) -> ex.Expression:
    symbols = scope.symbols
    if local := scope.local(name):
        return local
    if isinstance(wanted, ty.Enumeration) and (member := member_of(wanted, name)):
        return ex.Constant(wanted, member)
    if isinstance(wanted, ty.Space) and isinstance(symbols.board, Areas) and (area := places.space(scope, name)):
        return area
    if scope.subject and (own := attributes.attribute(scope, scope.subject, name)):
        return own
    if found := calls.consult(scope, name, (), name.span) or _built_in(symbols, name):
        return found
    if isinstance(die := symbols.units.get(name.key), ty.Die):
        return dice.roll(scope, die, None, name.span)
    if members := symbols.members(name):
        if len(members) > 1 and not isinstance(wanted, ty.Enumeration):
            among = quoted((enumeration.name for enumeration, _ in members), "or")
            hint = "Put it after the thing that it is compared with, or declare the type."
            raise Problem("two-readings", f"`{name.text}` could be a member of {among}.", name.span, hint)
        return ex.Constant(*members[0])
    if place := places.space(scope, name) or places.landmark(scope, name):
        return place
    if isinstance(scope.subject, ex.Variable) and name.key == terms.name_key(scope.subject.noun or ""):
        return scope.subject  # `ship's speed -= 1 if ship is holed`
    candidates = [*scope.locals, *symbols.cited.names("value", "fact", "table"), *places.landmark_names(symbols)]
    candidates += symbols.board.labels if isinstance(symbols.board, Areas) else ()
    if isinstance(wanted, ty.Enumeration):
        columns.refuse_numbered_trait(scope, name)
        symbols.unknown(name, wanted.name, [*wanted.members, *scope.locals], f"Use {quoted(wanted.members, 'or')}.")
    if scope.subject:
        candidates += [each.name for kind in scope.kinds_of(scope.subject) for each in symbols.kinds[kind].attributes]
    symbols.unknown(name, "value", candidates, _advice(scope, name, wanted))


def _advice(scope: Scope, name: terms.Name, wanted: ty.Type | None) -> str:
    symbols = scope.symbols
    stored = {terms.name_key(each.name) for kind in symbols.kinds for each in kind.attributes}
    if name.key in stored or name.key in symbols.derived:
        return attributes.owner_hint(scope, name, " is" if wanted == ty.YES_NO else "'s")
    attribute, _, owner = name.key.rpartition(" of ")
    if attribute and owner.removeprefix("the ") in scope.locals:
        return f"Write `{owner.removeprefix('the ')}'s {attribute.removeprefix('the ')}`."
    if as_latin(name.text).casefold() in symbols.labels:
        return f"Its letter is Cyrillic. Type it again with a Latin one: `{as_latin(name.text)}`."
    if not symbols.tabletop and re.search(r" (crosses|overlaps) ", name.key):
        return NO_TABLE
    if any(terms.name_key(each.piece) == name.key for map in symbols.maps or () for each in map.pieces):
        return "A piece that a map places has its name only in examples on that map. Select it with `some`."
    if wanted == ty.Space() and isinstance(grid := symbols.board, Grid):
        return f"The {plural(grid.space.noun)} run from {grid.labels[0]} to {grid.labels[-1]}."
    if (bare := re.sub(r"^(the|an?) ", "", name.key)) in scope.locals:
        return f"Leave out the article: `{bare}`."
    if owner := next((each for each in scope.locals if name.key.startswith((f"{each} ", f"{each}s "))), ""):
        rest = name.key.removeprefix(owner).partition(" ")[2]
        if rest in stored or symbols.members(evolve(name, text=rest)):
            is_state = wanted == ty.YES_NO
            return f"Write `{owner} is {rest}`." if is_state else f"Write `{owner}'s {rest}`."
    if "-" in name.text:
        return "To subtract, put spaces around the minus sign."
    if symbols.types.get(name, "kind"):
        known = f", or use {quoted(scope.locals, 'or')}" if scope.locals else ""
        return f"Say which: `some {name.text} ...` or `every {name.text} ...`{known}."
    return f"The names here are {quoted(scope.locals)}." if scope.locals else f"Declare it: `value {name.text} = ...`."


def _built_in(symbols: Symbols, name: terms.Name) -> ex.Expression | None:
    match name.key:
        case "none":
            return ex.Constant(ty.Absent(), None)
        case "current phase":
            check_period(symbols, "phase", name)
            return ex.Apply(symbols.enumerations["phase"], "current phase")
        case "active side":
            check_period(symbols, "side's turn", name)
            sides = symbols.enumerations["side"]
            return ex.Apply(ty.Maybe(sides) if symbols.clock.turn else sides, "active side")
    function = NAMES.get(name.key)
    return ex.Apply(BUILT_INS[function].signatures[0].result, function) if function else None


def _call(scope: Scope, node: terms.Call) -> ex.Expression:
    if found := calls.consult(scope, node.name, node.arguments, node.span):
        return found
    if node.name.key in CALLS:
        return calls.built_in(scope, CALLS[node.name.key], node)
    if found := geometry.call(scope, node):
        return found
    if node.name.key in scope.symbols.derived:
        hint = f"Write `{node.arguments[0].span.text}'s {node.name.text}`."
        raise Problem("wrong-sort", f"`{node.name.text}` is an attribute.", node.name.span, hint)
    columns.refuse_numbered_trait(scope, node.name)
    candidates = [*CALLS, *geometry.calls(scope.symbols), *scope.symbols.cited.names("value", "fact", "table")]
    scope.symbols.unknown(node.name, "value", candidates, "Only a value, a fact or a table gives a result.")


def _possessive(scope: Scope, node: terms.Possessive) -> ex.Expression:
    owner = scope.check(node.owner)
    if profile := columns.profile_of(scope, ty.single(owner.type)):
        piece = ex.Variable(profile, "each one", profile.name) if isinstance(owner.type, ty.Several) else owner
    else:
        piece = one_of_them(owner, node.owner)
    found = attributes.attribute(scope, piece, node.name)
    if not found:
        raise attributes.missing(scope, piece, node.name)
    if piece is owner:
        return found
    assert isinstance(piece, ex.Variable)
    if isinstance(member := ty.single(found.type), ty.Enumeration):
        joined = ty.Several(member, repeats=True)
        return ex.Collect(joined, owner, piece, convert(scope, found, joined, node.span))
    item = quantities.as_number(scope, found, node.span)
    return ex.Collect(ty.Several(ty.present(item.type)), owner, piece, item)


def one_of_them(pieces: ex.Expression, node: terms.Node) -> ex.Expression:
    """`pieces` itself if it is one thing with attributes, or a variable for each of them if it is several."""
    match ty.present(pieces.type):
        case ty.Piece() | ty.Space() | ty.Edge() | ty.Route():
            return pieces
        case ty.Several(ty.Piece() as item):
            return ex.Variable(item, "each one", item.kinds[0])
        case ty.Several(ty.Space() | ty.Edge() as site):
            return ex.Variable(site, "each one", site.noun)
        case ty.Several(ty.Route() as route):
            return ex.Variable(route, "each one", "route")
    message = f"`{node.span.text}` is {ty.describe(pieces.type)}, not a piece."
    raise Problem("wrong-type", message, node.span, "Only a piece or a place on the board has attributes and states.")


def _listing(scope: Scope, node: terms.Listing, wanted: ty.Type | None) -> ex.Expression:
    if wanted == ty.Base():
        return base(scope, [required(scope, each, ty.A_LENGTH) for each in node.items], node.span)
    first = scope.check(node.items[0], wanted)
    item = ty.present(first.type)
    if wanted in (ty.Point(), ty.Shape()) or getattr(item, "unit", None) == ty.LENGTH:
        check_count("point", BUILT_INS["point"].parameters, 2, len(node.items), node.span)
        return ex.Apply(ty.Point(), "point", tuple(required(scope, each, ty.A_LENGTH) for each in node.items))
    return set_of(scope, node.items, ty.without_bounds(item), node)


def set_of(scope: Scope, items: tuple[terms.Expression, ...], item: ty.Type, node: terms.Node) -> ex.Expression:
    if not isinstance(item, ty.Enumeration | ty.Site | ty.Number):
        hint = "Only members of an enumeration, spaces and numbers can be listed."
        raise Problem("wrong-type", f"This lists {ty.describe(item)}.", node.span, hint)
    members = [fold(required(scope, each, item), scope.symbols.values) for each in items]
    if not all(members):
        raise Problem("not-constant", "A list holds fixed names or numbers.", node.span, "Join the tests with `or`.")
    values = list(dict.fromkeys(member.value for member in members if member))
    if isinstance(item, ty.Enumeration):
        values = [member for member in item.members if member in values]
    return ex.Constant(ty.Several(item), tuple(values))


def _logic(scope: Scope, node: terms.Logic) -> ex.Expression:
    tests = []
    for before, operand in zip((None, *node.operands), node.operands, strict=False):
        with selections.continuation_hint(scope, before, node.operator):
            tests.append(test := condition(scope, operand))
        scope = scope.assuming(test if node.operator == "and" else ex.negation(test))
    result = ex.joined(node.operator, *tests)
    assert result
    return result
