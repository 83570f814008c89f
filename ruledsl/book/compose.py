"""Puts the passages, the author's remarks and the worked examples in order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ruledsl.book import conventions, examples
from ruledsl.book.document import Article, Aside, Document, Part, Section, WorkedExample
from ruledsl.model.checks import Example
from ruledsl.model.ruleset import Entry, Ruleset
from ruledsl.model.text import Remark
from ruledsl.prose import wording
from ruledsl.prose.numbering import Division
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Block, Emphasis, Paragraph, run_in
from ruledsl.proving.runs import Run


def compose(ruleset: Ruleset, runs: Mapping[str, Run]) -> Document:
    """`runs` is by title. An example that has none is left out, and so is one of a base that fails here."""
    author = writer(ruleset)
    preface: tuple[Part, ...] = ()
    sections = []
    told: list[Run] = []
    for division in author.numbering.divisions:
        parts = tuple(_parts(author, division, runs, told))
        if division.number:
            sections.append(Section(division.number, division.number, division.title, parts))
        else:
            preface += parts
    if general := conventions.conventions(author.scope):
        sections.append(Section("conventions", "", "Conventions", general))
    return Document(ruleset.title, preface, tuple(sections))


def article(ruleset: Ruleset, name: str) -> Article:
    """The printed entry of the rule, track, action, event, value, fact, table or property called `name`.

    Raises `KeyError` if the book has none.
    """
    author = writer(ruleset)
    number = author.numbering.numbers[name]
    entries = dict(pair for division in author.numbering.divisions for pair in division.entries)
    return _article(author, number, entries[number])


def _parts(author: Writer, division: Division, runs: Mapping[str, Run], told: list[Run]) -> Iterator[Part]:
    """`told` gathers the examples so far, which a later one may continue."""
    for number, entry in division.entries:
        if isinstance(entry, Remark):
            yield _remark(author, entry)
        elif not isinstance(entry, Example):
            yield _article(author, number, entry)
        elif (run := runs.get(entry.title)) and not (run.failure and entry.inherited):
            remarks = [_remark(author, each) for each in entry.notes.remarks]
            before, after = (
                [each for each in remarks if isinstance(each, Aside) == wanted] for wanted in (False, True)
            )
            yield WorkedExample(entry.title, (*before, *examples.tell(author.scope, run, told), *after))
            told.append(run)


def _remark(author: Writer, remark: Remark) -> Paragraph | Aside:
    text = wording.prose(author.scope, remark.text)
    return Paragraph((text,)) if remark.role == "prose" else Aside(remark.role.capitalize(), text)


def _article(author: Writer, number: str, entry: Entry) -> Article:
    passage = author.passage(number, entry)
    remarks = [_remark(author, each) for each in passage.remarks]
    body: list[Block | Aside] = [*passage.body]
    prose = [each for each in remarks if isinstance(each, Paragraph)]
    # The author's first paragraph goes on from the rule's last, and the pointers close that.
    pointers = run_in([Paragraph(passage.pointers)])
    closing = [*(prose.pop(0).sentences if prose else ()), *([(Emphasis(pointers),)] if pointers else ())]
    if body and isinstance(last := body[-1], Paragraph):
        body[-1] = Paragraph((*last.sentences, *closing))
    elif closing:
        body.append(Paragraph(tuple(closing)))
    asides = [each for each in remarks if isinstance(each, Aside)]
    return Article(number, passage.title, (*body, *prose, *passage.charts, *asides))
