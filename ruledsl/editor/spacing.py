"""Decides the spaces between the tokens of a line.

    value cover(unit :ship)=pace (unit)* - 2      becomes      value cover (unit: ship) = pace(unit) * -2

Whether a bracket opens a call, or a minus is a sign, is known from how the line was parsed.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from ruledsl.editor.lexemes import Lexeme, lexemes
from ruledsl.editor.symbols import Symbol, Words
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, Token

_SIGNS = ("+", "-")


@frozen
class Spacing:
    """`by_offset` has the lexeme of each token. The author's own words, and a table's bars, have none.
    `map_lines` has the offset of each line of a map, and `traits` the names of those that take a number."""

    by_offset: Mapping[int, Lexeme]
    map_lines: frozenset[int]
    traits: frozenset[Words]

    @classmethod
    def of(cls, trace: Sequence[Lexer], symbols: Sequence[Symbol]) -> Spacing:
        by_offset = {token.start: each for lexer in trace for each in lexemes(lexer) for token in each.tokens}
        map_lines = frozenset(lexer.tokens[0].start for lexer in trace if lexer.start == "map_line")
        return cls(by_offset, map_lines, frozenset(each.words for each in symbols if each.category == "trait"))

    def before(self, line: Line, index: int) -> str:
        """What goes between the token at `index` and the one before it."""
        left, right = line.tokens[index - 1 : index + 1]
        text = line.source.text
        written = text[left.end : right.start]
        own = self.by_offset.get(left.start)
        if (own and right.start < own.span.end) or self._is_in_punctuated_row(line, index):
            return re.sub(r"\s+", " ", written)  # `88mm gun` and `88 mm gun` are different names, and `4+` is a score
        if own and right.means("(") and own.words in self.traits:
            return " "
        earlier = self._terminal(line.tokens[index - 2]) if index > 1 else ""
        is_map_line = line.tokens[0].start in self.map_lines
        match self._terminal(left), self._terminal(right):
            case (_, "," | ";" | ":" | ")" | "'s") | ("(", _) | ("NAME" | "REF", "("):
                is_tight = True
            case ("NUMBER" | "UNIT" | "NAME" | "REF" | ")", "..") | ("..", "+" | "-" | "NAME" | "REF" | "("):
                is_tight = True
            case "..", "NUMBER":
                is_tight = text[right.start] != "."  # `1.. .5` must not become three dots
            case ":", "NUMBER":
                is_tight = earlier == "NUMBER" and not is_map_line  # a ratio
            case ("/", _) | (_, "/"):
                is_tight = is_map_line and any(self._terminal(token) == "along" for token in line.tokens[:index])
            case "NUMBER" | ")", "UNIT" | "word":
                is_tight = right.means("″", "°", "%")
            case sign, _:
                is_binary = index > 1 and (earlier == "each" or self._ends_a_number(line.tokens[index - 2]))
                is_tight = sign in _SIGNS and not is_binary
        return "" if is_tight else " "

    def _is_in_punctuated_row(self, line: Line, index: int) -> bool:
        """The parser does not read the name of such a row."""
        first, *cell = line.tokens[: index + 1]
        return first.means("|") and not any(each.means("|") or each.start in self.by_offset for each in cell)

    def _terminal(self, token: Token) -> str:
        if lexeme := self.by_offset.get(token.start):
            return lexeme.terminal
        return {"symbol": token.text, "number": "NUMBER"}.get(token.kind, token.kind)

    def _ends_a_number(self, token: Token) -> bool:
        """A minus is binary exactly where a `*` could stand too."""
        lexeme = self.by_offset.get(token.start)
        return bool(lexeme and lexeme.state.after("STAR"))
