"""Encodes the steps of a way, and routes. No search is encoded.

In a loose world, a route is any chain of steps between neighbours that no rule banned when it was weighed, from its
start and within its budget. In an exact world it has at most one step.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import z3

from ruledsl.analysis.check import board
from ruledsl.analysis.check.amounts import real
from ruledsl.analysis.check.grounds import states_read
from ruledsl.analysis.check.run import Frame, Hazard, Run, Weighing, one, substituting
from ruledsl.analysis.check.terms import (
    FALSE,
    TRUE,
    Course,
    Many,
    One,
    Term,
    Terms,
    Value,
    either,
    every,
    number,
    pack,
    same,
    some,
    sorts,
)
from ruledsl.analysis.check.values import CaseEvaluator, ban_holds, evaluate_value, tested_apart
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.cases import Forbid, Stop
from ruledsl.model.constants import fold, number_of
from ruledsl.model.walk import find
from ruledsl.syntax.vocabulary import cost_of

_SPACE, _EDGE = ty.Space(), ty.Edge()


def is_step(run: Run, here: Terms, next: Terms) -> Term:
    world = run.world
    return every(world.fits(_SPACE, here), world.fits(_SPACE, next), world.adjacent(here, next))


def _weigh(
    run: Run, frame: Frame, way: rs.Event, movers: Sequence[Value], here: Terms, next: Terms
) -> tuple[Term, Term]:
    """Whether a step can be taken, and its cost. A step that is banned need have no cost, and nothing else about it
    can fail either if the ban itself cannot."""
    is_next, cost = is_step(run, here, next), run.world.ruleset.values[cost_of(way.name)]
    frame = frame.enter(way.name, way.parameters, [*movers, One(here), One(next)]).given(is_next)
    places = [at for at, case in enumerate(way.bans) if isinstance(case.outcome, Forbid)]
    bans = [tested_apart(run, partial(ban_holds, run, frame, way.bans, at)) for at in places]
    is_open = z3.Not(some(*(holds for holds, hazards in bans if not hazards)))
    for _, hazards in bans:
        for hazard, conditions in hazards.items():
            run.add_hazard(hazard, frame.given(is_open), some(*conditions))
    is_allowed = z3.Not(some(*(holds for holds, _ in bans)))
    frame = frame.given(is_allowed)
    for at, case in enumerate(way.stops):
        if isinstance(case.outcome, Stop):
            CaseEvaluator(run, frame, way.stops).holds(at)
    price = evaluate_value(run, frame.enter(cost.name, cost.parameters, frame.variables.values()), cost)
    return every(is_next, is_allowed), real(one(price).term)


def add_hazard_of_cost(run: Run, frame: Frame, value: rs.Value) -> None:
    """A way's cost takes its edge for granted, but a rule that consults it can give it any two spaces."""
    if any(value.name == cost_of(way.name) for way in run.world.ruleset.ways):
        is_apart = z3.Not(run.world.adjacent(*(one(frame.variables[e.name]).parts for e in value.parameters[-2:])))
        for rule, part in ((value.name, value.default), *((case.rule, case) for case in value.cases)):
            if any(each.type == _EDGE for each in find(part, ex.Require)):
                run.add_hazard(Hazard("gap", (rule,), "be asked about spaces that are no neighbours"), frame, is_apart)


def movers_of(run: Run, way: rs.Event, route: Course) -> list[One]:
    """The way's arguments, but for its two spaces."""
    functions = (
        run.world.function(("mover", way.name, at), e.type, [z3.IntSort()]) for at, e in enumerate(way.parameters[:-2])
    )
    return [One(each(route.identity)) for each in functions]


def _entered_from(run: Run, route: Course, space: Terms) -> Terms:
    """A space from which the route steps into this one, if it does."""
    guess = run.world.function("entered from", _SPACE, [z3.IntSort(), *sorts(_SPACE)])(route.identity, *space)
    return route.start if run.world.is_exact else either(route.steps == 1, route.start, guess)


