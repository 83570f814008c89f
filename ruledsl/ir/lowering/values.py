"""Lowers values and tables."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.cases import Cases
from ruledsl.ir.lowering.expressions import ROUNDINGS, asking, fit, value
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import STAGES, Adjust
from ruledsl.model.ruleset import Axis, Fact, Table, Value
from ruledsl.model.scenarios import in_scenario
from ruledsl.runtime.control import _Control

_LONGEST_CHAIN = 200  # Python compiles `elif` by recursion, and runs out of stack at a few thousand


def value_functions(outer: Scope, declared: Value) -> Iterator[ir.Function]:
    name, variables = declared.name, variables_of(declared.parameters)
    cases = Cases(outer, "adjustment", name, variables, declared.cases)
    scope, parameters = outer.enter(name, variables)
    if declared.cases:
        body = _Stages(scope, declared, cases).body(parameters)
    elif declared.default:
        body = (ir.Exit("return", fit(value(scope, declared.default), declared.type)),)
    else:
        body = (ir.Exit("raise", ir.call(_Control._gap, scope.cited)),)
    yield ir.Function(ir.Key("value", name), name, name, parameters, declared.type, body, quotes_rule=True)
    yield from cases.functions()


class _Stages:
    """The body of a value that rules adjust: base, add, multiply, floor, ceiling, round."""

    def __init__(self, scope: Scope, declared: Value, cases: Cases) -> None:
        self.scope, self.declared, self.cases, type = scope, declared, cases, declared.type
        operands = (each.outcome.operand for each in declared.cases if isinstance(each.outcome, Adjust))
        parts = [declared.default, *operands]
        if isinstance(type, ty.Number) and any(isinstance(e.type, ty.Number) and not e.type.whole for e in parts if e):
            type = evolve(type, whole=False)  # until it is rounded
        self.terms = ir.Local("terms", ir.Of("list", "any"))
        self.result, self.rules = ir.Local("result", type), ir.Local("rules", ir.Of("list", "rule"))

    def body(self, parameters: tuple[ir.Local, ...]) -> ir.Body:
        result, rules, type = self.result, self.rules, self.declared.type
        body = [ir.Assign(rules, ir.Concatenation(), declares=True), *self._base()]
        adjustments: list[ir.Statement] = []
        for stage in ("add", "multiply", "floor", "ceiling"):
            for holds, rule, operator, operand, index in self._at(stage):
                cap, steps = {"floor": max, "ceiling": min}.get(stage), list[ir.Statement]()
                if self._has_terms and not isinstance(operand, ir.Const):
                    steps.append(ir.Assign(amount := ir.Local("amount", "any"), operand))
                    operand = amount
                steps += self._term(rule, operator if cap else operator[0], operand, index)
                adjusted = ir.call(cap, result, operand) if cap else ir.Arithmetic(result, operator[0], operand)
                adjustments += logic.when(holds, *steps, ir.Assign(result, adjusted), ir.append(rules, rule))
        adjustments += self._rounding()
        if adjustments and self._has_terms:
            noted = logic.when(self.terms, ir.Log("terms", (self.scope.cited, self.terms, result)))
            adjustments = [ir.Assign(self.terms, ir.Concatenation(), declares=True), *adjustments, *noted]
        body += adjustments
        if (fitted := fit(result, type)) is not result:
            body.append(ir.Assign(result, fitted))
        body += logic.when(rules, ir.Log("value", (self.scope.cited, rules, result, *parameters)))
        return (*body, ir.Exit("return", result if result.type == type else ir.call(int, result)))

    @property
    def _has_terms(self) -> bool:
        return self.scope.explains and isinstance(self.declared.type, ty.Number)

    def _term(self, rule: ir.Const, operator: str, operand: ir.Expression, index: int) -> ir.Body:
        """Notes an adjustment that is about to be made."""
        term = ir.tuple_of(rule, ir.Const(operator), self.result, operand, ir.Const(index))
        return (ir.append(self.terms, term),) if self._has_terms else ()

    def _at(self, stage: str) -> Iterator[tuple[ir.Expression, ir.Const, str, ir.Expression, int]]:
        """For each case of that stage: whether it holds, its rule, its operator, its operand and its place."""
        for index, case in enumerate(self.declared.cases):
            if isinstance(case.outcome, Adjust) and STAGES[case.outcome.operator] == stage:
                own = self.scope.citing(case.rule)
                holds, operand = self.cases.holds(own, index), value(own, case.outcome.operand)
                yield holds, own.cited, case.outcome.operator, operand, index

    def _gathered(
        self, name: str, results: list[tuple[ir.Expression, ir.Const, ir.Expression]]
    ) -> tuple[ir.Body, ir.Local]:
        """Lists the result of each case that holds, with its rule."""
        found = ir.Local(name, ir.Of("list", ir.Of("cited", self.result.type)))
        steps = (logic.when(holds, ir.append(found, ir.tuple_of(rule, result))) for holds, rule, result in results)
        return (ir.Assign(found, ir.Concatenation(), declares=True), *(each for step in steps for each in step)), found

    def _agreed(self, results: ir.Expression) -> ir.Call:
        return ir.call(_Control._agreed, self.scope.cited, results, self.rules)

    def _base(self) -> ir.Body:
        default = self.declared.default and value(self.scope, self.declared.default)
        is_set = isinstance(self.declared.type, ty.Several)  # only two lists can be compared
        bases = [(holds, rule, ir.Concatenation((e,)) if is_set else e) for holds, rule, _, e, _ in self._at("base")]
        if not bases:
            return (ir.Assign(self.result, default or self._agreed(ir.Const(())), declares=True),)
        body, found = self._gathered("bases", bases)
        base = ir.Conditional(found, self._agreed(found), default) if default else self._agreed(found)
        return (*body, ir.Assign(self.result, base, declares=True))

    def _rounding(self) -> ir.Body:
        if not (cases := list(self._at("round"))):
            return ()
        results: list[tuple[ir.Expression, ir.Const, ir.Expression]] = [
            (holds, rule, ir.call(ROUNDINGS[way], self.result, step)) for holds, rule, way, step, _ in cases
        ]
        if len(results) == 1:
            ((holds, rule, rounded),), (_, _, way, step, index) = results, cases[0]
            term = self._term(rule, way, step, index)
            return logic.when(holds, *term, ir.Assign(self.result, rounded), ir.append(self.rules, rule))
        body, found = self._gathered("rounded", results)
        term = self._term(self.scope.cited, "rounded", ir.Const(1), -1)
        return (*body, *logic.when(found, *term, ir.Assign(self.result, self._agreed(found))))


def table_function(outer: Scope, table: Table) -> ir.Function:
    keys = tuple(ir.Local(e.key.noun or e.key.name, _key_type(e.key.type)) for e in table.axes)
    scope = evolve(outer, rule=table.name, variables={e.key.name: key for e, key in zip(table.axes, keys, strict=True)})
    shifts, result = ir.Local("shifts", ir.Of("sequence", ty.WHOLE)), ir.Local("result", table.type)
    places = [ir.Local(name, ty.WHOLE) for name in ("row", "column")[: len(keys)]]
    body: list[ir.Statement] = []
    shifting, read = [], []
    for position, (axis, place) in enumerate(zip(table.axes, places, strict=True)):
        shift, ends = ir.Index(shifts, ir.Const(position)), ty.Number(low=0, high=len(axis.headings) - 1)
        body += _find_heading(scope, axis, place, keys)
        shifting.append(ir.Assign(place, fit(ir.Arithmetic(place, "+", shift), ends)))
        read.append(ir.tuple_of(shift, place))
    is_fixed = all(isinstance(cell, ex.Constant) for row in table.cells for cell in row)
    rows = ([value(scope, cell) for cell in row] for row in table.cells)
    grid = ir.tuple_of(*(ir.tuple_of(*(row if is_fixed else map(ir.Lambda, row))) for row in rows))
    cell_type = table.type if is_fixed else ir.Of("thunk", table.type)
    cells = ir.Local("cells", ir.Of("sequence", ir.Of("sequence", cell_type)))
    cell = ir.Index(ir.Index(cells, places[0]), places[1] if places[1:] else ir.Const(0))
    log: ir.Body = (ir.Log("value", (scope.cited, ir.Const(()), result, *keys)),)
    if table.name in scope.phrases.headings:
        shifted = ir.Log("shifted", (scope.cited, ir.tuple_of(*read), result, *keys))
        log = logic.first_of([(ir.call(any, shifts), (shifted,))], log)
    body += [*logic.when(shifts, *shifting), ir.Assign(cells, grid, declares=True)]
    body += [ir.Assign(result, cell if is_fixed else ir.Call(cell)), *log, ir.Exit("return", result)]
    key, name = ir.Key("value", table.name), table.name
    return ir.Function(key, name, name, (*keys, shifts), table.type, tuple(body), (ir.Const(()),), quotes_rule=True)


def _key_type(type: ty.Type) -> ir.Type:
    return "length or distance" if type == ty.A_LENGTH else type


def _find_heading(scope: Scope, axis: Axis, place: ir.Local, keys: tuple[ir.Local, ...]) -> ir.Body:
    """Sets `place` to the position of the key's heading."""
    type, rest = axis.key.type, None if axis.headings[-1].test else len(axis.headings) - 1
    labels = ((label, index) for index, heading in enumerate(axis.headings) for label in heading.labels)
    places = {label.value: index for label, index in labels if isinstance(label, ex.Constant)}
    if isinstance(type, ty.Space):
        lookup = ir.Lookup(f"{place.name}s of {scope.rule}", tuple((str(label), at) for label, at in places.items()))
        return (ir.Assign(place, ir.method(lookup, dict.get, *scope.arguments([axis.key]), ir.Const(rest or 0))),)
    if isinstance(type, ty.Enumeration) and (rest is not None or places.keys() >= set(type.members)):
        pairs = tuple((member, places.get(member, rest or 0)) for member in type.members)
        lookup = ir.Lookup(f"{place.name}s of {scope.rule}", pairs)
        return (ir.Assign(place, ir.Index(lookup, *scope.arguments([axis.key]))),)
    branches: list[tuple[ir.Expression, ir.Body]] = [
        (value(scope, heading.test), (ir.Assign(place, ir.Const(index)),))
        for index, heading in enumerate(axis.headings)
        if heading.test
    ]
    gap = ir.Exit("raise", ir.call(_Control._gap, scope.cited, *keys))
    other = gap if rest is None else ir.Assign(place, ir.Const(rest))
    if len(branches) <= _LONGEST_CHAIN:
        return logic.first_of(branches, (other,))
    is_unset = ir.Compare(place, "<", ir.Const(0))
    chains = (logic.first_of(branches[at : at + _LONGEST_CHAIN]) for at in range(0, len(branches), _LONGEST_CHAIN))
    return ir.Assign(place, ir.Const(-1)), *(ir.If(((is_unset, each),)) for each in (*chains, (other,)))


def fact_function(outer: Scope, fact: Fact) -> ir.Function:
    """For one that scenarios have formulas for."""
    scope, parameters = outer.enter(fact.name, variables_of(fact.parameters))
    formulas = (
        (value(scope, in_scenario(title)), (ir.Exit("return", fit(value(scope, formula), fact.type)),))
        for title, formula in fact.formulas
    )
    body = (*logic.first_of(formulas), ir.Exit("return", asking(fact, *parameters)))
    return ir.Function(ir.Key("fact", fact.name), fact.name, fact.name, parameters, fact.type, body, quotes_rule=True)
