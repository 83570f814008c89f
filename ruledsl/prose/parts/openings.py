"""Writes the opening of an action's passage: who may take it and when, on what conditions, and at what cost.

    A sailor armed with a cutlass may spend 1 attack to throw a hook at a rail within 4″.

A condition on the piece that acts, or on the last thing named, qualifies that noun if it can do so in a few words.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.english import with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import Cost, Event, Parameter
from ruledsl.model.walk import find
from ruledsl.prose import actions, amounts, attributes, events, sums, words
from ruledsl.prose.clauses import Clause, Condition, clause, members
from ruledsl.prose.draft import Apposition, Cite, Draft, Entity, Line, Noun, Referent, Token, length, say, series
from ruledsl.prose.parts import requirements
from ruledsl.prose.parts.requirements import Need
from ruledsl.prose.plan.implied import unnamed_route
from ruledsl.prose.qualifiers import qualified
from ruledsl.prose.scope import Scope, mention, unwrapped

_MAX_ACTOR_WORDS = 10
_MAX_OBJECT_WORDS = 14


def opening(scope: Scope, action: Event, needs: Sequence[Need]) -> list[Line]:
    found, left = events.generic_clause(scope, action), list(needs)
    inner = requirements.for_bans(scope)
    subject, infinitive = found.lead, found.infinitive()
    if (actor := found.subject.referent) and actor.thing.is_piece and not actor.thing.plural:
        subject = _qualified(inner, actor.thing, left, _MAX_ACTOR_WORDS, is_subject=True) or subject
    described = actions.described(scope, action)
    last = infinitive[-1]
    ending: Draft = (last,)
    if isinstance(last, Referent) and last.form == "a" and not last.thing.plural and not last.possessive:
        route = next((each for each in described if each.among and each.name == last.thing.key), None)
        if route and route.among and not route.default:
            del described[route]
            ending = (*actions.route(inner, route.among).words, Referent(last.thing, "silent"))
        else:
            ending = _qualified(inner, last.thing, left, _MAX_OBJECT_WORDS) or ending
    if (along := unnamed_route(action)) and along.among:
        reserved = Referent(scope.thing(along.variable), "silent")
        ending = say("{} along {}{}", ending, actions.route(inner, along.among), reserved)
    infinitive = _with_kinds(scope, action, (*infinitive[:-1], *ending), described)
    costs = list(action.costs)
    if len(costs) == 1 and (chosen := _spent_as_chosen(scope, action, infinitive, costs[0])):
        infinitive, costs = chosen, []
        described = {each: lines for each, lines in described.items() if each.variable != action.costs[0].amount}
    if len(costs) == 1 and not _names_purse(infinitive, costs[0]) and (spent := _spent(scope, action, costs[0])):
        infinitive, costs = say("spend {} to {}", spent, infinitive), []
    when, limits = actions.timing(scope, action)
    return [
        Line(say("{}{} may {}", when, subject, infinitive)),
        *actions.choices(scope, action, along),
        *(line for lines in described.values() for line in lines),
        *requirements.sentences(inner, left),
        *limits,
        *([_payment(scope, action, costs)] if costs else []),
    ]


def _qualified(scope: Scope, thing: Entity, needs: list[Need], most: int, *, is_subject: bool = False) -> Draft | None:
    """Takes from `needs` those that it uses."""
    tests: list[Condition] = []
    result = None
    for need in list(needs):
        found = requirements.unconditional(evolve(scope, focus=ex.Variable(ty.Absent(), thing.key)), need)
        own = members(found, "and") if found else ()
        is_object = not (is_subject or tests or own[1:]) and all(_is_object(scope, thing, each) for each in own)
        is_about_it = all(isinstance(each, Clause) and each.subject == mention(thing) for each in own)
        if not (own and (is_object or is_about_it)):
            continue
        selected = qualified(thing, [*tests, *own])
        is_open = any(isinstance(each, Clause) and each.open for each in own)
        if not selected or length(selected.after) > most or "such that" in selected.after or (is_subject and is_open):
            continue
        is_crowded = bool(tests) and any(isinstance(each, Referent) for each in selected.after)
        if is_crowded or any(isinstance(each, Clause) and each.negated and each.verb != "is" for each in own):
            continue
        if is_subject and any(isinstance(each, Referent) for each in selected.after):
            continue  # it would name something that the sentence has yet to introduce
        tests += own
        result = (*selected.words("a"), *[Referent(thing, "resumed")] * is_subject)
        needs.remove(need)
        if is_object and (actor := scope.names[scope.actor].referent):
            return tuple(actor.thing.pronoun if each == actor else each for each in result)
    return result


def _is_object(scope: Scope, thing: Entity, test: Condition) -> bool:
    """Whether it says that the piece that acts does something to `thing`: "it sees the target"."""
    if not isinstance(test, Clause) or test.negated or test.subject != scope.names.get(scope.actor):
        return False
    if test.verb == "is" or scope.has_third_piece:  # which "it" could be taken for
        return False
    return [each for each in test.rest if not isinstance(each, Cite)] == [Referent(thing)]


def _with_kinds(scope: Scope, action: Event, draft: Draft, described: dict[Parameter, list[Line]]) -> Draft:
    """Says of what kind each piece must be where it is named, and takes that from `described`."""
    pieces = {e.name: e for e in described if isinstance(e.type, ty.Piece) and not e.default}
    tokens: list[Token] = []
    for token in draft:
        tokens.append(token)
        if isinstance(token, Referent) and not token.possessive and (parameter := pieces.pop(token.thing.key, None)):
            del described[parameter]
            kind = scope.kind_noun(parameter.type)
            if not _is_anything(scope, action, parameter):
                is_modifier = token.thing.role in ("target", "enemy") and " or " not in kind
                tokens.append(Apposition(f" {kind}" if is_modifier else f" ({with_article(kind)})"))
    return tuple(tokens)


def _is_anything(scope: Scope, action: Event, parameter: Parameter) -> bool:
    """Whether its kind is that of every piece, or of every piece that has a place."""
    kinds = scope.ruleset.kinds
    placed = [each for each in kinds.concrete(tuple(kinds.by_name)) if any(map(attributes.is_place, each.attributes))]
    every = placed or kinds.concrete(tuple(kinds.by_name))
    return kinds.concrete(ty.kinds_in(parameter.type)) == every


def _names_purse(draft: Draft, cost: Cost) -> bool:
    """Whether "spend 1 rocket to fire a rocket" would come of it."""
    return any(words.one_of(cost.purse.name) in token.split() for token in draft if isinstance(token, str))


def _spent(scope: Scope, action: Event, cost: Cost) -> Draft | None:
    """A fixed price that the piece, or what it belongs to, pays: `1 signal`, `2 fuel`, `1 of its fleet's signals`."""
    if not ((fixed := fold(cost.amount, scope.ruleset.values)) and action.parameters):
        return None
    amount = scope.noun(cost.amount)
    if _is_evident(scope, action, cost):
        return amount.words
    if cost.remaining or not attributes.is_tally(cost.purse) or not scope.actor:
        return None
    if scope.is_actor(cost.payer):
        return say("{} {}", amount, words.so_many(cost.purse.name, fixed.value))
    whole = attributes.feature_of(scope, cost.payer)
    return say("{} of {}", amount, actions.purse(scope, cost)) if whole and scope.is_actor(whole[0]) else None


def _spent_as_chosen(scope: Scope, action: Event, infinitive: Draft, cost: Cost) -> Draft | None:
    """`spend 1 signal or more on orders`, if the action's own wording is that the piece spends an argument."""
    amount = next((each for each in action.parameters if each.variable == cost.amount and not each.default), None)
    at = next((at for at, each in enumerate(infinitive) if isinstance(each, Referent)), 0)
    if not (amount and at and "".join(map(str, infinitive[:at])) == "spend " and _is_evident(scope, action, cost)):
        return None
    is_named = infinitive[at] == Referent(scope.argument(amount, action.parameters), "a")
    is_used = any(each == amount.variable for each in find((action.body, action.bans, action.reactions), ex.Variable))
    described = amounts.described(scope, amount.type)
    return (*infinitive[:at], *described, *infinitive[at + 1 :]) if is_named and not is_used else None


