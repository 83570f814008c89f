"""Hypothesis strategies for a host's own tests: the positions and moves from which `ruledsl test` makes its games."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from hypothesis import reject
from hypothesis.strategies import DrawFn, SearchStrategy, composite, integers, sampled_from

from ruledsl.api import Rules
from ruledsl.diagnostics import suggestion
from ruledsl.testing.focus import Focus, focus_on
from ruledsl.testing.moves import Mover, Tally
from ruledsl.testing.positions import draw_position, position_of
from ruledsl.testing.referee import Referee
from ruledsl.testing.strategies import Drawer, NoSuchPiece, hypothesis_source

__all__ = ["positions", "requests"]

_TRIES = 4  # for a request that is allowed


def positions(rules: Rules, *, action: str | None = None) -> SearchStrategy[dict[str, Any]]:
    """Legal positions, for `Game.from_dict`. Each is made around one action, at the boundary values of its rules."""
    harness, focuses = rules._compiled.harness, _focuses(rules, action)

    @composite
    def positions(draw: DrawFn) -> dict[str, Any]:
        drawer = Drawer(hypothesis_source(draw), harness.ruleset, draw(sampled_from(focuses)))
        drawer.choose_setting()
        if not (position := draw_position(harness, drawer)):
            reject()
        return dict(position.game(position.settings, draw(integers(0, 9999))).to_dict())

    return positions()


def requests(rules: Rules, state: Mapping[str, Any], *, action: str | None = None) -> SearchStrategy[dict[str, Any]]:
    """Requests for `game.resolve` in the saved game `state`. Each has every answer that it needs."""
    harness, focuses, saved = rules._compiled.harness, _focuses(rules, action), json.dumps(state)
    ruleset, kinds = harness.ruleset, [each.kind for each in rules.load().Game.from_dict(state).pieces.values()]
    is_unseeded = (state.get("dice") or {}).get("seed") is None
    possible = [focus for focus in focuses if focus.can_fill_arguments(ruleset, kinds)]

    @composite
    def requests(draw: DrawFn) -> dict[str, Any]:
        if not possible:
            reject()
        game = harness.module._TestGame.from_dict(json.loads(saved))
        drawer = Drawer(hypothesis_source(draw), ruleset, draw(sampled_from(possible)))
        position_of(harness, drawer, game).remember_places()
        mover = Mover(Referee(harness, game), drawer, Tally())
        for _ in range(1 if drawer.one_in(5) else _TRIES):
            try:
                request, is_refused = mover.complete_request(drawer.focus.action, mover.drawn(drawer.focus.action))
            except NoSuchPiece:
                reject()
            if not is_refused:
                break
            drawer.focus = draw(sampled_from(possible))
        # A state with no seed gets other dice whenever it is loaded, and those could ask for other answers.
        return request | ({"dice": list(faces)} if is_unseeded and (faces := game.last_faces()) else {})

    return requests()


def _focuses(rules: Rules, action: str | None) -> list[Focus]:
    ruleset = rules._compiled.ruleset
    names = [each.name for each in ruleset.actions]
    if action is not None and action not in names:
        raise ValueError(f"There is no action {action!r}. {suggestion(action, names, f'The actions are {names}.')}")
    return [focus_on(ruleset, each) for each in ruleset.actions if action in (None, each.name)]
