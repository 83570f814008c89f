"""Each numbered entry of a ruleset as a finished passage, with pointers to the rules that bear on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import assert_never

from attrs import evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.checks import Example, Property
from ruledsl.model.text import Remark, Slot
from ruledsl.prose import actions, conditions, nouns, pieces, rules, tables, values, words
from ruledsl.prose.draft import Line, say, series
from ruledsl.prose.editing import edit, edit_phrase, sentence
from ruledsl.prose.numbering import Numbering, followers, number, printed_order
from ruledsl.prose.scope import Book, Scope
from ruledsl.prose.text import Block, Passage, Phrase
from ruledsl.prose.voice import ENGLISH, Voice


@frozen
class Writer:
    """`exceptions` has the rules that override each rule or track, and `overridden` is its inverse."""

    scope: Scope
    numbering: Numbering
    exceptions: Mapping[str, list[str]]
    overridden: Mapping[str, list[str]]

    def passage(self, number: str, entry: rs.Entry) -> Passage:
        assert not isinstance(entry, Remark | Example)
        scope, remarks = self.scope, entry.notes.remarks
        title, body = self.text(number, entry)
        if isinstance(entry, rs.Kind):
            remarks += tuple(each for attribute in pieces.own_attributes(entry) for each in attribute.notes.remarks)
        drawn = edit([rules.track(scope, entry)[1]], scope.numbers, number) if isinstance(entry, rs.Track) else ()
        return Passage(number, words.capitalised(title), body, tuple(self._pointers(entry)), drawn, remarks)

    def text(self, number: str, entry: rs.Entry) -> tuple[str, tuple[Block, ...]]:
        """The entry's title, and what it lays down."""
        title, lines = self._lines(entry)
        return title, edit(lines, self.scope.numbers, number)

    def _lines(self, entry: rs.Entry) -> tuple[str, list[Line]]:
        scope = self.scope
        match entry:
            case rs.Kind():
                title = scope.plural(entry.name) if entry.name in scope.ruleset.tracks else entry.name
                return title, pieces.kind(scope, entry)
            case rs.Roster():
                return f"{entry.parent} profiles", pieces.roster(scope, entry)
            case rs.Glossary():
                name = entry.subject if isinstance(entry.subject, str) else entry.subject.name
                title = name if isinstance(entry.subject, ty.Die) else scope.plural(name)
                is_explained = isinstance(entry.subject, str) and any(r.role == "prose" for r in entry.notes.remarks)
                return title, [] if is_explained else pieces.glossary(scope, entry)
            case rs.Clock():
                return "the turn", pieces.clock(scope, entry)
            case rs.Lengths():
                return "measuring", pieces.lengths(scope, entry)
            case rs.Grid():
                return "the map", pieces.grid(entry)
            case rs.Value():
                return entry.name, values.value(scope, entry)
            case rs.Fact():
                return entry.name, values.fact(scope, entry)
            case rs.Table():
                return entry.name, tables.table(scope, entry)
            case rs.Event():
                return entry.name, actions.entry(scope, entry)
            case rs.Track():
                return entry.name, rules.track(scope, entry)[0]
            case rs.Rule():
                return entry.name, rules.rule(scope, entry, has_exceptions=entry.name in self.exceptions)
            case Property():
                return entry.name, list(rules.claims(scope, entry))
            case Remark() | Example():
                raise AssertionError("these have no number")
        assert_never(entry)

    def _pointers(self, entry: rs.Entry) -> Iterator[Phrase]:
        assert not isinstance(entry, Remark | Example)
        if (
            isinstance(entry, rs.Rule) and not all(isinstance(each.case.outcome, cs.Cancel) for each in entry.clauses)
        ) or (isinstance(entry, rs.Rule) and entry.notes.says):
            yield from self._pointer("exception to", self.overridden.get(entry.name, ()))
        if isinstance(entry, rs.Rule | rs.Track):
            found = self.exceptions.get(entry.name, [])
            yield from self._pointer("exceptions:" if found[1:] else "exception:", found)
        if isinstance(entry, rs.Value):
            yield from self._pointer(
                "modified by", (each.rule for each in entry.cases if isinstance(each.outcome, cs.Adjust))
            )
        if isinstance(entry, rs.Event):
            yield from self._about([entry])
        if isinstance(entry, rs.Track) and entry.event not in self.scope.numbers:
            event = self.scope.ruleset.events[entry.event]
            others = tuple(
                case
                for case in event.reactions
                if case.rule in followers(event) and case.rule in self.scope.ruleset.rules
            )
            yield from self._about([evolve(event, reactions=tuple(evolve(case, beaten_by=()) for case in others))])
        if isinstance(entry, rs.Clock):
            ruleset = self.scope.ruleset
            yield from self._about([event for name, event in ruleset.events.items() if name not in ruleset.places])
        own = pieces.own_attributes(entry) if isinstance(entry, rs.Kind) else []
        if cites := [*entry.notes.cites, *(cite for attribute in own for cite in attribute.notes.cites)]:
            yield sentence(edit_phrase(say("{}: {}", "sources" if cites[1:] else "source", series(cites)), {}))

    def _about(self, subjects: list[rs.Event]) -> Iterator[Phrase]:
        bans = (case.rule for event in subjects for case in event.bans if isinstance(case.outcome, cs.Forbid))
        duties = (case.rule for event in subjects for case in event.duties if isinstance(case.outcome, cs.Must))
        yield from self._pointer("restricted by", bans)
        yield from self._pointer("required by", duties)
        yield from self._pointer("for what follows, see", (name for event in subjects for name in followers(event)))

    def _pointer(self, lead: str, names: Iterable[str]) -> Iterator[Phrase]:
        numbers = self.scope.numbers
        ordered = sorted(dict.fromkeys(names), key=lambda name: printed_order(numbers[name]))
        if ordered:
            yield sentence(edit_phrase(say("{} {}", lead, series([self.scope.cite(name) for name in ordered])), {}))


