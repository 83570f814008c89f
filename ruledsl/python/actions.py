"""The grounds for refusing an action, and what it pays."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid
from ruledsl.model.ruleset import END_PHASE, END_TURN, Cost, Event
from ruledsl.model.walk import find
from ruledsl.python import queries
from ruledsl.python.contests import Contest
from ruledsl.python.context import Context
from ruledsl.python.events import performing, variables_of
from ruledsl.python.expressions import emit, negate, value
from ruledsl.python.frames import Code, Frame, Level, indented, method
from ruledsl.python.naming import string, tuple_of
from ruledsl.python.statements import change

GATHERING = ["grounds: list[_Ground]", "doubts: list[tuple[_Test, _Ground]]"]


def can_be_refused(action: Event) -> bool:
    return bool(action.during or action.limits or action.costs or action.bans)


def grounds_name(context: Context, action: Event) -> str:
    return context.method(f"grounds against {action.name}")


def grounds_call(context: Context, action: Event, arguments: str = "") -> str:
    return f"self.{grounds_name(context, action)}({arguments})"


def taking(action: Event, frame: Frame) -> list[str]:
    """All that an action does, once its arguments have been checked."""
    return [*(_paying(frame, action) if can_be_refused(action) else ()), *performing(frame, action)]


def _paying(frame: Frame, action: Event) -> list[str]:
    context, variables = frame.context, variables_of(action)
    grounds = frame.names.private("grounds")
    lines = [
        f"if {grounds} := {grounds_call(context, action, frame.arguments(variables))}:",
        f"    raise _Refused({grounds})",
    ]
    payments = []
    for position, cost in enumerate(action.costs):
        amount = cost.amount
        if not isinstance(amount, ex.Constant):
            amount = ex.Variable(amount.type, f"cost {position + 1} to pay", "cost")
            frame = frame.bind(amount)
            lines.append(f"{frame.name(amount)} = {value(frame, cost.amount)}")
        operation = "add" if cost.remaining else "subtract"
        payments += change(frame, st.Change(cost.payer, cost.purse, operation, amount))
    for position, limit in enumerate(action.limits):
        until = f"self._until({limit.span}, {context.ruleset.clock.ticks(limit.period)})" if limit.period else "0"
        lines.append(
            f"self._use({frame.cited}, {position}, {value(frame, limit.holder) if limit.holder else None}, {until})"
        )
    return lines + payments


class _Grounds:
    """The lines that gather an action's grounds. A test that may ask, or fail, is only a doubt to be weighed."""

    def __init__(self, frame: Frame) -> None:
        self.grounds, self.doubts = frame.names.private("grounds"), frame.names.private("doubts")
        self.has_doubts = False

    def add(self, test: str, ground: str, *, doubt: str | None = None) -> list[str]:
        if doubt:
            self.has_doubts = True
            return [f"{self.doubts}.append(({doubt}, {ground}))"]
        line = f"{self.grounds}.append({ground})"
        return [line] if test == "True" else [f"if {test}:", f"    {line}"]

    def around(self, lines: list[str]) -> list[str]:
        if not self.has_doubts:
            return [f"{self.grounds}: list[_Ground] = []", *lines, f"return {self.grounds}"]
        opening = [f"{self.grounds}: list[_Ground] = []", f"{self.doubts}: list[tuple[_Test, _Ground]] = []"]
        return [*opening, *lines, f"return self._weigh({self.grounds}, {self.doubts})"]


def grounds_methods(context: Context, action: Event) -> Iterator[str]:
    variables = variables_of(action)
    frame = Frame.open(context, action.name, variables)
    found, lines = _Grounds(frame), []

    def own(part: str, index: int) -> str:
        return tuple_of([frame.cited, string(context.phrases.requirements[action.name, part, index]), "()"])

    if action.during:
        lines += found.add(negate(in_its_phase(action)).text, own("during", 0))
    for index, limit in enumerate(action.limits):
        holder = value(frame, limit.holder) if limit.holder else None
        test = f"len(self._used({frame.cited}, {index}, {holder})) >= {limit.times}"
        doubt = f"lambda: {test}" if context.is_doubtful(limit.holder) else None
        lines += found.add(test, own("limit", index), doubt=doubt)
    contest = Contest(context, "ban", action.name, variables, action.bans)
    for index, case in enumerate(action.bans):
        if isinstance(case.outcome, Forbid):
            lines += _ban(evolve(frame, rule=case.rule), found, contest, index, case.outcome.over)
    for index, cost in enumerate(action.costs):
        test = value(frame, too_dear(cost))
        is_simple = all(
            isinstance(part, ex.Constant | ex.Variable | ex.Read | ex.Compare)
            for part in find(too_dear(cost), ex.Typed)
        )
        lines += found.add(test, own("cost", index), doubt=None if is_simple else f"lambda: {test}")
    name = grounds_name(context, action)
    if action.name in (END_PHASE, END_TURN):  # these are weighed together with each other, and with duties
        yield method(name, GATHERING, "None", "", lines)
    else:
        yield method(name, frame.signature(variables), "list[_Ground]", "", found.around(lines))
    yield from contest.methods()


def in_its_phase(action: Event) -> Code:
    first, *others = map(string, action.during)
    return Code(f"self.phase in {tuple_of([first, *others])}" if others else f"self.phase == {first}", Level.COMPARISON)


def too_dear(cost: Cost) -> ex.Expression:
    if cost.remaining:
        return ex.Compare(ty.YES_NO, cost.remaining, "<", cost.amount)
    type = cost.purse.type
    assert isinstance(type, ty.Number)
    purse: ex.Expression = ex.Read(type, cost.payer, cost.purse)
    if type.low:
        purse = ex.Arithmetic(type, purse, "-", ex.Constant(type, type.low))
    return ex.Compare(ty.YES_NO, purse, "<", cost.amount)


def _ban(frame: Frame, found: _Grounds, contest: Contest, index: int, over: ex.Query | None) -> list[str]:
    if not over:
        test = contest.call(frame, index)
        return found.add(
            test, f'({frame.cited}, "", ())', doubt=f"lambda: {test}" if contest.is_doubtful(index) else None
        )
    inner = frame.bind(over.variable)
    each, test = inner.name(over.variable), contest.call(inner, index)
    context, source, doubt = frame.context, value(frame, over), None
    start = over if over.rank else over.source
    if context.asks(start):  # the range itself is not known without asking
        whole = f"lambda: self._some({source}, lambda {each}: {test})"
        return found.add(test, f'({frame.cited}, "", ())', doubt=whole)
    if is_unsure := not over.rank and context.is_doubtful(over.condition):
        source, condition = queries.candidates(emit, frame, over)
        test = f"self._all(lambda: {value(inner, condition) if condition else True}, lambda: {test})"
    if context.may_fail(start):
        source, found.has_doubts = f'self._range(lambda: {source}, {found.doubts}, ({frame.cited}, "", ()))', True
    if is_unsure or contest.is_doubtful(index):
        doubt = f"partial(lambda {each}: {test}, {each})"
    return [f"for {each} in {source}:", *indented(found.add(test, f'({frame.cited}, "", ({each},))', doubt=doubt))]
