"""The filled cells of a CSV file or of a sheet, as text, with their addresses. It knows nothing of maps."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from string import ascii_uppercase

from attrs import evolve, frozen

from ruledsl.mapfiles import workbooks
from ruledsl.mapfiles.faults import Budget, Fault, text_of
from ruledsl.syntax.spelling import spelled

TEXTS = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".ods")


@frozen
class Sheet:
    """`rows` has each filled cell by its row and then its column, in order and from 0. A CSV file has no `name`.
    `groupers` are the signs that might mark thousands in it."""

    name: str
    rows: Mapping[int, Mapping[int, str]]
    groupers: str = ","

    def doubt(self, row: int, column: int) -> Fault | None:
        """About a number in this cell that could mean two things."""
        found = re.search(rf"(?<![\d.,])([1-9]\d{{0,2}})[{self.groupers}](\d{{3}})(?!\d)", self.rows[row][column])
        if not found:
            return None
        hint = f"Write `{found[1]}{found[2]}` or `{found[0]}0`."
        return Fault(f"`{found[0]}` could have thousands or decimals.", hint, self.address(row, column))

    def address(self, row: int, column: int) -> str:
        """As a spreadsheet program shows it."""
        letters, rest = "", column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = ascii_uppercase[letter] + letters
        return f'sheet "{self.name}", ' * bool(self.name) + f"cell {letters}{row + 1}"


def read_sheet(name: str, data: bytes, sheet: str | None) -> Sheet:
    if PurePath(name).suffix.lower() in WORKBOOKS:
        sheet, rows = workbooks.read(data, sheet)
        return _filled(sheet, rows)
    if sheet is not None:
        raise Fault("Only an XLSX or ODS file has sheets.", "Leave out `sheet`.")
    if data.startswith(b"PK\x03\x04"):
        raise Fault("It is a workbook, and not text.", "End its name in `.xlsx` or `.ods`.")
    text, delimiter = _parted(text_of(name, data))
    # Other delimiters than commas are used where a comma marks decimals, and there a point may mark thousands.
    return evolve(_filled("", _records(text, delimiter)), groupers="," if delimiter == "," else ",.")


def _filled(name: str, rows: Iterable[Iterable[str]]) -> Sheet:
    found = ({x: own for x, text in enumerate(row) if text and (own := _tidy(text))} for row in rows)
    return Sheet(name, {y: row for y, row in enumerate(found) if row})


def _tidy(text: str) -> str:
    """Lines within a cell are kept, since they part what it lists."""
    return "\n".join(filter(None, (spelled(line).strip() for line in text.splitlines())))


def _records(text: str, delimiter: str) -> Iterable[list[str]]:
    budget = Budget("cells", "Save only the cells that are needed.")
    reader, start = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True), 1
    try:
        for record in reader:
            budget.spend(len(record) or 1)
            start = reader.line_num + 1
            yield record
    except (csv.Error, ValueError) as error:
        hint = "A cell that opens with a quotation mark must end with one, and double any within it."
        raise Fault(f"This is not CSV: {error}.", hint, f"line {start}") from None


def _parted(text: str) -> tuple[str, str]:
    """The records and their delimiter. Commas come last, since other files have them in cells, with no quotes."""
    if stated := re.match(r'"?sep=(.)"?\n', text, re.IGNORECASE):  # Excel's own way to say it, which it does not show
        return text[stated.end() :], stated[1]
    lines = re.sub(r'"[^"]*"', "", text).split("\n")
    parted = {sign: sum(sign in line for line in lines) for sign in "\t;|,"}
    return text, next((sign for sign in "\t;|" if 2 * parted[sign] > max(parted.values())), ",")
