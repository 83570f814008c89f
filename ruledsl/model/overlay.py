"""Makes one change of a variant to the declarations below it.

A faulty change is reported and then made as well as it can be. So where two variants both change one thing, both can
be applied in silence, before the file that combines them has the last word.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar, assert_never

from attrs import evolve

from ruledsl.classes import define
from ruledsl.diagnostics import Label, Problem, Report, Span, suggestion
from ruledsl.english import plural, quoted
from ruledsl.model import members, rows
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Name, Text, name_key

D = TypeVar("D", bound=dc.Entry)

_SETTINGS = {dc.Phases: "turn", dc.Sides: "sides", dc.Lengths: "lengths", dc.Grid: "hexes"}
# These are all consulted alike, so one may take the place of another.
_CONSULTED = (dc.Value, dc.Fact, dc.Table)
CITED = (*_CONSULTED, dc.Rule, dc.Track, dc.Always, dc.Event)


def name_of(entry: dc.Entry) -> str:
    match entry:
        case dc.Example() | dc.Chapter():
            return entry.title.text
        case dc.Track():
            return entry.kind.text
        case dc.Profiles():
            return entry.parent.text
    name = getattr(entry, "name", None)
    return name.text if isinstance(name, Name) else _SETTINGS.get(type(entry), "")


def profiles_with(entries: Sequence[dc.Entry], kind: Name) -> dc.Profiles | None:
    tables = (entry for entry in entries if isinstance(entry, dc.Profiles))
    return next((table for table in tables if kind in rows.labels(table.body)), None)


@define
class Overlay:
    entries: list[dc.Entry]
    report: Report

    def add(self, entry: dc.Entry, chapter: dc.Chapter | None) -> None:
        """It goes at the end of the chapter, which is added if it is new. With none, it opens the book."""
        if not chapter:
            same_file = (each.span.source == entry.span.source for each in self.entries)
            self.entries.insert(next((index for index, same in enumerate(same_file) if not same), 0), entry)
            return
        starts = [(index, each) for index, each in enumerate(self.entries) if isinstance(each, dc.Chapter)]
        ends = [*(index for index, _ in starts[1:]), len(self.entries)]
        for (_, each), end in zip(starts, ends, strict=False):
            if (name_key(each.title.text), each.printed) == (name_key(chapter.title.text), chapter.printed):
                self.entries.insert(end, entry)
                return
        self.entries += [chapter, entry]

    def change(self, change: dc.Change) -> None:
        match change:
            case dc.Replace(definition=new):
                self._put(self._replaced(new, change.span), new)
            case dc.Withdraw(target=target):
                old = self._withdrawn(target)
                self.entries = [entry for entry in self.entries if entry is not old]
            case dc.ReplaceAttribute():
                self._replace_attribute(change.kind, change.definition)
            case dc.ReplaceCells(definition=new) | dc.Extend(definition=dc.Table() as new):
                table = self._find(new.name.text, (dc.Table,), new.name.span)
                body = rows.patched(table.body, new.body, self.report, extends=isinstance(change, dc.Extend))
                self._put(table, evolve(table, body=body, notes=_with_notes(table.notes, new.notes)))
            case dc.Extend(definition=new):
                self._extend(evolve(new, span=change.span))
            case _:
                assert_never(change)

    def _put(self, old: dc.Entry, new: dc.Entry) -> None:
        self.entries = [new if entry is old else entry for entry in self.entries]

    def _all(self, name: str, sorts: tuple[type[D], ...], span: Span) -> list[D]:
        candidates: list[D] = [entry for entry in self.entries if isinstance(entry, sorts)]
        if found := [entry for entry in candidates if name_key(name_of(entry)) == name_key(name)]:
            return found
        hint = suggestion(name, map(name_of, candidates), "To add something new, just declare it.")
        raise Problem("unknown-target", f"The base rules have no `{name}` of this sort.", span, hint)

    def _find(self, name: str, sorts: tuple[type[D], ...], span: Span) -> D:
        return self._all(name, sorts, span)[0]

    def _replaced(self, new: dc.Definition, span: Span) -> dc.Entry:
        """A kind may have several tracks, and several tables of profiles."""
        sorts: tuple[type[dc.Entry], ...] = _CONSULTED if isinstance(new, _CONSULTED) else (type(new),)
        found = self._all(name_of(new), sorts, span)

        def is_alike(old: dc.Entry) -> bool:
            if isinstance(old, dc.Profiles) and isinstance(new, dc.Profiles):
                return bool(set(rows.labels(old.body)) & set(rows.labels(new.body)))
            return isinstance(old, dc.Track) and isinstance(new, dc.Track) and _counter(old) == _counter(new)

        return next(filter(is_alike, found), found[0])

    def _withdrawn(self, target: Name | Text) -> dc.Entry:
        if isinstance(target, Text):
            return self._find(target.text, (dc.Example,), target.span)
        tracks = {f"{each.kind.key} {_counter(each)}": each for each in self.entries if isinstance(each, dc.Track)}
        if target.key in tracks:
            return tracks[target.key]
        sorts: tuple[type[dc.Entry], ...] = CITED
        found = self._all(target.text, sorts, target.span)
        if len(named := [name for name, track in tracks.items() if track.kind == target]) > 1:
            hint = f"Write {quoted(named, 'or')}."
            raise Problem("unknown-target", f"`{target.text}` has several tracks.", target.span, hint)
        return found[0]

    def _extend(self, new: dc.Definition) -> None:
        if isinstance(new, dc.Kind):
            self._extend_kind(new)
        elif isinstance(new, dc.Phases | dc.Sides):
            old: dc.Phases | dc.Sides = self._find(name_of(new), (type(new),), new.span)
            names = members.woven(old.names, new.names, new.span, self.report)
            self._put(old, evolve(old, names=names, notes=_with_notes(old.notes, new.notes)))
        elif isinstance(new, dc.Enumeration):
            for index, (host, extended) in enumerate(members.extended(self.entries, new, self.report)):
                self._put(host, extended if index else evolve(extended, notes=_with_notes(host.notes, new.notes)))

    def _extend_kind(self, new: dc.Kind) -> None:
        if table := profiles_with(self.entries, new.name):
            message = f"`{new.name.text}` is a row of profiles, which has no attributes of its own."
            raise Problem("unknown-target", message, new.name.span, f"Extend `{table.parent.text}` instead.")
        kind = self._find(new.name.text, (dc.Kind,), new.name.span)
        existing = self._attributes(kind.name)
        for line in new.body:
            if found := existing.get(line.name):
                message = f"`{kind.name.text}` already has `{line.name.text}`."
                hint = f"To change it, write `replace attribute {kind.name.text}'s {line.name.text} = ...`."
                self.report.error("duplicate-name", message, line.name.span, hint, Label(found[0][1].span, "here"))
        kept = (line for line in kind.body if all(line.name != each.name for each in new.body))
        self._put(kind, evolve(kind, body=(*kept, *new.body), notes=_with_notes(kind.notes, new.notes)))

    def _attributes(self, name: Name | None) -> dict[Name, list[tuple[dc.Kind, dc.Attribute]]]:
        """The lines about each attribute of a kind, from the kind itself upwards."""
        kinds = {entry.name: entry for entry in self.entries if isinstance(entry, dc.Kind)}
        found: dict[Name, list[tuple[dc.Kind, dc.Attribute]]] = {}
        while name and (kind := kinds.pop(name, None)):
            for line in kind.body:
                found.setdefault(line.name, []).append((kind, line))
            name = kind.parent
        return found

    def _replace_attribute(self, name: Name, new: dc.Attribute) -> None:
        table = profiles_with(self.entries, name)
        host = table or self._find(name.text, (dc.Kind,), name.span)
        attributes = self._attributes(table.parent if table else name)
        if new.name not in attributes:
            hint = suggestion(new.name.text, (each.text for each in attributes), "Add it with `extend kind`.")
            raise Problem("unknown-target", f"`{name.text}` has no attribute `{new.name.text}`.", new.name.span, hint)
        (nearest, old), (owner, declared) = attributes[new.name][0], attributes[new.name][-1]
        if not declared.type and owner is not host:
            message = f"`{new.name.text}` is worked out for every `{owner.name.text}` alike."
            hint = f"Replace `{owner.name.text}'s {new.name.text}`, or adjust it in a rule with `if this is a ...`."
            raise Problem("unknown-target", message, new.name.span, hint)
        assert new.value
        if isinstance(host, dc.Profiles):
            body = rows.with_default(host.body, name, new.name, new.value)
            self._put(host, evolve(host, body=body, notes=_with_notes(host.notes, new.notes)))
        elif nearest is not host:
            lines = host.body if old.value == new.value else (*host.body, evolve(new, notes=()))
            self._put(host, evolve(host, body=lines, notes=_with_notes(host.notes, new.notes)))
        else:
            # The base's remarks on a derived attribute explain a formula that is gone.
            is_gone = not declared.type and old.value != new.value
            notes = tuple(note for note in old.notes if note.role == "says" or not is_gone)
            line = evolve(old, span=new.span, value=new.value, notes=_with_notes(notes, new.notes))
            if old is not declared:  # a line that only gives a default has no text of its own
                line = evolve(line, notes=old.notes)
            remarks = host.notes if old is declared else _with_notes(host.notes, new.notes)
            self._put(
                host, evolve(host, body=tuple(line if each is old else each for each in host.body), notes=remarks)
            )


def _counter(track: dc.Track) -> str:
    action = track.steps[0].action
    return name_key(plural(action.text)) if track.counter == action else track.counter.key


def _with_notes(old: Sequence[dc.Note], new: Sequence[dc.Note]) -> tuple[dc.Note, ...]:
    """Remarks add up, but there is only one wording."""
    reworded = {note.role for note in new} & {"says", "plural"}
    return (
        *(note for note in old if note.role not in reworded),
        *(note for note in new if note not in old or note.role in reworded),
    )
