"""What a dash gives, and what `reset each` goes back to."""

import pytest

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load
from tests.support import resolver

DASHES = ["-", "--", "---", "- -", *"‐‑‒–—―−－﹣﹘⸺─"]
PROFILES = """\
ruleset "Profiles"
abstract kind unit:
  move: optional length = 6"
  traits: any of brave, slow = brave
  flying: yes or no
  armour: one of none, light = none
profiles of unit:
  |        | move | traits | flying | armour |
  | bunker | {0}  | {0}    | {0}    | {0}    |
  | scout  |      |        |        |        |
table harm by score: optional 0..3
  | ..3 | {0} |
  | 4.. | 2   |
"""


@pytest.mark.parametrize("dash", DASHES)
def test_a_dash_is_none_and_a_blank_is_the_default(dash):
    rules = resolver(PROFILES.format(dash))
    bunker, scout = rules.Bunker("bunker"), rules.Scout("scout")
    assert (bunker.move, bunker.traits, bunker.flying, bunker.armour) == (None, (), False, "none")
    assert (scout.move, scout.traits) == (6, ("brave",))
    assert [rules.Game().harm(score) for score in (3, 4)] == [None, 2]


def test_a_variant_keeps_the_dashes_of_its_base_and_writes_its_own():
    variant = """\
variant "Faster" of "base.rules"
replace attribute unit's move = 8"
replace attribute bunker's flying = yes
replace cells of harm:
  | 4.. | — |
"""
    made, _ = compile_source(Source("faster.rules", variant), lambda path: Source(path, PROFILES.format("-")))
    rules = load(made.resolver)
    assert (rules.Bunker("bunker").move, rules.Scout("scout").move, rules.Game().harm(4)) == (None, 8, None)


@pytest.mark.parametrize("period", ["turn", "phase", "side's turn"])
@pytest.mark.parametrize(
    ("type", "other", "default"),
    [
        ("yes or no", True, False),
        ("optional 0..3", 2, None),
        ("optional 1..", 2, None),
        ("optional length", 2, None),
        ("optional one of line, column", "column", None),
        ("any of brave, slow", ("slow",), ()),
        ("fresh < spent", "spent", "fresh"),
        ("one of line, column = column", "line", "column"),
    ],
)
def test_a_reset_goes_back_to_the_default_of_its_type(type, other, default, period):
    rules = resolver(f'ruleset "R"\nsides: red, blue\nturn: move\nkind unit:\n  mark: {type}, reset each {period}\n')
    game = rules.Game()
    unit = game.add(rules.Unit("unit", mark=other))
    assert unit.mark == other
    game.end_turn()
    assert unit.mark == default


def test_each_profile_may_bring_the_default_of_a_reset():
    rules = resolver("""\
        ruleset "R"
        abstract kind unit:
          shots: 0..3, reset each turn
        profiles of unit:
          |        | shots |
          | gunner | 3     |
          | cook   | 1     |
        """)
    game = rules.Game()
    units = [game.add(rules.Gunner("gunner", shots=0)), game.add(rules.Cook("cook", shots=0))]
    game.end_turn()
    assert [each.shots for each in units] == [3, 1]
