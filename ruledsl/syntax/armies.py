"""Syntax nodes for the lines of a unit type."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

from ruledsl.syntax.terms import Bound, Name, Node


@frozen
class Member(Node):
    """`2..4 sloops`. The kind may be in the plural."""

    least: int
    most: int | None
    kind: Name


@frozen
class Takers(Node):
    """`any sloop`, `up to 2 sloops` or `all sloops`."""

    how_many: int | Literal["any", "all"]
    kind: Name


@frozen
class Item(Node):
    count: int | None
    name: Name


@frozen
class Upgrade(Node):
    """`option refit: any sloop may swap oars for sail for 3 credits`. With no `takers`, the unit itself may."""

    name: Name
    takers: Takers | None
    given: Item | None
    taken: Item
    price: Bound | None
