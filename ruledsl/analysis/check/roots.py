"""The entry points of the analysis: the actions, and the values, tables and ways that no rule uses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Parameter, Ruleset
from ruledsl.model.walk import find
from ruledsl.prose.phrasebook import Citation, Phrasebook
from ruledsl.syntax.vocabulary import cost_of
from ruledsl.testing.harness import Harness, harness

EVALUATE_PREFIX = "work out "


def roots(ruleset: Ruleset) -> dict[str, Event]:
    """The actions, and a synthetic one for each value, table or way that no rule uses, since a player still may."""
    held = [*ruleset.with_parameters, *ruleset.tracks.values(), ruleset.clock]
    used = {use.name for use in find(held, ex.Consult)}
    used |= {cost_of(way.name) for way in ruleset.ways}
    actions = {each.name: each for each in ruleset.actions if each.name != END_TURN or END_PHASE not in ruleset.events}
    declarations: list[rs.Value | rs.Table] = [*ruleset.values.values(), *ruleset.tables.values()]
    for declared in declarations:
        is_fixed = isinstance(declared, rs.Value) and not declared.cases and isinstance(declared.default, ex.Constant)
        if declared.name not in used and not is_fixed:
            actions[EVALUATE_PREFIX + declared.name] = _evaluating_action(ruleset, declared)
    for event in (each for each in ruleset.events.values() if each.weighs_armies):
        actions[EVALUATE_PREFIX + event.name] = Event(
            EVALUATE_PREFIX + event.name, event.parameters, True, bans=event.bans
        )
    searched = {each.way for each in find(held, ex.Routes)}
    for way in ruleset.ways:
        if way.name not in searched:
            given, routes = _any_routes(way, "")
            body = (st.Let(ex.Variable(routes.type, "the result"), routes, rolled=True),)
            actions[EVALUATE_PREFIX + way.name] = Event(EVALUATE_PREFIX + way.name, given, is_action=True, body=body)
    return actions


def _any_routes(way: Event, prefix: str) -> tuple[tuple[Parameter, ...], ex.Routes]:
    """Parameters for the way's first arguments and a start, and the routes that they give."""
    *movers, start = given = [evolve(each.variable, name=prefix + each.name) for each in way.parameters[:-1]]
    return tuple(map(Parameter, given)), ex.Routes(ty.Several(ty.Route(way.name)), way.name, tuple(movers), start, None)


def _evaluating_action(ruleset: Ruleset, declared: rs.Value | rs.Table) -> Event:
    axes = declared.axes if isinstance(declared, rs.Table) else ()
    signed = {axis.key for axis in axes if any(map(_goes_below_zero, find(axis.headings, rs.Band)))}
    variables = tuple(
        each.variable if each.variable in signed else evolve(each.variable, type=_as_input(each.type))
        for each in declared.parameters
    )
    source: Literal["value", "table"] = "table" if axes else "value"
    use = ex.Consult(declared.type, source, declared.name, variables, (None,) * len(variables))
    body = (st.Let(ex.Variable(declared.type, "the result"), use, rolled=True),)
    parameters: list[Parameter] = []
    for each in variables:
        route = ty.present(each.type)
        given, among = (
            _any_routes(ruleset.events[route.way], f"{each.name} ") if isinstance(route, ty.Route) else ((), None)
        )
        parameters += [*given, Parameter(each, among=among)]
    return Event(EVALUATE_PREFIX + declared.name, tuple(parameters), is_action=True, body=body)


def _goes_below_zero(band: rs.Band) -> bool:
    return any((number_of(end) or 0) < 0 for end in (band.low, band.high))


def _as_input(type: ty.Type) -> ty.Type:
    """A length, a number of hexes or a measure that a player gives is not below 0, unless its range says so."""
    if isinstance(type, ty.Maybe):
        return ty.Maybe(_as_input(type.inner))
    is_quantity = isinstance(type, ty.Number) and type.unit not in (None, ty.ANGLE)
    return evolve(type, low=0) if is_quantity and isinstance(type, ty.Number) and type == type.unbounded else type


def harness_with(ruleset: Ruleset, phrases: Phrasebook, actions: Mapping[str, Event]) -> Harness:
    """A harness that also has the synthetic actions."""
    new = [name for name in actions if name not in ruleset.events]
    citations = {**phrases.citations, **{name: Citation("", name, "") for name in new}}
    words = evolve(phrases, citations=citations, events={**phrases.events, **dict.fromkeys(new, "")})
    return harness(evolve(ruleset, events={**ruleset.events, **actions}), words)
