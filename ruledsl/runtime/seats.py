"""Decisions: what happens when a player chooses an option, what then passes by itself, and what can be undone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from ruledsl.runtime.answering import _Answers
from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.holding import _Attempt, _faces_of, _Hold, _Holding
from ruledsl.runtime.inputs import _Plain, _record
from ruledsl.runtime.listing import _Listing, _Plan
from ruledsl.runtime.news import _News
from ruledsl.runtime.options import _Decision, _Item, _Menu
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.results import Result, _Entry
from ruledsl.runtime.seat_schema import _with_seats

_MAX_PASSES = 1000  # in a row, for steps that repeat within a turn and change something each time
_Decisions = Mapping[str, tuple[_Decision, ...]]  # by player


class _Moment:
    """What holds until the game changes, which gives it another `log` or a trail of another `length`: each player's
    steps towards an action, and the options that are `barred` because they have come to nothing."""

    __slots__ = ("barred", "drafts", "length", "log", "menus")

    def __init__(self, log: list[_Entry], length: int, drafts: _Decisions, barred: _Decisions) -> None:
        self.log, self.length, self.drafts, self.barred = log, length, drafts, barred
        self.menus: dict[str, _Menu] = {}


class _Mark(NamedTuple):
    """How to undo a decision, while the trail is `end` long and has `last` at its end. `start` is its length before the
    action, `hold` the question that was answered, and `told` the count of each player's news."""

    player: str
    start: int
    hold: _Hold | None
    drafts: _Decisions
    barred: _Decisions
    told: Mapping[str, int]
    end: int = 0
    last: _Entry = ()


