"""The state of one symbolic execution: the writes so far, and the conditions under which it fails."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import z3
from attrs import Factory, define, evolve, frozen

from ruledsl.analysis.check.clock import Time
from ruledsl.analysis.check.terms import (
    FALSE,
    PIECE,
    TRUE,
    Course,
    Many,
    One,
    Term,
    Terms,
    Value,
    either,
    every,
    some,
    sorts,
)
from ruledsl.analysis.check.world import World
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.builtins import State
from ruledsl.model.footprint import _PIECES, _WINNERS, ENDING, Footprint, Footprints
from ruledsl.model.ruleset import Parameter
from ruledsl.testing.referee import Breach

# Whether a piece is in play is kept as if it were an attribute.
IN_PLAY = ex.Attribute("in play", "", ty.YES_NO)

_SIZE = z3.Probe("num-exprs")
_NODES_IN_A_STEP = 200  # z3 copies so many in about the time that one expression takes here

# Given a piece, a space or an edge, and its old value: whether it is changed, and to what.
Write = Callable[[Terms, Terms], tuple[Term, Terms]]


@frozen
class Hazard:
    """A way for the rules to fail. `kind` is that of the resolver's `RuleError`, which will name `rules`; or it is
    `property`, with the name of what is broken."""

    kind: str
    rules: tuple[str, ...]
    what: str

    def is_shown_by(self, breach: Breach) -> bool:
        if self.kind == "property":
            return breach.code == "broken-property" and breach.key in self.rules
        return breach.code == f"rule-{self.kind}" and set(self.rules) <= set(breach.rules)


def looping(event: str) -> Hazard:
    return Hazard("cascade", (event,), "lead back to itself without end")


@frozen(eq=False)
class Invariant:
    """What an `always` says of every position, or that a track's effects match its counter."""

    name: str
    conditions: tuple[ex.Expression, ...]
    reads: frozenset[str]
    is_track: bool

    @property
    def hazard(self) -> Hazard:
        what = "fall out of step with its counter" if self.is_track else "be broken by an action"
        return Hazard("property", (self.name,), what)

    def is_touched_by(self, footprint: Footprint) -> bool:
        return any(name in self.reads for name, _ in footprint.writes)


@define
class Result:
    """What an event has come to give so far."""

    variable: ex.Variable
    term: Term


@frozen
class Frame:
    """The current rule and its variables. `path` is the path condition; `bound` are quantifiers' variables."""

    rule: str
    path: Term = TRUE
    variables: Mapping[str, Value] = Factory(dict)
    bound: Terms = ()
    result: Result | None = None

    def given(self, *tests: Term) -> Frame:
        return evolve(self, path=every(self.path, *tests))

    def bind(self, variable: ex.Variable, value: Value) -> Frame:
        return evolve(self, variables={**self.variables, variable.name: value})

    def enter(self, rule: str, parameters: Iterable[Parameter], values: Iterable[Value]) -> Frame:
        variables = {each.name: value for each, value in zip(parameters, values, strict=True)}
        return evolve(self, rule=rule, variables=variables, result=None)


@frozen
class Weighing:
    """Routes that have been weighed. Each step of one that it `has` is one that it `allows`, whatever happens later."""

    way: str
    has: Callable[[Course], Term]
    allows: Callable[[Course, Terms, Terms], Term]


