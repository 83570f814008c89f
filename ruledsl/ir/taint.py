"""Which changes a request, its arguments or its dice can steer.

    action plot (general: general, bold: yes or no):
      if bold -> general's army's plan = attack            `bold` steers the `plan` of a piece that is no argument

Something steers a change if it has a say in whether it is made, to which piece, by how much or for how long. That is
followed through `let`, the arguments of events, conditions, and attributes that the action both changes and reads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from attrs import Factory, define, evolve, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case, React
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import find


@frozen
class Write:
    """`attribute` is empty for a piece's coming into play or leaving it, or for its winning. `argument` is the place
    of the piece among the action's arguments, if it is one, and `referent` that of the value that is written."""

    kinds: tuple[str, ...]
    attribute: str
    argument: int | None = None
    referent: int | None = None


@frozen
class _Context:
    """`tainted` has the variables that depend on the source, and `arguments` those that hold an argument's piece."""

    tainted: frozenset[str]
    arguments: frozenset[tuple[str, int]]
    is_steered: bool = False  # whether the source has had a say in getting here
    taints_inputs: bool = False  # whether dice, facts and choices are the source

    def argument(self, piece: ex.Expression) -> int | None:
        while isinstance(piece, ex.Narrow | ex.Require):
            piece = piece.subject
        return dict(self.arguments).get(piece.name) if isinstance(piece, ex.Variable) else None

    def naming(self, name: str, place: int | None, *, is_tainted: bool) -> _Context:
        others = {each for each in self.arguments if each[0] != name}
        return evolve(
            self,
            tainted=self.tainted | {name} if is_tainted else self.tainted - {name},
            arguments=frozenset(others if place is None else {*others, (name, place)}),
        )


def _opening(action: Event, tainted: list[str]) -> _Context:
    places = frozenset((each.name, place) for place, each in enumerate(action.parameters))
    return _Context(frozenset(tainted), places)


def of_request(ruleset: Ruleset, footprints: Footprints, action: Event) -> set[Write]:
    """All that the action can change."""
    context = evolve(_opening(action, []), is_steered=True)
    return _Tracer(ruleset, footprints).run(lambda tracer: tracer.action(action, context))


def of_arguments(ruleset: Ruleset, footprints: Footprints, action: Event) -> set[Write]:
    """What its arguments steer, but for the first, which is who acts."""
    context = _opening(action, [each.name for each in action.parameters[1:]])
    return _Tracer(ruleset, footprints).run(lambda tracer: tracer.action(action, context))


def of_rolls(ruleset: Ruleset, footprints: Footprints, action: Event, steps: int) -> set[Write]:
    """What is steered by the dice of its first `steps`, or by the answers among them, which those dice could betray."""

    def trace(tracer: _Tracer) -> None:
        context = tracer.steps(action.body[:steps], evolve(_opening(action, []), taints_inputs=True))
        tracer.steps(action.body[steps:], evolve(context, taints_inputs=False))
        tracer.reactions(action, _opening(action, []))

    return _Tracer(ruleset, footprints).run(trace)


