"""What the pausable rules call in place of dice. It takes one branch at each reading, and records the others."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from ruledsl.odds.budget import RUN, Budget
from ruledsl.odds.dice.chances import Chances
from ruledsl.odds.dice.pools import COMPARISONS, Pool, Reading, Step
from ruledsl.odds.runner import Runner
from ruledsl.odds.spreads import Spread, evenly
from ruledsl.runtime.control import _MAX_DEPTH
from ruledsl.runtime.dice import _MAX_DICE

T = TypeVar("T")
Seen = tuple[tuple[Reading, int], ...]
Script = tuple[Any, ...]


class CutOff(Exception):
    """This path belongs to the remainder."""


class DiceTable:
    """During a run, `taken` has the branches so far, `chance` their numerator and denominator, and `others` the
    scripts that lead to the branches passed over. `wanted` is a reading that the run has paused for."""

    def __init__(self, runner: Runner, depth: int, budget: Budget) -> None:
        self._game, self._error, self._budget = runner.game, runner.module.RuleError, budget
        self._chances = Chances(depth, budget)
        self._shared: dict[object, object] = {}
        self.begin((), (), 0, ())

    def begin(self, script: Script, seen: Seen, throws: int, chain: tuple[str, ...]) -> None:
        """`throws` is the highest number of any throw that is still in use, and `chain` the events that can loop."""
        self._script, self.seen, self._throws, self.chain = script, seen, throws, chain
        self.taken: Script = ()
        self.chance = 1, 1
        self.others: list[Script] = []
        self.wanted: Reading | None = None

    # Dice

    def throw(self, faces: Sequence[int], size: int, rule: str) -> Pool:
        if size > _MAX_DICE:
            raise self._too_many_dice(rule)
        self._throws += 1
        return Pool(self._throws, faces, max(size, 0))

    def handle(
        self, pool: Pool, handling: str, selector: str, operand: Any, once: bool, rule: str, most: int | None = None
    ) -> Pool:
        if handling == "modify":
            return pool._replace(modifier=pool.modifier + operand)
        rolls = handling in ("reroll", "explode")
        self._throws += rolls
        operand = operand - pool.modifier if selector in COMPARISONS else operand
        step = Step(handling, selector, operand, once, self._throws * rolls, most)
        if rolls and not once and all(map(step.matches, pool.faces)):
            if self.read("count", pool, "any"):
                raise self._too_many_dice(rule)
            return pool
        return pool._replace(steps=(*pool.steps, step))

    def _too_many_dice(self, rule: str) -> Exception:
        error: Exception = self._error("cascade", (rule,), f"{rule!r} rolls more than {_MAX_DICE:,} dice in one action")
        return error

    def want(self, *reading: Any) -> None:
        self.wanted = Reading.of(*reading)

    def read(self, *parts: Any) -> int:
        reading = Reading.of(*parts)
        value = self._branch(self.spread(reading))
        self.note(reading, value)
        return value

    def spread(self, reading: Reading) -> Spread[int]:
        for earlier, value in self.seen:
            if earlier == reading:
                return Spread({value: 1}, 1)
        return self._chances.given(relevant_to(self.seen, reading.pools), reading)

    def note(self, reading: Reading, value: int) -> None:
        if (reading, value) not in self.seen:
            self.seen += ((reading, value),)

    def draw(self, among: Sequence[T], rule: str) -> T:
        return self._branch(evenly(among))

    def _branch(self, spread: Spread[T]) -> T:
        if spread.is_certain():
            return next(iter(spread.weights))
        if not spread.weights:
            raise CutOff
        branch: T
        if len(self.taken) < len(self._script):
            branch = self._script[len(self.taken)]
        else:
            branch, *passed = spread.weights
            self._budget.spend(RUN * len(passed))
            self.others += [(*self.taken, each) for each in passed]
        self.taken += (branch,)
        self.chance = self.chance[0] * spread.weights[branch], self.chance[1] * spread.whole
        return branch

    # The halves of the resolver's `with` blocks, between which a run can pause

    def hold(self) -> bool:
        if self._game._held is not None:
            return False
        self._game._held, self._game._later = {}, ([], [], [])
        return True

    def release(self, is_outermost: bool) -> None:
        if is_outermost:
            game = self._game
            held, later, game._held, game._later = game._held, game._later, None, ()
            with game._simultaneously():
                game._held.update(held)
                for deferred, steps in zip(game._later, later, strict=True):
                    deferred += steps

    def enter_event(self, event: str) -> None:
        if len(self.chain) >= _MAX_DEPTH and event in self.chain:
            raise CutOff
        self.chain += (event,)

    def leave_event(self, _: None) -> None:
        self.chain = self.chain[:-1]

    def giving(self, rest: Any, value: object) -> Any:
        """The continuation, with one more value for its first block."""
        return rest[0], (*rest[1], value), rest[2]

    def tail(self, items: Sequence[T]) -> Sequence[T]:
        return items[1:]

    def shared(self, piece: Any) -> object:
        """The first piece that was made with this id and these attributes."""
        return self._shared.setdefault((type(piece), *vars(piece).values()), piece)


def relevant_to(seen: Seen, pools: Iterable[Pool]) -> Seen:
    """What has been seen of `pools`, and of any dice that they have been paired with."""
    if not seen:
        return seen
    throws, count = {pool.throw for pool in pools}, 0
    pairs = [(each.pool.throw, each.other.throw) for each, _ in seen if each.category == "pairs"]
    while count < (count := len(throws)):
        throws.update(throw for pair in pairs if not throws.isdisjoint(pair) for throw in pair)
    return tuple([each for each in seen if each[0].pool.throw in throws])
