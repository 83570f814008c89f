"""Plays the examples, and a few random games, to answer the questions that the solver left open."""

from __future__ import annotations

from functools import partial
from random import Random

from attrs import evolve

from ruledsl.analysis.check.context import Context
from ruledsl.model.ruleset import Event
from ruledsl.testing.corpus import Corpus
from ruledsl.testing.examples import Player
from ruledsl.testing.focus import focus_on
from ruledsl.testing.games import Search
from ruledsl.testing.referee import Referee

_GAMES = 3  # in a round
_ROUNDS = 4  # the most around one action
_ALL_ROUNDS = 16  # shared among the actions, of which each gets at least one


def search_by_play(context: Context) -> None:
    def is_wanted(action: Event) -> bool:
        return any(action.name in question.actions for question in context.open_questions())

    for example in context.ruleset.examples:
        if context.open_questions():
            harness = evolve(context.harness.on(example.map), examples_only=True)
            Player(Referee(harness, harness.new_game(), context.tally.fired)).play(example.steps)
    actions = [action for action in context.actions.values() if is_wanted(action)]
    for number, action in enumerate(actions, 1):
        random, harness = Random(0), context.harness
        progress = partial(context.progress, f"playing {action.name} ({number} of {len(actions)})")
        search = Search(harness, focus_on(harness.ruleset, action), Corpus(context.tally, random), progress)
        search.seed_from_examples()
        for _ in range(max(1, min(_ROUNDS, _ALL_ROUNDS // len(actions)))):
            if is_wanted(action):
                for _ in range(_GAMES):
                    search.play_game(random.randrange)
                search.vary(_GAMES)
    for fault in list(context.tally.faults.values()):
        context.report(fault)
