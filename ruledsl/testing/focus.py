"""What matters to one action: the kinds, attributes and numbers that its rules and properties can meet.

Games are generated one focus at a time. A position made of just these things, with its numbers at the boundaries
that these rules draw, reaches their corners far sooner than one made of everything.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import field, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Advance, Case
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Ruleset
from ruledsl.model.walk import walk


@frozen
class Focus:
    """`groups` are the sorts of piece that its rules look for. `numbers` are by unit. `tests` counts the
    comparisons in its rules, as a measure of how many corners they have. `boundaries` is a cache."""

    action: Event
    groups: tuple[tuple[str, ...], ...]
    attributes: frozenset[str]
    members: frozenset[str]
    numbers: Mapping[str | None, tuple[ty.Exact, ...]]
    tests: int
    boundaries: dict[ty.Number, list[ty.Exact]] = field(factory=dict)

    def has_cast(self, ruleset: Ruleset, kinds: Sequence[str]) -> bool:
        """Whether pieces of these kinds are enough to fill the action's arguments."""
        needed = (each.type.kinds for each in self.action.parameters if isinstance(each.type, ty.Piece))
        return all(any(ruleset.kinds.is_a(kind, group) for kind in kinds) for group in needed)


def focus_on(ruleset: Ruleset, action: Event) -> Focus:
    groups: dict[tuple[str, ...], None] = {}
    attributes, members = set(), set()
    numbers: dict[str | None, set[ty.Exact]] = {}
    tests = 0
    for node in _reach(ruleset, action):
        tests += isinstance(node, ex.Compare | ex.Contains | ex.Present)
        match node:
            case ex.Query(variable=ex.Variable(type=ty.Piece(kinds))) | ex.Narrow(type=ty.Maybe(ty.Piece(kinds))):
                groups[kinds] = None
            case ex.Read() | st.Change():
                attributes.add(node.attribute.name)
                if isinstance(target := ty.present(node.attribute.type), ty.Piece):
                    groups[target.kinds] = None
            case ex.Attribute():
                attributes.add(node.name)
            case ex.Constant(type=ty.Number(unit=unit)) if (number := number_of(node)) is not None:
                numbers.setdefault(unit, set()).add(number)
            case ex.Constant(value=str(member)):
                members.add(member)
            case ex.Constant(value=tuple(several)):
                members.update(each for each in several if isinstance(each, str))
    usable = tuple(group for group in groups if ruleset.kinds.concrete(group))
    by_unit = {unit: tuple(sorted(found)) for unit, found in numbers.items()}
    return Focus(action, usable, frozenset(attributes), frozenset(members), by_unit, tests)


def rules_reached(ruleset: Ruleset, action: Event) -> set[str]:
    return {node.rule for node in _reach(ruleset, action) if isinstance(node, Case)}


def _reach(ruleset: Ruleset, action: Event) -> Iterator[object]:
    """Every node that taking `action` can come to, with the properties that are about it."""
    pending: list[object] = [action, *(cost.purse for cost in action.costs)]
    pending += [claim for each in ruleset.properties for claim in each.claims if claim.after == action.name]
    if action.name in (END_TURN, END_PHASE):
        moments = (event for name, event in ruleset.events.items() if name not in ruleset.places and not event.advances)
        pending += [*moments, *((each.duties, each.bans) for each in ruleset.actions if each.duties)]
    seen = {action.name}
    while pending:
        for node in walk(pending.pop()):
            yield node
            is_track = isinstance(node, Case) and isinstance(node.outcome, Advance)
            name = node.event if isinstance(node, st.Raise) else node.name if isinstance(node, ex.Consult) else None
            if isinstance(node, Case) and is_track and node.rule not in seen:
                seen.add(node.rule)
                pending += [ruleset.tracks[node.rule], ruleset.tracks[node.rule].counter]
            elif name and name not in seen:
                seen.add(name)
                pending.append(ruleset.events.get(name) or ruleset.values.get(name) or ruleset.tables.get(name))
