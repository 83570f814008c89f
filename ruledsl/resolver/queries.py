"""Selections as Python. One that fixes a reference or a hex starts from the index, and never scans."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.resolver.frames import Code, Frame, Level
from ruledsl.resolver.naming import string

Emit = Callable[[Frame, ex.Expression], Code]


def is_indexed(attribute: ex.Attribute) -> bool:
    return isinstance(ty.present(attribute.type), ty.Piece | ty.Hex)


def candidates(emit: Emit, frame: Frame, query: ex.Query) -> tuple[str, ex.Expression | None]:
    """Where the query starts from, and the condition that is left to test."""
    context, type = frame.context, query.variable.type
    if query.source:
        source = emit(frame, query.source)
        held = query.source.type.item if isinstance(query.source.type, ty.Several) else None
        if not isinstance(type, ty.Piece) or not isinstance(held, ty.Piece):
            return source.at(Level.OR), query.condition
        if all(context.ruleset.kinds.is_a(kind, type.kinds) for kind in held.kinds):
            return source.at(Level.OR), query.condition
        if len(type.kinds) > 1:
            return (
                f"[_each for _each in {source.at(Level.OR)} if isinstance(_each, {context.annotation(type)})]",
                query.condition,
            )
        return f"_only({context.annotation(type)}, {source.text})", query.condition
    if not isinstance(type, ty.Piece):
        return f"{context.shape(type)}.{'places' if type == ty.Hex() else 'members'}", query.condition
    tests = ex.parts("and", query.condition)
    for index, test in enumerate(tests):
        if key := _key(query.variable, test):
            wanted = emit(frame, key[1]).otherwise("None").text
            start = f"self._holding({context.annotation(type)}, {string(context.slots[key[0].name])}, {wanted})"
            return start, ex.joined("and", *tests[:index], *tests[index + 1 :])
    return f"self._every({context.annotation(type)})", query.condition


def _key(variable: ex.Variable, test: ex.Expression) -> tuple[ex.Attribute, ex.Expression] | None:
    """The attribute and its value, if `test` says that an indexed attribute is something fixed and harmless."""
    if isinstance(test, ex.Compare) and test.operator == "is":
        for own, other in ((test.left, test.right), (test.right, test.left)):
            if isinstance(own, ex.Read) and own.subject == variable and is_indexed(own.attribute):
                plain = ex.Variable | ex.Constant | ex.Read | ex.Narrow
                if all(isinstance(part, plain) and part != variable for part in walk(other)):
                    return own.attribute, other
    return None


def _lambda(emit: Emit, frame: Frame, variable: ex.Variable, body: ex.Expression) -> str:
    inner = frame.in_lambda().bind_inner(variable)
    return f"lambda {inner.name(variable)}: {emit(inner, body).otherwise('None').text}"


def _binds(source: str) -> bool:
    """Python allows no `:=` in the iterable of a comprehension, so there a function does the same work."""
    return ":=" in source


def select(emit: Emit, frame: Frame, query: ex.Query) -> Code:
    text, condition = candidates(emit, frame, query)
    if condition and _binds(text):
        text = f"_select({text}, {_lambda(emit, frame, query.variable, condition)})"
    elif condition:
        inner = frame.bind_inner(query.variable)
        name = inner.name(query.variable)
        text = f"[{name} for {name} in {text} if {emit(inner, condition).at(Level.OR)}]"
    elif text.endswith(".places"):
        text = f"list({text})"
    if query.rank:
        rank = _lambda(emit, frame, query.variable, query.rank)
        text = f"_tying({'max' if query.extreme == 'highest' else 'min'}, {text}, {rank})"
    return Code(text)


def exists(emit: Emit, frame: Frame, node: ex.Quantified) -> Code:
    """Whether some result of the query passes the test, or for `every` fails it."""
    query = node.query
    test = ex.negation(node.test) if node.test and node.quantifier == "every" else node.test
    if query.rank and not test:
        query = evolve(query, extreme=None, rank=None)
    source, condition = (select(emit, frame, query).text, None) if query.rank else candidates(emit, frame, query)
    if not (wanted := ex.joined("and", condition, test)):
        return Code(f"bool({source})")
    if frame.context.asks(wanted):
        return Code(f"self._some({source}, {_lambda(emit, frame, query.variable, wanted)})")
    if _binds(source):
        return Code(f"_has({source}, {_lambda(emit, frame, query.variable, wanted)})")
    inner = frame.bind_inner(query.variable)
    return Code(f"any({emit(inner, wanted).text} for {inner.name(query.variable)} in {source})")


def collect(emit: Emit, frame: Frame, node: ex.Collect) -> Code:
    source = emit(frame, node.source).at(Level.OR)
    if _binds(source):
        return Code(f"_gather({source}, {_lambda(emit, frame, node.variable, node.item)})")
    inner = frame.bind_inner(node.variable)
    item = emit(inner, node.item)
    guards = f" if {' and '.join(item.guards)}" if item.guards else ""
    return Code(f"[{item.text} for {inner.name(node.variable)} in {source}{guards}]")
