"""When a piece that goes out of a player's sight must have left play, so that they can be told so."""

from __future__ import annotations

from ruledsl.ir import taint
from ruledsl.ir.doubt import Doubts
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.footprint import ENDING
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import rewritten


def stays_in_sight(doubts: Doubts, kind: str, *, of_owner: bool) -> bool:
    """Whether such a piece is always seen under one name: by every player, or by an owner who never changes."""
    piece, known, effects = ex.Variable(ty.Piece((kind,)), "piece"), doubts.nothing_known, doubts.disclosure.effects
    written = {name for name, manner in effects.footprints.of(effects.statements).writes if manner != "remove"}
    if of_owner and not written.isdisjoint(effects.footprints.of(list(known.control.owners(piece))).reads):
        return False
    lines = doubts.lines(piece.type, piece, known.owning(piece) if of_owner else None)
    telling = set(doubts.disclosure.telling.get(kind, ()))
    return all(each.attributes and not each.all_but and telling.isdisjoint(each.attributes) for each in lines)


def veiled_arguments(doubts: Doubts, action: Event) -> tuple[int, ...] | None:
    """The places of the arguments that an action can take out of sight. None if it may do so to other pieces."""
    effects, own, others = doubts.disclosure.effects, set[str](), set[str]()
    for case, hide in doubts.disclosure.lines:
        tests = case.condition, hide.viewers
        own |= effects.footprints.of(tests).reads
        others |= effects.footprints.of(_without_attributes_of(hide.piece, tests)).reads
    written = effects.footprints.of((action.body, action.reactions)).writes
    if any(name in (ENDING, *others) or (manner == "remove" and name in own) for name, manner in written):
        return None
    places = {each.argument for each in taint.of_request(effects, action) if each.attribute in own}
    return None if None in places else tuple(sorted(each for each in places if each is not None))


def _without_attributes_of(piece: ex.Variable, tests: object) -> object:
    def blanked(node: object) -> object:
        return ex.Constant(node.type, None) if isinstance(node, ex.Read) and node.subject == piece else node

    return rewritten(tests, blanked)
