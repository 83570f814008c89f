"""What the writers agree on."""

from __future__ import annotations

import re

from ruledsl.book.document import Lookup
from ruledsl.prose.numbering import printed_order


def anchor(target: str) -> str:
    """The name in an address of a rule, a chapter or another section."""
    if re.fullmatch(r"\d+(\.\d+)+", target):
        return f"rule-{target.replace('.', '-')}"
    return f"chapter-{target}" if target.isdecimal() else re.sub(r"[^\w-]", "-", target)


def is_address(target: str) -> bool:
    """Whether a link leads out of the book."""
    return target.startswith(("https://", "http://", "mailto:"))


def stopped(title: str) -> str:
    """A title that runs into its text."""
    return title if title.endswith((".", "?", "!", "…", ":")) else f"{title}."


def places(lookup: Lookup) -> list[tuple[str, bool]]:
    """The rule numbers of a line of the index in order, each with whether it defines the term."""
    return [(each, each in lookup.defined) for each in sorted({*lookup.defined, *lookup.used}, key=printed_order)]
