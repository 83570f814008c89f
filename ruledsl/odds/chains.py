"""Solves an absorbing Markov chain: the exact probability that a random walk ends in each final state.

Probability flows from the start through the states in topological order, so each state is processed once however many
paths lead to it. States in a cycle are eliminated one at a time: a state's self-loop is shared among its other
transitions, and the transitions into it are redirected to those.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from enum import Enum
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from ruledsl.odds.budget import Budget
from ruledsl.odds.spreads import Spread

_FRACTION = 8  # the cost of multiplying and adding fractions
_BITS_IN_A_GCD_STEP = 400  # reducing a fraction takes the square of its length


class Mark(Enum):
    ENDLESS = "the walk never ends"
    TALLY = "listed beside a state's transitions, with the whole weight, to count the visits to it"


_Follow = Callable[[Any], Spread[Any] | None]
_Inflow = defaultdict[Hashable, list[tuple[int, int]]]  # the numerator and denominator of each chance of arriving


def solve(start: Hashable, follow: _Follow, budget: Budget) -> Spread[Any]:
    """`follow` gives a state's transitions, or None for a final state. It is called once for each."""
    edges: dict[Hashable, Spread[Any]] = {}
    inflow: _Inflow = defaultdict(list, {start: [(1, 1)]})
    for component in reversed(_components(start, follow, edges)):
        if len(component) > 1:
            _eliminate(component, edges, inflow, budget)
        elif component[0] in edges:
            _propagate(component[0], edges[component[0]], inflow, budget)
    ends = {end: _total(parts) for end, parts in inflow.items()}
    whole = lcm(*{denominator for _, denominator in ends.values()})
    budget.spend(_FRACTION * len(ends), whole)
    return Spread({end: numerator * (whole // denominator) for end, (numerator, denominator) in ends.items()}, whole)


def _components(start: Hashable, follow: _Follow, edges: dict[Hashable, Spread[Any]]) -> list[list[Hashable]]:
    """The strongly connected components, each after those that it leads to, by Gabow's path-based search."""
    components: list[list[Hashable]] = []
    places: dict[Hashable, int] = {}  # in `open_states`, or -1 once its component is closed
    open_states: list[Hashable] = []
    bounds: list[int] = []
    path: list[tuple[int, Iterator[Hashable]]] = [(-1, iter([start]))]
    while path:
        for state in path[-1][1]:
            place = places.get(state)
            if place is None:
                places[state] = -1
                if not isinstance(state, Mark) and (spread := follow(state)) is not None:
                    edges[state], places[state] = spread, len(open_states)
                    bounds.append(len(open_states))
                    path.append((len(open_states), iter(spread.weights)))
                    open_states.append(state)
                    break
            elif place >= 0:
                while bounds[-1] > place:
                    bounds.pop()
        else:
            place, _ = path.pop()
            if bounds and bounds[-1] == place:
                components.append(open_states[bounds.pop() :])
                del open_states[place:]
                places.update(dict.fromkeys(components[-1], -1))
    return components


def _total(parts: list[tuple[int, int]]) -> tuple[int, int]:
    if len(parts) == 1:
        return parts[0]
    whole = lcm(*[denominator for _, denominator in parts])
    weight = sum([numerator * (whole // denominator) for numerator, denominator in parts])
    common = gcd(weight, whole)
    return weight // common, whole // common


def _propagate(state: Hashable, spread: Spread[Any], inflow: _Inflow, budget: Budget) -> None:
    numerator, denominator = _total(inflow.pop(state))
    leaving = spread.whole - spread.weights.get(state, 0)
    if not leaving:
        inflow[Mark.ENDLESS].append((numerator, denominator))
        return
    denominator *= leaving
    budget.spend(2 * len(spread.weights) + denominator.bit_length() // _BITS_IN_A_GCD_STEP, denominator)
    for other, weight in spread.weights.items():
        inflow[other].append((numerator * weight, denominator))
    inflow.pop(state, None)


def _eliminate(component: list[Hashable], edges: dict[Hashable, Spread[Any]], inflow: _Inflow, budget: Budget) -> None:
    rows = {state: edges[state].chances() for state in component}
    entry = {state: Fraction(*_total(inflow.pop(state))) for state in component if state in inflow}
    sources: dict[Hashable, dict[Hashable, dict[Hashable, Fraction]]] = {state: {} for state in component}
    for source, row in (*rows.items(), (None, entry)):
        for state in row.keys() & sources.keys():
            sources[state][source] = row
    for state in reversed(component):
        row, leading = rows[state], sources.pop(state)
        leading.pop(state, None)
        leaving = 1 - row.pop(state, 0)
        onward = {other: chance / leaving for other, chance in row.items()} if leaving else {Mark.ENDLESS: Fraction(1)}
        for other in onward.keys() & sources.keys():
            del sources[other][state]
            sources[other].update(leading)
        for above in leading.values():
            share = above.pop(state)
            budget.spend(_FRACTION * len(onward), share.denominator**2)
            for other, chance in onward.items():
                above[other] = above.get(other, 0) + share * chance
    for state, chance in entry.items():
        inflow[state].append((chance.numerator, chance.denominator))
