"""Updates a catalog to match the rules. A translator's text is never dropped.

A current entry is kept. One whose rule has changed is marked fuzzy, and a copy is kept as obsolete, which is restored
automatically if the change is undone. Entries that are not needed also become obsolete.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import takewhile

from attrs import evolve
from babel import Locale
from babel.messages.plurals import get_plural

from ruledsl.prose.text import Phrase
from ruledsl.prose.voice import number_in
from ruledsl.translation import messages, validation
from ruledsl.translation.catalog import Catalog, Entry
from ruledsl.translation.messages import Context
from ruledsl.translation.requests import Request

_MIN_SIMILARITY = 0.7  # for an old translation to be offered as a draft of a new message

_CURRENT_NOTE = "This still holds. The English now reads:"
_OWN_NOTE = re.compile(r"\{.*\} = .*|Give the plural\.|The rule also has \{.*|The author worded this rule: .*")


def started(title: str, locale: Locale) -> Catalog:
    fields = {
        "Project-Id-Version": title,
        "Last-Translator": "",
        "Language": str(locale),
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": get_plural(locale).plural_forms,
    }
    comments = (
        f"{title}, in {locale.english_name}. Fill in each msgstr, and leave the rest as it is.",
        "Keep every placeholder: {1} is a number with its unit, and {#name} the number of a rule.",
        "{1, number} is the number alone, and {1, plural, one {# day} other {# days}} picks a form.",
        f"The forms are {validation.list_forms(locale)}.",
    )
    header = "".join(f"{key}: {text}\n" for key, text in fields.items())
    return Catalog(Entry("", "", header, comments=tuple(f"# {each}" for each in comments)), ())


def updated(old: Catalog, requests: Iterable[Request]) -> Catalog:
    """The `requests` were looked up in the catalogs that `old` inherits from; those found there are left out."""
    requests, old = list(requests), evolve(old, entries=tuple(map(_without_notes, old.entries)))
    by_identity: dict[tuple[str, str], list[Entry]] = {}
    for entry in sorted(old.entries, key=lambda each: (each.obsolete, not each.is_done)):
        by_identity.setdefault(_identity(entry), []).append(entry)
    wanted = {request.wanted.identity for request in requests}
    orphans = [each for each in old.entries if each.text.strip() and _identity(each) not in wanted]
    entries: list[Entry] = []
    consumed: set[int] = set()
    for request in requests:
        stored = by_identity.get(request.wanted.identity, [])
        stored = [each for each in stored if id(each) not in consumed]
        usable = (each for each in stored if _is_current(request, each) and not _is_superseded(each, stored))
        if current := next(usable, None):
            entries.append(_refreshed(request, current))
            consumed.add(id(current))
        elif not request.entry:
            start = next((each for each in stored if not each.obsolete), None)
            entries.append(_to_translate(request, start, [*stored, *filter(None, [request.nearest])], orphans))
            consumed.update([id(start)] if start and not start.is_done else [])
    # A translation that still holds may count in a unit that the English no longer uses.
    units = {f"unit {e.unit}" for each in entries for e in Context.of(each.context).numerals.values()}
    for each in sorted(old.entries, key=lambda each: each.obsolete):
        if each.context in units and each.is_done and _identity(each) not in wanted:
            entries.append(evolve(each, obsolete=False))
            consumed.add(id(each))
            units.remove(each.context)
    unused = (each for each in old.entries if id(each) not in consumed and (each.text.strip() or each.comments))
    entries += (evolve(each, obsolete=True) for each in unused)
    return Catalog(_in_utf8(old.header), tuple(_distinct(entries)), old.closing)


def _without_notes(entry: Entry) -> Entry:
    """Generated notes are dropped, to be written again. A note that a person typed is kept as a comment."""
    notes = takewhile(lambda each: each != _CURRENT_NOTE, entry.notes)
    typed = (each for each in notes if not _OWN_NOTE.fullmatch(each))
    return evolve(entry, notes=(), comments=(*entry.comments, *(f"#. {each}".rstrip() for each in typed)))


def _identity(entry: Entry) -> tuple[str, str]:
    return messages.identity(Context.of(entry.context), entry.english)


def _is_current(request: Request, entry: Entry) -> bool:
    return entry.is_done and not any(validation.errors(entry)) and request.arguments(entry) is not None


def _is_superseded(entry: Entry, stored: Sequence[Entry]) -> bool:
    """An obsolete entry is not restored over work in progress on the same message."""
    return entry.obsolete and any(e.text.strip() and not e.obsolete and e.context == entry.context for e in stored)


def _refreshed(request: Request, entry: Entry) -> Entry:
    """The entry gets the current context only if its placeholders have the same values under it."""
    wanted, kept = request.wanted, evolve(entry, obsolete=False, previous="")
    fresh = evolve(kept, context=str(wanted.context), english=wanted.english)
    names = dict.fromkeys(each.name for each in validation.placeholders_in(entry, entry.text))
    before = request.arguments(entry) or {}
    fits = entry.english == wanted.english and _is_current(request, fresh)
    after = (request.arguments(fresh) or {}) if fits else None
    if after is not None and all(before[name] == after[name] for name in names):
        return evolve(fresh, notes=_notes(request))
    return evolve(kept, notes=(*_values(before, names), _CURRENT_NOTE, *wanted.english.split("\n")))


def _to_translate(request: Request, start: Entry | None, earlier: Sequence[Entry], orphans: Sequence[Entry]) -> Entry:
    wanted = request.wanted
    entry = evolve(start or Entry("", ""), context=str(wanted.context), english=wanted.english, notes=_notes(request))
    source = next((each for each in earlier if each.text.strip()), None) or _closest_orphan(request, orphans)
    if not source:
        return entry
    previous = source.previous or source.english
    previous = "" if previous == wanted.english else previous
    return evolve(entry, text=source.text, typed=source.typed, flags=entry.flags | {"fuzzy"}, previous=previous)


def _closest_orphan(request: Request, orphans: Sequence[Entry]) -> Entry | None:
    category = request.wanted.context.key.split()[0]
    candidates = {each.english: each for each in orphans if each.context.split()[:1] == [category]}
    found = get_close_matches(request.wanted.english, candidates, n=1, cutoff=_MIN_SIMILARITY)
    return candidates[found[0]] if found else None


def _notes(request: Request) -> tuple[str, ...]:
    wanted = request.wanted
    if wanted.context.key == "plural":
        return ("Give the plural.",)
    if wanted.sort in ("stock", "unit"):
        return ()
    unused_numbers = {name: (each,) for name, each in wanted.context.numerals.items() if name not in wanted.arguments}
    return (
        *_values(wanted.arguments, wanted.arguments),
        *(f"The rule also has {each}, which you may use." for each in _values(unused_numbers, unused_numbers)),
        *(["The author worded this rule: check the wording against what the rule does."] if wanted.has_says else []),
    )


def _values(arguments: Mapping[str, Phrase], names: Iterable[str]) -> list[str]:
    shown = [f"{{{name}}} = {numeral.text}" for name in names if (numeral := number_in(arguments[name]))]
    return [", ".join(shown[start : start + 6]) for start in range(0, len(shown), 6)]


def _distinct(entries: Iterable[Entry]) -> Iterator[Entry]:
    """gettext allows a message only once, even if it is obsolete. The text of a second becomes a comment."""
    found: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        first = found.setdefault((entry.context, entry.english), entry)
        text = [f"# Also: {line}".rstrip() for line in entry.text.split("\n") if entry.text not in (first.text, "")]
        comments = (*first.comments, *(each for each in (*entry.comments, *text) if each not in first.comments))
        found[entry.context, entry.english] = evolve(
            first, comments=comments, flags=first.flags | (entry.flags - {"fuzzy"})
        )
    return iter(found.values())


def _in_utf8(header: Entry) -> Entry:
    lines = [line for line in header.text.split("\n") if line]
    place = next((at for at, line in enumerate(lines) if line.lower().startswith("content-type:")), len(lines))
    lines[place : place + 1] = ["Content-Type: text/plain; charset=UTF-8"]
    return evolve(header, text="".join(f"{line}\n" for line in lines))
