"""The game's own tables and profiles, its tracks, and the numbers that no other part of the sheet gives."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial

from ruledsl.book.document import Article, Part
from ruledsl.book.pictures import figures, tracks
from ruledsl.book.pictures.thresholds import Threshold
from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.effects import effects
from ruledsl.book.reference.formulas import SIGNS, Terms, amount, attempt, rounding
from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.pointers import MORE, Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import fold
from ruledsl.model.walk import find, walk
from ruledsl.prose import charts, profiles, terse
from ruledsl.prose.editing import capital
from ruledsl.prose.passages import Writer
from ruledsl.prose.printed import way_costing
from ruledsl.prose.scope import unwrapped
from ruledsl.prose.text import Chart, Phrase, Strong, join_phrases, plain, whole
from ruledsl.prose.words import capitalised
from ruledsl.syntax.vocabulary import cost_of

Given = Collection[tuple[str, str]]  # figures that the sheet has, each after the number of its rule

_TRACK_WIDTH = 160  # in points; the narrowest column has room for it, so its numbers are never scaled down
_COPIES = 2  # of each track, one for each piece


def _entries(writer: Writer) -> Iterator[tuple[str, rs.Entry]]:
    return (pair for division in writer.plan.divisions for pair in division.entries)


def results(scope: Book, writer: Writer) -> Iterator[Part]:
    """A table with one key has its name at the head of its results. One with two needs a title."""
    for number, table in _entries(writer):
        if not isinstance(table, rs.Table):
            continue
        chart, keys = charts.chart(scope, table), [_key(scope, each) for each in table.axes]
        if table.axes[1:]:
            corner = capital(join_phrases(keys, " \\\xa0"))
            head = (corner, *(capital(terse.heading(scope, each)) for each in table.axes[1].headings))
            yield Article(number, capitalised(writer.title(table)), (Chart(head, chart.rows),))
        else:
            yield Chart((capital(keys[0]), pointers.at(chart.head[1], number)), chart.rows)
        yield from _meanings(scope, table)


def rosters(writer: Writer) -> Iterator[Chart]:
    for number, entry in _entries(writer):
        if isinstance(entry, rs.Roster):
            chart = charts.chart(writer.scope, entry)
            yield Chart((pointers.at(chart.head[0], number), *chart.head[1:]), chart.rows)


def damage_tracks(scope: Book, writer: Writer) -> Iterator[Part]:
    """The steps of each, and boxes to tick."""
    voice = scope.voice
    for number, track in _entries(writer):
        if not isinstance(track, rs.Track):
            continue
        steps = {count: effects(Terms(scope).about(track.subject), body) for count, body in track.steps}
        corner = voice.stock(
            "glossed", "{first}: {second}", first=writer.title(track), second=voice.name(track.counter.name)
        )
        # An action that the track itself declares has no row of its own to list its bans.
        bans = () if track.event in scope.numbers else scope.ruleset.events[track.event].bans
        but = pointers.numbers(scope, (*writer.exceptions.get(track.name, ()), *(each.rule for each in bans)))
        effect = pointers.after(scope, voice.stock("effect", "effect"), [number], but)
        yield from pointers.chart((corner, effect), (((whole(count),), text) for count, text in steps.items()))
        if track.last <= tracks.MAX_BOXES:
            texts = {count: plain(text) for count, text in steps.items()}
            alt = [f"{count}: {text}" for count, text in texts.items()]
            yield figures.as_figure(f"track-{number}", tracks.blank_rows(texts, _TRACK_WIDTH, _COPIES), (), alt)


def _key(scope: Book, axis: rs.Axis) -> Phrase:
    """With the heading to take if it falls between two."""
    way = rounding(Terms(scope), axis.rounding, ex.Constant(ty.WHOLE, 1)) if axis.rounding else ()
    return Terms(scope).aside((scope.voice.name(axis.key.name),), way)


def _meanings(scope: Book, table: rs.Table) -> Iterator[Chart]:
    """What each result does, where an event looks one up and then does nothing with it but test which it is."""
    voice, type = scope.voice, table.type
    for name in pointers.in_order(scope, scope.ruleset.events) if isinstance(type, ty.Enumeration) else ():
        event = scope.ruleset.events[name]
        for step in (each for each in event.body if isinstance(each, st.Let)):
            looked_up = unwrapped(step.value)
            if isinstance(type, ty.Enumeration) and isinstance(looked_up, ex.Consult) and looked_up.name == table.name:
                users = tuple(each for each in event.body if each is not step and step.variable in walk(each))
                steps = {each: _steps_for(step.variable, each, users) for each in type.members}
                if users and not any(step.variable in walk(each) for each in steps.values()):
                    terms = Terms.of(scope, event)
                    head = pointers.at(voice.stock("effect", "effect"), scope.numbers[name])
                    rows = (((voice.name(each),), effects(terms, body)) for each, body in steps.items())
                    yield from pointers.chart(((pointers.title(scope, table.name),), head), rows)


def _steps_for(result: ex.Variable, member: str, body: st.Body) -> st.Body:
    """`body`, with each test of which result it is settled."""
    found: list[st.Statement] = []
    for step in body:
        match step:
            case (
                st.If(condition=ex.Compare(left=tested, operator="is", right=ex.Constant(value=wanted)))
                | st.If(condition=ex.Contains(collection=ex.Constant(value=wanted), item=tested))
            ) if tested == result:
                holds = member in wanted if isinstance(wanted, tuple) else member == wanted
                found += _steps_for(result, member, step.then if holds else step.otherwise)
            case _:
                found.append(step)
    return tuple(found)


def numbers(scope: Book, writer: Writer, needed: Given, others: Given) -> list[Chart]:
    """Fixed values, short formulas and other distances, but not those already given as a range or a score `needed`.

    A distance with no name is also left out if it is among the `others`, in a modifier's condition."""
    voice, ruleset = scope.voice, scope.ruleset
    rows, uses = dict[str, list[Row]](), _readers(ruleset)
    for value in (ruleset.values[name] for name in pointers.in_order(scope, ruleset.values)):
        is_number = isinstance(ty.present(value.type), ty.Number | ty.Distance)
        if not (is_number and value.default) or value.cases or find(value.default, ex.Roll):
            continue
        if profiles.rolled_column(ruleset, value) or way_costing(value, ruleset):
            continue
        text = attempt(partial(amount, Terms.of(scope, value), value.default), 48)
        is_fixed = bool(fold(value.default, ruleset.values))
        readers = [scope.numbers.get(each, "") for each in uses.get(value.name, ())]
        if text and not (is_fixed and readers and all((each, plain(text)) in needed for each in readers)):
            rows[value.name] = [_row(scope, value.name, (Strong(text),) if is_fixed else text)]
    for threshold, number in (pair for found in figures.thresholds_by_chapter(writer) for pair in found.items()):
        text = terse.constant(scope, threshold.amount)
        is_own = (
            threshold.holder is None
            and (threshold.unit, threshold.size) != (scope.space, 1)
            and threshold.name in scope.numbers
        )
        is_named = threshold.name in ruleset.values and not find(ruleset.values[threshold.name].default, ex.Apply)
        if is_own and not is_named and not any((number, plain(text)) in each for each in (needed, others)):
            rows.setdefault(threshold.name, []).append(_row(scope, threshold.name, _allowed(scope, threshold)))
    head = voice.stock("sheet number", "Number"), voice.stock("sheet value", "Value"), pointers.rule_heading(scope)
    return pointers.chart(head, (row for name in pointers.in_order(scope, rows) for row in rows[name]))


