"""Proves an action equivalent in two rulesets, by showing that everything it can reach has the same canonical form."""

from __future__ import annotations

from functools import cached_property, partial

from attrs import evolve, frozen

from ruledsl.analysis.diff.maps import MapChange, map_changes
from ruledsl.analysis.diff.sides import Side
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import Cancel
from ruledsl.model.clock import SEQUENCE
from ruledsl.variants.equivalence import CLOCK_ACTIONS, Digests, declarations, digest, events_of, moves_clock, reach
from ruledsl.variants.renames import Pairing


@frozen
class Proof:
    """What is proved on one map that both rulesets have."""

    pairing: Pairing
    both: tuple[Side, Side]

    @cached_property
    def forms(self) -> list[Digests]:
        pairs = zip(self.pairing.forms(deep=True), self.both, strict=True)
        return [evolve(forms, maps=(side.map,)) for forms, side in pairs]

    @cached_property
    def map_changes(self) -> list[MapChange]:
        return list(map_changes(self.both))

    @property
    def covers_views(self) -> bool:
        return self.forms[0].secrecy == self.forms[1].secrecy

    def covers(self, action: str) -> bool:
        before, after = (
            (behaviour_digest(forms, side.actions[action]), side.disclosures.get(action))
            for forms, side in zip(self.forms, self.both, strict=True)
        )
        return before == after


def behaviour_digest(forms: Digests, action: rs.Event) -> str:
    """Two actions with equal digests have the same effect in every position that both rulesets allow, and show each
    player the same of it.

    `forms` must be deep. The effect of a later `end turn` on an action's limits and durations is in the clock's digest.
    """
    ruleset, is_clock = forms.ruleset, action.name in CLOCK_ACTIONS
    roots = events_of(ruleset, action)
    steps = list(reach(ruleset, roots))
    raised = {e.event if isinstance(e, st.Raise) else e.way for e in steps if isinstance(e, st.Raise | st.Follow)}
    offered = [ruleset.events[name] for name in {each.action for each in steps if isinstance(each, st.Offer)}]
    weighed = [*roots, *map(partial(_as_reaction, ruleset), offered)]
    return digest(
        sorted((forms.alias(each.name), forms.of(each), forms.terms(each)) for each in weighed),
        sorted((forms.alias(name), forms.of(ruleset.events[name])) for name in raised),
        _clock_behaviour(forms) if moves_clock(ruleset, action) else None,
        _duties(forms) if is_clock else None,
        forms.secrecy and (forms.secrecy, sorted(_bans_by_rule(forms, each) for each in weighed)),
    )


def _as_reaction(ruleset: rs.Ruleset, action: rs.Event) -> rs.Event:
    """The built-in ban does not hold for it, unlike any other of the same form."""
    bans = (
        evolve(e, condition=None, outcome=Cancel()) if e.rule == SEQUENCE and ruleset.clock.turn else e
        for e in action.bans
    )
    return evolve(action, during=(), bans=tuple(bans))


def _bans_by_rule(forms: Digests, action: rs.Event) -> list[list[str]]:
    """The grouping counts: a player is told a refusal reason only if none of that rule's bans depends on a secret."""
    by_rule: dict[str, list[str]] = {}
    for case in action.bans:
        by_rule.setdefault(case.rule, []).append(forms.within(action.parameters, (case.condition, case.outcome)))
    return sorted(map(sorted, by_rule.values()))


def unused_changes(old: Digests, new: Digests) -> list[str]:
    """For two rulesets whose actions are all equivalent: the other differences that a player can look up or see."""
    before, after = (
        {
            forms.alias(name): forms.of(each)
            for name, each in declarations(forms.ruleset).items()
            if not isinstance(each, rs.Event | rs.Fact | rs.Rule | rs.Track)  # these only matter through actions
        }
        for forms in (old, new)
    )
    found = [name for name, form in after.items() if before.get(name, form) != form]
    found += ["the rules for army lists"] * (_army_bans(old) != _army_bans(new))
    stored = [ty.present(each.type) for each in new.ruleset.attributes]
    has_lengths = any(
        each in (ty.Point(), ty.Shape(), ty.Base()) or getattr(each, "unit", None) == ty.LENGTH for each in stored
    )
    return found + ["the unit of length"] * (has_lengths and old.ruleset.lengths.unit != new.ruleset.lengths.unit)


def _army_bans(forms: Digests) -> list[str]:
    return [forms.terms(each) for each in forms.ruleset.events.values() if each.weighs_armies and each.bans]


def _clock_behaviour(forms: Digests) -> object:
    """What the clock does besides raising its events: it follows the sequence as far as each scenario lets it, and
    resets attributes."""
    ruleset, clock = forms.ruleset, forms.ruleset.clock
    resets = [(owner, each.reset, forms.within((), each)) for owner, each in forms.stored if each.reset]
    limited = sorted((e.title, e.sides, e.length or 0) for e in ruleset.scenarios if e.sides or e.length)
    stages = forms.within((), (clock.set_up, clock.stages))
    return clock.phases, clock.sides, stages, bool(ruleset.scenarios), limited, sorted(resets)


def _duties(forms: Digests) -> object:
    """The actions that the clock waits for."""
    return sorted(
        (forms.alias(each.name), forms.terms(each), forms.cases(each.parameters, each.duties))
        for each in forms.ruleset.actions
        if each.duties
    )
