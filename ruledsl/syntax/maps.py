"""Syntax nodes for the lines of a map and of the legend."""

from __future__ import annotations

from attrs import frozen

from ruledsl.syntax.lines import GivenPiece
from ruledsl.syntax.terms import Bound, Expression, Name, Node, Quantity, Text

Space = Name | Quantity  # a label, or the name of a space or a region


@frozen
class NamedSpace(Node):
    space: Space
    name: Text


@frozen
class Block(Node):
    """`0303 to 0506`: the spaces from one corner to the opposite one."""

    first: Space
    last: Space


@frozen
class Strips(Node):
    """`columns 1..6` or `row 3`."""

    axis: str
    first: Space
    last: Space | None


Ground = Space | NamedSpace | Block | Strips


@frozen
class Edge(Node):
    first: Space
    second: Space


@frozen
class Mark(Node):
    """A state, as in `reef` or `not reef`, or an attribute with its `value`."""

    negated: bool
    name: Name
    value: Expression | None = None


@frozen
class Marked(Node):
    marks: tuple[Mark, ...]
    ground: tuple[Ground, ...]


@frozen
class MarkedThrough(Node):
    """It marks the edge from each space to the next."""

    marks: tuple[Mark, ...]
    spaces: tuple[Space, ...]


@frozen
class MarkedAlong(Node):
    marks: tuple[Mark, ...]
    edges: tuple[Edge, ...]


@frozen
class Cover(Node):
    """`covers ...`, or if it is `negated`, `leaves out ...`. One that `extends` a map only adds to its spaces."""

    negated: bool
    ground: tuple[Ground, ...]
    extends: bool = False


@frozen
class Size(Node):
    width: Quantity
    depth: Quantity


@frozen
class Borders(Node):
    area: Name
    others: tuple[Name, ...]


@frozen
class Position(Node):
    """Where an area is drawn."""

    area: Name
    across: Bound
    up: Bound


@frozen
class Region(Node):
    name: Name
    ground: tuple[Ground, ...]


@frozen
class Zone(Node):
    name: Name
    shape: Expression


@frozen
class File(Node):
    path: Text
    sheet: Text | None


@frozen
class Layer(Node):
    """`from "coast.csv"`. With an `attribute`, each cell is a value of that one."""

    attribute: Name | None
    file: File


@frozen
class Synonym(Node):
    """`"R" means reef`: what a word in the map's files stands for."""

    word: Text
    marks: tuple[Mark, ...] = ()


Line = (
    Marked
    | MarkedThrough
    | MarkedAlong
    | NamedSpace
    | Cover
    | Size
    | Borders
    | Position
    | Region
    | Zone
    | GivenPiece
    | Layer
    | Synonym
)


@frozen
class Style(Node):
    """`reef: grey, dots`."""

    subject: Name
    looks: tuple[Name | Text, ...]
