"""Builds the glossary and the index.

Which rule defines or uses a term comes from the model, and the wording from the finished book. So both are the same in
every language, and no word's inflections have to be guessed. A name that the book never prints is left out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import assert_never

from attrs import evolve

from ruledsl.book import document as doc
from ruledsl.book.reference.naming import Book, prints_attribute
from ruledsl.book.reference.pointers import heading
from ruledsl.model import boards
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList
from ruledsl.model.examples import Example, Property
from ruledsl.model.scenarios import Force, Scenario
from ruledsl.model.text import Remark
from ruledsl.model.walk import walk
from ruledsl.prose import piles, wording
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import Emphasis, Items, Paragraph, Phrase, plain, run_in, with_closing
from ruledsl.prose.words import capitalised
from ruledsl.syntax.vocabulary import cost_of

# For a term that is used by more rules than this, the index lists only the definition.
_MAX_USES = 12
_MAX_DEFINITION_LENGTH = 320

_Defining = rs.Kind | rs.Glossary | rs.Value | rs.Fact | rs.Track
_Named = rs.Kind | rs.Value | rs.Fact | rs.Table | rs.Event


def with_lookups(book: doc.Document, writer: Writer) -> doc.Document:
    ruleset, entries = writer.scope.ruleset, writer.plan.entries
    scope = Book.of(writer)
    articles = {each.number: each for each in book.parts() if isinstance(each, doc.Article)}
    definitions = tuple(
        doc.Definition(capitalised(term), text, number)
        for number, entry in entries
        if isinstance(entry, _Defining) or (isinstance(entry, rs.Event) and entry.is_way)
        if not (isinstance(entry, rs.Kind) and entry.name in ruleset.tracks)  # the track's entry defines it
        if (term := _term(scope, writer, entry))
        if (text := _opening(_defining_text(scope, writer, articles[number], entry)))
    )
    lookups = _index_entries(scope, writer)
    sections = [
        *([doc.Section("glossary", "", book.labels.glossary, (doc.Glossary(definitions),))] if definitions else []),
        *([doc.Section("index", "", book.labels.index, (doc.Index(lookups),))] if lookups else []),
    ]
    return evolve(book, sections=(*book.sections, *sections))


def _term(scope: Book, writer: Writer, entry: rs.Entry) -> str:
    """What the book calls it, if anything."""
    if isinstance(entry, rs.Event | rs.Rule) or (
        isinstance(entry, rs.Value | rs.Fact | rs.Table) and not scope.prints(entry.name)
    ):
        return heading(scope, entry.name)
    return writer.title(entry)


def _defining_text(scope: Book, writer: Writer, article: doc.Article, entry: rs.Entry) -> Sequence[doc.Part]:
    """The author's words for a part replace the generator's, and define only what the part opens with."""
    part = writer.plan.parts[article.number]
    if isinstance(entry, _Named) and scope.carrying.is_worded(entry, part):
        return article.body if entry is part.members[0] else ()
    quoted = writer.standalone(article.number, entry)
    prose = [wording.prose(scope, each.text) for each in quoted.remarks if each.role == "prose"]
    return with_closing(quoted.body, prose[:1], ())


def _opening(blocks: Sequence[doc.Part]) -> Phrase:
    """The opening sentences. One that introduces a list is included with its list or not at all."""
    first, rest = next(iter(blocks), None), blocks[1:]
    if not isinstance(first, Paragraph):
        return ()
    sentences = [each for each in first.sentences if not (len(each) == 1 and isinstance(each[0], Emphasis))]
    if sentences and plain(sentences[-1]).endswith(":"):
        lead = sentences.pop()
        sentences += [run_in([Paragraph((lead,)), rest[0]])] if rest and isinstance(rest[0], Items) else []
    while len(plain(text := run_in([Paragraph(tuple(sentences))]))) > _MAX_DEFINITION_LENGTH:
        sentences.pop()
    return text


def _index_entries(scope: Book, writer: Writer) -> tuple[doc.IndexEntry, ...]:
    ruleset, entries, translated = writer.scope.ruleset, writer.plan.entries, writer.scope.voice.name
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for number, entry in entries:
        for name in _used_names(ruleset, entry):
            users[name][number] = None
    titled = {entry.name for _, entry in entries if isinstance(entry, _Named)}
    lines: dict[str, doc.IndexEntry] = {}
    for number, entry in entries:
        own_name = entry.name if isinstance(entry, _Named) else ""
        # A kind shares a line with the track that is named after it.
        terms = [(_term(scope, writer, ruleset.tracks.get(own_name, entry)), own_name)]
        terms += [(translated(name), name) for name in _introduced_names(ruleset, entry) if name not in titled]
        for term, name in (each for each in terms if each[0]):
            line = lines.get(term.casefold(), doc.IndexEntry(capitalised(term), ()))
            defined = tuple(dict.fromkeys((*line.defined, number)))
            used = tuple(each for each in dict.fromkeys((*line.used, *users[name])) if each not in defined)
            lines[term.casefold()] = doc.IndexEntry(line.term, defined, used)
    return tuple(evolve(line, used=()) if len(line.used) > _MAX_USES else line for line in lines.values())


def _introduced_names(ruleset: rs.Ruleset, entry: rs.Entry) -> Iterator[str]:
    """The names that an entry introduces, besides its own."""
    match entry:
        case rs.Kind() | boards.Terrain():
            yield from (kind.name for kind in ruleset.kinds if kind.parent == entry.name)
            for attribute in (
                each for each in entry.attributes if each.owner == entry.name and not piles.is_order(each)
            ):
                yield from [attribute.name] if prints_attribute(attribute) else ()
                if isinstance(type := ty.single(attribute.type), ty.Enumeration) and not _has_entry(ruleset, type):
                    yield from type.members
        case rs.Roster():
            yield from entry.kinds
        case rs.Profile():
            yield from (each.name for each in entry.columns)
        case rs.Glossary(subject=ty.Enumeration() as subject):
            yield from subject.members
        case rs.Clock():
            yield from entry.names
        case boards.Map():
            yield from (name for name, _ in entry.landmarks)
        case boards.Grid() | boards.Areas() | boards.Tabletop() | boards.Legend():
            pass
        case rs.Glossary() | rs.Lengths() | rs.Value() | rs.Fact() | rs.Table() | rs.Event() | rs.Track():
            pass
        case rs.Rule() | Scenario() | ArmyList() | Property() | Remark() | Example():
            pass
        case _:
            assert_never(entry)


def _has_entry(ruleset: rs.Ruleset, enumeration: ty.Enumeration) -> bool:
    return any(isinstance(entry, rs.Glossary) and entry.subject == enumeration for entry in ruleset.entries)


def _used_names(ruleset: rs.Ruleset, entry: rs.Entry) -> Iterator[str]:
    if isinstance(entry, rs.Event):
        if entry.is_way:
            yield from _used_names(ruleset, ruleset.values[cost_of(entry.name)])
        yield from entry.during
        yield from (cost.purse.name for cost in entry.costs)
        entry = evolve(entry, reactions=(), bans=(), stops=(), duties=())  # those are printed under their own rules
    elif isinstance(entry, rs.Value):
        entry = evolve(entry, cases=())
    elif isinstance(entry, rs.Rule):
        yield from (subject for clause in entry.clauses if not clause.actor for subject in clause.subjects)
    for node in walk(entry):
        match node:
            case ex.Read() | st.Change():
                yield node.attribute.name
            case st.Raise():
                yield node.event
            case st.Offer():
                yield node.action
            case st.End() | st.Duration():
                yield node.period
            case Force():
                yield node.kind
            case ex.Routes() | st.Follow():
                yield node.way
            case ex.Consult() | ex.Landmark():
                yield node.name
            case ex.Narrow() | ex.Query() if isinstance(type := ty.single(node.type), ty.Piece):
                yield from type.kinds
            case ex.Constant() if isinstance(ty.single(node.type), ty.Enumeration):
                members = node.value if isinstance(node.value, tuple) else (node.value,)
                yield from (each for each in members if isinstance(each, str))
            case rs.Heading():
                yield from (label for label in node.labels if isinstance(label, str))
