"""Any readings at all, by listing the ways in which the dice can lie.

The list is kept short in two ways. Dice are held in order only where an unsorted pairing will see it, and neighbouring
faces that no reading or step tells apart count as one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import comb

from icepool import Die

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice.pools import COMPARISONS, Pool, Reading, Step, family
from ruledsl.odds.spreads import Spread, certain, evenly

_Faces = tuple[int, ...]
_LISTED = 4  # the price of one way for the dice to lie


def spread(readings: Sequence[Reading], depth: int, budget: Budget) -> Spread[tuple[int, ...]]:
    lister = _Lister(readings, depth, budget)
    pools = list(lister.children)
    table: Spread[tuple[_Faces, ...]] = certain(())
    for pool in pools:
        table = lister.extended(table, pools, pool)
    budget.spend(_LISTED * len(table.weights) * len(readings))
    places = [[pools.index(pool) for pool in each.pools] for each in readings]
    return table.mapped(
        lambda row: tuple(_value(each, *(row[at] for at in own)) for each, own in zip(readings, places, strict=True))
    ).reduced()


def _value(reading: Reading, faces: _Faces, others: _Faces = ()) -> int:
    if reading.sort == "pairs":
        return sum(map(COMPARISONS[reading.comparison], faces, others))
    return sum(map(reading.share, faces))


def _picked(step: Step, faces: _Faces) -> list[int]:
    """The places of the dice that a step is about. Of equal dice, the earlier are taken first."""
    if step.is_by_face:
        return [place for place, face in enumerate(faces) if step.matches(face)]
    ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=step.selector == "highest")
    return sorted(ranked[: max(step.operand, 0)])


def _kept(step: Step, faces: _Faces) -> _Faces:
    return tuple(faces[place] for place in _picked(step, faces))


def _sorted(faces: _Faces) -> _Faces:
    return tuple(sorted(faces, reverse=True))


class _Lister:
    def __init__(self, readings: Sequence[Reading], depth: int, budget: Budget) -> None:
        self.readings, self.depth, self.budget = readings, depth, budget
        self.children = family(readings)
        self.read = {pool for each in readings for pool in each.pools}
        self.rolls = cache(self._rolls)

    def extended(self, table: Spread[tuple[_Faces, ...]], pools: list[Pool], pool: Pool) -> Spread[tuple[_Faces, ...]]:
        """Each row of `table` with the faces of `pool` added. Those of a parent that is done with are dropped."""
        parent = pool.lineage()[-2] if pool.steps else None
        is_spent = parent and parent not in self.read and self.children[parent][-1] == pool
        at = pools.index(parent) if parent else 0
        handled = cache(partial(self._handled, pool))

        def rows(row: tuple[_Faces, ...]) -> Spread[tuple[_Faces, ...]]:
            found = handled(row[at] if parent else ())
            self.budget.spend(_LISTED * len(found.weights))
            rest = (*row[:at], (), *row[at + 1 :]) if is_spent else row
            return found.mapped(lambda faces: (*rest, faces))

        return table.then(rows)

    def _is_ordered(self, pool: Pool) -> bool:
        return any(each.sort == "pairs" and pool in each.pools for each in self.readings) or any(
            child.steps[-1].handling != "sort" and self._is_ordered(child) for child in self.children[pool]
        )

    def _handled(self, pool: Pool, faces: _Faces) -> Spread[_Faces]:
        ordered, die = self._is_ordered(pool), self._die(pool)
        tidy: Callable[[_Faces], _Faces] = tuple if ordered else _sorted
        if not pool.steps:
            return self.rolls(die, pool.size, ordered)
        step = pool.steps[-1]
        if step.handling in ("sort", "keep"):
            return certain(_sorted(faces) if step.handling == "sort" else tidy(_kept(step, faces)))
        if step.handling == "explode":
            return self._exploded(pool, faces, partial(self.rolls, die, ordered=ordered), tidy)
        places = _picked(step, faces)

        def replaced(fresh: _Faces) -> _Faces:
            new = dict(zip(places, fresh, strict=True))
            return tidy(tuple(new.get(place, face) for place, face in enumerate(faces)))

        again = die if step.once else tuple(face for face in die if not step.matches(face))
        return self.rolls(again, len(places), ordered).mapped(replaced)

    def _exploded(
        self, pool: Pool, faces: _Faces, roll: Callable[[int], Spread[_Faces]], tidy: Callable[[_Faces], _Faces]
    ) -> Spread[_Faces]:
        step, following = pool.steps[-1], [child.steps[-1] for child in self.children[pool]]
        # A die that the next step would drop now is dropped whatever more are added.
        keeping = following[0] if pool not in self.read and [each.handling for each in following] == ["keep"] else None

        def wave(state: tuple[_Faces, int]) -> Spread[tuple[_Faces, int]]:
            extras = roll(state[1])
            self.budget.spend(_LISTED * len(extras.weights))
            return extras.mapped(
                lambda extra: (trimmed(state[0] + extra), 0 if step.once else len(_picked(step, extra)))
            )

        def trimmed(faces: _Faces) -> _Faces:
            return tidy(_kept(keeping, faces) if keeping else faces)

        states = certain((faces, len(_picked(step, faces))))
        for _ in range(1 if step.once else self.depth):
            if any(owed for _, owed in states.weights):
                states = states.then(wave)
        return Spread({faces: weight for (faces, owed), weight in states.weights.items() if not owed}, states.whole)

    def _die(self, pool: Pool) -> _Faces:
        """The pool's faces, each as the lowest of its run."""
        if any(each.sort != "count" for each in self.readings):
            return tuple(pool.faces)
        steps = [each.steps[-1] for each in self.children if each.steps and each.steps[-1].is_by_face]
        lowest: dict[int, int] = {}
        start, last = 0, None
        for face in sorted(pool.faces):
            marks = [each.share(face) for each in self.readings], [step.matches(face) for step in steps]
            start, last = start if marks == last else face, marks
            lowest[face] = start
        return tuple(lowest[face] for face in pool.faces)

    def _rolls(self, die: _Faces, count: int, ordered: bool) -> Spread[_Faces]:
        if count < 2:
            return evenly(die).mapped(lambda face: (face,)) if count else certain(())
        sides = len(set(die))
        self.budget.spend((_LISTED + count) * (sides**count if ordered else comb(count + sides - 1, count)))
        one = Die(Counter(die))
        found = one.sequence(count) if ordered else one.pool(count).expand()
        weights = {tuple(faces) if ordered else tuple(faces)[::-1]: weight for faces, weight in found.items()}
        return Spread(weights, found.denominator())
