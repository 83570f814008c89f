"""The sequence of play, by the order in which its stages come. Each expected order is written out by hand."""

import json

import pytest

from tests.support import resolver

SHIPS = """
ruleset "Ships"
sides: red, blue, green
kind ship:
  side: side
  ahead: yes or no
  shots: 0..9 = 0
  guns: 0..9 = 1
value leader = first(every ship that is ahead)'s side
action fire (ship: ship):
  ship's shots -= 1
"""


def game_of(text, **ships):
    module = resolver(SHIPS + text)
    return module.Game.from_dict({"pieces": {id: {"kind": "ship", "side": id} | own for id, own in ships.items()}}, 1)


def walk(game, count):
    """Each phase is left from a game that has been saved and loaded."""
    seen = []
    for _ in range(count):
        seen.append(f"{game.turn} {game.side or 'all'} {game.phase}")
        loaded = type(game).from_dict(json.loads(json.dumps(game.to_dict())))
        assert game.end_phase().status == loaded.end_phase().status == "done"
        assert game.to_dict() == loaded.to_dict()
    return seen


def test_a_set_up_comes_once_and_stages_nest():
    game = game_of("""
sequence:
  once, for blue: deployment
  each turn:
    orders
    for each side:
      sailing
      for green: weather
""")
    turn = ["all orders", "red sailing", "green weather", "blue sailing", "green weather", "green sailing"]
    assert walk(game, 10) == [
        *("1 blue deployment", *(f"1 {each}" for each in turn), "1 green weather"),
        *("2 all orders", "2 red sailing"),
    ]


def test_rules_decide_who_goes_first_once_for_the_whole_stage():
    game = game_of("sequence:\n  orders\n  for each side from leader: sailing", blue={"ahead": True}, green={})
    assert walk(game, 2) == ["1 all orders", "1 blue sailing"]
    game.edit(game.piece("blue"), ahead=False)
    assert walk(game, 5) == ["1 green sailing", "1 red sailing", "2 all orders", "2 red sailing", "2 blue sailing"]


def test_a_stage_for_an_absent_side_or_under_a_false_condition_is_skipped():
    game = game_of("sequence:\n  orders\n  for leader: signals\n  if turn number > 1: repairs")
    assert walk(game, 4) == ["1 all orders", "2 all orders", "2 all repairs", "3 all orders"]


def test_an_alternation_is_tested_before_each_go():
    game = game_of("sequence:\n  orders\n  sides alternate until no ship whose shots > 0: volley", blue={"shots": 1})
    assert walk(game, 5) == ["1 all orders", "1 red volley", "1 blue volley", "1 green volley", "1 red volley"]
    game.fire(game.piece("blue"))
    assert walk(game, 3) == ["1 blue volley", "2 all orders", "3 all orders"]


def test_all_have_passed_when_each_in_a_row_has_done_nothing():
    game = game_of("sequence:\n  sides alternate until all pass: bidding\n  scoring", blue={})
    walk(game, 1)
    game.fire(game.piece("blue"))
    assert walk(game, 5) == ["1 blue bidding", "1 green bidding", "1 red bidding", "1 blue bidding", "1 all scoring"]


def test_a_stage_that_never_ends_is_a_cascade_and_changes_nothing():
    game = game_of("sequence:\n  repeat until no: drifting")
    before = game.to_dict()
    with pytest.raises(Exception, match="still going after 10,000 goes"):
        game.end_turn()
    assert game.to_dict() == before


def test_moments_come_from_the_inside_out_and_then_from_the_outside_in():
    periods = ("turn", "side's turn", "phase", "battle", "volley", "sailing")
    moments = ", ".join(f"{each} {edge}" for each in periods for edge in ("starts", "ends"))
    game = game_of(
        f"sequence:\n  for red:\n    sailing\n    battle:\n      volley\nrule all:\n  when {moments} -> nothing"
    )

    def told():
        return [step.get("event", "CLOCK") for step in game.end_phase().to_dict()["steps"][1:] if "rule" not in step]

    assert told() == ["sailing ends", "phase ends", "CLOCK", "battle starts", "phase starts", "volley starts"]
    assert told() == [
        *("volley ends", "phase ends", "battle ends", "side's turn ends", "turn ends", "CLOCK"),
        *("turn starts", "side's turn starts", "phase starts", "sailing starts"),
    ]


def test_the_active_side_at_a_moment_is_that_of_the_stage_which_starts_or_ends():
    module = resolver("""
        ruleset "Defence"
        sides: red, blue
        kind log:
          ended: optional side
        sequence:
          for each side:
            sailing
            for opponent(active side): defence
        rule noted:
          when side's turn ends -> (every log)'s ended = active side
    """)
    game = module.Game(1)
    log = game.add(module.Log("log"))
    assert walk(game, 2) == ["1 red sailing", "1 blue defence"]
    assert (log.ended, walk(game, 2), log.ended) == ("red", ["1 blue sailing", "1 red defence"], "blue")


