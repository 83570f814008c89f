"""Seats in a ruleset that hides things.

A player's options and errors come from an *apparent game*, which is built from their view and from nothing else. So two
games that look alike give the same. The real game is consulted only when a move is made, and may then refuse it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache as _cache
from hashlib import blake2b as _blake2b
from typing import Any, ClassVar, Self

from ruledsl.runtime.answering import _Answers
from ruledsl.runtime.errors import InputError, RuleError, _Unseen
from ruledsl.runtime.holding import _Attempt, _Hold
from ruledsl.runtime.inputs import _Plain
from ruledsl.runtime.listing import _Listing
from ruledsl.runtime.options import _are_there, _typed
from ruledsl.runtime.pieces import _P, Piece, _plain_piece
from ruledsl.runtime.reporting import _Reporting
from ruledsl.runtime.results import Result, _Entry, _Refusal
from ruledsl.runtime.seats import _Seats
from ruledsl.runtime.secrets import _pieces_in, _Sight, _Sights


def _read_unseen(piece: Piece, name: str) -> object:
    raise AttributeError(name) if name.startswith("_") else _Unseen()


@_cache
def _partly_seen(kind: type[Piece]) -> type[Piece]:
    """Only this subclass looks out for a hidden attribute, so that real pieces pay nothing."""
    return type(kind.__name__, (kind,), {"__getattr__": _read_unseen})


def _stand_in(piece: Piece, sight: _Sight) -> Piece:
    kind = next(each for each in type(piece).__mro__ if vars(each).get("kind") == sight.mask.kind)
    is_whole = not sight.is_disguised and len(sight.values) == len(piece._fields) and None not in sight.values.values()
    return object.__new__(kind if is_whole else _partly_seen(kind))


class _Veiled(_Seats, _Reporting):
    # By action or way, the rules that something unseen could lift, and so that never take an option away.
    _UNSURE: ClassVar[dict[str, tuple[str, ...]]] = {}
    # The limits that another player may have used in secret, each with whether a use is for something of its user's.
    _UNSEEN_LIMITS: ClassVar[dict[tuple[str, int], bool]] = {}
    # The kinds whose pieces never go out of their owner's sight, each with whether that holds for every player.
    _IN_SIGHT: ClassVar[dict[str, bool]] = {}
    _VEILS: ClassVar[dict[str, tuple[int, ...]]] = {}  # for actions that can hide no piece but these arguments
    _DISCREET: ClassVar[tuple[str, ...]] = ()  # the actions that can show their player no secret
    _disguised: Sequence[Piece] = ()  # of an apparent game

    def _apparent(self, player: str) -> tuple[Self, dict[Piece, Piece]]:
        """The game as the player sees it, and the piece that each of its pieces stands for."""
        sights = self._sights(viewer := self._viewer(player))
        if isinstance(viewer, Piece):
            sights.setdefault(viewer, _Sight(viewer, {}))
        clones = {
            e: _stand_in(e, sights[e]) if e in sights and e._key == "piece" else object.__new__(type(e))
            for e in self._records()
        }
        game, seen = self._blank(0, False), {sight.mask: clones[each] for each, sight in sights.items()}
        game._state.update(self._state, rolled=0)
        game._copy_from(self, clones)
        game._pieces, game._by_kind, game._holders, game._unsorted, game._joined = {}, {}, {}, set(), 0
        for record, (mask, shown, _) in sights.items():
            clone, values = clones[record], {slot: seen[e] if isinstance(e, Piece) else e for slot, e in shown.items()}
            if record._key != "piece":
                game._show_site(clone, values)
                continue
            known = (
                slot for slot, e in values.items() if e is not None or hasattr(clone._fields[slot].domain, "inner")
            )
            vars(clone).clear()
            vars(clone).update(
                {slot: values[slot] for slot in known}, id=player if record is viewer else mask.id, _order=0
            )
        for record in (each for each in sights if each._key == "piece"):
            game._enter(clones[record])
        game._disguised = [clones[each] for each, sight in sights.items() if sight.is_disguised]
        game._unsure = self._UNSURE
        game._forget_secret_uses(player)
        return game, {clones[each]: each for each in sights if each._key == "piece"}

    def _forget_secret_uses(self, player: str) -> None:
        uses: dict[tuple[str, int, Any], object] = getattr(self, "_uses", {})
        own = self._identities(player)
        for action, place, holder in [key for key in uses if key[:2] in self._UNSEEN_LIMITS]:
            is_seen = isinstance(holder, Piece) and self._pieces.get(holder.id) is holder
            owner = self._known_controller(holder) if is_seen else holder
            if not (self._UNSEEN_LIMITS[action, place] and owner and owner in own):
                del uses[action, place, holder]

    def _show_site(self, site: Piece, values: Mapping[str, Any]) -> None:
        """The indexes have been emptied."""
        for slot, value in values.items():
            if slot in self._INDEXED:
                vars(site)[slot] = None
            if slot in self._INDEXED or vars(site)[slot] != value:
                self._store(site, slot, value)

    def _perhaps(self, *kinds: type[_P]) -> list[_P]:
        """The pieces that are of one of these kinds, or whose disguise may hide that they are."""
        above = {name for kind in kinds for name in kind._lineage}
        disguised: list[Any] = [e for e in self._disguised if e.kind in above and not isinstance(e, kinds)]
        return [*(each for kind in kinds for each in self._every(kind)), *disguised]

    def _known_controller(self, piece: Piece) -> object:
        """A piece whose owner is hidden is not known to be the player's."""
        try:
            return self._controller(piece)
        except _Unseen:
            return None

    def _concerns(self, refusals: Sequence[_Refusal], player: str) -> bool:
        try:
            return super()._concerns(refusals, player)
        except _Unseen:
            return False

    def _clock_refusals(self) -> Sequence[_Refusal]:
        unsure = self._unsure.get(self._clock_action(), ())
        return [each for each in super()._clock_refusals() if each[0] not in unsure]

    def _listing(self, player: str) -> _Listing:
        game, real = self._apparent(player)
        return _Listing(game, player, self._PLANS, real)

    def _try(self, attempt: _Attempt) -> Result:
        """A disguise may hide that a piece is of the wrong kind, or another player's."""
        try:
            arguments = self._arguments(attempt.action, attempt.args)
            with self._querying(None, None):
                fits = self._controls(self._identities(attempt.player), arguments[:1])
        except InputError:
            if not _are_there(self, attempt.action, attempt.args, self._pieces):
                raise
            fits = False
        if fits:
            return super()._try(attempt)
        values = _typed(self, attempt.action, attempt.args, self._pieces)
        return self._result([("event", attempt.action, *values.values())], status="refused")

    # Questions

    def _answers_for(self, hold: _Hold) -> _Answers:
        game, real = self._apparent(hold.asked)
        question, seen = hold.question, {piece: clone for clone, piece in real.items()}
        listed = question.options or ()
        mentioned = _pieces_in((question.chooser, *question.arguments.values(), *(hold.reaction or ())))
        offered = self._shuffled([each for each in listed if isinstance(each, Piece) and each not in seen])
        for piece in (*offered, *mentioned):
            if piece not in seen:
                clone = seen[piece] = object.__new__(Piece)
                number = offered.index(piece) + 1 if piece in offered else "?"
                vars(clone)["id"], real[clone] = self._WORDS["hidden"].format(number), piece

        def masked(value: Any) -> Any:
            if isinstance(value, list | tuple) and _pieces_in(value):
                return sorted(map(masked, value), key=str)
            return seen[value] if isinstance(value, Piece) else value

        chooser, arguments = masked(question.chooser), {name: masked(e) for name, e in question.arguments.items()}
        if question.kind == "fact":
            text = self._phrase(question.name, list(arguments.values()))[1]
        else:
            text = self._WORDS["choice"].format(self._term(chooser))
        pieces = [clone for piece, clone in seen.items() if piece in listed]
        options = question.options and (*pieces, *(each for each in listed if not isinstance(each, Piece)))
        question = question._replace(text=text, chooser=chooser, options=options, arguments=arguments)
        return _Answers(game, question, hold.reaction and tuple(map(masked, hold.reaction)), real)

    def _shuffled(self, pieces: list[Piece]) -> list[Piece]:
        """In an order that is new in each position, so that a place in it cannot be followed from one to the next."""
        if not pieces:
            return []
        assert self._hold
        position = [(id, _plain_piece(piece)) for id, piece in self.pieces.items()]
        salt = ascii((self._seed, self._state["tick"], self._state["rolled"], position, self._hold.attempt.answers))
        key = _blake2b(salt.encode()).digest()
        return sorted(pieces, key=lambda piece: _blake2b(ascii(piece.id).encode(), key=key).digest())

    def _question_for(self, player: object) -> _Plain:
        assert self._hold
        return super()._question_for(player) if player == self._hold.asked else {"player": self._hold.asked}

    # News and undo

    def _told(self, result: Result, player: str) -> _Plain | None:
        """What an action has done up to its question is told as if that were all of it."""
        hold, busy, latest = self._hold, self._busy, self._latest
        if hold:
            self._busy, self._latest = False, self._last_step()
            result = self._result(result._log)
        try:
            told = self._view_of(result, self._viewer(player), is_news=True)
            told |= {"status": "needs", "question": self._question_for(player)} if hold else {}
        except RuleError:  # the `hide` lines fail here, so nothing is known to be safe to tell
            return None
        finally:
            self._busy, self._latest = busy, latest
        return told if hold or told["steps"] else None

    def _known_to_have_left(self, viewer: object, before: _Sights, step: _Entry) -> list[Piece]:
        veils = self._VEILS.get(step[1])
        doubtful = _pieces_in(step[2 + place] for place in veils or ())

        def is_known(piece: Piece) -> bool:
            if (veils is not None and piece not in doubtful) or self._IN_SIGHT.get(piece.kind):
                return True
            return piece.kind in self._IN_SIGHT and self._players_behind(piece, before) == {viewer}

        return [e for e in before if e._key == "piece" and not e._game and not before[e].is_disguised and is_known(e)]

    def _is_telling(self, player: str, answered: _Hold | None, results: Sequence[Result]) -> bool:
        """An action that is discreet may still use secrets of the player who takes it. And a question cannot be held
        again if others have decided since, which they may have done in secret."""
        if answered and (answered.attempt.player != player or self._active_players()[1:]):
            return True
        return any(each._log[0][0] == "event" and each._log[0][1] not in self._DISCREET for each in results)

    def _shows_change(self, result: Result) -> bool:
        """Whether the game passes on must not depend on a hidden change."""
        return False
