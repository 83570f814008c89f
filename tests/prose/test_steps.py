"""Each form of step and of number, as what follows an event."""

import pytest

from tests.prose.reading import entry, rule

CHANGES = {
    "victim wounded": "it is wounded",
    "victim pinned, victim column": "it is now pinned and in column",
    "victim not pinned": "it is no longer pinned",
    "victim veteran": "it gains the veteran trait",
    "victim's shelter ruined": "its shelter is ruined",
    "victim's shelter = none": "it no longer has a shelter",
    "victim's weapon = axe": "its weapon becomes an axe",
    "victim's strength -= 1": "it loses 1 strength",
    "victim's strength -= highest(victim's shots, 1)": "it loses strength equal to the higher of its shots and 1",
    "victim's shots += 2": "it gains 2 shots",
    'victim\'s position = (1", 2")': "it is placed at the point 1″ across and 2″ up",
    "restore victim fit": "its status is restored to fit",
    "victim pinned for this turn": "it is now pinned until the end of the turn",
    "victim's strength += 1 for 2 phases": "it gains 1 strength for 2 phases",
    "remove victim": "it is removed from play",
    "create tank with position = victim": "a new tank comes into play at the squad's position",
    "victim's side wins": "its side wins",
    "nobody wins": "the game ends in a draw",
    "(every squad that is pinned) not pinned, (every squad that is pinned) killed": (
        "every pinned squad ceases to be pinned, and then every pinned squad is killed"
    ),
    "victim's strength = 1, victim's shots = victim's strength": (
        "its strength becomes 1, and then its shots become its strength"
    ),
    "nothing": "nothing happens",
}
NUMBERS = {
    "2 * unit's strength": "twice its strength",
    "unit's strength / 2 rounded up": "half its strength, rounded up",
    "unit's strength * 75%": "75% of its strength",
    "unit's strength + unit's shots - 1": "its strength plus its shots minus 1",
    "(unit's strength + 1) * 3": "its strength plus 1, all multiplied by 3",
    "unit's strength * 3 + 1": "3 times its strength, plus 1",
    "unit's strength + 3 * unit's shots": "its strength plus 3 times its shots",
    "9 - (unit's strength + 1)": "9 minus the sum of its strength and 1",
    "9 - (unit's strength - 1)": "9 minus the subtotal. The subtotal is the squad's strength minus 1",
    "unit's strength / 7 rounded to nearest 5": "its strength divided by 7, rounded to the nearest 5",
    "highest(unit's strength - 2, 1)": "its strength minus 2, to a minimum of 1",
    "lowest(unit's strength, unit's shots)": "the lower of its strength and its shots",
    "unit's strength / (1 - 1)": "its strength divided by the subtotal. The subtotal is 1 minus 1",
    "count(every tank that is fit)": "the number of fit tanks",
    "total((every squad that is pinned)'s strength)": "the total strength of all the pinned squads",
}
ROLLS = {
    "d6": "Roll a d6.",
    "2d6 + 1": "Roll 2d6 and add 1.",
    "(unit's strength) d6": "Roll as many d6 as its strength.",
    "4d6, keep highest 3": "Roll 4d6 and keep only the highest 3.",
    "3d8, reroll 8 once": "Roll 3d8 and reroll each die that shows an 8 once.",
    "3d6, reroll < 3": "Roll 3d6 and reroll each die that shows less than 3 until none does.",
    "3d6, explode 6": "Roll 3d6 and roll an extra die for each die that shows a 6, extra dice included.",
    "3d6, sort, keep lowest 1": "Roll 3d6, sort them from highest to lowest, then keep only the lowest die.",
}


@pytest.mark.parametrize(("step", "words"), CHANGES.items())
def test_change(step, words):
    assert rule(f"when blast -> {step}") == f"When a squad is caught in a blast, {words}."


@pytest.mark.parametrize(("number", "words"), NUMBERS.items())
def test_number(number, words):
    assert entry(f"value test (unit: squad) = {number}") == f"A squad's test is {words}."


@pytest.mark.parametrize(("dice", "words"), ROLLS.items())
def test_roll(dice, words):
    assert entry(f"action wait (unit: squad):\n  roll score = {dice}", "wait") == f"A squad may wait. {words}"


def test_counted_dice_lead_to_further_dice():
    text = entry(
        """
        action wait (unit: squad):
          roll blows = 3d6
          roll saves = (count(blows >= 4)) d6
          unit's strength -= count(saves < 5)
        """,
        "wait",
    )
    assert text == (
        "A squad may wait. For the blows, roll 3d6. For the saves, roll a d6 for each blow that shows 4 or more. "
        "The squad loses 1 strength for each save that shows less than 5."
    )


