"""What is reported of maps, and what the search finds on them."""

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare_statically
from ruledsl.variants.renames import pair
from tests.diff.games import after, deeds, edited, only, passes, verdicts
from tests.diff.mutants import built

MARCH = """\
ruleset "March"
hexes: 0101 to 4030, even columns lower
  ground: one of clear, woods, lake = clear
  mined: yes or no
hexsides:
  features: any of river, road
kind unit:
  location: hex
  pinned: yes or no
way march (unit: unit, here: hex, next: hex):
  costs 1
  unit's location = next
action move (unit: unit, route: route by march within 3):
  follow route
action rally (unit: unit):
  unit not pinned
rule lakes:
  forbid march if next is lake
rule rivers:
  cost of march += 2 if hexside(here, next) is river
rule mines:
  when march if next is mined -> unit pinned
map "Plain":
  woods: 0203 to 0305, 1010
  lake: 0707
  river along 0402/0502
  region west: columns 1..4
  0604 named "Corvel"
"""
TABLE = """\
ruleset "Table"
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind wood:
  outline: shape
kind model:
  position: point
action move (model: model, goal: point):
  model's position = goal
rule thickets:
  forbid move if some wood where goal is inside wood
map "Glade":
  zone home: rectangle((0", 0"), (48", 9"))
  place copse: wood with outline = circle((30", 20"), 3")
"""
ROUTE = "  lake: 0707\n"


def compared(old, new):
    return compare_statically(pair(*(built(each)[0].ruleset for each in (old, new))))


def told(source, *edits):
    return list(compared(source, edited(source, *edits)).maps)


def test_changes_to_spaces_and_edges_are_told_from_what_to_what():
    lines = "  lake: 0604\n  mined: 0901 to 1002\n  road along 0402/0502\n  leaves out row 30\n"
    edits = (ROUTE, lines), ("river along 0402/0502", "river along 0402/0503"), ("1..4", "2..5"), ("Corvel", "Esk")
    assert told(MARCH, *edits) == [
        "The map no longer covers 0130 to 4030.",
        "The ground of 0604 (Esk) is lake (before, clear).",
        "The ground of 0707 is clear (before, lake).",
        "0901 to 1002 are now marked “mined”.",
        "0402/0502 is now marked “road”.",
        "0402/0502 is no longer marked “river”.",
        "0402/0503 is now marked “river”.",
        "The region “west” gains 0501 to 0529.",
        "The region “west” loses 0101 to 0130 and 0230 to 0430.",
        "The hex “Corvel” is now called “Esk”.",
    ]


def test_a_second_name_leaves_the_first():
    names = '"Corvel"\n  0604 named "Esk"\n  0101 named "Oak"'
    assert told(MARCH, ('"Corvel"', names)) == ["0604 (Corvel) is now also called “Esk”.", "0101 is now called “Oak”."]


def test_changes_to_a_table():
    edits = ('(48", 9"))', '(48", 9"))\n  size 40" by 36"'), ("home", "camp"), ("copse", "grove")
    assert told(TABLE, *edits) == [
        "The table is 40″ by 36″ (before, 48″ by 36″).",
        "The zone “home” is now called “camp”.",
        "“grove”, a wood, now stands on the table.",
        "“copse” no longer stands on the table.",
    ]


def test_maps_that_come_and_go():
    hills, marsh = 'map "Hills":\n  woods: row 1\n', 'map "Marsh":\n  lake: row 1\n'
    old, new = MARCH + hills, edited(MARCH, ('map "Plain"', f'{marsh}map "Steppe"'))
    assert compared(old, new).maps == (
        "“Marsh” is a new map.",
        "“Hills” is no longer a map.",
        "The map “Plain” is now called “Steppe”.",
        "A game is on “Marsh” unless it is given another map (before, “Plain”).",
    )


def test_a_large_change_is_told_briefly():
    scattered = [f"{column:02}{row:02}" for column in range(11, 41, 2) for row in range(1, 31, 2)]
    names = "".join(f'  20{row:02} named "Post {letter}"\n' for row, letter in enumerate("abcdefghijklmnopqrst", 1))
    found = compared(MARCH, MARCH + "".join(f"  lake: {each}\n" for each in scattered) + names)
    assert found.maps[0].startswith("The ground of 225 hexes (1101, 1103, ") and len(found.maps) == 13
    assert found.maps[-1] == "There are 9 more changes."
    assert max(len(write(found)) for write in (report.as_text, report.as_markdown)) < 1200