def _weighing(run: Run, frame: Frame, node: ex.Routes, operands: Sequence[Value], end: Terms | None = None) -> Weighing:
    """Adds the hazards of a search, which may weigh any step. An exact world has only a first step, to `end` if that
    is known."""
    world, way = run.world, run.world.ruleset.events[node.way]
    movers, (start, *budget) = operands[: len(node.arguments)], map(one, operands[len(node.arguments) :])
    step, inner = run.variable(frame, _EDGE)
    here, next = (start.parts, end or step[2:]) if world.is_exact else (step[:2], step[2:])
    is_allowed, price = _weigh(run, frame if world.is_exact and end else inner, way, movers, here, next)
    can_take, price_of = substituting(run, step, is_allowed), substituting(run, step, price)
    cost = world.ruleset.values[cost_of(way.name)]
    fixed = None if cost.cases or not cost.default else number_of(fold(cost.default, world.ruleset.values))

    def allows(route: Course, here: Terms, next: Terms) -> Term:
        own = price_of((*here, *next))
        return every(can_take((*here, *next)), own <= route.cost, z3.Implies(route.steps == 1, own == route.cost))

    def is_sound(route: Course) -> Term:
        pairs = zip(movers_of(run, way, route), movers, way.parameters, strict=False)
        tests = [same(own.parts, pack(parameter.type, given)) for own, given, parameter in pairs]
        tests += [same(route.start, start.parts), *(route.cost <= each.term for each in budget)]
        tests.append(z3.Implies(route.steps > 0, allows(route, _entered_from(run, route, route.end), route.end)))
        if not world.is_exact:
            tests.append(board.distance(run, frame, route.start, route.end) <= route.steps)
        if fixed is not None:
            tests.append(route.cost == real(route.steps) * number(max(fixed, 0)))
        return every(world.fits(ty.Route(node.way), route), *tests)

    return Weighing(node.way, is_sound, allows)


def planned(run: Run, frame: Frame, node: ex.Routes, given: Value) -> Term:
    """Whether an action's route is not refused."""
    operands, route = [run.evaluate(frame, each) for each in ex.strict_operands(node)], Course._make(one(given).parts)
    present = every(*(one(each).present for each in operands))
    weighing = _weighing(run, frame.given(present), node, operands, route.end)
    is_planned = every(present, weighing.has(route), route.steps > 0)
    run.weighings.append(Weighing(node.way, lambda other: every(is_planned, same(route, other)), weighing.allows))
    return is_planned


def cheapest(run: Run, frame: Frame, node: ex.Routes, operands: Sequence[Value]) -> Many:
    """Two searches agree if nothing that the way reads has changed between them."""
    world, way = run.world, run.world.ruleset.events[node.way]
    weighing, start = _weighing(run, frame, node, operands), one(operands[len(node.arguments)]).parts
    rules = way.step_rules(world.ruleset.values)
    state = run.state(run.footprints.of(rules).reads, states_read(world.ruleset, rules))
    movers = [term for each, own in zip(operands, way.parameters[:-2], strict=False) for term in pack(own.type, each)]
    inputs = [each.sort() for each in (*movers, *start, *start)]
    best = world.function(("cheapest", way.name, state), ty.Maybe(ty.Route(way.name)), inputs, is_bounded=False)
    (is_guessed,) = run.guessed(frame, (TRUE,))

    def has(item: Terms) -> Term:
        route = Course._make(item)
        *found, leads = best(*movers, *start, *route.end)
        is_best = item[0] == found[0] if world.is_exact else every(leads, same(item, tuple(found)))
        stays = every(route.steps == 0, route.identity == found[0]) if node.with_start else FALSE
        goes = every(route.steps > 0, is_best)
        return every(is_guessed, weighing.has(route), z3.If(same(route.end, start), stays, goes))

    if not frame.bound:
        present = every(*(one(each).present for each in operands))
        run.weighings.append(Weighing(way.name, lambda route: every(present, has(route)), weighing.allows))
    return Many(ty.Route(way.name), has)


def can_take(run: Run, way: str, route: Course, here: Terms, next: Terms) -> Term:
    """What is true if this is a step of the route."""
    is_only = every(same(here, route.start), same(next, route.end))
    tests = [route.steps > 0, is_step(run, here, next), z3.Implies(route.steps == 1, is_only)]
    own = (each for each in run.weighings if each.way == way and not run.world.is_exact)
    return every(*tests, *(z3.Implies(each.has(route), each.allows(route, here, next)) for each in own))


def apply(run: Run, frame: Frame, node: ex.Apply, given: Sequence[Terms]) -> Value | None:
    """None if `node` is no attribute of a route."""
    if not node.arguments or not isinstance(type := ty.present(node.arguments[0].type), ty.Route):
        return None
    world, route = run.world, Course._make(given[0])

    def passes(site: Terms) -> Term:
        function = world.function(("passes", len(site)), ty.YES_NO, [z3.IntSort()] * (1 + len(site)))
        return every(route.steps > 1, *function(route.identity, *site))

    def enters(space: Terms) -> Term:
        is_sound = can_take(run, type.way, route, _entered_from(run, route, space), space)
        return some(every(route.steps > 0, same(space, route.end)), every(passes(space), is_sound))

    def crosses(edge: Terms) -> Term:
        either_way = (can_take(run, type.way, route, *ends) for ends in ((edge[:2], edge[2:]), (edge[2:], edge[:2])))
        return every(world.fits(_EDGE, edge), some(*either_way), some(route.steps == 1, passes(edge)))

    match node.function:
        case "start of route":
            return One(route.start)
        case "end of route":
            return One(route.end)
        case "cost of route":
            return One(pack(ty.present(node.type), One((route.cost,))))
        case "spaces of route":
            return Many(_SPACE, enters)
        case "edges of route":
            return Many(_EDGE, crosses)
    return None
