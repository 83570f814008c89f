"""An explanation says why, in short, and the steps have the workings."""

import re

import pytest

from tests.support import resolver

RAID = """
ruleset "Raid"
sides: red, blue
measure coin
kind band:
  side: side
  nerve: 2..12 = 7
  aim: 2..6 = 4
  men: 0..30 = 10
  purse: coins = 0
  dug in: yes or no
  shaken: yes or no
  spent: yes or no = no, reset each turn
table bounty by score: coins
  | ..3 | 1 coin  |
  | 4.. | 5 coins |
table toll by score
  | 2..12 | 0 |
value score to hit (band: band, target: band): 2..6 = band's aim
  says "the score that {band} needs to hit {target}"
rule trenches:
  score to hit += 2 if target is dug in
rule panic:
  score to hit += 1 if band is shaken
event wound (band: band):
  band's men -= 1
action volley (band: band, target: band):
  says "{band} fires a volley at {target}"
  band spent
  repeat band's men + toll(band's nerve) times:
    roll shots = (2) d6
    repeat count(shots >= score to hit(band, target)) times -> wound(target)
action rally (band: band, penalty: 0..3):
  roll test = 2d6
  let total = test + penalty
  band's nerve -= 1
  if band's nerve < total -> band shaken
action loot (band: band):
  roll luck = d6
  band's purse += bounty(luck + 1)
action pay (band: band):
  band's purse += (band's men / 4 rounded up) * 1 coin
action alarm:
  (every band) shaken
"""


def position(source=RAID, **bands):
    pieces = {"a": {"side": "red"}, "b": {"side": "blue"}, "c": {"side": "blue"}}
    records = {id: {"kind": "band", **own, **bands.get(id, {})} for id, own in pieces.items()}
    return resolver(source).Game.from_dict({"pieces": records}, seed=1)


def steps(result, sort):
    return [step for step in result.to_dict()["steps"] if step["step"] == sort]


def uncited(result):
    return [re.sub(r" \(\d[^)]*\)", "", line) for line in result.explain().splitlines()]


def test_like_rolls_are_pooled_and_changes_are_netted():
    dice = [1, 2, 3, 4, 5, 6] * 3 + [6, 1]
    hits = sum(die >= 4 for die in dice)
    result = position().volley("a", "b", dice=dice)
    assert uncited(result) == [
        "a fires a volley at b.",
        "a is now spent.",
        f"Rolled 20 × d6: {hits} showing at least 4.",
        f"b's men go from 10 to {10 - hits}.",
    ]
    assert len(steps(result, "roll")) == 10 and len(steps(result, "event")) == 1 + hits
    assert sum(test["count"] for roll in steps(result, "roll") for test in roll["tests"]) == hits


def test_a_score_is_told_with_its_modifiers_and_its_limit():
    result = position(a={"men": 1, "shaken": True}, b={"dug in": True}).volley("a", "b", dice=[5, 6])
    assert uncited(result)[2:4] == [
        "The score that a needs to hit b is 6: 4, plus 2, plus 1, but at most 6.",
        "Rolled 2 × d6: 5, 6; 1 showing at least 6.",
    ]
    (score,) = (each for each in steps(result, "value") if each["value"] == "score to hit")
    terms = [(each["rule"], each["operator"], each["amount"]) for each in score["terms"]]
    assert (score["base"], terms) == (4, [("trenches", "+", 2), ("panic", "+", 1), ("score to hit", "at most", 6)])


@pytest.mark.parametrize(("dice", "relation"), [([2, 2], "at most"), ([2, 3], "more than")])
def test_a_roll_is_told_against_the_number_that_it_met_then(dice, relation):
    result = position().rally("a", 2, dice=dice)
    total = sum(dice) + 2
    assert f"{sum(dice)} + 2 = {total}, which is {relation} 6 (nerve)." in result.explain()
    ((test,),) = (each["tests"] for each in steps(result, "roll"))
    assert test == {
        "roll": {
            "amount": total,
            "operator": "+",
            "of": [{"amount": sum(dice), "dice": "test"}, {"amount": 2, "name": "penalty"}],
        },
        "operator": ">",
        "against": {"amount": 6, "attribute": "nerve", "piece": "a"},
        "holds": total > 6,
    }


def test_only_a_table_that_dice_lead_into_is_told():
    game = position(a={"men": 1})
    assert "3 + 1 = 4. The bounty for 4 is 5 coins." in uncited(game.loot("a", dice=[3]))
    volley = game.volley("a", "b", dice=[1, 1])
    assert "toll" not in volley.explain().lower() and steps(volley, "value")[0]["value"] == "toll"


def test_a_change_is_told_with_its_sum():
    result = position().pay("a")
    assert "10 (men) ÷ 4, rounded up" in result.explain() and steps(result, "change")[0]["sum"]["amount"] == "3 coins"


def test_pieces_that_change_alike_share_a_line_and_a_reset_is_left_out():
    game = position(a={"spent": True})
    assert uncited(game.alarm())[1:] == ["a is now shaken. Likewise for b, c."]
    ended = game.end_turn()
    assert "spent" not in ended.explain() and [each.attribute for each in ended.effects] == ["spent"]


@pytest.mark.parametrize("secret", ["dug in", "aim"])
def test_a_score_that_rests_on_a_secret_reaches_nobody_who_may_not_know_it(secret):
    source = RAID.replace('fires a volley at {target}"', 'fires a volley at {target}"\n  in the open')
    source += f"rule fog:\n  hide {secret} of band from side that is not band's side\n"
    viewer, holder, values = ("red", "b", (False, True)) if secret == "dug in" else ("blue", "a", (3, 5))
    told = []
    for value in values:
        bands = {"a": {"men": 1}}
        bands[holder] = {**bands.get(holder, {}), secret: value}
        result = position(source, **bands).volley("a", "b", dice=[1, 6])  # one hit, whichever it is
        assert "tests" in steps(result, "roll")[0]
        told.append(result.view(viewer))
    assert told[0] == told[1] and told[0]["rolls"][0]["faces"] == [1, 6]
