"""The search for the cheapest routes, which is Dijkstra's, taken a whole set of spaces at a time.

A *row* has the steps out of one space, grouped by their cost, so a search does little work for each step. Most rows
depend on the terrain alone, and outlast the position. Costs are held in sixtieths, so the usual fractions are whole.
"""

from __future__ import annotations

from collections import defaultdict as _defaultdict
from collections.abc import Callable, Collection, Iterable
from collections.abc import Set as _Set
from fractions import Fraction
from functools import cached_property as _cached_property
from typing import NamedTuple

from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.numbers import Number, _simplify

_SCALE = 60
_MAX_SEARCHES = 64  # that are kept for one position
_UNLIMITED = 10**400  # more than any number that rules can hold
_NONE: _Set[str] = frozenset()
_Step = tuple[Number, bool] | None  # what it costs and whether a route must end with it, or None if it is banned
_Groups = tuple[tuple[Number, frozenset[str]], ...]
_Row = tuple[_Groups, _Groups]  # the steps after which a route can go on, and those with which it ends
_Rows = tuple[dict[str, _Row], dict[str, _Row]]  # out of each space, and into it
_Costs = tuple[dict[str, Number], dict[str, Number]]


def _new_rows() -> _Rows:
    return {}, {}


def _unscaled(cost: Number) -> Number:
    return cost // _SCALE if cost % _SCALE == 0 else Fraction(cost, _SCALE)


class _Leg(NamedTuple):
    here: str
    next: str
    cost: Number


class _Steps:
    """The steps of one way in one position, for all movers that its rules cannot tell apart.

    No step enters the `closed` spaces, and a route ends on entering one of the `stops`. `step` gives the rest. `rows` are
    kept from other positions, and hold for all steps but those `leaving` or `entering` some spaces.
    """

    step: Callable[[str, str], _Step]  # for the mover of the moment, since an earlier one may no longer be like it

    def __init__(
        self,
        graph: _Graph,
        rows: _Rows | None = None,
        *,
        closed: _Set[str] = _NONE,
        stops: _Set[str] = _NONE,
        leaving: _Set[str] = _NONE,
        entering: _Set[str] = _NONE,
    ) -> None:
        self.graph, self.closed, self.stops = graph, closed, stops
        self.usual, self.own, self.ends = rows or _new_rows(), _new_rows(), (leaving, entering)
        self.unusual: dict[bool, set[str]] = {}
        self.searches: dict[object, _Search] = {}

    def rows(self, spaces: _Set[str], backwards: bool = False) -> Iterable[_Row]:
        """In no order. Those that are missing are worked out in one, so the same gap in the rules is always met."""
        if backwards not in self.unusual:
            beside = map(self.graph.neighbours, self.ends[not backwards])
            self.unusual[backwards] = set(self.ends[backwards]).union(*beside)
        if unusual := self.unusual[backwards] and self.unusual[backwards].intersection(spaces):
            usual = self._filled(self.usual[backwards], spaces - unusual, backwards)
            return [*usual, *self._filled(self.own[backwards], unusual, backwards)]
        return self._filled(self.usual[backwards], spaces, backwards)

    def _filled(self, rows: dict[str, _Row], spaces: _Set[str], backwards: bool) -> list[_Row]:
        try:
            return [*map(rows.__getitem__, spaces)]
        except KeyError:
            for space in sorted(each for each in spaces if each not in rows):
                rows[space] = self._row(space, backwards)
        return [*map(rows.__getitem__, spaces)]

    def _row(self, space: str, backwards: bool) -> _Row:
        going, ending = _defaultdict[Number, set[str]](set), _defaultdict[Number, set[str]](set)
        for other in self.graph.neighbours(space):
            if step := self.step(other, space) if backwards else self.step(space, other):
                (ending if step[1] else going)[_simplify(step[0] * _SCALE)].add(other)
        first, second = (tuple((cost, frozenset(own)) for cost, own in each.items()) for each in (going, ending))
        return first, second

    def spread(self, sources: Collection[str], budget: Number | None, backwards: bool, goal: str = "") -> _Costs:
        """The least cost from a source to each space that is reached, or `backwards` from each space to a source.

        The second result has those costs for routes whose last step is one that ends them. Going backwards there are
        none, since such a step is taken first. With a `goal`, it goes no further than it must to settle that.
        """
        costs: dict[str, Number] = dict.fromkeys(sources, 0)
        ended: dict[str, Number] = {}
        queue: dict[Number, set[str]] = _defaultdict(set)
        limit = _UNLIMITED if budget is None else _simplify(budget * _SCALE)
        barred, dead_ends = (_NONE, self.closed | self.stops) if backwards else (self.closed, self.stops)
        cost: Number = 0
        spaces, is_first = set(sources) - self.closed if backwards else set(sources), True
        while True:
            for going, ending in self.rows(spaces, backwards):
                for step, others in going + ending if is_first and backwards else going:
                    queue[cost + step] |= others
                if ending and not backwards:
                    for step, others in ending:
                        for other in others - barred if cost + step <= limit else ():
                            ended[other] = min(cost + step, ended.get(other, cost + step))
            if not queue or (cost := min(queue)) > limit or cost > costs.get(goal, cost):
                return costs, ended
            spaces, is_first = queue.pop(cost).difference(costs) - barred, False
            costs.update(dict.fromkeys(spaces, cost))
            spaces -= dead_ends

    def origins(self, goals: Collection[str], budget: Number | None) -> Collection[str]:
        """The spaces from which some route leads to one of `goals`, which are among them."""
        return () if budget is not None and budget < 0 else self.spread(goals, budget, True)[0]

    def search(self, start: str, budget: Number | None) -> _Search:
        if (found := self.searches.get((start, budget))) is None:
            if len(self.searches) >= _MAX_SEARCHES:
                self.searches.clear()
            found = self.searches[start, budget] = _Search(self, start, budget)
        return found


