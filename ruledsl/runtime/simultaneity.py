"""Changes that are made under `simultaneously`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ruledsl.runtime.control import _Control
from ruledsl.runtime.pieces import Piece


class _Pending(NamedTuple):
    operation: str
    operand: Any
    rule: str
    why: int | str


class _Simultaneity(_Control):
    """Holds back the changes that are made under `simultaneously`. The first of the `_later` lists runs before
    they are applied, and the others after."""

    _held: dict[tuple[Piece, str], list[_Pending]] | None = None
    _later: tuple[list[Callable[[], None]], ...] = ()

    @contextmanager
    def _simultaneously(self) -> Iterator[None]:
        if self._held is not None:
            yield
            return
        held: dict[tuple[Piece, str], list[_Pending]] = {}
        later: tuple[list[Callable[[], None]], ...] = ([], [], [])
        self._held, self._later = held, later
        try:
            yield
        finally:
            self._held, self._later = None, ()
        writes: list[Callable[[], None]] = [
            partial(self._apply_held, piece, slot, changes) for (piece, slot), changes in held.items()
        ]
        for step in later[0] + writes + later[1] + later[2]:
            step()

    def _defer(self, stage: int, step: Callable[..., None], *arguments: object) -> None:
        """Runs `step` now, or under `simultaneously` at its stage: 0 creates or wins, 1 advances a track, 2 removes."""
        if self._later:
            self._later[stage].append(partial(step, *arguments))
        else:
            step(*arguments)

    def _change(
        self, piece: Piece, slot: str, operation: str, operand: Any, rule: str, why: int | str = 0, joins: bool = False
    ) -> None:
        if self._held is None:
            super()._change(piece, slot, operation, operand, rule, why, joins)
        elif why != -1 and (piece._game or not piece._order):  # none for no time at all, or to a piece that has left
            self._held.setdefault((piece, slot), []).append(_Pending(operation, operand, rule, why))

    def _apply_held(self, piece: Piece, slot: str, changes: list[_Pending]) -> None:
        classes: dict[object, _Pending] = {}
        for change in changes:
            classes.setdefault(_conflict_class(change), change)
            for other in classes.values():
                if _conflicts(other, change):
                    detail = f"they change {piece._fields[slot].name!r} of {piece.id!r} differently at the same time"
                    raise self._conflict(detail, *dict.fromkeys((other.rule, change.rule)))
        is_sum = piece._fields[slot].domain.is_number and changes[0].operation != "set"
        if is_sum and (permanent := [each for each in changes if not each.why]):
            total = sum(each.operand if each.operation == "add" else -each.operand for each in permanent)
            changes = [*(each for each in changes if each.why), _Pending("add", total, permanent[0].rule, 0)]
        for place, change in enumerate(changes):
            super()._change(piece, slot, *change, is_sum and place > 0)


def _conflict_class(change: _Pending) -> object:
    """Changes of one class conflict with the same others, so only the first of them need be compared."""
    operand = tuple(change.operand) if isinstance(change.operand, list) else change.operand
    is_compared = change.operation == "set" or isinstance(operand, tuple)
    return change.operation, operand if is_compared else None


def _conflicts(first: _Pending, second: _Pending) -> bool:
    if "set" in (first.operation, second.operation):
        return (first.operation, first.operand) != (second.operation, second.operand)
    is_set = isinstance(first.operand, tuple | list)
    return is_set and first.operation != second.operation and not set(first.operand).isdisjoint(second.operand)
