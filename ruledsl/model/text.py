"""The author's own words, with their placeholders resolved."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from attrs import field, frozen

if TYPE_CHECKING:
    from ruledsl.diagnostics import Span
    from ruledsl.model.expressions import Expression


@frozen
class Slot:
    """`{captain}` or `{a flag}` in a `says` line."""

    name: str
    indefinite: bool = False


@frozen
class Figure:
    """`{1}` in the wording of a rule: its first number or roll."""

    expression: Expression


@frozen
class Mention:
    """`{top speed}`, which prints as its value if that is fixed, or `{rough seas}`, a cross-reference."""

    name: str


Text = tuple[str | Slot | Figure | Mention, ...]


@frozen
class Remark:
    """The role is `prose`, `ruling` or `note`."""

    role: str
    text: Text


@frozen
class Image:
    """`width` is the one that it would have of itself, in millimetres."""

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
    """What stands under the ruleset's first line."""

    subtitle: str = ""
    edition: str = ""
    credits: tuple[str, ...] = ()
    cover: Picture | None = None


@frozen
class Notes:
    remarks: tuple[Remark, ...] = ()
    cites: tuple[str, ...] = ()
    says: Text | None = None
    plural: str | None = None
