"""The editor and the formatter, on games with a board or a table. `‸` is the cursor."""

import re
from pathlib import Path
from random import Random

import pytest

from ruledsl.editor.checking import Checker
from ruledsl.editor.completion import completions
from ruledsl.editor.hover import hover
from ruledsl.editor.navigation import definition
from ruledsl.editor.outline import outline
from tests.editor.disturbing import spaced
from tests.editor.test_format_properties import tidy
from tests.editor.test_help import opened
from tests.support import ROOT

GAMES = {path.stem: path.read_text(encoding="utf-8") for path in (ROOT / "tests" / "boards" / "data").glob("*.rules")}
GAMES["plain"] = 'ruleset "No board"\nkind ship\n'

CHECKERS = {game: Checker() for game in GAMES}  # so that each is compiled once

TIDY = """\
ruleset "Sea"

hexes: A1 to F6, even columns lower
  depth: -2..3 = 0

hexsides:
  boom: yes or no

map "Coast" from "coast.ods" sheet "North":
  reef: 0203, 0303 to 0305, columns 1..4, columns A..C
  depth = -1: 0203
  depth = 4 / 2: 0204
  boom, tax = 4 / 2 along 0601/0701, A1/B1,
    High Dun/Esk
  High Dun at (2, -3)
  place wreck: ship with base = (40 mm, 20 mm)

way sailing (ship: ship, here: hex, next: hex)

action sail (ship: ship, route: route by sailing(ship) from ship within 4 hexes):
  0705's depth = D6's depth / 2

extend areas: Esk
  fog: yes or no

extend hexes:
  tide: 0..3 = 0
"""


def test_the_layout_of_boards_and_maps():
    messy = TIDY.replace("/", " / ").replace("..", " .. ").replace("(", " (").replace(": 02", ":02")
    assert tidy(messy.replace("lower", "lower:").replace("hexsides:", "hexsides")) == TIDY
    assert tidy(TIDY) == TIDY


@pytest.mark.parametrize("game", ["valley", "realm", "checkers", "well"])
def test_a_sample_changes_only_between_its_lines_and_comes_back_from_any_spacing(game):
    clean = tidy(GAMES[game])
    assert re.sub(":?\n+", "\n", clean) == re.sub(":?\n+", "\n", GAMES[game])
    assert tidy(spaced(clean, Random(game))) == clean


def offers(game, typed):
    within, offset, _ = opened("game", GAMES[game] + typed)
    return [each.text for each in completions(within, offset)]


MAP = 'map "New":\n  '
RULE = "rule new:\n  forbid march if "


@pytest.mark.parametrize(
    ("game", "typed", "wanted", "unwanted"),
    [
        ("valley", MAP + "‸", "woods, river, mined, covers, region", "strength, march, regiment"),
        ("valley", MAP + "woods: 0101, ‸", "west bank, Corvel, columns", "woods, length"),
        ("realm", MAP + "Esk borders High ‸", "High Dun", "hills"),
        ("realm", MAP + "pass along Esk/‸", "Brenn", "hills"),
        ("well", MAP + "place rock: ‸", "scenery", "length, cover"),
        ("well", MAP + "place rock: scenery with ‸", "outline", "wounds"),
        ("well", MAP + "zone pit: ‸", "circle, rectangle", "hexes between"),
        ("valley", "legend:\n  ‸", "depot, blue, regiment", "trees"),
        ("valley", "legend:\n  depot: ‸", "sand, double track", "woods, length"),
        ("valley", "rule new:\n  stop ‸", "march, supply line", "move"),
        ("valley", "rule new:\n  forbid ‸", "march, move", "contested"),
        ("valley", "rule new:\n  cost of ‸", "cost of march, cost of retreat", ""),
        ("valley", "rule new:\n  cost of march += 1 MP if ‸", "here, next", ""),
        ("valley", RULE + "‸", "next, hex, hexside, hexes between, north edge, Corvel", "gap, border, tabletop"),
        ("valley", RULE + "next's ‸", "ground, garrison, row", "strength, features, end"),
        ("valley", RULE + "hexside(here, next)'s ‸", "features, hexes", "ground, row"),
        ("valley", RULE + "unit's location's ‸", "height", "strength"),
        ("valley", RULE + "0101's ‸", "height", "strength"),
        ("valley", RULE + "some hex whose ‸", "holder, column", "strength"),
        ("valley", RULE + "some route by ‸", "supply line", "regiment"),
        ("valley", "rule new:\n  forbid move if route's ‸", "end, cost, hexsides", "strength, ground"),
        ("valley", "rule new:\n  forbid move if route's end's ‸", "ground", "strength, cost"),
        ("valley", "action new (a: ‸", "hexside, side facing, route by", "shape"),
        ("valley", "action new (a: unit):\n  ‸", "follow", ""),
        ("valley", RULE + "unit ‸", "is", "overlaps"),
        ("checkers", "value new = ‸", "squares between, borders crossed, bearing", "hexes between"),
        ("checkers", "value new = 2 ‸", "squares", "hexes"),
        ("realm", RULE + "‸", "border, highlands, Esk", "areas between, north edge, bearing"),
        ("realm", RULE + "next's ‸", "castle", "row"),
        ("well", "rule new:\n  forbid flee if model ‸", "overlaps, crosses", ""),
        ("well", "kind new:\n  a: ‸", "shape, base", "side facing"),
        ("plain", "action new (a: ship):\n  ‸", "remove", "follow, stop, gap"),
        ("plain", "value new = some ‸", "ship", "route by"),
    ],
)
def test_what_is_offered(game, typed, wanted, unwanted):
    found = set(offers(game, typed))
    assert set(wanted.split(", ")) - found == set()
    assert set(unwanted.split(", ")) & found == set()


