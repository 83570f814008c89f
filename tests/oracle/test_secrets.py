"""A view tells nothing of what is hidden, on generated rulesets and on the shipped one that has secrets.

Each trial is of two games that differ only in what the viewer may not see. Their views must be equal. If an action then
has the same status in both, and leaves their views equal, its two results must look the same too.
"""

import json
from collections import Counter
from random import Random

from ruledsl.resolver.loading import load
from tests.oracle import plain, positions
from tests.oracle.effort import SEED, batch, scaled
from tests.support import compiled, rulebook


def with_secrets(made, random):
    """The rules with one kind hidden whole, or disguised, or with one attribute hidden; and what may then vary."""
    kinds = made.ruleset.kinds
    kind = random.choice([each for each in kinds if each.attributes])
    attribute, below = random.choice(kind.attributes).name, {each.name for each in kinds.concrete((kind.name,))}
    what, is_secret = random.choice(
        [
            (kind.name, lambda name: True),
            (f"all but {attribute} of {kind.name}", lambda name: name != attribute),
            (f"{attribute} of {kind.name}", lambda name: name == attribute),
        ]
    )
    source = f"{made.source.text}\nkind onlooker\nrule secrecy:\n  hide {what} from onlooker\n"
    return compiled(source), lambda record, name: record["kind"] in below and is_secret(name)


def twin(random, ruleset, state, is_secret):
    other = state.copy()
    for record in other.pieces.values():
        for each in ruleset.kinds[record["kind"]].attributes:
            if is_secret(record, each.name):
                record[each.name] = positions.sample(random, ruleset, other.pieces, each.type)
    return other


def trial(module, ruleset, states, viewer, random, seen):
    games = [module.Game.from_dict(plain.opening(ruleset, state), seed=7) for state in states]
    assert json.dumps(games[0].view(viewer)) == json.dumps(games[1].view(viewer))
    for _ in range(12):
        action, arguments = positions.request(random, ruleset, states[0])
        pairs = zip(action.parameters, arguments, strict=True)
        args = {each.name: plain.write(ruleset, value, each.type) for each, value in pairs}
        copies = [game.copy() for game in games]
        try:
            results = [game.resolve({"action": action.name, "args": args, "views": [viewer]}) for game in copies]
            after = [game.view(viewer) for game in copies if viewer in (*game.pieces, *ruleset.clock.sides)]
        except (module.RuleError, module.InputError):  # in one of the games, an argument is missing or of another kind
            continue
        first, second = (result.pop("views")[viewer] for result in results)
        if first["status"] == second["status"] and after[:1] == after[1:]:
            assert first == second, (action.name, args)
            seen["whole" if first == results[0] else "cut down"] += 1
            seen["covered up"] += results[0] != results[1]


def test_generated_secrets():
    seen = Counter()
    for number, made in enumerate(batch(scaled(6))):
        random = Random(f"{SEED} {number}")
        made, is_secret = with_secrets(made, random)
        for _ in range(6):
            state = positions.position(random, made.ruleset)
            state.pieces["watcher"] = {"kind": "onlooker"}
            states = state, twin(random, made.ruleset, state, is_secret)
            trial(load(made.resolver), made.ruleset, states, "watcher", random, seen)
    print(dict(seen))
    assert seen["whole"] and seen["cut down"] and seen["covered up"]


def test_dummies_cannot_be_told_from_units():
    """In the second game each dummy is a concealed unit and the other way round, and the hidden units are gone."""
    ruleset, module, seen = rulebook("hex_entry").ruleset, load(rulebook("hex_entry").resolver), Counter()
    for number in range(scaled(25)):
        random = Random(f"{SEED} {number}")
        state = positions.position(random, ruleset)
        state.tick = 0
        for record in state.pieces.values():
            if "carrier" in record:
                record["carrier"] = None
            if "concealment" in record:
                record["concealment"] = random.choice(("known", "concealed", "hidden"))
        other = state.copy()
        squad = {each.name: each.default and each.default.value for each in ruleset.kinds["squad"].attributes}
        squad |= {"kind": "squad", "allowance": 4, "morale": 7, "concealment": "concealed"}
        for id, record in state.pieces.items():
            shown = {"side": record["side"], "location": record["location"]}
            if record["side"] == "Axis" and record.get("concealment") == "hidden":
                del other.pieces[id]
            elif record["side"] == "Axis" and record.get("concealment") != "known":
                other.pieces[id] = (squad if record["kind"] == "dummy stack" else {"kind": "dummy stack"}) | shown
        trial(module, ruleset, (state, other), "Allies", random, seen)
    print(dict(seen))
    assert seen["whole"] and seen["cut down"] and seen["covered up"]
