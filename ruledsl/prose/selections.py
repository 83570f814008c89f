"""Renders a selection as a noun, or as a claim that there is one.

Conditions that do not fit in the noun phrase are listed after the sentence, which then speaks of a "qualifying unit".
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import attributes, places, routes, words
from ruledsl.prose.clauses import Clause, Condition, Group, clause, group, members, stated
from ruledsl.prose.draft import Cite, Draft, Entity, Noun, Referent, Term, mentions, prefixed, say, series
from ruledsl.prose.qualifiers import Selected, qualified
from ruledsl.prose.scope import Scope, introduced, mention, unwrapped


def entered(scope: Scope, query: ex.Query) -> Scope:
    """The scope in which the query's variable has a name."""
    return scope.bind(query.variable.name, scope.thing(query.variable, local=True))


def conditions(scope: Scope, query: ex.Query) -> list[Condition]:
    inner = evolve(entered(scope, query), focus=query.variable)
    found: list[Condition] = []
    if isinstance(source := query.source, ex.Routes):
        if source.budget and not source.with_start and not routes.spends_all(query, source.budget):
            found.append(routes.affordable(scope, inner.noun(query.variable), source.budget))
    elif source:
        found.append(inner.test(ex.Contains(ty.YES_NO, source, query.variable)))
    tests = routes.split(query)[1]
    # The conventions say that a side that takes no part is passed over.
    is_implied = ex.Apply(ty.YES_NO, "takes part", (query.variable,)) in tests[:1]
    for test in tests[is_implied:]:
        found += members(inner.test(test), "and")
        inner = inner.assuming(test)
    return found


def _course(scope: Scope, query: ex.Query, *, any_will_do: bool = False) -> Draft:
    """For routes, where they run, and a remark on which of them count unless `any_will_do`."""
    if not isinstance(query.source, ex.Routes):
        return ()
    course = routes.course(scope, query.source, routes.goal(scope, query, lambda *goal: select(*goal).noun("a")))
    return course if any_will_do else (routes.only_the_cheapest(scope), *course)


def _qualified(
    scope: Scope, query: ex.Query, tests: list[Condition], *, many: bool = False, any_will_do: bool = False
) -> Selected | None:
    found = qualified(scope.thing(query.variable, local=True), tests, many=many, more=query.rank is not None)
    if not (found and isinstance(query.source, ex.Routes)):
        return found
    if query.source.with_start and found.after:  # that would seem to describe the goal
        return None
    return evolve(found, after=(*_course(scope, query, any_will_do=any_will_do), *found.after), light=False)


def select(scope: Scope, query: ex.Query, *, many: bool = False) -> Selected:
    thing, tests = scope.thing(query.variable, local=True), conditions(scope, query)
    found = _qualified(scope, query, tests, many=many)
    if not found:
        lead = say("{} counts as {} if ", mention(thing, "a"), Term("selection", query))
        definition = prefixed(lead, stated(group("and", tests)))
        course = _course(scope, query)
        found = Selected(thing, (Term("selection", query, (definition,)), " "), course, light=not course)
    if not query.rank:
        return found
    extreme = _extreme(entered(scope, query), query, many=many)
    if found.light:
        return evolve(found, after=(*found.after, " ", *extreme), light=False)
    rivals = several(scope, evolve(query, extreme=None, rank=None))
    return Selected(thing, (), say(" {} among the {}", extreme, rivals), light=False)


def _extreme(scope: Scope, query: ex.Query, *, many: bool) -> Draft:
    assert query.rank
    rank, verb = unwrapped(query.rank), "are" if many else "is"
    if isinstance(rank, ex.Apply) and rank.function == "distance":
        ends = [places.holder(scope, each) for each in rank.arguments]
        if query.variable in ends:
            relation = "nearest to" if query.extreme == "lowest" else "farthest from"
            return say("that {} {} {}", verb, relation, scope.noun(ends[ends[0] == query.variable]))
    if isinstance(rank, ex.Apply) and rank.function == "cost of route" and rank.arguments == (query.variable,):
        return say("that {} the {}", "cost" if many else "costs", "least" if query.extreme == "lowest" else "most")
    if find(rank, ex.Roll):
        return say("that {} {} when each rolls {}", "score" if many else "scores", str(query.extreme), scope.noun(rank))
    if (found := attributes.feature_of(scope, rank)) and unwrapped(found[0]) == query.variable:
        return say("that {} the {} {}", "have" if many else "has", str(query.extreme), found[1].name)
    return say("for which {} is {}", scope.noun(rank), str(query.extreme))


def several(scope: Scope, query: ex.Query) -> Draft:
    return select(scope, query, many=True).words("")


def all_of(scope: Scope, query: ex.Query) -> Noun:
    """`all the hidden units`, or `those of its passengers that are hidden`."""
    source, own = _whole_set(scope, query), _own_clauses(scope, query, ())
    if not source or own is None or (own and query.rank):
        return Noun(say("all the {}", several(scope, query)), plural=True, heavy=True)
    if query.rank:
        return Noun(say("those of {} {}", source, _extreme(entered(scope, query), query, many=True)), True, True)
    tail = series([each.predicate(plural=True) for each in own])
    return Noun(say("those of {} that {}", source, tail), plural=True, heavy=True) if own else source


def each_alone(scope: Scope, query: ex.Query) -> Draft:
    """`each`, for a sentence that does not mention it again."""
    source = None if query.condition or query.rank else _whole_set(scope, query)
    if source and isinstance(top := query.source, ex.Apply) and top.function == "top" and not source.plural:
        return source.words
    return say("each of {}", source) if source else select(scope, query).words("each")


