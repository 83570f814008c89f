"""Turns the bans on an action into what it requires.

forbid shoot if target is hidden or firer is pinned     The target must not be hidden. The firer must not be pinned.
forbid move if unit is a ship unless unit is crewed     If the unit is a ship, it must be crewed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import find
from ruledsl.prose import bans, conditions, events, words
from ruledsl.prose.clauses import Clause, Condition, Group, group, inline, members, stated
from ruledsl.prose.draft import Draft, Line, length, prefixed, say, series
from ruledsl.prose.scope import Scope

_MAX_SHARED = 3  # predicates after one "must"
_MAX_PREMISE_WORDS = 18


@frozen
class Need:
    """`test` must hold wherever `premise` does. `ban` is the same as a test that forbids."""

    premise: ex.Expression | None
    test: ex.Expression
    ban: ex.Expression


def needs(case: cs.Case) -> list[Need]:
    assert isinstance(case.outcome, cs.Forbid)
    over = case.outcome.over
    test = ex.Quantified(ty.YES_NO, "some", over, case.condition) if over else case.condition
    return list(_needs(test)) if test else []


def _needs(ban: ex.Expression) -> Iterator[Need]:
    if isinstance(ban, ex.Logic) and ban.operator == "or":
        yield from (need for each in ban.operands for need in _needs(each))
    elif isinstance(ban, ex.Not) and len(required := ex.parts("and", ban.operand)) > 1:
        yield from (need for each in required for need in _needs(ex.negation(each)))
    elif len(tests := ex.parts("and", ban)) > 1 and not all(isinstance(each, ex.Not) for each in tests):
        yield Need(ex.joined("and", *tests[:-1]), ex.negation(tests[-1]), ban)
    else:
        yield Need(None, ex.negation(ban), ban)


def _kind_test(need: Need) -> tuple[str, tuple[str, ...]] | None:
    """The argument and the kinds, if all that is needed is that it be of one of them."""
    tests = [each.subject if isinstance(each, ex.Present) else each for each in ex.parts("or", need.test)]
    narrows = [each for each in tests if isinstance(each, ex.Narrow)]
    if need.premise or len(narrows) < len(tests) or len({each.subject for each in narrows}) > 1:
        return None
    if not (isinstance(piece := narrows[0].subject, ex.Variable) and isinstance(piece.type, ty.Piece)):
        return None
    return piece.name, tuple(kind for each in narrows for kind in ty.kinds_in(each.type))


def kinds_required(scope: Scope, action: Event, cases: Sequence[cs.Case]) -> dict[str, ty.Type]:
    """The kind that the piece that acts must be of, which can then be its name."""
    found = (_kind_test(need) for case in cases for need in needs(case))
    actors = [each.name for each in action.parameters[:1] if each.name in events.mentioned_names(scope, action)]
    return {each[0]: ty.Piece(each[1]) for each in found if each and each[0] in actors}


def is_met(scope: Scope, need: Need) -> bool:
    return (found := _kind_test(need)) is not None and scope.narrowed.get(found[0]) == ty.Piece(found[1])


def duty(scope: Scope, case: cs.Case) -> list[Line]:
    period = events.shortest_period(scope.ruleset)
    main = bans.conditional(scope, ("this is compulsory",), case.condition)
    return [main, Line((f"the {period} cannot end while it is still possible",))]


def unconditional(scope: Scope, need: Need) -> Condition | None:
    return None if need.premise or _absent(scope, need) else scope.test(need.test)


def _absent(scope: Scope, need: Need) -> list[ex.Expression]:
    """What the ban measures, and does not apply without, unless the test can say "if any"."""
    if need.premise or not isinstance(need.ban, ex.Compare) or isinstance(scope.test(need.test), Clause):
        return []
    return [each for each in dict.fromkeys(conditions.absences(need.ban)) if each not in scope.present]


def sentences(scope: Scope, all_needs: Sequence[Need]) -> list[Line]:
    """Those about one thing share a sentence."""
    plain: list[Condition] = []
    lines: list[Line] = []
    for need in all_needs:
        # With a target in view, "no raft within 1″" would not say of which.
        own = evolve(scope, is_from_actor=False) if len(scope.names) > 1 and find(need.ban, ex.Query) else scope
        found = unconditional(own, need)
        if found and all(_must([each]) for each in members(found, "and")):
            plain += members(found, "and")
        else:
            lines.append(_conditional(own, need))
        scope = scope if need.premise else scope.assuming(need.test)
    subjects = [*dict.fromkeys(map(_subject, plain))]
    plain.sort(key=lambda each: subjects.index(_subject(each)))
    merged = (members(group("and", list(run)), "and") for _, run in groupby(plain, _subject))
    return [*(Line(each) for run in merged for each in _shared(run)), *lines]


def _subject(test: Condition) -> object:
    is_shared = isinstance(test, Clause) and not test.subject.quantifier and test.subject.words != ("there",)
    return test.subject if is_shared and isinstance(test, Clause) else id(test)


def _shared(tests: Sequence[Condition]) -> Iterator[Draft]:
    """A predicate that more could be read into comes last."""
    rest = sorted(tests, key=lambda each: isinstance(each, Clause) and (each.negated, each.open))
    while rest:
        count = next((at for at, each in enumerate(rest, 1) if not isinstance(each, Clause) or each.open), len(rest))
        some, rest = rest[: min(count, _MAX_SHARED)], rest[min(count, _MAX_SHARED) :]
        found = _must(some)
        assert found
        yield found


def _must(tests: Sequence[Condition]) -> Draft | None:
    """One test, or several with one subject."""
    if isinstance(first := tests[0], Group):
        return _must_either(first)
    clauses = [each for each in tests if isinstance(each, Clause)]
    predicates = [_predicate(each) for each in clauses]
    if not all(predicates) or (first.subject.quantifier == "every" and first.negated):
        return None
    if (opening := first.subject.words[0]) and isinstance(opening, str) and opening.split()[0] in ("no", "none"):
        return None if first.negated else say("{} may {}", first.lead, predicates[0] or ())
    runs = [
        say("must not {}" if is_negated else "must {}", _listed(list(run), "or" if is_negated else "and"))
        for is_negated, run in groupby(clauses, lambda each: each.negated)
    ]
    return say("{} {}", first.lead, series(runs, comma=True))


def _must_either(test: Group) -> Draft | None:
    clauses = [each for each in test.parts if isinstance(each, Clause) and not each.negated and _predicate(each)]
    if test.lead or test.conjunction != "or" or len(clauses) < len(test.parts) or any(e.open for e in clauses[:-1]):
        return None
    if len({each.subject for each in clauses}) > 1 or clauses[0].subject.quantifier:
        return None
    return say("{} must {}", clauses[0].lead, _listed(clauses, "or"))


def _predicate(test: Clause) -> Draft | None:
    if test.verb == "can":
        return say("be able to {}", test.rest)
    if not test.verb or (test.verb in words.AUXILIARIES and test.verb not in ("is", "are")):
        return None
    return test.infinitive()


def _conditional(scope: Scope, need: Need) -> Line:
    absent = _absent(scope, need)
    premise = ex.joined("and", need.premise, *(ex.Present(ty.YES_NO, each) for each in absent))
    inner = scope.assuming(premise)
    required = members(inner.test(need.test), "and")
    if premise and _is_any_of(premise, need.test) and (must := _must(required)):
        return Line(say("{}, if there are any", must))
    if premise and len({*map(_subject, required)}) == 1 and (must := _must(required)):
        opening = inline(scope.test(premise))
        if opening and length(opening) <= _MAX_PREMISE_WORDS:
            return Line(say("if {}, {}", opening, must))
    if isinstance(need.ban, ex.Not) and not isinstance(need.test, ex.Quantified):
        return prefixed(("this is allowed only if ",), stated(scope.test(need.test)))
    if isinstance(need.test, ex.Quantified) and need.test.quantifier == "no":
        return bans.conditional(scope, ("this is not allowed",), evolve(need.test, quantifier="some"))
    return bans.conditional(scope, ("this is not allowed",), need.ban)


def _is_any_of(premise: ex.Expression, test: ex.Expression) -> bool:
    """Whether the premise is only that the set is not empty, from which the test wants one."""
    match premise, test:
        case ex.Quantified(quantifier="some", test=None, query=query), ex.Contains(collection=collection):
            return query.source == collection and not (query.condition or query.rank)
    return False


def _listed(clauses: Sequence[Clause], conjunction: str) -> Draft:
    """Their predicates, with "be" only once."""
    is_shared = all(each.verb == "is" for each in clauses)
    parts = [each.rest if at and is_shared else _predicate(each) or () for at, each in enumerate(clauses)]
    return series(parts, conjunction, comma=any(each.inner for each in clauses[:-1]))


def for_bans(scope: Scope) -> Scope:
    """In what an action requires, a distance is from the piece that acts."""
    return evolve(scope, is_from_actor=True)
