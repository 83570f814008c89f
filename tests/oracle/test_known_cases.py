"""Cases that are easy to get wrong, each with its result worked out from docs/language.md."""

import pytest

from tests.support import resolver

KINDS = """\
ruleset "Known"
kind fort
kind unit:
  strength: 0..6 = 2
  moves: 0..3 = 0
  pinned: yes or no
  depot: fort
fact near: yes or no
fact seen (unit: unit): yes or no
action go (actor: unit):
  nothing
"""
GO = {"action": "go", "args": {"actor": "a"}}
END_TURN = {"action": "end turn"}


def game(rest):
    unit = {"kind": "unit", "depot": "f"}
    return resolver(KINDS + rest).Game.from_dict({"pieces": {"f": {"kind": "fort"}, "a": unit, "b": unit}})


def refusing(result):
    assert result["status"] == "refused"
    return {reason["rule"] for reason in result["reasons"]}


def test_a_ranging_ban_beats_another_only_within_its_own_range():
    rules = """\
rule wide:
  forbid go for each unit called foe
rule narrow overrides wide:
  forbid go for each unit called foe that is pinned
"""
    assert refusing(game(rules).resolve(GO)) == {"wide"}


def test_the_range_of_a_ban_asks_nothing_once_the_action_is_refused():
    rules = """\
  costs 1 from actor's moves
rule watched:
  forbid go for each unit called foe in (every unit where seen(unit))
"""
    assert refusing(game(rules).resolve(GO)) == {"go"}


def test_asking_stops_as_soon_as_any_ban_is_known_to_hold():
    rules = "rule both:\n  forbid go if near and seen(actor)\nrule one:\n  forbid go if near\n"
    assert refusing(game(rules).resolve(GO | {"answers": [True]})) == {"one"}


def test_a_ban_on_ending_the_turn_asks_nothing_while_a_duty_is_owed():
    rules = "rule forced:\n  must go\nrule held:\n  forbid end turn if near\n"
    assert refusing(game(rules).resolve(END_TURN)) == {"forced"}


def test_created_pieces_are_numbered_within_their_kind():
    played = game("  create fort\n  create unit with depot = actor's depot\n")
    played.resolve(GO)
    assert list(played.pieces)[3:] == ["fort 1", "unit 1"]


def test_a_piece_can_leave_together_with_those_that_need_it():
    played = game("  simultaneously:\n    remove actor's depot\n    remove (every unit)\n")
    assert played.resolve(GO)["status"] == "done"
    assert not played.pieces


def test_a_simultaneous_step_does_not_see_a_win():
    played = game("  simultaneously:\n    actor wins\n    if actor is victorious -> actor pinned\n")
    played.resolve(GO)
    assert played.winners == ("a",)
    assert not played.piece("a").pinned


def test_a_duration_is_worked_out_once_for_a_whole_set():
    played = game("  (every unit)'s strength -= 1 for (actor's strength) turns\n")
    played.resolve(GO)
    played.resolve(END_TURN)
    assert [played.piece(each).strength for each in "ab"] == [1, 1]


def test_a_temporary_gain_can_be_spent_only_once():
    played = game("  costs 1 from actor's moves\naction spur (actor: unit):\n  actor's moves += 1 for this turn\n")
    played.resolve(GO | {"action": "spur"})
    assert [played.resolve(GO)["status"] for _ in range(2)] == ["done", "refused"]


@pytest.mark.parametrize(
    "steps",
    [
        ("actor's strength += actor's moves + 5", "actor's strength += actor's moves - 5"),
        ("actor wins", "if actor is victorious -> actor pinned"),
    ],
)
def test_reactions_whose_order_matters_conflict(steps):
    played = game("".join(f"rule {name}:\n  when go:\n    {step}\n" for name, step in zip("xy", steps, strict=True)))
    with pytest.raises(Exception, match="conflict") as raised:
        played.resolve(GO)
    assert raised.value.kind == "conflict"
