"""Writes the entry of an action, an event or a way: who takes it and when, what it costs, and what it does."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import Clock
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Cost, Event, Limit, Parameter
from ruledsl.model.walk import find
from ruledsl.prose import amounts, attributes, events, periods, routes, steps, sums, values, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Draft, Line, Noun, PronounBarrier, Referent, prefixed, say, series
from ruledsl.prose.qualifiers import with_qualified_ends
from ruledsl.prose.scope import Scope, introduced, variables
from ruledsl.prose.text import whole
from ruledsl.syntax.vocabulary import cost_of

_DESTINATION = re.compile(r"(?<!next )(?<!close )(?<!near )(?<!adjacent )\b(in)?to $")


def entry(scope: Scope, event: Event) -> list[Line]:
    scope = scope.with_steps(event.body).within(event).during([event])
    if result := event.result:
        scope = scope.bind(result.name, evolve(scope.thing(result.variable), kind=None))
        lines = [*_event(scope, event), _result(scope, result)]
    else:
        lines = (_action if event.is_action else way if event.is_way else _event)(scope, event)
    return [*lines, *openness(event)]


def openness(event: Event) -> list[Line]:
    has_dice = any(each.rolled for each in find(event.body, st.Let))
    return [Line((f"this is announced{', and its dice are rolled in the open' * has_dice}",))] * event.is_open


def _result(scope: Scope, result: Parameter) -> Line:
    assert result.default
    noun, start, type = scope.noun(result.variable), scope.noun(result.default), result.type
    is_count = isinstance(type, ty.Number) and type.low == 0 and type.high is None
    bounds = () if type == ty.YES_NO or is_count else say(" ({})", amounts.described(scope, type))
    link = "at" if isinstance(type, ty.Number) else "as"
    return Line(say("the outcome is {}{}, starting {} {}", noun, bounds, link, start))


def way(scope: Scope, way: Event, modifiers: Sequence[Line] | None = None) -> list[Line]:
    """`modifiers` follow the cost of a step, if the passage gives them."""
    cost, route = scope.ruleset.values[cost_of(way.name)], with_article(words.route_name(way.name))
    assert cost.default
    step = events.generic_clause(scope, way).words
    lines = [Line(say("along {}, {} from an adjacent one at each step", route, step))]
    if step[-2:-1] and (link := _DESTINATION.search(str(step[-2]))):
        going = (*step[:-2], str(step[-2])[: link.start()])
        lines = [Line(say("{}from {} to adjacent {}, along {}", going, scope.space, scope.space, route))]
    if not (way.notes.says or events.way_verb(way)):
        owned = events.route_of(way, {name: introduced(noun) for name, noun in scope.names.items()})
        entered = introduced(scope.names[way.parameters[-1].name])
        lines = [Line(say("{} is a chain of steps, each into {} from an adjacent one", owned, entered))]
    elif not (isinstance(step[-1], Referent) and step[-1].thing.is_entered) or scope.previous.words[0] in step:
        opening = say("{} is a chain of steps, each into an adjacent {}", route, scope.space)
        lines = [Line(opening), Line(say("in each step, {}", step))]
    if others := [each for each in _unmentioned(scope, way) if each not in way.parameters[-2:]]:
        lines.append(Line(say("the route involves {}", series([_choice(scope, way, each) for each in others]))))
    proviso = values.proviso(cost) if modifiers is None else ""
    if cost.cases or number_of(cost.default) != 1 or amounts.unit_of(cost.type) != scope.space:
        lines.append(Line(say("{}each step costs {}{}", proviso, PronounBarrier(), scope.noun(cost.default))))
    lines += modifiers or ()
    return [*lines, steps.with_lead(scope, ("at each step", PronounBarrier()), way.body)] if way.body else lines


def _action(scope: Scope, event: Event) -> list[Line]:
    when, limits = timing(scope, event)
    opening = events.generic_clause(scope, event).modal("may")
    lines = [Line((*when, *opening)), *choices(scope, event)]
    descriptions = [line for own in described(scope, event).values() for line in own]
    last, first = opening[-1], descriptions[0].words if descriptions else ()
    if isinstance(last, Referent) and first[:2] == (f"the {last.thing.role}", " must be "):
        lines[:1] = [Line(say("{}, which{}", lines[0].words, descriptions.pop(0).words[1:]))]
    lines += (*descriptions, *limits)
    if event.costs:
        has_actor = bool(event.parameters) and events.is_actor(event.parameters[0])
        payer = scope.names[event.parameters[0].name] if has_actor else Noun(("the player",))
        lines.append(Line(clause(payer, "pays", "{}", series([cost(scope, each) for each in event.costs])).words))
    return [*lines, *steps.procedure(scope, event.body)]


def timing(scope: Scope, event: Event) -> tuple[Draft, list[Line]]:
    """What opens an action's first sentence, and a sentence for the limits that do not fit there."""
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
    shared = [each for each in event.limits if each.holder is None and each.times == each.span == 1]
    others = [limitation(scope, each) for each in event.limits if each not in (*per_actor, *shared)]
    limits = [Line(say("only one such action is allowed{}", how_often(clock, each)[1:])) for each in shared]
    limits += [Line(say("this may be done only {}", series(others, comma=len(others) > 2)))] if others else []
    return tuple(token for lead in leads for token in (*lead, ", ")), limits


