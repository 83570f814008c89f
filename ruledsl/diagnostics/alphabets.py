"""Latin and Cyrillic letters that look alike, and get mixed when an author switches keyboards."""

from __future__ import annotations

import re

_CYRILLIC, _LATIN = "АВЕКМНОРСТУХІЈЅаеорсухіјѕ", "ABEKMHOPCTYXIJSaeopcyxijs"
_AS_LATIN, _AS_CYRILLIC = str.maketrans(_CYRILLIC, _LATIN), str.maketrans(_LATIN, _CYRILLIC)
_LETTERS = re.compile(r"[^\W\d_]+")


def as_latin(text: str) -> str:
    return text.translate(_AS_LATIN)


def unmixed(text: str) -> str:
    return text if text.isascii() else _LETTERS.sub(lambda word: _unmixed(word[0]), text)


def _unmixed(word: str) -> str:
    """`word` in one alphabet, if it has Latin and Cyrillic letters and would look the same in one of them."""
    latin, cyrillic = re.findall("[A-Za-z]", word), re.findall("[\u0400-\u04ff]", word)
    if not latin or not cyrillic:
        return word
    options = [(len(cyrillic), word.translate(_AS_LATIN))] if set(cyrillic) <= set(_CYRILLIC) else []
    options += [(len(latin), word.translate(_AS_CYRILLIC))] if set(latin) <= set(_LATIN) else []
    return min(options)[1] if options else word


def stray_letter(text: str) -> tuple[str, str] | None:
    """The first letter of `text` that only looks like one of its word's alphabet, and which alphabet it is from."""
    for word in _LETTERS.findall(text):
        for typed, meant in zip(word, _unmixed(word), strict=True):
            if typed != meant:
                return typed, "Latin" if typed.isascii() else "Cyrillic"
    return None
