"""Readings of dice that are kept or paired by rank. icepool deals them out from the highest face down.

Its own `sort_pair` is not used: in 2.1.3, `d6.pool(1).sort_pair(">", d6.pool(2))` gives 125/216 for 55/216.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import prod
from typing import Any, NamedTuple

from icepool import Die, MultisetEvaluator, Order, UnsupportedOrder

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice.pools import COMPARISONS, Pool, Reading, Step
from ruledsl.odds.spreads import Spread, certain

_DEAL = 30  # the price of one of icepool's transitions


class _Window(NamedTuple):
    """The dice of `root` from one rank up to another, 0 being the highest, that pass `filters`."""

    root: Pool
    start: int
    stop: int
    filters: tuple[Step, ...]
    is_sorted: bool


def _window(pool: Pool) -> _Window | None:
    rerolls = tuple(takewhile(lambda step: step.handling == "reroll" and step.is_by_face, pool.steps))
    window = _Window(pool._replace(steps=rerolls), 0, pool.size, (), pool.size < 2)
    for step in pool.steps[len(rerolls) :]:
        if step.handling == "sort":
            window = window._replace(is_sorted=True)
        elif step.handling != "keep" or (window.filters and not step.is_by_face):
            return None
        elif step.is_by_face:
            window = window._replace(filters=(*window.filters, step))
        elif step.selector == "highest":
            window = window._replace(stop=min(window.stop, window.start + max(step.operand, 0)))
        else:
            window = window._replace(start=max(window.start, window.stop - max(step.operand, 0)))
    return window


def fits(readings: Sequence[Reading]) -> bool:
    roots: dict[int, Pool] = {}
    for reading in readings:
        for window in map(_window, reading.pools):
            if not window or roots.setdefault(window.root.throw, window.root) != window.root:
                return False
            if reading.sort == "pairs" and not window.is_sorted:
                return False
    return True


def spread(readings: Sequence[Reading], budget: Budget) -> Spread[tuple[int, ...]]:
    dealer = _Dealer(readings, budget)
    if not any(dealer.needed):
        return certain((0,) * len(readings))
    # Each face meets every way of splitting what is needed of each pool, in at least one state.
    splits = prod((size + 1) ** 2 // 2 + 1 for size in dealer.needed)
    budget.foresee(_DEAL * len(set(dealer.roots[0].faces)) * splits // 2)
    budget.spend(
        sum(root.size * size * len(root.faces) for root, size in zip(dealer.roots, dealer.needed, strict=True))
    )
    pools = (Die(root.one_die().weights).pool(root.size) for root in dealer.roots)
    found = dealer.evaluate(*(pool.highest(size) for pool, size in zip(pools, dealer.needed, strict=True)))
    return Spread({tuple(values): weight for values, weight in found.items()}, found.denominator()).reduced()


_State = tuple[tuple[int, ...], tuple[tuple[int, int], ...]]


class _Dealer(MultisetEvaluator):  # type: ignore[misc]
    """A state is how many dice of each root have been dealt, and for each reading its value and its lead: how many
    more dice the first pool of a pairing has shown than the second."""

    def __init__(self, readings: Sequence[Reading], budget: Budget) -> None:
        self.readings, self.budget = readings, budget
        self.windows = [[window for window in map(_window, each.pools) if window] for each in readings]
        self.roots = list(dict.fromkeys(window.root for own in self.windows for window in own))
        self.places = {root.throw: place for place, root in enumerate(self.roots)}
        every = [window for own in self.windows for window in own]
        self.needed = [max(each.stop for each in every if each.root == root) for root in self.roots]

    def initial_state(self, order: Order, *_: object) -> _State:
        if order != Order.Descending:
            raise UnsupportedOrder
        return (0,) * len(self.roots), ((0, 0),) * len(self.readings)

    def next_state(self, state: _State, order: Order, face: int, *counts: int) -> _State:
        self.budget.spend(_DEAL)
        dealt, tallies = state

        def showing(window: _Window) -> int:
            place = self.places[window.root.throw]
            within = min(window.stop, dealt[place] + counts[place]) - max(window.start, dealt[place])
            return within if within > 0 and all(step.matches(face) for step in window.filters) else 0

        after = []
        for reading, windows, (value, lead) in zip(self.readings, self.windows, tallies, strict=True):
            if reading.sort == "pairs":
                own, other = map(showing, windows)
                after.append((value + _won(COMPARISONS[reading.comparison], own, other, lead), lead + own - other))
            else:
                after.append((value + reading.share(face) * showing(windows[0]), 0))
        return tuple(map(int.__add__, dealt, counts)), tuple(after)

    def final_outcome(self, state: _State, *_: object) -> tuple[int, ...]:
        return tuple(value for value, _ in state[1])


def _won(compare: Any, own: int, other: int, lead: int) -> int:
    """How many of the pairs that this face completes pass the comparison. Dice that wait for a partner are higher."""
    higher, lower = min(other, max(lead, 0)), min(own, max(-lead, 0))
    level = min(own - lower, other - higher)
    won: int = higher * compare(1, 0) + lower * compare(0, 1) + level * compare(0, 0)
    return won
