"""The names in scope at one place in a rule, and what the conditions around it have established."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import assert_never

from attrs import evolve, field, frozen

from ruledsl import limits
from ruledsl.checker import extent
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.model import expressions as ex
from ruledsl.model.boards import Map
from ruledsl.model.builtins import BUILT_INS
from ruledsl.model.ruleset import Fact, Parameter, Table, Value
from ruledsl.model.types import Enumeration, Exact, Maybe, Piece, Route, Site, Type, as_piece, present
from ruledsl.model.walk import find
from ruledsl.syntax import terms
from ruledsl.syntax.terms import Name, name_key

Ends = tuple[Exact, Exact]


@frozen
class Scope:
    """`subject` is the piece whose attributes can be named bare. A local that failed its check is None.
    `known` holds the expressions that were present when a condition was tested; a `Narrow` among them gives a piece's
    kind, and a `Not` a kind that it is not. A step may have changed that since, so it only ever permits a `Require`.
    `rolled` has the ends of each named roll, until a condition stands between the roll and its use."""

    symbols: Symbols
    checker: Callable[[Scope, terms.Expression, Type | None], ex.Expression]
    locals: Mapping[str, ex.Expression | None] = field(factory=dict)
    subject: ex.Expression | None = None
    known: frozenset[ex.Expression] = frozenset()
    recent: frozenset[ex.Expression] = frozenset()  # those of them that no step can have outdated
    rolled: Mapping[ex.Expression, Ends] = field(factory=dict)
    may_roll: bool = False
    may_look_back: bool = False
    arguments: frozenset[str] = frozenset()  # of the action, which a line about any action does not see
    branches: int = 0  # the `otherwise` lines that lead here
    map: Map | None = None  # in an example or a map, the one that it is about
    result: ex.Variable | None = None  # of the event whose body this is
    way: str | None = None  # the one whose step is being taken

    def check(self, node: terms.Expression, expected: Type | None = None) -> ex.Expression:
        """Types `node`. `expected` only helps to read a name that could mean several things."""
        if self.symbols.depth > limits.DEPTH:
            raise extent.deep(node.span)
        self.symbols.depth += 1
        try:
            return self.checker(self, node, expected)
        finally:
            self.symbols.depth -= 1

    def local(self, name: Name) -> ex.Expression | None:
        if (found := self.locals.get(key := name.key)) is None and key in self.locals:
            raise AlreadyReported
        return found

    def bind(self, name: str, meaning: ex.Expression | None) -> Scope:
        return evolve(self, locals={**self.locals, name_key(name): meaning})

    def variables_in(self, expression: ex.Expression) -> tuple[ex.Variable, ...]:
        used = find(expression, ex.Variable)
        return tuple(each for each in self.locals.values() if isinstance(each, ex.Variable) and each in used)

    def with_parameters(self, parameters: Iterable[Parameter]) -> Scope:
        given = {name_key(each.name): each.variable for each in parameters}
        return evolve(self, locals={**self.locals, **given}, arguments=frozenset(given))

    def about(self, subject: ex.Variable) -> Scope:
        return evolve(self.bind("this", subject).bind(subject.name, subject), subject=subject)

    def fresh(self, name: Name, type: Type) -> ex.Variable:
        if name.key in self.locals:
            raise Problem(
                "duplicate-name", f"`{name.text}` already means something here.", name.span, "Use another name."
            )
        return self.variable(name.text, type)

    def variable(self, name: str, type: Type) -> ex.Variable:
        """It differs from any argument of the same name, also from one that cannot be seen here."""
        is_taken = name_key(name) in self.arguments
        return ex.Variable(type, f"{name} (own)", name) if is_taken else ex.Variable(type, name)

    def assuming(self, test: ex.Expression | None) -> Scope:
        if not test:
            return self
        found = frozenset(self._implied_by(test))
        return evolve(self, known=self.known | found, recent=self.recent | found, rolled={})

    def after_steps(self) -> Scope:
        return evolve(self, recent=frozenset()) if self.recent else self

    def is_still_present(self, expression: ex.Expression) -> bool:
        """Whether no step can have made `expression` absent since it was known to be present."""
        subject = expression
        while isinstance(subject, ex.Narrow):
            subject = subject.subject
        return (self if isinstance(subject, ex.Variable) else evolve(self, known=self.recent)).is_present(expression)

    def with_present(self, expression: ex.Expression) -> Scope:
        return evolve(self, known=self.known | {expression}) if isinstance(expression.type, Maybe) else self

    def is_present(self, expression: ex.Expression) -> bool:
        """Whether `expression` is certain not to be absent."""
        if not isinstance(expression.type, Maybe) or expression in self.known:
            return True
        match expression:
            case ex.Narrow(type=Maybe(Piece(kinds))):
                return self.is_present(expression.subject) and self.is_certainly(expression.subject, kinds)
            case ex.Read():
                is_optional = isinstance(expression.attribute.type, Maybe)
            case ex.Consult():
                is_optional = isinstance(self._declared(expression).type, Maybe)
            case ex.ByKind():
                is_optional = any(isinstance(reading.type, Maybe) for _, reading in expression.readings)
            case ex.Apply():  # a rule that needs an active side where there is none meets a gap
                is_optional = BUILT_INS[expression.function].can_be_absent and expression.function != "active side"
            case ex.Variable() | ex.Constant() | ex.Landmark():
                is_optional = True
            case ex.Narrow() | ex.Require() | ex.Fit() | ex.Round() | ex.Arithmetic() | ex.Compare() | ex.Present():
                is_optional = False
            case ex.Contains() | ex.Not() | ex.Logic() | ex.Query() | ex.Quantified() | ex.Collect():
                is_optional = False
            case ex.Roll() | ex.Handle() | ex.CountDice() | ex.Routes():
                is_optional = False
            case _:
                assert_never(expression)
        return not is_optional and all(map(self.is_present, self._needed(expression)))

    def is_certainly(self, piece: ex.Expression, kinds: tuple[str, ...]) -> bool:
        """Whether `piece`, if it is present, is of one of `kinds`. No piece is just of an abstract kind."""
        return all(self.symbols.kinds.is_a(kind, kinds) for kind in self.possible(piece))

    def possible(self, piece: ex.Expression) -> list[str]:
        """Each kind that `piece` can have as its own, given the `is a` and `is not a` tests around it."""
        tree, excluded = self.symbols.kinds, list[str]()
        for fact in self.known:
            match fact:
                case ex.Not(operand=ex.Present(subject=ex.Narrow(type=Maybe(Piece(others))) as test)):
                    excluded += others if test.subject == piece else ()
        return [kind.name for kind in tree.concrete(self.kinds_of(piece)) if not tree.is_a(kind.name, tuple(excluded))]

    def kinds_of(self, piece: ex.Expression) -> tuple[str, ...]:
        """The kinds that `piece` can be of, given the `is a` tests around it. A space or an edge has its terrain."""
        if isinstance(site := present(piece.type), Site | Route | Enumeration):
            return tuple(noun for noun, own in self.symbols.sites.items() if own == site)
        kinds = own = as_piece(piece.type).kinds
        for fact in self.known:
            match fact:
                case ex.Narrow(type=Maybe(Piece(narrower))) if fact.subject == piece:
                    kinds = self.symbols.kinds.overlap(kinds, narrower)
        return kinds or own

    def _declared(self, use: ex.Consult) -> Value | Fact | Table:
        symbols = self.symbols
        return symbols.values.get(use.name) or symbols.facts.get(use.name) or symbols.tables[use.name]

    def _needed(self, expression: ex.Expression) -> tuple[ex.Expression, ...]:
        """The operands without which `expression` is absent, false or empty."""
        if isinstance(expression, ex.Apply) and "past" in BUILT_INS[expression.function].reads:
            return ()
        if isinstance(expression, ex.Consult):
            pairs = zip(expression.arguments, self._declared(expression).parameters, strict=True)
            return tuple(argument for argument, parameter in pairs if not isinstance(parameter.type, Maybe))
        return ex.strict_operands(expression)

    def _implied_by(self, test: ex.Expression) -> Iterator[ex.Expression]:
        match test:
            case ex.Logic(operator="and"):
                for operand in test.operands:
                    yield from self._implied_by(operand)
            case ex.Not(operand=ex.Logic(operator="or") as either):
                for operand in either.operands:
                    yield from self._implied_by(ex.negation(operand))
            case ex.Not(operand=ex.Present(subject=ex.Narrow())):
                yield test
            case ex.Logic(operator="or"):
                yield from _of_either_kind(test.operands)
            case ex.Consult() | ex.ByKind():
                return
            case _:
                yield from self._present_if(test)

    def _present_if(self, whole: ex.Expression) -> Iterator[ex.Expression]:
        """What is present if `whole` is. A count, a set or a yes or no is present whatever its operands are."""
        for operand in self._needed(whole):
            if isinstance(operand.type, Maybe):
                yield operand
            if isinstance(operand.type, Maybe) or (isinstance(whole, ex.Contains) and operand is whole.collection):
                yield from self._present_if(operand)


def _of_either_kind(tests: tuple[ex.Expression, ...]) -> Iterator[ex.Expression]:
    """`x is a ship or x is a raft` shows that `x` is present, and is one of the two."""
    pieces: set[ex.Expression] = set()
    kinds: list[str] = []
    for test in tests:
        match test:
            case ex.Present(subject=ex.Narrow(type=Maybe(Piece(named)), subject=piece)):
                pieces.add(piece)
                kinds += named
            case _:
                return
    if len(pieces) == 1:
        yield from (*pieces, ex.Narrow(Maybe(Piece(tuple(kinds))), *pieces))
