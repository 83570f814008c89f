"""attrs' two decorators, at a quarter of the cost. Each run of the compiler defines over three hundred classes.

attrs spends most of its time compiling methods that a run never calls. Here it makes only the fields and `__init__`,
and only when a class is first used. Comparison, hashing and `repr` read those fields, and mean what they do
in attrs. `frozen` is enforced by mypy and not at run time, where the guard would slow the making of every node.
Public classes use attrs as it is.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from threading import RLock
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["define", "frozen"]


_LOCK = RLock()


def _record(cls: Any = None, *, is_hashed: bool, eq: bool = True, kw_only: bool = False) -> Any:
    if cls is None:
        return partial(_record, is_hashed=is_hashed, eq=eq, kw_only=kw_only)
    for name in ("__init__", "__attrs_attrs__", "__setstate__"):
        setattr(cls, name, _Deferred(cls, name, partial(_complete, cls, is_hashed, eq, kw_only)))
    return cls


class _Deferred:
    """Stands in a class for a member, until that is looked up."""

    def __init__(self, cls: type, name: str, complete: Callable[[], None]) -> None:
        self.cls, self.name, self.complete = cls, name, complete

    def __get__(self, instance: object, owner: type) -> Any:
        with _LOCK:
            if vars(self.cls)[self.name] is self:
                self.complete()
        member = vars(self.cls)[self.name]
        return member.__get__(instance, owner) if callable(member) else member


def _complete(cls: Any, is_hashed: bool, eq: bool, kw_only: bool) -> None:
    attrs.define(cls, slots=False, init=False, eq=False, repr=False, kw_only=kw_only, on_setattr=attrs.setters.NO_OP)
    methods: dict[str, Any] = {"__repr__": _repr}
    if eq:
        key = _key([each for each in cls.__attrs_attrs__ if each.eq])

        def equals(self: Any, other: Any) -> Any:
            return (self is other or key(self) == key(other)) if other.__class__ is self.__class__ else NotImplemented

        methods |= {"__eq__": equals, "__hash__": (lambda self: hash(key(self))) if is_hashed else None}
    for name in methods.keys() - vars(cls).keys():
        setattr(cls, name, methods[name])
    cls.__setstate__ = _restore  # an unpickled instance has been through no `__init__`
    cls.__init__ = cls.__attrs_init__  # last, so that no other thread sees a class that is half made


def _key(fields: list[Any]) -> Callable[[Any], object]:
    """What is compared and hashed."""
    if any(each.eq_key for each in fields):
        readers = [(each.name, each.eq_key or (lambda value: value)) for each in fields]
        return lambda self: tuple(read(getattr(self, name)) for name, read in readers)
    return attrgetter("__class__.__name__", *(each.name for each in fields))


def _restore(self: Any, state: dict[str, Any]) -> None:
    vars(self).update(state)


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in attrs.fields(type(self)) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"


if TYPE_CHECKING:
    from attrs import define, frozen
else:
    define, frozen = partial(_record, is_hashed=False), partial(_record, is_hashed=True)
