"""Worked examples are told from their runs."""

import re
from itertools import accumulate
from textwrap import dedent

import pytest

from ruledsl.book.compose import compose
from ruledsl.book.markdown import write
from tests.prose.reading import visible
from tests.support import compiled, resolver, rulebook

GAME = """
ruleset "Boats"
chapter "Rowing"
kind boat:
  strokes: 0..20 = 0
  swamped: yes or no
fact calm (boat: boat): yes or no
action row (boat: boat, pull: 1..5):
  says "{boat} rows with a pull of {pull}"
  boat's strokes += pull
action dive (boat: boat):
  if not calm(boat):
    roll wave = d6
    if wave >= 4 -> boat swamped
rule bailing:
  forbid row if boat is swamped
"""


def told(example):
    """As one text, without the numbers of rules."""
    paragraphs = visible(compiled(GAME + dedent(example)).markdown)
    start = next(at for at, text in enumerate(paragraphs) if text.startswith("Example: "))
    text = " ".join(paragraphs[start : paragraphs.index("Conventions", start)])
    return re.sub(r" \(\d+\.\d+[a-z]?( and \d+\.\d+[a-z]?)?\)", "", text)


def test_facts_dice_changes_and_a_refusal():
    example = """
        example "A wave":
          given skiff: boat with strokes = 1
          given calm = no
          do dive(skiff) rolling 5
          do row(skiff, 2)
          expect refused by bailing
          expect skiff's strokes is 1
        """
    assert told(example) == (
        "Example: A wave. The skiff dives. It is not calm. It rolls 5, and 4 or more is enough. It is now swamped. "
        "It may not row with a pull of 2: it is swamped. It has 1 stroke."
    )


def test_a_long_run_has_running_totals():
    pulls = (1, 2, 5, 1, 3)
    text = told(
        'example "Far":\n  given skiff: boat with strokes = 4\n' + "".join(f"  do row(skiff, {n})\n" for n in pulls)
    )
    assert "The last column follows the skiff's strokes, starting from 4:" in text
    rows = re.findall(r"pull of (\d)\. (\d+)", text)
    assert rows == [(str(pull), str(4 + total)) for pull, total in zip(pulls, accumulate(pulls), strict=True)]


def test_a_failed_example_stops_where_it_failed():
    example = """
        example "Wrong":
          given skiff: boat
          do row(skiff, 2)
          expect skiff's strokes is 19
          do row(skiff, 5)
        """
    assert told(example) == (
        "Example: Wrong. The skiff rows with a pull of 2. Its strokes rise from 0 to 2. "
        "The example stops here, because the rules do not give what its author expected."
    )


def test_an_open_question():
    example = 'example "Ask":\n  given Swift: boat\n  do dive(Swift)\n  expect question for calm'
    assert told(example).endswith("Swift dives. The action now waits for the players to determine whether it is calm.")


def test_an_example_that_goes_on_from_another_does_not_repeat_it():
    example = """
        example "Out":
          given rowers: boat
          do row(rowers, 2)
        example "On" from "Out":
          do row(rowers, 3)
        """
    assert told(example).endswith(
        "Example: On. This follows on from the example Out. "
        "The rowers row with a pull of 3. Their strokes rise from 2 to 5."
    )


def test_an_optional_argument_is_told_as_it_was_given():
    source = """
        kind port
        kind barge:
          berth: optional port
        action moor (barge: barge, haven: optional port):
          says "{barge} moors"
          barge's berth = haven
        example "In":
          given Hull: port
          given Daisy: barge
          do moor(Daisy, Hull)
        """
    assert told(source) == "Example: In. Daisy moors. Its berth becomes Hull."


FLEET = """
    measure knot
    kind ship:
      position: point
      speed: knots = 0
      skill: 2..12 = 7
      paint: one of grey, black = grey
      fouled: yes or no
      holed: yes or no
      armoured: yes or no
    value score to hit (ship: ship, target: ship) = 3
      says "the score that {ship} needs against {target}"
    rule foul bottom:
      score to hit += 2 if ship is fouled
    event hit (ship: ship)
      says "{ship} is hit"
    rule holing:
      when hit -> ship holed
    rule plating overrides holing:
      when hit if ship is armoured -> nothing
    action shell (ship: ship, target: ship):
      says "{ship} shells {target}"
      roll shots = (3) d6
      if count(shots >= score to hit(ship, target)) > 1 -> hit(target)
    rule range:
      forbid shell if ship is holed or distance(ship, target) > 8"
    action tack (ship: ship):
      roll test = 2d6
      if test <= ship's skill -> ship's speed += ship's speed / 4 rounded up
    example "At sea":
      given cutter: ship with position = (0", 0"), speed = 17 knots, paint = black, fouled = yes
      given hulk: ship with position = (6", 0"), armoured = yes
      given brig: ship with position = (5", 12")
"""


