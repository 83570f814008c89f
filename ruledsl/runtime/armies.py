"""Army lists. Their bans are weighed on the pieces, once those are in play."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ruledsl.runtime.errors import InputError
from ruledsl.runtime.queries import _Queries


def _bans_on_army(game: _Queries, side: str) -> list[str]:
    """The rules that forbid what `side` has brought."""
    if not (method := getattr(game, "_ARMY_BANS", "")):
        return []
    with game._querying((), None):
        return list(dict.fromkeys(rule for rule, *_ in getattr(game, method)(side)))


def _require_allowed_army(game: _Queries, side: str) -> None:
    if rules := _bans_on_army(game, side):
        reasons = " ".join(f"{game._cite(rule)}. {game._CITATIONS[rule][2]}" for rule in rules)
        raise InputError(f"the army list of {side!r} is not allowed: {reasons}")


def _with_army(pieces: Mapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The `new` list takes the place of the `old` in the order of the pieces."""
    if taken := [id for id in new if id in pieces and id not in old]:
        raise InputError(f"the id {taken[0]!r} is taken")
    swapped: dict[str, Any] = {}
    for id, record in pieces.items():
        if id not in old:
            swapped[id] = record
        elif id == next(iter(old)):
            swapped |= new
    return swapped
