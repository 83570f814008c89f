"""Where play ends, when a round of actions is done so many times or until a condition holds."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

from ruledsl.model import examples as ck
from ruledsl.odds.budget import Budget
from ruledsl.odds.chains import Mark, settle
from ruledsl.odds.exploring import Explorer
from ruledsl.odds.positions import Position
from ruledsl.odds.spreads import Spread, certain
from ruledsl.odds.stage import Stage, Stop

End = Position | Stop


class Ending(NamedTuple):
    """`rounds` is the mean number that it takes, where a condition is sure to end them."""

    ends: Spread[End]
    endless: Fraction = Fraction(0)
    rounds: Fraction | None = None


def unless_reached(odds: ck.Odds, stage: Stage, end: End) -> End:
    """A round that is cut short, as by a win, has not stopped play early if the condition is met."""
    return end.position if isinstance(end, Stop) and odds.until and stage.value(odds.until, end.position) else end


def endings(odds: ck.Odds, stage: Stage, explorer: Explorer, budget: Budget) -> Iterator[Ending]:
    """One for each number of times."""

    @cache
    def step(place: int, state: End) -> Spread[End]:
        return certain(state) if isinstance(state, Stop) else explorer.after(stage.calls[place], state)

    @cache
    def one_round(state: End) -> Spread[End] | None:
        if isinstance(state, Stop) or (odds.until and stage.value(odds.until, state)):
            return None
        spread = step(0, state)
        for place in range(1, len(stage.calls)):
            following = {each: step(place, each) for each in spread.weights}
            budget.spend(sum(len(each.weights) for each in following.values()), spread.whole)
            spread = spread.then(following.__getitem__).reduced()
        return spread.mapped(partial(unless_reached, odds, stage)) if stage.calls[1:] else spread

    def tallied(state: End) -> Spread[Any] | None:
        spread = one_round(state)
        return spread and Spread({**spread.weights, Mark.TALLY: spread.whole}, spread.whole)

    if not odds.times:
        ends = settle(0, tallied, budget)
        endless, rounds = (Fraction(ends.weights.pop(mark, 0), ends.whole) for mark in (Mark.ENDLESS, Mark.TALLY))
        reached = sum(weight for end, weight in ends.weights.items() if not isinstance(end, Stop))
        yield Ending(ends, endless, rounds if reached == ends.whole else None)
        return
    now: Spread[End] = certain(0)
    played = 0
    for times in odds.times:
        while played < times:
            ways = {state: one_round(state) or certain(state) for state in now.weights}
            if all(way.is_certain() and state in way.weights for state, way in ways.items()):
                break
            budget.spend(sum(2 + len(way.weights) for way in ways.values()), now.whole)
            now, played = now.then(ways.__getitem__), played + 1
        yield Ending(now)
