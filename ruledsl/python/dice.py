"""Prints the nodes for dice as calls to the runtime, in which a pool is a list of faces."""

from __future__ import annotations

from collections.abc import Callable

from ruledsl.ir import nodes as ir
from ruledsl.python.layout import Code, call, row, string
from ruledsl.python.symbols import Symbols
from ruledsl.runtime.dice import _at_most, _count, _matching, _modified, _ranking, _Rolls


def printed(node: ir.Roll | ir.Handle | ir.ReadDice, code: Callable[[ir.Expression], Code], symbols: Symbols) -> Code:
    if isinstance(node, ir.Roll):
        count = code(node.count) if node.count else "1"
        roll = call(f"self.{symbols.name(_Rolls._roll)}", symbols.die(node.die), count, string(node.rule))
        return roll if node.count else row(roll, "[0]")
    if isinstance(node, ir.ReadDice):
        if node.other:
            return code(ir.call(_count, node.pool, ir.Const(node.operator), node.other))
        if node.reading in ("highest", "lowest"):
            return call("max" if node.reading == "highest" else "min", code(node.pool), "default=0")
        return call("len" if node.reading == "count" else "sum", code(node.pool))
    if not node.operand:
        return call("sorted", code(node.pool), "reverse=True")
    if node.handling == "modify":
        return code(ir.call(_modified, node.pool, node.operand))
    picker = ir.call(_matching, ir.Const(node.selector), node.operand)
    if node.most:
        picker = ir.call(_at_most, node.most, picker, highest=ir.Const(node.selector.startswith(">")))
    if node.selector in ("highest", "lowest"):
        picker = ir.call(_ranking, node.operand, highest=ir.Const(node.selector == "highest"))
    if node.handling == "keep":
        return code(ir.call(_Rolls._keep, node.pool, picker, ir.Const(node.rule)))
    name = symbols.name(_Rolls._reroll if node.handling == "reroll" else _Rolls._explode)
    return call(
        f"self.{name}", code(node.pool), symbols.die(node.die), code(picker), string(node.rule), f"once={node.once}"
    )
