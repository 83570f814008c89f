"""What a piece of generated text is about, in terms that do not depend on its English.

    rule long shot:                                key      rule long shot
      forbid shoot if distance(a, b) > 12"   →     digest   of all the rest, with a gap for the number
                                                   figures  12 in

Catalogs store all three, so they are a file format. The digest is made from the names of the model's classes and the
values of their fields, leaving out those at their defaults. A node may gain a field that has a default. Any other
change to the model must be undone here, or translations that were made earlier go stale.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from functools import cache

import attrs
from attrs import Factory, define, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.checks import Example, Property
from ruledsl.model.constants import fold, number_of
from ruledsl.model.text import Figure, Notes
from ruledsl.prose import amounts, dice, pieces
from ruledsl.prose.numbering import followers, is_printed
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import ORDINAL, Numeral, whole
from ruledsl.proving.runs import Run

# What the checker works out or other entries bring, and what only says where a thing was written.
_UNSAID = {"type", "span", "spans", "beaten_by", "clashes", "bans", "duties", "reactions", "cases", "cells", "headings"}
_STEPS = {"event", "override", "value", "change", "roll", "answer", "draw", "create", "remove", "clock", "win"}
_OF_A_STEP = {"step", "event", "args", "piece", "attribute", "from", "to", "until", "rule", "by", "value", "result"}
_OF_A_STEP |= {"faces", "answer", "drawn", "winner", "turn", "side", "phase"}
_SORTS = {rs.Kind: "kind", rs.Value: "value", rs.Fact: "fact", rs.Table: "table", rs.Track: "track", rs.Rule: "rule"}


@frozen
class Meaning:
    """If the author has `worded` it, the same English is no sign of the same meaning."""

    key: str
    digest: str
    figures: tuple[Numeral, ...]
    worded: bool = False


def meaning(scope: Scope, subject: object, part: str) -> Meaning:
    """`subject` and `part` are those of `Voice.generated`."""
    entry, node = subject if isinstance(subject, tuple) else (subject, subject)
    reader = _Reader(scope)
    is_worded = isinstance(entry, rs.Rule) and entry.notes.says is not None and node is entry
    shape = [_run(scope, node) if isinstance(node, Run) else reader.entry(node)]
    if node is not entry:
        shape.append(_signature(entry))
    if not is_worded:
        shape += [
            reader.asides,
            *_surroundings(scope, node),
            *(_mentioned(scope, name) for name in sorted(reader.names)),
        ]
    digest = hashlib.sha256(json.dumps(shape, sort_keys=True, default=str).encode()).hexdigest()[:10]
    return Meaning(_key(entry) + (f", {part}" if part else ""), digest, tuple(reader.figures), is_worded)


def _key(entry: object) -> str:
    match entry:
        case Run():
            return f"example {entry.example.title}"
        case ex.Attribute():
            return f"attribute {entry.owner}'s {entry.name}"
        case rs.Event():
            return f"{'action' if entry.is_action else 'event'} {entry.name}"
        case rs.Glossary(subject=subject):
            return f"word {subject if isinstance(subject, str) else subject.name}"
        case rs.Roster():
            return f"profiles of {entry.parent}"
        case rs.Clock():
            return "turn"
        case Property():
            return f"always {entry.name}"
    assert isinstance(entry, rs.Kind | rs.Value | rs.Fact | rs.Table | rs.Track | rs.Rule), entry
    return f"{_SORTS[type(entry)]} {entry.name}"


@define
class _Reader:
    """Turns nodes into plain data, gathering their numbers and the names that they use. `asides` has what bears on
    their English but not on what they do: an attribute's wording, or the members that a type has besides."""

    scope: Scope
    figures: list[Numeral] = Factory(list)
    names: set[str] = Factory(set)
    asides: list[object] = Factory(list)

    def entry(self, node: object) -> object:
        """The tables of a translated book are made afresh, so what only they show does not count."""
        if isinstance(node, rs.Kind):
            own, kinds = pieces.own_attributes(node), self.scope.ruleset.kinds
            above = {each.name: each.default for each in kinds[node.parent].attributes} if node.parent else {}
            told = [each for each in node.attributes if each.default != above.get(each.name, each.default)]
            declared = [[self.read(e), self._type(e.type), self.read(e.default), e.reset] for e in own if not own[1:]]
            return [node.parent, node.abstract, bool(own), declared, [[e.name, self.read(e.default)] for e in told]]
        if isinstance(node, rs.Roster):
            return node.parent
        if isinstance(node, rs.Track):
            self.figures.append(whole(node.last - 1))
            steps = [[self._figure(Numeral(f"{n}", f"{n}", ORDINAL)), self.read(body)] for n, body in node.steps]
            return [node.kind, node.counter.name, node.event, steps]
        return [self.read(node), self._type(node.type) if isinstance(node, rs.Value | rs.Fact | rs.Table) else None]

    def read(self, node: object) -> object:
        match node:
            case tuple() | list():
                return [self.read(each) for each in node]
            case ex.Require() | ex.Fit() | ex.Round(stated=False):
                return self.read(node.subject)
            case ex.Constant() if number_of(node) is not None:
                return self._figure(amounts.numeral(self.scope, node))
            case ex.Apply(function="total", arguments=(pool,)) if isinstance(pool.type, ty.Pool):
                return self.read(pool)
            case ex.Roll() if dice.is_numbered(node.die) and (count := number_of(node.count) if node.count else 1):
                self._figure(Numeral(f"{count}{node.die.name}", str(count), node.die.name))
                return "dice"
            case ex.Variable():
                return [node.noun or node.name, self._named(node.type)]
            case ex.Narrow():
                return [_sort(node.type), self.read(node.subject)]
            case ex.Attribute():
                self.asides.append(_says(node.notes))
                return [node.name, self._named(node.type)]
            case Notes():
                return _says(node)
            case rs.Parameter():
                return [node.name, self._type(node.type), self.read(node.default)]
            case rs.Limit():
                times, span = self._figure(amounts.times(node.times)), self._figure(whole(node.span))
                return [times, span, node.period, self.read(node.holder)]
            case ex.Consult():
                self.names.add(node.name)
            case st.Raise():
                self.names.add(node.event)
            case cs.Clause():
                self.names.update(node.subjects)
        sort: type = type(node)
        if not attrs.has(sort):
            return node
        fields = ((name, getattr(node, name), default) for name, default in _fields(sort))
        return [sort.__name__, *([name, self.read(value)] for name, value, default in fields if value != default)]

    def _named(self, type: ty.Type) -> object:
        self.asides.append(_sort(type))
        return piece.kinds if isinstance(piece := ty.present(type), ty.Piece) else None

    def _figure(self, numeral: Numeral) -> str:
        self.figures.append(numeral)
        return "-#" if numeral.figures.startswith("-") else "#"

    def _type(self, type: ty.Type) -> object:
        """A type where it is declared, with the ends of its range."""
        inner = ty.present(type)
        ends = (inner.low, inner.high) if isinstance(inner, ty.Number) else ()
        return [
            _sort(type),
            *(end is not None and self._figure(amounts.figure(self.scope, end, inner)) for end in ends),
        ]


