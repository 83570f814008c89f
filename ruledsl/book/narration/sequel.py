"""Tells what follows from an action: its rolls, choices and net changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ruledsl.book import outcomes, questions
from ruledsl.book.cast import Cast, constant
from ruledsl.book.narration import changes, rolls, workings
from ruledsl.book.narration.story import Applied, Group, Story, consulted
from ruledsl.prose import amounts, events
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Cite, Draft, Line, PronounBarrier, prefixed, say
from ruledsl.runtime.summary import _pooled_arguments
from ruledsl.testing.runs import Plain


def describe(story: Story) -> list[Line]:
    cast, lines, scene = story.cast, list[Line](), _event(story.cast, story.steps[0]) if story.event(0) else ()
    in_causes = consulted([each.case.condition for each in story.causes.values()])
    scores: list[int] = []  # the steps of the last lines, if they give values: those follow the heading of their roll
    for groups in _runs(story):
        at = groups[0][0]
        step, cause = story.steps[at], story.causes.get(at)
        is_number = step["step"] == "answer" and str(step["answer"])[:1].isdigit() and not groups[1:]
        if is_number and step["question"]["name"] in in_causes:
            continue
        if at in story.scenes and (heading := _heading(story, groups[0])) not in ((), scene):
            lines.insert(len(lines) - sum(each > story.scenes[at] for each in scores), Line(scene := heading))
        told = [each for each in _tell(story, groups) if each.opening]
        if cause and at in story.scenes:
            told.insert(0, Line(say("as {}, there is a roll", cause.why)))
        elif cause and told:
            told[0] = prefixed(say("as {}, ", cause.why), told[0])
        scores = [*scores, at] if step.get("terms") else []
        lines += told
    lines += dict.fromkeys(_in_vain(story, each) for each in story.applied if each.is_exception and each.is_idle)
    if story.result["status"] == "needs":
        lines.append(Line(say("the action now waits {}", questions.describe_pending(cast, story.result["question"]))))
    return lines


def _in_vain(story: Story, exception: Applied) -> Line:
    """An exception that only keeps another rule from applying."""
    why = say(", as {}", exception.why) if exception.why else ()
    what = _event(story.cast, story.steps[exception.start]) if exception.start else ("this is done",)
    has_others = any(exception.start < group[0] < exception.end for group in story.groups)
    effect = "without its usual effect" if has_others else "to no effect"
    return Line(say("{}, but {}{}{}", what, effect, why, Cite((exception.case.rule,))))


def _runs(story: Story) -> Iterator[list[Group]]:
    """Neighbouring changes are told together, as are answers to one question, and a choice of pieces with their
    removal. A cause starts a new sentence."""
    keys: list[object] = []
    for before, group in zip([[0], *story.groups], story.groups, strict=False):
        step, last = story.steps[group[0]], story.steps[before[0]]
        if step["step"] == last["step"] == "answer" and step["question"]["name"] == last["question"]["name"]:
            is_same = step["answer"] == last["answer"] and not (group[1:] or before[1:])
            goes_on = step["question"]["kind"] == "fact" or (is_same and not questions.offered(step["question"]))
        elif step["step"] == "remove" and last["step"] == "answer" and last["question"]["kind"] == "choice":
            goes_on = {story.steps[at]["answer"] for at in before} == {story.steps[at]["piece"] for at in group}
        else:
            goes_on = step["step"] == last["step"] == "change"
        keys.append(keys[-1] if goes_on and keys and group[0] not in story.causes else group[0])
    yield from ([group for _, group in run] for _, run in groupby(zip(keys, story.groups, strict=True), lambda e: e[0]))


def _tell(story: Story, groups: Sequence[Group]) -> list[Line]:
    cast, (steps, *others) = story.cast, [[story.steps[at] for at in group] for group in groups]
    step, action = steps[0], story.steps[0]
    match step["step"]:
        case "change":
            return changes.describe(cast, [changes.netted(each) for each in (steps, *others)], action)
        case "create" | "remove" | "draw":
            return [changes.describe_pieces(cast, steps, action.get("event", ""))]
        case "roll" | "keep":
            return [Line(_roll(story, groups[0]))]
        case "answer" if others and others[0][0]["step"] == "remove":
            removed = clause(cast.named(step["question"]["for"]), "removes", "{}", changes.several(cast, others[0]))
            return [Line((*removed.words, Cite((others[0][0]["rule"],))))]
        case "answer" if others or step["question"]["kind"] == "fact":
            return changes.describe_answers(cast, [each[0] for each in (steps, *others)])
        case "answer":
            following = story.steps[groups[0][0] + 1 :][:1]
            if following and following[0]["step"] == "event" and outcomes.is_reaction(step, following[0]):
                return [Line(say("as a reaction, {}", _event(cast, following[0])))]
            return list(questions.describe_choices(cast, steps))
        case "value":
            return [Line(workings.modified(cast, steps))] if step.get("terms") else workings.looked_up(cast, step)
        case "event":
            return [Line((*_event(cast, step), *(say(" {}", amounts.times(len(steps))) if steps[1:] else ())))]
    return [Line(outcomes.describe_step(cast, step) or ())]


def _event(cast: Cast, step: Plain) -> Draft:
    """Without the arguments that its author's words leave out."""
    event = cast.scope.ruleset.events[step["event"]]
    if not event.notes.says or event.advances:
        return outcomes.describe_step(cast, step) or ()
    given = [cast.argument(each, constant(each.type, step["args"][each.name])) for each in event.parameters]
    return events.event_clause(cast.scope, event, given).words


