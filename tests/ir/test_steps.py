"""Every loop is counted, so that rules which would take too long are stopped at the same point on every machine."""

import ast

import pytest

from ruledsl import limits
from ruledsl.python.loading import load
from tests.oracle.effort import batch
from tests.support import compiled, rulebook

SEA = """
ruleset "Sea"
hexes: 0101 to 0505, even columns lower
enumeration flag: red, white, blue
kind ship:
  hull: 0.. = 0
value fleet = every ship
"""
# With 10 ships, 25 hexes and 3 flags: what each has to go through, whatever it finds.
LOOPS = {
    "pieces": ("for each ship called a:\n    for each ship called b:\n      if a's hull > 5 -> b's hull = 0", 110),
    "hexes": ("for each hex called a:\n    for each hex called b:\n      if a is b -> ship's hull = 1", 650),
    "members": ("for each flag called a:\n    if a is red -> ship's hull = 1", 3),
    "a count": ("for each hex called a:\n    ship's hull = count(every ship)", 275),
    "a search": ("for each hex called a:\n    if some ship whose hull > 5 -> ship's hull = 1", 275),
    "a named set": ("let all = fleet\n  for each hex called a:\n    all's hull = 0", 285),
    "rounds": ("repeat 40 times:\n    ship's hull = 0", 40),
}


def game_of(steps, limit):
    source = compiled(f"{SEA}action go (ship: ship):\n  ship's hull += 1\n  {steps}\n").resolver
    assert source.count("_MAX_STEPS = 100_000_000") == 1
    source = source.replace("_MAX_STEPS = 100_000_000", f"_MAX_STEPS = {limit}")
    rules = load(source.replace("_STEPS_PER_ENTRY = 10", "_STEPS_PER_ENTRY = 0"))
    return rules, rules.Game.from_dict({"pieces": {f"s{n}": {"kind": "ship"} for n in range(10)}}, seed=0)


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_takes_a_step_for_each_round(name):
    steps, rounds = LOOPS[name]
    rules, game = game_of(steps, rounds - 1)
    before = game.to_dict()
    with pytest.raises(rules.RuleError, match=f"'(go|fleet)' is still going after {rounds - 1} steps") as caught:
        game.go("s0")
    assert caught.value.kind == "cascade" and game.to_dict() == before
    _, game = game_of(steps, rounds)
    assert [game.go("s0").status for _ in range(3)] == ["done"] * 3  # each call has the whole allowance


def test_changes_count_as_well_as_rounds():
    source = compiled(f"{SEA}action go (ship: ship):\n  repeat 100 times:\n    ship's hull += 1\n").resolver
    rules = load(source.replace("_MAX_STEPS = 100_000_000", "_MAX_STEPS = 500"))
    with pytest.raises(rules.RuleError, match="still going"):
        rules.Game.from_dict({"pieces": {"s": {"kind": "ship"}}}).go("s")


def test_values_that_branch_count_without_any_loop(monkeypatch):
    monkeypatch.setattr(limits, "EXAMPLE_STEPS", 20_000)
    values = "".join(f"value v{n} (it: ship) = v{n - 1}(it) - v{n - 1}(it)\n" for n in range(1, 12))
    action = "action go (ship: ship):\n  for each hex called a:\n    ship's hull = {}(ship)\n"
    example = 'example "Long":\n  given s: ship\n  do go(s) 50 times\n'
    rules = f"{SEA}value v0 (it: ship) = it's hull\n{values}{action}{example}"
    assert compiled(rules.replace("{}", "v0")).runs["Long"].failure is None
    assert compiled(rules.replace("{}", "v11")).runs["Long"].failure.code == "too-large"


def test_an_example_of_many_short_actions_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "EXAMPLE_STEPS", 20_000)
    rules = f'{SEA}action go (ship: ship)\nexample "Long":\n  given s: ship\n  do go(s) 1000 times\n'
    assert compiled(rules).runs["Long"].failure.message == '"Long" is still going after 20,000 steps.'


def test_no_generated_loop_is_left_uncounted():
    for made in (rulebook("skirmish"), rulebook("hex_entry"), *batch(5)):
        (game,) = (node for node in ast.parse(made.resolver).body if getattr(node, "name", "") == "Game")
        sources = [ast.unparse(node.iter) for node in ast.walk(game) if isinstance(node, ast.For | ast.comprehension)]
        assert sources and all("self._counted(" in each or each.startswith("self._rounds(") for each in sources)
