"""Builds the sheet of changes: only the entries that differ, by rule number, for owners of the earlier book."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.book import conventions
from ruledsl.book.changes.editions import subtitle
from ruledsl.book.changes.redline import is_marked, is_parallel, phrases, redlined, transfer_marks
from ruledsl.book.document import Article, Aside, Document, Front, Mark, Marked, Part, Section
from ruledsl.book.labels import labels
from ruledsl.book.pictures import figures
from ruledsl.book.pictures.maps.atlas import Atlas
from ruledsl.book.revisions import Printed, Revision, compare_entries, printed_entry
from ruledsl.model import ruleset as rs
from ruledsl.model.boards import Map
from ruledsl.prose import passages
from ruledsl.prose.passages import Writer
from ruledsl.prose.plan.nodes import NumberedChapter
from ruledsl.prose.printed import passage_number, printed_order
from ruledsl.prose.text import Chart, Emphasis, Items, Link, Paragraph, Phrase, rule_link
from ruledsl.prose.voice import ENGLISH, Voice
from ruledsl.prose.words import capitalised
from ruledsl.variants.renames import pair

_MAX_UNABRIDGED_ROWS = 3  # a longer table shows only the rows that differ


def sheet(old: rs.Ruleset, writer: Writer) -> Document:
    new, voice = writer.scope.ruleset, writer.scope.voice
    revisions = list(compare_entries(pair(old, new)))
    preface, sections = list[Part](), list[Section]()
    for chapter, in_chapter in _by_chapter(writer, revisions):
        parts = tuple(part for each in sorted(in_chapter, key=_sort_key) for part in _revision(writer, each, revisions))
        is_removed = chapter not in writer.plan.divisions
        if not chapter.number:
            preface += parts
        elif parts:
            title = voice.name(chapter.title, "heading") if is_removed else writer.heading(chapter)
            sections.append(Section(f"changes-{len(sections) + 1}", chapter.number, title, parts))
    sections += unprinted_section(voice, revisions, strike=True)
    if new_conventions := _conventions(old, writer):
        sections.append(Section("conventions", "", voice.label("conventions", "Conventions"), new_conventions))
    if renumbering := _renumbering(voice, revisions):
        sections.append(Section("numbers", "", voice.label("changes numbers", "New rule numbers"), (renumbering,)))
    if not (sections or preface):
        preface = [Paragraph((voice.stock("changes none", "The printed rules say the same."),))]
    legend = voice.stock("changes key", "Underlined words are new. Every rule that is not listed stays as it was.")
    edition = new.imprint.edition and voice.name(new.imprint.edition, "heading")
    front = Front(subtitle(old, new, voice), edition, notices=(legend, *voice.notices()))
    return Document(
        voice.name(new.title, "heading"), tuple(preface), tuple(sections), front, "changes", voice.code, labels(voice)
    )


def _by_chapter(writer: Writer, revisions: Sequence[Revision]) -> list[tuple[NumberedChapter, list[Revision]]]:
    """A removed rule stays with its chapter, which is matched by title. Removed chapters come last."""
    chapters = [(each, list[Revision]()) for each in writer.plan.divisions]
    for revision in (each for each in revisions if each.change != "kept"):
        if (entry := revision.new or revision.old) and (own := entry.chapter):
            same = [each for each in chapters if (each[0].title, not each[0].number) == (own.title, not own.number)]
            if not same:
                chapters.append((own, []))
            min(same or chapters[-1:], key=lambda each: each[0].number != own.number)[1].append(revision)
    return chapters


def _sort_key(revision: Revision) -> list[int]:
    entry = revision.new or revision.old
    return printed_order(entry.number) if entry and entry.number else []


def _revision(writer: Writer, revision: Revision, revisions: Sequence[Revision]) -> Iterator[Part]:
    old, new, voice = revision.old, revision.new, writer.scope.voice
    if not (new and new.entry):
        assert old
        yield from removed_entry(voice, old, quoted=voice is ENGLISH)
        return
    translated = printed_entry(writer, new.number, new.entry)
    body: list[Part] = [*translated.body]
    if revision.change == "renamed":
        body = []
    elif old and revision.change == "reworded":
        marks = redlined(old.body, new.body, strike=True)
        if voice is ENGLISH:
            body = [*_abridged(voice, marks)]
        elif is_parallel(marks, translated.body):
            body = [*_abridged(voice, transfer_marks(marks, translated.body))]
        else:
            # A sentence or a row may have been deleted, which only the complete new text can show.
            body = [*transfer_marks(redlined(old.body, new.body, strike=False), translated.body)]
    body += edit_notice(voice, revision, strike=True)
    if isinstance(new.entry, rs.Track) and (figure := figures.track(writer, new.number, new.entry)):
        body.append(figure)
    if isinstance(new.entry, Map):
        body += Atlas(writer.scope).figures(new.number, new.entry)
    if old and (notes := tuple(_notes(voice, old, new, revisions))):
        body.append(Paragraph(tuple((Emphasis(each),) for each in notes)))
    if new.number:
        yield Marked("changed" if old else "added", (Article(new.number, translated.title, tuple(body)),))
    elif old or (new.chapter and new.chapter.number):
        yield Marked("changed" if old else "added", tuple(body))
    else:
        yield from body


def edit_notice(voice: Voice, revision: Revision, *, strike: bool) -> tuple[Part, ...]:
    """A notice that an entry's text may not show its edit, followed by the details of the edit."""
    if not (revision.is_unsaid and revision.old and revision.new):
        return ()
    notice = voice.stock("changes unsaid", "This rule has been edited in a way that its words may not show.")
    detail = redlined(revision.old.detail, revision.new.detail, strike=strike and voice is ENGLISH)
    return (Paragraph(((Emphasis(notice),),)), *detail)


