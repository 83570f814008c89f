"""Describes an action and its outcome step by step, as `diff` shows them. A book's examples use these sentences for
single steps, and `narration` for the whole."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ruledsl.book import effects, journeys, questions
from ruledsl.book.cast import Cast, constant
from ruledsl.model import examples as ck
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import SEQUENCE
from ruledsl.model.ruleset import GAME_OVER
from ruledsl.model.walk import find
from ruledsl.prose import actions, attributes, events, piles, words
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Cite, Draft, Line, PronounBarrier, joined, say, series
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.text import plain, whole
from ruledsl.testing.runs import Plain

# A piece's id, or the label of a space or an edge, and the name of one of its attributes.
AttributeKey = tuple[str, str]


def changed_key(change: Plain) -> AttributeKey:
    return change.get("piece") or change["place"], change["attribute"]


def describe_action(cast: Cast, step: ck.Do, result: Plain) -> list[Line]:
    scope, event = cast.scope, cast.scope.ruleset.events[step.action]
    given = list(map(cast.argument, event.parameters, step.arguments))
    defaults = [each.name for each, used in zip(event.parameters, step.arguments, strict=True) if used == each.default]
    if event.advances:
        found = events.advance_clause(scope, event, given[0], step.arguments[1])
    else:
        found = events.full_clause(scope, event, given, defaults)
    if result["status"] != "refused":
        return [Line((*found.words, Cite((event.name,))))]
    attempt = found.modal("may not") if found.verb else say("it is not allowed that {}", found.words)
    return describe_refusal(cast, attempt, step.action, result["reasons"])


def describe_refusal(cast: Cast, attempt: Draft, action: str, reasons: Sequence[Plain]) -> list[Line]:
    if any(reason["rule"] == GAME_OVER for reason in reasons):
        return [Line(say("{}, because the game is over", attempt))]
    unmet = (reason["text"] for reason in reasons if reason["rule"] == action)
    terms = [Line((*requirement(cast, action, text), Cite((action,)))) for text in unmet]
    rules = list(dict.fromkeys(reason["rule"] for reason in reasons if reason["rule"] != action))
    lines = [Line(say("{}, because of {}", attempt, cast.scope.rules(rules)) if rules else attempt)]
    if rules == [SEQUENCE] and cast.scope.ruleset.clock.turn:
        return [Line(say("{}, because it is another side's go{}", attempt, Cite((SEQUENCE,), always=True))), *terms]
    involved = dict.fromkeys(str(each) for reason in reasons for each in reason.get("about") or ())
    if pieces := [cast.named(each) for each in involved if each in cast.kinds]:
        lines.append(Line(say("this concerns {}", series(pieces))))
    elif rules and len(involved) == 2:
        lines.append(Line(say("this concerns the step from {} to {}", *involved)))
    return [*lines, *terms]


def requirement(cast: Cast, action: str, text: str) -> Draft:
    """An action's own reason for a refusal. That is plain text, so it is matched to its phrase to recover the numerals
    for translation."""
    required = actions.requirements(cast.scope, cast.scope.ruleset.events[action]).values()
    phrases = {words.capitalised(plain(each)): each for each in (edit_phrase(line.words, {}) for line in required)}
    text = text.removesuffix(".")
    return phrases.get(text, (text[:1].lower() + text[1:],))


def outcome(cast: Cast, result: Plain) -> list[Line]:
    """Everything that follows the action itself."""
    if result["status"] == "refused":
        return []
    lines: list[Line] = []
    for key, run in groupby(_relevant_steps(cast, result["steps"]), _sentence_key):
        similar = list(run)
        if key[0] == "change":
            lines += effects.describe_changes(cast, similar)
        elif key[0] == "roll":
            lines.append(_describe_rolls(similar))
        elif key[0] == "answer":
            lines += questions.describe_answers(cast, similar)
        else:
            lines += [Line(draft) for step in similar if (draft := describe_step(cast, step))]
    if result["status"] == "needs":
        lines.append(Line(say("the action now waits {}", questions.describe_pending(cast, result["question"]))))
    return lines


def _sentence_key(step: Plain) -> tuple[str, object]:
    return step["step"], step.get("why") or step.get("cause") or step.get("rule")


def _relevant_steps(cast: Cast, steps: Sequence[Plain]) -> list[Plain]:
    kept: list[Plain] = []
    last_event = steps[0]
    for step in with_shuffles(cast, steps)[1:]:
        last, step_kind = kept[-1] if kept else {}, step["step"]
        if step_kind == "value" and step["value"] in cast.scope.shared.columns:
            continue
        if step_kind == "change" and journeys.is_told_by_route(cast, step):
            continue
        if step_kind == "change":
            subject, attribute = changed_key(step), cast.changed(step)
            is_implied = all(each in last_event["args"].values() for each in (subject[0], step["to"]))
            repeats_action = last is last_event and list(last_event["args"].values()) == list(steps[0]["args"].values())
            if attribute and is_implied and attributes.is_place(attribute):
                # The event's sentence already says where the piece goes, and may itself repeat the action's.
                kept = kept[:-1] if repeats_action and not any(each["step"] == "roll" for each in kept) else kept
                continue
            if not attribute:
                continue
            if attribute.is_counter and step["from"] == 0 and last_event["args"].get("count") == step["to"] == 1:
                continue
            if attribute.is_counter and (last.get("piece"), last.get("attribute")) == subject:
                kept.pop()
        elif step_kind == "event":
            event = cast.scope.ruleset.events[step["event"]]
            if not (event.notes.says or event.advances or event.is_way or is_reaction(last, step)):
                continue
            last_event = step
            if is_reaction(last, step):
                kept[-1] = {**last, **step}  # the choice and the action are told as one
                continue
        elif step_kind == "rule" or (step_kind in ("override", "value") and step in kept):
            continue
        kept.append(step)
    return kept


def is_reaction(last: Plain, event: Plain) -> bool:
    return last.get("step") == "answer" and questions.offered(last["question"]) == event["event"] == last["answer"]


def with_shuffles(cast: Cast, steps: Sequence[Plain]) -> list[Plain]:
    """With a `put` or a `shuffle` in place of the changes to the order of a pile."""
    kept: list[Plain] = []
    for step in steps:
        if step["step"] == "change" and (attribute := cast.changed(step)) and piles.is_order(attribute):
            _add_reordering(cast, kept, step)
        else:
            kept.append(step)
    return kept


def _add_reordering(cast: Cast, kept: list[Plain], change: Plain) -> None:
    """A shuffle draws each piece and puts it at the bottom. All of that becomes one step."""
    rule, piece = change["rule"], change["piece"]
    if not (kept and kept[-1].get("drawn") == piece and find(cast.steps_of(rule), st.Shuffle)):
        kept.append({"step": "put", "rule": rule, "piece": piece, "on top": change["to"] < change["from"]})
        return
    kept.pop()
    if kept and kept[-1]["step"] == "roll" and kept[-1].get("rule") == rule and len(kept[-1]["faces"]) == 1:
        kept.pop()
    attribute = cast.changed(change)
    assert attribute
    if kept[-1:] != [shuffle := {"step": "shuffle", "rule": rule, "kind": attribute.owner}]:
        kept.append(shuffle)


def describe_step(cast: Cast, step: Plain) -> Draft | None:
    scope, see = cast.scope, Cite((step.get("rule") or "",))
    match step["step"]:
        case "event":
            event = scope.ruleset.events[step["event"]]
            given = [cast.argument(each, constant(each.type, step["args"][each.name])) for each in event.parameters]
            if event.advances:
                return events.advance_clause(scope, event, given[0], constant(ty.WHOLE, step["args"]["count"])).words
            if "answer" in step:
                return say("as a reaction, {}{}", events.full_clause(scope, event, given).words, Cite((event.name,)))
            return events.event_clause(scope, event, given).words
        case "shuffle":
            return say("{}the {} are shuffled{}", PronounBarrier(), scope.plural(step["kind"]), see)
        case "put":
            return (*piles.put(cast.named(step["piece"]), on_top=step["on top"]).words, see)
        case "override":
            return say(
                "{}{} applies, so {} does not", PronounBarrier(), scope.rules([step["by"]]), scope.rules([step["rule"]])
            )
        case "value":
            declared = scope.ruleset.values.get(step["value"]) or scope.ruleset.tables[step["value"]]
            found = questions.describe_result(cast, declared, step["args"], step["result"]).words
            if "shifts" in step:
                shifts = questions.describe_shifts(cast, scope.ruleset.tables[declared.name], step["shifts"])
                found = say("{}, {}", shifts, found)
            return (*found, Cite(tuple(step["rules"]) or (declared.name,)))
        case "route":
            return journeys.describe_route(cast, step)
        case "halt":
            return say("{}the route ends early, at {}{}", PronounBarrier(), cast.site(step["at"]), see)
        case "draw":
            return say("the random draw gives {}{}", cast.named(step["drawn"]), see)
        case "create":
            return say("{}{}", clause(cast.named(step["piece"]), "comes", "into play").words, see)
        case "remove":
            return say("{}{}", clause(cast.named(step["piece"]), "is", "removed from play").words, see)
        case "clock":
            return say("{}it is now {}", PronounBarrier(), effects.moment(scope, step))
        case "win":
            winner = step["winner"]
            return say("{}{}", clause(cast.named(winner), "wins").words if winner else "the game ends in a draw", see)
    return None


def _describe_rolls(steps: list[Plain]) -> Line:
    rolled = (step["faces"] for step in steps if step["faces"])
    rolls = [[whole(face) if isinstance(face, int) else face for face in faces] for faces in rolled]
    if not rolls:
        return Line(("there are no dice to roll", PronounBarrier()))
    if all(len(each) == 1 for each in rolls):
        rolls = [[face for each in rolls for face in each]]
    kind = {"roll": "", "reroll": "rerolled ", "explode": "extra "}[steps[0]["why"]]
    subject = "dice show" if rolls[1:] or rolls[0][1:] else "die shows"
    return Line(say("the {}{} {}{}", kind, subject, joined(map(series, rolls), ", then "), PronounBarrier()))
