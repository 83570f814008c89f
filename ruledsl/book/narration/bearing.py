"""Works out from an example's run which attributes and kinds decide it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruledsl.book.narration.scene import Bearing
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.footprint import Footprints
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import find
from ruledsl.prose import attributes
from ruledsl.testing.runs import Plain, Played


def bearing(ruleset: Ruleset, played: Sequence[Played]) -> Bearing:
    """A state bears on an example if any rule about its actions reads it. A place on a table bears only if a rule that
    took part does, and a number only if such a rule tests it: one in a sum or against a roll is told there. With no
    actions, everything bears."""
    results = [result for each in played for result in each.results]
    stored = ruleset.attributes
    if not results:
        return Bearing(frozenset(each.name for each in stored), frozenset(ruleset.kinds.by_name), is_whole=True)
    footprints, steps = Footprints.within(ruleset), [step for result in results for step in result["steps"]]
    taken = [ruleset.events[step["event"]] for step in steps if step["step"] == "event"]
    deciding = list(_deciding(ruleset, results, steps))
    conditions = [
        *(each.condition for each in find(deciding, st.If)),
        *(e for e in deciding if isinstance(e, ex.Typed)),
    ]
    rolls = [each.count for each in find(deciding, ex.Roll)]
    tested = {each.attribute.name for each in find([conditions, rolls], ex.Read)} - set(_worked(steps))
    decisive = {each.attribute.name for each in find(deciding, ex.Read)}
    decisive |= footprints.of(tuple(find(deciding, ex.Consult))).reads
    changed = {step["attribute"] for step in steps if step["step"] == "change" and "cause" not in step}
    read = footprints.of(tuple((each.bans, each.duties, each.costs, each.body, each.reactions) for each in taken)).reads
    read |= footprints.of(tuple(each.step for each in played)).reads

    def bears(attribute: ex.Attribute) -> bool:
        type, name = ty.present(attribute.type), attribute.name
        if isinstance(type, ty.Number):
            return name in tested - changed or (attribute.is_counter and name in changed)
        if attributes.is_place(attribute):
            return isinstance(type, ty.Space) or name in decisive | changed
        return name in read | changed

    kinds = {kind for each in find(deciding, ex.Narrow) for kind in ty.kinds_in(each.type)}
    kinds |= {ruleset.tracks[step["rule"]].kind for step in steps if step.get("rule") in ruleset.tracks}
    acting = {kind for each in taken if each.is_action for own in each.parameters[:1] for kind in ty.kinds_in(own.type)}
    named = frozenset(each.name for each in ruleset.kinds.under(tuple(kinds))) - acting  # the action tells those
    return Bearing(frozenset(each.name for each in stored if bears(each)), named)


def _deciding(ruleset: Ruleset, results: Sequence[Plain], steps: Sequence[Plain]) -> Iterator[object]:
    """The steps of the events that happened, and the lines about them of the rules that applied, won or refused."""
    rules = {step.get("by") or step["rule"] for step in steps if step["step"] in ("rule", "override")}
    rules |= {reason["rule"] for result in results for reason in result.get("reasons", ())}
    for event in (ruleset.events[name] for name in {step["event"] for step in steps if step["step"] == "event"}):
        yield event.body
        for case in (each for each in (*event.reactions, *event.bans) if each.rule in rules):
            yield from (case.condition, case.outcome)
        applied = (each for each in event.reactions if each.rule in rules and find(each.outcome, ex.Roll))
        yield from (event.reactions[at].condition for each in applied for at in each.beaten_by)  # why dice were needed


def _worked(node: object) -> Iterator[str]:
    """The attributes that workings name."""
    if isinstance(node, dict):
        yield from [node["attribute"]] if "amount" in node and "attribute" in node else ()
        node = list(node.values())
    for each in node if isinstance(node, list) else ():
        yield from _worked(each)
