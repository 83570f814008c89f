"""The author's own words, with their placeholders resolved."""

from __future__ import annotations

from typing import Literal

from attrs import field, frozen

from ruledsl.diagnostics import Span
from ruledsl.model.expressions import Figure, Mention, Notes, Remark, Slot, Text

__all__ = ["Figure", "Image", "Imprint", "Mention", "Notes", "Picture", "Remark", "Slot", "Text"]


@frozen
class Image:
    """`width` is its natural width, in millimetres."""

    format: Literal["svg", "png", "jpg"]
    data: bytes = field(repr=False)
    width: int | None


@frozen
class Picture(Remark):
    """Its `text` is its caption, and `width` is in millimetres. It has no `image` if pictures were not read."""

    path: str
    width: int | None
    image: Image | None
    span: Span = field(eq=False, repr=False)


@frozen
class Imprint:
    """The title page: the lines under the ruleset's header."""

    subtitle: str = ""
    edition: str = ""
    credits: tuple[str, ...] = ()
    cover: Picture | None = None
