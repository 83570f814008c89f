"""The public methods of a game: one for each action, and one for each value and table."""

from __future__ import annotations

from collections.abc import Callable

from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import GAME_OVER, Event, Parameter, Table, Value
from ruledsl.python.context import Context
from ruledsl.python.events import variables_of
from ruledsl.python.frames import Frame, indented, method
from ruledsl.python.naming import string, tuple_of

_SUPPLY = ["*", "dice: Dice = None", "answers: Answers = None"]


def _signature(frame: Frame, parameters: tuple[Parameter, ...]) -> list[str]:
    context = frame.context
    return [
        f"{frame.name(each.variable)}: {context.input_annotation(each.type)}"
        + (f" = {context.literal(each.default.value)}" if each.default else "")
        for each in parameters
    ]


def action_call(context: Context, action: Event, steps: Callable[[Frame], list[str]]) -> str:
    """Checks the arguments, and runs the `steps` as a transaction."""
    variables = variables_of(action)
    frame = Frame.open(context, action.name, variables)
    signature, lines = _signature(frame, action.parameters), []
    for each in action.parameters:
        given = frame.name(each.variable)
        if context.input_annotation(each.type) != context.annotation(each.type):
            frame = frame.rename(each.variable, f"exact {given}")
        take = f"{context.shape(each.type)}.take({given}, {string(repr(each.name))}, self)"
        line, doubt = f"{frame.name(each.variable)} = {take}", _doubt(context, given, each.type)
        lines += [f"if {doubt}:", f"    {line}"] if doubt else [line]
    opening, stop = [string("event"), frame.cited, *map(frame.name, variables)], frame.names.private("stop")
    over = ["if self.over:", f'    raise _Refused([({string(GAME_OVER)}, "", ())])'] if context.does(st.Win) else []
    lines += ["if dice is not None or answers is not None or self._busy:", "    self._prepare(dice, answers)"]
    lines += [
        f"self._log = [{tuple_of(opening)}]",
        f"self._trail.extend({tuple_of([*opening, str(len(opening))])})",
        "try:",
    ]
    own = context.method(f"take {action.name}") if context.apart else ""
    inside = [f"self.{own}({frame.arguments(variables)})"] if own else steps(frame)
    lines += indented([*over, *inside, "return self._commit()"])
    lines += [f"except BaseException as {stop}:", f"    return self._abandon({stop})"]
    call = method(context.public[action.name], [*signature, *_SUPPLY], "Result", context.caption(action.name), lines)
    return f"{call}\n\n{method(own, frame.signature(variables), 'None', '', steps(frame))}" if own else call


def _doubt(context: Context, name: str, type: ty.Type) -> str | None:
    """A quick test that an argument may not be in the form that rules work with, if there is one."""
    match type:
        case ty.Piece():
            return f"not {context.is_instance(name, type)} or {name}._game is not self"
        case ty.Enumeration():
            return f"type({name}) is not str or {name} not in {context.shape(type)}.rank"
    return None


def value_call(context: Context, declared: Value | Table) -> str:
    frame = Frame.open(context, declared.name, [each.variable for each in declared.parameters])
    footprint = context.footprints.of(declared)
    is_supplied = footprint.asks or footprint.rolls
    given = [frame.cited, *(frame.name(each.variable) for each in declared.parameters)]
    given += ["dice=dice", "answers=answers"] if is_supplied else []
    returns = context.annotation(declared.type).replace("_Distance", "Number")
    return method(
        context.public[declared.name],
        [*_signature(frame, declared.parameters), *(_SUPPLY if is_supplied else ())],
        returns,
        context.caption(declared.name),
        [f"return cast({string(returns)}, self._value({', '.join(given)}))"],
    )
