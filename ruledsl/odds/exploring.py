"""Computes the distribution of positions that one action leads to from one position.

The resolver runs until a reading of dice can go more than one way, and pauses at a *checkpoint*: the continuation, the
position, and what is known of the dice that will be read again. Equal checkpoints are merged, so 60 dice whose
successes give the size of the next roll, and so on for three rolls, take 183 runs and not one for each of 39,711 paths.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial
from typing import Any

from attrs import define

from ruledsl.odds.budget import RUN, Budget
from ruledsl.odds.chains import solve
from ruledsl.odds.dice.pools import Pool, Reading
from ruledsl.odds.lazy_dice import TABLE
from ruledsl.odds.positions import Position
from ruledsl.odds.program import Continuation, Pausable
from ruledsl.odds.runner import Call, Runner, Stop
from ruledsl.odds.spreads import Spread, certain, mixture
from ruledsl.odds.table import CutOff, DiceTable, Script, Seen, relevant_to

_Held = tuple[dict[Any, list[Any]], tuple[list[Any], ...]] | None  # what waits for the end of `simultaneously`


@define(eq=False)
class _Checkpoint:
    """A state of the chain is a checkpoint with the value that it has paused for, or with None. That value is
    remembered as the result of `reading`, if those dice are read again."""

    rest: Continuation
    position: Position
    seen: Seen = ()
    reading: Reading | None = None
    throws: int = 0
    chain: tuple[str, ...] = ()
    held: _Held = None


class Explorer:
    def __init__(self, program: Pausable, runner: Runner, depth: int, budget: Budget) -> None:
        self._program, self._runner, self._budget = program, runner, budget
        self._game, self._positions = runner.game, runner.positions
        self._table = DiceTable(runner, depth, budget)
        setattr(self._game, TABLE, self._table)
        self._game._draw = self._table.draw
        self._has_ways = hasattr(self._game, "_WAYS")
        self._checkpoints: dict[Hashable, _Checkpoint] = {}

    def after(self, call: Call, position: Position) -> Spread[Position | Stop]:
        if stop := self._runner.early_stop(call, position):
            return certain(stop)
        self._call, self._start = call, position
        self._checkpoints.clear()
        entry = getattr(self._game, self._program.entries[call.move.request["action"]])
        start = _Checkpoint((entry, self._runner.arguments(call), None), position)
        return solve((start, None), self._follow, self._budget)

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

    def _run(self, checkpoint: _Checkpoint, value: int | None, script: Script) -> Spread[Any]:
        game, table, rest = self._game, self._table, checkpoint.rest
        self._runner.enter(checkpoint.position, self._call.move.span, self._call.move.answers)
        game._held, game._later = _copied(checkpoint.held) or (None, ())
        table.begin(script, checkpoint.seen, checkpoint.throws, checkpoint.chain)
        if value is not None:
            rest = table.giving(rest, value)
            if checkpoint.reading:
                table.note(checkpoint.reading, value)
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
                    rest = table.giving(rest, only)
            return certain((self._pause(rest, None), None) if rest else self._finish())
        except self._runner.module._Refused as refusal:
            self._positions.capture()
            return certain(self._runner.refusal(self._start, refusal.refusals))
        except CutOff:
            self._positions.capture()
            return Spread({}, 1)

    def _finish(self) -> Position:
        self._positions.normalise_time()
        position = self._positions.capture()
        for piece in self._positions.removed():
            for holder, slot in self._game._references(piece):
                need = f"{holder.id!r} needs it as its {holder._fields[slot].name}"
                raise self._runner.module.RuleError("gap", (), f"{piece.id!r} is removed, but {need}")
        return position

    def _pause(self, rest: Continuation, reading: Reading | None) -> _Checkpoint:
        table, game = self._table, self._game
        live = [each for each in _values(rest) if type(each) is Pool]
        seen = relevant_to((*table.seen, (reading, 0)) if reading else table.seen, live) if live else ()
        if reading and seen and seen[-1][0] is reading:
            seen = seen[:-1]
        else:
            reading = None
        held = None if game._held is None else (_summed(game._held), game._later)
        parts = rest, self._positions.capture(), seen, reading, table.chain, self._movers(rest)
        try:
            checkpoint = self._checkpoints.get(key := (parts, held and _frozen(held)))
        except TypeError:
            checkpoint = self._checkpoints.get(key := (_frozen(parts), _frozen(held)))
        if not checkpoint:
            read = [each for each, _ in seen] + ([reading] if reading else [])
            pools = (*live, *(pool for each in read for pool in each.pools))
            throws = max((max(pool.throw, 0, *(step.throw for step in pool.steps)) for pool in pools), default=0)
            checkpoint = self._checkpoints[key] = _Checkpoint(rest, parts[1], seen, reading, throws, table.chain, held)
        return checkpoint

    def _movers(self, rest: Continuation) -> tuple[object, ...]:
        """Routes with the same steps are equal, but each knows who follows it."""
        if not self._has_ways:
            return ()
        values: Iterator[Any] = (
            each for value in _values(rest) for each in (value if isinstance(value, tuple | list) else [value])
        )
        return tuple(each._arguments for each in values if self._runner.is_route(each))


def _values(rest: Continuation) -> Iterator[object]:
    while rest:
        _, values, rest = rest
        yield from values


def _copied(held: _Held) -> _Held:
    return held and ({place: list(changes) for place, changes in held[0].items()}, tuple(map(list, held[1])))


def _summed(held: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    """Simultaneous additions are folded into one, so that paths that reach the same total are merged."""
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
