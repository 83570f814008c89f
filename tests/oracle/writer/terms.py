"""Writes expressions. Each comes out as an atom, in brackets if need be, so it can stand anywhere."""

from itertools import count, product

from tests.oracle.writer.frame import FIELDS, GRIDS, MEMBERS, PIECES, UNITS, is_a

# Most of these mean something to Python, or are likely to be taken in a resolver.
LOCALS = ("game", "self", "class", "item", "min", "result", "piece", "the other", "len", "цель", "lambda", "any", "x")
ORDERS = ("<", "<=", ">", ">=")


class Terms:
    """A method returns None if the scope has nothing to build on. With `sure`, the result is never absent."""

    def __init__(self, random, frame):
        self.random, self.frame = random, frame
        self.pick = random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def some(self, things, least, most):
        return self.random.sample(things, self.random.randint(least, min(most, len(things))))

    def first(self, *forms):
        """The result of one of `forms`, tried in random order."""
        return next(filter(None, (form() for form in self.random.sample(forms, len(forms)))), None)

    def fresh(self, scope):
        taken = {name for name, _ in scope.names}
        spare = ("v" + "".join(letters) for size in count(1) for letters in product("aeiou", repeat=size))
        return next(name for names in (self.some(LOCALS, 2, 2), spare) for name in names if name not in taken)

    def term(self, sort, scope, depth, sure=True):
        forms = [lambda: self.named(sort, scope), *[lambda: self.attribute(sort, scope, depth, sure)] * 2]
        if sort not in PIECES and (depth <= 0 or self.chance(0.3)):
            forms.append(lambda: self.constant(sort))
        if depth > 0:
            forms += [lambda: self.lookup(sort, scope, depth - 1, sure)] * 2
            forms += self.compounds(sort, scope, depth - 1, sure)
        return self.first(*forms) or self.constant(sort)

    def compounds(self, sort, scope, depth, sure):
        raise NotImplementedError

    def constant(self, sort):
        number = self.pick((0, 1, 1, 2, 2, 3))
        match sort:
            case "fraction":
                return self.pick(("0.5", "1.5", "25%", "2.0", "0.1"))
            case "length":
                return self.pick(('1"', '2"', '2.5"', '5"', "2.54 cm", "5 cm", "30 mm"))
            case "angle":
                return f"{self.pick((0, 45, 90, 180, 270, 22.5))}°"
            case "whole" | "coins" | "hexes":
                return f"{number}{UNITS[sort][0]}"
            case "point":
                return f"({self.constant('length')}, {self.constant('length')})"
            case "hex":
                return self.pick(GRIDS[self.frame.grid])
            case "test":
                return self.pick(("(turn number > 1)", "(turn number < 3)", "yes"))
            case "traits":
                return f"({', '.join(self.some(MEMBERS['trait'], 2, 3))})"
        return self.pick(MEMBERS[sort]) if sort in MEMBERS else None

    def named(self, sort, scope):
        names = [name for name, own in scope.names if is_a(own, sort)]
        return self.pick(names + names[-1:]) if names else None

    def owner(self, kind, scope, depth, sure):
        """A piece that has, or if not `sure` may have, the attributes of `kind`."""
        # A test can narrow a unit to a scout, so none is ever taken for a tank as well.
        if not sure and kind == "scout" and self.chance(0.5):
            names = [name for name, sort in scope.names if sort == "unit"]
            return self.pick(names) if names else None
        if depth < -1 or self.chance(0.7):
            return self.named(kind, scope) or (self.attribute(kind, scope, -2, sure) if depth >= -1 else None)
        return self.term(kind, scope, depth - 1, sure)

    def attribute(self, sort, scope, depth, sure):
        fields = [each for each in FIELDS if is_a(each.sort, sort) and not (sure and each.optional)]
        for field in self.some(fields, len(fields), len(fields)):
            if owner := self.owner(field.owner, scope, depth, sure):
                return f"{owner}'s {field.name}"
        return None

    def lookup(self, sort, scope, depth, sure):
        fitting = [
            each
            for each in scope.lookups
            if each.sort == sort and (scope.may_roll or not each.rolls) and not (sure and each.optional)
        ]
        return self.call(self.pick(fitting), scope, depth, sure) if fitting else None

    def call(self, declared, scope, depth, sure):
        arguments = [self.term(sort, scope, depth, sure) for _, sort in declared.parameters]
        if not all(arguments):
            return None
        if declared.form == "derived":
            return f"{arguments[0]}'s {declared.name}"
        if declared.form == "table":
            arguments = [
                f"{each} shifted by {self.term('whole', scope, 0)}" if self.chance(0.3) else each for each in arguments
            ]
        return f"{declared.name}({', '.join(arguments)})" if arguments else declared.name

    def step(self, sort):
        return self.pick({"whole": ("2", "5"), "fraction": ("0.5", "0.25")}.get(sort) or self._steps(sort))

    def _steps(self, sort):
        return {"length": ('1"', "0.5 cm"), "angle": ("45°",)}.get(sort, (f"2{UNITS[sort][0]}",))

    def rounding(self, sort):
        direction = self.pick(("up to", "down to", "to nearest"))
        if sort == "whole" and self.chance(0.6):
            return f"rounded {direction.removesuffix(' to')}"
        return f"rounded {direction} {self.step(sort)}"
