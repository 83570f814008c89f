"""`ruledsl play` on maps and tables."""

import json
from pathlib import Path
from random import Random

import pytest

from ruledsl.play.completion import completions
from ruledsl.play.dialogue import Dialogue
from ruledsl.play.umpire import Umpire
from ruledsl.python.loading import load
from tests.support import compiled

STRAIT = """ruleset "Strait"
sides: red, blue
measure MP
squares: A4 to D1, 4 neighbours
  reef: yes or no
  mined: yes or no
borders:
  boom: yes or no
map "Open sea":
  D1 named "Port Anne"
map "Narrows":
  covers A4 to C3
  reef: B4
kind ship:
  location: square
  heading: side facing = 0°
way sail (ship: ship, here: square, next: square):
  costs 1 MP
  ship's location = next
action move (ship: ship, route: route by sail within 2 MP):
  follow route
action veer (ship: ship, aim: side facing):
  ship's heading = aim
action close (span: border):
  span boom
action drift (ship: ship):
  red chooses route by sail(ship) -> follow route
rule reefs:
  forbid sail if next is reef
rule mines:
  hide mined of square from side
"""
BAY = """ruleset "Bay"
table: 48" by 36"
kind isle:
  outline: shape
kind ship:
  base: base
"""
SHIP = "add gull: ship with location = a4"


@pytest.fixture
def play(command):
    """Types some lines, and gives all that was said and the game as it then is."""

    def play(*lines, rules=STRAIT, options=()):
        Path("game.rules").write_text(rules, encoding="utf-8")
        status, said = command("play", "game.rules", *options, input="\n".join([*lines, "save end.json"]))
        assert status == 0, said
        return said, json.loads(Path("end.json").read_text(encoding="utf-8"))

    return play


@pytest.mark.parametrize(
    ("line", "end"),
    [("move gull, B3", "B3"), ("move gull, (A3, B3)", "B3"), ("move(gull, a3, a4)", "A4"), ("move gull, (B3)", "A4")],
)
def test_a_route_is_its_end_or_its_steps(play, line, end):
    said, game = play(SHIP, line)
    assert game["pieces"]["gull"]["location"] == end and ("not allowed" in said) == line.endswith("(B3)")


def test_a_long_choice_of_routes_is_listed_and_takes_a_name(play):
    said, game = play(SHIP, "drift gull", "port anne")
    assert "The routes on offer: (A3), (A3, A2), (A3, A2, A1), (B4)," in said
    assert game["pieces"]["gull"]["location"] == "D1"


@pytest.mark.parametrize("answer", ["(A3, B3)", "a3, b3", "(B3)", "B3"])
def test_a_choice_of_routes_takes_the_spaces_of_one_that_is_offered(play, answer):
    """The choice comes after a die and another choice, and the reef leaves one way to B3."""
    drift = "  roll wind = d6\n  red chooses:\n    stay -> nothing\n    go -> ship's heading = 90°\n  red chooses route"
    rules = STRAIT.replace("  red chooses route", drift).replace("sail(ship)", "sail(ship) within 2 MP")
    wrong = "(B4, B3)", "(B3, C3)", "()"
    said, game = play(SHIP, "drift gull", "3", "go", *wrong, answer, rules=rules, options=("--map", "narrows"))
    assert said.count("The routes on offer") == 1 and "The routes on offer: (A3), (A3, B3).\n" in said
    assert "`(B4, B3)` is not on offer. The route to `B3` is `(A3, B3)`." in said
    assert "`(B3, C3)` is not on offer. Give one" in said and "`()` is not on offer. Give one" in said
    assert game["pieces"]["gull"] == {"kind": "ship", "location": "B3", "heading": "90 degrees"}


def test_a_space_with_two_names_takes_both_and_shows_the_latest(play):
    rules = STRAIT.replace('map "Narrows"', '  D1 named "Annestown"\nmap "Narrows"')
    said, _ = play("show Port Anne", "show Annestown", rules=rules)
    assert said.count("D1 (Annestown): square\n") == said.count("  Also called: Port Anne\n") == 2


