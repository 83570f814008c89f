"""The words for boards, maps, ways and the table."""

import re
from functools import cache
from textwrap import dedent

import pytest

from ruledsl.book.conventions import conventions
from ruledsl.book.examples import tell
from ruledsl.book.markdown import write
from ruledsl.model.boards import Grid, Map
from ruledsl.prose import maps
from ruledsl.prose.passages import writer
from ruledsl.prose.text import plain, run_in
from tests.prose.reading import visible
from tests.support import ROOT, compiled

SEA = """
ruleset "Sea"
sides: red, blue
measure knot
hexes: 0101 to 0605, even columns lower
  water: one of open, reef, port = open
  mined: yes or no
hexsides:
  hazards: any of boom, current
map "The sound":
  reef: 0202 to 0303, 0505
  port: 0601 named "Haven"
  boom along 0101/0102
  boom, current along 0102/0103
  region roads: columns 5..6
kind buoy:
  location: hex
kind ship:
  side: side
  location: hex
  speed: knots = 3 knots
way sail (ship: ship, here: hex, next: hex):
  costs 1 knot
  ship's location = next
action cruise (ship: ship, route: route by sail within ship's speed):
  follow route
way signal line (here: hex, next: hex)
"""
TABLE = """
ruleset "Pond"
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind island:
  outline: shape
kind ship:
  position: point
  base: base = 25 mm
map "The pond":
  zone bay: rectangle((0", 0"), (12", 6"))
  place rock: island with outline = circle((20", 10"), 2.5")
action sail (ship: ship, other: ship)
"""


def passages(text):
    """The plain text of each entry by its title, without rule numbers."""
    author = writer(compiled(text).ruleset)
    found = (author.text(number, entry) for number, entry in author.plan.entries)
    return {title: re.sub(r" \(\d+\.\d+[a-z]?\)", "", plain(run_in(blocks))) for title, blocks in found}


def rule(world, line):
    return passages(f"{world}rule test:\n  {line}\n")["test"]


def stated_conventions(text):
    return plain(run_in(conventions(writer(compiled(text).ruleset).scope)))


@cache
def sample(name):
    return compiled((ROOT / "tests/boards/data" / f"{name}.rules").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("forbid sail if next is reef", "A ship may not sail into a reef hex."),
        ("forbid sail if here is reef", "A ship may not sail into a hex if the previous hex is reef."),
        ("forbid signal line if next is mined", "A signal line may not pass into a mined hex."),
        (
            "stop sail if next is in roads",
            "A ship that sails into a hex must stop there if the hex is in the roads.",
        ),
        (
            "when sail if next is mined -> stop sail",
            "When a ship sails into a mined hex, the route is followed no further.",
        ),
        (
            "cost of sail += 2 knots if hexside(here, next) is current",
            "The cost for a ship to sail into a hex is increased by 2 knots "
            "if the hexside crossed has the current hazard.",
        ),
        (
            "cost of sail = 1 knot / 3 if next is port",
            "The cost for a ship to sail into a hex is 1/3 knot if the hex is port.",
        ),
        (
            "forbid sail if count(every hex in hexes left of(here, Haven) that is reef) > 1",
            "A ship may not sail into a hex if there is more than one reef hex touched by the left side "
            "of the line from the previous hex to Haven.",
        ),
        (
            "must cruise",
            "A ship must take the cruise action. The side's turn cannot end while this is still possible.",
        ),
        (
            "hide mined of hex from side that is blue",
            "Whether a hex is mined must be kept secret from any side that is blue.",
        ),
    ],
)
def test_rules_about_steps_and_terrain(line, text):
    assert rule(SEA, line) == text


@pytest.mark.parametrize(
    ("route", "text"),
    [
        ("sail from ship to Haven", "sail route from the ship to Haven"),
        ("signal line from ship to north edge", "signal line from the ship to the north edge"),
        ("signal line from ship to a hex that is port", "signal line from the ship to a port hex"),
        ("signal line from ship to a buoy", "signal line from the ship to a buoy"),
        ("sail(ship) from Haven to roads", "sail route for the ship from Haven to the roads"),
        ("sail from ship within 2 knots", "sail route from the ship that costs at most 2 knots"),
        ("sail from ship within 2 knots to Haven", "sail route, costing at most 2 knots, from the ship to Haven"),
    ],
)
def test_a_selection_of_routes_says_where_they_run(route, text):
    assert passages(f"{SEA}value safe (ship: ship) = some route by {route}\n")["safe"].endswith(f"there is a {text}.")


