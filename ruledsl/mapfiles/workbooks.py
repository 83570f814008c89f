"""Reads one sheet of an XLSX or ODS file.

calamine makes every cell between the furthest two, and ends the process if memory runs out. So the file is measured
first, and calamine is given only the parts that were measured.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from decimal import Decimal
from functools import reduce
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from attrs import Factory, define

from ruledsl import limits
from ruledsl.diagnostics import suggestion
from ruledsl.english import quoted
from ruledsl.mapfiles.faults import Budget, Fault, xml
from ruledsl.syntax.terms import name_key

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_Merged = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, each by row and column
_SMALLER = "Copy the sheet to a workbook of its own, and delete any cells that lie far from the rest."


def read(data: bytes, wanted: str | None) -> tuple[str, list[list[str]]]:
    """The sheet's name, and its rows from cell A1. Merged cells all have the text that they show."""
    from python_calamine import CalamineError, CalamineWorkbook  # slow to import

    survey = _Survey()
    try:
        book = CalamineWorkbook.from_filelike(survey.repacked(data))
        sheet = _chosen(book, wanted, is_ods=bool(survey.merged))
        rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
        merged = survey.merged.get(sheet.name, []) if survey.merged else sheet.merged_cell_ranges
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        hint = "Save it again as XLSX or ODS, with no password."
        raise Fault("It is damaged, or is not a workbook that can be read.", hint) from None
    for (top, left), (bottom, right) in merged:
        if top < len(rows) and left < len(rows[top]) and (text := rows[top][left]):
            survey.budget.spend(max(bottom - top + 1, 0) * (max(left, right) + 1) + max(bottom - len(rows), 0))
            rows += ([] for _ in range(bottom + 1 - len(rows)))
            for row in rows[top : bottom + 1]:
                row += [""] * (left - len(row))
                row[left : right + 1] = [text] * (right + 1 - left)
    return sheet.name, rows


def _chosen(book: CalamineWorkbook, wanted: str | None, *, is_ods: bool) -> CalamineSheet:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is None:
        shown = (each.name for each in sheets if each.visible == SheetVisibleEnum.Visible)
        found = [name for name in shown if book.get_sheet_by_name(name, load_merged_cells=False).height] or names[:1]
        if len(found) != 1:
            hint = f'Say which after the path, as in `sheet "{next(iter(found), "Coast")}"`.'
            raise Fault(f"It has the sheets {quoted(found[:12])}." if found else "It has no sheet.", hint)
    elif not (found := [name for name in names if name_key(name) == name_key(wanted)]):
        raise Fault(f'It has no sheet "{wanted}".', suggestion(wanted, names, f"It has {quoted(names[:12])}."))
    return book.get_sheet_by_name(found[0], load_merged_cells=not is_ods)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):  # a spreadsheet shows 15 digits, and keeps even whole numbers as floats
        return f"{Decimal(f'{value:.15g}'):f}"
    return str(getattr(value, "value", value))  # an error such as `#REF!` has a `value`


@define
class _Survey:
    """`longest` is the most characters in a cell. `merged` is by sheet, and only for ODS, where calamine has none."""

    budget: Budget = Factory(lambda: Budget("cells, counted from A1 on each sheet", _SMALLER))
    longest: int = 0
    merged: dict[str, list[_Merged]] = Factory(dict)

    def repacked(self, data: bytes) -> io.BytesIO:
        packed, left = io.BytesIO(), limits.UNPACKED_BYTES
        with zipfile.ZipFile(io.BytesIO(data)) as given, zipfile.ZipFile(packed, "w") as kept:
            for name in dict.fromkeys(given.namelist()):
                if not name.lower().endswith((".xml", ".rels", "mimetype")):
                    continue
                with given.open(name) as file:
                    part = file.read(left + 1)
                if (left := left - len(part)) < 0:
                    raise Fault(f"It is larger than {limits.UNPACKED_BYTES // 1_000_000} MB once unpacked.", _SMALLER)
                if part and name != "mimetype":
                    self._measure(xml(part))
                kept.writestr(name, part)
        if self.longest * self.budget.spent > limits.CELL_LETTERS:
            raise Fault(f"It has too many cells for one of them to hold {self.longest:,} characters.", _SMALLER)
        packed.seek(0)
        return packed

    def _measure(self, root: Element) -> None:
        if _count(root, "uniqueCount") > limits.CELLS:
            self.budget.spend(_count(root, "uniqueCount"))
        for text in root.iterfind(".//{*}si"):
            self.longest = max(self.longest, sum(map(len, text.itertext())))
        for sheet in root.iterfind(".//{*}sheetData"):
            self._xlsx(sheet)
        for table in root.iterfind(".//{*}spreadsheet/{*}table"):
            self._ods(table)

    def _xlsx(self, sheet: Element) -> None:
        y = height = width = 0
        for row in sheet.iterfind(".//{*}row"):
            y, x = int(row.get("r", y + 1)), 0
            for cell in row.iterfind("{*}c"):
                at = re.fullmatch(r"([A-Z]*)(\d*)", cell.get("r", "").upper())
                if not at:
                    raise ValueError
                x = reduce(lambda number, letter: 26 * number + ord(letter) - 64, at[1][:8], 0) or x + 1
                if cell.find("{*}f") is not None and not cell.findtext("{*}v") and cell.get("t") != "str":
                    hint = "Open it in a spreadsheet program, and save it again."
                    raise Fault("The result of this formula was not saved.", hint, f"cell {at[0]}")
                if len(cell):
                    height, width = max(height, int(at[2] or y)), max(width, x)
        self.budget.spend(height * width)

    def _ods(self, table: Element) -> None:
        merged = self.merged.setdefault(_attribute(table, "name"), [])
        y = height = width = 0
        for row in table.iterfind(".//{*}table-row"):
            x, below = 0, y + _count(row, "number-rows-repeated")
            for cell in row:
                after = x + _count(cell, "number-columns-repeated")
                if len(cell) or _attribute(cell, "value-type") or _attribute(cell, "formula"):
                    height, width = below, max(width, after)
                    spaces = sum(_count(each, "c") for each in cell.iterfind(".//{*}s"))
                    self.longest = max(self.longest, spaces + sum(map(len, (*cell.itertext(), *cell.attrib.values()))))
                    down, across = (_count(cell, f"number-{axis}-spanned") for axis in ("rows", "columns"))
                    merged += [((y, x), (y + down - 1, x + across - 1))] if down * across > 1 else []
                x = after
            y = below
        self.budget.spend(height * width)


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _count(element: Element, name: str) -> int:
    return max(int(_attribute(element, name) or 1), 1)