def test_a_metric_length_is_shown_in_millimetres_and_saved_in_inches(play):
    rules = BAY + '  berth: point = (0", 0")\nvalue beam = 25 mm\naction warp (ship: ship, goal: point):\n'
    rules += "  ship's berth = goal\n"
    lines = "add c: ship with base = 32 mm", "set c's base = 28.5 mm", "warp c, (-25 mm, 1/3)", "show", "read beam"
    said, game = play(*lines, rules=rules)
    assert "c: ship with base = 28.5 mm, berth = (-25 mm, 1/3 in)\n" in said and "beam = 25 mm\n" in said
    assert "/127" not in said and "/254" not in said and game["pieces"]["c"]["base"] == "285/254 in"


def test_moves_share_lines_on_the_chosen_map(play):
    said, game = play(SHIP, "moves gull", "move gull, D1", options=("--map", "narrows"))
    assert "move gull, ROUTE: for 1 MP to A3; for 2 MP to B3\n" in said and game["map"] == "Narrows"
    assert "veer gull, AIM: 0 degrees, 90 degrees, 180 degrees, 270 degrees\n" in said
    assert "`D1` is not a square of this map. They run from `A4` to `C3`." in said


def test_terrain_is_shown_and_edited(play):
    edits = "set Port Anne's mined = yes, reef = yes", "close B4/A4", "set border(A1, A2)'s boom = yes", "close A1/B2"
    said, game = play(*edits, "show d1", "map", "view red")
    assert game["places"] == {"D1": {"reef": True, "mined": True}, "A4/B4": {"boom": True}, "A2/A1": {"boom": True}}
    assert "`A1` and `B2` are not neighbours." in said and "  boom = yes: A4/B4, A2/A1\n" in said
    assert "D1 (Port Anne): square\n  reef = yes\n  mined = yes\n  Neighbours: C1, D2\n" in said
    assert "D1: now with reef = yes\n" in said.partition("view red")[2]


def test_what_is_shown_of_shapes_and_bases_can_be_typed_again(play):
    lines = [
        "a: isle with outline = circle((1 in, 2 in), 3 in)",
        "b: isle with outline = line((1 in, 2 in), (3 in, 4 in))",
        "c: ship with base = 32 mm",
        "d: ship with base = (40 mm, 2 in)",
    ]
    more = "add e: isle with outline = rectangle((0, 0), (2, 1))", "add f: isle with outline = circle((1, 2))", "show"
    said, game = play(*(f"add {line}" for line in lines), *more, rules=BAY)
    assert "\n".join(lines) in said and "Write `circle(CENTRE, RADIUS)`." in said
    corners = [["0 in", "0 in"], ["2 in", "0 in"], ["2 in", "1 in"], ["0 in", "1 in"]]
    assert game["pieces"]["e"]["outline"] == {"corners": corners}


def test_a_program_chooses_the_map(command):
    Path("game.rules").write_text(STRAIT, encoding="utf-8")
    status, said = command("play", "game.rules", "--json", "--map", "Narrows", input='{"call": "map"}\n')
    assert status == 0 and list(json.loads(said)["value"]["spaces"]) == ["A4", "A3", "B4", "B3", "C4", "C3"]
    status, said = command("play", "game.rules", "--json", "--map", "Narow")
    assert status == 2 and "Did you mean `Narrows`?" in said


@pytest.mark.parametrize(
    ("typed", "endings"),
    [
        ("move gull, Po", ["rt Anne"]),
        ("move gull, (A3, ", ["A4", "A2", "B3"]),
        ("close B4/", ["A4", "B3", "C4"]),
        ("veer gull, 1", ["80"]),
        ("set A1's m", ["ined = "]),
        ("set A1/B1's boom = ", ["yes", "no"]),
        ("show D", ["4", "3", "2", "1"]),
    ],
)
def test_what_is_offered(typed, endings):
    made = compiled(STRAIT)
    module = load(made.resolver)
    game = module.Game.from_dict({"pieces": {"gull": {"kind": "ship", "location": "A4"}}})
    umpire = Umpire(Dialogue(None, made.ruleset, module, game, True, Random(0)), made.citations, None, list)
    assert [each[len(typed) :] for each in completions(umpire, typed) if each.startswith(typed)] == endings
