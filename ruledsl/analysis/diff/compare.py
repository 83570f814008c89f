"""Compares two rulesets.

pair what was renamed ─┬→ compare the entries of the two books, and the maps
                       ├→ prove that the same is hidden, or else search for a position whose views differ
                       ├→ start each scenario under both, and weigh each army list
                       ├→ for each example that rolls dice: compute its odds under both
                       └→ for each action: prove it equivalent, or else search → shrink → confirm and describe

Proofs and searches are made on each map that both rulesets have.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, zip_longest
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.arguments import argument_changes
from ruledsl.analysis.diff.findings import ActionComparison, Comparison, Verdict, ViewComparison
from ruledsl.analysis.diff.forces import force_changes
from ruledsl.analysis.diff.maps import map_sentences, without_contents
from ruledsl.analysis.diff.odds import compare_odds
from ruledsl.analysis.diff.pieces import piece_changes
from ruledsl.analysis.diff.planning import plan_search
from ruledsl.analysis.diff.proof import Proof, unused_changes
from ruledsl.analysis.diff.runner import names_in
from ruledsl.analysis.diff.scenarios import lists_allowed, scenario_changes
from ruledsl.analysis.diff.search import ActionSearch, is_about
from ruledsl.analysis.diff.sequences import sequence_changes
from ruledsl.analysis.diff.shrinking import shrink, size
from ruledsl.analysis.diff.sides import Side, sides
from ruledsl.analysis.diff.starts import compare_starts
from ruledsl.analysis.diff.trials import Symptom, Trial
from ruledsl.analysis.diff.view_search import search_views
from ruledsl.analysis.diff.vocabulary import rename_vocabulary
from ruledsl.analysis.diff.witnesses import witness
from ruledsl.book.revisions import Revision, revisions
from ruledsl.english import counted
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.words import capitalised
from ruledsl.variants.renames import Pairing, pair

_MAX_SHRUNK = 10  # for each action
_MAX_PER_CAUSE = 3
_MAX_REPORTED = 5


def compare(
    old: Ruleset, new: Ruleset, tries: int, seed: int = 0, progress: Callable[[str], None] | None = None
) -> Comparison:
    """`tries` is how many situations to generate for each action, on each map where it is not proved equivalent."""
    pairing = pair(old, new)
    found, proofs = compare_statically(pairing), [Proof(pairing, both) for both in sides(pairing)]
    if found.verdict == "proved":
        return found
    if old.army_lists and new.army_lists and (allowed := lists_allowed(*proofs[0].both)):
        found = evolve(found, scenarios=(*found.scenarios, *allowed), unused=())
    if found.unused:
        return found
    found = evolve(found, starts=tuple(each for proof in proofs for each in compare_starts(proof, Random(seed))))
    actions = [
        _search_action(each, proofs, tries, seed, progress) if each.verdict == "searched" else each
        for each in found.actions
    ]
    if found.views.verdict == "searched":
        unproved = [each.both for each in proofs if not each.covers_views]
        views = search_views(unproved, tries, Random(seed), partial(_report_progress, progress, "what is seen"))
        found = evolve(found, views=views)
    odds = tuple(each for proof in proofs for each in compare_odds(proof.both, progress))
    return evolve(found, actions=tuple(actions), odds=odds)


def compare_statically(pairing: Pairing) -> Comparison:
    """Compares the two models without running them. What is left to search has the verdict `searched`.

    A guess that kinds, attributes or members were renamed is accepted only if everything is then proved equivalent.
    """
    if guess := rename_vocabulary(pairing.old, pairing.new):
        other = pair(guess[0], pairing.new)
        if (found := _try_proofs(other)).verdict == "proved":
            return evolve(found, revisions=_revisions(evolve(pairing, renamed={**other.renamed, **guess[1]})))
    return evolve(_try_proofs(pairing), revisions=_revisions(pairing))


def _revisions(pairing: Pairing) -> tuple[Revision, ...]:
    return tuple(map(without_contents, revisions(pairing)))


def _try_proofs(pairing: Pairing) -> Comparison:
    proofs, actions = [Proof(pairing, both) for both in sides(pairing)], []
    both = proofs[0].both
    before, after = (side.actions for side in both)
    for name, action in (after | before).items():
        if name not in before or name not in after:
            actions.append(ActionComparison(name, name, "added" if name in after else "removed"))
        else:
            is_same = all(each.covers(name) for each in proofs)
            actions.append(ActionComparison(name, action.name, "proved" if is_same else "searched"))
    views = ViewComparison("proved" if all(each.covers_views for each in proofs) else "searched")
    pieces = piece_changes(*both) + force_changes(*both, proofs[0].forms)
    pieces += sequence_changes(pairing.old.clock, pairing.new.clock)
    changes = pieces, argument_changes(pairing, *both), map_sentences([each.both for each in proofs])
    found = Comparison(pairing.old.title, pairing.new.title, (), *changes, tuple(actions), views)
    found = evolve(found, scenarios=scenario_changes(*both))
    unused = (name for each in proofs for name in unused_changes(*each.forms))
    return evolve(found, unused=tuple(dict.fromkeys(unused))) if found.verdict == "proved" else found


def _report_progress(progress: Callable[[str], None] | None, action: str, tried: int) -> None:
    if progress:
        progress(f"{action}, {counted(tried, 'situation')}")


def _search_action(
    bare: ActionComparison, proofs: Sequence[Proof], tries: int, seed: int, progress: Callable[[str], None] | None
) -> ActionComparison:
    """Once a difference is known, only a map that has itself changed is searched for another."""
    action, tried, by_map = bare.action, 0, list[list[tuple[ActionSearch, Trial]]]()
    for proof in (each for each in proofs if not each.covers(action)):
        plan = plan_search(proof, action)
        if plan.hotspots.changes or not any(by_map):
            search = ActionSearch(proof.both, action, plan, Random(f"{seed} {action}"))
            search.run(tries, partial(_report_progress, progress, action))
            by_map.append([(search, each) for each in _smallest_trials(search, proof.pairing)])
            tried += len(search.tried)
    distinct = [each for batch in zip_longest(*by_map) for each in batch if each]
    reported = distinct[:_MAX_REPORTED]
    titles = [f"{capitalised(action)}{f', case {at}' if reported[1:] else ''}" for at in range(1, len(reported) + 1)]
    witnesses = tuple(
        witness(search.both, trial, title, search.plan.foci[0].attributes)
        for (search, trial), title in zip(reported, titles, strict=True)
    )
    verdict: Verdict = "differs" if reported else "searched" if tried else "incomparable"
    return evolve(bare, verdict=verdict, situations=tried, witnesses=witnesses, has_more=len(distinct) > len(reported))


def _smallest_trials(search: ActionSearch, pairing: Pairing) -> list[Trial]:
    """One for each cause. Another route, and failing that another cost, is told only if nothing else comes of it."""
    both, action = search.both, search.action
    found = search.found
    for minor in (Symptom("route", "cost"), Symptom("route", "spaces")):
        found = {symptom: trial for symptom, trial in found.items() if symptom != minor} or found

    def shows(symptom: Symptom, trial: Trial) -> bool:
        return symptom in trial.symptoms and is_about(action, trial)

    by_cause: dict[object, list[tuple[Symptom, Trial]]] = {}
    for symptom, trial in sorted(found.items(), key=lambda each: size(both, each[1])):
        by_cause.setdefault(_cause(both, pairing, trial), []).append((symptom, trial))
    # Round robin: one trial of every cause comes before a second of any.
    rounds = islice(zip_longest(*by_cause.values()), _MAX_PER_CAUSE)
    chosen = [each for batch in rounds for each in batch if each][:_MAX_SHRUNK]
    shrunk = [shrink(both, trial, partial(shows, symptom)) for symptom, trial in chosen]
    return _distinct(both, pairing, sorted(shrunk, key=partial(size, both)))


def _distinct(both: tuple[Side, Side], pairing: Pairing, trials: list[Trial]) -> list[Trial]:
    """The smallest trial for each cause. One more piece is allowed if that shows more symptoms of the cause."""
    caused = [(_cause(both, pairing, trial), trial) for trial in trials]
    kept: dict[tuple[str, str, frozenset[str]], Trial] = {}
    for cause, trial in caused:
        first = kept.setdefault(cause, trial)
        ours, theirs = ({each.rules for each in one.symptoms} for one in (trial, first))
        is_near = size(both, trial)[:3] <= (*size(both, first)[:2], size(both, first)[2] + 1)
        elsewhere = {each for other, one in caused if other[2] < cause[2] for each in one.symptoms}
        more = set(trial.symptoms) - set(first.symptoms) - elsewhere
        if is_near and more and set(trial.symptoms) > set(first.symptoms) and ours == theirs:
            kept[cause] = trial
    causes = {rules for _, _, rules in kept}
    # A cause that is just the union of smaller ones adds nothing.
    return [
        trial
        for (_, _, rules), trial in kept.items()
        if not rules or rules != frozenset().union(*(each for each in causes if each < rules))
    ]


def _cause(both: tuple[Side, Side], pairing: Pairing, trial: Trial) -> tuple[str, str, frozenset[str]]:
    """The two statuses, with the rules that refuse, or else the changed rules that took a step in only one outcome."""
    before, after = trial.outcomes[-1]
    if trial.view_diffs:
        return "view", before.status, frozenset()
    refusing = {rule for each in trial.symptoms if each.category == "status" for rule in each.rules}
    acting = {
        side.name(name)
        for side, own, other in ((both[0], before, after), (both[1], after, before))
        for step in own.result["steps"]
        if step not in other.result["steps"]
        for name in names_in(step)
    }
    return before.status, after.status, frozenset(refusing or acting & pairing.changed)
