"""Reads and writes `.po` files, as GNU gettext defines them.

Babel and polib each drop some comments, misread `#=` lines and octal escapes, and take `msgstr "no end` for `no en`.
"""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator

from attrs import Factory, define, field, frozen

from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Problem, Report, Source, Span
from ruledsl.translation import strings

# Adjacent strings need a space between them; otherwise the doubled quotes of a rules file would be silently lost.
_TOKEN = re.compile(rf'\s*(?:(msgctxt|msgid_plural|msgid|msgstr\[\d+\]|msgstr)(?!\w)|({strings.LITERAL})(?!")|(#.*))')
_PREVIOUS = re.compile(rf"#(?:~\s*)?\|\s*(msgctxt|msgid)?\s*({strings.LITERAL})")
_NEXT = {"": ("msgctxt", "msgid"), "msgctxt": ("msgid",), "msgid": ("msgstr",), "msgstr": ("msgctxt", "msgid")}
_CHARSET = re.compile(r'Content-Type:[^"]*charset=\s*([\w.:-]+)', re.IGNORECASE | re.ASCII)


@frozen
class Entry:
    """`comments` are whole lines, as they were typed, and `notes` the text of `#.` lines.

    `previous` is the English that a fuzzy `text` translates. `typed` is `text` before NFC normalisation.
    """

    context: str
    english: str
    text: str = ""
    flags: frozenset[str] = frozenset()
    comments: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    previous: str = ""
    obsolete: bool = False
    span: Span | None = field(default=None, eq=False, repr=False)
    typed: str = field(default="", eq=False, repr=False)

    @property
    def is_done(self) -> bool:
        return bool(self.text.strip()) and "fuzzy" not in self.flags


@frozen
class Catalog:
    """`closing` has the comments after the last entry."""

    header: Entry
    entries: tuple[Entry, ...]
    closing: tuple[str, ...] = ()

    def field(self, name: str) -> str:
        found = re.search(rf"^{name}:(.*)$", self.header.text, re.MULTILINE | re.IGNORECASE)
        return found[1].strip() if found else ""


