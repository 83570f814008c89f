"""Finds conflicts between the changes that variants make.

Every change touches some paths, such as a table, or one cell of that table. Two changes overlap if a path of one is a
prefix of a path of the other. A variant that is based on both resolves the conflict by touching the shorter path
itself. Within one variant, a change that overwrites an earlier one is an error.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, permutations

from attrs import frozen

from ruledsl.diagnostics import Label, Report, Span
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.maps import Style
from ruledsl.variants import rows
from ruledsl.variants.editions import Edit, Edition
from ruledsl.variants.targets import Path, path_of

_REPLACEMENTS = (dc.Replace, dc.ReplaceAttribute, dc.ReplaceCells)


@frozen
class _Touch:
    edition: Edition
    edit: Edit
    path: Path

    def covers(self, other: _Touch) -> bool:
        return other.path[: len(self.path)] == self.path

    def agrees(self, other: _Touch) -> bool:
        return self.path == other.path and self.edit.touches[self.path] == other.edit.touches[other.path]


def find_conflicts(whole: Edition, report: Report) -> tuple[set[Edit], set[Edit]]:
    """The edits that overlap another or resolve a conflict, and the conflicting removals, which must not be applied."""
    by_declaration: dict[Path, list[_Touch]] = defaultdict(list)
    for edition in (*whole.below, whole):
        for edit in edition.edits:
            for path in edit.touches:
                by_declaration[path[:2]].append(_Touch(edition, edit, path))
    contested: set[Edit] = set()
    dropped: set[Edit] = set()
    overwritten: set[tuple[Edit, Edit]] = set()
    for touches in by_declaration.values():
        for first, second in combinations(touches, 2):
            if not (first.covers(second) or second.covers(first)) or first.edition in second.edition.below:
                continue
            pair = (first.edit, second.edit)
            if first.edition is second.edition:
                if pair not in overwritten and (words := _overwrite_error(first, second)):
                    overwritten.add(pair)
                    _report(report, first, second, *words)
                continue
            contested.update(pair)
            if first.agrees(second):
                continue
            dropped.update(each for each in pair if isinstance(each.change, dc.RemoveDeclaration))
            resolutions = [
                touch.edit
                for touch in touches
                if all(side.edition in touch.edition.below and touch.covers(side) for side in (first, second))
            ]
            contested.update(resolutions)
            if not resolutions:
                message = f'"{first.edition.title}" and "{second.edition.title}" both change this.'
                hint = f'Settle it in "{whole.title}": say there, with {_remedy(first, second)}, what is to hold.'
                _report(report, first, second, message, hint)
    return contested, dropped


def _overwrite_error(first: _Touch, second: _Touch) -> tuple[str, str] | None:
    """The message and the hint, if the second of two changes in one variant completely overwrites the first."""
    earlier, later = first.edit.change, second.edit.change
    if not second.covers(first) or isinstance(earlier, dc.RemoveDeclaration):
        return None
    if isinstance(later, dc.RemoveDeclaration):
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
        case dc.ReplaceAttribute() | dc.Extend(definition=dc.Kind() | dc.Terrain()):
            return "`replace attribute`"
        case dc.Extend(definition=dc.Legend()):
            return "`extend legend`"
        case dc.Extend():
            return "an `extend` line that has the members of both in order"
    return "`replace` or `remove`"


def _report(report: Report, first: _Touch, second: _Touch, message: str, hint: str) -> None:
    def place(touch: _Touch) -> Span:
        content = touch.edit.touches[touch.path]
        return content.span if isinstance(content, dc.Cell | dc.Attribute | Style) else touch.edit.change.span

    report.error("variant-clash", message, place(second), hint, Label(place(first), "the other change"))


def find_order_conflicts(table: dc.Table, patches: Mapping[Edit, Edition], whole: Edition, report: Report) -> set[Edit]:
    """Reports each cell copied from `otherwise` whose content depends on the order of two edits.

    A cell that some edit writes explicitly is not in doubt. Returns the edits that do so and can see both of the two.
    """
    resolutions: set[Edit] = set()
    for first, second in combinations(patches, 2):
        one, other = patches[first], patches[second]
        for place in _order_dependent_cells(table, patches, first, second) if one not in other.below else ():
            writers = [edit for edit in patches if (*path_of(table, {}), place) in edit.touches]
            resolutions.update(edit for edit in writers if {one, other} <= {patches[edit], *patches[edit].below})
            if not writers:
                cell = " and ".join(f"`{label.span.text}`" for label in place if label)
                rivals = "these two changes" if one is other else f'"{one.title}" and "{other.title}"'
                message = f"The cell for {cell} is copied from `otherwise`, so the order of {rivals} would decide it."
                hint = f'Settle it in "{whole.title}": say there, with `replace cells of`, what is to hold.'
                label = Label(first.change.span, "the other change")
                report.error("variant-clash", message, second.change.span, hint, label)
    return resolutions


def _order_dependent_cells(table: dc.Table, patches: Mapping[Edit, Edition], *pair: Edit) -> list[rows.Place]:
    """The cells that depend on the order of two edits, either directly or after the remaining edits copy from them."""
    orders = list(permutations(edit.patch.body for edit in pair if edit.patch))
    if not any(rows.may_copy(table.body, *order) for order in orders):
        return []
    seen = {edit for side in pair for edition in patches[side].below for edit in edition.edits}
    seen.update(edit for side in pair for edit in patches[side].edits[: patches[side].edits.index(side)])
    others = {edit: edit.patch.body for edit in patches if edit.patch and edit not in pair}
    earlier = [body for edit, body in others.items() if edit in seen]
    found: list[rows.Place] = []
    for later in ([], [body for edit, body in others.items() if edit not in seen]):
        forward, backward = (rows.cells_after(table.body, [*earlier, *order, *later]) for order in orders)
        found += (place for place in forward if forward[place] != backward[place])
    return found