def _is_evident(scope: Scope, action: Event, cost: Cost) -> bool:
    """Whether the piece that acts pays, and has only one thing to pay that amount from."""
    unit = amounts.unit_of(cost.purse.type)
    if unit in (None, ty.LENGTH, ty.ANGLE, ty.HEXES) or unwrapped(cost.payer) != action.parameters[0].variable:
        return False
    others = (each for other in scope.ruleset.actions for each in other.costs)
    return all(_purse(each) == _purse(cost) for each in others if amounts.unit_of(each.purse.type) == unit)


def _purse(cost: Cost) -> object:
    return cost.purse.name, cost.remaining.name if isinstance(cost.remaining, ex.Consult) else None


def _payment(scope: Scope, action: Event, costs: Sequence[Cost]) -> Line:
    has_actor = bool(action.parameters) and events.is_actor(action.parameters[0])
    payer = scope.names[action.parameters[0].name] if has_actor else Noun(("the player",))
    if len(costs) == 1 and amounts.unit_of(costs[0].purse.type) == ty.LENGTH:
        amount = scope.noun(costs[0].amount)
        purse = actions.purse(scope, costs[0])
        return Line(
            say("from {}, deduct {}", purse, amount) if amount.heavy else say("deduct {} from {}", amount, purse)
        )
    only, number = costs[0], number_of(costs[0].amount)
    if number and not (costs[1:] or only.remaining) and attributes.is_tally(only.purse):
        if scope.is_actor(only.payer):
            return Line(say("this uses up {} of {}", scope.noun(only.amount), actions.purse(scope, only)))
        things = say("{} {}", scope.noun(only.amount), words.so_many(only.purse.name, number))
        return Line(say("{} must give up {}", scope.noun(only.payer), things))
    paid = [
        evolve(scope.noun(each.amount), heavy=sums.is_compound(each.amount))
        if has_actor and _is_evident(scope, action, each)
        else actions.cost(scope, each)
        for each in costs
    ]
    return Line(clause(payer, "pays", "{}", series(paid)).words)
