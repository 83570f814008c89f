"""Computes the distribution of one reading, conditional on earlier readings of the same dice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice import listing, ranks, sums
from ruledsl.odds.dice.pools import Reading
from ruledsl.odds.spreads import Spread

_Values = tuple[int, ...]


class Chances:
    def __init__(self, depth: int, budget: Budget) -> None:
        self._depth, self._budget = depth, budget
        self._sums = sums.Sums(depth, budget)
        self._joints: dict[tuple[Reading, ...], Spread[_Values]] = {}
        self._conditionals: dict[tuple[Reading, ...], dict[_Values, Spread[int]]] = {}

    def given(self, seen: Sequence[tuple[Reading, int]], reading: Reading) -> Spread[int]:
        readings = (*[each for each, _ in seen], reading)
        table = self._conditionals.get(readings)
        if table is None:
            table = self._conditionals[readings] = self._conditional(readings)
        return table.get(tuple([value for _, value in seen])) or Spread({}, 1)

    def _conditional(self, readings: tuple[Reading, ...]) -> dict[_Values, Spread[int]]:
        """The distribution of the last reading, for each combination of values of the others."""
        if len(readings) == 1 and sums.fits(readings):
            return {(): self._sums.of_one(readings[0])}
        joint, earlier = self._joint(readings), self._joint(readings[:-1])
        self._budget.spend(2 * len(joint.weights), joint.whole * earlier.whole)
        rows: dict[_Values, dict[int, int]] = defaultdict(dict)
        for values, weight in joint.weights.items():
            rows[values[:-1]][values[-1]] = weight * earlier.whole
        return {values: Spread(row, joint.whole * earlier.weights[values]).reduced() for values, row in rows.items()}

    def _joint(self, readings: tuple[Reading, ...]) -> Spread[_Values]:
        if readings not in self._joints:
            if not readings:
                found: Spread[_Values] = Spread({(): 1}, 1)
            elif sums.fits(readings):
                found = self._sums.of_several(readings)
            elif ranks.fits(readings):
                found = ranks.spread(readings, self._budget)
            else:
                found = listing.spread(readings, self._depth, self._budget)
            self._joints[readings] = found
        return self._joints[readings]
