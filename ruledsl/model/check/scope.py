"""The names in force at one place in a rule, and what the conditions around it have shown."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from attrs import evolve, field

from ruledsl import limits
from ruledsl.classes import frozen
from ruledsl.diagnostics import AlreadyReported, Problem
from ruledsl.model import expressions as ex
from ruledsl.model.check import extent
from ruledsl.model.check.symbols import Symbols
from ruledsl.model.ruleset import Parameter
from ruledsl.model.types import Exact, Maybe, Piece, Type, YesNo, present
from ruledsl.syntax import terms
from ruledsl.syntax.terms import Name, name_key

Ends = tuple[Exact, Exact]


@frozen
class Scope:
    """`subject` is the piece whose attributes can be named bare. A local that failed its check is None.
    `shown` holds the expressions that are known to be there; a `Narrow` among them gives a piece's kind.
    `rolled` has the ends of each named roll, until a condition stands between the roll and its use."""

    symbols: Symbols
    checker: Callable[[Scope, terms.Expression, Type | None], ex.Expression]
    locals: Mapping[str, ex.Expression | None] = field(factory=dict)
    subject: ex.Expression | None = None
    shown: frozenset[ex.Expression] = frozenset()
    rolled: Mapping[ex.Expression, Ends] = field(factory=dict)
    may_roll: bool = False
    may_look_back: bool = False
    branches: int = 0  # the `otherwise` lines that lead here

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

    def with_parameters(self, parameters: Iterable[Parameter]) -> Scope:
        return evolve(self, locals={**self.locals, **{name_key(each.name): each.variable for each in parameters}})

    def about(self, subject: ex.Variable) -> Scope:
        return evolve(self.bind("this", subject).bind(subject.name, subject), subject=subject)

    def fresh(self, name: Name, type: Type) -> ex.Variable:
        if name.key in self.locals:
            raise Problem(
                "duplicate-name",
                f"`{name.text}` already means something here.",
                name.span,
                "Use another name.",
            )
        return ex.Variable(type, name.text)

    def assuming(self, test: ex.Expression | None) -> Scope:
        return evolve(self, shown=self.shown | frozenset(_shown_by(test)), rolled={}) if test else self

    def is_there(self, expression: ex.Expression) -> bool:
        """Whether `expression` is certain not to be absent."""
        if not isinstance(expression.type, Maybe) or expression in self.shown:
            return True
        match expression:
            case ex.Narrow(type=Maybe(Piece(kinds))):
                return self.is_there(expression.subject) and self.is_surely(expression.subject, kinds)
            case ex.Read() if isinstance(expression.attribute.type, Maybe):
                return False
            case ex.Consult():
                declared = self.symbols.values.get(expression.name) or self.symbols.facts.get(expression.name)
                if declared and isinstance(declared.type, Maybe):
                    return False
            case ex.Variable() | ex.Constant() | ex.Apply(function="before"):
                return False
        return all(self.is_there(operand) for operand in _operands(expression))

    def is_surely(self, piece: ex.Expression, kinds: tuple[str, ...]) -> bool:
        """Whether `piece`, if it is there, is of one of `kinds`. No piece is just of an abstract kind."""
        tree = self.symbols.kinds
        return all(tree.is_a(kind.name, kinds) for kind in tree.concrete(self.kinds_of(piece)))

    def kinds_of(self, piece: ex.Expression) -> tuple[str, ...]:
        """The kinds that `piece` can be of, given the `is a` tests around it."""
        type = present(piece.type)
        assert isinstance(type, Piece)
        kinds = type.kinds
        for fact in self.shown:
            match fact:
                case ex.Narrow(type=Maybe(Piece(narrower))) if fact.subject == piece:
                    kinds = self.symbols.kinds.overlap(kinds, narrower)
        return kinds or type.kinds


def _operands(expression: ex.Expression) -> tuple[ex.Expression, ...]:
    """The operands without which `expression` is absent or false."""
    match expression:
        case ex.Read() | ex.Narrow() | ex.Round() | ex.Fit() | ex.Present():
            return (expression.subject,)
        case ex.Arithmetic() | ex.Compare():
            return (expression.left, expression.right)
        case ex.Contains():
            return (expression.collection, expression.item)
        case ex.Apply() | ex.Consult():
            return expression.arguments
    return ()


def _shown_by(test: ex.Expression) -> Iterator[ex.Expression]:
    match test:
        case ex.Logic(operator="and"):
            for operand in test.operands:
                yield from _shown_by(operand)
        case ex.Not(operand=ex.Logic(operator="or") as either):
            for operand in either.operands:
                yield from _shown_by(ex.negation(operand))
        case ex.Logic(operator="or"):
            yield from _of_either_kind(test.operands)
        case ex.Consult(type=YesNo()):
            return  # its parameters may be optional
        case _:
            for operand in _operands(test):
                yield operand
                yield from _shown_by(operand)


def _of_either_kind(tests: tuple[ex.Expression, ...]) -> Iterator[ex.Expression]:
    """`x is a ship or x is a raft` shows that `x` is there, and is one of the two."""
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
