"""Plays games that Hypothesis generates."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from random import Random

import hypothesis
from attrs import frozen
from hypothesis import strategies

from ruledsl.model import examples as ck
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event
from ruledsl.testing.corpus import Corpus
from ruledsl.testing.examples import Player
from ruledsl.testing.focus import Focus, focus_on
from ruledsl.testing.harness import Game, Harness, kinds_in
from ruledsl.testing.moves import Mover, Tally
from ruledsl.testing.positions import Position, draw_position, position_of
from ruledsl.testing.referee import Referee
from ruledsl.testing.strategies import Drawer, NoSuchPiece, hypothesis_source

MOVES = 12
_MAX_MUTATIONS = 100  # for each game
_TURNS_AHEAD = 3  # the most turns that are ended to let temporary changes expire
_LOADED_MUTATIONS = 6  # further mutations for each game, with loaded dice


def play_games(
    harness: Harness, action: Event, tally: Tally, games: int, seed: int, progress: Callable[[], None] = lambda: None
) -> None:
    """Plays games that start with `action` and keep returning to it. Then mutates their openings, and the positions in
    which the examples take the action. `progress` is called often."""
    search = Search(harness, focus_on(harness.ruleset, action), Corpus(tally, Random(seed)), progress)

    # A fault is recorded, not raised, so that one run finds them all. It is then shrunk as a list of steps: each move
    # depends on the results of earlier ones, which makes Hypothesis's own shrinking slow and poor.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=games,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(strategies.data())
    def run(data: strategies.DataObject) -> None:
        search.play_game(hypothesis_source(data.draw))

    run()
    search.seed_from_examples()
    search.vary(games)


@frozen
class Search:
    """Generates and plays the games around one action."""

    harness: Harness
    focus: Focus
    corners: Corpus
    progress: Callable[[], None]

    def play_game(self, below: Callable[[int], int]) -> None:
        self.progress()
        tally = self.corners.tally
        drawer = Drawer(below, self.harness.ruleset, self.focus)
        drawer.choose_setting()
        position = draw_position(self.harness, drawer)
        tally.games += 1
        tally.without_position += position is None
        if position:
            _play(position, tally, self.corners)

    def seed_from_examples(self) -> None:
        """Adds as openings the positions in which the examples take the action."""
        harness, name = self.harness, self.focus.action.name

        def from_example(game: Game, step: ck.Do) -> None:
            if step.action == name:
                drawer = Drawer(self.corners.random.randrange, harness.ruleset, self.focus)
                position = position_of(harness, drawer, game)
                if not position.cleared and not position.broken(position.settings):
                    self.corners.try_opening(position, tuple(each.value for each in step.arguments))

        for example in harness.ruleset.examples:
            if any(isinstance(step, ck.Do) and step.action == name for step in example.steps):
                Player(Referee(harness, harness.on(example.map).new_game()), from_example).play(example.steps)

    def vary(self, games: int) -> None:
        """Mutates the openings, in proportion to `games`: first with fair dice, and then with loaded ones."""
        corners = self.corners
        fair = games * min(2 * self.focus.tests, _MAX_MUTATIONS)
        for number in range(fair + games * _LOADED_MUTATIONS):
            corners.is_loaded = number >= fair
            if corners.has_rolled or not corners.is_loaded:
                self.progress()
                corners.vary()
        corners.is_loaded = False


def _play(position: Position, tally: Tally, corners: Corpus) -> None:
    drawer, actions = position.drawer, position.harness.ruleset.actions
    # Small draws only: Hypothesis seeds large ones with constants from whichever modules happen to be loaded.
    dice = drawer.below(100) * 100 + drawer.below(100)
    referee = Referee(position.harness, position.game(position.settings, dice), tally.fired)
    mover = Mover(referee, drawer, tally)
    clock = [action for action in actions if action.name in (END_TURN, END_PHASE)]
    partner, start = drawer.one_of(actions), referee.game.to_dict()
    with mover.recording_faults(position.steps):
        for move in range(MOVES):
            action = drawer.focus.action
            if move and drawer.one_in(2):
                action = drawer.one_of(drawer.one_of(([partner], clock, clock, actions)))
            drawer.pieces = kinds_in(referee.game)
            with suppress(NoSuchPiece):
                arguments = mover.drawn(action)
                result = mover.move(action, arguments, referee.game.to_dict())
                if not move:
                    corners.record_opening(position, arguments, result)
                if result["status"] == "done" and action not in clock:
                    _expire_timers(position, mover)
        referee.check_determinism(start, mover.requests)


def _expire_timers(position: Position, mover: Mover) -> None:
    """Lets the temporary changes expire in a copy of the game. In the game itself, later moves would usually mask the
    effects of their expiry."""
    if not mover.referee.game.has_timers():
        return
    game = mover.referee.game.copy()
    ahead = Mover(Referee(position.harness, game, mover.tally.fired), mover.drawer, mover.tally, list(mover.steps))
    with ahead.recording_faults(position.steps):
        for _ in range(_TURNS_AHEAD):
            if game.has_timers():
                ahead.move(position.harness.ruleset.events[END_TURN], ())
