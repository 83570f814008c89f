"""Writes a game on a board: its ways, the rules of their steps, and what uses their routes or changes the ground."""

from tests.oracle.writer.board_terms import BOARD, GRID
from tests.oracle.writer.maps import Maps
from tests.oracle.writer.patterns import Patterns, listed
from tests.oracle.writer.steps import block

_FRAME = """\
ruleset "Generated"
turn: march phase, battle phase
sides: red, blue
measure MP
{head}
  ground: one of clear, woods, marsh, town = clear
  height: 0..3 = 0
  holder: optional side
  mined: yes or no
  smoke: yes or no, reset each {period}
  toll: 0..3 = 1, reset each {period}
  works: any of wire, trench
  keeper: optional unit
  garrison = every unit whose location is this
  crowded = count(garrison) > 1
{edge}s:
  features: any of river, road
  wear: 0..3 = 0, reset each {period}
  sentry: optional unit
  sound = wear < 2
abstract kind unit:
  side: side
  location: {space}
  aim: optional {space}
  rival: optional unit
  strength: 0..3 = 1
  allowance: 0..5 MP = 3 MP
  pinned: yes or no
  facing: {facing} = {north}
  trail: number = 0
kind scout is a unit
kind tank is a unit
kind depot:
  side: side
  site: optional {space}
table going by ground
  | clear | 1 MP   |
  | woods | 2 MP   |
  | marsh | 1.5 MP |
  | town  | 0 MP   |
event note (scribe: unit, amount: number):
  let sum = scribe's trail * 3 + amount
  scribe's trail = sum - (sum rounded down to 1009)"""

# The first arguments of a way, the names that they give to its rules, and how a route by it gives them.
_MOVERS = (
    *[("mover: unit, ", {"unit": ["mover"]}, "({unit})")] * 4,
    ("", {}, ""),
    ("party: side, ", {"team": ["party"]}, "({team})"),
    ("mover: unit, threat: {space}, ", {"unit": ["mover"], "somewhere": ["threat"]}, "({unit}, {place})"),
    (
        "mover: unit, haste: 0..2, ",
        {"unit": ["mover"], "whole": ["haste"], "mover": ["haste > 0"]},
        "({unit}, {whole})",
    ),
    ("mover: unit, other one: unit, ", {"unit": ["mover", "other one"]}, "({unit}, {unit})"),
)
_GOALS = [
    *("{somewhere}", "{region}", "{region}", "a {space} that is {state}", "a {space} whose holder is {team}"),
    *("a depot whose side is {team}", "a unit called friend {filter}"),
    *("a {space} called goal where {simple place=goal}", "a {space} called goal in {region} that is not {state}"),
]
_ROUTE_TESTS = [
    *["(some {course} to {goal})"] * 3,
    "(no {course} to {goal})",
    "(some {named course} where {of route})",
    "(some {named course} to {region} where {of route})",
    "count(every {course}) > 3",
]
_ROUTE_STEPS = """
for each {named course}:
  {noting}
for each {named course} to {region}:
  {noting}
{team} chooses {named course} with {extreme} cost where {of route}:
  {travel}
otherwise -> {unit} pinned
{team} chooses {named course}:
  {travel}
draw {named course} where {of route}:
  {travel}
if {route test} -> note({unit}, 1)
"""
_NOTING = """\
note({unit}, path's cost / {one} + code(path's start) + count(path's {edge}s))
for each {space} called entered in path's {spaces} -> note({unit}, code(entered))"""
_FOLLOWING = [
    *["follow path"] * 3,
    *("{change}\nfollow path", "simultaneously:\n  follow path", "follow path\nfollow path", "{way} on({unit}, path)"),
]
_JUMPING = ["{unit}'s location = path's end", "(path's {spaces}) {mark}", "(path's {edge}s)'s wear += 1"]
_OF_ROUTE = [
    "path's cost {order} 2 * {one}",
    "count(path's {spaces}) {order} 2",
    "path's end is {state}",
    "path's end is crowded",
    "(some {space} called entered in path's {spaces} that is {state})",
    "(some {edge} called passed in path's {edge}s that is {feature})",
]