def test_a_rule_ends_a_stage_with_all_within_it_and_no_duty_holds_that_up():
    game = game_of(
        """
sequence:
  battle:
    sides alternate until no: volley
  sailing, scoring
action strike (ship: ship):
  end battle
  ship's guns = 0
rule duty:
  must fire
rule calm:
  when sailing starts -> end sailing
""",
        red={},
    )
    assert game.end_phase().status == "refused"
    assert game.strike(game.piece("red")).status == "done"
    assert (game.phase, game.piece("red").guns) == ("scoring", 0)
    game.strike(game.piece("red"))
    assert game.phase == "scoring"
    game.undo()
    game.undo()
    assert (game.phase, game.side) == ("volley", "red")


def test_a_stage_that_has_not_started_cannot_be_ended():
    game = game_of("sequence:\n  sailing\n  battle:\n    volley\nrule early:\n  when battle starts -> end volley")
    assert walk(game, 2) == ["1 all sailing", "1 all volley"]


def test_a_rule_ends_a_sides_turn_with_its_later_phases():
    game = game_of("sequence:\n  for each side: sailing, volley\naction rest (side: side):\n  end side's turn")
    game.rest("red")
    assert (game.side, game.phase) == ("blue", "sailing")


def test_durations_limits_and_resets_name_stages():
    game = game_of(
        """
sequence:
  sailing
  battle:
    for each side: volley
kind gun:
  hot: yes or no, reset each battle
action load (ship: ship):
  once per battle for ship
  ship's guns += 1 for this volley
  ship's guns += 2 for 2 battles
  (every gun) hot
""",
        red={},
    )
    game.resolve({"call": "add", "pieces": {"gun": {"kind": "gun"}}})
    ship, seen = game.piece("red"), []
    game.load(ship)
    for _ in range(9):
        seen.append((ship.guns, game.piece("gun").hot, game.check(game.load, ship).status == "allowed"))
        walk(game, 1)
    assert [guns for guns, _, _ in seen] == [4, 4, 3, 3, 3, 3, 3, 3, 1]
    assert [hot for _, hot, _ in seen] == [True] * 4 + [False] * 5
    assert [at for at, (_, _, is_allowed) in enumerate(seen) if is_allowed] == [4, 5, 8]


def test_a_count_of_a_great_many_stages_is_worked_out_at_once():
    text = "sequence:\n  once: start\n  each turn, for each side: volley\n"
    game = game_of(text + "action load (ship: ship):\n  ship's guns += 1 for 3000000002 volleys", red={})
    (change,) = game.load(game.piece("red")).to_dict()["steps"][1:]
    assert change["until"] == {"turn": 1_000_000_001, "side": "blue", "phase": "volley"}


def test_a_side_acts_only_in_its_own_go_unless_a_rule_overrides_that():
    game = game_of(
        """
sequence:
  for each side: volley
  all sides at once: melee
rule raiders overrides sequence of play:
  allow fire if ship is ahead
""",
        red={},
        blue={},
        green={"ahead": True},
    )
    assert [move.arguments["ship"].id for move in game.legal(action="fire")] == ["red", "green"]
    assert [each.rule for each in game.fire(game.piece("blue")).reasons] == ["sequence of play"]
    walk(game, 3)
    assert len(game.legal(action="fire")) == 3


def test_a_step_that_needs_an_active_side_where_all_act_is_a_gap():
    game = game_of("sequence:\n  melee\naction claim:\n  active side wins")
    with pytest.raises(Exception, match="'claim' needs the active side"):
        game.claim()
    assert not game.over


@pytest.mark.parametrize(
    "clock",
    [{"turn": 2, "phase": "deployment"}, {"phase": "orders", "side": "red"}, {"phase": "volley", "goes": [4]}],
)
def test_a_moment_that_the_sequence_lacks_is_refused(clock):
    game = game_of("sequence:\n  once: deployment\n  each turn:\n    orders\n    for each side: volley")
    with pytest.raises(ValueError, match="a moment that the sequence of play has"):
        type(game).from_dict({"clock": clock})


def test_a_stage_whose_phases_are_all_skipped_ends_in_the_last_phase_that_was_played():
    game = game_of(
        """
sequence:
  sailing
  battle:
    if no: gunnery
    if current phase is gunnery or current phase is boarding: boarding
  repairs
rule log:
  when battle starts if current phase is gunnery -> (every ship)'s shots += 1
  when battle ends if current phase is sailing -> (every ship)'s shots += 2
""",
        red={},
    )
    assert walk(game, 2) == ["1 all sailing", "1 all repairs"] and game.piece("red").shots == 3
