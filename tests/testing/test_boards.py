"""`ruledsl test` on maps and tables: it finds planted faults, and prints examples that fail in the same way."""

import json
from random import Random

import pytest
from attrs import evolve
from hypothesis import given, settings, strategies

import ruledsl
from ruledsl.ir.program import lower
from ruledsl.python.loading import load
from ruledsl.python.module import source
from ruledsl.strategies import positions, requests
from ruledsl.testing.corpus import Corpus
from ruledsl.testing.examples import run_example
from ruledsl.testing.findings import finding_of
from ruledsl.testing.focus import focus_on
from ruledsl.testing.games import Search
from ruledsl.testing.moves import Tally
from ruledsl.testing.suite import run_tests
from tests.support import ROOT, compiled

COAST = """ruleset "Coast"
sides: red, blue
hexes: 0101 to 4030, even columns lower
  reef: yes or no
  mined: yes or no
hexsides:
  boom: yes or no
map "Open sea":
  reef: 0101
map "The strait":
  covers 2020 to 3028
  reef: 2524
  2121 named "Port Anne"
kind ship:
  side: side
  location: hex
  heading: side facing = 0°
  legs: 0..9 = 0
  lost: yes or no
way sail (ship: ship, here: hex, next: hex):
  ship's location = next
action move (ship: ship, route: route by sail within 3 hexes):
  follow route
rule reefs:
  forbid sail if next is reef
"""
REALM = """ruleset "Realm"
sides: red, blue
areas: Aldmark, Brenn, High Dun
borders:
  burnt: yes or no
map "Realm":
  Brenn borders Aldmark, High Dun
kind ship:
  side: side
  location: area
  lost: yes or no
way sail (ship: ship, here: area, next: area)
"""
TABLE = """ruleset "Bay"
lengths: inches, rounded to 0.1"
table: 48" by 36"
kind isle:
  outline: shape
  haunted: yes or no
kind ship:
  position: point
  base: base = 25 mm
  lost: yes or no
map "Bay":
  zone harbour: rectangle((40", 30"), (43", 33"))
  place skerry: isle with outline = circle((12", 20"), 1")
"""


def searched(harness, action, games):
    """The tally of some games around one action, up to the first fault."""
    tally, random = Tally(), Random(0)
    focus = focus_on(harness.ruleset, harness.ruleset.events[action])
    search = Search(harness, focus, Corpus(tally, random), lambda: None)
    for _ in range(games):
        if not tally.faults:
            search.play_game(random.randrange)
            search.vary(1)
    return tally


def on_move(test):
    return f"{COAST}rule wreck:\n  when sail if {test} -> ship lost\n"


def on_act(ground, parameters, body):
    return f"{ground}action act (ship: ship{parameters}):\n  {body}\n"


