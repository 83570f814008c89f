"""Profiles as values, traits with numbers, dice in cells, and lists with repeats."""

import pytest

from ruledsl.python.loading import load
from tests.forces.support import ARMOURY, only_error
from tests.support import compiled, resolver

SHEET = """
ruleset "Unit sheet"
abstract kind unit:
  move: optional length
  save: optional 2..7
  damage: whole number = 1
  dealt: whole number = 0
profiles of unit:
  |                   | move | save | damage  |
  | raider            | 6"   | 4+   |         |
  | bunker            | -    | 3    | 2       |
  | gunner            | 6"   | 4    | 2d6 + 1 |
  | huzzah! bearer    | 6"   | 4    | 1       |
  | Pz. IV            | 9"   | 2+   | d3      |
  | 88 mm gun (towed) | -    | 5+   | 4       |
kind veteran gunner is a gunner
kind green gunner is a gunner:
  damage = d6
action fire (unit: unit):
  roll harm = unit's damage
  unit's dealt = harm
"""


def holds(base, *lines):
    """Runs `lines` as an example."""
    made = compiled(base + 'example "It":\n' + "".join(f"  {line}\n" for line in lines))
    run = made.runs["It"]
    assert not run.failure, run.failure


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("bow's range", 24),
        ("axe's range", 0),
        ("crossbow's long range", 36),
        ("crossbow's piercing", 2),
        ("bow's piercing", 0),
        ('count(every weapon whose range > 0")', 2),
        ("count(every weapon that is piercing)", 2),
        ("count(every weapon whose traits is piercing)", 2),
        ("every weapon that is heavy", ["crossbow"]),
        ("every weapon that is not slow", ["bow", "axe"]),
        ("every weapon with highest range", ["bow"]),
        ("total((every weapon)'s range)", 42),
    ],
)
def test_rules_read_the_columns(value, expected):
    assert resolver(f"{ARMOURY}value it = {value}\n").Game().read("it").value == expected


def test_a_cell_of_dice_is_rolled_where_it_is_read():
    rules = ARMOURY + "action hack (model: model, weapon: weapon):\n  roll blows = weapon's attacks\n"
    rules += "  model's cost = (blows) pts\n"
    holds(rules, "given a: archer", "do hack(a, axe) rolling 3", "expect a's cost is 3 pts")
    holds(rules, "given a: archer", "do hack(a, bow)", "expect a's cost is 1 pt")


@pytest.mark.parametrize(
    ("kind", "dice", "dealt"),
    [
        ("raider", "", 1),
        ("bunker", "", 2),
        ("gunner", " rolling 3, 4", 8),
        ("veteran gunner", " rolling 1, 1", 3),
        ("green gunner", " rolling 5", 5),
        ("huzzah! bearer", "", 1),
        ("Pz. IV", " rolling 2", 2),
        ("88 mm gun (towed)", "", 4),
    ],
)
def test_a_column_with_dice_rolls_for_each_kind_its_own(kind, dice, dealt):
    holds(SHEET, f"given u: {kind}", f"do fire(u){dice}", f"expect u's dealt is {dealt} and u is a {kind}")


def test_rules_name_rows_with_punctuation():
    rules = SHEET + "action call:\n  create 88 mm gun (towed) with dealt = 1\n  create Pz. IV\n"
    holds(rules, "do call", "expect count(every 88 mm gun (towed) whose save is 5) is 1 and some Pz. IV")


def test_the_book_prints_scores_traits_and_counts():
    book = " ".join(compiled(ARMOURY + "table save by weapon\n  | bow | 5+ |\n  | otherwise | 3+ |\n").markdown.split())
    assert "| Chief | 3+ | Bow, 2 axes | Fearless, tough (3) | 45 pts |" in book
    assert "| Bow | 5+ |" in book


def test_a_trait_is_a_number_that_rules_can_change():
    rules = ARMOURY + "action wound (model: model):\n  model's tough -= 1\naction break (model: model):\n"
    rules += "  model not tough\nkind champion is a chief:\n  traits = fearless\n"
    holds(
        rules,
        *("given a: archer", "given c: chief", "given d: champion"),
        "expect a's tough is 0 and a is not tough and c is tough and c's traits is tough and d is not tough",
        *("do wound(c)", "expect c's tough is 2", "do break(c)", "expect c is not tough and c is fearless"),
    )


def test_a_list_keeps_its_repeats():
    rules = ARMOURY + "action arm (model: model):\n  model's weapons += axe\n  model's weapons += 2 crossbows\n"
    rules += "action drop (model: model):\n  model's weapons -= axe\n"
    rules += "action tally (model: model):\n  for each weapon in model's weapons -> model's cost += 1 pt\n"
    rules += "value all arms = (every model)'s weapons\nvalue reach = total(all arms' range)\n"
    module = resolver(rules)
    game = module.Game()
    chief, archer = module.Chief("c"), module.Archer("a")
    game.add(chief)
    game.add(archer)
    game.drop(chief)
    assert chief.weapons == ("bow", "axe")
    game.arm(chief)
    game.tally(chief)
    assert (chief.weapons, chief.cost) == (("bow", "crossbow", "crossbow", "axe", "axe"), 50)
    assert game.read("all arms").value == ["bow", "bow", "crossbow", "crossbow", "axe", "axe"]
    assert game.read("reach").value == 2 * 24 + 2 * 18
    assert module.Game.from_dict(game.to_dict()).piece("c").weapons == chief.weapons
    with pytest.raises(module.InputError, match="at most 1000 of each"):
        game.edit(chief, weapons=["axe"] * 1001)


