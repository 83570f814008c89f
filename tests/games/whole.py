"""What the tests of the whole board games share."""

import random

from ruledsl.python.loading import load
from ruledsl.testing.examples import run_example
from tests.support import rulebook


def new_game(name, scenario, seed):
    return load(rulebook(name).resolver).Game.from_scenario(scenario, seed=seed)


def rules_shown_by(name, titles):
    """Runs examples, which must pass, and gives the names of what they used."""
    book, fired = rulebook(name), set()
    examples = {example.title: example for example in book.ruleset.examples}
    assert [run_example(book.harness, examples[title], fired).failure for title in titles] == [None] * len(titles)
    return fired


def random_play(game, seed):
    """Plays to the end through the seats, and yields before each decision. No option may be refused or a dead end."""
    chance = random.Random(seed)
    for _ in range(600):
        if game.over:
            return
        seat = game.seat(chance.choice(game.waiting))
        option = chance.choice(seat.options())
        assert option.step != "back"
        yield option
        assert seat.choose(option)["status"] == "done"
    raise AssertionError("The game does not end.")


def replays(game):
    return type(game).replay(game.log()).to_dict() == game.to_dict()
