"""Where to look for a difference in one action: at which numbers, down which rules, and for how long."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from ruledsl.analysis.diff.sides import Side
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Case
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk
from ruledsl.testing.focus import Focus, focus_on
from ruledsl.variants.equivalence import CLOCK_ACTIONS, declarations, moments, reach

_LONGEST = 40  # the most turns that a situation waits, and the most times that it repeats its action
_WEIGHT = 3  # how much likelier a number is for being in only one ruleset


@frozen
class Aim:
    """`foci` has the old ruleset's and the new one's. `leads` are the declarations from which a changed one can be
    reached, and `changes` is how many of those the action can reach. `horizon` is how many turns or repeats it may take
    for its limits and durations to show, or 0 if it has none."""

    foci: tuple[Focus, Focus]
    leads: frozenset[str]
    changes: int
    horizon: int


def aim_at(both: tuple[Side, Side], action: str, changed: frozenset[str]) -> Aim:
    old, new = both
    before, after = (focus_on(side.ruleset, side.actions[action]) for side in both)
    leads, reached = set(changed), set[str]()
    for side, focus in ((old, before), (new, after)):
        uses = {name: set(_names(each)) for name, each in declarations(side.ruleset).items()}
        users: dict[str, set[str]] = {}
        for name, used in uses.items():
            for each in used:
                users.setdefault(each, set()).add(name)
        leads |= _closure(set(changed), users)
        reached |= _closure(set(_names(_root(side.ruleset, focus))), uses)
    return Aim(
        (widened(old, before, new, after), widened(new, after, old, before)),
        frozenset(leads - {old.actions[action].name, action}),
        len({old.name(name) for name in reached & changed}),
        min(max(_horizon(old.ruleset, before), _horizon(new.ruleset, after)), _LONGEST),
    )


def _root(ruleset: Ruleset, focus: Focus) -> object:
    return moments(ruleset) if focus.action.name in CLOCK_ACTIONS else focus.action


def _names(root: object) -> Iterator[str]:
    for node in walk(root):
        match node:
            case ex.Consult(name=name) | st.Raise(event=name) | Case(rule=name):
                yield name


def _closure(start: set[str], edges: dict[str, set[str]]) -> set[str]:
    found, pending = set(start), list(start)
    while pending:
        fresh = edges.get(pending.pop(), set()) - found
        found |= fresh
        pending += fresh
    return found


def widened(side: Side, own: Focus, other: Side, theirs: Focus) -> Focus:
    """One ruleset's focus, with the other's added."""
    numbers = {}
    for unit in dict.fromkeys([*own.numbers, *theirs.numbers]):
        factor = other.scale / side.scale if unit == ty.LENGTH else 1
        ours, others = set(own.numbers.get(unit, ())), {ty.exact(n * factor) for n in theirs.numbers.get(unit, ())}
        numbers[unit] = tuple(sorted([*(ours & others), *[*(ours ^ others)] * _WEIGHT]))
    kinds = side.ruleset.kinds
    groups = [group for group in theirs.groups if set(group) <= set(kinds.by_name) and kinds.concrete(group)]
    resets = set[str]()
    if own.action.name in CLOCK_ACTIONS:
        stored = (
            each for ruleset in (side.ruleset, other.ruleset) for kind in ruleset.kinds for each in kind.attributes
        )
        resets = {each.name for each in stored if each.reset}
        groups += [(kind.name,) for kind in kinds if not kind.abstract and any(map(kind.attribute, resets))]
    return evolve(
        own,
        groups=tuple(dict.fromkeys([*own.groups, *groups])),
        attributes=own.attributes | theirs.attributes | resets,
        members=own.members | theirs.members,
        numbers=numbers,
        boundaries={},
    )


def _horizon(ruleset: Ruleset, focus: Focus) -> int:
    lengths = [max(limit.times, limit.span) for limit in focus.action.limits]
    for node in reach(ruleset, _root(ruleset, focus)):
        if isinstance(node, st.Duration):
            fixed = node.count.value if isinstance(node.count, ex.Constant) else None
            lengths.append(fixed if isinstance(fixed, int) else int(max([6, *focus.numbers.get(None, ())])))
    return max(lengths) + 1 if lengths else 0
