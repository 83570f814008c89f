"""Describes changes to what players supply: the arguments of actions, and the answers to facts."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.analysis.diff.pieces import default_of, type_changes, value_text
from ruledsl.analysis.diff.sides import Side
from ruledsl.english import listed
from ruledsl.prose.words import capitalised
from ruledsl.variants.renames import Pairing

_WORKED_OUT, _ASKED = "now worked out, and no longer asked", "now asked, and no longer worked out"


def argument_changes(pairing: Pairing, old: Side, new: Side) -> tuple[str, ...]:
    sentences = [each for name in new.actions if name in old.actions for each in _action_changes(old, new, name)]
    for name, fact in old.ruleset.facts.items():
        if now := new.ruleset.facts.get(old.name(name)):
            sentences += [f"the answer to “{now.name}” {each}" for each in type_changes(old, fact.type, new, now.type)]
    for asked, worked_out, change in ((old, new, _WORKED_OUT), (new, old, _ASKED)):
        formulas = (name for name, each in worked_out.ruleset.values.items() if each.answers)
        sentences += [f"the answer to “{name}” is {change}" for name in formulas if name in asked.ruleset.facts]
    for name, fact in new.ruleset.facts.items():
        earlier = [dict(each.formulas) for own, each in old.ruleset.facts.items() if old.name(own) == name]
        for title in (each.title for each in new.ruleset.scenarios if old.ruleset.scenario(each.title)):
            if earlier and (title in earlier[0]) != (is_worked_out := title in dict(fact.formulas)):
                sentences.append(f"in “{title}”, the answer to “{name}” is {_WORKED_OUT if is_worked_out else _ASKED}")
    for before, after in pairing.shuffled:
        orders = (listed([each.name for each in own.parameters]) for own in (after, before))
        sentences.append("“{}” takes {}, in that order (before, {})".format(after.name, *orders))
    return tuple(f"{capitalised(each)}." for each in sentences)


def _action_changes(old: Side, new: Side, name: str) -> Iterator[str]:
    before, after = (dict(zip(side.slots[name], side.actions[name].parameters, strict=True)) for side in (old, new))
    yield from (f"“{name}” no longer takes the argument “{before[at].name}”" for at in before if at not in after)
    for at, now in after.items():
        if not (was := before.get(at)):
            yield f"“{name}” takes a new argument, “{now.name}”"
            continue
        subject = f"in “{name}”, the {now.name}"
        if default_of(old, was) != default_of(new, now):
            earlier = f"before, {value_text(old, was.default) if was.default else 'it had to be given'}"
            later = f"is {value_text(new, now.default)} unless given" if now.default else "must be given"
            yield f"{subject} {later} ({earlier})"
        yield from (f"{subject} {each}" for each in type_changes(old, was.type, new, now.type))
