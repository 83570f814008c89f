"""Temporary changes.

An attribute's value is the result of all changes still in force, in the order in which they were made:

    strength 1;  += 2 for this turn;  -= 1;  -= 1          is 1 now, and 0 once the bonus drops out

So while a temporary change runs, a *timer* keeps the value from before it, and the changes since.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby as _groupby
from typing import Any, ClassVar, NamedTuple, Self

from ruledsl.runtime.domains import _Domain, _YesNo
from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _one_of, _Plain, _record, _sequence
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import _Entry


class _Change(NamedTuple):
    """`until` is the tick at which it ends, or 0 if it is permanent."""

    operation: str
    operand: Any
    rule: str = ""
    until: int = 0


# Changes that were applied together, and so are clamped to the range only as a whole. Only the last can be permanent.
_Batch = tuple[_Change, ...]
_Timer = tuple[Any, tuple[_Batch, ...]]


def _after(domain: _Domain[Any], value: Any, batches: Iterable[_Batch]) -> Any:
    for batch in batches:
        for change in batch:
            value = domain.apply(value, change.operation, change.operand)
        value = domain.fit(value)
    return value


def _keeping(batches: Iterable[_Batch], test: Callable[[_Change], object]) -> list[_Batch]:
    return [kept for batch in batches if (kept := tuple(filter(test, batch)))]


def _permanent(batches: Iterable[_Batch]) -> list[_Batch]:
    return _keeping(batches, lambda change: not change.until)


def _temporary(batches: Iterable[_Batch]) -> _Batch:
    return tuple(change for batch in batches for change in batch if change.until)


def _compact(domain: _Domain[Any], start: Any, batches: Iterable[_Batch]) -> _Timer:
    """The same outcome now and later, with at most three permanent changes after each temporary one."""
    kept: list[_Batch] = []
    for is_temporary, run in _groupby(batches, lambda batch: batch[0].until > 0):
        if is_temporary:
            kept += run
        elif kept:
            kept += [(_Change(*each),) for each in domain.merged([batch[0][:2] for batch in run])]
        else:
            start = _after(domain, start, run)
    return start, tuple(kept)


def _over_reset(domain: _Domain[Any], default: Any, batches: Sequence[_Batch]) -> list[_Batch]:
    """What stays on top of a reset: the temporary changes, but for a state that a permanent one has taken away.
    One that agrees with the default brings no state back."""
    kept = []
    for place, batch in enumerate(batches):
        own = _temporary([batch])
        left = _after(domain, default, [own, *_permanent(batches[place + 1 :])])
        if own and (domain.is_number or any(_after(domain, each, [own]) == each for each in (left, default))):
            kept.append(own)
    return kept


class _Timers(_PlainInterface):
    _TEMPORARY: ClassVar[tuple[str, ...]]  # the attributes that rules change for a time

    def __init__(self, seed: int | None = None, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._timers: dict[tuple[Piece, str], _Timer] = {}

    def _copy_from(self, original: Self, clones: Mapping[Any, Any]) -> None:
        super()._copy_from(original, clones)
        self._timers.update(((clones[piece], slot), timer) for (piece, slot), timer in original._timers.items())

    def _remove_piece(self, piece: Piece, rule: str) -> None:
        super()._remove_piece(piece, rule)
        for slot in self._TEMPORARY:
            if (piece, slot) in self._timers:
                self._put(self._timers, (piece, slot), None)

    def _overwrite(self, piece: Piece, slot: str, value: object) -> None:
        self._put(self._timers, (piece, slot), None)
        super()._overwrite(piece, slot, value)

    def _change(
        self, piece: Piece, slot: str, operation: str, operand: Any, rule: str, why: int | str = 0, joins: bool = False
    ) -> None:
        until = why if isinstance(why, int) else 0
        if until < 0 or piece._game is not self:
            return
        if not until and (piece, slot) not in self._timers:
            super()._change(piece, slot, operation, operand, rule, why)
            return
        start, batches = self._timers.get((piece, slot), (vars(piece)[slot], ()))
        change = _Change(operation, tuple(operand) if isinstance(operand, list) else operand, rule, until)
        if why == "reset":
            self._set_timer(piece, slot, operand, _over_reset(piece._fields[slot].domain, operand, batches), rule, why)
        elif joins:
            self._set_timer(piece, slot, start, (*batches[:-1], (*batches[-1], change)), rule, why)
        else:
            self._set_timer(piece, slot, start, (*batches, (change,)), rule, why)

    def _set_timer(self, piece: Piece, slot: str, start: Any, batches: Iterable[_Batch], rule: str, why: Any) -> None:
        domain = piece._fields[slot].domain
        timer = _compact(domain, start, batches)
        self._put(self._timers, (piece, slot), timer if timer[1] else None)
        self._move(piece, slot, _after(domain, *timer), rule, why)

    def _expiry(self, count: int, period: str) -> int:
        """When a change for `count` periods ends. One for no period at all has ended already."""
        return self._until(count, period) if count > 0 else -1

    def _running(self) -> list[tuple[Piece, str]]:
        return sorted(self._timers, key=lambda key: (key[0]._order, key[1]))

    def _tick(self, now: int) -> None:
        super()._tick(now)
        for piece, slot in self._running():
            start, batches = self._timers[piece, slot]
            if ended := [change for change in _temporary(batches) if change.until <= now]:
                left = _keeping(batches, lambda change: not change.until or change.until > now)
                self._set_timer(piece, slot, start, left, ended[-1].rule, "expiry")

    def _differs_from_format_1(self, entry: _Entry) -> bool:
        """In format 1 all permanent changes went under the temporary ones, which were clamped only as a whole."""
        if entry[0] != "state" or entry[1] is not self._timers or entry[4] is None:
            return False
        (piece, slot), (start, batches) = entry[2], entry[4]
        domain = piece._fields[slot].domain
        return bool(
            _after(domain, start, batches) != _after(domain, start, [*_permanent(batches), _temporary(batches)])
        )

    def _save_timers(self) -> _Plain:
        saved = []
        for piece, slot in self._running():
            field, (start, batches) = piece._fields[slot], self._timers[piece, slot]
            changes = [
                {"operation": operation, "operand": field.domain.plain(operand)}
                | ({"rule": rule, "until": self._time_at(until - 1)[0]} if until else {})
                | ({"together": True} if place else {})
                for batch in batches
                for place, (operation, operand, rule, until) in enumerate(batch)
            ]
            timer = {piece._key: piece.id, "attribute": field.name, "permanent": field.domain.plain(start)}
            saved.append(timer | {"changes": changes})
        return {"timers": saved}

    def _load_timers(self, game: _Plain) -> None:
        for index, item in enumerate(_sequence(game["timers"], "timers")):
            where, keys = f"timers[{index}]", ("piece", "place", "attribute", "permanent", "changes")
            piece = self._holder(_record(item, where, keys), f"{where}.")
            timer = _record(item, where, keys, ("attribute", "changes"))
            fields = {field.name: field for slot, field in piece._fields.items() if slot in self._TEMPORARY}
            field = fields[_one_of(timer["attribute"], f"{where}.attribute", fields)]
            start = field.domain.take(timer.get("permanent"), f"{where}.permanent", self)
            batches = self._read_changes(timer["changes"], f"{where}.changes", field.domain)
            if not _temporary(batches) or (piece, field.slot) in self._timers:
                raise InputError(f"{where} needs at least one temporary change, and an attribute that no other has")
            value = vars(piece)[field.slot]
            if _after(field.domain, start, batches) != value and not _permanent(batches):
                batches = [_temporary(batches)]  # format 1 took them all as made together
            if _after(field.domain, start, batches) != value:
                raise InputError(f"{field.name!r} of {piece.id!r} is not what the changes in {where} make it")
            self._timers[piece, field.slot] = _compact(field.domain, start, batches)

    def _read_changes(self, data: object, where: str, domain: _Domain[Any]) -> list[_Batch]:
        batches: list[_Batch] = []
        for item in _sequence(data, where):
            given = _record(item, where, (*_Change._fields, "together"), ("operation",))
            operation = _one_of(given["operation"], f"{where}.operation", domain.operations)
            change = _Change(operation, domain.operand(given.get("operand"), f"{where}.operand"))
            if given.get("until") is not None:
                rule = _one_of(given.get("rule"), f"{where}.rule", self._CITATIONS)
                change = change._replace(rule=rule, until=self._read_clock(given["until"], f"{where}.until") + 1)
                if change.until <= self._state["tick"]:
                    raise _invalid(f"{where}.until", "a moment that has not passed", given["until"])
            if not _YesNo().take(given.get("together") or False, f"{where}.together"):
                batches.append((change,))
            elif batches and batches[-1][-1].until:
                batches[-1] += (change,)
            else:
                raise InputError(f"in {where}, a change can be 'together' only with a temporary one before it")
        return batches
