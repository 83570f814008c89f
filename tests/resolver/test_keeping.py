"""Edits, copies, logs and saved games."""

import gc
import json
import pickle
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

from tests.resolver.depot import RULES, new_game, played
from tests.support import compiled, resolver


def test_changes_by_hand_are_told_logged_and_undone(game, rules):
    guard, depot, states = game.piece("g"), game.piece("d"), [game.to_dict()]
    assert game.edit(guard, post=depot, kit=["lamp"]).effects == [
        rules.Effect(guard, "post", None, depot, ""),
        rules.Effect(guard, "kit", (), ("lamp",), ""),
    ]
    assert game.guards(depot) == [guard]
    states.append(game.to_dict())
    assert [(each.attribute, each.new) for each in game.remove(depot).effects] == [("post", None), ("in play", False)]
    assert game.log()["requests"] == [
        {"call": "edit", "piece": "g", "attributes": {"post": "d", "kit": ["lamp"]}},
        {"call": "remove", "piece": "d"},
    ]
    for state in reversed(states):
        game.undo()
        assert game.to_dict() == state


def test_an_edit_ends_a_temporary_change(game):
    guard = game.piece("g")
    game.patrol(guard, (1, 0))
    game.edit(guard, alert=True)
    game.end_turn(), game.end_turn()
    assert guard.alert


def test_a_piece_that_another_needs_cannot_be_removed(rules):
    game = played()
    with pytest.raises(rules.InputError, match="'dog 1' needs it as its handler"):
        game.remove(game.piece("g"))
    game.remove(game.piece("dog 1")), game.remove(game.piece("g"))
    assert (game.to_dict()["timers"], game.to_dict()["limits"]) == ([], [])
    assert game.copy().to_dict() == game.to_dict()


def test_pieces_added_together_may_refer_to_each_other(game):
    pieces = {"rex": {"kind": "dog", "handler": "h"}, "h": {"kind": "guard", "position": [0, 0]}}
    assert len(game.resolve({"call": "add", "pieces": pieces})["effects"]) == 2
    again = type(game).replay(json.loads(json.dumps(game.log(), sort_keys=True)))
    assert list(again.pieces) == ["d", "g", "rex", "h"]
    game.undo()
    assert list(game.pieces) == ["d", "g"]


def test_a_copy_rolls_the_same_dice_unless_it_has_a_seed(game):
    def rolls(game):
        return [game.search("g", "d", answers=lambda _: False).to_dict()["rolls"] for _ in range(4)]

    same, other = rolls(game.copy()), rolls(game.copy(seed=2))
    assert rolls(game) == same != other


def test_a_log_replays_in_another_process_and_a_game_can_be_sent_to_one(tmp_path):
    (tmp_path / "depot.py").write_text(compiled(RULES).resolver, encoding="utf-8")
    first = "import depot, json, pickle, sys; pickle.dump(depot.Game.replay(json.load(sys.stdin)), sys.stdout.buffer)"
    second = "import json, pickle, sys; print(json.dumps(pickle.load(sys.stdin.buffer).log()))"
    log = played().log()
    data = json.dumps(log).encode()
    for program in (first, second):
        data = subprocess.run([sys.executable, "-c", program], input=data, cwd=tmp_path, capture_output=True).stdout
    assert json.loads(data) == log


def test_a_log_that_no_longer_leads_to_its_end_is_refused(rules):
    log = played().log()
    with pytest.raises(rules.InputError, match=r"differs in \['pieces'"):
        rules.Game.replay(log | {"requests": log["requests"][:-1]})
    assert rules.Game.replay({"start": log["start"], "requests": log["requests"][:1]}).piece("g").position == (1, 1)
    stricter = resolver(RULES.replace('> 4"', '> 1"'))
    with pytest.raises(stricter.InputError, match=r"other rules, .*requests\[0\] is not done: 1.7 .* Its 'end'"):
        stricter.Game.replay(log)


def test_everything_can_be_reached_with_json_alone(rules):
    game, saved = rules.Game(), played().to_dict()

    def call(name, **keys):
        return json.loads(json.dumps(game.resolve(json.loads(json.dumps({"call": name, **keys})))))

    assert call("load", game=saved) == {"status": "done"}
    assert call("save")["value"] == saved
    assert (
        call("edit", piece="d", attributes={"stock": 9})["explanation"] == "d's stock goes from 2 crates to 9 crates."
    )
    log = call("log")["value"]
    call("undo")
    assert call("view", viewer="g")["value"] == {key: saved[key] for key in ("pieces", "clock", "winners")}
    call("replay", log=log)
    assert game.piece("d").stock == 9 and game.search(game.piece("g"), game.piece("d"), dice=[1, 1]).status == "done"
    assert call("schema")["value"] == rules.Game.schema()


