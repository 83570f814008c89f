"""Parses what a player types into the resolver's plain data. The resolver then checks ranges, units and kinds.

direct fire Gun, pillbox  →  ("direct fire", ["Gun", "pillbox"])
(2", 3.5)                 →  ['2"', "3.5 in"]
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from attrs import frozen

from ruledsl.diagnostics import suggestion
from ruledsl.english import quoted
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.python.plain_data import plain
from ruledsl.syntax.terms import name_key

_TYPOGRAPHY = str.maketrans("’‘”“″−", '\'\'"""-')
_BARE = re.compile(r"([-+]?(?:\d{1,50}/[1-9]\d{0,50}|\d{0,50}\.?\d{1,50}))\s*(%?)")
_TRUTH = {"yes": True, "y": True, "no": False, "n": False}
_MAX_LISTED = 12


class BadInput(Exception):
    """A line that cannot be used. The message is for the player."""


def normalised(line: str) -> str:
    return " ".join(unicodedata.normalize("NFC", line).translate(_TYPOGRAPHY).split())


def file_name(text: str) -> str:
    """As it was typed, since two spaces or a curly apostrophe make another name."""
    return text.strip().strip('"“”')


def leading(text: str, names: Iterable[str]) -> tuple[str, str] | None:
    """The longest of `names` that `text` starts with, and the rest."""
    known = {name_key(normalised(name)): name for name in names}
    ends = [match.start() for match in re.finditer(r"[ (,:'=]|$", text)]
    return next(
        ((known[key], text[end:].strip()) for end in ends[::-1] if (key := name_key(text[:end])) in known), None
    )


def items(text: str) -> list[str]:
    """The parts between commas that are outside brackets. An id that has a comma is written in quotes."""
    parts, depth = [""], 0
    for token in re.findall(r'(?:^|(?<=[,(=])) *"[^"]+"|.', text):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    return [part.strip() for part in parts] if text.strip() else []


def unwrapped(text: str) -> str:
    """`text` without one pair of brackets that encloses all of it."""
    inner = text[1:-1]
    is_wrapped = text[:1] + text[-1:] == "()" and all(
        inner.count("(", 0, end) >= inner.count(")", 0, end) for end in range(len(inner) + 1)
    )
    return inner if is_wrapped else text


def one_of(text: str, options: Sequence[str], what: str) -> str:
    if text.strip('"') in options:
        return text.strip('"')
    if found := [each for each in options if name_key(normalised(each)) == name_key(text.strip('"'))]:
        return found[0]
    advice = f"Use {quoted(options, 'or')}." if 0 < len(options) <= _MAX_LISTED else ""
    raise BadInput(f"`{text}` is not {what}. {suggestion(text, options, advice)}".rstrip())


def truth(text: str) -> bool:
    return _TRUTH[text.lower() if text.lower() in _TRUTH else one_of(text, ["yes", "no"], "an answer")]


@frozen
class ValueParser:
    """`pieces` has the kind of each piece in play, by id."""

    ruleset: Ruleset
    pieces: Mapping[str, str]

    def piece(self, text: str) -> str:
        return one_of(text, list(self.pieces), "a piece in play")

    def options(self, type: ty.Type) -> list[str]:
        """What can be offered for a type. There is nothing for a number or a point."""
        match type:
            case ty.Piece():
                return [id for id, kind in self.pieces.items() if self.ruleset.kinds.is_a(kind, type.kinds)]
            case ty.Enumeration():
                return list(type.members)
            case ty.YesNo():
                return ["yes", "no"]
            case ty.Space() if self.ruleset.board:
                return list(self.ruleset.board.labels)
            case ty.Maybe():
                return [*self.options(type.inner), "none"]
            case ty.Several():
                return self.options(type.item)
        return []

    def value(self, type: ty.Type, text: str) -> object:
        match type:
            case ty.Maybe():
                return None if name_key(text) == "none" else self.value(type.inner, text)
            case ty.Several():
                return [self.value(type.item, each) for each in items(unwrapped(text)) if name_key(each) != "none"]
            case ty.YesNo():
                return truth(text)
            case ty.Point():
                if len(both := items(unwrapped(text))) != 2:
                    raise BadInput(f"`{text}` is not a point. Write two lengths in brackets, as in `(2, 3.5)`.")
                return [self.value(ty.A_LENGTH, each) for each in both]
            case ty.Number():
                if not (bare := _BARE.fullmatch(text)):
                    return text
                return plain(self.ruleset, type, ty.exact(Fraction(bare[1]) / (100 if bare[2] else 1)))
        return one_of(text, self.options(type), ty.describe(type))
