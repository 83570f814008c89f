"""Writes what follows from an action or an event, with each exception beside the effect that it changes.

A sailor caught by a wave is soaked. If he is at the rail, he is swept away instead.
Neither applies if he is inside a closed cabin.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.prose import bans, rules, steps, words
from ruledsl.prose.clauses import Clause, inline, stated
from ruledsl.prose.draft import Draft, Line, PronounBarrier, Referent, length, prefixed, say
from ruledsl.prose.scope import Scope

_MAX_UNLESS_WORDS = 16


@frozen
class Consequence:
    """A line of a rule. The `silencers` are the conditions of the exceptions that do nothing else."""

    line: cs.Clause
    silencers: tuple[ex.Expression, ...] = ()

    @property
    def reaction(self) -> cs.React:
        assert isinstance(self.line.case.outcome, cs.React)
        return self.line.case.outcome

    @property
    def steps(self) -> st.Body:
        """What it does, under the test that decides whether it does."""
        test = ex.joined("and", self.line.case.condition, *map(ex.negation, self.silencers))
        return (st.If(test, self.reaction.body),) if test else self.reaction.body


def family(scope: Scope, base: Consequence, replacers: Sequence[Consequence], *, is_implied: bool) -> list[Line]:
    """A consequence, and the exceptions that put something else in its place.

    If the event `is_implied`, the passage has just named it, and `scope` has its arguments."""
    common = [each for each in base.silencers if replacers and all(each in other.silencers for other in replacers)]
    given = ex.parts("and", base.line.case.condition)
    line = base.line
    if is_implied:
        scope = scope.with_steps([each.line.case for each in (base, *replacers)])
        lines = _branch(scope, line.case.condition, base.reaction, rules.instead(scope, line))
    else:
        scope, line = bans.inline_kind_tests(scope, line)
        scope, when = rules.trigger(scope, [line], [each.line.case for each in replacers], base.silencers)
        lines = _as_one_clause(scope, when, line) or rules.reaction_to(scope, when.words, line)
    lines = with_unless(scope, lines, [each for each in base.silencers if each not in common])
    instead = " instead of all that" if lines[1:] or lines[0].items else " instead"
    lines += rules.order(scope, base.reaction)
    for each in replacers:
        own = ex.joined("and", *(test for test in ex.parts("and", each.line.case.condition) if test not in given))
        if own and is_implied:  # with no "when" to stand under, it would seem to apply whatever the rule's condition
            found = _branch(scope, each.line.case.condition, each.reaction, instead, base.reaction.body)
        else:
            found = _branch(scope.assuming(line.case.condition), own, each.reaction, instead, base.reaction.body)
        lines += with_unless(scope, found, [test for test in each.silencers if test not in common])
        lines += rules.order(scope, each.reaction)
    lead = "none of this applies" if replacers[1:] else "neither applies"
    return [*lines, *([bans.conditional(scope, (lead,), ex.joined("or", *common))] if common else [])]


def can_follow(base: cs.Clause, replacer: cs.Clause) -> bool:
    """Whether the exception applies only where the rule does, so that it can rest on the rule's own sentence."""
    own = ex.parts("and", replacer.case.condition)
    return base.subjects == replacer.subjects and all(each in own for each in ex.parts("and", base.case.condition))


def _branch(
    scope: Scope, test: ex.Expression | None, reaction: cs.React, ending: str, replaced: st.Body = ()
) -> list[Line]:
    inner = scope.assuming(test)
    if test is None and not ending:
        return steps.procedure(inner, reaction.body)
    if test is None:
        return [steps.with_lead(inner, ("in that case",), reaction.body, ending, is_branch=True, is_nested=True)]
    if draft := inline(condition := steps.tested(scope, st.If(test, reaction.body, replaced))):
        return [steps.with_lead(inner, say("if {}", draft), reaction.body, ending, is_branch=True, is_nested=True)]
    then = steps.with_lead(inner, ("if so",), reaction.body, ending, is_branch=True, is_nested=True)
    return [prefixed(("check whether ",), stated(condition)), then]


def _as_one_clause(scope: Scope, when: Clause, line: cs.Clause) -> list[Line]:
    """`a ship struck by a mine sinks`, if what happens is said of the same piece that the event is."""
    assert isinstance(line.case.outcome, cs.React)
    piece, first = when.subject.referent, when.rest[0] if when.rest else None
    is_passive = when.verb == "is" and isinstance(first, str) and words.is_participle(first.split()[0])
    if line.case.condition or not (piece and is_passive) or rules.instead(scope, line):
        return []
    draft = steps.inline_body(scope, line.case.outcome.body) or steps.either_way(scope, line.case.outcome.body)
    if not draft or draft[0] != Referent(piece.thing) or length(when.rest) == 1:
        return []
    return [Line(say("{} {}{}{}", when.subject, when.rest, Referent(piece.thing, "resumed"), draft[1:]))]


def with_unless(scope: Scope, lines: list[Line], silencers: Sequence[ex.Expression]) -> list[Line]:
    if not (test := ex.joined("or", *silencers)):
        return lines
    draft, first = inline(scope.test(test)), lines[0]
    has_branches = _has_word(first.opening, "unless", "otherwise", ";")
    is_one_clause = not (lines[1:] or first.items or first.rows or has_branches)
    if draft and length(draft) <= _MAX_UNLESS_WORDS and is_one_clause:
        return [evolve(first, opening=say("{}, unless {}", first.opening, draft))]
    lead = "none of these steps applies" if lines[1:] else "this does not apply"
    return [*lines, bans.conditional(scope, (lead, PronounBarrier()), test)]


def _has_word(draft: Draft, *wanted: str) -> bool:
    return any(word in wanted for token in draft if isinstance(token, str) for word in token.split())


def heading(when: Clause) -> Line:
    """The lead of a passage whose lettered parts are all that the event does."""
    return Line(say("when {}, apply each rule that fits", when.words))
