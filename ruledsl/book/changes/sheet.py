"""Only the changes, by rule number, for those who have the earlier book."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from ruledsl.book import conventions
from ruledsl.book.changes.editions import subtitle
from ruledsl.book.changes.redline import carried, is_marked, is_parallel, phrases, redlined
from ruledsl.book.document import Article, Aside, Document, Front, Mark, Marked, Part, Section
from ruledsl.book.labels import labels
from ruledsl.book.pictures import figures
from ruledsl.book.revisions import Printed, Revision, compared, printed
from ruledsl.model import ruleset as rs
from ruledsl.prose.numbering import Division, printed_order
from ruledsl.prose.passages import Writer, writer
from ruledsl.prose.text import Chart, Emphasis, Items, Link, Paragraph, Phrase
from ruledsl.prose.voice import ENGLISH, Voice
from ruledsl.prose.words import capitalised
from ruledsl.variants.renames import pair

_MOST_REPEATED = 3  # a longer table is given by the rows that differ


def sheet(old: rs.Ruleset, author: Writer) -> Document:
    new, voice = author.scope.ruleset, author.scope.voice
    found = list(compared(pair(old, new)))
    preface, sections = list[Part](), list[Section]()
    for chapter, some in _by_chapter(author, found):
        parts = tuple(part for each in sorted(some, key=_place) for part in _revision(author, each, found))
        is_gone = chapter not in author.numbering.divisions
        if not chapter.number:
            preface += parts
        elif parts:
            title = voice.name(chapter.title, "heading") if is_gone else author.heading(chapter)
            sections.append(Section(f"changes-{len(sections) + 1}", chapter.number, title, parts))
    sections += unprinted(voice, found, strike=True)
    if general := _conventions(old, author):
        sections.append(Section("conventions", "", voice.label("conventions", "Conventions"), general))
    if moves := _renumbering(voice, found):
        sections.append(Section("numbers", "", voice.label("changes numbers", "New rule numbers"), (moves,)))
    if not (sections or preface):
        preface = [Paragraph((voice.stock("changes none", "The printed rules say the same."),))]
    legend = voice.stock("changes key", "Underlined words are new. Every rule that is not listed stays as it was.")
    edition = new.imprint.edition and voice.name(new.imprint.edition, "heading")
    front = Front(subtitle(old, new, voice), edition, notices=(legend, *voice.notices()))
    return Document(
        voice.name(new.title, "heading"), tuple(preface), tuple(sections), front, "changes", voice.code, labels(voice)
    )


def _by_chapter(author: Writer, found: Sequence[Revision]) -> list[tuple[Division, list[Revision]]]:
    """A rule that is gone stays with its chapter, which is known by its title. Chapters that are gone come last."""
    chapters = [(each, list[Revision]()) for each in author.numbering.divisions]
    for revision in (each for each in found if each.change != "kept"):
        if (entry := revision.new or revision.old) and (own := entry.chapter):
            same = [each for each in chapters if (each[0].title, not each[0].number) == (own.title, not own.number)]
            if not same:
                chapters.append((own, []))
            min(same or chapters[-1:], key=lambda each: each[0].number != own.number)[1].append(revision)
    return chapters


def _place(revision: Revision) -> list[int]:
    entry = revision.new or revision.old
    return printed_order(entry.number) if entry and entry.number else []


def _revision(author: Writer, revision: Revision, every: Sequence[Revision]) -> Iterator[Part]:
    old, new, voice = revision.old, revision.new, author.scope.voice
    if not (new and new.entry):
        assert old
        yield from removed(voice, old, quoted=voice is ENGLISH)
        return
    local = printed(author, new.number, new.entry)
    body: list[Part] = [*local.body]
    if revision.change == "renamed":
        body = []
    elif old and revision.change == "reworded":
        marks = redlined(old.body, new.body, strike=True)
        if voice is ENGLISH:
            body = [*_shortened(voice, marks)]
        elif is_parallel(marks, local.body):
            body = [*_shortened(voice, carried(marks, local.body))]
        else:
            # A sentence or a row may have gone, and only the whole of the new text shows that.
            body = [*carried(redlined(old.body, new.body, strike=False), local.body)]
    body += unsaid(voice, revision, strike=True)
    if isinstance(new.entry, rs.Track) and (figure := figures.track(author, new.number, new.entry)):
        body.append(figure)
    if old and (notes := tuple(_notes(voice, old, new, every))):
        body.append(Paragraph(tuple((Emphasis(each),) for each in notes)))
    if new.number:
        yield Marked("changed" if old else "added", (Article(new.number, local.title, tuple(body)),))
    elif old or (new.chapter and new.chapter.number):
        yield Marked("changed" if old else "added", tuple(body))
    else:
        yield from body


def unsaid(voice: Voice, revision: Revision, *, strike: bool) -> tuple[Part, ...]:
    """A notice that the words of an entry may not show its edit, and the edit spelled out."""
    if not (revision.is_unsaid and revision.old and revision.new):
        return ()
    notice = voice.stock("changes unsaid", "This rule has been edited in a way that its words may not show.")
    detail = redlined(revision.old.detail, revision.new.detail, strike=strike and voice is ENGLISH)
    return (Paragraph(((Emphasis(notice),),)), *detail)


def unprinted(voice: Voice, found: Sequence[Revision], *, strike: bool) -> list[Section]:
    """The section, if one is needed, for the declarations that have no entry in either book."""
    parts: list[Part] = []
    for revision in found:
        if (own := revision.new or revision.old) and own.entry and not own.chapter:
            body = unsaid(voice, revision, strike=strike)[1:] or own.body * (voice is ENGLISH and bool(revision.new))
            mark: Mark = "removed" if not revision.new else "changed" if revision.old else "added"
            parts.append(Marked(mark, (Article("", _title(voice, own), body),)))
    return [Section("other", "", voice.label("changes other", "Other changes"), tuple(parts))] if parts else []


def removed(voice: Voice, old: Printed, *, quoted: bool) -> Iterator[Marked]:
    """No link leads to it, since another rule may have its number now. A paragraph can only be `quoted`."""
    said = [each for each in old.body if not (old.number and isinstance(each, Aside))]
    text: tuple[Part, ...] = redlined(said, (), strike=True) if quoted else ()
    if old.number:
        yield Marked("removed", (Article("", f"{old.number} {_title(voice, old)}", text),))
    elif text:
        yield Marked("removed", text)


def _title(voice: Voice, old: Printed) -> str:
    if isinstance(old.entry, rs.Kind):
        return old.title if voice is ENGLISH else capitalised(voice.name(old.entry.name))
    name = getattr(old.entry, "name", None)
    return capitalised(voice.name(name, "title")) if name else old.title


def _notes(voice: Voice, old: Printed, new: Printed, every: Sequence[Revision]) -> Iterator[Phrase]:
    if old.number and (old.number, old.title) != (new.number, new.title):
        title = "" if old.title == new.title else _title(voice, old)
        yield voice.stock("changes formerly", "Formerly {rule}.", rule=f"{old.number} {title}".strip())
    if isinstance(new.entry, rs.Value) and (was := _quotations(every, old.number, is_old=True)):
        now = _quotations(every, new.number, is_old=False)
        if numbers := [(Link(each, (each,)),) for each, figure in now.items() if was.get(each, figure) != figure]:
            yield voice.stock("changes quoted", "The new number also holds in {rules}.", rules=voice.listed(numbers))


def _quotations(every: Sequence[Revision], number: str, *, is_old: bool) -> dict[str, Phrase]:
    """How each rule that is not on the sheet prints the fixed value that has this number."""
    return {
        each.new.number: node.content
        for each in every
        if each.change == "kept" and each.old and each.new and each.new.number
        for phrase in phrases((each.old if is_old else each.new).body)
        for node in phrase
        if isinstance(node, Link) and node.target == number and node.content != (number,)
    }


def _shortened(voice: Voice, marked: Sequence[Part]) -> Iterator[Part]:
    """A rule's text stays whole, so that it can be read alone. Its rulings and rows stay only if they differ."""
    for part in marked:
        if isinstance(part, Chart) and len(part.rows) > _MOST_REPEATED and not any(map(is_marked, part.head)):
            rows = tuple(row for row in part.rows if any(map(is_marked, row)))
            yield from [evolve(part, rows=rows)] if rows else []
            if not rows:
                yield Paragraph(((Emphasis(voice.stock("changes same table", "The table stays as it was.")),),))
            elif len(rows) < len(part.rows):
                yield Paragraph(((Emphasis(voice.stock("changes same rows", "The other rows stay as they were.")),),))
        elif not isinstance(part, Aside) or is_marked(part.text):
            yield part


