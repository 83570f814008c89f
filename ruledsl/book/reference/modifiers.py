"""A small table for each amount that rules adjust, and for each way of moving: its base, and a row for each change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.formulas import Terms, amount, attempt, rounding, signed
from ruledsl.book.reference.naming import Book
from ruledsl.book.reference.pointers import Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose.editing import capital
from ruledsl.prose.printed import way_costing
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase
from ruledsl.syntax.vocabulary import cost_of

_STAGES = list(dict.fromkeys(cs.STAGES.values()))


def adjusted(scope: Book) -> Iterator[Block]:
    ruleset = scope.ruleset
    values = [ruleset.values[name] for name in pointers.in_order(scope, ruleset.values)]
    values = [each for each in values if each.cases and not way_costing(each, ruleset)]
    for value in values:
        terms = _terms(scope, value)
        if rows := list(_adjustments(terms, value)):
            yield _chart(scope, value.name, _base(terms, value), [*rows, *_bounds(terms, value)])
    yield from _order(scope, values)


def ways(scope: Book) -> Iterator[Block]:
    """What a step costs, and which steps are barred or end the route."""
    ruleset, voice = scope.ruleset, scope.voice
    for name in pointers.in_order(scope, (each.name for each in ruleset.ways)):
        way, cost = ruleset.events[name], ruleset.values[cost_of(name)]
        terms = Terms.of(scope, way)
        rows = list(_adjustments(terms, cost))
        outcomes = (
            (way.stops, cs.Stop, voice.stock("sheet stop", "stop")),
            (way.bans, cs.Forbid, pointers.barred(scope)),
        )
        for cases, outcome, words in outcomes:
            rows += (_row(terms, name, each, cases, words) for each in _printed(scope, cases, outcome))
        yield _chart(scope, name, _base(terms, cost), rows)
    yield from _order(scope, [ruleset.values[cost_of(each.name)] for each in ruleset.ways])


def _terms(scope: Book, value: rs.Value) -> Terms:
    """Where two arguments could be meant, even the first is named if it can be."""
    terms = Terms.of(scope, value)
    first = terms.variables[0] if terms.variables else None
    is_named = (
        first
        and terms.has_rival(first)
        and not terms.roles
        and all(attempt(partial(terms.role, e)) for e in terms.variables)
    )
    return evolve(terms, actor=None) if is_named else terms


def _chart(scope: Book, name: str, base: Phrase, rows: Sequence[Row]) -> Chart:
    head = capital((pointers.title(scope, name),)), base, pointers.column(scope.numbers[name])
    return Chart(head, tuple((capital(row[0]), *row[1:]) for row in dict.fromkeys(rows)))


def _base(terms: Terms, value: rs.Value) -> Phrase:
    if not value.default:
        return ()
    return attempt(partial(amount, Terms.of(terms.scope, value), value.default), 40) or pointers.see_the_rule(
        terms.scope
    )


def _printed(scope: Book, cases: Sequence[cs.Case], outcome: type) -> list[cs.Case]:
    own = [each for each in cases if isinstance(each.outcome, outcome)]
    return [each for rule in pointers.in_order(scope, (e.rule for e in own)) for each in own if each.rule == rule]


def _adjustments(terms: Terms, value: rs.Value) -> Iterator[Row]:
    """In the order in which they are applied."""
    found = [(e, e.outcome) for e in _printed(terms.scope, value.cases, cs.Adjust) if isinstance(e.outcome, cs.Adjust)]
    for case, change in sorted(found, key=lambda each: _STAGES.index(cs.STAGES[each[1].operator])):
        effect = attempt(partial(_change, terms, change), 48) or pointers.see_the_rule(terms.scope)
        yield _row(terms, value.name, case, value.cases, effect)


def _row(terms: Terms, subject: str, case: cs.Case, among: Sequence[cs.Case], effect: Phrase) -> Row:
    """An exception that the book gives under the same number is an "unless". A heading that stands for a condition is
    emphasised."""
    scope, voice, tests = terms.scope, terms.scope.voice, list(conditions.requirements(case.condition))
    number, heading = scope.stating(subject, case), pointers.heading(scope, case.rule)
    but = pointers.exceptions(scope, subject, [case], among)
    always = (heading,) if heading else voice.stock("sheet always", "always")
    when = conditions.brief(terms, tests) if tests else always
    if not when or (isinstance(case.outcome, cs.Forbid) and case.outcome.over):
        when = pointers.marked((Emphasis(capital((heading,))),)) if heading else conditions.sometimes(scope)
    elif number in but and (unless := _unless(terms, subject, case, among)):
        when = voice.stock("sheet unless", "{test}, unless {exception}", test=when, exception=unless)
        but = [each for each in but if each != number]
    label = terms.aside(when, conditions.scenario_of(terms, case.rule))
    return pointers.excepting(scope, label, number, but), effect, pointers.column(number)


def _unless(terms: Terms, subject: str, case: cs.Case, among: Sequence[cs.Case]) -> Phrase:
    scope, exceptions = terms.scope, (among[at] for at in case.beaten_by)
    own = [each for each in exceptions if scope.stating_exception(subject, case, each) == scope.stating(subject, case)]
    if any(e.beaten_by or e.each or not e.condition or conditions.scenario_of(terms, e.rule) for e in own):
        return ()
    either = ex.joined("or", *(each.condition for each in own))
    return conditions.brief(terms, [either]) if either else ()


def _change(terms: Terms, change: cs.Adjust) -> Phrase:
    voice, operator = terms.scope.voice, change.operator
    if cs.STAGES[operator] == "round":
        return rounding(terms, operator, change.operand)
    if operator in ("+=", "-=", "*="):
        return signed(terms, operator[0], change.operand)
    operand = amount(terms, change.operand)
    if change.operand.type == ty.YES_NO:
        return operand
    if operator == "at least":
        return voice.stock("sheet min", "min {amount}", amount=operand)
    return voice.stock("sheet max", "max {amount}", amount=operand) if operator == "at most" else ("=\xa0", *operand)


def _bounds(terms: Terms, value: rs.Value) -> Iterator[Row]:
    """The range of its type, which holds whatever the rules add."""
    type = ty.present(value.type)
    changes = (each.outcome for each in value.cases if isinstance(each.outcome, cs.Adjust))
    if isinstance(type, ty.Number) and any(
        each.operator != "=" or not isinstance(each.operand, ex.Constant) for each in changes
    ):
        limits = (("at least", type.low), ("at most", type.high))
        found = [_change(terms, cs.Adjust(name, ex.Constant(type, end))) for name, end in limits if end is not None]
        if found:
            always = terms.scope.voice.stock("sheet always", "always")
            yield always, pointers.listed(found), pointers.column(terms.scope.numbers[value.name])


def _order(scope: Book, values: Sequence[rs.Value]) -> Iterator[Paragraph]:
    """The order of modifiers, if it can matter."""
    changes = ([case.outcome for case in each.cases if isinstance(case.outcome, cs.Adjust)] for each in values)
    if any(len({cs.STAGES[each.operator] for each in own}) > 1 for own in changes):
        yield Paragraph((scope.voice.stock("sheet row order", "Apply the rows from top to bottom."),))
