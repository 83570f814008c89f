"""Rounds, answers, what is cut off, and that the work grows with the states and not with the paths."""

from fractions import Fraction
from functools import cache
from math import comb

import pytest

import ruledsl
from tests.benchmarks import odds_speed
from tests.odds.support import chances, distributions

SHIPS = """ruleset "Ships"
kind ship:
  hull: 0..60 = 3
  shots fired: 0.. = 0
  powder: 0..9 = 2
  guard: 0..3 = 0
  position: point = (0", 0")
value score = 4
value crew = 2
kind boat:
  rowers: 0..9 = crew
fact in sight (firer: ship, target: ship): yes or no
fact close (firer: ship, target: ship): yes or no
action fire (firer: ship, target: ship):
  once per turn for firer
  firer's shots fired += 1
  roll shot = d6
  if shot >= score + target's guard -> target's hull -= 1
action brace (ship: ship):
  roll test = d2
  if test is 2 -> ship's guard += 1 for 2 turns
action bombard (firer: ship, target: ship):
  costs 1 from firer's powder
  roll shot = d6
  if shot is 6 and (close(firer, target) or in sight(firer, target)):
    target chooses:
      flee -> nothing
      strike if target's hull < 3 -> firer wins
      stand -> target's hull -= 1
action drift (ship: ship):
  roll gust = d3
  if gust is 1 -> ship's hull += 1
  if gust is 2 -> ship's hull -= 1
action blaze (ship: ship):
  roll flames = d6, explode 6
  ship's hull = flames
action ricochet (ship: ship):
  bounce(ship)
event bounce (ship: ship):
  roll luck = d2
  if luck is 2 -> ship's shots fired += 1, bounce(ship)
action row (boat: boat):
  roll strokes = (boat's rowers) d2
  boat's rowers = count(strokes is 2)
action scuttle (ship: ship):
  roll luck = d2
  if luck is 2 -> remove ship
action share (ship: ship):
  roll hands = d100
  ship's hull = 6 / (hands - 1) rounded down
action melee (a: ship, b: ship):
  simultaneously:
    volley(a, b), volley(b, a)
event volley (a: ship, b: ship):
  roll shots = (a's hull) d6
  roll hits = (count(shots >= 4)) d6
  b's hull -= count(hits >= 4)
action rake (target: ship):
  let reach = distance(target, (3", 4"))
  repeat 50 times:
    roll shot = d20
    if shot > 10 and reach > 1" -> target's hull -= 1
"""
FIRE = ("fire(x, y)", "end turn")


@cache
def rules():
    return ruledsl.compile_text(SHIPS)


def table(*do, given=(), **question):
    return rules().odds(*do, given=["x: ship", "y: ship", *given], **question)


def odds(*do, **question):
    (found,) = table(*do, **question)
    return found


def fault(*do, **question):
    with pytest.raises(ruledsl.CompileError) as error:
        table(*do, **question)
    (found,) = error.value.diagnostics
    return found


def binomial(count, chance):
    return {hits: comb(count, hits) * chance**hits * (1 - chance) ** (count - hits) for hits in range(count + 1)}


def test_a_miss_is_a_round_with_no_effect_though_turns_pass_and_shots_are_tallied():
    found = odds(*FIRE, until="y's hull is 0", show="y's hull")
    assert (found.chances, found.rounds) == ({0: 1}, 6)


def test_the_turn_counts_if_it_is_read():
    found = odds(*FIRE, until="y's hull < 3 or turn number is 4", show="turn number")
    assert found.chances == {2: Fraction(1, 2), 3: Fraction(1, 4), 4: Fraction(1, 4)}


def test_a_timer_runs_on_while_the_clock_is_set_back():
    """From the second turn on, a shot meets the braces of two turns."""
    found = odds("brace(y)", *FIRE, times=3, show="y's hull")
    assert found.mean == 3 - Fraction(5, 12) - 2 * Fraction(1, 3)


def test_a_walk_that_goes_back_and_forth():
    found = odds("drift(x)", until="x's hull is 0 or x's hull is 10", show="x's hull")
    assert (found.chances, found.rounds) == ({0: Fraction(7, 10), 10: Fraction(3, 10)}, Fraction(3 * 7 * 3, 2))


def test_play_that_cannot_end_is_stated():
    found = odds("row(z)", given=["z: boat"], until="z's rowers is 1", show="z's rowers")
    assert (found.chances, found.endless, found.rounds) == ({1: Fraction(2, 3)}, Fraction(1, 3), None)


def test_the_remainder_of_an_exploding_die_is_stated():
    found = odds("blaze(x)", show="x's hull", depth=2)
    assert found.chances == {
        6 * sixes + face: Fraction(1, 6 ** (sixes + 1)) for sixes in range(3) for face in range(1, 6)
    }
    assert found.remainder == Fraction(1, 216)


