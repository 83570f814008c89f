"""Parses what a player types into the resolver's plain data. The resolver then checks ranges, units and kinds.

direct fire Gun, pillbox  →  ("direct fire", ["Gun", "pillbox"])
(2", 3.5)                 →  ['2"', "3.5 in"]
circle((2, 3), 1)         →  {"centre": ["2 in", "3 in"], "radius": "1 in"}
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from attrs import frozen

from ruledsl.diagnostics import suggestion
from ruledsl.english import plural, quoted
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas, Map
from ruledsl.model.ruleset import Ruleset
from ruledsl.python.plain_data import plain
from ruledsl.runtime.graphs import _Graph
from ruledsl.syntax.terms import name_key

_TYPOGRAPHY = str.maketrans("’‘”“″−", '\'\'"""-')
_BARE = re.compile(r"([-+]?(?:\d{1,50}/[1-9]\d{0,50}|\d{0,50}\.?\d{1,50}))\s*(%?)")
_TRUTH = {"yes": True, "y": True, "no": False, "n": False}
_MAX_LISTED = 12
_SHAPES = {"circle": "CENTRE, RADIUS", "rectangle": "CORNER, OPPOSITE CORNER", "line": "FROM, TO", "polygon": "CORNERS"}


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
    """`pieces` has the kind of each piece in play, by id. `map` and `graph` are those of the game."""

    ruleset: Ruleset
    pieces: Mapping[str, str]
    map: Map | None
    graph: _Graph

    @property
    def names(self) -> dict[str, str]:
        """The label of each space that the map names."""
        landmarks = self.map.landmarks if self.map else ()
        return {name: str(each.value) for name, each in landmarks if each.type == ty.Space()}

    def space(self, text: str) -> str:
        board, names = self.ruleset.board, self.names
        if text in self.graph.spaces or not board:
            return text
        if (found := leading(text.strip('"'), [*names, *self.graph.spaces])) and not found[1]:
            return names.get(found[0], found[0])
        labels = list(self.graph.spaces)
        if isinstance(board, Areas):
            return one_of(text, labels, "an area of this map")
        advice = suggestion(text, list(names), f"They run from `{labels[0]}` to `{labels[-1]}`.")
        raise BadInput(f"`{text}` is not {ty.describe(board.space)} of this map. {advice}")

    def edge(self, text: str) -> str:
        assert self.ruleset.board
        type = self.ruleset.board.edge
        called = leading(text, [type.noun])
        ends = items(unwrapped(called[1])) if called else text.split("/")
        if len(ends) != 2:
            example = next(iter(self.graph.edges), "A1/A2")
            raise BadInput(f"`{text}` is not {ty.describe(type)}. Write its two sides, as in `{example}`.")
        first, second = (self.space(each.strip()) for each in ends)
        if not (edge := self.graph.edge(first, second)):
            raise BadInput(f"`{first}` and `{second}` are not neighbours.")
        return edge

    def site(self, text: str) -> tuple[ty.Site, str] | None:
        """The space or edge that `text` is meant for, unless it is rather a piece's id."""
        board = self.ruleset.board
        if not board or ((piece := leading(text.strip('"'), self.pieces)) and not piece[1]):
            return None
        if "/" in text or text.lower().startswith(f"{board.edge.noun}("):
            return board.edge, self.edge(text)
        is_meant = text.isdecimal() or leading(text, [*self.names, *board.labels])
        return (board.space, self.space(text)) if is_meant else None

    def _shape(self, text: str) -> object:
        name, rest = leading(text, _SHAPES) or ("", "")
        parts = items(unwrapped(rest))
        if not name or (len(parts) < 3 if name == "polygon" else len(parts) != 2):
            forms = [f"{each}({takes})" for each, takes in _SHAPES.items() if name in ("", each)]
            raise BadInput(f"`{text}` is not a shape. Write {quoted(forms, 'or')}.")
        if name == "circle":
            return {"centre": self.value(ty.Point(), parts[0]), "radius": self.value(ty.A_LENGTH, parts[1])}
        corners: list[Any] = [self.value(ty.Point(), each) for each in parts]
        if name == "rectangle":
            (west, south), (east, north) = corners
            corners = [[west, south], [east, south], [east, north], [west, north]]
        return {"corners": corners}

    def _repeated(self, type: ty.Type, text: str) -> list[object]:
        """`axe`, `2 axes` or `none`. A member's own name may start with a number."""
        members = self.options(type)
        counted = re.fullmatch(r"([0-9]{1,4}) (.+)", text)
        if not counted or name_key(text) in map(name_key, members):
            return [] if name_key(text) == "none" else [self.value(type, text)]
        singular = next((each for each in members if name_key(plural(each)) == name_key(counted[2])), counted[2])
        return [self.value(type, singular)] * int(counted[1])

    def piece(self, text: str) -> str:
        return one_of(text, list(self.pieces), "a piece in play")

    def options(self, type: ty.Type) -> list[str]:
        """What can be offered for a type. There is nothing for a point, a base or most numbers."""
        match type:
            case ty.Piece():
                return [id for id, kind in self.pieces.items() if self.ruleset.kinds.is_a(kind, type.kinds)]
            case ty.Enumeration():
                return list(type.members)
            case ty.YesNo():
                return ["yes", "no"]
            case ty.Space() | ty.Route():
                return [*self.names, *self.graph.spaces]
            case ty.Edge():
                return list(self.graph.edges)
            case ty.Number():
                return list(map(str, type.facings))
            case ty.Shape():
                return [f"{name}(" for name in _SHAPES]
            case ty.Maybe():
                return [*self.options(type.inner), "none"]
            case ty.Several():
                return self.options(type.item)
        return []

    def value(self, type: ty.Type, text: str) -> object:
        match type:
            case ty.Maybe():
                return None if name_key(text) == "none" else self.value(type.inner, text)
            case ty.Several(repeats=True):
                return [one for each in items(unwrapped(text)) for one in self._repeated(type.item, each)]
            case ty.Several():
                return [self.value(type.item, each) for each in items(unwrapped(text)) if name_key(each) != "none"]
            case ty.YesNo():
                return truth(text)
            case ty.Space():
                return self.space(text)
            case ty.Edge():
                return self.edge(text)
            case ty.Route():
                return list(map(self.space, items(unwrapped(text)))) if text.startswith("(") else self.space(text)
            case ty.Shape():
                return self._shape(text)
            case ty.Base():
                sizes = [self.value(ty.A_LENGTH, each) for each in items(unwrapped(text))]
                return sizes[0] if len(sizes) == 1 else sizes
            case ty.Point():
                if len(both := items(unwrapped(text))) != 2:
                    raise BadInput(f"`{text}` is not a point. Write two lengths in brackets, as in `(2, 3.5)`.")
                return [self.value(ty.A_LENGTH, each) for each in both]
            case ty.Number():
                if not (bare := _BARE.fullmatch(text)):
                    return text
                return plain(self.ruleset, type, ty.exact(Fraction(bare[1]) / (100 if bare[2] else 1)))
        return one_of(text, self.options(type), ty.describe(type))
