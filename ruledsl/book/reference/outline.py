"""Files every rule once, under the moment of play at which it is needed.

The book follows its author's chapters. Here a ban stands under the first action that it restricts, a reaction under
what sets it off, a modifier under its value, and an exception under the rule that it overrides.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from attrs import Factory, define, frozen

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.walk import find
from ruledsl.prose.numbering import printed_order
from ruledsl.variants.equivalence import moments


@frozen
class Topic:
    """The last three name the rules that bear on it but stand elsewhere."""

    name: str
    below: tuple[Topic, ...] = ()
    restrictions: tuple[str, ...] = ()
    sequels: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()


@frozen
class Outline:
    """`general` has the bans on any action."""

    modifiers: tuple[Topic, ...]
    general: tuple[Topic, ...]
    turn: tuple[Topic, ...]
    actions: tuple[Topic, ...]
    events: tuple[Topic, ...]
    others: tuple[Topic, ...]


def outline(ruleset: rs.Ruleset, numbers: Mapping[str, str], exceptions: Mapping[str, list[str]]) -> Outline:
    """What the book does not print has no place here either."""
    filer = _Filer(ruleset, numbers, exceptions)
    values = (ruleset.values[name] for name in filer.in_order(ruleset.values))
    modifiers = tuple(filer.value(each) for each in values if each.cases)
    general = filer.rules(filer.in_order(filter(filer.is_general, ruleset.rules)))
    clock = (case for event in moments(ruleset) for case in (*event.bans, *event.reactions))
    turn = filer.rules(filer.in_order(_leading(clock, ruleset)))
    actions = [ruleset.events[name] for name in filer.in_order(each.name for each in ruleset.actions)]
    actions = [each for each in actions if each.name in ruleset.places]
    taken = tuple(map(filer.event, actions))
    following = [topic for event in (*actions, *ruleset.events.values()) for topic in filer.following(event)]
    return Outline(modifiers, general, turn, taken, tuple(following), filer.rules(filer.in_order(ruleset.rules)))


def _leading(cases: Iterable[cs.Case], ruleset: rs.Ruleset) -> list[str]:
    """The rules of `cases`, without those that are exceptions to others among them."""
    names = list(dict.fromkeys(case.rule for case in cases if not isinstance(case.outcome, cs.Allow | cs.Cancel)))
    return [name for name in names if name in ruleset.rules and not set(ruleset.rules[name].overrides) & set(names)]


@define
class _Filer:
    ruleset: rs.Ruleset
    numbers: Mapping[str, str]
    exceptions: Mapping[str, list[str]]
    filed: set[str] = Factory(set)
    followed: set[str] = Factory(set)

    def in_order(self, names: Iterable[str]) -> list[str]:
        printed = (name for name in dict.fromkeys(names) if name in self.numbers)
        return sorted(printed, key=lambda name: printed_order(self.numbers[name]))

    def is_general(self, name: str) -> bool:
        rule = self.ruleset.rules[name]
        return not rule.overrides and any(line.actor for line in rule.clauses)

    def rules(self, names: Iterable[str]) -> tuple[Topic, ...]:
        """Those that are not filed yet, each with its exceptions."""
        return tuple(self._rule(name) for name in names if name in self.numbers and name not in self.filed)

    def _rule(self, name: str) -> Topic:
        self.filed.add(name)
        exceptions = self.in_order(self.exceptions.get(name, ()))
        below = self.rules(each for each in exceptions if name in self.ruleset.rules[each].overrides)
        return Topic(name, below, exceptions=_elsewhere(exceptions, below))

    def value(self, value: rs.Value) -> Topic:
        names = self.in_order(_leading(value.cases, self.ruleset))
        below = self.rules(names)
        return Topic(value.name, below, sequels=_elsewhere(names, below))

    def event(self, event: rs.Event) -> Topic:
        """Its reactions stand in running order."""
        self.filed.add(event.name)
        bans = self.in_order(_leading((*event.bans, *event.duties), self.ruleset))
        bans = [name for name in bans if not self.is_general(name)]
        reactions = [name for name in _leading(event.reactions, self.ruleset) if name in self.numbers]
        below = self.rules((*bans, *reactions))
        return Topic(event.name, below, _elsewhere(bans, below), _elsewhere(reactions, below))

    def following(self, event: rs.Event) -> Iterator[Topic]:
        """The event unless it is filed, and then each that it sets off. One with no entry is known by its rules."""
        if event.name in self.followed:
            return
        self.followed.add(event.name)
        if event.name not in self.filed:
            topic = self.event(event)
            has_entry = event.name in self.numbers and event.name in self.ruleset.places
            yield from [topic] if has_entry else topic.below
        for step in find((event.body, event.reactions), st.Raise):
            yield from self.following(self.ruleset.events[step.event])


def _elsewhere(names: Iterable[str], below: Iterable[Topic]) -> tuple[str, ...]:
    def within(topics: Iterable[Topic]) -> set[str]:
        return {name for topic in topics for name in (topic.name, *within(topic.below))}

    here = within(below)
    return tuple(name for name in names if name not in here)
