"""Computes readings of dice that are kept or paired by rank, with an icepool evaluator that goes from high to low.

icepool's `sort_pair` is not used: in 2.1.3, `d6.pool(1).sort_pair(">", d6.pool(2))` gives 125/216 instead of 55/216.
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

_TRANSITION_COST = 30  # the budget cost of one of icepool's state transitions


class _Window(NamedTuple):
    """The dice of `root` that pass `filters` and whose rank is in `range(start, stop)`. Rank 0 is the highest."""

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
            if reading.category == "pairs" and (reading.modifier or not window.is_sorted):
                return False
    return True


def spread(readings: Sequence[Reading], budget: Budget) -> Spread[tuple[int, ...]]:
    evaluator = _RankEvaluator(readings, budget)
    if not any(evaluator.needed):
        return certain((0,) * len(readings))
    # A lower bound: for each face, every split of each pool's needed dice is visited in at least one state.
    splits = prod((size + 1) ** 2 // 2 + 1 for size in evaluator.needed)
    budget.require_room(_TRANSITION_COST * len(set(evaluator.roots[0].faces)) * splits // 2)
    budget.spend(
        sum(root.size * size * len(root.faces) for root, size in zip(evaluator.roots, evaluator.needed, strict=True))
    )
    pools = (Die(root.one_die().weights).pool(root.size) for root in evaluator.roots)
    found = evaluator.evaluate(*(pool.highest(size) for pool, size in zip(pools, evaluator.needed, strict=True)))
    return Spread({tuple(values): weight for values, weight in found.items()}, found.denominator()).reduced()


_State = tuple[tuple[int, ...], tuple[tuple[int, int], ...]]


class _RankEvaluator(MultisetEvaluator):  # type: ignore[misc]
    """A state has the number of dice of each root seen so far, and each reading's value and lead. The lead is how many
    more dice have been seen in the first pool of a pairing than in the second."""

    def __init__(self, readings: Sequence[Reading], budget: Budget) -> None:
        self.readings, self.budget = readings, budget
        self.windows = [[window for window in map(_window, each.pools) if window] for each in readings]
        self.roots = list(dict.fromkeys(window.root for own in self.windows for window in own))
        self.indexes = {root.throw: index for index, root in enumerate(self.roots)}
        every = [window for own in self.windows for window in own]
        self.needed = [max(each.stop for each in every if each.root == root) for root in self.roots]

    def initial_state(self, order: Order, *_: object) -> _State:
        if order != Order.Descending:
            raise UnsupportedOrder
        return (0,) * len(self.roots), ((0, 0),) * len(self.readings)

    def next_state(self, state: _State, order: Order, face: int, *counts: int) -> _State:
        self.budget.spend(_TRANSITION_COST)
        seen, tallies = state

        def showing(window: _Window) -> int:
            index = self.indexes[window.root.throw]
            within = min(window.stop, seen[index] + counts[index]) - max(window.start, seen[index])
            return within if within > 0 and all(step.matches(face) for step in window.filters) else 0

        after = []
        for reading, windows, (value, lead) in zip(self.readings, self.windows, tallies, strict=True):
            if reading.category == "pairs":
                own, other = map(showing, windows)
                after.append((value + _passed(COMPARISONS[reading.comparison], own, other, lead), lead + own - other))
            else:
                after.append((value + reading.contribution(face) * showing(windows[0]), 0))
        return tuple(map(int.__add__, seen, counts)), tuple(after)

    def final_outcome(self, state: _State, *_: object) -> tuple[int, ...]:
        return tuple(value for value, _ in state[1])


def _passed(compare: Any, own: int, other: int, lead: int) -> int:
    """How many of the pairs completed by this face pass the comparison. Dice still unpaired show higher faces."""
    higher, lower = min(other, max(lead, 0)), min(own, max(-lead, 0))
    tied = min(own - lower, other - higher)
    passed: int = higher * compare(1, 0) + lower * compare(0, 1) + tied * compare(0, 0)
    return passed
