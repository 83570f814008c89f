"""The general method: computes the joint distribution of any readings by enumerating the rolls.

Two things keep the enumeration small. The order of dice is tracked only where an unsorted pairing depends on it, and
adjacent faces that no reading or step distinguishes are merged.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import comb

from icepool import Die

from ruledsl.odds.budget import Budget
from ruledsl.odds.dice.pools import COMPARISONS, Pool, Reading, Step, pool_tree
from ruledsl.odds.spreads import Spread, certain, evenly
from ruledsl.runtime.dice import _at_most, _matching

_Faces = tuple[int, ...]
_ROLL_COST = 4  # the budget cost of one enumerated roll


def spread(readings: Sequence[Reading], depth: int, budget: Budget) -> Spread[tuple[int, ...]]:
    enumerator = _Enumerator(readings, depth, budget)
    pools = list(enumerator.children)
    table: Spread[tuple[_Faces, ...]] = certain(())
    for pool in pools:
        table = enumerator.extended(table, pools, pool)
    budget.spend(_ROLL_COST * len(table.weights) * len(readings))
    indexes = [[pools.index(pool) for pool in each.pools] for each in readings]
    return table.mapped(
        lambda row: tuple(_value(each, *(row[at] for at in own)) for each, own in zip(readings, indexes, strict=True))
    ).reduced()


def _value(reading: Reading, faces: _Faces, others: _Faces = ()) -> int:
    if reading.category == "pairs":
        return sum(map(reading.passes, faces, others))
    return sum(map(reading.contribution, faces))


def _selected(step: Step, faces: _Faces) -> list[int]:
    """The indexes of the dice that a step selects. Among equal dice, the earlier are taken first."""
    if step.is_by_face:
        return [index for index, face in enumerate(faces) if step.matches(face)]
    if step.most is not None:
        return _at_most(step.most, _matching(step.selector, step.operand), highest=step.selector[0] == ">")(faces)
    ranked = sorted(range(len(faces)), key=faces.__getitem__, reverse=step.selector == "highest")
    return sorted(ranked[: max(step.operand, 0)])


def _kept(step: Step, faces: _Faces) -> _Faces:
    return tuple(faces[index] for index in _selected(step, faces))


def _sorted(faces: _Faces) -> _Faces:
    return tuple(sorted(faces, reverse=True))


class _Enumerator:
    def __init__(self, readings: Sequence[Reading], depth: int, budget: Budget) -> None:
        self.readings, self.depth, self.budget = readings, depth, budget
        self.children = pool_tree(readings)
        self.read = {pool for each in readings for pool in each.pools}
        self.rolls = cache(self._rolls)

    def extended(self, table: Spread[tuple[_Faces, ...]], pools: list[Pool], pool: Pool) -> Spread[tuple[_Faces, ...]]:
        """Adds the faces of `pool` to each row of `table`, and drops its parent's once nothing else needs them."""
        parent = pool.lineage()[-2] if pool.steps else None
        is_finished = parent and parent not in self.read and self.children[parent][-1] == pool
        at = pools.index(parent) if parent else 0
        after_step = cache(partial(self._after_step, pool))

        def rows(row: tuple[_Faces, ...]) -> Spread[tuple[_Faces, ...]]:
            found = after_step(row[at] if parent else ())
            self.budget.spend(_ROLL_COST * len(found.weights))
            rest = (*row[:at], (), *row[at + 1 :]) if is_finished else row
            return found.mapped(lambda faces: (*rest, faces))

        return table.then(rows)

    def _is_ordered(self, pool: Pool) -> bool:
        return any(each.category == "pairs" and pool in each.pools for each in self.readings) or any(
            child.steps[-1].handling != "sort" and self._is_ordered(child) for child in self.children[pool]
        )

    def _after_step(self, pool: Pool, faces: _Faces) -> Spread[_Faces]:
        ordered, die = self._is_ordered(pool), self._merged_faces(pool)
        normalise: Callable[[_Faces], _Faces] = tuple if ordered else _sorted
        if not pool.steps:
            return self.rolls(die, pool.size, ordered)
        step = pool.steps[-1]
        if step.handling in ("sort", "keep"):
            return certain(_sorted(faces) if step.handling == "sort" else normalise(_kept(step, faces)))
        if step.handling == "explode":
            return self._exploded(pool, faces, partial(self.rolls, die, ordered=ordered), normalise)
        indexes = _selected(step, faces)

        def replaced(fresh: _Faces) -> _Faces:
            new = dict(zip(indexes, fresh, strict=True))
            return normalise(tuple(new.get(index, face) for index, face in enumerate(faces)))

        again = die if step.once else tuple(face for face in die if not step.matches(face))
        return self.rolls(again, len(indexes), ordered).mapped(replaced)

    def _exploded(
        self, pool: Pool, faces: _Faces, roll: Callable[[int], Spread[_Faces]], normalise: Callable[[_Faces], _Faces]
    ) -> Spread[_Faces]:
        step, following = pool.steps[-1], [child.steps[-1] for child in self.children[pool]]
        # A die that the next step would drop at this point stays dropped, whatever dice are added.
        keeping = following[0] if pool not in self.read and [each.handling for each in following] == ["keep"] else None

        def explode_once(state: tuple[_Faces, int]) -> Spread[tuple[_Faces, int]]:
            extras = roll(state[1])
            self.budget.spend(_ROLL_COST * len(extras.weights))
            return extras.mapped(
                lambda extra: (trimmed(state[0] + extra), 0 if step.once else len(_selected(step, extra)))
            )

        def trimmed(faces: _Faces) -> _Faces:
            return normalise(_kept(keeping, faces) if keeping else faces)

        states = certain((faces, len(_selected(step, faces))))
        for _ in range(1 if step.once else self.depth):
            if any(left for _, left in states.weights):
                states = states.then(explode_once)
        return Spread({faces: weight for (faces, left), weight in states.weights.items() if not left}, states.whole)

    def _merged_faces(self, pool: Pool) -> _Faces:
        """The pool's faces, with each run of indistinguishable ones replaced by its lowest."""
        if any(each.category != "count" for each in self.readings):
            return tuple(pool.faces)
        steps = [each.steps[-1] for each in self.children if each.steps and each.steps[-1].selector in COMPARISONS]
        lowest: dict[int, int] = {}
        start, last = 0, None
        for face in sorted(pool.faces):
            marks = [each.contribution(face) for each in self.readings], [step.matches(face) for step in steps]
            start, last = start if marks == last else face, marks
            lowest[face] = start
        return tuple(lowest[face] for face in pool.faces)

    def _rolls(self, die: _Faces, count: int, ordered: bool) -> Spread[_Faces]:
        if count < 2:
            return evenly(die).mapped(lambda face: (face,)) if count else certain(())
        sides = len(set(die))
        self.budget.spend((_ROLL_COST + count) * (sides**count if ordered else comb(count + sides - 1, count)))
        one = Die(Counter(die))
        found = one.sequence(count) if ordered else one.pool(count).expand()
        weights = {tuple(faces) if ordered else tuple(faces)[::-1]: weight for faces, weight in found.items()}
        return Spread(weights, found.denominator())
