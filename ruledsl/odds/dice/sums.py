"""Computes readings that are sums over independent dice: counts, totals and unsorted pairs, after steps by face.

One die's distribution is computed and then convolved. Several readings are summed at once, as the digits of one number.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import comb

from attrs import Factory, define
from icepool import Die

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice.pools import Pool, Reading, Step, pool_tree
from ruledsl.odds.spreads import Spread, certain, evenly

_MAX_MULTINOMIAL = 5  # with at most this many results for one die, the multinomial formula beats convolution


def fits(readings: Sequence[Reading]) -> bool:
    if any(reading.category == "pairs" for reading in readings):
        return _are_independent_pairs(readings)
    if len({reading.pool.throw for reading in readings}) > 1:
        return False
    return all(step.is_by_face or step.handling == "sort" for reading in readings for step in reading.pool.steps)


def _are_independent_pairs(readings: Sequence[Reading]) -> bool:
    """Whether all readings pair the same two pools in their rolled order, so that each pair acts as one die."""
    first, last = readings[0].pools[0], readings[0].pools[-1]
    return (
        first.throw != last.throw
        and all(reading.pools in ((first, last), (last, first)) for reading in readings)
        and all(step.handling == "reroll" and step.is_by_face for step in (*first.steps, *last.steps))
    )


@define
class Sums:
    """An exploding die is followed for `depth` extra dice."""

    depth: int
    budget: Budget
    _dice: dict[tuple[int, tuple[Reading, ...]], Spread[int]] = Factory(dict)
    _partial_sums: dict[tuple[tuple[int, int], ...], list[Die[int]]] = Factory(dict)

    def of_one(self, reading: Reading) -> Spread[int]:
        return self._sum_of(self._one_die((reading,), 1), min(pool.size for pool in reading.pools))

    def of_several(self, readings: Sequence[Reading]) -> Spread[tuple[int, ...]]:
        pool = readings[0].pool
        most_dice = pool.size * (self.depth + 1) ** max(len(each.pool.steps) for each in readings)
        half = most_dice * (max(1, *map(abs, pool.faces)) + max(abs(each.modifier) for each in readings))
        base = 2 * half + 1

        def digits(number: int) -> tuple[int, ...]:
            found = []
            for _ in readings:
                number, digit = divmod(number + half, base)
                found.append(digit - half)
            return tuple(found)

        die, count = self._one_die(readings, base), min(each.size for each in readings[0].pools)
        if len(die.weights) <= _MAX_MULTINOMIAL and all(each.category != "total" for each in readings):
            return self._multinomial(die, count).mapped(digits)
        return self._sum_of(die, count).mapped(digits)

    def _one_die(self, readings: Sequence[Reading], base: int) -> Spread[int]:
        if readings[0].category == "pairs":
            return self._one_pair(readings, base)
        alone = tuple([each._replace(pool=each.pool._replace(size=1)) for each in readings])
        if (base, alone) not in self._dice:
            children = pool_tree(alone)
            root = next(iter(children))
            contributions = _Contributions(alone, base, children, evenly(root.faces), self.depth, self.budget)
            self._dice[base, alone] = contributions.fresh.then(lambda face: contributions.of(root, face)).reduced()
        return self._dice[base, alone]

    def _one_pair(self, readings: Sequence[Reading], base: int) -> Spread[int]:
        first, second = readings[0].pools
        self.budget.spend(10 * len(first.faces) * len(second.faces))

        def contribution(own: int, other: int) -> int:
            faces = {first: own, second: other}
            passed = (each.passes(faces[each.pool], faces[each.other]) for each in readings)
            return sum(base**place for place, does in enumerate(passed) if does)

        others = second.one_die()
        return first.one_die().then(lambda own: others.mapped(partial(contribution, own))).reduced()

    def _sum_of(self, die: Spread[int], count: int) -> Spread[int]:
        sides = len(die.weights)
        if count < 2 or sides <= 2:
            return self._multinomial(die, count)
        self.budget.require_room(count * count // 2 * (sides - 1) * (sides + 2))
        partial_sums = self._partial_sums.setdefault(tuple(die.weights.items()), [])
        partial_sums += [] if partial_sums else [Die(die.weights)]
        while len(partial_sums) < count:
            self.budget.spend(len(partial_sums[-1]) * (sides + 2), partial_sums[-1].denominator())
            partial_sums.append(partial_sums[-1] + partial_sums[0])
        return Spread(dict(partial_sums[count - 1].items()), die.whole**count)

    def _multinomial(self, die: Spread[int], count: int) -> Spread[int]:
        """Sums `count` dice by counting how many give each result. Convolution would take `count` times as long."""
        if count < 2 or not die.weights:
            return die if count else certain(0)
        whole, ((usual, miss), *others) = die.whole**count, die.weights.items()
        self.budget.spend(comb(count + len(others), count), whole)
        terms = [(usual * count, count, miss**count)]  # the sum, the dice that give the usual result, and the weight
        for value, hit in others:
            for total, left, weight in list(terms):
                for hits in range(1, left + 1):
                    weight = weight * ((left - hits + 1) * hit) // (hits * miss)
                    terms.append((total + (value - usual) * hits, left - hits, weight))
        weights: dict[int, int] = {}
        for total, _, weight in terms:
            weights[total] = weights.get(total, 0) + weight
        return Spread(weights, whole)


@define
class _Contributions:
    """Computes what one die contributes to the readings, including its rerolls and the extra dice if it explodes."""

    readings: Sequence[Reading]
    base: int
    children: dict[Pool, list[Pool]]
    fresh: Spread[int]
    depth: int
    budget: Budget
    _rolled: dict[Pool, Spread[int]] = Factory(dict)

    def of(self, pool: Pool, face: int) -> Spread[int]:
        """The contribution of a die that shows `face` in `pool`."""
        self.budget.spend(10)
        own = (each.contribution(face) * self.base**at for at, each in enumerate(self.readings) if each.pool == pool)
        total = certain(sum(own))
        for child in self.children[pool]:
            total = self._plus(total, self._after_step(child, child.steps[-1], face))
        return total

    def _after_step(self, pool: Pool, step: Step, face: int) -> Spread[int]:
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
