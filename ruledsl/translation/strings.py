"""Reads and writes the quoted strings of a `.po` file, which use C escapes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

LITERAL = r'"(?:[^"\\]|\\.)*"'

_LETTERS = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_ESCAPED = str.maketrans({letter: f"\\{name}" for name, letter in _LETTERS.items()})
_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))")
# A line may break around spaces, and after a hyphen within a word.
_BREAKS = re.compile(r"(\s+|[^\s\w]*\w+[a-zA-Z]-(?=\w+[a-zA-Z]))")
_WIDTH = 100


def read(literals: Iterable[str], charset: str, errors: str = "strict") -> str:
    """An octal or hexadecimal escape is a byte, and one letter's bytes may lie in two strings.

    They are taken as UTF-8 if they can be, as the file itself is. A backslash that escapes nothing is text.
    """

    def unescaped(found: re.Match[str]) -> str:
        if found[3]:
            return _LETTERS.get(found[3], found[0])
        return bytes([(int(found[1], 8) if found[1] else int(found[2], 16)) % 256]).decode("ascii", "surrogateescape")

    def decoded(found: re.Match[str]) -> str:
        data = found[0].encode("ascii", "surrogateescape")
        with suppress(UnicodeError):
            return data.decode()
        return data.decode(charset, errors)

    return re.sub("[\udc80-\udcff]+", decoded, "".join(_ESCAPE.sub(unescaped, each[1:-1]) for each in literals))


def written(text: str) -> str:
    """A text of several lines starts with an empty string, as gettext's tools write it."""
    lines = [each for line in re.findall(r"[^\n]*\n|[^\n]+", text) for each in _wrapped(line)]
    return "\n".join(f'"{each}"' for each in (lines if len(lines) == 1 else ["", *lines]))


def _wrapped(line: str) -> Iterator[str]:
    if len(whole := line.translate(_ESCAPED)) + 2 <= _WIDTH:
        yield whole
        return
    filled = ""
    for word in (each.translate(_ESCAPED) for each in _BREAKS.split(line)):
        if filled and len(filled + word) + 2 >= _WIDTH:
            yield filled
            filled = ""
        filled += word
    yield from [filled] if filled else []
