"""Matches a faulty line against patterns of common mistakes.

A pattern is tried on the line's tokens in their plain form, each followed by a space, with `‸` at the fault:

    if ship’s hull=0        becomes        if ship 's hull ‸= 0
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ruledsl.syntax.tokens import Token

_CONTEXT = 20  # tokens on each side of the fault; the patterns would be slow on a very long line


class Hint(NamedTuple):
    """`places` is a pattern for where the mistake can occur. `advice` may repeat the pattern's groups, as `\\1`.
    It is given only if the parser could have taken the keyword that it `needs`."""

    places: str
    pattern: str
    advice: str
    needs: str | None = None


def advice_for(
    hints: Iterable[Hint], place: str, before: Sequence[Token], after: Sequence[Token], wanted: Collection[str] = ()
) -> str | None:
    marked = f"{_shown(before[-_CONTEXT:])}‸{_shown(after[:_CONTEXT])}"
    for hint in hints:
        is_possible = re.fullmatch(hint.places, place) and (not hint.needs or hint.needs in wanted)
        if is_possible and (found := re.search(hint.pattern, marked)):
            return re.sub(r"`[^`]*`", lambda code: _tidy(code[0]), found.expand(hint.advice))
    return None


def _shown(tokens: Sequence[Token]) -> str:
    return "".join('"" ' if token.kind == "string" else f"{token.text} " for token in tokens)


def _tidy(code: str) -> str:
    return re.sub(r"‸| (?=‸?(?:'s |[″,)`]))|(?<=\() ", "", code).replace("″", '"')
