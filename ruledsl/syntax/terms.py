"""Syntax nodes for the parts of a line: expressions and types."""

from __future__ import annotations

import unicodedata
from fractions import Fraction
from functools import lru_cache

from attrs import field, frozen

from ruledsl.diagnostics import Span


@lru_cache(maxsize=1 << 14)
def name_key(text: str) -> str:
    """What two spellings of one name have in common: case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


def quotation(text: str) -> str:
    """`text` as a rules file writes it."""
    return '"' + text.replace('"', '""') + '"'


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


@frozen
class Name(Node):
    text: str = field(eq=name_key)

    @property
    def key(self) -> str:
        return name_key(self.text)


@frozen
class Dash(Name):
    """A profile's cell that holds only a dash. Unlike an empty one, it does not ask for the default."""


@frozen
class Text(Node):
    text: str


@frozen
class Quantity(Node):
    """`digits` is kept because `0101` is a hex and `1.0` is not a whole number. A score is written `4+`."""

    digits: str
    unit: Name | None
    is_score: bool = field(default=False, eq=False)

    @property
    def number(self) -> Fraction:
        return Fraction(self.digits)


@frozen
class Truth(Node):
    value: bool


@frozen
class Dice(Node):
    """`2d6`, `d6` or `(size) d6`."""

    count: Expression | None
    sides: int


@frozen
class CountedUnit(Node):
    """`(size) combat dice` or `(steps) credits`."""

    count: Expression
    unit: Name


@frozen
class Listing(Node):
    """A point, or several members of an enumeration."""

    items: tuple[Expression, ...]


@frozen
class Call(Node):
    name: Name
    arguments: tuple[Expression, ...]


@frozen
class Shifted(Node):
    key: Expression
    shift: Expression


@frozen
class Possessive(Node):
    owner: Expression
    name: Name


@frozen
class Negative(Node):
    operand: Expression


@frozen
class Arithmetic(Node):
    left: Expression
    operator: str
    right: Expression


@frozen
class Rounding(Node):
    direction: str
    step: Expression | None


@frozen
class Rounded(Node):
    operand: Expression
    rounding: Rounding


@frozen
class Comparison(Node):
    """`is x` has the operator `is`."""

    operator: str
    other: Expression
    negated: bool = False


@frozen
class IsA(Node):
    negated: bool
    kind: Name


@frozen
class IsAmong(Node):
    negated: bool
    collection: Expression


@frozen
class IsWithin(Node):
    negated: bool
    reach: Expression
    centre: Expression


@frozen
class IsIn(Node):
    """`is in harbour`, where that is a set and not the rest of a state's name."""

    negated: bool
    collection: Expression


@frozen
class Meets(Node):
    """How two things lie on a table: `is inside`, `is in contact with`, `overlaps` or `crosses`."""

    negated: bool
    relation: str
    other: Expression


Predicate = Comparison | IsA | IsAmong | IsWithin | IsIn | Meets


@frozen
class Test(Node):
    subject: Expression
    predicate: Predicate


@frozen
class Not(Node):
    operand: Expression


@frozen
class Logic(Node):
    operator: str
    operands: tuple[Expression, ...]


@frozen
class Filter(Node):
    """`whose state is sound`, `whose fleet's side is red`, or with no attributes `that is sound`."""

    attributes: tuple[Name, ...]
    predicate: Predicate


@frozen
class Course(Node):
    """`sailing(ship) from harbour within 6 knots`, after `route by`."""

    way: Name
    arguments: tuple[Expression, ...] | None
    start: Expression | None
    budget: Expression | None


@frozen
class Selection(Node):
    """`ship called other in neighbours whose ... with lowest ... where ...`.

    One of routes has a `course`, and may have a `goal`: a place, or the description of one.
    """

    noun: Name
    called: Name | None
    source: Expression | None
    filters: tuple[Filter, ...]
    extreme: str | None
    rank: Expression | None
    where: Expression | None = None
    course: Course | None = None
    goal: Expression | Selection | None = None


@frozen
class Quantified(Node):
    quantifier: str
    selection: Selection
    predicate: Predicate | None = None
    such_that: Expression | None = None


@frozen
class Handled(Node):
    """One step in the handling of dice: `pool, keep highest 3`. It is about no more than `most` of them."""

    pool: Expression
    handling: str
    selector: str
    operand: Expression | None
    once: bool
    most: Expression | None = None


@frozen
class OfEach(Node):
    """`ship's guns * 2 for each ship`, as the argument of a total."""

    item: Expression
    selection: Selection


@frozen
class InScenario(Node):
    """The condition that each line of a scenario's own rule gains. No author writes it."""

    title: str


Expression = (
    Name
    | Text
    | Quantity
    | Truth
    | Dice
    | CountedUnit
    | Listing
    | Call
    | Shifted
    | Possessive
    | Negative
    | Arithmetic
    | Rounded
    | Test
    | Not
    | Logic
    | Quantified
    | Handled
    | OfEach
    | InScenario
)


def called(node: Expression) -> tuple[Name | None, tuple[Expression, ...]]:
    """The name and the arguments of `sail(ship)`, or of a bare `sail`. Anything else has no name."""
    if isinstance(node, Call):
        return node.name, node.arguments
    return node if isinstance(node, Name) else None, ()


@frozen
class Ratio(Node):
    first: Quantity
    second: Quantity


Bound = Quantity | Negative | Ratio


@frozen
class Band(Node):
    low: Bound | None
    high: Bound | None


@frozen
class Rest(Node):
    """The `otherwise` row or column of a table."""


Heading = Band | Bound | Name | Truth | Rest


@frozen
class NamedType(Node):
    optional: bool
    names: tuple[Name, ...]


@frozen
class RangeType(Node):
    optional: bool
    band: Band


@frozen
class Trait(Node):
    """`armoured (1..3)`, among the members of a set."""

    name: Name
    band: Band


@frozen
class Members(Node):
    """`one of a, b`, `any of a, b` or `a < b`. `several ships` names a type, and `repeats` if that is of members."""

    names: tuple[Name, ...]
    ordered: bool = False
    several: bool = False
    numbered: tuple[Trait, ...] = field(default=(), kw_only=True)
    optional: bool = False
    repeats: bool = False


Type = NamedType | RangeType | Members | Course