class _Seats(_Holding):
    _PLANS: ClassVar[dict[str, _Plan]]
    _moment: _Moment | None = None
    _marks: tuple[_Mark, ...] = ()
    _news: Mapping[str, _News] = {}

    # What a ruleset with secrets does differently

    def _listing(self, player: str) -> _Listing:
        return _Listing(self, player, self._PLANS)

    def _answers_for(self, hold: _Hold) -> _Answers:
        return _Answers(self, hold.question)

    def _question_for(self, player: object) -> _Plain:
        """The question at which the game is held, as a view has it."""
        assert self._hold
        question, asked = self._hold.question, self._hold.asked
        if player != asked:
            return {"player": asked, **self._plain_question(question), "options": None}
        menu = self._answers_for(self._hold)
        options = [menu.data(place)["answer"] for place in range(len(menu.items))]
        return {"player": asked, **menu.game._plain_question(menu.question), "options": options}

    def _told(self, result: Result, player: str) -> Result | _Plain | None:
        return result.to_dict() | {"question": self._question_for(player)} if self._hold else result

    def _is_telling(self, player: str, answered: _Hold | None, results: Sequence[Result]) -> bool:
        """Whether a decision, with the phases that passed after it, may have revealed a secret."""
        return False

    def _shows_change(self, result: Result) -> bool:
        return any(entry[0] in ("change", "create", "remove") for entry in result._log)

    # Options

    def _now(self) -> _Moment:
        moment = self._moment
        if moment and moment.log is self._log and moment.length == len(self._trail):
            return moment
        return self._renew({}, {})

    def _renew(self, drafts: _Decisions, barred: _Decisions) -> _Moment:
        self._moment = _Moment(self._log, len(self._trail), drafts, barred)
        return self._moment

    def _menu(self, player: str) -> _Menu:
        moment = self._now()
        if player not in moment.menus:
            moment.menus[player] = self._new_menu(player, moment) if player in self._due() else _Menu(self)
        return moment.menus[player]

    def _waiting(self) -> tuple[str, ...]:
        """Where several act at once, one who can do nothing until another has acted is not waiting."""
        due = self._due()
        return (tuple(each for each in due if self._menu(each).items) or due) if due[1:] else due

    def _new_menu(self, player: str, moment: _Moment) -> _Menu:
        barred, ending = moment.barred.get(player, ()), ("action", self._clock_action(), dict[str, Any]())
        menu: _Menu
        last_resort: list[_Item] = []
        if self._hold:
            menu = self._answers_for(self._hold)
        elif not self._has_started():
            menu, last_resort = _Menu(self), [ending]
        elif draft := moment.drafts.get(player):
            menu, last_resort = self._listing(player).continuations(draft[-1]), [("back", draft[-1].action, {})]
        else:
            listing = self._listing(player)
            menu, last_resort = listing.actions(), [ending] if barred and ending not in barred else []
            if not listing.game._concerns(listing.game._clock_refusals(), player):
                menu.items.append(ending)
        if barred:
            menu.items = [item for item in menu.items if menu.decision(item) not in barred]
        menu.items = menu.items or last_resort
        return menu

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of the game."""
        view = super().view(viewer)
        if self._hold:
            player = self._viewer(viewer)
            view["question"] = self._question_for(player.id if isinstance(player, Piece) else player)
        return view

    # Choosing

    def _decide(self, player: str, menu: _Menu, item: _Item) -> bool:
        """False if the game refuses. An option that is refused, or that meets a fault in the rules, is barred."""
        moment = self._now()
        drafts, barred, draft = moment.drafts, moment.barred, moment.drafts.get(player, ())
        if item[0] == "back":
            self._renew({**drafts, player: draft[:-1]}, _adding(barred, player, draft[-1]))
            return True
        try:
            if item[0] in ("part", "member"):
                self._renew(_adding(drafts, player, menu.decision(item)), barred)
                self._menu(player)
                return True
            return self._carry_out(player, menu, item, moment)
        except (InputError, RuleError):
            self._marks = ()
            self._renew(drafts, _adding(barred, player, menu.decision(item)))
            raise

    def _carry_out(self, player: str, menu: _Menu, item: _Item, moment: _Moment) -> bool:
        hold, tick, told = self._hold, self._state["tick"], {name: each.count for name, each in self._news.items()}
        start = len(self._trail) - (len(self._last_step()) if hold else 0)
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
        # Until the action is done, a refusal may still bring the game back to where those options were barred.
        kept = {name: tuple(e for e in own if e.action) for name, own in moment.barred.items()} if self._hold else {}
        self._renew(others if tick == self._state["tick"] else {}, kept)
        results = [result, *self._settle()]
        if not self._no_history:
            has_rolled = sum(len(_faces_of(each)) for each in results) > len(hold.faces if hold else ())
            mark = _Mark(player, start, hold, moment.drafts, moment.barred, told, len(self._trail), self._trail[-1])
            own = self._marks if self._marks and self._marks[-1].player == player else ()
            self._marks = () if has_rolled or self._is_telling(player, hold, results) else (*own, mark)
        return True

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

    def _note_refusal(self, attempt: _Attempt, before: _Moment) -> None:
        """The position is unchanged, but the player knows more. So it is a step of the history, where undo stops."""
        self._transact({"call": "try", **attempt.plain()}, self._put, [])
        self._marks = ()
        self._renew(before.drafts, _adding(before.barred, attempt.player, _Decision("action", *attempt[1:3])))

    def _has_started(self) -> bool:
        return True

    def _start(self) -> None:
        """Takes a scenario to its first decision, which may be a question."""
        self._tell(self._act(next(iter(self._players()), ""), self._clock_action(), ()))
        self._settle()

    def _settle(self) -> list[Result]:
        """Ends each phase in which nobody has anything to decide, but does not go round and round."""
        results: list[Result] = []
        seen, first_turn, action = set[object](), self.turn, self._clock_action()
        while not self._hold and len(results) < _MAX_PASSES:
            try:
                waiting, finished = self._waiting(), self._finished()
                if not waiting or not all(each in finished or self._menu(each).is_only(action) for each in waiting):
                    break
                if (place := (self._side(), self._phase())) in seen or self.turn > first_turn + 1:
                    break
                if (result := self._act(waiting[0], action, ())).status == "refused":
                    break
            except RuleError:  # the player meets it again, and is then told
                break
            self._tell(result)
            results.append(result)
            seen = set() if self._shows_change(result) else {*seen, place}
        return results

    def _tell(self, result: Result) -> None:
        if not self._no_history and result._log[0][0] == "event":
            self._news = {**{each: _News() for each in self._players()}, **self._news}
            for player in self._players():
                (news := self._news[player]).drop_held()
                if told := self._told(result, player):
                    news.add(told, is_held=bool(self._hold))

    def _take_back(self, player: str) -> bool:
        """Undoes the last decision, if it was this player's and has shown them nothing."""
        moment = self._now()
        if draft := moment.drafts.get(player, ()) if not self._hold else ():
            self._renew({**moment.drafts, player: draft[:-1]}, moment.barred)
            return True
        mark = self._marks[-1] if self._marks else None
        if not mark or mark.player != player or mark.end != len(self._trail) or mark.last is not self._trail[-1]:
            return False
        while len(self._trail) > mark.start:
            self.undo()
        for name, news in self._news.items():
            news.withdraw(mark.told.get(name, 0))
        marks = self._marks[:-1]
        if mark.hold:  # the action is run again, so the decision before this one now has another entry after it
            self._tell(self._run_attempt(mark.hold.attempt))
            marks = (*marks[:-1], *(each._replace(last=self._trail[-1]) for each in marks[-1:]))
        self._marks = marks
        self._renew({**moment.drafts, player: mark.drafts.get(player, ())}, mark.barred)
        return True

    # Copies and logs

    def copy(self, seed: int | None = None, *, history: bool = True) -> Self:
        """An independent game in the same position, whose history starts here. A `seed` starts its dice afresh."""
        clone = super().copy(seed, history=history)
        if self._moment:
            moment = self._now()
            clone._renew(moment.drafts, moment.barred)
        return clone

    def _replay_request(self, request: object) -> Result | None:
        if _record(request, "the request").get("call") != "try":
            return super()._replay_request(request)
        attempt, before = self._read_attempt(request, "the request"), self._now()
        if (status := self._try(attempt).status) != "refused":
            raise InputError(f"the move that was tried is no longer refused, but is {status}")
        self._note_refusal(attempt, before)
        return None

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """A JSON Schema of saved games, requests, logs, results and views, and of what seats take."""
        return _with_seats(super().schema())

    def _replace_with(self, other: Self) -> None:
        super()._replace_with(other)
        self._marks, self._news = (), {}
        self._renew({}, other._now().barred)

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        own, attributes = super().__getstate__()
        moment = self._now()
        return own | {"_moment": _Moment(own["_log"], moment.length, moment.drafts, moment.barred)}, attributes


def _adding(decisions: _Decisions, player: str, decision: _Decision) -> _Decisions:
    return {**decisions, player: (*decisions.get(player, ()), decision)}