def unprinted_section(voice: Voice, revisions: Sequence[Revision], *, strike: bool) -> list[Section]:
    """The section, if one is needed, for changed declarations that have no entry in either book."""
    parts: list[Part] = []
    for revision in revisions:
        if (own := revision.new or revision.old) and own.entry and not own.chapter:
            text = own.body if voice is ENGLISH and revision.new else ()
            body = edit_notice(voice, revision, strike=strike)[1:] or text
            mark: Mark = "removed" if not revision.new else "changed" if revision.old else "added"
            parts.append(Marked(mark, (Article("", _title(voice, own), body),)))
    return [Section("other", "", voice.label("changes other", "Other changes"), tuple(parts))] if parts else []


def removed_entry(voice: Voice, old: Printed, *, quoted: bool) -> Iterator[Marked]:
    """It has no anchor, since another rule may have its number. A bare paragraph is shown only if `quoted`."""
    blocks = [each for each in old.body if not (old.number and isinstance(each, Aside))]
    text: tuple[Part, ...] = redlined(blocks, (), strike=True) if quoted else ()
    if old.number:
        yield Marked("removed", (Article("", f"{old.number} {_title(voice, old)}", text),))
    elif text:
        yield Marked("removed", text)


def _title(voice: Voice, old: Printed) -> str:
    if isinstance(old.entry, rs.Kind):
        return old.title if voice is ENGLISH else capitalised(voice.name(old.entry.name))
    name = getattr(old.entry, "name", None)
    return capitalised(voice.name(name, "title")) if name else old.title


def _notes(voice: Voice, old: Printed, new: Printed, revisions: Sequence[Revision]) -> Iterator[Phrase]:
    if old.number and (old.number, old.title) != (new.number, new.title):
        title = "" if old.title == new.title else _title(voice, old)
        yield voice.stock("changes formerly", "Formerly {rule}.", rule=f"{old.number} {title}".strip())
    if isinstance(new.entry, rs.Value) and (old_quotes := _quotations(revisions, old.number, is_old=True)):
        new_quotes = _quotations(revisions, new.number, is_old=False)
        changed = (number for number, figure in new_quotes.items() if old_quotes.get(number, figure) != figure)
        if numbers := [(rule_link(each),) for each in changed]:
            yield voice.stock("changes quoted", "The new number also holds in {rules}.", rules=voice.listed(numbers))


def _quotations(revisions: Sequence[Revision], number: str, *, is_old: bool) -> dict[str, Phrase]:
    """How each unchanged rule prints the constant value whose rule number is `number`."""
    return {
        each.new.number: node.content
        for each in revisions
        if each.change == "kept" and each.old and each.new and each.new.number
        for phrase in phrases((each.old if is_old else each.new).body)
        for node in phrase
        if isinstance(node, Link) and node.target == number and node.content != (number,)
    }


def _abridged(voice: Voice, marked: Sequence[Part]) -> Iterator[Part]:
    """Drops unchanged rulings and table rows. The rule's own text stays whole, so that it can be read alone."""
    for part in marked:
        if isinstance(part, Chart) and len(part.rows) > _MAX_UNABRIDGED_ROWS and not any(map(is_marked, part.head)):
            rows = tuple(row for row in part.rows if any(map(is_marked, row)))
            yield from [evolve(part, rows=rows)] if rows else []
            if not rows:
                yield Paragraph(((Emphasis(voice.stock("changes same table", "The table stays as it was.")),),))
            elif len(rows) < len(part.rows):
                yield Paragraph(((Emphasis(voice.stock("changes same rows", "The other rows stay as they were.")),),))
        elif not isinstance(part, Aside) or is_marked(part.text):
            yield part


def _conventions(old: rs.Ruleset, writer: Writer) -> tuple[Part, ...]:
    """The conventions that the earlier book did not need to state."""
    before, after = (conventions.conventions(passages.writer(each).scope) for each in (old, writer.scope.ruleset))
    marks = redlined(before, after, strike=False)
    shown = marks if writer.scope.voice is ENGLISH else transfer_marks(marks, conventions.conventions(writer.scope))
    items = [item for part in shown if isinstance(part, Items) for item in part.items]
    added = tuple(item for item in items if any(map(is_marked, phrases(item))))
    return (Items(added),) if added else ()


def _renumbering(voice: Voice, revisions: Sequence[Revision]) -> Chart | None:
    """A table of old and new numbers. Consecutive rules that move together share a row."""
    pairs = {(each.old.number, each.new.number) for each in revisions if each.old and each.new and each.new.number}
    pairs -= {each for each in pairs if _is_implied(each, pairs)}
    runs: list[list[tuple[str, str]]] = []
    for both in sorted((each for each in pairs if each[0] != each[1]), key=lambda each: [*map(printed_order, each)]):
        if runs and all(map(_follows, runs[-1][-1], both)):
            runs[-1].append(both)
        else:
            runs.append([both])
    rows = tuple(tuple(("–".join(dict.fromkeys(ends)),) for ends in zip(run[0], run[-1], strict=True)) for run in runs)
    head = voice.stock("changes old number", "Old number"), voice.stock("changes new number", "New number")
    return Chart(head, rows) if rows else None


def _is_implied(pair: tuple[str, str], pairs: set[tuple[str, str]]) -> bool:
    """Whether it is a part that keeps its letter and moves with its passage."""
    old, new = map(passage_number, pair)
    return (old, new) != pair and (old, new) in pairs and pair[0].removeprefix(old) == pair[1].removeprefix(new)


def _follows(first: str, second: str) -> bool:
    *passage, last = printed_order(first)
    return printed_order(second) == [*passage, last + 1]
