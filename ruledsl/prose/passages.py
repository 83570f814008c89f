"""Words each declaration to stand alone, as the resolver, a sheet of changes and a translation need it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import assert_never

from attrs import evolve, field, frozen

from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList
from ruledsl.model.examples import Example, Property
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Remark, Slot
from ruledsl.prose import (
    actions,
    armies,
    boards,
    charts,
    conditions,
    nouns,
    pieces,
    profiles,
    references,
    rules,
    scenarios,
    sequence,
    stamps,
    tables,
    values,
    words,
)
from ruledsl.prose.draft import Line
from ruledsl.prose.editing import edit
from ruledsl.prose.plan.nodes import NumberedChapter, Plan
from ruledsl.prose.plan.numbering import plan
from ruledsl.prose.plan.outline import Outline, outline
from ruledsl.prose.printed import own_attributes
from ruledsl.prose.scope import Scope, Shared
from ruledsl.prose.text import Block, Chart, Standalone
from ruledsl.prose.voice import ENGLISH, Voice


def is_assembled(entry: rs.Entry) -> bool:
    """Whether its text is put together from pieces that are translated one by one, and not edited from its `lines`."""
    return isinstance(entry, boards.Ground | Scenario | ArmyList) or (isinstance(entry, rs.Clock) and bool(entry.turn))


@frozen
class Writer:
    """`exceptions` has the rules that override each rule or track, and `overridden` is its inverse."""

    scope: Scope
    outline: Outline
    plan: Plan
    exceptions: Mapping[str, list[str]]
    overridden: Mapping[str, list[str]]
    _texts: dict[int, tuple[rs.Entry, tuple[Block, ...]]] = field(factory=dict, init=False, eq=False)

    def standalone(self, number: str, entry: rs.Entry) -> Standalone:
        assert not isinstance(entry, Remark | Example)
        scope, remarks = self.scope, entry.notes.remarks
        title, body = self.text(number, entry)
        remarks += tuple(each for attribute in own_attributes(entry) for each in attribute.notes.remarks)
        tabular = edit([rules.track(scope, entry)[1]], scope.numbers, number) if isinstance(entry, rs.Track) else ()
        if isinstance(entry, rs.Track) and scope.voice is not ENGLISH:
            tabular = (charts.track(scope, entry, tabular[0]),)
        notes = [entry.notes, *(each.notes for each in own_attributes(entry))]
        own = (*references.overriding(scope, [entry], self.overridden), *references.sources(scope, notes))
        return Standalone(number, words.capitalised(title), body, own, tabular, remarks)

    def text(self, number: str, entry: rs.Entry) -> tuple[str, tuple[Block, ...]]:
        """The entry's title and body."""
        if id(entry) not in self._texts:  # the book and the resolver both ask; holding the entry stops reuse of its id
            self._texts[id(entry)] = entry, self._text(number, entry)
        return self.title(entry), self._texts[id(entry)][1]

    def _text(self, number: str, entry: rs.Entry) -> tuple[Block, ...]:
        scope, voice = self.scope, self.scope.voice
        if isinstance(entry, boards.Ground):
            return boards.text(scope, entry)
        if isinstance(entry, Scenario):
            return scenarios.passage(scope, entry)
        if isinstance(entry, ArmyList):
            return armies.army_list(scope, entry)
        if isinstance(entry, rs.Clock) and entry.turn:
            return sequence.passage(scope, entry)
        blocks = edit(self.lines(entry), scope.numbers, number)
        if voice is not ENGLISH and blocks and not isinstance(entry, rs.Lengths):
            tabular = []
            if isinstance(entry, charts.Tabular) and any(isinstance(each, Chart) for each in blocks):
                blocks, tabular = tuple(e for e in blocks if not isinstance(e, Chart)), [charts.chart(scope, entry)]
            blocks = (*(scope.translator.generated(scope, entry, "", blocks) if blocks else ()), *tabular)
        return blocks

    def heading(self, division: NumberedChapter) -> str:
        """A chapter's title."""
        voice = self.scope.voice
        if any(each.title == division.title for each in self.scope.ruleset.chapters):
            return voice.name(division.title, "heading")
        return voice.label("general", "General") if division.title == "General" else voice.label("rules", "Rules")

    def title(self, entry: rs.Entry) -> str:
        scope, voice = self.scope, self.scope.voice
        if isinstance(entry, boards.Ground):
            return boards.title(voice, entry)
        match entry:
            case rs.Kind() if entry.name in scope.ruleset.tracks:
                return self._plural(entry.name)
            case rs.Kind():
                return voice.name(entry.name)
            case rs.Value(owner=str() as owner) if entry.name != entry.own_name:
                return f"{voice.name(entry.own_name, 'title')} ({voice.name(owner)})"
            case rs.Roster():
                return voice.label("profiles", "{kind} profiles", kind=voice.name(entry.parent))
            case rs.Glossary():
                name = entry.subject if isinstance(entry.subject, str) else entry.subject.name
                return voice.name(name, "title") if isinstance(entry.subject, ty.Die) else self._plural(name)
            case rs.Clock():
                return sequence.title(voice) if entry.turn else voice.label("the turn", "the turn")
            case Scenario() | ArmyList():
                return voice.name(entry.title, "heading")
            case rs.Lengths():
                return voice.label("measuring", "measuring")
            case Remark() | Example():
                raise AssertionError("these have no number")
        return voice.name(entry.name, "title")

    def _plural(self, name: str) -> str:
        return self.scope.plural(name) if self.scope.voice is ENGLISH else self.scope.voice.name(name, "plural")

    def lines(self, entry: rs.Entry) -> list[Line]:
        assert not isinstance(entry, boards.Ground | Scenario | ArmyList)
        scope = self.scope
        match entry:
            case rs.Kind():
                return pieces.kind(scope, entry)
            case rs.Roster():
                return pieces.roster(scope, entry)
            case rs.Profile():
                return pieces.profile(scope, entry)
            case rs.Glossary():
                is_explained = isinstance(entry.subject, str) and any(r.role == "prose" for r in entry.notes.remarks)
                return [] if is_explained and not entry.has_fractions else pieces.glossary(scope, entry)
            case rs.Clock():
                return pieces.clock(scope, entry)
            case rs.Lengths():
                return pieces.lengths(scope, entry)
            case rs.Value():
                return values.value(scope, entry)
            case rs.Fact():
                return values.fact(scope, entry)
            case rs.Table():
                return tables.table(scope, entry)
            case rs.Event():
                return actions.entry(scope, entry)
            case rs.Track():
                return rules.track(scope, entry)[0]
            case rs.Rule():
                return rules.rule(scope, entry)
            case Property():
                return list(rules.claims(scope, entry))
            case Remark() | Example():
                raise AssertionError("these have no number")
        assert_never(entry)


