"""Writes a whole game: a sequence of play, what happens at its moments, actions that end its stages, and scenarios.

Rules `note` what they see in a ledger, whose trail then differs if anything is seen otherwise or in another order.
"""

from tests.oracle.writer.game_terms import GAME
from tests.oracle.writer.patterns import Patterns
from tests.oracle.writer.sequences import Sequence
from tests.oracle.writer.steps import block

_FRAME = """\
ruleset "Generated"
sides: {sides}
{sequence}
measure ton, with fractions
enumeration steadiness: steady < shaken < broken
hexes: A1 to B2, even columns lower
die omen die: skull, skull, shield, blank
profile weapon:
  attacks: 1.. = 1
  damage: 0.. = 1
  heavy: yes or no
  qualities: any of slow, piercing (1..4)
  reach = attacks * 2 + 1
profiles of weapon:
  |       | attacks | damage | heavy | qualities          |
  | bow   |         |        |       | slow               |
  | axe   | 2       | d3     | yes   | piercing (1)       |
  | lance | 3+      | d4 + 1 |       | slow, piercing (3) |
kind ledger:
  trail: number = 0
  beats: whole number = 0
kind army:
  side: side
  ahead: yes or no
  supply: 0.0..4.0 tons = 2.5 tons, reset each {period}
abstract kind unit:
  army: army
  location: optional hex
  strength: 0..6 = 3
  effort: 0..9 = 0, reset each {period}
  morale: whole number = 0
  ready: yes or no = yes, reset each {period}
  weapons: several weapons
  traits: any of brave, tough (2..6)
profiles of unit:
  |        | strength | weapons     | traits           |
  | archer | 2        | bow         |                  |
  | knight | 4+       | 2 axes, bow | brave, tough (3) |
kind envoy:
  patron: army
  side = {allegiance}
ordered kind card:
  holder: optional side
  rank: 0..5 = 1
fact sees (viewer: unit): yes or no
value deck = every card whose holder is none
value beat = highest((every ledger)'s beats)
value strain = total(unit's effort + unit's morale for each unit) + count(every unit that is ready)
value leader = first(every army that is ahead)'s side
value code (party: side) = 1
value clock code = turn number
event note (amount: number):
  for each ledger:
    let sum = ledger's trail * 3 + amount
    ledger's trail = sum - (sum rounded down to 1009)"""

_LIMITS = ["{times} per {period}{holder}"] * 4 + ["{times} every 2 {periods}{holder}", "twice per game{holder}"]
_ACTORS = (
    *[("actor: unit", {"unit": ["actor"], "holder": [" for actor", " for actor's army"]})] * 2,
    ("band: several units", {"band": ["band"], "holder": [" for each of band"] * 4}),
    ("actor: unit, band: several units", {"unit": ["actor"], "band": ["band"], "holder": [" for each of band"]}),
    ("actor: side", {"holder": [" for actor"], "chooser": ["actor"]}),
    *[(f"actor: {kind}", {"holder": [" for actor"]}) for kind in ("card", "envoy", "ledger")],
)


