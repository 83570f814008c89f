"""What each sort of change makes of the base."""

import pytest

from tests.variants.fleet import attempt, built, holds

PIECES = "given prize: ship\ngiven pirate: raider\ngiven tender: brig\ngiven cutter: sloop"


def test_a_kind_gains_attributes_and_so_do_those_below_it():
    text = "extend kind ship:\n  guns: 0..9 = 2\n  weight = guns + hull"
    assert holds("prize's weight is 6", "tender's weight is 5", given=PIECES, one=text)


@pytest.mark.parametrize(("owner", "hulls"), [("ship", (7, 7, 3, 2)), ("raider", (4, 7, 3, 2)), ("brig", (4, 4, 7, 2))])
def test_a_default_changes_from_its_kind_down(owner, hulls):
    tests = (f"{piece}'s hull is {n}" for piece, n in zip(("prize", "pirate", "tender", "cutter"), hulls, strict=True))
    assert holds(*tests, given=PIECES, one=f"replace attribute {owner}'s hull = 7")


def test_a_profile_gains_a_column():
    text = "replace attribute brig's flags = (pennant, ensign)"
    assert holds("count(tender's flags) is 2", "count(cutter's flags) is 0", given=PIECES, one=text)


def test_a_derived_attribute_gets_a_new_formula():
    assert holds("prize's worth is 12", given=PIECES, one="replace attribute ship's worth = hull * 3")


@pytest.mark.parametrize(
    ("line", "name", "members"),
    [
        ("enumeration shot: bar", "shot", "ball chain grape bar"),
        ("enumeration shot: ball, bar", "shot", "ball bar chain grape"),
        ("enumeration state: holed < sunk", "state", "sound holed sunk"),
        ("enumeration state: sound < holed < burning < sunk < lost", "state", "sound holed burning sunk lost"),
        ("turn: dawn, noon", "phase", "dawn noon night"),
        ("turn: midnight", "phase", "dawn night midnight"),
        ("sides: green, red", "side", "green red blue"),
    ],
)
def test_new_members_go_beside_their_neighbours(line, name, members):
    assert built(one=f"extend {line}").ruleset.enumerations[name].members == tuple(members.split())


def test_lists_that_were_one_enumeration_stay_one():
    kinds = built(one="extend enumeration flag: jack").ruleset.kinds
    assert kinds["ship"].attribute("flags").type == kinds["fort"].attribute("flags").type
    assert kinds["fort"].attribute("flags").type.item.members == ("pennant", "ensign", "jack")


def harm(**rows):
    return [f"harm({shot}, {at}) is {n}" for shot, row in rows.items() for at, n in zip((1, 3, 5), row, strict=True)]


@pytest.mark.parametrize(
    ("text", "ball", "chain", "grape"),
    [
        ("replace cells of harm:\n  | | 5..6 |\n  | chain | 9 |", (3, 0, 1), (3, 0, 9), (2, 0, 0)),
        ("replace cells of harm:\n  | | otherwise |\n  | otherwise | 9 |", (3, 0, 1), (3, 0, 1), (2, 9, 0)),
        ("extend table harm:\n  | | 5..6 |\n  | grape | 9 |", (3, 0, 1), (3, 0, 1), (2, 0, 9)),
        ("extend table harm:\n  | | 3..4 |\n  | ball | 9 |", (3, 9, 1), (3, 0, 1), (2, 0, 0)),
    ],
)
def test_only_the_written_cells_change(text, ball, chain, grape):
    assert holds(*harm(ball=ball, chain=chain, grape=grape), one=text)


def test_new_rows_of_numbers_keep_the_order_that_shifts_follow():
    text = "extend table luck:\n  | 3 | 30 |\n  | 0 | 5 |"
    assert holds("luck(1 shifted by -1) is 5", "luck(2 shifted by 1) is 30", one=text)


def test_a_value_takes_the_place_of_a_table():
    assert holds("luck(7) is 70", one="replace value luck (score: whole number) = score * 10")


def test_one_of_several_tracks_is_replaced_or_removed():
    tracks = "raider: reserve 1 holes; hole 2 -> sunk\nraider: reserve 2 blazes; blaze 3 -> sunk"
    replaced = built(one=tracks, two=("one", "replace raider: reserve 4 blazes; blaze 5 -> sunk")).ruleset.tracks
    assert {name: track.last for name, track in replaced.items()} == {"raider holes": 2, "raider blazes": 5}
    removed = built(one=tracks, two=("one", "remove raider blazes")).ruleset.tracks
    assert [track.event for track in removed.values()] == ["hole"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_default_that_repeats_the_base_holds_when_the_kind_above_changes(step):
    lines = ["replace attribute raider's hull = 4", "replace attribute ship's hull = 7"][::step]
    assert holds("pirate's hull is 4", "prize's hull is 7", given=PIECES, one="\n".join(lines))


def test_a_kind_under_a_profile_gets_a_new_default():
    low, text = "kind snow is a brig", "replace attribute snow's hull = 8\nreplace attribute snow's state = sunk"
    tests = ("packet's hull is 8", "packet is sunk", "tender's hull is 3")
    assert holds(*tests, given=f"{PIECES}\ngiven packet: snow", low=low, one=("low", text))
    _, (warning,) = attempt(low=low, one=("low", "replace attribute snow's hull = 3"))
    assert warning.code == "no-change"


def test_two_lists_of_one_kind_stay_one_enumeration():
    low = "kind tower:\n  signal: one of red lamp, green lamp = red lamp\n  signals: any of red lamp, green lamp"
    tower = built(low=low, one=("low", "extend enumeration signal: flare")).ruleset.kinds["tower"]
    assert tower.attribute("signals").type.item == tower.attribute("signal").type
    assert tower.attribute("signal").type.members == ("red lamp", "green lamp", "flare")


def test_an_error_in_the_base_points_to_the_variant_that_caused_it():
    _, (error,) = attempt(one="remove speed")
    assert (error.span.source.path, error.related[-1].span.source.path) == ("base.rules", "one.rules")


def test_the_book_leaves_out_an_example_that_the_variant_breaks():
    stout = "replace attribute ship's hull = 5\n"
    restated = 'replace example "A shot":\n  given prize: ship\n  do fire(prize)\n  expect prize\'s hull is 4'
    assert "A shot" in built(one="replace value speed = 5").markdown
    assert "A shot" not in built(one=stout).markdown
    assert "from 5 to 4" in built(one=stout + restated).markdown
    assert not built(one=stout + restated).test(games=0).findings


def test_an_example_may_start_from_one_of_the_base_and_use_new_names():
    text = 'value full worth = 6\nexample "More" from "A shot":\n  expect prize\'s worth is full worth'
    assert not built(one=text).runs["More"].failure


def test_an_example_cannot_start_from_one_that_has_lost_its_meaning():
    text = 'replace action fire (ship: ship, foe: fort)\nexample "More" from "A shot":\n  expect speed is 3'
    made, (error,) = attempt(one=text)
    assert (made, error.code) == (None, "broken-by-variant")
