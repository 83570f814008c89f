"""What a seat can do after the game has refused it, or its rules have failed."""

from tests.seats.support import listed, rules, take

BERTHS = """
ruleset "Berths"
sides: red, blue
kind ship:
  side: side
  berth: 0..2 = 0
sequence:
  each turn:
    all sides at once: mooring
    for each side: sailing
action moor (ship: ship, berth: 1..2):
  during mooring
  ship's berth = berth
action sail (ship: ship)
rule harbour:
  forbid moor if some ship called other whose berth is berth
  forbid moor if ship's side is red and berth is 2
  must moor if ship's berth is 0
rule fog:
  hide berth of ship from side that is not ship's side
"""


def test_a_move_that_was_refused_is_offered_again_once_another_player_has_finished():
    pieces = {"r": {"kind": "ship", "side": "red"}, "b": {"kind": "ship", "side": "blue", "berth": 1}}
    game = rules(BERTHS).Game.from_dict({"pieces": pieces})
    red, blue = game.seat("red"), game.seat("blue")
    assert take(red, "moor", "r", 1)["status"] == "refused"
    take(blue, "moor", "b", 2)
    assert listed(red, "moor") == []
    take(blue, "end phase")
    assert take(red, "moor", "r", 1)["status"] == "done"


WATCH = """
ruleset "Watch"
sides: red, blue
kind ship:
  side: side
  range: 0..9 = 0
action sail (ship: ship, watcher: ship):
  watcher may react with aim(watcher)
action aim (ship: ship):
  ship's range = 6 / ship's range rounded down
"""


def test_a_player_whose_reaction_has_failed_can_still_pass():
    pieces = {side: {"kind": "ship", "side": side} for side in ("red", "blue")}
    game = rules(WATCH).Game.from_dict({"pieces": pieces})
    take(game.seat("red"), "sail", "red", "blue")
    blue = game.seat("blue")
    assert blue.resolve({"call": "choose", "option": {"answer": "aim"}})["status"] == "error"
    (left,) = blue.resolve({"call": "options"})["value"]
    assert left["answer"] == "pass" and "? pass." in left["text"]


SIGNALS = """
ruleset "Signals"
sides: red, blue
kind ship:
  side: side
  signalled: yes or no
  ready: yes or no
action signal (ship: ship):
  once per turn for ship
  ship signalled
rule wait for them:
  forbid end phase if some ship whose side is blue and that is not ready
rule fog:
  hide ready of ship from side that is not ship's side
turn: signalling
"""


def test_undo_stops_where_a_secret_has_kept_the_phase_from_passing():
    for is_ready in (True, False):
        pieces = {"r": {"kind": "ship", "side": "red"}, "b": {"kind": "ship", "side": "blue", "ready": is_ready}}
        game = rules(SIGNALS).Game.from_dict({"pieces": pieces})
        take(game.seat("red"), "signal", "r")
        assert game.side == ("blue" if is_ready else "red")
        assert game.seat("red").undo()["status"] == "refused"
