"""Converts a gettext language code to the language tag and text direction that browsers and Typst need."""

from __future__ import annotations

from babel import Locale
from babel.core import parse_locale

# gettext names a script by a modifier, as in `sr@latin`.
SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva"}


def tag(code: str) -> str:
    """The BCP 47 tag: `pt_BR` gives `pt-BR`, and `sr@latin` gives `sr-Latn`."""
    code, _, modifier = code.partition("@")
    language, territory, script, variant = parse_locale(code)[:4]
    return "-".join(filter(None, (language, SCRIPTS.get(modifier, script), territory, variant)))


def direction(code: str) -> str:
    """`ltr` or `rtl`."""
    code, _, modifier = code.partition("@")
    return "ltr" if modifier in SCRIPTS else Locale.parse(code).text_direction
