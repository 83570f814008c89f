"""Sequences of play, scenarios, forces and the steps that whole games need, in the book and the sheets."""

import re
from functools import cache

import pytest
from babel import Locale

from ruledsl.book.document import Article, WorkedExample
from ruledsl.prose import passages, phrasebook
from ruledsl.prose.text import Chart, Items, Paragraph, plain
from ruledsl.translation import stock
from ruledsl.translation.translator import Translator
from tests.prose.reading import article
from tests.prose.test_books import GLOSSES, LEAKS, REFERENCES
from tests.sheets.games import figures, labels, lines, shown
from tests.support import ROOT, compiled, resolver

FLEET = (ROOT / "tests/prose/fleet.rules").read_text(encoding="utf-8")

STEPS = {
    "roll shots = 3d6, each + 1": "roll 3d6 and add 1 to each die",
    "roll shots = 3d6, each - ship's hull": "roll 3d6 and subtract its hull from each die",
    "roll shots = 3d6, reroll 1 die < 3": "roll 3d6 and reroll once the lowest die that shows less than 3",
    "roll shots = 3d6, reroll 1 die showing 6": "roll 3d6 and reroll once a single die that shows a 6",
    "roll shots = 3d6, reroll 2 dice >= 5": (
        "roll 3d6 and reroll once each die that shows 5 or more, but no more than 2 of them, highest first"
    ),
    "end battle": "this ends the battle stage",
    "end gunnery": "this ends the gunnery phase",
    "ship boarded for this gunnery": "it is now boarded until the end of the gunnery phase",
    "ship's guns += 2 carronades": "it gains 2 carronades",
    "ship not armoured": "it loses the armoured trait",
    "ship's armoured += 1": "its armoured rating is increased by 1",
    "put top(stock) on top": "the top chart of the stock is put on top of its pile",
    "(top(2, stock))'s holder = ship's side": "the holder of the top 2 charts of the stock becomes the ship's side",
    "ship's side may react with fire(ship, ship)": "as a reaction, if its side wishes, the ship fires at the ship",
    "ship's hull = total(gun's piercing + 1 for each gun that is heavy)": (
        "its hull becomes the total, over each heavy gun, of the sum of that gun's piercing rating and 1"
    ),
    "ship's hull = total(gun's piercing for each gun that is heavy) + 1": (
        "its hull becomes the total piercing of all the heavy guns, plus 1"
    ),
    "for each side -> top(stock)'s holder = side": (
        "for each side, the holder of the top chart of the stock becomes that side"
    ),
    "for each chart in top(1, stock) -> remove chart": "the top chart of the stock is removed from play",
    "ship's hull = count(every gun in (every sloop)'s guns that is heavy)": (
        "its hull becomes the number of heavy guns among the guns of all the sloops"
    ),
    "for each side -> side wins": "each side wins",
}
FOG = (
    "A ship may not sail to a hex unless it is adjacent to the hex. "
    "Ships may not sail together to a hex if the hex is E1."
)
EXTRAS = """
event broadside (ship: ship):
  gives hits: 0..6 = 1
  hits += ship's hull
event exchange (ship: ship):
  let taken = broadside(ship)
  ship's hull -= taken
event salvage (ship: ship):
  ship chooses sloop -> remove sloop
  otherwise -> ship boarded
rule quick overrides sequence of play:
  allow fire if ship is armoured
action signal (ship: ship):
  during gunnery
rule in gunnery:
  forbid signal unless in sight(ship, first(every ship whose side is active side))

example "Sailing":
  given scenario "Dawn"
  do study(blue) rolling 2, 1
  do end phase
  do sail(Swan, B1) answering fire
  do sail(Swan, A1) answering pass
  do convoy((sloop 1, sloop 2), B3)
  do sail(frigate 1, D1)
  expect refused by sequence of play
"""


@cache
def fleet():
    events = "".join(
        f'event step {chr(97 + at)}z (ship: ship):\n  says "{{ship}} is tested"\n  {step}\n'
        for at, step in enumerate(STEPS)
    )
    return compiled(FLEET + EXTRAS + events)


