"""Lines up the rows of a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from wcwidth import wcswidth

from ruledsl.editor.spacing import Spacing
from ruledsl.syntax.scanner import Line

_MIN_DASHES = 3


def aligned(lines: Sequence[Line], spacing: Spacing) -> dict[int, str]:
    """The text of each of `lines` that is a row, by the line's identity. A row over several lines is left out."""
    rows = {
        id(line): _cells(line, spacing) for line in lines if line.tokens[0].means("|") and "\n" not in line.span.text
    }
    rules = {id(line) for line in lines if id(line) in rows and _is_rule(line, spacing)}
    rows |= {key: ["-" * _MIN_DASHES] * len(rows[key]) for key in rules}
    widths = [max(map(width, column)) for column in zip_longest(*rows.values(), fillvalue="")]
    return {key: _row(cells, widths, "-" if key in rules else " ") for key, cells in rows.items()}


def width(text: str) -> int:
    """In columns of a fixed-width font, where 騎 takes two and a combining accent none."""
    columns = wcswidth(text)
    return columns if columns >= 0 else len(text)


def _row(cells: Sequence[str], widths: Sequence[int], filler: str) -> str:
    return "|" + "".join(f" {cell}{filler * (room - width(cell))} |" for cell, room in zip(cells, widths, strict=False))


def _cells(line: Line, spacing: Spacing) -> list[str]:
    cells: list[str] = []
    for index, token in enumerate(line.tokens):
        if token.means("|"):
            cells.append("")
        else:
            cells[-1] += (spacing.before(line, index) if cells[-1] else "") + line.source.text[token.start : token.end]
    return cells[:-1] if line.tokens[-1].means("|") else cells


def _is_rule(line: Line, spacing: Spacing) -> bool:
    """Whether it is Markdown's line under the headings, which is the one row that the parser does not read."""
    return not line.tokens[1].means("|") and all(token.start not in spacing.by_offset for token in line.tokens)
