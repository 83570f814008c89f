"""What lasts for a time: temporary changes, and the uses that count against a limit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from ruledsl.resolver.runtime.errors import InputError, _wrong
from ruledsl.resolver.runtime.exchange import _Exchange
from ruledsl.resolver.runtime.inputs import _among, _integer, _record, _sequence
from ruledsl.resolver.runtime.pieces import Piece
from ruledsl.resolver.runtime.results import _plain
from ruledsl.resolver.runtime.shapes import _Shape


class _Layer(NamedTuple):
    operation: str
    operand: object
    rule: str
    until: int


def _unfitted(shape: _Shape[Any], value: object, layers: tuple[_Layer, ...]) -> Any:
    for layer in layers:
        value = shape.apply(value, layer.operation, layer.operand)
    return value


def _through(shape: _Shape[Any], value: object, layers: tuple[_Layer, ...]) -> object:
    return shape.fit(_unfitted(shape, value, layers))


class _Timers(_Exchange):
    """A piece holds an attribute's current value. Its permanent one is kept here while any layer lies over it."""

    _LASTING: ClassVar[dict[str, tuple[str, ...]]]  # the operations that rules apply to each attribute for a time

    def __init__(self, seed: int = 0, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._timers: dict[tuple[Piece, str], tuple[object, tuple[_Layer, ...]]] = {}

    def _take_after(self, original: Self, twins: Mapping[Any, Any]) -> None:
        super()._take_after(original, twins)
        self._timers.update(((twins[piece], slot), timer) for (piece, slot), timer in original._timers.items())

    def _dismiss(self, piece: Piece, rule: str) -> None:
        super()._dismiss(piece, rule)
        for slot in self._LASTING:
            if (piece, slot) in self._timers:
                self._put(self._timers, (piece, slot), None)

    def _overwrite(self, piece: Piece, slot: str, value: object) -> None:
        self._put(self._timers, (piece, slot), None)
        super()._overwrite(piece, slot, value)

    def _change(self, piece: Piece, slot: str, operation: str, operand: object, rule: str, why: int | str = 0) -> None:
        shape = piece._fields[slot].shape
        permanent, layers = self._timers.get((piece, slot), (vars(piece)[slot], ()))
        if isinstance(why, str) or not why:
            permanent = shape.fit(shape.apply(permanent, operation, operand))
        elif why > self._state["tick"]:
            layers += (_Layer(operation, operand, rule, why),)
        if layers and piece._game is self:
            self._put(self._timers, (piece, slot), (permanent, layers))
        self._move(piece, slot, _through(shape, permanent, layers), rule, why)

    def _pay(self, piece: Piece, slot: str, operation: str, amount: Any, rule: str) -> None:
        """A cost must move the current value. What temporary changes hide of it is paid for while they last."""
        shape = piece._fields[slot].shape
        wanted = shape.fit(shape.apply(vars(piece)[slot], operation, amount))
        self._change(piece, slot, operation, amount, rule)
        if (piece, slot) in self._timers and vars(piece)[slot] != wanted:
            permanent, layers = self._timers[piece, slot]
            excess = _unfitted(shape, permanent, layers) - wanted
            self._change(piece, slot, "subtract", excess, rule, max(layer.until for layer in layers))

    def _lasting(self, count: int, ticks: int) -> int:
        """When a change for `count` periods ends. One for no period at all has ended already."""
        return self._until(count, ticks) if count > 0 else -1

    def _running(self) -> list[tuple[Piece, str]]:
        return sorted(self._timers, key=lambda key: (key[0]._order, key[1]))

    def _tick(self) -> None:
        super()._tick()
        for piece, slot in self._running():
            permanent, layers = self._timers[piece, slot]
            if ended := [layer for layer in layers if layer.until <= self._state["tick"]]:
                layers = tuple(layer for layer in layers if layer not in ended)
                self._put(self._timers, (piece, slot), (permanent, layers) if layers else None)
                self._move(
                    piece, slot, _through(piece._fields[slot].shape, permanent, layers), ended[-1].rule, "expiry"
                )

    def _save_timers(self) -> list[dict[str, Any]]:
        saved = []
        for piece, slot in self._running():
            field, (permanent, layers) = piece._fields[slot], self._timers[piece, slot]
            changes = [
                {
                    "operation": operation,
                    "operand": field.shape.plain(operand),
                    "rule": rule,
                    "until": self._when(until - 1)[0],
                }
                for operation, operand, rule, until in layers
            ]
            timer = {"piece": piece.id, "attribute": field.name, "permanent": field.shape.plain(permanent)}
            saved.append(timer | {"changes": changes})
        return saved

    def _load_timers(self, data: object) -> None:
        for index, item in enumerate(_sequence(data, "timers")):
            where, keys = f"timers[{index}]", ("piece", "attribute", "permanent", "changes")
            timer = _record(item, where, keys, keys)
            piece = self._own(timer["piece"], f"{where}.piece")
            fields = {field.name: field for slot, field in piece._fields.items() if slot in self._LASTING}
            field = fields[_among(timer["attribute"], f"{where}.attribute", fields)]
            permanent = field.shape.take(timer["permanent"], f"{where}.permanent", self)
            changes = _sequence(timer["changes"], f"{where}.changes")
            layers = tuple(self._read_layer(change, f"{where}.changes", field.slot, field.shape) for change in changes)
            if not layers or (piece, field.slot) in self._timers:
                raise InputError(f"{where} needs at least one change, and an attribute that no other timer has")
            if _through(field.shape, permanent, layers) != vars(piece)[field.slot]:
                raise InputError(f"{field.name!r} of {piece.id!r} is not what the changes in {where} make it")
            self._timers[piece, field.slot] = permanent, layers

    def _read_layer(self, data: object, where: str, slot: str, shape: _Shape[Any]) -> _Layer:
        change = _record(data, where, _Layer._fields, _Layer._fields)
        layer = _Layer(
            _among(change["operation"], f"{where}.operation", self._LASTING[slot]),
            shape.operand(change["operand"], f"{where}.operand"),
            _among(change["rule"], f"{where}.rule", self._CITATIONS),
            self._read_moment(change["until"], f"{where}.until") + 1,
        )
        if layer.until <= self._state["tick"]:
            raise _wrong(f"{where}.until", "a moment that has not passed", change["until"])
        return layer


class _Limits(_Exchange):
    """Keeps, for each limit and holder, the ticks at which its uses stop counting. One of 0 counts for good."""

    _HOLDERS: ClassVar[dict[str, tuple[_Shape[Any] | None, ...]]]  # what each limit of each action is kept for

    def __init__(self, seed: int = 0, *, history: bool = True) -> None:
        super().__init__(seed, history=history)
        self._uses: dict[tuple[str, int, object], tuple[int, ...]] = {}

    def _take_after(self, original: Self, twins: Mapping[Any, Any]) -> None:
        super()._take_after(original, twins)
        for (action, limit, holder), ends in original._uses.items():
            self._uses[action, limit, twins.get(holder, holder)] = ends

    def _dismiss(self, piece: Piece, rule: str) -> None:
        super()._dismiss(piece, rule)
        for key in [(action, n, piece) for action, limits in self._HOLDERS.items() for n in range(len(limits))]:
            if key in self._uses:
                self._put(self._uses, key, None)

    def _used(self, action: str, limit: int, holder: object) -> list[int]:
        now = self._state["tick"]
        return [until for until in self._uses.get((action, limit, holder), ()) if until > now or not until]

    def _use(self, action: str, limit: int, holder: object, until: int) -> None:
        self._put(self._uses, (action, limit, holder), (*self._used(action, limit, holder), until))

    def _save_limits(self) -> list[dict[str, Any]]:
        saved = []
        for action, limit, holder in sorted(self._uses, key=lambda key: (key[0], key[1], _plain(key[2]) or "")):
            ends = [self._when(until - 1)[0] if until else None for until in self._used(action, limit, holder)]
            if ends:
                saved.append({"action": action, "limit": limit, "for": _plain(holder), "until": ends})
        return saved

    def _load_limits(self, data: object) -> None:
        for index, item in enumerate(_sequence(data, "limits")):
            where, keys = f"limits[{index}]", ("action", "limit", "for", "until")
            use = _record(item, where, keys, ("action", "limit", "until"))
            action = _among(use["action"], f"{where}.action", self._HOLDERS)
            limit, shapes = _integer(use["limit"], f"{where}.limit", 0), self._HOLDERS[action]
            if limit >= len(shapes) or (not shapes[limit] and use.get("for") is not None):
                raise InputError(f"{where} is not one of the limits of {action!r}")
            holder = shape.take(use.get("for"), f"{where}.for", self) if (shape := shapes[limit]) else None
            ends = _sequence(use["until"], f"{where}.until")
            ticks = (0 if end is None else self._read_moment(end, f"{where}.until") + 1 for end in ends)
            self._uses[action, limit, holder] = (*self._uses.get((action, limit, holder), ()), *ticks)
