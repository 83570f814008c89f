"""Words a roll with what it was compared with: "they roll 3 and 4, making 7, equal to their morale"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ruledsl.book.cast import Cast
from ruledsl.book.narration.workings import amount, label, leaves, phrase, size_of, whole_sum
from ruledsl.prose.clauses import clause
from ruledsl.prose.draft import Draft, Noun, PronounBarrier, joined, say, series
from ruledsl.prose.text import whole
from ruledsl.runtime.workings import _OPPOSITES
from ruledsl.testing.runs import Plain

_BOUNDS = {
    "<": "less than {}",
    ">": "more than {}",
    "<=": "{} or less",
    ">=": "{} or more",
    "is": "{}",
    "is not": "not {}",
}
_LABELLED = _BOUNDS | {"<=": "at most {}", ">=": "at least {}", "is": "equal to {}"}
_COUNTS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_PAIRED = {"<": "lower", ">": "higher", "<=": "no higher", ">=": "no lower", "is": "equal", "is not": "different"}
_MAX_FACES = 12


def name_of(test: Plain) -> str:
    """What the rule calls the dice that are tested."""
    return next((str(each["dice"]) for each in leaves(test["roll"]) if "dice" in each), "")


def is_opposed(test: Plain) -> bool:
    """Whether it sets two rolls against each other. It is then told after the second."""
    return any("dice" in each for each in leaves(test.get("against", {})))


def describe(cast: Cast, steps: Sequence[Plain], roller: Noun | None, purpose: str) -> Draft:
    """Like rolls as one sentence. `purpose` is the name of the roll, if that is worth giving."""
    first, faces = steps[0], [face for each in steps for face in each["faces"]]
    tests = [[each["tests"][at] for each in steps] for at in range(len(first.get("tests", ())))]
    if tests and "select" in tests[0][0]:
        return _selection(cast, tests[0])
    shown = amount(cast, faces) if faces else ("none",)
    if first["step"] == "keep":
        opening = say("the {} kept {} {}", *(("dice", "are") if faces[1:] else ("die", "is")), shown)
    elif len(faces) > _MAX_FACES and tests:
        opening = say("{} dice are rolled", whole(len(faces)))
    elif roller and first["why"] == "roll":
        opening = clause(roller, "rolls", "{}", shown).words
    else:
        sort = {"roll": "", "reroll": "rerolled ", "explode": "extra "}[first["why"]]
        opening = say("the {}{} {}", sort, "dice show" if faces[1:] else "die shows", shown)
    opening = say("for the {}, {}", purpose, opening) if purpose else opening
    if tests and all("count" in each[0] and isinstance(each[0]["against"]["amount"], list) for each in tests):
        return say("{}; {}", opening, _pairs(cast, [test for each in tests for test in each]))
    if any("count" in each[0] or each[1:] for each in tests):
        counts = [_count(cast, each, len(faces)) for each in tests]
        return say("{}{}: {}", opening, _as_counted(cast, tests[0], faces), series(counts))
    compared = [_comparison(cast, each[0], is_single=not faces[1:]) for each in tests]
    return joined([opening, *dict.fromkeys(part for each in compared for part in each)], "")


def _pairs(cast: Cast, tests: Sequence[Plain]) -> Draft:
    """Two pools that are compared die by die."""
    found = []
    for (mine, theirs), run in groupby(tests, lambda each: (each["roll"]["amount"], each["against"]["amount"])):
        counts = [say("{} {} {}", *_so_many(each["count"]), _PAIRED[each["operator"]]) for each in run]
        found.append(say("of {} against {}, {}", amount(cast, mine), amount(cast, theirs), series(counts)))
    return joined(found, "; ")


def _so_many(count: int) -> tuple[Draft, str]:
    return (_COUNTS[count] if count < len(_COUNTS) else whole(count),), "are" if count > 1 else "is"


def _selection(cast: Cast, tests: Sequence[Plain]) -> Draft:
    first, *others = ((cast.named(each["piece"]), amount(cast, each["roll"]["amount"])) for each in tests)
    parts = [clause(first[0], "rolls", "{}", first[1]).words, *(say("{} {}", *each) for each in others)]
    return say("{}{}: the {} is selected", series(parts), PronounBarrier(), tests[0]["select"])


def _as_counted(cast: Cast, tests: Sequence[Plain], faces: Sequence[object]) -> Draft:
    """How the dice that are counted differ from those that were rolled."""
    read = [face for each in tests if "count" in each for face in each["roll"]["amount"]]
    if not read or sorted(map(str, read)) == sorted(map(str, faces)):
        return ()
    pairs = zip(faces, read, strict=False)
    shifts = {new - old if isinstance(old, int) and isinstance(new, int) else 0 for old, new in pairs}
    if len(read) == len(faces) and len(shifts) == 1 and (shift := shifts.pop()):
        return say(", {}{} {}", "each " * bool(faces[1:]), "plus" if shift > 0 else "minus", whole(abs(shift)))
    return say(", which makes {}", amount(cast, read))


def _bound(cast: Cast, operator: str, against: Plain) -> Draft:
    if isinstance(against["amount"], list):
        return say(_LABELLED[operator], say("the opposing die ({})", amount(cast, against["amount"])))
    if "of" in against:
        return say("{} ({})", say(_BOUNDS[operator], amount(cast, against["amount"])), whole_sum(cast, against))
    return say((_LABELLED if label(cast, against) else _BOUNDS)[operator], phrase(cast, against))


def _count(cast: Cast, tests: Sequence[Plain], rolled: int) -> Draft:
    count, against = sum(each.get("count", each.get("holds")) for each in tests), tests[0]["against"]
    total = sum(len(each["roll"]["amount"]) if "count" in each else 1 for each in tests)
    if any(each["against"] != against for each in tests):
        against = {key: against[key] for key in ("amount", "attribute", "value") if key in against}
    operator, is_many = tests[0]["operator"], count > 1
    if rolled == 1 and not count:
        return say("it is {}", _bound(cast, _OPPOSITES[operator], against))
    if count == total == rolled and is_many:
        subject: Draft = ("both" if count == 2 else "all",)
    else:
        subject = _so_many(count)[0] if rolled > 1 else ("it",)
    if operator == "is" and not label(cast, against):
        return say("{} {} {}", subject, "show" if is_many else "shows", phrase(cast, against))
    if operator == ">=" and label(cast, against):
        return say("{} {} {}", subject, "reach" if is_many else "reaches", phrase(cast, against))
    return say("{} {} {}", subject, "are" if is_many else "is", _bound(cast, operator, against))


def _comparison(cast: Cast, test: Plain, *, is_single: bool) -> list[Draft]:
    """What the roll comes to, and how that compares with the score."""
    roll, against = test["roll"], test["against"]
    total = amount(cast, roll["amount"])
    if "of" in roll:
        found = [say("; {} is {}", phrase(cast, roll), total)]
    elif is_opposed(test):
        found = [say("; the {} is {}", name_of(test) or "roll", total)]
    else:
        found = [] if is_single else [say(", making {}", total)]
    operator = test["operator"] if test["holds"] else _OPPOSITES[test["operator"]]
    if test["operator"] == "is" and len(against) == 1:  # the face says it all
        return found
    mine, theirs = size_of(roll["amount"]), size_of(against["amount"])
    if is_opposed(test) and mine is not None and theirs is not None:
        relation = "equal to" if mine == theirs else "less than" if mine < theirs else "more than"
        other = say(" ({})", whole_sum(cast, against)) if "of" in against else ()
        return [*found, say(", {} the opposing {}{}", relation, amount(cast, against["amount"]), other)]
    if (named := label(cast, against)) and mine == theirs:
        return [*found, say(", equal to {}", named)]
    if named and mine is not None and theirs is not None:
        return [*found, say(", {}", _bound(cast, "<" if mine < theirs else ">", against))]
    if test["operator"] in ("<=", ">=") and not against.keys() & {"dice", "name"}:
        template = ", and {} is enough" if test["holds"] else ", but it takes {}"
        return [*found, say(template, _bound(cast, test["operator"], against))]
    return [*found, say(", which is {}", _bound(cast, operator, against))]
