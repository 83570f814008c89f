"""Lays variants over their base, each once, and finds where two that do not know of each other disagree.

Every change touches some paths, such as a table, or one cell of that table. Two changes meet if a path of one begins
a path of the other. A variant that stands on both settles the matter by touching the shorter path itself.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ruledsl.classes import frozen
from ruledsl.diagnostics import Label, Report, Span
from ruledsl.model import members, rows
from ruledsl.model.overlay import CITED, Overlay, name_of, profiles_with
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Text, name_key

_Path = tuple[object, ...]


@frozen(eq=False)
class Edit:
    """`touches` has what the change puts at each path. `chapter` is where an addition goes."""

    change: dc.Entry | dc.Change
    chapter: dc.Chapter | None
    touches: Mapping[_Path, object]


@frozen(eq=False)
class Edition:
    """A ruleset with all its declarations. `below` has every edition that it stands on, each after its own bases,
    and `span` is its first line."""

    title: str
    span: Span
    entries: tuple[dc.Entry, ...]
    bases: tuple[Edition, ...] = ()
    below: tuple[Edition, ...] = ()
    edits: tuple[Edit, ...] = ()


def variant(
    title: str, span: Span, bases: Sequence[Edition], changes: Sequence[dc.Entry | dc.Change], report: Report
) -> Edition:
    """`bases` must all go back to one ruleset."""
    below = tuple(dict.fromkeys(each for base in bases for each in (*base.below, base)))
    edits = tuple(_edits(changes, [entry for base in bases for entry in base.entries]))
    draft = Edition(title, span, (), tuple(bases), below, edits)
    contested, dropped = _meetings(draft, report)
    overlay = Overlay(list(below[0].entries), report)
    for edit in (edit for edition in (*below, draft) for edit in edition.edits if edit not in dropped):
        overlay.report = Report() if edit in contested else report
        with overlay.report.recover():
            _apply(overlay, edit, is_own=edit in edits, is_contested=edit in contested)
        # A change that settles a matter may repeat or reorder what is there, but must still find its target.
        for found in overlay.report.diagnostics if edit in contested and edit in edits else ():
            if found.code in ("unknown-target", "table-shape"):
                report.add(found)
    return Edition(title, span, tuple(overlay.entries), tuple(bases), below, edits)


def _apply(overlay: Overlay, edit: Edit, *, is_own: bool, is_contested: bool) -> None:
    change, before, reported = edit.change, list(overlay.entries), overlay.report.diagnostics
    if isinstance(change, dc.Change):
        overlay.change(change)
        if is_own and overlay.entries == before and overlay.report.diagnostics == reported:
            hint = "Leave it out, or check that it says what you meant."
            overlay.report.warn("no-change", "This changes nothing: the base says the same.", change.span, hint)
    elif is_contested and isinstance(change, dc.Definition) and any(_path(each) == _path(change) for each in before):
        overlay.change(dc.Replace(change.span, change))
    else:
        overlay.add(change, edit.chapter)


def _edits(changes: Sequence[dc.Entry | dc.Change], known: Sequence[dc.Entry]) -> Iterator[Edit]:
    """Words above every chapter and addition are a preface. Other additions with no chapter get one of their own."""
    chapter: dc.Chapter | None = None
    for change in changes:
        if isinstance(change, dc.Chapter):
            chapter = change
            continue
        if isinstance(change, dc.Definition):
            chapter = chapter or dc.Chapter(change.span, True, Text(change.span, "Further rules"))
        yield Edit(change, chapter, dict(_touches(change, known)))


def _path(entry: dc.Entry) -> _Path:
    path = ("cited" if isinstance(entry, CITED) else type(entry), name_key(name_of(entry)))
    return (*path, entry.steps[0].action) if isinstance(entry, dc.Track) else path


def _touches(change: dc.Entry | dc.Change, known: Sequence[dc.Entry]) -> Iterator[tuple[_Path, object]]:
    match change:
        case dc.Note() | dc.Chapter() | dc.Profiles():
            return
        case dc.Withdraw(target=target):
            yield (dc.Example if isinstance(target, Text) else "cited", name_key(target.text)), None
        case dc.ReplaceAttribute(kind=kind, definition=line):
            table = profiles_with(known, kind)
            yield (*((*_path(table), kind) if table else (dc.Kind, kind.key)), line.name), line.value
        case dc.ReplaceCells(definition=dc.Table() as patch) | dc.Extend(definition=dc.Table() as patch):
            yield from (((*_path(patch), place), cell) for place, cell in rows.cells(patch.body))
        case dc.Extend(definition=dc.Kind() as extension):
            yield from (((*_path(extension), line.name), line) for line in extension.body)
        case dc.Extend(definition=dc.Enumeration() as new):
            # Where order counts, no two can add members without saying which come first.
            for host, _ in members.declarations(known, new.name):
                yield (*_path(host), (new.name, None if new.ordered else new.members)), new.members
        case dc.Extend(definition=dc.Phases() | dc.Sides() as setting):
            yield (*_path(setting), "order"), setting.names
        case dc.Replace(definition=definition) | dc.Extend(definition=definition):
            yield _path(definition), definition
        case dc.ReplaceCells():
            return
        case _:
            yield _path(change), change


@frozen
class _Touch:
    edition: Edition
    edit: Edit
    path: _Path

    def covers(self, other: _Touch) -> bool:
        return other.path[: len(self.path)] == self.path

    def agrees(self, other: _Touch) -> bool:
        return self.path == other.path and self.edit.touches[self.path] == other.edit.touches[other.path]


def _meetings(whole: Edition, report: Report) -> tuple[set[Edit], set[Edit]]:
    """The edits that meet another or settle a meeting, and the removals that must wait for the settlement."""
    by_declaration: dict[_Path, list[_Touch]] = defaultdict(list)
    for edition in (*whole.below, whole):
        for edit in edition.edits:
            for path in edit.touches:
                by_declaration[path[:2]].append(_Touch(edition, edit, path))
    contested: set[Edit] = set()
    dropped: set[Edit] = set()
    for touches in by_declaration.values():
        for first, second in combinations(touches, 2):
            if not (first.covers(second) or second.covers(first)) or first.edition in second.edition.below:
                continue
            pair = (first.edit, second.edit)
            if first.edition is second.edition:
                if first.path == second.path and all(isinstance(each.change, _REPLACEMENTS) for each in pair):
                    _report(report, first, second, "This is replaced twice.", "Keep one of them.")
                continue
            contested.update(pair)
            if first.agrees(second):
                continue
            dropped.update(each for each in pair if isinstance(each.change, dc.Withdraw))
            verdicts = [
                touch.edit
                for touch in touches
                if all(side.edition in touch.edition.below and touch.covers(side) for side in (first, second))
            ]
            contested.update(verdicts)
            if not verdicts:
                message = f'"{first.edition.title}" and "{second.edition.title}" both change this.'
                hint = f'Settle it in "{whole.title}": say there, with {_remedy(first, second)}, what is to hold.'
                _report(report, first, second, message, hint)
    return contested, dropped


_REPLACEMENTS = (dc.Replace, dc.ReplaceAttribute, dc.ReplaceCells)


def _remedy(first: _Touch, second: _Touch) -> str:
    match min(first, second, key=lambda touch: len(touch.path)).edit.change:
        case dc.ReplaceCells() | dc.Extend(definition=dc.Table()):
            return "`replace cells of`"
        case dc.ReplaceAttribute() | dc.Extend(definition=dc.Kind()):
            return "`replace attribute`"
        case dc.Extend():
            return "an `extend` line that has the members of both in order"
    return "`replace` or `remove`"


def _report(report: Report, first: _Touch, second: _Touch, message: str, hint: str) -> None:
    def place(touch: _Touch) -> Span:
        content = touch.edit.touches[touch.path]
        return content.span if isinstance(content, dc.Cell | dc.Attribute) else touch.edit.change.span

    report.error("variant-clash", message, place(second), hint, Label(place(first), "the other change"))
