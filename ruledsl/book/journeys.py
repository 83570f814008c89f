"""Describes, for an example, a route and what happens along it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ruledsl.book.cast import Cast
from ruledsl.model import statements as st
from ruledsl.model.ruleset import Event
from ruledsl.prose.draft import Cite, Draft, PronounBarrier, say, series
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.runs import Plain


def describe_route(cast: Cast, step: Plain) -> Draft:
    unit, spaces, costs = cast.scope.ruleset.values[cost_of(step["way"])].type, step["spaces"], step["costs"]
    total, see = cast.noun(unit, step["cost"]), Cite((step["way"], *step["rules"]))
    if not spaces[1:]:
        legs = say("{}, for {}", spaces[0], total)
    elif len(set(costs)) == 1:
        legs = say("{}, for {} each: {} in all", series(spaces), cast.noun(unit, costs[0]), total)
    else:
        priced = [say("{} for {}", space, cast.noun(unit, cost)) for space, cost in zip(spaces, costs, strict=True)]
        legs = say("{}: {} in all", series(priced), total)
    return say("{}from {}, the route enters {}{}", PronounBarrier(), step["start"], legs, see)


def without_quiet_steps(cast: Cast, steps: Sequence[Plain]) -> Iterator[Plain]:
    """The route has told where the mover goes, so a step of it is told again only if something happens there."""
    way, ends = None, []
    for at, step in enumerate(steps):
        if step["step"] == "event" and (event := cast.scope.ruleset.events[step["event"]]).is_way:
            way, ends = event, [step["args"][each.name] for each in event.parameters[-2:]]
            if not _is_eventful(event, (steps[later] for later in range(at + 1, len(steps)))):
                continue
        elif way and step["step"] == "change" and step["rule"] == way.name and step["to"] in ends:
            continue
        yield step


def _is_eventful(way: Event, following: Iterator[Plain]) -> bool:
    """Whether a rule reacts to the step, or the way's own lines do more than make changes."""
    there = list(takewhile(lambda step: step.get("event") != way.name, following))
    if {case.rule for case in way.reactions} & {step.get("rule") for step in there}:
        return True
    is_plain = all(isinstance(each, st.Change) for each in way.body)
    return not is_plain and any(step["step"] != "change" for step in there)
