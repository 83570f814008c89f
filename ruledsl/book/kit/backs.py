"""Works out what a state does to the numbers on a counter, so that its back shows none that is untrue."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from attrs import frozen

from ruledsl.book.kit.foresight import Foresight, Known, Token, actors
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.walk import find
from ruledsl.prose.scope import unwrapped

# In the order in which they apply.
_ADJUSTMENTS: dict[str, Callable[[ty.Exact, ty.Exact], ty.Exact]] = {
    "=": lambda _, new: new,
    "+=": operator.add,
    "-=": operator.sub,
    "*=": operator.mul,
    "at least": max,
    "at most": min,
    "up": lambda number, step: -(-number // step) * step,
    "down": lambda number, step: number // step * step,
    "nearest": lambda number, step: (number + Fraction(step, 2)) // step * step,
}


@frozen(slots=False)
class Turned:
    """One piece, lying on its `front` and on its `back`."""

    front: Foresight
    back: Foresight

    def printed(self, attribute: ex.Attribute) -> Known:
        """On the front, where it is unknown if the players write it in."""
        own = self.front.item.values.get(attribute.name)
        return own.value if own else Token.UNKNOWN

    def number(self, attribute: ex.Attribute) -> Known:
        """What it comes to on the back. That is None if the piece then has no use for it, and unknown if the state
        changes it in a way that no one number gives."""
        if self._is_idle(attribute):
            return None
        found = {*self._adjusted(attribute), *self._limited(attribute)}
        return Token.UNKNOWN if len(found) > 1 else found.pop() if found else self.printed(attribute)

    @cached_property
    def _lost(self) -> list[rs.Event]:
        actions = self.front.roles.ruleset.actions
        return [each for each in actions if self.front.can_take(each) and not self.back.can_take(each)]

    def _is_idle(self, attribute: ex.Attribute) -> bool:
        """Whether only actions that the state forbids read it."""
        readers = self.front.roles.readers.get(attribute, ())
        return bool(readers) and all(any(each is action for action in self._lost) for each in readers)

    def _adjusted(self, attribute: ex.Attribute) -> Iterator[Known]:
        """By the values that are worked out from it, such as a strength that is halved."""
        for value in self.front.roles.ruleset.values.values():
            for piece in (each for each in value.parameters if isinstance(ty.present(value.type), ty.Number)):
                if not (value.default and self.front.is_a(piece.type)):
                    continue
                front, back = self.front.called(piece.name), self.back.called(piece.name)
                read = set(back.reads(find(value.default, ex.Read)))
                before, after = ([e for e in value.cases if side.holds(e, value.cases)] for side in (front, back))
                if attribute in read and (before != after or not read.isdisjoint(back.state)):
                    is_plain = isinstance(start := unwrapped(value.default), ex.Read)
                    yield _worked_out(back, start, after, value.type) if is_plain else Token.UNKNOWN

    def _limited(self, attribute: ex.Attribute) -> Iterator[Known]:
        """By a ban that only holds in the state, and repeats another's comparison with a formula in its place."""
        for action in self.front.roles.ruleset.actions:
            for actor in (each for each in actors(action) if self.front.is_a(each.type)):
                front, back = self.front.called(actor.name), self.back.called(actor.name)
                bans = [each.condition for each in action.bans if isinstance(each.outcome, cs.Forbid)]
                usual = [
                    each.left
                    for each in find([e for e in bans if front.value(e) is not False], ex.Compare)
                    if isinstance(each.right, ex.Read) and attribute in front.reads([each.right])
                ]
                for ban in (each for each in bans if front.value(each) is False and back.value(each) is not False):
                    tests = [each for each in ex.parts("and", ban) if back.value(each) is not True]
                    for test in (each for each in find(tests, ex.Compare) if each.left in usual):
                        if attribute in back.reads(find(test.right, ex.Read)):
                            yield Token.UNKNOWN if tests[1:] else back.value(test.right)


def _worked_out(piece: Foresight, start: ex.Expression, cases: Sequence[cs.Case], type: ty.Type) -> Known:
    number, ends = piece.value(start), ty.present(type)
    assert isinstance(ends, ty.Number)
    steps = [each.outcome for each in cases if isinstance(each.outcome, cs.Adjust)]
    for sign, end in (("at least", ends.low), ("at most", ends.high)):
        steps += [] if end is None else [cs.Adjust(sign, ex.Constant(ends, end))]
    for step in sorted(steps, key=lambda each: list(_ADJUSTMENTS).index(each.operator)):
        operand = piece.value(step.operand)
        if not (isinstance(number, int | Fraction) and isinstance(operand, int | Fraction)):
            return Token.UNKNOWN
        number = ty.exact(_ADJUSTMENTS[step.operator](number, operand))
    return number
