"""Bunker Assault: what it adds to the skirmish, on cases that are worked by hand, and whole games from the seats."""

import random
import re
from functools import cache

import pytest

from ruledsl.python.loading import load
from tests.support import ROOT, compiled

PATH = ROOT / "rulebooks/skirmish/bunker_assault.rules"


@cache
def variant():
    return compiled(PATH.read_text(encoding="utf-8"), PATH)


@cache
def rules():
    return load(variant().resolver)


def start(places=()):
    game = rules().Game.from_scenario(seed=1)
    for id, spot in dict(places).items():
        game.edit(game.pieces[id], position=spot)
    return game, game.pieces


def refusals(result):
    assert result.status == "refused"
    return {reason.rule for reason in result.reasons}


def done(result):
    assert result.status == "done", result


def test_each_new_chapter_says_that_it_is_ours():
    book = variant().markdown
    anchors = {title: anchor for anchor, title in re.findall(r'## <a id="(chapter-\d+)"></a>\d+\\\. (.*)', book)}
    for title in ("Order of play", "Troops", "The ground", "The results of fire", "The battle"):
        assert re.search(rf"\(#{anchors[title]}\)\*\* House rules: .* This chapter is ours\.", book)


def test_the_attackers_go_first_and_then_the_defenders():
    game, pieces = start()
    assert refusals(game.move(pieces["corporal"], (14, 28))) == {"sequence of play"}
    done(game.end_phase())
    assert refusals(game.move(pieces["lieutenant"], (17, 3))) == {"sequence of play"}
    done(game.move(pieces["corporal"], (14, 28)))
    done(game.end_phase())
    assert (game.turn, game.side) == (2, "attackers")


def test_move_rates():
    game, pieces = start()
    assert refusals(game.move(pieces["private 1"], (11, 8.1))) == {"length of a move"}
    done(game.move(pieces["private 1"], (11, 8)))
    game.edit(pieces["private 4"], status="wounded")
    assert refusals(game.move(pieces["private 4"], (23, 5.1))) == {"walking wounded"}
    done(game.move(pieces["private 4"], (23, 5)))
    done(game.move(pieces["Bear"], (6, 10)))
    assert pieces["crewman 1"].position == (6, 10)


def test_a_tank_keeps_out_of_woods_and_everyone_out_of_walls_and_on_the_table():
    game, pieces = start({"Bear": (12, 9), "private 1": (4, 15)})
    assert refusals(game.move(pieces["Bear"], (14, 9))) == {"the way round"}
    assert refusals(game.move(pieces["private 1"], (10, 15))) == {"the way round"}
    assert refusals(game.move(pieces["private 4"], (23, -0.1))) == {"the way round"}


@pytest.mark.parametrize(
    ("eye", "mark", "is_clear"),
    [
        ((17, 2), (17, 8.5), True),  # 3″ into the copse, which starts at 5.5″
        ((17, 2), (17, 8.6), False),
        ((7, 10), (7, 20), False),  # the mill is between them
        ((7, 16), (2, 16), True),  # from its windows
        ((18, 24), (18, 14), True),  # through the slit
        ((18, 24), (18, 29), True),  # through the door
        ((18, 24), (25, 24), False),  # the bunker's blind side
    ],
)
def test_sight_is_worked_out(eye, mark, is_clear):
    game, _ = start()
    assert game.clear_view(eye, mark) is game.clear_view(mark, eye) is is_clear


def test_a_house_is_entered_by_a_door_once_it_is_empty():
    game, pieces = start({"private 1": (7, 11), "private 2": (3, 16)})
    mill = pieces["mill"]
    assert refusals(game.move(pieces["private 1"], (7, 15), mill)) == {"going inside"}
    game.edit(pieces["private 5"], status="killed")
    assert refusals(game.move(pieces["private 2"], (6, 16), mill)) == {"walls"}
    done(game.move(pieces["private 1"], (7, 15), mill))


def test_the_bunker_is_left_only_by_its_door():
    game, pieces = start()
    done(game.end_phase())
    for spot in ((18, 21), (21, 24), (19, 22.5), (19, 24)):  # the slit, a side, on the wall, and still inside
        assert refusals(game.move(pieces["machine gunner 1"], spot)) == {"going inside"}
    done(game.move(pieces["machine gunner 1"], (18, 27)))


@pytest.mark.parametrize(
    ("spot", "status", "score"),
    [((23, 21), "fit", 3), ((23, 15), "fit", 4), ((23, 14.9), "fit", 5), ((23, 14.9), "wounded", 6)],
)
def test_the_score_to_hit(spot, status, score):
    for die in (score - 1, score):
        game, pieces = start({"private 1": spot})
        game.edit(pieces["private 1"], status=status)
        done(game.direct_fire(pieces["private 1"], pieces["private 7"], "head", "head", dice=[die]))
        assert pieces["private 7"].status == ("wounded" if die == score else "fit")


def test_flame_kills_at_once_and_two_bullets_silence_a_gun():
    game, pieces = start({"sapper 1": (23, 23), "lieutenant": (9, 20)})
    done(game.direct_fire(pieces["sapper 1"], pieces["private 7"], "head", "head", dice=[3]))
    done(game.direct_fire(pieces["lieutenant"], pieces["anti-tank gun 1"], "head", "shield", dice=[4, 4]))
    assert (pieces["private 7"].status, pieces["anti-tank gun 1"].condition) == ("killed", "destroyed")


def test_the_gun_destroys_the_tank_once_it_leaves_the_shadow_of_the_mill():
    game, pieces = start()
    shot = pieces["anti-tank gun 1"], pieces["Bear"], "shield", "gun mantlet"
    assert not game.sees(*shot[:2])
    done(game.move(pieces["Bear"], (10, 4)))
    done(game.end_phase())
    done(game.direct_fire(*shot, dice=[5]))
    assert pieces["Bear"].condition == "destroyed"


@pytest.mark.parametrize(("corporal", "winners"), [((18, 28), ()), ((18, 28.1), ("attackers",))])
def test_the_fallen_bunker_is_taken_unless_a_defender_is_near(corporal, winners):
    game, pieces = start({"sapper 1": (18, 20), "corporal": corporal})
    game.edit(pieces["strongpoint"], hits=5)
    done(game.direct_fire(pieces["sapper 1"], pieces["strongpoint"], "head", "embrasures", dice=[2]))
    done(game.end_turn())
    assert game.winners == winners


@pytest.mark.parametrize(("killed", "winner", "turn"), [([5, 6], "attackers", 1), ([5], "defenders", 7)])
def test_it_takes_both_houses(killed, winner, turn):
    game, pieces = start({"private 1": (7, 12), "private 4": (28, 13)})
    for number in killed:
        game.edit(pieces[f"private {number}"], status="killed")
    while not game.over:
        done(game.end_phase())
    assert (game.winners, game.turn) == ((winner,), turn)


@pytest.mark.parametrize("seed", [1, 2])
def test_a_game_from_the_seats_ends_asks_nothing_and_replays(seed):
    game, chance, decisions = rules().Game.from_scenario(seed=seed), random.Random(seed), 0
    while not game.over:
        seat = game.seat(game.waiting[0])
        options = seat.options()
        assert all(each.step != "answer" for each in options)
        assert seat.choose(chance.choice(options))["status"] == "done"
        decisions += 1
        assert decisions < 400
    assert any(getattr(each, "status", "fit") != "fit" for each in game.pieces.values())
    assert rules().Game.replay(game.log()).to_dict() == game.to_dict()