def decode(path: str, data: bytes) -> Source:
    """Editors convert a file to Unicode without updating its header, so the declared charset is tried last."""
    declared = found[1] if (found := _CHARSET.search(data.decode("latin-1"))) else "utf-8"
    error_offsets = []
    for encoding in (json.detect_encoding(data), declared):
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            error_offsets.append(getattr(error, "start", 0))
            continue
        return Source(path, text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a"))
    line = len(re.findall(rb"\r\n?|\n", data[: error_offsets[0]])) + 1
    detail = f"its header says `{declared}`" if found else "it has no header to name its encoding"
    raise Unreadable(f"{path}:{line}: this is not UTF-8 text, and {detail}. Save it again as UTF-8.")


def parse(source: Source, report: Report) -> Catalog | None:
    """None if the file has a syntax error."""
    charset = found[1] if (found := _CHARSET.search(source.text)) else "utf-8"
    try:
        *partials, rest = _partial_entries(source)
        entries = [each.entry(charset) for each in partials]
    except Problem as problem:
        report.add(problem.diagnostic)
        return None
    header = next((each for each in entries if not (each.context or each.english or each.obsolete)), Entry("", ""))
    return Catalog(header, tuple(each for each in entries if each is not header), tuple(rest.comments))


@define
class _PartialEntry:
    """An entry as far as it has been read. `parts` has the strings after each keyword, each with its line."""

    comments: list[str] = Factory(list)
    parts: dict[str, list[tuple[str, Span]]] = Factory(dict)
    obsolete: bool = False

    @property
    def keyword(self) -> str:
        return next(reversed(self.parts), "")

    def entry(self, charset: str) -> Entry:
        def text(keyword: str) -> str:
            written = self.parts.get(keyword, [])
            try:
                return strings.read((each for each, _ in written), charset)
            except (UnicodeError, LookupError):
                hint = "Type the letter itself, or write `\\\\` for a backslash."
                place = next(span for each, span in written if "\\" in each)
                raise Problem(
                    "bad-po", f"The escapes in this text are no letters in `{charset}`.", place, hint
                ) from None

        flags, comments, notes, previous = set[str](), list[str](), list[str](), dict[str, list[str]]()
        for line in self.comments:
            earlier = _PREVIOUS.fullmatch(line)
            if earlier and (keyword := earlier[1] or next(reversed(previous), "")):
                previous.setdefault(keyword, []).append(earlier[2])
            elif line.startswith("#."):
                notes.append(line[2:].strip())
            elif found := _flags(line):
                flags |= found
            else:
                comments.append(line)
        typed = text("msgstr")
        places = [span for each, span in self.parts["msgstr"] if each != '""'] or [self.parts["msgstr"][0][1]]
        return Entry(
            _normalised(text("msgctxt")),
            _normalised(text("msgid")),
            _normalised(typed),
            frozenset(flags),
            tuple(comments),
            tuple(notes),
            _normalised(strings.read(previous.get("msgid", ()), "utf-8", errors="replace")),
            self.obsolete,
            places[0],
            typed,
        )


def _normalised(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _flags(line: str) -> set[str]:
    """gettext also takes flags from `#=` and `#!`. Such a line may just be a banner, so it stays a comment unless it
    has `fuzzy`, the one flag that matters here. Spaces separate flags as commas do."""
    others, fuzzy = re.subn(r"(?<![^\s,])fuzzy(?![^\s,])", ",", line[2:])
    if not (line.startswith("#,") or (fuzzy and line.startswith(("#=", "#!")))):
        return set()
    return {each.strip() for each in (*others.split(","), "fuzzy" * bool(fuzzy))} - {""}


def _partial_entries(source: Source) -> Iterator[_PartialEntry]:
    """The last one has only the comments at the end of the file."""
    partial, last = _PartialEntry(), source.first_line
    for keyword, string, comment, span in _tokens(source):
        lacks_string = bool(partial.keyword) and not partial.parts[partial.keyword]
        if lacks_string and not string:
            raise Problem("bad-po", f"This `{partial.keyword}` has no text.", last, 'Write `""` for an empty one.')
        if partial.keyword == "msgstr" and (comment or keyword in _NEXT["msgstr"]):
            yield partial
            partial = _PartialEntry()
        if keyword == "msgid_plural" or "[" in keyword:
            hint = "Keep one `msgstr`, and write the forms in it: `{1, plural, one {# day} other {# days}}`."
            raise Problem("bad-po", "A sentence may have several numbers, so `msgid_plural` is not used.", span, hint)
        if comment and not partial.keyword:
            partial.comments.append(comment)
        elif string and partial.keyword:
            partial.parts[partial.keyword].append((string, span))
        elif keyword in _NEXT[partial.keyword]:
            partial.parts[keyword], last = [], span
            partial.obsolete |= span.text.lstrip().startswith("#~")
        else:
            hint = "An entry is its comments, then `msgctxt`, `msgid` and `msgstr`."
            raise Problem("bad-po", f"A `{_NEXT[partial.keyword][-1]}` is missing before this line.", span, hint)
    if partial.keyword and not partial.parts.get("msgstr"):
        raise Problem("bad-po", "The file ends in the middle of an entry.", last, "Add its `msgstr`.")
    yield from [partial, _PartialEntry()] if partial.keyword else [partial]


def _tokens(source: Source) -> Iterator[tuple[str, str, str, Span]]:
    """Each is one of a keyword, a string and a comment, with its line."""
    for line in re.finditer(r"(?m)^.+", source.text):
        span, text, at = Span(source, *line.span()), line[0].strip(), 0
        text = re.sub(r"^#~(?!\s*\|)", "", text)  # an obsolete entry is read like any other
        while at < len(text):
            if not (found := _TOKEN.match(text, at)):
                hint = 'Text stands between straight quotes on each of its lines. Write `\\"` for a quote within it.'
                raise Problem("bad-po", "This is not a line of a `.po` file.", span, hint)
            yield found[1] or "", found[2] or "", found[3] or "", span
            at = found.end()


def write(catalog: Catalog) -> str:
    blocks = (*map(_lines, (catalog.header, *catalog.entries)), *([catalog.closing] if catalog.closing else []))
    return "\n".join("".join(f"{line}\n" for line in block) for block in blocks)


def _lines(entry: Entry) -> Iterable[str]:
    def part(prefix: str, keyword: str, text: str) -> list[str]:
        return [prefix + line for line in f"{keyword} {strings.written(text)}".split("\n")]

    mark = "#~ " * entry.obsolete
    yield from entry.comments
    yield from (f"#. {each}".rstrip() for each in entry.notes)
    yield from [f"#, {', '.join(sorted(entry.flags))}"] if entry.flags else []
    yield from part("#~| " if entry.obsolete else "#| ", "msgid", entry.previous) if entry.previous else []
    yield from part(mark, "msgctxt", entry.context) if entry.context else []
    yield from part(mark, "msgid", entry.english)
    yield from part(mark, "msgstr", entry.typed if _normalised(entry.typed) == entry.text else entry.text)
