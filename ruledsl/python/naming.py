"""Python names for the rules' names."""

from __future__ import annotations

import keyword
import unicodedata
from functools import lru_cache

from attrs import Factory, define

# The names that a resolver keeps for itself. A name from the rules that meets one gains an underscore, and hosts rely
# on that, so these sets can never change. Anything new in the runtime starts with an underscore, or gives way.
OF_MODULE = frozenset({
    *("Game", "Piece", "Result", "Effect", "Reason", "Question", "Move", "InputError", "RuleError"),
    *("Number", "Point", "Amount", "Dice", "Answers"),
    *("Any", "Callable", "ClassVar", "Collection", "Fraction", "Generic", "Iterable", "Iterator", "Literal", "Mapping"),
    *("NamedTuple", "ParamSpec", "Self", "Sequence", "TypeVar", "I", "O", "Proving"),
    *("AttributeError", "BaseException", "Exception", "NotImplementedError", "RecursionError", "ValueError"),
})  # fmt: skip
OF_GAME = frozenset({
    *("piece", "pieces", "turn", "phase", "side", "over", "winners", "end_turn", "end_phase"),
    *("check", "legal", "perform", "read", "add", "edit", "remove", "undo", "copy", "view"),
    *("to_dict", "from_dict", "log", "replay", "resolve", "schema"),
})  # fmt: skip
OF_PIECE = frozenset({"id", "kind", "self", "super", "l"})
OF_ANNOTATIONS = frozenset(
    {"int", "str", "bool", "list", "tuple", "dict", "type", "object", "float", "property", "classmethod"}
)
OF_FUNCTIONS = frozenset({
    *("self", "dice", "answers", "l", "min", "max", "sum", "len", "any", "all", "sorted", "isinstance", "range"),
    *("cast", "partial", "operator"),
})  # fmt: skip


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", name).replace("'", "")
    return "".join(c if f"a{c}".isidentifier() and c != "_" else " " for c in plain).split()


def _valid(text: str, prefix: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return text if text.isidentifier() else prefix + text


@lru_cache(maxsize=1 << 12)
def snake(name: str) -> str:
    return _valid("_".join(_words(name.lower())), "n")


def camel(name: str) -> str:
    return _valid("".join(word[0].upper() + word[1:] for word in _words(name)), "N")


@define
class Names:
    """Hands out names that differ from each other and from those that are `taken`."""

    taken: set[str] = Factory(set)
    outer: frozenset[str] = frozenset()

    def public(self, wanted: str) -> str:
        """A name that hosts will write: it gains underscores until it is free."""
        while self._is_taken(wanted):
            wanted += "_"
        self.taken.add(wanted)
        return wanted

    def private(self, wanted: str) -> str:
        name, number = wanted, 1
        while self._is_taken(name):
            number += 1
            name = f"{wanted}_{number}"
        self.taken.add(name)
        return name

    def _is_taken(self, name: str) -> bool:
        return name in self.taken or name in self.outer or keyword.iskeyword(name)
