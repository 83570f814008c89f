"""Encodes which cases hold, and the values and tables that rules consult, as terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import z3
from attrs import evolve

from ruledsl.analysis.check import amounts
from ruledsl.analysis.check.run import Frame, Hazard, Run, one
from ruledsl.analysis.check.terms import (
    FALSE,
    TRUE,
    Many,
    One,
    Term,
    Unsupported,
    Value,
    counted,
    either,
    every,
    pack,
    same,
    some,
    unpack,
)
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.cases import STAGES, Adjust, Allow, Cancel, Case, Forbid


def equal(type: ty.Type, first: Value, second: Value) -> Term:
    if isinstance(first, One) and isinstance(second, One):
        alike = same(first.parts, second.parts)
        return (
            every(first.present == second.present, z3.Implies(first.present, alike))
            if isinstance(type, ty.Maybe)
            else alike
        )
    if isinstance(type, ty.Several) and isinstance(type.item, ty.Piece):
        raise Unsupported("a test of whether two sets of pieces are the same")
    if isinstance(type, ty.Several) and any(isinstance(each, Many) and each.times for each in (first, second)):
        type = evolve(type, repeats=True)
    return same(pack(type, first), pack(type, second))


def _in_range(run: Run, frame: Frame, query: ex.Query) -> Term:
    group = run.evaluate(frame, query)
    assert isinstance(group, Many)
    return group.has(one(frame.variables[query.variable.name]).parts)


class CaseEvaluator:
    """For the cases about one subject: whose condition is met, and which hold."""

    def __init__(self, run: Run, frame: Frame, cases: Sequence[Case]) -> None:
        self.run, self.frame, self.cases = run, frame, cases
        self._met: dict[int, Term] = {}
        self._holds: dict[int, Term] = {}

    def met(self, index: int, frame: Frame | None = None) -> Term:
        """An exception that gives no result is only evaluated in a `frame` where a case that it beats is met."""
        case = self.cases[index]
        if index not in self._met or (frame and isinstance(case.outcome, Allow | Cancel)):
            inner = evolve(frame if frame and isinstance(case.outcome, Allow | Cancel) else self.frame, rule=case.rule)
            over = case.outcome.over if isinstance(case.outcome, Forbid) else None
            in_range = _in_range(self.run, inner, over) if over else TRUE
            self._met[index] = every(in_range, self.run.test(inner.given(in_range), case.condition))
        return self._met[index]

    def holds(self, index: int, frame: Frame | None = None) -> Term:
        self.run.world.count_steps()
        met = self.met(index, frame)
        if index not in self._holds or (frame and isinstance(self.cases[index].outcome, Allow | Cancel)):
            inner = (frame or self.frame).given(met)
            rivals = some(*(self.holds(rival, inner) for rival in self.cases[index].beaten_by))
            self._holds[index] = met if rivals is FALSE else every(met, z3.Not(rivals))
        return self._holds[index]


def ban_holds(run: Run, frame: Frame, bans: Sequence[Case], index: int) -> Term:
    each = bans[index].each
    item, inner = run.variable(frame, each.type) if each else ((), frame)
    holds = CaseEvaluator(run, inner.bind(each, One(item)) if each else inner, bans).holds(index)
    return z3.Exists(list(item), holds) if item else holds


def tested_apart(run: Run, test: Callable[[], Term]) -> tuple[Term, dict[Hazard, list[Term]]]:
    """A test and its hazards, which are not added to the run."""
    earlier, run.hazards = run.hazards, {}
    try:
        return test(), run.hazards
    finally:
        run.hazards = earlier


def choose(type: ty.Type, test: Term, first: Value, second: Value) -> Value:
    if isinstance(first, Many) and isinstance(second, Many):
        if first.amount or second.amount:
            raise Unsupported("a rule that sets several pieces' numbers")
        if first.times or second.times:
            return counted(first.type, lambda item: z3.If(test, first.times_of(item), second.times_of(item)))
        return Many(first.type, lambda item: z3.If(test, first.has(item), second.has(item)))
    *parts, present = either(test, (*one(first).parts, one(first).present), (*one(second).parts, one(second).present))
    return One(tuple(parts), present if isinstance(type, ty.Maybe) else TRUE)


def evaluate_value(run: Run, frame: Frame, value: rs.Value) -> Value:
    evaluator = CaseEvaluator(run, frame, value.cases)
    staged: dict[str, list[tuple[str, Term, str, Value]]] = {}
    for index, case in enumerate(value.cases):
        if isinstance(case.outcome, Adjust):
            holds = evaluator.holds(index)
            operand = run.evaluate(evolve(frame, rule=case.rule).given(holds), case.outcome.operand)
            staged.setdefault(STAGES[case.outcome.operator], []).append(
                (case.rule, holds, case.outcome.operator, operand)
            )
    bases = [(rule, holds, operand) for rule, holds, _, operand in staged.get("base", [])]
    unset = z3.Not(some(*(holds for _, holds, _ in bases)))
    if value.default:
        result = run.evaluate(frame.given(unset), value.default)
    else:
        run.add_hazard(Hazard("gap", (value.name,), "leave a case undefined"), frame, unset)
        result = bases[0][2] if bases else unpack(value.type, run.unknown(frame, value.type))
    result = _first_result(run, frame, value, bases, result)
    if not isinstance(ty.present(value.type), ty.Number):
        return result
    term = one(result).term
    operations = {"+=": lambda a, b: a + b, "-=": lambda a, b: a - b, "*=": lambda a, b: a * b}
    operations |= {"at least": amounts.larger, "at most": amounts.smaller}
    for stage in ("add", "multiply", "floor", "ceiling"):
        for _, holds, operator, operand in staged.get(stage, []):
            term = z3.If(holds, operations[operator](term, one(operand).term), term)
    roundings: list[tuple[str, Term, Value]] = [
        (rule, holds, One((amounts.rounded(term, direction, one(step).term),)))
        for rule, holds, direction, step in staged.get("round", [])
    ]
    term = one(_first_result(run, frame, value, roundings, One((term,)))).term
    return One((amounts.fitted(ty.present(value.type), term),), one(result).present)


def _first_result(
    run: Run, frame: Frame, value: rs.Value, results: list[tuple[str, Term, Value]], otherwise: Value
) -> Value:
    """The first result that holds. Any later one that holds and differs is a conflict."""
    for _, holds, result in reversed(results):
        otherwise = choose(value.type, holds, result, otherwise)
    for rule, holds, result in results[1:]:
        differs = z3.Not(equal(value.type, result, otherwise))
        run.add_hazard(
            Hazard("conflict", (rule,), f"differ from another rule on `{value.name}`"), frame, every(holds, differs)
        )
    return otherwise


def look_up(run: Run, frame: Frame, table: rs.Table, shifts: Sequence[Term | None]) -> Value:
    positions = []
    for axis, shift in zip(table.axes, shifts, strict=True):
        tests = [run.test(frame, heading.test) for heading in axis.headings]
        if tests[-1] is not TRUE:
            run.add_hazard(Hazard("gap", (table.name,), "leave a case undefined"), frame, z3.Not(some(*tests)))
        position = z3.IntVal(len(tests) - 1)
        for index in reversed(range(len(tests) - 1)):
            position = z3.If(tests[index], index, position)
        positions.append(
            position if shift is None else amounts.fitted(ty.Number(low=0, high=len(tests) - 1), position + shift)
        )
    result: Value | None = None
    for row, cells in enumerate(table.cells):
        for column, cell in enumerate(cells):
            is_here = every(*(position == index for position, index in zip(positions, (row, column), strict=False)))
            found = run.evaluate(frame.given(is_here), cell)
            result = found if result is None else choose(table.type, is_here, found, result)
    assert result
    return result
