"""Tracks. One line declares a counter, the action that advances it, and a reaction to that action."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from attrs import evolve, frozen

from ruledsl import limits
from ruledsl.checker import statements, wording
from ruledsl.checker.expressions import outermost
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem
from ruledsl.english import plural, singular
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case
from ruledsl.model.ruleset import Event, Parameter, Track
from ruledsl.syntax import declarations as dc


@frozen
class Plan:
    """What is known of a track before any expression is checked."""

    name: str
    kind: str
    event: str
    counter: ex.Attribute
    node: dc.Track


def plan(symbols: Symbols, node: dc.Track, siblings: Sequence[dc.Track]) -> Plan:
    """A track has its kind's name. If the kind has several, each adds its counter's."""
    action = node.steps[0].action
    counter = plural(action.text) if node.counter == action else node.counter.text
    shares_kind = any(other.kind == node.kind and other.steps[0].action != action for other in siblings)
    kind = symbols.types.get(node.kind, "kind")
    name = f"{kind or node.kind.text} {counter}" if shares_kind else kind or node.kind.text
    with symbols.declaring(action.text, counter, name):
        kind = kind or symbols.kind(node.kind).name
        _check_steps(symbols, node, counter)
        symbols.cited.declare(evolve(node.kind, text=name), "track")
        if not symbols.cited.get(action, "action", "event"):
            symbols.cited.declare(action, "action")
    type = ty.Number(low=0, high=node.steps[-1].count)
    attribute = ex.Attribute(counter, kind, type, ex.Constant(type, 0), is_counter=True)
    return Plan(name, kind, symbols.cited.entries[action.key].name, attribute, node)


def _check_steps(symbols: Symbols, node: dc.Track, counter: str) -> None:
    for step in node.steps:
        if step.action != node.steps[0].action or step.count < 1:
            hint = f"Write each step as `{singular(counter)} 3 -> ...`, counting from 1."
            raise Problem("bad-track", "This is not a step of the same track.", step.span, hint)
    for earlier, later in pairwise(node.steps):
        if later.count <= earlier.count:
            raise Problem("bad-track", "The steps of a track must count upwards.", later.span, "Put them in order.")
    last = node.steps[-1]
    if last.count > limits.ROUNDS:
        hint = f"It can have {limits.ROUNDS:,} steps. For a larger store, use an attribute with a range."
        raise Problem("too-large", "This track is too long.", last.span, hint)
    if last.count != node.reserve + 1:
        word = last.action.text
        message = f"A reserve of {node.reserve} runs out at {word} {node.reserve + 1}, not at {word} {last.count}."
        hint = f"Write `reserve {last.count - 1}`, or `{word} {node.reserve + 1}`."
        symbols.report.error("bad-track", message, last.span, hint)


def declare_events(symbols: Symbols, plans: Sequence[Plan]) -> None:
    for name in dict.fromkeys(each.event for each in plans):
        kinds = symbols.kinds.topmost([each.kind for each in plans if each.event == name])
        target = Parameter(ex.Variable(ty.Piece(kinds), "target"))
        count = Parameter(ex.Variable(ty.Number(low=1), "count"), ex.Constant(ty.WHOLE, 1))
        symbols.events[name] = Event(name, (target, count), is_action=True, advances=True)


def check_track(symbols: Symbols, track: Plan, plans: Sequence[Plan]) -> Case:
    """Adds the track, and returns its reaction. A kind below its own that has a track follows that one."""
    subject = ex.Variable(ty.Piece((track.kind,)), "target", track.kind)
    scope = outermost(symbols).about(subject)
    steps = tuple((step.count, statements.body(scope, step.body)) for step in track.node.steps)
    notes = wording.notes(symbols, track.node.notes)
    symbols.tracks[track.name] = Track(track.name, track.kind, track.counter, track.event, subject, steps, notes)
    target = symbols.events[track.event].parameters[0].variable
    rivals = [each.kind for each in plans if each.event == track.event and each is not track]

    def is_a(kind: str) -> ex.Expression:
        return ex.is_kind(target, (kind,))

    below = (ex.negation(is_a(kind)) for kind in rivals if symbols.kinds.is_a(kind, (track.kind,)))
    own = None if target.type == subject.type else is_a(track.kind)
    return Case(track.name, ex.joined("and", own, *below), Advance(), track.node.span)
