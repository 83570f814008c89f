"""What a kit holds, against the rules and against games that the resolver plays."""

from collections import Counter

import pytest
from babel import Locale

from ruledsl.python.loading import load
from ruledsl.translation.translator import Translator
from tests.kit.support import game, kit_of
from tests.printing.support import squeezed
from tests.support import BUNKER, compiled

FIELD = """
sides: red, blue
hexes: A1 to J10, even columns lower
sequence:
  each turn, for each side: march
kind unit:
  side: side
  location: hex
kind mine:
  side: side
  location: hex
scenario "Field":
  lasts 3 turns
  red has 2 units at A1
  blue has 3 units at J10
"""


def tally(kit):
    return Counter(
        (each.front.side and each.front.side.name, each.front.title.split("\xa0")[0]) for each in kit.counters
    )


def markers(kit):
    return Counter((each.front.name or each.front.title, each.back.name or each.back.title) for each in kit.markers)


@pytest.mark.parametrize(("name", "kinds"), [("river_line", "unit"), ("smugglers", "boat keg")])
def test_the_sheets_have_just_the_counters_that_the_scenarios_bring_into_play(name, kinds):
    made, needed = game(name), Counter()
    for scenario in made.ruleset.scenarios:
        played = load(made.resolver).Game.from_scenario(scenario.title, seed=1)
        for _ in range(scenario.length):
            played.end_turn()
        pieces = (
            each
            for each in played.to_dict()["pieces"].values()
            if made.ruleset.kinds.is_a(each["kind"], (*kinds.split(),))
        )
        needed |= Counter(squeezed(each["side"].title() + each["kind"].capitalize()) for each in pieces)
    assert needed.total() > 10
    printed = [each.text.replace("Petrel", "") for each in kit_of(name).counters()]
    found = Counter(key for key in needed for text in printed if text.startswith(key))
    assert found == needed + Counter({"SmugglersLugger": name == "smugglers"})  # one has a name in only one scenario


def test_a_counter_has_its_numbers_and_traits():
    texts = [each.text for each in kit_of("river_line").counters()]
    assert {"RedTankbattalionmotorised,armoured746", "BlueHeavybatteryrange5,motorised013"} <= set(texts)


def test_either_side_can_bring_either_army_list():
    kit, wanted = game("warband").kit(), {"Spearman": 16, "Archer": 11, "Rider": 4, "Reaver": 15, "Hunter": 12}
    wanted |= dict.fromkeys(("Captain", "Troll", "Chief"), 1)
    for side in ("Red", "Blue"):
        assert {title: count for (own, title), count in tally(kit).items() if own == side} == wanted
        assert sum(each.face.side.name == side for each in kit.bases) == 10
    assert sum("crossbow, knife" in each.front.traits for each in kit.counters) == 2 * 5
    assert {tuple(each.label for each in e.front.numbers) for e in kit.counters if e.front.side} == {
        ("Pace", "Skill", "Armour", "Nerve")
    }


def test_a_roster_has_each_unit_with_its_profiles_and_the_total():
    pdf = kit_of("warband")
    text = squeezed(pdf.texts[pdf.titled("Roster: The Reeve's Levy")[0].page_number - 1])
    total = 16 * 6 + 20 + 10 + 11 * 8 + 5 * 2 + 4 * 16
    for line in (
        "Household 9 spearmen 5″ 4+ 4+ 4+ 6 coins spear",
        "Crossbow 20″ 1 slow, piercing (2)",
        f"Total {total}",
    ):
        assert squeezed(line) in text


def test_members_of_a_reinforcement_have_counters():
    kit = compiled("""
        sides: red, blue
        hexes: A1 to C3, even columns lower
        kind army:
          side: side
        abstract kind unit:
          army: army
          location: hex
        kind rider:
          unit: unit
        unit type troop is a unit:
          2..4 riders
        scenario "Late":
          blue has army
          on turn 2 blue gains 2 troops at A1 with 3 riders
    """).kit()
    assert tally(kit) == {("Blue", "Troop"): 2, ("Blue", "Rider"): 6}


@pytest.mark.parametrize(
    ("rule", "red", "blue"),
    [
        ("rule r:\n  when game starts:\n    repeat 4 times -> create mine with side = red, location = A2", 4, 0),
        ("rule r:\n  when turn starts:\n    for each side -> create mine with side = side, location = A2", 3, 3),
        ("rule r:\n  when march ends -> create mine with side = blue, location = A2", 0, 2 * 3),
        ("action lay (unit: unit):\n  once per game for unit\n  sow(unit)", 5, 5),
        ("action lay (unit: unit):\n  twice per turn\n  sow(unit)", 6, 6),
        ("action lay (unit: unit):\n  sow(unit)", 7, 7),
    ],
)
def test_pieces_that_rules_create(rule, red, blue):
    sow = "event sow (unit: unit):\n  create mine with side = unit's side, location = unit's location\n"
    kit = compiled(f"{FIELD}{sow * ('sow' in rule)}{rule}\n").kit(spares=7)
    assert (tally(kit)["Red", "Mine"], tally(kit)["Blue", "Mine"]) == (red, blue)
    assert bool(kit.notes) == (red == 7)


