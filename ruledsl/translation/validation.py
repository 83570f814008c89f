"""Checks each translation against the English that it was made from."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from babel import Locale

from ruledsl.diagnostics import Label, Report, suggestion
from ruledsl.english import quoted
from ruledsl.prose.templates import CATEGORIES, Malformed, Placeholder, parse, placeholders
from ruledsl.prose.text import Phrase
from ruledsl.translation import markup
from ruledsl.translation.catalog import Catalog, Entry
from ruledsl.translation.messages import NAMES, Context

_CONTROL = re.compile(r"[\0-\x08\x0b-\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def placeholders_in(entry: Entry, text: str) -> list[Placeholder]:
    """The placeholders in `text`, which is one side of `entry`. Raises `Malformed`."""
    found: list[Placeholder] = []

    def collect(line: str) -> Phrase:
        found.extend(placeholders(parse(line)))
        return ()

    if Context.of(entry.context).digest:
        markup.read(text, collect)
    elif entry.context not in NAMES:
        collect(markup.one_line(text))
    return found


def check(catalog: Catalog, locale: Locale, report: Report) -> None:
    seen: dict[tuple[str, str], Entry] = {}
    for entry in (each for each in catalog.entries if not each.obsolete):
        first = seen.setdefault((entry.context, entry.english), entry)
        assert entry.span and first.span
        if first is not entry and entry.is_done and first.is_done and entry.text != first.text:
            label = Label(first.span, "It is first translated here.")
            report.error("bad-translation", "This message is translated twice.", entry.span, "Remove one.", label)
        if not entry.is_done:
            continue
        if fault := next(errors(entry), None):
            report.error("bad-translation", fault[0], entry.span, fault[1])
            continue
        for field in (each for each in placeholders_in(entry, entry.text) if each.style == "plural"):
            given = {selector for selector, _ in field.forms}
            if missing := _missing_forms(locale, given):
                message = f"`{{{field.name}}}` lacks the plural form {quoted(missing)}, and would use `other` for it."
                report.warn("missing-plural", message, entry.span, f"{locale.english_name} has {list_forms(locale)}.")


def errors(entry: Entry) -> Iterator[tuple[str, str]]:
    """Each as a message and a hint."""
    if found := _CONTROL.search(entry.text):
        yield f"The translation has the control character U+{ord(found[0]):04X}.", "Write `\\\\` for a backslash."
    try:
        original, translated = placeholders_in(entry, entry.english), placeholders_in(entry, entry.text)
    except Malformed as error:
        yield str(error), "A choice is written like `{1, plural, one {# day} other {# days}}`."
        return
    needed, has = {each.name for each in original}, {each.name for each in translated}
    stamp = Context.of(entry.context)
    known = sorted({*needed, *stamp.numerals})
    for name in sorted(has.difference(known)):
        hint = f"Use {quoted(f'{{{each}}}' for each in known)}." if known else "Write `\\\\{` for a brace that is text."
        yield f"`{{{name}}}` is no placeholder of this message.", suggestion(name, known, hint)
    if missing := sorted(needed - has):
        names = quoted(f"{{{each}}}" for each in missing)
        yield f"The translation leaves out {names}.", "Keep every placeholder as it is."
    has_arguments = stamp.key.endswith((", told", ", question", ", result"))
    for name in (each.name for each in translated if each.style):
        if name.startswith("#") or (has_arguments and not name.isdecimal()):
            yield f"`{{{name}}}` is not a number that can be reworded.", f"Write only `{{{name}}}`."


def _missing_forms(locale: Locale, given: Collection[str]) -> list[str]:
    """A choice with only exact numbers and `other` has no words that agree with the number, so it needs no more."""
    if all(each.startswith("=") or each == "other" for each in given):
        return []
    needed = {locale.plural_form(number) for number in range(200) if f"={number}" not in given}
    return [each for each in CATEGORIES if each in needed and each not in given]


def list_forms(locale: Locale) -> str:
    """The language's plural forms, each with numbers that take it."""
    samples: dict[str, list[str]] = {}
    for number in (*range(1, 31), 0, 100, 1.5, 2.5):
        samples.setdefault(locale.plural_form(number), []).append(str(number))
    return "; ".join(f"{each} ({', '.join(samples[each][:4])})" for each in CATEGORIES if each in samples)
