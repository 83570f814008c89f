"""Plays a scenario to its end, with a random player in each seat.

A second game takes each action again as the step of an example. The properties and laws are checked there, so the steps
that lead to a fault are known to reproduce it.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from attrs import Factory, define, frozen

from ruledsl.english import counted, listed
from ruledsl.model import examples as ck
from ruledsl.model.scenarios import Scenario
from ruledsl.testing.examples import Player
from ruledsl.testing.harness import Game, Harness
from ruledsl.testing.journal import Log, beginning_of, steps_of
from ruledsl.testing.locks import Locks
from ruledsl.testing.moves import Fault, Tally
from ruledsl.testing.random_player import random_option
from ruledsl.testing.referee import Breach, Referee, broken_law
from ruledsl.testing.runs import Plain
from ruledsl.testing.steps import StepCounter, effort_of

_EFFORT_PER_GAME = 100  # of those that are asked for. A long game uses up the share of several.
_SURE_SHARE = 15  # one in so many is played, whatever it takes
_PATIENCE = 6_000  # the effort after which a game is left unfinished
_LEISURE = 0.6  # the part of that after which players end each phase as soon as they may
_FIRST_LOOK = 100  # the effort after which a game that goes on is first searched for a trap
_OPEN_TURNS = 20  # the turns among which the leisure is shared, if the scenario has no length
_TRIALS = 50
_LAWS_EVERY, _THOROUGH_EVERY = 7, 49  # moves
_HASTE = (0.02, 0.1, 0.02, 0.3)  # the chance of ending a phase while there is more to do, in one game after another


@frozen
class Outcomes:
    """How the games of a scenario ended. `wins` goes by the names of the winners. Those that `failed` met a fault."""

    title: str
    games: int
    wins: dict[str, int]
    draws: int
    failed: int
    unfinished: int

    @property
    def summary(self) -> str:
        parts = [(count, f"won by {name}") for name, count in self.wins.items()]
        parts += [(self.draws, "drawn"), (self.failed, "stopped by a fault"), (self.unfinished, "left unfinished")]
        endings = ", ".join(f"{count} {how}" for count, how in parts if count)
        return f'"{self.title}": {counted(self.games, "whole game")}, {endings}.'


def play_scenario(
    harness: Harness,
    scenario: Scenario,
    tally: Tally,
    games: int,
    seed: int,
    progress: Callable[[str], None],
    patience: int = _PATIENCE,
) -> Outcomes:
    """Plays `games` games if they are short, and fewer if they are long."""
    random, locks, played, spent = Random(seed), Locks(harness), list[_Playthrough](), 0
    can_end = bool(scenario.length) or locks.can_be_won(scenario)
    while len(played) < games and (spent < games * _EFFORT_PER_GAME or len(played) * _SURE_SHARE < games):
        report = partial(progress, f'"{scenario.title}", game {len(played) + 1}')
        played.append(_Playthrough(locks, scenario, tally, random, _HASTE[len(played) % len(_HASTE)], patience))
        played[-1].play(report, can_end=can_end)
        spent += played[-1].spent
    ended = [each.winners for each in played if each.winners is not None]
    wins = Counter(listed(sorted(winners)) for winners in ended if winners)
    failed = sum(each.has_failed for each in played)
    draws, unfinished = len(ended) - wins.total(), len(played) - len(ended) - failed
    return Outcomes(scenario.title, len(played), dict(wins.most_common()), draws, failed, unfinished)


def _asking(harness: Harness, fact: str, game: Game, last: Plain | None) -> Breach | None:
    asked = (step["question"] for step in last["steps"] if step["step"] == "answer") if last else ()
    if not any(each["kind"] == "fact" and each["name"] == fact for each in asked):
        return None
    message = (
        f"The scenario `{game._scenario()}` leaves `{fact}` to be asked: a player must answer it, and is believed."
    )
    hint = f"For play without a table, give the scenario a formula: `replace fact {fact} = ...`."
    return Breach("asked-fact", fact, message, hint, harness.ruleset.places.get(fact))


@define
class _Playthrough:
    """`winners` is None unless the game has come to its end."""

    locks: Locks
    scenario: Scenario
    tally: Tally
    random: Random
    haste: float
    patience: int
    spent: int = 0
    winners: tuple[str, ...] | None = None
    has_failed: bool = False
    _steps: list[ck.Step] = Factory(list)
    _journal: list[Log] = Factory(list)
    _moves: int = 0

    def play(self, progress: Callable[[], None], *, can_end: bool) -> None:
        harness = self.locks.harness
        umpire = Player(Referee(harness, harness.new_game(), self.tally.fired), steps=StepCounter(sys.maxsize))
        try:
            fault = self._play(umpire, progress, can_end=can_end)
        except Breach as breach:
            fault = Fault(breach, tuple(self._steps), self.scenario.map)
        self.tally.fired |= umpire.referee.game.consulted_rules()
        if fault:
            self.has_failed = True
            self.tally.record(fault)

    def _play(self, umpire: Player, progress: Callable[[], None], *, can_end: bool) -> Fault | None:
        module, scenario, again = self.locks.harness.module, self.scenario, umpire.referee.game
        journaled: Any = type("_TestGame", (module._TestGame,), {"journal": self._journal})
        try:
            game = journaled._from_scenario(scenario.title, self.random.getrandbits(32), False)
            self._catch_up(umpire)
            effort = _FIRST_LOOK
            while self._decide(game, umpire, progress, min(effort, self.patience)):
                if not can_end:
                    breach = self.locks.endless(scenario, "it has no length, and no rule says who wins")
                    return Fault(breach, tuple(self._steps[:1]), scenario.map)
                if (fault := self._trapped(again)) or self.spent >= self.patience:
                    return fault
                effort *= 4
        except module.RuleError as error:
            self._catch_up(umpire)  # it meets the error too, unless that was in listing a player's options
            raise umpire.referee.rule_error(error) from None
        if game._hold or not game.over:
            breach = self.locks.no_option(self.locks.refusals(again))
            return self._trapped(again) or Fault(breach, tuple(self._steps), scenario.map)
        if _position(game) != _position(again):
            raise broken_law("A game went differently at its seats than for an umpire.")
        self.winners = tuple(game.winners)
        return None

    def _trapped(self, game: Game) -> Fault | None:
        """The search for a proof takes no more trials than the game has had moves, but for a few."""
        return self.locks.fault_at(game, self._steps, self.scenario.map, self._moves + _TRIALS)

    def _decide(self, game: Game, umpire: Player, progress: Callable[[], None], effort: int) -> bool:
        """Plays until the `effort` is spent. False if the game is over first, or if nobody has an option."""
        harness, random = self.locks.harness, self.random
        phases = len(list(game._SCHEDULE.whole.paths())) * len(game._players())
        leisure, tick, since = self.patience * _LEISURE, None, 0
        share = 2 * leisure / (self.scenario.length or _OPEN_TURNS) / phases
        while game._hold or not game.over:
            if self.spent >= effort:
                return True
            progress()
            if tick != game._state["tick"]:
                tick, since = game._state["tick"], self.spent
            waiting = game._waiting()
            seats = (harness.module._Seat(game, each) for each in random.sample(waiting, len(waiting)))
            if not (found := next(((seat, options) for seat in seats if (options := seat.options())), None)):
                return False
            is_hurried = self.spent > leisure or self.spent - since > share
            reply = found[0].choose(random_option(found[1], random, 0.5 if is_hurried else self.haste))
            self.spent += effort_of(game) * max(1, len(self._journal))
            self._catch_up(umpire)
            if reply["status"] == "error":
                raise broken_law("A seat could not take an option that it had offered.")
        return False

    def _catch_up(self, umpire: Player) -> None:
        harness, game = self.locks.harness, umpire.referee.game
        while self._journal:
            log = self._journal.pop(0)
            steps = (
                steps_of(harness, game, log) if self._steps else [beginning_of(harness, game, self.scenario.title, log)]
            )
            self._steps += steps
            self._moves += 1
            umpire.checks_laws, umpire.is_thorough = not self._moves % _LAWS_EVERY, self._moves % _THOROUGH_EVERY == 7
            umpire.played.clear()
            if (breach := umpire.play(steps)) and breach.code == "failed-example":
                raise broken_law(f"An umpire could not repeat what was done at a seat: {breach.message}")
            if breach:
                raise breach
            self.tally.done += 1
            for fact in (entry[1].name for entry in log if entry[0] == "answer" and entry[1].kind == "fact"):
                judge = partial(_asking, harness, fact)
                if asked := judge(game, umpire.last_result):
                    self.tally.record(Fault(asked, tuple(self._steps), self.scenario.map, judge))


def _position(game: Game) -> Plain:
    return {part: saved for part, saved in game.to_dict().items() if part not in ("dice", "finished")}