def test_a_game_without_history_does_not_grow():
    rules = resolver("""
        ruleset "Mayflies"
        kind fly:
          dazed: yes or no
        action hatch:
          create fly called young
          young dazed for 9 turns
        action swat (fly: fly):
          once per game for fly
          remove fly
    """)
    game, sizes = rules.Game(history=False), []
    for rounds in (5, 500):
        for _ in range(rounds):
            game.swat(game.hatch().effects[0].piece)
        sizes.append(len(pickle.dumps(game)))
    gc.collect()
    assert sizes[1] - sizes[0] < 10 and sum(isinstance(each, rules.Fly) for each in gc.get_objects()) <= 1
    for step in (game.undo, game.log):
        with pytest.raises(rules.InputError, match="keeps no history"):
            step()


def test_a_game_without_history_still_rolls_back():
    game = new_game(history=False)
    game.patrol("g", (1, 0))
    before = game.to_dict()
    assert game.search("g", "d", dice=[6, 6]).status == "needs" and game.to_dict() == before


def test_games_in_threads_do_not_meet():
    def play(seed):
        game = new_game().copy(seed)
        for _ in range(150):
            game.edit("d", stock=4)
            game.search("g", "d", answers=lambda question: question.options[seed % 2])
        return game.log()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(play, range(4)))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(play, range(4)))


def test_a_save_outlasts_new_wording_and_a_new_attribute():
    saved = played().to_dict()
    reworded = resolver(RULES.replace("rule jumpy:", '# nerves\nrule jumpy:\n  ruling "Anyone would be."'))
    assert reworded.Game.from_dict(saved).to_dict() == saved
    game = resolver(RULES.replace("kind dog:", "kind dog:\n  age: 0..20 = 3")).Game.from_dict(saved)
    assert game.piece("dog 1").age == 3 and game.to_dict()["ruleset"] != saved["ruleset"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  facing: direction = 0°\n", "", "not 'facing'; the rules have changed"),
        ("kind guard:", "kind guard:\n  age: 0..90", "'g' needs 'age'"),
        ("0..10 crates = 4", "3..10 crates = 4", "'stock' of 'd' takes .* from 3 to 10"),
        (" for 2 turns", "", "has 'timers', for which these rules have no place"),
        ("  once per turn for guard\n", "", "has 'limits'"),
        ("night", "dusk", "clock.phase takes one of"),
        ('"Depot"', '"Arsenal"', "ruleset.title takes 'Arsenal' .* not 'Depot'"),
    ],
)
def test_a_save_that_no_longer_fits_is_refused_with_the_cause(old, new, cause):
    rules = resolver(RULES.replace(old, new))
    with pytest.raises(rules.InputError, match=cause):
        rules.Game.from_dict(played().to_dict())


def duel(*limits):
    lines = "".join(f"  {limit}\n" for limit in limits)
    return resolver(f'ruleset "Duel"\nkind man:\n  second: man\naction fire (firer: man, target: man):\n{lines}')


@pytest.fixture(scope="module")
def after_a_shot():
    men = {id: {"kind": "man", "second": "a"} for id in "ab"}
    game = duel("once per turn for firer", "twice per turn for target", "9 times per game for firer's second").Game
    game = game.from_dict({"pieces": men})
    game.fire("a", "b")
    return game.to_dict()


def test_saved_limits_go_by_what_they_count(after_a_shot):
    limits = (
        "once per game for firer's second",
        "once per game",
        "once per turn for target",
        "twice per turn for firer",
    )
    rules = duel(*limits)
    for saved in (after_a_shot, {key: each for key, each in after_a_shot.items() if key != "ruleset"}):
        uses = rules.Game.from_dict(saved).to_dict()["limits"]
        assert [(each["limit"], each["for"]) for each in uses] == [(0, "a"), (2, "b"), (3, "a")]


def test_a_saved_limit_that_the_rules_lack_is_refused_by_name(after_a_shot):
    rules = duel("once every 2 turns for firer", "twice per turn for target", "9 times per game for firer's second")
    with pytest.raises(rules.InputError, match="not 'per turn for firer'; the rules have changed"):
        rules.Game.from_dict(after_a_shot)


