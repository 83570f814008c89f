"""Statements as lines of Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.walk import walk
from ruledsl.python.expressions import emit, fit, negate, value
from ruledsl.python.frames import Code, Frame, Level, indented
from ruledsl.python.naming import string, tuple_of


def block(frame: Frame, body: st.Body) -> list[str]:
    lines: list[str] = []
    for position, node in enumerate(body):
        later = body[position + 1 :]
        if isinstance(node, st.Let | st.Create):
            used = node.variable if node.variable and _uses(later, node.variable) else None
            inner = frame.bind(used) if used else frame
            name = inner.name(used) if used else None
            lines += _let(frame, node, name) if isinstance(node, st.Let) else _create(frame, node, name)
            frame = inner
        else:
            lines += _statement(frame, node)
            frame = frame.after_changes()
    return lines


def _uses(body: object, variable: ex.Variable) -> bool:
    return any(isinstance(node, ex.Variable) and node.name == variable.name for node in walk(body))


def _let(frame: Frame, node: st.Let, name: str | None) -> list[str]:
    target = f"{name}: {frame.context.annotation(node.variable.type)}" if name else "_"
    return [f"{target} = {value(frame, node.value)}"]


def _statement(frame: Frame, node: st.Statement) -> list[str]:
    context = frame.context
    match node:
        case st.Change():
            return change(frame, node)
        case st.Raise():
            arguments = ", ".join(value(frame, argument) for argument in node.arguments)
            return [f"self.{context.method(f'on {node.event}')}({arguments})"]
        case st.If():
            return _branch(frame, node)
        case st.ForEach():
            return _for_each(frame, node)
        case st.Repeat():
            inner = frame.after_changes()
            stop = [f"if {value(inner, node.until)}:", "    break"] if node.until else []
            return [
                f"for _ in self._rounds({value(frame, node.times)}, {frame.cited}):",
                *indented(stop + block(inner, node.body)),
            ]
        case st.Simultaneously():
            return ["with self._simultaneously():", *indented(block(frame, node.body))]
        case st.Choose():
            return _choose(frame, node)
        case st.Pick():
            return _pick(frame, node)
        case st.Remove():
            return _for_subject(
                frame, node.subject, lambda _, piece: [deferrable(frame, 2, "_remove", f"{piece}, {frame.cited}")]
            )
        case st.Win():
            return [
                deferrable(frame, 0, "_win", f"{value(frame, node.winner) if node.winner else None}, {frame.cited}")
            ]
        case st.Let() | st.Create():
            raise AssertionError("`block` emits these, since they bind a name")
    assert_never(node)


def deferrable(frame: Frame, stage: int, method: str, arguments: str) -> str:
    """A call that waits for its stage if it is made under `simultaneously`."""
    if frame.context.does(st.Simultaneously):
        return f"self._defer({stage}, self.{method}, {arguments})"
    return f"self.{method}({arguments})"


def _for_subject(frame: Frame, subject: ex.Expression, act: Callable[[Frame, str], list[str]]) -> list[str]:
    """Acts on each piece of a set, or on one piece if it is there."""
    code = emit(frame, subject)
    if isinstance(subject.type, ty.Several):
        assert isinstance(subject.type.item, ty.Piece)
        piece = ex.Variable(subject.type.item, "the piece", subject.type.item.kinds[0])
        name = frame.bind(piece).name(piece)
        return [f"for {name} in {code.text}:", *indented(act(frame.after_changes(), name))]
    inner = frame.knowing(code.guards)
    if "(" in code.text:
        name = frame.temporary()
        lines = [f"{name} = {code.text}", *act(inner, name)]
    else:
        lines = act(inner, code.text)
    return [f"if {' and '.join(code.guards)}:", *indented(lines)] if code.guards else lines


def change(frame: Frame, node: st.Change, why: str | None = None) -> list[str]:
    """`why` is the cause of a change that the clock makes."""
    before: list[str] = []

    def once(part: ex.Expression) -> ex.Expression:
        nonlocal frame
        if isinstance(part, ex.Constant | ex.Variable):
            return part
        variable = ex.Variable(
            part.type, f"part {len(before)} of the change", "pieces" if part is node.subject else "given"
        )
        code, frame = value(frame, part), frame.bind(variable)
        before.append(f"{frame.name(variable)}: {frame.context.annotation(part.type)} = {code}")
        return variable

    inputs = (node.value, node.duration.count) if node.duration else (node.value,)
    if isinstance(node.subject.type, ty.Several) and not all(
        isinstance(part, ex.Constant | ex.Variable) for part in inputs
    ):
        # Everything is worked out once, before any of the pieces changes.
        subject, operand = once(node.subject), once(node.value)
        duration = evolve(node.duration, count=once(node.duration.count)) if node.duration else None
        node = st.Change(subject, node.attribute, node.operation, operand, duration)

    def act(inner: Frame, piece: str) -> list[str]:
        return _assignment(inner, node, piece, _stored(inner, node.attribute, node.value), why)

    return before + _for_subject(frame, node.subject, act)


def _stored(frame: Frame, attribute: ex.Attribute, expression: ex.Expression) -> Code:
    """A value on its way into an attribute, which must not come to refer to a piece that has left play."""
    code = emit(frame, expression).otherwise("None")
    if not isinstance(ty.present(attribute.type), ty.Piece) or not frame.context.does(st.Remove) or code.text == "None":
        return code
    live = f"self._unless_removed({code.text})"
    return Code(live if isinstance(attribute.type, ty.Maybe) else f"_need({live}, {frame.cited})")


def _assignment(frame: Frame, node: st.Change, piece: str, operand: Code, why: str | None) -> list[str]:
    context, type = frame.context, node.attribute.type
    slot = context.slots[node.attribute.name]
    last = [frame.cited, string(why)] if why else [frame.cited]
    if node.duration:
        last.append(
            f"self._lasting({value(frame, node.duration.count)}, {context.ruleset.clock.ticks(node.duration.period)})"
        )
    is_plain = not isinstance(type, ty.Several) and not (
        isinstance(type, ty.Maybe) and isinstance(type.inner, ty.Number)
    )
    milder = _milder(node)
    if isinstance(type, ty.Number) and not isinstance(node.value, ex.Constant):
        is_plain = type.whole and None not in (type.low, type.high)  # any other could grow without end
    if node.attribute.name in context.indirect or not is_plain or (node.operation == "worsen" and not milder):
        return [f"self._change({', '.join([piece, string(slot), string(node.operation), operand.text, *last])})"]
    number = number_of(node.value)
    if node.operation in ("add", "subtract"):
        assert isinstance(type, ty.Number)
        sign = "+" if node.operation == "add" else "-"
        if number is not None:  # it can only pass one end
            type = evolve(type, low=None) if (number >= 0) == (sign == "+") else evolve(type, high=None)
        operand = fit(frame, Code(f"{piece}.{slot} {sign} {operand.at(Level.PRODUCT)}", Level.SUM), type)
    elif number is None or (isinstance(type, ty.Number) and type.wraps):
        operand = fit(frame, operand, type)
    line = f"self.{context.setter(slot)}({', '.join([piece, string(slot), operand.text, *last])})"
    if not milder or (isinstance(type, ty.Enumeration) and len(milder) == len(type.members) - 1):
        return [line]
    test = f"in {tuple_of(map(string, milder))}" if milder[1:] else f"== {string(milder[0])}"
    return [f"if {piece}.{slot} {test}:", f"    {line}"]


def _milder(node: st.Change) -> tuple[str, ...]:
    """The statuses that a step moves on from, if the one that it moves to is fixed."""
    type, status = node.attribute.type, node.value.value if isinstance(node.value, ex.Constant) else None
    is_fixed = node.operation == "worsen" and isinstance(status, str)
    return type.members[: type.members.index(status)] if is_fixed and isinstance(type, ty.Enumeration) else ()


def _branch(frame: Frame, node: st.If) -> list[str]:
    test = emit(frame, node.condition)
    then, otherwise = block(frame.knowing(test.shows), node.then), block(frame.knowing(test.refutes), node.otherwise)
    if otherwise and not then:
        return [f"if {negate(test).text}:", *indented(otherwise)]
    lines = [f"if {test.text}:", *indented(then)]
    if len(node.otherwise) == 1 and isinstance(node.otherwise[0], st.If):
        return [*lines, f"el{otherwise[0]}", *otherwise[1:]]
    return [*lines, "else:", *indented(otherwise)] if otherwise else lines


def _for_each(frame: Frame, node: st.ForEach) -> list[str]:
    variable = node.query.variable
    may_leave = isinstance(variable.type, ty.Piece) and frame.context.does(st.Remove)
    inner = frame.after_changes().bind(variable)
    name = inner.name(variable) if may_leave or _uses(node.body, variable) else "_"
    skip = [f"if self._unless_removed({name}) is None:", "    continue"] if may_leave else []
    return [f"for {name} in {value(frame, node.query)}:", *indented(skip + block(inner, node.body))]


def _choose(frame: Frame, node: st.Choose) -> list[str]:
    chooser, choice = value(frame, node.chooser), frame.names.private("choice")
    options = f"[{', '.join(string(option.name) for option in node.options)}]"
    lines: list[str] = []
    if any(option.condition for option in node.options):
        tests = ", ".join(
            f"{string(each.name)}: {value(frame, each.condition) if each.condition else True}" for each in node.options
        )
        offers, options = frame.names.private("offers"), frame.names.private("options")
        lines = [f"{offers} = {{{tests}}}", f"{options} = [_option for _option, _open in {offers}.items() if _open]"]
    ask = f"self._choose({chooser}, {options}, {frame.cited})" + (f" if {options} else None" if lines else "")
    acting = [option for option in node.options if option.body]
    lines.append(f"{choice if acting else '_'} = {ask}")
    for position, option in enumerate(acting):
        lines += [
            f"{'elif' if position else 'if'} {choice} == {string(option.name)}:",
            *indented(block(frame, option.body)),
        ]
    return lines


def _pick(frame: Frame, node: st.Pick) -> list[str]:
    variable, among = node.query.variable, frame.names.private("among")
    inner = frame.bind(variable)
    if node.chooser:
        picked = f"self._choose({value(frame, node.chooser)}, {among}, {frame.cited})"
    else:
        picked = f"self._draw({among}, {frame.cited})"
    first = f"{inner.name(variable)} = {picked}" if _uses(node.body, variable) else picked
    lines = [f"{among} = {value(frame, node.query)}", f"if {among}:", *indented([first, *block(inner, node.body)])]
    otherwise = block(frame, node.otherwise)
    return [*lines, "else:", *indented(otherwise)] if otherwise else lines


def _create(frame: Frame, node: st.Create, name: str | None) -> list[str]:
    context = frame.context
    settings = (f"{context.slots[each.name]}={_stored(frame, each, given).text}" for each, given in node.settings)
    piece = f"{context.classes[node.kind]}({', '.join([f'self._new_id({string(node.kind)})', *settings])})"
    return [
        *([f"{name} = {piece}"] if name else []),
        deferrable(frame, 0, "_create", f"{name or piece}, {frame.cited}"),
    ]
