"""Cuts a source into tokens, and its lines into a tree by their indentation.

A line goes on over the next ones while a bracket or a quotation is open, after a comma, a semicolon or an
operator, and where `and`, `or`, `if`, `unless` or `where` stands at the break.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from attrs import Factory, define

from ruledsl.diagnostics import Report, Source, Span
from ruledsl.syntax.terms import name_key

MAX_DEPTH = 12
MAX_DIGITS = 30
MAX_LINE_TOKENS = 600

_SYMBOLS = {
    **{"→": "->", "≥": ">=", "≤": "<=", "×": "*", "÷": "/", "−": "-", "–": "-", "—": "-", "…": ".."},
    **{"–>": "->", "—>": "->", "–=": "-=", "−=": "-=", "×=": "*=", "’": "'", "≠": "!="},
}
_LETTER = r"(?:\w|[^\x00-\xbf\s×÷\u2000-\u25ff])"  # \w alone would cut a word at each combining mark
_TOKEN = re.compile(
    rf"""
      (?P<space>[^\S\n]+|[\u200b\ufeff])
    | (?P<comment>\#[^\n]*)
    | (?P<newline>\n)
    | (?P<mark>(?<=\d)["″”]|″|[°%])
    | (?P<quote>["“„«])
    | (?P<possessive>['’][sS](?!\w)|(?<=[sS])['’](?!\w))
    | (?P<word>[0-9]*[dD][0-9]+(?!\w)|(?![0-9]){_LETTER}+(?:[-'’](?![sS]\b){_LETTER}+)*)
    | (?P<number>[0-9]+(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)
    | (?P<symbol>[-–—]>|[-–−+*×<>=!]=|\.\.|.)
    """,
    re.VERBOSE,
)
_QUOTATION = {
    '"': re.compile(r'((?:[^"]|"")*+)"'),
    "“": re.compile(r"((?:[^“”]|“[^“”]*”)*+)”"),
    "„": re.compile(r"([^“”]*)[“”]"),
    "«": re.compile(r"([^»]*)»"),
}
_TOO_LONG = re.compile(f"[0-9]{{{MAX_DIGITS + 1}}}")
_JOINS_NEXT = {",", ";", "->", "=", "+", "-", "*", "/", "and", "or", "if", "unless", "where"}
_JOINS_PREVIOUS = {"and", "or", "unless", "whose", "that", "with", "where", "->"}

TokenKind = Literal["word", "number", "symbol", "string", "prose"]


class Token(NamedTuple):
    """`text` is a word's key, a symbol's plain form, or the contents of a string."""

    kind: TokenKind
    text: str
    start: int
    end: int

    def means(self, *texts: str) -> bool:
        return self.kind in ("word", "symbol") and self.text in texts


@define
class Line:
    source: Source
    indent: int
    tokens: list[Token]
    children: list[Line] = Factory(list)
    broken: bool = False

    @property
    def span(self) -> Span:
        return Span(self.source, self.tokens[0].start, self.tokens[-1].end)


@lru_cache(maxsize=1 << 14)
def words(text: str) -> tuple[str, ...]:
    """The tokens that spell a name or a keyword."""
    spelled = (match for match in _TOKEN.finditer(text) if match.lastgroup != "space")
    return tuple("'s" if match.lastgroup == "possessive" else name_key(match[0]) for match in spelled)


def scan(source: Source, report: Report) -> list[Line]:
    """The unindented lines of `source`, each with the lines under it."""
    return _nest(_join(_physical_lines(source, report)), report)


def _physical_lines(source: Source, report: Report) -> list[Line]:
    text = source.text
    lines: list[Line] = []
    line = Line(source, 0, [])
    position = line_start = 0
    while match := _TOKEN.match(text, position):
        start, position = match.span()
        group = match.lastgroup
        if group == "newline":
            line, line_start = Line(source, 0, []), position
            continue
        if group in ("space", "comment"):
            continue
        if not line.tokens:
            line.indent = len(text[line_start:start].expandtabs(4))
            lines.append(line)
        if match[0].startswith(">") and not line.tokens:
            position = _line_end(text, start)
            token = Token("prose", text[start + 1 : position].strip(), start, position)
        elif group == "quote":
            token = _string(line, start, report)
            position = token.end
        elif group == "mark":
            token = Token("word", match[0] if match[0] in "°%" else "″", start, position)
        elif group == "word":
            token = Token("word", name_key(match[0]).replace("’", "'"), start, position)
        elif group == "number":
            token = Token("number", match[0], start, position)
        else:
            token = Token(
                "symbol", "'s" if group == "possessive" else _SYMBOLS.get(match[0], match[0]), start, position
            )
        if position - start > MAX_DIGITS and token.kind not in ("string", "prose") and _TOO_LONG.search(token.text):
            span = Span(source, start, position)
            report.error("too-large", "This number is too long.", span, f"Use at most {MAX_DIGITS} digits.")
            line.broken = True
        line.tokens.append(token)
    return lines


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _string(line: Line, start: int, report: Report) -> Token:
    """A quotation, which may run on over lines that are indented further than its first."""
    text = line.source.text
    limit = _line_end(text, start)
    while not (match := _QUOTATION[text[start]].match(text, start + 1, limit)):
        following = text[limit + 1 : _line_end(text, limit + 1)].expandtabs(4)
        if not following.strip() or len(following) - len(following.lstrip()) <= line.indent:
            end = _line_end(text, start)
            hint = 'End it with `"`. To go on over several lines, indent the later ones further.'
            report.error("open-quote", "This quotation never ends.", Span(line.source, start, end), hint)
            line.broken = True
            return Token("string", "", start, end)
        limit = _line_end(text, limit + 1)
    contents = match[1].replace('""', '"') if text[start] == '"' else match[1]
    return Token("string", " ".join(contents.split()), start, match.end())


def _join(physical: list[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in physical:
        if joined and _continues(joined[-1], line):
            joined[-1].tokens += line.tokens
            joined[-1].broken |= line.broken
        else:
            joined.append(line)
    return joined


def _continues(line: Line, following: Line) -> bool:
    first = following.tokens[0]
    if following.indent == line.indent:
        return first.means(")")
    if following.indent < line.indent or "prose" in (first.kind, line.tokens[0].kind):
        return False
    if line.tokens[-1].means(":") or first.means("|"):
        return False
    return (
        line.tokens[-1].means(*_JOINS_NEXT)
        or first.means(*_JOINS_PREVIOUS)
        or (first.means("if") and line.tokens[0].means("forbid", "allow", "must", "hide", "cancel"))
        or sum(token.means("(") - token.means(")") for token in line.tokens) > 0
    )


def _nest(lines: list[Line], report: Report) -> list[Line]:
    top: list[Line] = []
    enclosing: list[Line] = []
    for line in lines:
        while enclosing and enclosing[-1].indent >= line.indent:
            enclosing.pop()
        siblings = enclosing[-1].children if enclosing else top
        if enclosing and siblings and siblings[-1].indent > line.indent <= siblings[0].indent - 1:
            hint = "Indent it exactly as far as the line that it belongs with."
            report.error("indentation", "This line is not level with any line above it.", line.span, hint)
        if len(enclosing) >= MAX_DEPTH or len(line.tokens) > MAX_LINE_TOKENS:
            hint = "Move a part of it into an event or a value of its own."
            report.error("too-large", "This line is too long or too deeply indented.", line.span, hint)
            line.broken = True
        siblings.append(line)
        if len(enclosing) < MAX_DEPTH:
            enclosing.append(line)
    return top
