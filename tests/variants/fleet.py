"""A small base, and a way to lay variants over it in memory."""

from textwrap import dedent

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source
from ruledsl.prose.plan.numbering import plan

BASE = """\
ruleset "Fleet"

chapter "Ships"
turn: dawn, night
sides: red, blue
enumeration shot: ball, chain, grape
kind ship:
  hull: 0..9 = 4
  state: sound < sunk
  flags: any of pennant, ensign
  worth = hull * 2
kind raider is a ship
kind fort:
  flags: any of pennant, ensign
profiles of ship:
  |       | hull |
  | brig  | 3    |
  | sloop | 2    |
value speed = 4

chapter "Guns"
table harm by shot, range:
  |             | 1..2 | 5..6 | otherwise |
  | ball, chain | 3    | 1    | 0         |
  | otherwise   | 2    | 0    | 0         |
table luck by score:
  | 1 | 10 |
  | 2 | 20 |
event splash (ship: ship)
action fire (ship: ship):
  ship's hull -= 1
rule wrecks:
  forbid fire if ship is sunk
example "A shot":
  given prize: ship
  do fire(prize)
  expect prize's hull is 3

chapter "Weather"
rule calm:
  speed -= 1
"""


def attempt(**variants):
    """Each variant is its changes, or its bases' names and then its changes. The last is compiled."""
    files = {"base.rules": BASE}
    for name, written in variants.items():
        *bases, text = ("base", written) if isinstance(written, str) else written
        paths = ", ".join(f'"{base}.rules"' for base in bases)
        files[f"{name}.rules"] = f'variant "{name}" of {paths}\n{dedent(text)}\n'
    path, text = list(files.items())[-1]
    return compile_source(Source(path, text), lambda path: Source(path, files[path]))


def built(**variants):
    made, diagnostics = attempt(**variants)
    assert not diagnostics, [(each.message, each.span.text) for each in diagnostics]
    return made


def holds(*conditions, given="", **variants):
    """Plays the conditions on the resolver of the last variant."""
    name, last = list(variants.items())[-1]
    *bases, text = ("base", last) if isinstance(last, str) else last
    steps = [*given.splitlines(), *(f"expect {each}" for each in conditions)]
    example = 'example "Probe":\n' + "".join(f"  {step}\n" for step in steps)
    failure = built(**variants | {name: (*bases, f"{dedent(text)}\n{example}")}).runs["Probe"].failure
    assert not failure, (failure.span.text, failure.hint)
    return True


def numbers(made):
    """The printed number of every entry that has a name, in printed order."""
    entries = (pair for division in plan(made.ruleset).divisions for pair in division.entries)
    return {entry.name: given for given, entry in entries if hasattr(entry, "name")}
