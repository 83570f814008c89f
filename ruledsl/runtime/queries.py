"""Queries, which leave the game unchanged: `check`, `legal` and `read`. `perform` takes a move that `legal` lists."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import repeat as _repeat
from typing import Any, ClassVar, NamedTuple, ParamSpec

from ruledsl.runtime.engine import Answers, Dice, _Engine
from ruledsl.runtime.errors import InputError, _invalid
from ruledsl.runtime.inputs import _one_of, _record
from ruledsl.runtime.pieces import _P, Piece, _Pieces
from ruledsl.runtime.results import Question, Result, _Needs, _Refused

_Arguments = ParamSpec("_Arguments")


class Move(NamedTuple):
    """An action that no rule is known to refuse. It is not `certain` if that depends on an answer."""

    action: str
    arguments: Mapping[str, object]
    certain: bool = True


_new_move: Callable[[tuple[object, ...]], Move] = partial(tuple.__new__, Move)  # quicker than its constructor


def _by_id(value: object) -> object:
    if isinstance(value, list | tuple):
        return [each.id if isinstance(each, Piece) else each for each in value]
    return value.id if isinstance(value, Piece) else value


class _Action(NamedTuple):
    """The methods that take an action, give its refusals, and list the arguments that are worth trying. If that list
    `is_exact`, no rule refuses any of them."""

    method: str
    refusals: str = ""
    candidates: str = ""
    is_exact: bool = False


class _Queries(_Engine):
    _ACTIONS: ClassVar[dict[str, _Action]]
    _VALUES: ClassVar[dict[str, str]]  # the method that evaluates each value and table

    def check(
        self, action: Callable[_Arguments, Result], /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Result:
        """Whether the action is `allowed` with these arguments, and if not why not. It is not taken."""
        method = getattr(action, "__name__", None)
        name = next((name for name, each in self._ACTIONS.items() if each.method == method), None)
        if name is None:
            raise _invalid("check", "the method of an action, such as game.end_turn", action)
        named: dict[str, Any] = dict(kwargs)
        dice, answers = named.pop("dice", None), named.pop("answers", None)
        return self._check(name, self._bind_arguments(name, args, named), dice, answers)

    def legal(
        self,
        piece: Piece | None = None,
        *,
        action: str | None = None,
        answers: Callable[[Question], object] | None = None,
    ) -> list[Move]:
        """The moves of one piece or of all, for one action or for all, where the arguments are finite."""
        self._require_idle()
        actor = None if piece is None else self._own_piece(piece, "piece")
        names = list(self._ACTIONS) if action is None else [_one_of(action, "action", self._ACTIONS)]
        if answers is not None and not callable(answers):
            raise _invalid("answers", "a function", answers)
        moves: list[Move] = []
        with self._querying(None, answers):
            for name in () if self.over else names:
                _, _, method, is_exact = self._ACTIONS[name]
                candidates = getattr(self, method)(actor) if method else ()
                if is_exact:
                    moves += map(_new_move, zip(_repeat(name), candidates, _repeat(True)))
                    continue
                for arguments in candidates:
                    try:
                        self._check_allowed(name, tuple(arguments.values()))
                        moves.append(Move(name, arguments))
                    except _Needs:
                        moves.append(Move(name, arguments, False))
                    except _Refused:
                        continue
        return moves

    def perform(self, move: Move, *, dice: Dice = None, answers: Answers = None) -> Result:
        """Takes a move, which may come from another copy of this game."""
        if not isinstance(move, Move):
            raise _invalid("perform", "a Move", move)
        given = _record(move.arguments, "a move's arguments")
        by_id = {name: _by_id(value) for name, value in given.items()}
        return self._take(_one_of(move.action, "action", self._ACTIONS), by_id, dice, answers)

    def read(self, name: str, /, *args: object, dice: Dice = None, answers: Answers = None) -> Result:
        """Evaluates a value, a derived attribute or a table. It rolls no dice but those that it is given."""
        name = _one_of(name, "name", self._VALUES)
        return self._read(name, self._bind_arguments(name, args, {}), dice, answers)

    def _own_piece(self, piece: object, where: str) -> Piece:
        return _Pieces[Piece]().take(piece, where, self)

    def _holder(self, record: Mapping[str, Any], where: str) -> Piece:
        """Whose attributes a part of a request or a save is about."""
        if "piece" not in record or "place" in record:
            raise InputError(f"{where.rstrip('.') or 'the request'} needs 'piece', or on a map either that or 'place'")
        return self._own_piece(record["piece"], f"{where}piece")

    def _actors(self, kind: type[_P], actor: Piece | None) -> list[_P]:
        return self._every(kind) if actor is None else [actor] if isinstance(actor, kind) else []

    def _bind_arguments(self, name: str, args: Sequence[object], named: Mapping[str, object]) -> dict[str, object]:
        """Arguments as Python passes them, by their names in the rules."""
        fields = self._SIGNATURES[name].fields
        later = {field.slot: field.name for field in fields[len(args) :]}
        if len(args) > len(fields) or not named.keys() <= later.keys():
            raise InputError(f"{name!r} takes each of the arguments {[field.slot for field in fields]} once")
        given = {field.name: value for field, value in zip(fields, args, strict=False)}
        return given | {later[slot]: value for slot, value in named.items()}

    def _arguments(self, name: str, given: object) -> list[object]:
        fields = self._SIGNATURES[name].fields
        needed = [field.name for field in fields if field.needed]
        record = _record(given, f"args of {name!r}", [field.name for field in fields], needed)
        return [field.domain.take(record.get(field.name, field.default), repr(field.name), self) for field in fields]

    def _take(self, name: str, given: object, dice: Dice, answers: Answers) -> Result:
        return self._method(name)(*self._arguments(name, given), dice=dice, answers=answers)

    def _method(self, action: str) -> Callable[..., Result]:
        method: Callable[..., Result] = getattr(self, self._ACTIONS[action].method)
        return method

    @contextmanager
    def _querying(self, dice: Dice, answers: Answers) -> Iterator[None]:
        """Gives a query its own log, inputs and step count, since an action may be waiting for an answer."""
        saved = self._log, self._scratch, self._dice, self._answers, self._steps
        self._set_inputs(dice, answers)
        self._log, self._steps = [], 0
        try:
            yield
        finally:
            self._log, self._scratch, self._dice, self._answers, self._steps = saved

    def _check_allowed(self, name: str, arguments: Sequence[object]) -> None:
        """Raises what would stop the action before its own steps."""
        self._log = [("event", name, *arguments)]
        if self.over:
            raise _Refused([("game over", "", ())])
        if method := self._ACTIONS[name].refusals:
            self._trail.append(self._log[0])  # to see whether a turn can end, its earlier phases must
            try:
                if refusals := getattr(self, method)(*arguments):
                    raise _Refused(refusals)
            finally:
                self._rewind()

    def _check(self, name: str, given: object, dice: Dice, answers: Answers) -> Result:
        self._require_idle()
        arguments = self._arguments(name, given)
        with self._querying(dice, answers):
            try:
                self._check_allowed(name, arguments)
            except (_Refused, _Needs) as stop:
                self._log = self._evaluation_log()
                return self._unfinished(stop)
            return self._result(self._evaluation_log(), status="allowed")

    def _read(self, name: str, given: object, dice: Dice, answers: Answers) -> Result:
        arguments = self._arguments(name, given)
        with self._querying(() if dice is None else dice, answers):
            try:
                value = getattr(self, self._VALUES[name])(*arguments)
            except _Needs as stop:
                return self._unfinished(stop)
            self._require_all_used()
            domain = self._SIGNATURES[name].domain
            if not self._log or self._log[-1][:2] != ("value", name):
                self._log.append(("value", name, (), value, *arguments))
            return self._result(self._log, value=domain.give(value), _domain=domain)

    def _value(self, name: str, *args: object, dice: Dice = None, answers: Answers = None) -> object:
        result = self.read(name, *args, dice=dice, answers=answers)
        if result.question:
            missing = "dice" if result.question.kind == "dice" else "answers"
            raise InputError(f"{name!r} needs more {missing}: {result.question.text}")
        return result.value

    def _certain_value(self, name: str, *args: object) -> object:
        """One that neither asks nor rolls, and so needs no inputs and no `Result`."""
        signature = self._SIGNATURES[name]
        fields = zip(signature.fields, args, strict=True)
        arguments = [field.domain.take(each, repr(field.name), self) for field, each in fields]
        saved, self._log, self._steps = (self._log, self._steps), [], 0
        try:
            return signature.domain.give(getattr(self, self._VALUES[name])(*arguments))
        finally:
            self._log, self._steps = saved
