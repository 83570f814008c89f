"""A small table for each amount that rules adjust, and for each way of moving: its base, and a row for each change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from ruledsl.book.reference import conditions, pointers
from ruledsl.book.reference.formulas import Terms, amount, attempt, rounding, signed
from ruledsl.book.reference.pointers import MORE, Row
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.prose.editing import capital
from ruledsl.prose.printed import way_costing
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Emphasis, Paragraph, Phrase
from ruledsl.syntax.vocabulary import cost_of

_STAGES = list(dict.fromkeys(cs.STAGES.values()))


def adjusted(scope: Scope) -> Iterator[Block]:
    ruleset = scope.ruleset
    values = [ruleset.values[name] for name in pointers.in_order(scope, ruleset.values)]
    values = [each for each in values if each.cases and not way_costing(each, ruleset)]
    for value in values:
        terms = _terms(scope, value)
        if rows := list(_adjustments(terms, value)):
            yield _chart(scope, value.name, _base(terms, value), [*rows, *_bounds(terms, value)])
    yield from _order(scope, values)


def ways(scope: Scope) -> Iterator[Block]:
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
            rows += (_row(terms, each, cases, words) for each in _printed(scope, cases, outcome))
        yield _chart(scope, name, _base(terms, cost), rows)
    yield from _order(scope, [ruleset.values[cost_of(each.name)] for each in ruleset.ways])


def _terms(scope: Scope, value: rs.Value) -> Terms:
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


def _chart(scope: Scope, name: str, base: Phrase, rows: Sequence[Row]) -> Chart:
    head = capital((pointers.title(scope, name),)), base, pointers.number(scope, name)
    return Chart(head, tuple((capital(row[0]), *row[1:]) for row in dict.fromkeys(rows)))


def _base(terms: Terms, value: rs.Value) -> Phrase:
    return attempt(partial(amount, Terms.of(terms.scope, value), value.default), 40) or (MORE,) if value.default else ()


def _printed(scope: Scope, cases: Sequence[cs.Case], outcome: type) -> list[cs.Case]:
    own = [each for each in cases if isinstance(each.outcome, outcome)]
    return [each for rule in pointers.in_order(scope, (e.rule for e in own)) for each in own if each.rule == rule]


def _adjustments(terms: Terms, value: rs.Value) -> Iterator[Row]:
    """In the order in which they are applied."""
    found = [(e, e.outcome) for e in _printed(terms.scope, value.cases, cs.Adjust) if isinstance(e.outcome, cs.Adjust)]
    for case, change in sorted(found, key=lambda each: _STAGES.index(cs.STAGES[each[1].operator])):
        yield _row(terms, case, value.cases, attempt(partial(_change, terms, change), 48) or (MORE,))


def _row(terms: Terms, case: cs.Case, among: Sequence[cs.Case], effect: Phrase) -> Row:
    """A rule's name is emphasised where it stands for a condition."""
    scope, tests = terms.scope, list(conditions.requirements(case.condition))
    name = pointers.title(scope, case.rule)
    is_plain = not (isinstance(case.outcome, cs.Forbid) and case.outcome.over)
    when = (conditions.brief(terms, tests) if tests else (name,)) if is_plain else ()
    label = terms.aside(when or (Emphasis((name,)),), conditions.scenario_of(terms, case.rule))
    return (
        pointers.excepting(scope, label, pointers.exceptions([case], among)),
        effect,
        pointers.number(scope, case.rule),
    )


def _change(terms: Terms, change: cs.Adjust) -> Phrase:
    voice, operator = terms.scope.voice, change.operator
    if cs.STAGES[operator] == "round":
        return rounding(terms, operator, change.operand)
    if operator in ("+=", "-=", "*="):
        return signed(terms, operator[0], change.operand)
    operand = amount(terms, change.operand)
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
            yield always, pointers.listed(found), pointers.number(terms.scope, value.name)


def _order(scope: Scope, values: Sequence[rs.Value]) -> Iterator[Paragraph]:
    """The order of modifiers, if it can matter."""
    changes = ([case.outcome for case in each.cases if isinstance(case.outcome, cs.Adjust)] for each in values)
    if any(len({cs.STAGES[each.operator] for each in own}) > 1 for own in changes):
        yield Paragraph((scope.voice.stock("sheet row order", "Apply the rows from top to bottom."),))