def test_the_remainder_of_an_event_that_leads_back_to_itself_is_stated():
    found = odds("ricochet(x)", show="x's shots fired")
    assert found.chances == {count: Fraction(1, 2 ** (count + 1)) for count in range(50)}
    assert found.remainder == Fraction(1, 2**50)


@pytest.mark.parametrize("sample", [None, 400])
def test_a_refusal_ends_play_where_it_stands(sample):
    given = ["in sight = yes"]
    found = odds("bombard(x, y) answering strike, stand", given=given, times=5, show="y's hull", sample=sample)
    assert set(found.refused) == {("bombard",), ("game over",)} and sum(found.refused.values()) == 1
    if sample:
        assert found.intervals[3][0] < Fraction(25, 36) < found.intervals[3][1]
    else:
        assert found.chances == {2: Fraction(11, 36), 3: Fraction(25, 36)}
        assert found.refused["game over",] == Fraction(1, 36)


def test_a_win_that_meets_the_condition_is_no_early_stop():
    given = ["in sight = yes", "y's hull = 2", "x's powder = 1"]
    found = odds("bombard(x, y) answering strike", "end turn", given=given, until="x is victorious", show="y's hull")
    assert (found.refused, found.rounds) == ({("bombard",): Fraction(5, 6)}, None)


def test_a_piece_that_has_left_play_ends_it():
    found = odds("scuttle(x)", times=3)
    assert found.chances == {("x is not in play",): Fraction(7, 8), (): Fraction(1, 8)}
    assert found.refused == {("x is not in play",): Fraction(3, 4)}


def test_an_action_that_is_always_refused_is_an_error():
    assert "refused by `bombard`" in fault("bombard(x, y)", given=["x's powder = 0"]).message


def test_a_missing_answer_is_named():
    found = fault("bombard(x, y)", given=["close = no"])
    assert (found.code, found.text) == ("unanswered", "do bombard(x, y)") and "given in sight =" in found.hint
    found = fault("bombard(x, y) answering strike", given=["close(x, y) = yes"])
    assert found.code == "unanswered" and "`y` must choose `flee` or `stand`" in found.message


def test_a_gap_is_an_error_however_unlikely():
    assert fault("share(x)").code == "rule-gap"


def test_a_varied_value_reaches_the_defaults_that_are_made_of_it():
    found = table("row(z)", given=["z: boat"], vary="crew over 1, 4", show="z's rowers")
    assert [(each.at, each.chances) for each in found] == [(str(n), binomial(n, Fraction(1, 2))) for n in (1, 4)]
    assert "With `crew` at 10" in fault("row(z)", given=["z: boat"], vary="crew over 10").message


def test_an_attribute_and_the_number_of_rounds_can_be_varied():
    found = table(*FIRE, vary="y's guard over 0..3", show="y's hull is 2")
    assert [each.chances[True] * 6 for each in found] == [3, 2, 1, 0]
    found = table(*FIRE, times="1..2, 4", show=["y's hull is 3", "x's shots fired"])
    assert [each.chances[True] * 16 for each in found[::2]] == [8, 4, 1]
    assert [each.mean for each in found[1::2]] == [1, 2, 4]


def test_paths_meet_within_a_loop():
    found = odds("rake(y)", given=["y's hull = 50"], show="50 - y's hull", limit=200_000)
    assert found.chances == binomial(50, Fraction(1, 2))


def test_paths_meet_under_simultaneously():
    found = odds("melee(x, y)", given=["x's hull = 12", "y's hull = 12"], show="x's hull, y's hull", limit=60_000)
    each = binomial(12, Fraction(1, 4))
    assert found.chances == {(12 - a, 12 - b): each[a] * each[b] for a in each for b in each}


def test_what_is_too_large_is_refused_and_can_be_sampled():
    question = {"until": "y's hull is 0", "show": "x's shots fired", "limit": 20_000}
    found = fault(*FIRE, **question)
    assert found.code == "too-large" and "--sample" in found.hint
    first, again, other = (odds(*FIRE, sample=150, seed=seed, **question) for seed in (1, 1, 2))
    assert first == again != other and first.samples == 150
    assert first.intervals[3][0] < Fraction(1, 8) < first.intervals[3][1]


def test_the_problems_of_the_benchmark():
    assert chances(odds_speed.SHOTS, limit=5_000)[False] == sum(Fraction(comb(100, hits), 2**100) for hits in range(6))
    assert distributions(odds_speed.ATTACKS, limit=30_000)[0].mean == Fraction(140, 9)
    assert f"{float(chances(odds_speed.BATTLE, limit=400_000)[True]):.10f}".startswith("0.67611363")
