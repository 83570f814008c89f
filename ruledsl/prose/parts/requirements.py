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
from ruledsl.model.walk import walk
from ruledsl.prose import bans, conditions, words
from ruledsl.prose.clauses import Clause, Condition, Group, group, inline, members, stated
from ruledsl.prose.draft import Draft, Line, Noun, length, prefixed, say, series
from ruledsl.prose.scope import Scope, unwrapped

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


def unconditional(scope: Scope, need: Need) -> Condition | None:
    return None if need.premise or _absent(scope, need) else scope.test(need.test)


def _absent(scope: Scope, need: Need) -> list[ex.Expression]:
    """What the ban measures, and does not apply without."""
    is_measure = isinstance(need.ban, ex.Compare)
    found = conditions.absences(need.ban) if is_measure and not need.premise else ()
    return [each for each in dict.fromkeys(found) if each not in scope.present]


def sentences(scope: Scope, all_needs: Sequence[Need]) -> list[Line]:
    """Those about one thing share a sentence."""
    plain: list[Condition] = []
    lines: list[Line] = []
    for need in all_needs:
        found = unconditional(scope, need)
        if found and all(_must([each]) for each in members(found, "and")):
            plain += members(found, "and")
        else:
            lines.append(_conditional(scope, need))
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
    runs = []
    for is_negated, run in groupby(zip(clauses, predicates, strict=True), lambda pair: pair[0].negated):
        own = list(run)
        listing = series([each or () for _, each in own], "or" if is_negated else "and", comma=bool(own[0][0].inner))
        runs.append(say("must not {}" if is_negated else "must {}", listing))
    return say("{} {}", first.lead, series(runs, comma=True))


def _must_either(test: Group) -> Draft | None:
    clauses = [each for each in test.parts if isinstance(each, Clause) and not each.negated and _predicate(each)]
    if test.lead or test.conjunction != "or" or len(clauses) < len(test.parts) or any(e.open for e in clauses[:-1]):
        return None
    if len({each.subject for each in clauses}) > 1 or clauses[0].subject.quantifier:
        return None
    either = series([_predicate(each) or () for each in clauses], "or", comma=any(each.inner for each in clauses))
    return say("{} must {}", clauses[0].lead, either)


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
    if premise and len({*map(_subject, required)}) == 1 and (must := _must(required)):
        if len(absent) == 1 and _ends_with(must, inner.noun(absent[0])) and absent[0] in walk(unwrapped(need.ban)):
            return Line(say("{}, if any", must))
        if (opening := inline(scope.test(premise))) and length(opening) <= _MAX_PREMISE_WORDS:
            return Line(say("if {}, {}", opening, must))
    if isinstance(need.ban, ex.Not):
        return prefixed(("this is allowed only if ",), stated(scope.test(need.test)))
    return bans.conditional(scope, ("this is not allowed",), need.ban)


def _ends_with(draft: Draft, noun: Noun) -> bool:
    return draft[-len(noun.words) :] == noun.words


def for_bans(scope: Scope) -> Scope:
    """In what an action requires, a distance is from the piece that acts."""
    return evolve(scope, is_from_actor=True)