@pytest.mark.parametrize(
    ("world", "action", "tests"),
    [
        (
            SEA,
            "sail",
            [
                *(
                    f"some hex in hexes {where}(here, Haven) that is reef"
                    for where in ("between", "alongside", "at corners", "left of", "right of")
                ),
                *(f"some hexside in hexsides {how}(here, Haven) that is boom" for how in ("crossed", "along")),
                *(
                    f"{one}'s {axis} is {other}'s {axis}"
                    for axis in ("row", "column")
                    for one, other in [("here", "next"), ("Haven", "next")]
                ),
                *(f"bearing({ends}) > 90°" for ends in ("here, next", "next, here")),
                "some route by signal line from next to Haven",
                "some route by signal line from here to Haven",
                "some route by signal line from next within 2 hexes to Haven",
                "some route by signal line from next where route's end is Haven",
                "some route by signal line from next where route's start is Haven",
            ],
        ),
        (
            TABLE,
            "sail",
            [
                'distance(ship, other) <= 3"',
                'gap(ship, other) <= 3"',
                "gap(ship's position, other) <= 3\"",
                "ship is inside bay",
                "ship's position is inside bay",
                "ship overlaps bay",
                "ship is in contact with bay",
                "line(ship, other) crosses bay",
                'length inside(line(ship, other), bay) > 0"',
                'towards(ship, other, 1") is inside bay',
                'away from(ship, other, 1") is inside bay',
            ],
        ),
    ],
    ids=["board", "table"],
)
def test_rules_that_play_differently_read_differently(world, action, tests):
    found = passages(
        world + "".join(f"rule ban n{at}:\n  forbid {action} if {test}\n" for at, test in enumerate(tests))
    )
    assert len({found[f"ban n{at}"] for at in range(len(tests))}) == len(tests)


def test_a_way_has_its_cost_and_an_action_its_route():
    found = passages(SEA)
    assert found["sail"] == (
        "A ship sails from hex to adjacent hex, along a sail route. "
        "Each step costs 1 knot. At each step, the ship is placed in the next hex."
    )
    assert "a sail route from the ship that costs at most its speed" in found["cruise"]
    assert "cost of sail" not in found


def test_the_resolver_has_words_for_steps_costs_and_terrain():
    phrases = compiled(SEA).phrases
    assert phrases.events["sail"] == "{0} sails from {1} into {2}."
    assert phrases.events["signal line"] == "A signal line passes from {0} into {1}."
    assert phrases.values["cost of sail"] == "the cost for {0} to sail from {1} into {2}"
    assert phrases.citations["cost of sail"].number == phrases.citations["sail"].number != ""
    assert phrases.changes["hex", "mined"] == ("{piece} is now mined.", "{piece} is no longer mined.")


def test_a_map_lists_its_terrain_in_runs():
    text = passages(SEA)["map: The sound"]
    for what, where in [
        ("Water: reef", "0202–0303, 0505"),
        ("Hazards: boom", "0101/0102, 0102/0103"),
        ("Hazards: current", "0102/0103"),
        ("Haven", "0601"),
        ("Roads", "0501–0605"),
    ]:
        assert f"What: {what}; Where: {where}." in text


def test_runs_cover_exactly_their_spaces():
    grid = Grid(tuple("ABC"), tuple("123"), False)
    for chosen in range(1 << 9):
        sites = [label for at, label in enumerate(grid.labels) if chosen >> at & 1]
        blocks = [(run[:2], run[-2:]) for run in maps.runs(grid, sites)]
        covered = [e for low, high in blocks for e in grid.labels if all(low[n] <= e[n] <= high[n] for n in (0, 1))]
        assert sorted(covered) == sites


def test_areas_and_tables_are_given_exactly():
    realm, pond = (writer(sample("realm").ruleset), passages(TABLE))
    ((number, map),) = ((number, each) for number, each in realm.plan.entries if isinstance(each, Map))
    assert "Area: Brenn; Adjacent to: Aldmark, Corve, High Dun." in plain(run_in(realm.text(number, map)[1]))
    assert "48″ from west to east, and 36″ from south to north" in pond["the table"]
    assert "the rectangle from (0″, 0″) to (12″, 6″)" in pond["map: The pond"]
    assert "the circle of radius 2.5″ about (20″, 10″)" in pond["map: The pond"]
    assert "25 mm round" in pond["ship"]


def ocean(reefs):
    lines = "".join(f"  reef: {each}\n" for each in reefs)
    return f'ruleset "Ocean"\nhexes: 0101 to 9999, even columns lower\n  reef: yes or no\nmap "All":\n{lines}'


def test_a_large_map_stays_short_and_its_errata_are_exact():
    reefs = [f"{column:02}{row:02}" for column in range(1, 99, 2) for row in (10, 20, 30)]
    assert passages(ocean(reefs))["map: All"].endswith("What: Reef; Where: as drawn: 147 in all.")
    old, new = compiled(ocean(reefs)), compiled(ocean([*reefs[:-1], "9731"]))
    sheet = " ".join(visible(write(new.changes(old.ruleset), "figures")))
    assert "9731" in sheet and "0110" not in sheet


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("0505", "0504", "0504"),
        ("costs 1 knot", "costs 2 knots", "2 knots"),
        ("within ship's speed", "within 9 knots", "9 knots"),
    ],
)
def test_errata_show_a_change_to_a_map_or_a_way(old, new, shown):
    sheet = compiled(SEA.replace(old, new)).changes(compiled(SEA).ruleset)
    assert shown in " ".join(visible(write(sheet, "figures")))


