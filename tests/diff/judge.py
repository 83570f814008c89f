"""Plays two resolvers side by side through their public interface. It shares no code with `ruledsl diff`."""

import hashlib
from contextlib import suppress
from functools import cache, partial

from ruledsl.python.loading import load
from tests.oracle import plain, positions

_STEPS = 8


@cache
def _module(text):
    return load(text)


def _answer(salt, question):
    """The same question gets the same answer under both, whenever it is asked."""
    arguments = sorted((name, str(getattr(each, "id", each))) for name, each in question.arguments.items())
    number = hashlib.sha256(repr((salt, question.name, arguments)).encode()).digest()[0]
    return question.options[number % len(question.options)] if question.options else number % 3


def _attempt(module, call):
    try:
        return call()
    except (module.RuleError, module.InputError) as error:
        return type(error).__name__


def _unnamed(value):
    """Without the words and names that a comparison is allowed to pass over."""
    if not isinstance(value, dict):
        return value
    ends = {}
    for each in value["effects"]:
        key = each.get("piece") or each["place"], each["attribute"]
        ends[key] = ends.get(key, (each["from"],))[0], each["to"]
    answers = (step["question"] for step in value["steps"] if step["step"] == "answer")
    return {
        "status": value["status"],
        "effects": {key: last for key, (first, last) in ends.items() if first != last},
        "routes": [(step["spaces"], step["cost"]) for step in value["steps"] if step["step"] == "route"],
        "choosers": sorted(str(each["for"]) for each in answers if each["kind"] == "choice"),
    }


def _result(module, game, request, viewers):
    result = _attempt(module, lambda: game.resolve(request | {"views": viewers}))
    if isinstance(result, str):
        return result
    seen = {
        viewer: (_unnamed(view), bool(view["steps"]), bool(view["rolls"]), len(view.get("reasons", ())))
        for viewer, view in result.pop("views").items()
        if view != result
    }
    return _unnamed(result), seen, game.turn, game.side, game.phase, game.over, set(game.winners)


def _position(module, game, viewers, readings):
    views = [_attempt(module, lambda viewer=viewer: game.view(viewer)) for viewer in viewers]
    read = [_attempt(module, lambda each=each: game.resolve(each).get("value")) for each in readings]
    return game.to_dict()["pieces"], views, read, game.map() if hasattr(game, "map") else None


def _routes(module, game, action):
    """What `legal` lists for an action that takes a route."""
    moves = _attempt(module, lambda: game.legal(action=action.name)) if any(e.among for e in action.parameters) else ""
    if isinstance(moves, str):
        return moves
    given = (move.arguments.values() for move in moves)
    return [[(getattr(e, "id", e), getattr(e, "spaces", None), getattr(e, "cost", None)) for e in own] for own in given]


def _args(random, ruleset, pieces, parameters, map, may_omit):
    kept = (each for each in parameters if not (may_omit and each.default and random.random() < 0.5))
    return {e.name: plain.write(ruleset, positions.sample(random, ruleset, pieces, e.type, map), e.type) for e in kept}


def differ(old, new, random, games, only=None):
    """Whether the two were seen to differ. With `only`, it takes just those actions, from positions that both have."""
    modules = [_module(each.resolver) for each in (old, new)]
    for number in range(games):
        ruleset = (old, new)[number % 2].ruleset
        actions = [each for each in ruleset.actions if only is None or each.name in only]
        if not actions or all(kind.abstract for kind in ruleset.kinds):
            return False
        state = positions.position(random, ruleset)
        start = plain.opening(ruleset, state)
        for each in ruleset.map(state.map).pieces if state.map else ():  # each ruleset's own map places these
            del start["pieces"][each.piece]
        for id, record in start["pieces"].items():
            for each in ruleset.kinds[record["kind"]].attributes:
                if not only and each.default and each.default.value == state.pieces[id][each.name]:
                    del record[each.name]
        both = [_attempt(each, partial(each.Game.from_dict, start, number)) for each in modules]
        if any(isinstance(each, str) for each in both):
            if not only and both[0] != both[1]:
                return True
            continue
        saved = [each.to_dict() for each in both]
        given = [([each["pieces"][id] for id in start["pieces"]], each["clock"]) for each in saved]
        if only and given[0] != given[1]:
            continue
        with suppress(positions.NoSuchPiece):
            if _play(list(zip(modules, both, strict=True)), (old, new), ruleset, state, actions, random, only):
                return True
    return False


def _play(tables, made, ruleset, state, actions, random, only):
    shared = [name for name in (*ruleset.values, *ruleset.tables) if all(name in e.ruleset.places for e in made)]
    for _ in range(_STEPS):
        answers = {"answers": partial(_answer, random.random())}
        game = tables[0][1]
        pieces = {id: record for id, record in state.pieces.items() if id in game.pieces}
        players = [id for id, record in pieces.items() if record["kind"] == "player"] or ruleset.clock.sides
        viewers = list(players) * any("\n  hide " in each.source.text for each in made)
        if not only:
            named = [ruleset.values.get(name) or ruleset.tables[name] for name in random.sample(shared, bool(shared))]
            asked = [
                {
                    "call": "read",
                    "name": each.name,
                    "args": _args(random, ruleset, pieces, each.parameters, state.map, False),
                }
                for each in named
            ]
            before, after = (_position(*table, viewers, [each | answers for each in asked]) for table in tables)
            if before != after:
                return True
        action = random.choice(actions)
        request = {"action": action.name, "args": _args(random, ruleset, pieces, action.parameters, state.map, True)}
        before, after = ((_routes(*table, action), _result(*table, request | answers, viewers)) for table in tables)
        if before != after:
            return True
    return False
