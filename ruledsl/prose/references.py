"""Writes the cross-references that end an entry: exceptions, restrictions, consequences and sources."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.examples import Example
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Remark
from ruledsl.prose import pieces
from ruledsl.prose.numbering import printed_order, reacting_rules
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Phrase, rule_link
from ruledsl.syntax.vocabulary import cost_of


def overriding(scope: Scope, entry: rs.Entry, overridden: Mapping[str, list[str]]) -> list[Phrase]:
    """A rule that only cancels others gets none, since its own sentence names them."""
    if not isinstance(entry, rs.Rule) or not (beaten := overridden.get(entry.name)):
        return []
    if not entry.notes.says and all(isinstance(each.case.outcome, cs.Cancel) for each in entry.clauses):
        return []
    return [scope.voice.stock("exception to", "Exception to {rules}.", rules=cited(scope, beaten))]


def sources(scope: Scope, entry: rs.Entry) -> list[Phrase]:
    assert not isinstance(entry, Remark | Example)
    own = pieces.own_attributes(entry)
    cites = [(cite,) for notes in (entry.notes, *(each.notes for each in own)) for cite in notes.cites]
    if cites[1:]:
        return [scope.voice.stock("sources", "Sources: {sources}.", sources=_no_full_stop(scope.voice.listed(cites)))]
    return [scope.voice.stock("source", "Source: {source}.", source=_no_full_stop(each)) for each in cites]


def _no_full_stop(phrase: Phrase) -> Phrase:
    return (*phrase[:-1], last.removesuffix(".")) if isinstance(last := phrase[-1], str) else phrase


def incoming(scope: Scope, entry: rs.Entry, exceptions: Mapping[str, list[str]]) -> Iterator[Phrase]:
    """References to the other rules that affect this entry."""
    voice, ruleset = scope.voice, scope.ruleset
    name = SEQUENCE if isinstance(entry, rs.Clock) and entry.turn else None
    if found := exceptions.get(entry.name if isinstance(entry, rs.Rule | rs.Track) else name or ""):
        if found[1:]:
            yield voice.stock("exceptions", "Exceptions: {rules}.", rules=cited(scope, found))
        else:
            yield voice.stock("exception", "Exception: {rule}.", rule=cited(scope, found))
    value = ruleset.values[cost_of(entry.name)] if isinstance(entry, rs.Event) and entry.is_way else entry
    if isinstance(value, rs.Value) and (found := [e.rule for e in value.cases if isinstance(e.outcome, cs.Adjust)]):
        yield voice.stock("modified by", "Modified by {rules}.", rules=cited(scope, found))
    if isinstance(entry, rs.Event):
        yield from _for_events(scope, [entry])
    if isinstance(entry, rs.Track) and entry.event not in scope.numbers:
        event = ruleset.events[entry.event]
        others = (case for case in event.reactions if case.rule in reacting_rules(event) and case.rule in ruleset.rules)
        yield from _for_events(scope, [evolve(event, reactions=tuple(evolve(case, beaten_by=()) for case in others))])
    if isinstance(entry, rs.Clock):
        yield from _for_clock(scope, entry)
    if isinstance(entry, ArmyList):
        yield from _for_events(scope, [event for event in ruleset.events.values() if event.weighs_armies])
    if isinstance(entry, rs.Fact) and entry.formulas:
        yield voice.stock(
            "worked out in", "In {scenarios} it is worked out instead.", scenarios=cited(scope, dict(entry.formulas))
        )
    if isinstance(entry, Scenario) and (found := [e.name for e in ruleset.rules.values() if e.scenario == entry.title]):
        yield voice.stock("special rules", "Special rules: {rules}.", rules=cited(scope, found))


def _for_clock(scope: Scope, clock: rs.Clock) -> Iterator[Phrase]:
    """A scenario points to its own rules, and the outline of a sequence to those of its stages."""
    ruleset = scope.ruleset

    def is_general(case: cs.Case) -> bool:
        return not ruleset.rules[case.rule].scenario if case.rule in ruleset.rules else not ruleset.scenario(case.rule)

    def reactions(event: rs.Event) -> tuple[cs.Case, ...]:
        names = () if event.is_moment and clock.turn else reacting_rules(event)
        return tuple(evolve(each, beaten_by=()) for each in event.reactions if each.rule in names and is_general(each))

    own = (event for name, event in ruleset.events.items() if name not in ruleset.places and not event.weighs_armies)
    yield from _for_events(scope, [evolve(event, reactions=reactions(event)) for event in own])


def _for_events(scope: Scope, subjects: list[rs.Event]) -> Iterator[Phrase]:
    voice = scope.voice
    cases = (case for event in subjects for case in (*event.bans, *event.stops) if not is_own_go(scope, case))
    if bans := [case.rule for case in cases if isinstance(case.outcome, cs.Forbid | cs.Stop)]:
        yield voice.stock("restricted by", "Restricted by {rules}.", rules=cited(scope, bans))
    if duties := [case.rule for event in subjects for case in event.duties if isinstance(case.outcome, cs.Must)]:
        yield voice.stock("required by", "Required by {rules}.", rules=cited(scope, duties))
    if reactions := [name for event in subjects for name in reacting_rules(event)]:
        yield voice.stock("what follows", "For what follows, see {rules}.", rules=cited(scope, reactions))


def is_own_go(scope: Scope, case: cs.Case) -> bool:
    """Whether it is the built-in ban, which is on every action."""
    return case.rule == SEQUENCE and bool(scope.ruleset.clock.turn)


def cited(scope: Scope, names: Iterable[str]) -> Phrase:
    voice, numbers = scope.voice, scope.numbers
    ordered = sorted(dict.fromkeys(names), key=lambda name: printed_order(numbers[name]))
    pairs = ((_title(scope, name), (rule_link(numbers[name]),)) for name in ordered)
    return voice.listed([voice.stock("cited", "{title} ({number})", title=title, number=link) for title, link in pairs])


def _title(scope: Scope, name: str) -> str:
    return scope.voice.name(name, "heading" if scope.ruleset.scenario(name) else "title")
