"""The intermediate form: plain functions over a game, with nothing left implicit.

Absence is an explicit test, precedence a call to the rule that may win, and a limit or the clock ordinary statements.
Operands are evaluated from left to right. A field called `variable` always binds a local, and never reads it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from attrs import frozen

from ruledsl.model import types as ty
from ruledsl.model.expressions import Datum


@frozen
class Of:
    """A type that is built on another. A `cited` item comes with the name of its rule."""

    container: Literal["list", "sequence", "iterator", "cited", "thunk", "optional"]
    item: Type


Internal = Literal[
    "rule", "piece", "refusal", "deferred", "secret", "arguments", "length or distance", "step", "steps", "any"
]
Type = ty.Type | Of | Internal


class Key(NamedTuple):
    """Identifies a function. `subject` is an action, event or value, and `number` the place of one of its cases."""

    role: str
    subject: str = ""
    number: int = 0


Callee = Key | Callable[..., object]  # a generated function, or one of the runtime's or Python's


@frozen
class Node:
    pass


# Expressions


@frozen
class Const(Node):
    value: Datum


@frozen(eq=False)
class Local(Node):
    """Each is distinct from all others, so code can be moved without capture. `name` is only a suggestion."""

    name: str
    type: Type

    __eq__, __hash__ = object.__eq__, object.__hash__


@frozen
class Symbol(Node):
    """Something that the module defines: the game, a class, an attribute's slot, or the domain of a type."""

    role: Literal["game", "class", "slot", "domain"]
    subject: str | ty.Type | None = None


@frozen
class Get(Node):
    """A stored attribute of a piece, or of the record of a space or an edge."""

    subject: Expression
    attribute: str


@frozen
class Member(Node):
    """A field of one of the runtime's objects."""

    subject: Expression
    name: str


@frozen
class Bind(Node):
    """Gives `value`, and names it for what is evaluated afterwards."""

    variable: Local
    value: Expression


@frozen
class IsKind(Node):
    subject: Expression
    type: ty.Piece


@frozen
class Not(Node):
    operand: Expression


@frozen
class Logic(Node):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


@frozen
class Compare(Node):
    """`is` compares pieces and absence, and `==` all else. The operators are those of `logic.OPPOSITES`."""

    left: Expression
    operator: str
    right: Expression


@frozen
class Arithmetic(Node):
    left: Expression
    operator: str
    right: Expression


@frozen
class Conditional(Node):
    test: Expression
    then: Expression
    otherwise: Expression


@frozen
class Tuple(Node):
    items: tuple[Expression, ...]


@frozen
class Record(Node):
    """A new mapping."""

    keys: tuple[str, ...]
    items: tuple[Expression, ...]


@frozen
class Concatenation(Node):
    """A new list of the items of each part."""

    parts: tuple[Expression, ...] = ()


@frozen
class Index(Node):
    subject: Expression
    key: Expression


@frozen
class Lookup(Node):
    """A fixed mapping. `name` is a suggestion."""

    name: str
    pairs: tuple[tuple[str, int], ...]


@frozen
class Fixed(Node):
    """A value that is made once, when the module is loaded. It reads no local. `name` is a suggestion."""

    name: str
    value: Expression


@frozen
class Call(Node):
    """A method is called on the game, unless there is a `receiver`."""

    function: Callee | Expression
    arguments: tuple[Expression, ...] = ()
    keywords: tuple[tuple[str, Expression], ...] = ()
    receiver: Expression | None = None


@frozen
class Reference(Node):
    function: Callee


@frozen
class Lambda(Node):
    body: Expression
    variable: Local | None = None


@frozen
class Select(Node):
    """The items of `source` that pass `test`, or with `item` a value for each of them."""

    variable: Local
    source: Expression
    test: Expression
    item: Expression | None = None


@frozen
class Exists(Node):
    """If the test `may_ask`, a fact is asked only when no item passes without it."""

    variable: Local
    source: Expression
    test: Expression
    may_ask: bool = False


@frozen
class New(Node):
    """A piece that is not yet in play."""

    kind: str
    settings: tuple[tuple[str, Expression], ...]


