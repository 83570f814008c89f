"""Rewrites the rules so that dice are looked at only when, and as far as, they are read.

    roll shots = 6d6                  shots = table.throw(range(1, 7), 6)
    if count(shots >= 4) > 1 ...      if table.read("count", shots, ">=", 4) > 1: ...

Everything else is the code that ships.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, assert_never

from attrs import evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import rewrite
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import find, rewritten
from ruledsl.odds.table import DiceTable

TABLE = "table__"  # no name from the rules has two underscores together
_ONE = ex.Constant(ty.WHOLE, 1)
_MIRRORED = {"is": "is", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def on_table(method: Callable[..., object], *arguments: ir.Expression) -> ir.Call:
    return ir.method(ir.Member(ir.GAME, TABLE), method, *arguments)


def with_lazy_dice(function: ir.Function) -> ir.Function:
    return rewrite(function, _lazy)


def _lazy(node: ir.Node) -> ir.Node:
    """A face that is a symbol is represented by its index among the die's symbols."""
    match node:
        case ir.Roll(die=die):
            pool = on_table(DiceTable.throw, _faces(die), node.count or ir.Const(1), ir.Const(node.rule))
            face = on_table(DiceTable.read, ir.Const("total"), pool)
            if node.count or not isinstance(die.face, ty.Enumeration):
                return pool if node.count else face
            return ir.Index(ir.Const(die.face.members), face)
        case ir.Handle():
            operand = node.operand or ir.NONE
            operand = operand if node.selector in ("highest", "lowest") else _face(node.die, operand)
            step = ir.Const(node.handling), ir.Const(node.selector), operand, ir.Const(node.once)
            return on_table(DiceTable.handle, node.pool, *step, ir.Const(node.rule), *filter(None, [node.most]))
        case ir.ReadDice():
            return _reading(node)
        case ir.New():  # paths can only be merged if a piece that both create is one object
            return on_table(DiceTable.shared, node)
    return node


def _reading(node: ir.ReadDice) -> ir.Call:
    def read(category: str, pool: ir.Expression, *comparison: ir.Expression) -> ir.Call:
        return on_table(DiceTable.read, ir.Const(category), pool, *comparison)

    match node.reading:
        case "count":
            return read("count", node.pool, ir.Const("any"))
        case "total":
            return read("total", node.pool)
        case "highest" | "lowest":
            step = map(ir.Const, ("keep", node.reading, 1, False, ""))
            return read("total", on_table(DiceTable.handle, node.pool, *step))
        case "matches":
            return read("count", node.pool, ir.Const(node.operator), _face(node.die, node.other or ir.NONE))
        case "pairs":
            return read("pairs", node.pool, ir.Const(node.operator), node.other or ir.NONE)
    assert_never(node.reading)


def _face(die: ty.Die, face: ir.Expression) -> ir.Expression:
    return ir.method(ir.Const(die.face.members), tuple.index, face) if isinstance(die.face, ty.Enumeration) else face


def _faces(die: ty.Die) -> ir.Expression:
    if isinstance(die.face, ty.Enumeration):
        return ir.Const(tuple(map(die.face.members.index, map(str, die.faces))))
    is_plain = die.faces == tuple(range(1, len(die.faces) + 1))
    return ir.call(range, ir.Const(1), ir.Const(len(die.faces) + 1)) if is_plain else ir.Const(die.faces)


def with_compared_dice(ruleset: Ruleset) -> Ruleset:
    """A single die that is only ever compared becomes a pool of one, so that it branches by each test and not by face.

    roll shot = d6; if shot >= 4 ...      becomes      roll shot = 1d6; if count(shot >= 4) is 1 ...
    """
    events = {name: rewritten(event, _in_body) for name, event in ruleset.events.items()}
    return evolve(ruleset, events=events)


def _in_body(node: Any) -> Any:
    for place, line in enumerate(node) if isinstance(node, tuple) else ():
        if isinstance(line, st.Let) and isinstance(line.value, ex.Roll) and not line.value.count:
            pool = ex.Variable(ty.Pool(line.value.die), line.variable.name)
            rest = rewritten(node[place + 1 :], _counting(line.variable, pool))
            if line.variable not in find(rest, ex.Variable):
                roll = st.Let(pool, ex.Roll(pool.type, line.value.die, _ONE), rolled=True)
                return (*node[:place], roll, *_in_body(rest))
    return node


def _counting(die: ex.Variable, pool: ex.Variable) -> Callable[[Any], Any]:
    def count(node: Any) -> Any:
        if isinstance(node, ex.Compare) and die in (node.left, node.right):
            operator, other = (node.operator, node.right) if node.left == die else (_MIRRORED[node.operator], node.left)
            if isinstance(other.type, ty.Number) or (isinstance(other.type, ty.Enumeration) and operator == "is"):
                return ex.Compare(ty.YES_NO, ex.CountDice(ty.WHOLE, pool, operator, other), "is", _ONE)
        return node

    return count
