"""Says which routes are meant: `a supply line from the ship to a port`."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import rewritten, walk
from ruledsl.prose import attributes, events, places, sums
from ruledsl.prose.clauses import Clause, clause
from ruledsl.prose.draft import Cite, Draft, Line, Noun, Term, say, series
from ruledsl.prose.scope import Scope, unwrapped

# Words a selection with an indefinite article. That is done by a module that depends on this one.
_One = Callable[[Scope, ex.Query], Noun]


def course(scope: Scope, node: ex.Routes, goal: Noun | None = None) -> Draft:
    """What follows the noun for a route. The budget is in it only if there is a `goal`, which has to come last."""
    way, start = scope.ruleset.events[node.way], places.place(scope, node.start)
    given = dict(zip(way.parameters, (places.place(scope, each) for each in node.arguments), strict=False))
    draft: Draft = (Cite((node.way,)),)
    if node.arguments and events.is_actor(way.parameters[0]):
        actor, found = given.pop(way.parameters[0]), attributes.feature_of(scope, node.start)
        is_implied = found and attributes.is_place(found[1]) and unwrapped(found[0]) == unwrapped(node.arguments[0])
        draft = draft if is_implied else say("{} for {}", draft, actor)
    elif node.arguments and len(given) == 1 and node.arguments[0] == node.start:
        given = {}
    roles = [say("{} as {}", noun, events.role(scope, way, each)) for each, noun in given.items()]
    asides = [say("with {}", series(roles))] if roles else []
    asides += [say("costing {}", sums.bound(scope, "<=", node.budget))] if node.budget and goal else []
    aside = say(", {},", series(asides)) if asides else ()
    if goal:
        return say("{}{} from {}{} to {}", draft, aside, start, "," * start.heavy, goal)
    if scope.is_from_actor and scope.is_actor(places.holder(scope, node.start)) and not aside:
        return draft
    return say("{} from {}{}", draft, start, aside or "," * start.heavy)


def only_the_cheapest(scope: Scope) -> Term:
    """Without this, a rule would seem to offer every route that meets its conditions."""
    return Term("remark", "routes", (Line(say("consider only the cheapest route to each {}", scope.space)),))


def affordable(scope: Scope, route: Noun, budget: ex.Expression) -> Clause:
    return clause(route, "costs", "{}", sums.bound(scope, "<=", budget))


def spends_all(query: ex.Query, budget: ex.Expression) -> bool:
    """Whether the routes must cost exactly their budget, which then need not be said as well."""
    cost = ex.Apply(ty.WHOLE, "cost of route", (query.variable,))
    tests = (
        each for each in ex.parts("and", query.condition) if isinstance(each, ex.Compare) and each.operator == "is"
    )
    sides = ((unwrapped(each.left), unwrapped(each.right)) for each in tests)
    return any(_untyped(left) == _untyped(cost) and _untyped(right) == _untyped(budget) for left, right in sides)


def _untyped(node: ex.Expression) -> ex.Expression:
    return evolve(unwrapped(node), type=ty.WHOLE)


def split(query: ex.Query) -> tuple[list[ex.Expression], list[ex.Expression]]:
    """The tests that say where a route leads, and the others."""
    tests = list(ex.parts("and", query.condition))
    if not (isinstance(query.source, ex.Routes) and query.source.with_start):
        return [], tests
    about_end = [
        each for each in tests if query.variable not in walk(_of_end(query, each)) and _end(query) in walk(each)
    ]
    return about_end, [each for each in tests if each not in about_end]


def _end(query: ex.Query) -> ex.Apply:
    return ex.Apply(ty.Space(), "end of route", (query.variable,))


def _goal_variable(query: ex.Query) -> ex.Variable:
    return ex.Variable(ty.Space(), f"end of {query.variable.name}")


def _of_end(query: ex.Query, test: ex.Expression) -> ex.Expression:
    """`test`, with a variable in place of the route's end."""
    end, variable = _end(query), _goal_variable(query)
    result: ex.Expression = rewritten(test, lambda node: variable if node == end else node)
    return result


def goal(scope: Scope, query: ex.Query, one: _One) -> Noun | None:
    """Where the routes of `query` lead, if it was written with `to`."""
    if not (isinstance(query.source, ex.Routes) and query.source.with_start):
        return None
    end, tests = _goal_variable(query), [_of_end(query, each) for each in split(query)[0]]
    match tests:
        case [ex.Compare(operator="is") as test] if test.left == end and end not in walk(test.right):
            return places.place(scope, test.right)
        case [ex.Contains(collection=ex.Landmark() as region) as test] if test.item == end:
            return scope.noun(region)
        case [ex.Quantified(quantifier="some", test=None, query=ex.Query(rank=None) as pieces)]:
            others = [each for each in ex.parts("and", pieces.condition) if not _is_at(scope, each, pieces, end)]
            rest = evolve(pieces, condition=ex.joined("and", *others))
            if rest != pieces and end not in walk(rest):
                return one(scope, rest)
    return one(scope, ex.Query(ty.Several(end.type), evolve(end, noun=scope.space), None, ex.joined("and", *tests)))


def _is_at(scope: Scope, test: ex.Expression, pieces: ex.Query, end: ex.Variable) -> bool:
    if not (isinstance(test, ex.Compare) and test.operator == "is" and end in (test.left, test.right)):
        return False
    found = attributes.feature_of(scope, test.right if test.left == end else test.left)
    return bool(found and attributes.is_place(found[1]) and unwrapped(found[0]) == pieces.variable)
