"""Detects whether an entry has been edited, by comparing the models and not the printed text.

    rule pinned units:                        rule pinned units:
      says "Pinned units may not move."         says "Pinned units may not move."
      forbid move if unit is pinned             forbid move unless unit is pinned

print the same, but differ here. An edit counts only at the entry that contains it: unlike the normal forms used in
proofs, a rule's tokens stay the same when an attribute that it reads gets another range or default.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import assert_never

import attrs
from attrs import Factory, define, evolve, frozen

from ruledsl.model import boards
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.armies import ArmyList
from ruledsl.model.examples import Example, Property
from ruledsl.model.scenarios import Scenario
from ruledsl.model.text import Figure, Mention, Notes, Remark
from ruledsl.syntax.units import MILLIMETRES_IN
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.variants.renames import Pairing

Signed = rs.Event | rs.Value | rs.Fact | rs.Table


@frozen
class Edits:
    pairing: Pairing

    @cached_property
    def _arguments(self) -> tuple[dict[str, dict[str, object]], ...]:
        """For each ruleset and declaration, a key for each argument: its name if both have it, else its position."""
        old, new = (
            {self.pairing.new_name(one.name): [each.name for each in one.parameters] for one in side.with_parameters}
            for side in (self.pairing.old, self.pairing.new)
        )
        return tuple(
            {
                name: {each: each if each in other.get(name, names) else at for at, each in enumerate(names)}
                for name, names in side.items()
            }
            for side, other in ((old, new), (new, old))
        )

    def _flatteners(self) -> list[_Flattener]:
        pairing = self.pairing
        return [
            _Flattener(side, pairing.renamed, arguments)
            for side, arguments in zip((pairing.old, pairing.new), self._arguments, strict=True)
        ]

    def _tokens(self, old: object, new: object) -> list[list[object]]:
        return [list(flattener.tokens(node)) for flattener, node in zip(self._flatteners(), (old, new), strict=True)]

    def is_edited(self, old: rs.Entry, new: rs.Entry) -> bool:
        """The order of a rule's lines matters only among its reactions."""
        before, after = (list(each.entry(entry)) for each, entry in zip(self._flatteners(), (old, new), strict=True))
        if isinstance(old, rs.Rule) and isinstance(new, rs.Rule):
            before, after = (
                sorted(lines, key=lambda line: "" if cs.React.__name__ in line else repr(line))
                for lines in (before, after)
            )
        return before != after

    def keeps_says(self, old: Notes, new: Notes) -> bool:
        """Whether both have the same `says`, whatever fills its placeholders."""
        before, after = (
            [
                self.pairing.new_name(part.name) if isinstance(part, Mention) else part if isinstance(part, str) else ""
                for part in notes.says or ()
            ]
            for notes in (old, new)
        )
        return bool(before) and before == after

    def has_stale_says(self, old: rs.Rule, new: rs.Rule) -> bool:
        """Whether a rule keeps its `says` but has changed in more than the numbers that the `says` quotes."""
        if not (self.keeps_says(old.notes, new.notes) and self.is_edited(old, new)):
            return False
        figures = ([part for part in each.notes.says or () if isinstance(part, Figure)] for each in (old, new))
        shown = {pair for both in zip(*figures, strict=False) for pair in zip(*self._tokens(*both), strict=False)}
        before, after = (
            list(chain(*each.entry(rule))) for each, rule in zip(self._flatteners(), (old, new), strict=True)
        )
        return len(before) != len(after) or any(
            one != other and (one, other) not in shown for one, other in zip(before, after, strict=True)
        )

    def is_retyped(self, old: rs.Entry, new: rs.Entry) -> bool:
        """Whether an argument that both versions have has a different type or default."""
        if not (isinstance(old, rs.Event | rs.Value | rs.Fact) and isinstance(new, rs.Event | rs.Value | rs.Fact)):
            return False
        before, after = (each.signature(entry) for each, entry in zip(self._flatteners(), (old, new), strict=True))
        return any(before[name] != after[name] for name in before.keys() & after.keys())

    @cached_property
    def reordered(self) -> Mapping[str, list[str]]:
        """For each rule, the rules that it precedes in the old ruleset and follows in the new, if order matters."""
        old, new = (
            [
                (forms.alias(name), *(forms.alias(event.reactions[at].rule) for at in pair))
                for name, event in forms.ruleset.events.items()
                for pair in forms.in_sequence(event.reactions)
                if pair not in event.clashes
            ]
            for forms in self.pairing.forms(deep=False)
        )
        found: dict[str, list[str]] = {}
        for _, first, second in sorted(
            {(event, second, first) for event, first, second in old}.intersection(new) - {*old}
        ):
            found.setdefault(second, []).append(first)
        return found


