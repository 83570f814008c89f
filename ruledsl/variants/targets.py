"""Finds the declaration that a variant's change applies to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

from attrs import define

from ruledsl.diagnostics import Label, Problem, Span, suggestion
from ruledsl.english import plural, quoted
from ruledsl.syntax import declarations as dc
from ruledsl.syntax.terms import Name, Text, name_key
from ruledsl.variants import rows

D = TypeVar("D", bound=dc.Entry)

Path = tuple[object, ...]

_SETTINGS = {dc.Phases: "turn", dc.Sides: "sides", dc.Lengths: "lengths", dc.Tabletop: "table", dc.Legend: "legend"}
_SETTINGS[dc.Sequence] = "sequence"

# These are all used with the same syntax, so one may replace another.
_CONSULTED = (dc.Value, dc.Fact, dc.Table)

# A ruleset has one board or table, so any of them may replace another. The same holds for the edges of a board.
BOARD: Path = ("ground", "board")
EDGES: Path = ("ground", "edges")

_CITED = (*_CONSULTED, dc.Rule, dc.Always, dc.Event)


def name_of(entry: dc.Entry) -> str:
    match entry:
        case dc.Example() | dc.Chapter() | dc.Map() | dc.Scenario() | dc.ArmyList() | dc.Passage():
            return entry.title.text
        case dc.Terrain():
            return entry.word
        case dc.Track():
            return entry.kind.text
        case dc.Profiles():
            return entry.parent.text
    name = getattr(entry, "name", None)
    return name.text if isinstance(name, Name) else _SETTINGS.get(type(entry), "")


def path_of(entry: dc.Entry, paths: Mapping[dc.Entry, Path]) -> Path:
    """The identity of a declaration, which stays the same when it is replaced.

    A kind may have several tracks and several tables of profiles. Each is identified by the action or the top row that
    it was first declared with, so `paths` remembers those that variants have added or changed.
    """
    if isinstance(entry, dc.Terrain | dc.Tabletop):
        return EDGES if name_of(entry) in ("hexsides", "borders") else BOARD
    if isinstance(entry, dc.Sequence):  # it may replace a `turn:` line, and the reverse
        return dc.Phases, "turn"
    sort = "cited" if isinstance(entry, _CITED) else dc.Kind if isinstance(entry, dc.Kind) else type(entry)
    path = (sort, name_key(name_of(entry)))
    if isinstance(entry, dc.Track):
        return paths.get(entry) or (*path, entry.steps[0].action)
    if isinstance(entry, dc.Profiles):
        return paths.get(entry) or (*path, next(iter(rows.labels(entry.body)), None))
    return path


@define
class Targets:
    """The declarations that a variant can refer to. With several bases, one path may have several declarations."""

    known: list[tuple[Path, dc.Entry]]

    @property
    def entries(self) -> list[dc.Entry]:
        return [entry for _, entry in self.known]

    def resolve(self, change: dc.Entry | dc.Change) -> Path | None:
        """The path of the declaration that `change` adds, replaces or removes, if it is about a whole one."""
        if isinstance(change, dc.RemoveDeclaration):
            return self._withdrawn(change.target, change.titled)
        if isinstance(change, dc.Replace):
            self.known.append((path := self._replaced(change.definition, change.span), change.definition))
            return path
        if isinstance(change, dc.Extend) and isinstance(change.definition, dc.Terrain | dc.Legend):
            self.known.append((path_of(change.definition, {}), change.definition))  # the base may have none
        if not isinstance(change, dc.Definition):
            return None
        path = path_of(change, {})
        while isinstance(change, dc.Track | dc.Profiles) and any(path == taken for taken, _ in self.known):
            path = (*path[:-1], path[-1:])
        self.known.append((path, change))
        return path

    def of_kind(self, kind: Name) -> Path:
        """The path of a kind, which may be a row of profiles, or the board's spaces or edges."""
        terrain = (path for path, entry in self.known if isinstance(entry, dc.Terrain) and entry.noun == kind)
        if sites := next(terrain, None):
            return sites
        found = (path for path, entry in reversed(self.known) if has_row(entry, kind))
        return (*table, kind) if (table := next(found, None)) else (dc.Kind, kind.key)

    def _named(self, name: str, classes: tuple[type[dc.Entry], ...], span: Span) -> list[tuple[Path, dc.Entry]]:
        found = {id(entry) for entry in named(self.entries, name, classes, span)}
        return [(path, entry) for path, entry in self.known if id(entry) in found]

    def _replaced(self, new: dc.Definition, span: Span) -> Path:
        if isinstance(new, dc.Terrain | dc.Tabletop | dc.Phases | dc.Sequence) and path_of(new, {}) in dict(self.known):
            return path_of(new, {})
        for way in self.entries if isinstance(new, _CONSULTED) else ():
            if isinstance(way, dc.Way) and way.cost.key == name_key(name_of(new)):
                hint = f"Write `replace way {way.name.text}` with another `costs`, or adjust it in a rule."
                raise Problem("unknown-target", f"`{way.cost.text}` is a part of its way.", span, hint)
        if isinstance(new, dc.Rule | dc.Always) and (path := self._in_scenario(new.name)):
            return path
        sorts = _CONSULTED if isinstance(new, _CONSULTED) else (dc.Kind if isinstance(new, dc.Kind) else type(new),)
        found = self._named(name_of(new), sorts, span)
        alike = [(path, old) for path, old in found if _is_alike(old, new)]
        if len(candidates := dict(alike or found)) == 1:
            return next(iter(candidates))
        if isinstance(new, dc.Track):
            what, advice = "tracks", "Keep the counter and the action of the one that is meant"
            otherwise = "or `remove` that one and declare this anew"
        else:
            what, advice = "tables of profiles", "Keep a row of the one that is meant, and none of the others"
            otherwise = "or leave out `replace` to add a table"
        message = f"`{name_of(new)}` has several {what}, and this matches {'more than one' if alike else 'none'}."
        labels = (Label(old.span, "one of them") for old in candidates.values())
        raise Problem("unknown-target", message, span, f"{advice}; {otherwise}.", *labels)

    def _in_scenario(self, name: Name) -> Path | None:
        """The path of a scenario's own rule or property. It lies under the scenario's, so changes to the two meet."""
        scenarios = ((path, each) for path, each in self.known if isinstance(each, dc.Scenario))
        return next(((*path, name) for path, each in scenarios if own_entry(each, name)), None)

    def _withdrawn(
        self, target: Name | Text, titled: type[dc.Map | dc.Example | dc.Scenario | dc.ArmyList | dc.Passage]
    ) -> Path:
        """A track is named by its kind, or by its kind and its counter, unless another declaration has that name."""
        if isinstance(target, Text):
            return self._named(target.text, (titled,), target.span)[0][0]
        if any(path == ("cited", target.key) for path, _ in self.known):
            return "cited", target.key
        tracks = [(path, each) for path, each in self.known if isinstance(each, dc.Track)]
        found = {path: each for path, each in tracks if target.key in (each.kind.key, _full_name(each))}
        if not found:
            optional = (pair for pair in self.known if pair[0] == EDGES or isinstance(pair[1], dc.Legend))
            if named_by_word := next((path for path, each in optional if name_of(each) == target.key), None):
                return named_by_word
            if path := self._in_scenario(target):
                return path
            removable = [each for each in self.entries if isinstance(each, (*_CITED, dc.Track))]
            raise _unknown(target.text, removable, target.span)
        if len(found) > 1:
            hint = f"Write {quoted(map(_full_name, found.values()), 'or')}."
            raise Problem("unknown-target", f"`{target.text}` has several tracks.", target.span, hint)
        return next(iter(found))


