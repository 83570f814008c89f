"""The language in which a book speaks. This one is English, and a translation overrides it.

All that is printed goes through one of these methods, and that is also how `ruledsl translate` finds it.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from attrs import evolve

from ruledsl.prose.templates import Place, Template, Verbatim, emphasised, parse
from ruledsl.prose.text import Block, Inline, Link, Numeral, Phrase, plain

if TYPE_CHECKING:
    from ruledsl.model.text import Text
    from ruledsl.prose.scope import Scope

Sort = Literal["term", "plural", "title", "heading"]
Filling = str | Numeral | Phrase


class Voice:
    code = "en"
    decimal = "."

    def stock(self, key: str, english: str, /, **filling: Filling) -> Phrase:
        """Words of the compiler's own. Both strings are literals at the call, and `key` must never change."""
        return self.fill(parse(english), filling)

    def label(self, key: str, english: str, /, **filling: Filling) -> str:
        """`stock`, as plain text."""
        return plain(self.stock(key, english, **filling))

    def pattern(self, key: str, english: str, /) -> str:
        """`stock`, with its placeholders left for `str.format`."""
        return english

    def name(self, english: str, sort: Sort = "term") -> str:
        """A `title` is the name of something that can be cited, and a `heading` is written in quotes. The names of
        kinds, attributes, members and pieces are terms. Only a translation is asked for the `plural` of one."""
        return english

    def amount(self, numeral: Numeral) -> Numeral:
        return numeral

    def authored(self, scope: Scope, text: Text, english: Phrase) -> Phrase:
        """An author's paragraph."""
        return english

    def generated(self, scope: Scope, subject: object, part: str, english: tuple[Block, ...]) -> tuple[Block, ...]:
        """What is said of `subject`: an entry, an attribute or the run of an example, or a pair of an entry and the
        piece of it that is meant. `part` tells apart the things that are said of one subject, and must never change."""
        return english

    def phrase(self, scope: Scope, subject: object, part: str, english: Phrase) -> Phrase:
        """`generated`, for one line."""
        return english

    def notices(self) -> tuple[Phrase, ...]:
        """What a reader must be told of the translation. Ask last, since it depends on what has been translated."""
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

    def fill(self, template: Template, filling: Mapping[str, Filling]) -> Phrase:
        phrases = {name: each if isinstance(each, tuple) else (each,) for name, each in filling.items()}
        return emphasised(self._pieces(template, phrases))

    def _pieces(self, template: Template, filling: Mapping[str, Phrase]) -> Iterator[Inline | Verbatim]:
        for part in template:
            if not isinstance(part, Place):
                yield part
            elif part.forms:
                numeral = number_in(filling[part.name])
                assert numeral
                yield from self._pieces(self._form(part, numeral.value), filling)
            else:
                nodes = (self._shown(node, bare=part.style == "number") for node in filling[part.name])
                yield from (Verbatim(node) if isinstance(node, str) else node for node in nodes)

    def _form(self, place: Place, number: Fraction) -> Template:
        forms = dict(place.forms)
        exact = (form for selector, form in place.forms if selector[0] == "=" and Fraction(selector[1:]) == number)
        return next(exact, forms.get(self.category(number, ordinal=place.style != "plural"), forms["other"]))

    def _shown(self, node: Inline, *, bare: bool) -> Inline:
        if isinstance(node, Link):
            return evolve(node, content=tuple(self._shown(each, bare=bare) for each in node.content))
        if isinstance(node, Numeral):
            return self.amount(Numeral(node.figures.replace("-", "−"), node.figures) if bare else node)
        return node


_ORDINALS: dict[Fraction | int, str] = {1: "one", 2: "two", 3: "few"}
ENGLISH = Voice()


def number_in(phrase: Phrase) -> Numeral | None:
    """The amount that `phrase` is, linked or not."""
    only = phrase[0] if len(phrase) == 1 else None
    if isinstance(only, Link):
        return number_in(only.content)
    return only if isinstance(only, Numeral) and only.figures else None