@define
class _Flattener:
    """Flattens one entry into tokens. Names are mapped to the new ruleset's, and lengths to millimetres."""

    ruleset: rs.Ruleset
    renamed: Mapping[str, str]
    arguments: Mapping[str, Mapping[str, object]]
    _variables: dict[str, object] = Factory(dict)

    def entry(self, entry: rs.Entry) -> Iterator[tuple[object, ...]]:
        """The tokens of each of its lines."""
        for subjects, parts in self._lines(entry):
            known = (self.arguments.get(self.renamed.get(name, name), {}) for name in subjects)
            self._variables = {name: key for each in known for name, key in each.items()}
            yield tuple(self.tokens(parts))

    def signature(self, entry: Signed) -> dict[object, tuple[object, ...]]:
        keys = self.arguments[self.renamed.get(entry.name, entry.name)]
        parameters = () if isinstance(entry, rs.Event) and entry.advances else entry.parameters
        return {keys[each.name]: tuple(self.tokens((each.type, each.default))) for each in parameters}

    def _lines(self, entry: rs.Entry) -> Iterator[tuple[Sequence[str], object]]:
        """The contents of each line, with the names of the declarations whose arguments are in scope there."""
        ruleset = self.ruleset
        match entry:
            case rs.Rule():
                yield (), self._sorted(entry.overrides)
                for line in entry.clauses:
                    subjects = line.actor.type if line.actor else self._sorted(line.subjects)
                    parts = subjects, line.case.each, line.case.condition, line.case.outcome
                    yield () if line.actor else line.subjects, parts
            case rs.Event():
                terms = entry.is_action, self._sorted(entry.during), entry.limits, entry.costs, entry.body, entry.result
                yield (entry.name,), (tuple(self.signature(entry).items()), terms, entry.is_open)
                yield from (((entry.name,), each.among) for each in entry.parameters if each.among)
                if entry.is_way:
                    yield (entry.name,), ruleset.values[cost_of(entry.name)].default
            case rs.Value():
                yield (entry.name,), (tuple(self.signature(entry).items()), _declared_bounds(entry.type), entry.default)
            case rs.Fact():
                yield (entry.name,), (tuple(self.signature(entry).items()), entry.type)
            case rs.Table():
                axes = tuple((e.key, e.rounding, tuple(heading.labels for heading in e.headings)) for e in entry.axes)
                yield (entry.name,), (axes, _declared_bounds(entry.type), entry.cells)
            case rs.Track():
                is_action = ruleset.events[entry.event].is_action
                yield (), (entry.subject, entry.counter, entry.event, is_action, entry.steps)
            case rs.Kind():
                yield (), self._kind(entry, ())
            case rs.Roster(of_values=True):
                yield from (((), row) for row in zip(entry.kinds, entry.cells, strict=True))
            case rs.Roster():
                yield from (((), (name, self._kind(ruleset.kinds[name], entry.columns))) for name in entry.kinds)
            case rs.Profile():
                yield from (((), (each.name, each.type, each.default)) for each in entry.columns)
            case rs.Glossary(subject=str()):
                yield (), entry.has_fractions
            case rs.Glossary(subject=subject):
                assert not isinstance(subject, str)
                yield (), subject.faces if isinstance(subject, ty.Die) else (subject.members, subject.ordered)
            case Property():
                yield from (([each.after] if each.after else (), each) for each in entry.claims)
            case boards.Terrain():
                yield (), self._kind(rs.Kind(entry.name, None, False, entry.attributes), ())
            case rs.Clock() | rs.Lengths() | boards.Grid() | boards.Areas() | boards.Tabletop() | boards.Map():
                yield (), entry
            case ArmyList():
                yield from (((), each) for each in entry.forces)
            case Scenario():
                yield (), (entry.map, entry.sides, entry.length, entry.forces, entry.armies)
                for fact in ruleset.facts.values():
                    yield from (((fact.name,), each) for title, each in fact.formulas if title == entry.title)
            case boards.Legend() | Remark() | Example():
                pass
            case _:
                assert_never(entry)

    def _sorted(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(self.renamed.get(name, name) for name in names))

    def _kind(self, kind: rs.Kind, columns: Sequence[str]) -> object:
        """What the kind declares itself, and the defaults that differ from its parent's."""
        parts: dict[str, object] = {}
        for each in (each for each in kind.attributes if not each.is_counter):
            inherited = self.ruleset.kinds[kind.parent].attribute(each.name) if kind.parent else None
            if not inherited:
                inner = ty.single(each.type)
                members: object = ()
                if isinstance(inner, ty.Enumeration) and inner.name == each.name:
                    members = () if each.name in listed_enumerations(self.ruleset) else (inner.members, inner.ordered)
                parts[self.renamed.get(each.name, each.name)] = each.type, members, each.default, each.reset
            elif each.default != inherited.default or each.name in columns:
                parts[self.renamed.get(each.name, each.name)] = each.default
        return kind.parent, kind.abstract, tuple(sorted(parts.items())), kind.unit_type

    def tokens(self, node: object) -> Iterator[object]:
        """Inferred types are skipped. A node without a case of its own yields its class and all its other fields."""
        match node:
            case str():
                yield self.renamed.get(node, node)
            case tuple():
                yield len(node)
                for each in node:
                    yield from self.tokens(each)
            case ex.Constant(type=type, value=value):
                yield from self._datum(ty.present(type), value)
            case ex.Variable():
                yield "variable", self._variables.setdefault(node.name, (len(self._variables),))
            case ex.Fit() | ex.Require() | ex.Round(stated=False):
                yield from self.tokens(node.subject)
            case ex.Attribute() | ty.Enumeration() | ty.Die():
                yield from self.tokens(node.name)
            case ty.Piece():
                yield self._sorted(node.kinds)
            case ty.Number():
                ends = tuple(None if end is None else ex.Constant(node, end) for end in (node.low, node.high))
                yield from self.tokens((node.unit, node.whole, node.wraps, node.facings, ends))
            case ex.Consult():  # a value, a fact and a table may replace each other
                yield from self.tokens(("consult", node.name, node.arguments, node.shifts if any(node.shifts) else ()))
            case ex.Narrow():
                yield from self.tokens(("is a", node.type, node.subject))
            case ex.Query():
                parts = node.variable, node.source, node.condition, node.extreme, node.rank
                yield from self.tokens(("every", ty.without_bounds(node.variable.type), *parts))
            case st.Shuffle():
                yield from self.tokens(("shuffle", node.pile))
            case cs.Hide():
                what = node.piece, node.piece.type, self._sorted(node.attributes), node.all_but
                yield from self.tokens(("hide", what, node.viewers))
            case _ if attrs.has(node_class := node.__class__):
                yield node_class.__name__
                for field in attrs.fields(node_class):
                    if field.eq and field.name not in ("type", "notes"):
                        yield from self.tokens(getattr(node, field.name))
            case _:
                yield node

    def _datum(self, type: ty.Type, value: ex.Datum) -> Iterator[object]:
        """The sign is a separate token, since a `says` quotes a number without it."""
        if isinstance(value, tuple):
            yield len(value)
            for each in value:
                yield from self._datum(type.item if isinstance(type, ty.Several) else ty.A_LENGTH, each)
        elif isinstance(type, ty.Number) and isinstance(value, int | Fraction):
            scale = MILLIMETRES_IN[self.ruleset.lengths.unit] if type.unit == ty.LENGTH else 1
            yield from (value < 0, ("number", abs(Fraction(value)) * scale))
        else:
            yield from self.tokens(value)


def listed_enumerations(ruleset: rs.Ruleset) -> set[str]:
    """The enumerations that have an entry of their own."""
    entries = (entry for entry in ruleset.entries if isinstance(entry, rs.Glossary))
    clock = [name for name, members in (("side", ruleset.clock.sides), ("phase", ruleset.clock.phases)) if members]
    return {*clock, *(each.subject.name for each in entries if isinstance(each.subject, ty.Enumeration))}


def _declared_bounds(type: ty.Type) -> object:
    """The part of a result's type that is not inferred from its formula."""
    inner = ty.present(type)
    return evolve(inner, whole=False) if isinstance(inner, ty.Number) and inner != inner.unbounded else None
