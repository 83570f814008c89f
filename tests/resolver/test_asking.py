"""What a host can find out without changing the game."""

from fractions import Fraction

import pytest

from ruledsl.python.loading import load
from tests.support import resolver, rulebook


def test_a_check_gives_the_reasons_and_does_nothing(game):
    guard, before = game.piece("g"), game.log()
    assert game.check(game.patrol, guard, (4, 0)).status == "allowed"
    refused = game.check(game.patrol, goal=(5, 0), guard=guard)
    assert [reason.rule for reason in refused.reasons] == ["short legs"]
    assert refused.to_dict() == game.patrol(guard, (5, 0)).to_dict()
    assert game.log() == before


def test_a_check_shows_no_dice(game):
    result = game.resolve({"call": "check", "action": "search", "args": {"guard": "g", "depot": "d"}})
    assert (result["status"], result["rolls"], result["effects"]) == ("allowed", [], [])


def test_a_check_asks_what_a_ban_depends_on(game):
    game.end_phase()
    guard = game.piece("g")
    assert game.check(game.whistle_up, guard).question.name == "noise"
    assert [game.check(game.whistle_up, guard, answers=[a]).status for a in (True, False)] == ["allowed", "refused"]


def test_a_check_of_the_turn_looks_through_its_phases():
    rules = resolver("""
        ruleset "Vigil"
        turn: day, night
        kind monk:
          prayed: yes or no
        action pray (monk: monk):
          during night
          monk prayed
        rule vespers:
          must pray unless monk is prayed
    """)
    game = rules.Game()
    game.add(rules.Monk("m"))
    assert game.check(game.end_phase).status == "allowed"
    assert [reason.rule for reason in game.check(game.end_turn).reasons] == ["vespers"]
    assert (game.phase, game.legal()) == ("day", [rules.Move("end phase", {})])


def test_moves_are_listed_for_a_piece_or_for_all(game, rules):
    guard, depot = game.piece("g"), game.piece("d")
    search = rules.Move("search", {"guard": guard, "depot": depot}, certain=True)
    assert game.legal(guard) == [search]  # a patrol has endless goals, and it is not night
    assert {move.action for move in game.legal()} == {"search", "close", "end phase", "end turn"}
    game.end_phase()
    assert game.legal(guard) == [
        search,
        *(rules.Move("whistle up", {"guard": guard, "dogs": n}, False) for n in (1, 2)),
    ]
    game.close(depot)
    assert game.legal() == []


def test_a_list_of_moves_asks_each_fact_once(game):
    game.end_phase()
    asked = []
    moves = game.legal(action="whistle up", answers=lambda question: asked.append(question.name) or True)
    assert (asked, [move.certain for move in moves]) == (["noise"], [True, True])
    assert game.legal(action="whistle up", answers=lambda question: False) == []


def test_a_listed_move_can_be_taken_in_a_copy_or_sent_back(game):
    (move,) = game.legal(game.piece("d"))
    assert game.copy().perform(move).status == "done" and not game.over
    (listed,) = game.resolve({"call": "legal", "piece": "d"})["value"]
    assert game.resolve(listed["request"])["status"] == "done" and game.winners == ("d",)


def test_only_the_hexes_within_reach_are_tried():
    rules = load(rulebook("hex_entry").resolver)
    game = rules.Game()
    squad = game.add(rules.Squad("s", side="Allies", location="I5", allowance=4, morale=7, condition="berserk"))
    game.add(rules.Squad("foe", side="Axis", location="I2", allowance=4, morale=7))
    weighed, weigh = [], game._refusals_of_move
    game._refusals_of_move = lambda unit, place: weighed.append(place) or weigh(unit, place)
    assert [move.arguments["destination"] for move in game.legal(squad, action="move")] == ["I4"]
    assert [reason.rule for reason in game.end_phase(answers=lambda question: 1).reasons] == ["berserk charge"]
    assert set(weighed) == {"I4"}


def test_values_derived_attributes_and_tables_can_be_read(game):
    guard = game.piece("g")
    assert game.guards(game.piece("d")) == []
    assert game.reach("whistle") == 12
    assert game.gap(guard, (1, 1)) == Fraction(141, 100)
    assert game.unease(guard, answers=[True]) == 3
    assert game.luck(dice=[2, 5]) == 7
    assert game.resolve({"call": "read", "name": "reach", "args": {"kit": "lamp"}})["value"] == "2 in"


def test_a_reading_explains_itself_or_asks(game, rules):
    guard = game.piece("g")
    assert game.read("unease", guard, answers=[True]).explain().endswith("is 3: 1, plus 2 (1.4 Jumpy).")
    assert game.read("unease", guard).question.name == "noise"
    assert game.read("luck").question.kind == "dice"  # the game's own dice would tell what comes next
    with pytest.raises(rules.InputError, match="'unease' needs more answers"):
        game.unease(guard)


def test_a_callback_can_read_but_not_try_or_change(game, rules):
    guard, depot = game.piece("g"), game.piece("d")

    def answer(question):
        assert game.unease(guard, answers=[False]) == 1
        for step in (game.legal, game.copy, game.undo, lambda: game.edit(guard), lambda: game.check(game.end_turn)):
            with pytest.raises(rules.InputError, match="waits for an answer"):
                step()
        return question.options[0]

    assert game.search(guard, depot, dice=[6, 6], answers=answer).status == "done"
    assert game.log()["requests"][0]["answers"] == [True, "stay"]


def test_an_explanation_says_which_dice_were_kept():
    game = resolver('ruleset "Dice"\naction throw:\n  roll score = 4d6, keep highest 2\n').Game()
    result = game.throw(dice=[2, 6, 1, 5])
    assert result.explain().splitlines()[1:] == ["Rolled 4 × d6: 2, 6, 1, 5. (1.1 Throw)", "Kept: 6, 5. (1.1 Throw)"]
    assert result.to_dict()["steps"][-1] == {"step": "keep", "rule": "throw", "faces": [6, 5]}
