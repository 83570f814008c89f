"""Writes bodies, as lists of lines."""

from tests.oracle.writer.compounds import Compounds, filled
from tests.oracle.writer.frame import FIELDS, MEMBERS, PIECES, UNITS
from tests.oracle.writer.terms import ORDERS


def block(head, lines):
    return [f"{head}:", *(f"  {line}" for line in lines)]


class Steps(Compounds):
    def body(self, scope, depth, most=3):
        lines = []
        for _ in range(self.random.randint(1, most)):
            if self.chance(0.3):
                line, scope = self._naming(scope)
                lines += [line, *self.noted(*scope.names[-1])]
            lines += self._compound(scope, depth - 1) if depth > 0 and self.chance(0.5) else self._simple(scope)
        return lines

    def noted(self, term, sort):
        """Lines that leave a trace of `term` in the state, where a wrong result cannot hide behind a range's end."""
        weight = self.random.randint(2, 99)
        numbers = {
            "pool": f"{term} + count({term} > 2) / 7",
            "omens": f"count({term} is skull) + count({term}) / 7",
            "units": f"count({term}) + total({term}'s strength) / 7",
            **{each: f"{term} / 1{units[0]}" for each, units in UNITS.items()},
        }
        tests = {"test": term, "stance": f"{term} is calm", "status": f"{term} is fit", "fort": f"{term}'s walls > 1"}
        if sort in numbers:
            return [f"(every army called scribe)'s record += {weight} * ({numbers[sort]})"]
        return [f"if {tests[sort]} -> (every army called scribe)'s record += {weight}"] if sort in tests else []

    def _simple(self, scope):
        if effect := self.effect(scope):
            return [effect]
        text, inner = self.selection(scope, 0, "unit")
        return block(f"for each {text}", [self.effect(inner) or "nothing"])

    def _naming(self, scope):
        name = self.fresh(scope)
        match self.pick(("let", "let", "roll", "pool", "pool", "omens", "units", "create")):
            case "roll":
                value = f"d6 + {self.term('whole', scope.rolling(), 2)}"
                return f"roll {name} = {value}", scope.bind((name, "whole"))
            case "pool":
                pool = self.named("pool", scope) if self.chance(0.3) else None
                handlings = [self.handling(scope) for _ in range(self.random.randint(bool(pool), 2))]
                value = ", ".join([pool or self.dice(scope.rolling(), 1), *handlings])
                return f"roll {name} = {value}", scope.bind((name, "pool"))
            case "omens":
                handling = self.pick(("", ", reroll blank once", ", explode shield", ", keep skull"))
                return f"roll {name} = {self.dice(scope, 0, ('omen dice',))}{handling}", scope.bind((name, "omens"))
            case "units":
                return f"let {name} = every {self.selection(scope, 1, 'unit')[0]}", scope.bind((name, "units"))
            case "create":
                army, site = self.term("army", scope, 0), self.term("hex", scope, 1)
                if army and self.chance(0.7):
                    settings = f"army = {army}, strength = {self.term('whole', scope, 1)}"
                    settings += filled(", shelter = {}", self.term("fort", scope, 0, sure=False)) or ""
                    return f"create scout called {name} with {settings}", scope.bind((name, "scout"))
                return f"create fort called {name} with site = {site}", scope.bind((name, "fort"))
        sort = self.pick(("whole", "whole", "fraction", "length", "test", "status", "army", "point"))
        value = self.term(sort, scope, 2)
        sort, value = (sort, value) if value else ("whole", self.term("whole", scope, 2))
        return f"let {name} = {value}", scope.bind((name, sort))

    def handling(self, scope):
        by_rank = f"{self.pick(('highest', 'lowest'))} {self.term('whole', scope, 0)}"
        by_face = f"{self.pick(('', *ORDERS))} {self.term('whole', scope, 0)}".strip()
        again = self.pick(("reroll", "explode"))
        return self.pick(
            (
                "sort",
                f"keep {by_rank}",
                f"keep {by_face}",
                f"{again} {by_rank} once",
                f"{again} {by_face} once",
                f"{again} {self.pick(('2', '< 2', '> 4'))}",
            )
        )

    def _compound(self, scope, depth):
        def body(inner=scope):
            return self.body(inner, depth, 2)

        def otherwise():
            return block("otherwise", body()) if self.chance(0.4) else []

        def branch():
            lines = block(f"if {self.test(scope, 2)}", body())
            lines += block(f"otherwise if {self.test(scope, 1)}", body()) if self.chance(0.3) else []
            return lines + otherwise()

        def present():
            field = self.pick([each for each in FIELDS if each.optional])
            if not (owner := self.owner(field.owner, scope, 0, sure=False)):
                return None
            return block(
                f"if {owner}'s {field.name} is not none", body(scope.bind((f"{owner}'s {field.name}", field.sort)))
            )

        def over(head):
            text, inner = self.selection(scope, 1)
            return block(f"{head} {text}", body(inner))

        def repeat():
            times = self.pick(("2", "3", f"lowest(3, {self.term('whole', scope, 1)})"))
            return block(f"repeat {times} times" + f" until {self.test(scope, 1)}" * self.chance(0.5), body())

        def choose():
            options = [
                block(f"{name} {self.guard(scope, 0.5)}".strip(), body())
                for name in self.some(("hold fast", "give way", "press on"), 2, 3)
            ]
            chooser = self.player(scope)
            return chooser and block(f"{chooser} chooses", [line for option in options for line in option])

        def pick():
            head = self.pick((filled("{} chooses", self.player(scope)), "draw"))
            return head and over(head) + otherwise()

        def together():
            return block("simultaneously", self.body(scope, depth + self.chance(0.5), 4))

        return self.first(branch, branch, present, lambda: over("for each"), repeat, choose, pick, together)

    def guard(self, scope, probability):
        if not self.chance(probability):
            return ""
        words = self.pick((("if",), ("if",), ("if",), ("unless",), ("if", "unless")))
        return " ".join(f"{word} {self.test(scope, self.pick((1, 1, 2)))}" for word in words)

    def player(self, scope):
        return self.first(
            lambda: self.term("army", scope, 0),
            lambda: self.named("unit", scope),
            lambda: self.pick(("active side", *self.frame.sides)) if self.frame.sides else None,
        )

    def effect(self, scope):
        """A step that fits on one line."""
        if self.chance(0.015):
            return self.pick((filled("{} wins", self.player(scope)), "nobody wins", "nothing"))
        if self.chance(0.06):
            return filled("remove {}", self._subject(self.pick(("unit", "unit", "scout", "fort", "fort")), scope))
        if self.chance(0.02):
            return filled("{}'s hits -= 1", self.named("fort", scope))
        return self.first(
            *[lambda: self._assign(scope)] * 4,
            *[lambda: self._become(scope)] * 2,
            *[lambda: self.call(self.pick(scope.events), scope, 1, True) if scope.events else None] * 2,
        )

    def _subject(self, kind, scope):
        if kind in ("unit", "scout") and self.chance(0.15):
            return self.several(scope, 0)
        return self.owner(kind, scope, 1, sure=False)

    def _lasting(self, scope):
        period = self.pick(self.frame.periods)
        count = self.pick(("2", "2", f"({self.term('whole', scope, 0)} + 0)"))
        return self.pick(("", "", "", "", f" for this {period}", f" for {count} {period}s"))

    def _assign(self, scope):
        field = self.pick([*FIELDS, *[each for each in FIELDS if each.sort == "whole"] * 2])
        adds = (field.sort in UNITS or field.sort == "traits") and not field.optional
        operator = self.pick(("=", "+=", "-=")) if adds else "="
        value = self.term(field.sort, scope, self.pick((0, 1, 2)), sure=not field.optional)
        if field.optional and self.chance(0.15):
            value = "none"
        if field.sort == "traits" and self.chance(0.5):
            value = self.term("trait", scope, 0)
        restore = "restore " * (field.sort == "status" and (value == "fit" or self.chance(0.3)))
        lasting = "" if field.sort in PIECES else self._lasting(scope)
        change = filled("{}'s {} {} {}", self._subject(field.owner, scope), field.name, operator, value)
        return change and f"{restore}{change}{lasting}"

    def _become(self, scope):
        state = self.pick([*(each for members in MEMBERS.values() for each in members), "pinned", "pinned"])
        restore = "restore " * (state == "fit" or (state == "hurt" and self.chance(0.3)))
        negated = "not " * (state in (*MEMBERS["trait"], "pinned") and self.chance(0.4))
        subject = self._subject("unit", scope)
        return subject and f"{restore}{subject} {negated}{state}{self._lasting(scope)}"
