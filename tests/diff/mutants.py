"""Pairs of rulesets that differ by one edit: written for each construct, or made at random."""

import re
from functools import cache
from pathlib import Path

from attrs import frozen

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source

PRELUDE = """\
ruleset "G"
turn: dawn phase, dusk phase
sides: red, blue
lengths: inches, rounded to 0.5"
hexes: A1 to D4, even columns lower
kind tank:
  armour: 0..3 = 1
kind squad:
  side: side
  strength: 0..6 = 4
  score: whole number = 0
  status: fit < wounded < killed
  pinned: yes or no
  traits: any of veteran, spotter
  ride: optional tank
  position: point = (0", 0")
  place: hex = A1
  heading: direction = 0°
action act (a: squad, b: squad)
"""
_SQUADS = """\
sides: red, blue
kind squad:
  side: side
  score: whole number = 0
  {}
action act (a: squad, b: squad)
"""
_BASED = 'position: point\n  base: base = 1"'
_GROUNDS = {
    "on hexes": f"""\
hexes: A1 to C3, even columns lower
  ground: one of clear, woods = clear
  height: 0..2 = 0
hexsides:
  features: any of river, road
{_SQUADS.format("place: hex")}
way walk (a: squad, here: hex, next: hex):
  costs 1
  a's place = next
action move (a: squad, route: route by walk within 2):
  follow route
map "M":
  height = 1: B2""",
    "on areas": f"""\
areas: Ash, Elm, Oak
{_SQUADS.format("place: area")}
map "M":
  Elm borders Ash, Oak""",
    "on a table": f"""\
lengths: inches, rounded to 0.5"
table: 8" by 8"
{_SQUADS.format(_BASED)}
kind wood:
  outline: shape
map "M":
  zone corner: circle((0", 0"), 1")""",
    "on campaign": """\
sides: red, blue, green
hexes: A1 to B2, even columns lower
  woods: yes or no
kind squad:
  side: side
  score: whole number = 0
  place: hex
action act (a: squad, b: squad):
  b's score += 1
scenario "Dawn":
  red has squad called pickets at A1
  blue has squad at B2""",
    "on parade": """\
profile weapon:
  range: length = 0"
  attacks: 1.. = 1
  heavy: yes or no
  traits: any of slow, piercing (1..4)
profiles of weapon:
  |     | range | heavy | traits |
  | bow | 6"    |       | slow   |
  | axe |       | yes   |        |
kind model:
  skill: 1..6 = 4
  score: whole number = 0
  weapons: several weapons
  traits: any of fearless, tough (2..6)
action act (a: model, b: model)""",
    "on muster": """\
sides: red, blue
measure pt
enumeration weapon: bow, axe
abstract kind unit:
  side: side
abstract kind model:
  unit: unit
  weapons: several weapons
  shield: yes or no
  cost: pts
profiles of model:
  |        | weapons | cost   |
  | archer | bow     | 10 pts |
  | chief  | 2 axes  | 20 pts |
army list "Few":
  bowmen
army list "Many":
  bowmen with 6 archers
scenario "Dawn":
  red brings "Few"
unit type bowmen is a unit:
  2..6 archers""",
}
_BASE = """\
enumeration tool: axe, saw
table harm by tool
  | axe       | 1 |
  | otherwise | 2 |
action work (squad: squad, tool: tool):
  squad's score += harm(tool)
profiles of squad:
  |        | strength |
  | guards | 6        |
if a is pinned
"""
_SHORT = {
    "do": 'rule deed:\n  says "As agreed."\n  when act:\n    ',
    "if": 'rule ban:\n  says "As agreed."\n  forbid act if ',
    "score": 'rule tally:\n  says "As agreed."\n  when act -> a\'s score = ',
}


def _expanded(text):
    text = re.sub(
        r"^(do|if|score) (.*)",
        lambda found: _SHORT[found[1]] + found[2].replace("; ", "\n    "),
        text,
        flags=re.MULTILINE,
    )
    text = re.sub(r"\Aon .*", lambda found: f'ruleset "G"\n{_GROUNDS[found[0]]}', text)
    return text if re.match(r"ruleset|variant|house", text) else PRELUDE + text


_FILES = {
    "base.rules": _expanded(_BASE),
    "sight.rules": _expanded("on hexes\nfact sees (a: squad, b: squad): yes or no\nif sees(a, b)\n"),
    "campaign.rules": _expanded("on campaign\n"),
    "muster.rules": _expanded("on muster\n"),
    "wood.rules": 'ruleset "G"\nhexes: A1 to B2, even columns lower\n  woods: yes or no\nmap "Wood":\n  woods: A1\n',
    "fire.rules": 'part of "game.rules"\nrule heat:\n  forbid act\n',
    "ice.rules": 'part of "game.rules"\nrule heat:\n  forbid end turn\n',
}


@cache
def built(text):
    """The compiled ruleset, or None, and its diagnostics."""
    return compile_source(Source("game.rules", text), lambda path: Source(path, _FILES[Path(path).name]))


@frozen
class Mutant:
    sign: str
    construct: str
    old: str
    new: str


def _written(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    for sign, construct, body in re.findall(r"^@ (.) (.*)\n((?:[^@].*\n)*)", text, re.MULTILINE):
        versions = (re.sub("«([^¦]*)¦([^»]*)»", part, body) for part in (r"\1", r"\2"))
        yield Mutant(sign, construct, *map(_expanded, versions))


WRITTEN = list(_written("constructs.mutants"))
ON_BOARDS = list(_written("boards.mutants"))
OF_GAMES = [*_written("games.mutants"), *_written("forces.mutants")]

_ALIKE = [
    ["if", "unless"],
    ["and", "or"],
    ["is", "is not"],
    ["<", "<=", ">", ">="],
    ["+", "-", "*"],
    ["+=", "-=", "="],
    ["highest", "lowest"],
    ["some", "no", "every"],
    ["yes", "no"],
    ["up", "down"],
    ["least", "most"],
    ["turn", "phase", "game"],
    ["once", "twice"],
    ["starts", "ends"],
    ["forbid", "must"],
    ["here", "next"],
    ["reroll", "explode", "keep"],
]


def mutated(text, random):
    """`text` with one word changed or dropped, or one line dropped or moved. It may not compile."""
    lines = text.splitlines()
    at = random.choice([at for at, line in enumerate(lines) if at and line.strip() and "says " not in line])
    words = re.findall(r"\d+|[^\W\d]+|[<>+\-*=]+|.", lines[at])
    place = random.choice([place for place, word in enumerate(words) if word.strip()])
    word, way = words[place], random.randrange(10)
    if way == 0:
        del lines[at]
    elif way == 1:
        lines[at - 1 : at + 1] = lines[at], lines[at - 1]
    else:
        nearby = re.findall(r"[^\W\d]+", " ".join(lines[max(at - 3, 0) : at + 3]))
        others = [str(int(word) + step) for step in (1, -1)] if word.isdecimal() else [*nearby, ""]
        words[place] = random.choice([each for group in _ALIKE if word in group for each in group] or others)
        lines[at] = "".join(words)
    return "\n".join([*lines, ""])


def worded(text):
    """Each rule is printed in the same words, whatever it does."""
    return re.sub(r"^(rule .*:\n)(?!  says)", r'\1  says "As agreed."\n', text, flags=re.MULTILINE)
