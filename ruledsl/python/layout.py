"""Python source as a tree that knows where it may break, so that a long line is laid out as a formatter would."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from enum import IntEnum
from functools import partial
from typing import Literal, NamedTuple

WIDTH = 120
INDENT = "    "
_SHORT = 14  # brackets with less in them are never opened
_wrap = partial(textwrap.wrap, break_long_words=False, break_on_hyphens=False)


class Level(IntEnum):
    """Python's precedence, loosest first."""

    ANY = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    ATOM = 7


class Code(NamedTuple):
    """`text` is all of it on one line. The `parts` of a `list` or a `group` are its brackets and what is between."""

    text: str
    level: Level = Level.ATOM
    style: Literal["word", "string", "row", "chain", "list", "group"] = "word"
    parts: tuple[Code, ...] = ()

    def at(self, level: Level) -> Code:
        """In parentheses, if it binds less tightly than `level`."""
        return self if self.level >= level else group("(", self, ")")


def _codes(parts: Iterable[Code | str]) -> tuple[Code, ...]:
    return tuple([Code(part) if isinstance(part, str) else part for part in parts])


def row(*parts: Code | str, level: Level = Level.ATOM) -> Code:
    """One after another. A row breaks only inside one of its parts."""
    codes = _codes(parts)
    return Code("".join([each.text for each in codes]), level, "row", codes)


def chain(parts: Iterable[Code], level: Level) -> Code:
    """With spaces between them, or else on a line each."""
    codes = tuple(parts)
    return Code(" ".join([each.text for each in codes]), level, "chain", codes)


def group(opening: str, inside: Code, closing: str) -> Code:
    return Code(opening + inside.text + closing, Level.ATOM, "group", _codes([opening, inside, closing]))


def listed(opening: str, items: Iterable[Code | str], closing: str) -> Code:
    codes = _codes([opening, *items, closing])
    return Code(opening + ", ".join([each.text for each in codes[1:-1]]) + closing, Level.ATOM, "list", codes)


def call(function: Code | str, *arguments: Code | str) -> Code:
    return row(function, listed("(", arguments, ")"))


def tuple_of(items: Iterable[Code | str]) -> Code:
    codes = _codes(items)
    return group("(", row(codes[0], ","), ")") if len(codes) == 1 else listed("(", codes, ")")


def dict_of(pairs: Iterable[tuple[Code | str, Code | str]]) -> Code:
    """A key that is a `str` is quoted."""
    return listed("{", (row(string(key) if isinstance(key, str) else key, ": ", value) for key, value in pairs), "}")


def _escaped(text: str) -> str:
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def string(text: str) -> Code:
    return Code(f'"{_escaped(text)}"', style="string")


def strings(texts: Iterable[str]) -> Code:
    return tuple_of(map(string, texts))


def docstring(text: str, depth: int) -> list[str]:
    whole, indent = f'"""{_escaped(" ".join(text.split()))}"""', INDENT * depth
    if len(indent + whole) <= WIDTH:
        return [indent + whole]
    return [indent + line for line in _wrap(whole, WIDTH - len(indent))]


def lines(statement: Code, depth: int) -> list[str]:
    return _lines(statement, INDENT * depth, "", "", False)


def _lines(code: Code, indent: str, before: str, after: str, is_enclosed: bool) -> list[str]:
    """`before` and `after` share its first and last lines. Within brackets, a line may break anywhere."""
    line, parts, inner = indent + before + code.text + after, code.parts, indent + INDENT
    if len(line) <= WIDTH or not _can_break(code):
        return [line]
    if code.style == "row":
        at = max(range(len(parts)), key=lambda place: _can_break(parts[place]) * len(parts[place].text))
        left, right = ("".join(each.text for each in side) for side in (parts[:at], parts[at + 1 :]))
        return _lines(parts[at], indent, before + left, right + after, is_enclosed)
    if code.style == "string":  # it is cut at spaces, which no escape sequence contains
        pieces = _wrap(code.text[1:-1], max(WIDTH - len(inner) - 2, 40), drop_whitespace=False)
        return [f"{indent}{before}(", *(f'{inner}"{piece}"' for piece in pieces), f"{indent}){after}"]
    if code.style == "chain" and not is_enclosed:
        return _lines(group("(", code, ")"), indent, before, after, True)
    if code.style == "chain":
        ends = [(before * (place == 0), after * (place == len(parts) - 1)) for place in range(len(parts))]
        return [line for part, end in zip(parts, ends, strict=True) for line in _lines(part, indent, *end, True)]
    opening, *items, closing = parts
    inside = [inner + ", ".join(each.text for each in items)]
    if len(inside[0]) > WIDTH:
        inside = [line for item in items for line in _lines(item, inner, "", "," * (code.style == "list"), True)]
    return [indent + before + opening.text, *inside, indent + closing.text + after]


def _can_break(code: Code) -> bool:
    if code.style == "row":
        return any(map(_can_break, code.parts))
    return code.style != "word" and len(code.text) >= (WIDTH // 2 if code.style == "string" else _SHORT)


def class_table(name: str, type: str, pairs: Iterable[tuple[Code | str, Code | str]], key: str = "str") -> Code:
    """A class attribute that is a dictionary with values of this `type`."""
    return row(f"{name}: ClassVar[dict[{key}, {type}]] = ", dict_of(pairs))
