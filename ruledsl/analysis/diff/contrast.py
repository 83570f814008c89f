"""Gets a difference ready to be told: names its pieces, and sets aside what happens under both rulesets."""

from __future__ import annotations

from collections import Counter
from difflib import SequenceMatcher

from attrs import evolve

from ruledsl.analysis.diff.boards import Outcome
from ruledsl.analysis.diff.shrinking import edited
from ruledsl.analysis.diff.sides import Side, Situation
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.pasting import ORDINALS
from ruledsl.testing.runs import Plain

_CHANCE = ("roll", "draw", "answer")  # the steps that a reader cannot work out from the rules


def with_names(both: tuple[Side, Side], situation: Situation) -> Situation:
    """`ship`, or `first ship` and `second ship`. Those that act come first."""
    kinds = {step.piece: step.kind for step in situation if isinstance(step, ck.Place)}
    acting = (each.value for step in situation if isinstance(step, ck.Do) for each in step.arguments)
    taken = {name for side in both for name in (*side.ruleset.places, *side.ruleset.clock.sides)}
    taken |= {name for side in both for each in side.ruleset.enumerations.values() for name in each.members}
    taken -= {name for side in both for name in side.ruleset.tracks}
    counts, seen, names = Counter(kinds.values()), Counter[str](), dict[ex.Datum, str]()
    for id in dict.fromkeys(each for each in (*acting, *kinds) if isinstance(each, str) and each in kinds):
        kind = kinds[id]
        ordinal = ORDINALS[seen[kind]] if seen[kind] < len(ORDINALS) else f"no{seen[kind] + 1}"
        names[id] = kind if counts[kind] == 1 and kind not in taken else f"{ordinal} {kind}"
        seen[kind] += 1

    def renamed(constant: ex.Constant) -> ex.Constant:
        is_piece = isinstance(ty.present(constant.type), ty.Piece)
        return evolve(constant, value=names.get(constant.value, constant.value)) if is_piece else constant

    def moved(step: ck.Step) -> ck.Step:
        return evolve(step, piece=names.get(step.piece, step.piece)) if isinstance(step, ck.Place | ck.Edit) else step

    return tuple(edited(moved(step), renamed) for step in situation)


def divide(old: Side, before: Outcome, after: Outcome) -> tuple[list[Plain], list[Plain], list[Plain]]:
    """The steps that set the scene for both outcomes, and those that tell each apart from there on."""
    ours, theirs = (list(each.result["steps"][1:]) for each in (before, after))
    if before.status != after.status:
        deeds = [[step for step in steps if step["step"] not in ("value", "event")] for steps in (ours, theirs)]
        return [], deeds[0], deeds[1]
    keys = [_key(step, old) for step in ours], [_key(step, None) for step in theirs]
    scene: list[Plain] = []
    own: tuple[list[Plain], list[Plain]] = [], []
    runs = SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
    for at, (tag, start, end, other_start, other_end) in enumerate(runs):
        parts = [ours[start:end], theirs[other_start:other_end]]
        if tag == "equal":
            parts = [_bearing(steps, leads_on=at + 1 < len(runs)) for steps in parts]
        if tag == "equal" and at == 0:
            scene = parts[1]
        else:
            own[0].extend(parts[0])
            own[1].extend(parts[1])
    return scene, *own


def _key(step: Plain, old: Side | None) -> str:
    """What the step does, whichever rule does it."""
    names = {key: old.name(step[key]) if old else step[key] for key in ("event", "value", "by") if key in step}
    question = step.get("question")
    asked = question and (question["kind"], question["for"], list(question["args"].values()))
    return repr(
        {**step, **names, "rule": None, "rules": None, "args": [*step.get("args", {}).values()], "question": asked}
    )


def _bearing(steps: list[Plain], *, leads_on: bool) -> list[Plain]:
    """Of steps that are the same: the dice and answers, and the event in which the two go on to part."""
    events = [step for step in steps if step["step"] == "event" and leads_on]
    return [step for step in steps if step["step"] in _CHANCE or any(step is last for last in events[-1:])]
