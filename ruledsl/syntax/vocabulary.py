"""The declared names, for matching the longest one at a place in a line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, get_args

from attrs import Factory, define

from ruledsl.syntax.scanner import Token, words
from ruledsl.syntax.terms import name_key
from ruledsl.syntax.units import BUILT_IN_UNITS

# The built-in functions that an author can name. Each has a row in `model/builtins.py`.
FunctionName = Literal[
    "in play",
    "turn number",
    "current phase",
    "active side",
    "distance",
    "angle between",
    "neighbours",
    "count",
    "total",
    "highest",
    "lowest",
    "before",
    "victorious",
]
BUILT_IN_NAMES: tuple[str, ...] = (
    *("this", "none", "end turn", "end phase", "end side's turn", "hex", "side", "phase"),
    *get_args(FunctionName),
)

# These are keywords only in a ruleset that has the declaration, so elsewhere an author's names may begin with them.
RESERVED_BY = {
    **dict.fromkeys(("route by", "route called", "follow", "stop"), "way"),
    **dict.fromkeys(("inside", "in contact with", "overlaps", "crosses"), "table"),
    **dict.fromkeys(("shuffle", "put"), "ordered"),
}
# These are no keywords where a declared name begins with them, or with what follows so many of their words.
GIVE_WAY = {"several": 0, "gives": 0, "may react with": 0, "in the open": 0, "for each of": 1}


def cost_of(way: str) -> str:
    """The name of the value that a way declares."""
    return f"cost of {way}"


_Trie = dict[str | None, "_Trie"]  # by the next word; None marks the end of a phrase


@define
class Phrases:
    """A set of phrases, with those of an enclosing set."""

    outer: Phrases | None = None
    _trie: _Trie = Factory(dict)
    _whole: set[tuple[str, ...]] = Factory(set)

    def add(self, *texts: str) -> None:
        for text in texts:
            self._add(words(text))

    def include(self, other: Phrases) -> None:
        """Adds the phrases of `other`, without those of its enclosing set."""
        for phrase in other._whole:
            self._add(phrase)

    def _add(self, phrase: tuple[str, ...]) -> None:
        self._whole.add(phrase)
        branch = self._trie
        for word in (*phrase, None):
            branch = branch.setdefault(word, {})

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        yield from sorted(self._whole)
        yield from self.outer or ()

    def ends(self, tokens: Sequence[Token], start: int) -> list[int]:
        """Where each phrase that begins at `start` ends, longest first."""
        found: list[int] = []
        phrases: Phrases | None = self
        while phrases:
            branch, end = phrases._trie, start
            while end < len(tokens) and tokens[end].text in branch and tokens[end].kind != "string":
                branch, end = branch[tokens[end].text], end + 1
                if None in branch:
                    found.append(end)
            phrases = phrases.outer
        return sorted(set(found), reverse=True) if len(found) > 1 else found


@cache
def _fixed(texts: tuple[str, ...]) -> Phrases:
    phrases = Phrases()
    phrases.add(*texts)
    return phrases


@define
class Vocabulary:
    """`examples` has the names of each example, by the key of its title, for those that start from it.
    `declarations` has those of `RESERVED_BY` that the ruleset makes."""

    names: Phrases
    units: Phrases
    examples: dict[str, Phrases] = Factory(dict)
    declarations: set[str] = Factory(set)

    @classmethod
    def built_in(cls) -> Vocabulary:
        return cls(Phrases(_fixed(BUILT_IN_NAMES)), Phrases(_fixed(BUILT_IN_UNITS)))

    def inherit(self, base: Vocabulary) -> None:
        """A variant knows the names of its base. The base never learns the variant's: they could change its sense."""
        self.names.include(base.names)
        self.units.include(base.units)
        self.declarations |= base.declarations
        for title, names in base.examples.items():
            self.examples.setdefault(title, Phrases()).include(names)

    def local(self, opening: Sequence[Token]) -> Vocabulary:
        """The same names, with room for those that the declaration with this first line brings in for itself."""
        names = Phrases(self.names)
        titles = [name_key(token.text) for token in opening if token.kind == "string"]
        if titles and any(token.means("example", "odds") for token in opening[:2]):
            if titles[1:] and titles[-1] in self.examples:
                names.include(self.examples[titles[-1]])
            self.examples[titles[0]] = names
        return Vocabulary(names, self.units, declarations=self.declarations)
