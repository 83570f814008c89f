"""Checks a way: its two spaces, what a step costs, and the rules that ban or stop one.

These are checked when a route first needs them, as a value is, so that no way comes to depend on its own routes. What
happens at each step is checked with the other events.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import evolve

from ruledsl.checker import values
from ruledsl.checker.boards import lacking
from ruledsl.checker.cases import CaseChecker
from ruledsl.checker.conversion import within_range
from ruledsl.checker.expressions import outermost
from ruledsl.checker.scope import Scope
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import find
from ruledsl.syntax import declarations as dc
from ruledsl.syntax import lines, terms

_MOVERS = ty.Piece | ty.Enumeration | ty.Space | ty.YesNo | ty.Number


def declare_names(symbols: Symbols, node: dc.Way) -> None:
    symbols.cited.declare(node.name, "way")
    symbols.cited.declare(node.cost, "value")


def declare(case_checker: CaseChecker, node: dc.Way) -> None:
    """Its event has been declared."""
    symbols = case_checker.symbols
    way, board = symbols.events.pop(node.name.text), symbols.board
    if not board:
        raise lacking("hex", node.name)
    if [each.type for each in way.parameters[-2:]] != [board.space] * 2:
        hint = f"End its arguments so: `here: {board.space.noun}, next: {board.space.noun}`."
        raise Problem("arguments", "A way is a step from one space to the next.", node.span, hint)
    for own, written in zip(way.parameters, node.parameters, strict=True):
        if written.default or not isinstance(own.type, _MOVERS):
            hint = "Use a piece, a member, a space, a number or a yes or no, with no default and no `optional`."
            raise Problem("arguments", "A way cannot take such an argument.", written.span, hint)
    symbols.events[way.name] = evolve(way, is_way=True)
    symbols.pending[node.cost.text] = partial(_check_cost, case_checker, node)
    symbols.pending[way.name] = partial(_check_rules, case_checker, node)


def scope_of(symbols: Symbols, event: Event) -> Scope:
    """That of any event. In a way, the two spaces are known to have an edge between them, and a bearing."""
    scope = outermost(symbols).with_parameters(event.parameters)
    if not event.is_way or not symbols.board:
        return scope
    here, next = (each.variable for each in event.parameters[-2:])
    for ends in ((here, next), (next, here)):
        scope = scope.with_present(ex.Apply(ty.Maybe(symbols.board.edge), "edge", ends))
        scope = scope.with_present(ex.Apply(ty.Maybe(ty.A_DIRECTION), "bearing", ends))
    return evolve(scope, way=event.name)


def _check_cost(case_checker: CaseChecker, node: dc.Way) -> None:
    symbols = case_checker.symbols
    way = symbols.events[node.name.text]
    costs = [line for line in node.body if isinstance(line, lines.StepCost)]
    if costs[1:]:
        hint = f"Add them into one, or write a rule with `{node.cost.text} += ...`."
        raise Problem("duplicate-name", "A step has only one cost.", costs[1].span, hint)
    assert symbols.board
    amount = (
        costs[0].amount if costs else terms.Quantity(node.span, "1", terms.Name(node.span, symbols.board.space.noun))
    )
    declaration = dc.Value(node.span, node.cost, node.parameters, None, amount)
    cost = values.staged(case_checker, declaration, scope_of(symbols, way), way.parameters, None, amount)
    if not isinstance(cost.type, ty.Number):
        what = "may be absent" if isinstance(ty.present(cost.type), ty.Number) else f"is {ty.describe(cost.type)}"
        hint = f"Give every step a number. To close a step, write a rule with `forbid {way.name} if ...`."
        raise Problem("wrong-type", f"The cost of a step {what}.", amount.span, hint)
    if cost.default:
        within_range(cost.default, ty.Number(low=0), amount.span, "A step that is free costs 0.")
    _require_settled(symbols, cost.default, amount.span)
    for case in cost.cases:
        _require_settled(symbols, case, case.span)
    symbols.values[cost.name] = evolve(cost, type=evolve(cost.type, low=0))


def _check_rules(case_checker: CaseChecker, node: dc.Way) -> None:
    symbols = case_checker.symbols
    way = symbols.events[node.name.text]
    symbols.resolve(node.cost.text, node.name.span, symbols.values)
    bans, stops = (case_checker.cases((role, way.name), scope_of(symbols, way)) for role in ("ban", "stop"))
    for case in (*bans, *stops):
        _require_settled(symbols, case, case.span)
    symbols.events[way.name] = evolve(way, bans=bans, stops=stops)


def _require_settled(symbols: Symbols, part: object, span: Span) -> None:
    if (footprint := symbols.footprints.of(part)).asks or footprint.rolls:
        message = f"A step cannot depend on {'a fact' if footprint.asks else 'dice'}: routes are searched for."
        hint = "Keep what is needed in an attribute. Or ask and roll as the route is followed, under `when`."
        raise Problem("misplaced", message, span, hint)


def check_followed(symbols: Symbols, nodes: Sequence[dc.Way]) -> None:
    """What happens at each step happens only where a route is followed."""
    if not nodes or symbols.report.failed:
        return
    followed = {each.way for each in find([*symbols.events.values(), *symbols.tracks.values()], st.Follow)}
    for node in nodes:
        way = symbols.events[node.name.text]
        if (way.body or way.reactions) and way.name not in followed:
            message = f"Something is to happen at each step of `{way.name}`, but no route by it is ever followed."
            span = way.reactions[0].span if way.reactions else node.span
            symbols.report.error("never-followed", message, span, "Write `follow route` where the route is taken.")
