"""Writes small rulesets of the sort that the book folds up: events raised once, short values, brief exceptions.

The oracle's rulesets are too tangled for most of that to apply.
"""

from attrs import Factory, define

PIECES = """\
ruleset "Small"
kind squad:
  strength: 0..6 = 4
  score: whole number = 0
  loot: whole number = 0
  pinned: yes or no
  hidden: yes or no
  buddy: optional squad
kind scout is a squad
"""


@define
class _Writer:
    random: object
    blocks: list = Factory(list)
    numbers: list = Factory(list)
    tests: list = Factory(list)
    events: list = Factory(list)
    rules: int = 0

    def pick(self, *options):
        return self.random.choice(options)

    def number(self, names):
        it = self.pick(*names)
        return self.pick("1", "2", "3", f"{it}'s strength", *(f"{each}({it})" for each in self.numbers))

    def test(self, names, depth=1):
        it = self.pick(*names)
        if depth and self.random.random() < 0.35:
            left, right = (self.test(names, self.pick(0, 0, depth)) for _ in range(2))
            return f"({left} {self.pick('and', 'and', 'or')} {right})"
        plain = (f"{it} is pinned", f"{it} is hidden", f"{it} is not hidden", f"{it} is a scout")
        measured = (f"{it}'s strength > {self.number(names)}", f"{it}'s buddy's strength < 3")
        return self.pick(*plain, *measured, *(f"{each}({it})" for each in self.tests))

    def guard(self, names, chance=0.7):
        return f" {self.pick('if', 'if', 'unless')} {self.test(names)}" if self.random.random() < chance else ""

    def steps(self, names, changed, depth=1):
        for _ in range(self.pick(1, 1, 2, 3 if depth else 1)):
            it, form = self.pick(*names), self.random.randrange(12 if depth else 7)
            if form < 2 and self.events:
                yield f"{self.pick(*self.events)}({it})"
            elif form < 7:
                yield f"{it}'s {changed} {self.pick('+=', '-=')} {self.number(names)}"
            else:
                mate = "mate" if "mate" not in names else "friend"
                loop = f"for each squad called {mate} whose buddy is {it}"
                head = self.pick(*[f"if {self.test(names)}"] * 4, loop, "repeat 2 times", "simultaneously")
                inner = (*names, mate) if head == loop else names
                yield from _block(head, self.steps(inner, changed, self.pick(0, 0, "friend" not in inner)))
                if head.startswith("if") and self.random.random() < 0.3:
                    yield from _block("otherwise", self.steps(names, changed, 0))

    def family(self, size, line, names):
        members = []
        for _ in range(size):
            self.rules += 1
            name, beaten = f"law {chr(96 + self.rules)}x", members and self.pick(members[0], members[-1], None)
            is_cancel = beaten and self.random.random() < 0.3
            lines = [f"cancel{self.guard(names, 1)}"] if is_cancel else line(beaten, members)
            self.blocks += _block(f"rule {name}" + f" overrides {beaten}" * bool(beaten), lines)
            members.append(name)

    def reactions(self, subject, names):
        def line(beaten, earlier):
            head = f"when {subject}" + f" after {self.pick(*earlier or [0])}" * bool(earlier and not beaten)
            if beaten and self.random.random() < 0.3:
                return [f"{head}{self.guard(names, 1)} -> nothing"]
            return _block(
                head + self.guard(names, 0.9 if beaten else 0.4), self.steps(names, self.pick("score", "loot"))
            )

        self.family(self.pick(1, 1, 2, 2, 3), lambda *given: self.some(line, *given), names)

    def some(self, line, *given):
        return [each for _ in range(self.pick(1, 1, 1, 1, 2)) for each in line(*given)]

    def value(self, name):
        def line(beaten, earlier):
            return [f"{name} {self.pick('+=', '-=', '*=', '=', 'at most')} {self.pick(2, 3)}{self.guard(['unit'], 1)}"]

        self.blocks.append(f"value {name} (unit: squad) = {self.number(['unit'])}")
        self.family(self.pick(0, 0, 1, 2, 3), line, ["unit"])
        self.numbers.append(name)

    def event(self, name):
        head, has_body = f"event {name} (victim: squad)", self.random.random() < 0.5
        self.blocks += _block(head, self.steps(["victim"], "score")) if has_body else [head]
        if not has_body or self.random.random() < 0.2:
            self.reactions(name, ["victim"])
        self.events.append(name)

    def action(self, name, subjects):
        names, head = ["firer", "target"], f"action {name} (firer: squad, target: squad)"
        self.blocks += _block(head, self.steps(names, "score")) if self.random.random() < 0.7 else [head]

        def line(beaten, earlier):
            return [f"{self.pick('allow', 'allow', 'forbid') if beaten else 'forbid'} {subjects}{self.guard(names, 1)}"]

        self.family(self.pick(0, 1, 2, 3), lambda *given: self.some(line, *given), names)
        if self.random.random() < 0.6:
            self.reactions(self.pick(name, subjects), names)


def _block(head, lines):
    return [f"{head}:", *(f"  {each}" for each in lines)]


def small_game(random):
    """It may not compile."""
    writer = _Writer(random)
    for name in ("power", "reach")[: random.randrange(3)]:
        writer.value(name)
    if random.random() < 0.5:
        writer.blocks.append(f"value ready (unit: squad) = {writer.test(['unit'])}")
        writer.tests.append("ready")
    for name in ("wound", "shock")[: random.randrange(3)]:
        writer.event(name)
    writer.action("shoot", "shoot")
    if random.random() < 0.4:
        writer.action("charge", random.choice(["charge", "shoot, charge"]))
    return PIECES + "\n".join([*writer.blocks, ""])
