"""What a host does with any resolver of a board or a table."""

import json
import pickle
from functools import cache

from jsonschema import Draft202012Validator

from tests.support import ROOT, resolver

built = cache(resolver)


def sample(name):
    return built((ROOT / "tests/boards/data" / f"{name}.rules").read_text(encoding="utf-8"))


def through_json(data):
    return json.loads(json.dumps(data, sort_keys=True))


def loaded_over(game):
    """A game that has had a position of its own, and has been given this one by the plain call."""
    other = type(game)(seed=0)
    other.legal()
    other.resolve({"call": "load", "game": through_json(game.to_dict())})
    return other


# Each gives another game in the same position.
TWINS = {
    "copy": lambda game: game.copy(),
    "save": lambda game: type(game).from_dict(through_json(game.to_dict())),
    "load": loaded_over,
    "log": lambda game: type(game).replay(through_json(game.log())),
    "pickle": lambda game: pickle.loads(pickle.dumps(game)),
}


def validator(rules, part):
    return Draft202012Validator(rules.Game.schema() | {"anyOf": [{"$ref": f"#/$defs/{part}"}]})
