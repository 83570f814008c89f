"""Any name in the rules gives working code, and the names that a resolver keeps for itself do not grow."""

import ast
import builtins
import keyword
import re

import pytest

from ruledsl.python import linker, naming
from ruledsl.python.loading import load
from tests.support import ROOT, compiled, rulebook

RUNTIME = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "ruledsl/runtime").glob("*.py")}
KEPT = naming.OF_MODULE | naming.OF_GAME | naming.OF_PIECE | naming.OF_ANNOTATIONS | naming.OF_FUNCTIONS
INTERNAL = "sides, kinds, words, actions, values, log, state, set, store, take, method, secrets, stop, actor, grounds"
OTHERS = "place, probe, re, math, super, vars, next, row, shifts, result, ﬁle, Straße, İl, 戦車, танк, خندق, x²"
# The language has a use of its own for these, and says so.
OF_LANGUAGE = {"none", "phase", "side", "turn", "end turn", "end phase", "number", "point", "kind", "id"}
OF_LANGUAGE |= {"if", "for", "in", "is", "not", "or", "and", "with", "from", "any", "remove"}


def spelled(identifier):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", identifier).lower()


NAMES = sorted({*map(spelled, (*KEPT, *keyword.kwlist)), *f"{INTERNAL}, {OTHERS}".split(", ")} - OF_LANGUAGE)
ROLES = {
    "kind": "kind {name}\naction go{n} (it: {name}):\n  remove it",
    "enumeration": "enumeration {name}: aa{n}, bb{n}\naction go{n} (it: thing, way: {name} = bb{n}):\n  it's size += 1",
    "attribute": "kind part{n} is a thing:\n  {name}: 0..3 = 0\naction go{n} (it: part{n}):\n  it's {name} += 1",
    "action": "action {name} (it: thing):\n  once per turn\n  it's size += 1",
    "argument": "action go{n} ({name}: thing, step: length = 1 inch, load: 0..2 = 1):\n  once per turn\n"
    "  {name}'s size += highest(load, count(every thing))",
    "value": "value {name} (it: thing) = it's size + 1\naction go{n} (it: thing):\n  it's size = {name}(it)",
}


def source(role):
    parts = (ROLES[role].format(name=name, n=f"q{n}") for n, name in enumerate(NAMES))
    return "\n".join(['ruleset "Names"\nsides: red, blue\nkind thing:\n  size: 0..999 = 0', *parts, ""])


@pytest.mark.parametrize("role", ROLES)
def test_every_awkward_name_works_in_every_role(role):
    made = compiled(source(role))
    rules = load(made.resolver)
    game = rules.Game.from_dict({"pieces": {kind.name: {"kind": kind.name} for kind in made.ruleset.kinds}})
    for action in made.ruleset.actions[:-2]:
        first = action.parameters[0]
        request = {"action": action.name, "args": {first.name: first.type.kinds[0]}}
        assert game.legal(action=action.name) and game.resolve(request)["effects"], action.name
    assert rules.Game.replay(game.log()).copy().view("red") == game.view("red")


def test_an_action_can_have_the_name_of_a_method_that_only_tests_use():
    made = compiled('ruleset "Siege"\nkind mine:\n  laid: yes or no\naction place (mine: mine):\n  mine laid\n')
    assert not made.test(games=2).findings
    rules = load(made.resolver)
    assert rules.Game.from_dict({"pieces": {"m": {"kind": "mine"}}}).place("m").effects


def test_the_runtime_takes_no_name_that_rules_may_have():
    """A host has written the names that its resolver was given. A new public name must give way to them."""
    nodes = [node for source in RUNTIME.values() for node in ast.walk(ast.parse(source))]
    public = {node.id for node in nodes if isinstance(node, ast.Name) and re.fullmatch("[A-Z][a-z][A-Za-z]*", node.id)}
    assert public - naming.OF_MODULE == set()
    assert {name for name in naming.OF_MODULE if hasattr(builtins, name)} <= public | {"Exception"}
    game = load(rulebook("hex_entry").resolver).Game
    inherited = {name for base in game.__mro__[1:] for name in vars(base) if not name.startswith("_")}
    assert inherited | {"phase", "side", "end_phase", "end_turn"} == naming.OF_GAME
    assert (len(naming.OF_MODULE), len(KEPT)) == (38, 93)


def test_the_runtime_is_linked_whole_and_no_module_takes_a_name_of_another():
    units = linker.link(f"ruledsl.runtime.{name.removesuffix('.py')}" for name in RUNTIME)
    defined = [name for unit in units for name in unit.defines]
    assert len(defined) == len(set(defined))
    header = ast.Import | ast.ImportFrom
    own = [node for text in RUNTIME.values() for node in ast.parse(text).body[1:] if not isinstance(node, header)]
    linked = ast.parse(joined := "\n".join(unit.body for unit in units)).body
    assert sorted(map(ast.dump, linked)) == sorted(map(ast.dump, own))
    load("\n".join(["from __future__ import annotations", *linker.import_lines(units), joined]))
