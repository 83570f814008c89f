"""The author's own words, with their placeholders resolved."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import frozen

if TYPE_CHECKING:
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
class Notes:
    remarks: tuple[Remark, ...] = ()
    cites: tuple[str, ...] = ()
    says: Text | None = None
    plural: str | None = None
