"""The characters that keyboards and word processors put in place of the language's own."""

from __future__ import annotations

import re
from functools import lru_cache

INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0f\ufeff"  # for a character class

# One character for one, so that offsets hold. The first row is the full-width forms of East Asian keyboards.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(typed): ord(meant)
    for meant, alike in {"'": "’‘ʼ´′", "-": "‐‑", "°": "º˚", ",": "、"}.items()
    for typed in alike
}
_INVISIBLE = re.compile(f"[{INVISIBLE}]")

_CYRILLIC, _LATIN = "АВЕКМНОРСТУХІЈЅаеорсухіјѕ", "ABEKMHOPCTYXIJSaeopcyxijs"
_AS_LATIN, _AS_CYRILLIC = str.maketrans(_CYRILLIC, _LATIN), str.maketrans(_LATIN, _CYRILLIC)
_LETTERS = re.compile(r"[^\W\d_]+")


def plain(text: str) -> str:
    """`text` with the plain form of each sign. It is as long as before."""
    return text if text.isascii() else text.translate(_PLAIN)


@lru_cache(maxsize=1 << 14)
def spelled(text: str) -> str:
    """A name as its author sees it."""
    return " ".join(_LETTERS.sub(lambda word: unmixed(word[0]), visible(plain(text))).split())


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def as_latin(text: str) -> str:
    return text.translate(_AS_LATIN)


def unmixed(word: str) -> str:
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
        for typed, meant in zip(word, unmixed(word), strict=True):
            if typed != meant:
                return typed, "Latin" if typed.isascii() else "Cyrillic"
    return None