def _whole_set(scope: Scope, query: ex.Query) -> Noun | None:
    """The set that the query draws on, if all of it is of the query's own kind, which then need not be named."""
    source = query.source
    is_on_board = isinstance(source, ex.Routes | ex.Landmark)
    noun = scope.noun(source) if source and source.type == query.type and not is_on_board else None
    is_pile = isinstance(source, ex.Apply) and source.function == "top"
    return noun if noun and (noun.plural or is_pile) else None


def _own_clauses(scope: Scope, query: ex.Query, also: Sequence[Condition]) -> list[Clause] | None:
    """The conditions apart from the source, if they are few and each is said of the thing itself."""
    thing = scope.thing(query.variable, local=True)
    tests = [*conditions(scope, query)[bool(query.source) :], *also]
    own = [each for each in tests if isinstance(each, Clause) and each.verb and each.subject == mention(thing)]
    is_simple = not any(mentions(each.rest, thing) for each in own) and not any(e.open or e.inner for e in own[:-1])
    return own if len(own) == len(tests) <= 2 and is_simple else None


def is_group(scope: Scope, node: ex.Expression | None) -> bool:
    """Whether it is an argument that is several pieces."""
    if not (isinstance(node, ex.Variable) and isinstance(node.type, ty.Several)):
        return False
    return any(each.variable == node for declared in scope.ruleset.with_parameters for each in declared.parameters)


def each(scope: Scope, query: ex.Query) -> Noun:
    source = query.source
    is_top = isinstance(source, ex.Apply) and source.function == "top"
    if (is_top or is_group(scope, source)) and not (query.condition or query.rank) and _whole_set(scope, query):
        return Noun(each_alone(scope, query), heavy=True)
    return select(scope, query).noun("each")


def _holding(scope: Scope, query: ex.Query) -> tuple[Noun, str] | None:
    """The piece whose whole set the query ranges over, and the name of that set."""
    source = query.source
    if not isinstance(source, ex.Consult) or source.type != query.type or len(source.arguments) != 1:
        return None
    is_owned = isinstance(ty.present(source.arguments[0].type), ty.Piece) and words.is_plural(source.name)
    return (scope.noun(source.arguments[0]), source.name) if is_owned else None


def _side_of(scope: Scope, query: ex.Query) -> Noun | None:
    """The side, if all that the query asks is that a piece be on it."""
    match query.condition:
        case ex.Compare(left=ex.Read(subject=piece) as read, operator="is", right=ex.Constant() as side):
            is_side = read.attribute.name == "side" and attributes.is_allegiance(read.attribute)
            return scope.noun(side) if is_side and piece == query.variable and side.value else None
    return None


def existence(scope: Scope, query: ex.Query, holds: bool, *also: Condition, by_name: bool = False) -> Condition:
    """That there is, or is not, something in `query` that `also` fits. Other rules may know it `by_name`."""
    thing, there = scope.thing(query.variable, local=True), Noun(("there",))
    if not (also or query.condition or by_name) and (owned := _holding(scope, query)):
        return clause(owned[0], "has", "{}", f"at least one {words.one_of(owned[1])}" if holds else f"no {owned[1]}")
    if not (also or by_name or query.source or query.rank) and (side := _side_of(scope, query)):
        return clause(side, "has", "{}", f"at least one {thing.kind}" if holds else f"no {thing.kinds}")
    source, own = _whole_set(scope, query), _own_clauses(scope, query, also)
    if source and own and len(own) == 1 and not by_name and (holds or not own[0].negated):
        return evolve(own[0], subject=Noun(say("{} of {}", "at least one" if holds else "none", source)), inner="of")
    tests = [*conditions(scope, query), *(part for test in also for part in members(test, "and"))]
    if not (by_name or query.rank or isinstance(query.source, ex.Routes)) and (
        placed := _in_place(thing, tests, holds)
    ):
        return placed
    any_will_do = not (also or by_name or routes.split(query)[1])
    if found := _qualified(scope, evolve(query, rank=None), tests, any_will_do=any_will_do):
        return evolve(clause(there, "is", "{}", found.existing(holds)), open=bool(found.after))
    is_plain = not isinstance(query.source, ex.Routes)
    for count in range(len(tests) - 1, 0, -1) if is_plain else ():
        if (found := qualified(thing, tests[:count])) and "such that" not in found.after:
            return Group(
                "and",
                tuple(tests[count:]),
                say("there is {}{} for which", found.existing(holds), "," * (not found.light)),
            )
    head = introduced(mention(thing)).words if holds else say("no {}", mention(thing, "bare"))
    course = _closed(_course(scope, query, any_will_do=any_will_do))
    return Group("and", tuple(tests), say("there is {}{} such that", head, course))


def _in_place(thing: Entity, tests: Sequence[Condition], holds: bool) -> Clause | None:
    """`the line crosses no reef`, if one test ends with the thing, and the others only describe it."""
    last, see = tests[-1] if tests else None, Draft()
    if isinstance(last, Clause) and last.rest and isinstance(last.rest[-1], Cite):
        last, see = evolve(last, rest=last.rest[:-1]), last.rest[-1:]
    if (
        not (isinstance(last, Clause) and last.verb and last.rest[-1:] == (Referent(thing),))
        or last.negated
        or last.inner
    ):
        return None
    if mentions(last.words, thing) > 1 or last.subject.quantifier not in (None, "some") or last.verb == "is":
        return None
    if not (found := qualified(thing, list(tests[:-1]))) or "such that" in found.after:
        return None
    if found.light and found.after and not found.whole:  # a bare phrase would seem to describe the verb
        found = evolve(found, after=(" that is", *found.after))
    return evolve(
        last,
        rest=(*last.rest[:-1], *found.words("a" if holds else "no"), *see),
        open=bool(found.after),
        inner="no" * (not holds),
    )


def _closed(course: Draft) -> Draft:
    return (*course, ",") if course else ()
