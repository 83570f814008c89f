"""A view tells nothing of what is hidden, on generated rulesets and on the shipped one that has secrets.

Each trial is of two games that differ only in what the viewer may not see. Their views must be equal. If an action then
has the same status in both, and leaves their views equal, its two results must look the same too. So must those of two
requests in one game that differ only in what ends up hidden.
"""

import json
from collections import Counter
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.effort import SEED, batch, built, ground_numbers, scaled
from tests.oracle.interpreter.state import kind_of
from tests.oracle.strategies import ground_draft
from tests.oracle.writer.orders import orders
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
    for record in (*other.pieces.values(), *other.places.values()):
        for each in kind_of(ruleset, record).attributes:
            if is_secret(record, each.name):
                record[each.name] = positions.sample(random, ruleset, other.pieces, each.type, state.map)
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
        # A player who must choose is shown the options, whatever they depend on.
        options = [(each.get("question") or {}).get("options") for each in (first, second)]
        is_shown = bool(ruleset.terrain) and all(options) and options[0] != options[1]
        if first["status"] == second["status"] and after[:1] == after[1:] and not is_shown:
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


def with_hidden_terrain(made, random):
    """The rules with some attributes of spaces or edges hidden, perhaps only where another has its default."""
    terrain = random.choice(list(made.ruleset.terrain.values()))
    shown = terrain.attribute("height") or terrain.attribute("wear")
    hidden = random.sample([each.name for each in terrain.attributes if each != shown], 2)
    guard = random.choice(("", f" if {terrain.name}'s {shown.name} is 0"))
    line = f"hide {', '.join(hidden)} of {terrain.name} from side that is blue{guard}"

    def is_secret(record, name):
        return record["kind"] == terrain.name and name in hidden and not (guard and record[shown.name])

    return compiled(f"{made.source.text}\nrule secrecy:\n  {line}\n"), is_secret


def test_hidden_terrain():
    seen = Counter()
    for number in ground_numbers(scaled(3)):
        if not (made := built(ground_draft(number).source())).ruleset.board:
            continue
        random = Random(f"{SEED} {number}")
        made, is_secret = with_hidden_terrain(made, random)
        module = load(made.resolver)
        for _ in range(4):
            state = positions.position(random, made.ruleset)
            states = state, twin(random, made.ruleset, state, is_secret)
            trial(module, made.ruleset, states, "blue", random, seen)
            first, second = (module.Game.from_dict(plain.opening(made.ruleset, each)).view("red") for each in states)
            seen["told apart by the other side"] += first != second
    print(dict(seen))
    assert seen["cut down"] and seen["covered up"] and seen["told apart by the other side"]


def test_dummies_cannot_be_told_from_units():
    """In the second game each dummy is a concealed unit and the other way round, and the hidden units are gone."""
    ruleset, module, seen = rulebook("hex_entry").ruleset, load(rulebook("hex_entry").resolver), Counter()
    for number in range(scaled(25)):
        random = Random(f"{SEED} {number}")
        state = positions.position(random, ruleset)
        state.time = positions.new_game(ruleset).time
        for id in [id for id, record in state.pieces.items() if record["kind"] == "fire marker"]:
            del state.pieces[id]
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


def sibling(random, ruleset, state, action, arguments):
    """The same action with one argument drawn again."""
    place = random.randrange(len(arguments))
    other = positions.sample(random, ruleset, state.pieces, action.parameters[place].type)
    return [*arguments[:place], other, *arguments[place + 1 :]]


class Outcome(NamedTuple):
    """`view` is that of the game afterwards, `hidden` what that view lacks, and `told` the view of the result."""

    request: dict
    view: dict
    hidden: tuple
    told: dict


def hidden_part(game):
    saved, shown = game.to_dict(), game.view("watcher")["pieces"]
    values = {(id, name): value for id, record in saved["pieces"].items() for name, value in record.items()}
    lacking = {(id, name): value for (id, name), value in values.items() if name not in shown.get(id, ())}
    masked = {(id, name) for id, record in shown.items() for name, value in record.items() if value is None}
    lacking |= {key: value for key, value in values.items() if key in masked and value is not None}
    return lacking, [each for each in saved.get("timers", ()) if (each["piece"], each["attribute"]) in lacking]


def outcome(start, ruleset, state, action, arguments, luck, whim):
    """Takes an action with the dice that the seed `luck` gives, and the answers of `whim`. None unless it is done."""
    game, dice, random = start.copy(), Random(luck), Random(whim)
    pairs = zip(action.parameters, arguments, strict=True)
    args = {each.name: plain.write(ruleset, value, each.type) for each, value in pairs}
    request = {"action": action.name, "args": args, "dice": [], "answers": [], "views": ["watcher"]}
    for _ in range(20):
        result = game.resolve(request)
        if not (asked := result.get("question")):
            break
        if asked["kind"] == "fact":
            type = ruleset.facts[asked["name"]].type
            request["answers"].append(plain.write(ruleset, positions.sample(random, ruleset, state.pieces, type), type))
        elif asked["dice"]:
            roll = Random(dice.random())  # so that the size of one roll does not shift the dice of the next
            request["dice"] += roll.choices(asked["options"], k=asked["dice"])
        else:
            request["answers"].append(random.choice(asked["options"]))
    is_done = result["status"] == "done"
    return Outcome(request, game.view("watcher"), hidden_part(game), result["views"]["watcher"]) if is_done else None


def compare_siblings(module, ruleset, random, seen):
    state = positions.position(random, ruleset)
    state.pieces["watcher"] = {"kind": "onlooker"}
    start = module.Game.from_dict(plain.opening(ruleset, state), seed=7)
    action, arguments = positions.request(random, ruleset, state)

    def tried(given, luck=0, whim=0):
        with suppress(module.RuleError, module.InputError):
            return outcome(start, ruleset, state, action, given, luck, whim)

    def pieces(found):
        return [each for each in found.request["args"].values() if isinstance(each, str) and each in state.pieces]

    if not (first := tried(arguments)):
        return
    others = [tried(sibling(random, ruleset, state, action, arguments)) for _ in arguments * 3]
    others += [tried(arguments, **{seed: random.random()}) for seed in ("luck", "whim") * 2]
    for second in filter(None, others):
        # A request about other pieces that touches no secret is a public one, even if it comes to nothing.
        is_public = pieces(first) != pieces(second) and hidden_part(start) in (first.hidden, second.hidden)
        if first.view == second.view and first.hidden != second.hidden and not is_public:
            assert first.told == second.told, (first.request, second.request)
            seen["alike"] += 1
    seen["told"] += any(step["step"] == "event" for step in first.told["steps"])


def test_requests_that_differ_only_in_what_ends_up_hidden_look_alike():
    """They differ in one thing: who acts, another argument, the dice, or the answers."""
    seen, random = Counter(), Random(SEED)
    small = [(compiled(orders(random)), 12) for _ in range(scaled(30))]
    for made, trials in (*small, *((with_secrets(each, random)[0], 30) for each in batch(scaled(2)))):
        module = load(made.resolver)
        for _ in range(trials):
            compare_siblings(module, made.ruleset, random, seen)
    print(dict(seen))
    assert seen["alike"] and seen["told"]
