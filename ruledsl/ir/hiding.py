"""What the `hide` lines can keep from a player, given what is known of a piece where a rule names it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.knowledge import ACTOR, ACTORS, PLAYER, Knowledge
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Hide
from ruledsl.model.control import Control
from ruledsl.model.ruleset import Event, Ruleset


@frozen
class Hiding:
    """For a ruleset that has `hide` lines."""

    disclosure: Disclosure

    @property
    def ruleset(self) -> Ruleset:
        return self.disclosure.ruleset

    @cached_property
    def nothing_known(self) -> Knowledge:
        return Knowledge(Control(self.ruleset.kinds, self.ruleset.values, self.disclosure.viewers()))

    def known_in(self, action: Event) -> Knowledge:
        """A seat acts only for what it controls."""
        known = self.nothing_known.outside(set(self.ruleset.clock.phases) - set(action.during) if action.during else ())
        if not action.parameters:
            return known
        actor = action.parameters[0].variable
        known = known.naming({actor.name: ACTORS if isinstance(actor.type, ty.Several) else ACTOR})
        return known if isinstance(actor.type, ty.Several) else known.owning(actor)

    def known_to(self, chooser: ex.Expression | None) -> Knowledge:
        """To the player who makes a choice, whose go it need not be."""
        if not chooser or self.nothing_known.term(chooser) == PLAYER:
            return self.nothing_known
        return evolve(self.nothing_known, may_be_inactive=True).owning(chooser)

    def lines(self, type: ty.Type, subject: ex.Expression, known: Knowledge | None) -> Iterator[Hide]:
        """Those that may apply to something of this type."""
        for case, hide in self.disclosure.lines:
            if isinstance(hide.piece.type, ty.Site):
                applies = hide.piece.type == ty.single(type)
            else:
                applies = bool(self.ruleset.kinds.overlap(ty.kinds_in(type), (hide.piece.name,)))
            if applies and not (known and known.spares(case, hide, subject)):
                yield hide

    def may_be_mistaken(self, type: ty.Type, subject: ex.Expression, known: Knowledge | None) -> bool:
        """Whether a disguise may hide that a piece is of this type."""
        disguises = (hide.piece.name for hide in self.lines(type, subject, known) if hide.all_but)
        return any(not self.ruleset.kinds.is_a(each, ty.kinds_in(type)) for each in disguises)

    def may_vanish(self, subject: ex.Expression, known: Knowledge | None) -> bool:
        lines = () if known and known.is_seen(subject) else self.lines(subject.type, subject, known)
        return any(not (each.attributes or each.all_but) for each in lines)

    def is_hidden(self, node: ex.Read, known: Knowledge | None) -> bool:
        lines = (each for each in self.lines(node.subject.type, node.subject, known) if each.attributes or each.all_but)
        return any((node.attribute.name in hide.attributes) != hide.all_but for hide in lines)
