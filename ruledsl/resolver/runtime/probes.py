"""Lets `ruledsl test` set up positions and weigh conditions. It is never linked into a resolver that is shipped."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruledsl.resolver.runtime.engine import _assign
from ruledsl.resolver.runtime.errors import _T, RuleError
from ruledsl.resolver.runtime.exchange import _Exchange
from ruledsl.resolver.runtime.results import Question


class _Probes(_Exchange):
    def probe(self, method: str, answers: Callable[[Question], object], *arguments: object, recall: bool) -> bool:
        """Weighs a condition. With `recall`, it knows the facts that the last action was told."""
        log, known = self._log, self._scratch
        self._log, self._answers, self._scratch = [], answers, dict(known) if recall else {}
        try:
            return bool(getattr(self, method)(*arguments))
        finally:
            self._log, self._answers, self._scratch = log, None, known

    def last_arguments(self) -> tuple[object, ...]:
        return self._history[-1][0][2:]

    def last_faces(self) -> tuple[object, ...]:
        """The dice of the last action, also if it failed."""
        return tuple(face for entry in self._log if entry[0] == "roll" for face in entry[3])

    def obstacles(self, action: str, arguments: dict[str, object]) -> int:
        """How many grounds against an action are known without asking. The game is left as it was."""
        signature = self._SIGNATURES[action]
        try:
            result = getattr(self, signature.method)(*(arguments[field.name] for field in signature.fields))
        except RuleError:
            return 0
        if result.status == "done":
            self.undo()
        return len(result._grounds)

    def place(self, records: dict[str, Any]) -> None:
        self._load_pieces(records)

    def suppose(self, id: str, attribute: str, value: object) -> None:
        piece = self.piece(id)
        (field,) = (field for field in piece._fields.values() if field.name == attribute)
        self._log = []
        self._change(piece, field.slot, "set", field.shape.take(value, attribute, self), "")

    def set_clock(self, part: str, value: object) -> None:
        now, _ = self._when(self._state["tick"])
        self._log = []
        self._state["tick"] = self._read_moment(now | {part: value}, "clock") - 1
        self._tick()

    def plain_question(self, question: Question) -> dict[str, Any]:
        return self._plain_question(question)

    def _before(self, look: Callable[[], _T]) -> _T:
        """What `look` sees with the last action taken back."""
        if self._scratch.get("looking back"):
            return look()
        log = self._history[-1]
        self._rewind(log)
        self._scratch["looking back"] = True
        try:
            return look()
        finally:
            self._scratch["looking back"] = False
            for entry in log:
                if entry[0] == "change":
                    self._store(entry[1], entry[2], entry[4])
                elif entry[0] == "state":
                    _assign(entry[1], entry[2], entry[4])
                elif entry[0] == "create":
                    self._enter(entry[1])
                elif entry[0] == "remove":
                    self._leave(entry[1])
