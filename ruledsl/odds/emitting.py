"""Makes a resolver whose dice are looked at only when, and as far as, its rules read them.

    roll shots = 6d6                  shots = self.table__.throw(range(1, 7), 6)
    if count(shots >= 4) > 1 ...      if self.table__.read("count", shots, ">=", 4) > 1: ...

Everything else in it is the code that ships.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import evolve

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import find, rewritten
from ruledsl.python.expressions import value
from ruledsl.python.frames import Code, Frame

TABLE = "table__"  # no name from the rules has two underscores together
_ONE = ex.Constant(ty.WHOLE, 1)
_TURNED = {"is": "is", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def unread_dice(frame: Frame, node: ex.Expression) -> Code | None:
    """The code for a node that rolls, handles or reads dice."""

    def call(method: str, *arguments: object) -> Code:
        return Code(f"self.{TABLE}.{method}({', '.join(map(str, arguments))})")

    def face(die: ty.Die, of: ex.Expression) -> str:
        return (
            f"{die.face.members!r}.index({value(frame, of)})"
            if isinstance(die.face, ty.Enumeration)
            else value(frame, of)
        )

    match node:
        case ex.Roll(die=die, count=None):
            read = call("read", '"total"', value(frame, ex.Roll(ty.Pool(die), die, _ONE)))
            return Code(f"{die.face.members!r}[{read.text}]") if isinstance(die.face, ty.Enumeration) else read
        case ex.Roll(count=count) if count:
            return call("throw", _faces(node.die), value(frame, count), frame.cited)
        case ex.Handle(type=ty.Pool(die)):
            written = value if node.selector in ("highest", "lowest") else lambda _, operand: face(die, operand)
            step = repr(node.handling), repr(node.selector), node.operand and written(frame, node.operand), node.once
            return call("handle", value(frame, node.pool), *step, frame.cited)
        case ex.CountDice(pool=ex.Typed(type=ty.Pool(die))):
            paired = isinstance(node.other.type, ty.Pool)
            sort, other = ("pairs", value(frame, node.other)) if paired else ("count", face(die, node.other))
            return call("read", repr(sort), value(frame, node.pool), repr(node.operator), other)
        case ex.Apply(arguments=(pool,)) if isinstance(pool.type, ty.Pool):
            if node.function == "count":
                return call("read", '"count"', value(frame, pool), '"any"')
            if node.function in ("highest", "lowest"):
                pool = ex.Handle(pool.type, pool, "keep", node.function, _ONE, False)
            return call("read", '"total"', value(frame, pool))
    return None


def _faces(die: ty.Die) -> str:
    if isinstance(die.face, ty.Enumeration):
        return repr(tuple(map(die.face.members.index, map(str, die.faces))))
    plain = range(1, len(die.faces) + 1)
    return repr(plain if die.faces == tuple(plain) else die.faces)


def with_compared_dice(ruleset: Ruleset) -> Ruleset:
    """A single die that is only ever compared becomes a pool of one, so that it branches by each test and not by face.

    roll shot = d6; if shot >= 4 ...      becomes      roll shot = 1d6; if count(shot >= 4) is 1 ...
    """
    events = {name: rewritten(event, _in_body) for name, event in ruleset.events.items()}
    return evolve(ruleset, events=events)


def _in_body(node: Any) -> Any:
    for place, line in enumerate(node) if isinstance(node, tuple) else ():
        if isinstance(line, st.Let) and isinstance(line.value, ex.Roll) and not line.value.count:
            pool = ex.Variable(ty.Pool(line.value.die), line.variable.name)
            rest = rewritten(node[place + 1 :], _counting(line.variable, pool))
            if line.variable not in find(rest, ex.Variable):
                roll = st.Let(pool, ex.Roll(pool.type, line.value.die, _ONE), rolled=True)
                return (*node[:place], roll, *_in_body(rest))
    return node


def _counting(die: ex.Variable, pool: ex.Variable) -> Callable[[Any], Any]:
    def count(node: Any) -> Any:
        if isinstance(node, ex.Compare) and die in (node.left, node.right):
            operator, other = (node.operator, node.right) if node.left == die else (_TURNED[node.operator], node.left)
            if isinstance(other.type, ty.Number) or (isinstance(other.type, ty.Enumeration) and operator == "is"):
                return ex.Compare(ty.YES_NO, ex.CountDice(ty.WHOLE, pool, operator, other), "is", _ONE)
        return node

    return count
