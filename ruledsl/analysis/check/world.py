"""Encodes an arbitrary game position as z3 terms.

Pieces are an uninterpreted sort and attributes are functions on it, so a proof covers any number of pieces, and a
counter-example has only those that it needs.

A world is *loose* or *exact*. A loose one over-approximates the rules wherever they are hard to encode, so what it
rules out is proved. An exact one under-approximates them (points on a line, small sets), so its models can be played.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, assert_never

import z3
from attrs import Factory, define, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset

Term = Any  # z3's Python interface is untyped
Terms = tuple[Term, ...]

PIECE = z3.DeclareSort("Piece")
TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)
STEPS = 40_000  # the most that building one world's formulas may take
_SYMBOL = re.compile(r"\bs\d+\b")


def every(*tests: Term) -> Term:
    kept = [test for test in tests if test is not TRUE]
    return TRUE if not kept else kept[0] if len(kept) == 1 else z3.And(kept)


def some(*tests: Term) -> Term:
    kept = [test for test in tests if test is not FALSE]
    return FALSE if not kept else kept[0] if len(kept) == 1 else z3.Or(kept)


def same(first: Terms, second: Terms) -> Term:
    return every(*(one == other for one, other in zip(first, second, strict=True)))


def either(test: Term, first: Terms, second: Terms) -> Terms:
    return first if test is TRUE else tuple(z3.If(test, one, other) for one, other in zip(first, second, strict=True))


def number(value: ty.Exact) -> Term:
    return z3.IntVal(value) if isinstance(value, int) else z3.RealVal(f"{value.numerator}/{value.denominator}")


@frozen(eq=False)
class One:
    """A value: one term, or two for a point or hex. They mean something only if it is `present`."""

    parts: Terms
    present: Term = TRUE

    @property
    def term(self) -> Term:
        return self.parts[0]


@frozen(eq=False)
class Many:
    """A collection, as its membership test `has`. One of numbers has items of `type`, and an `amount` for each."""

    type: ty.Type
    has: Callable[[Terms], Term]
    amount: Callable[[Terms], Term] | None = None


@frozen(eq=False)
class DicePool:
    """Rolled dice. `faces` is None where they are not modelled one by one."""

    size: Term
    total: Term
    faces: Terms | None


Value = One | Many | DicePool


def sorts(type: ty.Type) -> list[Any]:
    """The sorts of the terms that hold a value. An optional one ends with a flag for its presence."""
    match type:
        case ty.Number() | ty.Distance():
            return [z3.IntSort() if isinstance(type, ty.Number) and type.whole else z3.RealSort()]
        case ty.YesNo():
            return [z3.BoolSort()]
        case ty.Point():
            return [z3.RealSort()] * 2
        case ty.Space():
            return [z3.IntSort()] * 2
        case ty.Enumeration():
            return [z3.IntSort()]
        case ty.Piece():
            return [PIECE]
        case ty.Several():
            return [z3.BoolSort()] * len(type.item.members) if isinstance(type.item, ty.Enumeration) else []
        case ty.Maybe():
            return [*sorts(type.inner), z3.BoolSort()]
        case ty.Pool() | ty.Absent():
            return []
    assert_never(type)


class Unsupported(Exception):
    """The rules use something that is not encoded. Whatever depends on it stays undecided."""


class TooLarge(Unsupported):
    """Building the formulas has used up its step budget."""


def pack(type: ty.Type, value: Value) -> Terms:
    """`value` as terms of exactly the sorts of `type`."""
    if isinstance(value, Many) and isinstance(type, ty.Several) and isinstance(type.item, ty.Enumeration):
        return tuple(value.has((z3.IntVal(index),)) for index in range(len(type.item.members)))
    if not isinstance(value, One):
        raise Unsupported(f"{ty.describe(type)} that is kept or passed to a fact")
    parts = (*value.parts, value.present) if isinstance(type, ty.Maybe) else value.parts
    return tuple(
        part if part.sort() == sort else z3.ToReal(part) if sort == z3.RealSort() else z3.ToInt(part)
        for part, sort in zip(parts, sorts(type), strict=True)
    )


def unpack(type: ty.Type, terms: Terms) -> Value:
    if isinstance(type, ty.Several):
        if not terms:
            raise Unsupported(f"{ty.describe(type)} that comes from outside")
        return Many(type.item, lambda item: some(*(every(item[0] == at, held) for at, held in enumerate(terms))))
    return One(terms[:-1], terms[-1]) if isinstance(type, ty.Maybe) else One(terms)


@define
class World:
    """`axioms` constrains each symbol. A solver query gets only those of the symbols that it mentions.

    With `has_removed`, pieces may have left play before the start. `steps` counts the work of building formulas, and
    `effort` that of the solver.
    """

    ruleset: Ruleset
    is_exact: bool
    has_removed: bool = False
    has_uninterpreted: bool = False  # a built-in was over-approximated, so even an exact model may be impossible
    steps: int = 0
    effort: int = 0
    axioms: dict[str, list[Term]] = Factory(dict)
    _functions: dict[object, Callable[..., Terms]] = Factory(dict)

    def count_steps(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > STEPS:
            raise TooLarge("more than can be reasoned about")

    def symbols(self, type: ty.Type, inputs: Sequence[Any] = ()) -> Callable[..., Terms]:
        """A new function from terms of the `inputs` sorts to a value of `type`. It has no axioms yet."""
        self.count_steps()
        functions = []
        for sort in sorts(type):
            functions.append(z3.Function(name := f"s{len(self.axioms)}", *inputs, sort))
            self.axioms[name] = []
        return lambda *arguments: tuple(function(*arguments) for function in functions)

    def assume(self, about: Terms, over: Sequence[Term], test: Term) -> None:
        """Adds the axiom that `test` holds for all values of `over`, to each query that mentions a term of `about`."""
        if test is not TRUE:
            axiom = z3.ForAll(list(over), test) if over else test
            for term in about:
                self.axioms[term.decl().name()].append(axiom)

    def function(self, key: object, type: ty.Type, inputs: Sequence[Any] = ()) -> Callable[..., Terms]:
        """The function for `key`, whose every result is of `type`."""
        if key not in self._functions:
            self._functions[key] = function = self.symbols(type, inputs)
            over = [z3.Const(f"x{position}", sort) for position, sort in enumerate(inputs)]
            self.assume(function(*over), over, self.fits(type, function(*over)))
        return self._functions[key]

    def fresh(self, type: ty.Type) -> Terms:
        return self.function(object(), type)()

    def kind(self, piece: Term) -> Term:
        return self.function("kind", ty.Number(low=0, high=max(len(self.concrete) - 1, 0)), [PIECE])(piece)[0]

    @property
    def concrete(self) -> list[str]:
        return [kind.name for kind in self.ruleset.kinds if not kind.abstract]

    @cached_property
    def attributes(self) -> list[ex.Attribute]:
        return list(dict.fromkeys(each for kind in self.ruleset.kinds for each in kind.attributes))

    def is_a(self, piece: Term, kinds: tuple[str, ...]) -> Term:
        under = {kind.name for kind in self.ruleset.kinds.concrete(kinds)}
        return some(*(self.kind(piece) == index for index, name in enumerate(self.concrete) if name in under))

    def in_play(self, piece: Term) -> Term:
        """Whether a piece is in play at the start."""
        return self.function("in play", ty.YES_NO, [PIECE])(piece)[0]

    def attribute(self, attribute: ex.Attribute, epoch: object = None) -> Callable[..., Terms]:
        """The attribute's function at the start, or with an `epoch` its unconstrained function after a havoc."""
        key = (attribute_key(attribute), epoch)
        if key not in self._functions:
            self._functions[key] = function = self.symbols(attribute.type, [PIECE])
            piece = z3.Const("x0", PIECE)
            types: dict[ty.Type, list[str]] = {}
            for kind in self.ruleset.kinds:
                own = kind.attribute(attribute.name)
                if own and not kind.abstract and attribute_key(own) == key[0]:
                    types.setdefault(own.type, []).append(kind.name)
            for type, kinds in types.items():
                is_holder = some(*(self.kind(piece) == self.concrete.index(kind) for kind in kinds))
                fits = self.fits(type, function(piece))
                if isinstance(ty.present(type), ty.Piece) and epoch is None and not self.has_removed:
                    fits = z3.If(self.in_play(piece), self.fits(type, function(piece), in_play=True), fits)
                self.assume(function(piece), [piece], z3.Implies(is_holder, fits))
        return self._functions[key]

    def fits(self, type: ty.Type, terms: Terms, *, in_play: bool = False) -> Term:
        match type:
            case ty.Number():
                low = TRUE if type.low is None else terms[0] >= number(type.low)
                high = TRUE if type.high is None else terms[0] <= number(type.high)
                return every(low, high, *([terms[0] >= 0, terms[0] < 360] if type.wraps else []))
            case ty.Point() if self.is_exact:
                return terms[1] == 0
            case ty.Space():
                grid = self.ruleset.board
                assert grid
                return every(terms[0] >= 0, terms[0] < len(grid.columns), terms[1] >= 0, terms[1] < len(grid.rows))
            case ty.Enumeration():
                return every(terms[0] >= 0, terms[0] < len(type.members))
            case ty.Piece():
                return every(self.is_a(terms[0], type.kinds), self.in_play(terms[0]) if in_play else TRUE)
            case ty.Maybe():
                return z3.Implies(terms[-1], self.fits(type.inner, terms[:-1], in_play=in_play))
            case ty.Point() | ty.Distance() | ty.YesNo() | ty.Several() | ty.Pool() | ty.Absent():
                return TRUE
        assert_never(type)

    def constant(self, type: ty.Type, value: ex.Datum) -> Value:
        inner = ty.present(type)
        if value is None:
            return One(self.symbols(inner)(), FALSE)
        if isinstance(inner, ty.Several):
            items = [self.constant(inner.item, each) for each in value] if isinstance(value, tuple) else []
            return Many(
                inner.item, lambda item: some(*(same(item, each.parts) for each in items if isinstance(each, One)))
            )
        if isinstance(value, tuple):
            return One(tuple(z3.RealVal(str(each)) for each in value))
        if isinstance(value, bool):
            return One((TRUE if value else FALSE,))
        if isinstance(value, int | Fraction):
            return One((number(value),))
        if isinstance(inner, ty.Enumeration):
            return One((z3.IntVal(inner.members.index(value)),))
        assert self.ruleset.board
        return One(tuple(map(z3.IntVal, divmod(self.ruleset.board.labels.index(value), len(self.ruleset.board.rows)))))

    def with_axioms(self, *tests: Term) -> list[Term]:
        """`tests`, and the axioms of every symbol that they mention, transitively."""
        found, seen = {test.get_id(): test for test in tests}, set()
        pending = list(tests)
        while pending:
            for name in _symbols_in(pending.pop()):
                if name not in seen:
                    seen.add(name)
                    new = [axiom for axiom in self.axioms[name] if axiom.get_id() not in found]
                    found.update({axiom.get_id(): axiom for axiom in new})
                    pending += new
        return list(found.values())


def _symbols_in(term: Term) -> list[str]:
    """Reads them from z3's low-level dump, which prints shared subterms once. The usual one can be exponential."""
    z3.Z3_set_ast_print_mode(term.ctx_ref(), z3.Z3_PRINT_LOW_LEVEL)
    try:
        return _SYMBOL.findall(term.sexpr())
    finally:
        z3.Z3_set_ast_print_mode(term.ctx_ref(), z3.Z3_PRINT_SMTLIB_FULL)


def attribute_key(attribute: ex.Attribute) -> tuple[str, ty.Type]:
    """Attributes of one name and type share a function, since one rule can read it from any of their kinds."""
    return attribute.name, ty.without_bounds(attribute.type)