@frozen
class Roll(Node):
    """A pool of `count` dice, or with no count the face of one die."""

    die: ty.Die
    count: Expression | None
    rule: str


@frozen
class Handle(Node):
    """As in the model: rerolls, explodes, keeps or sorts. To `modify` is to add the operand to each die."""

    pool: Expression
    die: ty.Die
    handling: str
    selector: str
    operand: Expression | None
    once: bool
    rule: str
    most: Expression | None = None


@frozen
class ReadDice(Node):
    """`matches` counts the dice that compare so with the face `other`, and `pairs` with those of a second pool."""

    pool: Expression
    die: ty.Die
    reading: Literal["count", "total", "highest", "lowest", "matches", "pairs"]
    operator: str = ""
    other: Expression | None = None


_Atom = Const | Local | Symbol | Lookup | Fixed | Reference
_Operation = Get | Member | Bind | IsKind | Not | Logic | Compare | Arithmetic | Conditional | Index | Call
_Collection = Tuple | Record | Concatenation | Select
Expression = _Atom | _Operation | _Collection | Lambda | Exists | New | Roll | Handle | ReadDice


# Statements


@frozen
class Assign(Node):
    """If it `declares` the local, its type is spelled out."""

    variable: Local
    value: Expression
    declares: bool = False


@frozen
class Write(Node):
    """Changes an attribute. With no `operation`, `value` is final, and no timer or `simultaneously` can be involved.
    `cause` is the tick at which a temporary change ends, or the reason for a change that the clock makes."""

    piece: Expression
    attribute: str
    operation: str | None
    value: Expression
    rule: str
    cause: Expression | None = None


@frozen
class Log(Node):
    """Adds an entry to the action's explanation."""

    tag: str
    items: tuple[Expression, ...]


@frozen
class Do(Node):
    call: Call


@frozen
class Assume(Node):
    """States what the caller has already tested."""

    test: Expression


@frozen
class If(Node):
    """Runs the body of the first test that holds."""

    branches: tuple[tuple[Expression, Body], ...]
    otherwise: Body = ()


@frozen
class For(Node):
    variable: Local
    source: Expression
    body: Body


@frozen
class Repeat(Node):
    times: Expression
    rule: str
    body: Body


@frozen
class While(Node):
    """It ends within `most` rounds, unless its body counts them as repetitions."""

    test: Expression
    most: int
    body: Body


@frozen
class Within(Node):
    """Runs `body` inside one of the runtime's context managers."""

    manager: Call
    body: Body


@frozen
class Exit(Node):
    manner: Literal["return", "yield", "raise", "break", "continue"]
    value: Expression | None = None


Statement = Assign | Write | Log | Do | Assume | If | For | Repeat | While | Within | Exit
Body = tuple[Statement, ...]


@frozen
class Function(Node):
    """`key` may be a method of the runtime that this overrides. `name` is a suggestion, `rule` is cited for what goes
    wrong in it, and `defaults` belong to the last parameters."""

    key: Callee
    name: str
    rule: str
    parameters: tuple[Local, ...]
    result: Type | None
    body: Body
    defaults: tuple[Const, ...] = ()
    quotes_rule: bool = False


@frozen
class Action:
    """The functions that give the rules which refuse an action, and list the arguments that are worth trying. If that
    list `is_exact`, no rule refuses any of them."""

    refusals: Key | None
    candidates: Key | None
    is_exact: bool = False


GAME = Symbol("game")
TRUE, FALSE, NONE = Const(True), Const(False), Const(None)


def call(function: Callee, *arguments: Expression, **keywords: Expression) -> Call:
    return Call(function, arguments, tuple(keywords.items()))


def method(receiver: Expression, function: Callable[..., object], *arguments: Expression) -> Call:
    return Call(function, arguments, receiver=receiver)


def do(function: Callee, *arguments: Expression) -> Do:
    return Do(Call(function, arguments))


def append(items: Local, item: Expression) -> Do:
    return Do(method(items, list.append, item))


def tuple_of(*items: Expression) -> Tuple:
    return Tuple(items)


def domain(type: ty.Type) -> Symbol:
    return Symbol("domain", type)
