"""Writes a variant's cells into a table. A heading that lists several things is split when only some change.

| brig, sloop | 2 |     with     | sloop | 3 |     gives     | brig  | 2 |
                                                             | sloop | 3 |
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from math import inf

from attrs import Factory, define, evolve, frozen

from ruledsl.diagnostics import Label, Problem, Report, Span, suggestion
from ruledsl.english import counted, quoted
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms
from ruledsl.syntax.units import LENGTH_UNITS, MILLIMETRES_IN

Place = tuple[terms.Heading, terms.Heading | None]  # a row's label, and a column's if there are columns
# Finds the enumeration that has these names, which are the labels of the rows (0) or of the columns (1).
Order = Callable[[int, Sequence[terms.Name]], terms.Members | None]
_Extent = tuple[Fraction | float, Fraction | float]

_SCALES = {"%": Fraction(1, 100)} | {spelling: MILLIMETRES_IN[unit] for spelling, unit in LENGTH_UNITS.items()}


@frozen
class UnclearShift:
    """A change to the headings of the rows (0) or columns (1) that makes it unclear where a shift along them lands."""

    axis: int
    span: Span
    message: str


def labels(rows: Sequence[dc.Row]) -> list[terms.Heading]:
    return [label for row in rows if row.heading for label in row.heading.labels]


def cells(rows: Sequence[dc.Row]) -> Iterator[tuple[Place, dc.Cell]]:
    columns: list[Sequence[terms.Heading | None]] = [heading.labels for heading in rows[0].columns] if rows else []
    for row in rows:
        for column, cell in zip(columns or [(None,)], row.cells, strict=False):
            yield from (((label, other), cell) for label in labels([row]) for other in column)


def patched(
    rows: Sequence[dc.Row], patch: Sequence[dc.Row], order: Order, report: Report, *, extends: bool
) -> tuple[tuple[dc.Row, ...], list[UnclearShift]]:
    """With `extends` the patch may write only new cells, and otherwise only under existing headings."""
    if not (rows and patch and _is_well_formed(rows, bool(rows[0].columns))):
        return tuple(rows), []  # its faults are reported with the rest of the base's
    if not _is_well_formed(patch, bool(rows[0].columns)):
        form = "Start with `| | heading |`, and give" if rows[0].columns else "Give"
        hint = f"{form} each row a heading and {counted(len(patch[0].columns) or 1, 'cell')}."
        raise Problem("table-shape", "These rows do not fit the table.", patch[0].span.to(patch[-1].span), hint)
    for known, wanted in zip(_axes(rows), _axes(patch), strict=True):
        _require_unique(_flat(wanted))
        if not extends:
            _require_known(_flat(known), _flat(wanted))
    grid = _Grid.of(rows, order)
    for place, cell in cells(patch):
        if extends and place in grid.cells:
            hint = "To change it, write it under `replace cells of`."
            first = Label(grid.cells[place].span, "here")
            report.error("bad-extension", "The table already has this cell.", cell.span, hint, first)
    grid.write(patch)
    return grid.rows(), grid.unclear_shifts


def with_default(
    rows: Sequence[dc.Row], kind: terms.Name, name: terms.Name, to: terms.Expression
) -> tuple[dc.Row, ...]:
    """A table of profiles in which `kind` has another default."""
    if not _is_well_formed(rows, True):
        return tuple(rows)
    grid = _Grid.of(rows)
    cell = dc.Cell(to.span, to.items if isinstance(to, terms.Listing) else (to,))
    head = dc.Row(name.span, None, columns=(dc.Headings(name.span, (name,)),))
    grid.write((head, dc.Row(kind.span, dc.Headings(kind.span, (kind,)), (cell,))))
    return grid.rows()


def may_copy(rows: Sequence[dc.Row], patch: Sequence[dc.Row], other: Sequence[dc.Row]) -> bool:
    """Whether `patch` adds a row or column whose cells can be copied from an `otherwise` that `other` writes."""
    return any(
        not set(_flat(wanted)) <= set(_flat(known)) and any(isinstance(label, terms.Rest) for label in _flat(written))
        for known, wanted, written in zip(_axes(rows), _axes(patch), _axes(other), strict=True)
    )


def cells_after(rows: Sequence[dc.Row], patches: Sequence[Sequence[dc.Row]]) -> dict[Place, dc.Cell]:
    """The cells of a table after these patches are applied in order. Empty if any of them has the wrong shape."""
    if not all(each and _is_well_formed(each, bool(rows[0].columns)) for each in (rows, *patches)):
        return {}
    grid = _Grid.of(rows)
    for patch in patches:
        grid.write(patch)
    return grid.cells


def _axes(rows: Sequence[dc.Row]) -> tuple[list[dc.Headings], list[dc.Headings]]:
    return [row.heading for row in rows if row.heading], list(rows[0].columns) if rows else []


def _is_well_formed(rows: Sequence[dc.Row], has_columns: bool) -> bool:
    body = rows[has_columns:]
    fits = all(row.heading and len(row.cells) == (len(rows[0].columns) or 1) for row in body)
    return bool(body) and fits and bool(rows[0].columns) == has_columns


def _flat(headings: Sequence[dc.Headings]) -> list[terms.Heading]:
    return [label for heading in headings for label in heading.labels]


def _require_known(known: Sequence[terms.Heading], wanted: Sequence[terms.Heading]) -> None:
    for label in wanted:
        if label not in known:
            texts = [each.span.text for each in known]
            hint = suggestion(label.span.text, texts, f"It has {quoted(texts[:12])}. Add others with `extend table`.")
            raise Problem("unknown-target", f"The table has no heading `{label.span.text}` here.", label.span, hint)


def _require_unique(written: Sequence[terms.Heading]) -> None:
    seen: dict[terms.Heading, terms.Heading] = {}
    for label in written:
        if (first := seen.setdefault(label, label)) is not label:
            message = f"`{label.span.text}` is given twice."
            raise Problem("table-overlap", message, label.span, "Keep one of them.", Label(first.span, "the other one"))


@define
class _Grid:
    """`head` is the row of column headings, if there is one. `axes` has the headings of the rows and the columns."""

    head: dc.Row | None
    axes: tuple[list[dc.Headings], list[dc.Headings]]
    cells: dict[Place, dc.Cell]
    order: Order | None
    unclear_shifts: list[UnclearShift] = Factory(list)

    @classmethod
    def of(cls, rows: Sequence[dc.Row], order: Order | None = None) -> _Grid:
        return cls(rows[0] if rows[0].columns else None, _axes(rows), dict(cells(rows)), order)

    def rows(self) -> tuple[dc.Row, ...]:
        down, across = self.axes
        columns: list[terms.Heading | None] = [each.labels[0] for each in across]
        body = (
            dc.Row(each.span, each, tuple(self.cells[each.labels[0], column] for column in columns or [None]))
            for each in down
        )
        return (*([evolve(self.head, columns=tuple(across))] if self.head else []), *body)

    def write(self, patch: Sequence[dc.Row]) -> None:
        """In a new row or column, cells that `patch` omits are copied from `otherwise` as it was before the patch."""
        before, written = dict(self.cells), _axes(patch)
        self.cells |= {place: cell for place, cell in cells(patch) if before.get(place) != cell}
        for axis, wanted in enumerate(written):
            known = set(_flat(self.axes[axis]))
            for heading in wanted:
                if fresh := tuple(label for label in heading.labels if label not in known):
                    self._insert(axis, evolve(heading, labels=fresh))
        rest = terms.Rest(patch[0].span)
        for axis, wanted in enumerate(written):
            for label in _flat(wanted):
                for place, source in zip(self._line(axis, label), self._line(axis, rest), strict=True):
                    self.cells.setdefault(place, before.get(source) or dc.Cell(label.span, ()))
        for axis, wanted in enumerate(written):
            self.axes[axis][:] = [part for each in self.axes[axis] for part in self._split(axis, each, _flat(wanted))]

    def _line(self, axis: int, label: terms.Heading) -> list[Place]:
        others = _flat(self.axes[1 - axis])
        if axis:
            return [(other, label) for other in others]
        return [(label, other) for other in others] or [(label, None)]

    def _split(self, axis: int, heading: dc.Headings, written: Sequence[terms.Heading]) -> list[dc.Headings]:
        """Splits a heading into runs of consecutive labels whose cells are equal."""
        if not (cause := next((label for label in written if label in heading.labels), None)):
            return [heading]
        runs = groupby(heading.labels, lambda label: [self.cells[place] for place in self._line(axis, label)])
        parts = [evolve(heading, labels=tuple(run)) for _, run in runs]
        if len(parts) > 1:
            message = f"This splits the heading `{_heading_text(heading)}` into {len(parts)} steps"
            self.unclear_shifts.append(UnclearShift(axis, cause.span, message))
        return parts

    def _insert(self, axis: int, new: dc.Headings) -> None:
        """Inserts a heading in order, if the others are ordered. Otherwise it goes last, before `otherwise`."""
        headings = self.axes[axis]
        if any(isinstance(label, terms.Rest) for label in new.labels):
            headings.append(new)
            return
        ranked = [each for each in headings if not any(isinstance(label, terms.Rest) for label in each.labels)]
        names = [label for label in _flat([*ranked, new]) if isinstance(label, terms.Name)]
        members = self.order(axis, names) if names and self.order else None
        index = _index(ranked, new, members)
        if index is None or len(ranked) < 2 or (members and not members.ordered):
            message = f"Nothing says where `{_heading_text(new)}` goes among the steps"
            self.unclear_shifts.append(UnclearShift(axis, new.span, message))
        headings.insert(len(ranked) if index is None else index, new)


def _heading_text(heading: dc.Headings) -> str:
    return ", ".join(label.span.text for label in heading.labels)


def _index(headings: Sequence[dc.Headings], new: dc.Headings, members: terms.Members | None) -> int | None:
    """Where `new` must go to keep the headings ascending, or else descending. None if there is no such place."""
    extents = []
    for heading in (*headings, new):
        found = [extent for label in heading.labels if (extent := _extent(label, members))]
        if len(found) < len(heading.labels):
            return None
        extents.append((min(low for low, _ in found), max(high for _, high in found)))
    for *old, own in (extents, [(-high, -low) for low, high in extents]):
        index = sum(each < own for each in old)
        if all(first[1] <= second[0] for first, second in pairwise([*old[:index], own, *old[index:]])):
            return index
    return None


def _extent(label: terms.Heading, members: terms.Members | None) -> _Extent | None:
    match label:
        case terms.Name() if members:
            return (members.names.index(label),) * 2
        case terms.Band(low=low, high=high):
            return _size(low, high) if low else -inf, _size(high, low) if high else inf
        case terms.Quantity() | terms.Negative() | terms.Ratio():
            return (_size(label),) * 2
    return None


def _size(bound: terms.Node, other_end: terms.Node | None = None) -> Fraction | float:
    """Lengths are in millimetres. An end of a band that has no unit takes that of the other."""
    match bound:
        case terms.Quantity():
            unit = bound.unit or (other_end.unit if isinstance(other_end, terms.Quantity) else None)
            return bound.number * _SCALES.get(unit.key if unit else "", 1)
        case terms.Negative():
            return -_size(bound.operand, other_end)
        case terms.Ratio() if bound.second.number:
            return bound.first.number / bound.second.number
    return inf
