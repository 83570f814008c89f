"""Applies a variant's changes to a list of declarations.

A faulty change is reported and then applied as far as possible. So when two variants change the same thing, both can be
applied with their errors suppressed, before the variant that combines them overrides the result.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeVar, assert_never

from attrs import Factory, define, evolve

from ruledsl.diagnostics import Label, Problem, Report, Span, suggestion
from ruledsl.model.walk import find
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import terms
from ruledsl.syntax.lines import Cost
from ruledsl.syntax.terms import Call, Listing, Members, Name, Shifted, name_key
from ruledsl.variants import members, rows
from ruledsl.variants.targets import BOARD, EDGES, D, Path, has_row, name_of, named, own_entry, path_of

_Implied = TypeVar("_Implied", dc.Terrain, dc.Legend)


@define
class Overlay:
    """`unclear_shifts` has the changes so far that make a shift along a table's headings ambiguous."""

    entries: list[dc.Entry]
    report: Report
    paths: dict[dc.Entry, Path] = Factory(dict)
    unclear_shifts: list[tuple[dc.Table, rows.UnclearShift]] = Factory(list)

    def at(self, path: Path | None) -> dc.Entry | None:
        return next((entry for entry in self.entries if path_of(entry, self.paths) == path), None)

    def add(self, entry: dc.Entry, chapter: dc.Chapter | None, path: Path | None) -> None:
        """Appends `entry` to its chapter, which is added if it is new. With no chapter, it starts the book."""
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
        """`target` is the path that `Targets.resolve` gave for the change."""
        match change:
            case dc.Replace() | dc.RemoveDeclaration() if target and target[0] is dc.Scenario and target[2:]:
                self._change_in_scenario(change, target)
            case dc.Replace(definition=new):
                old = self._target(target, name_of(new), change.span)
                self._swap(old, _answering(old, new) if isinstance(new, dc.Value) and new.answers else new)
            case dc.RemoveDeclaration(target=name):
                old = self._target(target, name.text, name.span)
                self.entries = [entry for entry in self.entries if entry is not old]
            case dc.ReplaceAttribute():
                self._replace_attribute(change.kind, change.definition)
            case dc.ReplaceCells(definition=new):
                self._patch(new, extends=False)
            case dc.Extend(definition=new):
                self._extend(evolve(new, span=change.span))
            case _:
                assert_never(change)

    def _change_in_scenario(self, change: dc.Replace | dc.RemoveDeclaration, target: Path) -> None:
        scenario, new = self.at(target[:2]), change.definition if isinstance(change, dc.Replace) else None
        if not (isinstance(scenario, dc.Scenario) and (old := own_entry(scenario, target[2]))):
            hint = "To bring it back, declare it under `extend scenario`."
            raise Problem("unknown-target", "Its scenario no longer has this.", change.span, hint)
        assert isinstance(new, dc.Rule | dc.Always | None)
        lines = (new if line is old else line for line in scenario.body)
        self._swap(scenario, evolve(scenario, body=tuple(filter(None, lines))))

    def is_inherited(self, change: dc.ReplaceAttribute) -> bool:
        """Whether the kind has this default, and would inherit the same one from its parent anyway."""
        lines = self._attributes(change.kind).get(change.definition.name, [])
        own = sum(kind.name == change.kind for kind, _ in lines)
        is_same = all(line.value == change.definition.value for _, line in lines[: own + 1])
        return is_same and len(lines) > own and not (change.definition.notes or self._profiles(change.kind))

    def shifts(self, table: dc.Table, axis: int) -> Iterator[Span]:
        """Where the rules shift this key of a table."""
        purses = [cost.purse for cost in find(self.entries, Cost)]  # `walk` skips them
        for call in find([self.entries, purses], Call):
            if call.name == table.name:
                yield from (each.span for each in call.arguments[axis : axis + 1] if isinstance(each, Shifted))

    def _swap(self, old: dc.Entry, new: dc.Entry) -> None:
        if isinstance(old, dc.Track | dc.Profiles):
            self.paths[new] = path_of(old, self.paths)
        self.entries = [new if entry is old else entry for entry in self.entries]

    def _target(self, path: Path | None, name: str, span: Span) -> dc.Entry:
        if found := self.at(path):
            return found
        raise Problem("unknown-target", f"`{name}` is already removed.", span, "To bring it back, just declare it.")

    def _find(self, name: str, classes: tuple[type[D], ...], span: Span) -> D:
        return named(self.entries, name, classes, span)[0]

    def _profiles(self, kind: Name) -> dc.Profiles | None:
        return next((each for each in self.entries if isinstance(each, dc.Profiles) and has_row(each, kind)), None)

    def _patch(self, new: dc.Table, *, extends: bool) -> None:
        table = self._find(new.name.text, (dc.Table,), new.name.span)

        def order(axis: int, names: Sequence[Name]) -> Members | None:
            return members.containing(self.entries, table.keys[axis].name, names) if axis < len(table.keys) else None

        body, unclear_shifts = rows.patched(table.body, new.body, order, self.report, extends=extends)
        self.unclear_shifts += [(table, each) for each in unclear_shifts]
        self._swap(table, evolve(table, body=body, notes=_with_notes(table.notes, new.notes)))

    def _extend(self, new: dc.Extension) -> None:
        if isinstance(new, dc.Table):
            self._patch(new, extends=True)
        elif isinstance(new, dc.Terrain):
            self._extend_terrain(new)
        elif isinstance(new, dc.Map):
            map = self._find(new.title.text, (dc.Map,), new.title.span)
            self._swap(map, evolve(map, body=(*map.body, *new.body), notes=_with_notes(map.notes, new.notes)))
        elif isinstance(new, dc.Scenario):
            own = self._find(new.title.text, (dc.Scenario,), new.title.span)
            self._swap(own, evolve(own, body=(*own.body, *new.body), notes=_with_notes(own.notes, new.notes)))
        elif isinstance(new, dc.Legend):
            legend = self._beside_board(new)
            styles = {each.subject: each for each in (*legend.body, *new.body)}
            self._swap(legend, evolve(legend, body=tuple(styles.values()), notes=_with_notes(legend.notes, new.notes)))
        elif isinstance(new, dc.Kind):
            self._extend_kind(new)
        elif isinstance(new, dc.Phases | dc.Sides):
            old: dc.Phases | dc.Sides = self._find(name_of(new), (type(new),), new.span)
            names = members.merge_names(old.names, new.names, new.span, self.report)
            self._swap(old, evolve(old, names=names, notes=_with_notes(old.notes, new.notes)))
        elif isinstance(new, dc.Enumeration):
            for index, (host, extended) in enumerate(members.extended(self.entries, new, self.report)):
                self._swap(host, extended if index else evolve(extended, notes=_with_notes(host.notes, new.notes)))
        else:
            assert_never(new)

    def _extend_terrain(self, new: dc.Terrain) -> None:
        old = self._beside_board(new) if path_of(new, {}) == EDGES else self.at(BOARD)
        if not isinstance(old, dc.Terrain) or old.word != new.word:
            hint = f"They have `{name_of(old)}`." if old else "To add something new, just declare it."
            raise Problem("unknown-target", f"The base rules have no `{new.word}`.", new.span, hint)
        extended = evolve(old, body=self._with_attributes(old.noun, old.body, new.body))
        if isinstance(extended, dc.Areas) and isinstance(new, dc.Areas):
            extended = evolve(extended, names=members.merge_names(extended.names, new.names, new.span, self.report))
        self._swap(old, evolve(extended, notes=_with_notes(old.notes, new.notes)))

    def _beside_board(self, new: _Implied) -> _Implied:
        """Every board has edges and a legend. If the base says nothing of them, they start empty in its chapter."""
        if isinstance(old := self.at(path_of(new, {})), type(new)):
            return old
        if not (board := self.at(BOARD)):
            raise Problem("unknown-target", "The base rules have no board.", new.span, "Declare one first.")
        later = list(enumerate(self.entries))[self.entries.index(board) :]
        end = next((index for index, entry in later if isinstance(entry, dc.Chapter)), len(self.entries))
        self.entries.insert(end, empty := evolve(new, body=(), notes=()))
        return empty

    def _extend_kind(self, new: dc.Kind) -> None:
        if table := self._profiles(new.name):
            message = f"`{new.name.text}` is a row of profiles, which has no attributes of its own."
            raise Problem("unknown-target", message, new.name.span, f"Extend `{table.parent.text}` instead.")
        kind = self._find(new.name.text, (dc.Kind,), new.name.span)
        body = self._with_attributes(kind.name, kind.body, new.body)
        extended = evolve(kind, body=body, notes=_with_notes(kind.notes, new.notes))
        if isinstance(new, dc.UnitType):
            if not isinstance(extended, dc.UnitType):
                message = f"`{new.name.text}` is not a unit type."
                raise Problem("unknown-target", message, new.name.span, "Write `replace unit type` to make it one.")
            extended = evolve(extended, members=extended.members + new.members, options=extended.options + new.options)
        self._swap(kind, extended)

    def _with_attributes(
        self, owner: Name, old: Sequence[dc.Attribute], new: Sequence[dc.Attribute]
    ) -> tuple[dc.Attribute, ...]:
        existing = self._attributes(owner)
        for line in new:
            if found := existing.get(line.name):
                message = f"`{owner.text}` already has `{line.name.text}`."
                hint = f"To change it, write `replace attribute {owner.text}'s {line.name.text} = ...`."
                self.report.error("duplicate-name", message, line.name.span, hint, Label(found[0][1].span, "here"))
        return (*(line for line in old if all(line.name != each.name for each in new)), *new)

    def _attributes(self, name: Name | None) -> dict[Name, list[tuple[dc.Kind, dc.Attribute]]]:
        """The lines that declare or set each attribute of a kind, from the kind itself up through its ancestors."""
        kinds = {kind.name: kind for entry in self.entries for kind in _kinds(entry)}
        found: dict[Name, list[tuple[dc.Kind, dc.Attribute]]] = {}
        while name and (kind := kinds.pop(name, None)):
            for line in kind.body:
                found.setdefault(line.name, []).append((kind, line))
            name = kind.parent
        return found

    def _replace_attribute(self, name: Name, new: dc.Attribute) -> None:
        table = self._profiles(name)
        terrain = (each for each in self.entries if isinstance(each, dc.Terrain) and each.noun == name)
        host = table or next(terrain, None) or self._find(name.text, (dc.Kind,), name.span)
        attributes = self._attributes(table.parent if table else name)
        if new.name not in attributes:
            advice = f"Add it with `extend {host.word if isinstance(host, dc.Terrain) else 'kind'}`."
            hint = suggestion(new.name.text, (each.text for each in attributes), advice)
            for _, line in (lines[-1] for lines in attributes.values()):
                if isinstance(line.type, terms.Members) and any(each.name == new.name for each in line.type.numbered):
                    hint = f"It is a trait, so replace `{name.text}'s {line.name.text}` as a whole."
            raise Problem("unknown-target", f"`{name.text}` has no attribute `{new.name.text}`.", new.name.span, hint)
        (nearest, old), (owner, declared) = attributes[new.name][0], attributes[new.name][-1]
        if not declared.type and owner.name != name:
            message = f"`{new.name.text}` is worked out for every `{owner.name.text}` alike."
            hint = f"Replace `{owner.name.text}'s {new.name.text}`, or adjust it in a rule with `if this is a ...`."
            raise Problem("unknown-target", message, new.name.span, hint)
        assert new.value
        if isinstance(host, dc.Profiles):
            body = rows.with_default(host.body, name, new.name, new.value)
            self._swap(host, evolve(host, body=body, notes=_with_notes(host.notes, new.notes)))
        elif nearest.name != name:
            lines = (*host.body, evolve(new, notes=()))
            self._swap(host, evolve(host, body=lines, notes=_with_notes(host.notes, new.notes)))
        else:
            # The base's notes on a derived attribute explain the formula that is being replaced.
            is_new_formula = not declared.type and old.value != new.value
            notes = tuple(note for note in old.notes if note.role == "says" or not is_new_formula)
            line = evolve(old, span=new.span, value=new.value, notes=_with_notes(notes, new.notes))
            if old is not declared:  # a line that only gives a default has no text of its own
                line = evolve(line, notes=old.notes)
            remarks = host.notes if old is declared else _with_notes(host.notes, new.notes)
            lines = tuple(line if each is old else each for each in host.body)
            self._swap(host, evolve(host, body=lines, notes=remarks))


