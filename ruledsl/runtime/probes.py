"""Lets `ruledsl test` set up positions and evaluate conditions. It is never linked into a resolver that is shipped."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ruledsl.runtime.engine import Answers, _Items
from ruledsl.runtime.errors import _T, RuleError
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Question, Result


class _Probes(_PlainInterface):
    on_steps: Callable[[int], None] | None = None  # called with the steps of each loop, and may raise to stop it
    _last_scratch: Mapping[Any, Any] = {}
    _consulted: frozenset[str] = frozenset()

    def __init__(self, seed: int | None = None, *, history: bool = True, **settings: Any) -> None:
        """A test must be repeatable, so the seed is never random."""
        super().__init__(seed or 0, history=history, **settings)

    def _change(
        self, piece: Piece, slot: str, operation: str, operand: Any, rule: str, why: int | str = 0, joins: bool = False
    ) -> None:
        """Notes a change that does not take effect at once. A reset need not, nor one that is held back."""
        domain = piece._fields[slot].domain
        is_due = why not in ("reset", -1) and piece._game is self and getattr(self, "_held", None) is None
        old = vars(piece)[slot]
        super()._change(piece, slot, operation, operand, rule, why, joins)
        if is_due and vars(piece)[slot] != domain.fit(domain.apply(old, operation, operand)):
            self._scratch.setdefault("missed change", (rule, piece._fields[slot].name))

    def missed_change(self) -> tuple[str, str] | None:
        """The rule and attribute of a change that the last action should have made at once, and did not."""
        missed: tuple[str, str] | None = self._last_scratch.get("missed change")
        return missed

    def has_timers(self) -> bool:
        return bool(getattr(self, "_timers", ()))  # a resolver with no temporary changes keeps none

    def _commit(self) -> Result:
        self._last_scratch = self._scratch
        return super()._commit()

    def _counted(self, items: _Items, rule: str, weight: int = 1) -> _Items:
        if self.on_steps:
            self.on_steps(len(items) * weight)
        return super()._counted(items, rule, weight)

    def arguments_for(self, request: Mapping[str, Any]) -> tuple[object, ...]:
        """The checked arguments of a request's action."""
        return tuple(self._arguments(request["action"], request.get("args", {})))

    def run_steps(self, action: str, answers: Answers, *arguments: object) -> Result:
        return self._method(action)(*arguments, answers=answers)

    def _method(self, action: str) -> Callable[..., Result]:
        """This class comes before `Game`, and so hides any action that has the name of one of its methods."""
        method: Callable[..., Result] = getattr(super(), self._ACTIONS[action].method)
        return method

    def probe(self, method: str, answers: Callable[[Question], object], *arguments: object, recall: bool) -> bool:
        """Evaluates a condition. With `recall`, it reuses the answers that the last action was given."""
        log, known = self._log, self._scratch
        self._log, self._answers, self._scratch = [], answers, dict(self._last_scratch) if recall else {}
        try:
            return bool(getattr(self, method)(*arguments))
        finally:
            for entry in self._log:
                if entry[0] in ("value", "override"):
                    self._consulted |= {entry[2]} if entry[0] == "override" else {*(entry[2] or [entry[1]])}
            self._log, self._answers, self._scratch, self._steps = log, None, known, 0

    def consulted_rules(self) -> frozenset[str]:
        """The rules and tables that have taken part in any condition that was evaluated."""
        return self._consulted

    def last_arguments(self) -> tuple[object, ...]:
        return self._last_step()[0][2:]

    def last_faces(self) -> tuple[object, ...]:
        """The dice of the last action, also if it failed."""
        return tuple(face for entry in self._log if entry[0] == "roll" for face in entry[3])

    def count_refusals(self, action: str, arguments: dict[str, object]) -> int:
        """How many refusals against an action are known without asking. The game is left as it was."""
        try:
            result = self._take(action, arguments, None, None)
        except RuleError:
            return 0
        if result.status == "done":
            self.undo()
        return len(result._refusals)

    def place(self, records: dict[str, Any]) -> None:
        for piece in self._read_pieces({"pieces": records}):
            self._enter(piece)

    def suppose(self, id: str, attribute: str, value: object, sort: str = "piece") -> None:
        """Sets an attribute of a piece, or of a `place`, as a rule would."""
        piece = self._holder({sort: id}, "")
        (field,) = (field for field in piece._fields.values() if field.name == attribute)
        self._transact({}, self._change, [(piece, field.slot, "set", field.domain.take(value, attribute, self), "")])

    def set_clock(self, part: str, value: object) -> None:
        now, _ = self._time_at(self._state["tick"])
        self._state["tick"] = self._read_clock(now | {part: value}, "clock") - 1
        self._transact({}, self._tick, [()])

    def _before(self, evaluate: Callable[[], _T]) -> _T:
        """The result of `evaluate` with the last action undone."""
        if self._scratch.get("looking back"):
            return evaluate()
        self._scratch["looking back"] = True
        try:
            with self._rewound(self._last_step()):
                return evaluate()
        finally:
            self._scratch["looking back"] = False
