"""Works out what holds of a piece throughout a game, from its kind and the values that are printed on it."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum

from attrs import evolve, field, frozen

from ruledsl.book.kit.roles import Roles
from ruledsl.book.kit.supply import Item
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.constants import fold

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Token(Enum):
    UNKNOWN = "it depends on the game"
    PIECE = "the piece itself"


Known = ex.Datum | Token


def actors(action: rs.Event) -> list[rs.Parameter]:
    """The pieces that act: the first that it names, and any group. The rest are acted on."""
    pieces = [each for each in action.parameters if ty.kinds_in(each.type)]
    return [each for each in pieces if each is pieces[0] or isinstance(each.type, ty.Several)]


@frozen
class Foresight:
    """`state` has what is taken to hold besides, and `names` what variables stand for."""

    roles: Roles
    item: Item
    state: Mapping[ex.Attribute, ex.Datum] = field(factory=dict)
    names: Mapping[str, Known] = field(factory=dict)

    def called(self, name: str) -> Foresight:
        """With this as the only variable that is known, which is the piece."""
        return evolve(self, names={name: Token.PIECE})

    def is_a(self, type: ty.Type) -> bool:
        return self.roles.ruleset.kinds.is_a(self.item.kind.name, ty.kinds_in(type))

    def can_take(self, action: rs.Event) -> bool:
        """False only if some ban always holds."""

        def is_barred(actor: rs.Parameter, ban: cs.Case) -> bool:
            if not isinstance(ban.outcome, cs.Forbid):
                return False
            if not (over := ban.outcome.over):
                return not isinstance(actor.type, ty.Several) and self.called(actor.name).holds(ban, action.bans)
            own = self.called(over.variable.name)
            is_among = isinstance(over.source, ex.Variable) and over.source.name == actor.name and not over.extreme
            is_among = is_among and self.is_a(over.variable.type) and own.value(over.condition) is True
            return is_among and own.holds(ban, action.bans)

        own = (each for each in actors(action) if self.is_a(each.type))
        return any(not any(is_barred(actor, ban) for ban in action.bans) for actor in own)

    def holds(self, case: cs.Case, among: Sequence[cs.Case]) -> bool:
        """Whether it is sure to, and nothing can beat it."""
        return self.value(case.condition) is True and all(
            self.value(among[e].condition) is False for e in case.beaten_by
        )

    def value(self, node: ex.Expression | None) -> Known:
        """No condition at all is true."""
        ruleset = self.roles.ruleset
        match node:
            case None:
                return True
            case ex.Variable():
                return self.names.get(node.name, Token.UNKNOWN)
            case ex.Require():
                return self.value(node.subject)
            case ex.Narrow():
                subject = self.value(node.subject)
                return None if subject is Token.PIECE and not self.is_a(node.type) else subject
            case ex.Read():
                return self._read(node)
            case ex.Present():
                return subject if (subject := self.value(node.subject)) is Token.UNKNOWN else subject is not None
            case ex.Not():
                return operand if (operand := self.value(node.operand)) is Token.UNKNOWN else not operand
            case ex.Logic():
                found, deciding = list(map(self.value, node.operands)), node.operator == "or"
                return deciding if deciding in found else Token.UNKNOWN if Token.UNKNOWN in found else not deciding
            case ex.Compare():
                return self._compared(node)
            case ex.Contains():
                return self._contained(node)
            case ex.Consult(source="value", arguments=(_, *_)):
                return self._consulted(node, ruleset.values[node.name])
            case ex.Apply(function="in scenario"):
                is_only = [each.title for each in ruleset.scenarios] == [self.value(node.arguments[0])]
                return is_only or Token.UNKNOWN
            case ex.Arithmetic():
                left, right = self.value(node.left), self.value(node.right)
                if isinstance(left, Token) or isinstance(right, Token):
                    return Token.UNKNOWN
                node = evolve(node, left=ex.Constant(node.left.type, left), right=ex.Constant(node.right.type, right))
        return folded.value if (folded := fold(node, ruleset.values)) else Token.UNKNOWN

    def _read(self, node: ex.Read) -> Known:
        attribute, subject = node.attribute, self.value(node.subject)
        if subject is None:
            return False if attribute.type == ty.YES_NO else None
        if subject is not Token.PIECE:
            return Token.UNKNOWN
        if attribute in self.state:
            return self.state[attribute]
        own = self.item.values.get(attribute.name)
        return own.value if own and self.roles.is_fixed(self.item.kind, attribute) else Token.UNKNOWN

    def _compared(self, node: ex.Compare) -> Known:
        left, right = self.value(node.left), self.value(node.right)
        if left is None or right is None:
            return False if node.operator != "is" or left is not right else Token.UNKNOWN
        if _is_distance(node.left) and isinstance(node.right, ex.Read) and right == 0 and node.operator in ("<=", ">"):
            return node.operator == ">"  # a piece with a range of 0 reaches nothing
        if isinstance(left, Token) or isinstance(right, Token):
            return Token.UNKNOWN
        if node.operator == "is":
            return left == right
        if isinstance(type := ty.present(node.left.type), ty.Enumeration):
            left, right = type.members.index(str(left)), type.members.index(str(right))
        if isinstance(left, str | tuple) or isinstance(right, str | tuple):
            return Token.UNKNOWN
        return bool(_ORDERS[node.operator](left, right))

    def _contained(self, node: ex.Contains) -> Known:
        """A set that rules change keeps the members that they never name."""
        read, member, members = node.collection, self.value(node.item), self.value(node.collection)
        if member is None or members is None:
            return False
        if isinstance(read, ex.Read) and isinstance(member, str) and self.value(read.subject) is Token.PIECE:
            own = self.item.values.get(read.attribute.name)
            members = own.value if own and self.roles.is_fixed(self.item.kind, read.attribute, member) else members
        return member in members if isinstance(members, tuple) and not isinstance(member, Token) else Token.UNKNOWN

    def _consulted(self, node: ex.Consult, declared: rs.Value) -> Known:
        given = list(zip(declared.parameters, map(self.value, node.arguments), strict=True))
        if any(value is None and not isinstance(each.type, ty.Maybe) for each, value in given):
            return False if declared.type == ty.YES_NO else None
        if declared.cases or not declared.default:
            return Token.UNKNOWN
        return evolve(self, names={each.name: value for each, value in given}).value(declared.default)

    def reads(self, nodes: Sequence[ex.Read]) -> Iterator[ex.Attribute]:
        """The attributes that these read of the piece itself."""
        return (each.attribute for each in nodes if self.value(each.subject) is Token.PIECE)


def _is_distance(node: ex.Expression) -> bool:
    node = node.subject if isinstance(node, ex.Round) else node
    return isinstance(node, ex.Apply) and node.function == "distance"
