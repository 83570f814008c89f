"""Unit types and army lists."""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model import expressions as ex
from ruledsl.model.examples import Place
from ruledsl.model.scenarios import Force
from ruledsl.model.text import Notes

ARMY_LIST = "army list"  # the event whose bans say which lists a side may bring


@frozen
class Member:
    """A unit has from `least` to `most` pieces of this kind. Each refers to it by its `link`."""

    kind: str
    least: int
    most: int
    link: ex.Attribute


@frozen
class Item:
    """So many of a `member` of the set in `attribute`. With no member, the attribute is a yes or no."""

    attribute: ex.Attribute
    member: str | None
    count: int = 1


@frozen
class Upgrade:
    """An option of a unit type. It is open to the members of the kind `takers`, or with none to the unit itself: to at
    `most` so many, or to any number; and if `is_for_all`, only to all of them together. Each gives up `given` and gains
    `taken`, and has the `price` added to its `purse`."""

    name: str
    takers: str | None
    most: int | None
    is_for_all: bool
    given: Item | None
    taken: Item
    price: ex.Constant | None = None
    purse: ex.Attribute | None = None


@frozen
class UnitType:
    members: tuple[Member, ...]
    options: tuple[Upgrade, ...]


@frozen
class ArmyList:
    """`forces` are as the author listed them, with no side. `pieces` are what they come to for each side."""

    title: str
    forces: tuple[Force, ...]
    pieces: tuple[tuple[str, tuple[Place, ...]], ...]
    notes: Notes
    span: Span = field(eq=False, repr=False)
