"""Drafts a rule within a passage. A line about the passage's own subject need not name that again."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruledsl.model import cases as cs
from ruledsl.model import ruleset as rs
from ruledsl.prose import branches, rules, steps
from ruledsl.prose.draft import Line, prefixed, say, series
from ruledsl.prose.parts import consequences, requirements
from ruledsl.prose.parts.consequences import Consequence
from ruledsl.prose.parts.state import Drafting, Segment
from ruledsl.prose.plan.nodes import Part
from ruledsl.prose.text import Emphasis
from ruledsl.syntax.vocabulary import cost_of


def related_rule(drafting: Drafting, rule: rs.Rule, part: Part) -> None:
    """A number cannot tell the rules of one part apart, so an exception to one of them goes by its name."""
    segments, start = drafting.drafted.segments, len(drafting.drafted.segments)
    _rule(drafting, rule, part)
    own = [each for each in part.members if isinstance(each, rs.Rule)]
    names = {each.name for each in own}
    unclear = {each.name: drafting.carrying.unstated(each, drafting.passage) for each in own}
    unclear = {name: each for name, each in unclear.items() if name not in drafting.drafted.followers}
    is_titled = getattr(drafting.passage.namesake(part), "name", "") == rule.name
    if segments[start:] and not is_titled and any(rule.name in each for each in unclear.values()):
        segments.insert(start, Segment([Line((Emphasis((rule.name,)),))], segments[start].continues))
    if beaten := [name for name in unclear.get(rule.name, ()) if name in names]:
        marked = series([Emphasis((name,)) for name in beaten])
        drafting.add([Line(say("this is an exception to {}", marked))], continues=_ends_in_lead(segments))


def _rule(drafting: Drafting, rule: rs.Rule, part: Part) -> None:
    if rule.name in drafting.carrying.folded_rules:
        return
    if not drafting.carrying.folding.is_plain(rule.name):
        drafting.add(
            rules.rule(
                drafting.scope,
                rule,
                is_introduced=drafting.passage.head is drafting.scope.ruleset.scenario(rule.scenario),
            )
        )
        return
    alone: list[cs.Clause] = []
    for line in (each for each in rule.clauses if id(each) not in drafting.done):
        left = tuple(name for name in line.subjects if not _in_context(drafting, rule, line, name, part))
        if left or not line.subjects:
            alone.append(evolve(line, subjects=left))
    is_here = any(drafting.scope.numbers.get(name) == part.number for line in rule.clauses for name in line.subjects)
    is_modifier = any(isinstance(line.case.outcome, cs.Adjust) for line in rule.clauses)
    if not (alone or rule.name in drafting.drafted.stated or (is_here and is_modifier)):
        alone = list(rule.clauses)  # its number leads here, though other passages state it
    elif getattr(drafting.passage.head, "name", "") == rule.name:  # under its own title, a ban is never told in part
        kept = {each.case.span: each for each in alone}
        kept |= {each.case.span: each for each in rule.clauses if isinstance(each.case.outcome, cs.Forbid)}
        alone = [kept[each.case.span] for each in rule.clauses if each.case.span in kept]
    drafting.state(rule.name)
    reactions = [each for each in alone if isinstance(each.case.outcome, cs.React) and each.case.outcome.body]
    is_plain = not any(
        drafting.carrying.silencers(drafting.scope.ruleset, s, e.case) for e in reactions for s in e.subjects
    )
    if is_plain and len(reactions) > 2:
        reactions = []  # they may make a table
    drafting.add(rules.lines(drafting.scope, rule, [each for each in alone if each not in reactions]))
    for line in reactions:
        _consequence(drafting, line, part, is_implied=False)


def _in_context(drafting: Drafting, rule: rs.Rule, line: cs.Clause, name: str, part: Part) -> bool:
    """Words the line for one of its subjects, if the passage is about that. True if nothing is left to say."""
    subject, case = drafting.subject, drafting.carrying.case_for(drafting.scope.ruleset, name, line.case)
    is_own = subject is not None and name in (subject.name, cost_of(subject.name))
    if drafting.carrying.is_attached(name, line):
        return True
    is_later = is_own and part is not drafting.passage.parts[0]
    if is_later and isinstance(case.outcome, cs.Adjust) and drafting.carrying.can_carry(name):
        drafting.add(drafting.modifier(drafting.context, drafting.scope.ruleset.values[name], case), continues=True)
        drafting.state(rule.name)
        return True
    if drafting.carrying.is_carried(name, line):
        if not is_later:
            return True
        if not (isinstance(subject, rs.Event) and subject.is_action and (needs := requirements.needs(case))):
            return False
        drafting.add(requirements.sentences(requirements.for_bans(drafting.context), needs), continues=True)
        drafting.state(rule.name)
        return True
    if is_own and case.outcome == cs.Forbid() and not case.condition and line.subjects == (name,):
        drafting.add([Line(("this is forbidden, except where a rule allows it",))], continues=True)
        drafting.state(rule.name)
        return True
    is_action = isinstance(subject, rs.Event) and subject.is_action and line.subjects == (subject.name,)
    if is_action and len(rule.clauses) == 1 and _requirement_with_exceptions(drafting, case, part):
        return True
    if is_own and isinstance(case.outcome, cs.Must) and line.subjects == (name,):
        drafting.add(requirements.duty(drafting.context, case), continues=True)
        drafting.state(rule.name)
        return True
    is_reaction = isinstance(case.outcome, cs.React) and bool(case.outcome.body) and line.subjects == (name,)
    if not (is_own and is_reaction and isinstance(subject, rs.Event) and not subject.is_way):
        return False
    if not (subject.is_action or subject.body) and drafting.reactions_in(drafting.passage.parts[0], subject):
        return False  # the lead has a condition of its own
    _consequence(drafting, evolve(line, case=case), part, is_implied=True)
    drafting.state(rule.name)
    return True


def _requirement_with_exceptions(drafting: Drafting, ban: cs.Case, part: Part) -> bool:
    """`the target must be within 2″, unless it is lit`, if the part has all the exceptions to the ban."""
    action = drafting.subject
    assert isinstance(action, rs.Event)
    exceptions = [action.bans[at] for at in ban.beaten_by] if ban.outcome == cs.Forbid() else []
    own = {each.name: each for each in part.members if isinstance(each, rs.Rule)}
    folding, scope = drafting.carrying.folding, drafting.context
    if not (exceptions and all(e.rule in own and folding.is_proviso(own[e.rule]) for e in exceptions)):
        return False
    lines = requirements.sentences(requirements.for_bans(scope), requirements.needs(ban))
    if len(lines) != 1:
        return False
    drafting.add(
        consequences.with_unless(scope, lines, [e.condition for e in exceptions if e.condition]), continues=True
    )
    names = [each.rule for each in exceptions]
    drafting.state(ban.rule, *names)
    drafting.drafted.followers.update(names)
    drafting.done.update(id(scope.ruleset.rules[name].clauses[0]) for name in names)
    return True


def _consequence(drafting: Drafting, line: cs.Clause, part: Part, *, is_implied: bool) -> None:
    def consequence(each: cs.Clause) -> Consequence:
        own = [drafting.silencers(name, each.case) for name in each.subjects]
        return Consequence(each, own[0])

    if len({drafting.silencers(name, line.case) for name in line.subjects}) > 1:
        for name in line.subjects:
            _consequence(drafting, evolve(line, subjects=(name,)), part, is_implied=False)
        return
    replacers = []
    # An exception replaces every line of the rule, so it can follow only a rule's one line.
    own = drafting.scope.ruleset.rules[line.case.rule].clauses
    is_only = sum(not {*each.subjects}.isdisjoint(line.subjects) for each in own) == 1
    for other in (drafting.scope.ruleset.rules[e.name] for e in part.members if isinstance(e, rs.Rule) and is_only):
        is_left = other.name in drafting.drafted.followers or other.name not in drafting.drafted.stated
        for each in other.clauses if is_left and drafting.carrying.folding.is_plain(other.name) else ():
            is_active = isinstance(each.case.outcome, cs.React) and bool(each.case.outcome.body)
            if is_active and other.overrides == (line.case.rule,) and consequences.can_follow(line, each):
                replacers += [consequence(each)] if id(each) not in drafting.done else []
                drafting.done.add(id(each))
                drafting.state(other.name)
                drafting.drafted.followers.add(other.name)
    scope = drafting.context if is_implied else drafting.scope
    base = consequence(line)
    first, *rest = consequences.family(scope, base, replacers, is_implied=is_implied)
    if is_implied:
        opening = Consequence(line).steps[0]  # its exceptions come after that
        if branches.seems_governed(drafting.drafted.steps, opening):
            first = prefixed((steps.ANY_CASE,), first)
        drafting.drafted.steps += tuple(step for each in (base, *replacers) for step in each.steps)
    drafting.add([first, *rest], continues=is_implied)


def _ends_in_lead(segments: Sequence[Segment]) -> bool:
    return all(each.continues for each in segments[-1:])
