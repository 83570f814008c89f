"""Lays variants over their base, each once, and finds where two that do not know of each other disagree.

Every change touches some paths, such as a table, or one cell of that table. Two changes meet if a path of one begins
a path of the other. A variant that stands on both settles the matter by touching the shorter path itself.
Within one variant, a change that sweeps away an earlier one is an error.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations

from attrs import Factory

from ruledsl.classes import frozen
from ruledsl.diagnostics import Label, Report, Span
from ruledsl.model import members, rows
from ruledsl.model.overlay import Overlay, Path, Targets, path_of
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Text


@frozen(eq=False)
class Edit:
    """`touches` has what the change puts at each path. `chapter` is where an addition goes, and `target` is the
    declaration that it adds, replaces or removes as a whole."""

    change: dc.Entry | dc.Change
    chapter: dc.Chapter | None
    target: Path | None
    touches: Mapping[Path, object]

    @property
    def patch(self) -> dc.Table | None:
        """The rows that it writes into a table."""
        new = self.change.definition if isinstance(self.change, dc.ReplaceCells | dc.Extend) else None
        return new if isinstance(new, dc.Table) else None


@frozen(eq=False)
class Edition:
    """A ruleset with all its declarations. `below` has every edition that it stands on, each after its own bases,
    and `span` is its first line. `paths` is for `path_of`."""

    title: str
    span: Span
    entries: tuple[dc.Entry, ...]
    bases: tuple[Edition, ...] = ()
    below: tuple[Edition, ...] = ()
    edits: tuple[Edit, ...] = ()
    paths: Mapping[dc.Entry, Path] = Factory(dict)


def variant(
    title: str, span: Span, bases: Sequence[Edition], changes: Sequence[dc.Entry | dc.Change], report: Report
) -> Edition:
    """`bases` must all go back to one ruleset."""
    below = tuple(dict.fromkeys(each for base in bases for each in (*base.below, base)))
    edits = tuple(_edits(changes, Targets(list(_known(bases))), report))
    draft = Edition(title, span, (), tuple(bases), below, edits)
    contested, dropped = _meetings(draft, report)
    owners = {edit: edition for edition in (*below, draft) for edit in edition.edits if edit not in dropped}
    overlay = Overlay(list(below[0].entries), report)

    def apply(chosen: Iterable[Edit], contested: set[Edit]) -> None:
        # A change that settles a matter may repeat or reorder what is there, but must still be one that can be made.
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
        _warn_idle(report, change.span)
    # Cells come last, since a new row takes its place from the final order of its enumeration.
    for path, patches in _patches(owners).items():
        table = overlay.at(path)
        verdicts = _crossings(table, patches, draft, report) if isinstance(table, dc.Table) else set()
        apply(patches, contested | verdicts)
    _check_shifts(overlay, owners, report)
    return Edition(title, span, tuple(overlay.entries), tuple(bases), below, edits, overlay.paths)


def _apply(overlay: Overlay, edit: Edit, *, is_own: bool, is_contested: bool) -> None:
    change, before, reported = edit.change, list(overlay.entries), overlay.report.diagnostics
    if isinstance(change, dc.Change):
        overlay.change(change, edit.target)
        if is_own and overlay.entries == before and overlay.report.diagnostics == reported:
            _warn_idle(overlay.report, change.span)
    elif is_contested and isinstance(change, dc.Definition) and overlay.at(edit.target):
        overlay.change(dc.Replace(change.span, change), edit.target)
    else:
        overlay.add(change, edit.chapter, edit.target)


def _warn_idle(report: Report, span: Span) -> None:
    hint = "Leave it out, or check that it says what you meant."
    report.warn("no-change", "This changes nothing: the base says the same.", span, hint)


def _known(bases: Sequence[Edition]) -> Iterator[tuple[Path, dc.Entry]]:
    """The declarations of the bases, but for those that another base has gone on to change or remove."""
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
    """Words above every chapter and addition are a preface. Other additions with no chapter get one of their own."""
    chapter: dc.Chapter | None = None
    for change in changes:
        if isinstance(change, dc.Chapter):
            chapter = change
            continue
        if isinstance(change, dc.Definition):
            chapter = chapter or dc.Chapter(change.span, True, Text(change.span, "Further rules"))
        with report.recover():
            target = targets.resolve(change)
            yield Edit(change, chapter, target, dict(_touches(change, target, targets)))


def _touches(change: dc.Entry | dc.Change, target: Path | None, targets: Targets) -> Iterator[tuple[Path, object]]:
    if target:
        whole = change.definition if isinstance(change, dc.Replace) else change
        yield target, None if isinstance(change, dc.Withdraw) else whole
    elif isinstance(change, dc.ReplaceAttribute):
        yield (*targets.of_kind(change.kind), change.definition.name), change.definition.value
    elif isinstance(change, dc.ReplaceCells | dc.Extend):
        path = path_of(new := change.definition, {})
        match new:
            case dc.Table():
                yield from (((*path, place), cell) for place, cell in rows.cells(new.body))
            case dc.Kind():
                yield from (((*path, line.name), line) for line in new.body)
            case dc.Enumeration():
                # Where order counts, no two can add members without saying which come first.
                for host, _ in members.declarations(targets.entries, new.name):
                    yield (*path_of(host, {}), (new.name, None if new.ordered else new.members)), new.members
            case _:
                yield (*path, "order"), new.names
        if not new.body and isinstance(new, dc.Table | dc.Kind):
            yield from (((*path, note), note) for note in new.notes)


def _patches(owners: Mapping[Edit, Edition]) -> dict[Path, dict[Edit, Edition]]:
    """The edits that write into each table, and that nothing later sweeps away with the whole of it."""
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


def _crossings(table: dc.Table, patches: Mapping[Edit, Edition], whole: Edition, report: Report) -> set[Edit]:
    """Reports each cell that is copied from `otherwise`, if the order of two edits decides what it holds.

    No order decides a cell that any edit writes. Those that settle one so, knowing of both, are returned.
    """
    verdicts: set[Edit] = set()
    for first, second in combinations(patches, 2):
        one, other = patches[first], patches[second]
        for place in _undecided(table, patches, first, second) if one not in other.below else ():
            writers = [edit for edit in patches if (*path_of(table, {}), place) in edit.touches]
            verdicts.update(edit for edit in writers if {one, other} <= {patches[edit], *patches[edit].below})
            if not writers:
                cell = " and ".join(f"`{label.span.text}`" for label in place if label)
                rivals = "these two changes" if one is other else f'"{one.title}" and "{other.title}"'
                message = f"The cell for {cell} is copied from `otherwise`, so the order of {rivals} would decide it."
                hint = f'Settle it in "{whole.title}": say there, with `replace cells of`, what is to hold.'
                label = Label(first.change.span, "the other change")
                report.error("variant-clash", message, second.change.span, hint, label)
    return verdicts


def _undecided(table: dc.Table, patches: Mapping[Edit, Edition], *pair: Edit) -> list[rows.Place]:
    """The cells that differ by the order of two edits, at once or when the rest have copied from them in turn."""
    orders = list(permutations(edit.patch.body for edit in pair if edit.patch))
    if not any(rows.may_copy(table.body, *order) for order in orders):
        return []
    seen = {edit for side in pair for edition in patches[side].below for edit in edition.edits}
    seen.update(edit for side in pair for edit in patches[side].edits[: patches[side].edits.index(side)])
    others = {edit: edit.patch.body for edit in patches if edit.patch and edit not in pair}
    earlier = [body for edit, body in others.items() if edit in seen]
    found: list[rows.Place] = []
    for later in ([], [body for edit, body in others.items() if edit not in seen]):
        forth, back = (rows.outcome(table.body, [*earlier, *order, *later]) for order in orders)
        found += (place for place in forth if forth[place] != back[place])
    return found


def _check_shifts(overlay: Overlay, owners: Mapping[Edit, Edition], report: Report) -> None:
    """A shift counts headings. Only one that is written above the variant that changes them knows the new count."""
    editions = {edit.change.span.source: edition for edit, edition in owners.items()} if overlay.missteps else {}
    for table, misstep in overlay.missteps:
        for shift in overlay.shifts(table, misstep.axis):
            if shift.source not in editions or editions[misstep.span.source] not in editions[shift.source].below:
                message = f"{misstep.message}, and the rules shift this key of `{table.name.text}`."
                hint = "Write `replace table` with the whole table, so that it shows each step of a shift."
                report.error("unclear-shift", message, misstep.span, hint, Label(shift, "shifted here"))
                break


@frozen
class _Touch:
    edition: Edition
    edit: Edit
    path: Path

    def covers(self, other: _Touch) -> bool:
        return other.path[: len(self.path)] == self.path

    def agrees(self, other: _Touch) -> bool:
        return self.path == other.path and self.edit.touches[self.path] == other.edit.touches[other.path]


def _meetings(whole: Edition, report: Report) -> tuple[set[Edit], set[Edit]]:
    """The edits that meet another or settle a meeting, and the removals that must wait for the settlement."""
    by_declaration: dict[Path, list[_Touch]] = defaultdict(list)
    for edition in (*whole.below, whole):
        for edit in edition.edits:
            for path in edit.touches:
                by_declaration[path[:2]].append(_Touch(edition, edit, path))
    contested: set[Edit] = set()
    dropped: set[Edit] = set()
    lost: set[tuple[Edit, Edit]] = set()
    for touches in by_declaration.values():
        for first, second in combinations(touches, 2):
            if not (first.covers(second) or second.covers(first)) or first.edition in second.edition.below:
                continue
            pair = (first.edit, second.edit)
            if first.edition is second.edition:
                if pair not in lost and (words := _loss(first, second)):
                    lost.add(pair)
                    _report(report, first, second, *words)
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


def _loss(first: _Touch, second: _Touch) -> tuple[str, str] | None:
    """The message and the hint, if the second of two changes in one variant leaves nothing of the first."""
    earlier, later = first.edit.change, second.edit.change
    if not second.covers(first) or isinstance(earlier, dc.Withdraw):
        return None
    if isinstance(later, dc.Withdraw):
        return "This removes what the same variant has just written.", "Keep one of them, or put `remove` first."
    if not isinstance(later, _REPLACEMENTS):
        return None
    if first.path == second.path and isinstance(earlier, _REPLACEMENTS):
        return "This is replaced twice.", "Keep one of them."
    return "This replaces what the same variant has just written.", "Put the other change into this one, or drop it."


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
