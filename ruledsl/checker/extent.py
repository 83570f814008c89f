"""Limits the chain length, nesting depth and number of uses of a value, table or event, with all that it uses.

    value a = 1
    value b = a + a
    value c = b + b        # a chain of 3, and 6 uses: each such line doubles the work

Later passes and the resolver follow names by recursion, so these limits are what keeps them within the stack.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from attrs import Factory, define

from ruledsl import limits
from ruledsl.diagnostics import Problem, Span
from ruledsl.model import expressions as ex
from ruledsl.model.nodes import callee, is_node
from ruledsl.model.ruleset import Table
from ruledsl.model.walk import children


class Extent(NamedTuple):
    chain: int = 0
    depth: int = 0
    uses: int = 0


class _LimitExceeded(Exception):
    """The message continues a sentence that opens with the name."""


OF_WAY = " (way)"  # after a way's name: its bans, stops and cost, as against its event
_HINT = "Join some of the steps, or keep a result in an attribute or a table."
LONG = f"builds on a chain of more than {limits.CHAIN} values, tables and events"
_DEEP = f"is nested more than {limits.DEPTH} deep, with all that it uses"
_WIDE = f"leads to more than {limits.USES:,} uses of values, tables and events"


def deep(span: Span) -> Problem:
    return Problem("too-large", f"This is nested more than {limits.DEPTH} deep, within all that uses it.", span, _HINT)


def problem(name: str, fault: str, span: Span) -> Problem:
    return Problem("too-large", f"`{name.removesuffix(OF_WAY)}` {fault}.", span, _HINT)


@define
class Extents:
    """`declared` gives the checked form of a name, if it has one."""

    declared: Callable[[str], object]
    _known: dict[str, Extent] = Factory(dict)

    def check(self, name: str, span: Span) -> None:
        try:
            self._named(name, Extent())
        except _LimitExceeded as exceeded:
            raise problem(name, str(exceeded), span) from None

    def _named(self, name: str, above: Extent) -> Extent:
        if name not in self._known:
            if above.chain >= limits.CHAIN:
                raise _LimitExceeded(LONG)
            self._known[name] = Extent()  # an event that leads back to itself is stopped in play
            chain, depth, uses = self._of(self.declared(name), above._replace(chain=above.chain + 1))
            if chain >= limits.CHAIN or depth > limits.DEPTH or uses > limits.USES:
                raise _LimitExceeded(LONG if chain >= limits.CHAIN else _DEEP if depth > limits.DEPTH else _WIDE)
            self._known[name] = Extent(chain + 1, depth, uses + 1)
        return self._known[name]

    def _of(self, node: object, above: Extent) -> Extent:
        if node is None or isinstance(node, ex.Constant | ex.Variable):
            return Extent()
        if above.depth > limits.DEPTH:
            raise _LimitExceeded(_DEEP)
        above = Extent(above.chain, above.depth + 1)
        parts = [self._of(child, above) for child in children(node)]
        if is_node(node) and (used := callee(node)):
            parts.append(self._named(used[1] + OF_WAY * (used[0] == "way"), above))
        chains, depths, uses = zip(Extent(), *parts, strict=True)
        # Only one cell of a table is read.
        return Extent(max(chains), max(depths) + 1, max(uses) if isinstance(node, Table) else sum(uses))
