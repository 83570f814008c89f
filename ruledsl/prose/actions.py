"""Writes the entry of an action, an event or a way: who takes it and when, what it costs, and what it does."""

from __future__ import annotations

import re

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import Clock
from ruledsl.model.ruleset import Cost, Event, Limit, Parameter
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, events, periods, routes, steps, sums, values, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Draft, Line, Noun, PronounBarrier, Referent, prefixed, say, series
from ruledsl.prose.scope import Scope, introduced
from ruledsl.prose.text import Emphasis, whole
from ruledsl.syntax.vocabulary import cost_of

# With more steps than this, a body is a numbered list.
_MAX_INLINE_STEPS = 3


def entry(scope: Scope, event: Event) -> list[Line]:
    scope = steps.with_roll_count(scope, event.body).within(event).during([event])
    if result := event.result:
        scope = scope.bind(result.name, evolve(scope.thing(result.variable), kind=None))
        lines = [_result(scope, event, result), *_event(scope, event)]
    else:
        lines = (_action if event.is_action else _way if event.is_way else _event)(scope, event)
    return [*lines, _openness(event)] if event.is_open else lines


def _openness(event: Event) -> Line:
    has_dice = any(each.rolled for each in find(event.body, st.Let))
    return Line((f"this is announced{', and its dice are rolled in the open' * has_dice}",))


def _result(scope: Scope, event: Event, result: Parameter) -> Line:
    assert result.default
    noun, start = scope.noun(result.variable), scope.noun(result.default)
    link = "at" if isinstance(result.type, ty.Number) else "as"
    bounds = () if result.type == ty.YES_NO else say(": {}", amounts.described(scope, result.type))
    return Line(say("the outcome of {} is {}{}, starting {} {}", events.title(event), noun, bounds, link, start))


def _way(scope: Scope, way: Event) -> list[Line]:
    cost, route = scope.ruleset.values[cost_of(way.name)], with_article(words.route_name(way.name))
    assert cost.default
    step = events.generic_clause(scope, way).words
    lines = [Line(say("{} is a chain of steps, in each of which {} from an adjacent one", route, step))]
    if not (way.notes.says or events.way_verb(way)):
        owned = events.route_of(way, {name: introduced(noun) for name, noun in scope.names.items()})
        entered = introduced(scope.names[way.parameters[-1].name])
        lines = [Line(say("{} is a chain of steps, each into {} from an adjacent one", owned, entered))]
    elif not (isinstance(step[-1], Referent) and step[-1].thing.is_entered) or scope.previous.words[0] in step:
        opening = say("{} is a chain of steps, each into an adjacent {}", route, scope.space)
        lines = [Line(opening), Line(say("in each step, {}", step))]
    if others := [each for each in _unmentioned(scope, way) if each not in way.parameters[-2:]]:
        lines.append(Line(say("the route involves {}", series([_choice(scope, way, each) for each in others]))))
    lines.append(Line(say("{}a step costs {}{}", values.proviso(cost), PronounBarrier(), scope.noun(cost.default))))
    return [*lines, steps.with_lead(scope, ("when a step is taken",), way.body)] if way.body else lines


def _action(scope: Scope, event: Event) -> list[Line]:
    clock = scope.ruleset.clock
    per_actor = [each for each in event.limits if _is_per_actor(event, each)]
    leads = [
        *([series([how_often(clock, each) for each in per_actor])] if per_actor else []),
        *([phases(scope, event)] if event.during else []),
    ]
    if [(each.period, each.span) for each in per_actor] == [(*periods.covering(clock, event.during), 1)]:
        leads = [
            say("{} in each {}", amounts.times(per_actor[0].times), periods.noun(clock, per_actor[0].period or ""))
        ]
    opening = events.generic_clause(scope, event).modal("may")
    lines = [Line((*(token for lead in leads for token in (*lead, ", ")), *opening))]
    for verb, is_optional in (("also chooses", False), ("may also choose", True)):
        if extra := [each for each in _unmentioned(scope, event) if isinstance(each.type, ty.Maybe) == is_optional]:
            lines.append(Line(say("the player {} {}", verb, series([_choice(scope, event, each) for each in extra]))))
    descriptions = _descriptions(scope, event)
    last, first = opening[-1], descriptions[0].words if descriptions else ()
    if isinstance(last, Referent) and first[:2] == (f"the {last.thing.role}", " must be "):
        lines[:1] = [Line(say("{}, which{}", lines[0].words, descriptions.pop(0).words[1:]))]
    lines += descriptions
    if others := [limitation(scope, each) for each in event.limits if each not in per_actor]:
        lines.append(Line(say("this may be done only {}", series(others, comma=len(others) > 2))))
    if event.costs:
        has_actor = bool(event.parameters) and events.is_actor(event.parameters[0])
        payer = scope.names[event.parameters[0].name] if has_actor else Noun(("the player",))
        payment = clause(payer, "pays", "{}", series([_cost(scope, each) for each in event.costs]))
        lines.append(Line(say("to do so, {}", payment.words)))
    body = steps.numbered(scope, event.body)
    if len(body) > _MAX_INLINE_STEPS:
        return [*lines, Line(("then go through these steps",), tuple(body), ordered=True)]
    sentences = [line for step in body for line in step]
    if sentences and isinstance(event.body[0], st.Change | st.Remove | st.Win | st.Create | st.Raise):
        texts = (token for token in sentences[0].opening if isinstance(token, str))
        says_now = any(re.search(r"\b(now|no longer)\b", text) for text in texts)
        sentences[0] = sentences[0] if says_now else prefixed(("as a result, ",), sentences[0])
    return [*lines, *sentences]


