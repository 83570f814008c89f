"""Where an action's arguments, or its own rolls, end up.

    action sail (ship: ship, goal: hex):
      ship's location = goal                   `goal` flows into the `location` of the argument `ship`

A value flows through `let` and through the arguments of events. One that only decides whether a step is taken counts
for the action's own pieces, but not for the others: to find a hidden piece is not to tell what it holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import assert_never

from attrs import Factory, evolve

from ruledsl.classes import define, frozen
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, React
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import find


@frozen
class Write:
    """`attribute` is empty for a piece's coming into play. `is_given` says that the piece is an argument."""

    kinds: tuple[str, ...]
    attribute: str
    is_given: bool


@frozen
class _Place:
    """The variables that hold something of the source, and those that hold an argument's piece."""

    marked: frozenset[str]
    given: frozenset[str]
    is_decided: bool = False  # whether the source has had a say in getting here
    marks_rolls: bool = False

    def holds(self, node: object) -> bool:
        return any(each.name in self.marked for each in find(node, ex.Variable))

    def is_given(self, piece: ex.Expression) -> bool:
        while isinstance(piece, ex.Narrow | ex.Require):
            piece = piece.subject
        return isinstance(piece, ex.Variable) and piece.name in self.given

    def under(self, test: object) -> _Place:
        return evolve(self, is_decided=True) if self.holds(test) else self

    def naming(self, name: str, value: ex.Expression, *, is_marked: bool) -> _Place:
        marked, given = ({name} if holds else set() for holds in (is_marked, self.is_given(value)))
        return evolve(self, marked=self.marked - {name} | marked, given=self.given - {name} | given)


def of_arguments(ruleset: Ruleset, action: Event) -> set[Write]:
    """A piece that comes first is who acts, which is no secret of the action's."""
    names = [each.name for each in action.parameters]
    has_actor = bool(names) and isinstance(action.parameters[0].type, ty.Piece)
    place = _Place(frozenset(names[has_actor:]), frozenset(names))
    paid = (each for each in action.costs if place.holds((each.amount, each.payer)))
    writes = {Write(ty.kinds_in(each.payer.type), each.purse.name, place.is_given(each.payer)) for each in paid}
    return writes | set(_Tracer(ruleset).event(action, place))


def of_rolls(ruleset: Ruleset, action: Event) -> set[Write]:
    place = _Place(frozenset(), frozenset(each.name for each in action.parameters), marks_rolls=True)
    return set(_Tracer(ruleset).steps(action.body, place))


@define
class _Tracer:
    ruleset: Ruleset
    _seen: set[tuple[str, _Place]] = Factory(set)

    def event(self, event: Event, place: _Place) -> Iterator[Write]:
        if (event.name, place) in self._seen:
            return
        self._seen.add((event.name, place))
        yield from self.steps(event.body, place)
        for case in event.reactions:
            if isinstance(case.outcome, React):
                rivals = [event.reactions[index].condition for index in case.beaten_by]
                yield from self.steps(case.outcome.body, place.under((case.condition, rivals)))
            elif isinstance(case.outcome, Advance):
                track, target = self.ruleset.tracks[case.rule], event.parameters[0].variable
                inner = place.under([each.variable for each in event.parameters])
                if event.parameters[1].name in place.marked or (inner.is_decided and place.is_given(target)):
                    yield Write((track.kind,), track.counter.name, place.is_given(target))
                for _, body in track.steps:
                    yield from self.steps(body, inner)

    def steps(self, body: st.Body, place: _Place) -> Iterator[Write]:
        for step in body:
            match step:
                case st.Let():
                    is_marked = place.holds(step.value) or (step.rolled and place.marks_rolls)
                    place = place.naming(step.variable.name, step.value, is_marked=is_marked)
                case st.Change():
                    is_given = place.is_given(step.subject)
                    if place.holds(step.value) or (is_given and (place.is_decided or place.holds(step.subject))):
                        yield Write(ty.kinds_in(step.subject.type), step.attribute.name, is_given)
                case st.Create():
                    names = [each.name for each, value in step.settings if place.is_decided or place.holds(value)]
                    yield from (Write((step.kind,), name, False) for name in ([*names, ""] if names else ()))
                case st.Raise():
                    yield from self._raised(step, place)
                case st.Pick(chooser=None) if place.marks_rolls:  # its die tells which one is drawn
                    yield from self.steps(step.body, evolve(place, marked=place.marked | {step.query.variable.name}))
                    yield from self.steps(step.otherwise, place)
                case st.Remove() | st.Win():
                    pass
                case _:
                    test, bodies = _branches(step)
                    for nested in bodies:
                        yield from self.steps(nested, place.under(test))

    def _raised(self, step: st.Raise, place: _Place) -> Iterator[Write]:
        event = self.ruleset.events[step.event]
        pairs = list(zip((each.name for each in event.parameters), step.arguments, strict=True))
        marked = frozenset(name for name, value in pairs if place.holds(value))
        given = frozenset(name for name, value in pairs if place.is_given(value))
        return self.event(event, _Place(marked, given, place.is_decided))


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
            return step.query, [step.body, step.otherwise]
        case st.Repeat():
            return (step.times, step.until), [step.body]
        case st.Choose():
            return [each.condition for each in step.options], [each.body for each in step.options]
        case st.Simultaneously():
            return None, [step.body]
    assert_never(step)