class _Search:
    """The cheapest routes from one space. It needs nothing more of the position, so it stays true of the one it had."""

    def __init__(self, steps: _Steps, start: str, budget: Number | None, goal: str = "") -> None:
        self.steps, self.start = steps, start
        self.through, ended = steps.spread((start,), budget, False, goal)
        cheaper = {end: cost for end, cost in ended.items() if cost < self.through.get(end, cost + 1)}
        self.costs = self.through | cheaper if cheaper else self.through
        if budget is not None and budget < 0:
            self.costs = {}

    def cost(self, end: str) -> Number:
        return _unscaled(self.costs[end])

    def legs(self, end: str) -> tuple[_Leg, ...]:
        passing, arriving = self._last_legs
        legs = [] if end == self.start else [arriving[end]]
        while legs and legs[-1].here != self.start:
            legs.append(passing[legs[-1].here])
        return tuple(reversed(legs))

    @_cached_property
    def _last_legs(self) -> tuple[dict[str, _Leg], dict[str, _Leg]]:
        """The last leg of the route to each space that goes on from it, and of the one that ends there.

        It goes breadth first over the steps of cheapest routes, each space's in the board's order. So the first route to
        reach a space has the fewest steps, and is the first of those in that order.
        """
        passing: dict[str, _Leg] = {}
        arriving: dict[str, _Leg] = {}
        queue, order = [self.start], self.steps.graph.spaces
        for here in queue:
            ((going, ending),) = self.steps.rows({here})
            steps = [
                (order[other], other, step, goes_on)
                for groups, goes_on in ((going, True), (ending, False))
                for step, others in groups
                for other in others
                if other != self.start
            ]
            for _, other, step, goes_on in sorted(steps):
                cost, leg = self.through[here] + step, _Leg(here, other, _unscaled(step))
                if cost == self.costs.get(other):
                    arriving.setdefault(other, leg)
                if (
                    goes_on
                    and cost == self.through.get(other)
                    and other not in passing
                    and other not in self.steps.stops
                ):
                    passing[other] = leg
                    queue.append(other)
        return passing, arriving
