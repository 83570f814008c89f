"""What holds of every seat, on generated rulesets and on the shipped one that has secrets."""

from collections import Counter
from copy import deepcopy
from functools import cache
from random import Random

import pytest

from ruledsl.python.loading import load
from tests.oracle import plain, positions
from tests.oracle.effort import SEED, batch, built, ground_numbers, scaled
from tests.oracle.strategies import ground_draft
from tests.oracle.test_secrets import twin, with_hidden_terrain, with_secrets
from tests.seats.support import offered, wire
from tests.support import rulebook

JUNK = [None, True, 7, -1.5, float("nan"), 10**400, "", "red", "end turn", [], [[]], {}, {"a": {}}, {1: 2}, ["A1", 3]]


@cache
def drafts():
    return [*batch(scaled(2)), *(built(ground_draft(number).source()) for number in ground_numbers(scaled(2)))]


@cache
def secret_rulesets():
    """Each with its module, the player from whom something is hidden, and what may vary unseen by them."""
    found = []
    for number, made in enumerate(drafts()):
        random = Random(f"{SEED} {number}")
        on_map = bool(made.ruleset.terrain and made.ruleset.board) and number % 2
        made, is_secret = (with_hidden_terrain if on_map else with_secrets)(made, random)
        found.append((made.ruleset, load(made.resolver), "blue" if on_map else "watcher", is_secret))
    return found


def position(random, ruleset):
    state = positions.position(random, ruleset)
    if "onlooker" in ruleset.kinds.by_name:
        state.pieces["watcher"] = {"kind": "onlooker"}
    return state


def seated(module, ruleset, state, player):
    """A game in which it is this player's time."""
    saved = plain.opening(ruleset, state)
    if player in ruleset.clock.sides:
        saved["clock"]["side"] = player
    return module.Game.from_dict(saved, seed=7)


def games(count):
    with_sides = [made for made in (*drafts(), rulebook("hex_entry")) if made.ruleset.clock.sides]
    modules = [(made.ruleset, load(made.resolver)) for made in with_sides] + [each[:2] for each in secret_rulesets()]
    for number, (ruleset, module) in enumerate(modules):
        random = Random(f"{SEED} {number}")
        for _ in range(count):
            yield module, module.Game.from_dict(plain.opening(ruleset, position(random, ruleset)), seed=7), random


def choose(seat, option):
    return seat.resolve({"call": "choose", "option": wire(option)})


def some_option(seat, random):
    """Each action is as likely as any other, however many options it has."""
    options = seat.resolve({"call": "options"}).get("value", [])
    action = options and random.choice(sorted({each["action"] or "" for each in options}))
    return options and random.choice([each for each in options if (each["action"] or "") == action])


def malformed(random, option):
    spoilt = {**option, random.choice([*option, "value", "dice", "answers"]): random.choice(JUNK)}
    args = {name: random.choice([value, *JUNK]) for name, value in option["args"].items()}
    return random.choice(
        [
            random.choice(JUNK),
            {"call": random.choice([*JUNK, "save", "log", "edit", "legal", "check", "load"])},
            {"action": option["action"], "args": option["args"]},
            {"call": "view", "viewer": "red"},
            {"call": "news", "since": random.choice(JUNK)},
            {"call": "choose", "option": random.choice(JUNK)},
            {"call": "choose", "option": option, "dice": [6]},
            {"call": "choose", "option": option, "value": random.choice(JUNK)},
            {"call": "choose", "option": spoilt},
            {"call": "choose", "option": {**option, "args": args}},
        ]
    )


def compare_look_alikes(seen):
    for number, (ruleset, module, player, is_secret) in enumerate(secret_rulesets()):
        random = Random(f"{SEED} {number}")
        for _ in range(4):
            state = position(random, ruleset)
            states = state, twin(random, ruleset, state, is_secret)
            pair = [seated(module, ruleset, each, player) for each in states]
            seats = [game.seat(player) for game in pair]
            for _ in range(8):
                assert seats[0].view() == seats[1].view()
                assert offered(seats[0]) == offered(seats[1])
                if not (option := some_option(seats[0], random)):
                    break
                seen["differing"] += pair[0].to_dict() != pair[1].to_dict()
                request = malformed(random, option) if random.random() < 0.4 else {"call": "choose", "option": option}
                first, second = (seat.resolve(request) for seat in seats)
                if (
                    "news" not in first
                    and "news" not in second
                    and "result" not in first.get("text", "") + second.get("text", "")
                ):
                    assert first == second  # it has not reached the real game
                    seen["errors"] += first["status"] != "done"
                elif first != second or seats[0].view() != seats[1].view() or "question" in seats[0].view():
                    views = [seat.view() for seat in seats]
                    is_alike = first["status"] == second["status"] and views[0] == views[1]
                    assert not is_alike or "question" in views[0], "the news alone has told the two games apart"
                    seen["revealed"] += 1
                    break


def test_two_games_that_look_alike_give_the_same_options_views_and_errors():
    compare_look_alikes(seen := Counter())
    print(dict(seen))
    assert seen["differing"] and seen["errors"] and seen["revealed"]


def test_that_test_fails_if_options_come_from_the_real_game(monkeypatch):
    for _, module, _, _ in secret_rulesets():
        monkeypatch.setattr(module._Veiled, "_listing", module._Seats._listing)
    with pytest.raises(AssertionError):
        compare_look_alikes(Counter())


