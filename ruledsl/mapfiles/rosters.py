"""Finds the table of profiles on a sheet: its headings, the column of names, and its rows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from attrs import frozen

from ruledsl import limits
from ruledsl.english import plural, quoted
from ruledsl.mapfiles.cells import Sheet
from ruledsl.mapfiles.faults import Fault
from ruledsl.syntax.terms import name_key

_WITH_UNIT = re.compile(r"(.+?) ?(?:\((?:in )?(.+)\)|\[(?:in )?(.+)\]|(?:[,/] ?| in )(.+)|([\"″”%°]))")
_SUMS = ("total", "totals", "subtotal", "grand total", "sum")


@frozen
class Heading:
    """`unit` is what follows the column's name, as in `Range (cm)`."""

    place: int
    column: str
    unit: str


@frozen
class Layout:
    """`top` is the row of the headings, and `names` the column that names each of the `rows`."""

    top: int
    names: int
    headings: tuple[Heading, ...]
    rows: tuple[int, ...]


def layout(sheet: Sheet, noun: str, columns: Sequence[str], faults: list[Fault]) -> Layout:
    """`noun` is what each row is, and `columns` are those that it may have. A fault of the whole is raised."""
    known = {_key(form): name for name in columns for form in (plural(name), name.removesuffix("s"))}
    known |= {_key(name): name for name in columns}
    found = {y: list(_headings(row, known)) for y, row in list(sheet.rows.items())[: limits.PROFILE_ROWS]}
    top = max(found, key=lambda y: (len({each.column for each in found[y]}), len(sheet.rows[y]) > 1), default=0)
    if not found.get(top):
        hint = f"Head the columns with their names in the rules: {quoted(columns[:12], 'or')}."
        raise Fault("No row has the headings.", hint if columns else f"Declare the attributes of `{noun}` first.")
    headings, head = found[top], sheet.rows[top]
    below = [y for y in sheet.rows if y > top and sheet.rows[y] != head]  # a long sheet may repeat its headings
    if len(below) > limits.PROFILE_ROWS:
        raise Fault(f"It has more than {limits.PROFILE_ROWS:,} rows.", "Save only the rows that are needed.")
    names = _column_of_names(sheet, noun, top, below, headings)
    faults += _faults_of_headings(sheet, top, names, headings, columns)
    rows = []
    for y in below:
        if fault := _fault_of_row(sheet, y, names, headings, max(names, *head)):
            faults.append(fault)
        elif names in sheet.rows[y]:
            rows.append(y)
    if not rows and not faults:
        raise Fault("No row follows the headings.", "Give each profile a row.", sheet.address(top, names))
    return Layout(top, names, tuple(headings), tuple(rows))


def _key(text: str) -> str:
    return name_key(re.sub(r"[-_]", " ", text).rstrip(" :*?."))


def _headings(row: Mapping[int, str], known: Mapping[str, str]) -> Iterator[Heading]:
    for x, text in row.items():
        if len(text) > limits.NAME_LETTERS:
            continue
        if column := known.get(_key(text)):
            yield Heading(x, column, "")
        elif (parts := _WITH_UNIT.fullmatch(" ".join(text.split()))) and (column := known.get(_key(parts[1]))):
            yield Heading(x, column, next(filter(None, parts.groups()[1:])))


def _column_of_names(sheet: Sheet, noun: str, top: int, below: Sequence[int], headings: Sequence[Heading]) -> int:
    head, taken = sheet.rows[top], {each.place for each in headings}
    for wanted in (f"{noun} name", "name", "names", noun, plural(noun), "profile"):
        if found := [x for x, text in head.items() if x not in taken and _key(text) == _key(wanted)]:
            return found[0]
    # A column of bare numbers only counts the rows.
    worded = sorted({x for y in below for x, text in sheet.rows[y].items() if x not in taken and not text.isdecimal()})
    if len(candidates := [x for x in worded if x < min(taken)] or worded) == 1:
        return candidates[0]
    if not below:
        return 0
    message = "Several columns could hold the names of the rows." if candidates else "No column names the rows."
    raise Fault(message, "Give the one that does the heading `name`.", sheet.address(top, (*candidates, 0)[0]))


def _faults_of_headings(
    sheet: Sheet, top: int, names: int, headings: Sequence[Heading], columns: Sequence[str]
) -> Iterator[Fault]:
    first: dict[str, int] = {}
    for each in headings:
        if first.setdefault(each.column, each.place) != each.place:
            yield Fault(
                f"Two columns are headed `{each.column}`.", "Rename or delete one.", sheet.address(top, each.place)
            )
    taken = {names, *(each.place for each in headings)}
    for x, text in sheet.rows[top].items():
        if x in taken or text.startswith("#"):
            continue
        if meant := next((name for name in columns if name not in first and _is_like(text, name)), None):
            hint = f"Head it `{meant}`. If it is a spare column, start its heading with `#`."
            yield Fault(f"`{text}` is no column, and `{meant}` has none.", hint, sheet.address(top, x))


def _is_like(heading: str, column: str) -> bool:
    """Whether it could be the column misspelt, cut short or drawn out: `Spede`, `Spd`, `Top speed`."""
    written, wanted = _key(re.split(r"[(\[,]", heading[: limits.NAME_LETTERS])[0]), _key(column)
    letters = iter(wanted)
    is_short = written[:1] == wanted[:1] and all(letter in letters for letter in written)
    is_long = len(wanted) > 2 and bool(re.search(rf"\b{re.escape(wanted)}", written))
    is_word = written in wanted.split()
    return is_short or is_long or is_word or SequenceMatcher(None, written, wanted).ratio() >= 0.7


def _fault_of_row(sheet: Sheet, y: int, names: int, headings: Sequence[Heading], last: int) -> Fault | None:
    row = sheet.rows[y]
    name, where = row.get(names, ""), sheet.address(y, names)
    filled = [each for each in headings if each.place in row]
    if not sheet.name and max(row) > last and filled:
        hint = "Put quotation marks round a cell that has a comma in it, or give this column a heading."
        return Fault("This row has more cells than there are headings.", hint, sheet.address(y, max(row)))
    if not name:
        return Fault("This row has no name.", "Give it one, or clear the row.", where) if filled else None
    if name_key(name).rstrip(":") in _SUMS:
        return Fault(f"`{name}` looks like a row of sums.", "Delete the row, or rename it.", where)
    if len(set(row.values())) == 1:  # also if it is merged across the table
        hint = "If it is a profile, fill in one of its cells. If not, move it above the headings, or delete it."
        return Fault(f"`{name[:60]}` has no cells, so it could be a profile or a remark.", hint, where)
    return None
