"""The order of things within an action: conflicts, loops, and changes that land together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from ruledsl.runtime.errors import _T, RuleError
from ruledsl.runtime.exchange import _Exchange
from ruledsl.runtime.pieces import Piece

_MAX_DEPTH = 50


class _Checks(_Exchange):
    def _conflict(self, matter: str, *rules: str) -> RuleError:
        return RuleError("conflict", rules, f"{' and '.join(map(self._cite, rules))} conflict: {matter}")

    def _disorder(self, event: str, first: str, second: str) -> RuleError:
        return self._conflict(
            f"both react to {event!r}, and neither overrides the other or comes after it", first, second
        )

    def _agreed(self, value: str, results: Sequence[tuple[str, _T]], rules: list[str]) -> _T:
        """The one result that the rules which hold all give. They are added to `rules`."""
        if not results:
            raise self._gap(value)
        for rule, result in results:
            if result != results[0][1]:
                raise self._conflict(f"they differ on {value!r}, and neither overrides the other", results[0][0], rule)
            rules.append(rule)
        return results[0][1]

    def _gap(self, name: str, *keys: object) -> RuleError:
        fields = zip(self._SIGNATURES[name].fields, keys, strict=False)
        case = " and ".join(f"{field.name} {self._show(field.shape, key)}" for field, key in fields)
        return RuleError("gap", (name,), f"{self._cite(name)} gives no result for {case or 'this case'}")

    def _rounds(self, times: int, rule: str) -> Iterator[None]:
        for _ in range(times):
            self._toil(rule)
            yield

    @contextmanager
    def _nested(self, event: str) -> Iterator[None]:
        """Guards an event that can lead back to itself."""
        chain: list[str] = self._scratch.setdefault("chain", [])
        if len(chain) >= _MAX_DEPTH and event in chain:
            loop = chain[len(chain) - chain[::-1].index(event) - 1 :]
            raise RuleError("cascade", tuple(loop), f"these events go on without end: {' → '.join([*loop, event])}")
        self._toil(event)
        chain.append(event)
        yield
        chain.pop()


class _Pending(NamedTuple):
    operation: str
    operand: Any
    rule: str
    why: int | str


class _Together(_Checks):
    """Holds back the changes that are made under `simultaneously`. The first of the `_later` lists runs before
    they land, and the others after."""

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
        landings: list[Callable[[], None]] = [
            partial(self._land, piece, slot, changes) for (piece, slot), changes in held.items()
        ]
        for step in later[0] + landings + later[1] + later[2]:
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
        elif why != -1:  # a change for no time at all is none
            self._held.setdefault((piece, slot), []).append(_Pending(operation, operand, rule, why))

    def _land(self, piece: Piece, slot: str, changes: list[_Pending]) -> None:
        manners: dict[object, _Pending] = {}
        for change in changes:
            manners.setdefault(_manner(change), change)
            for other in manners.values():
                if _at_odds(other, change):
                    matter = f"they change {piece._fields[slot].name!r} of {piece.id!r} differently at the same time"
                    raise self._conflict(matter, *dict.fromkeys((other.rule, change.rule)))
        is_sum = piece._fields[slot].shape.is_number and changes[0].operation != "set"
        if is_sum and (permanent := [each for each in changes if not each.why]):
            total = sum(each.operand if each.operation == "add" else -each.operand for each in permanent)
            changes = [*(each for each in changes if each.why), _Pending("add", total, permanent[0].rule, 0)]
        for place, change in enumerate(changes):
            super()._change(piece, slot, *change, is_sum and place > 0)


def _manner(change: _Pending) -> object:
    """Changes of one manner are at odds with the same others, so only the first of them need be compared."""
    operand = tuple(change.operand) if isinstance(change.operand, list) else change.operand
    matters = change.operation == "set" or isinstance(operand, tuple)
    return change.operation, operand if matters else None


def _at_odds(first: _Pending, second: _Pending) -> bool:
    if "set" in (first.operation, second.operation):
        return (first.operation, first.operand) != (second.operation, second.operand)
    is_set = isinstance(first.operand, tuple | list)
    return is_set and first.operation != second.operation and not set(first.operand).isdisjoint(second.operand)
