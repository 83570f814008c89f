"""Parses text with placeholders, as a translator writes it. The plural forms are those of ICU's MessageFormat.

    A wall withstands {1, plural, one {# blow} other {# blows}}, unless it is *undermined* ({#sapping}).

Braces around anything else are literal. A backslash escapes the punctuation character after it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from string import punctuation

from attrs import frozen

from ruledsl.prose.text import Emphasis, Inline, Phrase, Strong, merged

PLACEHOLDER = re.compile(r"(?<!\{)\{ *(#?\w[\w '’-]*?) *(?:\}|, *([a-zA-Z]+) *(?=[,}]))")
_SPECIAL = re.compile(r"[\\{}#]")
_SELECTOR = re.compile(r"\s*(=-?\d{1,20}(?:\.\d{1,20})?|[a-z]+)\s*\{")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})(?=[^\s*])(.+?)(?<=[^\s*])\1(?![\w*])", re.DOTALL)
_MAX_DEPTH = 8
CATEGORIES = ("zero", "one", "two", "few", "many", "other")


class Malformed(Exception):
    """A syntax error in a template."""


@frozen
class Placeholder:
    """`style` is `number` for an amount without its unit, `plural` or `selectordinal` for a choice among `forms`, and
    otherwise empty. Within a form, `#` is a `number` placeholder."""

    name: str
    style: str = ""
    forms: tuple[tuple[str, Template], ...] = ()


@frozen
class Verbatim:
    """Text in which a star does not mark emphasis."""

    text: str


Template = tuple[str | Verbatim | Placeholder, ...]


@cache
def parse(text: str) -> Template:
    return _parts(text, 0, ())[0]


def _parts(text: str, at: int, open_choices: tuple[str, ...]) -> tuple[Template, int]:
    """`open_choices` names the enclosing choices. The innermost one's form ends at a closing brace."""
    parts: list[str | Verbatim | Placeholder] = []
    while at < len(text):
        letter, following = text[at], text[at + 1 : at + 2]
        if letter == "\\" and following and following in punctuation:
            parts.append(Verbatim(following))
            at += 2
        elif letter == "}" and open_choices:
            return tuple(parts), at + 1
        elif letter == "#" and open_choices:
            parts.append(Placeholder(open_choices[-1], "number"))
            at += 1
        elif letter == "{" and (found := PLACEHOLDER.match(text, at) if parts else PLACEHOLDER.match(text[at:])):
            placeholder, at = _placeholder(text, at + len(found[0]), found[1], found[2] or "", open_choices)
            parts.append(placeholder)
        else:
            stop = _SPECIAL.search(text, at + 1)
            end = stop.start() if stop else len(text)
            parts.append(text[at:end])
            at = end
    if open_choices:
        raise Malformed(f"A form of `{{{open_choices[-1]}}}` has no closing brace.")
    return tuple(parts), at


def _placeholder(text: str, at: int, name: str, style: str, open_choices: tuple[str, ...]) -> tuple[Placeholder, int]:
    if not style or (style == "number" and text[at] == "}"):
        return Placeholder(name, style), at + bool(style)
    if style not in ("plural", "selectordinal") or text[at] != ",":
        raise Malformed(f"`{{{name}, {style}` is not `{{{name}, number}}`, nor the start of a list of forms.")
    if len(open_choices) == _MAX_DEPTH:
        raise Malformed(f"Forms lie more than {_MAX_DEPTH} deep in one another.")
    forms: dict[str, Template] = {}
    at += 1
    while found := _SELECTOR.match(text, at):
        if not (found[1].startswith("=") or found[1] in CATEGORIES):
            raise Malformed(f"`{found[1]}` is no plural form: those are {', '.join(CATEGORIES)}, or such as `=1`.")
        if found[1] in forms:
            raise Malformed(f"`{{{name}}}` has the form `{found[1]}` twice.")
        forms[found[1]], at = _parts(text, found.end(), (*open_choices, name))
    rest = text[at:].lstrip()
    if not rest.startswith("}"):
        raise Malformed(f"The forms of `{{{name}}}` must each be like `one {{text}}`, and end with a closing brace.")
    if "other" not in forms:
        raise Malformed(f"`{{{name}}}` has no form `other`, which is for every number that the rest leave out.")
    return Placeholder(name, style, tuple(forms.items())), len(text) - len(rest) + 1


def placeholders(template: Template) -> Iterator[Placeholder]:
    """In written order, including those nested in forms."""
    for part in template:
        if isinstance(part, Placeholder):
            yield part
            for _, form in part.forms:
                yield from placeholders(form)


def emphasised(pieces: Iterable[Inline | Verbatim]) -> Phrase:
    """The stars in the strings among `pieces` mark emphasis."""
    letters = [letter for each in pieces for letter in (each if isinstance(each, str) else [each])]
    masked = "".join(letter if isinstance(letter, str) else "\0" for letter in letters)
    nodes: list[Inline | Verbatim] = []
    end = 0
    for found in _EMPHASIS.finditer(masked):
        inner, stars = emphasised(letters[found.start(2) : found.end(2)]), len(found[1])
        inner = (Strong(inner),) if stars > 1 else inner
        nodes += (*letters[end : found.start()], *((Emphasis(inner),) if stars != 2 else inner))
        end = found.end()
    return merged(each.text if isinstance(each, Verbatim) else each for each in (*nodes, *letters[end:]))
