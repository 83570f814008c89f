"""Actions as methods: the typed call, the grounds for refusing it, and what it pays."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Must
from ruledsl.model.ruleset import END_PHASE, END_TURN, Cost, Event
from ruledsl.model.walk import find, walk
from ruledsl.resolver import queries
from ruledsl.resolver.contests import Contest
from ruledsl.resolver.context import Context
from ruledsl.resolver.events import happening, variables_of
from ruledsl.resolver.expressions import emit, negate, value
from ruledsl.resolver.frames import Code, Frame, Level, indented, method
from ruledsl.resolver.naming import string, tuple_of
from ruledsl.resolver.statements import change

GATHERING = ["grounds: list[_Ground]", "doubts: list[tuple[_Test, _Ground]]"]
_SUPPLY = ["*", "dice: Dice = None", "answers: Answers = None"]


def can_be_refused(action: Event) -> bool:
    return bool(action.during or action.limits or action.costs or action.bans)


def grounds_call(context: Context, action: Event, arguments: str = "") -> str:
    return f"self.{context.method(f'grounds against {action.name}')}({arguments})"


def typed_call(context: Context, action: Event, name: str, body: str) -> str:
    """The public method, which checks its arguments and runs the method `body` as a transaction."""
    frame = Frame.open(context, action.name, variables_of(action))
    signature, taken = [], []
    for parameter in action.parameters:
        own = frame.name(parameter.variable)
        default = f" = {context.literal(parameter.default.value)}" if parameter.default else ""
        signature.append(f"{own}: {context.input_annotation(parameter.type)}{default}")
        taken.append(f"{context.shape(parameter.type)}.take({own}, {string(repr(parameter.name))}, self)")
    call = ", ".join([frame.cited, f"self.{body}", "dice", "answers", *taken])
    return method(name, [*signature, *_SUPPLY], "Result", context.caption(action.name), [f"return self._act({call})"])


def taking(context: Context, action: Event) -> str:
    return context.method(f"take {action.name}") if can_be_refused(action) else happening(context, action)


def taking_method(context: Context, action: Event) -> str:
    variables = variables_of(action)
    frame = Frame.open(context, action.name, variables)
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
        if cost.purse.name in context.lasting:
            given = [value(frame, cost.payer), string(context.slots[cost.purse.name]), string(operation)]
            payments.append(f"self._pay({', '.join([*given, value(frame, amount), frame.cited])})")
        else:
            payments += change(frame, st.Change(cost.payer, cost.purse, operation, amount))
    for position, limit in enumerate(action.limits):
        until = f"self._until({limit.span}, {context.ruleset.clock.ticks(limit.period)})" if limit.period else "0"
        lines.append(
            f"self._use({frame.cited}, {position}, {value(frame, limit.holder) if limit.holder else None}, {until})"
        )
    lines += [*payments, f"self.{happening(context, action)}({frame.arguments(variables)})"]
    return method(taking(context, action), frame.signature(variables), "None", "", lines)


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
        lines += found.add(negate(_in_its_phase(action)).text, own("during", 0))
    for index, limit in enumerate(action.limits):
        holder = value(frame, limit.holder) if limit.holder else None
        test = f"len(self._used({frame.cited}, {index}, {holder})) >= {limit.times}"
        lines += found.add(test, own("limit", index), doubt=f"lambda: {test}" if context.asks(limit.holder) else None)
    contest = Contest(context, "ban", action.name, variables, action.bans)
    for index, case in enumerate(action.bans):
        if isinstance(case.outcome, Forbid):
            lines += _ban(evolve(frame, rule=case.rule), found, contest, index, case.outcome.over)
    for index, cost in enumerate(action.costs):
        test = value(frame, _too_dear(cost))
        is_simple = all(
            isinstance(part, ex.Constant | ex.Variable | ex.Read | ex.Compare)
            for part in find(_too_dear(cost), ex.Typed)
        )
        lines += found.add(test, own("cost", index), doubt=None if is_simple else f"lambda: {test}")
    name = context.method(f"grounds against {action.name}")
    if action.name in (END_PHASE, END_TURN):  # these are weighed together with each other, and with duties
        yield method(name, GATHERING, "None", "", lines)
    else:
        yield method(name, frame.signature(variables), "list[_Ground]", "", found.around(lines))
    yield from contest.methods()


def _in_its_phase(action: Event) -> Code:
    first, *others = map(string, action.during)
    return Code(f"self.phase in {tuple_of([first, *others])}" if others else f"self.phase == {first}", Level.COMPARISON)


def _too_dear(cost: Cost) -> ex.Expression:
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
        return found.add(test, f'({frame.cited}, "", ())', doubt=f"lambda: {test}" if contest.asks(index) else None)
    inner = frame.bind(over.variable)
    each, test = inner.name(over.variable), contest.call(inner, index)
    source, doubt = value(frame, over), None
    if frame.context.asks(over if over.rank else over.source):  # the range itself is not known without asking
        whole = f"lambda: self._some({source}, lambda {each}: {test})"
        return found.add(test, f'({frame.cited}, "", ())', doubt=whole)
    if frame.context.asks(over.condition):
        source, condition = queries.candidates(emit, frame, over)
        test = f"self._all(lambda: {value(inner, condition) if condition else True}, lambda: {test})"
    if contest.asks(index) or frame.context.asks(over.condition):
        doubt = f"partial(lambda {each}: {test}, {each})"
    return [f"for {each} in {source}:", *indented(found.add(test, f'({frame.cited}, "", ({each},))', doubt=doubt))]


def duty_methods(context: Context, actions: list[Event]) -> Iterator[str]:
    """`_duties` tries every way of taking each action that must be taken."""
    lines: list[str] = []
    frame = Frame.open(context, "", ())
    frame.names.taken.add("doubts")
    for action in actions:
        variables = variables_of(action)
        contest = Contest(context, "duty", action.name, variables, action.duties)
        yield from contest.methods()
        for index, case in enumerate(action.duties):
            if not isinstance(case.outcome, Must):
                continue
            own = Frame.open(context, case.rule, variables)
            possible = [f"lambda: not {grounds_call(context, action, own.arguments(variables))}"] * can_be_refused(
                action
            )
            name = context.method(f"{case.rule} is owed", action.name, index)
            body = [f"return self._all({', '.join([f'lambda: {contest.call(own, index)}', *possible])})"]
            yield method(name, own.signature(variables), "bool", "", body)
            tries = _tries(evolve(frame, rule=case.rule), name, variables, ex.parts("and", case.condition), 0)
            lines += [f"if {_in_its_phase(action).text}:", *indented(tries)] if action.during else tries
    yield method(context.method("duties"), GATHERING[1:], "None", "Adds what may keep the phase from ending.", lines)


def _tries(
    frame: Frame, owed: str, variables: tuple[ex.Variable, ...], tests: tuple[ex.Expression, ...], bound: int
) -> list[str]:
    """Loops over the arguments from the one at `bound`, and tests each leading part of the condition early."""
    if bound == len(variables):
        test = f"partial({', '.join([f'self.{owed}', *map(frame.name, variables)])})"
        actor = tuple_of(frame.name(each) for each in variables[:1] if isinstance(each.type, ty.Piece))
        return [f'doubts.append(({test}, ({frame.cited}, "", {actor})))']
    context, variable = frame.context, variables[bound]
    inner, ready = frame.bind(variable), 0
    while (
        ready < len(tests)
        and not context.asks(tests[ready])
        and not any(part in variables[bound + 1 :] for part in walk(tests[ready]))
    ):
        ready += 1
    lines = _tries(inner, owed, variables, tests[ready:], bound + 1)
    if early := ex.joined("and", *tests[:ready]):
        lines = [f"if {value(inner, early)}:", *indented(lines)]
    return [f"for {inner.name(variable)} in {_domain(frame, variable.type)}:", *indented(lines)]


def _domain(frame: Frame, type: ty.Type) -> str:
    context = frame.context
    if isinstance(type, ty.Piece):
        return " + ".join(f"self._every({context.classes[kind]})" for kind in type.kinds)
    if isinstance(type, ty.Number):
        return f"{context.shape(type)}.choices()"
    return (
        "(True, False)" if type == ty.YES_NO else f"{context.shape(type)}.{'places' if type == ty.Hex() else 'members'}"
    )
