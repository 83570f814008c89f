"""Cuts a source into tokens, one line of the file at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from attrs import Factory, define, frozen

from ruledsl import limits
from ruledsl.diagnostics import Problem, Report, Source, Span
from ruledsl.diagnostics.alphabets import stray_letter
from ruledsl.syntax.spelling import INVISIBLE, plain, spelled, visible
from ruledsl.syntax.terms import name_key

_ARROWS = "→⟶➔➜➝⇒\uf0e0\uf0e8"  # the last two are what Word makes of `-->` and `==>`
_SIGNS = str.maketrans(
    {"≥": ">=", "⩾": ">=", "≤": "<=", "⩽": "<=", "≠": "!=", "×": "*", "·": "*", "÷": "/", "…": ".."}
    | dict.fromkeys("−–—‒―", "-")
    | dict.fromkeys(_ARROWS, "->")
)
# \w alone would cut a word at each combining mark, and at the joiners that Persian and Indian scripts need.
_LETTER = r"(?:\w|[\u200c\u200d]|[^\x00-\xbf\s×÷\u2000-\u2bff\ue000-\ufe0f\ufeff])"
# A group is repeated as `(?>(?:…)*)`. Before Python 3.11.5, `(?:…)*+` keeps what a failed last round had taken.
# The class of letters is slow to compile, so it stands once: a word is runs of letters, with a joiner between each two.
_WORD = rf"(?![-0-9'{INVISIBLE}])(?>(?:(?:[{INVISIBLE}]++|[-'](?![sS]\b))?{_LETTER}++)+)"
_TOKEN = re.compile(
    rf"""
    \ *+(?:
      (?P<space>(?:[^\S\n]|[{INVISIBLE}])++)
    | (?P<comment>\#[^\n]*)
    | (?P<newline>\n)
    | (?P<mark>(?<=[\d¼½¾])(?:["”“]|'')|(?<=\d[^\S\n])["”](?![^\s),:|])|″|[°%])
    | (?P<quote>["“”„«])
    | (?P<possessive>'[sS](?!\w)|(?<=[sS])'(?!\w))
    | (?P<word>[0-9]*+[dD][0-9]++(?!\w)|{_WORD})
    | (?P<number>[0-9]+(?:\.[0-9]+)?|(?<!\.)\.[0-9]+)
    | (?P<symbol>[-–—−‒―]{{1,2}}>|[-–—−‒―+*×<>=!]=|=[-–−+](?=\ )|(?<=\ )=\+|\.{{2,3}}|.)
    )
    """,
    re.VERBOSE,
)
# Between curly quotes, a closing one after a digit is a mark for inches if words and another follow it.
_INCHES = r"(?<=\d)”(?![\d., ]++”)(?=[^“”\n#]*+”)"
_QUOTATION = {
    '"': re.compile(r'((?>(?:[^"]++|"")*))"'),
    "“": re.compile(rf"((?>(?:[^“”]++|““[^“”]*+””|“[^“”]*+”|””|{_INCHES})*))”"),
    "”": re.compile(r"([^”]*+)”"),
    "„": re.compile(r"([^“”]*+)[“”]"),
    "«": re.compile(r"((?>(?:[^«»]++|«[^«»]*+»)*))»"),
}
_MISMATCHED = re.compile(r'([^"“”\n]*+)["“”]')
_TOO_LONG = re.compile(f"[0-9]{{{limits.DIGITS + 1}}}")
_CONTROL = re.compile("[\0-\x08\x0e-\x1b\x7f]")
_MARGIN = re.compile(rf"(?>(?:[^\S\n]++|[{INVISIBLE}]++)*)")

TokenKind = Literal["word", "number", "symbol", "string", "prose"]


@frozen
class Token:
    """`text` is a word's key, a symbol's plain form, or the contents of a string."""

    kind: TokenKind
    text: str
    start: int
    end: int

    def means(self, *texts: str) -> bool:
        return self.text in texts and self.kind in ("word", "symbol")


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
    found = (match for match in _TOKEN.finditer(spelled(text)) if match.lastgroup != "space")
    return tuple("'s" if match.lastgroup == "possessive" else _key(match) for match in found)


def _key(match: re.Match[str]) -> str:
    if match.lastgroup == "mark" and match["mark"] not in "°%":
        return "″"
    return _sign(match["symbol"]) if match.lastgroup == "symbol" else name_key(match[0])


def _sign(text: str) -> str:
    return text.translate(_SIGNS).replace("-->", "->").replace("...", "..")


def width(margin: str, tab: int = 4) -> int:
    return len(visible(margin).replace("\u3000", "  ").expandtabs(tab))


def physical_lines(source: Source, report: Report) -> Iterator[Line]:
    """The lines that have any token. A quotation that runs on belongs to the line that it starts on."""
    text = plain(source.text)
    line = Line(source, 0, [])
    position = line_start = 0
    while match := _TOKEN.match(text, position):
        group = match.lastgroup or ""
        start, position = match.span(group)
        if group == "newline":
            if line.tokens:
                yield line
                line = Line(source, 0, [])
            line_start = position
        elif group not in ("space", "comment"):
            line.indent = line.indent if line.tokens else width(text[line_start:start])
            try:
                line.tokens.append(token := _token(line, match, group, report))
                position = token.end
            except Problem as problem:
                report.add(problem.diagnostic)
                position, line.broken = problem.diagnostic.span.end, True
                line.tokens.append(Token("string", "", start, position))
    if line.tokens:
        yield line


def _token(line: Line, match: re.Match[str], group: str, report: Report) -> Token:
    text, (start, end) = match[group], match.span(group)
    if text == ">" and not line.tokens:
        end = _line_end(match.string, start)
        return Token("prose", _CONTROL.sub("", line.source.text[start + 1 : end]).strip(), start, end)
    if len(text) > limits.DIGITS and _TOO_LONG.search(text):
        hint = f"Use at most {limits.DIGITS} digits."
        raise Problem("too-large", "This number is too long.", Span(line.source, start, end), hint)
    match group:
        case "quote":
            return _string(line, text, start)
        case "mark":
            return Token("word", text if text in "°%" else "″", start, end)
        case "word":
            if not text.isascii() and (stray := stray_letter(text)):
                message = f"`{text}` has a {stray[1]} `{stray[0]}` among letters of another alphabet."
                hint = f"It only looks the same. Type the word again: `{spelled(text)}`."
                report.error("mixed-alphabets", message, Span(line.source, start, end), hint)
            return Token("word", name_key(spelled(text)), start, end)
        case "number":
            return Token("number", text, start, end)
        case "possessive":
            return Token("symbol", "'s", start, end)
    return Token("symbol", _sign(text), start, end)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _string(line: Line, opening: str, start: int) -> Token:
    """A quotation, which may run on over lines that are indented further than its first."""
    text = line.source.text
    end = limit = _line_end(text, start)
    if not (match := _QUOTATION[opening].match(text, start + 1, limit)):
        while limit - start <= limits.TEXT_LETTERS and (margin := _MARGIN.match(text, limit + 1)):
            if width(margin[0]) <= line.indent or margin.end() == _line_end(text, margin.end()):
                break
            limit = _line_end(text, limit + 1)
        match = _QUOTATION[opening].match(text, start + 1, limit) or _MISMATCHED.match(text, start + 1, end)
    if (match.end() - 2 if match else limit) - start >= limits.TEXT_LETTERS + 1:
        raise too_long(Span(line.source, start, match.end() if match else limit))
    if not match:
        hint = 'End it with `"`, and double each one inside it. To go on over several lines, indent the later ones.'
        raise Problem("open-quote", "This quotation never ends.", Span(line.source, start, end), hint)
    contents = match[1].replace('""', '"') if opening == '"' else match[1].replace("““", "“").replace("””", "”")
    return Token("string", " ".join(_CONTROL.sub("", contents).split()), start, match.end())


def too_long(text: Span) -> Problem:
    hint = f"A paragraph can have {limits.TEXT_LETTERS:,} characters. Break it up."
    return Problem("too-large", "This text is too long.", text, hint)
