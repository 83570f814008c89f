"""Readings to which each die adds its share alone: counts and totals, after steps that go by face.

One die is worked out, and then added up. Several readings are added at once, as the digits of one number.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import Factory, define
from icepool import Die

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice.pools import Pool, Reading, Step, family
from ruledsl.odds.spreads import Spread, certain, evenly


def fits(readings: Sequence[Reading]) -> bool:
    return all(
        reading.sort != "pairs" and all(step.is_by_face or step.handling == "sort" for step in reading.pool.steps)
        for reading in readings
    )


@define
class Sums:
    """An exploding die is followed for `depth` extra dice."""

    depth: int
    budget: Budget
    _dice: dict[tuple[int, tuple[Reading, ...]], Spread[int]] = Factory(dict)
    _piles: dict[tuple[tuple[int, int], ...], list[Die[int]]] = Factory(dict)

    def of_one(self, reading: Reading) -> Spread[int]:
        return self._added(self._one_die((reading,), 1), reading.pool.size)

    def of_several(self, readings: Sequence[Reading]) -> Spread[tuple[int, ...]]:
        pool = readings[0].pool
        most_dice = pool.size * (self.depth + 1) ** max(len(each.pool.steps) for each in readings)
        half = most_dice * max(1, *map(abs, pool.faces))
        base = 2 * half + 1

        def digits(number: int) -> tuple[int, ...]:
            found = []
            for _ in readings:
                number, digit = divmod(number + half, base)
                found.append(digit - half)
            return tuple(found)

        return self._added(self._one_die(readings, base), pool.size).mapped(digits)

    def _one_die(self, readings: Sequence[Reading], base: int) -> Spread[int]:
        alone = tuple([each._replace(pool=each.pool._replace(size=1)) for each in readings])
        if (base, alone) not in self._dice:
            children = family(alone)
            root = next(iter(children))
            shares = _Shares(alone, base, children, evenly(root.faces), self.depth, self.budget)
            self._dice[base, alone] = shares.fresh.then(lambda face: shares.of(root, face)).reduced()
        return self._dice[base, alone]

    def _added(self, die: Spread[int], count: int) -> Spread[int]:
        if count < 2 or not die.weights:
            return die if count else certain(0)
        self.budget.spend(count * (1 + count * die.whole.bit_length() // 1000))
        if len(die.weights) == 2:
            return _binomial(die, count)
        piles = self._piles.setdefault(tuple(die.weights.items()), [])
        piles += [] if piles else [Die(die.weights)]
        while len(piles) < count:
            self.budget.spend(len(piles[-1]) * (len(die.weights) + 2), piles[-1].denominator())
            piles.append(piles[-1] + piles[0])
        return Spread(dict(piles[count - 1].items()), die.whole**count)


def _binomial(die: Spread[int], count: int) -> Spread[int]:
    """The commonest reading of all. Adding its dice one by one would take `count` times as long."""
    (first, miss), (second, hit) = die.weights.items()
    weights, weight = {}, miss**count
    for hits in range(count + 1):
        weights[first * count + (second - first) * hits] = weight
        weight = weight * ((count - hits) * hit) // ((hits + 1) * miss)
    return Spread(weights, die.whole**count)


@define
class _Shares:
    """What one die adds to the readings, with the dice that replace it or that it brings."""

    readings: Sequence[Reading]
    base: int
    children: dict[Pool, list[Pool]]
    fresh: Spread[int]
    depth: int
    budget: Budget
    _rolled: dict[Pool, Spread[int]] = Factory(dict)

    def of(self, pool: Pool, face: int) -> Spread[int]:
        """The share of a die that shows `face` in `pool`."""
        self.budget.spend(10)
        own = (each.share(face) * self.base**place for place, each in enumerate(self.readings) if each.pool == pool)
        total = certain(sum(own))
        for child in self.children[pool]:
            total = self._plus(total, self._handled(child, child.steps[-1], face))
        return total

    def _handled(self, pool: Pool, step: Step, face: int) -> Spread[int]:
        if step.handling == "sort":
            return self.of(pool, face)
        if step.handling == "keep":
            return self.of(pool, face) if step.matches(face) else certain(0)
        if not step.matches(face):
            return self.of(pool, face)
        if pool not in self._rolled:
            self._rolled[pool] = self._reroll(pool, step) if step.handling == "reroll" else self._extras(pool, step)
        return self._rolled[pool] if step.handling == "reroll" else self._plus(self.of(pool, face), self._rolled[pool])

    def _reroll(self, pool: Pool, step: Step) -> Spread[int]:
        faces = [face for face in pool.faces if step.once or not step.matches(face)]
        return evenly(faces).then(lambda face: self.of(pool, face))

    def _extras(self, pool: Pool, step: Step) -> Spread[int]:
        further: Spread[int] = certain(0) if step.once else Spread({}, 1)

        def extra(face: int) -> Spread[int]:
            return self._plus(self.of(pool, face), further) if step.matches(face) else self.of(pool, face)

        for _ in range(1 if step.once else self.depth):
            further = self.fresh.then(extra)
        return further

    def _plus(self, first: Spread[int], second: Spread[int]) -> Spread[int]:
        self.budget.spend(2 * len(first.weights) * len(second.weights), second.whole)
        return first.then(lambda own: second.mapped(own.__add__))
