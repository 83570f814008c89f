"""Collects the kinds, attributes and numbers that one action's rules and properties can reach.

Games are generated for one focus at a time. A position made of just these things, with its numbers at the rules'
boundary values, reaches their corner cases far sooner than one made of everything.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import assert_never

from attrs import field, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.nodes import callee, is_node
from ruledsl.model.ruleset import Event, Fact, Ruleset
from ruledsl.model.scenarios import in_scenario
from ruledsl.model.walk import walk
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.ground import Ground
from ruledsl.variants.equivalence import CLOCK_ACTIONS, moments

_Node = ex.Expression | ex.Attribute | st.Statement | cs.Case | cs.Outcome
# These add nothing to a focus: only their children matter. The match below covers the rest.
_Transparent = (
    (ex.Variable | ex.Require | ex.Fit | ex.ByKind | ex.Arithmetic | ex.Round | ex.Not | ex.Logic | ex.Apply)
    | (ex.Quantified | ex.Collect | ex.Roll | ex.Handle | ex.CountDice | ex.Routes)
    | (st.Let | st.If | st.ForEach | st.Repeat | st.Simultaneously | st.Choose | st.Pick | st.Create | st.Remove)
    | (st.Follow | st.Halt | st.Tally | st.End | st.Shuffle | cs.Stop)
    | (st.Win | cs.Forbid | cs.Allow | cs.Must | cs.Hide | cs.Cancel | cs.Adjust | cs.React | cs.Advance)
)


@frozen
class Focus:
    """`groups` are the sets of kinds that the action's rules look for. `numbers` are by unit. `tests` counts the
    comparisons in the rules, as an estimate of how many corner cases they have. `members` also has the names of
    landmarks and spaces. `scenarios` are those in which the rules differ. `boundaries` and `grounds` are caches."""

    action: Event
    groups: tuple[tuple[str, ...], ...]
    attributes: frozenset[str]
    members: frozenset[str]
    numbers: Mapping[str | None, tuple[ty.Exact, ...]]
    tests: int
    scenarios: tuple[str, ...] = ()
    boundaries: dict[ty.Number, list[ty.Exact]] = field(factory=dict)
    grounds: dict[str | None, Ground] = field(factory=dict, eq=False)

    def ground(self, ruleset: Ruleset, map: str | None) -> Ground:
        if map not in self.grounds:
            self.grounds[map] = Ground(ruleset, ruleset.map(map), self.attributes, self.members)
        return self.grounds[map]

    def can_fill_arguments(self, ruleset: Ruleset, kinds: Sequence[str]) -> bool:
        """Whether pieces of these kinds are enough to fill the action's arguments."""
        needed = needed_kinds(self.action)
        return all(any(ruleset.kinds.is_a(kind, group) for kind in kinds) for group in needed)


def needed_kinds(action: Event) -> list[tuple[str, ...]]:
    """For each argument that must have a piece, or a set of them, the kinds that it takes."""
    types = (each.type.item if isinstance(each.type, ty.Several) else each.type for each in action.parameters)
    return [each.kinds for each in types if isinstance(each, ty.Piece)]


def focus_on(ruleset: Ruleset, action: Event) -> Focus:
    groups: dict[tuple[str, ...], None] = {}
    attributes, members = set(), set()
    numbers: dict[str | None, set[ty.Exact]] = {}
    tests, reached = 0, list(_reach(ruleset, action))
    for node in reached:
        if not isinstance(node, _Node) or isinstance(node, _Transparent):
            continue
        match node:
            case ex.Compare() | ex.Contains() | ex.Present():
                tests += 1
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
            case ex.Constant(value=str(member)) | ex.Landmark(name=member):
                members.add(member)
            case ex.Constant(value=tuple(several)):
                members.update(each for each in several if isinstance(each, str))
            case ex.Query() | ex.Narrow() | ex.Constant() | ex.Consult() | st.Raise() | st.Offer() | cs.Case():
                pass
            case _:
                assert_never(node)
    usable = tuple(group for group in groups if ruleset.kinds.concrete(group))
    by_unit = {unit: tuple(sorted(found)) for unit, found in numbers.items()}
    return Focus(
        action, usable, frozenset(attributes), frozenset(members), by_unit, tests, _scenarios(ruleset, reached)
    )


def _scenarios(ruleset: Ruleset, nodes: Sequence[object]) -> tuple[str, ...]:
    tested = {node for node in nodes if isinstance(node, ex.Apply) and node.function == "in scenario"}
    answering = {title for node in nodes if isinstance(node, Fact) for title, _ in node.formulas}
    return tuple(
        each.title for each in ruleset.scenarios if in_scenario(each.title) in tested or each.title in answering
    )


def rules_reached(ruleset: Ruleset, action: Event) -> set[str]:
    return {node.rule for node in _reach(ruleset, action) if isinstance(node, cs.Case)}


def referenced_name(node: object) -> str | None:
    """The value, fact, table, event, rule or track that `node` itself refers to."""
    if isinstance(node, cs.Case):
        return node.rule
    return used[1] if is_node(node) and (used := callee(node)) else None


def _reach(ruleset: Ruleset, action: Event) -> Iterator[object]:
    """Every node reachable from `action`, and from the properties that are checked after it."""
    pending: list[object] = [action, *(cost.purse for cost in action.costs)]
    pending += [claim for each in ruleset.properties for claim in each.claims if claim.after == action.name]
    clock: list[object] = [*moments(ruleset), ruleset.clock.set_up, ruleset.clock.turn]
    if action.name in CLOCK_ACTIONS:
        pending += [clock, *((each.duties, each.bans) for each in ruleset.actions if each.duties)]
        clock = []
    seen = {action.name}
    while pending:
        for node in walk(pending.pop()):
            yield node
            if isinstance(node, st.End):
                pending, clock = [*pending, clock], []
            if is_node(node) and (used := callee(node)) and (name := used[1]) not in seen:
                seen.add(name)
                if used[0] == "track":
                    pending += [ruleset.tracks[name], ruleset.tracks[name].counter]
                elif used[0] == "fact":
                    pending += [ruleset.facts[name]] if ruleset.facts[name].formulas else []
                else:
                    pending.append(ruleset.events.get(name) or ruleset.values.get(name) or ruleset.tables.get(name))
                    pending.append(ruleset.values.get(cost_of(name)))
