"""Applies a variant's declarations to those of its base."""

from __future__ import annotations

from collections.abc import Sequence

from ruledsl.diagnostics import Report, Span, suggestion
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Name, Text, name_key

_SETTINGS = {dc.Phases: "turn", dc.Sides: "sides", dc.Lengths: "lengths", dc.Grid: "hexes"}


def apply_changes(
    base: Sequence[dc.Entry],
    changes: Sequence[dc.Entry | dc.Replace | dc.Withdraw],
    report: Report,
) -> list[dc.Entry]:
    """New declarations go at the end of the chapter that the variant names, or else into a chapter of their own."""
    entries = list(base)
    chapter: dc.Chapter | None = None
    for change in changes:
        match change:
            case dc.Replace(definition=new):
                sorts = (type(new),)
                if (index := _find(entries, _name(new) or "", sorts, change.span, report)) is not None:
                    entries[index] = new
            case dc.Withdraw(target=target):
                if (index := _find(entries, target.text, _withdrawable(target), target.span, report)) is not None:
                    del entries[index]
            case dc.Chapter():
                chapter = change
            case _:
                chapter = chapter or dc.Chapter(change.span, True, Text(change.span, "Further rules"))
                end = _chapter_end(entries, chapter)
                entries.insert(end, change)
    return entries


def _withdrawable(target: Name | Text) -> tuple[type, ...]:
    if isinstance(target, Text):
        return (dc.Example,)
    return (dc.Rule, dc.Track, dc.Always, dc.Event, dc.Value, dc.Fact, dc.Table)


def _name(entry: dc.Entry) -> str | None:
    match entry:
        case dc.Example():
            return entry.title.text
        case dc.Track():
            return entry.kind.text
        case dc.Profiles():
            return entry.parent.text
    name = getattr(entry, "name", None)
    return name.text if isinstance(name, Name) else _SETTINGS.get(type(entry))


def _find(entries: list[dc.Entry], name: str, sorts: tuple[type, ...], span: Span, report: Report) -> int | None:
    names = {index: _name(entry) or "" for index, entry in enumerate(entries) if isinstance(entry, sorts)}
    for index, candidate in names.items():
        if name_key(candidate) == name_key(name):
            return index
    hint = suggestion(name, names.values(), "To add something new, declare it without `replace`.")
    report.error("unknown-target", f"The base rules have no `{name}` of this sort.", span, hint)
    return None


def _chapter_end(entries: list[dc.Entry], chapter: dc.Chapter) -> int:
    """Where the chapter of that title ends. It is added if it is new."""
    starts = [(index, entry) for index, entry in enumerate(entries) if isinstance(entry, dc.Chapter)]
    for position, (_, entry) in enumerate(starts):
        if name_key(entry.title.text) == name_key(chapter.title.text):
            return starts[position + 1][0] if position + 1 < len(starts) else len(entries)
    entries.append(chapter)
    return len(entries)
