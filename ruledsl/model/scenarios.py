"""Scenarios."""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.examples import Place
from ruledsl.model.text import Notes


@frozen
class Force:
    """So many pieces of a kind, as the author listed them: for a `side` or nobody, from the start or on a `turn`.
    Each of a unit type has so many `members` of each kind, of which so many take each of its `options`."""

    turn: int | None
    side: str | None
    count: int
    kind: str
    name: str | None
    place: ex.Constant | None
    settings: tuple[tuple[ex.Attribute, ex.Constant], ...]
    members: tuple[tuple[str, int], ...] = ()
    options: tuple[tuple[str, int], ...] = ()


@frozen
class Army:
    """The list that a side brings, unless the host gives it another."""

    side: str
    title: str
    span: Span = field(eq=False, repr=False)


@frozen
class Scenario:
    """With no `sides` of its own, all take part. `pieces` are the `forces` that it starts with; the others arrive by a
    reaction to `turn starts`, which is cited by its title. Its own rules follow it in its chapter."""

    title: str
    map: str | None = None
    sides: tuple[str, ...] = ()
    length: int | None = None
    forces: tuple[Force, ...] = ()
    pieces: tuple[Place, ...] = ()
    notes: Notes = field(factory=Notes)
    armies: tuple[Army, ...] = ()  # their pieces are among `pieces`


def in_scenario(title: str) -> ex.Apply:
    return ex.Apply(ty.YES_NO, "in scenario", (ex.Constant(ty.Enumeration("scenario", (title,)), title),))