def test_otherwise_never_follows_two_ifs_in_one_sentence():
    text = rule(
        "when blast:",
        "  if victim is pinned:",
        "    if victim is line -> victim killed",
        "  otherwise -> victim wounded",
    )
    assert text == (
        "When a squad is caught in a blast:\n\n"
        "- If it is pinned:\n  - If it is in line, it is killed.\n- Otherwise, the squad is wounded."
    )


def test_many_alternatives_are_a_table():
    branches = [f"  {'otherwise ' * (n > 1)}if victim's strength is {n} -> victim's shots = {n}" for n in (1, 2, 3)]
    assert rule("when blast:", *branches, "  otherwise -> victim killed").splitlines() == [
        "When a squad is caught in a blast, apply the first row that fits:",
        "",
        "| If | Then |",
        "| --- | --- |",
        "| The squad has exactly 1 strength | Its shots become 1 |",
        "| The squad has exactly 2 strength | Its shots become 2 |",
        "| The squad has exactly 3 strength | Its shots become 3 |",
        "| In any other case | The squad is killed |",
    ]


def test_for_each():
    assert rule("when blast:", '  for each tank within 2" of victim -> tank wounded') == (
        "When a squad is caught in a blast, each tank within 2″ of the squad is wounded."
    )


def test_repeat():
    assert rule("when blast:", "  repeat 3 times until victim's shots is 0 -> victim's shots -= 1") == (
        "When a squad is caught in a blast, do the following up to 3 times:\n\n"
        "1. Stop if it has no shots.\n2. It loses 1 shot."
    )


def test_simultaneously():
    assert rule("when fire:", "  simultaneously:", "    firer wounded, target killed") == (
        "When a squad fires at a target, carry out the following simultaneously:\n\n"
        "- The squad is wounded.\n- The target is killed."
    )


def test_choice():
    options = ["    hold if victim is fit -> victim pinned", "    give way -> nothing"]
    assert rule("when blast:", "  victim's side chooses:", *options) == (
        "When a squad is caught in a blast, its side chooses one of the following:\n\n"
        "- *Hold*. This may be chosen only if the squad is fit. It is now pinned.\n- *Give way*."
    )


def test_draw():
    assert rule("when blast:", "  draw tank that is fit -> tank wounded", "  otherwise -> victim killed") == (
        "When a squad is caught in a blast, "
        "draw at random a fit tank, which is wounded; if there is none, the squad is killed."
    )


def test_an_event_without_wording_is_resolved_with_its_roles():
    text = entry(
        """
        action wait (unit: squad):
          volley(unit, 2)
        event volley (firer: squad, power: 1..3):
          firer's shots -= power
        """,
        "wait",
    )
    assert text == "A squad may wait. Resolve a volley, with the squad as the firer and 2 as the power."


def test_simultaneous_steps_have_no_order():
    swap = "    if victim is fit -> victim's strength = victim's shots, victim's shots = victim's strength"
    assert rule("when blast:", "  simultaneously:", swap).endswith(
        "its strength becomes its shots and its shots become its strength."
    )


def test_a_draw_may_find_nothing_and_is_not_mistaken_for_the_actor():
    assert entry("action search (unit: squad):\n  draw squad that is pinned -> unit's strength -= 1", "search") == (
        "A squad, the unit, may search. Draw at random a pinned squad; if there is one, the unit loses 1 strength."
    )


def test_there_is_always_a_member_to_choose():
    assert entry("action wait (unit: squad):\n  unit chooses weapon -> unit's weapon = weapon", "wait").endswith(
        "It chooses a weapon, and the squad's weapon becomes that weapon."
    )


def test_the_piece_of_a_loop_is_not_mistaken_for_the_actor():
    assert rule("when rally:", "  for each squad that is pinned -> unit's strength -= 1") == (
        "When a squad, the unit, rallies, for each pinned squad, the unit loses 1 strength."
    )


def test_a_name_for_what_may_be_absent():
    steps = ["let haven = victim's shelter", "if haven is not none -> victim's shelter = haven"]
    assert rule("when blast:", *(f"  {step}" for step in steps)).endswith(
        "1. The haven is the squad's shelter, if any.\n2. If there is a haven, the squad's shelter becomes the haven."
    )


@pytest.mark.parametrize(("type", "words"), [("0..3", ""), ("-3..3", ", counting less than 0 as 0")])
def test_a_counter_is_never_lowered_by_less_than_nothing(type, words):
    source = f"""
        fort: reserve 2 hits; hit 3 -> ruined
        fact skill: {type}
        action test (work: fort):
          work's hits -= skill
        """
    assert entry(source).endswith(f"Its hits are reduced by the skill{words}.")
