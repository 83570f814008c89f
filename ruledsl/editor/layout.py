"""Lays a file out: indentation, blank lines and comments. The author's words, and where lines break, stay."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import Factory, define

from ruledsl.diagnostics import Source
from ruledsl.editor import tables
from ruledsl.editor.spacing import Spacing
from ruledsl.syntax.lexer import RESERVED
from ruledsl.syntax.parser import role_of
from ruledsl.syntax.spelling import plain
from ruledsl.syntax.tokens import Line, Token, width

INDENT = 2


@define
class _Row:
    """A line of the result. With neither code nor comment, it is blank."""

    indent: int = 0
    code: str = ""
    comment: str = ""


def layout(source: Source, lines: Sequence[Line], spacing: Spacing) -> str:
    """`lines` must be all of `source`, and free of syntax errors."""
    page = _Page(source.text, spacing)
    page.block(lines, 0)
    page.between(len(source.text), 0)
    return "\n".join(_written(page.rows)).rstrip("\n") + "\n" if page.rows else ""


@define
class _Page:
    """`position` is how far the source has been laid out, and `margins` how it indented the lines now open."""

    text: str
    spacing: Spacing
    rows: list[_Row] = Factory(list)
    position: int = 0
    margins: list[int] = Factory(list)

    def block(self, lines: Sequence[Line], depth: int) -> None:
        table = tables.aligned(lines, self.spacing)
        for index, line in enumerate(lines):
            start, first = line.tokens[0].start, len(self.rows)
            self.between(start, depth)
            if depth and not index:
                self.rows[first:] = [row for row in self.rows[first:] if row.comment]
            elif not depth and index and (_needs_blank_lines(line) or _needs_blank_lines(lines[index - 1])):
                self._ensure_blank_line(first)
            self.margins[depth:] = [line.indent]
            if id(line) in table:
                self.rows.append(_Row(depth * INDENT, table[id(line)]))
            else:
                self._line(line, depth * INDENT)
            self.position = line.tokens[-1].end
            self.block(line.children, depth + 1)

    def between(self, end: int, depth: int) -> None:
        """Takes the comments and blank lines up to `end`. A comment goes with the next line, unless it lies deeper."""
        gap = self.text[self.position : end].split("\n")
        if self.position:
            self.rows[-1].comment = _comment(gap.pop(0))
        for written in gap if end == len(self.text) else gap[:-1]:
            if comment := _comment(written):
                within = sum(margin < width(written.partition(comment)[0]) for margin in self.margins)
                self.rows.append(_Row(max(depth, within) * INDENT, comment=comment))
            elif self.rows and self.rows[-1] != _Row():
                self.rows.append(_Row())

    def _ensure_blank_line(self, first: int) -> None:
        """Ensures a blank line among the rows from `first` on, above the comments that go with what follows."""
        if _Row() not in self.rows[first:]:
            above = next((at for at in range(first, len(self.rows)) if not self.rows[at].indent), len(self.rows))
            self.rows.insert(above, _Row())

    def _line(self, line: Line, indent: int) -> None:
        hanging = indent + INDENT * (2 if line.children else 1)  # so that it cannot be taken for the body
        has_colon, tokens = _takes_colon(line), line.tokens
        self.rows.append(_Row(indent))
        for index, token in enumerate(tokens):
            gap = self.text[tokens[index - 1].end : token.start].split("\n") if index else []
            if gap[1:]:
                self.rows[-1].comment = _comment(gap[0])
                self.rows += [_Row(hanging, comment=comment) for comment in map(_comment, gap[1:]) if comment]
                self.rows.append(_Row(hanging))
            elif index + 1 == len(tokens) and token.means(":") and not has_colon:
                break
            elif gap:
                self.rows[-1].code += self.spacing.before(line, index)
            self._token(token)
        if has_colon and not tokens[-1].means(":"):
            self.rows[-1].code += ":"

    def _token(self, token: Token) -> None:
        first, *rest = self.text[token.start : token.end].split("\n")
        row = self.rows[-1]
        row.code += f"{first[0]} {first[1:].strip()}".rstrip() if token.kind == "prose" else first.rstrip()
        self.rows += [_Row(row.indent + INDENT, more.strip()) for more in rest]


def _has_body(line: Line) -> bool:
    return not all(map(role_of, line.children))


def _needs_blank_lines(line: Line) -> bool:
    """A file's first line, a chapter, and a declaration with a body have blank lines around them."""
    opens = line.tokens[0].means("ruleset", "variant", "part", "chapter", "unprinted")
    return _has_body(line) or (opens and any(token.kind == "string" for token in line.tokens))


def _takes_colon(line: Line) -> bool:
    """A line that opens a body ends in a colon, unless it is a table's, board's or passage's and has one."""
    *tokens, last = line.tokens
    if last.means(":") and tokens[-1].means(*RESERVED) and line.children:
        return True  # without it, the line might run on into the next
    is_table = any(child.tokens[0].means("|") for child in line.children)
    opening = [token.text for token in tokens if not token.means("replace", "extend")][:2]
    is_board = opening in (["hexes", ":"], ["squares", ":"], ["areas", ":"])
    is_passage = opening[:1] == ["passage"] and any(token.kind == "string" for token in tokens)
    return _has_body(line) and not (is_board or is_passage or (is_table and any(token.means(":") for token in tokens)))


def _comment(written: str) -> str:
    """`written` lies between tokens, so it is space and perhaps a comment."""
    start = plain(written).find("#")
    return written[start:].rstrip() if start >= 0 else ""


def _written(rows: Sequence[_Row]) -> Iterator[str]:
    """The comments at the ends of neighbouring lines start in one column."""
    for is_annotated, group in groupby(rows, key=lambda row: bool(row.code and row.comment)):
        run = [(" " * row.indent + row.code, row.comment) for row in group]
        column = max(tables.width(code) for code, _ in run) + 2 if is_annotated else 0
        yield from (code + " " * (column - tables.width(code) if column else 0) + comment for code, comment in run)