def _heading(story: Story, group: Group) -> Draft:
    """The event that the dice are for, unless it is about just the pieces of the action, as are all dice so far."""
    places = list(dict.fromkeys(map(story.scenes.__getitem__, group)))
    event, scenes = story.event(places[0]), [story.steps[at] for at in places]
    if not (event and event.notes.says) or event.is_action or any(story.event(at) is not event for at in places):
        return ()
    start = max(at for at in range(group[0]) if not at or ((own := story.event(at)) and own.is_action))
    so_far = (story.given(scene) for roll, scene in story.scenes.items() if start < roll <= group[0])
    totals = _pooled_arguments([story.steps[at] for at in group], scenes)
    if totals is None or all(each == story.given(start)[: len(each)] for each in so_far):
        return ()
    return _event(story.cast, {**scenes[0], "args": {**scenes[0]["args"], **totals}})


def _roll(story: Story, group: Group) -> Draft:
    """A piece is said to roll only where that is sure: in its own action, or against its own number."""
    cast, steps = story.cast, [story.steps[at] for at in group]
    tests, rule, scene = steps[0].get("tests", ()), steps[0]["rule"], story.scenes[group[0]]
    alike = (story.steps[at] for at in story.scenes if story.steps[at]["rule"] == rule)
    names = {rolls.name_of(test) for each in alike for test in each.get("tests", ()) if not rolls.is_opposed(test)}
    purpose = rolls.name_of(tests[0]) if tests and len(names) > 1 else ""
    actor = next(iter(story.given(scene)), None)
    is_sole = (
        not (purpose or any(map(rolls.is_opposed, tests)))
        and bool(tests)
        and isinstance(actor, str)
        and actor in cast.kinds
    )
    holder = tests[0].get("against", {}).get("piece") if tests else None
    is_actors = is_sole and (holder == actor or not (scene or holder))
    draft = rolls.describe(cast, steps, cast.named(actor) if is_actors else None, purpose)
    is_last = group[-1] == max(at for at, each in enumerate(story.steps) if each["step"] != "value")
    is_in_vain = bool(tests) and is_last and group == story.groups[-1] and story.result["status"] == "done"
    see = Cite((rule, *workings.rules_behind(tests, story.steps)) if tests else ())
    return say("{}{}{}{}", draft, see, ", so nothing happens" * is_in_vain, () if is_actors else PronounBarrier())
