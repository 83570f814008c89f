"""Writes a game on a table: shapes, bases, and what measures or moves between them."""

from tests.oracle.writer.patterns import Patterns, listed

_FRAME = """\
ruleset "Generated"
sides: red, blue
lengths: inches, rounded to {step}
table: 6" by 5"
kind scenery:
  outline: shape
  cover: yes or no
kind marker:
  position: point
kind model:
  side: side
  position: point
  base: base = {base}
  facing: direction = 0°
  record: number = 0
kind chariot is a model:
  base = (1", 2")"""

_TESTS = """
{shape} is inside {shape}
{shape} is inside {area}
{shape} overlaps {shape}
{model} overlaps {shape}
{model} is in contact with {shape}
line({point}, {point}) crosses {shape}
{model} is within {length} of {shape}
gap({shape}, {shape}) {order} {length}
gap({model}, {shape}) {order} gap({model}, {shape})
gap({model}, {shape}) {order} distance({point}, {point})
length inside(line({point}, {point}), {shape}) {order} {length}
angle between({model}'s facing, bearing({point}, {point})) {order} 45°
(some {selection})
"""
_SELECTIONS = """
model called other within {length} of {point}
model called other within {length} of {shape} and whose side is not {model}'s side
model called other that is in contact with {model}
model called other where other overlaps {shape}
model called other where distance(other, {point}) <= {length}
model called other that is not {model} with lowest gap(other, {shape area=tabletop})
marker called other within {length} of {shape}
scenery called other within {length} of {model}
scenery called other that is cover where line({point}, {point}) crosses other
"""
_STEPS = """
{model}'s position = towards({model}, {shape area=tabletop}, {length})
{model}'s position = away from({model}, {shape area=tabletop}, {length})
actor's position = towards(actor, target, gap(actor, target))
actor's position = onwards(actor, actor's facing, {length})
actor's position = towards(actor, {shape area=tabletop}, distance(actor, {point}))
{model}'s position = {point}{lasting}
{model}'s base = {base}{lasting}
{model}'s facing += 90°{lasting}
if bearing(actor, goal) is not none -> actor's facing = bearing(actor, goal)
feature's outline = {figure}{lasting}
create marker with position = {point}
for each model called other within {length} of {point}:
  other's position = away from(other, {point}, 1")
{model}'s record += {measure} / 1"
{model}'s record += count(every {selection})
if {test} -> {model}'s record += 100
"""

_PATTERNS = {
    "test": listed(_TESTS),
    "selection": listed(_SELECTIONS),
    "deed": listed(_STEPS),
    "measure": ["(gap({shape}, {shape}) + 0)", "(length inside(line({point}, {point}), {shape}) + 0)"],
    "shape": ["{model}", "{model}", "{thing}", "{thing}", "{point}", "{figure}", "{area}", "{rim} edge"],
    "figure": ["circle({point}, {length})", "rectangle({point}, {point})", "line({point}, {point})", "{fixed}"],
    "area": ["tabletop", "home ground", "{fixed}"],
    "fixed": [
        *("circle({corner}, {length})", 'rectangle((1", 1"), (4", 3"))', 'polygon((0", 0"), (6", 0"), (0", 3"))'),
        'polygon((1", 1"), (1", 5"), (3", 5"), (3", 3"), (5", 3"), (5", 1"))',
    ],
    "point": ["{model}'s position", "{model}'s position", "{spot}", "{corner}"],
    "corner": ["({coordinate}, {coordinate})"],
    "coordinate": ['0"', '1"', '2"', '3"', '4"', '2.5"'],
    "length": ['1"', '2"', '0.5"', '2.5"', "25 mm", '5"'],
    "base": ["25 mm", '1"', '2"', '(2", 1")', "(40 mm, 20 mm)"],
    "rim": ["north", "east", "south", "west"],
    "order": ["<", "<=", ">", ">=", "is"],
    "lasting": ["", "", " for this turn"],
    "step": ['0.1"', '0.5"', "1 mm"],
}
_ARGUMENTS = "(actor: model, target: model, feature: scenery, goal: point)"
_NAMES = {"model": ["actor", "actor", "target"], "thing": ["feature"], "spot": ["goal"]}


class TableRules(Patterns):
    def __init__(self, random):
        super().__init__(random, _PATTERNS)

    def write(self):
        self.declare(_FRAME)
        zone, copse = "zone home ground: {fixed}", "place copse: scenery with outline = {fixed}, cover = yes"
        self.declare('map "Map 0"', zone, *[copse] * self.chance(0.5))
        self.declare('map "Map 1"', 'size 4" by 7"', *[zone] * self.chance(0.5))
        terms = [
            *listed(_TESTS),
            *["every {selection}"] * 4,
            "{measure}",
            "{figure}",
            "{fixed}",
            "bearing({point}, {point})",
        ]
        for number, term in enumerate(terms):
            self.declare(f"value probe {chr(97 + number)}x {_ARGUMENTS} = {term}", **_NAMES)
        for name in ("charge", "shell", "flee"):
            self.declare(f"action {name} {_ARGUMENTS}", *["{deed}"] * 4, **_NAMES)
            if self.chance(0.5):
                self.family(f"forbid {name} if {{test}} and {{test}}", ["cancel if {test}"], **_NAMES)
