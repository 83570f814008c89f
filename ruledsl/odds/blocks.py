"""Cuts a function into blocks, at whose edges a count can pause, compare and resume the work.

A reading of dice ends its block, and the next takes the value:

    hits = throw(20); damage = read(hits) * 2      →      hits = throw(20); WANT hits  ⇒  damage = reading * 2

A reading that is only made on some condition, or inside a value, stays where it is. The count then runs that block
again for each thing that the dice may show. A statement that neither rolls dice nor jumps is never cut.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeVar, assert_never

from attrs import Factory, define, evolve

from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import callees, map_children, walk
from ruledsl.odds.lazy_dice import on_table
from ruledsl.odds.table import DiceTable
from ruledsl.runtime.control import _Control

N = TypeVar("N", bound=ir.Node)
# These always evaluate all their operands.
_STRICT = ir.Call | ir.Arithmetic | ir.Compare | ir.Not | ir.Index | ir.Assign | ir.Write | ir.Do


class Jump(NamedTuple):
    then: Block


class Fork(NamedTuple):
    test: ir.Expression
    then: Block
    otherwise: Block


class Invoke(NamedTuple):
    function: ir.Key
    arguments: ir.Tuple
    then: Block


class Give(NamedTuple):
    value: ir.Expression


@define(eq=False)
class Block:
    """A block with no `end` returns. `reading` gets the value of the dice that the block before has asked for, or
    what the event that it has invoked gives."""

    lines: list[ir.Statement] = Factory(list)
    end: Jump | Fork | Invoke | Give | None = None
    reading: ir.Local | None = None


class _Loop(NamedTuple):
    start: Block
    after: Block


def blocks_of(body: ir.Body, rolling: Collection[object], cut: Mapping[object, bool]) -> list[Block]:
    """The first is the entry. `rolling` has every function that can reach dice, and `cut` those that are cut too,
    with whether each gives a result."""
    cutter = _Cutter(rolling, cut)
    cutter.body(body, cutter.new(), None)
    return cutter.blocks


@define
class _Cutter:
    rolling: Collection[object]
    cut: Mapping[object, bool]
    blocks: list[Block] = Factory(list)

    def new(self) -> Block:
        self.blocks.append(Block())
        return self.blocks[-1]

    def body(self, body: ir.Body, block: Block, loop: _Loop | None) -> Block:
        """Adds `body` to `block`, and gives the block in which it ends."""
        for statement in body:
            jumps = any(isinstance(node, ir.Exit) and node.manner != "raise" for node in walk(statement))
            if jumps or any(each in self.rolling for each in callees(statement)):
                block = self._statement(statement, block, loop)
            else:
                block.lines.append(statement)
        return block

    def _statement(self, node: ir.Statement, block: Block, loop: _Loop | None) -> Block:
        match node:
            case ir.If():
                after = self.new()
                for test, body in node.branches:
                    block, test = self._hoisted(test, block)
                    block.end = fork = Fork(test, self.new(), self.new())
                    self.body(body, fork.then, loop).end, block = Jump(after), fork.otherwise
                self.body(node.otherwise, block, loop).end = Jump(after)
                return after
            case ir.For():
                return self._each(node.variable, ir.call(tuple, node.source), node.body, block)
            case ir.Repeat():
                return self._each(ir.Local("round", "any"), ir.call(range, node.times), node.body, block)
            case ir.While():
                return self._while(node.test, node.body, block)
            case ir.Within():
                is_nested, token = node.manager.function is _Control._nested, ir.Local("within", "any")
                opening, closing = (
                    (DiceTable.enter_event, DiceTable.leave_event) if is_nested else (DiceTable.hold, DiceTable.release)
                )
                start = ir.Assign(token, on_table(opening, *node.manager.arguments))
                return self.body((start, *node.body, ir.Do(on_table(closing, token))), block, loop)
            case ir.Exit(manner="break" | "continue" | "return"):
                if loop and node.manner != "return":
                    block.end = Jump(loop.after if node.manner == "break" else loop.start)
                elif node.value:
                    block.end = Give(node.value)
                return self.new()
            case (
                ir.Do(call=ir.Call(function=ir.Key() as key) as call)
                | ir.Assign(value=ir.Call(function=ir.Key() as key) as call)
            ) if key in self.cut:
                block, call = self._hoisted(call, block)
                block.end = Invoke(key, ir.Tuple(call.arguments), self.new())
                if self.cut[key]:
                    block.end.then.reading = node.variable if isinstance(node, ir.Assign) else ir.Local("unused", "any")
                return block.end.then
            case ir.Assign() | ir.Write() | ir.Log() | ir.Do() | ir.Assume() | ir.Exit():
                block, node = self._hoisted(node, block)
                block.lines.append(node)
                if not any(each in self.rolling and each is not DiceTable.throw for each in callees(node)):
                    return block
                block.end = Jump(self.new())  # it may have branched, and the branches may meet again
                return block.end.then
        assert_never(node)

    def _while(self, test: ir.Expression, body: ir.Body, block: Block) -> Block:
        loop, first = _Loop(self.new(), self.new()), self.new()
        block.end, loop.start.end = Jump(loop.start), Fork(test, first, loop.after)
        self.body(body, first, loop).end = Jump(loop.start)
        return loop.after

    def _each(self, variable: ir.Local, items: ir.Expression, body: ir.Body, block: Block) -> Block:
        """The remaining items are held in a local, where it can be compared."""
        rest = ir.Local("rest", "any")
        step = ir.Assign(variable, ir.Index(rest, ir.Const(0))), ir.Assign(rest, on_table(DiceTable.tail, rest))
        return self._while(rest, (*step, *body), self.body((ir.Assign(rest, items),), block, None))

    def _hoisted(self, root: N, block: Block) -> tuple[Block, N]:
        """Hoists the readings that `root` is sure to make."""
        if any(isinstance(node, ir.Bind) for node in walk(root)):
            return block, root  # a reading might use the name

        def lifted(node: Any) -> Any:
            nonlocal block
            if isinstance(node, ir.Logic):
                return evolve(node, operands=(lifted(node.operands[0]), *node.operands[1:]))
            if isinstance(node, _STRICT):
                node = map_children(node, lifted)
            if not isinstance(node, ir.Call) or node.function is not DiceTable.read:
                return node
            block.lines.append(ir.Do(evolve(node, function=DiceTable.want)))
            block.end = Jump(self.new())
            block = block.end.then
            block.reading = ir.Local("reading", "any")
            return block.reading

        result: N = lifted(root)
        return block, result