@pytest.mark.parametrize(
    ("line", "sign"),
    [("lake: 3322", "refused"), ("river along 3322/3323", "refused"), ("mined: 3322", "done")],
)
def test_one_space_or_edge_of_a_large_map(line, sign):
    new = f"{MARCH}  {line}\n"
    found = after((ROUTE, f"{ROUTE}  {line}\n"), source=MARCH, tries=40)
    assert verdicts(found) == {"move": "differs"}
    first = next(each for each in found["actions"]["move"]["differences"] if each["now"]["status"] == sign)
    assert first["before"]["status"] == "done" and first["now"]["example"].count("given") == 1
    assert passes(new, first["now"]["example"]) and not passes(MARCH, first["now"]["example"])


def test_each_map_is_searched():
    source = f'{MARCH}map "Ford":\n  covers 0101 to 0404\n'
    found = after(("0101 to 0404\n", "0101 to 0404\n  mined: 0202\n"), source=source, tries=40)
    assert found["maps"] == ["On “Ford”, 0202 is now marked “mined”."]
    assert '  given map "Ford"' in only(found, "move")["now"]["example"].splitlines()


def test_only_the_route_or_its_cost_may_differ():
    found = after(("costs 1", "costs 2"), source=edited(MARCH, (" within 3", ""), ("4030", "1010")), tries=10)
    texts = [(each["before"]["text"], each["now"]["text"]) for each in found["actions"]["move"]["differences"]]
    assert texts and all("the route enters" in before and before != now for before, now in texts)


def test_terrain_is_an_outcome():
    source = edited(MARCH, ("  unit not pinned", "  unit's location's ground = woods"))
    difference = only(after(("ground = woods", "ground = lake"), source=source, tries=20), "rally")
    assert difference["now"]["example"].endswith("'s ground is lake")
    assert difference["before"]["example"].endswith("'s ground is woods")


def test_an_outline_that_has_hardly_moved():
    new = edited(TABLE, ('20"), 3"', '20"), 3.07"'))
    difference = only(after(('20"), 3"', '20"), 3.07"'), source=TABLE, tries=100), "move")
    assert len(deeds(difference)) == 1 and "copse" not in difference["now"]["example"]
    assert passes(new, difference["now"]["example"]) and not passes(TABLE, difference["now"]["example"])


def test_the_board_and_its_terrain_are_listed_with_the_pieces():
    edits = ("even columns lower", "odd rows right"), ("mined: yes or no", "mined: yes or no, reset each turn")
    source = edited(MARCH, ("  river along 0402/0502\n", ""))
    assert compared(source, edited(source, *edits)).pieces == (
        "The board has hexes with pointed tops (before, hexes with flat tops).",
        "A hex's mined is reset each turn (before, never reset).",
    )


def test_a_space_that_hides_what_is_in_it():
    source = f"{MARCH}sides: red, blue\nrule cover:\n  hide unit from side if unit's location is woods\n"
    (difference,) = after((", 1010", ", 1010, 3322"), source=source, tries=20)["views"]["differences"]
    assert "location = 3322" in difference["now"]["example"] and "does not see the unit" in difference["now"]["text"]


def test_a_fact_that_has_gained_a_formula():
    variant = 'variant "V" of "sight.rules"\n'
    found = compared(variant, f"{variant}replace fact sees = a's place is woods\n")
    assert found.arguments == ("The answer to “sees” is now worked out, and no longer asked.",)


def test_the_odds_of_terrain_start_from_the_map():
    roll = "  roll die = d6\n  if die >= 5 -> unit's location's ground = clear"
    example = 'example "Felling":\n  given one: unit with location = 1010\n  do rally(one) rolling 1\n'
    (odds,) = after((">= 5", ">= 4"), source=edited(MARCH, ("  unit not pinned", roll)) + example, tries=1)["odds"]
    assert {each["outcome"]: (each["before"], each["now"]) for each in odds["differences"]} == {
        "1010's ground is woods": ("2/3", "1/2"),
        "1010's ground is clear": ("1/3", "1/2"),
    }
