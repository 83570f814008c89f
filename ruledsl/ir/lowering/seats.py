"""Lowers what seats need: who controls a piece, and how each action is offered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve, frozen

from ruledsl.ir import logic
from ruledsl.ir import nodes as ir
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.discretion import is_discreet
from ruledsl.ir.doubt import Doubt, Doubts
from ruledsl.ir.knowledge import Knowledge
from ruledsl.ir.lowering import choices, clock
from ruledsl.ir.lowering.actions import refusals_function, too_dear
from ruledsl.ir.lowering.expressions import known_to_hold, value
from ruledsl.ir.lowering.legal_moves import is_listed_exactly, necessary
from ruledsl.ir.lowering.openings import Offering, is_staged, sure_part
from ruledsl.ir.lowering.scope import Scope, variables_of
from ruledsl.ir.vanishing import stays_in_sight, veiled_arguments
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Must
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.control import Control
from ruledsl.model.ruleset import END_TURN, Event, Limit, Ruleset
from ruledsl.runtime.players import _ANYONE, _Players


@frozen
class Plan:
    """As the runtime's `_Plan`. `stages` has the place of each argument that further decisions settle."""

    openings: ir.Key
    refusals: ir.Key | None
    stages: tuple[int, ...]
    is_for_side: bool


@define
class Seating:
    """`player_kind` is empty unless pieces stand for the players. The rest is as the runtime's `_Veiled` has it."""

    player_kind: str
    functions: list[ir.Function]
    plans: dict[str, Plan] = Factory(dict)
    unsure: dict[str, set[str]] = Factory(dict)
    unseen_limits: dict[tuple[str, int], bool] = Factory(dict)
    in_sight: dict[str, bool] = Factory(dict)
    veils: dict[str, tuple[int, ...]] = Factory(dict)
    discreet: list[str] = Factory(list)


def has_seats(ruleset: Ruleset, disclosure: Disclosure) -> bool:
    return bool(ruleset.clock.sides or ruleset.clock.turn or ruleset.scenarios or disclosure.lines)


def seating(scope: Scope, disclosure: Disclosure) -> Seating | None:
    ruleset = scope.ruleset
    if not has_seats(ruleset, disclosure):
        return None
    doubts, side = (
        Doubts(disclosure) if disclosure.lines else None,
        ruleset.enumerations["side"] if ruleset.clock.sides else None,
    )
    kinds = ty.kinds_in(disclosure.viewers()) if doubts else ()
    players: list[ty.Type] = [*([ty.Piece(kinds)] if kinds else []), *([side] if side else [])]
    found = Seating("".join(kinds), list(_owner_function(scope, _Players._controller, players, ir.Const(_ANYONE))))
    if kinds and side:
        found.functions += _owner_function(scope, _Players._team_of, [side], ir.NONE)
    seen = evolve(scope, effects=scope.effects.apparent(doubts.can_fail)) if doubts else scope
    for action in (each for each in ruleset.actions if each.name not in clock.ACTIONS):
        offering = Offering(seen, action, doubts)
        if doubts:
            _note_doubts(found, doubts, offering)
        is_for_side = bool(action.parameters) and ty.present(action.parameters[0].type) == side
        found.plans[action.name] = _plan(found, offering, is_for_side=is_for_side)
    if doubts:
        for choice in (choices.Choice(doubts, each) for each in scope.doubted):
            found.functions += _choice_functions(seen, choice)
            if choice.routes:
                _note_routes(found, doubts, choice.routes, choice.known)
        for kind in (each.name for each in ruleset.kinds if not each.abstract and scope.does(st.Remove)):
            if (is_for_all := stays_in_sight(doubts, kind, of_owner=False)) or stays_in_sight(
                doubts, kind, of_owner=True
            ):
                found.in_sight[kind] = is_for_all
        found.unsure |= {name: set(_unsure_at_end(found, doubts)) for name in clock.ACTIONS}
    return found


def _owner_function(
    outer: Scope, method: ir.Callee, players: Sequence[ty.Type], otherwise: ir.Expression
) -> Iterator[ir.Function]:
    """Of the sorts of player, the first that a piece has counts."""
    ruleset, piece = outer.ruleset, ir.Local("piece", "piece")
    body: list[ir.Statement] = []
    values = {name: e for name, e in ruleset.values.items() if e.own_name == "side" and not outer.effects.may_ask(e)}
    for control in (Control(ruleset.kinds, values, player) for player in players):
        for root in (ty.Piece((kind.name,)) for kind in ruleset.kinds if not kind.parent):
            subject = ex.Variable(root, "piece")
            scope = outer.citing(END_TURN).alias(subject, piece)
            for test, owner in control.owners(subject):
                fits = ir.IsKind(piece, ty.as_piece(test.subject.type) if isinstance(test, ex.Present) else root)
                body += logic.when(fits, ir.Exit("return", value(scope, owner)))
    if body:
        yield ir.Function(method, "owner", END_TURN, (piece,), "any", (*body, ir.Exit("return", otherwise)))


