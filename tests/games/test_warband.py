"""Warband: each of its mechanisms on a case that is worked by hand, and whole games from the seats."""

import random
from functools import cache

import pytest

from ruledsl.diagnostics import Source
from ruledsl.disk.files import attachment, read
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load
from ruledsl.testing.examples import run_example
from tests.support import ROOT, rulebook

LINES = {
    "red": {"Household": 18, "Town Watch": 4, "Forest Guard": 22, "Guild": 14, "Grey Horse": 32},
    "blue": {"Hearth Guard": 18, "Wolf Pack": 32, "Fox Clan": 27, "Hawk Clan": 14, "Old Moss": 4},
}


@cache
def rules():
    return load(rulebook("warband").resolver)


def refusals(result):
    assert result.status == "refused"
    return {reason.rule for reason in result.reasons}


def done(result):
    assert result.status == "done", result


class Battle:
    """Both warbands are deployed, `leader` has the first activation, and the units in `places` have been moved."""

    def __init__(self, places=(), leader="red"):
        self.game = game = rules().Game.from_scenario(seed=1)
        units = {f"{side} {name}": across for side, line in LINES.items() for name, across in line.items()}
        order = [id for pair in zip(list(units)[:5], list(units)[5:], strict=True) for id in pair]
        for id in order:
            spot = units[id], 5.5 if id.startswith("red") else 30.5
            start = {"dice": [1], "answers": ["lead" if leader == "red" else "follow"]} if id == order[-1] else {}
            done(game.deploy(game.pieces[id], spot, **start))
        for name, spot in dict(places).items():
            self.game.edit(self[name], position=spot)

    def __getitem__(self, name):
        return self.game.pieces.get(f"red {name}") or self.game.pieces.get(f"blue {name}")

    def size(self, name):
        return len(self.game.models(self[name]))

    def finish_turn(self):
        game, turn = self.game, self.game.turn
        while game.turn == turn and not game.over:
            ready = [self[name] for name in LINES[game.side] if self[name] and self[name].ready]
            answers = {"answers": lambda question: "lead"}
            done(game.rally(ready[0], **answers) if ready else game.end_phase(**answers))


def first_option(question):
    return question.options[0]


def test_the_examples_hold():
    made = rulebook("warband")
    assert [run_example(made.harness, each, set()).failure for each in made.ruleset.examples] == [None] * 4


def test_the_lists_come_to_their_models_and_prices():
    battle = Battle()
    game = battle.game

    def prices(side):
        return [battle[name].cost + sum(each.cost for each in game.models(battle[name])) for name in LINES[side]]

    assert [battle.size(name) for name in LINES["red"]] == [10, 7, 6, 5, 4]
    assert [battle.size(name) for name in LINES["blue"]] == [8, 8, 6, 6, 1]
    assert prices("red") == [9 * 6 + 20, 7 * 6 + 10, 6 * 8, 5 * (8 + 2), 4 * 16]
    assert prices("blue") == [7 * 8 + 22 + 10, 8 * 8 + 2 * 7, 6 * 6, 6 * (6 + 2), 45]
    assert [list(each.weapons) for each in game.models(battle["Wolf Pack"])] == [["great axe"]] * 2 + [["axe"]] * 6


def test_a_unit_fights_as_its_worst_model_and_takes_heart_from_its_best():
    battle = Battle()
    game, guard = battle.game, battle["Hearth Guard"]
    assert (game.skill(battle["Household"]), game.armour(guard)) == (4, 6)
    assert (game.nerve(battle["Wolf Pack"]), game.nerve(battle["Household"]), game.nerve(guard)) == (4, 3, 3 - 1)


@pytest.mark.parametrize(
    ("forces", "rule"),
    [
        ("6 monsters\n  war party with chief", "the purse"),  # 270 + 40 + 22 coins
        ("6 monsters", "one leader"),
        ("2 war parties with chief", "one leader"),
    ],
)
def test_a_list_that_breaks_a_rule_is_named_with_it(forces, rule):
    text = f'variant "Ours" of "warband.rules"\narmy list "Ours":\n  warband\n  {forces}\n'
    source = Source(str(ROOT / "rulebooks/warband/ours.rules"), text)
    made, _ = compile_source(source, read, attachment)
    ours = load(made.resolver)
    with pytest.raises(ours.InputError, match=f"(?i){rule}"):
        ours.Game.from_scenario(armies={"blue": "Ours"})


