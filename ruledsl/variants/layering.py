"""Builds a variant by applying its edits, and those of each variant below it once, to the root ruleset."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import assert_never

from attrs import evolve

from ruledsl.diagnostics import Label, Report, Span
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.games import Brings, Formula, Lasts, Players
from ruledsl.syntax.lines import GivenMap
from ruledsl.syntax.maps import Cover, Layer
from ruledsl.syntax.terms import Text
from ruledsl.variants import members, rows
from ruledsl.variants.conflicts import find_conflicts, find_order_conflicts
from ruledsl.variants.editions import Edit, Edition
from ruledsl.variants.overlay import Overlay
from ruledsl.variants.targets import Path, Targets, path_of


def variant(
    title: str, span: Span, bases: Sequence[Edition], changes: Sequence[dc.Entry | dc.Change], report: Report
) -> Edition:
    """All of `bases` must derive from the same root ruleset."""
    below = tuple(dict.fromkeys(each for base in bases for each in (*base.below, base)))
    edits = tuple(_edits(changes, Targets(list(_visible_entries(bases))), report))
    draft = Edition(title, span, (), tuple(bases), below, edits)
    contested, dropped = find_conflicts(draft, report)
    owners = {edit: edition for edition in (*below, draft) for edit in edition.edits if edit not in dropped}
    overlay = Overlay(list(below[0].entries), report)

    def apply(chosen: Iterable[Edit], contested: set[Edit]) -> None:
        # An edit that resolves a conflict may repeat or reorder what is there, but must still be applicable.
        for edit in chosen:
            is_own, is_contested = owners[edit] is draft, edit in contested
            overlay.report = Report() if is_contested else report
            with (report if is_own else overlay.report).recover():
                _apply(overlay, edit, is_own=is_own, is_contested=is_contested)

    apply((edit for edit, edition in owners.items() if edition is not draft and not edit.patch), contested)
    defaults = (edit.change for edit in edits if edit not in contested)
    repeated = [each for each in defaults if isinstance(each, dc.ReplaceAttribute) and overlay.is_inherited(each)]
    apply((edit for edit in edits if not edit.patch), contested)
    for change in filter(overlay.is_inherited, repeated):
        warn_no_change(report, change.span)
    # Cells come last, since a new row takes its place from the final order of its enumeration.
    for path, patches in _patches(owners).items():
        table = overlay.at(path)
        resolutions = find_order_conflicts(table, patches, draft, report) if isinstance(table, dc.Table) else set()
        apply(patches, contested | resolutions)
    _check_shifts(overlay, owners, report)
    return Edition(title, span, tuple(overlay.entries), tuple(bases), below, edits, overlay.paths)


def _apply(overlay: Overlay, edit: Edit, *, is_own: bool, is_contested: bool) -> None:
    change, before, reported = edit.change, list(overlay.entries), overlay.report.diagnostics
    if isinstance(change, dc.Change):
        overlay.change(change, edit.target)
        if is_own and overlay.entries == before and overlay.report.diagnostics == reported:
            warn_no_change(overlay.report, change.span)
    elif is_contested and isinstance(change, dc.Definition) and overlay.at(edit.target):
        overlay.change(dc.Replace(change.span, change), edit.target)
    else:
        overlay.add(change, edit.chapter, edit.target)


def warn_no_change(report: Report, span: Span) -> None:
    hint = "Leave it out, or check that it says what you meant."
    report.warn("no-change", "This changes nothing: the base says the same.", span, hint)


def _visible_entries(bases: Sequence[Edition]) -> Iterator[tuple[Path, dc.Entry]]:
    """The declarations of the bases, except those that another base has changed further or removed."""
    histories: list[dict[Path, set[Edit]]] = [defaultdict(set) for _ in bases]
    for base, history in zip(bases, histories, strict=True):
        for edit in (edit for edition in (*base.below, base) for edit in edition.edits):
            for path in edit.touches:
                for end in range(2, len(path) + 1):
                    history[path[:end]].add(edit)
    for base, history in zip(bases, histories, strict=True):
        for entry in base.entries:
            path = path_of(entry, base.paths)
            if not any(history[path] < other[path] for other in histories):
                yield path, entry


def _edits(changes: Sequence[dc.Entry | dc.Change], targets: Targets, report: Report) -> Iterator[Edit]:
    """Text before any chapter or definition is a preface. Other additions outside a chapter get a default one."""
    chapter: dc.Chapter | None = None
    for change in map(_with_lines_to_add, changes):
        if isinstance(change, dc.Chapter):
            chapter = change
            continue
        if isinstance(change, dc.Definition):
            chapter = chapter or dc.Chapter(change.span, True, Text(change.span, "Further rules"))
        with report.recover():
            target = targets.resolve(change)
            yield Edit(change, chapter, target, dict(_touches(change, target, targets)))


def _with_lines_to_add(change: dc.Entry | dc.Change) -> dc.Entry | dc.Change:
    """The file of `extend map "The straits" from "reefs.csv"` is read after the lines of the base, and its
    `covers` lines take no space away."""
    if not (isinstance(change, dc.Extend) and isinstance(new := change.definition, dc.Map)):
        return change
    file = [Layer(new.file.span, None, new.file)] if new.file else []
    lines = (evolve(line, extends=True) if isinstance(line, Cover) else line for line in new.body)
    return evolve(change, definition=evolve(new, file=None, body=(*file, *lines)))


def _subject(line: object) -> object:
    """What a scenario's line settles, so that two variants which both settle that conflict."""
    if isinstance(line, Brings):
        return Brings, line.side
    if isinstance(line, Formula):
        return Formula, line.fact
    if isinstance(line, dc.Rule | dc.Always):
        return line.name
    return type(line) if isinstance(line, GivenMap | Lasts | Players) else line


