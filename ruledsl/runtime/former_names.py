"""Loads saved games and logs from before something was renamed."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, ClassVar, Self

from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.lifecycle import _Creation
from ruledsl.runtime.renaming import _Renaming, _with_items, _with_parts


class _StartOfLog(dict[str, Any]):
    """A saved game, with the texts that the rest of its log has. Some of those are the ids of pieces yet to come."""

    texts: frozenset[str]


def _texts_in(data: object) -> Iterator[str]:
    pending = [data]
    while pending:
        if isinstance(each := pending.pop(), str):
            yield each
        elif isinstance(each, Mapping | list | tuple):
            pending += each.items() if isinstance(each, Mapping) else each


class _FormerNames(_Creation):
    _FORMER: ClassVar[dict[str, dict[str, str]]]  # for each sort, today's names by the former ones
    _logged: Collection[str] = ()

    @classmethod
    def _renaming(cls) -> _Renaming:
        sites = [field for sort in getattr(cls, "_SORTS", ()) for field in sort._fields.values()]
        return _Renaming(cls._FORMER, cls._KINDS, sites, {name: cls._SIGNATURES[name].fields for name in cls._ACTIONS})

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], seed: int | None = None, *, history: bool = True) -> Self:
        """A game from plain data. A `seed` starts the dice afresh, in place of the saved ones."""
        game = super().from_dict(cls._renaming().game(data), seed, history=history)
        if isinstance(data, _StartOfLog):
            game._logged = data.texts
        return game

    @classmethod
    def _replayed(cls, log: Mapping[str, Any]) -> tuple[Self, _Plain | None]:
        renaming = cls._renaming()
        renamed = _with_parts(log, {"start": renaming.game, "end": renaming.game})  # first, for their ids
        renamed = _with_parts(renamed, {"requests": lambda requests: _with_items(renaming.request, requests)})
        if isinstance(renamed, dict) and isinstance(renamed.get("start"), dict):
            start = renamed["start"] = _StartOfLog(renamed["start"])
            start.texts = frozenset(_texts_in(log)) - frozenset(_texts_in(start.get("pieces")))
        game, difference = super()._replayed(renamed)
        vars(game).pop("_logged", None)
        return game, difference

    def _new_id(self, kind: str) -> str:
        """A replay creates a piece under the id that its log has for it."""
        id = super()._new_id(kind)
        former = (old + id.removeprefix(kind) for old, today in self._FORMER.get("kind", {}).items() if today == kind)
        return next((each for each in former if each in self._logged and each not in self._pieces), id)
