"""Lowers events, their reactions, and tracks."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.cases import Cases
from ruledsl.ir.lowering.expressions import condition, value
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.ir.lowering.statements import block, deferrable
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Cancel, React
from ruledsl.model.ruleset import Event, Track
from ruledsl.runtime.control import _Control
from ruledsl.runtime.engine import _Engine
from ruledsl.runtime.lifecycle import _Removal
from ruledsl.runtime.store import _Store


def _cases(scope: Scope, event: Event) -> Cases:
    return Cases(scope, "when", event.name, variables_of(event.parameters), event.reactions)


def happening(scope: Scope, event: Event) -> ir.Body:
    """The event's body, and then its reactions."""
    body = (*block(scope, event.body), *_reactions(scope, event))
    if event.name in scope.effects.footprints.of((event.body, event.reactions)).raises:
        return (ir.Within(ir.call(_Control._nested, scope.cited), body),)
    return body


def event_functions(outer: Scope, event: Event) -> Iterator[ir.Function]:
    name = event.name
    if event.is_way and not any(isinstance(e, st.Follow) and e.way == name for e in outer.effects.statements):
        return
    if event.advances or not event.is_action:  # no rule raises any other action
        scope, parameters = outer.enter(name, variables_of(event.parameters))
        idle = logic.when(ir.Compare(parameters[1], "<", ir.Const(1)), ir.Exit("return")) if event.advances else ()
        body: ir.Body = (*idle, *([] if _is_quiet(event) else [_told(scope, event)]))
        if event.result and event.result.default:
            scope, result = scope.bind(event.result.variable)
            start = ir.Assign(result, value(scope, event.result.default), declares=True)
            body += (start, *happening(scope, event), ir.Exit("return", result))
        else:
            body += happening(scope, event)
        is_cited = name in scope.phrases.citations
        type = event.result.type if event.result else None
        yield ir.Function(ir.Key("event", name), f"on {name}", name, parameters, type, body, quotes_rule=is_cited)
    cases = _cases(outer, event)
    yield from cases.functions()
    yield from (_reaction(cases, index) for index in _acting(event))


def _is_quiet(event: Event) -> bool:
    """A step that only moves something is told by its route, unless a rule reacts to it."""
    moves = (isinstance(step, st.Change) and ty.present(step.attribute.type) == ty.Space() for step in event.body)
    return event.is_way and all(moves)


def _told(scope: Scope, event: Event) -> ir.Log:
    return ir.Log("event", (scope.cited, *scope.arguments(variables_of(event.parameters))))


def _acting(event: Event) -> list[int]:
    return [index for index, case in enumerate(event.reactions) if not isinstance(case.outcome, Cancel)]


def _reactions(scope: Scope, event: Event) -> ir.Body:
    """All the conditions are read before any reaction runs, but for those that nothing can change. A scenario's forces
    arrive before that."""
    cases, acting = _cases(scope, event), _acting(event)
    tests = {index: cases.holds(scope, index) for index in acting}
    body: list[ir.Statement] = []
    for index in [each for each in acting if scope.ruleset.scenario(event.reactions[each].rule)]:
        body += logic.when(tests.pop(index), ir.do(ir.Key("reaction", event.name, index)))
        acting.remove(index)
    for index in acting:
        if (acting[1:] or _is_quiet(event)) and not cases.is_inline(index):
            holds = ir.Local(f"{event.reactions[index].rule} holds", ty.YES_NO)
            body.append(ir.Assign(holds, tests[index]))
            tests[index] = holds
    if acting and _is_quiet(event):
        body += logic.when(logic.joined("or", *tests.values()), _told(scope, event))
    for pair in event.clashes:
        conflict = ir.call(_Control._order_conflict, scope.cited, *(ir.Const(event.reactions[e].rule) for e in pair))
        body += logic.when(logic.joined("and", *(tests[index] for index in pair)), ir.Exit("raise", conflict))
    arguments = scope.arguments(cases.parameters)
    tracks: list[tuple[ir.Expression, ir.Body]] = []  # a piece has only one of the tracks that share an action
    for index in acting:
        key, is_track = ir.Key("reaction", event.name, index), isinstance(event.reactions[index].outcome, Advance)
        call = deferrable(scope, 1, key, *arguments) if is_track else ir.do(key, *arguments)
        if is_track and tests[index] != ir.TRUE:
            tracks.append((tests[index], (call,)))
        else:
            body += [*logic.first_of(tracks), *logic.when(tests[index], call)]
            tracks = []
    return (*body, *logic.first_of(tracks))


def _reaction(cases: Cases, index: int) -> ir.Function:
    """An argument's kind and presence cannot have changed since the condition was read."""
    case, variables = cases.cases[index], cases.parameters
    if test := cases.kind_test(index):
        variables = tuple(evolve(e, type=ty.present(test.type)) if e.name == _name(test) else e for e in variables)
    scope, parameters = cases.scope.enter(case.rule, variables)
    shown = dict.fromkeys(() if test else logic.guards_shown(condition(scope, case.condition)))
    assumed = [ir.Assume(guard) for guard in shown if logic.subject_of(guard) in parameters]
    if isinstance(case.outcome, React):
        steps = block(scope, case.outcome.body)
    else:
        steps = _track(scope, scope.ruleset.tracks[case.rule], *parameters[:2])
    key, body = ir.Key("reaction", cases.subject, index), (*assumed, ir.Log("rule", (scope.cited,)), *steps)
    return ir.Function(key, case.rule, case.rule, parameters, None, body, quotes_rule=True)


def _name(test: ex.Narrow) -> str:
    assert isinstance(test.subject, ex.Variable)
    return test.subject.name


def _track(scope: Scope, track: Track, piece: ir.Local, count: ir.Local) -> ir.Body:
    """The counter moves one at a time, and is read afresh each time, since a step may itself advance it."""
    counter, reached = track.counter.name, ir.Local("reached", ty.WHOLE)
    tests: list[ir.Expression] = [count, ir.Compare(ir.Get(piece, counter), "<", ir.Const(track.last))]
    body: list[ir.Statement] = [
        ir.Assign(count, ir.Arithmetic(count, "-", ir.Const(1))),
        ir.Assign(reached, ir.call(_Store._advance, piece, ir.Symbol("slot", counter), scope.cited)),
    ]
    if any(name == counter for name, _ in scope.effects.footprints.of(track.steps).writes):
        body.append(ir.do(_Engine._count_repetition, scope.cited))
    body += logic.first_of(
        [(ir.Compare(reached, "==", ir.Const(at)), block(scope, steps)) for at, steps in track.steps]
    )
    tests += [ir.call(_Removal._unless_removed, piece)] * scope.does(st.Remove)
    return (ir.While(ir.Logic("and", tuple(tests)), track.last, tuple(body)),)
