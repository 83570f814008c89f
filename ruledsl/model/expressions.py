"""Typed expressions.

An operand whose type is `Maybe` can be absent. The node that uses it is then absent too, or false if it is a
test, or empty if it is a collection. `Present`, `Not`, `Logic` and optional parameters are the exceptions.
"""

from __future__ import annotations

from typing import Literal, assert_never

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model.types import YES_NO, Die, Exact, Maybe, Piece, Type
from ruledsl.syntax.vocabulary import FunctionName

# A member, a space, an edge and a piece's id are strings; a point, a shape, a base and a set are tuples.
Datum = Exact | bool | str | tuple["Datum", ...] | None


# An attribute has notes, and a note can hold an expression, so the two are defined together. Import these from `text`.
@frozen
class Slot:
    """`{captain}` or `{a flag}` in a `says` line."""

    name: str
    indefinite: bool = False


@frozen
class Figure:
    """`{1}` in the wording of a rule: its first number or roll."""

    expression: Expression


@frozen
class Mention:
    """`{top speed}`, which prints as its value if that is fixed, or `{rough seas}`, a cross-reference."""

    name: str


Text = tuple[str | Slot | Figure | Mention, ...]


@frozen
class Remark:
    """The role is `prose`, `ruling` or `note`."""

    role: str
    text: Text


@frozen
class Notes:
    """`tied` is the stamp of the meaning that `says` was written for. `bookkeeping` is the place of that line."""

    remarks: tuple[Remark, ...] = ()
    cites: tuple[str, ...] = ()
    says: Text | None = None
    plural: str | None = None
    pronoun: str | None = field(default=None, eq=False)
    tied: str | None = field(default=None, eq=False)
    says_at: Span | None = field(default=None, eq=False, repr=False)
    bookkeeping: Span | None = field(default=None, eq=False, repr=False)


@frozen
class Typed:
    type: Type


@frozen
class Constant(Typed):
    """`written` is a number's digits and unit as the author put them, which is how the book prints it.
    A score is written `4+`."""

    value: Datum
    written: tuple[str, str | None] | None = field(default=None, eq=False)
    is_score: bool = field(default=False, eq=False, kw_only=True)


@frozen
class Variable(Typed):
    """`noun` is what the book calls a variable whose name the author never sees."""

    name: str
    noun: str | None = field(default=None, eq=False)


@frozen
class Attribute:
    """A stored attribute. `owner` is the kind that declares it, or the noun for a space or an edge.
    The number of a trait is one too, which is 0 without the trait. It names the set that it is a `trait_of`."""

    name: str
    owner: str
    type: Type
    default: Constant | None = field(default=None, eq=False)
    reset: str | None = field(default=None, eq=False)
    is_counter: bool = field(default=False, eq=False)
    notes: Notes = field(factory=Notes, eq=False)
    trait_of: str | None = field(default=None, eq=False)


@frozen
class Read(Typed):
    """`subject` is a piece, a space or an edge."""

    subject: Expression
    attribute: Attribute


@frozen
class Narrow(Typed):
    """`subject` if it is of one of the kinds in this node's type, and otherwise absent."""

    subject: Expression


@frozen
class Require(Typed):
    """`subject`, which an enclosing condition has shown to be present. If it has gone since, that is a gap."""

    subject: Expression


@frozen
class Fit(Typed):
    """`subject`, clamped to this node's range, or wrapped if it is a direction."""

    subject: Expression


@frozen
class Consult(Typed):
    """A value, a fact or a table. A table has a shift, or None, for each argument."""

    source: Literal["value", "fact", "table"]
    name: str
    arguments: tuple[Expression, ...]
    shifts: tuple[Expression | None, ...] = ()


@frozen
class ByKind(Typed):
    """An attribute that each kind of `subject` stores or derives in its own way, or the shape that each stands for.

    Each reading has a variable for the piece. The first whose variable fits the piece is taken; one always does."""

    subject: Expression
    readings: tuple[tuple[Variable, Read | Consult | Apply], ...]


@frozen
class Arithmetic(Typed):
    left: Expression
    operator: str
    right: Expression


@frozen
class Round(Typed):
    """To a multiple of `step`; the nearest of two equally near is the higher. `stated` is false for the
    ruleset's own rounding of a distance."""

    subject: Expression
    direction: str
    step: Constant
    stated: bool = True


@frozen
class Compare(Typed):
    """The operator is `is`, `<`, `<=`, `>` or `>=`."""

    left: Expression
    operator: str
    right: Expression


@frozen
class Present(Typed):
    """Whether `subject` is present. Over a `Narrow`, this is the test `is a`."""

    subject: Expression


@frozen
class Contains(Typed):
    collection: Expression
    item: Expression


@frozen
class Not(Typed):
    operand: Expression


@frozen
class Logic(Typed):
    operator: str
    operands: tuple[Expression, ...]


@frozen
class Landmark(Typed):
    """A named space, a region or a zone, as the game's map has it. On a map without it, it is absent or empty."""

    name: str


