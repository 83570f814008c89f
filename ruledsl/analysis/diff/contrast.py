"""Prepares a difference for the report: names its pieces, and separates common steps from differing ones."""

from __future__ import annotations

from collections import Counter
from difflib import SequenceMatcher

from attrs import evolve

from ruledsl.analysis.diff.runner import Outcome
from ruledsl.analysis.diff.sides import Side, Situation, ids_in
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.testing.example_source import ORDINALS
from ruledsl.testing.runs import Plain
from ruledsl.testing.shrinking import map_constants

_INPUT_STEPS = ("roll", "draw", "answer")  # the steps that a reader cannot work out from the rules


def name_pieces(both: tuple[Side, Side], situation: Situation) -> Situation:
    """Names the pieces `ship`, or `first ship` and `second ship`. Those that act are numbered first."""
    kinds = {step.piece: step.kind for step in situation if isinstance(step, ck.Place)}
    acting = (id for step in situation if isinstance(step, ck.Do) for each in step.arguments for id in ids_in(each))
    taken = {name for side in both for name in (*side.ruleset.places, *side.ruleset.clock.sides)}
    taken |= {name for side in both for each in side.ruleset.enumerations.values() for name in each.members}
    taken |= {name for side in both for name in (*side.standing(situation), *dict(side.map.landmarks))}
    taken -= {name for side in both for name in side.ruleset.tracks}
    counts, seen, names = Counter(kinds.values()), Counter[str](), dict[ex.Datum, str]()
    for id in dict.fromkeys(each for each in (*acting, *kinds) if isinstance(each, str) and each in kinds):
        kind = kinds[id]
        ordinal = ORDINALS[seen[kind]] if seen[kind] < len(ORDINALS) else f"no{seen[kind] + 1}"
        names[id] = kind if counts[kind] == 1 and kind not in taken else f"{ordinal} {kind}"
        seen[kind] += 1

    def renamed(constant: ex.Constant) -> ex.Constant:
        ids = tuple(names.get(id, id) for id in ids_in(constant))
        return evolve(constant, value=ids if isinstance(constant.value, tuple) else ids[0]) if ids else constant

    def with_piece_renamed(step: ck.Step) -> ck.Step:
        return evolve(step, piece=names.get(step.piece, step.piece)) if isinstance(step, ck.Place | ck.Edit) else step

    return tuple(map_constants(with_piece_renamed(step), renamed) for step in situation)


def split_traces(old: Side, before: Outcome, after: Outcome) -> tuple[list[Plain], list[Plain], list[Plain]]:
    """Splits two traces into the steps that they start with in common, and the rest of the old one and of the new."""
    ours, theirs = (list(each.result["steps"][1:]) for each in (before, after))
    if before.status != after.status:
        actions = [[step for step in steps if step["step"] not in ("value", "event")] for steps in (ours, theirs)]
        return [], actions[0], actions[1]
    keys = [_key(step, old) for step in ours], [_key(step, None) for step in theirs]
    common: list[Plain] = []
    own: tuple[list[Plain], list[Plain]] = [], []
    runs = SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
    for at, (tag, start, end, other_start, other_end) in enumerate(runs):
        parts = [ours[start:end], theirs[other_start:other_end]]
        if tag == "equal":
            parts = [_worth_reporting(steps, precedes_difference=at + 1 < len(runs)) for steps in parts]
        if tag == "equal" and at == 0:
            common = parts[1]
        else:
            own[0].extend(parts[0])
            own[1].extend(parts[1])
    return common, *own


def _key(step: Plain, old: Side | None) -> str:
    """Identifies a step by what it does, ignoring which rule does it."""
    names = {key: old.name(step[key]) if old else step[key] for key in ("event", "value", "by", "way") if key in step}
    question = step.get("question")
    asked = question and (question["kind"], question["for"], list(question["args"].values()))
    return repr(
        {**step, **names, "rule": None, "rules": None, "args": [*step.get("args", {}).values()], "question": asked}
    )


def _worth_reporting(steps: list[Plain], *, precedes_difference: bool) -> list[Plain]:
    """The common steps worth reporting: dice and answers, and the last event if a difference follows."""
    events = [step for step in steps if step["step"] == "event" and precedes_difference]
    return [step for step in steps if step["step"] in _INPUT_STEPS or any(step is last for last in events[-1:])]
