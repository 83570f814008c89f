"""Drops each guard that an enclosing test has already made.

    if ship.port is not None and ship.port.open:              if ship.port is not None and ship.port.open:
        if ship.port is not None:                     →           write(ship.port, "berths", ...)
            write(ship.port, "berths", ...)

What is known of an attribute is forgotten at any statement that may change one. What is known of a local stays, since
lowering never guards one that it assigns twice.
"""

from __future__ import annotations

from typing import assert_never

from attrs import evolve

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import map_children, needs_closure

Known = frozenset[logic.Guard]


def drop_known_guards(function: ir.Function) -> ir.Function:
    return evolve(function, body=_body(function.body, frozenset()))


def _knowing(known: Known, test: ir.Expression, outcome: bool = True) -> Known:
    shown = logic.guards_shown(test, outcome)
    return known.union(shown, (logic.present(each.subject) for each in shown if isinstance(each, ir.IsKind)))


def _after_changes(known: Known) -> Known:
    return frozenset(each for each in known if isinstance(logic.subject_of(each), ir.Local))


def _body(body: ir.Body, known: Known) -> ir.Body:
    result: list[ir.Statement] = []
    for statement in body:
        result += _statement(statement, known)
        if isinstance(statement, ir.Assume):
            known = _knowing(known, statement.test)
        elif not isinstance(statement, ir.Assign | ir.Log):
            known = _after_changes(known)
    return tuple(result)


def _statement(node: ir.Statement, known: Known) -> ir.Body:
    match node:
        case ir.If():
            branches = []
            for test, body in node.branches:
                branches.append((_expression(test, known), _body(body, _knowing(known, test))))
                known = _knowing(known, test, False)
            return logic.first_of(branches, _body(node.otherwise, known))
        case ir.For():
            return (evolve(node, source=_expression(node.source, known), body=_body(node.body, _after_changes(known))),)
        case ir.Repeat():
            return (evolve(node, times=_expression(node.times, known), body=_body(node.body, _after_changes(known))),)
        case ir.While():
            return (evolve(node, body=_body(node.body, _after_changes(known))),)
        case ir.Within():
            return (evolve(node, body=_body(node.body, known)),)
        case ir.Assume():
            return () if _expression(node.test, known) == ir.TRUE else (node,)
        case ir.Assign() | ir.Write() | ir.Log() | ir.Do() | ir.Exit():
            return (map_children(node, lambda child: _expression(child, known)),)
    assert_never(node)


def _expression(node: ir.Expression, known: Known) -> ir.Expression:
    match node:
        case ir.IsKind() if node in known or (isinstance(node.subject, ir.Local) and node.subject.type == node.type):
            return ir.TRUE
        case ir.Compare(right=ir.NONE) if logic.present(node.left) in known:
            return ir.Const(node.operator == "is not")
        case ir.Not():
            return logic.negate(_expression(node.operand, known))
        case ir.Logic():
            operands = []
            for operand in node.operands:
                operands.append(_expression(operand, known))
                known = _knowing(known, operand, node.operator == "and")
            return logic.joined(node.operator, *operands)
        case ir.Conditional():
            then = _expression(node.then, _knowing(known, node.test))
            return logic.conditional(_expression(node.test, known), then, _expression(node.otherwise, known))
        case ir.Lambda():  # it may run later
            return evolve(node, body=_expression(node.body, frozenset()))
        case ir.Select() | ir.Exists():
            inner = frozenset() if needs_closure(node) else known
            loop = evolve(node, source=_expression(node.source, known), test=_expression(node.test, inner))
            if isinstance(loop, ir.Select) and loop.item:
                return evolve(loop, item=_expression(loop.item, _knowing(inner, node.test)))
            return loop
    return map_children(node, lambda child: _expression(child, known))
