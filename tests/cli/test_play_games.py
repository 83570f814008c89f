"""`ruledsl play` with a scenario: at the umpire's terminal, and as a seat for a program."""

import json
from pathlib import Path
from random import Random

import pytest

from ruledsl.play.completion import completions
from ruledsl.play.dialogue import Dialogue
from ruledsl.play.umpire import Umpire
from ruledsl.python.loading import load
from tests.support import compiled

STRAITS = """ruleset "Straits"
sides: red, blue
enumeration gun: swivel, carronade
kind ship:
  side: side
  hull: 0..6 = 3
  guns: several guns
  cargo: 0..99 = 0
sequence:
  for each side:
    voyage:
      sailing, lull
action sail (ships: several ships):
  during sailing
  once per turn for each of ships
  for each ship in ships:
    for each ship called foe whose side is not ship's side -> foe's side may react with fire(foe, ship)
action fire (ship: ship, target: ship):
  during sailing
  once per turn for ship
  roll shot = d6
  if shot >= 4 -> target's hull -= 1
rule enemies only:
  forbid fire if target's side is ship's side
rule sealed holds:
  hide cargo of ship from side that is not ship's side
rule small fleets:
  forbid army list if count(every ship whose side is side) > 2
army list "Patrol":
  ship called gull with cargo = 77
army list "Pair":
  2 ships
army list "Armada":
  3 ships
scenario "Dawn":
  lasts 2 turns
  red has ship called tern, ship called owl
  blue brings "Patrol"
  rule squall:
    when game starts:
      roll wind = d6
      roll rain = d6
      red chooses ship whose side is red -> ship's hull += wind
scenario "Review":
  lasts 1 turn
  blue brings "Patrol"
  rule open seas overrides small fleets:
    allow army list
"""
START = ("2", "1", "tern")


@pytest.fixture
def run(command):
    Path("straits.rules").write_text(STRAITS, encoding="utf-8")
    return lambda *options, lines=(): command("play", "straits.rules", *options, input="\n".join(lines))


@pytest.fixture
def play(run):
    def play(*lines, options=()):
        status, said = run("--scenario", "dawn", *options, lines=[*lines, "save end.json"])
        assert status == 0, said
        return said, json.loads(Path("end.json").read_text(encoding="utf-8"))

    return play


@pytest.fixture
def serve(run):
    def serve(seats, *requests):
        options = [word for seat in seats for word in ("--seat", seat)]
        lines = [each if isinstance(each, str) else json.dumps(each) for each in requests]
        status, said = run("--json", "--seed", "3", *options, lines=lines)
        assert status == 0
        return list(map(json.loads, said.splitlines()))

    return serve


def test_a_scenario_starts_with_real_dice_and_passes_its_empty_phases(play):
    said, game = play(*START, "sail tern, owl", "pass", "fire", "5", "end phase")
    assert [game["pieces"][id]["hull"] for id in ("tern", "owl")] == [5, 2]
    assert "turn 1, red, voyage: sailing> sail" in said
    assert "It is now turn 1, red, lull." in said
    assert game["clock"] == {"turn": 1, "side": "blue", "phase": "sailing"}


def test_all_rolls_every_die(play):
    said, game = play("all", "owl", "set tern's guns = (2 swivels, carronade)")
    assert (said.count("Roll d6."), said.count("Rolled 2 × d6")) == (1, 1)
    assert game["pieces"]["tern"] | {"hull": 3, "guns": ["swivel", "swivel", "carronade"]} == game["pieces"]["tern"]


def test_options_are_picked_by_number_and_go_out_of_date(play):
    said, game = play(
        *START, "options blue", "options owl fire", "9", "3", "6", "3", "options", "pick 1", "1", "1", "pass"
    )
    assert "The game is waiting for red, and not for blue." in said
    assert "Give a number from 1 to 4." in said
    assert "Type `options` first" in said
    assert game["pieces"]["blue gull"]["hull"] == 2
    assert [(each["action"], each["for"]) for each in game["limits"]] == [("fire", "owl"), ("sail", "tern")]


def test_the_game_goes_on_to_its_end(play):
    said, game = play(*START, "end turn", "no", *["end phase"] * 4)
    assert "That skips the rest of the turn" in said
    assert game["winners"] == [] and "game over> " in said


def test_another_army_list_can_be_brought(play):
    assert list(play(*START, options=("--army", "blue=pair"))[1]["pieces"])[2:] == ["blue ship 1", "blue ship 2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--scenario", "Down"], "Did you mean `Dawn`?"),
        (["--scenario", "Dawn", "--map", "x"], "Leave out"),
        (["--scenario", "Dawn", "--army", "blue=Armada"], "Small fleets"),
        (["--scenario", "Dawn", "--army", "red=Pair"], "for blue"),
        (["--army", "blue=Pair"], "needs --scenario"),
        (["--seat", "red"], "needs --json"),
        (["--json", "--seat", "green"], 'no player "green"'),
    ],
)
def test_a_wrong_call_is_explained(run, options, words):
    status, said = run(*options)
    assert status == 2 and words in said


def test_completion_follows_the_sequence_and_builds_a_set():
    made = compiled(STRAITS)
    module = load(made.resolver)
    pieces = {id: {"kind": "ship", "side": "red"} for id in ("tern", "owl")}

    def offers(phase, line):
        game = module.Game.from_dict({"pieces": pieces, "clock": {"phase": phase}})
        umpire = Umpire(Dialogue(None, made.ruleset, module, game, False, Random()), made.citations, None, None)
        return [each for each in completions(umpire, line) if each.startswith(line)]

    assert offers("sailing", "sail (tern, ") == ["sail (tern, owl"]
    assert (offers("sailing", "fi"), offers("lull", "fi")) == (["fire"], [])


END = {"call": "choose", "option": {"action": "end phase"}}


def test_a_seat_never_reaches_the_umpire_or_another_players_secrets(serve):
    calls = ({"call": name} for name in ("save", "log", "legal", "load", "edit"))
    others = ({"action": "end turn"}, {"call": "view", "seat": "blue"}, {"call": "view", "viewer": "blue"}, "[")
    *refused, view = replies = serve(["red"], *calls, *others, {"call": "view", "seat": ["red"]}, {"call": "view"})
    assert [each["status"] for each in refused] == ["error"] * 10
    assert view["value"]["question"]["player"] == "red"
    assert "77" not in json.dumps(replies)


def test_random_players_take_the_other_seats(serve):
    declining = [{"call": "choose", "option": {"answer": "pass"}}] * 2
    replies = serve(["blue"], *[*declining, END] * 2, {"call": "view"})
    assert replies[-1]["value"]["winners"] == []
    assert any("red, lull" in news["explanation"] for each in replies for news in each.get("news", ()))


def test_with_several_seats_each_request_names_one(serve):
    pick = {"call": "choose", "option": {"step": "answer", "answer": "owl"}}
    seats = ({}, {"seat": "blue"}, {"seat": "red"})
    replies = serve(["red", "blue"], *(pick | each for each in seats), END | seats[1], END | seats[2])
    assert [each["status"] for each in replies] == ["error", "refused", "done", "refused", "done"]


def test_a_program_can_umpire_a_scenario(run):
    def started(title, *requests):
        said = run("--json", "--scenario", title, lines=map(json.dumps, [*requests, {"call": "save"}]))[1]
        return json.loads(said.splitlines()[-1])["value"].get("started", True)

    assert started("Review") and not started("Dawn")
    assert started("Dawn", {"action": "end phase", "answers": ["owl"]})
