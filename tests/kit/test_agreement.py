"""A kit says nothing that the book does not."""

from functools import cache

import pytest

from ruledsl.book.document import Article, walk_parts
from ruledsl.book.kit.instructions import samples
from ruledsl.disk.files import read
from ruledsl.prose.text import Chart, Paragraph, plain
from tests.kit.support import game
from tests.support import ROOT, _checked, compiled

TROOPS = """
sides: red, blue
hexes: A1 to C3, even columns lower
kind unit:
  side: side
  location: hex
  might: 1..9 = 5
  hurt: yes or no
action strike (unit: unit, target: unit):
  if power(unit) > 2 -> target hurt
scenario "One":
  red has unit at A1
"""


@cache
def kit(name):
    if name == "bunker_assault":
        return _checked(read(str(ROOT / "rulebooks/skirmish/bunker_assault.rules"))).kit()
    return game(name).kit()


def card(name, title):
    return next(each for each in kit(name).unit_cards if each.title == title)


def numbers(face):
    return " ".join(each.brief for each in face.numbers)


def sheet(name):
    return kit(name).sheets.sections[0].parts


def test_a_block_has_no_step_above_its_full_strength():
    steps = {e.front.title: "".join(step.brief for step in e.front.steps) for e in kit("marches").counters}
    assert steps == {"House": "", "Levy": "21", "Spearman": "4321", "Archer": "321", "Knight": "4321"}


@pytest.mark.parametrize(
    ("name", "title", "front", "back"),
    [
        ("river_line", "Tank battalion", "7 4 6", "3.5 2 6"),
        ("bunker_assault", "Private\xa01", "6″ 18″", "3″ 18″"),
        ("bunker_assault", "Assault tank", "8″ 3", "– 3"),
    ],
)
def test_a_back_has_the_numbers_of_its_state(name, title, front, back):
    counter = next(each for each in kit(name).counters if each.front.title == title)
    assert (numbers(counter.front), numbers(counter.back)) == (front, back)


@pytest.mark.parametrize(
    ("formula", "lines", "back"),
    [
        ("unit's might", "power -= 2 if unit is hurt", "3"),
        ("unit's might", "power *= 50% if unit is hurt\n  power -= 1 if unit is hurt", "2"),
        ("unit's might", "power -= 4 if unit is hurt\n  power at least 2", "2"),
        ("unit's might", "power -= 2 if unit is hurt and unit is in B2", "5"),
        ("unit's might", "power -= count(every unit) if unit is hurt", "*"),
        ("unit's might + count(every unit)", "power -= 2 if unit is hurt", "*"),
    ],
)
def test_how_a_state_adjusts_a_number(formula, lines, back):
    (counter,) = compiled(f"{TROOPS}value power (unit: unit) = {formula}\nrule weak:\n  {lines}\n").kit().counters
    assert (numbers(counter.front), numbers(counter.back)) == ("5", back)


@pytest.mark.parametrize(
    ("name", "title", "actions"),
    [
        ("river_line", "Rifle battalion", "Moving; Making an assault"),
        ("river_line", "Sapper company", "Moving; Making an assault; Blowing a bridge; Laying a bridge"),
        ("river_line", "Field battery", "Moving; Bombardment"),
        ("bunker_assault", "Private", "Moving; Changing floor; Direct fire; Throwing a grenade"),
        ("bunker_assault", "Sapper", "Moving; Changing floor; Direct fire"),
        ("skirmish", "House", ""),
        ("skirmish", "Bunker", "Buying the spotter trait"),
    ],
)
def test_a_card_lists_only_the_actions_that_its_kind_can_take(name, title, actions):
    assert "; ".join(each.title for each in card(name, title).actions) == actions


def test_an_exception_to_a_ban_keeps_the_action():
    rules = f"{TROOPS}value power (unit: unit) = 3\nrule too weak:\n  forbid strike if unit's might < 6\n"
    assert not compiled(rules).kit().unit_cards[0].actions
    rules += "rule fury overrides too weak:\n  allow strike if unit is hurt\n"
    assert compiled(rules).kit().unit_cards[0].actions


def test_an_event_that_names_a_kind_is_quoted_and_is_not_its_action():
    assert card("marches", "Archer").actions == card("marches", "Knight").actions == card("marches", "Levy").actions
    assert "each of that enemy's knights" in card("marches", "Knight").rules[0].text.replace("’", "'")


@pytest.mark.parametrize("name", ["skirmish", "bunker_assault"])
def test_a_card_quotes_its_track(name):
    for title, words in (("House", "withstands 2 hits"), ("Bunker", "withstands 5 hits")):
        track = card(name, title).rules[0]
        assert track.is_own and words in track.text.replace("\xa0", " ")


def test_a_number_that_defaults_to_its_least_is_left_to_the_players():
    assert [(each.label, each.value) for each in card("skirmish", "House").numbers] == [("Storeys", "")]


@pytest.mark.parametrize("name", ["skirmish", "hex_entry", "river_line"])
def test_cards_have_the_titles_of_the_book(name):
    parts = walk_parts([part for section in game(name).book.sections for part in section.parts])
    titles = {(each.number, each.title) for each in parts if isinstance(each, Article)}
    cited = {(rule.number, rule.title) for each in kit(name).unit_cards for rule in (*each.rules, *each.actions)}
    assert cited and cited <= titles


def test_no_name_is_printed_that_the_book_lacks():
    titles = {each.front.title for each in (*kit("hex_entry").counters, *kit("hex_entry").markers)}
    assert "Has failed a task check" in titles and not titles & {"Fire marker", "Balked"}


def test_the_cover_names_the_state_that_a_back_shows():
    lines = {each.front.title: each.lines[-1] for each in samples(kit("hex_entry"), game("hex_entry").voice)}
    assert lines["Squad"].endswith("while it is concealed.") and "hidden" not in lines["Dummy stack"]


def test_pieces_are_numbered_as_in_the_book():
    fronts = (each.front for each in kit("bunker_assault").counters if each.front.side.name == "Defenders")
    assert [each.title[-1] for each in fronts if each.title.startswith("Private")] == list("567")


@pytest.mark.parametrize(
    ("name", "heading"),
    [("bunker_assault", "Taken."), ("warband", "Glory and victory."), ("warband", "Claim."), ("marches", "Rent day.")],
)
def test_a_scenario_sheet_has_what_victory_rests_on(name, heading):
    assert any(plain(each.sentences[0]).endswith(heading) for each in sheet(name) if isinstance(each, Paragraph))


def test_a_secret_number_is_on_a_card_for_each_side():
    heads = {plain(cell) for each in sheet("marches") if isinstance(each, Chart) for cell in each.head}
    assert "Treasury" in heads and "Orders left" not in heads
    records = {each.side.name: [e.label for e in each.tallies] for each in kit("marches").unit_cards if each.side}
    assert records == {"Red": ["Orders left (Stag)"], "Blue": ["Orders left (Heron)"], "Green": ["Orders left (Boar)"]}


def test_an_option_has_its_price_for_each_and_the_profile_of_what_it_gives():
    _, options, weapons = card("warband", "Bow company").tables
    assert (options[1][-1].replace("\xa0", " "), weapons[1][:2]) == ("2 coins each", ("Crossbow", "20″"))
    assert not card("warband", "Shieldwall").tables[1][1][-1].endswith("each")


def test_a_card_quotes_an_exception_as_the_book_has_it():
    (quoted,) = (each.text for each in card("skirmish", "Aircraft").rules if each.text)
    assert "inside an intact bunker and the unit is not an aircraft" in quoted and "underfoot" not in quoted