def _event(scope: Scope, event: Event) -> list[Line]:
    opening, body = events.generic_clause(scope, event), steps.numbered(scope, event.body)
    lead, details = say("when {}", opening.words), []
    if unmentioned := _unmentioned(scope, event):
        parts = series([_choice(scope, event, each) for each in unmentioned])
        details = [Line(say("{} involves {}", "this" if event.notes.says else events.title(event), parts))]
        details += [_default(scope, event, each, each.default) for each in unmentioned if each.default]
    if not event.body:
        rules = Line(say("other rules say what happens {}" if event.reactions else "no rule applies {}", lead))
        return [rules, *details] if details[1:] else [rules]
    if details and not event.notes.says:
        if len(body) > 1:
            return [*details, Line(("to resolve it",), tuple(body), ordered=True)]
        return [*details, steps.with_lead(scope, ("when it is resolved",), event.body)]
    if 1 < len(body) <= _MAX_INLINE_STEPS and not isinstance(event.body[0], st.If):
        first, *rest = (line for step in body for line in step)
        return [prefixed(say("{}, ", lead), first), *rest, *details]
    return [steps.with_lead(scope, lead, event.body), *details]


def _default(scope: Scope, event: Event, parameter: Parameter, default: ex.Constant) -> Line:
    """A step that raises the event does not mention an argument that has its default."""
    if default.value is None:
        return Line((f"unless stated otherwise, there is no {scope.argument(parameter, event.parameters).role}",))
    return Line(say("unless stated otherwise, {} is {}", events.role(scope, event, parameter), scope.noun(default)))


def _unmentioned(scope: Scope, event: Event) -> list[Parameter]:
    mentioned = events.mentioned_names(scope, event)
    return [] if event.advances else [each for each in event.parameters if each.name not in mentioned]


def _choice(scope: Scope, event: Event, parameter: Parameter) -> Noun:
    if parameter.type == ty.YES_NO:
        return Noun(say("an answer of yes or no to {}", Emphasis((parameter.name,))))
    type = ty.present(parameter.type)
    if parameter.among:
        role = events.role(scope, event, parameter)
        route = _route(scope, parameter.among)
        return route if role == ("the route",) else Noun(say("as {}, {}", role, route), heavy=True)
    if events.is_group(parameter):
        group, own = _group(scope, event, parameter), scope.argument(parameter, event.parameters).role
        named = () if group.endswith(f" {own}") else say(" as {}", events.role(scope, event, parameter))
        return Noun(say("{}{}{}", group, named, PronounBarrier()))
    if _needs_type_named(scope, event, parameter):
        type_name = (with_article(type.name),) if isinstance(type, ty.Enumeration) else amounts.described(scope, type)
        return Noun(say("{} as {}{}", type_name, events.role(scope, event, parameter), PronounBarrier()))
    return Noun((words.indefinite(scope.argument(parameter, event.parameters).role), PronounBarrier()))


def _group(scope: Scope, event: Event, parameter: Parameter) -> str:
    """A player must name a piece, but a rule may pass an empty set."""
    kinds = scope.kind_noun(ty.single(parameter.type), many=True)
    return f"one or more {kinds}" if event.is_action else f"any number of {kinds}"


def _route(scope: Scope, among: ex.Routes) -> Noun:
    route = Noun(say("{}{}", with_article(words.route_name(among.way)), routes.course(scope, among)), heavy=True)
    if not among.budget:
        return route
    return Noun(say("{} that {}", route, routes.affordable(scope, route, among.budget).predicate()), heavy=True)


