"""A program that uses every name of the Python API. It is run beside convoy.rules."""

from fractions import Fraction
from pathlib import Path

from hypothesis import find

import ruledsl
from ruledsl.strategies import positions, requests

rules = ruledsl.compile_file(path=Path("convoy.rules"))
assert isinstance(rules, ruledsl.Rules) and (rules.title, rules.warnings) == ("Convoy", ())
assert "class Game" in rules.python and rules.markdown.startswith("# Convoy")
assert not [each for each in rules.check() if each.severity == "error"]

state = find(positions(rules, action="stoke"), lambda _: True)
request = find(requests(rules, state, action="stoke"), lambda _: True)
assert rules.load().Game.from_dict(state).resolve(request)["status"] == "done"

(odds,) = rules.odds(example="Two ships", show="barge's hits")
assert isinstance(odds, ruledsl.Odds) and (odds.show, odds.at, odds.mean) == ("barge's hits", None, 1)
assert odds.chances == {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}
assert not (odds.rounds or odds.refused or odds.endless or odds.remainder or odds.samples or odds.intervals)

try:
    ruledsl.compile_text('variant "V" of "b.rules"\nvalue a = 2', name="v.rules", files={"b.rules": "value a = 1"})
except ruledsl.CompileError as error:
    (found,) = error.diagnostics
assert isinstance(found, ruledsl.Diagnostic) and isinstance(found.related[0], ruledsl.Place)
assert (found.file, found.line, found.column, found.text, found.code) == ("v.rules", 2, 7, "a", "duplicate-name")
assert found.message and found.hint