def test_conventions_are_stated_only_where_they_are_used():
    sea, pond = stated_conventions(SEA), stated_conventions(TABLE)
    assert "before its first step" in sea and "column by column" in sea
    assert not re.search("Lines|clockwise|picks among|nearest edge", sea)
    assert "nearest edge" in pond and not re.search("Routes|in contact|towards", pond)
    assert "once rounded" in stated_conventions(f"{TABLE}rule near:\n  forbid sail if ship is in contact with other\n")
    assert "crosses its inside" in stated_conventions(f"{SEA}value far (a: hex) = count(hexes between(a, Haven))\n")


def test_an_example_tells_only_the_steps_at_which_something_happens():
    made = compiled(
        SEA
        + dedent("""
        rule mines:
          when sail if next is mined -> next not mined, stop sail
        example "Mined":
          given sloop: ship with side = red, location = 0401
          given 0403's mined = yes
          do cruise(sloop, (0402, 0403, 0404))
        """)
    )
    text = plain(run_in(tell(writer(made.ruleset).scope, made.runs["Mined"], ())))
    assert re.sub(r" \([\d. and]+\)", "", text) == (
        "The sloop is in 0401. Suppose that 0403 is mined. The sloop takes the cruise action along a route to 0404. "
        "From 0401, the route enters 0402, 0403 and 0404, for 1 knot each: 3 knots in all. "
        "0403 is no longer mined. The route ends early, at 0403."
    )


def test_a_fact_with_a_formula_reads_as_its_definition(tmp_path):
    fact = 'fact sheltered (ship: ship): yes or no\n  says "{ship} lies in shelter"\n'
    (tmp_path / "sea.rules").write_text(SEA + fact, encoding="utf-8")
    variant = compiled(
        'variant "Worked" of "sea.rules"\nreplace fact sheltered = ship is in roads\n', tmp_path / "v.rules"
    )
    assert variant.phrases.citations["sheltered"].text == "A ship lies in shelter if it is in the roads."
    assert variant.phrases.citations["sheltered"].number == compiled(SEA + fact).phrases.citations["sheltered"].number


def test_the_reference_sheet_and_the_index_have_ways_and_terrain():
    valley = sample("valley")
    sheet = write(valley.reference, "figures")
    assert "| March |" in sheet[sheet.index("Step costs") :] and "| stop |" in sheet and "smoke" in sheet
    index = valley.with_lookups(valley.book).sections[-1].parts[0]
    numbers = {name: citation.number for name, citation in valley.phrases.citations.items()}
    used = {each.term: each.used for each in index.lookups}
    assert used["Corvel"] == (numbers["capture"],) and numbers["lakes"] in used["Lake"]
    assert numbers["supplied"] in used["Supply line"]


@pytest.mark.parametrize("board", ["hexes: 0101 to 0303, even columns lower", "squares: 0101 to 0303, 4 neighbours"])
def test_a_map_with_a_hole_says_that_distances_cross_it(board):
    whole, holed = (
        f'ruleset "Bay"\n{board}\nmap "Bay":\n  {line}\n' for line in ("covers 0101 to 0303", "leaves out 0202")
    )
    sentence = "Count a distance straight across any part that the map leaves out, as if it were there."
    assert passages(holed)["the map"] == f"{passages(whole)['the map']} {sentence}"


@pytest.mark.parametrize(
    ("line", "is_said"),
    [
        ("when cruise:\n    ship's side chooses route called escape by sail from ship:\n      follow escape", True),
        ("when cruise:\n    for each route called escape by sail from ship:\n      escape's end mined", True),
        ("forbid cruise if some route called run by sail from ship to Haven where count(run's hexes) > 2", True),
        ("forbid cruise if some route called run by sail from ship to Haven", False),
    ],
)
def test_a_rule_says_that_only_the_cheapest_routes_count_where_that_matters(line, is_said):
    assert rule(SEA, line).count("Consider only the cheapest route to each hex.") == is_said
    assert "considers no other to that place" in stated_conventions(f"{SEA}rule test:\n  {line}\n")


@pytest.mark.parametrize(
    ("test", "text"),
    [
        (
            'not (circle(other, 1") is inside bay)',
            "the circle of radius 1″ about the other ship's position is not wholly inside the bay",
        ),
        (
            "not (rectangle(other, ship) overlaps bay)",
            "the rectangle from the other ship's position to the ship's position does not overlap the bay",
        ),
        (
            'distance(ship, (1", 1")) > 6" and gap(ship, (1", 1")) > 6"',
            "its position and the ship are more than 6″ from",
        ),
    ],
)
def test_a_shape_is_definite_and_a_listed_piece_is_named(test, text):
    assert text in rule(TABLE, f"when sail if {test} -> remove other")


@pytest.mark.parametrize("test", ["score >= odds(ship, other)", 'score * 1" >= gap(ship, other)'])
def test_the_last_of_two_pieces_is_not_taken_for_a_subject(test):
    value = "value odds (first: ship, second: ship) = 4\nrule close:\n  odds += 1 if first is inside bay\n"
    text = rule(TABLE + value, f"when sail:\n    roll score = d6\n    if {test} -> remove other")
    assert text.endswith("the other ship is removed from play.")
