"""Lowers the clock: what ending a phase or a turn does, in order, and what can refuse it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.actions import REFUSALS, Refusals, bans, refuse_if_any
from ruledsl.ir.lowering.legal_moves import duties
from ruledsl.ir.lowering.scope import Scope
from ruledsl.ir.lowering.statements import change, is_among
from ruledsl.ir.traversal import reads
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.runtime.maps import _Maps
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.store import _Store

ACTIONS = (END_PHASE, END_TURN)
_PERIODS = ("phase", "side's turn", "turn")
_STEP, _PHASE_REFUSALS = ir.Key("clock"), ir.Key("refusals", END_PHASE)
_ENDED = ir.Arithmetic(ir.call(_Store._ticks), "+", ir.Const(1))  # the phases that will have ended with this one


def refusals_key(ruleset: Ruleset, action: str) -> ir.Key | None:
    if not any(each.duties or (each.name in ACTIONS and each.bans) for each in ruleset.actions):
        return None
    return ir.Key("refusals", END_TURN) if action == END_TURN and ruleset.clock.ticks("turn") > 1 else _PHASE_REFUSALS


def clock_functions(outer: Scope) -> Iterator[ir.Function]:
    ruleset, scope = outer.ruleset, outer.citing(END_TURN)
    actions, ticks = [ruleset.events[name] for name in ACTIONS if name in ruleset.events], ruleset.clock.ticks("turn")
    earlier = (ir.While(ir.Arithmetic(_ENDED, "%", ir.Const(ticks)), ticks, (ir.do(_STEP),)),) if ticks > 1 else ()
    for name in (action.name for action in actions):
        body = (*(earlier if name == END_TURN else ()), ir.do(_STEP))
        yield ir.Function(ir.Key("action", name), name, name, (), None, body, quotes_rule=True)
    yield ir.Function(_STEP, "end one phase", END_TURN, (), None, _step(scope))
    if key := refusals_key(ruleset, END_TURN):
        yield ir.Function(_PHASE_REFUSALS, "refusals of end phase", END_TURN, (), REFUSALS, _refusals(scope))
        if earlier:
            body = (*earlier, ir.Exit("return", ir.call(_PHASE_REFUSALS)))
            yield ir.Function(key, "refusals of end turn", END_TURN, (), REFUSALS, body)
    for action in actions:
        yield from bans(scope, action).functions()


def _at_end_of(ruleset: Ruleset, period: str, ended: ir.Expression, body: ir.Body) -> ir.Body:
    ticks = ruleset.clock.ticks(period)
    is_due = ir.Compare(ir.Arithmetic(ended, "%", ir.Const(ticks)), "==", ir.Const(0))
    return logic.when(is_due, *body) if body and ticks > 1 else body


def _refusals(scope: Scope) -> ir.Body:
    ruleset, found = scope.ruleset, Refusals()
    body: list[ir.Statement] = []
    for name, period in ((END_PHASE, "phase"), (END_TURN, "turn")):
        if name in ruleset.events:
            body += _at_end_of(ruleset, period, _ENDED, found.of(scope.citing(name), ruleset.events[name]))
    owed = [each for action in ruleset.actions for each in duties(scope, action, found)]
    has_duties = any(action.duties for action in ruleset.actions)
    return found.returned((*body, *owed), _Questions._unmet_duties if has_duties else _Questions._resolve_deferred)


def _step(scope: Scope) -> ir.Body:
    ruleset, ended = scope.ruleset, ir.Local("ended", ty.WHOLE)

    def moment(name: str) -> ir.Body:
        return (ir.do(ir.Key("event", name)),) if name in ruleset.events else ()

    def of_named_phases(edge: str) -> ir.Body:
        named = ((phase, moment(f"{phase} {edge}")) for phase in ruleset.clock.phases)
        return logic.first_of((is_among(ir.Member(ir.GAME, "phase"), (phase,)), call) for phase, call in named if call)

    body: list[ir.Statement] = [ir.Assign(ended, _ENDED)]
    body += refuse_if_any(_PHASE_REFUSALS) if refusals_key(ruleset, END_PHASE) else ()
    body += of_named_phases("ends")
    for period in _PERIODS:
        body += _at_end_of(ruleset, period, ended, moment(f"{period} ends"))
    body.append(ir.do(_Store._tick))
    for period in _PERIODS:
        body += _at_end_of(ruleset, period, ended, _resets(scope, period))
    for period in reversed(_PERIODS):
        body += _at_end_of(ruleset, period, ended, moment(f"{period} starts"))
    body += of_named_phases("starts")
    return tuple(body if ended in reads(tuple(body)) else body[1:])


def _resets(outer: Scope, period: str) -> ir.Body:
    """Each kind returns to its own default, so a kind is passed over where one below it has another."""
    kinds, scope = outer.ruleset.kinds, outer.citing(END_TURN if period == "turn" else END_PHASE)
    body: list[ir.Statement] = []
    for kind in kinds:
        for attribute in kind.attributes:
            above = kinds[kind.parent].attribute(attribute.name) if kind.parent else None
            if attribute.reset != period or not attribute.default or (above and above.default == attribute.default):
                continue
            piece = ex.Variable(ty.Piece((kind.name,)), kind.name)
            below = (each.name for each in kinds.under((kind.name,)) if each is not kind)
            others = tuple(name for name in below if _has_own_default(outer.ruleset, name, attribute))
            is_own = ex.negation(ex.is_kind(piece, others)) if others else None
            pieces = ex.Query(ty.Several(piece.type), piece, None, is_own)
            body += change(scope, st.Change(pieces, attribute, "set", attribute.default), "reset")
    for name, terrain in outer.ruleset.terrain.items():
        slots = (ir.Symbol("slot", each.name) for each in terrain.attributes if each.reset == period)
        body += (ir.do(_Maps._reset_terrain, ir.Symbol("class", name), slot, scope.cited) for slot in slots)
    return tuple(body)


def _has_own_default(ruleset: Ruleset, kind: str, attribute: ex.Attribute) -> bool:
    """Whether `kind` gives the attribute a default that its parent does not."""
    own, above = (ruleset.kinds[name].attribute(attribute.name) for name in ruleset.kinds.lineage(kind)[:2])
    return bool(own and above and own.default != above.default)
