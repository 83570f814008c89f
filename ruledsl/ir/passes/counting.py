"""Makes code count its own steps, so that the runtime can stop it at a limit that is the same on every machine.

    for ship in every(Ship): ...      →      for ship in counted(every(Ship)): ...

A step is one round of a loop. Long straight code counts too, at one step for each `_NODES` nodes, with those of the
functions that it calls. So no step takes long, and only loops and very large functions pay for the counting.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial

from attrs import evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import rewrite, walk
from ruledsl.runtime.engine import _Engine
from ruledsl.runtime.pieces import _only

_NODES = 500


def count_steps(functions: Sequence[ir.Function]) -> list[ir.Function]:
    bodies = {each.key: each.body for each in functions}
    entered: set[ir.Key] = set()

    def size(code: object) -> int:
        total = 0
        for node in walk(code):
            total += 1
            if isinstance(node, ir.While):
                total += size(node.body) * (node.most - 1)
            elif isinstance(node, ir.Call | ir.Reference) and isinstance(node.function, ir.Key):
                total += 0 if node.function in entered else function_size(node.function) % _NODES
        return total

    @cache
    def function_size(key: ir.Key) -> int:
        """Events that lead back to themselves are counted as repetitions. A function that is not here counts itself
        if it is large."""
        entered.add(key)
        total = size(bodies[key]) if key in bodies else _NODES - 1
        entered.remove(key)
        return total

    def count_loop(rule: str, node: ir.Node) -> ir.Node:
        match node:
            case ir.For():
                return evolve(node, source=_counted(node.source, rule, size(node.body)))
            case ir.Select() | ir.Exists():
                each = (node.test, node.item if isinstance(node, ir.Select) else None)
                return evolve(node, source=_counted(node.source, rule, size(each)))
            case ir.Repeat():
                return evolve(node, body=_charged(node.body, rule, size(node.body)))
        return node

    def counting(function: ir.Function) -> ir.Function:
        own = function_size(function.key) if isinstance(function.key, ir.Key) else size(function.body)
        function = rewrite(function, partial(count_loop, function.rule))
        return evolve(function, body=_charged(function.body, function.rule, own))

    return list(map(counting, functions))


def _charged(body: ir.Body, rule: str, size: int) -> ir.Body:
    return (ir.do(_Engine._count_steps, ir.Const(size // _NODES), ir.Const(rule)), *body) if size >= _NODES else body


def _counted(source: ir.Expression, rule: str, size: int) -> ir.Expression:
    match source:
        case ir.Select(test=ir.TRUE, item=None) if size < _NODES:  # counted already
            return source
        case ir.Call(function=function, arguments=(kind, pieces)) if function is _only:
            return ir.call(_only, kind, _counted(pieces, rule, size))
    weight = [ir.Const(1 + size // _NODES)] if size >= _NODES else []
    return ir.call(_Engine._counted, source, ir.Const(rule), *weight)