def send_bad_requests(seen):
    for _, game, random in games(1):
        for _ in range(10):
            if not game.waiting or not (option := some_option(game.seat(game.waiting[0]), random)):
                break
            saved, waiting = game.to_dict(), game.waiting
            for player in (each for each in game._players() if each not in waiting):
                assert game.seat(player).options() == []
                assert choose(game.seat(player), option)["status"] == "refused"
                seen["out of turn"] += 1
            for _ in range(5):
                reply = wire(game.seat(waiting[0]).resolve(malformed(random, option)))
                if "news" in reply:  # what was spoilt did not count
                    break
                assert (game.to_dict(), game.waiting) == (saved, waiting)
                seen[reply["status"]] += 1
            else:
                reply = wire(choose(game.seat(waiting[0]), option))
            # The answer to a fact can refuse the action that was held, which is then dropped.
            assert reply["status"] == "done" or game.to_dict() | {"held": None} == saved | {"held": None}


def test_no_request_raises_or_acts_out_of_turn_or_changes_the_game_when_refused():
    send_bad_requests(seen := Counter())
    print(dict(seen))
    assert seen["out of turn"] and seen["error"] and seen["refused"]


def compare_copies(seen):
    for module, game, random in games(2):
        copies = []
        for _ in range(15):
            if not game.waiting or not (option := some_option(game.seat(player := game.waiting[0]), random)):
                break
            assert len({each.text for each in game.seat(player).options()}) == len(game.seat(player).options())
            for other in copies:
                assert other.waiting == game.waiting and other.seat(player).view() == game.seat(player).view()
                assert offered(other.seat(player)) == offered(game.seat(player))
            statuses = {choose(each.seat(player), option)["status"] for each in (game, *copies)}
            saved = game.to_dict()
            assert len(statuses) == 1 and all(other.to_dict() == saved for other in copies)
            seen["gone on"] += bool(copies)
            if "held" not in saved or statuses != {"done"}:
                copies = []
            else:
                loaded, replayed = module.Game.from_dict(wire(saved)), module.Game.replay(wire(game.log()))
                copies = [loaded, replayed, game.copy(history=False), deepcopy(game)]
                assert game.copy(seed=8).to_dict()["held"]["answers"] == saved["held"]["answers"]
        assert module.Game.replay(wire(game.log())).to_dict() == game.to_dict()


def test_a_held_game_goes_on_alike_when_saved_copied_or_replayed():
    compare_copies(seen := Counter())
    print(dict(seen))
    assert seen["gone on"]


def test_that_test_fails_if_a_save_forgets_the_answers(monkeypatch):
    for _, module, _, _ in secret_rulesets():
        plain_attempt = module._Attempt.plain
        monkeypatch.setattr(module._Attempt, "plain", lambda own, whole=plain_attempt: whole(own) | {"answers": []})
    with pytest.raises((AssertionError, ValueError)):
        compare_copies(Counter())


def test_without_secrets_the_options_are_the_legal_moves_of_the_pieces_that_a_player_controls():
    compared = 0
    for made in (each for each in drafts() if each.ruleset.clock.sides):
        module, random = load(made.resolver), Random(SEED)
        finite = [name for name, plan in module.Game._PLANS.items() if not plan.stages]
        for _ in range(5):
            game = module.Game.from_dict(plain.opening(made.ruleset, position(random, made.ruleset)))
            for action in finite:
                try:
                    moves = game.resolve({"call": "legal", "action": action})["value"]
                except module.RuleError:
                    continue
                legal = [each["request"]["args"] for each in moves]
                own = [each.args for each in game.seat(game.side).options() if each.action == action]
                assert own == [each for each in legal if each in own]
                for args in (each for each in legal if each not in own):
                    actor = next(iter(args.values()))
                    owner = game._controller(game.piece(actor)) if actor in game.pieces else actor
                    assert owner not in ("", game.side)
                compared += len(own)
    assert compared


def compare_with_the_umpire(seen):
    for number, (ruleset, module, player, _) in enumerate(secret_rulesets()):
        random = Random(f"{SEED} {number}")
        for _ in range(5):
            game = seated(module, ruleset, position(random, ruleset), player)
            shown = {game.piece(alias).id: alias for alias in game.view(player)["pieces"]}
            options = game.seat(player).options()
            for action in (name for name, plan in module.Game._PLANS.items() if not plan.stages):
                try:
                    moves = game.legal(action=action)
                except module.RuleError:
                    continue
                own = [each.args for each in options if each.action == action]
                for arguments in (list(move.arguments.values()) for move in moves if move.certain):
                    pieces = [each.id for each in arguments if isinstance(each, module.Piece)]
                    is_visible = all(id in shown for id in pieces) and all(shown[id] == id for id in pieces[:1])
                    is_for_side = module.Game._PLANS[action].is_for_side
                    if is_visible and not is_for_side and is_known_to_act(game, player, arguments[:1]):
                        args = game._request_for(action, arguments)["args"]
                        pairs = zip(args.items(), arguments, strict=True)
                        assert {n: shown[e] if isinstance(v, module.Piece) else e for (n, e), v in pairs} in own
                        seen["offered"] += 1


def is_known_to_act(game, player, first):
    apparent, real = game._apparent(player)
    actors = [seen for seen, piece in real.items() if piece in first]
    return all(apparent._known_controller(each) in apparent._identities(player) for each in actors)


def test_no_secret_takes_away_a_move_that_is_legal():
    compare_with_the_umpire(seen := Counter())
    assert seen["offered"]
