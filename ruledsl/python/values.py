"""Values and tables as methods."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import STAGES, Adjust
from ruledsl.model.ruleset import Axis, Table, Value
from ruledsl.python.contests import Contest
from ruledsl.python.context import Context
from ruledsl.python.expressions import emit, fit, value
from ruledsl.python.frames import Code, Frame, indented, method
from ruledsl.python.naming import string, tuple_of


def value_methods(context: Context, declared: Value) -> Iterator[str]:
    variables = tuple(parameter.variable for parameter in declared.parameters)
    contest = Contest(context, "value", declared.name, variables, declared.cases)
    frame = Frame.open(context, declared.name, variables)
    if declared.cases:
        body = _Stages(frame, declared, contest).lines()
    elif declared.default:
        body = [f"return {_fitted(frame, emit(frame, declared.default), declared.type)}"]
    else:
        body = [f"raise self._gap({frame.cited})"]
    returns = context.annotation(declared.type)
    yield method(
        context.method(declared.name, "value"),
        frame.signature(variables),
        returns,
        context.caption(declared.name),
        body,
    )
    yield from contest.methods()


def _fitted(frame: Frame, code: Code, type: ty.Type) -> str:
    if isinstance(type, ty.Maybe) and type != ty.without_bounds(type):
        return f"{frame.context.shape(type)}.fit({code.otherwise('None').text})"
    return fit(frame, code.otherwise("None"), type).text


class _Stages:
    """The body of a value that rules adjust: base, add, multiply, floor, ceiling, round."""

    def __init__(self, frame: Frame, declared: Value, contest: Contest) -> None:
        self.frame, self.declared, self.contest = frame, declared, contest
        self.result, self.rules = frame.names.private("result"), frame.names.private("rules")

    def _at(self, stage: str) -> Iterator[tuple[int, Frame, Adjust]]:
        for index, case in enumerate(self.declared.cases):
            if isinstance(case.outcome, Adjust) and STAGES[case.outcome.operator] == stage:
                yield index, evolve(self.frame, rule=case.rule), case.outcome

    def _if_holds(self, index: int, lines: list[str]) -> list[str]:
        return (
            lines if self.contest.always(index) else [f"if {self.contest.call(self.frame, index)}:", *indented(lines)]
        )

    def _working_type(self) -> ty.Type:
        """A whole value may be a fraction until it is rounded."""
        type = self.declared.type
        parts = [
            self.declared.default,
            *(case.outcome.operand for case in self.declared.cases if isinstance(case.outcome, Adjust)),
        ]
        is_fraction = any(isinstance(part.type, ty.Number) and not part.type.whole for part in parts if part)
        return evolve(type, whole=False) if isinstance(type, ty.Number) and is_fraction else type

    def lines(self) -> list[str]:
        frame, declared, result = self.frame, self.declared, self.result
        working = self._working_type()
        lines = [f"{self.rules}: list[str] = []", *self._base(frame.context.annotation(working))]
        for stage in ("add", "multiply", "floor", "ceiling"):
            for index, own, adjust in self._at(stage):
                operand = value(own, adjust.operand)
                cap = f"{result} = {'max' if stage == 'floor' else 'min'}({result}, {operand})"
                step = cap if stage in ("floor", "ceiling") else f"{result} {adjust.operator} {operand}"
                lines += self._if_holds(index, [step, f"{self.rules}.append({own.cited})"])
        lines += self._rounding()
        if (final := _fitted(frame, Code(result), declared.type)) != result:
            lines.append(f"{result} = {final}")
        entry = [
            '"value"',
            frame.cited,
            self.rules,
            result,
            *(frame.name(each.variable) for each in declared.parameters),
        ]
        lines += [f"if {self.rules}:", f"    self._log.append({tuple_of(entry)})"]
        return [*lines, f"return {result}" if working == declared.type else f"return int({result})"]

    def _base(self, annotation: str) -> list[str]:
        frame, default = self.frame, self.declared.default
        bases = list(self._at("base"))
        if not bases:
            unset = f"self._agreed({frame.cited}, [], {self.rules})"
            return [f"{self.result}: {annotation} = {value(frame, default) if default else unset}"]
        found = frame.names.private("bases")
        lines = [f"{found}: list[tuple[str, {annotation}]] = []"]
        for index, own, adjust in bases:
            base = value(own, adjust.operand)
            base = f"list({base})" if isinstance(self.declared.type, ty.Several) else base  # to compare with the others
            lines += self._if_holds(index, [f"{found}.append(({own.cited}, {base}))"])
        agreed = f"self._agreed({frame.cited}, {found}, {self.rules})"
        return [
            *lines,
            f"{self.result}: {annotation} = {agreed}"
            + (f" if {found} else {value(frame, default)}" if default else ""),
        ]

    def _rounding(self) -> list[str]:
        roundings = list(self._at("round"))
        found = self.frame.names.private("rounded")
        lines = (
            [f"{found}: list[tuple[str, {self.frame.context.annotation(self._working_type())}]] = []"]
            if roundings[1:]
            else []
        )
        for index, own, adjust in roundings:
            rounded = f"_round_{adjust.operator}({self.result}, {value(own, adjust.operand)})"
            alone = [f"{self.result} = {rounded}", f"{self.rules}.append({own.cited})"]
            lines += self._if_holds(index, [f"{found}.append(({own.cited}, {rounded}))"] if roundings[1:] else alone)
        if roundings[1:]:
            lines += [f"if {found}:", f"    {self.result} = self._agreed({self.frame.cited}, {found}, {self.rules})"]
        return lines


def table_methods(context: Context, table: Table) -> Iterator[str]:
    keys = [axis.key for axis in table.axes]
    frame = Frame.open(context, table.name, keys)
    shifts, result = frame.names.private("shifts"), frame.names.private("result")
    places = [frame.names.private(name) for name in ("row", "column")[: len(keys)]]
    lines: list[str] = []
    shifting = []
    for position, (axis, place) in enumerate(zip(table.axes, places, strict=True)):
        lines += _finding(frame, axis, place, frame.arguments(keys))
        shifting.append(f"{place} = min(max({place} + {shifts}[{position}], 0), {len(axis.headings) - 1})")
    lines += [f"if {shifts}:", *indented(shifting)]
    is_fixed = all(isinstance(cell, ex.Constant) for row in table.cells for cell in row)
    returns = context.annotation(table.type)
    rows = (tuple_of(("" if is_fixed else "lambda: ") + value(frame, cell) for cell in row) for row in table.cells)
    cells = frame.names.private("cells")
    lines.append(
        f"{cells}: Sequence[Sequence[{returns if is_fixed else f'Callable[[], {returns}]'}]] = {tuple_of(rows)}"
    )
    lines.append(f"{result} = {cells}[{places[0]}][{places[1] if places[1:] else 0}]{'' if is_fixed else '()'}")
    entry = tuple_of(['"value"', frame.cited, "()", result, *map(frame.name, keys)])
    told = [f"self._log.append({entry})"]
    if table.name in context.phrases.headings:
        read = tuple_of(f"({shifts}[{position}], {place})" for position, place in enumerate(places))
        entry = tuple_of(['"shifted"', frame.cited, read, result, *map(frame.name, keys)])
        told = [f"if any({shifts}):", f"    self._log.append({entry})", "else:", *indented(told)]
    lines += [*told, f"return {result}"]
    signature = [
        f"{frame.name(key)}: {context.annotation(key.type)}{' | _Distance' if key.type == ty.A_LENGTH else ''}"
        for key in keys
    ]
    signature.append(f"{shifts}: Sequence[int] = ()")
    yield method(context.method(table.name, "value"), signature, returns, context.caption(table.name), lines)


def _finding(frame: Frame, axis: Axis, place: str, keys: str) -> list[str]:
    """Sets `place` to the position of the key's heading."""
    type, rest = axis.key.type, None if axis.headings[-1].test else len(axis.headings) - 1
    if isinstance(type, ty.Enumeration):
        labels = ((label, index) for index, heading in enumerate(axis.headings) for label in heading.labels)
        places = {label.value: index for label, index in labels if isinstance(label, ex.Constant)}
        if rest is not None or places.keys() >= set(type.members):
            pairs = ", ".join(f"{string(member)}: {places.get(member, rest)}" for member in type.members)
            table = frame.context.constant(f"{place}s of {frame.rule}", f"{{{pairs}}}")
            return [f"{place} = {table}[{frame.name(axis.key)}]"]
    lines = []
    for index, heading in enumerate(axis.headings):
        opening = f"{'elif' if index else 'if'} {emit(frame, heading.test).text}:" if heading.test else "else:"
        lines += [opening, f"    {place} = {index}"]
    return lines + (["else:", f"    raise self._gap({frame.cited}, {keys})"] if rest is None else [])