def _plan(found: Seating, offering: Offering, *, is_for_side: bool) -> Plan:
    action, name = offering.declared, offering.declared.name
    stages = tuple(place for place, each in enumerate(action.parameters) if is_staged(each))
    if not stages and not offering.is_in_doubt and is_listed_exactly(offering.scope.effects, action):
        return Plan(ir.Key("candidates", name), None, (), is_for_side)
    found.functions.append(offering.openings_function())
    for place, each in enumerate(action.parameters):
        if each.among:
            found.functions.append(offering.routes_function(place, is_hopeful=each.among.way in found.unsure))
    refusals = ir.Key("refusals", name) if offering.needs_refusals else None
    if last := offering.last_function():
        found.functions.append(last)
        refusals = ir.Key("last test", name)
    return Plan(ir.Key("openings", name), refusals, stages, is_for_side)


def _choice_functions(seen: Scope, choice: choices.Choice) -> list[ir.Function]:
    if not isinstance(step := choice.step, st.Offer):
        return [choices.choice_function(seen, choice)]
    action, key = seen.ruleset.events[step.action], choices.key_of(seen, step)
    refusals = refusals_function(seen, sure_part(choice.doubts, action, choice.known), is_reaction=True)
    refusals = evolve(refusals, key=key._replace(role="apparent refusals"), name=f"apparent {refusals.name}")
    scope, parameters = seen.enter(action.name, variables_of(action.parameters))
    tests = necessary(evolve(action, bans=tuple(each for each in action.bans if each.rule != SEQUENCE)))
    is_refused = known_to_hold(ir.call(bool, ir.call(refusals.key, *parameters)))
    body = logic.when(ir.Not(is_refused), *choice.unless_ruled_out(scope, tests, ir.Const(action.name)))
    return [refusals, ir.Function(key, "apparent choice", action.name, parameters, ir.Of("iterator", "any"), body)]


def _note_routes(found: Seating, doubts: Doubts, routes: ex.Routes, known: Knowledge) -> None:
    unsure = {rule for rule, doubt in doubts.of_steps(routes, known) if Doubt.MORE in doubt}
    if unsure or any(Doubt.UNSEEN in doubt for _, doubt in doubts.of_steps(routes, doubts.nothing_known)):
        found.unsure.setdefault(routes.way, set()).update(unsure)


def _note_doubts(found: Seating, doubts: Doubts, offering: Offering) -> None:
    action, known = offering.declared, doubts.known_in(offering.declared)
    for routes in (each.among for each in action.parameters if each.among):
        _note_routes(found, doubts, routes, known)
    for place, limit in enumerate(action.limits):
        if not doubts.disclosure.is_always_told(action) and not _lapses_with_the_go(found, doubts, action, limit):
            found.unseen_limits[action.name, place] = bool(limit.holder and offering.is_the_players(limit.holder))
    if not _shares_a_limit(found, action) and is_discreet(doubts, action):
        found.discreet.append(action.name)
    if offering.scope.does(st.Remove) and (places := veiled_arguments(doubts, action)) is not None:
        found.veils[action.name] = places


def _lapses_with_the_go(found: Seating, doubts: Doubts, action: Event, limit: Limit) -> bool:
    """Whether every use that counts has been made by the one player whose go it is."""
    clock, steps = doubts.ruleset.clock, doubts.disclosure.effects.statements
    paths = (path for path in clock.schedule.whole.paths() if not action.during or path[-1].periods[0] in action.during)
    is_alone = all([each.who for each in path if each.who][-1:] == ["side"] for path in paths)
    is_short = limit.span == 1 and limit.period in ("phase", "side's turn", *clock.phases)
    is_reaction = any(isinstance(each, st.Offer) and each.action == action.name for each in steps)
    return is_alone and is_short and not found.player_kind and not is_reaction


def _shares_a_limit(found: Seating, action: Event) -> bool:
    return any(name == action.name and not is_own for (name, _), is_own in found.unseen_limits.items())


def _unsure_at_end(found: Seating, doubts: Doubts) -> Iterator[str]:
    """The bans against ending a phase that something unseen could lift, and the duties that it could excuse."""
    for action in doubts.ruleset.actions:
        known, own = doubts.known_in(action), range(len(action.bans))
        bans = [(action.bans[index], doubts.of_case(action.bans, index, known)) for index in own]
        bans = [(case, doubt) for case, doubt in bans if isinstance(case.outcome, Forbid)]
        if action.name in clock.ACTIONS:
            yield from (case.rule for case, doubt in bans if Doubt.MORE in doubt)
        needs = [*map(too_dear, action.costs), *(each.among for each in action.parameters)]
        against = [*(doubt for _, doubt in bans), *(doubts.of(each, known) for each in needs)]
        is_excused = _shares_a_limit(found, action) or any(Doubt.LESS in doubt for doubt in against)
        for index, case in enumerate(action.duties):
            if isinstance(case.outcome, Must) and (
                is_excused or Doubt.MORE in doubts.of_case(action.duties, index, known)
            ):
                yield case.rule