def writer(ruleset: rs.Ruleset, voice: Voice = ENGLISH) -> Writer:
    numbering = number(ruleset)
    exceptions: dict[str, list[str]] = {}
    for rule in ruleset.rules.values():
        for loser in rule.overrides:
            exceptions.setdefault(loser, []).append(rule.name)
    # An exception to an exception can beat the first rule too.
    contests = [cases for event in ruleset.events.values() for cases in (event.bans, event.duties, event.reactions)]
    for cases in (*contests, *(value.cases for value in ruleset.values.values())):
        for case in cases:
            exceptions.setdefault(case.rule, []).extend(cases[at].rule for at in case.beaten_by)
    exceptions = {loser: list(dict.fromkeys(winners)) for loser, winners in exceptions.items() if winners}
    losers: dict[str, list[str]] = {}
    for loser, winners in exceptions.items():
        for winner in winners:
            losers.setdefault(winner, []).append(loser)
    book = Book(
        ruleset,
        numbering.numbers,
        frozenset(_countable(ruleset)),
        frozenset(_glossary(ruleset)),
        nouns.noun,
        conditions.test,
        voice,
    )
    return Writer(Scope(book), numbering, exceptions, losers)


def _countable(ruleset: rs.Ruleset) -> Iterator[str]:
    """The enumerations whose members are nouns: the author has given one an article somewhere, or a plural."""
    slots: list[tuple[ty.Type, bool]] = []
    for declared in (
        *ruleset.events.values(),
        *ruleset.values.values(),
        *ruleset.facts.values(),
        *ruleset.tables.values(),
    ):
        assert isinstance(declared, rs.Event | rs.Value | rs.Fact | rs.Table)
        slots += [(each.type, Slot(each.name, True) in (declared.notes.says or ())) for each in declared.parameters]
    for kind in ruleset.kinds:
        slots += [(each.type, Slot(each.name, True) in (each.notes.says or ())) for each in kind.attributes]
    for type, has_article in slots:
        inner = type.item if isinstance(type, ty.Several) else ty.present(type)
        if has_article and isinstance(inner, ty.Enumeration):
            yield inner.name
    yield from (name for name, entry in _glossary(ruleset).items() if entry.notes.plural)


def _glossary(ruleset: rs.Ruleset) -> dict[str, rs.Glossary]:
    entries = (entry for chapter in ruleset.chapters for entry in chapter.entries if isinstance(entry, rs.Glossary))
    return {entry.subject.name: entry for entry in entries if isinstance(entry.subject, ty.Enumeration)}
