"""A domain stands for a type at run time. It checks a host's input, and turns values into plain data and text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, cast
from typing import Protocol as _Protocol

from ruledsl.runtime.errors import _T, _invalid
from ruledsl.runtime.inputs import _one_of, _Plain


class _PieceSource(_Protocol):
    """The part of a game's interface that a domain uses."""

    def _find(self, id: str) -> Any: ...


class _Domain(Generic[_T]):
    takes = ""
    options: tuple[object, ...] | None = None
    operations: tuple[str, ...] = ("set",)
    is_number = False

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _T:
        """`value`, given typed or as plain data, in the form that rules work with."""
        raise NotImplementedError

    def give(self, value: _T) -> object:
        """`value` as a host gets it."""
        return value

    def told(self, value: _T) -> _T:
        """An argument without anything that was worked out from the position, which may hold secrets."""
        return value

    def plain(self, value: _T) -> object:
        return value

    def show(self, value: _T) -> str:
        return str(self.plain(value))

    def schema(self) -> _Plain:
        return {"enum": list(self.options)} if self.options else {"type": "string", "description": self.takes}

    def fit(self, value: _T) -> _T:
        """`value`, clamped to the range."""
        return value

    def apply(self, value: _T, operation: str, operand: Any) -> _T:
        return cast(_T, operand)

    def merged(self, changes: Sequence[tuple[str, Any]]) -> list[tuple[str, Any]]:
        """At most three operations and operands that do to any value what `changes` do one after another."""
        operation, value = changes[0]
        for later, operand in changes[1:]:
            operation, value = "set" if later == "set" else operation, self.fit(self.apply(value, later, operand))
        return [(operation, value)]

    def operand(self, value: object, where: str) -> _T:
        """Like `take`, for the amount of a saved change, which need not lie in the range."""
        return self.take(value, where)


class _Field(NamedTuple):
    """An attribute or argument: its name in the rules, its name in Python, and the words for its changes. Only an
    argument has its `default` here: an attribute's may differ from kind to kind."""

    name: str
    slot: str
    domain: _Domain[Any]
    needed: bool = True
    words: tuple[str, ...] = ()
    default: object = None


class _YesNo(_Domain[bool]):
    takes = "true or false"
    options = (True, False)

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> bool:
        if not isinstance(value, bool):
            raise _invalid(where, self.takes, value)
        return value

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


class _Members(_Domain[_T]):
    operations = ("set", "worsen")

    def __init__(self, *members: _T) -> None:
        self.members = self.options = members
        self.rank: dict[Any, int] = {member: position for position, member in enumerate(members)}
        self.takes = f"one of {list(members)}"

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _T:
        return self.members[self.rank[_one_of(value, where, self.rank)]]

    def apply(self, value: _T, operation: str, operand: Any) -> _T:
        return value if operation == "worsen" and self.rank[operand] < self.rank[value] else cast(_T, operand)


class _Several(_Domain[Sequence[_T]]):
    operations = ("set", "add", "subtract")

    def __init__(self, item: _Domain[_T]) -> None:
        self.item = item
        self.takes = f"a list, each {item.takes}"

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> tuple[_T, ...]:
        if not isinstance(value, list | tuple | set | frozenset):
            if value != {}:
                raise _invalid(where, self.takes, value)
            return ()
        return self.fit([self.item.take(each, f"each of {where}", game) for each in value])

    def plain(self, value: Sequence[_T]) -> object:
        return [self.item.plain(each) for each in value]

    def show(self, value: Sequence[_T]) -> str:
        return ", ".join(map(self.item.show, value)) or "none"

    def schema(self) -> _Plain:
        return {"type": "array", "items": self.item.schema()}

    def fit(self, value: Sequence[_T]) -> tuple[_T, ...]:
        """Members are kept once each, in their declared order."""
        return cast(tuple[_T, ...], tuple(each for each in self.item.options or value if each in value))

    def apply(self, value: Sequence[_T], operation: str, operand: Any) -> Sequence[_T]:
        if operation == "subtract":
            return [each for each in value if each not in operand]
        return [*value, *operand] if operation == "add" else list(operand)

    def merged(self, changes: Sequence[tuple[str, Any]]) -> list[tuple[str, Any]]:
        every = tuple(self.item.options or ())
        least, most = (_Domain.merged(self, [("set", start), *changes])[0][1] for start in ((), every))
        if any(operation == "set" for operation, _ in changes):
            return [("set", least)]
        lost = tuple(each for each in every if each not in most)
        return [change for change in (("subtract", lost), ("add", least)) if change[1]]


class _Optional(_Domain[_T | None]):
    def __init__(self, inner: _Domain[_T]) -> None:
        self.inner = inner
        self.takes = f"{inner.takes}, or none"
        self.options = inner.options and (*inner.options, None)
        self.operations = tuple(each for each in inner.operations if each in ("set", "worsen"))

    def take(self, value: object, where: str, game: _PieceSource | None = None) -> _T | None:
        return None if value is None else self.inner.take(value, where, game)

    def give(self, value: _T | None) -> object:
        return None if value is None else self.inner.give(value)

    def plain(self, value: _T | None) -> object:
        return None if value is None else self.inner.plain(value)

    def show(self, value: _T | None) -> str:
        return "none" if value is None else self.inner.show(value)

    def schema(self) -> _Plain:
        return {"anyOf": [self.inner.schema(), {"type": "null"}]}

    def fit(self, value: _T | None) -> _T | None:
        return None if value is None else self.inner.fit(value)

    def apply(self, value: _T | None, operation: str, operand: Any) -> _T | None:
        """None ranks below every status."""
        if operand is None:
            return value if operation == "worsen" else None
        return cast(_T, operand) if value is None else self.inner.apply(value, operation, operand)

    def operand(self, value: object, where: str) -> _T | None:
        return None if value is None else self.inner.operand(value, where)
