"""Taint analysis: which changes depend on a request, its arguments or its dice. These are said to *steer* them.

    action plot (general: general, bold: yes or no):
      if bold -> general's army's plan = attack            `bold` steers the `plan` of a piece that is no argument

Something steers a change if it affects whether it is made, to which piece, by how much or for how long. That is
tracked through `let`, the arguments of events, conditions, and attributes that the action both changes and reads.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from attrs import Factory, define, evolve, frozen

from ruledsl.ir.effects import Effects
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case, React
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import find


@frozen
class Write:
    """`attribute` is empty if a piece is created, is removed or wins. `argument` is the index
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
    is_steered: bool = False  # whether reaching this point depends on the source
    taints_inputs: bool = False  # whether dice, facts and choices are the source

    def argument(self, piece: ex.Expression) -> int | None:
        while isinstance(piece, ex.Narrow | ex.Require):
            piece = piece.subject
        return dict(self.arguments).get(piece.name) if isinstance(piece, ex.Variable) else None

    def binding(self, name: str, place: int | None, *, is_tainted: bool) -> _Context:
        others = {each for each in self.arguments if each[0] != name}
        return evolve(
            self,
            tainted=self.tainted | {name} if is_tainted else self.tainted - {name},
            arguments=frozenset(others if place is None else {*others, (name, place)}),
        )


def _entry(action: Event, tainted: list[str]) -> _Context:
    places = frozenset((each.name, place) for place, each in enumerate(action.parameters))
    return _Context(frozenset(tainted), places)


def of_request(effects: Effects, action: Event) -> set[Write]:
    """Every change that the action can make."""
    context = evolve(_entry(action, []), is_steered=True)
    return _Tracer(effects).run(lambda tracer: tracer.action(action, context))


def of_arguments(effects: Effects, action: Event) -> set[Write]:
    """What its arguments steer, except the first, which is the actor."""
    context = _entry(action, [each.name for each in action.parameters[1:]])
    return _Tracer(effects).run(lambda tracer: tracer.action(action, context))


def of_rolls(effects: Effects, action: Event, steps: int) -> set[Write]:
    """What is steered by the dice of its first `steps`, or by the answers among them, which those dice could reveal."""

    def trace(tracer: _Tracer) -> None:
        context = tracer.steps(action.body[:steps], evolve(_entry(action, []), taints_inputs=True))
        tracer.steps(action.body[steps:], evolve(context, taints_inputs=False))
        tracer.reactions(action, _entry(action, []))

    return _Tracer(effects).run(trace)


