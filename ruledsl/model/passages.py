"""An author's arrangement of the book."""

from __future__ import annotations

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model.text import Notes


@frozen
class Part:
    """Declarations that share a number. The `says` of its notes words them all."""

    names: tuple[str, ...]
    notes: Notes = field(factory=Notes)


@frozen
class Passage:
    """The first of its `parts` has no letter. It stands in the chapter at index `chapter`, before the entry at index
    `position`. `number` is its number within that chapter, if the author has fixed it."""

    title: str
    parts: tuple[Part, ...]
    chapter: int
    position: int
    number: int | None
    span: Span = field(eq=False, repr=False)