@pytest.mark.parametrize(
    ("steps", "sentences"),
    [
        (
            "do tack(cutter) rolling 3, 4",
            "rolls 3 and 4, making 7, equal to its skill. "
            "Its speed rises from 17 to 22 knots: a quarter of its speed of 17 knots, rounded up.",
        ),
        ("do tack(cutter) rolling 6, 4", "rolls 6 and 4, making 10, more than its skill of 7, so nothing happens."),
        ("do shell(cutter, hulk) rolling 4, 5, 6", " is 5, that is, 3, plus 2 as the cutter is fouled."),
        ("do shell(cutter, hulk) rolling 4, 5, 6", "4, 5 and 6: two reach the score to hit of 5."),
        ("do shell(cutter, hulk) rolling 4, 5, 6", "The hulk is hit, but to no effect, as the hulk is armoured."),
        (
            "do shell(cutter, brig)\n      expect refused by range",
            "shell the brig: it is 13″ from the brig, more than 8″.",
        ),
    ],
)
def test_an_example_says_why(steps, sentences):
    text = told(f"{FLEET}      {steps}\n")
    assert sentences in text and "black" not in text and " rule" not in text


@pytest.mark.parametrize(("name", "budget"), [("skirmish", 340), ("hex_entry", 480), ("napoleonic", 170)])
def test_the_shipped_examples_are_short(name, budget):
    examples = re.findall(r"(?m)^> \*\*Example: .*\n(?:>.*\n)*", rulebook(name).markdown)
    assert budget / 2 < len(" ".join(examples).split()) <= budget


def test_an_example_with_no_run_is_left_out():
    made = compiled(GAME + 'example "Out":\n  given skiff: boat\n')
    assert "Example: Out" in made.markdown
    assert "Example" not in write(compose(made.ruleset, {}))


SHIFTS = """
ruleset "Assault"
kind fort:
  taken: yes or no
table assault result by score, odds rounded down: one of repulsed, carried
  |      | ..2:1    | 3:1..    |
  | 1..3 | repulsed | repulsed |
  | 4..6 | repulsed | carried  |
action assault (fort: fort, rows: -1..1, columns: -5..5):
  if assault result(4 shifted by rows, 3 shifted by columns) is carried -> fort taken
example "Uphill":
  given keep: fort
  do assault(keep, 0, -1)
"""


def test_a_shifted_look_up_names_the_shift_and_the_heading_that_was_read():
    made = compiled(SHIFTS)
    told = "Shifted 1 column to the left, to the column for 2:1 or less, the assault result for a score of 4 and odds"
    assert f"{told} of 3 is repulsed" in made.markdown
    game = resolver(SHIFTS).Game.from_dict({"pieces": {"keep": {"kind": "fort"}}})
    both = game.assault("keep", -1, 5)
    assert "(shifted 1 up, to the row for 1–3; shifted 5 right, to the column for 3:1 or more) is rep" in both.explain()
    assert both.to_dict()["steps"][1]["shifts"] == [
        {"of": "row", "by": -1, "to": 1},
        {"of": "column", "by": 5, "to": 2},
    ]
    assert "shifted" not in game.assault("keep", 0, 0).explain()


CREW = """
    kind rower:
      pronoun "she"
      tired: yes or no
      tries: 0.. = 0
        bookkeeping "Only for the statistics."
    action heave (rower: rower):
      says "{rower} heaves"
      rower's tries += 1
      rower tired
    rule resting:
      forbid heave if rower is tired
    example "Once":
      given Ada: rower with tries = 7
      do heave(Ada)
      do heave(Ada)
      expect refused by resting
"""


def test_an_example_uses_the_kinds_pronoun_and_leaves_out_bookkeeping():
    assert told(CREW) == "Example: Once. Ada heaves and is now tired. She may not heave: she is tired."


def test_what_is_not_bookkeeping_is_told():
    assert "tries rise from 7 to 8" in told(CREW.replace('        bookkeeping "Only for the statistics."\n', ""))