def _touches(change: dc.Entry | dc.Change, target: Path | None, targets: Targets) -> Iterator[tuple[Path, object]]:
    if target:
        whole = change.definition if isinstance(change, dc.Replace) else change
        yield target, None if isinstance(change, dc.RemoveDeclaration) else whole
    elif isinstance(change, dc.ReplaceAttribute):
        yield (*targets.of_kind(change.kind), change.definition.name), change.definition.value
    elif isinstance(change, dc.ReplaceCells | dc.Extend):
        path = path_of(new := change.definition, {})
        match new:
            case dc.Table():
                yield from (((*path, place), cell) for place, cell in rows.cells(new.body))
            case dc.Kind() | dc.Terrain():
                yield from (((*path, line.name), line) for line in new.body)
                if isinstance(new, dc.UnitType):
                    yield from (((*path, line.kind), line) for line in new.members)
                    yield from (((*path, line.name), line) for line in new.options)
                if isinstance(new, dc.Areas):
                    yield (*path, new.names), new.names
            case dc.Map():  # whether two lines are about one space is known only to the checker
                yield from (((*path, line), line) for line in new.body)
            case dc.Scenario():
                yield from (((*path, _subject(line)), line) for line in new.body)
            case dc.Legend():
                yield from (((*path, line.subject), line) for line in new.body)
            case dc.Enumeration():
                # All extensions of an ordered enumeration share a path, so they conflict until one gives the order.
                for host, _ in members.declarations(targets.entries, new.name):
                    yield (*path_of(host, {}), (new.name, None if new.ordered else new.members)), new.members
            case dc.Phases() | dc.Sides():
                yield (*path, "order"), new.names
            case _:
                assert_never(new)
        if not new.body and isinstance(new, dc.Table | dc.Kind | dc.Terrain | dc.Map | dc.Legend | dc.Scenario):
            yield from (((*path, note), note) for note in new.notes)
    elif not isinstance(change, dc.Entry | dc.Replace | dc.RemoveDeclaration):  # these have a target, or are only text
        assert_never(change)


def _patches(owners: Mapping[Edit, Edition]) -> dict[Path, dict[Edit, Edition]]:
    """The edits that write into each table, except those lost when the whole table is later replaced or removed."""
    found: dict[Path, dict[Edit, Edition]] = defaultdict(dict)
    for edit, edition in owners.items():
        if edit.patch:
            found[path_of(edit.patch, {})][edit] = edition
        elif edit.target and edit.target in found:
            is_new = isinstance(edit.change, dc.Definition)
            found[edit.target] = {
                each: owner for each, owner in found[edit.target].items() if is_new and owner is edition
            }
    return found


def _check_shifts(overlay: Overlay, owners: Mapping[Edit, Edition], report: Report) -> None:
    """A shift counts headings. If a variant makes that count ambiguous, only variants based on it may shift there."""
    editions = {edit.change.span.source: edition for edit, edition in owners.items()} if overlay.unclear_shifts else {}
    for table, unclear in overlay.unclear_shifts:
        for shift in overlay.shifts(table, unclear.axis):
            if shift.source not in editions or editions[unclear.span.source] not in editions[shift.source].below:
                message = f"{unclear.message}, and the rules shift this key of `{table.name.text}`."
                hint = "Write `replace table` with the whole table, so that it shows each step of a shift."
                report.error("unclear-shift", message, unclear.span, hint, Label(shift, "shifted here"))
                break
