"""Writes the cross-references that end an entry: exceptions, restrictions, consequences and sources."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model.armies import ArmyList
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Notes
from ruledsl.prose import words
from ruledsl.prose.printed import printed_order, reacting_rules
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Phrase, rule_link
from ruledsl.syntax.vocabulary import cost_of

_MAX_TITLES = 3
_Filter = Callable[[str], bool]


def overriding(
    scope: Scope, entries: Sequence[rs.Entry], overridden: Mapping[str, list[str]], is_needed: _Filter = bool
) -> list[Phrase]:
    """A rule that only cancels others gets none, since its own sentence names them."""
    rules = (each for each in entries if isinstance(each, rs.Rule))
    rules = (e for e in rules if e.notes.says or not all(isinstance(c.case.outcome, cs.Cancel) for c in e.clauses))
    beaten = [name for rule in rules for name in overridden.get(rule.name, ()) if is_needed(name)]
    return [scope.voice.stock("exception to", "This overrides {rules}.", rules=cited(scope, beaten))] if beaten else []


def sources(scope: Scope, all_notes: Iterable[Notes]) -> list[Phrase]:
    cites = [(cite,) for notes in all_notes for cite in notes.cites]
    if cites[1:]:
        return [scope.voice.stock("sources", "Sources: {sources}.", sources=_no_full_stop(scope.voice.listed(cites)))]
    return [scope.voice.stock("source", "Source: {source}.", source=_no_full_stop(each)) for each in cites]


def _no_full_stop(phrase: Phrase) -> Phrase:
    return (*phrase[:-1], last.removesuffix(".")) if isinstance(last := phrase[-1], str) else phrase


def incoming(
    scope: Scope, entries: Sequence[rs.Entry], exceptions: Mapping[str, list[str]], is_needed: _Filter
) -> Iterator[Phrase]:
    """References to the other rules that affect these entries."""
    voice, ruleset, named = scope.voice, scope.ruleset, set[str]()

    def listed(names: Iterable[str]) -> Phrase:
        """A rule is named only once."""
        own = [name for name in names if is_needed(name) and name not in named]
        named.update(own)
        return cited(scope, own)

    names = [each.name for each in entries if isinstance(each, rs.Rule | rs.Track)]
    names += [SEQUENCE for each in entries if isinstance(each, rs.Clock) and each.turn]
    if found := [*{each: None for name in names for each in exceptions.get(name, ()) if is_needed(each)}]:
        if found[1:]:
            yield voice.stock("exceptions", "Exceptions: {rules}.", rules=cited(scope, found))
        else:
            yield voice.stock("exception", "Exception: {rule}.", rule=cited(scope, found))
    values = [ruleset.values[cost_of(e.name)] if isinstance(e, rs.Event) and e.is_way else e for e in entries]
    cases = (case for each in values if isinstance(each, rs.Value) for case in each.cases)
    if rules := listed(case.rule for case in cases if isinstance(case.outcome, cs.Adjust)):
        yield voice.stock("modified by", "Modified by {rules}.", rules=rules)
    events = [event for entry in entries for event in _events_of(scope, entry)]
    bans = (case for event in events for case in (*event.bans, *event.stops) if not is_own_go(scope, case))
    if rules := listed(case.rule for case in bans if isinstance(case.outcome, cs.Forbid | cs.Stop)):
        yield voice.stock("restricted by", "Subject to {rules}.", rules=rules)
    if rules := listed(case.rule for event in events for case in event.duties if isinstance(case.outcome, cs.Must)):
        yield voice.stock("required by", "Required by {rules}.", rules=rules)
    if rules := listed(name for event in events for name in reacting_rules(event)):
        yield voice.stock("what follows", "See also {rules}.", rules=rules)
    if rules := listed(title for each in entries if isinstance(each, rs.Fact) for title, _ in each.formulas):
        yield voice.stock("worked out in", "In {scenarios} it is worked out instead.", scenarios=rules)
    titles = [each.title for each in entries if isinstance(each, Scenario)]
    if rules := listed(each.name for each in ruleset.rules.values() if each.scenario in titles):
        yield voice.stock("special rules", "Special rules: {rules}.", rules=rules)


def _events_of(scope: Scope, entry: rs.Entry) -> Iterator[rs.Event]:
    """A scenario points to its own rules, and the outline of a sequence to those of its stages."""
    ruleset = scope.ruleset

    def with_reactions(event: rs.Event, is_wanted: _Filter) -> rs.Event:
        names = [name for name in reacting_rules(event) if name in ruleset.rules and is_wanted(name)]
        return evolve(event, reactions=tuple(evolve(e, beaten_by=()) for e in event.reactions if e.rule in names))

    if isinstance(entry, rs.Event):
        yield entry
    elif isinstance(entry, rs.Track) and entry.event not in scope.numbers:
        yield with_reactions(ruleset.events[entry.event], bool)
    elif isinstance(entry, ArmyList):
        yield from (event for event in ruleset.events.values() if event.weighs_armies)
    elif isinstance(entry, rs.Clock):
        for event in (e for name, e in ruleset.events.items() if name not in ruleset.places and not e.weighs_armies):
            is_outlined = event.is_moment and bool(entry.turn)
            yield (
                evolve(event, reactions=())
                if is_outlined
                else with_reactions(event, lambda e: not ruleset.rules[e].scenario)
            )


def is_own_go(scope: Scope, case: cs.Case) -> bool:
    """Whether it is the built-in ban, which is on every action."""
    return case.rule == SEQUENCE and bool(scope.ruleset.clock.turn)


def cited(scope: Scope, names: Iterable[str], *, most: int | None = _MAX_TITLES) -> Phrase:
    """Each with its title, if the book prints that and there are at `most` so many. With no limit, all have theirs."""
    voice, numbers = scope.voice, scope.numbers
    by_number = {numbers[name]: name for name in reversed([*names]) if name in numbers}
    found: list[Phrase] = []
    for number in sorted(by_number, key=printed_order):
        name, link = by_number[number], (rule_link(number, by_number[number]),)
        is_titled = not most or (name in scope.shared.titled and len(by_number) <= most)
        title = words.capitalised(_title(scope, name)) if is_titled else ""
        found.append(voice.stock("cited", "{title} ({number})", title=title, number=link) if title else link)
    return voice.listed(found)


def _title(scope: Scope, name: str) -> str:
    return scope.voice.name(name, "heading" if scope.ruleset.scenario(name) else "title")
