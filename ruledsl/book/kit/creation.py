"""Works out how many pieces the rules can create in one game.

when turn starts: repeat 2 times -> create mine        in a scenario of 6 turns is 12 mines
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from attrs import Factory, define

from ruledsl.book.pictures.maps.features import is_side
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS
from ruledsl.model.ruleset import Event, Limit, Ruleset
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import children, find


@define
class Creation:
    """Every count is an upper bound, and is infinite where the rules give none. `present` has the kind of each piece
    that the scenario lists."""

    ruleset: Ruleset
    scenario: Scenario | None
    present: Sequence[str]
    _times: dict[str, float] = Factory(dict)

    def created(self) -> Iterator[tuple[st.Create, float]]:
        """Each step that creates a piece, with how many it can give any one side."""
        for event in self.ruleset.events.values():
            for step, times in self._steps(self._bodies(event), 1):
                if isinstance(step, st.Create):
                    yield step, times * self._raised(event)
        for track in self.ruleset.tracks.values():
            for step, times in self._steps(track.steps, self._many(ty.Piece((track.kind,)))):
                if isinstance(step, st.Create):
                    yield step, times

    def _bodies(self, event: Event) -> tuple[object, ...]:
        """Without reinforcements, and without the rules of other scenarios."""
        own, rules = self.scenario and self.scenario.title, self.ruleset.rules

        def applies(case: cs.Case) -> bool:
            return (
                rules[case.rule].scenario in (None, own) if case.rule in rules else not self.ruleset.scenario(case.rule)
            )

        return event.body, *(each.outcome for each in event.reactions if applies(each))

    def _steps(self, node: object, times: float) -> Iterator[tuple[st.Create | st.Raise | st.Offer, float]]:
        if isinstance(node, st.Create | st.Raise | st.Offer):
            yield node, times
            return
        if isinstance(node, st.Repeat):
            count = node.times.value if isinstance(node.times, ex.Constant) else None
            times *= max(count, 1) if isinstance(count, int) else math.inf
        elif isinstance(node, st.ForEach) and not _is_one_each(node):
            times *= self._many(node.query.variable.type)
        for child in children(node):
            yield from self._steps(child, times)

    def _many(self, type: ty.Type) -> float:
        """How many values it has, and at least 1."""
        ruleset, type = self.ruleset, ty.single(type)
        if isinstance(type, ty.Enumeration):
            return len(type.members)
        if isinstance(type, ty.Space) and ruleset.board:
            return len(ruleset.board.labels)
        if not (isinstance(type, ty.Piece) and self.scenario):
            return math.inf
        made = find([self._bodies(each) for each in ruleset.events.values()], st.Create)
        if any(ruleset.kinds.is_a(each.kind, type.kinds) for each in made):
            return math.inf
        return max(sum(ruleset.kinds.is_a(each, type.kinds) for each in self.present), 1)

    def _raised(self, event: Event) -> float:
        if event.name not in self._times:
            self._times[event.name] = math.inf  # if it leads back to itself
            self._times[event.name] = self._unprompted(event) + sum(self._prompted(event))
        return self._times[event.name]

    def _prompted(self, event: Event) -> Iterator[float]:
        def is_raise(step: object) -> bool:
            return isinstance(step, st.Raise) and step.event == event.name

        if any(map(is_raise, find([*self.ruleset.tracks.values()], st.Raise))):
            yield math.inf
        for other in self.ruleset.events.values():
            yield from (n * self._raised(other) for step, n in self._steps(self._bodies(other), 1) if is_raise(step))

    def _unprompted(self, event: Event) -> float:
        if event.is_action:
            return min(map(self._allowed, event.limits), default=math.inf)
        if event.name in (GAME_STARTS, GAME_ENDS):
            return 1
        if event.is_moment:
            return self._periods(event.name.rpartition(" ")[0])
        return math.inf if event.is_way or event.advances else 0

    def _allowed(self, limit: Limit) -> float:
        holders = self._many(limit.holder.type) if limit.holder else 1
        return limit.times * holders * (self._periods(limit.period) if limit.period else 1)

    def _periods(self, name: str) -> float:
        """How many there are in a game. Only a stage with no repetition round it is counted."""
        clock, turns = self.ruleset.clock, (self.scenario and self.scenario.length) or math.inf
        if name == "turn":
            return turns
        paths = [
            path for path in clock.paths if path[-1].name == name or (name not in clock.names and not path[-1].parts)
        ]
        goes = {"each side": len(clock.sides), "alternate": math.inf, "repeat": math.inf}
        return turns * max(sum(math.prod(goes.get(each.manner or "", 1) for each in path) for path in paths), 1)


def _is_one_each(loop: st.ForEach) -> bool:
    """Whether it goes through the sides, and only creates pieces for the side in hand."""
    side, made = loop.query.variable, find(loop.body, st.Create)
    return is_side(side.type) and not find(loop.body, st.Raise) and all(side in dict(e.settings).values() for e in made)
