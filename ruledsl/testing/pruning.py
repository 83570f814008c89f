"""Shortens a whole game that leads to a fault, by leaving out long runs of moves and then shorter ones.

Most moves depend on earlier ones. So a move that can no longer be made as it was is left out too, and play goes on.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define

from ruledsl.model import examples as ck
from ruledsl.model.ruleset import END_PHASE
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Harness
from ruledsl.testing.moves import Fault
from ruledsl.testing.referee import Referee
from ruledsl.testing.steps import effort_of

_EFFORT = 20_000
_JUDGING = 20  # the moves that a judgement counts as
_Move = tuple[ck.Step, ...]  # an action, after the facts that it asks


def prune(harness: Harness, fault: Fault) -> Fault:
    """The steps start with `given scenario`. Its effort is bounded, so a long game may stay longer than it need be."""
    pruner, size = _Pruner(harness, fault), len(_moves(fault.steps))
    while size and pruner.spent < _EFFORT:
        before = len(pruner.fault.steps)
        pruner.leave_out(size)
        is_gaining = size == 1 and len(pruner.fault.steps) < before
        size = 1 if is_gaining else min((size + 1) // 2, size - 1)
    return pruner.fault


def _moves(steps: Sequence[ck.Step]) -> list[_Move]:
    ends = [at + 1 for at, step in enumerate(steps) if isinstance(step, ck.Begin | ck.Do)]
    return [tuple(steps[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def _without(moves: list[_Move], start: int, end: int) -> Iterator[list[_Move]]:
    """With none of these moves, and then with only those that move the clock."""
    yield moves[:start] + moves[end:]
    clock = [move for move in moves[start:end] if isinstance(move[-1], ck.Do) and move[-1].action == END_PHASE]
    if 0 < len(clock) < len(moves[start:end]):
        yield moves[:start] + clock + moves[end:]


@define
class _Pruner:
    harness: Harness
    fault: Fault
    spent: int = 0

    def leave_out(self, size: int) -> None:
        """The move that meets a fault is kept."""
        end = len(_moves(self.fault.steps)) - (not self.fault.judge)
        while end > 1 and self.spent < _EFFORT:
            start = max(end - size, 1)
            shorter = map(self._replay, _without(_moves(self.fault.steps), start, end))
            self.fault = next(filter(None, shorter), self.fault)
            end = min(start, len(_moves(self.fault.steps)))

    def _replay(self, moves: list[_Move]) -> Fault | None:
        fault, game, kept = self.fault, self.harness.new_game(), list[ck.Step]()
        is_law = fault.breach.code == "broken-law"
        player, last = Player(Referee(self.harness, game), is_thorough=is_law, checks_laws=is_law), None
        for move in moves:
            self.spent += effort_of(game)
            if not (breach := player.play(move)):
                kept, last = [*kept, *move], player.last_result
            elif breach.code != "failed-example":
                return fault.found_again(breach, [*kept, *move])
            elif player.last_result and player.last_result["status"] == "done":  # with dice or answers left over
                game.undo()
        self.spent += _JUDGING * effort_of(game) * bool(fault.judge)
        return fault.found_again(fault.judge(game, last), kept) if fault.judge else None
