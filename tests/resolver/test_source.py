"""What the generated file is like."""

import ast
import os
import subprocess
import sys

import pytest

from ruledsl.python.loading import load
from tests.support import BUNKER, ROOT, compiled, resolver, rulebook

SHIPPED = sorted(path.name for path in (ROOT / "rulebooks").iterdir())
COMMITTED = ("hex_entry", "napoleonic", "skirmish")  # the resolvers of whole games would repeat the code for seats
TOLL = """
ruleset "Toll"
hexes: A1 to C3, even columns lower
measure MP
kind ship:
  location: hex
way sail (ship: ship, here: hex, next: hex):
  costs 1 MP
action move (ship: ship, path: route by sail within 3 MP):
  ship's location = path's end
rule toll:
  forbid move if path's cost is 2 MP
"""
AWKWARD = r'''
ruleset "Quotes "" and \ and '' and {{braces}}"
kind Game:
  class: 0..3 = 0
  int: yes or no
  self: one of None, def = def
kind result is a Game:
  lambda: optional Game
kind 戦車:
  装甲: 0..9 = 1
kind Танк
action undo (for: Game, min: 0..3, dice: 戦車):
  says "{for} types """""" \N {{0}} %s \"
  let max = min + 1
  for's class = max
  dice's 装甲 += 1
action to-dict (戦車: 戦車):
  戦車's 装甲 -= 1
action to dict (танк: Танк)
rule set:
  says "Never ""; import os # \"
  forbid to dict
'''


def test_awkward_names_and_text_give_working_code():
    rules = resolver(AWKWARD)
    game = rules.Game()
    piece, tank = game.add(rules.Result_("r")), game.add(rules.戦車("t"))
    explained = game.undo_(piece, 2, tank).explain()
    assert (piece.class_, tank.装甲) == (3, 2)
    assert 'r types """ \\N {{0}} %s \\' in explained
    assert game.resolve({"action": "to-dict", "args": {"戦車": "t"}})["effects"][0]["to"] == 1
    game.add(rules.Танк("x"))
    (reason,) = game.resolve({"action": "to dict", "args": {"танк": "x"}})["reasons"]
    assert reason["text"].startswith('Never "; import os # \\')


def test_resolvers_pass_ruff_and_strict_mypy(tmp_path):
    made = {name: rulebook(name) for name in SHIPPED} | {"bunker": compiled(BUNKER), "awkward": compiled(AWKWARD)}
    made["toll"] = compiled(TOLL)
    made |= {path.stem: compiled(path.read_text("utf-8"), path) for path in ROOT.glob("tests/boards/data/*.rules")}
    for name, each in made.items():
        (tmp_path / f"{name}.py").write_text(each.resolver, encoding="utf-8")
    for tool in (["ruff", "check", "--isolated", "."], ["mypy", "--strict", "."]):
        run = subprocess.run([sys.executable, "-m", *tool], cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout


@pytest.mark.parametrize("name", SHIPPED)
def test_a_resolver_uses_only_the_standard_library_and_runs_no_text(name):
    nodes = list(ast.walk(ast.parse(rulebook(name).resolver)))
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
    assert not {"eval", "exec"} & {node.id for node in nodes if isinstance(node, ast.Name)}
    assert not any(isinstance(node, ast.Global) for node in nodes)


def test_a_resolver_holds_only_the_helpers_that_it_needs():
    module = resolver(BUNKER)
    assert not {"_Rolls", "_Questions", "_Timers", "_Grid", "_Distance", "_Together", "_Secrets"} & set(vars(module))
    assert not hasattr(module.Game, "_describe_roll") and not hasattr(module, "_Probes")


@pytest.mark.parametrize(
    "what",
    [["rulebooks", "--format", "md"], [f"rulebooks/{name}/{name}.rules" for name in COMMITTED]],
    ids=["books", "games"],
)
def test_the_committed_outputs_are_what_the_source_gives(what):
    """They were built under a random hash seed, so this also shows that the bytes do not depend on it."""
    run = subprocess.run(
        [sys.executable, "-m", "ruledsl", "build", *what, "--check"],
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr


def test_an_action_does_no_more_work_among_more_pieces():
    def lines_run(bystanders):
        rules = load(compiled(BUNKER).resolver)
        game = rules.Game()
        target, other = game.add(rules.Bunker("b", hits=5)), game.add(rules.Bunker("other"))
        game.add(rules.Figure("m", inside=target))
        for number in range(bystanders):
            game.add(rules.Figure(f"f{number}", inside=other))
        events = []

        def trace(frame, event, argument):
            events.append(event)
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            game.hit(target)
            game.undo()
        finally:
            sys.settrace(earlier)
        return len(events)

    assert lines_run(2000) == lines_run(2) > 0
