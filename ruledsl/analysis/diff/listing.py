"""Chooses spaces, edges and routes worth trying, from the moves that `legal` lists under each ruleset.

One listing weighs every route from a position, so it finds the few that a change to one space makes a difference to.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from attrs import evolve

from ruledsl.analysis.diff.runner import Runner
from ruledsl.analysis.diff.sides import Side, Situation, Unrepresentable
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.harness import datum
from ruledsl.testing.strategies import route_through

_MAX_TRIED = 2  # of the moves that are listed differently

_Arguments = tuple[ex.Datum, ...]
_Listing = dict[_Arguments, Any]  # each move's route, or else its space or edge


def place_slot(both: tuple[Side, Side], action: str) -> int | None:
    """The index of the action's one space, edge or route. None if its moves would be too many to list, if the two
    rulesets take other arguments, or on a bare board, where no space is more worth trying than another."""
    is_bare = not any(each.ruleset.terrain or each.ruleset.maps or each.ruleset.ways for each in both)
    before, after = ([ty.present(each.type) for each in side.actions[action].parameters] for side in both)
    if is_bare or both[0].slots[action] != both[1].slots[action] or [*map(type, before)] != [*map(type, after)]:
        return None
    large = [at for at, each in enumerate(after) if not _has_few_values(each)]
    return large[0] if len(large) == 1 and isinstance(after[large[0]], ty.Site | ty.Route) else None


def _has_few_values(type: ty.Type) -> bool:
    return bool(type.facings) if isinstance(type, ty.Number) else isinstance(type, ty.Piece | ty.Enumeration | ty.YesNo)


def other_moves(
    both: tuple[Side, Side], opening: Situation, slot: int, site: str | None, random: Random
) -> Iterator[Situation]:
    """The opening with other arguments: some that are listed differently, and a route through `site`."""
    before, after = (_listing(side, opening, slot) for side in both)
    # A move that only one ruleset allows says more than one that is taken by another route.
    pool = next(filter(None, _differing(before, after)), [])
    chosen = random.sample(pool, min(len(pool), _MAX_TRIED))
    if site and (passing := list(_through(before | after, slot, site))):
        chosen.append(random.choice(passing))
    return (_with_arguments(both, opening, each) for each in chosen)


def shortest_moves(both: tuple[Side, Side], opening: Situation, slot: int) -> Iterator[Situation]:
    """The opening with the shortest of the routes that are listed differently."""
    before, after = (_listing(side, opening, slot) for side in both)
    moves = before | after
    for pool in _differing(before, after):
        for arguments in sorted(pool, key=lambda key: len(moves[key].spaces))[:_MAX_TRIED]:
            yield _with_arguments(both, opening, arguments)


def _differing(before: _Listing, after: _Listing) -> tuple[list[_Arguments], list[_Arguments]]:
    """The moves that only one listing has, and those for which they have other routes."""
    unshared = [key for key in before | after if key not in before or key not in after]
    return unshared, [key for key in before if key in after and _course(before[key]) != _course(after[key])]


def _with_arguments(both: tuple[Side, Side], opening: Situation, arguments: _Arguments) -> Situation:
    *setup, step = opening
    assert isinstance(step, ck.Do)
    types = [each.type for each in both[1].actions[step.action].parameters]
    return (*setup, evolve(step, arguments=tuple(map(ex.Constant, types, arguments))))


def _listing(side: Side, opening: Situation, slot: int) -> _Listing:
    """Empty if the ruleset does not allow the position, or fails in it."""
    step, module = opening[-1], side.harness.module
    assert isinstance(step, ck.Do)
    action = side.actions[step.action]
    try:
        game = Runner.set_up(side, opening, None).game
        actor = game.pieces.get(step.arguments[0].value) if isinstance(action.parameters[0].type, ty.Piece) else None
        given = [[*each.arguments.values()] for each in game.legal(actor, action=action.name)]
    except (Unrepresentable, module.InputError, module.RuleError):
        return {}
    return {tuple(map(datum, each)): each[slot] for each in given}


def _course(listed: Any) -> object:
    return (listed.cost, listed.spaces) if hasattr(listed, "spaces") else None


def _through(moves: _Listing, slot: int, site: str) -> Iterator[_Arguments]:
    """The listed routes that enter a space, and those that reach one side of an edge, with the step across it."""
    for arguments, route in moves.items():
        spaces = route.spaces if hasattr(route, "spaces") else []
        if site in spaces:
            yield arguments
        elif spaces and "/" in site and spaces[-1] in (ends := site.split("/")):
            across = route_through([*spaces, ends[ends[0] == spaces[-1]]])
            yield (*arguments[:slot], across, *arguments[slot + 1 :])
