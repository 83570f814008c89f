"""The interface that docs/resolver.md promises."""

import copy
import json
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from tests.support import BUNKER, compiled, resolver


def search(game, **supplied):
    return game.resolve({"action": "search", "args": {"guard": "g", "depot": "d"}, **supplied})


def test_the_one_line_ruleset_runs_with_no_package_installed(tmp_path):
    (tmp_path / "bunker.py").write_text(compiled(BUNKER).resolver, encoding="utf-8")
    program = """
import sys
sys.path.insert(0, ".")
import bunker
game = bunker.Game.from_dict({"pieces": {"b": {"kind": "bunker"}, "m": {"kind": "figure", "inside": "b"}}}, seed=1)
for _ in range(7):
    game.resolve({"action": "hit", "args": {"target": "b"}})
    pieces = game.to_dict()["pieces"]
    print(pieces["b"]["hits"], pieces["b"]["state"], pieces["m"]["status"])
"""
    run = subprocess.run([sys.executable, "-I", "-S", "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert run.stdout.splitlines()[4:] == ["5 intact fit", "6 light cover killed", "6 light cover killed"], run.stderr


def test_hits_that_arrive_together_fire_each_step_once_and_in_order():
    rules = resolver("house: reserve 2 hits; hit 2 -> occupants wounded; hit 3 -> light cover, occupants killed")
    game = rules.Game()
    house = game.add(rules.House("h"))
    game.add(rules.Figure("m", inside=house))
    changes = [(effect.attribute, effect.new) for effect in game.hit(house, 9).effects]
    assert changes == [
        *(("hits", 1), ("hits", 2), ("status", "wounded")),
        *(("hits", 3), ("state", "light cover"), ("status", "killed")),
    ]


def test_questions_come_in_order_and_change_nothing(game):
    before = game.to_dict()
    short = search(game, dice=[3])
    assert (short["status"], short["question"]["kind"], short["question"]["dice"]) == ("needs", "dice", 1)
    fact = search(game, dice=[3, 4])
    assert (fact["question"]["name"], fact["question"]["args"]) == ("noise", {"guard": "g"})
    assert [roll["faces"] for roll in fact["rolls"]] == [[3, 4]]
    assert fact["effects"] == [
        {"piece": "d", "attribute": "stock", "from": "4 crates", "to": "3 crates", "rule": "search"}
    ]
    choice = search(game, dice=[3, 4], answers=[True])["question"]
    assert (choice["kind"], choice["for"], choice["options"]) == ("choice", "g", ["stay", "leave"])
    assert game.to_dict() == before
    assert search(game, dice=[3, 4], answers=[True, "stay"])["status"] == "done"
    assert game.guards(game.piece("d")) == [game.piece("g")]


def test_a_fact_is_not_asked_when_the_roll_settles_it(game):
    assert search(game, dice=[3, 3])["status"] == "done"


def test_seeded_dice_are_the_same_when_an_action_is_sent_again(rules):
    asked = 0
    for seed in range(20):
        game = rules.Game(seed)
        depot, guard = game.add(rules.Depot("d")), game.add(rules.Guard("g", position=(0, 0)))
        first = game.search(guard, depot)
        if first.status == "needs":
            asked += 1
            assert game.search(guard, depot, answers=[False]).to_dict()["rolls"] == first.to_dict()["rolls"]
    assert asked


def test_seeded_dice_are_fair():
    rules = resolver('ruleset "Dice"\naction throw:\n  roll pool = 6000d6\n')
    (roll,) = rules.Game(7).throw().to_dict()["rolls"]
    chi_square = sum((roll["faces"].count(face) - 1000) ** 2 / 1000 for face in range(1, 7))
    assert chi_square < 20.5  # the 0.1% point for five degrees of freedom


def test_a_callback_that_raises_rolls_the_action_back(game):
    def broken(question):
        raise KeyError(question.name)

    before = game.to_dict()
    with pytest.raises(KeyError, match="noise"):
        game.search(game.piece("g"), game.piece("d"), dice=[6, 6], answers=broken)
    assert game.to_dict() == before


def test_a_callback_cannot_act(game, rules):
    with pytest.raises(rules.InputError, match="waits for an answer"):
        game.search(game.piece("g"), game.piece("d"), dice=[6, 6], answers=lambda _: game.end_turn())
    assert game.turn == 1


def test_a_refusal_gives_every_reason_with_its_number(game):
    guard = game.piece("g")
    game.patrol(guard, (1, 0))
    result = game.patrol(guard, (9, 0))
    assert [(reason.rule, reason.number) for reason in result.reasons] == [("patrol", "1.7"), ("short legs", "1.7")]
    assert "1.7 Short legs" in result.explain()


@pytest.mark.parametrize(
    ("across", "status"),
    [
        ("10.16 cm", "done"),
        (4, "done"),
        ('4"', "done"),
        ("12/3 in", "done"),
        (4.0000001, "refused"),
        ("101.7 mm", "refused"),
    ],
)
def test_lengths_are_exact(game, across, status):
    assert game.patrol(game.piece("g"), (across, 0)).status == status


def test_a_float_means_the_decimal_that_it_prints_as(game):
    assert game.patrol(game.piece("g"), (2.4, 3.2)).status == "done"
    assert game.piece("g").position == (Fraction(12, 5), Fraction(16, 5))
    assert game.to_dict()["pieces"]["g"]["position"] == ["2.4 in", "3.2 in"]


@pytest.mark.parametrize(
    "clone",
    [
        lambda game: type(game).from_dict(json.loads(json.dumps(game.to_dict()))),
        lambda game: pickle.loads(pickle.dumps(game)),
        copy.deepcopy,
    ],
)
def test_a_copy_keeps_limits_and_timers(game, clone):
    game.patrol(game.piece("g"), (1, 0))
    other = clone(game)
    guard = other.piece("g")
    assert other.patrol(guard, (2, 0)).status == "refused"
    alertness = [(other.end_turn(), guard.alert)[1] for _ in range(2)]
    assert alertness == [True, False]
    assert game.piece("g").alert


def test_undo_takes_back_actions_dice_and_additions(rules):
    game, states = rules.Game(3), []
    for step in (
        lambda: game.add(rules.Depot("d")),
        lambda: game.add(rules.Guard("g", position=(0, 0), post=game.piece("d"))),
        lambda: game.patrol(game.piece("g"), (1, 1)),
        lambda: game.search(game.piece("g"), game.piece("d"), answers=lambda question: question.options[-1]),
        game.end_turn,
    ):
        states.append(game.to_dict())
        step()
    for state in reversed(states):
        game.undo()
        assert game.to_dict() == state
    with pytest.raises(rules.InputError, match="nothing to undo"):
        game.undo()


def test_pieces_are_read_only_and_belong_to_one_game(game, rules):
    with pytest.raises(AttributeError, match="only through its game"):
        game.piece("g").post = game.piece("d")
    with pytest.raises(rules.InputError, match="already joined"):
        rules.Game().add(game.piece("d"))
    with pytest.raises(rules.InputError, match="in play in this game"):
        rules.Game().add(rules.Guard("x", position=(0, 0), post=game.piece("d")))
    with pytest.raises(rules.InputError, match="is taken"):
        game.add(rules.Depot("d"))


@pytest.mark.parametrize(
    ("request_", "names"),
    [
        ("hit", "the request takes a mapping"),
        ({"action": "fly"}, "action takes one of"),
        ({"action": "noise"}, "action takes one of"),
        ({"action": "search", "arg": {}}, "not 'arg'"),
        ({"action": "search", "args": {"guard": "g"}}, "needs 'depot'"),
        ({"action": "search", "args": {"guard": "d", "depot": "d"}}, "'guard' takes a piece of the kind 'guard'"),
        ({"action": "search", "args": {"guard": "x", "depot": "d"}}, "no piece has the id 'x'"),
        ({"action": "patrol", "args": {"guard": "g", "goal": [True, 0]}}, r"'goal'\[0\] takes a number"),
        ({"action": "patrol", "args": {"guard": "g", "goal": [float("nan"), 0]}}, "not nan"),
        ({"action": "patrol", "args": {"guard": "g", "goal": ["2 crates", 0]}}, "not '2 crates'"),
        ({"action": "patrol", "args": {"guard": "g", "goal": ["1/0 in", 0]}}, "not '1/0 in'"),
        ({"action": "search", "args": {"guard": "g", "depot": "d"}, "dice": [7, 1]}, "a face of a d6"),
        ({"action": "search", "args": {"guard": "g", "depot": "d"}, "dice": [True, 1]}, "a face of a d6"),
        ({"action": "search", "args": {"guard": "g", "depot": "d"}, "dice": [1, 1, 1]}, "dice has 1 more"),
        ({"action": "search", "args": {"guard": "g", "depot": "d"}, "dice": [6, 6], "answers": [1]}, "true or false"),
        ({"action": "end turn", "answers": [True]}, "answers has 1 more"),
    ],
)
def test_a_bad_request_names_its_field_and_changes_nothing(game, rules, request_, names):
    before = game.to_dict()
    with pytest.raises(rules.InputError, match=names):
        game.resolve(request_)
    assert game.to_dict() == before


@pytest.mark.parametrize(
    ("state", "names"),
    [
        ({"format": 3}, r"format takes one of \[1, 2\]"),
        ({"piece": {}}, "not 'piece'"),
        ({"pieces": {"d": {}}}, "needs 'kind'"),
        ({"pieces": {"d": {"kind": "barn"}}}, "'kind' of 'd' takes one of"),
        ({"pieces": {"d": {"kind": "depot", "stock": "11 crates"}}}, "'stock' of 'd' takes .* from 0 to 10"),
        ({"pieces": {"d": {"kind": "depot", "colour": "red"}}}, "not 'colour'"),
        ({"pieces": {"g": {"kind": "guard"}}}, "needs 'position'"),
        ({"pieces": {"g": {"kind": "guard", "position": [0, 0], "post": "d"}}}, "no piece has the id 'd'"),
        ({"pieces": {"g": {"kind": "guard", "position": [0, 0], "kit": "lamp"}}}, "'kit' of 'g' takes a list"),
        ({"clock": {"turn": 0}}, "clock.turn"),
        ({"clock": {"phase": "dusk"}}, "clock.phase takes one of"),
        ({"timers": [{}]}, r"timers\[0\] needs 'piece'"),
    ],
)
def test_a_bad_state_names_its_field(rules, state, names):
    with pytest.raises(rules.InputError, match=names):
        rules.Game.from_dict(state)


def test_a_saved_value_that_disagrees_with_its_timer_is_refused(game, rules):
    game.patrol(game.piece("g"), (1, 0))
    state = game.to_dict()
    state["pieces"]["g"]["alert"] = False
    with pytest.raises(rules.InputError, match="'alert' of 'g' is not what"):
        rules.Game.from_dict(state)


CHAIN = """
ruleset "Chain"
kind link:
  next: optional link
  size: number = 2
action measure:
  for each link:
    roll size = d100
    link's size = size
action snap (link: link):
  remove link
  roll noise = d6
action square (link: link):
  link's size = link's size * link's size
"""


def test_the_order_of_pieces_survives_a_store_that_sorts_keys():
    game = resolver(CHAIN).Game.from_dict({"pieces": {id: {"kind": "link"} for id in "zma"}}, seed=3)
    other = type(game).from_dict(json.loads(json.dumps(game.to_dict(), sort_keys=True)))
    assert [effect.piece.id for effect in other.measure().effects] == ["z", "m", "a"]


def test_a_host_can_act_while_it_goes_through_the_pieces():
    game = resolver(CHAIN).Game.from_dict({"pieces": {id: {"kind": "link"} for id in "za"}})
    assert [game.snap(piece, dice=[]).status for piece in game.pieces.values()] == ["needs", "needs"]
    assert list(game.pieces) == ["z", "a"]


def test_a_long_chain_of_references_can_be_pickled():
    pieces = {f"p{n}": {"kind": "link", "next": f"p{n + 1}" if n < 2999 else None} for n in range(3000)}
    game = resolver(CHAIN).Game.from_dict({"pieces": pieces})
    first, other = pickle.loads(pickle.dumps((game.piece("p0"), game)))
    assert first.next is other.piece("p1") and other.to_dict() == game.to_dict()


def test_a_number_cannot_grow_past_what_can_be_saved():
    rules = resolver(CHAIN)
    game = rules.Game()
    link = game.add(rules.Link("a"))
    with pytest.raises(rules.RuleError, match="300 digits"):
        for _ in range(20):
            game.square(link)
    assert rules.Game.from_dict(game.to_dict()).piece("a").size == link.size == 2**512
    with pytest.raises(rules.InputError, match="so large"):
        rules.Link("b", size=10**5000)
