"""Events, their reactions, and tracks as methods."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Cancel, React
from ruledsl.model.ruleset import Event, Track
from ruledsl.python.contests import Contest
from ruledsl.python.context import Context
from ruledsl.python.expressions import emit
from ruledsl.python.frames import Frame, indented, method
from ruledsl.python.naming import snake, string, tuple_of
from ruledsl.python.statements import block, deferrable


def variables_of(event: Event) -> tuple[ex.Variable, ...]:
    return tuple(parameter.variable for parameter in event.parameters)


def _contest(context: Context, event: Event) -> Contest:
    return Contest(context, "when", event.name, variables_of(event), event.reactions)


def performing(frame: Frame, event: Event) -> list[str]:
    """The event's body, and then its reactions."""
    context = frame.context
    lines = [*block(frame, event.body), *_reactions(frame, event, _contest(context, event))]
    if event.name in context.footprints.of((event.body, event.reactions)).raises:
        return [f"with self._nested({frame.cited}):", *indented(lines)]
    return lines


def event_methods(context: Context, event: Event) -> Iterator[str]:
    if event.advances or not event.is_action:  # no rule raises any other action
        variables = variables_of(event)
        frame = Frame.open(context, event.name, variables)
        lines = [f"if {frame.name(variables[1])} < 1:", "    return"] if event.advances else []
        lines.append(f"self._log.append({tuple_of([string('event'), frame.cited, *map(frame.name, variables)])})")
        doc = context.caption(event.name) if event.name in context.phrases.citations else ""
        name = context.method(f"on {event.name}")
        yield method(name, frame.signature(variables), "None", doc, [*lines, *performing(frame, event)])
    contest = _contest(context, event)
    yield from contest.methods()
    for index, case in enumerate(event.reactions):
        if not isinstance(case.outcome, Cancel):
            yield _reaction(contest, event, index)


def _reaction_name(context: Context, event: Event, index: int) -> str:
    return context.method(event.reactions[index].rule, event.name, index)


def _reactions(frame: Frame, event: Event, contest: Contest) -> list[str]:
    """All the conditions are read before any reaction runs, but for those that nothing can change."""
    acting = [index for index, case in enumerate(event.reactions) if not isinstance(case.outcome, Cancel)]
    tests = {index: contest.call(frame, index) for index in acting}
    lines = []
    for index in acting if len(acting) > 1 else ():
        if not contest.always(index) and not contest.is_of_kinds(index):
            name = frame.names.private(snake(f"{event.reactions[index].rule} holds"))
            lines.append(f"{name} = {tests[index]}")
            tests[index] = name
    for pair in event.clashes:
        rules = ", ".join(string(event.reactions[index].rule) for index in pair)
        lines += _under(
            " and ".join(tests[index] for index in pair if tests[index] != "True"),
            f"raise self._disorder({frame.cited}, {rules})",
        )
    was_track = False
    for index in acting:
        name, arguments = _reaction_name(frame.context, event, index), frame.arguments(variables_of(event))
        is_track = isinstance(event.reactions[index].outcome, Advance)
        call = _under(tests[index], deferrable(frame, 1, name, arguments) if is_track else f"self.{name}({arguments})")
        # A piece has only one of the tracks that share an action.
        lines += [f"el{call[0]}", call[1]] if is_track and was_track and call[1:] else call
        was_track = is_track and bool(call[1:])
    return lines


def _under(test: str, line: str) -> list[str]:
    return [line] if test in ("", "True") else [f"if {test}:", f"    {line}"]


def _reaction(contest: Contest, event: Event, index: int) -> str:
    context, variables, case = contest.context, variables_of(event), event.reactions[index]
    frame = Frame.open(context, case.rule, variables)
    # An argument's kind cannot have changed since the condition was read. Saying so keeps the type checker informed.
    shown = emit(Frame.open(context, case.rule, variables), case.condition).shows if case.condition else ()
    lasting = [guard for guard in shown if "." not in guard and "_found" not in guard]
    lines = [f"assert {guard}" for guard in lasting]
    match case.condition:
        case ex.Present(subject=ex.Narrow(subject=ex.Variable() as tested) as narrowed) if contest.is_of_kinds(index):
            # The test stands round the call, so the signature can say it.
            own = evolve(tested, type=ty.present(narrowed.type))
            variables, lines = tuple(own if each.name == own.name else each for each in variables), []
    if isinstance(case.outcome, React):
        lines += [f'self._log.append(("rule", {frame.cited}))', *block(frame.knowing(lasting), case.outcome.body)]
    else:
        lines += _track(frame, context.ruleset.tracks[case.rule], frame.name(variables[1]))
    return method(
        _reaction_name(context, event, index), frame.signature(variables), "None", context.caption(case.rule), lines
    )


def _track(frame: Frame, track: Track, count: str) -> list[str]:
    """The counter moves one at a time, and is read afresh each time, since a step may itself advance it."""
    context = frame.context
    piece, slot = frame.name(track.subject), context.slots[track.counter.name]
    test = f"{count} and {piece}.{slot} < {track.last}"
    test += f" and self._unless_removed({piece})" if context.does(st.Remove) else ""
    reached = frame.names.private("reached")
    lines = [f"{count} -= 1", f"{reached} = self._advance({piece}, {string(slot)}, {frame.cited})"]
    if any(name == track.counter.name for name, _ in context.footprints.of(track.steps).writes):
        lines.append(f"self._toil({frame.cited})")
    for position, (at, body) in enumerate(track.steps):
        lines += [f"{'elif' if position else 'if'} {reached} == {at}:", *indented(block(frame, body))]
    return [f'self._log.append(("rule", {frame.cited}))', f"while {test}:", *indented(lines)]
