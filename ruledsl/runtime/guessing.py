"""Choices in which a secret may rule some options out.

To leave those out would tell the secret. So a seat is offered all that it cannot rule out in its apparent game, even if
only one is open. To choose another is a revelation, like a move that is refused.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ruledsl.runtime.answering import _Answers
from ruledsl.runtime.apparent import _read_unseen, _Veiled
from ruledsl.runtime.errors import _T, RuleError, _invalid
from ruledsl.runtime.holding import _Attempt, _Hold
from ruledsl.runtime.options import _Item, _Menu, _swapped
from ruledsl.runtime.pieces import Piece, _Named
from ruledsl.runtime.questions import _Questions
from ruledsl.runtime.results import Question, Result, _Needs, _plain
from ruledsl.runtime.seats import _adding
from ruledsl.runtime.secrets import _pieces_in
from ruledsl.runtime.undoing import _Before

_Hopes = Callable[..., Iterable[object]]  # the method that yields the options of a choice, in an apparent game


def _unseen_piece() -> Piece:
    """For one that is hidden whole. A test of its kind fails, as a read of an attribute does."""
    guards = {"__getattr__": _read_unseen, "__class__": property(lambda piece: piece.its_kind)}
    return object.__new__(type("Piece", (Piece,), guards))


def _is_route(option: object) -> bool:
    return isinstance(option, _Named) and not isinstance(option, Piece)


class _Guessing(_Veiled, _Questions):
    _acting = ""  # the player whose action is under way
    _offered: tuple[object, ...] = ()  # if the choice that is held is in doubt

    def _act(self, player: str, action: str, arguments: Sequence[object], *inputs: Any, **named: Any) -> Result:
        self._acting, self._offered = player, ()
        return super()._act(player, action, arguments, *inputs, **named)

    def _choose_in_doubt(self, chooser: object, options: Sequence[_T], rule: str, hopes: _Hopes, *given: object) -> _T:
        """The umpire is not asked where only one is open, so the answer to that is in no log."""
        options = [*dict.fromkeys(options)]
        if not self._may_hold or (options[1:] and self._answers):
            return self._choose(chooser, options, rule)
        player = self._asked(chooser, self._acting)
        if options[1:] or self._can_expect_a_question(player, given):
            self._offered = self._options_for(player, options, hopes, given)
        if self._offered[1:] and not options[1:]:
            answer = self._answer(Question("choice", rule, "", chooser, tuple(options), {}, 0))
            if answer != _plain(options[0]):
                raise _invalid(f"the choice in {rule!r}", repr(_plain(options[0])), answer)
        chosen, self._offered = self._choose(chooser, options, rule), ()
        return chosen

    def _react_in_doubt(self, chooser: object, options: Sequence[str], rule: str, hopes: _Hopes, *given: object) -> str:
        try:
            return self._choose_in_doubt(chooser, options, rule, hopes, *given)
        except _Needs as stop:
            stop.reaction = given
            raise

    def _can_expect_a_question(self, player: str, given: Sequence[object]) -> bool:
        """If not, a question that need not be asked would give away an action or a piece."""
        sights, step = self._sights(self._viewer(player)), self._log[0]
        is_known = player == self._acting or step[0] != "event"
        is_told = is_known or self._is_told(step, sights, sights, is_known=step[1] in self._OPEN)
        return is_told and all(each in sights for each in _pieces_in(given))

    def _options_for(
        self, player: str, options: Sequence[object], hopes: _Hopes, given: Sequence[object]
    ) -> tuple[object, ...]:
        """As real pieces, or as plain data. Those that are open and that the player has no way to list come last."""
        game, real = self._apparent(player)
        seen = {piece: clone for clone, piece in real.items()}
        seen |= {each: _unseen_piece() for each in _pieces_in(given) if each not in seen}
        with game._querying(None, None):
            try:
                hoped = [*getattr(game, hopes.__name__)(*(_swapped(e, seen) if _pieces_in([e]) else e for e in given))]
            except (_Needs, RuleError):
                hoped = []
        ends = {*map(_plain, hoped)}  # a route does not go round something hidden, if there is any other way
        direct = [each for each in options if not _is_route(each) or _plain(each) in ends] or options
        found = (real.get(each, each) if isinstance(each, Piece) else _plain(each) for each in (*hoped, *direct))
        return tuple(dict.fromkeys(found))

    def _answers_for(self, hold: _Hold) -> _Answers:
        question = hold.question._replace(options=self._offered or hold.question.options)
        return super()._answers_for(hold._replace(question=question))

    def _is_ruled_out(self, answer: object) -> bool:
        options = self._hold and self._offered and self._hold.question.options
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
