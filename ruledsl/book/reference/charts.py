"""Builds the reference sheet's summary tables: the phases, the actions' costs and limits, and the constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.book.pictures import figures
from ruledsl.book.pictures.thresholds import Threshold
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.boards import Terrain
from ruledsl.model.constants import fold
from ruledsl.model.walk import find
from ruledsl.prose import amounts, terse
from ruledsl.prose.editing import capital, edit_phrase
from ruledsl.prose.passages import Writer
from ruledsl.prose.printed import inherited_defaults, printed_order
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Block, Chart, Items, Paragraph, Phrase, Strong, join_phrases, rule_link

Row = tuple[Phrase, ...]


def link(number: str) -> Phrase:
    return (rule_link(number),)


def sequence(scope: Scope) -> Iterator[Block]:
    """The phases in order, each with the actions that belong to it. The entry of a `sequence` has them already."""
    voice, clock, actions = scope.voice, scope.ruleset.clock, _actions(scope)
    if clock.turn:
        return
    if not clock.phases:
        yield Paragraph((voice.stock("sheet no phases", "A turn has no phases: take the actions in any order."),))
        return

    def line(moment: Phrase, events: Sequence[rs.Event]) -> Paragraph:
        lead = (Strong(capital(moment)),)
        cited = [(f"{voice.name(each.name, 'title')}\xa0(", *link(scope.numbers[each.name]), ")") for each in events]
        listed = voice.listed(cited)
        return Paragraph(
            (voice.stock("sheet phase", "{phase}: {actions}.", phase=lead, actions=listed) if events else lead,)
        )

    phases = (line((voice.name(phase),), [each for each in actions if phase in each.during]) for phase in clock.phases)
    yield Items(tuple((each,) for each in phases), ordered=True)
    if unrestricted := [each for each in actions if not each.during]:
        yield line(voice.stock("sheet any phase", "In any phase"), unrestricted)


def resets(writer: Writer) -> Iterator[Chart]:
    """A table for each period at whose end something is reset."""
    scope, voice = writer.scope, writer.scope.voice
    heads = {
        name: voice.stock("sheet reset stage", "Reset after each {stage}", stage=terse.stage(scope, name))
        for name in scope.ruleset.clock.names
        if any(each.reset == name for each in scope.ruleset.attributes)
    } | {
        "phase": voice.stock("sheet reset phase", "Reset after each phase"),
        "side's turn": voice.stock("sheet reset side", "Reset after each side's turn"),
        "turn": voice.stock("sheet reset turn", "Reset after each turn"),
    }
    kinds = [
        (number, entry) for number, entry in writer.numbering.entries.items() if isinstance(entry, rs.Kind | Terrain)
    ]
    for period, head in heads.items():
        rows: list[Row] = []
        for number, kind in kinds:
            inherited = inherited_defaults(kind, scope.ruleset) if isinstance(kind, rs.Kind) else {}
            for each in kind.attributes:
                if each.reset == period and each.default and inherited.get(each.name) != each.default:
                    name = voice.name(each.name)
                    name += f" ({voice.name(kind.name)})" if each.name in inherited else ""
                    is_mapped = any(each == mark.attribute for map in scope.ruleset.maps for mark in map.markings)
                    value = (
                        voice.stock("as mapped", "as on the map") if is_mapped else terse.constant(scope, each.default)
                    )
                    rows.append((capital((name,)), capital(value), link(number)))
        if rows:
            yield Chart((head, voice.stock("sheet value", "Value"), _rule_heading(scope)), tuple(rows))


def actions(scope: Scope) -> Iterator[Chart]:
    """If no action has a cost or a limit, there is no table."""
    voice = scope.voice
    costs = (cost for each in scope.ruleset.actions for cost in each.costs)
    spending = {(cost.purse, "add" if cost.remaining else "subtract") for cost in costs}
    terms = {each.name: list(_costs_and_limits(scope, each, spending)) for each in _actions(scope)}
    rows = tuple(
        (
            (Strong(capital((voice.name(name, "title"),))),),
            capital(join_phrases(action_terms, "; ")) or ("–",),
            link(scope.numbers[name]),
        )
        for name, action_terms in terms.items()
    )
    if any(terms.values()):
        head = voice.stock("sheet action", "Action"), voice.stock("sheet cost", "Cost and limit"), _rule_heading(scope)
        yield Chart(head, rows)


def numbers(writer: Writer) -> Iterator[Chart]:
    """Distances and angles, and then the other values that never change."""
    scope, voice, ruleset = writer.scope, writer.scope.voice, writer.scope.ruleset
    distances: dict[Row, str] = {}
    others: dict[Row, str] = {}
    for value in filter(lambda each: is_fixed(scope, each), ruleset.values.values()):
        assert value.default
        amount = fold(value.default, ruleset.values)
        assert amount
        is_distance = isinstance(value.type, ty.Number) and value.type.unit in (
            ty.LENGTH,
            scope.space,
            ty.HEXES,
            ty.ANGLE,
        )
        row = capital((voice.name(value.name, "title"),)), (Strong(terse.constant(scope, amount)),)
        (distances if is_distance else others)[row] = scope.numbers[value.name]
    for measured in figures.thresholds_by_chapter(writer):
        for threshold, *same in figures.group_by_name(measured):
            is_named = threshold.name in ruleset.values and is_fixed(scope, ruleset.values[threshold.name])
            if not (is_named or threshold.is_adjacency or threshold.name in ruleset.tables):
                row = (figures.threshold_label(scope, [threshold, *same]),), (Strong(_allowed_range(scope, threshold)),)
                distances.setdefault(row, measured[threshold])
    heads = voice.stock("sheet distance", "Distance or angle"), voice.stock("sheet number", "Number")
    for head, rows in zip(heads, (distances, others), strict=True):
        if ordered := sorted(rows, key=lambda row: printed_order(rows[row])):
            body = tuple((*row, link(rows[row])) for row in ordered)
            yield Chart((head, voice.stock("sheet value", "Value"), _rule_heading(scope)), body)


def is_fixed(scope: Scope, value: rs.Value) -> bool:
    is_plain = value.name in scope.numbers and not (value.parameters or value.cases)
    return is_plain and value.default is not None and fold(value.default, scope.ruleset.values) is not None


def _allowed_range(scope: Scope, threshold: Threshold) -> Phrase:
    """The distance, with "or less" or "or more" if a simple ban shows on which side the action is allowed."""
    test, rule = threshold.test, scope.ruleset.rules.get(threshold.name)
    if rule and not threshold.attribute and isinstance(test, ex.Compare) and find(test.left, ex.Apply):
        bans = [line.case.condition for line in rule.clauses if line.case.outcome == cs.Forbid()]
        is_strict = test.operator in ("<", ">")
        if test.operator != "is" and (test if is_strict else ex.negation(test)) in bans:
            band = rs.Band(None, threshold.amount) if test.operator in (">", "<=") else rs.Band(threshold.amount, None)
            return terse.heading(scope, rs.Heading((band,), None))
    return terse.constant(scope, threshold.amount)


def _rule_heading(scope: Scope) -> Phrase:
    return scope.voice.stock("sheet rule", "Rule")


def _actions(scope: Scope) -> list[rs.Event]:
    ruleset = scope.ruleset
    printed = (each for each in ruleset.actions if each.name in ruleset.places and each.name in scope.numbers)
    return sorted(printed, key=lambda each: printed_order(scope.numbers[each.name]))


def _costs_and_limits(scope: Scope, action: rs.Event, spending: set[tuple[ex.Attribute, str]]) -> Iterator[Phrase]:
    """An action that spends a resource in one of its steps gets a note, so that it does not look free."""
    voice, ruleset = scope.voice, scope.ruleset
    for index, cost in enumerate(action.costs, 1):
        if fixed := fold(cost.amount, ruleset.values):
            amount = terse.constant(scope, fixed)
            purse = cost.remaining.name if isinstance(cost.remaining, ex.Consult) else None
            name = voice.name(purse, "title") if purse else voice.name(cost.purse.name)
            yield amount if amounts.unit_of(cost.purse.type) else (*amount, f" ({name})")
        else:
            english = edit_phrase(scope.with_parameters(action.parameters).noun(cost.amount).words, scope.numbers)
            yield scope.translator.phrase(scope, action, f"sheet cost {index}", english)
    if any((step.attribute, step.operation) in spending for step in find(action.body, st.Change)):
        yield voice.stock("sheet cost within", "see the rule")
    for limit in action.limits:
        often = terse.how_often(scope, limit)
        is_own = bool(action.parameters) and limit.holder == action.parameters[0].variable
        yield often if is_own else voice.stock("sheet limit within", "{often} (see the rule)", often=often)