def test_the_sides_deploy_by_turns_in_their_own_ground():
    game = rules().Game.from_scenario(seed=1)
    household, guild, troll = (game.pieces[id] for id in ("red Household", "red Guild", "blue Old Moss"))
    assert refusals(game.deploy(troll, (18, 30.5))) == {"sequence of play"}
    assert refusals(game.end_phase()) == {"taking the field"}
    assert refusals(game.deploy(household, (18, 5.6))) == {"taking the field"}  # its tray would reach 7.1″
    done(game.deploy(household, (18, 5.5)))
    done(game.deploy(troll, (18, 30.5)))
    assert refusals(game.deploy(guild, (20.9, 5.5))) == {"taking the field"}
    done(game.deploy(guild, (21, 5.5)))


def test_activations_alternate_from_the_side_that_leads():
    battle = Battle(leader="blue")
    game = battle.game
    assert refusals(game.rally(battle["Guild"])) == {"sequence of play"}
    assert refusals(game.end_phase()) == {"one order each"}
    done(game.rally(battle["Old Moss"]))
    done(game.rally(battle["Guild"]))
    assert refusals(game.rally(battle["Old Moss"])) == {"one order each"}


def test_the_warband_that_is_behind_has_the_choice_of_leading():
    battle = Battle()
    battle.game.edit(battle["Levy"], glory=1)
    battle.finish_turn()
    assert (battle.game.turn, battle.game.side) == (2, "blue")


def test_rough_ground_slows_all_but_woodsmen():
    battle = Battle({"Town Watch": (9, 8), "Old Moss": (9, 20)})
    game = battle.game
    assert refusals(game.march(battle["Town Watch"], (9, 14.1))) == {"length of a move"}  # 5″ - 2″ + 3″
    assert game.reach(battle["Old Moss"], (9, 14)) == 6
    done(game.march(battle["Town Watch"], (9, 14)))


@pytest.mark.parametrize(
    ("archers", "target", "score"),
    [
        ((33, 10), (33, 25), 4),  # a gap of exactly 12″
        ((33, 10), (33, 25.1), 5),
        ((18, 15), (18, 26), 5),  # half an inch behind the hedge
        ((18, 15), (18, 26.6), 4),  # 1.1″ behind it
        ((27, 14), (27, 23), 5),  # through 4″ of pines
        ((27, 14), (27, 23.1), None),
        ((22, 11), (30, 11), None),  # the tor
        ((14, 26), (14, 34), None),  # the Hawk Clan is in the way
    ],
)
def test_sight_and_cover(archers, target, score):
    battle = Battle({"Forest Guard": archers, "Fox Clan": target})
    pair = battle["Forest Guard"], battle["Fox Clan"]
    assert (battle.game.score_to_hit(*pair) if battle.game.clear_shot(*pair) else None) == score


def test_an_advance_spoils_the_aim_of_bows_and_silences_crossbows():
    battle = Battle({"Forest Guard": (33, 10), "Guild": (3, 10), "Fox Clan": (33, 20), "Old Moss": (3, 20)})
    game = battle.game
    # Two dice reach 5, and one of those is saved. 12 less 1 passes the test.
    dice = [6, 5, 4, 4, 4, 4, 6, 5, 6, 6]
    done(game.advance(battle["Forest Guard"], (33, 12), dice=dice, answers=["loose", battle["hunter 1"]]))
    assert battle.size("Fox Clan") == 5
    done(game.rally(battle["Hawk Clan"]))
    assert game.clear_shot(battle["Guild"], battle["Old Moss"])
    done(game.advance(battle["Guild"], (3, 11), dice=[], answers=[]))


def test_a_watcher_shoots_once_at_a_unit_that_has_moved():
    battle = Battle({"Forest Guard": (33, 10), "Fox Clan": (33, 25), "Wolf Pack": (34, 30.5)})
    game = battle.game
    done(game.keep_watch(battle["Forest Guard"]))
    done(game.march(battle["Hawk Clan"], (14, 27), answers=lambda question: "pass"))
    assert battle["Forest Guard"].on_watch
    done(game.rally(battle["Guild"]))
    dice = [4, 1, 1, 1, 1, 1, 5, 3, 3]  # one hit, unsaved; 6 less 1 just reaches a nerve of 5
    done(game.march(battle["Fox Clan"], (33, 18), dice=dice, answers=["shoot", battle["hunter 6"]]))
    assert (battle.size("Fox Clan"), battle["Fox Clan"].shaken, battle["Forest Guard"].on_watch) == (5, False, False)
    assert game.side == "red"


