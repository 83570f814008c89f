"""Where one action can lead from one position.

The resolver runs until a reading of dice can go more than one way, and pauses at a *moment*: what is left to do, the
position, and what is known of the dice that will be read again. Equal moments are one, so 60 dice whose successes
give the size of the next roll, and so on for three rolls, take 183 runs and not one for each of 39,711 paths.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from attrs import define

from ruledsl.odds.budget import RUN, Budget
from ruledsl.odds.chains import settle
from ruledsl.odds.dice.pools import Pool, Reading
from ruledsl.odds.lazy_dice import TABLE
from ruledsl.odds.positions import Position
from ruledsl.odds.program import Pausable, Rest
from ruledsl.odds.spreads import Spread, certain, mixture
from ruledsl.odds.stage import Call, Stage, Stop
from ruledsl.odds.table import CutOff, Script, Seen, Table, bearing

_Held = tuple[dict[Any, list[Any]], tuple[list[Any], ...]] | None  # what waits for the end of `simultaneously`


@define(eq=False)
class _Moment:
    """A state of the walk is a moment with the value that it has paused for, or with None. That value is remembered
    as the result of `reading`, if those dice are read again."""

    rest: Rest
    position: Position
    seen: Seen = ()
    reading: Reading | None = None
    throws: int = 0
    chain: tuple[str, ...] = ()
    held: _Held = None


class Explorer:
    def __init__(self, program: Pausable, stage: Stage, depth: int, budget: Budget) -> None:
        self._program, self._stage, self._budget = program, stage, budget
        self._game, self._positions = stage.game, stage.positions
        self._table = Table(stage, depth, budget)
        setattr(self._game, TABLE, self._table)
        self._game._draw = self._table.draw
        self._refused = getattr(stage.module, "_Refused", ())
        self._moments: dict[Hashable, _Moment] = {}

    def after(self, call: Call, position: Position) -> Spread[Position | Stop]:
        if stop := self._stage.obstacle(call, position):
            return certain(stop)
        self._call, self._start = call, position
        self._moments.clear()
        first = _Moment(
            (getattr(self._game, self._program.entries[call.move.request["action"]]), call.arguments, None), position
        )
        return settle((first, None), self._follow, self._budget)

    def _follow(self, state: Any) -> Spread[Any] | None:
        if type(state) is not tuple:
            return None
        table, parts = self._table, []
        scripts: list[Script] = [()]
        self._budget.spend(RUN + self._positions.size // 4)
        while scripts:
            found = self._run(state[0], state[1], scripts.pop())
            if not table.taken:
                return found
            parts.append((*table.chance, found))
            scripts += table.others
        return mixture(parts)

    def _run(self, moment: _Moment, value: int | None, script: Script) -> Spread[Any]:
        game, table, rest = self._game, self._table, moment.rest
        self._stage.enter(moment.position, self._call.move.span, self._call.move.answers)
        game._held, game._later = _copied(moment.held) or (None, ())
        table.begin(script, moment.seen, moment.throws, moment.chain)
        if value is not None:
            rest = _fed(rest, value)
            if moment.reading:
                table.note(moment.reading, value)
        try:
            while rest and not table.taken:
                self._budget.spend(1)
                block, values, below = rest
                rest = block(below, *values)
                if reading := table.wanted:
                    spread, table.wanted = table.spread(reading), None
                    if not spread.is_certain():
                        paused = self._pause(rest, reading)
                        return Spread({(paused, each): weight for each, weight in spread.weights.items()}, spread.whole)
                    (only,) = spread.weights
                    rest = _fed(rest, only)
            return certain((self._pause(rest, None), None) if rest else self._finish())
        except self._refused as refusal:
            self._positions.capture()
            return certain(self._stage.refusal(self._start, refusal.refusals))
        except CutOff:
            self._positions.capture()
            return Spread({}, 1)

    def _finish(self) -> Position:
        self._positions.forget_the_past()
        position = self._positions.capture()
        for piece in self._positions.removed():
            for holder, slot in self._game._references(piece):
                need = f"{holder.id!r} needs it as its {holder._fields[slot].name}"
                raise self._stage.module.RuleError("gap", (), f"{piece.id!r} is removed, but {need}")
        return position

    def _pause(self, rest: Rest, reading: Reading | None) -> _Moment:
        table, game = self._table, self._game
        live = [each for each in _values(rest) if type(each) is Pool]
        seen = bearing((*table.seen, (reading, 0)) if reading else table.seen, live) if live else ()
        if reading and seen and seen[-1][0] is reading:
            seen = seen[:-1]
        else:
            reading = None
        held = None if game._held is None else (_summed(game._held), game._later)
        parts = rest, self._positions.capture(), seen, reading, table.chain
        try:
            moment = self._moments.get(key := (parts, held and _frozen(held)))
        except TypeError:
            moment = self._moments.get(key := (_frozen(parts), _frozen(held)))
        if not moment:
            read = [each for each, _ in seen] + ([reading] if reading else [])
            pools = (*live, *(pool for each in read for pool in each.pools))
            throws = max((max(pool.throw, 0, *(step.throw for step in pool.steps)) for pool in pools), default=0)
            moment = self._moments[key] = _Moment(rest, parts[1], seen, reading, throws, table.chain, held)
        return moment


def _fed(rest: Rest, value: int) -> Rest:
    assert rest
    return rest[0], (*rest[1], value), rest[2]


def _values(rest: Rest) -> Iterator[object]:
    while rest:
        _, values, rest = rest
        yield from values


def _copied(held: _Held) -> _Held:
    return held and ({place: list(changes) for place, changes in held[0].items()}, tuple(map(list, held[1])))


def _summed(held: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    """Additions that land together are one addition, so paths that reach the same total meet."""
    for changes in held.values():
        for at in range(len(changes) - 1, 0, -1):
            first, second = changes[at - 1 : at + 1]
            is_sum = first.operation == second.operation != "set" and not (first.why or second.why)
            if is_sum and not isinstance(first.operand, str | tuple | list):
                changes[at - 1 : at + 1] = [first._replace(operand=first.operand + second.operand)]
    return held


def _frozen(value: Any) -> Any:
    """`value` in a form that can be compared and hashed."""
    if isinstance(value, dict):
        return _frozen(tuple(value.items()))
    if isinstance(value, tuple | list):
        return tuple(map(_frozen, value))
    if isinstance(value, partial):
        return value.func, _frozen(value.args)
    return value if isinstance(value, Hashable) else _frozen(vars(value))  # a distance