def test_a_hidden_piece_gives_nothing_away_from_behind():
    pdf = kit_of("marches")
    fronts, backs = pdf.counters(), pdf.counters("backs")
    blocks = [
        at for at, each in enumerate(fronts) if any(e in each.text for e in ("Levy", "Spear", "Archer", "Knight"))
    ]
    assert len(blocks) == 3 * 9
    edges = {fronts[at].text.partition(fronts[at].text.lstrip("1234"))[0] for at in blocks}
    assert edges == {"21", "321", "4321"}
    assert {backs[at].text for at in blocks} == {""}
    assert [backs[at].fill for at in blocks] == [fronts[at].fill for at in blocks]
    assert len({each.back for each in game("marches").kit().counters if each.front.steps}) == 3
    assert {each.back for each in game("hex_entry").kit().counters if each.front.side} == {
        each.back for each in game("hex_entry").kit().counters if each.front.title == "Dummy stack"
    }


@pytest.mark.parametrize(
    ("what", "title", "numbers", "has_side"),
    [
        ("stealth of scout", "Scout", ["Speed"], True),
        ("all but side, location, stealth of scout", "Scout", ["Stealth"], True),
        ("all but location of scout", "Scout", [], False),
        ("scout", "", [], False),
    ],
)
def test_a_back_shows_what_is_not_hidden(what, title, numbers, has_side):
    (counter,) = (
        compiled(f"""
        sides: red, blue
        hexes: A1 to C3, even columns lower
        kind scout:
          side: side
          location: hex
          speed: 1..9 = 4
          stealth: 1..9 = 2
        value worth (scout: scout) = scout's speed + scout's stealth
        rule fog:
          hide {what} from side that is not scout's side
        scenario "One":
          red has scout at A1
    """)
        .kit()
        .counters
    )
    back = counter.back
    assert (back.title, [each.label for each in back.numbers], bool(back.side)) == (title, numbers, has_side)
    assert back.is_hidden and [each.brief for each in counter.front.numbers] == ["4", "2"]


def test_sides_differ_by_more_than_colour():
    names = [f"house {letter}" for letter in "bcdefghijk"]
    forces = "".join(f"  {each} has unit at A1\n" for each in names)
    kit = compiled(FIELD.replace("red, blue", ", ".join(names)).partition("  red has")[0] + forces).kit()
    assert len({each.letters or each.emblem for each in kit.sides}) == 10
    assert [each.emblem for each in game("tic_tac_toe").kit().sides] == ["cross", "disc"]


def test_markers():
    assert markers(game("river_line").kit()) == {
        ("Turn", "Turn"): 1,
        ("Phase", "Phase"): 2,
        ("Shaken", "Shaken"): 20,
        ("Cut off", "Cut off"): 20,
        ("Red", "Blue"): 10,
        ("Blue", "Red"): 10,
        ("Bridge", "No bridge"): 10,
    }
    assert markers(game("four_in_a_row").kit()) == {("Red", "Yellow"): 21, ("Yellow", "Red"): 21}


def test_the_turn_track_has_arrivals_and_phases():
    bridges, _, phases = game("river_line").kit().tracks
    assert [each.title for each in bridges.stops] == list("1234567")
    assert [(side.name, line) for side, line in bridges.stops[3].lines] == [("Blue", "Tank battalion at 1405")]
    assert [len(each.lines) for each in bridges.stops] == [0, 4, 0, 1, 0, 0, 1]
    assert [each.title for each in phases.stops] == ["Movement phase", "Combat phase", "Bridging phase"]


def test_a_card_quotes_the_rules_that_name_it():
    quoted = {
        each.title: [rule.title for rule in each.rules if rule.text] for each in game("smugglers").kit().playing_cards
    }
    assert (quoted["Fair wind"], quoted["Sea fog"], quoted["Squall"]) == (["Reach"], [""], [])  # as in the book


def test_a_scenario_sheet_calls_pieces_what_their_counters_do():
    pdf = kit_of("smugglers")
    text = squeezed(pdf.texts[pdf.titled("Scenario: Dark of the Moon")[0].page_number - 1])
    for line in ("Petrel – H3", "Lugger 2 – H4", "Cutter 3 0 1 2 [3]", "The reckoning"):
        assert squeezed(line) in text
    assert "Cutter4" not in text and any("Cutter3" in each.text for each in pdf.counters())


def test_with_no_scenario_there_are_blanks_to_fill_in():
    kit = game("hex_entry").kit(spares=3)
    assert tally(kit)["Axis", "Squad"] == 3
    squad = next(each.front for each in kit.counters if each.front.title == "Squad")
    assert [(each.label, each.value) for each in squad.numbers] == [
        ("Firepower", ""),
        ("Allowance", ""),
        ("Morale", ""),
    ]
    (card,) = (each for each in compiled(BUNKER).kit().unit_cards if each.title == "Bunker")
    assert [each.boxes for each in card.tallies] == [tuple("0123456")]


def test_bases_that_have_a_record_are_numbered():
    kit = compiled("""
        sides: red, blue
        table: 24" by 24"
        kind ship:
          side: side
          position: point
          base: base = 2"
          hull: 0..5 = 5
        action ram (ship: ship):
          ship's hull -= 1
        scenario "Two":
          red has ship at (4", 4"), ship at (9", 4")
    """).kit()
    assert [(each.face.title, each.size) for each in kit.bases] == [("Ship\xa01", (50.8,)), ("Ship\xa02", (50.8,))]
    assert not kit.counters


@pytest.mark.parametrize("name", ["marches", "warband", "river_line", "smugglers", None])
def test_a_translation_of_the_book_has_all_that_the_kit_needs(name):
    translator = Translator(Locale.parse("ru"), [])
    made = (game(name) if name else compiled(BUNKER)).speaking(translator)
    assert made.with_lookups(made.book) and made.reference and made.phrases
    known = {each.identity for each in translator.requests}
    assert made.kit().tracks
    assert [each for each in translator.requests if each.sort != "stock" and each.identity not in known] == []
