"""Finds the fixed distances that rules measure against.

    forbid fire unless aim is within 12" of ship        a range
    for each ship within 2" of aim -> hit(ship)         a blast, which lands within that range

A distance counts if it is a number, a fixed value, a column of a roster, a table's cell or the end of a table's band.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import evolve, field, frozen

from ruledsl.book.pictures.tracing import trace, variable_name
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.walk import find, walk
from ruledsl.prose.amounts import unit_of
from ruledsl.prose.scope import unwrapped

Measuring = rs.Rule | rs.Event | rs.Value | rs.Track


@frozen
class Threshold:
    """A fixed distance or angle. `name` is the declaration to cite. If it is one of a set, `holder` says which: a kind
    (with its `attribute`), the heading of a table's cell, or the cell that a band of distances selects."""

    name: str
    amount: ex.Constant
    holder: str | rs.Heading | ex.Constant | None = None
    attribute: str | None = None
    is_blast: bool = field(default=False, eq=False)
    test: object = field(default=None, eq=False)
    subjects: tuple[str, ...] = field(default=(), eq=False)  # the subjects of the rule with `test`

    @property
    def size(self) -> float:
        return float(number_of(self.amount) or 0)

    @property
    def unit(self) -> str | None:
        return unit_of(self.amount.type)

    @property
    def is_adjacency(self) -> bool:
        """Whether it only tests that hexes are adjacent, which needs no picture and no table row."""
        return self.unit == ty.HEXES and self.size == 1 and not self.is_blast


def find_area_events(ruleset: rs.Ruleset) -> frozenset[str]:
    """The events that are raised for every piece within some distance."""
    steps = (step for event in ruleset.events.values() for step, _ in _area_steps(walk((event.body, event.reactions))))
    return frozenset(each.event for step in steps for each in find(step, st.Raise))


def thresholds(ruleset: rs.Ruleset, entry: Measuring, area_events: frozenset[str]) -> Iterator[Threshold]:
    """The distances and angles that `entry` tests. `area_events` comes from `find_area_events`."""
    own = _own_nodes(entry)
    nodes = list(walk(own))
    lines = entry.clauses if isinstance(entry, rs.Rule) else ()
    subjects = tuple(name for line in lines for name in line.subjects) or (entry.name,)
    area_tests = [test for _, tests in _area_steps(nodes) for test in tests]
    named = {each.variable.name: each.value for each in nodes if isinstance(each, st.Let)}

    def is_measured(expression: ex.Expression) -> bool:
        found = unwrapped(named.get(variable_name(expression), expression))
        if isinstance(found, ex.Consult) and found.source == "value":
            found = unwrapped(ruleset.values[found.name].default or found)
        return isinstance(found, ex.Apply) and (found.function == "angle between" or bool(_ends(found)))

    for node in nodes:
        found: list[Threshold] = []
        if isinstance(node, ex.Compare):
            is_blast = node in area_tests or (bool(_endpoints(node)) and not area_events.isdisjoint(subjects))
            for measured, bound in ((node.left, node.right), (node.right, node.left)):
                if is_measured(measured):
                    amounts = _amounts(ruleset, entry.name, unwrapped(bound))
                    found += (evolve(each, is_blast=is_blast, test=node, subjects=subjects) for each in amounts)
        elif isinstance(node, ex.Consult) and node.source == "table":
            table = ruleset.tables[node.name]
            for axis in (axis for axis, key in zip(table.axes, node.arguments, strict=True) if is_measured(key)):
                for at, heading in enumerate(axis.headings):
                    cell = None if table.axes[1:] else fold(table.cells[at][0], ruleset.values)
                    found += (Threshold(node.name, band.high, cell) for band in find(heading, rs.Band) if band.high)
        yield from (each for each in found if each.size > 0)


def is_aimed_within(ruleset: rs.Ruleset, blast: Threshold, within: Threshold) -> bool:
    """Whether the blast is centred on the far end of the range."""
    events = (ruleset.events[name] for name in within.subjects if name in ruleset.events)
    for action in (each for each in events if within.test in walk(each.bans)):
        targets = _endpoints(within.test) - {each.name for each in action.parameters[:1]}
        for node, aliases in trace(ruleset, action):
            if node == blast.test and any(aliases.get(end) in targets for end in _endpoints(node)):
                return True
    return False


def _own_nodes(entry: Measuring) -> object:
    """The entry's own lines, without those of the rules that apply to it."""
    if isinstance(entry, rs.Event):
        return entry.costs, entry.body
    return entry.default if isinstance(entry, rs.Value) else entry


def _amounts(ruleset: rs.Ruleset, name: str, bound: ex.Expression) -> list[Threshold]:
    if fixed := fold(bound, ruleset.values):
        return [Threshold(bound.name if isinstance(bound, ex.Consult) else name, fixed)]
    if isinstance(bound, ex.Read) and isinstance(owner := ty.present(bound.subject.type), ty.Piece):
        held = ((kind, kind.attribute(bound.attribute.name)) for kind in ruleset.kinds.concrete(owner.kinds))
        return [Threshold(name, each.default, kind.name, each.name) for kind, each in held if each and each.default]
    if isinstance(bound, ex.Consult) and bound.source == "table" and not ruleset.tables[bound.name].axes[1:]:
        table = ruleset.tables[bound.name]
        cells = zip(table.axes[0].headings, (fold(row[0], ruleset.values) for row in table.cells), strict=True)
        return [Threshold(table.name, cell, heading) for heading, cell in cells if cell]
    return []


def _endpoints(test: object) -> set[str]:
    """The variables between which `test` measures."""
    ends = (end for each in find(test, ex.Apply) for end in _ends(each))
    return {variable_name(end.subject if isinstance(end, ex.Read | ex.ByKind) else end) for end in ends}


def _ends(measure: ex.Apply) -> list[ex.Expression]:
    """Those of a distance, or of a gap between pieces or points. What lies near a line or a zone is not in a ring."""
    ends = list(map(unwrapped, measure.arguments))
    if measure.function != "gap":
        return ends if measure.function == "distance" else []
    ends = [
        unwrapped(end.arguments[0]) if isinstance(end, ex.Apply) and end.function in ("dot", "footprint") else end
        for end in ends
    ]
    is_round = all(isinstance(end, ex.Read | ex.ByKind) or ty.present(end.type) == ty.Point() for end in ends)
    return ends if is_round else []


def _area_steps(nodes: Iterable[object]) -> Iterator[tuple[st.Statement, list[ex.Compare]]]:
    """The steps that affect every piece within some distance, each with its distance tests."""
    for step in nodes:
        if isinstance(step, (st.ForEach, st.Change, st.Remove)):
            query = step.query if isinstance(step, st.ForEach) else unwrapped(step.subject)
            if isinstance(query, ex.Query):
                tests = [each for each in find(query.condition, ex.Compare) if query.variable.name in _endpoints(each)]
                yield from [(step, tests)] if tests else []
