"""`check` on maps, terrain, ways, routes, lines and shapes."""

from pathlib import Path
from random import Random
from textwrap import dedent

import pytest

from ruledsl.analysis.check import findings as checking
from tests.support import compiled

LAND = dedent("""
    ruleset "Marches"
    hexes: 0101 to 0806, even columns lower
      ground: one of clear, woods, lake = clear
      height: 0..2 = 0
      wear: 0..9 = 0, reset each turn
    hexsides:
      features: any of road, bridge
    map "Valley":
      lake: 0701
      woods: 0303 to 0305
      height = 2: 0605
      road through 0103, 0202, 0302
      bridge along 0202/0302
      0604 named "Corvel"
    kind unit:
      location: hex
      strength: 0..3 = 3
    way march (unit: unit, here: hex, next: hex):
      costs 1
      unit's location = next
    action move (unit: unit, route: route by march within 4):
      follow route
    rule lakes:
      forbid march if next is lake
    """)
CLIMB = "table climb by height\n  | 0 | 0 |\n  | 1 | 1 |\nrule slopes:\n  cost of march += climb(next's height)\n"
DRY = "always dry:\n  no unit whose location is lake\n"
TABLE = dedent("""
    ruleset "Well"
    lengths: inches, rounded to 0.1"
    table: 48" by 36"
    kind model:
      position: point
      base: base = 1"
    """)


@pytest.fixture
def unplayed(monkeypatch):
    """Leaves out the random games, so that what is found or left open is the work of reasoning alone."""
    monkeypatch.setattr(checking, "search_by_play", lambda _: None)


pytestmark = pytest.mark.usefixtures("unplayed")


def findings(source):
    return compiled(source).contradictions()


def codes(source):
    return [each.diagnostic.code for each in findings(source)]


def confirmed(source, code):
    """The example of the one error, which must fail in the same way when it is pasted."""
    (finding,) = (each for each in findings(source) if each.diagnostic.code != "undecided")
    (again,) = compiled(f"{source}\n{finding.example}\n").test(games=0).findings
    assert finding.diagnostic.code == again.diagnostic.code == code
    return finding.example


def test_two_costs_conflict_on_the_printed_edge_that_has_both():
    rules = (
        "rule roads:\n  cost of march = 0 if hexside(here, next) is road\n"
        "rule bridges:\n  cost of march = 2 if hexside(here, next) is bridge\n"
    )
    example = confirmed(LAND + rules, "rule-conflict")
    assert "features" not in example and ("0202" in example or "0302" in example)
    assert "features = (road, bridge)" in confirmed(LAND.replace("0202/0302", "0101/0102") + rules, "rule-conflict")


@pytest.mark.parametrize(
    "use",
    [
        "cost of march += climb(next's height)",
        *(f"{each} march if climb(next's height) > 0" for each in ("forbid", "stop")),
    ],
)
def test_a_gap_in_a_step_is_found_on_the_printed_map(use):
    assert "height" not in confirmed(LAND + CLIMB.rpartition("cost of")[0] + use, "rule-gap").partition("\n")[2]


def test_a_banned_step_needs_no_cost():
    assert codes(LAND + CLIMB + "rule cliffs:\n  forbid march if next's height is 2") == []


def test_a_fault_is_shown_on_the_map_that_has_it():
    source = LAND.replace("  height = 2: 0605\n", "") + CLIMB
    example = confirmed(source + 'map "Peak":\n  covers 0505 to 0606\n  height = 2: 0505', "rule-gap")
    assert 'given map "Peak"' in example and "'s height" not in example


def test_a_way_that_no_rule_uses_is_checked_and_is_not_dead():
    way = "way wade (here: hex, next: hex):\n  costs 2\nrule deep:\n  stop wade if next is lake\n"
    assert codes(LAND + way) == []
    assert codes(LAND + way + "rule odd:\n  cost of wade += 2 / next's height") == ["rule-gap"]


