"""Symbolic dice pools, which are rolled but not yet evaluated, and the readings that rules take from them.

    roll shots = 6d6, reroll 1 once          Pool(throw, faces, 6, (Step("reroll", "is", 1, once, throw),))
    count(shots >= 4)                        Reading("count", pool, ">=", 4)

Faces are whole numbers: a symbol is represented by its index in its enumeration.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, NamedTuple

from ruledsl.odds.spreads import Spread, certain, evenly
from ruledsl.runtime.dice import _COMPARISONS

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {**_COMPARISONS, "any": lambda face, other: True}


class Step(NamedTuple):
    """A reroll, explode, keep or sort. `throw` identifies the dice that it rolls, and is 0 if it rolls none. It is
    about no more than the `most` of those that match."""

    handling: str
    selector: str
    operand: Any
    once: bool
    throw: int
    most: int | None = None

    @property
    def is_by_face(self) -> bool:
        """Whether what it does to a die depends on that die alone."""
        return self.selector in COMPARISONS and self.most is None

    def matches(self, face: int) -> bool:
        return COMPARISONS[self.selector](face, self.operand)


class Pool(NamedTuple):
    """Pools with the same `throw` come from the same dice, and are identical up to their first differing step.

    Each die counts as its face plus the `modifier`. Only the rules' own pools have one: a reading takes it over.
    """

    throw: int
    faces: Sequence[int]
    size: int
    steps: tuple[Step, ...] = ()
    modifier: int = 0

    def one_die(self) -> Spread[int]:
        """The distribution of each die, in a pool whose steps are all rerolls by face."""
        die = evenly(self.faces)
        for step in self.steps:
            again = evenly([face for face in self.faces if step.once or not step.matches(face)])
            die = die.then({face: again if step.matches(face) else certain(face) for face in self.faces}.__getitem__)
        return die.reduced()

    def lineage(self) -> list[Pool]:
        """The pool as it was first rolled, and after each step."""
        return [self._replace(steps=self.steps[:count]) for count in range(len(self.steps) + 1)]


class Reading(NamedTuple):
    """A pool's `total`, the `count` of its dice that pass a comparison with a face, or the number of `pairs` with
    another pool that pass one. The `modifier` is added to each die of its own pool."""

    category: Literal["total", "count", "pairs"]
    pool: Pool
    comparison: str = ""
    other: Any = None
    modifier: int = 0

    @staticmethod
    def of(
        category: Literal["total", "count", "pairs"], pool: Pool, comparison: str = "", other: Any = None
    ) -> Reading:
        modifier = pool.modifier
        if isinstance(other, Pool):
            modifier, other = modifier - other.modifier, other._replace(modifier=0)
        return Reading(category, pool._replace(modifier=0) if pool.modifier else pool, comparison, other, modifier)

    def passes(self, face: int, other: Any) -> bool:
        return COMPARISONS[self.comparison](face + self.modifier, other)

    @property
    def pools(self) -> tuple[Pool, ...]:
        return (self.pool, self.other) if self.category == "pairs" else (self.pool,)

    def contribution(self, face: int) -> int:
        """What one die adds to a total or a count."""
        return face + self.modifier if self.category == "total" else int(self.passes(face, self.other))


def pool_tree(readings: Iterable[Reading]) -> dict[Pool, list[Pool]]:
    """The pools that are read and their ancestors, parents first, each with its children."""
    children: dict[Pool, list[Pool]] = {}
    for pool in (pool for reading in readings for pool in reading.pools):
        line = pool.lineage()
        for parent, child in zip([None, *line], line, strict=False):
            if child not in children:
                children[child] = []
                if parent:
                    children[parent].append(child)
    return children
