"""Undoes the normalisation of a formatted text: restores its original line ends and decomposed accents."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Iterator


def line_end(typed: str) -> str:
    """The most common line end in `typed`."""
    ends = Counter[str](re.findall("\r\n|[\r\n]", typed))
    return max(ends, key=ends.__getitem__, default="\n")


def denormalised(text: str, typed: str) -> str:
    """`text` has the letters of `typed`, normalised and in the same order."""
    if not unicodedata.is_normalized("NFC", typed):
        spellings = defaultdict[str, deque[str]](deque)
        for letter in _letters(typed):
            spellings[_nfc(letter)].append(letter)
        text = "".join(spellings[each].popleft() if spellings[each] else each for each in _letters(text))
    return text.replace("\n", line_end(typed)) + typed[len(typed.rstrip("\x1a")) :]


def _letters(text: str) -> Iterator[str]:
    """Each letter with its accents, or with the other parts of its Korean syllable."""
    letter = ""
    for each in text:
        if letter and not unicodedata.combining(each) and _nfc(letter + each) == _nfc(letter) + _nfc(each):
            yield letter
            letter = ""
        letter += each
    yield letter


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
