"""A host that uses every name of the resolver's interface. It is run beside convoy.py, saved.json and log.json."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import convoy as rules

game = rules.Game(seed=7, history=True)
tug = game.add(rules.Ship("tug", side="red"))
barge = game.add(rules.Ship("barge", side="blue", cargo=("ore",), escort=tug, position=("1 in", 0.5)))
assert isinstance(tug, rules.Piece) and game.piece("tug") is tug and list(game.pieces) == ["tug", "barge"]
assert barge.position == (Fraction(254, 100), Fraction(1, 2)) and list(game.escorted(tug)) == [barge]
assert (game.turn, game.side, game.phase, game.over, list(game.winners)) == (1, "red", "sailing phase", False, [])

refused = game.check(game.sail, tug, (11, 0))
assert isinstance(refused, rules.Result) and refused.status == "refused"
assert [(each.rule, each.number, each.about) for each in refused.reasons] == [("full speed", "1.5", ())]
assert isinstance(refused.reasons[0], rules.Reason) and refused.reasons[0].text in refused.explain()

(stoke,) = game.legal(tug, action="stoke")
assert isinstance(stoke, rules.Move) and (stoke.action, dict(stoke.arguments)) == ("stoke", {"ship": tug})
(effect,) = game.perform(stoke).effects
assert isinstance(effect, rules.Effect) and stoke.certain
assert (effect.piece, effect.attribute, effect.old, effect.new, effect.rule) == (tug, "speed", 10, 15, "stoke")
assert game.reach(tug) == game.read("reach", tug).value == 30
assert game.sail(ship=tug, destination=(11, 0)).status == "done" and tug.fuel == 4
game.mark(tug)
game.end_phase()

question = game.shoot(tug, barge).question
assert isinstance(question, rules.Question) and (question.kind, question.name) == ("fact", "clear")
assert dict(question.arguments) == {"ship": tug, "target": barge} and question.text.endswith("?")
assert game.shoot(tug, barge, dice=[6], answers=[True]).question.dice == 1
question = game.shoot(tug, barge, dice=[6, 2], answers=[True]).question
assert (question.chooser, question.options) == ("blue", ("stand", "strike"))
shot = game.shoot(tug, barge, dice=[6, 2], answers=lambda asked: asked.options[0])
assert (
    barge.state == "holed" and shot.to_dict()["rolls"][0]["faces"] == [6, 2] and shot.view("blue")["status"] == "done"
)
assert "cargo" in game.view("blue")["pieces"]["barge"] and "cargo" not in game.view("red")["pieces"]["barge"]

twin = game.copy(seed=2, history=False)
twin.edit(twin.piece("tug"), fuel=1)
twin.remove(twin.piece("tug"))
twin.end_turn()
assert twin.piece("barge").escort is None and barge.escort is tug and twin.turn == 2
game.undo()
assert barge.hits == 0 and pickle.loads(pickle.dumps(game)).to_dict() == game.to_dict()
assert rules.Game.replay(game.log()).to_dict() == rules.Game.from_dict(game.to_dict()).to_dict()
assert {"game", "request", "log"} <= set(rules.Game.schema()["$defs"])
assert issubclass(rules.InputError, ValueError) and issubclass(rules.RuleError, Exception)

# Stored games, and the plain interface.
saved, log = (json.loads(Path(name).read_text(encoding="utf-8")) for name in ("saved.json", "log.json"))
for request in ({"call": "load", "game": saved}, {"call": "replay", "log": log}):
    game = rules.Game()
    assert game.resolve(request)["status"] == "done"
    again = game.resolve({"call": "save"})["value"]
    assert all(again[key] == saved[key] for key in saved if key not in ("format", "ruleset"))
    assert game.resolve({"call": "check", "action": "stoke", "args": {"ship": "tug"}})["reasons"][0]["rule"] == "stoke"
    assert game.resolve({"call": "read", "name": "reach", "args": {"ship": "tug"}})["value"] == "30 cm"
    made = game.resolve({"action": "mark", "args": {"ship": "tug"}, "views": ["blue"]})
    assert made["effects"] == [{"piece": "buoy 2", "attribute": "in play", "from": False, "to": True, "rule": "mark"}]
    assert made["steps"][0]["step"] == "event" and made["explanation"] and made["views"]["blue"]["status"] == "done"
    for request in (
        {"action": "end turn"},
        {"action": "end turn"},
        {"call": "add", "pieces": {"raft": {"kind": "ship", "side": "red"}}},
        {"call": "edit", "piece": "raft", "attributes": {"fuel": "2 coal"}},
        {"call": "remove", "piece": "raft"},
        {"call": "undo"},
        *({"call": call} for call in ("legal", "log", "schema")),
    ):
        assert game.resolve(request)["status"] == "done"
    pieces = game.resolve({"call": "view", "viewer": "red"})["value"]["pieces"]
    assert (pieces["tug"]["speed"], pieces["raft"]["fuel"]) == ("10 cm", "2 coal")
