"""Values to offer for an argument or a fact that has too many to list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress as _suppress
from fractions import Fraction
from itertools import pairwise as _pairwise
from typing import Any

from ruledsl.runtime.domains import _Domain, _Several
from ruledsl.runtime.errors import InputError
from ruledsl.runtime.numbers import Number, _Numbers, _simplify
from ruledsl.runtime.options import _innermost, _Sampling
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.players import _Players

_ROUND_NUMBERS = (*range(11), 12, 15, 20, 25, 30, 50, 100, 200, 500, 1000, -1, -2, -3, -5, -10)
_DIRECTIONS_IN_DEGREES = range(0, 360, 45)
_MAX_LISTED = 100  # whole numbers


def _fitting(game: _Players, domain: _Domain[Any], values: Iterable[object]) -> list[Any]:
    """Those that the domain takes, once each."""
    found: dict[Any, None] = {}
    for value in values:
        with _suppress(InputError):
            found[domain.take(value, "", game)] = None
    return list(found)


def _every_value(game: _Players, domain: _Domain[Any]) -> list[Any]:
    """All the members, pieces, spaces or edges of a domain that has such."""
    if domain.options:
        return list(domain.options)
    board = getattr(game, "_graph", None) or (domain if hasattr(domain, "edges") else getattr(domain, "spaces", None))
    return _fitting(game, domain, [*game.pieces.values(), *getattr(board, "spaces", ()), *getattr(board, "edges", ())])


def _numbers_for(game: _Players, domain: _Numbers[Any], hints: Iterable[object]) -> list[Any]:
    if domain.wraps:
        return _fitting(game, domain, getattr(domain, "facings", _DIRECTIONS_IN_DEGREES))
    low, high = domain.low, domain.high
    if low is not None and high is not None and domain.whole and high - low < _MAX_LISTED:
        return list(range(int(low), int(high) + 1))
    near = [] if low is None else [low + each for each in range(3)]
    return sorted(_fitting(game, domain, [*near, *_ROUND_NUMBERS, high, *hints]), key=abs)


def _samples(sampling: _Sampling) -> Iterator[Any]:
    """The default comes first. Last comes the greatest number that is allowed, if it lies between two others."""
    game, field, accepts = sampling.game, sampling.field, sampling.accepts
    domain, inner = field.domain, _innermost(field.domain)
    tried: list[Any]
    if isinstance(inner, _Numbers):
        tried = _numbers_for(game, inner, (*sampling.hints, *_amounts_held(sampling.values.values(), inner)))
    else:  # what pieces have is the best guess at a point, a shape or a base
        held = (vars(piece).get(slot) for piece in game.pieces.values() for slot in piece._fields)
        tried = _every_value(game, inner) or _fitting(game, inner, [*held, 1, (0, 0), {"corners": [(0, 0)]}])
    if isinstance(domain, _Several):
        tried = [(), *((each,) for each in tried)]
    tried = _fitting(game, domain, [*([] if field.needed else [field.default]), *tried, None])
    accepted = []
    for value in filter(accepts, tried):
        accepted.append(value)
        yield value
    if isinstance(inner, _Numbers) and not inner.wraps and not isinstance(domain, _Several):
        numbers = sorted(each for each in tried if each is not None)
        if not accepted:
            accepted = [*filter(accepts, _fitting(game, inner, (_between(inner, *e) for e in _pairwise(numbers))))]
            yield from accepted
        if (low := max((each for each in accepted if each is not None), default=None)) is not None:
            high = min((each for each in numbers if each > low), default=low)
            while low < (middle := _between(inner, low, high)) < high:
                low, high = (middle, high) if accepts(middle) else (low, middle)
            yield from () if low in accepted else (low,)


def _between(domain: _Numbers[Any], low: Number, high: Number) -> Number:
    """A whole number, or for a domain that has fractions a number of hundredths."""
    return (low + high) // 2 if domain.whole else _simplify(Fraction((low + high) * 50 // 1, 100))


def _amounts_held(values: Iterable[object], domain: _Numbers[Any]) -> Iterator[object]:
    """What the pieces among the other arguments have in the same unit."""
    for piece in (each for each in values if isinstance(each, Piece)):
        fields = (e for e in piece._fields.values() if getattr(e.domain, "unit", None) == domain.unit)
        yield from (vars(piece).get(field.slot) for field in fields)
