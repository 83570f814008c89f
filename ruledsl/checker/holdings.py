"""Lists that hold many of each member: `2 anchors, sail`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruledsl.checker.conversion import constant
from ruledsl.checker.scope import Scope
from ruledsl.diagnostics import Problem
from ruledsl.english import quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.runtime.holdings import _MOST_HELD
from ruledsl.syntax import terms


def is_written_out(node: terms.Expression) -> bool:
    if isinstance(node, terms.Arithmetic):
        return node.operator == "*" and isinstance(node.left, terms.Quantity) and isinstance(node.right, terms.Name)
    return isinstance(node, terms.Listing) or (isinstance(node, terms.Quantity) and node.unit is not None)


def held(scope: Scope, items: Sequence[terms.Expression], type: ty.Several) -> ex.Constant:
    among = type.item
    assert isinstance(among, ty.Enumeration)
    counts = dict.fromkeys(among.members, 0)
    for item in items:
        count, member = _counted(scope, item, among)
        counts[member] += count
        if counts[member] > _MOST_HELD:
            hint = f"A list holds at most {_MOST_HELD:,} of each."
            raise Problem("too-large", f"These are too many of `{member}`.", item.span, hint)
    return ex.Constant(type, tuple(member for member, count in counts.items() for _ in range(count)))


def _counted(scope: Scope, item: terms.Expression, among: ty.Enumeration) -> tuple[int, str]:
    match item:
        case terms.Quantity(unit=terms.Name() as name):
            number = item
        case terms.Arithmetic(left=terms.Quantity(unit=None) as number, operator="*", right=terms.Name() as name):
            pass
        case _:
            return 1, str(constant(scope, item, among).value)
    if not number.digits.isdecimal():
        raise Problem("whole-number", f"`{number.digits}` is not a whole number.", number.span, "Give a count.")
    without_times = terms.Name(name.span, re.sub(r"^[xX] ", "", name.text))
    found = (scope.symbols.in_either_number(among.members, each) for each in (name, without_times))
    if not (member := next(filter(None, found), None)):
        scope.symbols.unknown(name, among.name, among.members, f"Use {quoted(among.members[:12], 'or')}.")
    return int(number.digits), member
