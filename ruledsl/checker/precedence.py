"""Orders rules by `overrides` and `after`. Only names decide: never file order, nor how specific a rule is."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from attrs import evolve

from ruledsl import limits
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Label, Problem
from ruledsl.model.cases import Advance, Cancel, Case, React
from ruledsl.syntax.terms import name_key


def reachable(start: Set[str], edges: Mapping[str, Iterable[str]], within: Set[str] | None = None) -> set[str]:
    found: set[str] = set()
    pending = list(start)
    while pending:
        step = {name for name in edges.get(pending.pop(), ()) if within is None or name in within} - found
        found |= step
        pending += step
    return found


def weakest_first(symbols: Symbols, edges: Mapping[str, Sequence[str]], relation: str) -> list[str]:
    try:
        return list(TopologicalSorter(edges).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        spans = [span for name in loop[:-1] if (span := symbols.cited.entries[name_key(name)].span)]
        others = (Label(span, "part of the circle") for span in spans[1:])
        message = f"These rules go round in a circle: {f' {relation} '.join(f'`{name}`' for name in loop)}."
        raise Problem("circular-precedence", message, spans[0], f"Remove one `{relation}`.", *others) from None


def check_chains(symbols: Symbols, order: Sequence[str], overrides: Mapping[str, Sequence[str]]) -> None:
    """`order` has the weakest rules first."""
    lengths: dict[str, int] = {}
    for rule in order:
        lengths[rule] = 1 + max((lengths[loser] for loser in overrides[rule]), default=0)
        if lengths[rule] > limits.CHAIN and (span := symbols.cited.entries[name_key(rule)].span):
            message = f"`{rule}` ends a chain of more than {limits.CHAIN} rules that override each other."
            raise Problem("too-large", message, span, "Join some of them, with `and` and `unless`.")


def with_winners(cases: Sequence[Case], overrides: Mapping[str, Sequence[str]]) -> tuple[Case, ...]:
    """A result beats every rule under its own, however far down. A `cancel` beats only those that it names."""
    rules = {case.rule for case in cases}
    below = {rule: reachable({rule}, overrides, rules) for rule in rules}
    winners: dict[str, list[int]] = {}
    for index, case in sorted(enumerate(cases), key=lambda pair: -len(below[pair[1].rule])):
        for loser in overrides[case.rule] if isinstance(case.outcome, Cancel) else below[case.rule]:
            winners.setdefault(loser, []).append(index)
    _check_pairs(sum(len(winners.get(case.rule, ())) for case in cases), cases, "override each other")
    return tuple(evolve(case, beaten_by=tuple(winners.get(case.rule, ()))) for case in cases)


def _afters(cases: Sequence[Case]) -> dict[str, list[str]]:
    edges: dict[str, list[str]] = {case.rule: [] for case in cases}
    for case in cases:
        edges[case.rule] += case.outcome.after if isinstance(case.outcome, React) else ()
    return edges


def in_running_order(symbols: Symbols, cases: Sequence[Case]) -> list[Case]:
    """Printed order, but for a reaction that waits for those it comes `after`."""
    edges = _afters(cases)
    weakest_first(symbols, edges, "after")
    ordered: dict[str, None] = {}
    while len(ordered) < len(edges):
        ready = (rule for rule, earlier in edges.items() if rule not in ordered and all(e in ordered for e in earlier))
        ordered[next(ready)] = None
    rank = {rule: position for position, rule in enumerate(ordered)}
    return sorted(cases, key=lambda case: rank[case.rule])


def clashes(symbols: Symbols, cases: Sequence[Case]) -> tuple[tuple[int, int], ...]:
    """The pairs of reactions whose order matters and is not stated."""
    edges = _afters(cases)
    earlier = {rule: reachable({rule}, edges, edges.keys()) for rule in edges}
    footprints = {
        index: symbols.footprints.of(evolve(case, condition=None))
        for index, case in enumerate(cases)
        if not isinstance(case.outcome, Cancel)
    }

    def clash(first: int, second: int) -> bool:
        one, other = cases[first], cases[second]
        if one.rule in symbols.scenarios or other.rule in symbols.scenarios:
            return False  # its forces arrive first
        if one.rule == other.rule or one.rule in earlier[other.rule]:
            return False
        if first in other.beaten_by or second in one.beaten_by:
            return False
        if isinstance(one.outcome, Advance) and isinstance(other.outcome, Advance):
            return False  # a piece has only one of the tracks that share an action
        return footprints[first].conflicts_with(footprints[second])

    found = tuple(pair for pair in combinations(footprints, 2) if clash(*pair))
    _check_pairs(len(found), cases, "could clash")
    return found


def _check_pairs(count: int, cases: Sequence[Case], relation: str) -> None:
    """The resolver has a test for each pair."""
    if count > limits.PAIRS:
        message = f"More than {limits.PAIRS:,} pairs of the lines about this {relation}."
        raise Problem("too-large", message, cases[-1].span, "Join some of the rules, with `if` lines or a `table`.")