def _answering(fact: dc.Entry, formula: dc.Value) -> dc.Value:
    """The formula has the fact's arguments, type and wording."""
    if not (isinstance(fact, dc.Fact) or (isinstance(fact, dc.Value) and fact.answers)):
        hint = f"Write `replace value {formula.name.text}` with its arguments."
        raise Problem("unknown-target", f"`{formula.name.text}` is not a fact.", formula.name.span, hint)
    notes = _with_notes([note for note in fact.notes if note.role in ("says", "cite")], formula.notes)
    name = evolve(formula.name, text=fact.name.text)
    return evolve(formula, name=name, parameters=fact.parameters, type=fact.type, notes=notes)


def _kinds(entry: dc.Entry) -> Iterator[dc.Kind]:
    """The kinds that `entry` declares. Each row of a table of profiles is a kind, whose cells are its defaults.
    Spaces and edges count as kinds too."""
    if isinstance(entry, dc.Kind):
        yield entry
    elif isinstance(entry, dc.Terrain):
        yield dc.Kind(entry.span, False, entry.noun, None, body=entry.body)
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
    """Notes accumulate, except that a new `says`, `plural` or `pronoun` replaces the old one."""
    reworded = {note.role for note in new} & {"says", "plural", "pronoun"}
    reworded |= {"tied"} if "says" in reworded else set()
    return (
        *(note for note in old if note.role not in reworded),
        *(note for note in new if note not in old or note.role in reworded),
    )
