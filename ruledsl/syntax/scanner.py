"""Makes a tree of a source's lines, by their indentation.

A line continues over the next ones while a bracket or a quotation is open, after a comma, a semicolon or an
operator, and where `and`, `or`, `if`, `unless`, `where` or a comparison stands at the break. Only `>` cannot open the
next line, since it marks the author's prose.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ruledsl import limits
from ruledsl.diagnostics import Report, Source
from ruledsl.syntax.tokens import Line, Token, physical_lines, width, words

__all__ = ["Line", "Token", "scan", "words"]

_JOINS_NEXT = {",", ";", "->", "=", "+", "-", "*", "/", "<", "<=", ">", ">=", "and", "or", "if", "unless", "where"}
_JOINS_PREVIOUS = {"and", "or", "unless", "whose", "that", "with", "where", "->", "<", "<=", ">="}


def scan(source: Source, report: Report) -> list[Line]:
    """The unindented lines of `source`, each with the lines under it."""
    return _nest(_join(physical_lines(source, report)), report)


def _join(physical: Iterable[Line]) -> list[Line]:
    joined: list[Line] = []
    brackets = 0
    for line in physical:
        if joined and _continues(joined[-1], line, is_open=brackets > 0):
            joined[-1].tokens += line.tokens
            joined[-1].broken |= line.broken
        else:
            joined.append(line)
            brackets = 0
        signs = [token.text for token in line.tokens if token.kind == "symbol"]
        brackets += signs.count("(") - signs.count(")")
    return joined


def _continues(line: Line, following: Line, *, is_open: bool) -> bool:
    last, first = line.tokens[-1], following.tokens[0]
    if following.indent == line.indent:
        return first.means(")")
    if following.indent < line.indent or "prose" in (first.kind, line.tokens[0].kind):
        return False
    if last.means(":") or first.means("|"):
        return False
    return (
        is_open
        or (last.text in _JOINS_NEXT and last.kind != "string")
        or (first.text in _JOINS_PREVIOUS and first.kind != "string")
        or (first.means("if") and line.tokens[0].means("forbid", "allow", "must", "hide", "cancel"))
        or (first.means("rolling", "answering") and line.tokens[0].means("do", "then", "given"))
    )


def _nest(lines: list[Line], report: Report) -> list[Line]:
    top: list[Line] = []
    enclosing: list[Line] = []
    has_tabs = bool(lines) and "\t" in lines[0].source.text
    for line in lines:
        is_unclear = has_tabs and any(_depends_on_tabs(line, above) for above in enclosing)
        while enclosing and enclosing[-1].indent >= line.indent:
            enclosing.pop()
        siblings = enclosing[-1].children if enclosing else top
        if is_unclear:
            message = "Tabs and spaces are mixed here, so where this line belongs depends on the editor."
            report.error("indentation", message, line.span, "Indent it and the lines above it with spaces alone.")
        elif enclosing and siblings and siblings[-1].indent > line.indent <= siblings[0].indent - 1:
            hint = "Indent it exactly as far as the line that it belongs with."
            report.error("indentation", "This line is not level with any line above it.", line.span, hint)
        for message in _exceeded_limits(line, len(enclosing)):
            report.error("too-large", message, line.span, "Move a part of it into an event or a value of its own.")
            line.broken = True
        siblings.append(line)
        if len(enclosing) < limits.INDENTS:
            enclosing.append(line)
    return top


def _depends_on_tabs(*lines: Line) -> bool:
    """Editors show a tab as 4 columns or as 8."""
    text = lines[0].source.text
    own, other = (text[text.rfind("\n", 0, line.span.start) + 1 : line.span.start] for line in lines)
    narrow, wide = (width(own, tab) - width(other, tab) for tab in (4, 8))
    return (narrow > 0, narrow < 0) != (wide > 0, wide < 0)


def _exceeded_limits(line: Line, depth: int) -> Iterator[str]:
    if depth >= limits.INDENTS:
        yield f"This line is more than {limits.INDENTS} levels deep."
    if len(line.tokens) > limits.LINE_WORDS:
        yield f"This line has more than {limits.LINE_WORDS} words and signs."