@define
class _Tracer:
    ruleset: Ruleset
    footprints: Footprints
    _writes: set[Write] = Factory(set)
    _tainted: set[str] = Factory(set)  # what footprints read: attributes, and which pieces are in play
    _seen: set[tuple[str, _Context]] = Factory(set)

    def run(self, trace: Callable[[_Tracer], None]) -> set[Write]:
        """A step may read what a later one taints, in a loop, so this goes round until nothing more is tainted."""
        known = -1
        while len(self._tainted) > known:
            known = len(self._tainted)
            self._seen.clear()
            trace(self)
        return self._writes

    def action(self, action: Event, context: _Context) -> None:
        for cost in action.costs:
            if context.is_steered or _names(context, (cost.amount, cost.payer)):
                self._write(cost.payer, cost.purse.name, context)
        self._event(action, context)

    def reactions(self, event: Event, context: _Context) -> None:
        for case in event.reactions:
            inner = self._under(context, _conditions(event, case))
            if isinstance(case.outcome, React):
                self.steps(case.outcome.body, inner)
            elif isinstance(case.outcome, Advance):
                track, target = self.ruleset.tracks[case.rule], event.parameters[0].variable
                counter = ex.Read(track.counter.type, target, track.counter)
                inner = self._under(inner, (counter, event.parameters[1].variable))
                if inner.is_steered:
                    self._write(evolve(target, type=track.subject.type), track.counter.name, inner)
                inner = inner.naming(track.subject.name, inner.argument(target), is_tainted=False)
                for _, body in track.steps:
                    self.steps(body, inner)

    def steps(self, body: st.Body, context: _Context) -> _Context:
        for step in body:
            match step:
                case st.Let():
                    is_tainted = self._depends(context, step.value)
                    context = context.naming(step.variable.name, context.argument(step.value), is_tainted=is_tainted)
                case st.Change():
                    if self._under(context, step).is_steered:
                        self._write(step.subject, step.attribute.name, context, context.argument(step.value))
                case st.Create():
                    if self._under(context, step).is_steered:
                        self._pieces_change(step, (step.kind,))
                        for each, value in step.settings:
                            self._writes.add(Write((step.kind,), each.name, None, context.argument(value)))
                case st.Remove(subject=piece) | st.Win(winner=piece):
                    if self._under(context, step).is_steered:
                        # A viewer who is told of the action sees its arguments, and so sees them go, or win.
                        is_found = piece and context.argument(piece) is None
                        self._pieces_change(step, ty.kinds_in(piece.type) if piece and is_found else ())
                case st.Raise():
                    self._raised(step, context)
                case _:
                    test, bodies = _branches(step)
                    is_input = context.taints_inputs and isinstance(step, st.Pick | st.Choose)
                    inner = evolve(context, is_steered=True) if is_input else self._under(context, test)
                    if isinstance(step, st.ForEach | st.Pick):
                        inner = inner.naming(step.query.variable.name, None, is_tainted=False)
                    for nested in bodies:
                        self.steps(nested, inner)
        return context

    def _event(self, event: Event, context: _Context) -> None:
        if (event.name, context) not in self._seen:
            self._seen.add((event.name, context))
            self.steps(event.body, context)
            self.reactions(event, context)

    def _raised(self, step: st.Raise, context: _Context) -> None:
        event, inner = self.ruleset.events[step.event], evolve(context, tainted=frozenset(), arguments=frozenset())
        for parameter, value in zip(event.parameters, step.arguments, strict=True):
            inner = inner.naming(parameter.name, context.argument(value), is_tainted=self._depends(context, value))
        self._event(event, inner)

    def _depends(self, context: _Context, node: object) -> bool:
        if context.is_steered:
            return False  # all that is done here counts already
        footprint = self.footprints.of(node)
        is_input = context.taints_inputs and (footprint.rolls or footprint.asks)
        return is_input or _names(context, node) or not self._tainted.isdisjoint(footprint.reads)

    def _under(self, context: _Context, test: object) -> _Context:
        return evolve(context, is_steered=True) if self._depends(context, test) else context

    def _write(self, piece: ex.Expression, attribute: str, context: _Context, referent: int | None = None) -> None:
        self._writes.add(Write(ty.kinds_in(piece.type), attribute, context.argument(piece), referent))
        self._tainted.add(attribute)

    def _pieces_change(self, step: st.Create | st.Remove | st.Win, kinds: tuple[str, ...]) -> None:
        self._writes.add(Write(kinds, ""))
        self._tainted.update(name for name, _ in self.footprints.of(step).writes)
        self._tainted.update(each.name for each, _ in (step.settings if isinstance(step, st.Create) else ()))


def _names(context: _Context, node: object) -> bool:
    return any(each.name in context.tainted for each in find(node, ex.Variable))


def _conditions(event: Event, case: Case) -> list[ex.Expression | None]:
    """All that decide whether a reaction holds."""
    rivals = list(case.beaten_by)
    for index in rivals:
        rivals += [each for each in event.reactions[index].beaten_by if each not in rivals]
    return [case.condition, *(event.reactions[index].condition for index in rivals)]


def _branches(
    step: st.If | st.ForEach | st.Pick | st.Repeat | st.Choose | st.Simultaneously,
) -> tuple[object, list[st.Body]]:
    """What decides which of its bodies run, and those."""
    match step:
        case st.If():
            return step.condition, [step.then, step.otherwise]
        case st.ForEach():
            return step.query, [step.body]
        case st.Pick():
            return (step.chooser, step.query), [step.body, step.otherwise]
        case st.Repeat():
            return (step.times, step.until), [step.body]
        case st.Choose():
            return [step.chooser, *(each.condition for each in step.options)], [each.body for each in step.options]
        case st.Simultaneously():
            return None, [step.body]
    assert_never(step)
