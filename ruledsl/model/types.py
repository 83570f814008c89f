"""The types of the language."""

from __future__ import annotations

from fractions import Fraction
from typing import assert_never

from attrs import evolve, field, frozen

from ruledsl import limits
from ruledsl.english import listed, plural, with_article

Exact = int | Fraction

# Every other unit is a measure that the ruleset declares.
LENGTH = "length"
ANGLE = "degree"
HEXES = "hex"


@frozen
class Number:
    """Lengths are held in the ruleset's unit. A direction is an angle that `wraps` at 360.
    One with `facings` is always one of those.
    `percent` only says how the author wrote it, so that the book can do the same."""

    unit: str | None = None
    whole: bool = True
    low: Exact | None = None
    high: Exact | None = None
    wraps: bool = False
    percent: bool = field(default=False, eq=False)
    facings: tuple[int, ...] = ()

    @property
    def unbounded(self) -> Number:
        return Number(self.unit, self.whole, percent=self.percent)


@frozen
class Distance:
    """A measured length. It may be irrational: it compares exactly, and is rounded to be used."""


@frozen
class YesNo:
    pass


@frozen
class Point:
    pass


@frozen
class Shape:
    """A circle, a polygon, a line or a point on a table. A value is its corners, and how far it reaches beyond them."""


@frozen
class Base:
    """A value is the diameter of a round base alone, or the width and depth of a rectangular one."""


@frozen
class Space:
    """A hex, a square or an area: a ruleset has only one sort. A value is its label."""

    noun: str = field(default=HEXES, eq=False)


@frozen
class Edge:
    """What lies between two neighbouring spaces. A value is their labels in the board's order: `0601/0701`."""

    noun: str = field(default="hexside", eq=False)


@frozen
class Route:
    """Steps by one way. In an example, a value is the label of its end, or those of all the spaces that it enters."""

    way: str


@frozen
class Enumeration:
    name: str
    members: tuple[str, ...]
    ordered: bool = False


@frozen
class Piece:
    """A piece of any of `kinds`, or of a kind below one."""

    kinds: tuple[str, ...]


@frozen
class Die:
    name: str
    faces: tuple[int, ...] | tuple[str, ...]
    face: Number | Enumeration


@frozen
class Pool:
    """Rolled dice. Where a number is wanted, they stand for their total."""

    die: Die


@frozen
class Several:
    """Pieces in the order they joined the game, members or spaces in declared or travelled order, or numbers.
    With `repeats`, it may hold a member many times."""

    item: Type
    repeats: bool = False


@frozen
class Maybe:
    inner: Type


@frozen
class Absent:
    """The type of `none`."""


Site = Space | Edge  # these have the attributes of the terrain
Type = (
    Number
    | Distance
    | YesNo
    | Point
    | Shape
    | Base
    | Space
    | Edge
    | Route
    | Enumeration
    | Piece
    | Pool
    | Several
    | Maybe
    | Absent
)

WHOLE = Number()
FRACTION = Number(whole=False)
A_LENGTH = Number(LENGTH, whole=False)
AN_ANGLE = Number(ANGLE, whole=False)
A_DIRECTION = Number(ANGLE, whole=False, wraps=True)
YES_NO = YesNo()


def present(type: Type) -> Type:
    """`type` without `Maybe`."""
    return type.inner if isinstance(type, Maybe) else type


def single(type: Type) -> Type:
    """The type of one item of a set, or of a value that is present."""
    return type.item if isinstance(type, Several) else present(type)


def as_piece(type: Type) -> Piece:
    """For the type of what is known to be one piece, which may be absent."""
    inner = present(type)
    assert isinstance(inner, Piece)
    return inner


def is_set_of_pieces(type: Type) -> bool:
    return isinstance(type, Several) and isinstance(type.item, Piece)


def kinds_in(type: Type) -> tuple[str, ...]:
    """The kinds of a piece, or of the pieces in a set. Anything else has none."""
    inner = single(type)
    return inner.kinds if isinstance(inner, Piece) else ()


def unless_absent(type: Type, *operands: Type) -> Type:
    """The type of a result that needs `operands`. Without one, a test is false and a collection empty."""
    if isinstance(type, YesNo | Several | Maybe) or not any(isinstance(each, Maybe) for each in operands):
        return type
    return Maybe(type)


def without_bounds(type: Type) -> Type:
    if isinstance(type, Maybe):
        return evolve(type, inner=without_bounds(type.inner))
    return type.unbounded if isinstance(type, Number) else type


def is_finite(type: Type) -> bool:
    """Whether the type has few enough values for each to be tried."""
    if isinstance(type, Number) and not type.facings:
        return type.whole and type.low is not None and type.high is not None and type.high - type.low < limits.CHOICES
    return isinstance(type, Number | Piece | Enumeration | Space | Edge | Route | YesNo)


def exact(number: Exact) -> Exact:
    return number.numerator if number.denominator == 1 else number


def describe(type: Type) -> str:
    """The words for a value of this type in a message."""
    match type:
        case Number(unit=None):
            return "a whole number" if type.whole else "a number"
        case Number():
            assert type.unit
            return {LENGTH: "a length", ANGLE: "an angle"}.get(type.unit, f"a number of {plural(type.unit)}")
        case Distance():
            return "a length"
        case YesNo():
            return "a yes or no"
        case Point():
            return "a point"
        case Shape():
            return "a shape"
        case Base():
            return "a base"
        case Space() | Edge():
            return with_article(type.noun)
        case Route():
            return f"a route by {type.way}"
        case Enumeration():
            return with_article(type.name)
        case Piece():
            return with_article(listed(type.kinds, "or"))
        case Pool():
            return "a handful of dice"
        case Several(Route()):
            return "a set of routes"
        case Several():
            return f"a {'list' if type.repeats else 'set'} of {plural(describe(type.item).partition(' ')[2])}"
        case Maybe():
            return describe(type.inner)
        case Absent():
            return "`none`"
    assert_never(type)
