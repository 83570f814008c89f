"""Lowers the clock: what ending a phase or a turn does, in order, and what can refuse it."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.actions import REFUSALS, WALK, Refusals, bans, refuse_if_any
from ruledsl.ir.lowering.expressions import value
from ruledsl.ir.lowering.legal_moves import duties
from ruledsl.ir.lowering.scope import Scope
from ruledsl.ir.lowering.statements import change, is_among
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS, SEQUENCE, Stage
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset
from ruledsl.runtime.clock import _Clock
from ruledsl.runtime.maps import _Maps
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.scenarios import _Scenarios

ACTIONS = (END_PHASE, END_TURN)
_STEP, _PHASE_REFUSALS = ir.Key("clock"), ir.Key("refusals", END_PHASE)
_IS_LAST = ir.call(_Clock._is_last_phase)


def refusals_key(ruleset: Ruleset, action: str) -> ir.Key | None:
    if not any(each.duties or (each.name in ACTIONS and each.bans) for each in ruleset.actions):
        return None
    return ir.Key("refusals", END_TURN) if action == END_TURN and _has_phases(ruleset) else _PHASE_REFUSALS


def _has_phases(ruleset: Ruleset) -> bool:
    return ruleset.clock.schedule.whole.ticks > 1 or bool(ruleset.scenarios)


def stage_key(ruleset: Ruleset, stage: Stage, part: str) -> ir.Key:
    """Of the function that gives the stage's `lead`, or says whether it is over."""
    return ir.Key("stage", part, next(at for at, path in enumerate(ruleset.clock.paths) if path[-1] is stage))


def moments(scope: Scope) -> dict[str, ir.Body]:
    """What happens at each moment of a walk at which anything does."""
    ruleset = scope.ruleset
    names = [
        GAME_STARTS,
        GAME_ENDS,
        *(f"{each} {edge}" for each in ruleset.clock.periods for edge in ("ends", "starts")),
    ]
    events = (ruleset.events[name] for name in names if name in ruleset.events)
    found: dict[str, ir.Body] = {each.name: (ir.do(ir.Key("event", each.name)),) for each in events if each.is_moment}
    reset = dict.fromkeys(each.reset for each in ruleset.attributes if each.reset)
    return found | {f"{period} resets": body for period in reset if (body := _resets(scope, period))}


def clock_functions(outer: Scope) -> Iterator[ir.Function]:
    ruleset, scope = outer.ruleset, outer.citing(END_TURN)
    actions, step = [ruleset.events[name] for name in ACTIONS if name in ruleset.events], (ir.do(_STEP),)
    for name in (action.name for action in actions):
        body = _rest_of_turn(ruleset) if name == END_TURN and _has_phases(ruleset) else step
        yield ir.Function(ir.Key("action", name), name, name, (), None, body, quotes_rule=True)
    key = refusals_key(ruleset, END_TURN)
    body = (*(refuse_if_any(_PHASE_REFUSALS) if key else ()), ir.do(WALK, ir.call(_Clock._set_off)))
    yield ir.Function(_STEP, "end one phase", END_TURN, (), None, body)
    yield _walk(scope)
    yield from _stage_functions(outer)
    if key:
        yield ir.Function(_PHASE_REFUSALS, "refusals of end phase", END_TURN, (), REFUSALS, _refusals(scope))
    if key and _has_phases(ruleset):
        body = (*_rest_of_turn(ruleset), ir.Exit("return", ir.Concatenation()))
        if ruleset.has_fixed_turns and not ruleset.scenarios:  # the last phase need only be weighed
            earlier = ir.While(ir.Not(_IS_LAST), ruleset.clock.schedule.whole.ticks, step)
            body = (earlier, ir.Exit("return", ir.call(_PHASE_REFUSALS)))
        yield ir.Function(key, "refusals of end turn", END_TURN, (), REFUSALS, body)
    for action in actions:
        yield from bans(scope, action).functions()


def _rest_of_turn(ruleset: Ruleset) -> ir.Body:
    turn = ir.Local("turn", ty.WHOLE)
    loop = ir.While(ir.call(_Clock._is_still, turn), len(ruleset.clock.paths), (ir.do(_STEP),))
    return ir.Assign(turn, ir.Member(ir.GAME, "turn")), loop


def _walk(scope: Scope) -> ir.Function:
    walk, moment, found = ir.Local("walk", "any"), ir.Local("moment", "any"), moments(scope)
    steps = (
        ir.Assign(moment, ir.Index(ir.Member(walk, "moments"), ir.Const(0))),
        *logic.first_of((is_among(moment, (name,)), body) for name, body in found.items()),
        ir.Assign(walk, ir.call(_Clock._walk_on, walk)),
    )
    body = (ir.While(walk, len(found), steps),) if found else ()
    return ir.Function(WALK, "move the clock", END_TURN, (walk,), None, body)


def _stage_functions(outer: Scope) -> Iterator[ir.Function]:
    ruleset, scope = outer.ruleset, outer.citing(SEQUENCE)
    for *_, stage in ruleset.clock.paths:
        name = next(path[-1].name for path in stage.paths() if path[-1].name) if ruleset.clock.turn else ""
        if stage.side and not isinstance(stage.side, ex.Constant):
            body = (ir.Exit("return", value(scope, stage.side)),)
            key, type = stage_key(ruleset, stage, "lead"), stage.side.type
            yield ir.Function(key, f"who leads {name}", SEQUENCE, (), type, body)
        if stage.condition:
            body = (
                ir.Exit(
                    "return", value(scope, ex.negation(stage.condition) if stage.manner == "if" else stage.condition)
                ),
            )
            yield ir.Function(stage_key(ruleset, stage, "until"), f"{name} is over", SEQUENCE, (), ty.YES_NO, body)


def _refusals(scope: Scope) -> ir.Body:
    ruleset, found = scope.ruleset, Refusals()
    body: list[ir.Statement] = []
    if ruleset.scenarios:
        body += logic.when(ir.Not(ir.call(_Scenarios._has_started)), ir.Exit("return", found.found))
    if END_PHASE in ruleset.events:
        body += found.of(scope.citing(END_PHASE), ruleset.events[END_PHASE])
    if of_turn := found.of(scope, ruleset.events[END_TURN]):
        body += logic.when(_IS_LAST if _has_phases(ruleset) else ir.TRUE, *of_turn)
    owed = [each for action in ruleset.actions for each in duties(scope, action, found)]
    has_duties = any(action.duties for action in ruleset.actions)
    return found.returned((*body, *owed), _Questions._unmet_duties if has_duties else _Questions._resolve_deferred)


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