def pointing(game, mark):
    assert mark.replace("‸", "") in GAMES[game]
    return opened("game", GAMES[game].replace(mark.replace("‸", ""), mark, 1))


@pytest.mark.parametrize(
    ("game", "mark", "before", "text"),
    [
        ("valley", "is in Cor‸vel", "0604 named ", '"Corvel"'),
        ("valley", "not in west b‸ank", "region ", "west bank"),
        ("valley", "cost of ma‸rch +=", "way ", "march"),
        ("valley", "by supply l‸ine", "way ", "supply line"),
        ("valley", "+= 2 MP if hexside(h‸ere", "way march (unit: unit, ", "here"),
        ("valley", "  la‸ke: 0701", "depot, ", "lake"),
        ("valley", "  ri‸ver: blue", "any of ", "river"),
        ("valley", "end's garr‸ison", "  ", "garrison"),
        ("valley", 'given map "The f‸ord"', "map ", '"The ford"'),
        ("realm", "Brenn/High D‸un", "Corve, ", "High Dun"),
        ("well", "overlaps co‸pse", "place ", "copse"),
    ],
)
def test_definitions(game, mark, before, text):
    within, offset, workspace = pointing(game, mark)
    span = definition(within, offset, workspace.load)
    assert span.start == GAMES[game].index(before + text) + len(before)
    assert span.text == text


def test_the_definition_of_a_maps_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    within, offset, workspace = opened("game", GAMES["valley"] + 'map "New" from "co‸ast.xlsx"')
    assert definition(within, offset, workspace.load) is None
    Path("coast.xlsx").write_bytes(b"\xff\0")
    assert Path(definition(within, offset, workspace.load).source.path).samefile("coast.xlsx")


def test_the_outline():
    items = outline(opened("game", GAMES["realm"])[0].file)
    assert {each.name: [child.name for child in each.children] for each in items[2:7]} == {
        "areas": ["Aldmark", "Brenn", "Corve", "High Dun", "Esk", "ground", "castle"],
        "borders": ["type", "limit", "crossings"],
        "The realm": ["highlands"],
        "host": ["side", "location", "origin"],
        "march": [],
    }


@pytest.mark.parametrize(
    ("game", "mark", "words"),
    [
        ("valley", "he‸xes: 0101", "0806"),
        ("valley", "next is mi‸ned", "It may be mined."),
        ("valley", "is bri‸dge", "river"),
        ("valley", "end's garr‸ison", "Garrison"),
        ("valley", 'map "The f‸ord":', "The ford"),
        ("valley", "stop ma‸rch if", "March"),
        ("valley", "cost of ma‸rch +=", " March.**"),
        ("valley", "hexes bet‸ween(", "*The hexes between `from` and `to`.*\n\n    hexes between(from, to)"),
        ("valley", "route's e‸nd's", "*The end of the route.*"),
        ("valley", "is in Cor‸vel", '0604 on "The valley": ground = town, named "Corvel"\n'),
        ("valley", "depot: 01‸03", '0103 on "The ford": ground = depot, holder = red, in west bank'),
        ("valley", "lake: 07‸01", '0701 on "The ford": left out'),
        ("checkers", "squares bet‸ween(", "The squares between"),
        ("checkers", "run(one, D‸6)", 'D6 on "The yard": nothing special'),
        ("realm", "first, High D‸un", "ground = hills, castle = yes, in highlands"),
        ("realm", "are‸as:", "Aldmark"),
        ("well", "tab‸le:", "48"),
    ],
)
def test_hover(game, mark, words):
    within, offset, workspace = pointing(game, mark)
    excerpt, _ = hover(within, offset, CHECKERS[game], workspace)
    assert words in excerpt.markdown
    assert "no entry" not in excerpt.note
    assert "errors" not in excerpt.note