class BoardRules(Patterns):
    def __init__(self, random, layout):
        self.maps = Maps(random, layout)
        self.is_grid = layout != "areas"
        grid = GRID if self.is_grid else {}
        patterns = {key: BOARD.get(key, []) + grid.get(key, []) for key in BOARD | grid}
        super().__init__(random, patterns | self.maps.words | {"label": self.maps.shared, "lookup": [], "goal": _GOALS})

    def write(self):
        self._frame()
        for name in ("contested", "open ground")[: self.random.randint(1, 2)]:
            self._lookup(name)
        for name, action in (("march", "move"), ("slip", "sneak"))[: self.random.randint(1, 2)]:
            routes = self._way(name)
            self._values(name, routes)
            self._actions(name, action, routes)
        for name in ("dig", "shell"):
            names = {"unit": ["actor", "target"], "place": ["focus", "actor's location"], "link": ["seam"]}
            head = f"action {name} (actor: unit, target: unit, focus: {{space}}, seam: {{edge}})"
            self.declare(head, *["{deed}"] * 4, **names)
        self._geometry()

    def _frame(self):
        side, corner = {"flat": ("0°", "30°"), "pointed": ("30°", "0°")}.get(self.maps.layout, ("0°", "45°"))
        facings = [("side facing", side), ("corner facing", corner), ("side or corner facing", side)]
        self.facing, north = self.pick(facings) if self.is_grid else ("direction", "0°")
        self.declare(_FRAME, head=[self.maps.head], facing=[self.facing], north=[north])
        # At the start of a test, a bare `0402` would be read as a number.
        self.lines.append(f"value fixed (there: {self.maps.words['space'][0]}) = there")
        rows = [f"| {label} | {number} |" for number, label in enumerate(self.maps.labels)]
        self.declare("table code by {space}: whole number", *rows)
        for number in range(self.random.randint(1, 3)):
            self.lines += block(f'map "Map {number}"', self.maps.lines(number))

    def _lookup(self, name):
        """A value that the rules of ways then use."""
        names = {"place": ["there"], "unit": ["whom"]}
        self.declare(f"value {name} (there: {{space}}, whom: unit) = {self.pick(('{pieces}', '{test}'))}", **names)
        if self.chance(0.3):
            self.rule(f"{name} = {self.pick(('yes', 'no'))} if {{simple}}", **names)
        self.patterns["lookup"] = [*self.patterns["lookup"], f"{name}({{place}}, {{unit}})"]

    def _way(self, way):
        """Gives the patterns for its routes."""
        leading, own, given = self.pick(_MOVERS)
        names = {key: [*self.patterns.get(key, ()), *value * 3] for key, value in own.items()}
        names |= {"place": ["next", "next", "here"], "link": ["{edge}(here, next)", "{edge}(next, here)"]}
        is_priced, is_followed = self.chance(0.75), self.chance(0.7)
        one = "1 MP" if is_priced else "1 {space}"
        body = ["costs {price}"] * is_priced
        if is_followed:
            body += ["mover's location = next"] * ("unit" in own) + ["{deed}"] * self.chance(0.4)
            body += [f"if {{simple}} or next is not clear -> stop {way}"] * self.chance(0.4)
        self.declare(f"way {way} ({leading}here: {{space}}, next: {{space}})", *body, **names)
        self._step_rules(way, names if is_priced else names | {"price": [one, f"{one} / 2", f"{one} * {{whole}}"]})
        if is_followed:
            self.declare(f"event {way} on (walker: unit, path: route by {way})", "follow path", "note(walker, 1)")
        if is_followed and self.chance(0.6):
            self.rule(f"when {way} if {{simple}}:\n  {{deed}}" + f"\n  stop {way}" * self.chance(0.5), **names)
        budgets = [
            "",
            f" within 2 * {one}",
            f" within 3 * {one}",
            f" within 4 * {one} / 3",
            f" within {one} * {{whole}}",
        ]
        budgets += [" within {unit}'s allowance"] * 3 * is_priced
        budgets += [f" within {one} * ({{whole}} - 1)"]
        starts = [*["{unit}"] * 6, "{place}", "{place}", "{somewhere}", "{unit}'s aim"]
        return {
            "by": [f"by {way}{given} from {start}{budget}" for start in starts for budget in budgets],
            "course": ["route {by}"],
            "named course": ["route called path {by}"],
            "one": [one],
            "noting": [_NOTING],
            "travel": [f"{{noting}}\n{each}" for each in (_FOLLOWING if is_followed else _JUMPING)],
            "way": [way],
            "of route": _OF_ROUTE,
            "route test": _ROUTE_TESTS,
            "extreme": ["lowest", "highest"],
        }

    def _step_rules(self, way, names):
        cancel, allow = "cancel if {simple}", f"allow {way} if {{simple}}"
        for _ in range(self.pick((0, 1, 1, 2))):
            self.family(f"forbid {way} if {self.pick(('{test}', '{simple} and {simple}'))}", [cancel, allow], **names)
        if self.chance(0.3):
            ban = f"forbid {way} for each unit called guard within {{reach}} of {{place}} and {{filter}}"
            name = self.rule(ban + self.pick(("", " if {about other=guard}")), **names)
            if self.chance(0.6):
                self.rule(self.pick(("cancel", f"allow {way}")) + " if {about other=guard}", [name], **names)
        for _ in range(self.pick((0, 1, 1, 2))):
            self.family(f"stop {way} if {self.pick(('{test}', '{pieces}', '{link} is {feature}'))}", [cancel], **names)
        changes = [
            "= {price}",
            "+= {price}",
            "+= {price}",
            "-= {price}",
            "*= 0.5",
            "at most {price}",
            "at least {price}",
        ]
        for change in self.random.sample(changes, self.random.randint(0, 3)):
            self.family(f"cost of {way} {change} if {{simple}}", [cancel], **names)

    def _values(self, way, routes):
        names = routes | {"unit": ["whom"], "place": ["there"]}
        reach = "count(every {named course} where path's cost <= 2 * {one}) + 100 * count(every {course})"
        for name, term in (("reach", reach), ("supply", "{route test}"), ("escape", "(some {course} to {goal})")):
            self.declare(f"value {way} {name} (whom: unit, there: {{space}}) = {term}", **names)
        if self.chance(0.15):  # the next way's steps may depend on routes by this one
            self.patterns["lookup"] = [*self.patterns["lookup"], f"{way} supply({{unit}}, {{place}})"]

    def _actions(self, way, action, routes):
        names = routes | {"unit": ["actor"], "place": ["actor's location", "fixed({label})"]}
        limits = ["once per {period} for actor"] * self.chance(0.15) + ["during march phase"] * self.chance(0.1)
        self.declare(f"action {action} (actor: unit, path: route {{by}})", *limits, "{travel}", **names)
        if self.chance(0.3):
            self.rule(f"forbid {action} if {{simple}} and {{simple}}", **names)
        if self.chance(0.5):
            self.family(f"forbid {action} if {{of route}} and {{simple}}", ["cancel if {of route}"], **names)
        if self.chance(0.15):
            self.rule(f"must {action} if actor is pinned and {{of route}}", **names)
        first, second = self.random.sample(listed(_ROUTE_STEPS), 2)
        head = f"action {way} survey (actor: unit, focus: {{space}})"
        self.declare(head, first, "{change}", second, **names | {"place": ["focus", "actor's location"]})
        if self.chance(0.3):
            ending = "when {period} ends:\n  for each unit called each one:\n    each one's pinned = {route test}"
            self.rule(ending, **routes | {"unit": ["each one"], "place": ["fixed({label})"]})

    def _geometry(self):
        terms = ["{edge}(first, second)", "{edge}(first, second)'s {spaces}", "neighbours(first)", "{region}", "Corvel"]
        terms += ["distance(first, second)", "every {edge} that is {feature}", "every {space} within {reach} of first"]
        if self.is_grid:
            terms += [f"{{spaces}} {each}(first, second)" for each in dict.fromkeys(GRID["line"])]
            terms += [f"{{edge}}s {each}(first, second)" for each in GRID["crossing"]]
            terms += ["bearing(first, second)", "neighbour(first, {heading})", "first's row * 100 + second's column"]
            self.declare(f"action wheel (actor: unit, round: {self.facing})", "actor's facing = round")
        for number, term in enumerate(self.random.sample(terms, min(len(terms), 12))):
            self.declare(f"value probe {chr(97 + number)}x (first: {{space}}, second: {{space}}) = {term}")
