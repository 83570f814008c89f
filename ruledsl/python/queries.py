"""Selections as Python. One that fixes a reference or a hex starts from the index, and one of hexes that
sets a distance starts from those that are near. Neither scans."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import walk
from ruledsl.python.context import is_indexed
from ruledsl.python.frames import Code, Frame, Level
from ruledsl.python.naming import string

Emit = Callable[[Frame, ex.Expression], Code]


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
        if len(type.kinds) > 1 and _binds(source.text):
            return f"_select({source.text}, lambda _each: {context.is_instance('_each', type)})", query.condition
        if len(type.kinds) > 1:
            return (
                f"[_each for _each in {source.at(Level.OR)} if {context.is_instance('_each', type)}]",
                query.condition,
            )
        return f"_only({context.annotation(type)}, {source.text})", query.condition
    tests = ex.parts("and", query.condition)
    if not isinstance(type, ty.Piece):
        for near in filter(None, (_near(query.variable, test) for test in tests)):
            if all(context.is_harmless(part) and not _depends(part, query.variable) for part in near):
                centre, reach = (emit(frame, part).text for part in near)
                return f"{context.shape(type)}.around({centre}, {reach})", query.condition
        return f"{context.shape(type)}.{'places' if type == ty.Hex() else 'members'}", query.condition
    for index, test in enumerate(tests):
        if key := _key(query.variable, test):
            wanted = emit(frame, key[1]).otherwise("None").text
            kinds, own = context.ruleset.kinds, context.annotation(type)
            is_alone = all(kinds.is_a(kind.name, type.kinds) for kind in kinds if kind.attribute(key[0].name))
            start = f"self._holding({own if is_alone else 'Piece'}, {string(context.slots[key[0].name])}, {wanted})"
            start = start if is_alone else f"_only({own}, {start})"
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


def _near(variable: ex.Variable, test: ex.Expression) -> tuple[ex.Expression, ex.Expression] | None:
    """A hex and a distance from it, if `test` keeps `variable` within that."""
    operators = (">", ">=") if isinstance(test, ex.Not) else ("is", "<", "<=")
    match test.operand if isinstance(test, ex.Not) else test:
        case ex.Compare(left=ex.Apply(function="distance", arguments=ends), operator=operator, right=reach) if (
            operator in operators and variable in ends and isinstance(reach.type, ty.Number) and reach.type.whole
        ):
            return ends[ends[0] == variable], reach
        case ex.Contains(collection=ex.Apply(function="neighbours", arguments=(centre,)), item=item) if (
            item == variable and not isinstance(test, ex.Not)
        ):
            return centre, ex.Constant(ty.WHOLE, 1)
    return None


def _depends(node: ex.Expression, variable: ex.Variable) -> bool:
    """Whether `node` uses `variable`, or may be absent."""
    return isinstance(node.type, ty.Maybe) or variable in walk(node)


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
