"""Every word that a writer prints of its own accord. A translation replaces each of them whole."""

from __future__ import annotations

from attrs import frozen


@frozen
class Labels:
    contents: str = "Contents"
    example: str = "Example: {title}"
    search: str = "Search"
    nothing_found: str = "Nothing matches."
    page_numbers: str = "The numbers are pages. Bold type shows where a term is defined."
    rule_numbers: str = "The numbers are rules. Bold type shows where a term is defined."
    added: str = "New"
    changed: str = "Changed"
    removed: str = "Removed"
    untranslated: str = "Not translated"
