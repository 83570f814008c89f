"""Lowers expressions. What may be absent comes with guards, which the nearest test takes up:

victim's shelter is intact      becomes      victim.shelter is not None and victim.shelter.state == "intact"
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import assert_never

from attrs import evolve

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import queries, routes, workings
from ruledsl.ir.lowering.builtins import apply
from ruledsl.ir.lowering.scope import Guarded, Scope, guards_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.boards import compass
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Fact
from ruledsl.model.walk import find
from ruledsl.runtime import errors, geometry, holdings, measuring, numbers
from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.probes import _Probes
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.routes import _Ways

ROUNDINGS = {"up": numbers._round_up, "down": numbers._round_down, "nearest": numbers._round_nearest}


def value(scope: Scope, expression: ex.Expression) -> ir.Expression:
    """The value of `expression`, which is None if it is absent."""
    return lower(scope, expression).otherwise()


def condition(scope: Scope, test: ex.Expression | None) -> ir.Expression:
    return value(scope, test) if test else ir.TRUE


def lower(scope: Scope, expression: ex.Expression) -> Guarded:
    """A test whose operand is absent is false, and a collection is empty."""
    result = (scope.explains and workings.of_dice(lower, scope, expression)) or _lower(scope, expression)
    if result.guards and isinstance(expression.type, ty.YesNo):
        return Guarded(logic.joined("and", *result.guards, result.value))
    return Guarded(result.otherwise(ir.Const(()))) if isinstance(expression.type, ty.Several) else result


def _lower(scope: Scope, node: ex.Expression) -> Guarded:
    match node:
        case ex.Constant():
            return Guarded(ir.Const(node.value))
        case ex.Variable():
            return _optional(Guarded(scope.variables[node.name]), node.type)
        case ex.Read():
            subject = lower(scope, node.subject)
            record = subject.value
            if isinstance(site := ty.present(node.subject.type), ty.Site):
                record = ir.Index(ir.Member(ir.GAME, "_spaces" if site == ty.Space() else "_edges"), record)
            return _optional(evolve(subject, value=ir.Get(record, node.attribute.name)), node.attribute.type)
        case ex.Landmark():
            return _optional(Guarded(_landmark(scope, node)), node.type)
        case ex.Routes():
            return among(scope, node, _Ways._routes, **({"with_start": ir.TRUE} if node.with_start else {}))
        case ex.Narrow():
            subject = lower(scope, node.subject)
            first, later = _named(subject.value, node.subject.type)
            guards = (guard for guard in subject.guards if guard != logic.present(first))
            return Guarded(later, (*guards, ir.IsKind(first, ty.as_piece(node.type))))
        case ex.Require():
            is_side = any(each.function == "active side" for each in find(node, ex.Apply))
            what = [ir.Const("the active side, and there is none here")] * is_side
            return Guarded(lower(scope, node.subject).otherwise(ir.call(errors._missing, scope.cited, *what)))
        case ex.Fit():
            subject = lower(scope, node.subject)
            return evolve(subject, value=fit(subject.value, ty.present(node.type)))
        case ex.Consult():
            return _consult(scope, node)
        case ex.ByKind():
            return _by_kind(scope, node)
        case ex.Arithmetic():
            return _arithmetic(scope, node)
        case ex.Round():
            subject, step = lower(scope, node.subject), ir.Const(node.step.value)
            if ty.present(node.subject.type) == ty.Distance():
                rounded = ir.method(subject.value, geometry._Distance.rounded, ir.Const(node.direction), step)
                return Guarded(rounded, subject.guards)
            return Guarded(ir.call(ROUNDINGS[node.direction], subject.value, step), subject.guards)
        case ex.Compare():
            return _within(scope, node) or _compare(scope, node)
        case ex.Present():
            return Guarded(lower(scope, node.subject).is_there)
        case ex.Contains():
            item = lower(scope, node.item)
            return evolve(item, value=ir.Compare(item.value, "in", value(scope, node.collection)))
        case ex.Not():
            return Guarded(logic.negate(value(scope, node.operand)))
        case ex.Logic():
            tests = [value(scope, operand) for operand in node.operands]
            if scope.effects.may_ask(node.operands[:-1]):
                combine = _Questions._all if node.operator == "and" else _Questions._any
                return Guarded(ir.call(combine, *map(ir.Lambda, tests)))
            return Guarded(logic.joined("and" if node.operator == "and" else "or", *tests))
        case ex.Apply(function="before"):
            return _optional(Guarded(ir.call(_Probes._before, ir.Lambda(value(scope, node.arguments[0])))), node.type)
        case ex.Apply():
            operands = [lower(scope, argument) for argument in node.arguments]
            result = Guarded(apply(scope, node, [each.value for each in operands]), guards_of(*operands))
            return _optional(result, node.type) if BUILT_INS[node.function].can_be_absent else result
        case ex.Query():
            return Guarded(queries.select(partial(_ranked, node), scope, node))
        case ex.Quantified():
            found = routes.leads_anywhere(value, scope, node) or queries.exists(value, scope, node)
            return Guarded(found if node.quantifier == "some" else logic.negate(found))
        case ex.Collect():
            inner, piece = scope.bind(node.variable)
            item = lower(inner, node.item)
            found = ir.Select(piece, value(scope, node.source), item.is_there, item.value)
            if isinstance(node.item.type, ty.Several):
                found = ir.call(holdings._joined, ir.domain(node.item.type.item), found)
            return Guarded(found)
        case ex.Roll():
            return Guarded(ir.Roll(node.die, value(scope, node.count) if node.count else None, scope.rule))
        case ex.Handle():
            assert isinstance(node.type, ty.Pool)
            pool, operand = value(scope, node.pool), value(scope, node.operand) if node.operand else None
            die, most = node.type.die, value(scope, node.most) if node.most else None
            return Guarded(ir.Handle(pool, die, node.handling, node.selector, operand, node.once, scope.rule, most))
        case ex.CountDice():
            assert isinstance(node.pool.type, ty.Pool)
            dice = ir.ReadDice(
                value(scope, node.pool), node.pool.type.die, "matches", node.operator, value(scope, node.other)
            )
            return Guarded(evolve(dice, reading="pairs") if isinstance(node.other.type, ty.Pool) else dice)
    assert_never(node)


def _ranked(query: ex.Query, scope: Scope, part: ex.Expression) -> ir.Expression:
    return (part is query.rank and workings.of_rank(lower, scope, query)) or value(scope, part)


def _named(code: ir.Expression, type: ty.Type) -> tuple[ir.Expression, ir.Expression]:
    """How to write `code` in a guard, and how after it. Anything but a path is evaluated only once."""
    if logic.is_path(code):
        return code, code
    found = ir.Local("", type)
    return ir.Bind(found, code), found


def _optional(code: Guarded, type: ty.Type) -> Guarded:
    if not isinstance(type, ty.Maybe):
        return code
    first, later = _named(code.value, type)
    return Guarded(later, (*code.guards, logic.present(first)))


def fit(code: ir.Expression, type: ty.Type) -> ir.Expression:
    """`code`, stopped at the ends of a range."""
    if type == ty.without_bounds(type):
        return code
    if not isinstance(type, ty.Number) or not type.whole:
        return ir.method(ir.domain(type), _Domain.fit, code)
    for function, end in ((max, type.low), (min, type.high)):
        if end is not None and isinstance(code, ir.Const) and isinstance(code.value, int):
            code = ir.Const(int(function(code.value, end)))
        elif end is not None:
            code = ir.call(function, code, ir.Const(end))
    return code


def _landmark(scope: Scope, node: ex.Landmark) -> ir.Expression:
    ruleset, name = scope.ruleset, ir.Const(node.name)
    if not ruleset.maps:
        return ir.Const(compass(ruleset.board, ruleset.tabletop, None)[node.name].value)
    part = "names" if (type := ty.present(node.type)) == ty.Space() else "zones" if type == ty.Shape() else "regions"
    landmarks = ir.Member(ir.Member(ir.GAME, "_map"), part)
    if isinstance(node.type, ty.Several):
        return ir.method(landmarks, dict.get, name, ir.Const(()))
    return ir.method(landmarks, dict.get, name) if isinstance(node.type, ty.Maybe) else ir.Index(landmarks, name)


def among(
    scope: Scope, node: ex.Routes, function: ir.Callee, *first: ir.Expression, **keywords: ir.Expression
) -> Guarded:
    """A call of a function of the runtime that takes, after `first`, the way, the start, the budget and the mover."""
    budget = lower(scope, node.budget) if node.budget else Guarded(ir.NONE)
    operands = [lower(scope, node.start), budget, *(lower(scope, each) for each in node.arguments)]
    call = ir.call(function, *first, ir.Const(node.way), *(each.value for each in operands), **keywords)
    return Guarded(call, guards_of(*operands))


def _consult(scope: Scope, node: ex.Consult) -> Guarded:
    ruleset = scope.ruleset
    declared = ruleset.values.get(node.name) or ruleset.facts.get(node.name) or ruleset.tables[node.name]
    operands = [
        Guarded(value(scope, argument)) if isinstance(parameter.type, ty.Maybe) else lower(scope, argument)
        for argument, parameter in zip(node.arguments, declared.parameters, strict=True)
    ]
    arguments = [each.value for each in operands]
    if any(node.shifts):
        arguments.append(ir.tuple_of(*(value(scope, shift) if shift else ir.Const(0) for shift in node.shifts)))
    if isinstance(declared, Fact) and not declared.formulas:
        call = asking(declared, *arguments)
    else:
        call = ir.call(ir.Key("fact" if node.source == "fact" else "value", node.name), *arguments)
    return _optional(Guarded(call, guards_of(*operands)), declared.type)


def known_to_hold(test: ir.Expression) -> ir.Expression:
    return ir.call(_Questions._is_known_to_hold, ir.Lambda(test))


def asking(fact: Fact, *arguments: ir.Expression) -> ir.Call:
    return ir.call(_Questions._ask, ir.domain(fact.type), ir.Const(fact.name), *arguments)


def _by_kind(scope: Scope, node: ex.ByKind) -> Guarded:
    subject = lower(scope, node.subject)
    first, piece = _named(subject.value, node.subject.type)

    def choose(tested: ir.Expression, readings: Sequence[tuple[ex.Variable, ex.Expression]]) -> ir.Expression:
        """It halves the readings, so that hundreds of kinds do not nest hundreds deep."""
        if not (half := len(readings) // 2):
            return value(scope.alias(readings[0][0], piece), readings[0][1])
        kinds = ty.Piece(tuple(kind for variable, _ in readings[:half] for kind in ty.kinds_in(variable.type)))
        return ir.Conditional(ir.IsKind(tested, kinds), choose(piece, readings[:half]), choose(piece, readings[half:]))

    type = scope.ruleset.kinds.common_type([reading.type for _, reading in node.readings])
    assert type
    return _optional(Guarded(choose(first, node.readings), subject.guards), type)


def _arithmetic(scope: Scope, node: ex.Arithmetic) -> Guarded:
    left, right = lower(scope, node.left), lower(scope, node.right)
    result: ir.Expression = ir.Arithmetic(left.value, node.operator, right.value)
    if node.operator == "/":
        result = ir.call(numbers._divide, left.value, right.value, scope.cited)
    elif node.operator == "*" and number_of(node.right) == 1:
        result = left.value
    elif node.operator == "*" and number_of(node.left) is None and number_of(node.right) is None:
        result = ir.call(numbers._bounded, result)  # squaring again and again would never end
    return Guarded(result, guards_of(left, right))


def _within(scope: Scope, node: ex.Compare) -> Guarded | None:
    """The commonest use of a distance between points or of a gap, for which the distance itself is not needed."""
    match node:
        case ex.Compare(left=ex.Apply(function="distance" | "gap" as sort, arguments=ends), operator="<=" | ">") if (
            ty.present(node.left.type) == ty.Distance() != ty.present(node.right.type)
        ):
            operands = [lower(scope, each) for each in (*ends, node.right)]
            within = geometry._within if sort == "distance" else measuring._gap_within
            test = ir.call(within, *(each.value for each in operands))
            return Guarded(test if node.operator == "<=" else ir.Not(test), guards_of(*operands))
    return None


def _compare(scope: Scope, node: ex.Compare) -> Guarded:
    operands, type = [lower(scope, node.left), lower(scope, node.right)], ty.present(node.left.type)
    sides = [each.value for each in operands]
    if isinstance(type, ty.Enumeration) and node.operator != "is":
        sides = [ir.Index(ir.Member(ir.domain(type), "rank"), side) for side in sides]
    elif isinstance(type, ty.Several):
        sides = [ir.Concatenation((side,)) for side in sides]
    operator = "==" if node.operator == "is" and not isinstance(type, ty.Piece) else node.operator
    return Guarded(ir.Compare(sides[0], operator, sides[1]), guards_of(*operands))
