"""Rewrites what a spreadsheet has in a cell of profiles as a rules file would write it."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Literal

from attrs import frozen

from ruledsl.mapfiles.cells import Sheet
from ruledsl.mapfiles.faults import Fault
from ruledsl.syntax.spelling import DASHES, DECIMAL_COMMA

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ T].*)?|\d\d?:\d\d(?::\d\d)?|\d\d?[-. ] ?{_MONTH}(?:[- ]\d+)?|{_MONTH}-\d+",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+−]?(?:\d+(?:\.\d+)?|\.\d+)")
_DICE = re.compile(r'(\d*d\d+(?: ?[-+] ?\d+)?) ?(["″”]|[^\W\d].*)?', re.IGNORECASE)
_TRUTHS = dict.fromkeys(("y", "true", "x", "1", "✓", "✔"), "yes") | dict.fromkeys(("n", "false", "0"), "no")


@frozen
class Column:
    """`unit` is that of a number that is written without one."""

    name: str
    holds: Literal["number", "truth", "list", "other"] = "other"
    unit: str = ""


def text_at(sheet: Sheet, y: int, x: int) -> str:
    """The cell, unless the spreadsheet program has put something of its own there."""
    text, where = sheet.rows[y][x], sheet.address(y, x)
    if _DATE.fullmatch(text):
        hint = "A spreadsheet makes one of `3-4` or `1/2`. Format the column as text, and type the cell again."
        raise Fault(f"`{text}` is a date or a time.", hint, where)
    if text.startswith(("#", "=")):
        raise Fault(f"`{text[:60]}` is a formula, or the error of one.", "Put the value itself there.", where)
    if "#" in text:
        raise Fault(f"`{text[:60]}` has a `#`, which rules take for the start of a comment.", "Leave it out.", where)
    return text


def written(sheet: Sheet, y: int, x: int, column: Column) -> str:
    text = text_at(sheet, y, x).removeprefix("'")
    if not text.strip(DASHES) or text.casefold() == "n/a":
        return "-"
    if column.holds == "list":
        return ", ".join(filter(None, (part.strip(" ,") for part in re.split(r"[;\n]", text)))) or "-"
    text = " ".join(text.split())
    if column.holds == "truth":
        return _TRUTHS.get(text.casefold(), text)
    if column.holds != "number":
        return text
    if fault := sheet.doubt(y, x):
        raise fault
    if not text.startswith("("):
        text = DECIMAL_COMMA.sub(lambda found: found[0].replace(",", "."), text)
    text = re.sub(r"(?<=\d) (?=\d{3}(?!\d)|\+$)|(?<=\d)\.0+(?!\d)", "", text)
    if re.fullmatch(r"-?\d(?:\.\d+)?[eE][-+]?\d\d?", text):
        text = f"{Decimal(text).normalize():f}"
    if dice := _DICE.fullmatch(text):
        unit = dice[2] or column.unit
        return f"({dice[1]}) " + re.sub('["”]', "″", unit) if unit else text
    if not column.unit or not _NUMBER.fullmatch(text):
        return text
    if column.unit == "%" and sheet.name and 0 < abs(float(text.replace("−", "-"))) <= 1:
        hint = "A workbook keeps 50% as 0.5. Leave the `%` out of the heading, and write it in each cell."
        raise Fault(f"`{text}` could be a percentage or a share of 1.", hint, sheet.address(y, x))
    return f"{text} {column.unit}"