def writer(ruleset: rs.Ruleset, voice: Voice = ENGLISH) -> Writer:
    numbering = plan(ruleset, draft := outline(ruleset))
    exceptions: dict[str, list[str]] = {}
    for rule in ruleset.rules.values():
        for beaten in rule.overrides:
            exceptions.setdefault(beaten, []).append(rule.name)
    # An exception to an exception can beat the first rule too.
    case_lists = [cases for e in ruleset.events.values() for cases in (e.bans, e.stops, e.duties, e.reactions)]
    for cases in (*case_lists, *(value.cases for value in ruleset.values.values())):
        for case in cases:
            exceptions.setdefault(case.rule, []).extend(cases[at].rule for at in case.beaten_by)
    exceptions = {beaten: list(dict.fromkeys(overriders)) for beaten, overriders in exceptions.items() if overriders}
    overridden: dict[str, list[str]] = {}
    for beaten, overriders in exceptions.items():
        for overrider in overriders:
            overridden.setdefault(overrider, []).append(beaten)
    countable, glossary = frozenset(_countable(ruleset)), frozenset(_glossary(ruleset))
    columns = profiles.columns(ruleset)
    shared = Shared(ruleset, numbering.numbers, countable, glossary, nouns.noun, conditions.test, voice, columns)
    return Writer(
        Scope(
            evolve(
                shared,
                reworded=draft.gatherer.folding.reworded,
                titled=numbering.titled,
                unprinted=stamps.unprinted(ruleset),
            )
        ),
        draft,
        numbering,
        exceptions,
        overridden,
    )


def _countable(ruleset: rs.Ruleset) -> Iterator[str]:
    """The enumerations whose members are nouns: the author has given one an article somewhere, or a plural."""
    slots: list[tuple[ty.Type, bool]] = []
    for declared in ruleset.with_parameters:
        slots += [(each.type, Slot(each.name, True) in (declared.notes.says or ())) for each in declared.parameters]
    slots += [(each.type, Slot(each.name, True) in (each.notes.says or ())) for each in ruleset.attributes]
    for type, has_article in slots:
        inner = ty.single(type)
        if has_article and isinstance(inner, ty.Enumeration):
            yield inner.name
    yield from (
        name for name, entry in _glossary(ruleset).items() if entry.notes.plural or isinstance(entry, rs.Profile)
    )


def _glossary(ruleset: rs.Ruleset) -> dict[str, rs.Glossary]:
    entries = (entry for entry in ruleset.entries if isinstance(entry, rs.Glossary))
    return {entry.subject.name: entry for entry in entries if isinstance(entry.subject, ty.Enumeration)}
