"""A small game to edit, and ways to compare it with the edit."""

from functools import cache

from attrs import evolve

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare
from ruledsl.testing.examples import run_example
from tests.support import compiled

GAME = """\
ruleset "Ships"
chapter "Ships"
kind ship:
  hull: 0..6 = 4
  position: point
  on fire: yes or no
  flags: any of veteran, armoured
value gun range = 4"
value armour (target: ship) = 0
fact clear line (firer: ship, target: ship): yes or no

chapter "Guns"
action fire (firer: ship, aim: point):
  once per turn for firer
rule long shot:
  forbid fire if distance(firer, aim) > gun range
action ram (attacker: ship, target: ship):
  roll score = d6
  impact(target, damage(score - armour(target), target's hull))
table damage by score, hull: 0..3
  |     | ..2 | 3.. |
  | ..3 | 0   | 0   |
  | 4   | 1   | 1   |
  | 5.. | 3   | 2   |
event impact (victim: ship, amount: 0..3):
  victim's hull -= amount
rule plating:
  armour += 1 if target is armoured
rule fog:
  forbid ram unless clear line(attacker, target)
rule old hands overrides fog:
  allow ram if attacker is veteran

chapter "Fires"
action ignite (target: ship):
  target on fire for 2 turns
"""

_compiled = cache(compiled)


def edited(source, *edits):
    for before, after in edits:
        assert before in source
        source = source.replace(before, after)
    return source


def diff(old, new, tries=300):
    """The comparison as plain data, with its actions by name."""
    data = report.as_data(compare(_compiled(old).ruleset, _compiled(new).ruleset, tries))
    return data | {"actions": {each["action"]: each for each in data["actions"]}}


def after(*edits, source=GAME, tries=300):
    return diff(source, edited(source, *edits), tries)


def verdicts(found):
    """Those of the actions that are not proved the same."""
    return {name: each["verdict"] for name, each in found["actions"].items() if each["verdict"] != "proved"}


def only(found, action):
    (difference,) = found["actions"][action]["differences"]
    return difference


def deeds(difference):
    return [line.strip() for line in difference["now"]["example"].splitlines() if line.startswith("  do ")]


def passes(source, example):
    made = compiled(f"{source}\n{example}\n")
    return not run_example(evolve(made.harness, checks=()), made.ruleset.examples[-1]).failure
