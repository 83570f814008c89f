"""Indexes the lines of all rules by what they are about.

    rule pilots overrides shallows:
      allow enter port if ship is piloted

is a line about the subject ("ban", "enter port"), where it meets the `forbid` of `shallows`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from attrs import Factory, define, frozen

from ruledsl import limits
from ruledsl.checker import derived, periods, precedence, routes
from ruledsl.checker.periods import check_period
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.english import quoted
from ruledsl.model import types as ty
from ruledsl.model.armies import ARMY_LIST
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms

Subject = tuple[str, str]  # `ban`, `stop`, `duty`, `when` or `value`, and a name


@frozen
class RuleLine:
    rule: str
    node: lines.Clause


def actions_named(symbols: Symbols, node: lines.Actions, *, or_ways: bool = False) -> list[Event]:
    """A ban can be about ways too, and about the actions that several pieces take together."""
    if isinstance(node, lines.AnyAction):
        kind = symbols.kind(node.kind).name
        return [
            event
            for event in symbols.events.values()
            if event.is_action and event.parameters and not event.advances
            if not isinstance(actor := event.parameters[0].type, ty.Maybe) and (or_ways or isinstance(actor, ty.Piece))
            if symbols.kinds.overlap(ty.kinds_in(actor), (kind,))
        ]
    actions = []
    for name in node:
        if not (found := symbols.cited.get(name, "action", *("way", ARMY_LIST) * or_ways)):
            advice = f"The actions are {quoted(symbols.cited.names('action')[:12])}."
            if symbols.cited.get(name, "event"):
                advice = "Only a player takes an action. To stop an event, override its reactions."
            symbols.unknown(name, "action", symbols.cited.names("action", "way" if or_ways else ""), advice)
        if found == END_PHASE and found not in symbols.events:
            check_period(symbols, "phase", name)
        if found not in symbols.events:
            raise AlreadyReported
        actions.append(symbols.events[found])
    return actions


@define
class RuleIndex:
    """`overrides` and `strength` have every rule and track. `subjects` goes by the identity of a line's node."""

    symbols: Symbols
    overrides: dict[str, tuple[str, ...]] = Factory(dict)
    strength: dict[str, int] = Factory(dict)
    subjects: dict[int, list[Subject]] = Factory(dict)
    by_subject: dict[Subject, list[RuleLine]] = Factory(dict)
    hiding: dict[int, str] = Factory(dict)  # the rule of each `hide` line, which has no subject
    _of_rule: dict[str, list[Subject]] = Factory(dict)
    _inherited: set[int] = Factory(set)

    def build(self, rules: Sequence[dc.Rule], tracks: dict[str, str], inherited: set[int]) -> None:
        """Indexes every line under its subjects. `tracks` gives each track's event, and `inherited` a base's nodes."""
        symbols, self._inherited = self.symbols, inherited
        for track, event in tracks.items():
            self.overrides[track], self._of_rule[track] = (), [("when", event)]
        self.overrides.update(dict.fromkeys(symbols.scenarios, ()))
        if symbols.clock.turn:
            self.overrides[SEQUENCE] = ()
            self._of_rule[SEQUENCE] = [("ban", each.name) for each in symbols.events.values() if each.is_action]
        by_name = {rule.name.text: rule for rule in rules}
        for rule in rules:
            self.overrides[rule.name.text] = ()
            with symbols.report.recover():
                self.overrides[rule.name.text] = tuple(dict.fromkeys(map(self.rule_named, rule.overrides)))
        order = None
        with symbols.report.recover():
            ranked = precedence.weakest_first(symbols, self.overrides, "overrides")
            precedence.check_chains(symbols, ranked, self.overrides)
            order = ranked
        if order is None:
            self.overrides = dict.fromkeys(self.overrides, ())
        self.strength = {name: position for position, name in enumerate(order or self.overrides)}
        for name in self.strength:
            if name in by_name:
                self._add_rule(by_name[name])
        printed = {rule.name.text: position for position, rule in enumerate(rules)}
        for (_, subject), found in self.by_subject.items():
            found.sort(key=lambda line: printed[line.rule])
            if len(found) > limits.RIVALS:
                message = f"More than {limits.RIVALS} lines of rules are about `{subject}`."
                symbols.report.error(
                    "too-large", message, found[limits.RIVALS].node.span, "Put the cases in a `table`."
                )
                found.clear()

    def rule_named(self, name: terms.Name) -> str:
        if found := self.symbols.cited.get(name, "rule", "track"):
            return found
        advice = "Only a rule or a track can be overridden. A value's own `=` gives way to any rule."
        self.symbols.unknown(name, "rule", self.symbols.cited.names("rule", "track"), advice)

    def is_unrelated(self, rule: str, subjects: Sequence[Subject]) -> bool:
        """Whether `rule` is about none of `subjects`. False if it has a faulty line, since that is then unknown."""
        return rule in self._of_rule and not set(subjects) & set(self._of_rule[rule])

    def _add_rule(self, rule: dc.Rule) -> None:
        name = rule.name.text
        own = self._of_rule[name] = []
        complete = len(self.overrides[name]) == len(set(rule.overrides))
        for node in rule.body:
            with self.symbols.report.recover():
                self.subjects[id(node)] = list(dict.fromkeys(self._subjects(rule, node)))
                for subject in self.subjects[id(node)]:
                    self.by_subject.setdefault(subject, []).append(RuleLine(name, node))
                    own.append(subject)
            complete &= id(node) in self.subjects
        if not complete:
            del self._of_rule[name]
        for written, loser in zip(dict.fromkeys(rule.overrides), self.overrides[name], strict=False):
            if complete and self.is_unrelated(loser, own):
                message = f"`{name}` and `{loser}` are not about the same action, event or value."
                hint = "An exception has a line about the same thing as the rule that it overrides."
                if loser in self.hiding.values():
                    hint = "A `hide` line has no exceptions. Give it an `unless`, or in a variant `replace` its rule."
                self.symbols.report.error("idle-override", message, written.span, hint)

    def _subjects(self, rule: dc.Rule, node: lines.Clause) -> Iterator[Subject]:
        symbols = self.symbols
        if isinstance(node, lines.Allow | lines.Cancel) and not rule.overrides:
            hint = f"Name the rule that it lifts: `rule {rule.name.text} overrides ...:`."
            raise Problem("idle-override", "This line lifts nothing, since its rule overrides none.", node.span, hint)
        match node:
            case lines.Forbid() | lines.Allow():
                yield from (("ban", action.name) for action in actions_named(symbols, node.actions, or_ways=True))
            case lines.Stop():
                yield from (("stop", routes.way_named(symbols, name)) for name in node.ways)
            case lines.Must():
                yield "duty", actions_named(symbols, (node.action,))[0].name
            case lines.Hide():
                self.hiding[id(node)] = rule.name.text
            case lines.Cancel():
                for loser in self.overrides[rule.name.text]:
                    yield from self._of_rule.get(loser, ())
            case lines.When():
                yield from (("when", self._event(trigger)) for trigger in node.triggers)
            case lines.Adjust():
                yield "value", self._adjusted(rule, node.value)
            case _:
                assert_never(node)

    def _adjusted(self, rule: dc.Rule, name: terms.Name) -> str:
        """A line of a base keeps its meaning when a variant gives another kind an attribute of the same name."""
        symbols = self.symbols
        value = symbols.cited.get(name, "value")
        if not value or (value in symbols.owners and id(rule) not in self._inherited):
            value = derived.named(symbols, name) or value
        if not value:
            advice = "A rule adjusts a `value`. To change a piece, write `when some event -> ...`."
            symbols.unknown(name, "value", symbols.cited.names("value"), advice)
        return value

    def _event(self, trigger: terms.Name | lines.Moment) -> str:
        symbols = self.symbols
        if isinstance(trigger, terms.Name):
            found = symbols.cited.get(trigger, "event", "action", "way")
            if found in (END_TURN, END_PHASE):
                hint = f"Write `when {found.split()[1]} ends`."
                raise Problem("wrong-sort", "Rules react to the clock itself.", trigger.span, hint)
            if not found:
                advice = "Declare it with `event`, or use a moment such as `turn ends`."
                symbols.unknown(trigger, "event", symbols.cited.names("event", "action", "way"), advice)
            return found
        stage = trigger.stage.text if isinstance(trigger.stage, terms.Name) else trigger.stage
        if terms.name_key(stage) == "game":
            stage = "game"
        elif found := periods.find(symbols, stage):
            check_period(symbols, stage := found, trigger)
        else:
            check_period(symbols, "phase", trigger)
            assert isinstance(trigger.stage, terms.Name)
            line = "sequence" if symbols.clock.turn else "turn"
            symbols.unknown(trigger.stage, "phase", symbols.clock.names, f"Use one from the `{line}:` line.")
        name = f"{stage} {trigger.edge}"
        if not symbols.events.setdefault(name, Event(name, is_moment=True)).is_moment:
            hint = f"To react to the event of that name, spell it `{name}`."
            raise Problem("duplicate-name", f"`{name}` is not a moment of the clock here.", trigger.span, hint)
        return name
