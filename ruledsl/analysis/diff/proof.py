"""Proves that an action plays the same, by showing that all it can reach has the same form in both rulesets."""

from __future__ import annotations

from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.variants.equivalence import CLOCK_ACTIONS, Forms, declarations, digest, moments, reach


def conduct(forms: Forms, action: rs.Event) -> str:
    """Two actions whose conduct is equal do the same in every position that both rulesets have, and show each player
    the same of it.

    The forms must be deep. What a later `end turn` makes of an action's limits and durations is the clock's conduct.
    """
    ruleset, is_clock = forms.ruleset, action.name in CLOCK_ACTIONS
    roots = moments(ruleset) if is_clock else [action]
    raised = {node.event for node in reach(ruleset, roots) if isinstance(node, st.Raise)}
    return digest(
        sorted((forms.alias(each.name), forms.of(each), forms.terms(each)) for each in roots),
        sorted((forms.alias(name), forms.of(ruleset.events[name])) for name in raised),
        _clockwork(forms) if is_clock else None,
        forms.secrecy and (forms.secrecy, sorted(_grounds(forms, each) for each in roots)),
    )


def _grounds(forms: Forms, action: rs.Event) -> list[list[str]]:
    """A player is told a reason only if none of that rule's bans rests on a secret, so it counts which share a rule."""
    by_rule: dict[str, list[str]] = {}
    for case in action.bans:
        by_rule.setdefault(case.rule, []).append(forms.within(action.parameters, (case.condition, case.outcome)))
    return sorted(map(sorted, by_rule.values()))


def unused_changes(old: Forms, new: Forms) -> list[str]:
    """For two rulesets whose actions are all the same: what else differs that a player can look up or be shown."""
    before, after = (
        {
            forms.alias(name): forms.of(each)
            for name, each in declarations(forms.ruleset).items()
            if isinstance(each, rs.Value | rs.Table)
        }
        for forms in (old, new)
    )
    found = [name for name, form in after.items() if before.get(name, form) != form]
    stored = [ty.present(each.type) for kind in new.ruleset.kinds for each in kind.attributes]
    has_lengths = any(each == ty.Point() or getattr(each, "unit", None) == ty.LENGTH for each in stored)
    return found + ["the unit of length"] * (has_lengths and old.ruleset.lengths.unit != new.ruleset.lengths.unit)


def _clockwork(forms: Forms) -> object:
    """What the clock does beside raising its moments: it resets attributes, and waits for what must be done."""
    ruleset = forms.ruleset
    resets = [
        (kind, each.reset, forms.within((), each))
        for kind in forms.kinds
        for each in ruleset.kinds[kind].attributes
        if each.reset
    ]
    duties = [
        (forms.alias(each.name), forms.terms(each), forms.cases(each.parameters, each.duties))
        for each in ruleset.actions
        if each.duties
    ]
    return ruleset.clock.phases, ruleset.clock.sides, sorted(resets), sorted(duties)
