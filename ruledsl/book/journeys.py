"""Describes, for an example, a route and what happens along it."""

from __future__ import annotations

from ruledsl.book.cast import Cast
from ruledsl.model import types as ty
from ruledsl.prose.draft import Cite, Draft, PronounBarrier, say, series
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.runs import Plain


def describe_route(cast: Cast, step: Plain) -> Draft:
    unit, costs = cast.scope.ruleset.values[cost_of(step["way"])].type, step["costs"]
    start, *spaces = map(cast.site, [step["start"], *step["spaces"]])
    total, see = cast.noun(unit, step["cost"]), Cite((step["way"], *step["rules"]))
    if not spaces[1:]:
        legs = say("{}, for {}", spaces[0], total)
    elif len(set(costs)) == 1:
        legs = say("{}, for {} each: {} in all", series(spaces), cast.noun(unit, costs[0]), total)
    else:
        priced = [say("{} for {}", space, cast.noun(unit, cost)) for space, cost in zip(spaces, costs, strict=True)]
        legs = say("{}: {} in all", series(priced), total)
    return say("{}from {}, the route enters {}{}", PronounBarrier(), start, legs, see)


def is_told_by_route(cast: Cast, change: Plain) -> bool:
    """Whether a change only records, at one step, where the mover is or was."""
    event, attribute = cast.scope.ruleset.events.get(change["rule"]), cast.changed(change)
    is_own = event is not None and event.is_way and not (change.get("until") or change.get("cause"))
    return is_own and attribute is not None and isinstance(ty.present(attribute.type), ty.Space)
