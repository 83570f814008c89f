"""Stages that are named like words of the language, and variants that meet in one scenario."""

import pytest

from ruledsl import compile_text
from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source
from tests.support import resolver

SHIP = 'ruleset "Clashes"\nkind ship:\n  hull: 0..9 = 0\n'
BASE = f"""{SHIP}
fact in sight: yes or no
fact in range: yes or no
value speed = 1
scenario "Dawn":
  rule fair wind:
    speed += 1
"""


def messages(*variants):
    files = {f"{n}.rules": f'variant "V{n}" of "base.rules"\n{text}\n' for n, text in enumerate(variants)}
    main = 'variant "All" of ' + ", ".join(f'"{name}"' for name in files)
    files["base.rules"] = BASE
    return [each.message for each in compile_source(Source("all.rules", main), lambda at: Source(at, files[at]))[1]]


@pytest.mark.parametrize(
    ("phases", "step", "expected"),
    [
        ("turns, sailing, gunnery", "ship's hull += 1 for 3 turns", [1] * 9 + [0]),
        ("phases, sailing, gunnery", "ship's hull += 1 for 2 phases", [1, 1, 0]),
        ("time, sailing", "repeat 3 times -> ship's hull += 1", [3]),
        ("draw, sailing", "ship's hull += 1 for 2 draws", [1, 1, 1, 0]),
    ],
)
def test_a_phase_does_not_take_over_a_word_of_the_language(phases, step, expected):
    module = resolver(f'{SHIP}turn: {phases}\naction mend (ship: ship):\n  {step}\nscenario "Dawn":\n  place ship\n')
    game, hulls = module.Game.from_scenario(seed=1), []
    game.mend("ship 1")
    for _ in expected:
        hulls.append(game.piece("ship 1").hull)
        game.end_phase()
    assert hulls == expected


def test_two_variants_cannot_both_answer_one_fact_in_a_scenario():
    line = 'extend scenario "Dawn":\n  replace fact {} = {}'
    assert not messages(line.format("in sight", "yes"), line.format("in range", "no"))
    assert messages(line.format("in sight", "yes"), line.format("in sight", "no")) == [
        '"V0" and "V1" both change this.'
    ]


@pytest.mark.parametrize(("change", "speed"), [("remove fair wind", 1), ("replace rule fair wind:\n  speed += 2", 3)])
def test_a_variant_changes_a_rule_of_a_scenario_in_its_place(change, speed):
    rules = compile_text(f'variant "V" of "base.rules"\n{change}\n', files={"base.rules": BASE}).load()
    assert (rules.Game.from_scenario().speed(), rules.Game().speed()) == (speed, 1)


def test_changes_to_a_scenario_and_to_its_rule_meet():
    stronger = "replace rule fair wind:\n  speed += 2"
    assert not messages(stronger, 'extend scenario "Dawn":\n  lasts 2 turns')
    for other in ("remove fair wind", 'replace scenario "Dawn":\n  rule fair wind:\n    speed += 5'):
        assert messages(stronger, other) == messages(other, stronger) == ['"V0" and "V1" both change this.']
    assert messages("remove fair wind\n" + stronger) == ["Its scenario no longer has this."]


def test_a_game_with_no_sides_has_arrivals_and_unit_types():
    module = resolver(
        f"{SHIP}kind boat:\n  ship: ship\nunit type whaler is a ship:\n  2 boats\n"
        'scenario "Dawn":\n  place whaler\n  on turn 2 place ship\n'
    )
    game = module.Game.from_scenario(seed=1)
    game.end_turn()
    assert list(game.pieces) == ["whaler 1", "boat 1", "boat 2", "ship 1"]


@pytest.mark.parametrize("name", ["each of", "each of them"])
def test_a_limit_is_still_counted_for_an_argument_that_is_named_like_a_set(name):
    module = resolver(f"{SHIP}action mend ({name}: ship):\n  once per turn for {name}\n")
    game = module.Game()
    first, second = (game.add(module.Ship(each)) for each in "ab")
    assert [game.mend(each).status for each in (first, second, first)] == ["done", "done", "refused"]
