"""Sorts terms in each language's dictionary order, without depending on the system's locales."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

# Letters that sort separately, each listed after the letter that it follows. Any other accent only breaks ties.
_DISTINCT_LETTERS = {
    "cs": "cč rř sš zž",
    "da": "zæøå",
    "es": "nñ",
    "fi": "zåäö",
    "nb": "zæøå",
    "no": "zæøå",
    "pl": "aą cć eę lł nń oó sś zźż",
    "ru": "ий",
    "sv": "zåäö",
    "tr": "cç gğ hı oö sş uü",
    "uk": "гґ еє иіїй",
}
_ASCII_EQUIVALENTS = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d"})


def by_initial(items: Iterable[T], term: Callable[[T], str], language: str) -> list[tuple[str, list[T]]]:
    """`items` sorted and grouped by capital initial. Those that start with a non-letter come first, under ""."""
    runs = _DISTINCT_LETTERS.get(re.split("[_-]", language)[0], "").split()
    distinct = {letter: (run[0], place) for run in runs for place, letter in enumerate(run)}

    def letters(item: T) -> list[str]:
        text = "".join(each if each in distinct else _without_accents(each) for each in term(item).casefold())
        return re.findall(r"\d+|\w| ", " ".join(re.sub(r"[^\w\s-]", "", text).replace("-", " ").split()))

    def key(item: T) -> tuple[list[tuple[str, int]], str]:
        ranks = [("0", int(each[:99])) if each.isdecimal() else distinct.get(each, (each, 0)) for each in letters(item)]
        return ranks, term(item).casefold()

    def initial(item: T) -> str:
        return next((each.upper() if each.isalpha() else "" for each in letters(item)), "")

    return [(letter, list(group)) for letter, group in groupby(sorted(items, key=key), initial)]


def ordered(items: Iterable[T], term: Callable[[T], str], language: str) -> list[T]:
    return [item for _, group in by_initial(items, term, language) for item in group]


def _without_accents(letter: str) -> str:
    parts = unicodedata.normalize("NFKD", letter.translate(_ASCII_EQUIVALENTS))
    return "".join(each for each in parts if not unicodedata.combining(each))
