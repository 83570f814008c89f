"""Encodes model nodes as plain data with their numbers taken out. The digests in catalogs are hashes of this.

A node is encoded as its canonical form, without the fields that are `_IGNORED` or equal their `_DEFAULTS`.
"""

from __future__ import annotations

from typing import assert_never

from attrs import Factory, define, evolve

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.canonical import Scalar, canonical
from ruledsl.model.constants import number_of
from ruledsl.model.text import Figure, Notes
from ruledsl.prose import amounts, dice, pieces
from ruledsl.prose.printed import inherited_defaults, own_attributes
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import ORDINAL, Numeral, whole
from ruledsl.syntax.vocabulary import cost_of

# Fields that the checker infers, or that come from other entries.
_IGNORED = {"type", "stated", "beaten_by", "clashes", "bans", "duties", "reactions", "cases", "cells", "headings"}
_IGNORED |= {"stops"}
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
_WithResult = rs.Value | rs.Fact | rs.Table


@define
class Encoder:
    """Encodes nodes, and collects their numbers and the names that they use. `wording` collects what affects their
    English but not their behaviour: an attribute's `says`, or the other members of a type."""

    scope: Scope
    figures: list[Numeral] = Factory(list)
    names: set[str] = Factory(set)
    wording: list[object] = Factory(list)

    def encode_entry(self, node: object) -> object:
        """A translated book's tables are rebuilt from the model, so data that only they show is left out."""
        if isinstance(node, rs.Kind):
            own, inherited = own_attributes(node), inherited_defaults(node, self.scope.ruleset)
            sole = () if own[1:] else own
            declared = [self._attribute(each) for each in sole]
            changed = [each for each in node.attributes if each.default != inherited.get(each.name, each.default)]
            defaults = [[each.name, self.encode(each.default)] for each in changed]
            extras = [
                *["ordered"] * pieces.is_ordered(node),
                *([self.encode(node.unit_type)] if node.unit_type else []),
            ]
            return [node.parent, node.abstract, bool(own), declared, defaults, *extras]
        if isinstance(node, rs.Profile):
            return [node.subject.name, bool(node.columns) or node.subject.members]
        if isinstance(node, rs.Roster):
            return node.parent
        if isinstance(node, rs.Event) and node.is_way:  # its entry has its cost too
            return [self.encode(node), self.encode(self.scope.ruleset.values[cost_of(node.name)].default)]
        if isinstance(node, rs.Fact):  # its formulas are in the entries of their scenarios
            node = evolve(node, formulas=())
        if isinstance(node, rs.Track):
            self.figures.append(whole(node.last - 1))
            steps = [[self._extract(Numeral(f"{n}", f"{n}", ORDINAL)), self.encode(body)] for n, body in node.steps]
            return [node.kind, node.counter.name, node.event, steps]
        return [self.encode(node), self._declared(node.type) if isinstance(node, _WithResult) else None]

    def encode_attribute(self, node: ex.Attribute) -> object:
        """With its wording."""
        return [self._attribute(node), says_shape(node.notes)]

    def _attribute(self, node: ex.Attribute) -> object:
        return [self.encode(node), self._declared(node.type), self.encode(node.default), node.reset]

    def encode(self, node: object) -> object:
        match node:
            case tuple() | list():
                return [self.encode(each) for each in node]
            case ex.Present(subject=ex.Narrow() as test):
                return ["is a", type_shape(test.type), self.encode(test.subject)]
            case ex.Require() | ex.Narrow() | ex.Fit() | ex.Round(stated=False):  # inserted by the checker
                return self.encode(node.subject)
            case ex.Constant() if number_of(node) is not None:
                return self._extract(amounts.numeral(self.scope, node))
            case ex.Apply(function="total", arguments=(pool,)) if isinstance(pool.type, ty.Pool):
                return self.encode(pool)
            case ex.Roll() if dice.is_numbered(node.die) and (count := number_of(node.count) if node.count else 1):
                self._extract(Numeral(f"{count}{node.die.name}", str(count), node.die.name))
                return "dice"
            case ex.Variable():
                return [node.noun or node.name, self._use_type(ty.present(node.type))]
            case ex.Attribute():
                self.wording.append(says_shape(node.notes))
                return [node.name, self._use_type(node.type)]
            case Notes():
                return says_shape(node)
            case rs.Parameter():
                among = [self.encode(node.among)] if node.among else []
                return [node.name, self._declared(node.type), self.encode(node.default), *among]
            case rs.Limit():
                times, span = self._extract(amounts.times(node.times)), self._extract(whole(node.span))
                return [times, span, node.period, self.encode(node.holder)]
            case ex.Consult():
                self.names.add(node.name)
            case st.Shuffle():
                return ["Shuffle", self.encode(node.pile)]
            case st.Offer():
                self.names.add(node.action)
            case st.Raise():
                self.names.add(node.event)
            case ex.Routes() | st.Follow():
                self.names.add(node.way)
            case cs.Clause():
                self.names.update(node.subjects)
        if isinstance(node, Scalar):
            return node
        tag, fields = canonical(node)  # raises for an unknown class, so no node is left out of a digest
        defaults = _DEFAULTS.get(tag, {}).items()
        kept = (field for field in fields.items() if field[0] not in _IGNORED and field not in defaults)
        return [tag, *([name, self.encode(value)] for name, value in kept)]

    def _use_type(self, type: ty.Type) -> object:
        self.wording.append(type_shape(type))
        return piece.kinds if isinstance(piece := ty.present(type), ty.Piece) else None

    def _extract(self, numeral: Numeral) -> str:
        self.figures.append(numeral)
        return "-#" if numeral.figures.startswith("-") else "#"

    def _declared(self, type: ty.Type) -> object:
        """A type where it is declared, with the ends of its range."""
        inner = ty.present(type)
        ends = (inner.low, inner.high) if isinstance(inner, ty.Number) else ()
        bounds = (end is not None and self._extract(amounts.typed_numeral(self.scope, end, inner)) for end in ends)
        return [type_shape(type), *bounds]


def type_shape(type: ty.Type) -> object:
    """A type without its numbers. A pool of dice has the same shape as one die."""
    match type:
        case ty.Number():
            return [type.unit, type.wraps, *type.facings]
        case ty.Pool():
            return type_shape(type.die.face)
        case ty.Enumeration():
            return [type.name, type.members, type.ordered]
        case ty.Piece():
            return type.kinds
        case ty.Maybe():
            return ["optional", type_shape(type.inner)]
        case ty.Several():
            return ["several", type_shape(type.item)]
        case ty.Route():
            return ["route", type.way]
        case ty.Space() | ty.Edge() if type.noun != ty.HEXES:
            return type.noun
        case ty.Distance() | ty.YesNo() | ty.Point() | ty.Space() | ty.Edge() | ty.Shape() | ty.Base() | ty.Absent():
            return canonical(type)[0]
    assert_never(type)


def says_shape(notes: Notes) -> list[str]:
    parts = notes.says or ()
    return [
        each if isinstance(each, str) else "#" if isinstance(each, Figure) else f"{{{each.name}}}" for each in parts
    ]