def unnumbered(text):
    return REFERENCES.sub("", text)


@cache
def entries():
    found = (each for each in fleet().book.parts() if isinstance(each, Article))
    return {each.title: [unnumbered(line) for line in lines(each.body)] for each in found}


def outline(blocks, depth=0):
    for block in blocks:
        if isinstance(block, Paragraph):
            yield "  " * depth + unnumbered(" ".join(map(shown, block.sentences)))
        elif isinstance(block, Items):
            yield from (line for item in block.items for line in outline(item, depth + 1))


def test_the_sequence_is_an_outline_with_what_can_be_done_in_each_phase():
    (passage,) = (each for each in fleet().book.parts() if getattr(each, "title", "") == "Sequence of play")
    assert list(outline(passage.body))[:-1] == [
        "The sides are red, blue and green, in that order. First comes the set-up, which counts as a part of turn 1. "
        "Only blue plays.",
        "  Weather phase.",
        "Each turn is played as follows.",
        "  Supply phase. Skip this unless the turn number is more than 1.",
        "  Battle stage. The sides take goes in rotation, starting with the leader or else red, until all in a row "
        "have taken no action. Each go consists of:",
        "    Sailing phase. Actions: Sail.",
        "    Gunnery phase. Actions: Sail, Fire and Signal.",
        "  After all of these: Tides.",
        "In any phase: Convoy and Study.",
    ]


def test_sequences_that_differ_read_differently():
    sequences = [
        "for each side: sailing, gunnery",
        "for each side: sailing\n  for each side: gunnery",
        "for each side from blue: sailing, gunnery",
        "for blue: sailing, gunnery",
        "all sides at once: sailing, gunnery",
        "sides alternate until all pass: sailing, gunnery",
        "sides alternate until turn number > 1: sailing, gunnery",
        "repeat until turn number > 1: sailing, gunnery",
        "if turn number > 1, for each side: sailing, gunnery",
        "for each side, if turn number > 1: sailing, gunnery",
        "battle:\n    for each side: sailing, gunnery",
        "for each side:\n    battle:\n      sailing, gunnery",
    ]
    games = (compiled(f'ruleset "A"\nsides: red, blue\nsequence:\n  {each}\n').ruleset for each in sequences)
    assert len({tuple(outline(article(each, "sequence of play").body)) for each in games}) == len(sequences)


@pytest.mark.parametrize(("at", "step"), list(enumerate(STEPS)))
def test_a_step(at, step):
    assert entries()[f"Step {chr(97 + at)}z"] == [f"When a ship is tested, {STEPS[step]}."]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Sail", "Twice in each battle stage, a ship may sail to a hex."),
        ("Convoy", "Ships may sail together to a hex. This may be done only once per turn for each of the ships."),
        ("Study", "The stock is shuffled, and then the top chart of the stock is put at the bottom of its pile."),
        ("Sail", "as a reaction, that frigate may fire at the ship."),
        ("Quick", "A ship may also fire during another side's go if it has the armoured trait."),
        ("Broadside", "The outcome is the hits (from 0 to 6), starting at 1."),
        ("Exchange", "which gives the hits taken. The ship's hull is reduced by the hits taken."),
        ("Salvage", "a sloop, which is removed from play; if there is none, the ship is now boarded."),
        ("Sequence of play", "The leader is the side of the first ship that has the swift trait."),
        ("The pieces", "Its prow is given in its profile. For a hulk it is 1."),
        ("Budget", "A side may not bring an army list if the total cost of all the ships"),
        ("Flotilla", "consists of 2 to 4 sloops and up to 1 frigate."),
        ("Flotilla", "Refits. Up to 2 sloops may swap a long gun for a carronade, at a cost of 3 crowns each."),
        ("Gun profiles", "Carronade | 1 hex | 2d6+1 | Yes | Slow, piercing (2) Long gun | 3 hexes | 1 | – | None"),
        ("Ship profiles", "Frigate | Carronade, 2 long guns | Swift, armoured (2) | d3 | 4+ | 20 crowns"),
        ("Review", "Red | An army list, such as Home fleet"),
    ],
)
def test_an_entry(title, text):
    assert text in " ".join(entries()[title])


