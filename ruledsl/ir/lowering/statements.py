"""Lowers statements."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from attrs import evolve

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering import choices, workings
from ruledsl.ir.lowering.expressions import condition, fit, lower, value
from ruledsl.ir.lowering.scope import Scope
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.runtime.dice import _Rolls
from ruledsl.runtime.errors import _missing
from ruledsl.runtime.lifecycle import _Creation, _Removal, _Victory
from ruledsl.runtime.maps import _Maps
from ruledsl.runtime.questions import _available
from ruledsl.runtime.routes import _Ways
from ruledsl.runtime.sequence import _Sequence
from ruledsl.runtime.simultaneity import _Simultaneity
from ruledsl.runtime.timers import _Timers


def block(scope: Scope, body: st.Body) -> ir.Body:
    result: list[ir.Statement] = []
    for node in body:
        if isinstance(node, st.Let):
            scope, assignment = workings.named(lower, scope, node.variable, node.value)
            result.append(assignment)
            continue
        inner, local = scope, None
        if variable := st.named_by(node):
            inner, local = scope.bind(variable)
        result += _statement(scope, node, local)
        scope = inner
    return tuple(result)


def _statement(scope: Scope, node: st.Statement, local: ir.Local | None) -> ir.Body:
    """`local` is for the variable that `node` names, if it names one for the statements after it."""
    match node:
        case st.Let():
            raise AssertionError("`block` lowers it, since it changes what the steps after it know")
        case st.Create():
            piece = ir.New(node.kind, tuple((each.name, _stored(scope, each, given)) for each, given in node.settings))
            create = deferrable(scope, 0, _Creation._create, local or piece, scope.cited)
            return (ir.Assign(local, piece), create) if local else (create,)
        case st.Change():
            return change(scope, node)
        case st.Raise():
            call = ir.call(ir.Key("event", node.event), *(value(scope, each) for each in node.arguments))
            return (ir.Assign(local, call) if local else ir.Do(call),)
        case st.Tally():
            tally, operand = scope.variables[node.variable.name], value(scope, node.value)
            assert isinstance(tally, ir.Local)
            if node.operation != "set":
                operand = ir.Arithmetic(tally, "+" if node.operation == "add" else "-", operand)
            return (ir.Assign(tally, fit(operand, node.variable.type)),)
        case st.Offer():
            return _offer(scope, node)
        case st.End():
            return (ir.do(_Sequence._end_stage, ir.Const(node.period)),)
        case st.Shuffle():
            return block(scope, node.steps)
        case st.If():
            test, then, otherwise = value(scope, node.condition), block(scope, node.then), block(scope, node.otherwise)
            if otherwise and not then:
                return logic.when(logic.negate(test), *otherwise)
            return logic.first_of([(test, then)], otherwise)
        case st.ForEach():
            inner, each = scope.bind(node.query.variable)
            has_left = ir.Compare(ir.call(_Removal._unless_removed, each), "is", ir.NONE)
            may_leave = isinstance(each.type, ty.Piece) and scope.does(st.Remove)
            skip = logic.when(has_left, ir.Exit("continue")) if may_leave else ()
            return (ir.For(each, value(scope, node.query), (*skip, *block(inner, node.body))),)
        case st.Repeat():
            stop = logic.when(value(scope, node.until), ir.Exit("break")) if node.until else ()
            return (ir.Repeat(value(scope, node.times), scope.rule, (*stop, *block(scope, node.body))),)
        case st.Simultaneously():
            return (ir.Within(ir.call(_Simultaneity._simultaneously), block(scope, node.body)),)
        case st.Choose():
            return _choose(scope, node)
        case st.Pick():
            return _pick(scope, node)
        case st.Remove():
            return _for_subject(
                scope, node.subject, lambda it: (deferrable(scope, 2, _Removal._remove, it, scope.cited),)
            )
        case st.Win():
            winner = value(scope, node.winner) if node.winner else ir.NONE
            return (deferrable(scope, 0, _Victory._win, winner, scope.cited),)
        case st.Follow():
            return _follow(scope, node)
        case st.Halt():
            return (ir.do(_Ways._halt, ir.Const(node.way), scope.cited),)
    assert_never(node)


def deferrable(scope: Scope, stage: int, function: ir.Callee, *arguments: ir.Expression) -> ir.Do:
    """A call that waits for its stage if it is made under `simultaneously`."""
    if scope.does(st.Simultaneously):
        return ir.do(_Simultaneity._defer, ir.Const(stage), ir.Reference(function), *arguments)
    return ir.do(function, *arguments)


def _follow(scope: Scope, node: st.Follow) -> ir.Body:
    way, code = ir.Const(node.way), value(scope, node.route)
    route = code if isinstance(code, ir.Local) else ir.Local("route", node.route.type)
    outer, leg = ir.Local("outer halt", "any"), ir.Local("leg", "any")
    movers = scope.ruleset.events[node.way].parameters[:-2]
    given = [ir.Index(ir.Member(route, "_arguments"), ir.Const(place)) for place in range(len(movers))]
    here, next = ir.Member(leg, "here"), ir.Member(leg, "next")
    stop = logic.when(ir.Not(ir.call(_Ways._goes_on, way, route, here)), ir.Exit("break"))
    return (
        *([] if route is code else [ir.Assign(route, code)]),
        ir.Assign(outer, ir.call(_Ways._set_out, way, route)),
        ir.For(leg, ir.Member(route, "_legs"), (*stop, ir.do(ir.Key("event", node.way), *given, here, next))),
        ir.do(_Ways._arrive, way, outer),
    )


def _for_subject(scope: Scope, subject: ex.Expression, act: Callable[[ir.Expression], ir.Body]) -> ir.Body:
    """Acts on each of a set, or on one if it is there."""
    code = lower(scope, subject)
    if isinstance(subject.type, ty.Several):
        item = subject.type.item
        each = ir.Local(item.noun if isinstance(item, ty.Site) else ty.kinds_in(item)[0], item)
        return (ir.For(each, code.value, act(each)),)
    if logic.is_path(code.value):
        return logic.when(code.is_there, *act(code.value))
    piece = ir.Local("", subject.type)
    return logic.when(code.is_there, ir.Assign(piece, code.value), *act(piece))


def change(scope: Scope, node: st.Change, cause: str | None = None) -> ir.Body:
    """`cause` is the reason for a change that the clock makes."""
    before: list[ir.Statement] = []

    def once(part: ex.Expression, noun: str) -> ex.Expression:
        nonlocal scope
        if isinstance(part, ex.Constant | ex.Variable):
            return part
        variable, code = ex.Variable(part.type, f"part {len(before)} of the change", noun), value(scope, part)
        scope, local = scope.bind(variable)
        before.append(ir.Assign(local, code, declares=True))
        return variable

    inputs = (node.value, node.duration.count) if node.duration else (node.value,)
    if isinstance(node.subject.type, ty.Several) and not all(isinstance(e, ex.Constant | ex.Variable) for e in inputs):
        # Everything is evaluated once, before any of the pieces changes.
        subject, operand = once(node.subject, "pieces"), once(node.value, "given")
        duration = node.duration and evolve(node.duration, count=once(node.duration.count, "given"))
        node = st.Change(subject, node.attribute, node.operation, operand, duration)

    def write(subject: ir.Expression) -> ir.Body:
        if not isinstance(ty.single(node.subject.type), ty.Site):
            return _write(scope, node, subject, cause)
        site = ir.Local("site", "any")
        return ir.Assign(site, ir.call(_Maps._site, subject)), *_write(scope, node, site, cause)

    return (*before, *_for_subject(scope, node.subject, write))


def _stored(scope: Scope, attribute: ex.Attribute, expression: ex.Expression) -> ir.Expression:
    """A value on its way into an attribute, which must not come to refer to a piece that has left play."""
    code = workings.of_amount(lower, scope, expression, attribute)
    if not isinstance(ty.present(attribute.type), ty.Piece) or not scope.does(st.Remove) or code == ir.NONE:
        return code
    live = ir.call(_Removal._unless_removed, code)
    return live if isinstance(attribute.type, ty.Maybe) else ir.Logic("or", (live, ir.call(_missing, scope.cited)))


def _write(scope: Scope, node: st.Change, piece: ir.Expression, cause: str | None) -> ir.Body:
    """Where it can, this spells the operation out, which is much quicker than leaving it to the runtime."""
    name, type, operand = node.attribute.name, node.attribute.type, _stored(scope, node.attribute, node.value)
    write = ir.Write(piece, name, node.operation, operand, scope.rule, ir.Const(cause) if cause else None)
    if node.duration:
        period = ir.Const(node.duration.period)
        write = evolve(write, cause=ir.call(_Timers._expiry, value(scope, node.duration.count), period))
    milder, number, old = _milder(node), number_of(node.value), ir.Get(piece, name)
    if name in scope.effects.indirect or not _is_simple(node) or (node.operation == "worsen" and not milder):
        return (write,)
    if node.operation in ("add", "subtract"):
        assert isinstance(type, ty.Number)
        if number is not None:  # it can only pass one end
            type = evolve(type, low=None) if (number >= 0) == (node.operation == "add") else evolve(type, high=None)
        operand = fit(ir.Arithmetic(old, "+" if node.operation == "add" else "-", operand), type)
    elif number is None or (isinstance(type, ty.Number) and type.wraps):
        operand = fit(operand, type)
    write = evolve(write, operation=None, value=operand)
    if not milder or (isinstance(type, ty.Enumeration) and len(milder) == len(type.members) - 1):
        return (write,)
    return logic.when(is_among(old, milder), write)


def is_among(member: ir.Expression, members: tuple[str, ...]) -> ir.Compare:
    return (
        ir.Compare(member, "in", ir.Const(members)) if members[1:] else ir.Compare(member, "==", ir.Const(members[0]))
    )


def _is_simple(node: st.Change) -> bool:
    type = node.attribute.type
    if isinstance(type, ty.Number) and not isinstance(node.value, ex.Constant):
        return type.whole and None not in (type.low, type.high)  # any other could grow without end
    return not isinstance(type, ty.Several) and not (isinstance(type, ty.Maybe) and isinstance(type.inner, ty.Number))


def _milder(node: st.Change) -> tuple[str, ...]:
    """The statuses that a step moves on from, if the one that it moves to is fixed."""
    type, status = node.attribute.type, node.value.value if isinstance(node.value, ex.Constant) else None
    is_fixed = node.operation == "worsen" and isinstance(status, str)
    return type.members[: type.members.index(status)] if is_fixed and isinstance(type, ty.Enumeration) else ()


def _choose(scope: Scope, node: st.Choose) -> ir.Body:
    choice, options = ir.Local("choice", "any"), ir.Local("options", "any")
    branches = logic.first_of(
        [(is_among(choice, (each.name,)), block(scope, each.body)) for each in node.options if each.body]
    )
    if not any(option.condition for option in node.options):
        names = ir.Const(tuple(option.name for option in node.options))
        return (ir.Assign(choice, choices.choice(scope, node, names)), *branches)
    offers = (ir.tuple_of(ir.Const(each.name), condition(scope, each.condition)) for each in node.options)
    chosen = ir.Conditional(options, choices.choice(scope, node, options), ir.NONE)
    return (ir.Assign(options, ir.call(_available, *offers)), ir.Assign(choice, chosen), *branches)


def _pick(scope: Scope, node: st.Pick) -> ir.Body:
    (inner, picked), among = scope.bind(node.query.variable), ir.Local("among", node.query.type)
    pick = choices.choice(scope, node, among) if node.chooser else ir.call(_Rolls._draw, among, scope.cited)
    then = (ir.Assign(picked, pick), *block(inner, node.body))
    return ir.Assign(among, value(scope, node.query)), *logic.first_of([(among, then)], block(scope, node.otherwise))


def _offer(scope: Scope, node: st.Offer) -> ir.Body:
    """A piece that has left play cannot take part."""
    given = [ir.Local(each.name, each.type) for each in scope.ruleset.events[node.action].parameters]
    pieces = (each for each in given if isinstance(each.type, ty.Piece) and scope.does(st.Remove))
    tests: tuple[ir.Expression, ...] = (
        *(ir.call(_Removal._unless_removed, each) for each in pieces),
        *choices.reaction_tests(scope, node, given),
    )
    return (
        *(
            ir.Assign(local, value(scope, each), declares=True)
            for local, each in zip(given, node.arguments, strict=True)
        ),
        *logic.when(logic.joined("and", *tests), ir.do(ir.Key("reaction with", node.action), *given)),
    )
