"""Reads and writes `.po` files. Babel parses them, once each line is known to be one that it will not misread."""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import field
from babel.messages import pofile
from babel.messages.catalog import Catalog as BabelCatalog
from babel.messages.catalog import Message

from ruledsl.classes import frozen
from ruledsl.diagnostics import Report, Source, Span
from ruledsl.model.links import Unreadable

_STRING = r'"(?:[^"\\]|\\.)*"'
_LINE = re.compile(rf"(?:(msgctxt|msgid|msgstr|msgid_plural|msgstr\[\d+\])\s*)?({_STRING})")
_NEXT = {"": ("msgctxt", "msgid"), "msgctxt": ("msgid",), "msgid": ("msgstr",), "msgstr": ("msgctxt", "msgid")}
_CHARSET = re.compile(rb'Content-Type:[^"]*charset=\s*([\w.:-]+)', re.IGNORECASE)
_WIDTH = 100


@frozen
class Entry:
    """`comments` are the translator's, and `notes` ours. `previous` is the English that a fuzzy `text` translates."""

    context: str
    english: str
    text: str = ""
    flags: frozenset[str] = frozenset()
    comments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    previous: str = ""
    obsolete: bool = False
    span: Span | None = field(default=None, eq=False, repr=False)

    @property
    def is_done(self) -> bool:
        return bool(self.text.strip()) and "fuzzy" not in self.flags


@frozen
class Catalog:
    header: Entry
    entries: tuple[Entry, ...]

    def field(self, name: str) -> str:
        found = re.search(rf"^{name}:(.*)$", self.header.text, re.MULTILINE | re.IGNORECASE)
        return found[1].strip() if found else ""


def decode(path: str, data: bytes) -> Source:
    """Editors convert a file to Unicode without mending its header, so that is believed last."""
    declared = found[1].decode() if (found := _CHARSET.search(data)) else "utf-8"
    encodings = ["utf-8-sig", declared]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    faults = []
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            faults.append(getattr(error, "start", 0))
            continue
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        return Source(path, unicodedata.normalize("NFC", text))
    line = len(re.findall(rb"\r\n?|\n", data[: faults[0]])) + 1
    said = f"its header says `{declared}`" if found else "it has no header to name its encoding"
    raise Unreadable(f"{path}:{line}: this is not UTF-8 text, and {said}. Save it again as UTF-8.")


def parse(source: Source, report: Report) -> Catalog | None:
    """None if the file has errors of syntax."""
    spans, start = [], 0
    for line in source.text.split("\n"):
        spans.append(Span(source, start, start + len(line)))
        start += len(line) + 1
    own = Report()
    lines = list(_checked(spans, own))
    for fault in own.diagnostics:
        report.add(fault)
    if own.failed:
        return None
    collector = _Collector()
    pofile.PoFileParser(collector, abort_invalid=True).parse(lines)
    entries = [_entry(message, is_obsolete, spans, lines) for message, is_obsolete in collector.found]
    header = next((each for each in entries if not (each.context or each.english or each.obsolete)), Entry("", ""))
    return Catalog(header, tuple(each for each in entries if each is not header))


def _checked(spans: list[Span], report: Report) -> Iterator[str]:
    """Each line in its tidiest form. Babel would take `msgstr "no end` for `no en`."""
    state, last = "", spans[0]
    for span in spans:
        line = span.text.strip()
        mark = "#~ " if line.startswith("#~") else ""
        body = line.removeprefix("#~").strip()
        if not body or line.startswith(("#:", "#-")):
            yield ""
        elif mark and body.startswith("|"):
            yield f"#{body}"
        elif body.startswith("#") and state in ("", "msgstr"):
            state = ""
            yield body
        elif not (found := _LINE.fullmatch(body)):
            hint = 'Text stands between straight quotes on each of its lines. Write `\\"` for a quote within it.'
            report.error("bad-po", "This is not a line of a `.po` file.", span, hint)
            return
        elif found[1] in ("msgid_plural", "msgstr[0]"):
            hint = "Keep one `msgstr`, and write the forms in it: `{1, plural, one {# day} other {# days}}`."
            report.error("bad-po", "A sentence may have several numbers, so `msgid_plural` is not used.", span, hint)
            return
        elif found[1] not in _NEXT[state] if found[1] else not state:
            hint = "An entry is its comments, then `msgctxt`, `msgid` and `msgstr`."
            report.error("bad-po", f"A `{_NEXT[state][-1]}` is missing before this line.", span, hint)
            return
        else:
            state, last = found[1] or state, span
            yield f"{mark}{found[1] or ''} {found[2]}"
    if state not in ("", "msgstr"):
        report.error("bad-po", "The file ends in the middle of an entry.", last, "Add its `msgstr`.")


class _Collector(BabelCatalog):
    """Babel's own catalog merges entries that are given twice, and drops headers that it does not know."""

    def __init__(self) -> None:
        super().__init__()
        found = self.found = list[tuple[Message, bool]]()

        class Obsolete(dict[Any, Message]):
            def __setitem__(self, key: object, message: Message) -> None:
                found.append((message, True))

        self.obsolete = Obsolete()

    def __setitem__(self, id: object, message: Message) -> None:
        self.found.append((message, False))


def _entry(message: Message, is_obsolete: bool, spans: list[Span], lines: list[str]) -> Entry:
    assert isinstance(message.id, str) and isinstance(message.string, str)
    first = (message.lineno or 1) - 1
    at = next((at for at in range(first, len(lines)) if lines[at].removeprefix("#~ ").startswith("msgstr")), first)
    at += at + 1 < len(lines) and lines[at].endswith('msgstr ""') and lines[at + 1].startswith(' "')
    earlier = " ".join(each[1:] for each in message.user_comments if each.startswith("|")).partition('msgid "')[2]
    return Entry(
        message.context or "",
        message.id,
        message.string,
        frozenset(flag for flag in message.flags if flag and not flag.endswith("-format")),
        tuple(each for each in message.user_comments if not each.startswith("|")),
        tuple(message.auto_comments),
        "".join(map(pofile.unescape, re.findall(_STRING, f'"{earlier}'))),
        is_obsolete,
        spans[at],
    )


def write(catalog: Catalog) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(each)) for each in (catalog.header, *catalog.entries))


def _lines(entry: Entry) -> Iterable[str]:
    """Babel's writer would rewrap the translator's comments, and flag a sentence with `50% of` as a format."""

    def part(prefix: str, keyword: str, text: str) -> list[str]:
        return [prefix + line for line in f"{keyword} {pofile.normalize(text, width=_WIDTH)}".split("\n")]

    mark = "#~ " * entry.obsolete
    yield from (f"# {each}".rstrip() for each in entry.comments)
    yield from (f"#. {each}" for each in entry.notes)
    yield from [f"#, {', '.join(sorted(entry.flags))}"] if entry.flags else []
    yield from part("#~| " if entry.obsolete else "#| ", "msgid", entry.previous) if entry.previous else []
    yield from part(mark, "msgctxt", entry.context) if entry.context else []
    yield from part(mark, "msgid", entry.english)
    yield from part(mark, "msgstr", entry.text)
