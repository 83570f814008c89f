"""Syntax nodes for the lines of a sequence of play and of a scenario."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from ruledsl.syntax.lines import Block, Setting
from ruledsl.syntax.terms import Expression, Name, Node, Text

Sort = Literal["once", "each turn", "each side", "alternate", "one side", "at once", "repeat", "if"]


@frozen
class Manner(Node):
    """How often a stage is played, and by whom. `side` goes first, or alone. An alternation with no `condition` goes
    on until all pass."""

    sort: Sort
    side: Expression | None = None
    condition: Expression | None = None


@frozen
class Stage(Block["Stage"]):
    """`for each side: sailing, gunnery`. The lines under it belong to its one name, or with none to its manners."""

    manners: tuple[Manner, ...]
    names: tuple[Name, ...]


@frozen
class Part(Node):
    """`3 sloops` or `2 refits`: a member or an option of a unit type."""

    count: int | None
    name: Name


@frozen
class Force(Node):
    """`2 frigates at 0705 with hull = 3`. With a count, the kind may be in the plural."""

    count: int | None
    kind: Name
    called: Name | None
    place: Expression | None
    fittings: tuple[Setting | Part, ...] = ()


@frozen
class Deployment(Block[Force]):
    """What a side, or nobody, has from the start or gains on a `turn`."""

    turn: int | None
    side: Name | None


@frozen
class Brings(Node):
    side: Name
    title: Text


@frozen
class Players(Node):
    sides: tuple[Name, ...]


@frozen
class Lasts(Node):
    turns: int


@frozen
class Formula(Node):
    """`replace fact in sight = ...`, for one scenario."""

    fact: Name
    expression: Expression
