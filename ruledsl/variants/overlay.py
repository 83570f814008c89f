"""Makes the changes of a variant in a list of declarations.

A faulty change is reported and then made as well as it can be. So where two variants both change one thing, both can
be applied in silence, before the file that combines them has the last word.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from attrs import Factory, define, evolve

from ruledsl.diagnostics import Label, Problem, Report, Span, suggestion
from ruledsl.model.walk import find
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.lines import Cost
from ruledsl.syntax.terms import Call, Listing, Members, Name, Shifted, name_key
from ruledsl.variants import members, rows
from ruledsl.variants.targets import D, Path, has_row, name_of, named, path_of


@define
class Overlay:
    """`missteps` has what the changes so far have done to the steps of each table's keys."""

    entries: list[dc.Entry]
    report: Report
    paths: dict[dc.Entry, Path] = Factory(dict)
    missteps: list[tuple[dc.Table, rows.Misstep]] = Factory(list)

    def at(self, path: Path | None) -> dc.Entry | None:
        return next((entry for entry in self.entries if path_of(entry, self.paths) == path), None)

    def add(self, entry: dc.Entry, chapter: dc.Chapter | None, path: Path | None) -> None:
        """It goes at the end of the chapter, which is added if it is new. With none, it opens the book."""
        if path and isinstance(entry, dc.Track | dc.Profiles):
            self.paths[entry] = path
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

    def change(self, change: dc.Change, target: Path | None) -> None:
        """`target` is what `Targets` made of the change."""
        match change:
            case dc.Replace(definition=new):
                self._put(self._target(target, name_of(new), change.span), new)
            case dc.Withdraw(target=name):
                old = self._target(target, name.text, name.span)
                self.entries = [entry for entry in self.entries if entry is not old]
            case dc.ReplaceAttribute():
                self._replace_attribute(change.kind, change.definition)
            case dc.ReplaceCells(definition=new) | dc.Extend(definition=dc.Table() as new):
                self._patch(new, extends=isinstance(change, dc.Extend))
            case dc.Extend(definition=new):
                self._extend(evolve(new, span=change.span))
            case _:
                assert_never(change)

    def is_inherited(self, change: dc.ReplaceAttribute) -> bool:
        """Whether the kind has this default, and would have it from the kind above if it did not say so itself."""
        lines = self._attributes(change.kind).get(change.definition.name, [])
        own = sum(kind.name == change.kind for kind, _ in lines)
        is_same = all(line.value == change.definition.value for _, line in lines[: own + 1])
        return is_same and len(lines) > own and not (change.definition.notes or self._profiles(change.kind))

    def shifts(self, table: dc.Table, axis: int) -> Iterator[Span]:
        """Where the rules shift this key of a table."""
        purses = [cost.purse for cost in find(self.entries, Cost)]  # a walk does not enter them
        for call in find([self.entries, purses], Call):
            if call.name == table.name:
                yield from (each.span for each in call.arguments[axis : axis + 1] if isinstance(each, Shifted))

    def _put(self, old: dc.Entry, new: dc.Entry) -> None:
        if isinstance(old, dc.Track | dc.Profiles):
            self.paths[new] = path_of(old, self.paths)
        self.entries = [new if entry is old else entry for entry in self.entries]

    def _target(self, path: Path | None, name: str, span: Span) -> dc.Entry:
        if found := self.at(path):
            return found
        raise Problem("unknown-target", f"`{name}` is already removed.", span, "To bring it back, just declare it.")

    def _find(self, name: str, sorts: tuple[type[D], ...], span: Span) -> D:
        return named(self.entries, name, sorts, span)[0]

    def _profiles(self, kind: Name) -> dc.Profiles | None:
        return next((each for each in self.entries if isinstance(each, dc.Profiles) and has_row(each, kind)), None)

    def _patch(self, new: dc.Table, *, extends: bool) -> None:
        table = self._find(new.name.text, (dc.Table,), new.name.span)

        def order(axis: int, names: Sequence[Name]) -> Members | None:
            return members.holding(self.entries, table.keys[axis].name, names) if axis < len(table.keys) else None

        body, missteps = rows.patched(table.body, new.body, order, self.report, extends=extends)
        self.missteps += [(table, each) for each in missteps]
        self._put(table, evolve(table, body=body, notes=_with_notes(table.notes, new.notes)))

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
        if table := self._profiles(new.name):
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
        kinds = {kind.name: kind for entry in self.entries for kind in _kinds(entry)}
        found: dict[Name, list[tuple[dc.Kind, dc.Attribute]]] = {}
        while name and (kind := kinds.pop(name, None)):
            for line in kind.body:
                found.setdefault(line.name, []).append((kind, line))
            name = kind.parent
        return found

    def _replace_attribute(self, name: Name, new: dc.Attribute) -> None:
        table = self._profiles(name)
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
            lines = (*host.body, evolve(new, notes=()))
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


def _kinds(entry: dc.Entry) -> Iterator[dc.Kind]:
    """The kinds that `entry` declares. A row of profiles is one whose cells are new defaults."""
    if isinstance(entry, dc.Kind):
        yield entry
    elif isinstance(entry, dc.Profiles):
        for row in entry.body[1:]:
            body = tuple(
                dc.Attribute(cell.span, name, None, Listing(cell.span, cell.items) if cell.items[1:] else cell.items[0])
                for (_, name), cell in rows.cells((entry.body[0], row))
                if cell.items and isinstance(name, Name)
            )
            names = (name for name in rows.labels([row]) if isinstance(name, Name))
            yield from (dc.Kind(row.span, False, name, entry.parent, body=body) for name in names)


def _with_notes(old: Sequence[dc.Note], new: Sequence[dc.Note]) -> tuple[dc.Note, ...]:
    """Remarks add up, but there is only one wording."""
    reworded = {note.role for note in new} & {"says", "plural"}
    return (
        *(note for note in old if note.role not in reworded),
        *(note for note in new if note not in old or note.role in reworded),
    )
