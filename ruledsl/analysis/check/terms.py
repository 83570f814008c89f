"""Values as z3 terms."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, assert_never

import z3
from attrs import frozen

from ruledsl.model import types as ty

Term = Any  # z3's Python interface is untyped
Terms = tuple[Term, ...]

PIECE = z3.DeclareSort("Piece")
TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)
# A set of pieces that comes from outside is a number, for which this says what it holds.
HOLDS = z3.Function("holds", z3.IntSort(), PIECE, z3.BoolSort())
ROUND, LINE, RECTANGLE = range(3)  # the forms of shapes. Each higher number stands for some other polygon.


def every(*tests: Term) -> Term:
    kept = [test for test in tests if test is not TRUE]
    return TRUE if not kept else kept[0] if len(kept) == 1 else z3.And(kept)


def some(*tests: Term) -> Term:
    kept = [test for test in tests if test is not FALSE]
    if any(test is TRUE for test in kept):
        return TRUE
    return FALSE if not kept else kept[0] if len(kept) == 1 else z3.Or(kept)


def negated(test: Term) -> Term:
    return FALSE if test is TRUE else TRUE if test is FALSE else z3.Not(test)


def same(first: Terms, second: Terms) -> Term:
    return every(*(one == other for one, other in zip(first, second, strict=True)))


def either(test: Term, first: Terms, second: Terms) -> Terms:
    return first if test is TRUE else tuple(z3.If(test, one, other) for one, other in zip(first, second, strict=True))


def number(value: ty.Exact) -> Term:
    return z3.IntVal(value) if isinstance(value, int) else z3.RealVal(f"{value.numerator}/{value.denominator}")


@frozen(eq=False)
class One:
    """A value: the terms that `sorts` lists. They mean something only if it is `present`."""

    parts: Terms
    present: Term = TRUE

    @property
    def term(self) -> Term:
        return self.parts[0]


@frozen(eq=False)
class Many:
    """A collection, as its membership test `has`. One of numbers has items of `type`, and an `amount` for each.
    One with repeats says how many `times` it has an item. Pieces that come from outside have an `identity`."""

    type: ty.Type
    has: Callable[[Terms], Term]
    amount: Callable[[Terms], Term] | None = None
    times: Callable[[Terms], Term] | None = None
    identity: Term | None = None

    def times_of(self, item: Terms) -> Term:
        return self.times(item) if self.times else z3.If(self.has(item), 1, 0)

    def only(self, test: Callable[[Terms], Term]) -> Many:
        """`test` holds for none that this lacks."""
        times = self.times
        return Many(self.type, test, self.amount, (lambda item: z3.If(test(item), times(item), 0)) if times else None)


@frozen(eq=False)
class DicePool:
    """Rolled dice. `faces` is None where they are not modelled one by one."""

    size: Term
    total: Term
    faces: Terms | None


Value = One | Many | DicePool


class Course(NamedTuple):
    """The terms of a route. All else about it is a function of its `identity`."""

    identity: Term
    start_column: Term
    start_row: Term
    end_column: Term
    end_row: Term
    steps: Term
    cost: Term

    @property
    def start(self) -> Terms:
        return self.start_column, self.start_row

    @property
    def end(self) -> Terms:
        return self.end_column, self.end_row


class Outline(NamedTuple):
    """The terms of a shape: the ends of a line, the south-west and north-east corners of a rectangle, or the centre of
    a round shape twice."""

    x: Term
    y: Term
    end_x: Term
    end_y: Term
    radius: Term
    form: Term


def sorts(type: ty.Type) -> list[Any]:
    """The sorts of the terms that hold a value. An optional one ends with a flag for its presence."""
    match type:
        case ty.Number() | ty.Distance():
            return [z3.IntSort() if isinstance(type, ty.Number) and type.whole else z3.RealSort()]
        case ty.YesNo():
            return [z3.BoolSort()]
        case ty.Point() | ty.Base():  # a round base has a depth of 0
            return [z3.RealSort()] * 2
        case ty.Shape():
            return [*[z3.RealSort()] * 5, z3.IntSort()]
        case ty.Edge():
            return [z3.IntSort()] * 4
        case ty.Route():
            return [*[z3.IntSort()] * 6, z3.RealSort()]
        case ty.Space():
            return [z3.IntSort()] * 2
        case ty.Enumeration():
            return [z3.IntSort()]
        case ty.Piece():
            return [PIECE]
        case ty.Several(ty.Enumeration(members=members)):
            return [z3.IntSort() if type.repeats else z3.BoolSort()] * len(members)
        case ty.Several():
            return [z3.IntSort()] if isinstance(type.item, ty.Piece) else []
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
        held = value.times_of if type.repeats else value.has
        return tuple(held((z3.IntVal(index),)) for index in range(len(type.item.members)))
    if isinstance(value, Many) and value.identity is not None:
        return (value.identity,)
    if not isinstance(value, One):
        raise Unsupported(f"{ty.describe(type)} that is kept or passed to a fact")
    parts = (*value.parts, value.present) if isinstance(type, ty.Maybe) else value.parts
    return tuple(
        part if part.sort() == sort else z3.ToReal(part) if sort == z3.RealSort() else z3.ToInt(part)
        for part, sort in zip(parts, sorts(type), strict=True)
    )


def counted(type: ty.Type, times: Callable[[Terms], Term]) -> Many:
    return Many(type, lambda item: times(item) > 0, times=times)


def unpack(type: ty.Type, terms: Terms) -> Value:
    if isinstance(type, ty.Several):
        if not terms:
            raise Unsupported(f"{ty.describe(type)} that comes from outside")
        if isinstance(type.item, ty.Piece):
            return Many(type.item, lambda item: HOLDS(terms[0], item[0]), identity=terms[0])
        if type.repeats:
            return counted(type.item, lambda item: z3.Sum([z3.If(item[0] == at, n, 0) for at, n in enumerate(terms)]))
        return Many(type.item, lambda item: some(*(every(item[0] == at, held) for at, held in enumerate(terms))))
    return One(terms[:-1], terms[-1]) if isinstance(type, ty.Maybe) else One(terms)
