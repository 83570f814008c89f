"""Prints a function of the intermediate form as Python. It knows Python's syntax, and nothing of rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import assert_never

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.traversal import needs_closure, reads
from ruledsl.python import dice, layout
from ruledsl.python.layout import Code, Level, call, chain, group, listed, row, string, tuple_of
from ruledsl.python.naming import Names, snake
from ruledsl.python.symbols import Symbols
from ruledsl.runtime import pieces
from ruledsl.runtime.control import _Control
from ruledsl.runtime.lifecycle import _Creation
from ruledsl.runtime.questions import _Questions


def heading(name: str, parameters: Iterable[Code | str], result: str, doc: str = "") -> list[str]:
    """The start of a method."""
    line = row("def ", call(name, "self", *parameters), f" -> {result}:")
    return [*layout.lines(line, 1), *(layout.docstring(doc, 2) if doc else ())]


class Printer:
    """Prints one function. A local that is never read is printed as `_`."""

    def __init__(self, symbols: Symbols, function: ir.Function) -> None:
        self.symbols, self.function, self._read = symbols, function, set(reads(function.body))
        names = symbols.parameters(each.name for each in function.parameters)
        self.locals = dict(zip(function.parameters, names, strict=True))
        self._names = Names(set(names), symbols.reserved)

    def method(self) -> str:
        function, symbols = self.function, self.symbols
        parameters = [f"{self.locals[each]}: {symbols.annotation(each.type)}" for each in function.parameters]
        for place, default in enumerate(function.defaults, -len(function.defaults)):
            parameters[place] += f" = {symbols.literal(default.value).text}"
        doc = symbols.caption(function.rule) if function.quotes_rule else ""
        start = heading(symbols.name(function.key), parameters, symbols.annotation(function.result), doc)
        return "\n".join([*start, *self.block(function.body, 2)])

    def rename(self, local: ir.Local, wanted: str) -> str:
        self.locals[local] = self._names.private(snake(wanted) if wanted else "_found")
        return self.locals[local]

    def _target(self, local: ir.Local) -> str:
        return self.locals.get(local) or (self.rename(local, local.name) if local in self._read else "_")

    @contextmanager
    def _inner(self, local: ir.Local) -> Iterator[str]:
        """The variable of a comprehension or a lambda, whose name is free again afterwards."""
        is_new = local not in self.locals
        yield self._target(local)
        if is_new:
            self._names.taken.discard(self.locals.pop(local, ""))

    # Statements

    def block(self, body: ir.Body, depth: int) -> list[str]:
        return [line for each in body for line in self._statement(each, depth)] or [layout.INDENT * depth + "pass"]

    def _statement(self, node: ir.Statement, depth: int) -> list[str]:
        def line(*parts: Code | str) -> list[str]:
            return layout.lines(row(*parts), depth)

        def clause(*parts: Code | str, body: ir.Body) -> list[str]:
            return [*line(*parts, ":"), *self.block(body, depth + 1)]

        code, symbols = self.expression, self.symbols
        match node:
            case ir.Assign(value=ir.Arithmetic(left=left) as value) if left is node.variable:
                return line(f"{self._target(node.variable)} {value.operator}= ", code(value.right))
            case ir.Assign():
                given, name = code(node.value), self._target(node.variable)
                type = f": {symbols.annotation(node.variable.type)}" if node.declares and name != "_" else ""
                return line(f"{name}{type} = ", given)
            case ir.Write():
                setter = "_change" if node.operation else "_move" if node.attribute in symbols.indexed else "_set"
                slot = [string(each) for each in (symbols.slots[node.attribute], node.operation) if each]
                rest = [code(node.value), string(node.rule), *([code(node.cause)] if node.cause else [])]
                return line(call(f"self.{setter}", code(node.piece), *slot, *rest))
            case ir.Log():
                return line(call("self._log.append", tuple_of([string(node.tag), *map(code, node.items)])))
            case ir.Do():
                return line(code(node.call))
            case ir.Assume():
                return line("assert ", code(node.test))
            case ir.If():
                found = []
                for place, (test, body) in enumerate(node.branches):
                    opening = self._binding(test) if isinstance(test, ir.Bind) else code(test)
                    found += clause("elif " if place else "if ", opening, body=body)
                return [*found, *(clause("else", body=node.otherwise) if node.otherwise else ())]
            case ir.For():
                source = code(node.source)
                return clause(f"for {self._target(node.variable)} in ", source, body=node.body)
            case ir.Repeat():
                rounds = ir.call(_Control._rounds, node.times, ir.Const(node.rule))
                return clause("for _ in ", code(rounds), body=node.body)
            case ir.While():
                return clause("while ", code(node.test), body=node.body)
            case ir.Within():
                return clause("with ", code(node.manager), body=node.body)
            case ir.Exit():
                return line(f"{node.manner} ", code(node.value)) if node.value else line(node.manner)
        assert_never(node)

    # Expressions

    def expression(self, node: ir.Expression) -> Code:
        code, symbols = self.expression, self.symbols
        match node:
            case ir.Local():
                return Code(self.locals[node])
            case ir.Const():
                return symbols.literal(node.value)
            case ir.Call():
                keywords = (row(f"{name}=", code(value)) for name, value in node.keywords)
                return call(self._callee(node.function, node.receiver), *map(code, node.arguments), *keywords)
            case ir.Get():
                return row(code(node.subject).at(Level.ATOM), f".{symbols.slots[node.attribute]}")
            case ir.Member():
                return row(code(node.subject).at(Level.ATOM), f".{node.name}")
            case ir.Compare():
                left, right = code(node.left).at(Level.SUM), code(node.right).at(Level.SUM)
                return row(left, f" {node.operator} ", right, level=Level.COMPARISON)
            case ir.Symbol():
                return self._symbol(node)
            case ir.Lookup():
                return Code(symbols.constant(node.name, layout.dict_of((key, str(at)) for key, at in node.pairs)))
            case ir.Fixed():
                return Code(symbols.constant(node.name, code(node.value)))
            case ir.Reference():
                return self._callee(node.function, None)
            case ir.Bind():
                return group("(", self._binding(node), ")") if node.variable in self._read else code(node.value)
            case ir.IsKind():
                return symbols.is_instance(code(node.subject), node.type)
            case ir.Not():
                return row("not ", code(node.operand).at(Level.ATOM), level=Level.NOT)
            case ir.Logic():
                first, *others = (code(operand).at(Level.NOT) for operand in node.operands)
                parts = [first, *(row(f"{node.operator} ", each) for each in others)]
                return chain(parts, Level.AND if node.operator == "and" else Level.OR)
            case ir.Arithmetic():
                level = Level.SUM if node.operator in "+-" else Level.PRODUCT
                left, right = code(node.left).at(level), code(node.right).at(Level(level + 1))
                return row(left, f" {node.operator} ", right, level=level)
            case ir.Conditional():
                condition = row("if ", code(node.test).at(Level.OR))  # first, since it may bind a name
                return chain([code(node.then).at(Level.OR), condition, row("else ", code(node.otherwise))], Level.ANY)
            case ir.Tuple():
                return tuple_of(map(code, node.items))
            case ir.Record():
                return layout.dict_of(zip(node.keys, map(code, node.items), strict=True))
            case ir.Concatenation():
                return listed("[", (row("*", code(part).at(Level.ATOM)) for part in node.parts), "]")
            case ir.Index():
                return row(code(node.subject).at(Level.ATOM), group("[", code(node.key), "]"))
            case ir.Lambda(variable=ir.Local() as variable):
                with self._inner(variable) as name:
                    return row(f"lambda {name}: ", code(node.body), level=Level.ANY)
            case ir.Lambda():
                return row("lambda: ", code(node.body), level=Level.ANY)
            case ir.Select() | ir.Exists():
                return self._loop(node)
            case ir.New():
                settings = (row(f"{symbols.slots[name]}=", code(value)) for name, value in node.settings)
                id = code(ir.call(_Creation._new_id, ir.Const(node.kind)))
                return call(symbols.classes[node.kind], id, *settings)
            case ir.Roll() | ir.Handle() | ir.ReadDice():
                return dice.printed(node, code, symbols)
        assert_never(node)

    def _binding(self, node: ir.Bind) -> Code:
        value = self.expression(node.value)
        return row(f"{self._target(node.variable)} := ", value)

    def _symbol(self, node: ir.Symbol) -> Code:
        match node.role, node.subject:
            case "class", str(kind):
                return Code(self.symbols.classes[kind])
            case "slot", str(attribute):
                return string(self.symbols.slots[attribute])
            case "domain", type if type and not isinstance(type, str):
                return Code(self.symbols.domain(type))
        return Code("self" if node.role == "game" else "Piece")

    def _callee(self, function: ir.Callee | ir.Expression, receiver: ir.Expression | None) -> Code:
        if isinstance(function, ir.Node):
            return self.expression(function).at(Level.ATOM)
        name = self.symbols.name(function)
        if receiver:
            return row(self.expression(receiver).at(Level.ATOM), f".{name}")
        return Code(f"self.{name}" if isinstance(function, ir.Key) or "." in function.__qualname__ else name)

    def _loop(self, node: ir.Select | ir.Exists) -> Code:
        code, item = self.expression, node.item if isinstance(node, ir.Select) else None
        if node.test == ir.TRUE and not item:
            return code(node.source if isinstance(node, ir.Select) else ir.call(bool, node.source))
        if needs_closure(node):
            helper: ir.Callee = pieces._gather if item else pieces._select
            if isinstance(node, ir.Exists):
                helper = _Questions._some if node.may_ask else pieces._has
            body = logic.conditional(node.test, item, ir.NONE) if item else node.test
            return code(ir.call(helper, node.source, ir.Lambda(body, node.variable)))
        source = code(node.source).at(Level.OR)
        self._read.add(node.variable)
        with self._inner(node.variable) as name:
            loop, test = row(f"for {name} in ", source), code(node.test)
            if isinstance(node, ir.Exists):
                return group("any(", chain([test, loop], Level.ANY), ")")
            condition = [] if node.test == ir.TRUE else [row("if ", test.at(Level.OR))]
            return group("[", chain([code(item or node.variable), loop, *condition], Level.ANY), "]")
