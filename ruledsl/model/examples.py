"""Properties and examples."""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.model.expressions import Attribute, Constant, Consult, Expression, Read, Variable
from ruledsl.model.text import Notes
from ruledsl.syntax import terms


@frozen
class Claim:
    """True of every position, or with `after` whenever that action has been done."""

    condition: Expression
    span: Span = field(eq=False, repr=False)
    after: str | None = None


@frozen
class Property:
    """An `inherited` property or example comes unchanged from the base of a variant."""

    name: str
    claims: tuple[Claim, ...]
    notes: Notes
    inherited: bool = field(default=False, eq=False)


@frozen
class Place:
    piece: str
    kind: str
    settings: tuple[tuple[Attribute, Constant], ...]


@frozen
class Edit:
    piece: str
    attribute: Attribute
    value: Constant


@frozen
class EditTerrain:
    """`site` is a space or an edge."""

    site: Constant
    attribute: Attribute
    value: Constant


@frozen
class SetClock:
    """`part` is `turn`, `side` or `phase`."""

    part: str
    value: int | str


@frozen
class Suppose:
    """The answer to a fact from here on, for these arguments or with None for any."""

    fact: str
    arguments: tuple[Constant, ...] | None
    answer: Constant


@frozen
class Do:
    action: str
    arguments: tuple[Constant, ...]
    times: int = 1
    dice: tuple[int | str, ...] = ()
    answers: tuple[Constant, ...] = ()


@frozen
class Begin:
    """Sets up a scenario and starts it. With no `dice`, any come from a fixed seed. It is only ever the first step."""

    scenario: str
    dice: tuple[int | str, ...] = ()
    answers: tuple[Constant, ...] = ()


@frozen
class Expect:
    """`pieces` are the example's pieces that the condition names."""

    condition: Expression
    pieces: tuple[Variable, ...]


@frozen
class ExpectRefusal:
    rules: tuple[str, ...]


@frozen
class ExpectQuestion:
    """The name of the fact that is asked, or else of the piece or side that must choose."""

    subject: str
    is_fact: bool


Step = Begin | Place | Edit | EditTerrain | SetClock | Suppose | Do | Expect | ExpectRefusal | ExpectQuestion


@frozen
class Example:
    """`steps` begins with those of the example that this one starts from. `spans` has one for each step.
    `map` is the title of the map that it is played on, if the ruleset has any."""

    title: str
    steps: tuple[Step, ...]
    spans: tuple[Span, ...] = field(eq=False, repr=False)
    notes: Notes = field(factory=Notes)
    inherited: bool = field(default=False, eq=False)
    map: str | None = None


@frozen
class Asked:
    """An expression about the end of play. `pieces` are those that it names."""

    expression: Expression
    pieces: tuple[Variable, ...]
    span: Span = field(eq=False, repr=False)


@frozen
class Point:
    text: str
    figure: Constant
    written: terms.Expression = field(eq=False, repr=False)


@frozen
class Sweep:
    """`subject` is a value, or an attribute of one piece."""

    subject: Consult | Read
    points: tuple[Point, ...]
    span: Span = field(eq=False, repr=False)


@frozen(kw_only=True)
class Odds(Example):
    """The `steps` lead to a position. From there the `actions` make a round, which is played so many `times`, or with
    no number for as long as it takes; `until` is tested before each. Each group of `shown` is counted together."""

    actions: tuple[tuple[Do, Span], ...]
    times: tuple[int, ...] = (1,)
    until: Asked | None = None
    shown: tuple[tuple[Asked, ...], ...] = ()
    sweep: Sweep | None = None
    is_chart: bool = False
    span: Span = field(eq=False, repr=False)


def broken_by_variant(fault: Diagnostic, name: str, *, is_example: bool) -> Diagnostic:
    """Says that `fault`, in an inherited example or property, is caused by the variant."""
    keyword, named = ("example", f'"{name}"') if is_example else ("always", name)
    what = f"the example {named}" if is_example else f"the property `{name}`"
    removal = f"remove example {named}" if is_example else f"remove {name}"
    hint = f"If that is meant, restate it in the variant with `replace {keyword} {named}:`, or write `{removal}`."
    message = f"The variant breaks {what} of its base. {fault.message}"
    return Diagnostic("broken-by-variant", message, fault.span, hint, fault.related)
