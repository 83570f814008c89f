"""Writes small rulesets that use dice in every way that the language has, among every kind of step."""

from random import Random

HEAD = """ruleset "Drawn"
die rune die: sun, sun, moon
die skewed die: -1, 0, 2, 2
kind ship:
  hull: 0..6 = 4
  cargo: -40..40 = 0
  aim: 1..3 = 2
  fate: afloat < holed < sunk
kind wreck:
  worth: -40..40
ship: reserve 2 hits; hit 1 -> holed, splinter(this); hit 3 -> sunk
event hit
value gust (ship: ship) = d2 + ship's aim
table surge by score
  | ..1 | 0  |
  | 2.. | d2 |
event splinter (ship: ship):
  roll chip = d2
  if chip is 2 -> ship's cargo -= 1
rule laden:
  when splinter if ship's hull > 3 -> ship's aim += 1 for this turn
rule spent:
  forbid attack if a is sunk
"""
TAIL = """odds "Asked":
  given x: ship
  given y: ship with aim = 1
  do attack(x, y) answering press on
"""
DICE = {"d2": (1, 2), "d3": (1, 2, 3), "d4": (1, 2, 3, 4), "skewed dice": (-1, 0, 2)}
ORDERS = ("<", "<=", ">", ">=", "is", "is not")


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.names = (f"n{letter}{other}" for letter in "bcdfgh" for other in "bcdfghjklm")
        self.rolls = 3

    def pick(self, *options):
        chosen = self.random.choice(options)
        return chosen() if callable(chosen) else chosen

    def ship(self):
        return self.pick("a", "b")

    def handling(self, faces):
        face, rank = self.pick(*faces), f"{self.pick('highest', 'lowest')} {self.pick(0, 1, 1, 2, 2)}"
        test = f"{self.pick('<', '<=', '>', '>=', '')} {face}"
        return self.pick(
            *("sort", "sort", f"keep {rank}", f"keep {rank}", f"keep {test}", f"reroll {face}", f"explode {faces[-1]}"),
            *(f"{step} {which} once" for step in ("reroll", "explode") for which in (rank, test)),
        )

    def number(self, known):
        pools = [name for name, sort in known.items() if sort in DICE]
        options = [str(self.pick(0, 1, 2, 3)), f"{self.ship()}'s aim"]
        options += [name for name, sort in known.items() if sort == "number"] * 3
        options += [f"count({name} {self.pick('is', 'is not')} sun)" for name in known if known[name] == "runes"] * 3
        for pool in pools:
            options += [pool, f"{self.pick('highest', 'lowest', 'count')}({pool})"]
            options += [f"count({pool} {self.pick(*ORDERS)} {self.pick(1, 2, 3, 'a' + chr(39) + 's aim')})"] * 3
            options += [f"count({pool} {self.pick(*ORDERS)} {other})" for other in pools if other != pool] * 3
        return self.pick(*options)

    def test(self, known):
        tests = [f"{self.number(known)} {self.pick(*ORDERS)} {self.number(known)}" for _ in range(2)]
        tests += [f"{name} is moon" for name in known if known[name] == "rune"]
        tests += [f"{name} {self.pick(*ORDERS)} 2" for name in known if known[name] == "die"]
        self.random.shuffle(tests)
        return self.pick(tests[0], tests[0], f"{tests[0]} and {tests[1]}", f"{tests[0]} or {tests[1]}")

    def roll(self, known):
        self.rolls -= 1
        name, die = next(self.names), self.pick(*DICE)
        sort = self.pick(die, die, die, die, die, "number", "die", "rune", "runes")
        earlier = [each for each in known if known[each] == die]
        if sort == die:
            size = self.pick("1", "2", "2", "3", f"lowest({self.number(known)}, 3)")
            steps = [self.handling(DICE[die]) for _ in range(self.pick(0, 1, 1, 2, 3))]
            text = ", ".join([self.pick(f"({size}) {die}", *(earlier if steps else ())), *steps])
        else:
            text = {
                "number": self.pick("d3", "d2 + d2", "gust(a)", "surge(d3)"),
                "die": "d4",
                "rune": "rune die",
                "runes": self.pick("2 rune dice", "2 rune dice, reroll moon once", "2 rune dice, explode moon once"),
            }[sort]
        known[name] = sort
        return [f"roll {name} = {text}"]

    def step(self, known, depth):
        def under(line):
            return [line, *(f"  {each}" for each in self.body(dict(known), depth + 1, self.pick(1, 2)))]

        ship, number = self.ship(), self.number(known)
        plain = [
            *[[f"{ship}'s cargo += {number}"]] * 4,
            [f"{ship}'s hull -= {number}"],
            [f"{ship}'s aim += {number} for this turn"],
            [f"hit({ship}, {number})"],
            [f"create wreck with worth = {number}"],
            [f"remove (every wreck whose worth > {number})"],
            [f"if {self.test(known)} -> {ship}'s cargo += 7"],
        ]
        if depth > 1 or self.random.random() < 0.6:
            return self.pick(*plain)
        return self.pick(
            lambda: [*under(f"if {self.test(known)}:"), *under("otherwise:")],
            lambda: under(f"for each ship called {next(self.names)}:"),
            lambda: under(f"repeat 2 times until {self.test(known)}:"),
            lambda: under("simultaneously:"),
            lambda: under("simultaneously:"),
            lambda: [f"draw ship called {(drawn := next(self.names))} -> {drawn}'s hull -= {number}"],
            lambda: ["a chooses:", "  fall back -> nothing", *(f"  {each}" for each in under("press on:"))],
        )

    def body(self, known, depth, steps):
        lines = []
        for _ in range(steps):
            while self.rolls and self.random.random() < (0.35 if known else 1):
                lines += self.roll(known)
            lines += self.step(known, depth)
        return lines


def written(seed):
    """The rules, and the times that their action is done."""
    writer = Writer(seed)
    body = [*writer.body({}, 0, writer.pick(2, 3, 4)), "a chooses:", "  press on -> nothing"]
    times = writer.pick(1, 1, 1, 2)
    action = "\n  ".join(["action attack (a: ship, b: ship):", *body])
    return f"{HEAD}{action}\n{TAIL}  do end turn\n  repeat {times} times\n", times