def test_bookkeeping_is_not_printed():
    assert not re.findall("pile order|is being played|there is no active side", fleet().markdown, re.IGNORECASE)


def test_no_sentence_has_an_operator_or_a_bracket():
    paragraphs = (each for each in fleet().book.parts() if isinstance(each, Paragraph))
    texts = [GLOSSES.sub(r", \1", unnumbered(plain(sentence))) for each in paragraphs for sentence in each.sentences]
    assert len(texts) > 100 and list(filter(LEAKS.search, texts)) == []


def test_a_scenario_has_its_order_of_battle_and_its_formulas():
    assert entries()["Dawn"] == [
        "This scenario is for red and blue only. The game ends after 3 turns, and is a draw if nobody wins. "
        "This scenario settles the following:",
        "A ship can see a target if it is within 4 hexes of the target.",
        "Set out these forces. Reinforcements arrive at the very start of the turn that is given.",
        *("Side | Forces", "No side | 3 charts"),
        *("Red | Where", "Frigate “Swan” | A1", "2 sloops | One each: A2 and A3"),
        *("Blue | Where | When", "Frigate (hull: 2) | E1 | Start", "2 sloops | E3 | Turn 2"),
        passages.writer(fleet().ruleset).scope.numbers["fog"],
        FOG,
    ]
    drawn = figures(fleet().book)[f"map-{passages.writer(fleet().ruleset).scope.numbers['Dawn'].replace('.', '-')}"]
    assert {"Swan – A1", "Frigate 1 – E1"} <= set(labels(drawn))


def test_a_scenarios_rule_is_a_part_of_it_and_a_refusal_names_it_once():
    assert entries()["Dawn"][-1] == FOG
    assert unnumbered(fleet().phrases.citations["fog"].text) == f"This applies only in Dawn. {FOG}"


def test_an_army_list_adds_up_its_members_and_options():
    assert entries()["Home fleet"][1:5] == [
        "Forces | Cost",
        f"2 flotillas (each with 3 sloops) | {2 * 3 * 7} crowns",
        f"Flotilla “van” (2 sloops, frigate; refits × 2) | {2 * 7 + 20 + 2 * 3} crowns",
        "Total | 82 crowns",
    ]


def test_an_example_tells_a_shuffle_a_reaction_and_a_group():
    (example,) = (each for each in fleet().book.parts() if isinstance(each, WorkedExample))
    assert " ".join(map(unnumbered, lines(example.body))) == (
        "A game of Dawn begins. It is now blue's weather phase of turn 1. "
        "Blue takes the study action. The charts are shuffled. Chart 2 is put at the bottom of its pile. "
        "The phase ends. It is now red's sailing phase of turn 1. "
        "Swan sails to B1. It is now boarded until the end of the battle stage of turn 1. "
        "As a reaction, frigate 1 fires "
        "at Swan. Frigate 1 loses a long gun. "
        "Swan sails to A1. Frigate 1 chooses not to react. "
        "Sloop 1 and sloop 2 sail together to B3. "
        "Frigate 1 may not sail to D1: it is another side's go."
    )


def test_sides_with_plural_names_take_plural_verbs():
    game = """
        ruleset "A"
        sides: pirates, navy
        sequence:
          for pirates: raid
        rule loot:
          when raid ends -> pirates wins
    """
    made = compiled(game)
    assert "Only the pirates play." in made.markdown and "the pirates win." in made.markdown