@pytest.mark.parametrize(("step", "fate"), [("destroyed", "'destroyed'"), ("remove this", "out of play")])
def test_a_piece_that_a_changed_track_has_passed_by_is_refused(step, fate):
    old, new = (resolver(f"hut: reserve {last - 1} hits; hit {last} -> {step}") for last in (4, 3))
    saves = [old.Game.from_dict({"pieces": {"h": {"kind": "hut", "hits": hits}}}).to_dict() for hits in (2, 3)]
    assert new.Game.from_dict(saves[0]).piece("h").hits == 2
    with pytest.raises(new.InputError, match=f"'hits' of 'h' is 3, but from 3 on it must be {fate}; the rules have"):
        new.Game.from_dict(saves[1])


def changed(data, change):
    if isinstance(data, dict):
        return change({key: changed(value, change) for key, value in data.items()})
    return change([changed(each, change) for each in data] if isinstance(data, list) else data)


NAMES = {"guard", "dog", "depot", "night", "alert", "patrol"}
HABITS = {
    "every number is a float": lambda x: float(x) if type(x) is int else x,
    "every number is a string": lambda x: str(x) if type(x) is int else x,
    "an empty list is an empty mapping": lambda x: {} if x == [] else x,
    "an empty mapping is an empty list": lambda x: [] if x == {} else x,
    "nulls are left out": lambda x: {k: v for k, v in x.items() if v is not None} if isinstance(x, dict) else x,
    "keys are reversed": lambda x: dict(reversed(x.items())) if isinstance(x, dict) else x,
    "names are shouted": lambda x: f" {x.upper()} " if isinstance(x, str) and x in NAMES else x,
    "units are typed": lambda x: x.replace(" in", "”").replace(" crates", "\xa0Crates") if isinstance(x, str) else x,
    "an editor adds its schema": lambda x: (
        x | {"$schema": "depot.json"} if isinstance(x, dict) and "format" in x else x
    ),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("make", [new_game, played])
def test_a_save_reads_the_same_after_another_program_has_had_it(rules, make, habit):
    saved = make().to_dict()
    assert rules.Game.from_dict(changed(saved, HABITS[habit])).to_dict() == saved


def test_names_may_be_decomposed():
    rules = resolver('ruleset "Été"\nkind général:\n  état: one of frais, épuisé = frais\n')
    text = unicodedata.normalize("NFD", '{"pieces": {"g": {"kind": "Général", "État": "épuisé"}}}')
    assert rules.Game.from_dict(json.loads(text)).piece("g").état == "épuisé"


def test_a_large_seed_survives_a_reader_that_has_only_floats(rules):
    saved = rules.Game(2**64 - 59).to_dict()
    assert rules.Game.from_dict(json.loads(json.dumps(saved), parse_int=float)).to_dict() == saved
    with pytest.raises(rules.InputError, match=r"dice\.seed"):
        rules.Game.from_dict({"dice": {"seed": float(2**64)}})


def test_the_schema_takes_what_a_game_writes(rules):
    Draft202012Validator.check_schema(rules.Game.schema())
    game, valid = played(), Draft202012Validator(rules.Game.schema())
    game.edit("g", facing=22.5), game.add(rules.Depot("e")), game.remove("e")
    moves = [move["request"] for move in game.resolve({"call": "legal"})["value"]]
    for data in (game.to_dict(), game.log(), *moves, {"call": "read", "name": "luck", "dice": [1, 2]}):
        valid.validate(data)
    search = {"action": "search", "args": {"guard": "g", "depot": "d"}, "dice": [6, 6], "answers": None, "views": ["g"]}
    patrol = {"action": "patrol", "args": {"guard": "g", "goal": [9, 9]}}
    result = valid.evolve(schema=rules.Game.schema() | {"anyOf": [{"$ref": "#/$defs/result"}]})
    for request in (search, patrol, {"action": "end turn"}):
        valid.validate(request)
        result.validate(game.resolve(request))
    assert not result.is_valid(game.view("g"))
    valid.evolve(schema=rules.Game.schema() | {"anyOf": [{"$ref": "#/$defs/view"}]}).validate(game.view("g"))


@pytest.mark.parametrize(
    "data",
    [
        {"pieces": {"d": {"kind": "barn"}}},
        {"pieces": {"d": {"kind": "depot", "stock": 11}}},
        {"pieces": {"d": {"kind": "depot", "stock": "2 in"}}},
        {"pieces": {"g": {"kind": "guard"}}},
        {"pieces": {"g": {"kind": "guard", "position": [0, 0], "kit": ["gun"]}}},
        {"action": "search", "args": {"guard": "g"}},
        {"action": "close"},
        {"call": "edit", "piece": "g"},
    ],
)
def test_the_schema_refuses_what_a_game_refuses(game, rules, data):
    assert not Draft202012Validator(rules.Game.schema()).is_valid(data)
    with pytest.raises(rules.InputError):
        game.from_dict(data) if "pieces" in data else game.resolve(data)
