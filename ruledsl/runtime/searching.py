"""The search for the cheapest routes, which is Dijkstra's, with a list of spaces for each cost in place of a heap.

A *row* has the steps out of one space, grouped by their cost, so a search does little work for each step. Most rows
depend on the terrain alone, and outlast the position. Costs are held in sixtieths, so the usual fractions are whole.
"""

from __future__ import annotations

from collections import defaultdict as _defaultdict
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from functools import cached_property as _cached_property
from functools import partial
from typing import NamedTuple

from ruledsl.runtime.errors import RuleError
from ruledsl.runtime.graphs import _Graph
from ruledsl.runtime.numbers import Number, _simplify

_SCALE = 60
_MAX_SEARCHES = 64  # that are kept for one position
_UNLIMITED = 10**400  # more than any number that rules can hold
_Spaces = set[str] | frozenset[str]
_NONE: _Spaces = frozenset()
_Step = tuple[Number, bool] | None  # what it costs and whether a route must end with it, or None if it is banned
_Ending = list[tuple[Number | None, str]]  # the steps with which a route ends, and with None those that meet a gap
_Row = tuple[list[tuple[Number, list[str]]], _Ending]  # first those after which it can go on, from the cheapest up
_Costs = tuple[dict[str, Number], dict[str, Number]]


class _Rows:
    """The steps that have been worked out: a row `out_of` each space, and one `into` it.

    `sources` has the spaces of the latter from which a route can go on, whatever it costs.
    """

    __slots__ = ("into", "out_of", "sources")

    def __init__(self) -> None:
        self.out_of: dict[str, _Row] = {}
        self.into: dict[str, _Row] = {}
        self.sources: dict[str, tuple[str, ...]] = {}


def _scaled(cost: Number | None) -> Number:
    return _UNLIMITED if cost is None else cost * _SCALE if type(cost) is int else _simplify(cost * _SCALE)


def _unscaled(cost: Number) -> Number:
    return cost // _SCALE if cost % _SCALE == 0 else Fraction(cost, _SCALE)


class _Leg(NamedTuple):
    here: str
    next: str
    cost: Number