@frozen
class Routes(Typed):
    """The cheapest route by `way` to each space that one reaches from `start` within `budget`, in the order of their
    ends. `arguments` are the way's, but for its last two. The route of no steps is one of them only `with_start`."""

    way: str
    arguments: tuple[Expression, ...]
    start: Expression
    budget: Expression | None
    with_start: bool = False


# Authors write these in their board's own words, such as `hexes between`, and only if they have a board or a table.
BoardFunction = Literal[
    "edge",
    "neighbour",
    "bearing",
    "row",
    "column",
    "spaces of edge",
    "spaces between",
    "spaces alongside",
    "spaces at corners",
    "spaces left of",
    "spaces right of",
    "edges crossed",
    "edges along",
]
RouteFunction = Literal["start of route", "end of route", "cost of route", "spaces of route", "edges of route"]
TableFunction = Literal[
    "circle",
    "rectangle",
    "polygon",
    "line",
    "dot",
    "footprint",
    "gap",
    "inside",
    "in contact with",
    "overlaps",
    "crosses",
    "length inside",
    "towards",
    "away from",
    "onwards",
]
# These are no part of the vocabulary, so they cannot change how a name of the author's is read.
GameFunction = Literal["opponent", "first", "top", "above all", "below all", "in scenario", "takes part"]
Function = Literal[FunctionName, BoardFunction, RouteFunction, TableFunction, GameFunction, "point", "set"]


@frozen
class Apply(Typed):
    """A call of a built-in function, which `builtins.py` describes."""

    function: Function
    arguments: tuple[Expression, ...] = ()


@frozen
class Query(Typed):
    """The values of the variable's type, or those in `source`, that meet `condition` and tie for `extreme`."""

    variable: Variable
    source: Expression | None
    condition: Expression | None
    extreme: str | None = None
    rank: Expression | None = None


@frozen
class Quantified(Typed):
    """`every`, `some` or `no` result of `query` passes `test`, which uses the query's variable."""

    quantifier: str
    query: Query
    test: Expression | None


@frozen
class Collect(Typed):
    """A number from each of `source` that has one: `ships' price`. If `item` is several members, this is all of them
    together, with their repeats and in their declared order: `ships' guns`. With `for each`, it is any formula."""

    source: Expression
    variable: Variable
    item: Expression


@frozen
class Roll(Typed):
    """A pool of `count` dice, or with no count the face of one die."""

    die: Die
    count: Expression | None


@frozen
class Handle(Typed):
    """Rerolls, explodes, keeps or sorts. `selector` is `highest`, `lowest` or a comparison's operator.

    With `most`, it is about only so many of the dice that match: the highest for `>` and `>=`, and otherwise the
    lowest, of equal ones the first. To `modify` is to add the operand to each die, whatever faces it has."""

    pool: Expression
    handling: str
    selector: str
    operand: Expression | None
    once: bool
    most: Expression | None = None


@frozen
class CountDice(Typed):
    """How many dice compare so with `other`: a face, or a second pool taken pair by pair."""

    pool: Expression
    operator: str
    other: Expression


Expression = (
    Constant
    | Variable
    | Read
    | Narrow
    | Require
    | Fit
    | Consult
    | ByKind
    | Arithmetic
    | Round
    | Compare
    | Present
    | Contains
    | Not
    | Logic
    | Landmark
    | Routes
    | Apply
    | Query
    | Quantified
    | Collect
    | Roll
    | Handle
    | CountDice
)


def strict_operands(node: Expression) -> tuple[Expression, ...]:
    """The operands whose absence can make `node` absent, false or empty."""
    match node:
        case Read() | ByKind() | Narrow() | Fit() | Round() | Present():
            return (node.subject,)
        case Compare() | Arithmetic():
            return node.left, node.right
        case Contains():
            return node.collection, node.item
        case Consult() | Apply():
            return node.arguments
        case Routes():
            return (*node.arguments, node.start, *([node.budget] if node.budget else []))
        case Constant() | Variable() | Landmark() | Require() | Not() | Logic():
            return ()
        case Query() | Quantified() | Collect() | Roll() | Handle() | CountDice():
            return ()
    assert_never(node)


def is_kind(subject: Expression, kinds: tuple[str, ...]) -> Present:
    return Present(YES_NO, Narrow(Maybe(Piece(kinds)), subject))


def negation(test: Expression) -> Expression:
    return test.operand if isinstance(test, Not) else Not(YES_NO, test)


def joined(operator: str, *tests: Expression | None) -> Expression | None:
    """The tests joined by `and` or `or`, flattened. None if there are none."""
    operands = [part for test in tests if test is not None for part in parts(operator, test)]
    return Logic(YES_NO, operator, tuple(operands)) if len(operands) > 1 else next(iter(operands), None)


def parts(operator: str, test: Expression | None) -> tuple[Expression, ...]:
    """The inverse of `joined`."""
    if test is None:
        return ()
    return test.operands if isinstance(test, Logic) and test.operator == operator else (test,)
