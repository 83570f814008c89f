"""The spaces between the tokens of a line.

    value cover(unit :ship)=pace (unit)* - 2      becomes      value cover (unit: ship) = pace(unit) * -2

Whether a bracket opens a call, or a minus is a sign, is known from how the line was parsed.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from attrs import frozen

from ruledsl.editor.lexemes import Lexeme, lexemes
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, Token

_SIGNS = ("+", "-")


@frozen
class Spacing:
    """`read` has the lexeme of each token, by its offset. The author's own words, and a table's bars, have none."""

    read: Mapping[int, Lexeme]

    @classmethod
    def of(cls, trace: Iterable[Lexer]) -> Spacing:
        return cls({token.start: each for lexer in trace for each in lexemes(lexer) for token in each.tokens})

    def before(self, line: Line, index: int) -> str:
        """What goes between the token at `index` and the one before it."""
        left, right = line.tokens[index - 1 : index + 1]
        text = line.source.text
        written = text[left.end : right.start]
        if left.start in self.read and self.read[left.start] is self.read.get(right.start):
            return re.sub(r"\s+", " ", written)  # `88mm gun` and `88 mm gun` are different names
        earlier = self._sort(line.tokens[index - 2]) if index > 1 else ""
        match self._sort(left), self._sort(right):
            case (_, "," | ";" | ":" | ")" | "'s") | ("(", _) | ("NAME", "("):
                is_tight = True
            case ("NUMBER" | "UNIT" | "NAME" | ")", "..") | ("..", "+" | "-" | "NAME" | "("):
                is_tight = True
            case "..", "NUMBER":
                is_tight = text[right.start] != "."  # `1.. .5` must not become three dots
            case ":", "NUMBER":
                is_tight = earlier == "NUMBER"  # a ratio
            case "NUMBER" | ")", "UNIT" | "word":
                is_tight = right.means("″", "°", "%")
            case sign, _:
                is_tight = sign in _SIGNS and not (index > 1 and self._ends_a_number(line.tokens[index - 2]))
        return "" if is_tight else " "

    def _sort(self, token: Token) -> str:
        if lexeme := self.read.get(token.start):
            return lexeme.sort
        return {"symbol": token.text, "number": "NUMBER"}.get(token.kind, token.kind)

    def _ends_a_number(self, token: Token) -> bool:
        """Wherever a sum can go on with a minus, it could also go on with a times."""
        lexeme = self.read.get(token.start)
        return bool(lexeme and lexeme.state.after("STAR"))
