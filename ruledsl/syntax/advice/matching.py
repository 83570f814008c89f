"""Finds the slip that a faulty line is an instance of.

A pattern is tried on the line's tokens in their plain form, each followed by a space, with `‸` at the fault:

    if ship’s hull=0        becomes        if ship 's hull ‸= 0
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from ruledsl.syntax.tokens import Token

_NEAR = 20  # tokens on each side of the fault; the patterns would be slow on a very long line


class Slip(NamedTuple):
    """`places` is a pattern for where it can be made. `advice` may repeat the pattern's groups, as `\\1`.
    It is given only if the parser could have taken the keyword that it `needs`."""

    places: str
    pattern: str
    advice: str
    needs: str | None = None


def advice_for(
    slips: Iterable[Slip], place: str, before: Sequence[Token], after: Sequence[Token], wanted: Collection[str] = ()
) -> str | None:
    marked = f"{_shown(before[-_NEAR:])}‸{_shown(after[:_NEAR])}"
    for slip in slips:
        is_possible = re.fullmatch(slip.places, place) and (not slip.needs or slip.needs in wanted)
        if is_possible and (found := re.search(slip.pattern, marked)):
            return re.sub(r"`[^`]*`", lambda code: _tidy(code[0]), found.expand(slip.advice))
    return None


def _shown(tokens: Sequence[Token]) -> str:
    return "".join('"" ' if token.kind == "string" else f"{token.text} " for token in tokens)


def _tidy(code: str) -> str:
    return re.sub(r"‸| (?=‸?(?:'s |[″,)`]))|(?<=\() ", "", code).replace("″", '"')