def _needs_type_named(scope: Scope, event: Event, parameter: Parameter) -> bool:
    """Whether the parameter's name does not show its type."""
    type = ty.present(parameter.type)
    if isinstance(type, ty.Piece | ty.Enumeration):
        return not scope.argument(parameter, event.parameters).role.endswith(scope.kind_noun(type))
    return amounts.unit_of(type) == ty.LENGTH


def _descriptions(scope: Scope, event: Event) -> list[Line]:
    """What each argument may be, where its name does not say."""
    lines = []
    for index, parameter in enumerate(() if event.advances else event.parameters):
        type, noun = parameter.type, Noun(events.role(scope, event, parameter))
        role = scope.argument(parameter, event.parameters).role
        if parameter.among:
            if parameter not in _unmentioned(scope, event):
                lines.append(Line(say("{} must be {}", noun, _route(scope, parameter.among))))
            continue
        if events.is_group(parameter):
            group = _group(scope, event, parameter)
            if parameter not in _unmentioned(scope, event) and not group.endswith(f" {role}"):
                lines.append(Line(say("{} must be {}", noun, group)))
            continue
        is_evident = (
            (index == 0 and events.is_actor(parameter))
            or (_needs_type_named(scope, event, parameter) and parameter in _unmentioned(scope, event))
            or isinstance(type, ty.Point | ty.Site | ty.YesNo)
            or (isinstance(type, ty.Piece | ty.Enumeration) and role.endswith(scope.kind_noun(type)))
            or (isinstance(type, ty.Number) and type.high is None and not type.low and not type.facings)
        )
        if isinstance(type, ty.Maybe) and parameter not in _unmentioned(scope, event):
            lines.append(Line(say("any {} must be {}", role, amounts.described(scope, type.inner))))
        elif not (is_evident or isinstance(type, ty.Maybe)):
            lines.append(Line((*say("{} must be {}", noun, amounts.described(scope, type)), PronounBarrier())))
        if parameter.default and parameter.default.value is not None:
            lines.append(Line(say("unless the player says otherwise, {} is {}", noun, scope.noun(parameter.default))))
    return lines


def _is_per_actor(event: Event, limit: Limit) -> bool:
    """Whether the limit is counted separately for each actor."""
    return any(events.is_actor(first) and limit.holder == first.variable for first in event.parameters[:1])


def how_often(clock: Clock, limit: Limit) -> Draft:
    times = amounts.times(limit.times)
    if limit.period is None or limit.span == 1:
        per = "in each" if limit.period == "side's turn" else "per"
        return say("{} {} {}", times, per, periods.noun(clock, limit.period) if limit.period else "game")
    return say("{} in any {} consecutive {}", times, whole(limit.span), periods.several(clock, limit.period))


def limitation(scope: Scope, limit: Limit) -> Draft:
    often = how_often(scope.ruleset.clock, limit)
    if limit.holder is None:
        return say("{} in all", often)
    if isinstance(limit.holder.type, ty.Several):
        return say("{} for each of {}", often, scope.noun(limit.holder))
    if isinstance(limit.holder, ex.Variable):
        return say("{} for each {}", often, scope.thing(limit.holder).role)
    return say("{} for {} as a whole", often, scope.noun(limit.holder))


def phases(scope: Scope, event: Event) -> Draft:
    clock = scope.ruleset.clock
    names = [f"the {periods.noun(clock, name)}" for name in periods.covering(clock, event.during)]
    return say("during {}", series(names, "or"))


def _cost(scope: Scope, cost: Cost) -> Noun:
    amount = scope.noun(cost.amount)
    purse = scope.noun(cost.remaining) if cost.remaining else attributes.noun(scope, scope.noun(cost.payer), cost.purse)
    return Noun(say("{}{} from {}", amount, "," * sums.is_compound(cost.amount), purse), heavy=True)


def requirements(scope: Scope, event: Event) -> dict[tuple[str, int], Line]:
    """Why the action may be refused, apart from the rules that forbid it."""
    scope = scope.with_parameters(event.parameters)
    permission = events.generic_clause(scope, event, ()).modal("may")
    found = {("during", 0): Line(say("{} only {}", permission, phases(scope, event)))} if event.during else {}
    for index, limit in enumerate(event.limits):
        frequency = how_often(scope.ruleset.clock, limit) if _is_per_actor(event, limit) else limitation(scope, limit)
        found["limit", index] = Line(say("{} only {}", permission, frequency))
    for index, cost in enumerate(event.costs):
        main = events.generic_clause(scope, event, steps.variables([cost])).modal("may not")
        found["cost", index] = Line(say("{} without paying {}", main, _cost(scope, cost)))
    return found
