"""Works out which cell of a sheet is which space. In doubt it refuses, since a shifted map looks whole."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from ruledsl.mapfiles.cells import Sheet
from ruledsl.mapfiles.entries import Entry, Frame, extent
from ruledsl.mapfiles.faults import Fault
from ruledsl.model.boards import Grid

_Rows = Mapping[int, Mapping[int, str]]
_Places = tuple[Mapping[int, str], Mapping[int, str]]  # the board's names for the sheet's columns, and for its rows

_LABEL = re.compile(r"(?:(?:column|col|row)\W*)?0*(\w+?)(?:[.,]0+)?", re.IGNORECASE)
_TITLE_ROWS = 30


def read_grid(
    sheet: Sheet, grid: Grid, frames: Sequence[Frame], is_mark: Callable[[str], bool]
) -> Iterator[Entry | Fault]:
    """`is_mark` says whether a text would make sense in a space's cell, which tells the grid from titles and notes."""
    if not sheet.rows:
        raise Fault("It has no filled cell.", "Type what each space has. Colours and drawings are not read.")
    reader = _Reader(sheet, _Axis("column", grid.columns), _Axis("row", grid.rows), frames, is_mark)
    columns, rows = reader.places()
    for y, row in rows.items():
        for x, text in sheet.rows[y].items() if y in sheet.rows else ():
            if x in columns:
                yield sheet.doubt(y, x) or Entry(sheet.address(y, x), (columns[x] + row,), (text,))


def _key(text: str) -> str:
    """A spreadsheet turns `01` into `1`, or `1.0`."""
    return found[1].upper() if (found := _LABEL.fullmatch(text[:40])) else ""


@frozen(slots=False)
class _Axis:
    noun: str
    names: Sequence[str]

    def name(self, text: str) -> str | None:
        key = _key(text)
        return next((each for each in (key, key.zfill(2)) if key and each in self.names), None)

    def stray(self, text: str, where: str) -> Fault:
        hint = f"The {self.noun}s run from {self.names[0]} to {self.names[-1]}."
        if not text:
            message = f"This {self.noun} has no label."
            return Fault(message, f"{hint} Part any notes from the grid by an empty {self.noun}.", where)
        return Fault(f"The board has no {self.noun} `{text[:40]}`.", hint, where)

    def check_whole(self, given: Iterable[str], where: str) -> None:
        """A grid may be a block of the board. A gap in it is a slip, such as a hidden column that was not copied."""
        places = {self.names.index(each) for each in given}
        if gaps := sorted(set(range(min(places), max(places))) - places):
            hint = "Put it in, with its label. Its cells may be empty."
            raise Fault(f"The grid lacks {self.noun} {self.names[gaps[0]]}.", hint, where)

    def twice(self, name: str, where: str) -> Fault:
        return Fault(f"There is a {self.noun} {name} already.", "Keep one grid to a sheet.", where)


