"""Groups a line's words into names and keywords while the parser reads it.

    forbid cut and run if ship is hove to     becomes      forbid NAME if NAME is NAME

A word is a keyword only where the grammar could take that keyword, and the longest reading wins. So a name
may contain any word, and very few words cannot be names.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import lark
from attrs import Factory

from ruledsl import limits
from ruledsl.classes import define
from ruledsl.diagnostics import Label, Problem, Source, Span
from ruledsl.syntax.automaton import END, Parse, Stack, after, automaton, expected
from ruledsl.syntax.scanner import Token
from ruledsl.syntax.slips import syntax_error
from ruledsl.syntax.spelling import spelled
from ruledsl.syntax.vocabulary import Vocabulary

RESERVED = frozenset({"and", "or", "not", "is", "if", "unless", "every", "some", "no", "yes", "where", "this"})

_COMMENT = re.compile(r"[#＃].*")
_DICE = re.compile(r"[0-9]*d[0-9]+")
_AFTER_A_NAME = ("'s", "(", "=", "+=", "-=", "*=")


class Reading(NamedTuple):
    terminal: str
    end: int


@define
class Lexer:
    """Reads one line. The names that it declares join the vocabulary, even if the line is faulty.

    `start` and `readings` show an editor how the line was read, as far as it could be.
    """

    source: Source
    tokens: Sequence[Token]
    vocabulary: Vocabulary
    declared: list[str] = Factory(list)
    start: str = ""
    readings: list[Reading] = Factory(list)

    def parse(self, start: str) -> lark.Tree[str]:
        parse, position = self.advance(start)
        if position < len(self.tokens) or not _takes(parse.stack, END):
            raise syntax_error(self.source, self.tokens, position, start, expected(parse.stack), self.vocabulary.names)
        return parse.finish()

    def advance(self, start: str) -> tuple[Parse, int]:
        """Reads as far as the grammar allows, and gives the position that it came to."""
        self.start, parse, position = start, Parse.of(start), 0
        while position < len(self.tokens) and (reading := self._read(parse.stack, position)):
            first, last = self.tokens[position], self.tokens[reading.end - 1]
            parse.feed(reading.terminal, self._text(reading, position), first.start, last.end)
            self.readings.append(reading)
            position = reading.end
        return parse, position

    def _span(self, start: int, end: int) -> Span:
        return Span(self.source, self.tokens[start].start, self.tokens[end - 1].end)

    def _text(self, reading: Reading, position: int) -> str:
        if spelling := automaton().spellings.get(reading.terminal):
            return spelling
        span = self._span(position, reading.end)
        if reading.terminal == "STRING" or self.tokens[position].text == "″":
            text = self.tokens[position].text
        else:
            text = spelled(_COMMENT.sub("", span.text))
        if reading.terminal != "STRING" and len(text) > limits.NAME_LETTERS:
            raise Problem("too-large", "This name is too long.", span, f"Use at most {limits.NAME_LETTERS} characters.")
        if reading.terminal == "NEW":
            if text.casefold() in RESERVED:
                hint = "Choose another name, or add a word to it."
                raise Problem("reserved-word", f"`{text}` is a word of the language, and cannot be a name.", span, hint)
            self.declared.append(text)
            self.vocabulary.names.add(text)
        return text

    def _read(self, stack: Stack, position: int) -> Reading | None:
        token = self.tokens[position]
        if token.kind == "string":
            return Reading("STRING", position + 1) if _takes(stack, "STRING") else None
        keyword = self._keyword(stack, position)
        if token.kind == "symbol":
            return keyword
        known = self.vocabulary.names.ends(self.tokens, position)
        if token.kind == "number" and _takes(stack, "NUMBER") and not (known and _takes(stack, "NAME")):
            return Reading("NUMBER", position + 1)
        if free := self._free_name(stack, position, keyword, known):
            return free
        if unit := self._unit(stack, position, keyword, known):
            return unit
        if known and _takes(stack, "NAME") and (not keyword or self._name_wins(position, known[0], keyword)):
            return self._known_name(stack, position, known)
        if keyword:
            return keyword
        if _DICE.fullmatch(token.text) and _takes(stack, "DICE"):
            return Reading("DICE", position + 1)
        if token.kind == "word" and token.text not in RESERVED and _takes(stack, "NAME"):
            return self._unknown_name(stack, position)
        return None

    def _keyword(self, stack: Stack, position: int) -> Reading | None:
        for end in automaton().keywords.ends(self.tokens, position):
            phrase = tuple(token.text for token in self.tokens[position:end])
            if phrase[-1] in ("a", "an") and not self._is_word(end):
                continue  # `x is a` compares with a piece that is called `a`
            if _takes(stack, automaton().terminals[phrase]):
                return Reading(automaton().terminals[phrase], end)
        return None

    def _is_word(self, position: int) -> bool:
        if position >= len(self.tokens):
            return False
        token = self.tokens[position]
        return token.kind in ("word", "number") and token.text not in RESERVED

    def _followed_by(self, position: int, *texts: str) -> bool:
        return position < len(self.tokens) and self.tokens[position].means(*texts)

    def _run_end(self, stack: Stack, position: int) -> int:
        """Where a name that starts at `position` stops, given the parser's stack after it."""
        end = position + 1
        while end < len(self.tokens):
            token = self.tokens[end]
            in_name = token.kind == "word" or token.means("'s") or token.kind == "number"
            if not in_name or self._keyword(stack, end) or (token.kind == "number" and _takes(stack, "NUMBER")):
                break
            end += 1
        return end

    def _free_name(self, stack: Stack, position: int, keyword: Reading | None, known: list[int]) -> Reading | None:
        """A NEW or a REF, neither of which needs the vocabulary."""
        readings = {
            terminal: Reading(terminal, self._run_end(following, position))
            for terminal in ("NEW", "REF")
            if (following := after(stack, terminal))
        }
        if not readings:
            return None
        if len(readings) == 2:
            del readings["REF" if self._followed_by(readings["NEW"].end, "<") else "NEW"]
        (reading,) = readings.values()
        if keyword:
            is_track = self._followed_by(reading.end, ":") and self._followed_by(reading.end + 1, "reserve")
            return reading if is_track and not self._followed_by(position, "replace") else None
        if _takes(stack, "NAME") and not self._followed_by(reading.end, ":"):
            return None
        if reading.terminal == "REF" and known and known[0] > reading.end:
            return Reading("REF", known[0])
        return reading

    def _unit(self, stack: Stack, position: int, keyword: Reading | None, known: list[int]) -> Reading | None:
        following = after(stack, "UNIT")
        if not following:
            return None
        if ends := self.vocabulary.units.ends(self.tokens, position):
            is_name = known and known[0] >= ends[0] and _takes(stack, "NAME")
            return None if is_name else Reading("UNIT", ends[0])
        kinds = [token.kind for token in self.tokens[position - 1 : position + 1]]
        if not keyword and kinds == ["number", "word"] and self._is_word(position):
            return Reading("UNIT", self._run_end(following, position))  # the checker says which units there are
        return None

    def _name_wins(self, position: int, end: int, keyword: Reading) -> bool:
        if end != keyword.end:
            return end > keyword.end
        if self._followed_by(position, "highest", "lowest"):
            return False  # `keep highest 3` is not the function `highest(...)`
        return position > 0 or self._followed_by(end, *_AFTER_A_NAME)

    def _known_name(self, stack: Stack, position: int, ends: list[int]) -> Reading:
        """The longest declared name, unless the words after it show that it is not meant."""
        following = after(stack, "NAME")
        assert following
        longest = ends[0]
        if not _takes(following, "NAME"):
            return Reading("NAME", self._plain_end(following, longest))
        pairs = [
            (middle, seconds[0]) for middle in ends if (seconds := self.vocabulary.names.ends(self.tokens, middle))
        ]
        furthest = max((end for _, end in pairs), default=0)
        middles = [middle for middle, end in pairs if end == furthest]
        if len(middles) > 1:
            readings = [
                f"`{self._span(position, middle).text}` then `{self._span(middle, furthest).text}`"
                for middle in middles
            ]
            raise Problem(
                "two-readings",
                f"These words can be read as {readings[0]}, or as {readings[1]}.",
                self._span(position, furthest),
                "Put the first name in brackets, or rename one of them.",
                *(Label(self._span(position, middle), "a name") for middle in middles[:2]),
            )
        return Reading("NAME", middles[0] if middles else longest)

    def _plain_end(self, stack: Stack, position: int) -> int:
        while self._is_word(position) and not self._keyword(stack, position):
            position += 1
        return position

    def _unknown_name(self, stack: Stack, position: int) -> Reading:
        """Takes the whole run of words, so that the checker can suggest what was meant."""
        following = after(stack, "NAME")
        assert following
        end = self._plain_end(following, position + 1)
        if _takes(following, "NAME") and not self._followed_by(end, *_AFTER_A_NAME):
            for middle in range(position + 1, end):
                if end in self.vocabulary.names.ends(self.tokens, middle):
                    return Reading("NAME", middle)
        return Reading("NAME", end)


def _takes(stack: Stack, terminal: str) -> bool:
    return after(stack, terminal) is not None
