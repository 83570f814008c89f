"""Computes where play ends, when a round of actions is done so many times or until a condition holds."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

from ruledsl.model import examples as ck
from ruledsl.odds.budget import Budget
from ruledsl.odds.chains import Mark, solve
from ruledsl.odds.exploring import Explorer
from ruledsl.odds.positions import Position
from ruledsl.odds.runner import Runner, Stop
from ruledsl.odds.spreads import Spread, certain

End = Position | Stop


class Ending(NamedTuple):
    """`rounds` is the mean number of rounds, if the condition is sure to end play."""

    ends: Spread[End]
    endless: Fraction = Fraction(0)
    rounds: Fraction | None = None


def unless_reached(odds: ck.Odds, runner: Runner, end: End) -> End:
    """A round that is cut short, as by a win, has not stopped play early if the condition is met."""
    return end.position if isinstance(end, Stop) and odds.until and runner.value(odds.until, end.position) else end


def endings(odds: ck.Odds, runner: Runner, explorer: Explorer, budget: Budget) -> Iterator[Ending]:
    """An ending for each number of times."""

    @cache
    def step(place: int, state: End) -> Spread[End]:
        return certain(state) if isinstance(state, Stop) else explorer.after(runner.calls[place], state)

    @cache
    def one_round(state: End) -> Spread[End] | None:
        if isinstance(state, Stop) or (odds.until and runner.value(odds.until, state)):
            return None
        spread = step(0, state)
        for place in range(1, len(runner.calls)):
            following = {each: step(place, each) for each in spread.weights}
            budget.spend(sum(len(each.weights) for each in following.values()), spread.whole)
            spread = spread.then(following.__getitem__).reduced()
        return spread.mapped(partial(unless_reached, odds, runner)) if runner.calls[1:] else spread

    def tallied(state: End) -> Spread[Any] | None:
        spread = one_round(state)
        return spread and Spread({**spread.weights, Mark.TALLY: spread.whole}, spread.whole)

    if not odds.times:
        ends = solve(0, tallied, budget)
        endless, rounds = (Fraction(ends.weights.pop(mark, 0), ends.whole) for mark in (Mark.ENDLESS, Mark.TALLY))
        reached = sum(weight for end, weight in ends.weights.items() if not isinstance(end, Stop))
        yield Ending(ends, endless, rounds if reached == ends.whole else None)
        return
    now: Spread[End] = certain(0)
    played = 0
    for times in odds.times:
        while played < times:
            edges = {state: one_round(state) or certain(state) for state in now.weights}
            if all(edge.is_certain() and state in edge.weights for state, edge in edges.items()):
                break
            budget.spend(sum(2 + len(edge.weights) for edge in edges.values()), now.whole)
            now, played = now.then(edges.__getitem__), played + 1
        yield Ending(now)
