"""Writes facts, tables, values, events, actions and tracks. Each may use only those before it."""

from attrs import evolve

from tests.oracle.writer.frame import UNITS, Declared, Scope
from tests.oracle.writer.steps import Steps, block

NAMES = (
    *("sum", "max", "range", "import", "list", "type", "pass", "print", "undo", "resolve", "id card", "all", "обзор"),
    *("hit and run", "line of sight", "assault", "rally", "volley", "cover", "spot", "dig", "burst", "panic", "luck"),
)
TYPES = {
    "whole": ("whole number", "0..4", "-1..5"),
    "fraction": ("number", "0.0..4.0"),
    "coins": ("coins",),
    "angle": ("angle", "direction"),
    "test": ("yes or no",),
    "traits": ("any of trait",),
}
HEADINGS = (
    ("whole", "", ("..0", "1", "2..3", "4..")),
    ("whole", "", ("1, 3", "0", "otherwise")),
    ("whole", "", ("0..2", "3..6")),
    ("fraction", " rounded down", ("..1:2", "1:1", "3:2", "2:1..")),
    ("fraction", " rounded up", ("0.5", "1", "2..")),
    ("fraction", " rounded down", ("0", "1..2", "3")),
    ("length", "", ('..1"', '1"..2.5"', '2.5"..')),
    ("stance", "", ("wary", "calm, eager")),
    ("status", "", ("dead", "otherwise")),
    ("test", "", ("yes", "no")),
    ("unit", "", ("scout", "tank")),
    ("unit", "", ("heavy", "scout", "otherwise")),
)
ARGUMENTS = ("unit", "unit", "scout", "fort", "army", "whole", "whole", "stance", "length", "hex", "point", "test")
FINITE = ("unit", "fort", "stance", "test", "hex")