@define
class _Tracer:
    effects: Effects
    _writes: set[Write] = Factory(set)
    _tainted: set[str] = Factory(set)  # what footprints read: attributes, and which pieces are in play
    _seen: set[tuple[str, _Context]] = Factory(set)

    def run(self, trace: Callable[[_Tracer], None]) -> set[Write]:
        """A step may read what a later one taints, in a loop, so this iterates to a fixed point."""
        known = -1
        while len(self._tainted) > known:
            known = len(self._tainted)
            self._seen.clear()
            trace(self)
        return self._writes

    def action(self, action: Event, context: _Context) -> None:
        for cost in action.costs:
            if context.is_steered or _mentions_taint(context, (cost.amount, cost.payer)):
                self._write(cost.payer, cost.purse.name, context)
        self._event(action, context)

    def reactions(self, event: Event, context: _Context) -> None:
        for case in event.reactions:
            inner = self._guarded(context, _conditions(event, case))
            if isinstance(case.outcome, React):
                self.steps(case.outcome.body, inner)
            elif isinstance(case.outcome, Advance):
                track, target = self.effects.ruleset.tracks[case.rule], event.parameters[0].variable
                counter = ex.Read(track.counter.type, target, track.counter)
                inner = self._guarded(inner, (counter, event.parameters[1].variable))
                if inner.is_steered:
                    self._write(evolve(target, type=track.subject.type), track.counter.name, inner)
                inner = inner.binding(track.subject.name, inner.argument(target), is_tainted=False)
                for _, body in track.steps:
                    self.steps(body, inner)

    def steps(self, body: st.Body, context: _Context) -> _Context:
        for step in body:
            match step:
                case st.Let():
                    is_tainted = self._depends(context, step.value)
                    context = context.binding(step.variable.name, context.argument(step.value), is_tainted=is_tainted)
                case st.Change():
                    if self._guarded(context, step).is_steered:
                        self._write(step.subject, step.attribute.name, context, context.argument(step.value))
                case st.Create():
                    if self._guarded(context, step).is_steered:
                        self._pieces_change(step, (step.kind,))
                        for each, value in step.settings:
                            self._writes.add(Write((step.kind,), each.name, None, context.argument(value)))
                case st.Remove(subject=piece) | st.Win(winner=piece):
                    if self._guarded(context, step).is_steered:
                        # A viewer who is told of the action sees its arguments, and so sees them go, or win.
                        is_not_argument = piece and context.argument(piece) is None
                        self._pieces_change(step, ty.kinds_in(piece.type) if piece and is_not_argument else ())
                case st.Raise():
                    self._raised(step.event, step.arguments, context)
                    if step.result:  # it may depend on anything that the event reads, rolls or asks
                        is_tainted = context.taints_inputs or self._depends(context, step)
                        context = context.binding(step.result.name, None, is_tainted=is_tainted)
                case st.Tally():
                    pass
                case st.Shuffle():
                    self.steps(step.steps, context)
                case st.Offer():
                    inner = evolve(context, is_steered=True) if context.taints_inputs else self._guarded(context, step)
                    if inner.is_steered:
                        for cost in self.effects.ruleset.events[step.action].costs:
                            self._write(cost.payer, cost.purse.name, evolve(inner, arguments=frozenset()))
                    self._raised(step.action, step.arguments, inner)
                case st.End():
                    if self._guarded(context, step).is_steered:
                        inner = evolve(context, is_steered=True, tainted=frozenset(), arguments=frozenset())
                        for moment in (each for each in self.effects.ruleset.events.values() if each.is_moment):
                            self._event(moment, inner)
                case st.Follow():
                    inner = evolve(self._guarded(context, step), tainted=frozenset(), arguments=frozenset())
                    self._event(self.effects.ruleset.events[step.way], inner)
                case st.Halt():
                    if context.is_steered:  # it decides which steps are taken
                        self._tainted.update(name for name, _ in self.effects.footprints.of(step).writes)
                case _:
                    test, bodies = _branches(step)
                    is_input = context.taints_inputs and isinstance(step, st.Pick | st.Choose)
                    inner = evolve(context, is_steered=True) if is_input else self._guarded(context, test)
                    if isinstance(step, st.ForEach | st.Pick):
                        inner = inner.binding(step.query.variable.name, None, is_tainted=False)
                    for nested in bodies:
                        self.steps(nested, inner)
        return context

    def _event(self, event: Event, context: _Context) -> None:
        if (event.name, context) not in self._seen:
            self._seen.add((event.name, context))
            self.steps(event.body, context)
            self.reactions(event, context)

    def _raised(self, name: str, arguments: tuple[ex.Expression, ...], context: _Context) -> None:
        event, inner = self.effects.ruleset.events[name], evolve(context, tainted=frozenset(), arguments=frozenset())
        for parameter, value in zip(event.parameters, arguments, strict=True):
            inner = inner.binding(parameter.name, context.argument(value), is_tainted=self._depends(context, value))
        self._event(event, inner)

    def _depends(self, context: _Context, node: object) -> bool:
        if context.is_steered:
            return False  # every change here is steered already
        footprint = self.effects.footprints.of(node)
        is_input = context.taints_inputs and (footprint.rolls or footprint.asks)
        return is_input or _mentions_taint(context, node) or not self._tainted.isdisjoint(footprint.reads)

    def _guarded(self, context: _Context, test: object) -> _Context:
        return evolve(context, is_steered=True) if self._depends(context, test) else context

    def _write(self, piece: ex.Expression, attribute: str, context: _Context, referent: int | None = None) -> None:
        if isinstance(site := ty.single(piece.type), ty.Site):  # a viewer has no sight of one that is an argument
            self._writes.add(Write((site.noun,), attribute))
        else:
            self._writes.add(Write(ty.kinds_in(piece.type), attribute, context.argument(piece), referent))
        self._tainted.add(attribute)

    def _pieces_change(self, step: st.Create | st.Remove | st.Win, kinds: tuple[str, ...]) -> None:
        self._writes.add(Write(kinds, ""))
        self._tainted.update(name for name, _ in self.effects.footprints.of(step).writes)
        self._tainted.update(each.name for each, _ in (step.settings if isinstance(step, st.Create) else ()))


def _mentions_taint(context: _Context, node: object) -> bool:
    return any(each.name in context.tainted for each in find(node, ex.Variable))


def _conditions(event: Event, case: Case) -> list[ex.Expression | None]:
    """The conditions that decide whether a reaction holds: its own and its rivals'."""
    rivals = list(case.beaten_by)
    for index in rivals:
        rivals += [each for each in event.reactions[index].beaten_by if each not in rivals]
    return [case.condition, *(event.reactions[index].condition for index in rivals)]


def _branches(
    step: st.If | st.ForEach | st.Pick | st.Repeat | st.Choose | st.Simultaneously,
) -> tuple[object, list[st.Body]]:
    """The expressions that decide which of its bodies run, and the bodies."""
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
