"""The voice of a translated book. It records every message that is requested, and which had no translation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import chain

from attrs import evolve
from babel import Locale
from babel.numbers import get_decimal_symbol

from ruledsl.english import plural
from ruledsl.model import types as ty
from ruledsl.model.text import Text
from ruledsl.prose.scope import Gathered, PassageTranslator, Scope
from ruledsl.prose.templates import Placeholder, parse, placeholders
from ruledsl.prose.text import ORDINAL, TIMES, Blank, Block, Numeral, Paragraph, Phrase, Strong, plain, whole
from ruledsl.prose.voice import Argument, NameKind, Voice, number_in
from ruledsl.translation import markup, messages
from ruledsl.translation.catalog import Catalog, Entry
from ruledsl.translation.meaning import meaning
from ruledsl.translation.messages import Context, Message
from ruledsl.translation.requests import Request

# These appear inside translated sentences, so they fall back on symbols and not on English words.
_NEUTRAL_FALLBACKS = {"ordinal": "{n}.", "unit times": "{n}×"}


class Translator(PassageTranslator):
    """The first of the `catalogs` that has a current translation of a message is used."""

    def __init__(self, locale: Locale, catalogs: Sequence[Catalog]) -> None:
        self.locale, self.code, self.decimal = locale, str(locale), get_decimal_symbol(locale)
        self.requests: dict[Message, Request] = {}
        self._is_model_translated = False
        self._catalogs = catalogs
        self._bases: Sequence[Callable[[Voice], object]] = ()
        self._fitted: dict[tuple[str, str], Context] = {}  # by key and English, the context that a translation fitted
        self._entries: dict[tuple[str, str], list[tuple[Entry, bool]]] = {}
        for catalog in catalogs:
            is_model_translated = catalog.field("X-Model-Translated").lower() in ("yes", "true")
            for entry in (each for each in catalog.entries if each.text.strip() and not each.obsolete):
                key = messages.identity(Context.of(entry.context), entry.english)
                self._entries.setdefault(key, []).append((entry, is_model_translated))

    def inherit(self, bases: Sequence[Callable[[Voice], object]]) -> None:
        self._bases = bases

    @cached_property
    def _of_bases(self) -> list[dict[tuple[str, str], Context]]:
        """`_fitted`, for each base of a variant."""
        twins = [Translator(self.locale, self._catalogs) for _ in self._bases]
        for speak, twin in zip(self._bases, twins, strict=True):
            speak(twin)
        return [each._fitted for each in twins]

    def _as_in_bases(self, request: Request) -> Iterator[Request]:
        """What reads just as it does in a base has that translation, though a variant has changed what it rests on."""
        wanted = request.wanted
        for context in (each.get((wanted.context.key, wanted.english)) for each in self._of_bases):
            if context and context.shown == wanted.context.shown and not wanted.has_says:
                yield evolve(request, wanted=evolve(wanted, context=context))

    def _find(
        self, wanted: Message, scope: Scope | None = None, parameters: tuple[str, ...] = ()
    ) -> tuple[str, Mapping[str, Phrase]] | None:
        request, known = Request(wanted, scope, parameters), self._entries.get(wanted.identity, [])
        for asked in chain([request], self._as_in_bases(request) if known and wanted.sort == "generated" else ()):
            for entry, is_model_translated in known:
                if entry.is_done and (arguments := asked.arguments(entry)) is not None:
                    self.requests.setdefault(wanted, evolve(request, entry=entry))
                    self._is_model_translated |= is_model_translated and wanted.sort != "stock"
                    self._fitted[wanted.context.key, wanted.english] = asked.wanted.context
                    return entry.text, arguments
        self.requests.setdefault(wanted, evolve(request, nearest=known[0][0] if known else None))
        # Request its units too, since its translation will need them.
        for numeral in filter(None, (*map(number_in, wanted.arguments.values()), *wanted.context.numerals.values())):
            self.amount(numeral)
        return None

    def _line(self, wanted: Message) -> Phrase | None:
        found = self._find(wanted)
        return self.fill(parse(markup.one_line(found[0])), found[1]) if found else None

    def _marker(self) -> Strong:
        return Strong(self.stock("untranslated", "[not translated]"))

    def stock(self, key: str, english: str, /, **arguments: Argument) -> Phrase:
        phrases = {name: each if isinstance(each, tuple) else (each,) for name, each in arguments.items()}
        return self._line(Message("stock", Context(f"stock {key}"), english, phrases)) or self.fill(
            parse(_NEUTRAL_FALLBACKS.get(key, english)), arguments
        )

    def stock_requests(self, phrases: Iterable[tuple[str, str]]) -> Iterator[Request]:
        """A request for each of the compiler's phrases, whether this book uses it or not."""
        for context, english in dict(phrases).items():
            blanks = {each.name: (whole(1),) for each in placeholders(parse(english))}
            wanted = Message("stock", Context(context), english, blanks)
            self.requests.pop(wanted, None)
            self._find(wanted)
            yield self.requests[wanted]

    def pattern(self, key: str, english: str, /) -> str:
        blanks = {each.name: (Blank(each.name),) for each in parse(english) if isinstance(each, Placeholder)}
        return plain(self.stock(key, english, **blanks), template=True)

    def name(self, english: str, kind: NameKind = "term") -> str:
        if not any(map(str.isalpha, english)):
            return english
        found = self._find(Message("name", Context(kind), english))
        return markup.one_line(found[0]) if found else f"{english} [en]"

    def authored(self, scope: Scope, text: Text, english: Phrase) -> Phrase:
        writer = markup.MessageWriter(scope)
        if not (typed := writer.authored(text).strip()):
            return english
        return self._line(Message("text", Context("text"), typed, writer.arguments)) or (self._marker(), " ", *english)

    def generated(self, scope: Scope, subject: object, part: str, english: tuple[Block, ...]) -> tuple[Block, ...]:
        if found := self._generated(scope, subject, part, english):
            return markup.read(found[0], lambda line: self.fill(parse(line), found[1]))
        opening = english[0].sentences if isinstance(english[0], Paragraph) else ()
        marked = (self._marker(), " ", *opening[0]) if opening else (self._marker(),)
        return Paragraph((marked, *opening[1:])), *english[bool(opening) :]

    def phrase(self, scope: Scope, subject: object, part: str, english: Phrase) -> Phrase:
        if not english:
            return ()
        if found := self._generated(scope, subject, part, (Paragraph((english,)),)):
            return self.fill(parse(markup.one_line(found[0])), found[1])
        return (self._marker(), " ", *english)

    def gathered(self, scope: Scope, subject: Gathered, english: tuple[Block, ...]) -> tuple[Block, ...] | None:
        found = self._generated(scope, subject, "", english)
        return markup.read(found[0], lambda line: self.fill(parse(line), found[1])) if found else None

    def _generated(
        self, scope: Scope, subject: object, part: str, english: tuple[Block, ...]
    ) -> tuple[str, Mapping[str, Phrase]] | None:
        writer = markup.MessageWriter(scope)
        meant, text = meaning(scope, subject, part), writer.blocks(english)
        context = Context(meant.key, meant.digest, tuple(writer.shown), meant.figures)
        wanted = Message("generated", context, text, writer.arguments, meant.has_says)
        declared = subject[0] if isinstance(subject, tuple) and subject[1] == () else None
        return self._find(wanted, scope, tuple(each.name for each in getattr(declared, "parameters", ())))

    def notices(self) -> tuple[Phrase, ...]:
        if not self._is_model_translated:
            return ()
        return (
            self.stock(
                "model-translated",
                "This edition is model-translated: a language model made it. If in doubt, go by the English.",
            ),
        )

    def category(self, number: Fraction, *, ordinal: bool = False) -> str:
        """A fraction with no exact decimal takes the plural form of its decimal approximation."""
        decimal = Decimal(number.numerator) / number.denominator
        return (self.locale.ordinal_form if ordinal else self.locale.plural_form)(decimal)

    def amount(self, numeral: Numeral) -> Numeral:
        if not numeral.figures:
            return numeral
        if numeral.unit is None:
            return evolve(numeral, text=numeral.figures.replace("-", "−").replace(".", self.decimal))
        number = Numeral(numeral.figures, numeral.figures)
        text = self._built_in(numeral.unit, number) or self._measure(numeral.unit, number) or (numeral.text, " [en]")
        return evolve(numeral, text=plain(text))

    def _built_in(self, unit: str, n: Numeral) -> Phrase:
        if re.fullmatch(r"d\d+", unit):
            return self.stock("unit dice", "{n, plural, =1 {} other {#}}d{sides}", n=n, sides=unit[1:])
        text = {
            "in": lambda: self.stock("unit inch", "{n}″", n=n),
            "cm": lambda: self.stock("unit centimetre", "{n} cm", n=n),
            "mm": lambda: self.stock("unit millimetre", "{n} mm", n=n),
            "%": lambda: self.stock("unit percent", "{n}%", n=n),
            ty.ANGLE: lambda: self.stock("unit degree", "{n}°", n=n),
            ty.HEXES: lambda: self.stock("unit hex", "{n, plural, one {# hex} other {# hexes}}", n=n),
            TIMES: lambda: self.stock("unit times", "{n, plural, =1 {once} =2 {twice} other {# times}}", n=n),
            ORDINAL: lambda: self.stock(
                "ordinal", "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}", n=n
            ),
        }
        return text[unit]() if unit in text else ()

    def _measure(self, unit: str, n: Numeral) -> Phrase | None:
        english = f"{{n, plural, one {{# {unit}}} other {{# {plural(unit)}}}}}"
        return self._line(Message("unit", Context(f"unit {unit}"), english, {"n": (n,)}))
