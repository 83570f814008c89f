"""What came of one action in an example, told from the steps of its result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from ruledsl.book.cast import Cast, constant
from ruledsl.model import checks as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import GAME_OVER, Fact, Table, Value
from ruledsl.prose import actions, amounts, attributes, changes, conditions, events, nouns, words
from ruledsl.prose.clauses import Clause, chained, clause, denied
from ruledsl.prose.draft import Distraction, Draft, Line, Noun, See, joined, say, series
from ruledsl.prose.editing import edit_phrase
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Emphasis, Numeral, plain, whole
from ruledsl.proving.runs import Plain

# A piece's id and the name of one of its attributes.
Tally = tuple[str, str]

_MOST_CHANGES = 3  # in one sentence


def deed(cast: Cast, step: ck.Do, result: Plain) -> list[Line]:
    scope, event = cast.scope, cast.scope.ruleset.events[step.action]
    given = [scope.noun(each) for each in step.arguments]
    defaults = [each.name for each, used in zip(event.parameters, step.arguments, strict=True) if used == each.default]
    if event.advances:
        found = events.advancing(scope, event, given[0], step.arguments[1])
    else:
        found = events.in_full(scope, event, given, defaults)
    if result["status"] != "refused":
        return [Line((*found.words, See((event.name,))))]
    attempt = found.modal("may not") if found.verb else say("it is not allowed that {}", found.words)
    return _refusal(cast, attempt, step.action, result["reasons"])


def _refusal(cast: Cast, attempt: Draft, action: str, reasons: Sequence[Plain]) -> list[Line]:
    if any(reason["rule"] == GAME_OVER for reason in reasons):
        return [Line(say("{}, because the game is over", attempt))]
    # A reason is plain text, and its numbers are wanted as numbers.
    required = actions.requirements(cast.scope, cast.scope.ruleset.events[action]).values()
    worded = {plain(each): each for each in (edit_phrase(line.words, {}) for line in required)}
    wanted = [reason["text"].removesuffix(".") for reason in reasons if reason["rule"] == action]
    phrases = {words.capitalised(text): phrase for text, phrase in worded.items()}
    terms = [Line((*phrases.get(text, (text,)), See((action,)))) for text in wanted]
    rules = list(dict.fromkeys(reason["rule"] for reason in reasons if reason["rule"] != action))
    lines = [Line(say("{}, because of {}", attempt, cast.scope.rules(rules)) if rules else attempt)]
    about = dict.fromkeys(str(each) for reason in reasons for each in reason.get("about") or ())
    if pieces := [cast.named(each) for each in about if each in cast.kinds]:
        lines.append(Line(say("this concerns {}", series(pieces))))
    return [*lines, *terms]


def outcome(cast: Cast, result: Plain, hidden: Tally | None = None) -> list[Line]:
    """All that the result shows after the action itself, but for changes to the `hidden` number."""
    if result["status"] == "refused":
        return []
    lines: list[Line] = []
    for key, run in groupby(_worth_telling(cast, result["steps"], hidden), _sentence_key):
        alike = list(run)
        if key[0] == "change":
            lines += _changes(cast, alike)
        elif key[0] == "roll":
            lines.append(_roll(alike))
        elif key[0] == "answer":
            lines += _answers(cast, alike)
        else:
            lines += [Line(draft) for step in alike if (draft := _step(cast, step))]
    if result["status"] == "needs":
        lines.append(Line(say("the action now waits {}", _waiting(cast, result["question"]))))
    return lines


def _sentence_key(step: Plain) -> tuple[str, object]:
    return step["step"], step.get("why") or step.get("cause") or step.get("rule")


def _worth_telling(cast: Cast, steps: Sequence[Plain], hidden: Tally | None) -> list[Plain]:
    kept: list[Plain] = []
    occasion = steps[0]
    for step in steps[1:]:
        last, sort = kept[-1] if kept else {}, step["step"]
        if sort == "change":
            subject, attribute = (step["piece"], step["attribute"]), cast.attribute(step["piece"], step["attribute"])
            is_told = all(each in occasion["args"].values() for each in (step["piece"], step["to"]))
            is_echo = last is occasion and list(occasion["args"].values()) == list(steps[0]["args"].values())
            if attribute and is_told and attributes.is_place(attribute):
                # The event has said where it goes, and the action may have said so already.
                kept = kept[:-1] if is_echo and not any(each["step"] == "roll" for each in kept) else kept
                continue
            if not attribute or subject == hidden:
                continue
            if attribute.is_counter and step["from"] == 0 and occasion["args"].get("count") == step["to"] == 1:
                continue
            if attribute.is_counter and (last.get("piece"), last.get("attribute")) == subject:
                kept.pop()
        elif sort == "event":
            event = cast.scope.ruleset.events[step["event"]]
            if not (event.notes.says or event.advances):
                continue
            occasion = step
        elif sort == "rule" or (sort in ("override", "value") and step in kept):
            continue
        kept.append(step)
    return kept


def _step(cast: Cast, step: Plain) -> Draft | None:
    scope, see = cast.scope, See((step.get("rule") or "",))
    match step["step"]:
        case "event":
            event = scope.ruleset.events[step["event"]]
            given = [cast.noun(each.type, step["args"][each.name]) for each in event.parameters]
            if event.advances:
                return events.advancing(scope, event, given[0], constant(ty.WHOLE, step["args"]["count"])).words
            return events.happening(scope, event, given).words
        case "override":
            return say(
                "{}{} applies, so {} does not", Distraction(), scope.rules([step["by"]]), scope.rules([step["rule"]])
            )
        case "value":
            declared = scope.ruleset.values.get(step["value"]) or scope.ruleset.tables[step["value"]]
            return (
                *_finding(cast, declared, step["args"], step["result"]).words,
                See(tuple(step["rules"]) or (declared.name,)),
            )
        case "draw":
            return say("the random draw gives {}{}", cast.named(step["drawn"]), see)
        case "create":
            return say("{}{}", clause(cast.named(step["piece"]), "comes", "into play").words, see)
        case "remove":
            return say("{}{}", clause(cast.named(step["piece"]), "is", "removed from play").words, see)
        case "clock":
            return say("{}it is now {}", Distraction(), moment(scope, step))
        case "win":
            winner = step["winner"]
            return say("{}{}", clause(cast.named(winner), "wins").words if winner else "the game ends in a draw", see)
    return None


def moment(scope: Scope, clock: Plain) -> Draft:
    """`red's fire phase of turn 2`, or as much of that as `clock` has."""
    phase, side, turn = (clock.get(part) for part in ("phase", "side", "turn"))
    part = amounts.member(scope, scope.ruleset.enumerations["phase"], phase) if phase else ""
    if side:
        owner = f"the {side}'" if side.istitle() and words.is_plural(side) else f"{side}'s"
        part = f"{owner} {part.removeprefix('the ') or ('part' if turn else 'turn')}"
    return joined(filter(None, [part, say("turn {}", whole(turn)) if turn else ""]), " of ")


def _arguments(cast: Cast, declared: Value | Fact | Table, given: Plain) -> list[Noun]:
    return [cast.noun(each.type, given[each.name]) for each in declared.parameters]


def _finding(cast: Cast, declared: Value | Fact | Table, given: Plain, result: object) -> Clause:
    scope, arguments = cast.scope, _arguments(cast, declared, given)
    is_derived = isinstance(declared, Value) and declared.owner is not None
    if declared.type == ty.YES_NO and (declared.notes.says or not isinstance(declared, Table)):
        if is_derived and isinstance(declared, Value):
            found = attributes.flag(scope, arguments[0], declared)
        else:
            found = conditions.proposition(scope, declared, arguments)
        return found if result else denied(found)
    if is_derived and isinstance(declared, Value):
        return clause(attributes.noun(scope, arguments[0], declared), "is", "{}", cast.noun(declared.type, result))
    if isinstance(declared, Table) and not declared.notes.says:
        arguments = [
            Noun(say("{} of {}", words.indefinite(each.name), noun)) if isinstance(each.type, ty.Number) else noun
            for each, noun in zip(declared.parameters, arguments, strict=True)
        ]
    subject = nouns.named(scope, declared, arguments)
    if subject.plural and isinstance(result, list) and len(result) < 2:
        first, *rest = subject.words
        if not result and isinstance(first, str) and first.startswith("the "):
            return Clause(Noun((f"there are no {first.removeprefix('the ')}", *rest)))
        if result:
            return clause(subject, "is", "limited to {}", cast.noun(declared.type, result))
    return clause(subject, "is", "{}", cast.noun(declared.type, result))


def _answers(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """Answers that say the same of several things make one sentence."""
    clauses = [_answer(cast, step["question"], step["answer"]) for step in steps]
    for _, run in groupby(clauses, lambda each: (each.verb, each.rest, each.negated) if each.verb else id(each)):
        first, *others = alike = list(run)
        subjects = Noun(series([each.subject for each in alike]), plural=True)
        yield Line((evolve(first, subject=subjects) if others else first).words)


def _answer(cast: Cast, question: Plain, answer: object) -> Clause:
    if question["kind"] == "fact":
        return _finding(cast, cast.scope.ruleset.facts[question["name"]], question["args"], answer)
    grid = cast.scope.ruleset.grid
    is_option = answer not in cast.kinds and not (grid and answer in grid.labels)
    choice = Noun((Emphasis((str(answer),)),)) if is_option else cast.named(answer)
    return clause(cast.named(question["for"]), "chooses", "{}", choice)


def _waiting(cast: Cast, question: Plain) -> Draft:
    if question["kind"] == "choice":
        return say("for {} to choose", cast.named(question["for"]))
    if question["kind"] == "dice":
        return ("for more dice",)
    fact = cast.scope.ruleset.facts[question["name"]]
    arguments = _arguments(cast, fact, question["args"])
    if fact.type == ty.YES_NO:
        return say("for the players to determine whether {}", conditions.proposition(cast.scope, fact, arguments).words)
    return say("for the players to determine {}", nouns.named(cast.scope, fact, arguments))


def _roll(steps: list[Plain]) -> Line:
    handfuls = [[_face(face) for face in step["faces"]] for step in steps if step["faces"]]
    if not handfuls:
        return Line(("there are no dice to roll", Distraction()))
    if all(len(each) == 1 for each in handfuls):
        handfuls = [[face for each in handfuls for face in each]]
    kind = {"roll": "", "reroll": "rerolled ", "explode": "extra "}[steps[0]["why"]]
    subject = "dice show" if handfuls[1:] or handfuls[0][1:] else "die shows"
    return Line(say("the {}{} {}{}", kind, subject, joined(map(series, handfuls), ", then "), Distraction()))


def _face(face: int | str) -> Numeral | str:
    return whole(face) if isinstance(face, int) else face


def _changes(cast: Cast, steps: list[Plain]) -> Iterator[Line]:
    """The changes that one rule made, or that one passing of time brought."""
    clauses, cause = [_change(cast, step) for step in steps], steps[0].get("cause")
    if cause == "expiry":
        yield Line(("temporary changes end" if steps[1:] else "a temporary change ends", Distraction()))
    sentences: list[list[Clause]] = []
    for step, found in zip(steps, clauses, strict=True):
        attribute = cast.attribute(step["piece"], step["attribute"])
        if not sentences or len(sentences[-1]) == _MOST_CHANGES or (attribute and attribute.is_counter):
            sentences.append([])
        sentences[-1].append(found)
    for some in sentences:
        draft = series([each.words for each in some], comma=True) if any(e.inner for e in some) else chained(some)
        yield Line((*draft, See(() if cause else (steps[0]["rule"],))))


def _change(cast: Cast, step: Plain) -> Clause:
    scope, piece, attribute = cast.scope, cast.named(step["piece"]), cast.attribute(step["piece"], step["attribute"])
    assert attribute
    old, new = constant(attribute.type, step["from"]), constant(attribute.type, step["to"])
    before, after = number_of(old), number_of(new)
    unit = amounts.unit_of(attribute.type)
    is_counted = unit not in (None, ty.LENGTH, ty.ANGLE)
    # "Its shots left fall from 2 to 1" has named the unit already.
    if unit and is_counted and attribute.name.startswith(f"{scope.plural(unit)} "):
        new = ex.Constant(ty.FRACTION, after) if after is not None else new
    if attribute.is_counter:
        found = clause(
            piece,
            "has",
            "now taken {}",
            say("{} {}", scope.noun(new), words.one_of(attribute.name) if after == 1 else attribute.name),
        )
    elif step.get("cause") == "reset" and after is not None:
        found = clause(attributes.noun(scope, piece, attribute), "is", "reset to {}", scope.noun(new))
    elif before is not None and after is not None:
        start = amounts.quantity(scope, amounts.digits(before), None) if is_counted else scope.noun(old)
        is_turn = isinstance(attribute.type, ty.Number) and attribute.type.wraps
        verb = "changes" if is_turn else "rises" if after > before else "falls"
        found = clause(attributes.noun(scope, piece, attribute), verb, "from {} to {}", start, scope.noun(new))
    else:
        found = changes.becoming(scope, piece, attribute, new)
    if until := step.get("until"):
        clock = {"turn": until["turn"], "phase": until.get("phase"), "side": until.get("side")}
        last = scope.ruleset.clock
        if (clock["phase"], clock["side"]) == ((last.phases or (None,))[-1], (last.sides or (None,))[-1]):
            clock = {"turn": until["turn"]}
        return evolve(found.extended(say(" until the end of {}", moment(scope, clock))), inner="for")
    return found
