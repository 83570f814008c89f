"""Cuts a generated method into blocks, at whose edges a count can pause, compare and resume the work.

A reading of dice ends its block, and the next takes the value:

    hits = throw(20); damage = read(hits) * 2      →      hits = throw(20); WANT hits  ⇒  damage = read__0 * 2

A reading that is only made on some condition, or inside a value, stays where it is. The count then runs that block
again for each thing that the dice may show.
"""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from attrs import Factory, define

from ruledsl.odds.emitting import TABLE


class Jump(NamedTuple):
    then: Block


class Fork(NamedTuple):
    test: ast.expr
    then: Block
    otherwise: Block


class Call(NamedTuple):
    method: str
    arguments: list[ast.expr]
    then: Block


class Want(NamedTuple):
    """`then` gets the value of the reading that `arguments` describe, under `name`."""

    arguments: list[ast.expr]
    name: str
    then: Block


@define(eq=False)
class Block:
    """A block with no `end` returns."""

    lines: list[ast.stmt] = Factory(list)
    end: Jump | Fork | Call | Want | None = None


def called(node: ast.AST) -> str | None:
    """The method of the game that `node` calls."""
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Name(id="self"), attr=name)):
            return name
    return None


def is_reading(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Attribute(value=ast.Attribute(attr=owner), attr="read")):
            return owner == TABLE
    return False


def blocks_of(method: ast.FunctionDef, cut: Collection[str]) -> list[Block]:
    """The first is the entry. `cut` names the methods that are cut too."""
    cutter = _Cutter(cut)
    cutter.body(method.body, cutter.new(), None)
    return cutter.blocks


def _parsed(code: str) -> list[ast.stmt]:
    return ast.parse(code).body


class _Loop(NamedTuple):
    start: Block
    after: Block


@define
class _Cutter:
    cut: Collection[str]
    blocks: list[Block] = Factory(list)
    _numbers: Iterator[int] = Factory(count)

    def new(self) -> Block:
        self.blocks.append(Block())
        return self.blocks[-1]

    def _name(self, purpose: str) -> str:
        return f"{purpose}__{next(self._numbers)}"

    def body(self, lines: Sequence[ast.stmt], block: Block, loop: _Loop | None) -> Block:
        """Adds `lines` to `block`, and gives the block in which they end."""
        for line in lines:
            block = self._line(line, block, loop)
        return block

    def _line(self, line: ast.stmt, block: Block, loop: _Loop | None) -> Block:
        match line:
            case ast.If():
                block, test = self._hoisted(line.test, block)
                block.end, after = Fork(test, self.new(), self.new()), self.new()
                for lines, start in ((line.body, block.end.then), (line.orelse, block.end.otherwise)):
                    self.body(lines, start, loop).end = Jump(after)
                return after
            case ast.For():
                return self._for(line, block)
            case ast.While():
                inner = _Loop(self.new(), self.new())
                block.end, inner.start.end = Jump(inner.start), Fork(line.test, first := self.new(), inner.after)
                self.body(line.body, first, inner).end = Jump(inner.start)
                return inner.after
            case ast.With(items=[ast.withitem(context_expr=ast.Call() as manager)]):
                name, given = self._name("within"), ", ".join(map(ast.unparse, manager.args))
                opening, closing = _WITH[called(manager)]
                block.lines += _parsed(f"{name} = self.{TABLE}.{opening}({given})")
                return self.body([*line.body, *_parsed(f"self.{TABLE}.{closing}({name})")], block, loop)
            case ast.Break() | ast.Continue() if loop:
                block.end = Jump(loop.after if isinstance(line, ast.Break) else loop.start)
                return self.new()
            case ast.Return(value=None):
                return self.new()
            case ast.Expr(value=ast.Call() as call) if (method := called(call)) and method in self.cut:
                block, _ = self._hoisted(call, block)
                block.end = Call(method, call.args, self.new())
                return block.end.then
            case ast.Expr() | ast.Assign() | ast.AnnAssign() | ast.AugAssign() if line.value:
                block, line.value = self._hoisted(line.value, block)
            case ast.Raise() | ast.Assert() | ast.Pass():
                pass
            case _:
                raise AssertionError(f"odds cannot pause within `{ast.unparse(line)}`")
        block.lines.append(line)
        if not any(is_reading(node) or called(node) for node in ast.walk(line)):
            return block
        block.end = Jump(self.new())  # it may have branched, and the branches may meet again
        return block.end.then

    def _for(self, line: ast.For, block: Block) -> Block:
        """What is left to go through is held in a name, where it can be compared."""
        block, source = self._hoisted(line.iter, block)
        rest, target = self._name("rest"), ast.unparse(line.target)
        is_counted = isinstance(source, ast.Call) and called(source) == "_rounds"
        items = f"range({ast.unparse(source.args[0])})" if is_counted else f"tuple({ast.unparse(source)})"  # type: ignore[attr-defined]
        block.lines += _parsed(f"{rest} = {items}")
        step = _parsed(f"{target} = {rest}[0]; {rest} = {rest}[1:]")
        return self._line(ast.While(ast.Name(rest, ast.Load()), [*step, *line.body], []), block, None)

    def _hoisted(self, expression: ast.expr, block: Block) -> tuple[Block, ast.expr]:
        """Takes out the readings that `expression` is sure to make."""
        if any(isinstance(node, ast.NamedExpr) for node in ast.walk(expression)):
            return block, expression  # a reading might use the name

        def lifted(node: ast.expr) -> ast.expr:
            nonlocal block
            match node:
                case ast.Call():
                    node.args = list(map(lifted, node.args))
                case ast.BinOp():
                    node.left, node.right = lifted(node.left), lifted(node.right)
                case ast.Compare():
                    node.left, node.comparators[0] = lifted(node.left), lifted(node.comparators[0])
                case ast.UnaryOp():
                    node.operand = lifted(node.operand)
                case ast.Subscript():
                    node.slice = lifted(node.slice)
                case ast.BoolOp():
                    node.values[0] = lifted(node.values[0])
            if not isinstance(node, ast.Call) or not is_reading(node):
                return node
            want = block.end = Want(node.args, self._name("read"), self.new())
            block = want.then
            return ast.Name(want.name, ast.Load())

        expression = lifted(expression)
        return block, expression


_WITH: dict[str | None, tuple[str, str]] = {"_simultaneously": ("hold", "release"), "_nested": ("descend", "ascend")}