def choices(scope: Scope, event: Event, told: Parameter | None = None) -> list[Line]:
    """The arguments that an action's wording does not name, apart from one that has been `told`."""
    lines, left = [], [each for each in _unmentioned(scope, event) if each != told]
    for verb, is_optional in (("also chooses", False), ("may also choose", True)):
        if extra := [each for each in left if isinstance(each.type, ty.Maybe) == is_optional]:
            lines.append(Line(say("the player {} {}", verb, _choices(scope, event, extra))))
    return lines


def _choices(scope: Scope, event: Event, parameters: Sequence[Parameter]) -> Draft:
    """Several of one type name it once."""
    first, *others = (ty.present(each.type) for each in parameters)
    if others and all(each == first for each in others) and _needs_type_named(scope, event, parameters[0]):
        roles = [words.indefinite(scope.argument(each, event.parameters).role) for each in parameters]
        return say("{}, each {}{}", series(roles), _type_name(scope, first), PronounBarrier())
    return series([_choice(scope, event, each) for each in parameters])


def consequence(scope: Scope, action: Event) -> list[Line]:
    """What an action does, where its opening is out of sight."""
    scope = scope.with_steps(action.body).within(action).during([action])
    return [steps.with_lead(scope, say("when {}", events.generic_clause(scope, action).words), action.body)]


def details(scope: Scope, event: Event) -> list[Line]:
    """The arguments that an event's wording does not name."""
    unmentioned = _unmentioned(scope, event)
    if not (unmentioned := [each for each in unmentioned if each.type != ty.YES_NO or each.default]):
        return []  # each step that raises it says whether it counts as such
    parts = series([_choice(scope, event, each) for each in unmentioned])
    opening = Line(say("{} involves {}", "this" if event.notes.says else events.title(event), parts))
    return [opening, *(_default(scope, event, each, each.default) for each in unmentioned if each.default)]


