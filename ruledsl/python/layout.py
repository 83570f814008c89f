"""Breaks a long line of generated Python at its loosest joints, the way a formatter would."""

from __future__ import annotations

import re
import textwrap
from functools import lru_cache

from ruledsl.python.naming import WIDTH

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[()\[\]{}]|, | (?:for|if|else|or|and) ')
_STRING = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)"(,?)')
_STATEMENT = re.compile(r"(if |elif |while |return |for \w+ in |[^=(\"]+ [-+*]?= )(.*?)(:?)")
_JOINTS = ((", ",), (" for ", " if ", " else "), (" or ",), (" and ",))


def wrap(line: str) -> list[str]:
    """`line` is a whole statement, with its indentation."""
    if len(line) <= WIDTH:
        return [line]
    text = line.lstrip()
    indent = line[: len(line) - len(text)]
    if (match := _STATEMENT.fullmatch(text)) and _outline(match[2])[0]:
        return [f"{indent}{match[1]}(", *_inside(match[2], indent + "    "), f"{indent}){match[3]}"]
    return _open_bracket(text, indent)


def _inside(text: str, indent: str) -> list[str]:
    """Lays out the contents of a bracket, where a line may break anywhere."""
    if len(indent + text) <= WIDTH:
        return [indent + text]
    found = _outline(text)[0]
    for joints in _JOINTS if found else ():
        if (parts := _split(text, [joint for joint in found if joint[0] in joints]))[1:]:
            if joints == (", ",):
                parts[-1] += "" if parts[-1].endswith(",") else ","
            return [line for part in parts for line in _inside(part, indent)]
    if match := _STRING.fullmatch(text):
        return [
            f"{indent}(",
            *(f'{indent}    "{piece}"' for piece in _pieces(match[1], indent)),
            f"{indent}){match[2]}",
        ]
    return _open_bracket(text, indent)


def _pieces(contents: str, indent: str) -> list[str]:
    """Cuts a string's contents at spaces, which no escape sequence contains."""
    width = max(WIDTH - len(indent) - 8, 40)
    return textwrap.wrap(contents, width, break_long_words=False, break_on_hyphens=False, drop_whitespace=False) or [""]


@lru_cache(maxsize=4)
def _outline(text: str) -> tuple[list[re.Match[str]], list[tuple[int, int]]]:
    """The joints that are inside no bracket, and where the contents of each outermost bracket start and end."""
    joints, brackets, start, depth = [], [], 0, 0
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first in "([{":
            start, depth = token.end() if depth == 0 else start, depth + 1
        elif first in ")]}":
            if (depth := depth - 1) == 0:
                brackets.append((start, token.start()))
        elif depth == 0 and first != '"':
            joints.append(token)
    return joints, brackets


def _split(text: str, joints: list[re.Match[str]]) -> list[str]:
    """A comma stays with the part before, and a word goes with the next."""
    parts, start = [], 0
    for joint in joints:
        parts.append(text[start : joint.start() + (joint[0] == ", ")])
        start = joint.start() + 1 + (joint[0] == ", ")
    return [*parts, text[start:]]


def _open_bracket(text: str, indent: str) -> list[str]:
    """Puts the contents of the longest outermost bracket on lines of their own."""
    start, end = max(_outline(text)[1], key=lambda pair: pair[1] - pair[0], default=(0, 0))
    if end - start < 12:
        return [indent + text]
    return [indent + text[:start], *_inside(text[start:end], indent + "    "), indent + text[end:]]
