"""Faults planted in copies of the skirmish are found by its properties alone, with the default number of games.

The games around one action do not depend on those around another. So each case plays only the action that shows its
fault, which is exactly that part of a whole `ruledsl test`.
"""

import re

import pytest
from attrs import evolve

from ruledsl.disk.files import read
from ruledsl.pipeline import GAMES, compile_source
from ruledsl.testing.games import play_games
from ruledsl.testing.moves import Tally
from tests.support import ROOT

# The action, the text, what replaces it, and the property or law that should break.
FAULTS = {
    "a bunker falls early": (
        "direct fire",
        "reserve 5 hits; hit 6",
        "reserve 4 hits; hit 5",
        "falls with its last hit",
    ),
    "a bunker falls late": ("direct fire", "reserve 5 hits; hit 6", "reserve 6 hits; hit 7", "falls with its last hit"),
    "the sixth hit spares the occupants": (
        "direct fire",
        "hit 6 -> light cover, occupants killed",
        "hit 6 -> light cover, occupants wounded",
        "falls with its last hit",
    ),
    "a mortar damages bunkers": ("direct fire", "| yes   | no     |", "| yes   | yes    |", "only heavy weapons"),
    "a shell hits its target twice": (
        "direct fire",
        "structure that is not target",
        "structure",
        "one shot is one hit",
    ),
    "fragments kill a hair too far": (
        "direct fire",
        'killing range = 1"',
        'killing range = 1.01"',
        "what fragments do",
    ),
    "fragments fall a hair short": (
        "direct fire",
        'fragment range = 3"',
        'fragment range = 2.99"',
        "what fragments do",
    ),
    "a shell on a house harms bystanders": (
        "direct fire",
        "when successful shot if target is a house and target is intact -> nothing",
        "when successful shot if target is a house and target is light cover -> nothing",
        "open is safe|what fragments do",
    ),
    "a lost override": ("direct fire", "rule close burst overrides fragment wounds", "rule close burst", "conflict"),
    "a dead man spots": (
        "indirect fire",
        "object's status < killed",
        "object's status <= killed",
        "indirect fire is spotted",
    ),
    "a throw goes a hair too far": ("throw grenade", 'throwing range = 4"', 'throwing range = 4.01"', "from close by"),
    "grenades harm friends": ("throw grenade", " and whose army is not thrower's army", "", "only enemies nearby"),
    "grenades reach into bunkers": (
        "throw grenade",
        "if bunker protection(victim)",
        "if victim is killed",
        "only enemies nearby",
    ),
    "grenades destroy class 2": ("throw grenade", "victim's class is 1", "victim's class <= 2", "lightest vehicles"),
    "a throw is free": ("throw grenade", "costs 1 attack from thrower's attacks left", "", "one attack a turn"),
    "a dead man drives": ("move", "is this and that is not killed", "is this", "need a driver"),
    "drivers are left behind": ("move", "unit's drivers' position = destination", "", "drivers ride along"),
    "wrecks act": ("observe", "unit is killed or unit is destroyed", "unit is killed", "only the living act"),
    "orders carry a hair too far": ("give order", 'command distance = 12"', 'command distance = 12.01"', "their reach"),
    "stairs lead to the sky": (
        "change floor",
        "<= soldier's shelter's storeys",
        "<= soldier's shelter's storeys + 1",
        "above the roof",
    ),
}


def planted(old, new):
    changed = []

    def load(path):
        source = read(path)
        if old in source.text and not path.endswith(("properties.rules", "cases.rules")):
            changed.append(source.text.count(old))
            return evolve(source, text=source.text.replace(old, new))
        return source

    made, diagnostics = compile_source(load(str(ROOT / "rulebooks/skirmish/skirmish.rules")), load)
    assert made and changed == [1], diagnostics
    return evolve(made, ruleset=evolve(made.ruleset, examples=()))


class Found(BaseException):
    """Ends the search early. It passes through Hypothesis, as an interrupt would."""


def is_found(fault, seed=0):
    action, old, new, wanted = FAULTS[fault]

    class Watch(dict):
        def __setitem__(self, key, found):
            if re.search(wanted, found.breach.message):
                raise Found

    made = planted(old, new)
    try:
        play_games(made.harness, made.ruleset.events[action], Tally(faults=Watch()), GAMES, seed)
    except Found:
        return True
    return False


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    # Another version of Hypothesis draws other games. tests/benchmarks/planted_faults.py has the rate for one seed.
    assert any(is_found(fault, seed) for seed in range(3))
