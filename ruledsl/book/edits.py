"""Tells whether an entry has been edited, from the model and not from its printed words.

    rule pinned units:                        rule pinned units:
      says "Pinned units may not move."         says "Pinned units may not move."
      forbid move if unit is pinned             forbid move unless unit is pinned

print alike, and differ here. An edit counts only at the entry that holds it: unlike the forms of a proof, the tokens of
a rule stay the same when an attribute that it reads gets another range or default.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain

import attrs
from attrs import Factory, define, evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.examples import Property
from ruledsl.model.text import Figure, Mention, Notes
from ruledsl.syntax.units import MILLIMETRES_IN
from ruledsl.variants.renames import Pairing

Signed = rs.Event | rs.Value | rs.Fact | rs.Table


def signed(ruleset: rs.Ruleset) -> dict[str, Signed]:
    """All that takes arguments."""
    return {**ruleset.events, **ruleset.values, **ruleset.facts, **ruleset.tables}


@frozen
class Edits:
    pairing: Pairing

    @cached_property
    def _arguments(self) -> tuple[dict[str, dict[str, object]], ...]:
        """For each ruleset and declaration, what its arguments go by: a name that both have, or else their place."""
        old, new = (
            {self.pairing.new_name(name): [each.name for each in one.parameters] for name, one in signed(own).items()}
            for own in (self.pairing.old, self.pairing.new)
        )
        return tuple(
            {
                name: {each: each if each in other.get(name, names) else at for at, each in enumerate(names)}
                for name, names in own.items()
            }
            for own, other in ((old, new), (new, old))
        )

    def _readers(self) -> list[_Reader]:
        pairing = self.pairing
        return [
            _Reader(own, pairing.renamed, arguments)
            for own, arguments in zip((pairing.old, pairing.new), self._arguments, strict=True)
        ]

    def _tokens(self, old: object, new: object) -> list[list[object]]:
        return [list(reader.tokens(node)) for reader, node in zip(self._readers(), (old, new), strict=True)]

    def is_edited(self, old: rs.Entry, new: rs.Entry) -> bool:
        """The order of a rule's lines counts only among its reactions."""
        before, after = (list(each.entry(entry)) for each, entry in zip(self._readers(), (old, new), strict=True))
        if isinstance(old, rs.Rule) and isinstance(new, rs.Rule):
            before, after = (
                sorted(own, key=lambda line: "" if "React" in line else repr(line)) for own in (before, after)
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

    def outgrows_says(self, old: rs.Rule, new: rs.Rule) -> bool:
        """Whether a rule keeps its `says`, and differs in more than the numbers that this shows."""
        if not (self.keeps_says(old.notes, new.notes) and self.is_edited(old, new)):
            return False
        figures = ([part for part in each.notes.says or () if isinstance(part, Figure)] for each in (old, new))
        shown = {pair for both in zip(*figures, strict=False) for pair in zip(*self._tokens(*both), strict=False)}
        before, after = (list(chain(*each.entry(rule))) for each, rule in zip(self._readers(), (old, new), strict=True))
        return len(before) != len(after) or any(
            one != other and (one, other) not in shown for one, other in zip(before, after, strict=True)
        )

    def is_retyped(self, old: rs.Entry, new: rs.Entry) -> bool:
        """Whether an argument that both have takes other values, or has another default."""
        if not (isinstance(old, rs.Event | rs.Value | rs.Fact) and isinstance(new, rs.Event | rs.Value | rs.Fact)):
            return False
        before, after = (each.signature(entry) for each, entry in zip(self._readers(), (old, new), strict=True))
        return any(before[name] != after[name] for name in before.keys() & after.keys())

    @cached_property
    def overtakers(self) -> Mapping[str, list[str]]:
        """For each rule, those that it used to come before and now follows, where that order matters."""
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
class _Reader:
    """Flattens one entry of a ruleset. Both rulesets go by the new names, and by millimetres."""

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
        given = () if isinstance(entry, rs.Event) and entry.advances else entry.parameters
        return {keys[each.name]: tuple(self.tokens((each.type, each.default))) for each in given}

    def _lines(self, entry: rs.Entry) -> Iterator[tuple[Sequence[str], object]]:
        """Each with the declarations whose arguments it can use."""
        ruleset = self.ruleset
        match entry:
            case rs.Rule():
                yield (), self._sorted(entry.overrides)
                for line in entry.clauses:
                    about = line.actor.type if line.actor else self._sorted(line.subjects)
                    yield (
                        line.subjects * (not line.actor),
                        (about, line.case.each, line.case.condition, line.case.outcome),
                    )
            case rs.Event():
                own = entry.is_action, self._sorted(entry.during), entry.limits, entry.costs, entry.body
                yield (entry.name,), (tuple(self.signature(entry).items()), own)
            case rs.Value():
                yield (entry.name,), (tuple(self.signature(entry).items()), _bounds(entry.type), entry.default)
            case rs.Fact():
                yield (entry.name,), (tuple(self.signature(entry).items()), entry.type)
            case rs.Table():
                axes = tuple((e.key, e.rounding, tuple(heading.labels for heading in e.headings)) for e in entry.axes)
                yield (entry.name,), (axes, _bounds(entry.type), entry.cells)
            case rs.Track():
                yield (
                    (),
                    (entry.subject, entry.counter, entry.event, ruleset.events[entry.event].is_action, entry.steps),
                )
            case rs.Kind():
                yield (), self._kind(entry, ())
            case rs.Roster():
                yield from (((), (name, self._kind(ruleset.kinds[name], entry.columns))) for name in entry.kinds)
            case rs.Glossary(subject=ty.Enumeration() as subject):
                yield (), (subject.members, subject.ordered)
            case rs.Glossary(subject=ty.Die() as subject):
                yield (), subject.faces
            case Property():
                yield from (([each.after] if each.after else (), each) for each in entry.claims)
            case rs.Clock() | rs.Lengths() | rs.Grid():
                yield (), entry

    def _sorted(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(self.renamed.get(name, name) for name in names))

    def _kind(self, kind: rs.Kind, columns: Sequence[str]) -> object:
        """What it declares itself, and the defaults that it does not take from its parent."""
        parts: dict[str, object] = {}
        for each in (each for each in kind.attributes if not each.is_counter):
            above = self.ruleset.kinds[kind.parent].attribute(each.name) if kind.parent else None
            if not above:
                inner = ty.single(each.type)
                is_declared = isinstance(inner, ty.Enumeration) and inner.name == each.name not in worded(self.ruleset)
                members = (inner.members, inner.ordered) if is_declared and isinstance(inner, ty.Enumeration) else ()
                parts[self.renamed.get(each.name, each.name)] = each.type, members, each.default, each.reset
            elif each.default != above.default or each.name in columns:
                parts[self.renamed.get(each.name, each.name)] = each.default
        return kind.parent, kind.abstract, tuple(sorted(parts.items()))

    def tokens(self, node: object) -> Iterator[object]:
        """A node's type follows from its parts, so it counts only where the author writes it."""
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
                yield from self.tokens((node.unit, node.whole, node.wraps, ends))
            case ex.Consult():  # a value, a fact and a table may replace each other
                yield from self.tokens(("consult", node.name, node.arguments, node.shifts if any(node.shifts) else ()))
            case ex.Narrow():
                yield from self.tokens(("is a", node.type, node.subject))
            case ex.Query():
                parts = node.variable, node.source, node.condition, node.extreme, node.rank
                yield from self.tokens(("every", ty.without_bounds(node.variable.type), *parts))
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
        """The sign is a token of its own, since a `says` shows a number without it."""
        if isinstance(value, tuple):
            yield len(value)
            for each in value:
                yield from self._datum(type.item if isinstance(type, ty.Several) else ty.A_LENGTH, each)
        elif isinstance(type, ty.Number) and isinstance(value, int | Fraction):
            scale = MILLIMETRES_IN[self.ruleset.lengths.unit] if type.unit == ty.LENGTH else 1
            yield from (value < 0, ("number", abs(Fraction(value)) * scale))
        else:
            yield from self.tokens(value)


def worded(ruleset: rs.Ruleset) -> set[str]:
    """The enumerations that have an entry of their own."""
    entries = (entry for chapter in ruleset.chapters for entry in chapter.entries if isinstance(entry, rs.Glossary))
    clock = [name for name, members in (("side", ruleset.clock.sides), ("phase", ruleset.clock.phases)) if members]
    return {*clock, *(each.subject.name for each in entries if isinstance(each.subject, ty.Enumeration))}


def _bounds(type: ty.Type) -> object:
    """The part of a result's type that its formula does not settle."""
    inner = ty.present(type)
    return evolve(inner, whole=False) if isinstance(inner, ty.Number) and inner != inner.unbounded else None
