"""A selection as a noun with its qualifiers: `hidden unit within 3″ of the impact point whose army is red`.

Conditions that will not hang on the noun are set out after the sentence, which then speaks of a "qualifying unit".
"""

from __future__ import annotations

from attrs import evolve, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose import attributes, words
from ruledsl.prose.clauses import Clause, Condition, Group, clause, group, members, stated
from ruledsl.prose.draft import Draft, Noun, Referent, See, Term, Thing, led, length, mentions, say, series
from ruledsl.prose.scope import Scope, bare, introduced, mention

_LONGEST = 26
_SUCH_THAT = "such that"


@frozen
class _Relative:
    word: str
    rest: Draft
    open: bool
    is_subject: bool = True


@frozen
class Selected:
    """`before` stands ahead of the noun. It is `light` if a verb can follow it without confusion."""

    thing: Thing
    before: Draft
    after: Draft
    light: bool

    def words(self, determiner: str) -> Draft:
        """`determiner` is `a`, another such as `each`, or empty for the plural."""
        if determiner == "a" and not self.before:
            return (Referent(self.thing, "a"), *self.after)
        before = self.before
        if determiner == "a":
            first = before[0]
            before = (evolve(first, article=True) if isinstance(first, Term) else words.indefinite(str(first)), " ")
            before = (*before[:-1], *self.before[1:])
        head = (*before, Referent(self.thing, "bare" if determiner else "plural"), *self.after)
        return head if determiner in ("a", "") else (f"{determiner} ", *head)

    def noun(self, determiner: str) -> Noun:
        return Noun(self.words(determiner), heavy=True)


def entered(scope: Scope, query: ex.Query) -> Scope:
    """The scope in which the query's variable has a name."""
    return scope.bind(query.variable.name, scope.thing(query.variable, local=True))


def conditions(scope: Scope, query: ex.Query) -> list[Condition]:
    inner = evolve(entered(scope, query), focus=query.variable)
    found = [inner.test(ex.Contains(ty.YES_NO, query.source, query.variable))] if query.source else []
    return [*found, *(members(inner.test(query.condition), "and") if query.condition else ())]


def select(scope: Scope, query: ex.Query, *, many: bool = False) -> Selected:
    thing, tests = scope.thing(query.variable, local=True), conditions(scope, query)
    found = qualified(thing, tests, many=many, more=query.rank is not None)
    if not found:
        lead = say("{} counts as {} if ", mention(thing, "a"), Term("selection", query))
        definition = led(lead, stated(group("and", tests)))
        found = Selected(thing, (Term("selection", query, (definition,)), " "), (), light=True)
    if not query.rank:
        return found
    extreme = _extreme(entered(scope, query), query, many=many)
    after = say(
        "{} {}" if found.light else "{}, and of those the {} {}",
        found.after,
        *(() if found.light else ("ones" if many else "one",)),
        extreme,
    )
    return evolve(found, after=after, light=False)


def _extreme(scope: Scope, query: ex.Query, *, many: bool) -> Draft:
    assert query.rank
    rank, verb = bare(query.rank), "are" if many else "is"
    if isinstance(rank, ex.Apply) and rank.function == "distance":
        ends = [_holder(scope, each) for each in rank.arguments]
        if query.variable in ends:
            way = "nearest to" if query.extreme == "lowest" else "farthest from"
            return say("that {} {} {}", verb, way, scope.noun(ends[ends[0] == query.variable]))
    if find(rank, ex.Roll):
        return say("that {} {} when each rolls {}", "score" if many else "scores", str(query.extreme), scope.noun(rank))
    if (found := attributes.feature_of(scope, rank)) and bare(found[0]) == query.variable:
        return say("that {} the {} {}", "have" if many else "has", str(query.extreme), found[1].name)
    return say("for which {} is {}", scope.noun(rank), str(query.extreme))


def _holder(scope: Scope, place: ex.Expression) -> ex.Expression:
    found = attributes.feature_of(scope, place)
    return bare(found[0] if found and attributes.is_place(found[1]) else place)


