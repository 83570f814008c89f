"""The interface through which all printed text is localised. `Voice` is English, and a translation subclasses it.

All printed text passes through a voice, which is also how `ruledsl translate` finds the messages.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal

from attrs import evolve

from ruledsl.prose.templates import Placeholder, Template, Verbatim, emphasised, parse
from ruledsl.prose.text import Inline, Link, Numeral, Phrase, plain

NameKind = Literal["term", "plural", "title", "heading"]
Argument = str | Numeral | Phrase


class Voice:
    code = "en"
    decimal = "."

    def stock(self, key: str, english: str, /, **arguments: Argument) -> Phrase:
        """One of the compiler's fixed phrases. Both strings must be literals, and `key` must never change."""
        return self.fill(parse(english), arguments)

    def label(self, key: str, english: str, /, **arguments: Argument) -> str:
        """`stock`, as plain text."""
        return plain(self.stock(key, english, **arguments))

    def pattern(self, key: str, english: str, /) -> str:
        """`stock`, with its placeholders left for `str.format`."""
        return english

    def name(self, english: str, kind: NameKind = "term") -> str:
        """A `title` names something that can be cited, and a `heading` is a name written in quotes. The names of kinds,
        attributes, members and pieces are terms. Only a translation is asked for a term's `plural`."""
        return english

    def amount(self, numeral: Numeral) -> Numeral:
        return numeral

    def inherit(self, bases: Sequence[Callable[[Voice], object]]) -> None:
        """For a variant. Each of these words everything of one base, in the voice that it is given."""

    def notices(self) -> tuple[Phrase, ...]:
        """Notices about the translation. Call this last, since it depends on what has been translated."""
        return ()

    def listed(self, items: Sequence[Phrase], conjunction: Literal["and", "or"] = "and") -> Phrase:
        if len(items) < 2:
            return items[0] if items else ()
        most = items[0]
        for item in items[1:-1]:
            most = self.stock("list", "{most}, {next}", most=most, next=item)
        if conjunction == "or":
            return self.stock("list or", "{most} or {last}", most=most, last=items[-1])
        return self.stock("list and", "{most} and {last}", most=most, last=items[-1])

    def category(self, number: Fraction, *, ordinal: bool = False) -> str:
        if ordinal:
            return "other" if number % 100 in (11, 12, 13) else _ORDINALS.get(number % 10, "other")
        return "one" if abs(number) == 1 else "other"

    def fill(self, template: Template, arguments: Mapping[str, Argument]) -> Phrase:
        phrases = {name: each if isinstance(each, tuple) else (each,) for name, each in arguments.items()}
        return emphasised(self._expand(template, phrases))

    def _expand(self, template: Template, arguments: Mapping[str, Phrase]) -> Iterator[Inline | Verbatim]:
        for part in template:
            if not isinstance(part, Placeholder):
                yield part
            elif part.forms:
                numeral = number_in(arguments[part.name])
                assert numeral
                yield from self._expand(self._form(part, numeral.value), arguments)
            else:
                nodes = (self._localise(node, bare=part.style == "number") for node in arguments[part.name])
                yield from (Verbatim(node) if isinstance(node, str) else node for node in nodes)

    def _form(self, field: Placeholder, number: Fraction) -> Template:
        forms = dict(field.forms)
        exact = (form for selector, form in field.forms if selector[0] == "=" and Fraction(selector[1:]) == number)
        return next(exact, forms.get(self.category(number, ordinal=field.style != "plural"), forms["other"]))

    def _localise(self, node: Inline, *, bare: bool) -> Inline:
        if isinstance(node, Link):
            return evolve(node, content=tuple(self._localise(each, bare=bare) for each in node.content))
        if isinstance(node, Numeral):
            return self.amount(Numeral(node.figures.replace("-", "−"), node.figures) if bare else node)
        return node


_ORDINALS: dict[Fraction | int, str] = {1: "one", 2: "two", 3: "few"}
ENGLISH = Voice()


def number_in(phrase: Phrase) -> Numeral | None:
    """The numeral that `phrase` consists of, possibly inside a link."""
    only = phrase[0] if len(phrase) == 1 else None
    if isinstance(only, Link):
        return number_in(only.content)
    return only if isinstance(only, Numeral) and only.figures else None
