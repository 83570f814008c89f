"""Turns what one ruleset has drawn, or one of its examples, into a situation that both can be given."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from attrs import evolve, frozen

from ruledsl.analysis.diff.sides import OMITTED, Foreign, Side, Situation
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.testing.strategies import Drawer, NoSuchPiece


@frozen
class Lender:
    """Reads the steps of `side`. `drawer` makes up whatever else the `other` needs."""

    side: Side
    other: Side
    drawer: Drawer

    def situation(self, steps: Sequence[ck.Step]) -> Situation:
        """Raises `Foreign` if the other ruleset lacks one of the actions."""
        places = (step for step in steps if isinstance(step, ck.Place))
        self.drawer.pieces.update((step.piece, kind.name) for step in places if (kind := self.other.kind(step.kind)))
        extras: list[ck.Place] = []
        found = [self._step(step, extras) for step in steps]
        added = [self._completed(step, extras) for step in extras]  # `extras` may grow on the way
        at = len(list(takewhile(lambda step: isinstance(step, ck.Place), found)))
        return (*found[:at], *added, *found[at:])

    def _step(self, step: ck.Step, extras: list[ck.Place]) -> ck.Step:
        side = self.side
        match step:
            case ck.Place():
                settings = tuple((each, side.shared(each.type, value.value)) for each, value in step.settings)
                return self._completed(evolve(step, settings=settings), extras)
            case ck.Edit():
                return evolve(step, value=side.shared(step.attribute.type, step.value.value))
            case ck.Suppose():
                given = step.arguments and tuple(side.shared(each.type, each.value) for each in step.arguments)
                answer = side.shared(side.ruleset.facts[step.fact].type, step.answer.value)
                return ck.Suppose(side.name(step.fact), given, answer)
            case ck.Do():
                return evolve(step, action=side.name(step.action), arguments=self._arguments(step, extras))
        return step

    def _completed(self, step: ck.Place, extras: list[ck.Place]) -> ck.Place:
        more = ((each, self._drawn(each.type, extras)) for each in self.other.lacks(step))
        return evolve(step, settings=(*step.settings, *more))

    def _arguments(self, step: ck.Do, extras: list[ck.Place]) -> tuple[ex.Constant, ...]:
        """An argument that was left to its default stays so, if the other ruleset has another."""
        side, other, action = self.side, self.other, self.side.name(step.action)
        if action not in other.actions:
            raise Foreign
        own = list(zip(side.slots[action], side.actions[action].parameters, step.arguments, strict=True))
        given = {place: side.shared(each.type, value.value) for place, each, value in own}
        omitted = {place for place, each, value in own if value is each.default}
        for place, each in zip(other.slots[action], other.actions[action].parameters, strict=True):
            default = each.default and other.shared(each.type, each.default.value)
            if place not in given:
                given[place] = default or self._drawn(each.type, extras)
            elif place in omitted and default and default.value != given[place].value:
                given[place] = OMITTED
        return tuple(given[place] for place in sorted(given))

    def _drawn(self, type: ty.Type, extras: list[ck.Place]) -> ex.Constant:
        if isinstance(type, ty.Piece) and not self.drawer.ids(type):
            kinds = self.other.ruleset.kinds.concrete(type.kinds)
            if not (kind := next((each for each in kinds if each.name not in self.side.ruleset.kinds.by_name), None)):
                raise NoSuchPiece
            extras.append(ck.Place(f"{kind.name} #0", kind.name, ()))
            self.drawer.pieces[extras[-1].piece] = kind.name
        return self.other.shared(type, self.drawer.value(type))
