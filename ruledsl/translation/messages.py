"""The messages that a book needs from a catalog, and the test of whether a stored translation is still current.

The context of a generated passage records its digest, the numbers that its placeholders stood for, and the rule's own
numbers if those differ:

    msgctxt "track wall @5be1c07a93 [5; 6 (ordinal)]"
    msgid "A wall withstands {1} blows. On the {2} blow it falls."

While the English is the same, the placeholders are filled in order. The English also changes when a number goes from 1
to 2, and when the compiler's wording improves. The translation then stays current if the digest is the same, and each
placeholder tracks the number in the rule that it stood for.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Literal, get_args

from attrs import field, frozen

from ruledsl.prose.text import Numeral, Phrase
from ruledsl.prose.voice import NameKind

NAMES = get_args(NameKind)
_CONTEXT = re.compile(r"(.*) @([0-9a-f]{10})(?: \[([^\[\]]*)\](?: \[([^\[\]]*)\])?)?", re.DOTALL)
_NUMERAL = re.compile(
    r"(-?\d{1,400}(?:\.\d{1,400})?(?::[1-9][\d]*(?:\.\d+)?|:0\.\d*[1-9]\d*|(?: \d+)?/[1-9]\d*)?)(?: (.+))?"
)


@frozen
class Context:
    """A parsed `msgctxt`. Only generated text has a `digest`."""

    key: str
    digest: str = ""
    shown: tuple[Numeral, ...] = ()
    figures: tuple[Numeral, ...] = ()

    @classmethod
    def of(cls, text: str) -> Context:
        if not (found := _CONTEXT.fullmatch(text)):
            return cls(text)
        shown = _numerals(found[3] or "")
        return cls(found[1], found[2], shown, shown if found[4] is None else _numerals(found[4]))

    def __str__(self) -> str:
        shown, figures = ("; ".join(map(_serialise, each)) for each in (self.shown, self.figures))
        current_numerals = f" [{shown}] [{figures}]" if shown != figures else f" [{shown}]" if shown else ""
        return f"{self.key} @{self.digest}{current_numerals}" if self.digest else self.key

    @property
    def numerals(self) -> dict[str, Numeral]:
        """What each numbered placeholder stood for. After those of the English come the rule's other numbers, which
        the English gives in words such as `half`, or not at all."""
        seen = set(map(_serialise, self.shown))
        others = {text: each for each in self.figures if (text := _serialise(each)) not in seen}
        return {str(index): each for index, each in enumerate((*self.shown, *others.values()), 1)}


def _serialise(numeral: Numeral) -> str:
    return f"{numeral.figures} {numeral.unit or ''}".strip()


def _numerals(text: str) -> tuple[Numeral, ...]:
    """A malformed numeral becomes one that matches nothing."""
    found = (_NUMERAL.fullmatch(each) for each in text.split("; ") if each)
    return tuple(Numeral(each[0], each[1], each[2]) if each else Numeral("?", "0", "?") for each in found)


@frozen
class Message:
    """A message that a book needs. A `name` has no placeholders, and `stock` is the same for every game."""

    sort: Literal["name", "text", "generated", "stock", "unit"]
    context: Context
    english: str
    arguments: Mapping[str, Phrase] = field(factory=dict, eq=False)
    has_says: bool = False

    @property
    def identity(self) -> tuple[str, str]:
        return identity(self.context, self.english)


def identity(context: Context, english: str) -> tuple[str, str]:
    """A message's lookup key. An author's text is identified by its English; generated text only by its key."""
    return context.key, english if context.key in (*NAMES, "text") else ""


def current_numerals(
    wanted: Message, stored: Context, english: str, used: Collection[str]
) -> dict[str, Numeral] | None:
    """The current values of a translation's numbered placeholders, or None if it is stale.

    It was translated from `english` under the context `stored`, and has the placeholders in `used`."""
    current, is_same = wanted.context, english == wanted.english
    found = {str(index): each for index, each in enumerate(current.shown, 1)} if is_same else {}
    unresolved = [name for name in used if name.isdecimal() and name not in found]
    if is_same and not unresolved and not wanted.has_says:
        return found
    if stored.digest != current.digest or len(stored.figures) != len(current.figures):
        return None
    pairs = [(_serialise(old), new) for old, new in zip(stored.figures, current.figures, strict=True)]
    changed = {(old.lstrip("-"), _magnitude(new)) for old, new in pairs if old != _serialise(new)}
    for name in unresolved:
        if not (before := stored.numerals.get(name)):
            return None
        successors = {_serialise(new): new for old, new in pairs if old == _serialise(before)}
        # Stale if two equal numbers have diverged, or if a derived number may have changed: neither can be traced.
        if len(successors) > 1 or (changed and not successors):
            return None
        found[name] = next(iter(successors.values()), before)
    shown = {(_magnitude(before), _magnitude(found[name])) for name, before in stored.numerals.items() if name in used}
    return found if changed <= shown else None


def _magnitude(numeral: Numeral) -> str:
    """Without the sign, which is part of the digest and which a sentence may give in words."""
    return _serialise(numeral).lstrip("-")
