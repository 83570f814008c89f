"""What hosts use: a class for each kind, and a method for each action, value and table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ruledsl.english import with_article
from ruledsl.ir import nodes as ir
from ruledsl.ir.program import Program
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kind, Parameter, Table, Value
from ruledsl.python.layout import Code, call, docstring, lines, listed, row, string, strings, tuple_of
from ruledsl.python.printer import Printer, heading
from ruledsl.python.symbols import Symbols

_INPUTS = [Code("*"), Code("dice: Dice = None"), Code("answers: Answers = None")]


class ActionMethod(NamedTuple):
    """The lines that differ from one action to another. The template has the transaction round its `steps`."""

    opening: list[str]
    first_entry: list[str]
    steps: list[str]


def parameter_names(symbols: Symbols, parameters: Iterable[Parameter]) -> list[str]:
    return symbols.parameters(each.variable.noun or each.name for each in parameters)


def _input(symbols: Symbols, name: str, declared: Parameter | ex.Attribute) -> Code:
    default = [row(" = ", symbols.literal(declared.default.value))] if declared.default else []
    return row(f"{name}: {symbols.input_annotation(declared.type)}", *default)


def _signature(symbols: Symbols, parameters: Sequence[Parameter]) -> list[Code]:
    return [_input(symbols, *pair) for pair in zip(parameter_names(symbols, parameters), parameters, strict=True)]


def action_method(symbols: Symbols, function: ir.Function) -> ActionMethod:
    action, printer = symbols.ruleset.events[function.rule], Printer(symbols, function)
    signature = [*_signature(symbols, action.parameters), *_INPUTS]
    opening = heading(symbols.public[action.name], signature, "Result", symbols.caption(action.name))
    for each, local in zip(action.parameters, function.parameters, strict=True):
        given = name = printer.locals[local]
        if symbols.input_annotation(each.type) != symbols.annotation(each.type):
            name = printer.rename(local, f"exact {given}")
        take = row(f"{name} = ", call(f"{symbols.domain(each.type)}.take", given, string(repr(each.name)), "self"))
        test = _needs_converting(symbols, given, each.type)
        opening += [*lines(row("if ", test, ":"), 2), *lines(take, 3)] if test else lines(take, 2)
    entry = tuple_of([string("event"), string(action.name), *map(printer.expression, function.parameters)])
    steps = printer.block(function.body, 3) if function.body else []
    return ActionMethod(opening, lines(row("self._log = ", listed("[", [entry], "]")), 2), steps)


def _needs_converting(symbols: Symbols, name: str, type: ty.Type) -> Code | None:
    """A quick test that an argument may not be in the form that rules work with, if there is one."""
    match type:
        case ty.Piece():
            return row("not ", symbols.is_instance(name, type), f" or {name}._game is not self")
        case ty.Enumeration():
            return Code(f"type({name}) is not str or {name} not in {symbols.domain(type)}.rank")
    return None


def value_method(program: Program, symbols: Symbols, declared: Value | Table) -> str:
    footprint = program.effects.footprints.of(declared)
    has_inputs = footprint.asks or footprint.rolls
    given = [*parameter_names(symbols, declared.parameters), *["dice=dice", "answers=answers"] * has_inputs]
    type = ty.unless_absent(ty.A_LENGTH, declared.type) if ty.present(declared.type) == ty.Distance() else declared.type
    signature, result = [*_signature(symbols, declared.parameters), *_INPUTS * has_inputs], symbols.annotation(type)
    start = heading(symbols.public[declared.name], signature, result, symbols.caption(declared.name))
    read = call(
        "cast",
        string(result),
        call("self._value" if has_inputs else "self._certain_value", string(declared.name), *given),
    )
    return "\n".join([*start, *lines(row("return ", read), 2)])


def kind_class(program: Program, symbols: Symbols, kind: Kind) -> Iterator[str]:
    kinds, slots = program.ruleset.kinds, symbols.slots
    base = symbols.classes[kind.parent] if kind.parent else "Piece"
    inherited = kinds[kind.parent].attributes if kind.parent else ()
    needs = {each.name: each.default is None for each in inherited}
    own = [each for each in kind.attributes if each not in inherited or needs[each.name] != (each.default is None)]
    doc = f"Any {kind.name}. Only the kinds under it have pieces." if kind.abstract else f"{with_article(kind.name)}."
    yield from (f"class {symbols.classes[kind.name]}({base}):", *docstring(doc[0].upper() + doc[1:], 1), "")
    members = [row("kind = ", string(kind.name))]
    members += [stored(symbols, each) for each in own if each.name not in needs]
    members.append(row("_lineage: ClassVar[tuple[str, ...]] = ", strings(kinds.lineage(kind.name))))
    if own:
        members.append(call("_fields = _attributes", f"{base}._fields", *(field(program, symbols, e) for e in own)))
    yield from (line for member in members for line in lines(member, 1))
    if not kind.abstract:  # `from_dict` reads the defaults from this signature too
        parameters = [_input(symbols, slots[each.name], each) for each in kind.attributes]
        yield from ("", *heading("__init__", ["id: str", *["*"] * bool(parameters), *parameters], "None"))
        settings = (f"{slots[each.name]}={slots[each.name]}" for each in kind.attributes)
        yield from lines(call("Piece.__init__", "self", "id", *settings), 2)


def stored(symbols: Symbols, attribute: ex.Attribute) -> Code:
    type = attribute.type
    held = f"tuple[{symbols.annotation(type.item)}, ...]" if isinstance(type, ty.Several) else symbols.annotation(type)
    return Code(f"{symbols.slots[attribute.name]}: {held}")


def field(program: Program, symbols: Symbols, attribute: ex.Attribute) -> Code:
    names = map(string, (attribute.name, symbols.slots[attribute.name]))
    words = strings(program.phrases.changes[attribute.owner, attribute.name])
    return call("_Field", *names, symbols.domain(attribute.type), str(attribute.default is None), words)
