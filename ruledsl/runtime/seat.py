"""One player's interface. It takes untrusted data, and tells only what that player may know."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ruledsl.runtime.errors import InputError, RuleError
from ruledsl.runtime.inputs import _integer, _one_of, _parts, _Plain, _record
from ruledsl.runtime.options import _Item, _Menu, _Option, _options_of
from ruledsl.runtime.seat_schema import _OPTION_KEYS, _SEAT_CALLS
from ruledsl.runtime.seats import _Seats

_NO_VALUE: Any = object()


def _reply_of(status: str, text: str) -> _Plain:
    return {"status": status, "text": text}


class _Seat:
    """One player's place at a game. It keeps nothing itself, so any two for the same player are alike."""

    __slots__ = ("_game", "player")

    def __init__(self, game: _Seats, player: str) -> None:
        players = game._players()
        self._game, self.player = game, player if player in players else _one_of(player, "player", players)

    def __repr__(self) -> str:
        return f"<Seat {self.player!r}>"

    def options(self) -> list[_Option]:
        """What the player may decide now. A player who is not waiting has none."""
        return _options_of(self._game._menu(self.player))

    def view(self) -> dict[str, Any]:
        """What the player may know of the game, as plain data."""
        return self._game.view(self.player)

    def news(self, since: int = 0) -> list[dict[str, Any]]:
        """What the player has been told of each result, after the entry of that `number`."""
        since, news = _integer(since, "since", 0), self._game._news.get(self.player)
        return news.since(since) if news else []

    def choose(self, option: _Option | Mapping[str, Any], value: object = _NO_VALUE) -> dict[str, Any]:
        """Takes one of the options, or its plain data. With an open one, `value` may replace the value that it offers.
        It raises nothing but a `RuleError`, whose text is for the host."""
        game, player = self._game, self.player
        menu, count = game._menu(player), self._count()
        try:
            menu, item = self._item(menu, option, value)
        except InputError as error:
            return _reply_of("error", str(error))
        barred = game._now().barred.get(player)
        if not item or (barred and menu.decision(item) in barred):
            return _reply_of("refused", game._WORDS["refused"])
        try:
            is_done = game._decide(player, menu, item)
        except InputError:  # it comes from the real game, and may name what is hidden
            return _reply_of("error", game._WORDS["fault"])
        news = game._news[player].since(count) if player in game._news else []
        return (
            {"status": "done", "news": news}
            if is_done
            else {**_reply_of("refused", game._WORDS["refused"]), "news": news}
        )

    def undo(self) -> dict[str, Any]:
        """Takes back the player's last decision, unless it has shown them something or another has decided since."""
        if not self._game._take_back(self.player):
            return _reply_of("refused", self._game._WORDS["refused"])
        return {"status": "done"}

    def resolve(self, request: object) -> dict[str, Any]:
        """Makes the call that a plain-data request names. Whatever it is given, it replies and does not raise."""
        try:
            call = _one_of(_record(request, "the request", needed=("call",))["call"], "call", _SEAT_CALLS)
            needed, optional = _SEAT_CALLS[call]
            given = _record(request, "the request", ("call", *needed, *optional), needed)
            if call == "choose":
                return self.choose(given["option"], _NO_VALUE if given.get("value") is None else given["value"])
            if call == "undo":
                return self.undo()
            if call == "options":
                return {"status": "done", "value": [each.to_dict() for each in self.options()]}
            return {"status": "done", "value": self.view() if call == "view" else self.news(given.get("since") or 0)}
        except InputError as error:
            return _reply_of("error", str(error))
        except RuleError:
            return _reply_of("error", self._game._WORDS["fault"])

    def _count(self) -> int:
        news = self._game._news.get(self.player)
        return news.count if news else 0

    def _item(self, menu: _Menu, option: object, value: object) -> tuple[_Menu, _Item | None]:
        """The option that is meant, if it is on offer, and the list that it is of."""
        if isinstance(option, _Option) and option._menu is menu:
            place: int | None = option._place
        else:
            given = option._menu.data(option._place) if isinstance(option, _Option) else option
            given = _record(given, "the option", _OPTION_KEYS)
            if value is _NO_VALUE and given.get("value") is not None:
                value = given["value"]
            place = _place_of(menu, given)
            if place is None and value is _NO_VALUE and given.get("step") in (None, "action"):
                args = _record(given.get("args") or {}, "the option's args")
                menu = self._game._whole_menu(self.player, given.get("action"), args)
                place = 0 if menu.items else None
        if place is None or value is _NO_VALUE:
            return menu, None if place is None else menu.items[place]
        if not menu.given:
            raise InputError("this option takes no value")
        return menu, menu.given(value)


def _place_of(menu: _Menu, given: _Plain) -> int | None:
    """The words do not count, so an option holds in any language. A key that holds None counts as left out."""
    own = _parts(given, "the option", _OPTION_KEYS)
    if not own.keys() & {"step", "action", "answer"}:
        raise InputError("the option needs its 'step', 'action' or 'answer'")
    args = _record(own.get("args", {}), "the option's args")
    wanted = own.get("action"), {name: each for name, each in args.items() if each is not None}, own.get("answer")
    for place, (step, action, _) in enumerate(menu.items):
        if (action or None) == wanted[0] and own.get("step", step) == step:
            data = menu.data(place)
            found = {name: each for name, each in data["args"].items() if each is not None}, data.get("answer")
            if found == wanted[1:]:
                return place
    return None
