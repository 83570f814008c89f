"""What the cells of tables may hold that other lines may not: scores, and names with punctuation."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl import limits
from ruledsl.diagnostics import Source, Span
from ruledsl.syntax.spelling import spelled
from ruledsl.syntax.terms import Name
from ruledsl.syntax.tokens import Token


def with_scores(tokens: Sequence[Token]) -> list[Token]:
    """`4+` becomes one number, where nothing follows that it could be added to."""
    merged: list[Token] = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=True):
        last = merged[-1] if merged else None
        is_final = after is None or after.means(",", ")")
        if is_final and token.means("+") and last and last.text.isdecimal() and last.end == token.start:
            merged[-1] = evolve(last, end=token.end)
        else:
            merged.append(token)
    return merged


def punctuated_name(source: Source, tokens: Sequence[Token], *, commas: bool = False) -> Name | None:
    """The name of a row such as `Mk. IV (towed)`. None if it has no sign, or if no rule could name it.

    In a table's heading a comma would separate two names, so it counts only within brackets, or with `commas`.
    """
    signs = [token.text for token in tokens if token.kind == "symbol" and token.text != "'s"]
    if not signs or tokens[0].kind == "symbol" or any(token.kind in ("string", "prose") for token in tokens):
        return None
    depth = 0
    for sign in signs:
        depth += (sign == "(") - (sign == ")")
        if depth < 0 or sign == "|" or (sign == "," and not depth and not commas):
            return None
    span = Span(source, tokens[0].start, tokens[-1].end)
    return None if depth or len(span.text) > limits.NAME_LETTERS else Name(span, spelled(span.text))
