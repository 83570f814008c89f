"""Normalises the characters that keyboards and word processors put in place of the language's own."""

from __future__ import annotations

import re
from functools import lru_cache

from ruledsl.diagnostics.alphabets import unmixed

INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0f\ufeff"  # for a character class
DASHES = "-−–—‒―⸺⸻─﹘﹣"

# One character for one, so that offsets hold. The first row is the full-width forms of East Asian keyboards.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(typed): ord(meant)
    for meant, alike in {"'": "’‘ʼ´′", "-": "‐‑", "°": "º˚", ",": "、"}.items()
    for typed in alike
}
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
DECIMAL_COMMA = re.compile(r"(?<![\d,])(?<!\d\.)\d+,\d+(?![\d,]|\.\d)")


def plain(text: str) -> str:
    """`text` with the plain form of each sign. It is as long as before."""
    return text if text.isascii() else text.translate(_PLAIN)


@lru_cache(maxsize=1 << 14)
def spelled(text: str) -> str:
    """A name as its author sees it."""
    return " ".join(unmixed(visible(plain(text))).split())


def visible(text: str) -> str:
    return text if text.isascii() else _INVISIBLE.sub("", text)
