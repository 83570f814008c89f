"""Converts steps from one ruleset, generated or from an example, into a situation that both can play."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import assert_never

from attrs import evolve, frozen

from ruledsl.analysis.diff.sides import OMITTED, Side, Situation, Unrepresentable
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.strategies import Drawer, NoSuchPiece


@frozen
class SituationBuilder:
    """Converts the steps of `side`. `drawer` generates any further values that `other` needs."""

    side: Side
    other: Side
    drawer: Drawer

    def situation(self, steps: Sequence[ck.Step]) -> Situation:
        """Raises `Unrepresentable` if the other ruleset lacks one of the actions."""
        places = (step for step in steps if isinstance(step, ck.Place))
        self.drawer.pieces.update(self.other.standing(tuple(steps[:1])))
        self.drawer.pieces.update((step.piece, kind.name) for step in places if (kind := self.other.kind(step.kind)))
        extras: list[ck.Place] = []
        found = [self._step(step, extras) for step in steps]
        added = [self._completed(step, extras) for step in extras]  # `extras` may grow on the way
        at = len(list(takewhile(lambda step: isinstance(step, ck.Begin | ck.Place), found)))
        return (*found[:at], *added, *found[at:])

    def _step(self, step: ck.Step, extras: list[ck.Place]) -> ck.Step:
        side = self.side
        match step:
            case ck.Place():
                settings = tuple((each, side.shared(each.type, value.value)) for each, value in step.settings)
                return self._completed(evolve(step, settings=settings), extras)
            case ck.Edit() | ck.EditTerrain():
                return evolve(step, value=side.shared(step.attribute.type, step.value.value))
            case ck.Suppose():
                given = step.arguments and tuple(side.shared(each.type, each.value) for each in step.arguments)
                answer = side.shared(side.ruleset.facts[step.fact].type, step.answer.value)
                return ck.Suppose(side.name(step.fact), given, answer)
            case ck.Do():
                return evolve(step, action=side.name(step.action), arguments=self._arguments(step, extras))
            case ck.Begin() | ck.SetClock() | ck.Expect() | ck.ExpectRefusal() | ck.ExpectQuestion():
                return step
        assert_never(step)

    def _completed(self, step: ck.Place, extras: list[ck.Place]) -> ck.Place:
        more = ((each, self._drawn(each.type, extras)) for each in self.other.missing_attributes(step))
        return evolve(step, settings=(*step.settings, *more))

    def _arguments(self, step: ck.Do, extras: list[ck.Place]) -> tuple[ex.Constant, ...]:
        """An omitted argument stays omitted if the other ruleset has a different default."""
        side, other, action = self.side, self.other, self.side.name(step.action)
        if action not in other.actions:
            raise Unrepresentable
        own = list(zip(side.slots[action], side.actions[action].parameters, step.arguments, strict=True))
        given = {slot: side.shared(each.type, value.value) for slot, each, value in own}
        omitted = {slot for slot, each, value in own if value is each.default}
        for slot, each in zip(other.slots[action], other.actions[action].parameters, strict=True):
            default = each.default and other.shared(each.type, each.default.value)
            if slot not in given:
                given[slot] = default or self._drawn(each.type, extras)
            elif slot in omitted and default and default.value != given[slot].value:
                given[slot] = OMITTED
        return tuple(given[slot] for slot in sorted(given))

    def _drawn(self, type: ty.Type, extras: list[ck.Place]) -> ex.Constant:
        if isinstance(type, ty.Piece) and not self.drawer.ids(type):
            kinds = self.other.ruleset.kinds.concrete(type.kinds)
            if not (kind := next((each for each in kinds if each.name not in self.side.ruleset.kinds.by_name), None)):
                raise NoSuchPiece
            extras.append(ck.Place(f"{kind.name} #0", kind.name, ()))
            self.drawer.pieces[extras[-1].piece] = kind.name
        return self.other.shared(type, self.drawer.value(type))