def test_a_charge_needs_its_die_and_ends_in_contact():
    places = {"Grey Horse": (33, 8), "Fox Clan": (33, 24)}  # a gap of 13″, so a pace of 9″ needs a 4
    short, battle = Battle(places), Battle(places)
    done(short.game.charge(short["Grey Horse"], short["Fox Clan"], dice=[3]))
    assert short["Grey Horse"].position == (33, 8)
    # Four lances with shock roll eight dice for two hits, which pierce. Four knives miss. 6 less 2 fails.
    dice = [4, *[4, 6, 1, 1, 2, 2, 3, 3], *[6, 6], *[1, 2, 3, 3], *[3, 3]]
    game, horse, clan = battle.game, battle["Grey Horse"], battle["Fox Clan"]
    done(game.charge(horse, clan, dice=dice, answers=first_option))
    assert (horse.position, list(game.foes(clan)), battle.size("Fox Clan"), clan.shaken) == ((33, 21), [horse], 4, True)
    assert refusals(game.shoot(clan, horse)) == {"locked in melee", "shaken units", "a mark to shoot at"}
    # The parting blows are four dice, with no shock.
    done(game.march(clan, (33, 26), dice=[4, 1, 1, 1, 1], answers=first_option))
    assert (battle.size("Fox Clan"), game.engaged(clan)) == (3, False)


def test_the_owner_places_a_wound_and_the_next_follows_it():
    battle = Battle({"Forest Guard": (33, 10), "Hearth Guard": (33, 20)})
    game, chief = battle.game, battle["chief 1"]
    done(game.shoot(battle["Forest Guard"], battle["Hearth Guard"], dice=[4, *[1] * 5, 1, 6, 6], answers=[chief]))
    assert (chief.wounds, battle.size("Hearth Guard")) == (1, 8)
    battle.game.edit(battle["Guild"], position=(33, 15))
    done(game.rally(battle["Old Moss"]))
    done(game.shoot(battle["Guild"], battle["Hearth Guard"], dice=[4, *[1] * 4, 1, 6, 6], answers=[]))
    assert (battle["chief 1"], battle.size("Hearth Guard")) == (None, 7)


def test_a_shaken_unit_that_fails_again_is_gone():
    battle = Battle({"Forest Guard": (33, 10), "Fox Clan": (33, 20)})
    battle.game.edit(battle["Fox Clan"], shaken=True)
    dice = [4, *[1] * 5, 1, 2, 3]  # 5 less 1, against a nerve of 5
    done(battle.game.shoot(battle["Forest Guard"], battle["Fox Clan"], dice=dice, answers=first_option))
    assert [battle["Fox Clan"], *(battle[f"hunter {n}"] for n in range(1, 7))] == [None] * 7


def test_objectives_go_to_the_greater_number_from_the_second_turn():
    # The well: 10 against 8. The cairn: 1 against nobody, since the watch is 3.1″ off. The barrow: 6 each.
    places = {"Household": (18, 13.5), "Wolf Pack": (18, 21), "Old Moss": (6, 22), "Town Watch": (6, 15.4)}
    battle = Battle(places | {"Forest Guard": (30, 13), "Fox Clan": (30, 19)})
    battle.finish_turn()
    assert (battle["Levy"].glory, battle["Host"].glory) == (0, 0)
    battle.game.edit(battle["Household"], shaken=True)
    assert battle.game.claim("red", battle.game.pieces["well"]) == 0
    for _ in range(4):
        battle.finish_turn()
    assert (battle["Levy"].glory, battle["Host"].glory, battle.game.over, battle.game.winners) == (4, 4, True, ())


def test_a_fallen_leader_is_worth_more_than_one_glory():
    battle = Battle()
    battle.game.edit(battle["Host"], glory=1)
    battle.game.remove(battle["chief 1"])
    for _ in range(5):
        battle.finish_turn()
    assert (battle["Levy"].glory, battle.game.winners) == (2, ("red",))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_game_from_the_seats_ends_and_replays(seed):
    assert not rulebook("warband").ruleset.facts
    game, chance, decisions = rules().Game.from_scenario(seed=seed), random.Random(seed), 0
    while not game.over:
        seat = game.seat(game.waiting[0])
        options = seat.options()
        attacks = [each for each in options if each.action in ("shoot", "charge", "fight")]
        assert seat.choose(chance.choice(attacks or options))["status"] == "done"
        decisions += 1
        assert decisions < 400
    assert game.turn == 5 and sum(isinstance(each, rules().Model) for each in game.pieces.values()) < 32 + 29
    assert rules().Game.replay(game.log()).to_dict() == game.to_dict()
