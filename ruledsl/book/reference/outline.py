"""Arranges the rules for the reference sheet: each appears once, at the point of play where it is needed.

The book follows its author's chapters. Here a ban goes under the first action that it restricts, a reaction under the
event that triggers it, a modifier under its value, and an exception under the rule that it overrides.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from attrs import Factory, define, frozen

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.walk import find
from ruledsl.prose.printed import printed_order, way_costing
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.variants.equivalence import moments


@frozen
class Topic:
    """The last three fields name related rules that are placed under other topics."""

    name: str
    children: tuple[Topic, ...] = ()
    restrictions: tuple[str, ...] = ()
    consequences: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()


@frozen
class Outline:
    """`general` has the bans on any action."""

    modifiers: tuple[Topic, ...]
    general: tuple[Topic, ...]
    turn: tuple[Topic, ...]
    actions: tuple[Topic, ...]
    ways: tuple[Topic, ...]
    events: tuple[Topic, ...]
    others: tuple[Topic, ...]
    scenarios: tuple[Topic, ...]


def outline(ruleset: rs.Ruleset, numbers: Mapping[str, str], exceptions: Mapping[str, list[str]]) -> Outline:
    """Declarations that the book does not print are left out here too."""
    outliner = _Outliner(ruleset, numbers, exceptions)
    scenarios = tuple(outliner.scenario(title) for title in outliner.in_order(each.title for each in ruleset.scenarios))
    values = (ruleset.values[name] for name in outliner.in_order(ruleset.values))
    modifiers = tuple(outliner.value(each) for each in values if each.cases and not way_costing(each, ruleset))
    general = outliner.rules(outliner.in_order(filter(outliner.is_general, ruleset.rules)))
    clock = (case for event in moments(ruleset) if not event.weighs_armies for case in (*event.bans, *event.reactions))
    turn = outliner.rules(outliner.in_order(_primary_rules(clock, ruleset)))
    actions = [ruleset.events[name] for name in outliner.in_order(each.name for each in ruleset.actions)]
    actions = [each for each in actions if each.name in ruleset.places]
    ways = [ruleset.events[name] for name in outliner.in_order(each.name for each in ruleset.ways)]
    topics, routes = (tuple(map(outliner.event, events)) for events in (actions, ways))
    raised = (each for each in ruleset.events.values() if not each.weighs_armies)
    following = [topic for event in (*actions, *raised) for topic in outliner.following(event)]
    others = outliner.rules(outliner.in_order(ruleset.rules))
    return Outline(modifiers, general, turn, topics, routes, tuple(following), others, scenarios)


def _primary_rules(cases: Iterable[cs.Case], ruleset: rs.Ruleset) -> list[str]:
    """The rules of `cases`, without those that are exceptions to others among them."""
    names = list(dict.fromkeys(case.rule for case in cases if not isinstance(case.outcome, cs.Allow | cs.Cancel)))
    return [name for name in names if name in ruleset.rules and not set(ruleset.rules[name].overrides) & set(names)]


@define
class _Outliner:
    ruleset: rs.Ruleset
    numbers: Mapping[str, str]
    exceptions: Mapping[str, list[str]]
    placed: set[str] = Factory(set)
    followed: set[str] = Factory(set)

    def in_order(self, names: Iterable[str]) -> list[str]:
        printed = (name for name in dict.fromkeys(names) if name in self.numbers)
        return sorted(printed, key=lambda name: printed_order(self.numbers[name]))

    def is_general(self, name: str) -> bool:
        rule = self.ruleset.rules[name]
        return not rule.overrides and any(line.actor for line in rule.clauses)

    def rules(self, names: Iterable[str]) -> tuple[Topic, ...]:
        """Topics for the rules that are not placed yet, each with its exceptions."""
        return tuple(self._rule(name) for name in names if name in self.numbers and name not in self.placed)

    def _rule(self, name: str) -> Topic:
        self.placed.add(name)
        exceptions = self.in_order(self.exceptions.get(name, ()))
        children = self.rules(each for each in exceptions if name in self.ruleset.rules[each].overrides)
        return Topic(name, children, exceptions=_elsewhere(exceptions, children))

    def scenario(self, title: str) -> Topic:
        own = (name for name, rule in self.ruleset.rules.items() if rule.scenario == title)
        return Topic(title, self.rules(self.in_order(own)))

    def value(self, value: rs.Value) -> Topic:
        names = self.in_order(_primary_rules(value.cases, self.ruleset))
        children = self.rules(names)
        return Topic(value.name, children, consequences=_elsewhere(names, children))

    def event(self, event: rs.Event) -> Topic:
        """Its reactions are listed in execution order, and for a way after the rules that adjust its cost."""
        self.placed.add(event.name)
        bans = self.in_order(_primary_rules((*event.bans, *event.stops, *event.duties), self.ruleset))
        bans = [name for name in bans if not self.is_general(name)]
        reactions = [name for name in _primary_rules(event.reactions, self.ruleset) if name in self.numbers]
        adjusting = self.ruleset.values[cost_of(event.name)].cases if event.is_way else ()
        others = [*self.in_order(_primary_rules(adjusting, self.ruleset)), *reactions]
        children = self.rules((*bans, *others))
        return Topic(event.name, children, _elsewhere(bans, children), _elsewhere(others, children))

    def following(self, event: rs.Event) -> Iterator[Topic]:
        """The event, unless placed, and then each that it raises. One with no entry is replaced by its rules."""
        if event.name in self.followed:
            return
        self.followed.add(event.name)
        if event.name not in self.placed:
            topic = self.event(event)
            has_entry = event.name in self.numbers and event.name in self.ruleset.places
            yield from [topic] if has_entry else topic.children
        for step in find((event.body, event.reactions), st.Raise):
            yield from self.following(self.ruleset.events[step.event])


def _elsewhere(names: Iterable[str], children: Iterable[Topic]) -> tuple[str, ...]:
    def names_in(topics: Iterable[Topic]) -> set[str]:
        return {name for topic in topics for name in (topic.name, *names_in(topic.children))}

    here = names_in(children)
    return tuple(name for name in names if name not in here)