@cache
def _fields(sort: type) -> list[tuple[str, object]]:
    def default(field: attrs.Attribute[object]) -> object:
        made = getattr(field.default, "factory", None)
        return made() if made else field.default

    return [(each.name, default(each)) for each in attrs.fields(sort) if each.eq and each.name not in _UNSAID]


def _sort(type: ty.Type) -> object:
    """A type without its numbers, so one die is like several."""
    match type:
        case ty.Number():
            return [type.unit, type.wraps]
        case ty.Pool():
            return _sort(type.die.face)
        case ty.Enumeration():
            return [type.name, type.members, type.ordered]
        case ty.Piece():
            return type.kinds
        case ty.Maybe():
            return ["optional", _sort(type.inner)]
        case ty.Several():
            return ["several", _sort(type.item)]
    return type.__class__.__name__


def _says(notes: Notes) -> list[str]:
    parts = notes.says or ()
    return [
        each if isinstance(each, str) else "#" if isinstance(each, Figure) else f"{{{each.name}}}" for each in parts
    ]


def _signature(entry: object) -> object:
    if not isinstance(entry, rs.Event | rs.Value | rs.Fact | rs.Table):
        return None
    result = None if isinstance(entry, rs.Event) else _sort(entry.type)
    return [entry.name, [[each.name, _sort(each.type)] for each in entry.parameters], result, _says(entry.notes)]


def _mentioned(scope: Scope, name: str) -> object:
    """What a sentence can take from another entry that it names."""
    ruleset = scope.ruleset
    if event := ruleset.events.get(name):
        return [_signature(event), name in scope.numbers or followers(event)]
    value = ruleset.values.get(name)
    fixed = value and fold(ex.Consult(value.type, "value", name, ()), ruleset.values)
    shown = fixed and (number_of(fixed) is not None or fixed.value)
    return [_signature(value or ruleset.facts.get(name) or ruleset.tables[name]), shown]


def _surroundings(scope: Scope, entry: object) -> Iterator[object]:
    """What other entries add to the text of this one."""
    ruleset = scope.ruleset
    if isinstance(entry, rs.Kind):
        yield [[each.name, is_printed(each, ruleset)] for each in ruleset.kinds if each.parent == entry.name]
    elif isinstance(entry, rs.Value):
        yield sorted({cs.STAGES[c.outcome.operator] == "base" for c in entry.cases if isinstance(c.outcome, cs.Adjust)})
    elif isinstance(entry, rs.Event) and not entry.is_action:
        yield bool(entry.reactions)
    elif isinstance(entry, rs.Rule):
        for clause in entry.clauses:
            events = [ruleset.events[name] for name in clause.subjects if name in ruleset.events]
            yield any(case.beaten_by for event in events for case in event.bans if case.rule == entry.name)
            if isinstance(clause.case.outcome, cs.React) and not clause.case.outcome.body:
                yield [[bool(e.body), sorted([c.rule, len(c.beaten_by)] for c in e.reactions)] for e in events]


def _run(scope: Scope, run: Run) -> object:
    """An example is told from all that happened in it, numbers included."""

    def outcome(result: Mapping[str, object]) -> object:
        steps, reasons = result["steps"], result.get("reasons", [])
        assert isinstance(steps, list) and isinstance(reasons, list)
        told = [{key: step[key] for key in _OF_A_STEP.intersection(step)} for step in steps if step["step"] in _STEPS]
        return [result["status"], told, [reason["rule"] for reason in reasons]]

    ruleset, reader = scope.ruleset, _Reader(scope)
    played = [[reader.read(each.step), list(map(outcome, each.results))] for each in run.played]
    declared = (ruleset.events, ruleset.values, ruleset.facts, ruleset.tables)
    wording = [_signature(each) for some in declared for each in some.values()]
    wording += [reader.read((action.during, action.limits, action.costs)) for action in ruleset.actions]
    wording += [reader.read(attribute) for kind in ruleset.kinds for attribute in kind.attributes]
    printed = (entry for chapter in ruleset.chapters if chapter.printed for entry in chapter.entries)
    titles = [entry.title for entry in printed if isinstance(entry, Example)]
    return [
        played,
        bool(run.failure),
        wording,
        reader.asides,
        titles,
        [[each.figures, each.unit] for each in reader.figures],
    ]