def qualified(thing: Thing, tests: list[Condition], *, many: bool = False, more: bool = False) -> Selected | None:
    """`thing` with `tests` hung on it, if they all read well there. With `more`, another will follow."""
    adjectives = [word for test in tests if (word := _adjective(thing, test))]
    others = [test for test in tests if not _adjective(thing, test)]
    phrase = next((test for test in others if isinstance(test, Clause) and _is_phrase(thing, test)), None)
    found = [_relative(thing, test, many=many) for test in others if test is not phrase]
    last = phrase.rest[-1] if phrase else None
    is_open = phrase is not None and (phrase.open or (isinstance(last, Referent) and last.thing.is_piece))
    if phrase and is_open and (more or any(each and each.word != _SUCH_THAT for each in found)):
        # Another qualifier would seem to belong to the last noun of this one.
        found, phrase = [*found, _relative(thing, phrase, many=many)], None
    relatives = sorted(filter(None, found), key=lambda each: (each.word == _SUCH_THAT, each.open))
    is_series = all(each.word == "that" and each.is_subject for each in relatives)
    if (
        len(relatives) < len(found)
        or len(relatives) > (3 if is_series else 2)
        or any(each.open for each in relatives[:-1])
    ):
        return None
    parts = [say("{} {}", each.word, each.rest) for each in relatives]
    if is_series:
        parts[1:] = [each.rest for each in relatives[1:]]
    after = tuple(token for part in (phrase.rest if phrase else (), series(parts)) if part for token in (" ", *part))
    if length(after) > _LONGEST:
        return None
    return Selected(thing, (", ".join(adjectives), " ") if adjectives else (), after, light=not relatives)


def _is_plain(thing: Thing, test: Clause) -> bool:
    return test.subject == mention(thing) and test.verb == "is" and bool(test.rest) and not (test.negated or test.inner)


def _adjective(thing: Thing, test: Condition) -> str | None:
    is_own = isinstance(test, Clause) and test.subject == mention(thing)
    return test.complement if is_own and isinstance(test, Clause) and words.is_attributive(test.complement) else None


def _is_phrase(thing: Thing, test: Clause) -> bool:
    """Whether "that is" can be left out: `within 3″ of the target`."""
    if not _is_plain(thing, test) or mentions(test.rest, thing):
        return False
    return str(test.rest[0]).split(" ")[0] in (*words.PREPOSITIONS, "adjacent")


def _relative(thing: Thing, test: Condition, *, many: bool) -> _Relative | None:
    if isinstance(test, Group):
        own = [each for each in test.parts if isinstance(each, Clause) and each.subject == mention(thing)]
        if test.lead or len(own) != len(test.parts) or len(own) > 2 or own[0].open or own[0].inner:
            return None
        either = say("either {} or {}", *(each.predicate(plural=many) for each in own))
        return None if mentions(either, thing) else _Relative("that", either, open=True)
    subject, uses, is_open = test.subject.words, mentions(test.words, thing), test.open or bool(test.inner)
    if test.verb and uses == 1:
        if subject == (Referent(thing),):
            return _Relative("that", test.predicate(plural=many), is_open)
        if subject[0] == Referent(thing, possessive=True):
            return _Relative("whose", say("{}{} {}", str(subject[1]).lstrip(), subject[2:], test.predicate()), is_open)
        *most, last = (token for token in test.words if not isinstance(token, See))
        if last == Referent(thing) and test.subject.referent and not is_open and isinstance(most[-1], str):
            gapped = (*most[:-1], most[-1].rstrip(), *(t for t in test.rest if isinstance(t, See)))
            return _Relative("that", gapped, open=False, is_subject=False)
    return None if many and uses else _Relative(_SUCH_THAT, test.words, open=True)


def several(scope: Scope, query: ex.Query) -> Draft:
    return select(scope, query, many=True).words("")


def each(scope: Scope, query: ex.Query) -> Noun:
    return select(scope, query).noun("each")


def _holding(scope: Scope, query: ex.Query) -> tuple[Noun, str] | None:
    """The piece whose whole set the query ranges over, and the name of that set."""
    source = query.source
    if not isinstance(source, ex.Consult) or source.type != query.type or len(source.arguments) != 1:
        return None
    is_owned = isinstance(ty.present(source.arguments[0].type), ty.Piece) and words.is_plural(source.name)
    return (scope.noun(source.arguments[0]), source.name) if is_owned else None


def existence(scope: Scope, query: ex.Query, holds: bool, *also: Condition) -> Condition:
    """That there is, or is not, something in `query` that `also` fits."""
    thing, there = scope.thing(query.variable, local=True), Noun(("there",))
    if not (also or query.condition) and (owned := _holding(scope, query)):
        return clause(owned[0], "has", "{}", f"at least one {words.one_of(owned[1])}" if holds else f"no {owned[1]}")
    tests = [*conditions(scope, query), *(part for test in also for part in members(test, "and"))]
    if found := qualified(thing, tests):
        return evolve(clause(there, "is", "{}", found.words("a" if holds else "no")), open=bool(found.after))
    head = introduced(mention(thing)).words if holds else say("no {}", mention(thing, "bare"))
    return Group("and", tuple(tests), say("there is {} such that", head))
