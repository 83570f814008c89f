"""Proves that play cannot get out of a position, by trying every move, die and answer from there.

Positions that differ only in how long the game has gone on count as one, so a game that goes round and round has few.
The search gives up where it cannot list all that may happen, or when it has made too many trials.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from attrs import define, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import fold, number_of
from ruledsl.model.ruleset import END_PHASE, END_TURN, Event, Ruleset
from ruledsl.model.walk import walk
from ruledsl.testing.focus import needed_kinds
from ruledsl.testing.harness import Game, Harness, kinds_in
from ruledsl.testing.runs import Plain
from ruledsl.variants.equivalence import CLOCK_ACTIONS

_NEAR = 100  # goes. The end of a limit or a change that is further off is that of a stage which repeats.


class _GiveUp(Exception):
    pass


@frozen
class Trap:
    """`trials` is how many the proof took."""

    has_moves: bool
    moves_clock: bool
    trials: int


def clock_action(ruleset: Ruleset) -> str:
    return END_PHASE if END_PHASE in ruleset.events else END_TURN


def trap_at(harness: Harness, game: Game, most: int) -> Trap | None:
    """None unless `most` trials show that there is no way out. In a scenario with no length, the only way out is the
    end of the game. Elsewhere the end of the turn is one too."""
    scenario = harness.ruleset.scenario(game.to_dict().get("scenario"))
    search = _Search(harness, most, is_seated=bool(scenario), crosses_turns=bool(scenario and not scenario.length))
    try:
        return search.run(game)
    except (_GiveUp, harness.module.RuleError):
        return None


@define
class _Search:
    harness: Harness
    most: int
    is_seated: bool
    crosses_turns: bool
    trials: int = 0

    def run(self, start: Game) -> Trap | None:
        horizon = _last_special_turn(self.harness.ruleset) if self.crosses_turns else None
        seen, pending = {self._key(start, horizon)}, [start.copy()]
        has_moves = moves_clock = False
        while pending and not start.over:
            for game in self._after_each_move(pending.pop()):
                if game.over or (game.turn != start.turn and not self.crosses_turns):
                    return None
                has_moves, moves_clock = True, moves_clock or game._state["tick"] != start._state["tick"]
                if (key := self._key(game, horizon)) not in seen:
                    seen.add(key)
                    pending.append(game.copy())
        return None if start.over else Trap(has_moves, moves_clock, self.trials)

    def _after_each_move(self, game: Game) -> Iterator[Game]:
        """Yields the game itself, and then takes the move back."""
        for move in self._moves(game):
            requests: list[Plain] = [{**move, "dice": [], "answers": []}]
            while requests:
                self.trials += 1
                if self.trials > self.most:
                    raise _GiveUp
                result = game.resolve(request := requests.pop())
                if result["status"] == "done":
                    yield game
                    game.undo()
                elif question := result.get("question"):
                    if question["options"] is None:
                        raise _GiveUp
                    key = "dice" if question["kind"] == "dice" else "answers"
                    requests += [{**request, key: [*request[key], each]} for each in question["options"]]

    def _moves(self, game: Game) -> Iterator[Plain]:
        """The clock comes first, since it is the usual way out."""
        ruleset = self.harness.ruleset
        yield {"action": clock_action(ruleset)}
        if self.is_seated:
            yield from _offered(game)
            return
        for action in (each for each in ruleset.actions if each.name not in CLOCK_ACTIONS):
            listed = game.resolve({"call": "legal", "action": action.name})["value"]
            has_route = any(each.among for each in action.parameters)  # only the cheapest are listed
            is_finite = all(ty.is_finite(ty.present(each.type)) for each in action.parameters)
            if (listed and has_route) or (not is_finite and _may_be_possible(ruleset, action, game)):
                raise _GiveUp
            yield from (each["request"] for each in listed)

    def _key(self, game: Game, horizon: int | None) -> str:
        saved, clock = game.to_dict(), self.harness.ruleset.clock
        now = saved.pop("clock")
        goes = now.get("goes", ())

        def relative(data: Any) -> Any:
            if isinstance(data, list):
                return list(map(relative, data))
            if not isinstance(data, dict):
                return data
            if "turn" not in data:
                return {name: relative(each) for name, each in data.items()}
            if (turns := data["turn"] - now["turn"]) < 0:
                return "an earlier turn"
            pairs = zip(data.get("goes", ()), goes, strict=False)
            ahead = [go - own if not turns and abs(go - own) < _NEAR else [go] for go, own in pairs]
            return {**data, "turn": turns, "goes": [*ahead, *data.get("goes", ())[len(goes) :]]}

        moment = dict(now, turn=min(now["turn"], horizon + 1) if horizon is not None else now["turn"])
        if not clock.counts_passes:  # or else it matters how many goes there have been
            moment["goes"] = [go % (len(clock.sides) or 1) for go in goes]
        timed = {part: relative(saved[part]) for part in ("limits", "timers", "sequence") if part in saved}
        return json.dumps(saved | timed | {"clock": moment, "dice": None})


def _offered(game: Game) -> list[Plain]:
    """The actions that seats offer. One that is built in several decisions has too many forms to try."""
    menus = [game._menu(player) for player in game._waiting()]
    decisions = [menu.decision(item) for menu in menus for item in menu.items if item[1] != END_PHASE]
    if any(each.step != "action" for each in decisions):
        raise _GiveUp
    return [{"action": each.action, "args": each.args} for each in decisions]


def _may_be_possible(ruleset: Ruleset, action: Event, game: Game) -> bool:
    kinds = kinds_in(game).values()
    has_pieces = all(any(ruleset.kinds.is_a(kind, group) for kind in kinds) for group in needed_kinds(action))
    return has_pieces and (not action.during or game._phase() in action.during)


def _last_special_turn(ruleset: Ruleset) -> int | None:
    """The turn after which the rules treat all alike. None if they do more with its number than compare it."""

    def is_turn(node: object) -> bool:
        return isinstance(node, ex.Apply) and node.function == "turn number"

    declared = (ruleset.events, ruleset.values, ruleset.tables, ruleset.facts, ruleset.tracks, ruleset.rules)
    nodes = list(walk([ruleset.clock.set_up, ruleset.clock.turn, *(list(each.values()) for each in declared)]))
    pairs = ((each.left, each.right) for each in nodes if isinstance(each, ex.Compare))
    others = (other for pair in pairs for one, other in (pair, pair[::-1]) if is_turn(one))
    numbers = [number for each in others if (number := number_of(fold(each, ruleset.values))) is not None]
    return int(max([1, *numbers])) if len(numbers) == sum(map(is_turn, nodes)) else None