@define
class Run:
    """`temporary` are the attributes that can be changed temporarily. `rolls` and `choices` are in running order,
    each with its path condition. `frozen` are the writes that `simultaneously` reads. `facts` are what is known of the
    invariants after a havoc. It `is_over` once a rule has decided the game. `delegates` says whether some steps leave
    all that an invariant reads to events that are proved to keep it."""

    world: World
    evaluator: Callable[[Run, Frame, ex.Expression], Value]
    footprints: Footprints
    temporary: frozenset[str]
    invariants: Sequence[Invariant]
    time: Time
    has_removed: bool
    delegates: Callable[[object, Invariant], bool] = lambda _steps, _invariant: False
    is_over: Term = FALSE
    facts: list[Term] = Factory(list)
    created: list[Term] = Factory(list)
    hazards: dict[Hazard, list[Term]] = Factory(dict)
    rolls: list[tuple[Term, ty.Die, Term, Terms]] = Factory(list)
    choices: list[tuple[Term, ty.Type, Terms]] = Factory(list)
    weighings: list[Weighing] = Factory(list)
    writes: dict[object, tuple[Write, ...]] = Factory(dict)
    frozen: dict[object, tuple[Write, ...]] | None = None
    _read: dict[tuple[Write, tuple[int, ...]], tuple[Terms, Terms]] = Factory(dict)
    _opaque: dict[object, tuple[Any, Terms]] = Factory(dict)

    def evaluate(self, frame: Frame, node: ex.Expression) -> Value:
        return self.evaluator(self, frame, node)

    def test(self, frame: Frame, node: ex.Expression | None) -> Term:
        """The term of a test or a number that cannot be absent. None counts as true."""
        return TRUE if node is None else one(self.evaluate(frame, node)).term

    def add_hazard(self, hazard: Hazard, frame: Frame, test: Term) -> None:
        self.hazards.setdefault(hazard, []).append(every(frame.path, test))

    def shortened(self, frame: Frame) -> Frame:
        """With a symbol in place of a long path condition. That of a write is copied into each quantifier that reads
        the attribute."""
        return evolve(frame, path=self.named(frame, frame.path))

    def named(self, frame: Frame, test: Term) -> Term:
        """A symbol that stands for `test`, if that is long. To make a quantifier, z3 goes through all of its body."""
        if frame.bound or self.world.is_exact:
            return test
        if (key := ("test", test.get_id())) not in self._opaque:
            short = self.world.fresh(ty.YES_NO) if _size(test) > _NODES_IN_A_STEP else (test,)
            if short[0] is not test:
                self.world.assume(short, (), short[0] == test)
            self._opaque[key] = test, short
        return self._opaque[key][1][0]

    def read(self, attribute: ex.Attribute, *holder: Term) -> Terms:
        return self._through(self._seen(attribute), attribute, holder)

    def _seen(self, attribute: ex.Attribute) -> tuple[Write, ...]:
        return (self.writes if self.frozen is None else self.frozen).get(self.world.key(attribute), ())

    def _through(self, writes: tuple[Write, ...], attribute: ex.Attribute, holder: Terms) -> Terms:
        """The value after each write is cached. The holder's terms are kept too, or z3 could reuse their ids."""
        value: Terms = (
            (self.world.in_play(*holder),) if attribute is IN_PLAY else self.world.attribute(attribute)(*holder)
        )
        identity = tuple(each.get_id() for each in holder)
        for write in writes:
            if (write, identity) not in self._read:
                self.world.count_steps(2)
                test, new = write(holder, value)
                self._read[write, identity] = holder, either(test, new, value)
            _, value = self._read[write, identity]
        return value

    def state(self, names: Collection[str], states: Collection[State]) -> object:
        """A key that is equal at two points of the run only if these attributes and the pieces in play are."""
        if "winners" in states:  # who has won is not followed
            return object()
        read = (IN_PLAY, *(each for each in self.world.attributes if each.name in names))
        return (*map(self._seen, read), self.time if "clock" in states or "turn" in states else None)

    def in_play_now(self) -> Callable[[Term], Term]:
        """Whether a piece is in play at this point of the run, even if it is called after later writes."""
        writes = self._seen(IN_PLAY)
        return lambda piece: self._through(writes, IN_PLAY, (piece,))[0]

    def still_in_play(self) -> Callable[[Term], Term]:
        """The same for a piece that the rules refer to, which is in play unless something has been removed."""
        return self.in_play_now() if self.has_removed else lambda _: TRUE

    def write(self, attribute: ex.Attribute, write: Write) -> None:
        self.world.count_steps()
        key = self.world.key(attribute)
        self.writes[key] = (*self.writes.get(key, ()), write)

    def havoc(self, frame: Frame, names: Collection[str], of: Callable[[Term], Term] | None = None) -> None:
        """Gives these attributes arbitrary values, or only those `of` some pieces. An exact world is left as it is."""
        attributes = (
            each for each in self.world.attributes if each.name in names and not (of and self.world.site_of(each))
        )
        for attribute in () if self.world.is_exact else {self.world.key(each): each for each in attributes}.values():
            self.overwrite(frame, attribute, lambda holder: of(*holder) if of else TRUE)

    def overwrite(self, frame: Frame, attribute: ex.Attribute, of: Callable[[Terms], Term]) -> None:
        epoch, frame = object(), self.shortened(frame)
        self.write(
            attribute,
            lambda holder, _: (every(frame.path, of(holder)), self.world.attribute(attribute, epoch)(*holder)),
        )

    def havoc_writes(self, frame: Frame, footprint: Footprint) -> None:
        """Havocs whatever the statements with this footprint can change."""
        names = {name for name, _ in footprint.writes}
        manners = {manner for name, manner in footprint.writes if name == _PIECES}
        self._havoc(frame, names, creates=None in manners, removes="remove" in manners)
        if _WINNERS in names and not self.world.is_exact:
            self.is_over = some(self.is_over, every(frame.path, *self.world.fresh(ty.YES_NO)))
        for stage in self.time.stages.endable if ENDING in names and not self.world.is_exact else ():
            self.time = self.time.ended(stage, every(frame.path, *self.world.fresh(ty.YES_NO)))

    def havoc_all(self, frame: Frame) -> None:
        self._havoc(frame, {each.name for each in self.world.attributes}, creates=True, removes=True)

    def _havoc(self, frame: Frame, names: set[str], *, creates: bool, removes: bool) -> None:
        world = self.world
        if world.is_exact:
            return
        frame = self.shortened(frame)
        if creates:  # the new pieces can have any attributes
            was_in_play, arrives = self.in_play_now(), world.function(object(), ty.YES_NO, [PIECE])
            others = {each.name for each in world.attributes} - names
            self.havoc(frame, others, lambda piece: z3.Not(was_in_play(piece)))
            self.write(IN_PLAY, lambda piece, _: (every(frame.path, *arrives(*piece)), (TRUE,)))
        if removes:
            self.has_removed, leaves = True, world.function(object(), ty.YES_NO, [PIECE])
            self.write(IN_PLAY, lambda piece, _: (every(frame.path, *leaves(*piece)), (FALSE,)))
            names = names | {each.name for each in world.attributes if is_optional_piece(each.type)}
        self.havoc(frame, names)

    def unknown(self, frame: Frame, type: ty.Type, like: Terms = (), key: object = None) -> Terms:
        """An arbitrary value of `type`, which may differ for each value of the bound variables. Calls with the same
        `key` and the same `like` terms give the same value."""
        identity = (key or object(), *(term.get_id() for term in (*like, *frame.bound)))
        if identity not in self._opaque:
            function = self.world.function(object(), type, [variable.sort() for variable in frame.bound])
            self._opaque[identity] = (like, function(*frame.bound))  # the terms are kept, so that their ids are too
        return self._opaque[identity][1]

    def is_known(self, frame: Frame, test: Term) -> Term:
        """`test`, which says that a result is encoded and need not be guessed. An exact world that `guesses_nothing`
        keeps to such cases, in each query that mentions the result."""
        world = self.world
        if not world.is_exact:
            return test
        if world.guesses_nothing is None:
            (world.guesses_nothing,) = world.fresh(ty.YES_NO)
        (mark,) = world.fresh(ty.YES_NO)
        world.assume((mark,), (), mark)
        world.assume((mark,), frame.bound, z3.Implies(every(world.guesses_nothing, frame.path), test))
        return every(mark, test)

    def guessed(self, frame: Frame, terms: Terms) -> Terms:
        """`terms`, which are always a guess."""
        return either(self.is_known(frame, FALSE), terms, terms) if self.world.is_exact else terms

    def variable(self, frame: Frame, type: ty.Type) -> tuple[Terms, Frame]:
        """A new bound variable. It is named by its depth, so that equal selections give equal terms."""
        terms = tuple(z3.Const(f"b{len(frame.bound) + at}", sort) for at, sort in enumerate(sorts(type)))
        return terms, evolve(frame, bound=(*frame.bound, *terms))

    def exists(self, type: ty.Type, terms: Terms) -> Term:
        """Whether `terms` are a value of `type` that a selection can find."""
        is_in_play = self.read(IN_PLAY, terms[0])[0] if isinstance(type, ty.Piece) else TRUE
        return every(self.world.fits(type, terms), is_in_play)


def is_optional_piece(type: ty.Type) -> bool:
    return isinstance(type, ty.Maybe) and isinstance(type.inner, ty.Piece)


def one(value: Value) -> One:
    assert isinstance(value, One)
    return value


def many(value: Value) -> Many:
    assert isinstance(value, Many)
    return value


def _size(term: Term) -> int:
    goal = z3.Goal()
    goal.add(term if z3.is_bool(term) else term == z3.Const("other", term.sort()))
    return int(_SIZE(goal))


def substituting(run: Run, variables: Terms, term: Term) -> Callable[[Terms], Term]:
    """Each use copies the term, so selections from selections can double in size at every level."""
    cost = 1 + _size(term) // _NODES_IN_A_STEP

    def substituted(item: Terms) -> Term:
        run.world.count_steps(cost)
        return z3.substitute(term, *zip(variables, item, strict=True))

    return substituted
