"""The fixed words that the format writers print, such as "Contents"."""

from __future__ import annotations

from attrs import frozen

from ruledsl.prose.voice import ENGLISH, Voice


@frozen
class Labels:
    """`example` is a template with `{title}`, and `table_page` one with `{page}`."""

    contents: str
    glossary: str
    index: str
    example: str
    search: str
    nothing_found: str
    page_numbers: str
    rule_numbers: str
    table_page: str
    added: str
    changed: str
    removed: str


def labels(voice: Voice = ENGLISH) -> Labels:
    return Labels(
        contents=voice.label("contents", "Contents"),
        glossary=voice.label("glossary", "Glossary"),
        index=voice.label("index", "Index"),
        example=voice.pattern("example", "Example: {title}"),
        search=voice.label("search", "Search"),
        nothing_found=voice.label("nothing found", "Nothing matches."),
        page_numbers=voice.label(
            "index of pages", "Each term has its rule in brackets, and then its pages. It is defined on the bold one."
        ),
        rule_numbers=voice.label("index of rules", "The numbers are rules. A term is defined in the bold one."),
        table_page=voice.pattern("table page", "The table is at the foot of page {page}."),
        added=voice.label("mark added", "New"),
        changed=voice.label("mark changed", "Changed"),
        removed=voice.label("mark removed", "Removed"),
    )
