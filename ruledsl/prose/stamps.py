"""Ties an author's wording to the meaning that it was written for.

    rule long shot:
      says "Nobody may shoot farther than {1}."
      tied "3fa9c1"
      forbid shoot if distance(a, b) > 12"

The stamp is a digest of the declarations and of the values that they use, without the numbers that the wording has
placeholders for. Rules files store it, so what goes into it must not change.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from attrs import Factory, define, evolve

from ruledsl.diagnostics import Diagnostic
from ruledsl.english import listed
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.canonical import Scalar, canonical
from ruledsl.model.constants import number_of
from ruledsl.model.text import Figure, Mention, Notes
from ruledsl.prose import bookkeeping

# What other declarations add to a node, and what the checker infers.
_IGNORED = {"notes", "beaten_by", "clashes", "bans", "duties", "reactions", "stops", "cases", "formulas"}


def declarations(ruleset: rs.Ruleset, names: Iterable[str]) -> list[rs.Entry]:
    """A track wins over the kind that it is named after."""
    properties = {each.name: each for each in ruleset.properties}
    sorts = (ruleset.tables, ruleset.facts, ruleset.values, ruleset.events, ruleset.tracks, ruleset.rules, properties)
    found = (next((e[name] for e in (*sorts, ruleset.kinds.by_name) if name in e), None) for name in names)
    return [each for each in found if each]


def stamp(ruleset: rs.Ruleset, entries: Sequence[rs.Entry], notes: Notes) -> str:
    says = notes.says or ()
    figures = {id(each.expression): each.expression for each in says if isinstance(each, Figure)}
    shown = Counter(map(_figure, figures.values()))
    encoder = _Encoder(ruleset, shown, {each.name for each in says if isinstance(each, Mention)})
    shape = encoder.encode((*entries, *bookkeeping.behind(ruleset, entries)))
    return hashlib.sha256(json.dumps(shape, default=str).encode()).hexdigest()[:6]


def holds(ruleset: rs.Ruleset, entries: Sequence[rs.Entry], notes: Notes) -> bool:
    """Whether there is a wording that may be printed."""
    return notes.says is not None and (not notes.tied or notes.tied == stamp(ruleset, entries, notes))


def wordings(ruleset: rs.Ruleset) -> Iterator[tuple[Sequence[rs.Entry], Notes]]:
    """Each of the author's wordings, with the declarations that it stands for."""
    yield from (([rule], rule.notes) for rule in ruleset.rules.values() if rule.notes.says)
    parts = (part for passage in ruleset.passages for part in passage.parts if part.notes.says)
    yield from ((declarations(ruleset, part.names), part.notes) for part in parts)


def _reworded(ruleset: rs.Ruleset) -> set[str]:
    holding = (entries for entries, notes in wordings(ruleset) if holds(ruleset, entries, notes))
    return {getattr(each, "name", "") for entries in holding for each in entries}


def unprinted(ruleset: rs.Ruleset) -> frozenset[str]:
    """The bookkeeping that the book can do without."""
    return bookkeeping.unprinted(ruleset, partial(_reworded, ruleset))


def warnings(ruleset: rs.Ruleset) -> Iterator[Diagnostic]:
    """A rule's own `says` need not be tied, since the first release had no stamps: `check` points those out."""
    yield from bookkeeping.warnings(ruleset, partial(_reworded, ruleset))
    inherited = {
        notes.says_at for base in ruleset.bases for entries, notes in wordings(base) if holds(base, entries, notes)
    }
    for entries, notes in wordings(ruleset):
        assert notes.says_at
        names = listed([f"`{getattr(each, 'name', '')}`" for each in entries])
        if not holds(ruleset, entries, notes):
            message = f"These words were written for another meaning of {names}, so the book has its own instead."
            hint = "Make them true again, delete the `tied` line below them, and run `ruledsl tie`."
            if notes.says_at in inherited:
                hint = "They still fit the base. For words of your own, `replace` the rule or the passage."
            yield Diagnostic("outdated-wording", message, notes.says_at, hint, severity="warning")
        elif not notes.tied and notes is not getattr(entries[0], "notes", None):
            yield untied(notes)


def untied(notes: Notes) -> Diagnostic:
    assert notes.says_at
    message = "Nothing would notice if the rules changed under these words."
    hint = "Once they say all that the rules do, run `ruledsl tie`."
    return Diagnostic("untied-wording", message, notes.says_at, hint, severity="warning")


def _figure(node: ex.Expression) -> object:
    """A number or a roll, as the wording and the rule both have it."""
    if isinstance(node, ex.Roll):
        return node.die.name, number_of(node.count) if node.count else 1
    if isinstance(node, ex.Apply) and node.function == "total":
        return _figure(node.arguments[0])
    return number_of(node)


@define
class _Encoder:
    ruleset: rs.Ruleset
    shown: Counter[object]
    mentioned: set[str]
    seen: set[str] = Factory(set)

    def encode(self, node: object) -> object:
        match node:
            case tuple() | list():
                return [self.encode(each) for each in node]
            case ex.Constant() | ex.Roll() if (figure := _figure(node)) is not None and self.shown[figure]:
                self.shown[figure] -= 1  # an equal number with no placeholder counts in full
                return "#"
            case rs.Parameter(type=ty.Number() | ty.Maybe() | ty.Several() | ty.Enumeration()):
                return [self.encode(each) for each in (node.variable, node.type, node.default, node.among)]
            case ex.Present(subject=ex.Narrow() as test):
                return ["is a", ty.kinds_in(test.type), self.encode(test.subject)]
            case ex.Require() | ex.Narrow() | ex.Fit() | ex.Round(stated=False):
                return self.encode(node.subject)
            case ex.Variable():
                return [node.name, ty.kinds_in(node.type)]
            case ex.Attribute():
                return node.name
            case rs.Kind():
                own = (each for each in node.attributes if each.owner == node.name)
                declared = [[e.name, self.encode(e.type), self.encode(e.default), e.reset] for e in own]
                return [node.name, node.parent, node.abstract, declared]
            case ex.Consult(source="value" | "fact") if node.name in self.mentioned:  # the book words it apart
                return [node.name, self.encode(node.arguments)]
            case ex.Consult(source="value") if node.name not in self.seen:
                self.seen.add(node.name)
                inner = evolve(self, shown=Counter())
                return [node.name, self.encode(node.arguments), inner.encode(self.ruleset.values[node.name].default)]
        if isinstance(node, Scalar):
            return node
        tag, fields = canonical(node)
        return [tag, *([name, self.encode(value)] for name, value in fields.items() if name not in _IGNORED)]
