"""Which of a kind's several tracks, or tables of profiles, a change is about."""

import pytest

from tests.variants.fleet import attempt, built, holds

HOLES, BLAZES = "raider: reserve {} holes; hole {} -> sunk", "raider: reserve {} blazes; blaze {} -> sunk"
LEAKS = "raider: reserve 6 leaks; leak 7 -> sunk"
TWO_TRACKS = f"{HOLES.format(1, 2)}\n{BLAZES.format(2, 3)}"
MORE_PROFILES = "profiles of ship:\n  | | hull |\n  | ketch | 1 |"
ORDERS = [("one", "two"), ("two", "one")]


def lengths(made):
    return {track.event: track.last for track in made.ruleset.tracks.values()}


def combined(low, one, two, order, verdict=""):
    return {"low": low, "one": ("low", one), "two": ("low", two), "both": (*order, verdict)}


def profiles(*rows):
    return "replace profiles of ship:\n  | | hull |\n" + "".join(f"  | {row} | 9 |\n" for row in rows)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    ("low", "removal", "others"), [(TWO_TRACKS, "raider holes", {"blaze": 3}), (HOLES.format(1, 2), "raider", {})]
)
def test_a_track_that_is_removed_and_replaced_clashes(order, low, removal, others):
    changes = (low, f"remove {removal}", f"replace {HOLES.format(4, 5)}", order)
    _, (error,) = attempt(**combined(*changes))
    assert error.code == "variant-clash"
    assert lengths(built(**combined(*changes, f"replace {HOLES.format(7, 8)}"))) == {"hole": 8} | others
    assert lengths(built(**combined(*changes, f"remove {removal}"))) == others


@pytest.mark.parametrize("order", ORDERS)
def test_changes_to_different_tracks_add_up(order):
    made = built(**combined(TWO_TRACKS, "remove raider holes", f"replace {BLAZES.format(4, 5)}", order))
    assert lengths(made) == {"blaze": 5}


@pytest.mark.parametrize("order", ORDERS)
def test_an_only_track_is_still_itself_with_another_counter(order):
    low = HOLES.format(1, 2)
    assert lengths(built(**combined(low, f"replace {LEAKS}", BLAZES.format(2, 3), order))) == {"leak": 7, "blaze": 3}
    changes = (low, f"replace {LEAKS}", f"replace {HOLES.format(4, 5)}", order)
    _, (error,) = attempt(**combined(*changes))
    assert error.code == "variant-clash"
    assert lengths(built(**combined(*changes, f"replace {HOLES.format(7, 8)}"))) == {"hole": 8}


@pytest.mark.parametrize("order", ORDERS)
def test_a_track_that_is_declared_anew_can_be_replaced_above(order):
    anew = f"remove raider holes\n{HOLES.format(4, 5)}"
    made = built(**combined(TWO_TRACKS, anew, "", order, f"replace {HOLES.format(7, 8)}"))
    assert lengths(made) == {"hole": 8, "blaze": 3}


def test_a_track_is_known_by_its_action_too():
    made = built(low=TWO_TRACKS, one=("low", "replace raider: reserve 4 flames; blaze 5 -> sunk"))
    assert lengths(made) == {"hole": 2, "blaze": 5}


def test_a_name_of_its_own_comes_before_that_of_an_only_track():
    made = built(low=f"{HOLES.format(1, 2)}\nvalue raider holes = 1", one=("low", "remove raider holes"))
    assert lengths(made) == {"hole": 2} and "raider holes" not in made.ruleset.values


@pytest.mark.parametrize(
    ("low", "change", "words"),
    [
        (TWO_TRACKS, f"replace {LEAKS}", "several tracks, and this matches none"),
        (TWO_TRACKS, "replace raider: reserve 1 holes; blaze 2 -> sunk", "matches more than one"),
        (TWO_TRACKS, "remove raider", "several tracks"),
        (MORE_PROFILES, profiles("yawl"), "several tables of profiles, and this matches none"),
        (MORE_PROFILES, profiles("brig", "ketch"), "matches more than one"),
    ],
)
def test_a_change_must_show_which_of_several_it_means(low, change, words):
    _, (error,) = attempt(low=low, one=("low", change))
    assert error.code == "unknown-target" and words in error.message


@pytest.mark.parametrize("order", ORDERS)
def test_changes_to_different_tables_of_profiles_add_up(order):
    tests = ("tender's hull is 7", "smack's hull is 9")
    given = "given tender: brig\ngiven smack: ketch"
    changes = ("replace attribute brig's hull = 7", profiles("ketch"))
    assert holds(*tests, given=given, **combined(MORE_PROFILES, *changes, order))
    assert built(low=MORE_PROFILES, one=("low", profiles("ketch") + profiles("sloop")))


@pytest.mark.parametrize("order", ORDERS)
def test_a_table_of_profiles_is_still_itself_without_its_top_row(order):
    _, (error,) = attempt(**combined(MORE_PROFILES, profiles("sloop"), "replace attribute brig's hull = 7", order))
    assert error.code == "variant-clash"
