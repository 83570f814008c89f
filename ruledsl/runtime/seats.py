"""Decisions: what happens when a player chooses an option, and what then passes by itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.holding import _Attempt, _faces_of, _Hold
from ruledsl.runtime.inputs import _record
from ruledsl.runtime.menus import _Decisions, _Moment
from ruledsl.runtime.options import _Decision, _Item, _Menu
from ruledsl.runtime.results import Result
from ruledsl.runtime.seat_schema import _with_seats
from ruledsl.runtime.undoing import _Before, _Undoing

_MAX_PASSES = 1000  # in a row, for steps that repeat within a turn and change something each time


class _Seats(_Undoing):
    # What a ruleset with secrets does differently

    def _is_telling(self, player: str, answered: _Hold | None, results: Sequence[Result]) -> bool:
        """Whether a decision, with the phases that passed after it, may have revealed a secret."""
        return False

    def _shows_change(self, result: Result) -> bool:
        return any(entry[0] in ("change", "create", "remove") for entry in result._log)

    # Choosing

    def _decide(self, player: str, menu: _Menu, item: _Item) -> bool:
        """False if the game refuses. An option that is refused, or that meets a fault in the rules, is barred."""
        before = self._before_decision()
        drafts, barred, draft = before.moment.drafts, before.moment.barred, before.moment.drafts.get(player, ())
        if item[0] == "back":
            self._renew({**drafts, player: draft[:-1]}, _adding(barred, player, draft[-1]))
            return True
        try:
            if item[0] in ("part", "member"):
                self._renew(_adding(drafts, player, menu.decision(item)), barred)
                self._menu(player)
                return True
            if not (is_done := self._carry_out(player, menu, item, before)):
                self._add_mark(player, before, is_final=True)
            return is_done
        except (InputError, RuleError):
            self._add_mark(player, before, is_final=True)
            self._renew(drafts, _adding(barred, player, menu.decision(item)))
            raise

    def _carry_out(self, player: str, menu: _Menu, item: _Item, before: _Before) -> bool:
        hold, moment, tick = before.hold, before.moment, self._state["tick"]
        attempt: _Attempt | None = None
        if hold:
            attempt = hold.attempt._replace(answers=(*hold.attempt.answers, menu.decision(item).args["answer"]))
            result = self._resume(hold, attempt)
        elif item[1] not in self._PLANS and self._is_early_for(player):
            result = self._finish(player)
        elif menu.real is None:
            result = self._act(player, item[1], [item[2][field.name] for field in self._SIGNATURES[item[1]].fields])
        else:
            result = self._try(attempt := _Attempt(player, *menu.decision(item)[1:]))
        self._tell(result)
        if result.status == "refused":
            self._note_refusal(attempt or _Attempt(player, *menu.decision(item)[1:]), moment)
            return False
        others = {name: each for name, each in moment.drafts.items() if name != player}
        self._renew(others if tick == self._state["tick"] else {}, self._still_barred(player, moment.barred, result))
        results = [result, *self._settle()]
        if not self._no_history:
            has_rolled = sum(len(_faces_of(each)) for each in results) > len(hold.faces if hold else ())
            self._add_mark(player, before, is_final=has_rolled or self._is_telling(player, hold, results))
        return True

    def _still_barred(self, player: str, barred: _Decisions, result: Result) -> _Decisions:
        """While an action is held, a refusal may yet bring the game back to where it was. And for a player who has
        heard nothing, it is still there, until another finishes: that one may have cleared the way in secret."""
        if self._hold:
            return {name: tuple(each for each in own if each.action) for name, own in barred.items()}
        others = (name for name in barred if name != player and name in self._players())
        return {name: barred[name] for name in others if result._log[0][0] == "event" and not self._told(result, name)}

    def _is_early_for(self, player: str) -> bool:
        """Whether the end of the phase must wait for another player."""
        if not (others := [each for each in self._active_players() if each != player]):
            return False
        if any(each not in self._finished() for each in others):
            return True
        return bool(refusals := self._clock_refusals()) and not self._concerns(refusals, player)

    def _try(self, attempt: _Attempt) -> Result:
        return self._run_attempt(attempt)

    def _resume(self, hold: _Hold, attempt: _Attempt) -> Result:
        self._release()
        try:
            return self._run_attempt(attempt)
        except (InputError, RuleError):
            self._run_attempt(hold.attempt)
            raise

    def _log_try(self, attempt: _Attempt) -> None:
        """The position is unchanged, but the player knows more. So it is a step of the history."""
        self._transact({"call": "try", **attempt.plain()}, self._put, [])

    def _note_refusal(self, attempt: _Attempt, before: _Moment) -> None:
        self._log_try(attempt)
        self._renew(before.drafts, _adding(before.barred, attempt.player, _Decision("action", *attempt[1:3])))

    def _start(self) -> None:
        """Takes a scenario to its first decision, which may be a question."""
        self._tell(self._act(next(iter(self._players()), ""), self._clock_action(), ()))
        self._settle()

    def _settle(self) -> list[Result]:
        """Ends each phase in which nobody has anything to decide, but does not go round and round. The last result
        may be a refusal, which is no news but can be seen all the same."""
        results: list[Result] = []
        seen, first_turn, action = set[object](), self.turn, self._clock_action()
        while not self._hold and len(results) < _MAX_PASSES:
            try:
                waiting, finished = self._waiting(), self._finished()
                if not waiting or not all(each in finished or self._menu(each).is_only(action) for each in waiting):
                    break
                if (place := (self._side(), self._phase())) in seen or self.turn > first_turn + 1:
                    break
                results.append(result := self._act(waiting[0], action, ()))
            except RuleError:  # the player meets it again, and is then told
                break
            if result.status == "refused":
                break
            self._tell(result)
            seen = set() if self._shows_change(result) else {*seen, place}
        return results

    # Logs

    def _replay_request(self, request: object) -> Result | None:
        if _record(request, "the request").get("call") != "try":
            return super()._replay_request(request)
        self._replay_try(self._read_attempt(request, "the request"))
        return None

    def _replay_try(self, attempt: _Attempt) -> None:
        before = self._now()
        if (status := self._try(attempt).status) != "refused":
            raise InputError(f"the move that was tried is no longer refused, but is {status}")
        self._note_refusal(attempt, before)

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """A JSON Schema of saved games, requests, logs, results and views, and of what seats take."""
        return _with_seats(super().schema())

    def _replace_with(self, other: Self) -> None:
        super()._replace_with(other)
        self._marks, self._news = (), {}
        self._renew({}, other._now().barred)


def _adding(decisions: _Decisions, player: str, decision: _Decision) -> _Decisions:
    return {**decisions, player: (*decisions.get(player, ()), decision)}