def test_a_variant_adds_rows_and_changes_cells(tmp_path):
    (tmp_path / "base.rules").write_text(ARMOURY, encoding="utf-8")
    text = """
    variant "More" of "base.rules"
    profiles of weapon:
      |       | range | traits       |
      | sling | 12"   | piercing (4) |
    replace attribute bow's range = 30"
    replace attribute chief's traits = tough (5)
    extend profile weapon:
      weight: 1..9 = 2
    value it = total((every weapon)'s range) + 1" * sling's piercing * sling's weight
    """
    module = load(compiled(text, tmp_path / "more.rules").resolver)
    assert module.Game().read("it").value == 30 + 18 + 12 + 8
    assert (module.Chief("c").tough, module.Chief("c").traits) == (5, ())


def test_the_new_words_are_still_names():
    module = resolver("""
    ruleset "Names"
    kind profile:
      profile: 0..3 = 1
    kind several guns
    kind fort:
      guard: optional several guns
      spare: several guns
    profile: reserve 1 hit; hit 2 -> profile = 0
    """)
    assert module.Fort("f", spare=module.SeveralGuns("g")).spare.id == "g"


@pytest.mark.parametrize(
    ("old", "new", "code", "at"),
    [
        ("tough (3),", "tough,", "bad-trait", "tough"),
        ("tough (3),", "tough (1),", "out-of-range", "1"),
        ("tough (3),", "tough (7),", "out-of-range", "7"),
        ("tough (3),", "tough (d3),", "bad-trait", "d3"),
        ("tough (3),", "tough (3), tough (4),", "bad-trait", "tough (4)"),
        ("tough (3),", "tuogh (3),", "unknown-name", "tuogh"),
        ("(3), fearless", "(3), fearless (2)", "bad-trait", "fearless (2)"),
        ("2 axes", "2 axxes", "unknown-name", "axxes"),
        ("2 axes", "1.5 axes", "whole-number", "1.5 axes"),
        ("2 axes", "1001 axes", "too-large", "1001 axes"),
        ("| heavy | traits ", "| haevy | traits ", "unknown-name", "haevy"),
        ("| crossbow |", "| bow |", "duplicate-name", "bow"),
        ("heavy: yes or no", "heavy: yes or no, reset each turn", "misplaced", "heavy: yes or no, reset each turn"),
        ("measure pt", "measure pt\naction a:\n  create archer with traits = tough (3)", "bad-trait", "tough"),
        ("measure pt", "measure pt\naction a (m: model):\n  m's traits += tough", "bad-trait", "tough"),
        ("measure pt", "measure pt\nprofile spell", "empty-block", "spell"),
        ("measure pt", "measure pt\nvalue it = bow's rnage", "unknown-attribute", "rnage"),
        ("measure pt", "measure pt\nvalue it = axe's attacks > 1 or no", "stray-dice", "attacks"),
        ("measure pt", "measure pt\nvalue it: any of a, b (1..2)", "bad-trait", "b (1..2)"),
        ("measure pt", "measure pt\naction a:\n  bow's range = 0", "not-stored", "bow's range"),
        ("measure pt", "measure pt\naction a (m: model):\n  m tough", "bad-trait", "m tough"),
        (
            "measure pt",
            "measure pt\naction a (m: model):\n  m's weapons += axe for this turn",
            "misplaced",
            "for this turn",
        ),
    ],
)
def test_a_slip_gets_one_message_at_its_place(old, new, code, at):
    found = only_error(ARMOURY.replace(old, new))
    assert (found.code, found.span.text) == (code, at)


def test_a_set_may_have_only_traits_with_numbers():
    rules = 'ruleset "Wards"\nkind mage:\n  traits: any of ward (2..6)\nprofiles of mage:\n  | | traits |\n'
    made = compiled(rules + "  | seer | ward (5+) |\n  | novice | |\n")
    module = load(made.resolver)
    assert (module.Seer("a").ward, module.Novice("b").ward) == (5, 0)
    chapters, _conventions = made.markdown.split('<a id="conventions">')
    assert "| Ward (5+) |" in chapters and "set by the players" not in chapters.lower()


def test_a_row_needs_each_column_that_has_no_default():
    assert only_error(ARMOURY.replace(' = 0"', "")).message == "`axe` has no `range`."
    assert only_error(SHEET.replace("number = 1", "number")).message == "`raider` has no `damage`."