def _conventions(old: rs.Ruleset, author: Writer) -> tuple[Part, ...]:
    """Those that the earlier book did not need to state."""
    before, after = (conventions.conventions(writer(each).scope) for each in (old, author.scope.ruleset))
    marks = redlined(before, after, strike=False)
    shown = marks if author.scope.voice is ENGLISH else carried(marks, conventions.conventions(author.scope))
    items = [item for part in shown if isinstance(part, Items) for item in part.items]
    fresh = tuple(item for item in items if any(map(is_marked, phrases(item))))
    return (Items(fresh),) if fresh else ()


def _renumbering(voice: Voice, found: Sequence[Revision]) -> Chart | None:
    """Rules that move together share a row."""
    pairs = [(each.old.number, each.new.number) for each in found if each.old and each.new and each.new.number]
    runs: list[list[tuple[str, str]]] = []
    for both in sorted((each for each in pairs if each[0] != each[1]), key=lambda each: printed_order(each[0])):
        if runs and all(map(_follows, runs[-1][-1], both)):
            runs[-1].append(both)
        else:
            runs.append([both])
    rows = tuple(tuple(("–".join(dict.fromkeys(ends)),) for ends in zip(run[0], run[-1], strict=True)) for run in runs)
    head = voice.stock("changes old number", "Old number"), voice.stock("changes new number", "New number")
    return Chart(head, rows) if rows else None


def _follows(first: str, second: str) -> bool:
    chapter, place = printed_order(first)
    return printed_order(second) == [chapter, place + 1]
