"""What a book asks of a catalog, and whether a stored translation still answers it.

The context of a generated passage records what it meant, the numbers that its placeholders stood for, and the
numbers of the rule if those were any others:

    msgctxt "track wall @5be1c07a93 [5; 6 (ordinal)]"
    msgid "A wall withstands {1} blows. On the {2} blow it falls."

While the English is the same, the placeholders are filled in order. The English also changes when a number goes from
1 to 2, and when the compiler learns to write better. Then the translation holds if the digest is the same, and each
placeholder follows the number of the rule that it stood for.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Literal, get_args

from attrs import field, frozen

from ruledsl.prose.text import Numeral, Phrase
from ruledsl.prose.voice import Sort
from ruledsl.translation.meaning import Meaning

NAMES = get_args(Sort)
_CONTEXT = re.compile(r"(.*) @([0-9a-f]{10})(?: \[([^\[\]]*)\](?: \[([^\[\]]*)\])?)?", re.DOTALL)
_NUMERAL = re.compile(
    r"(-?\d{1,400}(?:\.\d{1,400})?(?::[1-9][\d]*(?:\.\d+)?|:0\.\d*[1-9]\d*|(?: \d+)?/[1-9]\d*)?)(?: (.+))?"
)


@frozen
class Stamp:
    """The context of a message, taken apart. Only generated text has a `digest`."""

    key: str
    digest: str = ""
    shown: tuple[Numeral, ...] = ()
    figures: tuple[Numeral, ...] = ()

    @classmethod
    def of(cls, context: str) -> Stamp:
        if not (found := _CONTEXT.fullmatch(context)):
            return cls(context)
        shown = _numerals(found[3] or "")
        return cls(found[1], found[2], shown, shown if found[4] is None else _numerals(found[4]))

    def __str__(self) -> str:
        shown, figures = ("; ".join(map(_spelled, each)) for each in (self.shown, self.figures))
        numbers = f" [{shown}] [{figures}]" if shown != figures else f" [{shown}]" if shown else ""
        return f"{self.key} @{self.digest}{numbers}" if self.digest else self.key

    @property
    def places(self) -> dict[str, Numeral]:
        """What each numbered placeholder stood for. After those of the English come the rule's other numbers, which
        the English gives in words such as `half`, or not at all."""
        seen = set(map(_spelled, self.shown))
        others = {spelled: each for each in self.figures if (spelled := _spelled(each)) not in seen}
        return {str(index): each for index, each in enumerate((*self.shown, *others.values()), 1)}


def _spelled(numeral: Numeral) -> str:
    return f"{numeral.figures} {numeral.unit or ''}".strip()


def _numerals(text: str) -> tuple[Numeral, ...]:
    """One that has been damaged matches nothing."""
    found = (_NUMERAL.fullmatch(each) for each in text.split("; ") if each)
    return tuple(Numeral(each[0], each[1], each[2]) if each else Numeral("?", "0", "?") for each in found)


@frozen
class Wanted:
    """A message that a book needs. A `name` has no placeholders, and `stock` is the same for every game."""

    sort: Literal["name", "text", "generated", "stock", "unit"]
    stamp: Stamp
    english: str
    filling: Mapping[str, Phrase] = field(factory=dict, eq=False)
    worded: bool = False

    @classmethod
    def generated(cls, meant: Meaning, english: str, shown: Sequence[Numeral], filling: Mapping[str, Phrase]) -> Wanted:
        stamp = Stamp(meant.key, meant.digest, tuple(shown), meant.figures)
        return cls("generated", stamp, english, filling, meant.worded)

    @property
    def identity(self) -> tuple[str, str]:
        return identity(self.stamp, self.english)


def identity(stamp: Stamp, english: str) -> tuple[str, str]:
    """What an author typed is known by its text, and what the compiler wrote never is."""
    return stamp.key, english if stamp.key in (*NAMES, "text") else ""


def numbers(wanted: Wanted, then: Stamp, english: str, used: Collection[str]) -> dict[str, Numeral] | None:
    """What the numbered placeholders of a translation stand for now, or None if it is stale.

    It was made of `english` in the context `then`, and has the placeholders in `used`."""
    now, is_same = wanted.stamp, english == wanted.english
    found = {str(index): each for index, each in enumerate(now.shown, 1)} if is_same else {}
    unsettled = [name for name in used if name.isdecimal() and name not in found]
    if is_same and not unsettled and not wanted.worded:
        return found
    if then.digest != now.digest or len(then.figures) != len(now.figures):
        return None
    pairs = [(_spelled(old), new) for old, new in zip(then.figures, now.figures, strict=True)]
    changed = {(old.lstrip("-"), _size(new)) for old, new in pairs if old != _spelled(new)}
    for name in unsettled:
        if not (was := then.places.get(name)):
            return None
        heirs = {_spelled(new): new for old, new in pairs if old == _spelled(was)}
        # Equal numbers that have parted cannot be told apart, nor can one that was worked out be worked out again.
        if len(heirs) > 1 or (changed and not heirs):
            return None
        found[name] = next(iter(heirs.values()), was)
    told = {(_size(was), _size(found[name])) for name, was in then.places.items() if name in used}
    return found if changed <= told else None


def _size(numeral: Numeral) -> str:
    """A sign is part of the digest, and a sentence may give it in words."""
    return _spelled(numeral).lstrip("-")
