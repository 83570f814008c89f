"""Joins an example's short sentences and passages, so that it reads as a story and not as a list."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ruledsl.prose.draft import Draft, Line, PronounBarrier, Referent, length, say

_MAX_RUN_ON = 7  # sentences in a paragraph that is made of several passages
_MAX_JOINED_WORDS = 16


def paragraphs(passages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Short passages run on, and those of one sentence may be joined."""
    found: list[list[Line]] = []
    for is_single, run in groupby(filter(None, passages), lambda lines: len(lines) == 1):
        own = list(run)
        for lines in [[each] for each in joined([line for (line,) in own])] if is_single else own:
            if found and len(found[-1]) + len(lines) <= _MAX_RUN_ON and not any(each.rows for each in found[-1]):
                found[-1] += lines
            else:
                found.append([*lines])
    return found


def joined(lines: Sequence[Line]) -> list[Line]:
    """Two short sentences about one piece are made one, which leaves the second subject out."""
    found: list[Line] = []
    for line in lines:
        is_alike = found and _is_simple(found[-1]) and _is_simple(line) and found[-1].opening[0] == line.opening[0]
        if is_alike and length(both := say("{} and{}", found[-1].opening, line.opening[1:])) <= _MAX_JOINED_WORDS:
            found[-1] = Line(both)
        else:
            found.append(line)
    return found


def _is_simple(line: Line) -> bool:
    """Whether it is one clause, whose subject is just a piece."""
    if line.items or line.rows or len(line.opening) < 2:
        return False
    subject, text = line.opening[0], _text(line.opening)
    is_piece = isinstance(subject, Referent) and not subject.possessive and text.startswith(" ")
    has_joint = any(joint in text for joint in (" and ", ",", ":", " not "))
    return is_piece and not has_joint and PronounBarrier() not in line.opening


def _text(draft: Draft) -> str:
    return "".join(token for token in draft if isinstance(token, str))
