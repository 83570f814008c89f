"""Which player a piece belongs to.

    kind army:   side: side          an army belongs to `army's side`
    kind unit:   army: army          a unit to `unit's army's side`
    kind marker                      a marker to nobody in particular, so any player may act for it

A player is a side, or in a ruleset that hides things from pieces, one of those.
"""

from collections.abc import Iterator, Mapping

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Kinds, Value


@frozen
class Control:
    kinds: Kinds
    values: Mapping[str, Value]
    player: ty.Type

    def owners(self, subject: ex.Expression) -> Iterator[tuple[ex.Expression | None, ex.Expression]]:
        """For each kind that `subject` can be of and that has an owner: a test of the kind unless there is only the
        one, and the owner, who is absent if the piece is now nobody's. At most one test holds."""
        if self._is_player(subject.type):
            yield None, subject
            return
        own, found = ty.kinds_in(subject.type), list[str]()
        for kind in self.kinds.under(own):
            if self.kinds.is_a(kind.name, tuple(found)):
                continue
            is_only = own == (kind.name,)
            piece = subject if is_only else ex.Narrow(ty.Maybe(ty.Piece((kind.name,))), subject)
            if owner := self._owner(piece, kind.name, ()):
                found.append(kind.name)
                yield None if is_only else ex.Present(ty.YES_NO, piece), owner

    def link(self, kind: str) -> ex.Attribute | None:
        """The stored attribute that makes such a piece a player's: it holds the player, or a piece of theirs."""
        return self._link(kind, ())

    def _link(self, kind: str, passed: tuple[str, ...]) -> ex.Attribute | None:
        """One called `side` comes first, and one that must be given before an optional one."""
        attributes = self.kinds[kind].attributes
        if direct := [each for each in attributes if self._is_player(each.type)]:
            return min(direct, key=lambda each: (each.name != "side", isinstance(each.type, ty.Maybe)))
        for each in attributes:
            match each.type:
                case ty.Piece((held,)) if held not in passed:
                    if self._owner(ex.Variable(each.type, held), held, (*passed, kind)):
                        return each
        return None

    def _owner(self, piece: ex.Expression, kind: str, passed: tuple[str, ...]) -> ex.Expression | None:
        if self._is_player(ty.Piece((kind,))):
            return piece
        for value in self.values.values():
            if value.own_name == "side" and self._is_player(value.type) and self.kinds.is_a(kind, (value.owner or "",)):
                return ex.Consult(ty.unless_absent(value.type, piece.type), "value", value.name, (piece,))
        if not (link := self._link(kind, passed)):
            return None
        held = ex.Read(ty.unless_absent(link.type, piece.type), piece, link)
        return held if self._is_player(link.type) else self._owner(held, ty.kinds_in(link.type)[0], (*passed, kind))

    def _is_player(self, type: ty.Type) -> bool:
        if isinstance(own := ty.present(type), ty.Piece) and isinstance(self.player, ty.Piece):
            return all(self.kinds.is_a(kind, self.player.kinds) for kind in own.kinds)
        return own == self.player
