"""Classifies each declared name by the words around it. It needs no checker, so it works despite errors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from attrs import frozen

from ruledsl.diagnostics import Span
from ruledsl.editor.lexemes import NAMES, Lexeme, lexemes
from ruledsl.syntax.cells import punctuated_name
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import Line, words
from ruledsl.syntax.spelling import spelled
from ruledsl.syntax.vocabulary import cost_of

Words = tuple[str, ...]

# The category of a name that opens its line, by the line's start symbol.
_OPENING = {"attribute": "attribute", "unit_line": "attribute", "profile": "kind", "option": "option"}
_KINDS = ("kind", "profile", "unit type")
# The category of the name that a line of a map declares, by the line's first word.
_ON_A_MAP = {"region": "landmark", "zone": "landmark", "place": "piece"}
_GROUND = ("hexes", "squares", "areas", "hexsides", "borders", "table")


@frozen(eq=False)
class Head:
    """An unindented line. For `replace value range = 6"`, `opening` is `replace value` and `name` is `range`."""

    line: Line
    opening: Words
    name: str
    span: Span

    @property
    def words(self) -> Words:
        return words(self.name)

    @property
    def ground(self) -> str:
        """Its keyword, if it is about the board, the board's edges, or the table that is played on."""
        return self.opening[-1] if self.opening[-1] in _GROUND and self.words == self.opening[-1:] else ""

    @property
    def is_kind(self) -> bool:
        """Whether attributes are declared under it."""
        return bool({"kind", "profile", "type"}.intersection(self.opening))

    @property
    def is_example(self) -> bool:
        """Whether it sets up a position, which another can start `from`."""
        return bool({"example", "odds"}.intersection(self.opening)) and "remove" not in self.opening


@frozen
class Symbol:
    """`category` is the word that declares it, such as `rule`, or else `attribute`, `member`, `area`, `landmark`,
    `piece`, `stage`, `option`, `trait`, `argument` or `local`. A profile and a unit type count as kinds.

    `head` is the line that it stands in or under. `type` names what it holds, or a kind's parent.
    """

    name: str
    category: str
    span: Span
    head: Head
    type: Words = ()

    @property
    def words(self) -> Words:
        return words(self.name)

    @property
    def is_local(self) -> bool:
        return self.category in ("argument", "local")


def head(line: Line, lexer: Lexer) -> Head | None:
    """None if not even the start of the line parses."""
    read = lexemes(lexer)
    if _is_track(read, 0):
        return Head(line, ("track",), spelled(read[0].span.text), read[0].span)
    keywords = list(takewhile(lambda lexeme: lexeme.terminal not in (*NAMES, "STRING", ":"), read))
    if not keywords:
        return None
    opening, rest = words(" ".join(lexeme.terminal for lexeme in keywords)), read[len(keywords) :]
    named = rest[0] if rest and rest[0].terminal != ":" else keywords[-1]  # `turn: ...` has no name but `turn`
    name = named.tokens[0].text if named.terminal == "STRING" else spelled(named.span.text)
    return Head(line, (*opening, "track") if _is_track(rest, 0) else opening, name, named.span)


def declared(lexer: Lexer, under: Head) -> Iterator[Symbol]:
    """The names that one line declares."""
    read = lexemes(lexer)
    for index, lexeme in enumerate(read):
        if category := _category(read, index, lexer.start):
            type = under.words if lexer.start == "profile" else _type(read, index)
            yield Symbol(spelled(lexeme.span.text), category, lexeme.span, under, type)
            if category == "member" and [each.terminal for each in read[index + 1 : index + 2]] == ["("]:
                yield Symbol(spelled(lexeme.span.text), "trait", lexeme.span, under)
            if category == "way":
                yield Symbol(cost_of(spelled(lexeme.span.text)), "value", lexeme.span, under)


def named_spaces(under: Head) -> Iterator[Symbol]:
    """The names that a map gives with `named`. Its lines may be very many, so they are not parsed for this."""
    for line in under.line.children if "map" in under.opening else ():
        for word, name in pairwise(line.tokens):
            if word.means("named") and name.kind == "string" and name.text:
                yield Symbol(name.text, "landmark", Span(line.source, name.start, name.end), under)


def punctuated_rows(under: Head) -> Iterator[Symbol]:
    """The rows of a table of profiles whose names the parser does not read, such as `Mk. IV`."""
    for line in under.line.children if "profiles" in under.opening else ():
        cell = list(takewhile(lambda token: not token.means("|"), line.tokens[1:]))
        if line.tokens[0].means("|") and (name := punctuated_name(line.source, cell)):
            yield Symbol(name.text, "kind", name.span, under, under.words)


def _is_track(read: Sequence[Lexeme], index: int) -> bool:
    return [lexeme.terminal for lexeme in read[index : index + 3]] == ["REF", ":", "reserve"]


def _category(read: Sequence[Lexeme], index: int, start: str) -> str | None:
    if read[index].terminal != "NEW":
        return "track" if _is_track(read, index) else None
    if start == "stage":
        return "local" if index and read[index - 1].terminal in ("called", "route called") else "stage"
    if not index:
        return _OPENING.get(start, "local")
    earlier = [lexeme.terminal for lexeme in read[:index]]
    if start in ("scenario_line", "forces") and earlier[0] != "replace":
        return "rule" if earlier[-1] == "rule" else "piece"
    if earlier in (["replace", "fact"], ["option"]) and start != "declaration":
        return "option" if start == "unit_line" else None  # a scenario's formula declares no fact
    if start == "map_line" and index == 1:
        return _ON_A_MAP[earlier[0]]
    if earlier[-1] in ("called", "route called") or start not in ("declaration", "attribute", "unit_line"):
        return "local"
    if "reserve" in earlier:
        return "action" if earlier[-1] == ";" else "attribute"
    if not {"NEW", "REF", ":"}.intersection(earlier):
        return "kind" if earlier[-1] in _KINDS else earlier[-1]
    if "areas" in earlier:
        return "area"
    is_key = "by" in earlier and ":" not in earlier
    return "argument" if is_key or earlier.count("(") > earlier.count(")") else "member"


def _type(read: Sequence[Lexeme], index: int) -> Words:
    if index > 1 and read[index - 1].terminal == "called":
        return read[index - 2].words
    following = [lexeme for lexeme in read[index + 1 : index + 4] if lexeme.terminal not in ("optional", "several")]
    if read[index - 1].terminal == "route called" or [each.terminal for each in following[:2]] == [":", "route by"]:
        return ("route",)
    if following[1:] and following[0].terminal in (":", "is a", "is an") and following[1].terminal == "REF":
        return following[1].words
    return ()