@pytest.mark.parametrize(
    "line",
    [
        "forbid march if distance(here, next) > 1 hex",
        "stop march if next is woods and next is lake",
        "cost of march += 1 if here is next",
        "when march if next's row > here's row + 1 -> unit's strength = 0",
        "forbid move if route's cost < 0",
        "forbid move if Corvel is in north edge",
        "forbid move if some hex in hexes between(unit, Corvel) is Corvel",
        "forbid move if some hex in hexes left of(unit, Corvel) is not in hexes right of(Corvel, unit)",
    ],
)
def test_dead_rules(line):
    assert codes(f"{LAND}rule idle:\n  {line}") == ["dead-rule"]


@pytest.mark.parametrize(
    ("board", "test", "is_dead"),
    [
        ("hexes: A1 to D4, even columns lower", "distance(A1, B2) is 1 hex", True),
        ("hexes: A1 to D4, odd rows right", "distance(A1, B2) is 1 hex", False),
        ("squares: A1 to D4, 4 neighbours", "distance(A1, B2) is 1 square", True),
        ("squares: A1 to D4, 8 neighbours", "distance(A1, B2) is 1 square", False),
        ('squares: A1 to D4, 8 neighbours\nmap "M":\n  leaves out row 3', "some square whose row is 3", True),
        (
            'squares: A1 to D4, 8 neighbours\nmap "M":\n  leaves out row 3\nmap "N":\n  covers row 3',
            "some square whose row is 3",
            False,
        ),
        ('areas: Ash, Birch, Cedar\nmap "M":\n  Birch borders Ash, Cedar', "distance(Ash, Cedar) is not 2 areas", True),
        ('areas: Ash, Birch, Cedar\nmap "M":\n  Birch borders Ash, Cedar', "Cedar is in neighbours(Birch)", False),
    ],
)
def test_each_board_has_its_own_geometry(board, test, is_dead):
    source = f'ruleset "B"\n{board}\nkind unit:\n  tired: yes or no\naction rest (unit: unit):\n  unit tired\n'
    assert codes(f"{source}rule test:\n  when rest if {test} -> unit not tired") == ["dead-rule"] * is_dead


def test_a_rule_can_ask_the_cost_between_any_two_spaces():
    source = LAND + "rule far:\n  cost of march += 1 if distance(here, next) > 1 hex\n"
    source += "rule roads:\n  cost of march = 0 if hexside(here, next) is road\n"
    action = "action scout (unit: unit, a: hex, b: hex):\n  if %s -> unit's strength = cost of march(unit, a, b)"
    assert codes(source + action % "distance(a, b) is 1 hex") == []
    confirmed(source + action % "distance(a, b) is 5 hexes", "rule-gap")


def test_an_action_with_no_route_is_dead():
    assert codes(LAND + "rule walls:\n  forbid march unless next is lake") == ["dead-action"]


def test_what_is_certain_of_a_route_proves_properties():
    jump = "action jump (unit: unit, route: route by march within 2):\n  unit's location = route's end\n"
    jump += "  let spare = 1 / (3 - distance(route's start, route's end) / 1 hex)\n"
    assert codes(LAND + DRY + jump) == []
    assert codes(LAND + DRY + jump.replace("within 2", "within 3")) == ["undecided"]


def test_terrain_that_changes_breaks_a_property():
    assert "flood" in confirmed(LAND + DRY + "action flood (place: hex):\n  place's ground = lake", "broken-property")


def test_a_reset_goes_back_to_the_printed_map():
    source = LAND + "always sound:\n  no hex whose wear > 5\n"
    assert codes(source) == []
    assert "end turn" in confirmed(source.replace("  lake: 0701", "  lake, wear = 7: 0701"), "broken-property")


def test_two_searches_agree_unless_the_terrain_changes_between_them():
    source = LAND + dedent("""
        value linked (unit: unit) = some route by march from unit to Corvel
        action dam (unit: unit, place: hex):
          if linked(unit):
            place's %s
            if not linked(unit):
              let share = 1 / (unit's strength - unit's strength)
        """)
    assert codes(source % "wear = 1") == []
    assert codes(source % "ground = lake") in (["rule-gap"], ["undecided"])