class _Steps:
    """The steps of one way in one position, for all movers that its rules cannot tell apart.

    No step enters the `closed` spaces, and a route ends on entering one of the `stops`. `step` gives the rest. `rows`
    are kept from other positions, and hold for all steps but those `leaving` or `entering` some spaces. The
    position's `own` rows have those, and any of the `usual` that it has used.
    """

    __slots__ = ("closed", "dead_ends", "graph", "own", "searches", "step", "unusual_into", "unusual_out_of", "usual")

    step: Callable[[str, str], _Step]  # for the mover of the moment, since an earlier one may no longer be like it

    def __init__(
        self,
        graph: _Graph,
        rows: _Rows | None = None,
        *,
        closed: _Spaces = _NONE,
        stops: _Spaces = _NONE,
        leaving: _Spaces = _NONE,
        entering: _Spaces = _NONE,
    ) -> None:
        self.graph, self.closed, self.dead_ends = graph, closed, closed | stops if stops else closed
        self.own = self.usual = rows or _Rows()
        self.unusual_out_of = self.unusual_into = _NONE
        if leaving or entering:
            self.own = _Rows()
            self.unusual_out_of = {*leaving}.union(*map(graph.neighbours, entering))
            self.unusual_into = {*entering}.union(*map(graph.neighbours, leaving))
        self.searches: dict[object, _Search] = {}

    def row_out_of(self, here: str) -> _Row:
        rows = (self.own if here in self.unusual_out_of else self.usual).out_of
        if here not in rows:
            rows[here] = self._row(here, partial(self.step, here))
        return self.own.out_of.setdefault(here, rows[here])

    def _row_into(self, next: str) -> _Row:
        rows = (self.own if next in self.unusual_into else self.usual).into
        return rows.get(next) or rows.setdefault(next, self._row(next, lambda here: self.step(here, next)))

    def _sources_of(self, next: str) -> tuple[str, ...]:
        sources = (self.own if next in self.unusual_into else self.usual).sources
        if next not in sources:
            sources[next] = tuple(here for _, group in self._row_into(next)[0] for here in group)
        return self.own.sources.setdefault(next, sources[next])

    def _row(self, space: str, step_with: Callable[[str], _Step]) -> _Row:
        going, ending = _defaultdict[Number, list[str]](list), list[tuple[Number | None, str]]()
        for other in self.graph.neighbours(space):
            try:
                step = step_with(other)
            except RuleError:
                ending.append((None, other))
                continue
            if step and step[1]:
                ending.append((_scaled(step[0]), other))
            elif step:
                going[_scaled(step[0])].append(other)
        return sorted(going.items()), ending

    def _open(self, here: str, ending: _Ending) -> Iterator[tuple[Number, str]]:
        """A gap in the rules counts only on a step that is not closed. Taking the step again raises it."""
        for cost, other in ending:
            if other not in self.closed:
                if cost is None:
                    self.step(here, other)
                else:
                    yield cost, other

    def spread(self, start: str, budget: Number | None, goal: str) -> _Costs:
        """The least cost to each space that is reached: by routes that can go on, and by those that must end there.

        With a `goal`, it goes no further than it must to settle that.
        """
        costs: dict[str, Number] = {}
        ended: dict[str, Number] = {}
        queue: dict[Number, list[str]] = _defaultdict(list, {0: [start]})
        closed, dead_ends, rows, limit = self.closed, self.dead_ends, self.own.out_of, _scaled(budget)
        while queue and (cost := min(queue)) <= costs.get(goal, cost):
            left = limit - cost
            for here in queue.pop(cost):
                if here in costs:
                    continue
                if here in dead_ends and here != start:
                    if here not in closed:
                        costs[here] = cost
                    continue
                costs[here] = cost
                going, ending = rows.get(here) or self.row_out_of(here)
                for step, others in going:
                    if step > left:
                        break
                    queue[cost + step].extend(others)
                if ending:
                    for step, other in self._open(here, ending):
                        if step <= left:
                            ended[other] = min(cost + step, ended.get(other, cost + step))
        return costs, ended

    # The spaces from which some route leads to one of the `goals`, which are among them. These search backwards, so
    # only their first steps may be ones that end a route. They serve only ways that have no gaps.

    def origins_by_steps(self, goals: Collection[str], most: int | None) -> _Spaces:
        """Breadth first, since there are no costs to add up."""
        reached, sources = set(goals), self.own.sources
        spaces, dead_ends = [*reached - self.closed], self.dead_ends
        if most == 0:
            return reached
        last = {here for goal in spaces for _, here in self._row_into(goal)[1]} - reached
        reached, further = reached | last, [*last - dead_ends]
        for _ in range(len(self.graph.spaces) if most is None else most):
            for next in spaces:
                for here in sources[next] if next in sources else self._sources_of(next):
                    if here not in reached:
                        reached.add(here)
                        if here not in dead_ends:
                            further.append(here)
            if not further:
                break
            spaces, further = further, []
        return reached

    def origins_by_cost(self, goals: Collection[str], budget: Number) -> _Spaces:
        reached, limit, dead_ends = set(goals), _scaled(budget), self.dead_ends
        spaces, queue = reached - self.closed, _defaultdict[Number, list[str]](list)
        for step, here in (each for goal in spaces for each in self._row_into(goal)[1]):
            queue[step or 0].append(here)
        cost: Number = 0
        while True:
            for going, _ in map(self._row_into, spaces):
                for step, group in going:
                    queue[cost + step].extend(group)
            if not queue or (cost := min(queue)) > limit:
                return reached
            fresh = {*queue.pop(cost)} - reached
            reached |= fresh
            spaces = fresh - dead_ends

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
        self.through, ended = steps.spread(start, budget, goal)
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

        It goes breadth first over the steps of cheapest routes, each space's in the board's order. So the first
        route to reach a space has the fewest steps, and is the first of those in that order.
        """
        passing: dict[str, _Leg] = {}
        arriving: dict[str, _Leg] = {}
        queue, order = [self.start], self.steps.graph.spaces
        for here in queue:
            going, ending = self.steps.row_out_of(here)
            steps = [(order[other], other, step, True) for step, others in going for other in others]
            steps += [(order[other], other, step, False) for step, other in ending if step is not None]
            for _, other, step, goes_on in sorted(each for each in steps if each[1] != self.start):
                cost, leg = self.through[here] + step, _Leg(here, other, _unscaled(step))
                if cost == self.costs.get(other):
                    arriving.setdefault(other, leg)
                is_new = goes_on and other not in passing and other not in self.steps.dead_ends
                if is_new and cost == self.through.get(other):
                    passing[other] = leg
                    queue.append(other)
        return passing, arriving
