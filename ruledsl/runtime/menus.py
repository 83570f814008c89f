"""Each player's options, which are kept until the game changes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from ruledsl.runtime.answering import _Answers
from ruledsl.runtime.completing import _Plan
from ruledsl.runtime.holding import _Hold, _Holding
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.listing import _Listing
from ruledsl.runtime.options import _Decision, _Item, _Menu
from ruledsl.runtime.pieces import Piece
from ruledsl.runtime.results import _Entry

_Decisions = Mapping[str, tuple[_Decision, ...]]  # by player


class _Moment:
    """What holds until the game changes, which gives it another `log` or a trail of another `length`: each player's
    steps towards an action, and the options that are `barred` because they have come to nothing."""

    __slots__ = ("barred", "drafts", "length", "log", "menus")

    def __init__(self, log: list[_Entry], length: int, drafts: _Decisions, barred: _Decisions) -> None:
        self.log, self.length, self.drafts, self.barred = log, length, drafts, barred
        self.menus: dict[str, _Menu] = {}


class _Menus(_Holding):
    """A ruleset with secrets replaces the first three methods."""

    _PLANS: ClassVar[dict[str, _Plan]]
    _moment: _Moment | None = None

    def _listing(self, player: str) -> _Listing:
        return _Listing(self, player, self._PLANS)

    def _answers_for(self, hold: _Hold) -> _Answers:
        return _Answers(self, hold.question, hold.reaction)

    def _question_for(self, player: object) -> _Plain:
        """The question at which the game is held, as a view has it."""
        assert self._hold
        question, asked = self._hold.question, self._hold.asked
        if player != asked:
            return {"player": asked, **self._plain_question(question), "options": None}
        menu = self._answers_for(self._hold)
        options = [menu.data(place)["answer"] for place in range(len(menu.items))]
        return {"player": asked, **menu.game._plain_question(menu.question), "options": options}

    def _has_started(self) -> bool:
        return True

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

    def _whole_menu(self, player: str, action: object, args: _Plain) -> _Menu:
        """For a player who gives at once all the arguments of an action that would be built by further decisions."""
        is_staged = isinstance(action, str) and action in self._PLANS and self._PLANS[action].stages
        if not is_staged or self._hold or not self._has_started() or player not in self._due():
            return _Menu(self)
        return self._listing(player).whole(str(action), args)

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of the game."""
        view = super().view(viewer)
        if self._hold:
            player = self._viewer(viewer)
            view["question"] = self._question_for(player.id if isinstance(player, Piece) else player)
        return view

    def copy(self, seed: int | None = None, *, history: bool = True) -> Self:
        """An independent game in the same position, whose history starts here. A `seed` starts its dice afresh."""
        clone = super().copy(seed, history=history)
        if self._moment:
            moment = self._now()
            clone._renew(moment.drafts, moment.barred)
        return clone

    def __getstate__(self) -> tuple[dict[str, Any], object]:
        own, attributes = super().__getstate__()
        moment = self._now()
        return own | {"_moment": _Moment(own["_log"], moment.length, moment.drafts, moment.barred)}, attributes