def test_the_reference_sheet_has_the_outline_and_only_what_a_scenario_needs_in_play():
    sections = {each.anchor: [unnumbered(e) for e in lines(each.parts)] for each in fleet().reference.sections}
    assert any(each.startswith("Gunnery phase") and "sail, fire, signal" in each for each in sections["turn"])
    assert any(each.startswith("Battle stage") and "reset" in each for each in sections["turn"])
    assert any(each.startswith("Sail") and "twice per battle stage" in each for each in sections["actions"])
    assert any(each.startswith("Dawn") and "reinforcements on turn 2" in each for each in sections["victory"])
    assert not any("Swan" in each for lines in sections.values() for each in lines)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("turn number > 1", "turn number > 2", ["Sequence of play"]),
        ("<= 4 hexes", "<= 3 hexes", ["Dawn"]),
        ("for 3 crowns", "for 4 crowns", ["Flotilla", "Home fleet"]),
        ("heavy: yes or no", "heavy: yes or no\n  fouled: yes or no", ["Guns"]),
    ],
)
def test_a_sheet_of_changes_lists_only_the_entries_that_show_the_edit(old, new, changed):
    sheet = compiled(FLEET.replace(old, new)).changes(compiled(FLEET).ruleset)
    assert [each.title for each in sheet.parts() if isinstance(each, Article)] == changed
    assert not any("may not show" in line for each in sheet.sections for line in lines(each.parts))


def test_a_start_that_the_example_replaces_is_not_told_and_a_group_of_one_is_singular():
    example = """
example "Later":
  given scenario "Dawn"
  given gunnery
  given red
  do convoy((Swan), B1)
"""
    (told,) = (each for each in compiled(FLEET + example).book.parts() if isinstance(each, WorkedExample))
    assert [unnumbered(each) for each in lines(told.body)] == [
        "A game of Dawn begins. It is now red's gunnery phase. Swan sails together to B1."
    ]


def test_an_option_leaves_out_the_arguments_that_have_their_defaults():
    game = """
        ruleset "A"
        sides: red, blue
        enumeration flag: ensign
        sequence:
          for each side: signalling
        action hoist (side: side, fore: optional flag = none, aft: optional flag = none):
          says "{side} signals"
          once per turn for side
        scenario "B":
          lasts 1 turn
    """
    seat = resolver(game).Game.from_scenario("B").seat("red")
    assert {each.text for each in seat.options()} - {"The phase ends."} == {
        "red signals.",
        "red signals, with ensign as the fore.",
        "red signals, with ensign as the aft.",
        "red signals, with ensign as the fore and ensign as the aft.",
    }


def russian(text):
    ruleset, locale = compiled(text).ruleset, Locale.parse("ru")
    writer = passages.writer(ruleset, voice := Translator(locale, stock.shipped(locale)))
    bodies = [block for number, entry in writer.plan.entries for block in writer.text(number, entry)[1]]
    phrasebook.phrasebook(ruleset, writer)
    return bodies, {each.context.key: each for each in voice.requests if each.sort == "generated"}


def test_a_translator_is_asked_for_sentences_and_tables_are_put_together():
    bodies, asked = russian(FLEET)
    assert asked["turn, stage 2"].english == "Skip this unless the turn number is more than {1}."
    assert "fact in sight, in Dawn" in asked and not {"turn", "scenario Dawn", "table gun's reach"} & set(asked)
    assert not [each.english for each in asked.values() if "[en]" in each.english]
    rows = [line.replace(" [en]", "") for line in lines(each for each in bodies if isinstance(each, Chart))]
    assert "2 × sloop | E3 | Ход 2" in rows
    assert "Frigate | Carronade, 2 × long gun | Swift, armoured (2) | D3 | 4+ | 20 crowns" in rows


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("sides: red, blue, green", "sides: blue, red, green", "turn, stage 3"),
        ("up to 2 sloops may", "any sloop may", "kind flotilla"),
        ("kind hulk is a ship", "kind wreck is a ship", "value prow"),
    ],
)
def test_a_translation_goes_stale_with_what_its_sentence_rests_on(old, new, key):
    before, after = (russian(text)[1][key] for text in (FLEET, FLEET.replace(old, new)))
    assert before.english != after.english and before.context.digest != after.context.digest
