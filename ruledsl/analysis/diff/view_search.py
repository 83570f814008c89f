"""Searches for a position of which a player is shown more, or less, under the new rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random

from attrs import evolve

from ruledsl.analysis.diff.findings import ViewComparison
from ruledsl.analysis.diff.hotspots import Hotspots
from ruledsl.analysis.diff.maps import map_changes
from ruledsl.analysis.diff.planning import merge_foci
from ruledsl.analysis.diff.shrinking import shrink, size
from ruledsl.analysis.diff.sides import Side, Situation, Unrepresentable
from ruledsl.analysis.diff.situations import SituationBuilder
from ruledsl.analysis.diff.trials import Trial, run_trial
from ruledsl.analysis.diff.witnesses import witness
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Hide
from ruledsl.model.ruleset import Event, Parameter
from ruledsl.model.walk import find
from ruledsl.testing.focus import Focus, focus_on
from ruledsl.testing.positions import draw_position
from ruledsl.testing.strategies import Drawer, NoSuchPiece
from ruledsl.variants.equivalence import secrets

_PATIENCE = 50  # further positions after the first difference, in case one of them is smaller


def search_views(
    pairs: Sequence[tuple[Side, Side]], tries: int, random: Random, report: Callable[[int], None]
) -> ViewComparison:
    """Tries one map after another, until the views differ on one."""
    found = ViewComparison("searched")
    for both in pairs:
        if found.verdict == "searched":
            own = _search_map(both, tries, random, report)
            found = evolve(own, situations=found.situations + own.situations)
    return found


def _search_map(both: tuple[Side, Side], tries: int, random: Random, report: Callable[[int], None]) -> ViewComparison:
    own = [_focus(side) for side in both]
    foci = [merge_foci(both[at], own[at], both[1 - at], own[1 - at]) for at in range(2)]
    tried, found, waited = set[Situation](), list[Trial](), 0
    for count, situation in enumerate(_positions(both, foci, tries, random)):
        if count % 50 == 0:
            report(len(tried))
        if situation not in tried and (trial := run_trial(both, situation)):
            tried.add(situation)
            found += [trial] * bool(trial.view_diffs)
        waited += bool(found)
        if waited > _PATIENCE:
            break
    if not found:
        return ViewComparison("searched", len(tried))
    smallest = shrink(both, min(found, key=lambda each: size(both, each)), lambda each: bool(each.view_diffs))
    return ViewComparison("differs", len(tried), (witness(both, smallest, "What is seen", foci[0].attributes),))


def _focus(side: Side) -> Focus:
    """The focus of a dummy action that has the `hide` lines as its bans."""
    cases = tuple(secrets(side.ruleset))
    pieces = {each.piece.type: None for each in find(cases, Hide)}
    players = [each.viewers.variable.type for each in find(cases, Hide)]
    given = tuple(Parameter(ex.Variable(type, "")) for type in players[:1] if isinstance(type, ty.Piece))
    focus = focus_on(side.ruleset, Event("", given, bans=cases))
    groups = [kinds for type in pieces if side.ruleset.kinds.concrete(kinds := ty.kinds_in(type))]
    terrain = {name for each in find(cases, Hide) if isinstance(each.piece.type, ty.Site) for name in each.attributes}
    return evolve(focus, groups=tuple(dict.fromkeys((*groups, *focus.groups))), attributes=focus.attributes | terrain)


def _positions(both: tuple[Side, Side], foci: list[Focus], budget: int, random: Random) -> Iterator[Situation]:
    """The positions of the examples, and then generated ones."""

    def drawer(at: int) -> Drawer:
        return both[at].drawer(random, foci[at])

    hotspots = Hotspots.of(both, list(map_changes(both)), foci)
    for count in range(2 + budget):
        at = count % 2
        if count < 2:
            positions = [each.position(drawer(at)) for example in both[at].examples for each in example.snapshots]
        else:
            hotspots.gather(both[at], own := drawer(at))
            positions = [position] if (position := draw_position(both[at].harness, own)) else []
        for position in positions:
            with suppress(NoSuchPiece, Unrepresentable):
                yield SituationBuilder(both[at], both[1 - at], drawer(1 - at)).situation(position.steps())