def _event(scope: Scope, event: Event) -> list[Line]:
    opening, rest = events.generic_clause(scope, event).words, details(scope, event)
    match event.body:
        case (st.If(otherwise=(), then=(_, _, *_)) as only,) if not (event.reactions or rest):
            qualified, left = with_qualified_ends(opening, scope.test(only.condition))
            if not left:
                opening, scope, event = qualified, scope.assuming(only.condition), evolve(event, body=only.then)
    lead, body = say("when {}", opening), steps.numbered(scope, event.body)
    if not event.body:
        rules = Line(say("other rules say what happens {}" if event.reactions else "no rule applies {}", lead))
        return [rules, *rest] if rest[1:] else [rules]
    if rest and not event.notes.says:
        if len(body) > 1:
            return [*rest, Line(("to resolve it",), tuple(body), ordered=True)]
        return [*rest, steps.with_lead(scope, ("when it is resolved",), event.body)]
    if 1 < len(body) <= steps.MAX_INLINE_STEPS and not isinstance(event.body[0], st.If):
        first, *others = steps.sentences(scope, event.body)
        return [prefixed(say("{}, ", lead), first), *others, *rest]
    return [steps.with_lead(scope, lead, event.body), *rest]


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
        return events.whether(parameter.name)
    type = ty.present(parameter.type)
    if parameter.among:
        role = events.role(scope, event, parameter)
        chosen = route(scope, parameter.among)
        return chosen if role == ("the route",) else Noun(say("as {}, {}", role, chosen), heavy=True)
    if events.is_group(parameter):
        group, own = _group(scope, event, parameter), scope.argument(parameter, event.parameters).role
        named = () if group.endswith(f" {own}") else say(" as {}", events.role(scope, event, parameter))
        return Noun(say("{}{}{}", group, named, PronounBarrier()))
    if _needs_type_named(scope, event, parameter):
        return Noun(say("{} as {}{}", _type_name(scope, type), events.role(scope, event, parameter), PronounBarrier()))
    return Noun((words.indefinite(scope.argument(parameter, event.parameters).role), PronounBarrier()))


def _type_name(scope: Scope, type: ty.Type) -> Draft:
    return (with_article(type.name),) if isinstance(type, ty.Enumeration) else amounts.described(scope, type)


def _group(scope: Scope, event: Event, parameter: Parameter) -> str:
    """A player must name a piece, but a rule may pass an empty set."""
    kinds = scope.kind_noun(ty.single(parameter.type), many=True)
    return f"one or more {kinds}" if event.is_action else f"any number of {kinds}"


def route(scope: Scope, among: ex.Routes) -> Noun:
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


def described(scope: Scope, event: Event) -> dict[Parameter, list[Line]]:
    """What each argument may be, where its name does not say."""
    found: dict[Parameter, list[Line]] = {}
    for index, parameter in enumerate(() if event.advances else event.parameters):
        lines = found[parameter] = []
        type, noun = parameter.type, Noun(events.role(scope, event, parameter))
        role = scope.argument(parameter, event.parameters).role
        if parameter.among:
            if parameter not in _unmentioned(scope, event):
                lines.append(Line(say("{} must be {}", noun, route(scope, parameter.among))))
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
    return {parameter: lines for parameter, lines in found.items() if lines}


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


def cost(scope: Scope, cost: Cost) -> Noun:
    if number_of(cost.amount) and not cost.remaining and attributes.is_tally(cost.purse):
        return Noun(say("{} of {}", scope.noun(cost.amount), purse(scope, cost)))
    return Noun(
        say("{}{} from {}", scope.noun(cost.amount), "," * sums.is_compound(cost.amount), purse(scope, cost)),
        heavy=True,
    )


def purse(scope: Scope, cost: Cost) -> Noun:
    return scope.noun(cost.remaining) if cost.remaining else attributes.noun(scope, scope.noun(cost.payer), cost.purse)


def requirements(scope: Scope, event: Event) -> dict[tuple[str, int], Line]:
    """Why the action may be refused, apart from the rules that forbid it."""
    scope = scope.with_parameters(event.parameters)
    permission = events.generic_clause(scope, event, ()).modal("may")
    found = {("during", 0): Line(say("{} only {}", permission, phases(scope, event)))} if event.during else {}
    for index, limit in enumerate(event.limits):
        frequency = how_often(scope.ruleset.clock, limit) if _is_per_actor(event, limit) else limitation(scope, limit)
        found["limit", index] = Line(say("{} only {}", permission, frequency))
    for index, each in enumerate(event.costs):
        main = events.generic_clause(scope, event, variables([each])).modal("may not")
        found["cost", index] = Line(say("{} without paying {}", main, cost(scope, each)))
    return found
