from random import Random

import pytest

from ruledsl.play.completion import completions
from ruledsl.play.dialogue import Dialogue
from ruledsl.play.umpire import COMMANDS, Umpire
from ruledsl.python.loading import load
from tests.cli.test_play import RAID
from tests.support import compiled
from tests.test_docs import PAGES


@pytest.fixture(scope="module")
def umpire():
    made = compiled(RAID)
    module = load(made.resolver)
    game = module.Game.from_dict({"pieces": {id: {"kind": "boat", "side": "red"} for id in ("old crow", "owl")}})
    return Umpire(Dialogue(None, made.ruleset, module, game, False, Random()), made.citations, None, None)


@pytest.mark.parametrize(
    ("typed", "endings"),
    [
        ("sh", ["ow", "oot", "are"]),
        ("end t", ["urn"]),
        ("/sh", ["ow"]),
        ("shoot o", ["ld crow", "wl"]),
        ("Shoot owl, old c", ["row"]),
        ("shoot(owl, ", ["old crow", "owl"]),
        ("shoot owl, owl, ", []),
        ("check shoot ow", ["l"]),
        ("read worth ow", ["l"]),
        ("view b", ["lue"]),
        ("rule f", ["og"]),
        ("set ow", ["l's "]),
        ("set owl's h", ["ull = "]),
        ("set owl's hull = 2, side = b", ["lue"]),
        ("add gull: b", ["oat"]),
        ("add gull: boat with cargo = si", ["lk"]),
    ],
)
def test_what_is_offered(umpire, typed, endings):
    found = [each[len(typed) :] for each in completions(umpire, typed) if each.lower().startswith(typed.lower())]
    assert found == endings


def test_every_command_is_in_the_docs():
    assert [name for name in COMMANDS if f"`{name}" not in PAGES["play.md"].read_text(encoding="utf-8")] == []
