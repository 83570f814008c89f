"""Groups a line's words into names and keywords while the parser reads it.

    forbid cut and run if ship is hove to     becomes      forbid NAME if NAME is NAME

A word is a keyword only where the grammar could take that keyword, and the longest reading wins. So a name
may contain any word, and very few words cannot be names.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import lark
from attrs import Factory, define, frozen

from ruledsl import limits
from ruledsl.diagnostics import Label, Problem, Source, Span
from ruledsl.syntax.errors import syntax_error
from ruledsl.syntax.grammar import END, State, keywords, parse, spellings
from ruledsl.syntax.scanner import Token
from ruledsl.syntax.spelling import spelled
from ruledsl.syntax.vocabulary import GIVE_WAY, RESERVED_BY, Vocabulary

RESERVED = frozenset({"and", "or", "not", "is", "if", "unless", "every", "some", "no", "yes", "where", "this"})

_COMMENT = re.compile(r"[#＃].*")
_DICE = re.compile(r"[0-9]*d[0-9]+")
_TITLED = ("map", "scenario", "list", "passage")
_AFTER_A_NAME = ("'s", "(", "=", "+=", "-=", "*=")


@frozen
class Reading:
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

    def parse(self, start: str) -> lark.ParseTree:
        state, position, lexed = self.advance(start)
        if position < len(self.tokens) or not state.after(END):
            raise syntax_error(self.source, self.tokens, position, start, state.expected(), self.vocabulary.names)
        return parse(start, lexed)

    def advance(self, start: str) -> tuple[State, int, list[lark.Token]]:
        """Reads as far as the grammar allows. Gives the state and position that it reached, and the parser's tokens."""
        self.start, state, position = start, State.initial(start), 0
        lexed: list[lark.Token] = []
        while position < len(self.tokens) and (reading := self._read(state, position)):
            text = spellings().get(reading.terminal) or self._text(reading, position)
            first, last = self.tokens[position], self.tokens[reading.end - 1]
            lexed.append(lark.Token(reading.terminal, text, start_pos=first.start, end_pos=last.end))
            self.readings.append(reading)
            following = state.after(reading.terminal)
            assert following
            state, position = following, reading.end
        return state, position, lexed

    def _span(self, start: int, end: int) -> Span:
        return Span(self.source, self.tokens[start].start, self.tokens[end - 1].end)

    def _text(self, reading: Reading, position: int) -> str:
        first = self.tokens[position]
        if reading.terminal == "STRING" or first.text == "″":
            return first.text
        written = self.source.text[first.start : self.tokens[reading.end - 1].end]
        text = spelled(_COMMENT.sub("", written) if "\n" in written else written)
        if len(text) > limits.NAME_LETTERS:
            hint = f"Use at most {limits.NAME_LETTERS} characters."
            raise Problem("too-large", "This name is too long.", self._span(position, reading.end), hint)
        if reading.terminal == "NEW":
            if text.casefold() in RESERVED:
                span, hint = self._span(position, reading.end), "Choose another name, or add a word to it."
                raise Problem("reserved-word", f"`{text}` is a word of the language, and cannot be a name.", span, hint)
            self.declared.append(text)
            self.vocabulary.names.add(text)
        return text

    def _read(self, state: State, position: int) -> Reading | None:
        token = self.tokens[position]
        if token.kind == "string":
            return Reading("STRING", position + 1) if state.after("STRING") else None
        keyword = self._keyword(state, position)
        if token.kind == "symbol":
            return keyword
        known = self.vocabulary.names.ends(self.tokens, position)
        is_name = (known or self._followed_by(position + 1, "'s")) and state.after("NAME")
        if token.kind == "number" and state.after("NUMBER") and not is_name:
            return Reading("NUMBER", position + 1)
        if free := self._free_name(state, position, keyword, known):
            return free
        if not known and self._followed_by(position + 1, "'s") and not keyword and state.after("NAME"):
            return Reading("NAME", position + 1)  # a label such as `D6`, too
        if (following := state.after("UNIT")) and (unit := self._unit(state, following, position, keyword, known)):
            return unit
        if known and state.after("NAME") and (not keyword or self._name_wins(position, known[0], keyword)):
            return self._known_name(state, position, known)
        if keyword:
            return keyword
        if _DICE.fullmatch(token.text) and state.after("DICE"):
            return Reading("DICE", position + 1)
        if token.kind == "word" and token.text not in RESERVED and state.after("NAME"):
            return self._unknown_name(state, position)
        return None

    def _keyword(self, state: State, position: int) -> Reading | None:
        """The longest keyword that the parser would accept. The token at `position` is no string."""
        for phrase, terminal in keywords().get(self.tokens[position].text, ()):
            end = position + len(phrase)
            if phrase[1:] and tuple(e.text for e in self.tokens[position:end] if e.kind != "string") != phrase:
                continue
            if phrase[-1] in ("a", "an") and not self._is_word(end):
                continue  # `x is a` compares with a piece that is called `a`
            if phrase[-1] in _TITLED and not any(token.kind == "string" for token in self.tokens[end : end + 1]):
                continue  # `remove map reading` is about a rule
            text = " ".join(phrase)
            if (declaration := RESERVED_BY.get(text)) and declaration not in self.vocabulary.declarations:
                continue
            rivals = self.vocabulary.names.ends(self.tokens, position + GIVE_WAY[text]) if text in GIVE_WAY else ()
            if any(each >= end for each in rivals):
                continue
            if state.after(terminal):
                return Reading(terminal, end)
        return None

    def _is_word(self, position: int) -> bool:
        if position >= len(self.tokens):
            return False
        token = self.tokens[position]
        return token.kind in ("word", "number") and token.text not in RESERVED

    def _followed_by(self, position: int, *texts: str) -> bool:
        return position < len(self.tokens) and self.tokens[position].means(*texts)

    def _run_end(self, state: State, position: int) -> int:
        """Where a name that starts at `position` stops, given the parser's state after it."""
        end = position + 1
        while end < len(self.tokens):
            token = self.tokens[end]
            in_name = token.kind == "word" or token.means("'s") or token.kind == "number"
            if not in_name or self._keyword(state, end) or (token.kind == "number" and state.after("NUMBER")):
                break
            end += 1
        return end

    def _free_name(self, state: State, position: int, keyword: Reading | None, known: list[int]) -> Reading | None:
        """A NEW or a REF, neither of which needs the vocabulary."""
        readings = {
            terminal: Reading(terminal, self._run_end(following, position))
            for terminal in ("NEW", "REF")
            if (following := state.after(terminal))
        }
        if not readings:
            return None
        if len(readings) == 2:
            del readings["REF" if self._followed_by(readings["NEW"].end, "<") else "NEW"]
        (reading,) = readings.values()
        if keyword and self.start == "map_line" and known and known[0] > keyword.end:
            return Reading(reading.terminal, known[0])  # an area may be called `Zone Two`
        if keyword:
            is_track = self._followed_by(reading.end, ":") and self._followed_by(reading.end + 1, "reserve")
            return reading if is_track and not self._followed_by(position, "replace") else None
        if state.after("NAME") and not self._followed_by(reading.end, ":"):
            return None
        if reading.terminal == "REF" and known and known[0] > reading.end:
            return Reading("REF", known[0])
        return reading

    def _unit(
        self, state: State, following: State, position: int, keyword: Reading | None, known: list[int]
    ) -> Reading | None:
        if ends := self.vocabulary.units.ends(self.tokens, position):
            is_name = known and known[0] >= ends[0] and state.after("NAME")
            return None if is_name else Reading("UNIT", ends[0])
        kinds = [token.kind for token in self.tokens[position - 1 : position + 1]]
        if not keyword and kinds == ["number", "word"] and self._is_word(position):
            # The checker says which units there are. It may be a row's name, as in `2 Mk. IVs`.
            return Reading("UNIT", max([self._run_end(following, position), *known[:1]]))
        return None

    def _name_wins(self, position: int, end: int, keyword: Reading) -> bool:
        if end != keyword.end:
            return end > keyword.end
        if self._followed_by(position, "highest", "lowest"):
            return False  # `keep highest 3` is not the function `highest(...)`
        return position > 0 or self._followed_by(end, *_AFTER_A_NAME)

    def _known_name(self, state: State, position: int, ends: list[int]) -> Reading:
        """The longest declared name, unless the words after it show that it is not meant."""
        following = state.after("NAME")
        assert following
        longest = ends[0]
        if not following.after("NAME"):
            return Reading("NAME", self._plain_end(following, longest))
        pairs = [
            (middle, seconds[0]) for middle in ends if (seconds := self.vocabulary.names.ends(self.tokens, middle))
        ]
        if self._can_continue(following, longest):  # `wounds taken += 1` is no piece `wounds` that becomes `taken`
            stated = following.after("NAME")
            assert stated
            pairs = [(middle, end) for middle, end in pairs if end > longest or self._can_continue(stated, end)]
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

    def _can_continue(self, state: State, position: int) -> bool:
        """Whether the line can end at `position`, or continue there with a keyword or a sign."""
        if position == len(self.tokens):
            return bool(state.after(END))
        return self.tokens[position].kind != "string" and bool(self._keyword(state, position))

    def _plain_end(self, state: State, position: int) -> int:
        while self._is_word(position) and not self._keyword(state, position):
            if (
                self._followed_by(position + 1, "times")
                and self.tokens[position].kind == "number"
                and state.after("NUMBER")
            ):
                break
            position += 1
        return position

    def _unknown_name(self, state: State, position: int) -> Reading:
        """Takes the whole run of words, so that the checker can suggest what was meant."""
        following = state.after("NAME")
        assert following
        end = self._plain_end(following, position + 1)
        if following.after("NAME") and not self._followed_by(end, *_AFTER_A_NAME):
            for middle in range(position + 1, end):
                if end in self.vocabulary.names.ends(self.tokens, middle):
                    return Reading("NAME", middle)
        return Reading("NAME", end)
