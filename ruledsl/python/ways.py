"""Loops over the ways of taking an action, for its list of moves and for duties.

Whatever must hold is tested as soon as its arguments are bound, and narrows the next loop where it can:

    forbid sail if ship is holed                              for ship in self._actors(Ship, actor):
    forbid sail unless distance(ship, goal) <= 2 hexes            if not ship.holed:
                                                                      for goal in _GRID.around(ship.location, 2): ...

This only saves work. Each way that is left still meets all the grounds against the action.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from ruledsl.checker.events import is_finite
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Must
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.model.walk import find
from ruledsl.python import queries
from ruledsl.python.actions import GATHERING, can_be_refused, grounds_call, in_its_phase, too_dear
from ruledsl.python.contests import Contest
from ruledsl.python.context import Context
from ruledsl.python.events import variables_of
from ruledsl.python.expressions import emit, value
from ruledsl.python.frames import Frame, indented, method
from ruledsl.python.naming import tuple_of


def can_be_listed(action: Event) -> bool:
    return all(is_finite(ty.present(each.type)) or each.default for each in action.parameters)


def ways_name(context: Context, action: Event) -> str:
    return context.method(f"ways to {action.name}")


def ways_method(context: Context, action: Event) -> str:
    frame = Frame.open(context, action.name, ())
    actor = frame.names.private("actor")
    tried = [each.variable for each in action.parameters if is_finite(ty.present(each.type))]
    fixed = {each.name: each.default for each in action.parameters if each.variable not in tried}

    def way(inner: Frame) -> list[str]:
        given = (
            context.literal(default.value) if (default := fixed.get(each.name)) else inner.name(each.variable)
            for each in action.parameters
        )
        return [f"yield {tuple_of(given)}"]

    harmless = (test for test in _necessary(action) if context.is_harmless(test, may_explain=True))
    tests = [test for test in harmless if not _names(test) & fixed.keys()]
    has_actor = bool(action.parameters) and isinstance(ty.present(action.parameters[0].type), ty.Piece)
    lines = _in_phase(action, _loops(frame, tried, tests, way, actor if has_actor else None))
    lines = lines if has_actor else [f"if {actor} is None:", *indented(lines)]
    return method(ways_name(context, action), [f"{actor}: Piece | None"], "Iterator[tuple[object, ...]]", "", lines)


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
            tests = [f"lambda: {contest.call(own, index)}"]
            tests += [f"lambda: not {grounds_call(context, action, own.arguments(variables))}"] * can_be_refused(action)
            name = context.method(f"{case.rule} is owed", action.name, index)
            yield method(name, own.signature(variables), "bool", "", [f"return self._all({', '.join(tests)})"])
            needed = list(filter(context.is_harmless, [*ex.parts("and", case.condition), *_necessary(action)]))
            loops = _loops(evolve(frame, rule=case.rule), variables, needed, _doubting(name, variables))
            lines += _in_phase(action, loops)
    yield method(context.method("duties"), GATHERING[1:], "None", "Adds what may keep the phase from ending.", lines)


def _doubting(owed: str, variables: Sequence[ex.Variable]) -> Callable[[Frame], list[str]]:
    def doubt(frame: Frame) -> list[str]:
        test = f"partial({', '.join([f'self.{owed}', *map(frame.name, variables)])})"
        actor = tuple_of(frame.name(each) for each in variables[:1] if isinstance(each.type, ty.Piece))
        return [f'doubts.append(({test}, ({frame.cited}, "", {actor})))']

    return doubt


def _in_phase(action: Event, lines: list[str]) -> list[str]:
    return [f"if {in_its_phase(action).text}:", *indented(lines)] if action.during else lines


def _necessary(action: Event) -> list[ex.Expression]:
    """What holds whenever the action is allowed, by its costs and by the bans that have no exception."""
    if action.name in (END_PHASE, END_TURN):  # a turn's bans are weighed only in its last phase
        return []
    bans = [case.condition for case in action.bans if case.outcome == Forbid() and not case.beaten_by]
    refusals = (part for test in (*bans, *map(too_dear, action.costs)) for part in ex.parts("or", test))
    return [part for test in refusals for part in ex.parts("and", ex.negation(test))]


def _names(test: ex.Expression) -> set[str]:
    return {each.name for each in find(test, ex.Variable)}


def _loops(
    frame: Frame,
    variables: Sequence[ex.Variable],
    tests: Sequence[ex.Expression],
    innermost: Callable[[Frame], list[str]],
    actor: str | None = None,
) -> list[str]:
    left = sorted(tests, key=lambda test: bool(find(test, ex.Consult) or find(test, ex.Query)))  # the cheapest first
    openings: list[str] = []
    for position, variable in enumerate(variables):
        unbound = {each.name for each in variables[position + 1 :]}
        condition = ex.joined("and", *(test for test in left if not _names(test) & unbound))
        left = [test for test in left if _names(test) & unbound]
        source = _domain(frame, variable.type, None if position else actor)
        if (position or not actor) and _can_be_queried(variable.type):
            query = ex.Query(ty.Several(variable.type), variable, None, condition)
            source, condition = queries.candidates(emit, frame, query)
        frame = frame.bind(variable)
        openings.append(f"for {frame.name(variable)} in {source}:")
        openings += [f"if {value(frame, condition)}:"] if condition else []
    lines = innermost(frame)
    for opening in reversed(openings):
        lines = [opening, *indented(lines)]
    return lines


def _can_be_queried(type: ty.Type) -> bool:
    return type == ty.Hex() or (isinstance(type, ty.Piece) and len(type.kinds) == 1)


def _domain(frame: Frame, type: ty.Type, actor: str | None) -> str:
    context = frame.context
    match type:
        case ty.Maybe():
            return f"[{f'*[None] * ({actor} is None)' if actor else 'None'}, *{_domain(frame, type.inner, actor)}]"
        case ty.Piece():
            topmost = context.ruleset.kinds.topmost(type.kinds)
            call = f"self._actors({{}}, {actor})" if actor else "self._every({})"
            return " + ".join(call.format(context.classes[kind]) for kind in type.kinds if kind in topmost)
        case ty.Number():
            return f"range({f'{type.low}, ' if type.low else ''}{(type.high or 0) + 1})"
        case ty.YesNo():
            return "(True, False)"
    return f"{context.shape(type)}.{'places' if type == ty.Hex() else 'members'}"
