"""Finds the events that an action can lead to, and the rules that can then follow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from ruledsl.book.reference.conditions import requirements
from ruledsl.book.reference.naming import Book
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.walk import find, walk
from ruledsl.prose.scope import unwrapped

# For each argument of an event, the name of the action's argument that it is, or nothing.
_Passed = tuple[str, ...]


@frozen
class Lead:
    """The steps of `source`, an event or a rule, can run. They are `is_against` the actor if another of its kind takes
    them, and has it as an argument."""

    source: str
    event: str
    is_against: bool


def leads(scope: Book, action: rs.Event) -> Iterator[Lead]:
    """A rule is left out if what the action requires always brings in an exception to it."""
    own = tuple(each.name for each in action.parameters)
    bans = (e for e in action.bans if e.outcome == cs.Forbid() and e.condition and not e.beaten_by)
    required = (test for ban in bans if ban.condition for test in requirements(ex.negation(ban.condition)))
    known = {key for test in required if (key := _lasting(scope, test, action, own))}
    pending, seen = [(action, own)], {(action.name, own)}
    while pending:
        event, passed = pending.pop()
        kinds = [ty.kinds_in(each.type) for each in event.parameters]
        is_against = bool(own) and own[0] in passed[1:] and passed[0] != own[0]
        is_against = is_against and bool(scope.ruleset.kinds.overlap(kinds[0], kinds[passed.index(own[0])]))
        live = (each for each in event.reactions if not _is_beaten(scope, each, event, passed, known))
        for source, steps in ((event.name, event.body), *((each.rule, each.outcome) for each in live)):
            yield Lead(source, event.name, is_against)
            for step in find(steps, st.Raise):
                if (onward := (step.event, _arguments(step.arguments, event, passed))) not in seen:
                    seen.add(onward)
                    pending.append((scope.ruleset.events[step.event], onward[1]))


def _arguments(arguments: Sequence[ex.Expression], event: rs.Event, passed: _Passed) -> _Passed:
    names = dict(zip((each.name for each in event.parameters), passed, strict=False))
    return tuple(names.get(e.name, "") if isinstance(e, ex.Variable) else "" for e in map(unwrapped, arguments))


def _is_beaten(scope: Book, case: cs.Case, event: rs.Event, passed: _Passed, known: set[object]) -> bool:
    exceptions = (event.reactions[at] for at in case.beaten_by if not event.reactions[at].beaten_by)
    return any(
        _lasting(scope, test, event, passed) in known for e in exceptions for test in ex.parts("or", e.condition)
    )


def _lasting(scope: Book, test: ex.Expression, event: rs.Event, passed: _Passed) -> object:
    """What identifies a named test of the action's arguments, if nothing in play can change its answer."""
    if not (isinstance(test, ex.Consult) and (value := scope.ruleset.values.get(test.name))) or value.cases:
        return None
    arguments = _arguments(test.arguments, event, passed)
    is_fixed = not any(isinstance(e, ex.Consult | ex.Apply | ex.Query | ex.Roll) for e in walk(value.default)) and all(
        each.attribute.name not in scope.shared.changed and isinstance(unwrapped(each.subject), ex.Variable)
        for each in find(value.default, ex.Read)
    )
    return (test.name, arguments) if is_fixed and all(arguments) else None