def own_entry(scenario: dc.Scenario, name: object) -> dc.Rule | dc.Always | None:
    return next((each for each in scenario.body if isinstance(each, dc.Rule | dc.Always) and each.name == name), None)


def named(entries: Sequence[dc.Entry], name: str, classes: tuple[type[D], ...], span: Span) -> list[D]:
    candidates: list[D] = [entry for entry in entries if isinstance(entry, classes)]
    if found := [entry for entry in candidates if name_key(name_of(entry)) == name_key(name)]:
        return found
    raise _unknown(name, candidates, span)


def _unknown(name: str, candidates: Sequence[dc.Entry], span: Span) -> Problem:
    hint = suggestion(name, map(name_of, candidates), "To add something new, just declare it.")
    return Problem("unknown-target", f"The base rules have no `{name}` of this sort.", span, hint)


def _is_alike(old: dc.Entry, new: dc.Entry) -> bool:
    if isinstance(old, dc.Profiles) and isinstance(new, dc.Profiles):
        return bool(set(rows.labels(old.body)) & set(rows.labels(new.body)))
    if isinstance(old, dc.Track) and isinstance(new, dc.Track):
        return _counter(old) == _counter(new) or old.steps[0].action == new.steps[0].action
    return True


def has_row(entry: dc.Entry, kind: Name) -> bool:
    return isinstance(entry, dc.Profiles) and kind in rows.labels(entry.body)


def _counter(track: dc.Track) -> str:
    action = track.steps[0].action
    return name_key(plural(action.text)) if track.counter == action else track.counter.key


def _full_name(track: dc.Track) -> str:
    return f"{track.kind.key} {_counter(track)}"
