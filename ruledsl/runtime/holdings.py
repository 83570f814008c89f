"""Members of which a piece may hold many of each."""

from __future__ import annotations

from collections import Counter as _Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ruledsl.runtime.domains import _Members, _PieceSource, _Several
from ruledsl.runtime.errors import _T, _invalid

_MOST_HELD = 1_000  # of each member; a list that is added to itself would otherwise double without end


class _Holdings(_Several[_T]):
    """They are kept in their declared order, with the repeats together."""

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> tuple[_T, ...]:
        held = super().take(value, where, game)
        if isinstance(value, list | tuple) and len(held) < len(value):
            raise _invalid(where, f"at most {_MOST_HELD} of each", value)
        return held

    def fit(self, value: Sequence[_T]) -> tuple[_T, ...]:
        assert isinstance(self.item, _Members)
        counts = _Counter(value)
        return tuple(each for each in self.item.members for _ in range(min(counts[each], _MOST_HELD)))

    def apply(self, value: Sequence[_T], operation: str, operand: Any) -> Sequence[_T]:
        if operation == "subtract":
            return list((_Counter(value) - _Counter(operand)).elements())
        return super().apply(value, operation, operand)


def _joined(members: _Members[_T], groups: Iterable[Sequence[_T]]) -> list[_T]:
    return sorted((each for group in groups for each in group), key=members.rank.__getitem__)
