"""A rule's number may end in a letter, and several rules may share it."""

import re
from pathlib import Path

import pytest

from tests.support import resolver

RULES = """\
ruleset "Hooks"
kind sailor:
  hooks: 0..2 = 0
  aboard: yes or no = yes
passage "Grappling": grapple
  number "1.10"
  part: no hooks, no return
action grapple (sailor: sailor):
  sailor aboard
rule no hooks:
  forbid grapple if sailor's hooks is 0
rule no return:
  forbid grapple if sailor is aboard
example "Alone":
  given Tom: sailor
"""


def test_the_resolver_cites_each_rule_that_shares_a_number():
    rules = resolver(RULES)
    game = rules.Game(seed=1)
    reasons = game.check(game.grapple, game.add(rules.Sailor("Tom"))).reasons
    assert [(each.rule, each.number) for each in reasons] == [("no hooks", "1.10a"), ("no return", "1.10a")]


def test_play_cites_it(command):
    Path("hooks.rules").write_text(RULES, encoding="utf-8")
    _, said = command("play", "hooks.rules", "--example", "alone", input="grapple Tom\n")
    assert said.count("1.10a") == 2


@pytest.mark.parametrize(
    ("asked", "printed"),
    [
        ("1.10a", ["1.10a No hooks", "1.10a No return"]),
        ("1.10", ["1.10 Grapple", "1.10a No hooks", "1.10a No return"]),
        ("no return", ["1.10a No return"]),
    ],
)
def test_play_prints_every_rule_of_a_number(command, asked, printed):
    Path("hooks.rules").write_text(RULES, encoding="utf-8")
    _, said = command("play", "hooks.rules", input=f"rule {asked}\n")
    assert re.findall(r"(?m)^(1\.\w+ [\w ]+)\.", said) == printed