def _allowed(scope: Book, threshold: Threshold) -> Phrase:
    """With the side of it on which an action is allowed, if a ban tests nothing else."""
    rule, text = scope.ruleset.rules.get(threshold.name), terse.constant(scope, threshold.amount)
    for line in rule.clauses if rule else ():
        test = line.case.condition
        is_simple = test and line.case.outcome == cs.Forbid() and threshold.test in (test, ex.negation(test))
        allowing = conditions.comparison(ex.negation(test)) if test and is_simple else None
        if allowing and fold(allowing.right, scope.ruleset.values) == threshold.amount:
            return (Strong((f"{SIGNS[allowing.operator]}\xa0", *text)),)
    return Strong(text), f"\xa0{MORE}"


def _row(scope: Book, name: str, text: Phrase) -> Row:
    """A rule with no heading goes by what it is about."""
    rule, heading = scope.ruleset.rules.get(name), pointers.heading(scope, name)
    ways = {cost_of(each.name): each.name for each in scope.ruleset.ways}
    about = (ways.get(each, each) for line in rule.clauses for each in line.subjects) if rule else [name]
    subjects = pointers.in_order(scope, about)
    words = (heading,) if heading else pointers.listed((pointers.title(scope, each),) for each in subjects)
    words = words or pointers.named(scope, name)
    return words, text, pointers.column(scope.numbers[name])


def _readers(ruleset: rs.Ruleset) -> dict[str, list[str]]:
    """For each value, the declarations whose own lines use it."""
    lines: list[tuple[str, object]] = [(name, (each.costs, each.body)) for name, each in ruleset.events.items()]
    lines += [(name, each.default) for name, each in ruleset.values.items()]
    found: dict[str, list[str]] = {}
    for reader, own in (*lines, *ruleset.rules.items(), *ruleset.tracks.items()):
        for each in find(own, ex.Consult):
            found.setdefault(each.name, []).append(reader)
    return found