class GameRules(Patterns):
    def __init__(self, random):
        self.sides = ["red", "blue", "green"][: random.choice((2, 3))]
        self.casts = {title: self._cast(random) for title in ("Dawn", "Dusk")[: random.choice((0, 1, 1, 2))]}
        self.sequence = sequence = Sequence(random, any(each is not self.sides for each in self.casts.values()))
        own = {
            "side": self.sides,
            "phase": sequence.phases,
            "period": sequence.periods,
            "periods": [each if each.endswith("s") else f"{each}s" for each in sequence.counted],
            "times": ["once", "once", "twice"],
            "lead": GAME["lead"] + ["opponent(active side)", "opponent(leader)"] * (len(self.sides) == 2),
        }
        super().__init__(random, GAME | own)
        self.moments = {}  # the rules that react to each

    def _cast(self, random):
        return random.sample(self.sides, 2) if len(self.sides) > 2 and random.random() < 0.6 else self.sides

    def write(self):
        allegiances = ["patron's side", "leader", "{side}"]
        sequence = "\n".join(self.sequence.lines)
        self.declare(_FRAME, sides=[", ".join(self.sides)], sequence=[sequence], allegiance=allegiances)
        for number, side in enumerate(self.sides, 2):
            self.rule(f"code = {number} if party is {side}\nclock code += {10 * number} if active side is {side}")
        self.rule("\n".join(f"clock code += {n}00 if current phase is {p}" for n, p in enumerate(self.sequence.phases)))
        self.rule("reach += 1 if weapon is heavy and {state}".replace("reach", "weapon's reach"))
        self._events()
        self._reaction()
        for name in ("strike", "gather", "signal", "regroup")[: self.random.randint(3, 4)]:
            self._action(name)
        if self.chance(0.25):
            ended = "phase" if self.sequence.varies else self.pick(("phase", "turn"))
            self.rule(f"forbid end {ended} if {{state}} and {{state}} and {{test}}")
        self._moments()
        for title, sides in self.casts.items():
            self._scenario(title, sides)

    def _events(self):
        names = {"unit": ["doer"]}
        gives = self.pick(("0..6", "-2..4 = 1", "2..9", "whole number"))
        tallies = ["losses {operator} {whole}", "if {test} -> losses {operator} {small}", "{change}", "note(losses)"]
        self.declare("event volley (doer: unit)", f"gives losses: {gives}", *self.random.sample(tallies, 4), **names)
        self.rule("when volley if {test} -> {change}", **names)
        body = "gives success: yes or no", "let harm = volley(doer)", "success = harm > {small}"
        self.declare("event trial (doer: unit)", *body, **names)
        body = "gives mood: steadiness", "if {test} -> mood = shaken", "if {test} -> mood = broken"
        self.declare("event nerve (doer: unit)", *body, **names)
        self.patterns["giver"] = ["volley({unit})"]

    def _terms(self, names):
        stages = [*self.sequence.phases, *self.sequence.groups]
        terms = [f"during {', '.join(self.random.sample(stages, (len(stages) + 1) // 2))}"] * self.chance(0.2)
        terms += [self.pick(_LIMITS) for _ in range(self.pick((0, 1, 1, 2)))]
        return terms + ["costs {load} from actor's army's supply"] * ("unit" in names and self.chance(0.3))

    def _reaction(self):
        names = {"unit": ["actor"], "holder": ["", " for actor"]}
        ending = ["end {period}"] * self.chance(0.2)
        self.declare("action riposte (actor: unit)", *self._terms(names), "{change}", *ending, **names)
        if self.chance(0.5):
            self.family("forbid riposte if {test} and {test}", ["allow riposte if {test}"], **names)
        names = {"band": ["band"], "holder": [" for each of band"]}
        self.declare("action rush (band: several units)", self.pick(_LIMITS), "{change}", **names)
        self.patterns["offer"] = [
            "{chooser} may react with riposte({unit})",
            "for each unit called watcher that is {flag} -> watcher may react with riposte(watcher)",
        ]

    def _action(self, name):
        parameters, names = self.pick(_ACTORS)
        names = names | {"holder": [*names["holder"], ""]}
        steps = ["{step}"] * self.random.randint(2, 4) + ["end {period}"] * self.chance(0.3)
        self.random.shuffle(steps)
        self.declare(f"action {name} ({parameters})", *self._terms(names), *steps, **names)
        if self.chance(0.3):
            self.family(f"forbid {name} if {{test}} and {{test}}", [f"allow {name} if {{test}}"], **names)
        if self.chance(0.4) and self.sequence.is_written:
            self.rule(f"allow {name} if {{test}}", ["sequence of play"], **names)
        if self.chance(0.25) and "band" not in names:
            self.rule(f"must {name} if {{test}} and {{test}} and {{state}}", **names)
        if self.chance(0.2):
            self.rule(f"when {name} if {{test}}:\n  {{step}}", **names)
        if self.chance(0.15):
            ban = "forbid any action by unit if {test} and unit is {flag}"
            self.family(ban, ["allow any action by unit if unit is {flag}"], unit=["unit"])
        if self.chance(0.08) and self.sequence.is_written:
            self.rule("allow any action by unit if unit is {flag}", ["sequence of play"])

    def _react(self, moment, *steps):
        earlier = self.moments.setdefault(moment, [])
        head = f"when {moment}" + f" after {', '.join(earlier)}" * bool(earlier)
        return block(head + " if {state}" * self.chance(0.15 + 0.3 * bool(earlier)), steps)

    def _moments(self):
        self.moments["phase ends"] = [self.rule("when phase ends -> (every ledger)'s beats += 1")]
        periods = dict.fromkeys(self.sequence.periods)
        for number, moment in enumerate(f"{period} {edge}" for period in periods for edge in ("starts", "ends")):
            if self.chance(0.5):
                steps = [
                    f"note({number} + strain + clock code)",
                    *[self.pick(("{step}", "{change}"))] * self.chance(0.4),
                ]
                steps += ["if {state} -> end {period}"] * self.chance(0.12)
                steps += ["if {state} and {state} and turn number > 1 -> {side} wins"] * self.chance(0.05)
                rule = self.rule("\n".join(self._react(moment, *steps)))
                self.moments[moment].append(rule)

    def _scenario(self, title, sides):
        lines = [f"sides: {', '.join(sides)}"] * (sides is not self.sides)
        length = self.pick((1, 2, 2, 3))
        lines += [f"lasts {length} turns"] * self.chance(0.7)
        for side in sides:
            lines += [
                f"{side} has army called {side} host, {{small}} archers, envoy",
                f"{side} has knight at B2{{settings}}",
            ]
        lines += ["place ledger, 2 cards, card with rank = 3", f"{sides[0]} has card with rank = 4"]
        for _ in range(self.random.randint(0, 2)):
            arrivals = f"{self.pick(sides)} gains {self.pick(('2 archers at A2', 'knight{settings}'))}", "place card"
            lines.append(f"on turn {self.random.randint(1, length)} {self.pick(arrivals)}")
        lines += ["replace fact sees = viewer's {level} {order} {small} or {state}"] * self.chance(0.6)
        rules = [
            self._react("game starts", "note(clock code)", "{cards}", "{step}", "draw army -> army ahead"),
            self._react("game ends", "note(clock code + strain)", "if {state} -> {side} wins"),
            self._react("turn starts", "note(count(every unit) + count(every card))"),
            ["forbid riposte if {state}"],
            ["code += 1 if {state}"],
        ]
        for letter, rule in zip("abc", self.random.sample(rules, 3), strict=False):
            lines += block(f"rule {title.lower()} {letter}x", rule)
        if self.chance(0.3) and self.sequence.is_written:
            lines += block(f"rule {title.lower()} freedom overrides sequence of play", ["allow riposte if {state}"])
        settings = ["", " with strength = 1", " with weapons = (2 lances, bow)", " with tough = 2"]
        self.declare(f'scenario "{title}"', "\n".join(lines), settings=settings)
