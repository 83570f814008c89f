"""Writes a variant's cells into a table. A heading that lists several things is split when only some change.

| brig, sloop | 2 |     with     | sloop | 3 |     gives     | brig  | 2 |
                                                             | sloop | 3 |
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf

from attrs import evolve

from ruledsl.classes import define
from ruledsl.diagnostics import Label, Problem, Report, suggestion
from ruledsl.english import counted, quoted
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms

_Place = tuple[terms.Heading, terms.Heading | None]  # a row's label, and a column's if there are columns


def labels(rows: Sequence[dc.Row]) -> list[terms.Heading]:
    return [label for row in rows if row.heading for label in row.heading.labels]


def cells(rows: Sequence[dc.Row]) -> Iterator[tuple[_Place, dc.Cell]]:
    columns: list[Sequence[terms.Heading | None]] = [heading.labels for heading in rows[0].columns] if rows else []
    for row in rows:
        for column, cell in zip(columns or [(None,)], row.cells, strict=False):
            yield from (((label, other), cell) for label in labels([row]) for other in column)


def patched(rows: Sequence[dc.Row], patch: Sequence[dc.Row], report: Report, *, extends: bool) -> tuple[dc.Row, ...]:
    """To extend is to write only under new headings, and to replace is to write only under old ones."""
    if not (rows and patch and _is_whole(rows, bool(rows[0].columns))):
        return tuple(rows)  # its faults are reported with the rest of the base's
    if not _is_whole(patch, bool(rows[0].columns)):
        form = "Start with `| | heading |`, and give" if rows[0].columns else "Give"
        hint = f"{form} each row a heading and {counted(len(patch[0].columns) or 1, 'cell')}."
        raise Problem("table-shape", "These rows do not fit the table.", patch[0].span.to(patch[-1].span), hint)
    before = dict(cells(rows))
    if not extends:
        _require(labels(rows), labels(patch))
        _require(_flat(rows[0].columns), _flat(patch[0].columns))
    for place, cell in cells(patch):
        if extends and place in before:
            hint = "To change it, write it under `replace cells of`."
            first = Label(before[place].span, "here")
            report.error("bad-extension", "The table already has this cell.", cell.span, hint, first)
    grid = _Grid.of(rows)
    for row in (row for row in patch if row.heading):
        for column, cell in zip(patch[0].columns or [None], row.cells, strict=True):
            assert row.heading
            places = [(label, other) for label in row.heading.labels for other in (column.labels if column else [None])]
            if any(before.get(place) != cell for place in places):
                grid.write(row.heading, column, cell)
    return grid.rows()


def with_default(
    rows: Sequence[dc.Row], kind: terms.Name, name: terms.Name, to: terms.Expression
) -> tuple[dc.Row, ...]:
    """A table of profiles in which `kind` has another default."""
    if not _is_whole(rows, True):
        return tuple(rows)
    grid = _Grid.of(rows)
    cell = dc.Cell(to.span, to.items if isinstance(to, terms.Listing) else (to,))
    grid.write(dc.Headings(kind.span, (kind,)), dc.Headings(name.span, (name,)), cell)
    return grid.rows()


def _is_whole(rows: Sequence[dc.Row], has_columns: bool) -> bool:
    body = rows[has_columns:]
    fits = all(row.heading and len(row.cells) == (len(rows[0].columns) or 1) for row in body)
    return bool(body) and fits and bool(rows[0].columns) == has_columns


def _flat(headings: Sequence[dc.Headings]) -> list[terms.Heading]:
    return [label for heading in headings for label in heading.labels]


def _require(known: Sequence[terms.Heading], wanted: Sequence[terms.Heading]) -> None:
    for label in wanted:
        if label not in known:
            texts = [each.span.text for each in known]
            hint = suggestion(label.span.text, texts, f"It has {quoted(texts[:12])}. Add others with `extend table`.")
            raise Problem("unknown-target", f"The table has no heading `{label.span.text}` here.", label.span, hint)


@define
class _Grid:
    """`head` is the row of column headings, if there is one."""

    head: dc.Row | None
    down: list[dc.Headings]
    across: list[dc.Headings]
    cells: list[list[dc.Cell]]

    @classmethod
    def of(cls, rows: Sequence[dc.Row]) -> _Grid:
        down = [row.heading for row in rows if row.heading]
        cells = [list(row.cells) for row in rows if row.heading]
        return cls(rows[0] if rows[0].columns else None, down, list(rows[0].columns), cells)

    def rows(self) -> tuple[dc.Row, ...]:
        body = (dc.Row(each.span, each, tuple(row)) for each, row in zip(self.down, self.cells, strict=True))
        return (*([evolve(self.head, columns=tuple(self.across))] if self.head else []), *body)

    def write(self, row: dc.Headings, column: dc.Headings | None, cell: dc.Cell) -> None:
        down, across = _set_apart(self.down, self.cells, row), [0]
        if column:
            columns = [list(each) for each in zip(*self.cells, strict=True)]
            across = _set_apart(self.across, columns, column)
            self.cells = [list(each) for each in zip(*columns, strict=True)]
        for y in down:
            for x in across:
                self.cells[y][x] = cell


def _set_apart(headings: list[dc.Headings], lines: list[list[dc.Cell]], wanted: dc.Headings) -> list[int]:
    """Gives the labels of `wanted` lines that they share with no others, and returns the indices of those lines."""
    for index, heading in reversed(list(enumerate(headings))):
        chosen = tuple(label for label in heading.labels if label in wanted.labels)
        if chosen and (others := tuple(label for label in heading.labels if label not in chosen)):
            headings[index : index + 1] = [evolve(heading, labels=others), evolve(heading, labels=chosen)]
            lines.insert(index, list(lines[index]))
    if fresh := tuple(label for label in wanted.labels if label not in _flat(headings)):
        has_rest = isinstance(headings[-1].labels[0], terms.Rest)
        index = _place(headings[: len(headings) - has_rest], fresh[0])
        lines.insert(index, list(lines[-1]) if has_rest else [dc.Cell(wanted.span, ())] * len(lines[0]))
        headings.insert(index, evolve(wanted, labels=fresh))
    return [index for index, heading in enumerate(headings) if heading.labels[0] in wanted.labels]


def _place(headings: Sequence[dc.Headings], label: terms.Heading) -> int:
    """Numbers keep to the table's order, which a shift follows. Names go last."""
    sizes = [_size(heading.labels[0]) for heading in headings]
    sign = -1 if sizes and sizes[0] > sizes[-1] else 1
    return next((index for index, size in enumerate(sizes) if sign * size > sign * _size(label)), len(sizes))


def _size(label: terms.Node) -> Fraction | float:
    match label:
        case terms.Band(low=low):
            return _size(low) if low else -inf
        case terms.Quantity():
            return label.number
        case terms.Negative():
            return -_size(label.operand)
        case terms.Ratio() if label.second.number:
            return label.first.number / label.second.number
    return inf
