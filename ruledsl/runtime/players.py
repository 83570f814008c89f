"""Who the players are, what each controls, and who may decide now."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Self

from ruledsl.runtime.errors import RuleError
from ruledsl.runtime.inputs import _one_of, _record, _sequence
from ruledsl.runtime.pieces import _P, Piece
from ruledsl.runtime.plain_interface import _PlainInterface
from ruledsl.runtime.results import Result, _Needs, _plain, _Refusal, _Refused

_ANYONE = ""  # controls a piece of a kind that has no owner
_LONE_PLAYER = "player"


class _Players(_PlainInterface):
    _PLAYER_KIND: ClassVar[str] = ""  # if pieces stand for the players
    # An action's words without the arguments at these places, for when those have their defaults.
    _SHORTER: ClassVar[dict[str, tuple[tuple[tuple[int, ...], str], ...]]] = {}
    _acting_as: Collection[object] = ()  # while one player's options are listed

    def _controller(self, piece: Piece) -> object:
        """A player, a side or `_ANYONE`. None if the piece is now nobody's."""
        return _ANYONE

    def _team_of(self, piece: Piece) -> object:
        """The side of a piece that stands for a player."""
        return None

    def _players(self) -> Sequence[str]:
        if self._PLAYER_KIND:
            return [piece.id for piece in sorted(self._by_kind.get(self._PLAYER_KIND, ()), key=lambda e: e._order)]
        return self._playing() or (_LONE_PLAYER,)

    def _identities(self, player: str) -> tuple[object, ...]:
        """The controllers that this player acts as."""
        if not self._PLAYER_KIND:
            return _ANYONE, player
        side = self._team_of(piece := self.piece(player))
        return (_ANYONE, piece) if side is None else (_ANYONE, piece, side)

    def _controls(self, identities: Collection[object], actor: object) -> bool:
        """`actor` is the first argument of an action."""
        if isinstance(actor, list | tuple):
            return all(self._controls(identities, each) for each in actor)
        return not isinstance(actor, Piece) or self._controller(actor) in identities

    def _actors(self, kind: type[_P], actor: Piece | None) -> list[_P]:
        actors, own = super()._actors(kind, actor), self._acting_as
        return [each for each in actors if self._known_controller(each) in own] if own else actors

    def _known_controller(self, piece: Piece) -> object:
        return self._controller(piece)

    def _players_of(self, thing: object) -> list[str]:
        """Those to whom a piece or a side belongs. There are none if it is anybody's or nobody's."""
        with self._querying(None, None):
            owner = self._controller(thing) if isinstance(thing, Piece) else thing
            return [each for each in self._players() if owner and owner in self._identities(each)]

    def _viewer(self, viewer: object) -> object:
        is_lone = viewer == _LONE_PLAYER and self._players() == (_LONE_PLAYER,)
        return viewer if is_lone else super()._viewer(viewer)

    # Whose time it is

    def _active_players(self) -> Sequence[str]:
        side = self._side()
        if side is None:
            return self._players()
        if not self._PLAYER_KIND:
            return (side,)
        return [each for each in self._players() if self._team_of(self._pieces[each]) in (side, None)]

    def _due(self) -> tuple[str, ...]:
        """The players whose time it is. Once all have finished, the phase goes on only if something refuses its end.
        Then it is the time of those who are concerned."""
        if self.over:
            return ()
        active = self._active_players()
        if not (finished := self._finished()):
            return tuple(active)
        if left := tuple(each for each in active if each not in finished):
            return left
        refusals = self._clock_refusals()
        return tuple(each for each in active if not refusals or self._concerns(refusals, each))

    def _clock_action(self) -> str:
        return "end phase" if "end phase" in self._ACTIONS else "end turn"

    def _clock_refusals(self) -> Sequence[_Refusal]:
        """Those that are known without asking."""
        if self._ACTIONS[name := self._clock_action()].refusals:
            with self._querying(None, None):
                try:
                    self._check_allowed(name, ())
                except _Refused as refused:
                    return refused.refusals
                except (_Needs, RuleError):
                    return ()
        return ()

    def _concerns(self, refusals: Sequence[_Refusal], player: str) -> bool:
        """Whether one of the refusals is about this player, or about no other who could do something about it."""
        active = self._active_players() if refusals else ()
        for _, _, about in refusals:
            owners = {owner for each in about for owner in self._players_of(each) if owner in active}
            if not owners or player in owners:
                return True
        return False

    # Where several act at once, each ends the phase for themselves. A mark counts only in the phase of its tick.

    def _finished(self) -> tuple[str, ...]:
        tick, players = self._state.get("finished", (None, ()))
        return players if tick == self._state["tick"] else ()

    def _with_finished(self, players: Collection[object]) -> tuple[int, tuple[str, ...]]:
        known = self._players()
        marked = {*self._finished(), *(_one_of(_plain(each), "a finished player", known) for each in players)}
        return self._state["tick"], tuple(each for each in known if each in marked)

    def _finish(self, player: str) -> Result:
        mark = self._state, "finished", self._with_finished([player])
        return self._transact({"call": "finish", "player": player}, self._put, [mark])

    def to_dict(self) -> dict[str, Any]:
        """The game as plain data, from which `from_dict` goes on exactly as this one would."""
        finished = [each for each in self._finished() if each in self._players()]
        return super().to_dict() | ({"finished": finished} if finished else {})

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], seed: int | None = None, *, history: bool = True) -> Self:
        """A game from plain data. A `seed` starts the dice afresh, in place of the saved ones."""
        rest = _record(data, "the game")
        finished = rest.pop("finished", None)
        game = super().from_dict(rest, seed, history=history)
        if finished is not None:
            game._state["finished"] = game._with_finished(_sequence(finished, "finished"))
        return game
