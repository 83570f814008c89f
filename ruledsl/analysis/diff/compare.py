"""Compares two rulesets.

pair what was renamed ─┬→ compare the entries of the two books
                       ├→ prove that the same is hidden, or else search for a position that is seen otherwise
                       ├→ for each example that rolls dice: count its odds under both
                       └→ for each action: prove it the same, or else search → shrink → confirm and tell
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import islice, zip_longest
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.aims import aim_at
from ruledsl.analysis.diff.arguments import argument_changes
from ruledsl.analysis.diff.boards import names_in
from ruledsl.analysis.diff.findings import Comparison, Play, Views
from ruledsl.analysis.diff.odds import gambles
from ruledsl.analysis.diff.pieces import piece_changes
from ruledsl.analysis.diff.proof import conduct, unused_changes
from ruledsl.analysis.diff.respelling import respelled
from ruledsl.analysis.diff.search import Search, is_about
from ruledsl.analysis.diff.secrets import search_views
from ruledsl.analysis.diff.shrinking import shrink, size
from ruledsl.analysis.diff.sides import Side, sides
from ruledsl.analysis.diff.telling import witness
from ruledsl.analysis.diff.trials import Symptom, Trial
from ruledsl.book.revisions import revisions
from ruledsl.english import counted
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.words import capitalised
from ruledsl.variants.renames import Pairing, pair

_MOST_SHRUNK = 10  # for each action
_MOST_OF_A_CAUSE = 3
_MOST_TOLD = 5


def compare(
    old: Ruleset, new: Ruleset, tries: int, seed: int = 0, progress: Callable[[str], None] | None = None
) -> Comparison:
    """`tries` is how many situations to draw for each action that is not proved the same."""
    pairing = pair(old, new)
    found, both = without_playing(pairing), sides(pairing)
    plays = list(found.plays)
    for at, play in enumerate(plays):
        if play.verdict == "searched":
            name = play.action
            search = Search(both, name, aim_at(both, name, pairing.changed), Random(f"{seed} {name}"))
            search.run(tries, partial(_report, progress, name))
            plays[at] = _searched(search, pairing)
    if found.views.verdict == "searched":
        views = search_views(both, tries, Random(seed), partial(_report, progress, "what is seen"))
        found = evolve(found, views=views)
    is_same = found.verdict == "proved" or found.unused
    return found if is_same else evolve(found, plays=tuple(plays), gambles=gambles(both, progress))


def without_playing(pairing: Pairing) -> Comparison:
    """All that can be told from the two models. What is still to be searched has that verdict.

    That one attribute is another's new name is too bold a guess, unless it leaves nothing else to explain.
    """
    if guess := respelled(pairing.old, pairing.new):
        other = pair(guess[0], pairing.new)
        if (found := _proved(other)).verdict == "proved":
            return evolve(found, revisions=revisions(evolve(pairing, renamed={**other.renamed, **guess[1]})))
    return evolve(_proved(pairing), revisions=revisions(pairing))


def _proved(pairing: Pairing) -> Comparison:
    forms, both, plays = pairing.forms(deep=True), sides(pairing), []
    before, after = (side.actions for side in both)
    for name, action in (after | before).items():
        if name not in before or name not in after:
            plays.append(Play(name, name, "added" if name in after else "removed"))
        else:
            is_same = conduct(forms[0], action) == conduct(forms[1], after[name])
            is_same = is_same and both[0].disclosures.get(name) == both[1].disclosures.get(name)
            plays.append(Play(name, action.name, "proved" if is_same else "searched"))
    views = Views("proved" if forms[0].secrecy == forms[1].secrecy else "searched")
    changes = piece_changes(*both), argument_changes(pairing, *both)
    found = Comparison(pairing.old.title, pairing.new.title, (), *changes, tuple(plays), views)
    return evolve(found, unused=tuple(unused_changes(*forms))) if found.verdict == "proved" else found


def _report(progress: Callable[[str], None] | None, action: str, tried: int) -> None:
    if progress:
        progress(f"{action}, {counted(tried, 'situation')}")


def _searched(search: Search, pairing: Pairing) -> Play:
    both, action = search.both, search.action

    def shows(symptom: Symptom, trial: Trial) -> bool:
        return symptom in trial.symptoms and is_about(action, trial)

    by_cause: dict[object, list[tuple[Symptom, Trial]]] = {}
    for symptom, trial in sorted(search.found.items(), key=lambda each: size(both, each[1])):
        by_cause.setdefault(_cause(both, pairing, trial), []).append((symptom, trial))
    # Each cause gets its first turn before any gets a second.
    turns = islice(zip_longest(*by_cause.values()), _MOST_OF_A_CAUSE)
    chosen = [each for turn in turns for each in turn if each][:_MOST_SHRUNK]
    shrunk = [shrink(both, trial, partial(shows, symptom)) for symptom, trial in chosen]
    distinct = _distinct(both, pairing, sorted(shrunk, key=partial(size, both)))
    told = distinct[:_MOST_TOLD]
    titles = [f"{capitalised(action)}{f', case {at}' if told[1:] else ''}" for at in range(1, len(told) + 1)]
    return Play(
        action,
        both[0].actions[action].name,
        "differs" if told else "searched" if search.tried else "incomparable",
        len(search.tried),
        tuple(
            witness(both, trial, title, search.aim.foci[0].attributes)
            for trial, title in zip(told, titles, strict=True)
        ),
        has_more=len(distinct) > len(told),
    )


def _distinct(both: tuple[Side, Side], pairing: Pairing, trials: list[Trial]) -> list[Trial]:
    """The smallest for each cause. One more piece is worth it, if it shows more of what those rules alone do."""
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
    # One that only brings several others together shows nothing new.
    return [
        trial
        for (_, _, rules), trial in kept.items()
        if not rules or rules != frozenset().union(*(each for each in causes if each < rules))
    ]


def _cause(both: tuple[Side, Side], pairing: Pairing, trial: Trial) -> tuple[str, str, frozenset[str]]:
    """The statuses, and the rules that refuse, or else the changed ones that took a step in only one outcome."""
    before, after = trial.outcomes[-1]
    if trial.sights:
        return "view", before.status, frozenset()
    refusing = {rule for each in trial.symptoms if each.sort == "status" for rule in each.rules}
    acting = {
        side.name(name)
        for side, own, other in ((both[0], before, after), (both[1], after, before))
        for step in own.result["steps"]
        if step not in other.result["steps"]
        for name in names_in(step)
    }
    return before.status, after.status, frozenset(refusing or acting & pairing.changed)
