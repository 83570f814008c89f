"""What a kit holds, as plain data in the kit's language. Nothing here says how large a thing is, or how it is drawn."""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.book.document import Document, Figure
from ruledsl.book.pictures.canvas import XY
from ruledsl.book.pictures.maps.looks import Look
from ruledsl.model.boards import Map

EMBLEMS = ("disc", "diamond", "triangle", "square", "cross", "star", "ring", "bar")
ALTERED = "*"  # on a back, for a number that its state changes in a way that no one number gives


@frozen
class Side:
    """Its things are `solid` with white letters, or pale with black ones. `fill` and `ink` are `#rrggbb`.
    Any `letters` stand in place of its `emblem`, which is one of `EMBLEMS`."""

    name: str
    emblem: str
    solid: bool
    fill: str
    ink: str
    letters: str = ""


@frozen
class Stat:
    """`value` is empty if the players write it in. `brief` is the same without its unit."""

    label: str
    value: str
    brief: str = ""


@frozen
class Face:
    """One side of a counter. `name` is the piece's own, and `state` what this side up says of it.

    `steps` go round the edges, clockwise from the top, for a hidden piece that is turned to show a number.
    A marker has a `colour` or a side. `telling` are the `traits` that are printed even if there is no room for all.
    """

    title: str
    side: Side | None = None
    name: str = ""
    numbers: tuple[Stat, ...] = ()
    traits: tuple[str, ...] = ()
    telling: tuple[str, ...] = ()
    state: str = ""
    steps: tuple[Stat, ...] = ()
    has_facing: bool = False
    is_hidden: bool = False  # it is a back, which shows only what the rules let the enemy see
    is_turned: bool = False  # it is the back of a front with `steps`, and must not show which way is up
    is_marker: bool = False
    colour: str = ""


@frozen
class Counter:
    """`secrecy` is the state in which the enemy sees only its back, if there is just one."""

    front: Face
    back: Face
    secrecy: str = ""


@frozen
class Base:
    """`size` is the diameter of a round one, or else the width and depth, in millimetres."""

    face: Face
    size: tuple[float, ...]


@frozen
class Scenery:
    """`outline` is closed, and in millimetres from its top left corner."""

    title: str
    outline: tuple[XY, ...]
    looks: tuple[Look, ...]


@frozen
class Quotation:
    """A rule of the book. `text` is empty if it is only cited, and `title` if the book gives it none.
    One that `is_own`, such as the piece's track, is quoted even if there is no room for the others."""

    number: str
    title: str
    text: str = ""
    is_own: bool = False


@frozen
class Tally:
    """A number that changes in play. It has `boxes` to mark if it has few values, and is otherwise written in, on
    so many `lines`."""

    label: str
    start: str
    boxes: tuple[str, ...] = ()
    lines: int = 1


@frozen
class Card:
    """A playing card names its `deck` on the back, and a unit card has none. `states` are ticked in play.
    Each of `tables` is rows of cells, of which the first row is the head."""

    title: str
    subtitle: str = ""
    side: Side | None = None
    numbers: tuple[Stat, ...] = ()
    details: tuple[Stat, ...] = ()
    tables: tuple[tuple[tuple[str, ...], ...], ...] = ()
    tallies: tuple[Tally, ...] = ()
    states: tuple[str, ...] = ()
    text: str = ""
    rules: tuple[Quotation, ...] = ()
    actions: tuple[Quotation, ...] = ()
    deck: str = ""


@frozen
class Stop:
    """A box of a track, with a line for each thing that happens there."""

    title: str
    lines: tuple[tuple[Side | None, str], ...] = ()


@frozen
class Track:
    title: str
    stops: tuple[Stop, ...]
    is_of_turns: bool = True


@frozen
class Board:
    """A map to play on. `figure` is how the book draws it."""

    title: str
    figure: Figure
    map: Map = field(repr=False)


@frozen
class Kit:
    """There is an item for each thing to cut out. `sheets` has a section for each scenario and each army list.
    `notes` say where the rules leave a number open."""

    sheets: Document
    sides: tuple[Side, ...]
    counters: tuple[Counter, ...]
    markers: tuple[Counter, ...]
    bases: tuple[Base, ...]
    scenery: tuple[Scenery, ...]
    playing_cards: tuple[Card, ...]
    unit_cards: tuple[Card, ...]
    tracks: tuple[Track, ...]
    boards: tuple[Board, ...]
    notes: tuple[str, ...]