@pytest.mark.parametrize(
    ("rules", "parts"),
    [
        (on_move("next is Port Anne"), ['given map "The strait"']),
        (on_move("next is mined"), ["'s mined = yes"]),
        (on_move("hexside(here, next) is boom"), ["given hexside(", ")'s boom = yes"]),
        (f"{COAST}rule wreck:\n  when move if route's end is route's start -> ship lost\n", ["move(first ship, ("]),
        (on_act(COAST, ", aim: side facing", "if aim is 240° -> ship lost"), ["240°"]),
        (on_act(REALM, ", span: border", "if span is burnt -> ship lost"), ["act(first ship, border("]),
        (
            on_act(REALM, "", "red chooses route by sail(ship):\n    if route's end is High Dun -> ship lost"),
            ["High Dun"],
        ),
        (
            on_act(REALM, "", "red chooses border:\n    if High Dun is in border's areas -> ship lost"),
            ["answering border("],
        ),
        (on_act(TABLE, "", "if ship is inside harbour -> ship lost"), ["position = (4"]),
        (on_act(TABLE, "", "if some isle that is haunted where ship overlaps isle -> ship lost"), ["haunted = yes"]),
        (on_act(TABLE, ", net: shape", "if ship is inside net -> ship lost"), ["circle("]),
        (on_act(TABLE, "", "if not (ship is inside circle(ship's position, 0.6\")) -> ship lost"), ["base = "]),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else "",
)
def test_a_fault_is_found_and_its_example_fails_alike(rules, parts):
    action = "act" if "action act" in rules else "move"
    made = compiled(f"{rules}always afloat:\n  after {action}:\n    ship is not lost or before(ship is lost)\n")
    (fault,) = searched(made.harness, action, 80).faults.values()
    example = finding_of(made.harness, fault, made.ruleset.places[action]).example
    assert all(part in example for part in parts) and len(example.splitlines()) <= 7, example
    (run,) = compiled(f"{made.source.text}{example}\n").runs.values()
    assert run.failure.code == "broken-property"


SUPPLY = f"""{COAST}way signal (ship: ship, here: hex, next: hex)
value in touch (ship: ship) = some route by signal(ship) within 2 hexes to Port Anne
rule jamming:
  forbid signal if some ship called foe within 0 hexes of next and whose side is not ship's side
rule relays overrides jamming:
  cancel if next is mined
rule fading:
  cost of signal += 1 hex if here is reef
rule shallows:
  stop sail if some hex in neighbours(next) is reef
rule never banned:
  forbid sail if distance(here, next) > 1 hex
rule never stopped:
  stop sail if next is reef
rule never dearer:
  cost of sail += 1 hex if next is here
action report (ship: ship):
  if not in touch(ship) -> ship lost
"""


def test_rules_that_only_shape_a_search_have_fired_and_dead_ones_have_not():
    made = compiled(
        f"""{SUPPLY}example "Quiet":
  given map "The strait"
  given one: ship with side = red, location = 2523
  given foe: ship with side = blue, location = 2122
  given other foe: ship with side = blue, location = 2221
  given 2221's mined = yes
  given 2120's reef = yes
  do move(one, 2522)
  do report(one)
"""
    )
    verdict = run_tests(made.harness, made.ruleset.places["move"], 0, 0)
    assert not verdict.findings and verdict.never_fired == ("never banned", "never stopped", "never dearer")
    fired = searched(made.harness, "report", 25).fired
    assert {"signal", "jamming"} <= fired and not any(rule.startswith("never") for rule in fired)


TOW = f"""{COAST}action lay (place: hex):
  place reef
example "A tow":
  given tug: ship with side = red, location = 0505
  given 0909's mined = yes
  do move(tug, 0507)
  do lay(0506)
  do move(tug, 0505)
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("if slot not in reads}", "if slot not in reads or '<pieces>' not in reads}", "a move that is refused"),
        ("for label, site in original._changed.items()}", "for label, site in ()}", "A copy of a game"),
        ("map(_Route, ends,", "map(_Route, ends[:1],", "`legal` left out"),
        (
            "self._search(way, start, budget, arguments)\n        ends",
            "self._search(way, start, 5, arguments)\n        ends",
            "`check` does not",
        ),
        ("self._view_of_map()}", "self._view_of_map(), 'n': len(self._trail)}", "another view"),
        ("value.spaces) or value.end", "value.spaces[:1]) or value.end", "A log did not replay"),
    ],
)
def test_a_fault_in_the_resolver_breaks_a_law(old, new, message):
    made = compiled(TOW)
    text = source(lower(made.ruleset, made.phrases), [])
    assert text.count(old) == 1 and not made.runs["A tow"].failure
    failure = run_example(evolve(made.harness, module=load(text.replace(old, new))), made.ruleset.examples[0]).failure
    assert failure.code == "broken-law" and message in failure.message


@pytest.mark.parametrize("name", ["checkers", "realm", "valley", "well"])
def test_the_public_strategies_give_plain_data_that_a_resolver_takes(name):
    rules, seen = ruledsl.compile_file(ROOT / "tests" / "boards" / "data" / f"{name}.rules"), set()

    @settings(max_examples=15, deadline=None, derandomize=True, database=None)
    @given(positions(rules), strategies.data())
    def play(state, data):
        game = rules.load().Game.from_dict(json.loads(json.dumps(state)))
        request = json.loads(json.dumps(data.draw(requests(rules, state))))
        seen.add(game.resolve(request)["status"])

    play()
    assert "done" in seen and seen <= {"done", "refused"}
