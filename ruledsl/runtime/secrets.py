"""What one player sees of a position, in a ruleset that hides things. A *sight* is what they see of one piece."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from hashlib import blake2b as _blake2b
from typing import Any, ClassVar, NamedTuple

from ruledsl.runtime.domains import _Domain
from ruledsl.runtime.errors import InputError
from ruledsl.runtime.pieces import Piece, _plain_piece
from ruledsl.runtime.plain_interface import _PlainInterface


class _Secret(NamedTuple):
    """Hides these `slots`, or with none the whole piece. With a `disguise`, it shows only that kind and the slots."""

    slots: tuple[str, ...] = ()
    disguise: str = ""


class _Sight(NamedTuple):
    """`mask` stands for the piece in a view. It is the piece itself, unless that goes by an alias."""

    mask: Piece
    values: dict[str, Any]
    is_disguised: bool = False


_Sights = dict[Piece, _Sight]


def _pieces_in(values: Iterable[object]) -> list[Piece]:
    """Those that are among the values, or in a set that is."""
    items = (each for value in values for each in (value if isinstance(value, list | tuple) else [value]))
    return [each for each in items if isinstance(each, Piece)]


def _masked(value: object, sights: _Sights) -> Any:
    """A set of pieces is put in the viewer's order, since its own may tell what the disguised ones are."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], Piece):
        return tuple(sight.mask for each, sight in sights.items() if each in value)
    return (sights[value].mask if value in sights else None) if isinstance(value, Piece) else value


class _Secrets(_PlainInterface):
    _VIEWERS: ClassVar[_Domain[Any]]
    # The kinds that rules create and that can be hidden. The number in such an id would tell how many others there are.
    _ALIASED: ClassVar[tuple[str, ...]] = ()
    _TELLING: ClassVar[dict[str, tuple[str, ...]]] = {}  # by kind, the attributes that the book's lists tie to an id

    def view(self, viewer: str | Piece) -> dict[str, Any]:
        """What a side, or the player that a piece stands for, may know of the game."""
        sights = self._sights(self._viewer(viewer))
        pieces = {mask.id: _plain_piece(mask, values) for mask, values, _ in sights.values() if mask._key == "piece"}
        winners = [name for each in self.winners if (name := self._known_as(each, sights))] if self.over else None
        clock, seen = self._time_at(self._state["tick"])[0], {each: sight.values for each, sight in sights.items()}
        return {"pieces": pieces, "clock": clock, "winners": winners, **self._view_of_map(seen)}

    def _secrets(self, piece: Piece, viewer: Any) -> Iterator[_Secret]:
        raise NotImplementedError

    def _viewer(self, viewer: object) -> object:
        return self._VIEWERS.take(viewer, "viewer", self)

    def _mask(self, piece: Piece, disguise: str = "") -> Piece:
        """The disguise goes into the alias, so that nobody can learn a piece's kind by trying others before it."""
        digest = _blake2b(ascii((self._seed, piece.id, disguise)).encode(), digest_size=5)
        mask, kind = object.__new__(Piece), disguise or piece.kind
        vars(mask).update(id=f"{kind} #{digest.hexdigest()}", kind=kind, _fields=piece._fields)
        return mask

    def _is_numbered(self, piece: Piece) -> bool:
        """One that a scenario starts with is in the book, so its number tells nothing."""
        if piece.kind not in self._ALIASED or not piece.id.removeprefix(f"{piece.kind} ").isdigit():
            return False
        scenario = getattr(self, "_SCENARIOS", {}).get(self._state.get("scenario"))
        return not (scenario and piece.id in scenario.pieces)

    def _find(self, id: str) -> Piece | None:
        kind = id.rpartition(" #")[0]
        if id in self._pieces or not kind:
            return self._pieces.get(id)
        among = self._by_kind.get(kind, ())
        return next((piece for piece in among if id in (self._mask(piece, kind).id, self._mask(piece).id)), None)

    def _known_as(self, winner: str, sights: _Sights) -> str | None:
        if winner in self._SIDES:
            return winner
        return next(
            (sight.mask.id for each, sight in sights.items() if (each._key, each.id) == ("piece", winner)), None
        )

    def _sights(self, viewer: object) -> _Sights:
        """Disguised pieces come last, by their aliases: the order in which they joined may tell what they are."""
        plain: _Sights = {}
        disguised: _Sights = {}
        with self._querying(None, None):
            for piece in self.pieces.values():
                secrets = list(self._secrets(piece, viewer))
                if _Secret() in secrets:
                    continue
                shown = (s for s in piece._fields if all((s in each.slots) == bool(each.disguise) for each in secrets))
                values = {slot: vars(piece)[slot] for slot in shown}
                if kinds := [each.disguise for each in secrets if each.disguise]:
                    disguised[piece] = _Sight(self._mask(piece, max(kinds, key=piece._lineage.index)), values, True)
                elif secrets and any(slot not in values for slot in self._TELLING.get(piece.kind, ())):
                    disguised[piece] = _Sight(self._mask(piece), values)
                else:
                    plain[piece] = _Sight(self._mask(piece) if self._is_numbered(piece) else piece, values)
            for site in self._sites():  # what is hidden of it shows as it is printed
                hidden = {slot for each in self._secrets(site, viewer) for slot in each.slots}
                values = {slot: (self._printed(site) if slot in hidden else vars(site))[slot] for slot in site._fields}
                plain[site] = _Sight(site, values)
        sights = plain | dict(sorted(disguised.items(), key=lambda pair: pair[1].mask.id))
        for sight in sights.values():
            sight.values.update({slot: _masked(value, sights) for slot, value in sight.values.items()})
        return sights

    def _owner(self, chooser: Any) -> Any:
        """The player who makes a choice: the chooser, or the only player among a piece's attributes."""
        held = [vars(chooser)[slot] for slot in chooser._fields] if isinstance(chooser, Piece) else []
        for candidates in ([chooser], held):
            if players := {each for each in candidates if self._is_viewer(each)}:
                return players.pop() if len(players) == 1 else None
        return None

    def _players_behind(self, actor: object, sights: _Sights) -> set[object]:
        """The players that `actor` is or belongs to, by attributes that are not optional, as far as those are seen.
        A piece with a secret from the viewer is not known to be the viewer's."""
        players, pending = set[object](), list[object](_pieces_in([actor])) or [actor]
        for each in pending:
            if self._is_viewer(each):
                players.add(each)
            elif isinstance(each, Piece):
                if each not in sights or len(sights[each].values) < len(each._fields):
                    return set()
                held = (vars(each)[slot] for slot, field in each._fields.items() if not hasattr(field.domain, "inner"))
                pending += [value for value in held if value not in pending]
        return players

    def _is_viewer(self, value: object) -> bool:
        try:
            return isinstance(value, str | Piece) and self._viewer(value) == value
        except InputError:
            return False
