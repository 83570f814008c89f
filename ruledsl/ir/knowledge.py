"""What is certain of a piece where a rule names it, and so which `hide` lines cannot keep it from the acting player.

    hide card from side that is not card's side if card is held
    forbid play unless some card whose side is active side ...        such a card is the player's own, so it is seen

Expressions that are known to be equal have the same *term*.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping

from attrs import evolve, frozen

from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.cases import Case, Hide
from ruledsl.model.control import Control

Term = Hashable
PLAYER: Term = ("player",)
PHASE: Term = ("phase",)
ACTOR: Term = ("actor",)  # the first argument
ACTORS: Term = ("actors",)  # the same, if it is a set


def _is_constant(term: Term) -> bool:
    return isinstance(term, tuple) and term[0] == "constant"


def _mentions(term: Term, part: Term) -> bool:
    return term == part or (isinstance(term, tuple) and any(_mentions(each, part) for each in term))


@frozen
class Knowledge:
    """`same` leads from a term to a simpler one, each of `apart` is a pair that differ, and `kinds` has those of
    which a piece is known to be one. The player `may_be_inactive` in a choice, and within a `hide` line, since all may
    act at once."""

    control: Control
    names: frozenset[tuple[str, Term]] = frozenset()
    same: frozenset[tuple[Term, Term]] = frozenset()
    apart: frozenset[frozenset[Term]] = frozenset()
    kinds: frozenset[tuple[Term, tuple[str, ...]]] = frozenset()
    may_be_inactive: bool = False

    @property
    def key(self) -> Hashable:
        return self.names, self.same, self.apart, self.kinds, self.may_be_inactive

    def term(self, node: ex.Expression) -> Term:
        found: Term = ("node", id(node), self.names)
        match node:
            case ex.Narrow() | ex.Require():
                return self.term(node.subject)
            case ex.Constant():
                return "constant", node.value
            case ex.Variable():
                found = dict(self.names).get(node.name, ("variable", node.name))
            case ex.Read():
                found = "read", self.term(node.subject), node.attribute.name
            case ex.Apply(function="active side") if self.control.player == ty.present(node.type):
                return found if self.may_be_inactive else PLAYER
            case ex.Apply(function="current phase"):
                found = PHASE
            case ex.Consult(source="value"):
                value = self.control.values[node.name]
                if value.default and not value.cases:
                    return self.within((each.name for each in value.parameters), node.arguments).term(value.default)
                found = "value", node.name, *map(self.term, node.arguments)
        return dict(self.same).get(found, found)

    def within(self, parameters: Iterable[str], arguments: Iterable[ex.Expression], *others: Term) -> Knowledge:
        """Inside a value or an event. It keeps only what is known of the arguments and of some `others`, so that like
        calls are alike."""
        names = frozenset(zip(parameters, map(self.term, arguments), strict=False))
        kept = [*(term for _, term in names), PHASE, *others]

        def matters(terms: Iterable[Term]) -> bool:
            return any(_mentions(term, each) or _mentions(each, term) for term in terms for each in kept)

        same, apart = frozenset(filter(matters, self.same)), frozenset(filter(matters, self.apart))
        return evolve(self, names=names, same=same, apart=apart, kinds=frozenset(e for e in self.kinds if e[0] in kept))

    def with_facts(self, other: Knowledge) -> Knowledge:
        same = frozenset((dict(other.same) | dict(self.same)).items())
        return evolve(self, same=same, apart=self.apart | other.apart, kinds=self.kinds | other.kinds)

    def naming(self, terms: Mapping[str, Term]) -> Knowledge:
        return evolve(self, names=frozenset((dict(self.names) | dict(terms)).items()))

    def owning(self, subject: ex.Expression) -> Knowledge:
        """With `subject` known to be the player's, unless its kind has no owner."""
        return evolve(self, same=self.same | {(self.term(owner), PLAYER) for _, owner in self.control.owners(subject)})

    def outside(self, phases: Iterable[str]) -> Knowledge:
        return evolve(self, apart=self.apart | {frozenset((PHASE, ("constant", each))) for each in phases})

    def seeing(self, piece: ex.Expression) -> Knowledge:
        return evolve(self, same=self.same | {(("seen", self.term(piece)), ("constant", True))})

    def is_seen(self, piece: ex.Expression) -> bool:
        return ("seen", self.term(piece)) in dict(self.same)

    def is_the_players(self, subject: ex.Expression) -> bool:
        """Or for a set of pieces, whether each is."""
        if isinstance(subject.type, ty.Several):
            return self.term(subject) == ACTORS and any(self.control.owners(ex.Variable(subject.type.item, "each")))
        owners = [owner for _, owner in self.control.owners(subject)]
        return bool(owners) and all(self.term(each) == PLAYER for each in owners)

    def assuming(self, variable: ex.Variable, tests: Iterable[ex.Expression]) -> Knowledge:
        """With what its type and `tests` say of `variable`."""
        own, same, apart = self.term(variable), set(self.same), set(self.apart)
        for part in tests:
            is_true, said = (False, part.operand) if isinstance(part, ex.Not) else (True, part)
            if isinstance(said, ex.Compare) and said.operator == "is":
                first, second = sorted(map(self.term, (said.right, said.left)), key=lambda e: not _mentions(e, own))
                if not is_true:
                    apart.add(frozenset((first, second)))
                elif _mentions(first, own) and first not in dict(same):
                    same.add((first, second))
            elif isinstance(said, ex.Read) and self.term(said) not in dict(same):
                same.add((self.term(said), ("constant", is_true)))
        kinds = self.kinds | {(own, ty.kinds_in(variable.type))}
        return evolve(self, same=frozenset(same), apart=frozenset(apart), kinds=kinds)

    def truth(self, test: ex.Expression) -> bool | None:
        """None if it is not known."""
        match test:
            case ex.Not():
                return None if (found := self.truth(test.operand)) is None else not found
            case ex.Logic():
                parts, deciding = [self.truth(each) for each in test.operands], test.operator == "or"
                return deciding if deciding in parts else None if None in parts else not deciding
            case ex.Present(subject=ex.Narrow() as narrowed):
                own = (kinds for term, kinds in self.kinds if term == self.term(narrowed))
                return None if all(self.control.kinds.overlap(e, ty.kinds_in(narrowed.type)) for e in own) else False
            case ex.Compare(operator="is"):
                pair = frozenset(map(self.term, (test.left, test.right)))
                return True if len(pair) == 1 else False if pair in self.apart or all(map(_is_constant, pair)) else None
        return next((each for each in (True, False) if self.term(test) == ("constant", each)), None)

    def spares(self, case: Case, hide: Hide, subject: ex.Expression) -> bool:
        """Whether this line is known to keep nothing of `subject` from the player."""
        line = evolve(self, may_be_inactive=True).naming(
            {hide.piece.name: self.term(subject), hide.viewers.variable.name: PLAYER}
        )
        return any(test and line.truth(test) is False for test in (hide.viewers.condition, case.condition))
