"""Choices of a space or a route, where a secret may rule some out.

To leave those out would show where the secret is. So the player is also offered what the choice would have in the
apparent game, and choosing one of those is a revelation, like a move that is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ruledsl.runtime.answering import _answering, _Answers
from ruledsl.runtime.apparent import _Veiled
from ruledsl.runtime.errors import _T, RuleError
from ruledsl.runtime.holding import _Attempt, _Hold
from ruledsl.runtime.options import _Item, _Menu, _swapped
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.results import Result, _Needs, _plain
from ruledsl.runtime.seats import _adding
from ruledsl.runtime.secrets import _pieces_in
from ruledsl.runtime.undoing import _Before


class _Guessing(_Veiled, _Questions):
    _doubted: tuple[str, Sequence[object]] | None = None  # the method that lists the held choice, and its arguments

    def _choose_in_doubt(
        self, chooser: object, options: Sequence[_T], rule: str, listing: Callable[..., object], *given: object
    ) -> _T:
        try:
            return self._choose(chooser, options, rule)
        except _Needs:
            self._doubted = listing.__name__, given
            raise

    def _act(self, player: str, action: str, arguments: Sequence[object], *inputs: Any, **named: Any) -> Result:
        self._doubted = None
        return super()._act(player, action, arguments, *inputs, **named)

    def _answers_for(self, hold: _Hold) -> _Answers:
        """If the player cannot work the choice out, it has only its real options."""
        menu = super()._answers_for(hold)
        seen = {piece: clone for clone, piece in (menu.real or {}).items() if type(clone) is not Piece}
        if not self._doubted or not all(each in seen for each in _pieces_in(self._doubted[1])):
            return menu
        method, given = self._doubted
        with menu.game._querying(None, None):
            try:
                apparent = getattr(menu.game, method)(*(_swapped(e, seen) if _pieces_in([e]) else e for e in given))
            except (_Needs, RuleError):
                return menu
        items = (*map(_answering, apparent), *menu.items)
        menu.items = list({_plain(item[2]["answer"]): item for item in items}.values())
        return menu

    def _is_ruled_out(self, answer: object) -> bool:
        options = self._hold and self._doubted and self._hold.question.options
        return bool(options and answer not in map(_plain, options))

    def _carry_out(self, player: str, menu: _Menu, item: _Item, before: _Before) -> bool:
        if not (hold := self._hold) or not self._is_ruled_out(answer := menu.decision(item).args["answer"]):
            return super()._carry_out(player, menu, item, before)
        self._release()
        self._log_try(hold.attempt._replace(answers=(*hold.attempt.answers, answer)))
        self._run_attempt(hold.attempt)
        self._renew(before.moment.drafts, _adding(before.moment.barred, player, menu.decision(item)))
        return False

    def _replay_try(self, attempt: _Attempt) -> None:
        if attempt.answers:
            before = self._now()
            self._hold_again(attempt._replace(answers=attempt.answers[:-1]))
            is_ruled_out = self._is_ruled_out(attempt.answers[-1])
            self._release()
            self._renew(before.drafts, before.barred)
            if is_ruled_out:
                self._log_try(attempt)
                return
        super()._replay_try(attempt)
