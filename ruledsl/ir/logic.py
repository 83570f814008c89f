"""Builds tests in their simplest form, and finds what a test shows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from ruledsl.ir import nodes as ir

Guard = ir.IsKind | ir.Compare
_PAIRS = {"is": "is not", "in": "not in", "==": "!=", "<": ">=", ">": "<="}
OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


def negate(test: ir.Expression) -> ir.Expression:
    match test:
        case ir.Not():
            return test.operand
        case ir.Const():
            return ir.Const(not test.value)
        case ir.Compare():
            return ir.Compare(test.left, OPPOSITES[test.operator], test.right)
    return ir.Not(test)


def joined(operator: Literal["and", "or"], *tests: ir.Expression) -> ir.Expression:
    neutral = ir.Const(operator == "and")
    groups = (each.operands if isinstance(each, ir.Logic) and each.operator == operator else (each,) for each in tests)
    operands = tuple(each for group in groups for each in group if each != neutral)
    return ir.Logic(operator, operands) if operands[1:] else operands[0] if operands else neutral


def present(value: ir.Expression) -> ir.Compare:
    return ir.Compare(value, "is not", ir.NONE)


def conditional(test: ir.Expression, then: ir.Expression, otherwise: ir.Expression) -> ir.Expression:
    """`x if x is not None else None` is just `x`."""
    *earlier, last = test.operands if isinstance(test, ir.Logic) and test.operator == "and" else (test,)
    if otherwise == ir.NONE and isinstance(last, ir.Compare) and last == present(last.left):
        if isinstance(last.left, ir.Bind) and last.left.variable is then:
            test, then = joined("and", *earlier), last.left.value
        elif last.left == then:
            test = joined("and", *earlier)
    return then if test == ir.TRUE else ir.Conditional(test, then, otherwise)


def first_of(branches: Iterable[tuple[ir.Expression, ir.Body]], otherwise: ir.Body = ()) -> ir.Body:
    own = tuple(branches)
    if len(otherwise) == 1 and isinstance(otherwise[0], ir.If):
        own, otherwise = own + otherwise[0].branches, otherwise[0].otherwise
    if len(own) == 1 and own[0][0] == ir.TRUE and not otherwise:
        return own[0][1]
    return (ir.If(own, otherwise),) if own else otherwise


def when(test: ir.Expression, *body: ir.Statement) -> ir.Body:
    return first_of([(test, body)])


def is_path(node: ir.Expression) -> bool:
    """Whether `node` only follows fields from a local or the game, and so costs nothing to repeat."""
    return is_path(node.subject) if isinstance(node, ir.Get | ir.Member) else isinstance(node, ir.Local | ir.Symbol)


def subject_of(guard: Guard) -> ir.Expression:
    return guard.subject if isinstance(guard, ir.IsKind) else guard.left


def guards_shown(test: ir.Expression, outcome: bool = True) -> list[Guard]:
    """The tests of a path's kind or presence that hold wherever `test` has had this `outcome`."""
    match test:
        case ir.Not():
            return guards_shown(test.operand, not outcome)
        case ir.Logic() if (test.operator == "and") == outcome:
            return [guard for operand in test.operands for guard in guards_shown(operand, outcome)]
        case ir.IsKind() if outcome and is_path(test.subject):
            return [test]
        case ir.Compare(right=ir.NONE) if test.operator == ("is not" if outcome else "is") and is_path(test.left):
            return [present(test.left)]
    return []
