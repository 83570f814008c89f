"""All that a host can do besides acting holds on generated games, and on the shipped ones."""

from random import Random

import pytest
from jsonschema import Draft202012Validator

from ruledsl.python.loading import load
from tests.oracle import positions
from tests.oracle.comparison import Tally
from tests.oracle.effort import SEED, batch, scaled
from tests.oracle.hosting import HostedMatch, through_json
from tests.support import rulebook


def play(made, seed, tally, games):
    module = load(made.resolver)
    for game in range(games):
        random = Random(f"{SEED} {seed} {game}")
        match = HostedMatch(made.ruleset, module, positions.position(random, made.ruleset), random, tally, patience=5)
        match.play(10)
    schema = through_json(module.Game.schema())
    Draft202012Validator(schema | {"anyOf": [{"$ref": "#/$defs/log"}]}).validate(through_json(match.last_log))


def test_generated_games():
    tally = Tally()
    for number, made in enumerate(batch(scaled(8))):
        try:
            play(made, number, tally, 2)
        except Exception as error:
            error.add_note(f"The ruleset:\n{made.source.text}")
            raise
    print(dict(tally.outcomes))
    reached = {"check: allowed", "check: refused", "legal: some", "legal: none", "read", "edit", "copy", "replayed"}
    assert reached <= set(+tally.outcomes)


@pytest.mark.parametrize("name", ["skirmish", "hex_entry", "napoleonic"])
def test_shipped_rulebooks(name):
    tally = Tally()
    play(rulebook(name), name, tally, scaled(3))
    assert tally.outcomes["replayed"] and tally.outcomes["check: refused"]
