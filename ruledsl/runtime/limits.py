"""The uses that count against a limit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _integer, _lookup, _one_of, _Plain, _record, _sequence
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import _plain


class _Limit(NamedTuple):
    """`name` says what it counts, such as `per turn for firer`, and not how many it allows. A use counts for `span`
    periods, or with no `period` for the whole game."""

    name: str
    span: int
    period: str
    holder: _Domain[Any] | None


class _SavedUses(NamedTuple):
    """`place` is the index of the limit in the rules under which the game was saved."""

    action: str
    place: int
    holder: Any
    ends: tuple[int, ...]


class _Limits(_PlainInterface):
    """Keeps, for each limit and holder, the ticks at which its uses stop counting. A tick of 0 means never."""

    _LIMITS: ClassVar[dict[str, tuple[_Limit, ...]]]

    def __init__(self, seed: int | None = None, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._uses: dict[tuple[str, int, object], tuple[int, ...]] = {}

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        super()._copy_from(original, clones)
        for (action, limit, holder), ends in original._uses.items():
            self._uses[action, limit, clones.get(holder, holder)] = ends

    def _remove_piece(self, piece: Piece, rule: str) -> None:
        super()._remove_piece(piece, rule)
        for key in [(action, n, piece) for action, limits in self._LIMITS.items() for n in range(len(limits))]:
            if key in self._uses:
                self._put(self._uses, key, None)

    def _used(self, action: str, limit: int, holder: object) -> list[int]:
        now = self._state["tick"]
        return [until for until in self._uses.get((action, limit, holder), ()) if until > now or not until]

    def _use(self, action: str, limit: int, holder: object, until: int) -> None:
        self._put(self._uses, (action, limit, holder), (*self._used(action, limit, holder), until))

    def _save_limits(self) -> _Plain:
        saved: list[_Plain] = []
        for action, limit, holder in sorted(self._uses, key=lambda key: (key[0], key[1], _plain(key[2]) or "")):
            ends = [self._time_at(until - 1)[0] if until else None for until in self._used(action, limit, holder)]
            if ends:
                saved.append({"action": action, "limit": limit, "for": _plain(holder), "until": ends})
        names = {each["action"]: [limit.name for limit in self._LIMITS[each["action"]]] for each in saved}
        return {"limits": saved, "limit names": names}

    def _load_limits(self, game: _Plain) -> None:
        saved = [self._read_uses(item, f"limits[{n}]") for n, item in enumerate(_sequence(game["limits"], "limits"))]
        names = _record(game.get("limit names", {}), "'limit names'")
        names = {_lookup(action, self._LIMITS) or action: each for action, each in names.items()}
        sources: dict[tuple[str, int, object], _SavedUses] = {}
        for index, uses in enumerate(saved):
            where = f"limits[{index}]"
            if uses.action in names:
                places = self._limits_named(uses, _sequence(names[uses.action], "'limit names'"), where)
            else:
                places = self._limits_inferred(uses, saved, game, where)
            for place in places:
                domain = self._LIMITS[uses.action][place].holder
                if not domain and uses.holder is not None:
                    raise _invalid(f"{where}.for", "nothing", uses.holder)
                key = uses.action, place, domain.take(uses.holder, f"{where}.for", self) if domain else None
                if (first := sources.setdefault(key, uses)).place == uses.place:
                    self._uses[key] = (*self._uses.get(key, ()), *uses.ends)
                elif first.ends != uses.ends:
                    raise InputError(f"{where} and an earlier one cannot both be the same limit of {uses.action!r}")

    def _read_uses(self, data: object, where: str) -> _SavedUses:
        given = _record(data, where, ("action", "limit", "for", "until"), ("action", "limit", "until"))
        ends = _sequence(given["until"], f"{where}.until")
        return _SavedUses(
            _one_of(given["action"], f"{where}.action", self._LIMITS),
            _integer(given["limit"], f"{where}.limit", 0),
            given.get("for"),
            tuple(0 if end is None else self._read_clock(end, f"{where}.until") + 1 for end in ends),
        )

    def _limits_named(self, uses: _SavedUses, names: list[object], where: str) -> list[int]:
        if uses.place >= len(names):
            raise InputError(f"{where} is not one of the limits of {uses.action!r} in 'limit names'")
        own = [limit.name for limit in self._LIMITS[uses.action]]
        name = _one_of(names[uses.place], f"{where}, a limit of {uses.action!r},", own)
        return [place for place, each in enumerate(own) if each == name]

    def _limits_inferred(self, uses: _SavedUses, saved: list[_SavedUses], game: _Plain, where: str) -> list[int]:
        """Format 1 has no names. Under other rules an index means nothing, so this goes by the holder and the ends."""
        limits = self._LIMITS[uses.action]
        fitting = [place for place, limit in enumerate(limits) if self._could_be(limit, uses)]
        if self._is_of_these_rules(game) and uses.place < len(limits) and (uses.place in fitting or not fitting):
            return [uses.place]
        if not fitting:
            raise InputError(f"{where} is not one of the limits of {uses.action!r}")
        names = list(dict.fromkeys(limits[place].name for place in fitting))
        alike = {each.place for each in saved if each._replace(place=uses.place) == uses}
        if len(names) > len(alike):
            raise InputError(f"{where} could be any of the limits {names} of {uses.action!r}")
        return fitting

    def _could_be(self, limit: _Limit, uses: _SavedUses) -> bool:
        try:
            holder = limit.holder.take(uses.holder, "", self) if limit.holder else None
        except InputError:
            return False
        if (holder is None) != (uses.holder is None):
            return False
        if not limit.period:
            return not any(uses.ends)
        latest = self._until(limit.span, limit.period)
        return all(0 < end <= latest and self._SCHEDULE.after(end - 1, 1, limit.period) == end for end in uses.ends)