@pytest.mark.parametrize(
    ("rules", "name", "why"),
    [
        (
            "rule long:\n  when move if route's cost > 3:\n    let share = 1 / unit's strength",
            "long",
            "route by `march`",
        ),
        (  # only the second step of a route can break it
            "always fit:\n  no unit whose strength is 0\nrule toil:\n  when march -> unit's strength -= 1\n"
            "rule rest:\n  forbid move if unit's strength < 2",
            "fit",
            "route by `march`",
        ),
        (  # a step was allowed when the route was weighed, and is a lake by the time that it is taken
            f"{DRY}rule floods:\n  when march:\n    for each hex that is woods:\n"
            "      if no unit whose location is hex -> hex's ground = lake",
            "dry",
            "route by `march`",
        ),
        (  # a route can enter one hex twice
            "always sound:\n  no hex whose wear > 1\naction tread (unit: unit, route: route by march within 4):\n"
            "  for each hex in route's hexes -> hex's wear += 1\n"
            "rule fresh:\n  forbid tread if some hex whose wear > 0",
            "sound",
            "route by `march`",
        ),
        (
            "action aim (a: unit, b: unit):\n  if distance(a, b) > 6 hexes and count(hexes at corners(a, b)) > 0:\n"
            "    let share = 1 / a's strength",
            "aim",
            "a line",
        ),
    ],
)
def test_a_fault_that_only_a_long_route_or_line_reaches_is_never_passed(rules, name, why):
    found = [each.diagnostic for each in findings(LAND + rules)]
    errors = [each for each in found if each.code in ("rule-gap", "broken-property")]
    assert errors or any(f"`{name}`" in each.message and why in each.hint for each in found)
    assert not any(each.code.startswith("dead") for each in found)


def test_a_property_about_routes_is_not_assumed_unless_it_is_kept():
    rules = dedent("""
        always linked:
          no unit whose strength is 0 where not cut off(unit)
        value cut off (unit: unit) = no route by march from unit to Corvel
        """)
    rules += "action drain (place: hex):\n  place's ground = clear\n"
    rules += "action share (unit: unit):\n  if not cut off(unit):\n    let part = 1 / unit's strength\n"
    (share,) = (each.diagnostic for each in findings(LAND + rules) if "`share` can divide" in each.diagnostic.message)
    assert "only by `linked`" in share.hint


def test_a_fault_behind_a_short_line_is_shown():
    rules = (
        "action aim (a: unit, b: unit):\n  if some hex in hexes alongside(a, b) is lake:\n    let x = 1 / a's strength"
    )
    assert "ground" not in confirmed(LAND + rules, "rule-gap")


def test_shapes():
    action = TABLE + 'action hit (a: model, b: model):\n  if %s:\n    let share = 1" / gap(a, b)'
    assert codes(action % "a is not in contact with b") == []
    confirmed(action % "not (a overlaps b)", "rule-gap")
    wedge = 'a overlaps polygon((9", 9"), (12", 9"), (9", 12"))'
    (found,) = (each.diagnostic for each in findings(action % wedge))
    assert found.code == "rule-gap" or "shapes" in found.hint


def test_a_fault_is_shown_on_a_large_and_intricate_map():
    random = Random(0)
    woods = (f"{column:02}{row:02}" for column in range(1, 100) for row in range(1, 100) if random.random() < 0.1)
    source = LAND.replace("0806", "9999").replace("  lake: 0701", "".join(f"  woods: {each}\n" for each in woods)[:-1])
    rules = "rule thickets:\n  cost of march += 1 / unit's strength if next is woods and here is clear"
    assert "ground" not in confirmed(source + rules, "rule-gap")


@pytest.mark.parametrize("name", ["checkers", "realm"])
def test_sound_samples_are_proved(name):
    assert codes((Path(__file__).parents[1] / "boards" / "data" / f"{name}.rules").read_text()) == []
