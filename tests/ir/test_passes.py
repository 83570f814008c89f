"""The passes, on nodes and on the code that is printed from them."""

import re

import pytest

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.passes.guards import drop_known_guards
from ruledsl.model import types as ty
from ruledsl.python.loading import load
from tests.support import compiled, rulebook

SHIP = ir.Local("ship", ty.Piece(("ship",)))
IN_PORT = logic.present(ir.Get(SHIP, "port"))
SAIL = ir.Write(SHIP, "port", None, ir.NONE, "sail")
NOTE = ir.Log("rule", (ir.Const("sail"),))


def guarded(*body):
    return logic.when(IN_PORT, *body)


def optimised(body):
    return drop_known_guards(ir.Function(ir.Key("event", "sail"), "sail", "sail", (SHIP,), None, body)).body


def test_a_guard_is_not_made_twice():
    assert optimised(guarded(NOTE, *guarded(SAIL))) == guarded(NOTE, SAIL)


@pytest.mark.parametrize(
    "body",
    [
        guarded(SAIL, *guarded(NOTE)),
        guarded(ir.Repeat(ir.Const(2), "sail", guarded(SAIL))),
        guarded(ir.Exit("return", ir.Lambda(IN_PORT))),
        logic.when(logic.joined("or", IN_PORT, ir.Get(SHIP, "sunk")), *guarded(NOTE)),
    ],
    ids=["after a change", "in a loop that changes it", "in code that runs later", "under either of two tests"],
)
def test_a_guard_stays_where_it_may_not_hold(body):
    assert optimised(body) == body


@pytest.mark.parametrize("operator", ["<", "<=", ">", ">=", "==", "!="])
def test_a_negated_comparison_gives_the_other_answer(operator):
    turned = logic.negate(ir.Compare(ir.Const(0), operator, ir.Const(0))).operator
    assert all(eval(f"1 {operator} {other}") != eval(f"1 {turned} {other}") for other in range(3))


PINNED = """
ruleset "Pins"
abstract kind unit:
  pinned: yes or no
kind squad is a unit
kind tank is a unit
action march (mover: squad, paces: 1..2)
action shoot (firer: unit, target: unit)
action drive (driven: tank)
rule heads down:
  forbid any action by unit if unit is pinned
"""


def test_a_ban_on_several_actions_is_written_once_and_refuses_each():
    source = compiled(PINNED).resolver
    assert re.findall(r"def (_heads_down\w*)", source) == ["_heads_down_forbids"]
    pieces = {"down": {"kind": "squad", "pinned": True}, "up": {"kind": "squad"}}
    game = load(source).Game.from_dict({"pieces": pieces | {"stuck": {"kind": "tank", "pinned": True}}})
    results = [game.march("down", 1), game.shoot("down", "up"), game.drive("stuck"), game.shoot("up", "down")]
    assert [each.status for each in results] == ["refused", "refused", "refused", "done"]


def test_the_skirmish_repeats_its_ban_on_every_action_only_where_the_actor_may_be_no_unit():
    found = re.findall(r"def _out_of_action_forbids(\w*)", rulebook("skirmish").resolver)
    assert found == ["", "_buy_spotter_trait"]


def test_the_contents_give_the_line_of_each_part():
    lines = rulebook("skirmish").resolver.splitlines()
    found = (re.fullmatch(r"# +(\d+)  (.*)", line) for line in lines[:20])
    contents = {match[2]: lines[int(match[1]) - 1] for match in found if match}
    assert contents["class Game"].startswith("class Game(") and contents["Kinds of piece"].startswith("class ")
    assert all(contents[title].startswith(f"    # {title} =") for title in ("Actions", "Events", "Values", "Tables"))


def test_a_table_of_thousands_of_rows_loads():
    rows = "".join(f"  | {n} | {n * 3} |\n" for n in range(5000))
    rules = load(compiled(f'ruleset "Long"\ntable triple by score: 0..\n{rows}').resolver)
    assert [rules.Game().triple(n) for n in (0, 199, 200, 4999)] == [0, 597, 600, 14997]
    with pytest.raises(rules.RuleError, match="no result for score 5000"):
        rules.Game().triple(5000)
