"""Builds the tables of a translated book directly from the model, so that only their names need translating."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose import attributes, pieces, profiles, terse
from ruledsl.prose.draft import Noun, say
from ruledsl.prose.editing import capital, edit_phrase
from ruledsl.prose.printed import own_attributes
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Numeral, Phrase, whole

Tabular = rs.Kind | rs.Profile | rs.Roster | rs.Table


def chart(scope: Scope, entry: Tabular) -> Chart:
    if isinstance(entry, rs.Table):
        return _table(scope, entry)
    if isinstance(entry, rs.Profile):
        return _profile(scope, entry)
    return attribute_chart(scope, own_attributes(entry)) if isinstance(entry, rs.Kind) else _roster(scope, entry)


def _chart(head: Iterable[Phrase], rows: Iterable[Iterable[Phrase]]) -> Chart:
    return Chart(tuple(map(capital, head)), tuple(tuple(map(capital, row)) for row in rows))


def attribute_chart(scope: Scope, own: Iterable[ex.Attribute]) -> Chart:
    voice = scope.voice
    head = (
        voice.stock("attribute", "attribute"),
        voice.stock("possible values", "possible values"),
        voice.stock("starts as", "starts as"),
    )
    return _chart(head, (((voice.name(each.name),), _values(scope, each), _initial_value(scope, each)) for each in own))


def _profile(scope: Scope, profile: rs.Profile) -> Chart:
    voice = scope.voice
    head = (
        voice.stock("attribute", "attribute"),
        voice.stock("possible values", "possible values"),
        voice.stock("if not shown", "if not shown"),
    )
    defaults = (terse.constant(scope, each.default) if each.default else (terse.DASH,) for each in profile.columns)
    rows = zip(profile.columns, defaults, strict=True)
    return _chart(head, (((voice.name(each.name),), _values(scope, each), default) for each, default in rows))


def _values(scope: Scope, attribute: ex.Attribute) -> Phrase:
    described = terse.described(scope, attribute.type)
    if attribute.trait_of:
        return scope.voice.stock("numbered trait", "{range}: a trait, which it lacks at 0", range=described)
    if attribute.type != ty.YES_NO or not attribute.notes.says:
        return described
    english = edit_phrase(say("whether {}", attributes.flag(scope, Noun(("it",)), attribute).words), {})
    gloss = scope.translator.phrase(scope, attribute, "meaning", english)
    return scope.voice.stock("glossed", "{first}: {second}", first=described, second=gloss)


def _initial_value(scope: Scope, attribute: ex.Attribute) -> Phrase:
    if not attribute.default and pieces.depends_on_kind(scope, attribute):
        return scope.voice.stock("depends on its kind", "depends on its kind")
    default = _default(scope, attribute)
    if attribute.default and attribute.reset:
        when = terse.period(scope, attribute.reset)
        return scope.voice.stock("starts and is reset", "{value}; reset {when}", value=default, when=when)
    return default


def _default(scope: Scope, attribute: ex.Attribute) -> Phrase:
    if attribute.default:
        return terse.constant(scope, attribute.default)
    return scope.voice.stock("set by the players", "set by the players")


def _roster(scope: Scope, roster: rs.Roster) -> Chart:
    name, cell = scope.voice.name, partial(profiles.cell, scope)
    rows = (((name(kind),), *map(cell, cells)) for kind, cells in zip(roster.kinds, roster.cells, strict=True))
    return _chart(((name(each),) for each in (roster.parent, *roster.columns)), rows)


def _table(scope: Scope, table: rs.Table) -> Chart:
    voice, (row_axis, *column_axes) = scope.voice, table.axes
    head: list[Phrase] = [(voice.name(table.name, "title"),)]
    for axis in column_axes:
        key = voice.name(axis.key.name)
        labels = (terse.heading(scope, each) for each in axis.headings)
        head = [voice.stock("glossed", "{first}: {second}", first=key, second=each) for each in labels]
    rows = (
        (terse.heading(scope, heading), *(_cell(scope, table, cell) for cell in cells))
        for heading, cells in zip(row_axis.headings, table.cells, strict=True)
    )
    return _chart(((voice.name(row_axis.key.name),), *head), rows)


def _cell(scope: Scope, table: rs.Table, node: ex.Expression) -> Phrase:
    if isinstance(node, ex.Constant):
        return terse.constant(scope, node)
    english = edit_phrase(scope.noun(node).words, scope.numbers)
    if len(english) <= 2 and english[:-1] in ((), ("a ",)) and isinstance(english[-1], Numeral):
        return (scope.voice.amount(english[-1]),)
    position = [cell for row in table.cells for cell in row].index(node)
    return scope.translator.phrase(scope, (table, node), f"cell {position + 1}", english)


def track(scope: Scope, node: rs.Track, english: Block) -> Chart:
    """`english` has a row for each step, and before it a "no effect" row if there is a gap since the last step."""
    assert isinstance(english, Chart)
    voice, effects, reached = scope.voice, iter(english.rows), 0
    rows: list[tuple[Phrase, Phrase]] = []
    for position, (count, body) in enumerate(node.steps, 1):
        if count > reached + 1:
            next(effects)
            gap = terse.span(scope, whole(reached + 1), whole(count - 1))
            rows.append((gap, voice.stock("no effect", "no effect")))
        effect = scope.translator.phrase(scope, (node, body), f"step {position}", next(effects)[1])
        rows.append(((whole(count),), effect))
        reached = count
    return _chart(((voice.name(node.counter.name),), voice.stock("effect", "effect")), rows)
