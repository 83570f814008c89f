"""Plans the search for a difference in one action: which numbers to try, which rules to head for, how many turns."""

from __future__ import annotations

from attrs import evolve, frozen

from ruledsl.analysis.diff.hotspots import Hotspots
from ruledsl.analysis.diff.listing import place_slot
from ruledsl.analysis.diff.proof import Proof
from ruledsl.analysis.diff.sides import Side
from ruledsl.checker.precedence import reachable
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk
from ruledsl.testing.focus import Focus, focus_on, referenced_name
from ruledsl.variants.equivalence import declarations, events_of, moves_clock, reach

_MAX_HORIZON = 40  # the most turns that a situation waits, and the most times that it repeats its action
_UNSHARED_WEIGHT = 3  # a number that only one ruleset has is drawn this many times as often


@frozen
class SearchPlan:
    """`foci` has the old ruleset's focus and the new one's. `leading_to_changes` names the declarations from which a
    changed one is reachable, and `change_count` counts the changed ones that the action can reach. `horizon` is how
    many turns or repeats its limits and durations may need to take effect, or 0 if it has none. `listed` is the
    index of an argument for which the two lists of moves are compared."""

    foci: tuple[Focus, Focus]
    leading_to_changes: frozenset[str]
    change_count: int
    horizon: int
    hotspots: Hotspots
    listed: int | None


def plan_search(proof: Proof, action: str) -> SearchPlan:
    both, changed = proof.both, proof.pairing.changed
    old, new = both
    before, after = (focus_on(side.ruleset, side.actions[action]) for side in both)
    leads, reached = set(changed), set[str]()
    for side, focus in ((old, before), (new, after)):
        uses = {name: _referenced_names(each) for name, each in declarations(side.ruleset).items()}
        users: dict[str, set[str]] = {}
        for name, used in uses.items():
            for each in used:
                users.setdefault(each, set()).add(name)
        leads |= reachable(changed, users)
        named = _referenced_names(_root(side.ruleset, focus))
        reached |= named | reachable(named, uses)
    hotspots = Hotspots.of(both, proof.map_changes, (before, after))
    return SearchPlan(
        (merge_foci(old, before, new, after), merge_foci(new, after, old, before)),
        frozenset(leads - {old.actions[action].name, action}),
        len({old.name(name) for name in reached & changed}) + len(hotspots.changes),
        min(max(_horizon(old.ruleset, before), _horizon(new.ruleset, after)), _MAX_HORIZON),
        hotspots,
        place_slot(both, action),
    )


def _root(ruleset: Ruleset, focus: Focus) -> object:
    return [*events_of(ruleset, focus.action), ruleset.clock if moves_clock(ruleset, focus.action) else None]


def _referenced_names(root: object) -> set[str]:
    return {name for node in walk(root) if (name := referenced_name(node))}


def merge_foci(side: Side, own: Focus, other: Side, theirs: Focus) -> Focus:
    """One ruleset's focus, merged with the other's."""
    numbers = {}
    for unit in dict.fromkeys([*own.numbers, *theirs.numbers]):
        factor = other.scale / side.scale if unit == ty.LENGTH else 1
        ours, others = set(own.numbers.get(unit, ())), {ty.exact(n * factor) for n in theirs.numbers.get(unit, ())}
        numbers[unit] = tuple(sorted([*(ours & others), *[*(ours ^ others)] * _UNSHARED_WEIGHT]))
    kinds = side.ruleset.kinds
    groups = [group for group in theirs.groups if set(group) <= set(kinds.by_name) and kinds.concrete(group)]
    resets = set[str]()
    scenarios = {*own.scenarios, *theirs.scenarios}
    if moves_clock(side.ruleset, own.action) or moves_clock(other.ruleset, theirs.action):
        scenarios |= set(side.scenarios)
        stored = (each for one in (side, other) for each in one.ruleset.attributes)
        resets = {each.name for each in stored if each.reset}
        groups += [(kind.name,) for kind in kinds if not kind.abstract and any(map(kind.attribute, resets))]
    return evolve(
        own,
        groups=tuple(dict.fromkeys([*own.groups, *groups])),
        attributes=own.attributes | theirs.attributes | resets,
        members=own.members | theirs.members,
        numbers=numbers,
        scenarios=tuple(sorted(scenarios)),
        boundaries={},
        grounds={},
    )


def _horizon(ruleset: Ruleset, focus: Focus) -> int:
    lengths = [max(limit.times, limit.span) for limit in focus.action.limits]
    lengths += [len(ruleset.clock.sides) or 1] * bool(ruleset.clock.turn and moves_clock(ruleset, focus.action))
    for node in reach(ruleset, _root(ruleset, focus)):
        if isinstance(node, st.Duration):
            fixed = node.count.value if isinstance(node.count, ex.Constant) else None
            lengths.append(fixed if isinstance(fixed, int) else int(max([6, *focus.numbers.get(None, ())])))
    return max(lengths) + 1 if lengths else 0