@frozen
class _Reader:
    sheet: Sheet
    across: _Axis
    down: _Axis
    frames: Sequence[Frame]
    is_mark: Callable[[str], bool]

    def places(self) -> _Places:
        for y, row in list(self.sheet.rows.items())[:_TITLE_ROWS]:
            columns = {x: name for x, text in row.items() if (name := self.across.name(text))}
            if len(columns) >= min(2, len(self.across.names)) and (found := self._labelled(y, columns)):
                return found
            if self.is_mark(next(iter(row.values()))):
                break
        return self._bare()

    # With the board's labels

    def _labelled(self, top: int, columns: dict[int, str]) -> _Places | None:
        """None if row `top` is not the heading of a grid with labels down its side."""
        heading, body = self.sheet.rows[top], {y: row for y, row in self.sheet.rows.items() if y > top}
        openings = {x: text for row in reversed(body.values()) for x, text in row.items() if x not in columns}
        sides = [x for x, text in openings.items() if self.down.name(text) and not self.is_mark(heading.get(x, "?"))]
        if not (sides := sorted([x for x in sides if x < min(columns)] or sides)):
            return None
        if all(map(self.is_mark, heading.values())):
            if len(set(columns.values())) < len(heading):
                return None
            if min(sides) not in heading and any(_size(self.sheet.rows) == each.size for each in self.frames):
                hint = "If they are, type `row` in the corner cell. If not, fill that cell, or add labels."
                raise Fault(
                    "The first row and column may or may not be labels.", hint, self.sheet.address(top, sides[0])
                )
        readings = [self._rows(heading, body, columns, x) for x in sides]
        if any(each != readings[0] for each in readings):
            where = self.sheet.address(top, sides[0])
            raise Fault("Two columns could hold the labels of the rows.", "Delete one of them.", where)
        self._check_columns(top, columns, readings[0], sides[0])
        for axis, labels in (self.across, columns), (self.down, readings[0]):
            axis.check_whole(labels.values(), self.sheet.address(top, sides[0]))
        return columns, readings[0]

    def _rows(self, heading: Mapping[int, str], body: _Rows, columns: Mapping[int, str], side: int) -> dict[int, str]:
        found: dict[int, str] = {}
        for y, row in body.items():
            label, where = row.get(side, ""), self.sheet.address(y, side)
            if name := self.down.name(label):
                if name in found.values():
                    raise self.down.twice(name, where)
                found[y] = name
            elif row.keys().isdisjoint(columns) or all(row.get(x) == heading[x] for x in columns):
                continue  # a note, or the heading once more
            elif not _key(label).isdecimal() and y - 1 not in found and len(found) >= len(self.frames[-1].rows):
                break  # a key under the whole grid
            else:
                raise self.down.stray(label, where)
        return found

    def _check_columns(self, top: int, columns: Mapping[int, str], rows: Mapping[int, str], side: int) -> None:
        """A column is spare if a word heads it, or if an empty one parts it from the grid."""
        heading, seen = self.sheet.rows[top], set()
        for x, name in columns.items():
            if name in seen:
                raise self.across.twice(name, self.sheet.address(top, x))
            seen.add(name)
        for y, name in rows.items():
            for x, text in self.sheet.rows[y].items():
                if x in columns or x == side:
                    continue
                if label := heading.get(x, ""):
                    is_stray = x > side and (len(label) < 3 or _key(label).isdecimal())
                else:
                    is_stray = side < x <= max(columns) + 1 and self.down.name(text) != name
                if is_stray:
                    raise self.across.stray(label, self.sheet.address(top if label else y, x))

    # With none

    def _bare(self) -> _Places:
        for frame in self.frames:
            columns = [self.across.names[x] for x in frame.columns]
            rows = [self.down.names[y] for y in frame.rows]
            block = self._trimmed(self.sheet.rows, self.across, columns, len(rows))
            block = self._trimmed(_turned(block), self.down, rows, len(columns))
            block = self._trimmed(_turned(block), self.across, (), len(rows))  # notes at the side may have run lower
            if _size(block) == frame.size:
                return dict(enumerate(columns, min(_turned(block)))), dict(enumerate(rows, min(block)))
        block = block or self.sheet.rows
        message = f"From here it has {extent(*_size(block))}, but the map has {extent(*frame.size)}."
        hint = (
            f"Label its columns ({columns[0]} to {columns[-1]}) and its rows ({rows[0]} to {rows[-1]}). "
            "Without labels, it needs the map's size, and a filled cell in each outer row and column."
        )
        raise Fault(message, hint, self.sheet.address(min(block), min(_turned(block))))

    def _trimmed(self, rows: _Rows, axis: _Axis, labels: Sequence[str], height: int) -> _Rows:
        """Without a heading of these `labels`, and without outer rows of other words while there are too many."""
        order = list(rows)
        first, last = 0, len(order) - 1
        while first <= last:
            names = [axis.name(text) for text in rows[order[first]].values()]
            if labels[1:] and list(filter(None, names)) == labels:
                first, labels = first + 1, ()
            elif order[last] - order[first] < height:
                break
            elif not any(map(self.is_mark, rows[order[first]].values())):
                first += 1
            elif not any(map(self.is_mark, rows[order[last]].values())):
                last -= 1
            else:
                break
        return {y: rows[y] for y in order[first : last + 1]}


def _turned(rows: _Rows) -> _Rows:
    """The same cells by column."""
    columns: dict[int, dict[int, str]] = {}
    for y, row in rows.items():
        for x, text in row.items():
            columns.setdefault(x, {})[y] = text
    return dict(sorted(columns.items()))


def _size(rows: _Rows) -> tuple[int, int]:
    width, height = (max(each) - min(each) + 1 if each else 0 for each in (_turned(rows), rows))
    return width, height
