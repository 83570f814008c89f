"""Introduces the pieces and the terrain: one paragraph that names the kinds, and a few sentences on each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, repeat

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import boards
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose import armies, pieces, values, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Entity, Form, Line, Noun, Referent, say, series
from ruledsl.prose.parts.descriptions import Description
from ruledsl.prose.printed import inherited_defaults, own_attributes
from ruledsl.prose.scope import Scope, mention
from ruledsl.prose.text import Emphasis


def overview(scope: Scope, unprinted: frozenset[str]) -> list[Line]:
    """Each group is named after the kinds in it. Those that a table of profiles lists are left to it."""
    ruleset = scope.ruleset
    rostered = {name for entry in ruleset.entries if isinstance(entry, rs.Roster) for name in entry.kinds}
    kinds = [each for each in ruleset.kinds if each.name not in unprinted and each.name not in rostered]

    def groups(parent: rs.Kind) -> Iterator[Line]:
        below = [each for each in kinds if each.parent == parent.name]
        yield from (line for each in below for line in groups(each))
        if below:
            names = [_several(scope, each.name) for each in below]
            subject = Noun(series(names), plural=names != [below[0].name] or words.is_plural(names[0]))
            group = Emphasis((_several(scope, parent.name),))
            yield Line(clause(subject, "is", "{}{}", "also " * (not parent.abstract), group).words)

    roots = {each.name: list(groups(each)) for each in kinds if not each.parent}
    lines = [line for own in roots.values() for line in own]
    if alone := [_several(scope, name) for name, own in roots.items() if not own]:
        lines.append(Line(say("there are also {}" if lines else "the game is played with {}", series(alone))))
    return lines


def _several(scope: Scope, name: str) -> str:
    is_plural = scope.ruleset.kinds[name].unit_type and words.is_plural(name)
    return name if is_plural or name.split()[-1] == "terrain" else scope.plural(name)


def kind(scope: Scope, node: rs.Kind, unprinted: frozenset[str], derived: Sequence[rs.Value]) -> list[Line]:
    """Its place among the kinds is in the overview. The `derived` attributes are those that share its paragraph."""
    variable = derived[0].parameters[0].variable if derived else ex.Variable(ty.Piece((node.name,)), node.name)
    thing = scope.thing(variable)
    if node.unit_type and words.is_plural(node.name) and not derived:
        thing = evolve(thing, kind=None, plural=True)
    own = [each for each in own_attributes(node) if each.name not in unprinted]
    description = Description(scope, mention(thing), own)
    inherited = inherited_defaults(node, scope.ruleset)
    changed = [
        e for e in node.attributes if e.name in inherited and e.default != inherited[e.name] and not e.is_counter
    ]
    lines = [*description.lines(changed), *(line for each in derived for line in _defined(scope, each))]
    return [*_introduced_once(thing, lines), *armies.unit_type(scope, node), *pieces.ordering(scope, node)]


def terrain(scope: Scope, node: boards.Terrain, unprinted: frozenset[str]) -> list[Line]:
    thing = scope.thing(ex.Variable(node.type, node.name))
    own = [each for each in node.attributes if each.name not in unprinted]
    lines = list(_introduced_once(thing, Description(scope, mention(thing), own, is_site=True).lines()))
    if isinstance(node.type, ty.Edge):
        lines.insert(
            0, Line((f"{with_article(node.name)} lies between every two adjacent {scope.plural(scope.space)}",))
        )
    marked = (mark.attribute for map in scope.ruleset.maps for mark in map.markings)
    return lines + [Line(("what is reset goes back to what the map says",))] * any(e.reset and e in own for e in marked)


def columns(scope: Scope, node: rs.Profile) -> list[Line]:
    """Empty unless the tables of profiles show every value, so that no range or default is of concern."""
    rosters = [
        each for each in scope.ruleset.entries if isinstance(each, rs.Roster) and each.parent == node.subject.name
    ]
    own = [each for each in node.columns if not each.trait_of]
    if any(each.type == ty.YES_NO for each in own):  # its name is no noun
        return []
    for roster in rosters:
        dashed = {name for row in roster.cells for name, cell in zip(roster.columns, row, strict=True) if cell.is_dash}
        if any(e.name not in roster.columns or (e.name in dashed and e.default and e.default.value) for e in own):
            return []
    names = series([f"{each.name}{', if any,' * isinstance(each.type, ty.Maybe)}" for each in own])
    return [Line(say("{}'s profile gives its {}", with_article(node.subject.name), names))] * bool(own and rosters)


def _defined(scope: Scope, derived: rs.Value) -> list[Line]:
    """With emphasis on the term."""
    first, *rest = values.value(scope, derived)
    name = derived.own_name
    if name not in first.opening:
        return [first, *rest]
    at = first.opening.index(name)
    return [evolve(first, opening=(*first.opening[:at], Emphasis((name,)), *first.opening[at + 1 :])), *rest]


def _introduced_once(thing: Entity, lines: Sequence[Line]) -> Iterator[Line]:
    """Each sentence is about the piece, whatever the one before has named."""
    forms: Iterator[Form] = chain(["a"], repeat("the"))
    for at, line in enumerate(lines):
        tokens = [
            evolve(e, form=next(forms)) if isinstance(e, Referent) and e.thing == thing else e for e in line.opening
        ]
        yield evolve(line, opening=(*tokens, *[Referent(thing, "resumed")] * (at < len(lines) - 1)))
