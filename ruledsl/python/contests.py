"""A method for each case, which says whether it holds: its condition is true, and no rule that beats it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model.cases import Allow, Cancel, Case, Forbid, Must
from ruledsl.model.types import YES_NO
from ruledsl.python.context import Context
from ruledsl.python.expressions import emit, negate
from ruledsl.python.frames import Frame, method
from ruledsl.python.naming import string

_VERBS = {Forbid: "forbids", Allow: "allows", Must: "demands", Cancel: "cancels on"}


@frozen
class Contest:
    """The cases about one subject. `role` tells an action's bans, duties and reactions apart."""

    context: Context
    role: str
    subject: str
    parameters: tuple[ex.Variable, ...]
    cases: Sequence[Case]

    @cached_property
    def _rivals(self) -> frozenset[int]:
        return frozenset(index for case in self.cases for index in case.beaten_by)

    @cached_property
    def _asking(self) -> dict[int, bool]:
        return {}

    @cached_property
    def _doubtful(self) -> dict[int, bool]:
        return {}

    def condition(self, index: int) -> ex.Expression | None:
        """A ranging ban that beats another does so only for the things in its own range."""
        case = self.cases[index]
        over = case.outcome.over if isinstance(case.outcome, Forbid) else None
        if not over or index not in self._rivals:
            return case.condition
        in_range = ex.Contains(YES_NO, over, over.variable) if over.source or over.rank else over.condition
        return ex.joined("and", in_range, case.condition)

    def asks(self, index: int) -> bool:
        if index not in self._asking:
            case = self.cases[index]
            self._asking[index] = self.context.asks(self.condition(index)) or any(map(self.asks, case.beaten_by))
        return self._asking[index]

    def is_doubtful(self, index: int) -> bool:
        """Whether it may ask, or fail."""
        if index not in self._doubtful:
            condition, rivals = self.condition(index), self.cases[index].beaten_by
            self._doubtful[index] = self.context.is_doubtful(condition) or any(map(self.is_doubtful, rivals))
        return self._doubtful[index]

    def always(self, index: int) -> bool:
        return self.condition(index) is None and not self.cases[index].beaten_by

    def is_of_kinds(self, index: int) -> bool:
        """Whether all that decides a reaction is the kind of an argument. Such a test needs no method of its own."""
        if self.role != "when" or self.cases[index].beaten_by or index in self._rivals:
            return False
        match self.condition(index):
            case ex.Present(subject=ex.Narrow(subject=ex.Variable())):
                return True
        return False

    def variables(self, index: int) -> tuple[ex.Variable, ...]:
        """An exception to an exception may use a ban's variable, so the one between them must pass it on."""
        pending, seen = [index], {index}
        for case in (self.cases[at] for at in pending):
            if case.each:
                return (*self.parameters, case.each)
            pending += [rival for rival in case.beaten_by if rival not in seen]
            seen.update(case.beaten_by)
        return self.parameters

    def name(self, index: int) -> str:
        case = self.cases[index]
        verb = _VERBS.get(type(case.outcome), "applies to")
        return self.context.method(f"{case.rule} {verb} {self.subject}", self.role, index)

    def call(self, frame: Frame, index: int) -> str:
        if self.is_of_kinds(index) and (condition := self.condition(index)):
            return emit(frame, condition).text
        return "True" if self.always(index) else f"self.{self.name(index)}({frame.arguments(self.variables(index))})"

    def methods(self) -> Iterator[str]:
        for index, case in enumerate(self.cases):
            is_called = index in self._rivals or not isinstance(case.outcome, Allow | Cancel)
            if is_called and not self.always(index) and not self.is_of_kinds(index):
                frame = Frame.open(self.context, case.rule, self.variables(index))
                signature = frame.signature(self.variables(index))
                yield method(
                    self.name(index), signature, "bool", self.context.caption(case.rule), self._body(frame, index)
                )

    def _body(self, frame: Frame, index: int) -> list[str]:
        case, condition = self.cases[index], self.condition(index)
        test = emit(frame, condition) if condition else None
        rivals = [(string(self.cases[rival].rule), self.call(frame, rival)) for rival in case.beaten_by]
        if test and not rivals:
            return [f"return {test.text}"]
        if self.asks(index):
            pairs = ", ".join(f"({rule}, lambda: {call})" for rule, call in rivals)
            return [f"return self._holds({frame.cited}, lambda: {test.text if test else True}, {pairs})"]
        lines = [f"if {negate(test).text}:", "    return False"] if test else []
        for rule, call in rivals:
            beaten = f"return self._overridden({frame.cited}, {rule})"
            if call == "True":
                return [*lines, beaten]
            lines += [f"if {call}:", f"    {beaten}"]
        return [*lines, "return True"]
