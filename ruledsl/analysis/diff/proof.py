"""Proves that an action plays the same, by showing that all it can reach has the same form in both rulesets."""

from __future__ import annotations

from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model.forms import CLOCK_ACTIONS, Forms, digest, moments, reach


def conduct(forms: Forms, action: rs.Event) -> str:
    """Two actions whose conduct is equal do the same in every position that both rulesets have.

    The forms must be deep. What a later `end turn` makes of an action's limits and durations is the clock's conduct.
    """
    ruleset, is_clock = forms.ruleset, action.name in CLOCK_ACTIONS
    roots = moments(ruleset) if is_clock else [action]
    raised = {node.event for node in reach(ruleset, roots) if isinstance(node, st.Raise)}
    return digest(
        sorted((forms.alias(each.name), forms.of(each), forms.terms(each)) for each in roots),
        sorted((forms.alias(name), forms.of(ruleset.events[name])) for name in raised),
        _clockwork(forms) if is_clock else None,
    )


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
