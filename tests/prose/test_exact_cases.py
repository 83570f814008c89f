"""Small cases in which a book could say something other than its rules."""

from random import Random

import pytest

from ruledsl.prose import stamps
from ruledsl.prose.plan.numbering import plan
from tests.diff.judge import differ
from tests.prose.exactness import Hunt, built
from tests.prose.small_games import PIECES
from tests.prose.wordlist import book, words

SHOOT = "action shoot (firer: squad, target: squad)"
POWER = f"{SHOOT}:\n  firer's score += power(target)\nvalue power (unit: squad) = 3\n"

# Each is two rulesets: «in the first¦in the second».
PAIRS = {
    "the end of a branch": f"""{SHOOT}:
  if firer is hidden:
    firer's loot += 1
  «  ¦»if target is hidden -> firer's score += 1
""",
    "whose otherwise": f"""{SHOOT}:
  if firer is hidden:
    if target is hidden:
      firer's loot += 1
  «  ¦»otherwise:
    «  ¦»firer's score += 1
""",
    "the end of a repetition": f"""{SHOOT}:
  repeat 2 times:
    simultaneously:
      firer's loot += 1
  «  ¦»firer's score += 1
""",
    "an exception that shares its rule's condition": f"""{SHOOT}
rule harm:
  when shoot if firer is pinned -> target's score += 1
rule cover overrides harm:
  when shoot if «firer is pinned and ¦»target is hidden -> target's loot += 1
""",
    "a ban that an author's words do not name": f"""{SHOOT}:
  target's score += 1
rule cover:
  forbid shoot if «firer¦target» is hidden
passage "Shooting": shoot
  says "A squad may shoot at another, which scores 1."
""",
    "the range of an event's argument": f"""{SHOOT}:
  volley(target, firer's strength)
event volley (victim: squad, size: 0..«2¦3»):
  victim's score += size
""",
    "a value that one kind has": f"""kind gun is a squad:
  price = «2¦3»
kind cart is a squad:
  price: 0..9 = 1
{SHOOT}:
  if target is a gun or target is a cart -> firer's score = target's price
""",
    "the order of a table's results": f"""table verdict by size: «low < high¦high < low»
  | ..2 | low  |
  | 3.. | high |
{SHOOT}:
  if verdict(firer's strength) > verdict(target's strength) -> firer's score += 1
""",
}


def made(text):
    found = built(PIECES + text)
    assert found
    return found


def both(text):
    first, *others = text.split("«")
    pairs = [(*own.split("¦"), rest) for own, rest in (each.split("»") for each in others)]
    return [made(first + "".join(each[at] + each[2] for each in pairs)) for at in (0, 1)]


def text_of(ruleset):
    return " ".join(words(book(ruleset))[0])


@pytest.mark.parametrize("name", PAIRS)
def test_what_plays_differently_is_worded_differently(name):
    old, new = both(PAIRS[name])
    assert differ(old, new, Random(0), 200)
    assert text_of(old) != text_of(new)


@pytest.mark.parametrize("attribute", ["size: «number¦whole number»", "size: «optional ¦»0..3 = 1"])
def test_what_an_attribute_may_hold_is_said(attribute):
    old, new = both(f"kind hut:\n  {attribute}\n")
    assert text_of(old) != text_of(new)


def test_a_new_base_is_given_before_what_is_added_to_it():
    text = text_of(
        made(f"{POWER}rule one:\n  power += 7 if unit is hidden\nrule two:\n  power = 8 if unit is pinned\n")
    )
    assert text.index("start from 8") < text.index("add 7")


@pytest.mark.parametrize("passage", ['passage "Ground": high', 'passage "Ground": high, power'])
def test_a_modifier_is_given_once(passage):
    assert text_of(made(f"{POWER}rule high:\n  power += 77 if unit is hidden\n{passage}\n")).count("77") == 1


@pytest.mark.parametrize(
    ("passage", "sign"), [("", "this overrides high"), ('passage "Ground": high, higher', "exception to high")]
)
def test_a_modifier_says_that_it_replaces_another(passage, sign):
    rules = "rule high:\n  power += 1 if unit is hidden\nrule higher overrides high:\n  power += 5 if unit is pinned\n"
    assert sign in text_of(made(f"{POWER}{rules}{passage}\n"))


def test_an_exception_is_apart_from_the_steps_that_it_leaves_alone():
    rules = "rule harm:\n  when shoot -> target's loot += 1\nrule cover overrides harm:\n  cancel if target is hidden\n"
    numbers = plan(made(f"{SHOOT}:\n  firer's score += 1\n{rules}").ruleset).numbers
    assert numbers["shoot"] != numbers["harm"]


def test_an_event_that_an_exception_names_is_still_raised():
    text = f"""{SHOOT}:
  shock(target)
  firer's score += 1
event shock (victim: squad)
rule harm:
  when shock -> wound(victim)
event wound (victim: squad):
  victim's loot -= 1
rule cover overrides harm:
  when shock if victim is hidden -> victim's loot += 3
"""
    assert "resolve a shock" in text_of(made(text))


def test_an_event_within_an_event_does_not_take_an_outer_name():
    text = f"""{SHOOT}:
  for each squad called «mate¦friend» whose buddy is target:
    shock(«mate¦friend»)
event shock (victim: squad):
  wound(victim)
event wound (casualty: squad):
  for each squad called mate whose buddy is casualty:
    mate's score += casualty's strength
"""
    clashing, _ = both(text)
    assert "resolve a wound" in text_of(clashing)


@pytest.mark.parametrize(
    "text",
    [
        "action dig (unit: squad):\n  unit's score += 4\n  unit's loot += 2\n  unit's strength += «4¦2»\n",
        "action dig (unit: squad, depth: 1..«3¦6»):\n  unit's score += depth * 4 + 2\n",
    ],
)
def test_a_stamp_has_all_that_no_placeholder_shows(text):
    says = "{1} and {2}." if "depth" not in text else "Dig."
    rulesets = (each.ruleset for each in both(f'{text}passage "Digging": dig\n  says "{says}"\n'))
    old, new = ([stamps.stamp(each, *own) for own in stamps.wordings(each)] for each in rulesets)
    assert old != new


def test_a_variant_that_removes_a_rule_of_a_passage_keeps_its_other_numbers():
    rules = "rule cover:\n  forbid shoot if target is hidden\nrule fear:\n  forbid shoot if firer is pinned\n"
    base = f'{PIECES}{SHOOT}\n{rules}passage "Shooting": shoot\n  part: cover\n  part: fear\n'
    variant = built('variant "V" of "base.rules"\nremove cover\n', files={"base.rules": base})
    assert plan(variant.ruleset).numbers.items() < plan(built(base).ruleset).numbers.items()


@pytest.mark.parametrize(
    "text",
    [
        f"""{SHOOT}
action charge (firer: squad, target: squad)
rule cover:
  forbid shoot if target is hidden
rule scouts overrides cover:
  allow shoot if firer is hidden
rule harm:
  when shoot, charge -> target's score += 1
""",
        """event shock (victim: squad)
rule harm:
  when shock -> victim's score += 1
passage "Harm": harm
  part: shock
""",
        f"""chapter "First"
{POWER}rule level overrides high:
  cancel if unit is pinned
  says "A pinned squad gains nothing from being hidden."
chapter "Second"
rule high:
  power += 1 if unit is hidden
""",
    ],
)
def test_no_part_is_empty(text):
    assert list(Hunt(Random(0)).structure(made(text))) == []
