"""Model nodes as plain data, with their numbers taken out. The digests in catalogs are made from this.

It is each node's canonical form, without the fields in `_UNSAID` and those that are at their `_DEFAULTS`.
"""

from __future__ import annotations

from typing import assert_never

from attrs import Factory, define

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.canonical import Scalar, canonical
from ruledsl.model.constants import number_of
from ruledsl.model.text import Figure, Notes
from ruledsl.prose import amounts, dice, pieces
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import ORDINAL, Numeral, whole

# What the checker works out, or other entries bring.
_UNSAID = {"type", "stated", "beaten_by", "clashes", "bans", "duties", "reactions", "cases", "cells", "headings"}
_DEFAULTS: dict[str, dict[str, object]] = {
    "Number": {"unit": None, "whole": True, "low": None, "high": None, "wraps": False},
    "Enumeration": {"ordered": False},
    "Consult": {"shifts": ()},
    "Apply": {"arguments": ()},
    "Query": {"extreme": None, "rank": None},
    "Change": {"duration": None},
    "Forbid": {"over": None},
    "Hide": {"attributes": (), "all_but": False},
    "React": {"after": ()},
    "Case": {"each": None},
    "Clause": {"actor": None},
    "Clock": {"phases": (), "sides": (), "notes": Notes()},
    "Value": {"owner": None, "notes": Notes()},
    "Cost": {"remaining": None},
    "Event": {"is_action": False, "advances": False, "notes": Notes()}
    | dict.fromkeys(("parameters", "body", "during", "limits", "costs"), ()),
    "Claim": {"after": None},
    "Do": {"times": 1, "dice": (), "answers": ()},
    **{tag: {"otherwise": ()} for tag in ("If", "Pick")},
    **{tag: {"notes": Notes()} for tag in ("Fact", "Table", "Rule")},
}


@define
class Reader:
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
            case ex.Present(subject=ex.Narrow() as test):
                return ["is a", sort_of(test.type), self.read(test.subject)]
            case ex.Require() | ex.Narrow() | ex.Fit() | ex.Round(stated=False):  # the checker's, not the author's
                return self.read(node.subject)
            case ex.Constant() if number_of(node) is not None:
                return self._figure(amounts.numeral(self.scope, node))
            case ex.Apply(function="total", arguments=(pool,)) if isinstance(pool.type, ty.Pool):
                return self.read(pool)
            case ex.Roll() if dice.is_numbered(node.die) and (count := number_of(node.count) if node.count else 1):
                self._figure(Numeral(f"{count}{node.die.name}", str(count), node.die.name))
                return "dice"
            case ex.Variable():
                return [node.noun or node.name, self._named(ty.present(node.type))]
            case ex.Attribute():
                self.asides.append(says(node.notes))
                return [node.name, self._named(node.type)]
            case Notes():
                return says(node)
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
        if isinstance(node, Scalar):
            return node
        tag, fields = canonical(node)
        defaults = _DEFAULTS.get(tag, {}).items()
        said = (field for field in fields.items() if field[0] not in _UNSAID and field not in defaults)
        return [tag, *([name, self.read(value)] for name, value in said)]

    def _named(self, type: ty.Type) -> object:
        self.asides.append(sort_of(type))
        return piece.kinds if isinstance(piece := ty.present(type), ty.Piece) else None

    def _figure(self, numeral: Numeral) -> str:
        self.figures.append(numeral)
        return "-#" if numeral.figures.startswith("-") else "#"

    def _type(self, type: ty.Type) -> object:
        """A type where it is declared, with the ends of its range."""
        inner = ty.present(type)
        ends = (inner.low, inner.high) if isinstance(inner, ty.Number) else ()
        return [
            sort_of(type),
            *(end is not None and self._figure(amounts.figure(self.scope, end, inner)) for end in ends),
        ]


def sort_of(type: ty.Type) -> object:
    """A type without its numbers, so one die is like several."""
    match type:
        case ty.Number():
            return [type.unit, type.wraps]
        case ty.Pool():
            return sort_of(type.die.face)
        case ty.Enumeration():
            return [type.name, type.members, type.ordered]
        case ty.Piece():
            return type.kinds
        case ty.Maybe():
            return ["optional", sort_of(type.inner)]
        case ty.Several():
            return ["several", sort_of(type.item)]
        case ty.Distance() | ty.YesNo() | ty.Point() | ty.Hex() | ty.Absent():
            return canonical(type)[0]
    assert_never(type)


def says(notes: Notes) -> list[str]:
    parts = notes.says or ()
    return [
        each if isinstance(each, str) else "#" if isinstance(each, Figure) else f"{{{each.name}}}" for each in parts
    ]