class Declarations(Steps):
    """`values` has each value with the scope that its rules may use."""

    def __init__(self, random, frame):
        super().__init__(random, frame)
        self.unused = random.sample(NAMES, len(NAMES))
        self.lines = frame.lines(random)
        self.scope = Scope()
        self.values, self.actions, self.tracks = [], [], []

    def _type(self, sort):
        return self.pick(TYPES.get(sort, (sort,)))

    def _signature(self, sorts, first=None, defaults=False):
        scope = Scope((first,) if first else ())
        for sort in sorts:
            scope = scope.bind((self.fresh(scope), sort))
        written = [f"{name}: {self._type(sort)}" for name, sort in scope.names]
        if defaults and sorts and self.chance(0.3) and sorts[-1] in ("whole", "stance", "length"):
            written[-1] += f" = {self.constant(sorts[-1])}"
        declared = Declared(self.unused.pop(), scope.names)
        return declared, f"{declared.name} ({', '.join(written)})" if written else declared.name

    def _offer(self, declared):
        self.scope = evolve(self.scope, lookups=(*self.scope.lookups, declared))

    def fact(self, sort):
        declared, head = self._signature(self.some(("unit", "unit", "whole", "hex"), 0, 2))
        self.lines.append(f"fact {head}: {self._type(sort)}")
        self._offer(evolve(declared, sort=sort))

    def table(self):
        axes = self.some(HEADINGS, 1, 2)
        sort = self.pick(("whole", "whole", "stance", "length"))
        rolls = sort == "whole" and self.chance(0.3)
        keys = ", ".join(f"{name}{axis[1]}" for name, axis in zip(("row key", "column key"), axes, strict=False))
        columns = axes[1][2] if axes[1:] else ("",)

        def cell():
            return self.pick(("d6", "2d4", "d4 + 1")) if rolls and self.chance(0.5) else self.constant(sort)

        rows = [["", *columns]] * (len(axes) - 1) + [[heading, *(cell() for _ in columns)] for heading in axes[0][2]]
        name = self.unused.pop()
        self.lines += block(f"table {name} by {keys}: {self._type(sort)}", [f"| {' | '.join(row)} |" for row in rows])
        self._offer(Declared(name, tuple(("", axis[0]) for axis in axes), sort, "table", rolls))

    def value(self):
        sort = self.pick(("whole", "whole", "whole", "fraction", "length", "angle", "test", "test", "stance", "fort"))
        rolls, optional = sort == "whole" and self.chance(0.2), sort == "fort"
        if derived := self.chance(0.25) and not optional:
            declared = Declared(self.unused.pop(), (("this", "unit"),), form="derived")
        else:
            declared, head = self._signature(["scout"] * optional + self.some(ARGUMENTS, 0, 2))
        scope = self.scope.bind(*declared.parameters).rolling(rolls)
        default = self.term(sort, scope, 2, sure=not optional) or "none"
        if derived:
            default = f"{default} * 1.0" if sort == "fraction" else default
            self.lines.insert(self.lines.index("abstract kind unit:") + 1, f"  {declared.name} = {default}")
        else:
            base = f" = {default}" if self.chance(0.95) else ""
            self.lines.append(f"value {head}: {'optional ' * optional}{self._type(sort)}{base}")
        declared = evolve(declared, sort=sort, rolls=rolls, optional=optional)
        self.values.append((declared, scope))
        self._offer(declared)

    def event(self):
        declared, head = self._signature(self.some(ARGUMENTS, 0, 2), ("actor", "unit"), defaults=True)
        scope = self.scope.bind(*declared.parameters)
        body = self.body(scope, 1) if self.chance(0.7) else []
        if self.chance(0.2):
            again = f"{declared.name}({', '.join(name for name, _ in declared.parameters)})"
            body += block("if actor's strength > 1", [f"actor's strength -= {self.pick((0, 1))}", again])
        self.lines += block(f"event {head}", body) if body else [f"event {head}"]
        self.scope = evolve(self.scope, events=(*self.scope.events, declared))

    def track(self, kind):
        scope = self.scope.bind(("this", "fort" if kind == "fort" else "tank"))
        last = self.random.randint(1, 4)
        bare = ("occupants hurt", "walls -= 1") if kind == "fort" else ("hurt", "pinned for this turn", "armour -= 1")

        def effects():
            return ", ".join(
                (self.chance(0.6) and self.effect(scope)) or self.pick(bare) for _ in self.some("ab", 1, 2)
            )

        counts = [*sorted(self.some(range(1, last), 0, 2)), last]
        self.lines.append("; ".join([f"{kind}: reserve {last - 1} hits", *(f"hit {n} -> {effects()}" for n in counts)]))
        self.tracks.append(kind)

    def offer_hits(self):
        hits = [Declared("hit", (("", kind), ("", "whole"))[:size]) for kind in ("fort", "tank") for size in (1, 2)]
        self.scope = evolve(self.scope, events=(*self.scope.events, *self.some(hits, 1, 2)))

    def action(self):
        actor = ("actor", self.pick(("unit", "unit", "unit", "scout", "tank")))
        sorts = self.some(FINITE, 0, 1) if self.chance(0.4) else self.some((*ARGUMENTS, "traits", "angle"), 0, 3)
        declared, head = self._signature(sorts, actor, defaults=True)
        scope = self.scope.bind(*declared.parameters)
        terms = [f"during {', '.join(self.some(self.frame.phases, 1, 2))}"] if self.frame.phases else []
        terms = terms * self.chance(0.2) + [self._limit(scope) for _ in range(self.pick((0, 0, 0, 1, 1, 2)))]
        if self.chance(0.25):
            terms.append(f"costs {self.term('coins', scope, 1)} from actor's army's purse")
        if self.chance(0.2):
            terms.append(f"costs {self.term('whole', scope, 1)} from actor's {self.pick(('moves', 'effort left'))}")
        if self.chance(0.05):
            terms.append("costs 2 from actor's army's score")
        self.lines += block(f"action {head}", terms + self.body(scope, 2))
        self.actions.append(declared)

    def survey(self):
        """An action that puts every value and table to use, and has the forms that chance would seldom reach."""
        scope = self.scope.bind(("actor", "unit"), ("other", "scout"), ("post", "fort"), ("size", "whole"))
        lines = []
        for number, each in enumerate(self.scope.lookups):
            if call := self.call(each, scope, 0, True):
                name = "finding " + "i" * (number + 1)
                rolled = f"roll {name} = d4 + {call}" if each.rolls else f"let {name} = {call}"
                lines += [rolled, *self.noted(name, each.sort)]
        for sort in self.some((*UNITS, "test", "test", "test"), 3, 3):
            lines += self.noted(self.term(sort, scope, 2, sure=sort != "test"), sort)
        ranked = f"(every unit called rated with {self.pick(('lowest', 'highest'))} rated's strength)"
        lines += self.noted(ranked, "units")
        lines += [f"roll throw = 4d6, {self.handling(scope)}, {self.handling(scope)}", *self.noted("throw", "pool")]
        lines += block("draw trait called knack", [f"actor's traits {self.pick(('=', '+=', '-='))} knack"])
        lines += block("if other's mark is not none", self.noted("other's mark", "whole"))
        lines += ["if size > 2 -> echo(actor)", "if size is 0 and actor is eager -> actor's army wins"]
        spend = ["if actor is not pinned -> actor's strength -= 1", "if actor's strength > 0 -> echo(actor)"]
        self.lines += block("event echo (actor: unit)", spend)
        self.lines += block("action survey (actor: unit, other: scout, post: fort, size: 0..4)", lines)

    def _limit(self, scope):
        period = self.pick(self.frame.periods)
        window = self.pick((f"per {period}", f"per {period}", f"every 2 {period}s", "per game"))
        holders = ["", " for actor", " for actor's army", " for actor's cell", " for actor's stance"]
        holders += [" for active side"] * bool(self.frame.sides)
        return f"{self.pick(('once', 'twice', '3 times'))} {window}{self.pick(holders)}"
