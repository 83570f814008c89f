"""The plain-data interface: requests, logs and views."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy as _deepcopy
from typing import Any, Self
from warnings import warn as _warn

from ruledsl.runtime.editing import _Editing
from ruledsl.runtime.errors import InputError, RuleError, _invalid
from ruledsl.runtime.inputs import _integer, _lookup, _one_of, _parts, _Plain, _record, _sequence
from ruledsl.runtime.pieces import Piece, _plain_piece
from ruledsl.runtime.results import Result, _Entry, _plain
from ruledsl.runtime.schema import _CALLS, _schema
from ruledsl.runtime.store import _STEP_STARTS

_AT_ITS_END = "The game is at the log's stored end, and its history starts there."


def _has_seed(game: object) -> bool:
    """`game` is a saved game that is known to load."""
    dice = (part for key, part in _record(game, "the game").items() if _lookup(key, ("dice",)) and part)
    return "seed" in _parts(next(dice, {}), "dice", ("seed", "rolled"))


class _PlainInterface(_Editing):
    def resolve(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Takes the action, or makes the call, that a plain-data request names. The reply is plain data too."""
        call, given = self._request(request)
        if call == "read":
            name = _one_of(given["name"], "name", self._VALUES)
            return self._read(name, given.get("args", {}), given.get("dice"), given.get("answers")).to_dict()
        if call == "replay":
            other, difference = self._replayed(given["log"])
            self._replace_with(other)
            return {"status": "done"} | ({"differs": difference} if difference else {})
        if "views" not in _CALLS[call][1]:
            value = self._reply(call, given)
            return {"status": "done"} if value is None else {"status": "done", "value": value}
        viewers = [self._viewer(each) for each in _sequence(given.get("views", ()), "views")]
        result = self._outcome(call, given)
        try:
            views = {_plain(viewer): self._view_of(result, viewer) for viewer in viewers}
        except RuleError:
            if result.status == "done":
                self._trail = self._trail or [*result._trail_step]  # a game without history has dropped them
                self._rewind()
            raise
        return result.to_dict() | ({"views": views} if "views" in given else {})

    def log(self) -> dict[str, Any]:
        """The game's history as plain data, which `replay` turns into the same game."""
        end = self.to_dict()
        if self._no_history:
            raise InputError("this game keeps no history")
        with self._rewound(self._trail):
            start = self.to_dict()
        return {"format": end["format"], "start": start, "requests": self._requests(self._trail), "end": end}

    @classmethod
    def replay(cls, log: Mapping[str, Any]) -> Self:
        """The game that a log leads to, with all its history. A log of an earlier format that now plays out
        differently gives the game at its stored end, and a warning that says from which step."""
        game, difference = cls._replayed(log)
        if difference:
            _warn(difference["text"], stacklevel=2)
        return game

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of the game."""
        self._viewer(viewer)
        pieces = {id: _plain_piece(piece) for id, piece in self.pieces.items()}
        winners = list(self.winners) if self.over else None
        clock = self._time_at(self._state["tick"])[0]
        return {"pieces": pieces, "clock": clock, "winners": winners, **self._view_of_map()}

    @classmethod
    def schema(cls) -> dict[str, Any]:
        """A JSON Schema of saved games, requests, logs, results and views."""
        return _schema(cls)

    @classmethod
    def _replayed(cls, log: Mapping[str, Any]) -> tuple[Self, _Plain | None]:
        log = cls._check_format(log, "the log", ("start", "requests", "end"), ("start", "requests"))
        game, requests = cls.from_dict(log["start"]), _sequence(log["requests"], "requests")
        end = cls.from_dict(log["end"]) if "end" in log else None
        is_old, is_of_these_rules = _integer(log.get("format", 0), "format") == 1, cls._is_of_these_rules(log["start"])
        if end and not _has_seed(log["start"]):
            game._seed = end._seed
        try:
            game._replay_requests(requests)
            if end:
                game._require_state(end, ignoring=("timers",) if is_old else ())
        except InputError as error:
            if end and is_old:
                is_explained = not is_of_these_rules or isinstance(error.__context__, RuleError)
                if difference := game._difference(len(requests), error if is_explained else None):
                    return end, difference
            if is_of_these_rules:
                raise
            advice = ". Its 'end' is a saved game, which still loads" if end else ""
            raise InputError(f"the log was made under other rules, and here {str(error).rstrip('.')}{advice}") from None
        return game, None

    def _replay_requests(self, requests: list[Any]) -> None:
        for index, request in enumerate(requests):
            try:
                result = self._replay_request(request)
            except (InputError, RuleError) as error:
                raise InputError(f"requests[{index}] fails: {error}") from None
            if result and result.status != "done":
                raise InputError(f"requests[{index}] is not done: {result.explain().splitlines()[-1]}")

    def _replay_request(self, request: object) -> Result | None:
        """The result, if it is one that has to be done."""
        call, given = self._request(request)
        return self._outcome(call and _one_of(call, "call", ("add", "edit", "remove")), given)

    def _require_state(self, end: Self, ignoring: tuple[str, ...]) -> None:
        wanted, reached = end.to_dict(), self.to_dict()
        if others := [e for e in wanted | reached if wanted.get(e) != reached.get(e) and e not in ignoring]:
            raise InputError(f"the requests do not lead to the log's end: the game differs in {others}")

    def _difference(self, length: int, failure: InputError | None) -> _Plain | None:
        """Where this failed replay diverged from a format 1 log of `length` steps. A log holds no state between its
        start and its end, so under changed rules the step is known only if it was not done."""
        step = 0
        for entry in self._trail:
            step += entry[0] in _STEP_STARTS
            if self._differs_from_format_1(entry):
                cause = "a change now takes effect at once, also while a temporary one runs"
                break
        else:
            if not failure:
                return None
            step, cause = step + 1 if step < length else 0, str(failure).rstrip(".")
        where = f" from step {step} on" if step else ""
        return {"step": step or None, "text": f"This log now plays out differently{where}: {cause}. {_AT_ITS_END}"}

    def _differs_from_format_1(self, entry: _Entry) -> bool:
        """Whether this entry of the trail gives an attribute another value than it did in a log of that format."""
        return False

    def _view_of_map(self, seen: Mapping[Piece, Mapping[str, Any]] | None = None) -> _Plain:
        return {}

    def _map_as_printed(self) -> _Plain:
        raise InputError("these rules have no map")

    def _viewer(self, viewer: object) -> object:
        is_piece = isinstance(viewer, Piece) and viewer._key == "piece"
        if is_piece or (isinstance(viewer, str) and viewer not in self._SIDES and self._find(viewer)):
            return self._own_piece(viewer, "viewer")
        if side := _lookup(viewer, self._SIDES):
            return side
        raise _invalid("viewer", f"one of {list(self._SIDES)}, or a piece" if self._SIDES else "a piece", viewer)

    def _view_of(self, result: Result, viewer: object) -> _Plain:
        if not isinstance(viewer, Piece):  # the action may have removed it
            self._viewer(viewer)
        return result.to_dict()

    def _request(self, request: object) -> tuple[str, _Plain]:
        """The call, which is empty for an action, and its keys."""
        name = _record(request, "the request").get("call")
        call = "" if name is None else _one_of(name, "call", [each for each in _CALLS if each])
        needed, optional = _CALLS[call]
        return call, _parts(request, "the request", (*needed, *optional, "call"), needed)

    def _outcome(self, call: str, given: _Plain) -> Result:
        if call == "add":
            self._require_idle()
            return self._add(self._read_pieces(given))
        if call == "edit":
            return self._edit(self._holder(given, ""), given["attributes"])
        if call == "remove":
            return self.remove(given["piece"])
        name = _one_of(given["action"], "action", self._ACTIONS)
        act = self._check if call else self._take
        return act(name, given.get("args", {}), given.get("dice"), given.get("answers"))

    def _reply(self, call: str, given: _Plain) -> object:
        match call:
            case "legal":
                return [
                    {"request": self._request_for(move.action, [*move.arguments.values()]), "certain": move.certain}
                    for move in self.legal(given.get("piece"), action=given.get("action"))
                ]
            case "view":
                return self.view(given["viewer"])
            case "map":
                return self._map_as_printed()
            case "save":
                return self.to_dict()
            case "log":
                return self.log()
            case "schema":
                return self.schema()
            case "undo":
                self.undo()
            case "load":
                other = self.from_dict(given["game"], given.get("seed"), history=given.get("history", True))
                if given.get("seed") is None and not _has_seed(given["game"]):
                    other._seed, other._state["rolled"] = self._seed, self._state["rolled"]
                self._replace_with(other)
        return None

    def _replace_with(self, other: Self) -> None:
        self._require_idle()
        for piece in self._records():
            vars(piece)["_game"] = None
        vars(self).update(vars(other))
        for piece in self._records():
            vars(piece)["_game"] = self

    def _request_for(self, action: str, arguments: Sequence[object]) -> _Plain:
        pairs = zip(self._SIGNATURES[action].fields, arguments, strict=True)
        return {"action": action, "args": {field.name: field.domain.plain(value) for field, value in pairs}}

    def _requests(self, trail: Sequence[_Entry]) -> list[_Plain]:
        requests = []
        for tag, *rest in trail:
            if tag == "event":
                requests.append(self._request_for(rest[0], rest[1:]))
            elif tag == "call":
                requests.append(_deepcopy(rest[0]))
            elif tag == "supplies":
                supplies = {"dice": list(rest[0]), "answers": [self._plain_answer(*each) for each in rest[1]]}
                requests[-1].update({key: items for key, items in supplies.items() if items})
        return requests
