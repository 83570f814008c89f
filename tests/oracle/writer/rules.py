"""Writes rules, in families that are about one subject and override one another.

A rule is called `<3>` until the draft is printed, so that one draft can be printed under other names.
"""

from attrs import evolve

from tests.oracle.writer.declarations import FINITE, Declarations
from tests.oracle.writer.frame import UNITS
from tests.oracle.writer.steps import block


class Rules(Declarations):
    def __init__(self, random, frame):
        super().__init__(random, frame)
        self.rules = []

    def _family(self, size, scope, line, others=()):
        """`line` is told whether its rule overrides any, and which rules of the family come before it."""
        members, active = list(others), list(others)
        for _ in range(size):
            name = f"<{len(self.rules)}>"
            losers = []
            if members and self.chance(0.7):
                losers = members[-1:] if self.chance(0.6) else self.some(members, 1, 2)
            if losers and self.chance(0.25):
                lines = [f"cancel {self.guard(scope, 0.95)}".strip()]
            else:
                lines = [each for _ in range(self.pick((1, 1, 1, 2))) for each in line(bool(losers), active)]
                active.append(name)
            self.rules.append(block(f"rule {name}" + f" overrides {', '.join(losers)}" * bool(losers), lines))
            members.append(name)

    def adjustments(self, value, scope):
        def line(overrides, earlier):
            operator = "="
            if value.sort in UNITS:
                operator = self.pick(("=", "+=", "+=", "-=", "*=", "at least", "at most", "rounded", "rounded"))
            if operator == "rounded":
                return [f"{value.name} {self.rounding(value.sort)} {self.guard(scope, 0.7)}".strip()]
            sort = value.sort if operator != "*=" else "whole" if value.sort == "whole" else "fraction"
            operand = self.term(sort, scope, 1, sure=not value.optional) or "none"
            return [f"{value.name} {operator} {operand} {self.guard(scope, 1 if operator == '=' else 0.6)}".strip()]

        self._family(self.pick((1, 2, 3, 5)), scope, line)

    def _ban_subject(self, action):
        shared = self.scope.bind(*((name, "taken") for each in self.actions for name, _ in each.parameters))
        if self.chance(0.15):
            kind = self.pick(("unit", action.parameters[0][1]))
            return f"any action by {kind}", shared.bind((kind, kind))
        if self.chance(0.15):
            return ", ".join(each.name for each in self.actions[:2]), shared
        return action.name, self.scope.bind(*action.parameters)

    def bans(self, action):
        subject, scope = self._ban_subject(action) if action else (self._clock_action(), self.scope)
        ranging, ranges = self.chance(0.4), []
        inner = scope.bind(("foe", "unit")) if ranging else scope

        def line(overrides, earlier):
            if overrides and self.chance(0.7):
                return [f"allow {subject} {self.guard(inner, 0.95)}".strip()]
            if not ranging:
                return [f"forbid {subject} if {self.test(scope, 2)} and {self.test(scope, 1)}"]
            if overrides and len(ranges) == 1 and self.chance(0.6):  # it inherits the one range that there is
                return [f"forbid {subject} if foe's strength > 2 and {self.test(inner, 1)}"]
            selection, _ = self.selection(scope, 1, "unit", name="foe")
            ranges.append(selection)
            return [f"forbid {subject} for each {selection} {self.guard(inner, 0.9)}".strip()]

        self._family(self.random.randint(1, 4), inner, line)

    def _clock_action(self):
        return self.pick(["end turn", *["end phase"] * bool(self.frame.phases)])

    def duties(self, action):
        if all(sort in FINITE for _, sort in action.parameters[1:]):
            scope = self.scope.bind(*action.parameters)

            def line(overrides, earlier):
                return [f"must {action.name} if actor is {self.pick(('pinned', 'eager'))} and {self.test(scope, 1)}"]

            self._family(self.random.randint(1, 3), scope, line)

    def reactions(self, subject, scope, tracks=()):
        def line(overrides, earlier):
            after = f" after {', '.join(earlier)}" if earlier and self.chance(0.8) else ""
            return block(f"when {subject}{after} {self.guard(scope, 0.7)}".strip(), self.body(scope, 1, 2))

        self._family(self.pick((1, 1, 2, 3, 4)), scope, line, tracks)

    def write(self):
        for sort in ("test", *self.some(("test", "whole", "stance", "length"), 0, 2)):
            self.fact(sort)
        for _ in range(self.random.randint(1, 4)):
            self.table() if self.chance(0.3) else self.value()
        for kind in ("fort", "tank", *["heavy"] * self.chance(0.3)):
            self.track(kind)
        self.lines += ["event hit"] * self.chance(0.2)
        if self.chance(0.3):
            self.reactions("hit", self.scope.bind(("count", "whole")), self.tracks)
        self.offer_hits()
        for _ in range(self.random.randint(0, 2)):
            earlier = self.scope
            self.event()
            event = self.scope.events[-1]
            self.reactions(event.name, evolve(earlier, names=event.parameters))
        for _ in range(self.random.randint(1, 3)):
            self.action()
        self.survey()
        self._contests()

    def _contests(self):
        for value, scope in self.values:
            self.adjustments(value, scope)
        for action in self.actions:
            if self.chance(0.5):
                self.bans(action)
            if self.chance(0.4):
                self.duties(action)
            if self.chance(0.3):
                self.reactions(action.name, self.scope.bind(*action.parameters))
        if self.chance(0.1):
            self.bans(None)
        moments = self.some(self.frame.moments, 0, 2)
        for subject in [", ".join(moments)] if moments and self.chance(0.2) else moments:
            self.reactions(subject, self.scope)
