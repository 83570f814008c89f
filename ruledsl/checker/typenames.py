"""Resolves written types, and the parameters that have them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from attrs import evolve

from ruledsl.checker import boards, quantities, routes
from ruledsl.checker.conversion import constant
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Namespace, Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Parameter
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

BUILT_IN: dict[str, ty.Type] = {
    "number": ty.FRACTION,
    "whole number": ty.WHOLE,
    "length": ty.A_LENGTH,
    "angle": ty.AN_ANGLE,
    "direction": ty.A_DIRECTION,
    "point": ty.Point(),
    "hex": ty.Space(),
    "hexes": ty.Number(ty.HEXES),
}


def resolve(symbols: Symbols, node: terms.Type, *, is_input: bool, is_argument: bool = False) -> ty.Type:
    """What a player or host gives (`is_input`) has no negative lengths or measures, unless its range says so."""
    type: ty.Type
    match node:
        case terms.Course():
            raise Problem("misplaced", "Only an argument can be a route.", node.span, "Keep its `end` or its `cost`.")
        case terms.RangeType():
            type = _range(symbols, node.band)
        case terms.Members() if node.numbered:
            hint = "Only an attribute of a kind or a column of a profile can hold one."
            raise Problem("bad-trait", "A trait cannot have a number here.", node.numbered[0].span, hint)
        case terms.Members(repeats=True) if among := symbols.enumerations.get(symbols.singular(node.names[0]).text):
            return ty.Several(among, repeats=True)
        case terms.Members(repeats=True) if symbols.types.get(name := symbols.singular(node.names[0]), "kind"):
            if is_input and not is_argument:
                raise _held_set(node)
            type = _named(symbols, (name,))
        case terms.Members() if node.span in symbols.inline:
            type = symbols.inline[node.span]
        case terms.Members() if node.several and len(node.names) == 1:
            type = _named(symbols, node.names)
            if not isinstance(type, ty.Enumeration) and (is_input or not isinstance(type, ty.Piece | ty.Site)):
                raise _held_set(node)
        case terms.Members():
            raise AlreadyReported
        case terms.NamedType():
            type = _named(symbols, node.names)
            if is_input and isinstance(type, ty.Number) and type.unit not in (None, ty.ANGLE):
                type = evolve(type, low=0)
        case _:
            assert_never(node)
    if isinstance(node, terms.Members) and node.several:
        return ty.Several(type)
    if node.optional and type == ty.YES_NO:
        raise Problem("wrong-type", "A yes or no cannot be optional.", node.span, "List three answers with `one of`.")
    if node.optional and type == ty.Base():
        raise Problem("wrong-type", "A base cannot be optional.", node.span, "Give a piece that has none `0 mm`.")
    return ty.Maybe(type) if node.optional else type


def _held_set(node: terms.Members) -> Problem:
    hint = "Let each refer to this piece. Derive the set, as in `ships = every ship whose fleet is this`."
    return Problem("wrong-type", "Only members of an enumeration can be held as a set.", node.span, hint)


def _range(symbols: Symbols, node: terms.Band) -> ty.Number:
    low, high = quantities.band(symbols, node)
    ends = [quantities.number_type(end) for end in (low, high) if end]
    unit = next((end.unit for end in ends if end.unit), None)
    whole, percent = all(end.whole for end in ends), any(end.percent for end in ends)
    return ty.Number(unit, whole, number_of(low), number_of(high), percent=percent)


def _named(symbols: Symbols, names: Sequence[terms.Name]) -> ty.Type:
    if [name.key for name in names] == ["yes", "no"]:
        return ty.YES_NO
    name = names[0]
    is_own = symbols.types.get(names[-1], "kind", "enumeration", "die") or (
        names[-1].key in symbols.units and not (symbols.board and names[-1].key == symbols.board.space.noun != ty.HEXES)
    )
    if not is_own and (of_board := boards.type_named(symbols, names)):
        return of_board
    if len(names) > 1 or symbols.types.get(name, "kind"):
        kinds = [symbols.types.get(each, "kind") or symbols.kind(each).name for each in names]
        return ty.Piece(tuple(dict.fromkeys(kinds)))
    if (found := symbols.types.get(name, "enumeration", "die")) in symbols.enumerations:
        return symbols.enumerations[found]
    if isinstance(measure := symbols.units.get(name.key), str):
        return ty.Number(measure, whole=measure not in symbols.fractional)
    if name.key in ("hex", "hexes", "hexside") and not (symbols.board and symbols.board.space.noun == ty.HEXES):
        raise boards.lacking("hex", name)
    if name.key in BUILT_IN:
        return BUILT_IN[name.key]
    known = [*BUILT_IN, "yes or no", *symbols.types.names("kind", "enumeration", "measure")]
    advice = "Use a kind, a range such as `0..6`, `one of a, b`, `yes or no`, `length` or `point`."
    if (board := symbols.board) and name.key in ("square", "area", "border", "space", "edge"):
        advice = f"On this board, a space is `{board.space.noun}` and an edge is `{board.edge.noun}`."
    symbols.unknown(name, "type", known, advice)


def parameters(symbols: Symbols, nodes: Sequence[dc.Parameter], *, is_input: bool) -> tuple[Parameter, ...]:
    return with_defaults(symbols, signature(symbols, nodes, is_input=is_input), nodes)


def signature(symbols: Symbols, nodes: Sequence[dc.Parameter], *, is_input: bool) -> tuple[Parameter, ...]:
    """The parameters, without their defaults."""
    names = Namespace()
    checked: list[Parameter] = []
    for place, node in enumerate(nodes):
        with symbols.report.recover():
            names.declare(node.name, "argument")
            if isinstance(node.type, terms.Course):
                type: ty.Type = _route(symbols, node, node.type, is_input=is_input)
            else:
                type = resolve(symbols, node.type, is_input=is_input, is_argument=True)
            if not node.default and any(each.default for each in nodes[:place]):
                hint = "Move those with defaults to the end."
                raise Problem("arguments", "This has no default, but one before it has.", node.span, hint)
            checked.append(Parameter(ex.Variable(type, node.name.text)))
    if len(checked) < len(nodes):
        raise AlreadyReported
    return tuple(checked)


def with_defaults(symbols: Symbols, own: Sequence[Parameter], nodes: Sequence[dc.Parameter]) -> tuple[Parameter, ...]:
    checked: list[Parameter] = []
    for parameter, node in zip(own, nodes, strict=True):
        with symbols.report.recover():
            default = constant(outermost(symbols), node.default, parameter.type) if node.default else None
            checked.append(evolve(parameter, default=default))
    if len(checked) < len(nodes):
        raise AlreadyReported
    return tuple(checked)


def _route(symbols: Symbols, node: dc.Parameter, course: terms.Course, *, is_input: bool) -> ty.Route:
    """Only a player's route has a start and a budget to keep to. Those are checked with the action's steps."""
    if node.default or (not is_input and (course.arguments or course.start or course.budget)):
        hint = f"Write just `route by {course.way.text}`." if not is_input else "Leave out the default."
        raise Problem("arguments", "This route is given by whoever uses it.", node.span, hint)
    return ty.Route(routes.way_named(symbols, course.way))
