"""A small game that uses most forms at once, and a variant of it."""

from fractions import Fraction
from pathlib import Path

import pytest

from ruledsl.python.loading import load
from tests.support import compiled


def game_file(name):
    path = Path(__file__).with_name("data") / f"{name}.rules"
    return compiled(path.read_text(encoding="utf-8"), path)


def test_the_game_passes_with_every_rule_fired():
    verdict = game_file("crossing").test(games=10)
    assert (verdict.findings, verdict.never_fired) == ((), ())


def test_the_variant_passes():
    verdict = game_file("old_hands").test(games=5)
    assert (verdict.examples, verdict.findings) == (1, ())


@pytest.mark.parametrize(
    ("name", "after_three_hits", "hurry", "cast", "numbers"),
    [("crossing", "standing", "refused", "refused", 0), ("old_hands", "rubble", "done", "done", 4)],
)
def test_the_variant_changes_play(name, after_three_hits, hurry, cast, numbers):
    rules = load(game_file(name).resolver)
    game = rules.Game()
    clan, tower = game.add(rules.Clan("clan")), game.add(rules.Tower("tower"))
    veterans = game.add(rules.Band("veterans", clan=clan, position=(0, 0), traits=("seasoned",)))
    levy = game.add(rules.Band("levy", clan=clan, position=(9, 9)))

    game.hit(tower, 3)
    assert tower.state == after_three_hits

    game.end_phase()
    assert game.hurry_on(levy).status == hurry  # not in file

    game.end_phase()
    assert game.sling_firepot(veterans, (Fraction(1500, 254), 0)).status == cast  # exactly 15 cm

    game.end_turn()
    game.trade_arrows(levy, veterans, dice=[4, 4, 4, 4, 2, 2, 2, 2], answers=lambda question: "stand")
    assert veterans.numbers == numbers
