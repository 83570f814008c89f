"""attrs' two decorators, at a third of the cost. Each run of the compiler makes over three hundred classes.

attrs spends most of its time compiling methods that a run never calls. Here it makes only the fields and `__init__`;
comparison, hashing and `repr` read those fields, and mean what they do in attrs. `frozen` is enforced by mypy and not
at run time, where the guard would make every node three times as slow to make. Public classes use attrs as it is.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["define", "frozen"]


def _record(cls: Any = None, *, is_hashed: bool, eq: bool = True, repr: bool = True, kw_only: bool = False) -> Any:
    if cls is None:
        return partial(_record, is_hashed=is_hashed, eq=eq, repr=repr, kw_only=kw_only)
    methods: dict[str, Any] = {"__repr__": _repr} if repr else {}
    attrs.define(cls, slots=False, eq=False, repr=False, kw_only=kw_only, on_setattr=attrs.setters.NO_OP)
    if eq:
        key = _key([each for each in cls.__attrs_attrs__ if each.eq])

        def equals(self: Any, other: Any) -> Any:
            return (self is other or key(self) == key(other)) if other.__class__ is self.__class__ else NotImplemented

        methods |= {"__eq__": equals, "__hash__": (lambda self: hash(key(self))) if is_hashed else None}
    for name in methods.keys() - vars(cls).keys():
        setattr(cls, name, methods[name])
    return cls


def _key(fields: list[Any]) -> Callable[[Any], object]:
    """What is compared and hashed."""
    if any(each.eq_key for each in fields):
        readers = [(each.name, each.eq_key or (lambda value: value)) for each in fields]
        return lambda self: tuple(read(getattr(self, name)) for name, read in readers)
    return attrgetter("__class__.__name__", *(each.name for each in fields))


def _repr(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in attrs.fields(type(self)) if each.repr)
    return f"{type(self).__name__}({', '.join(shown)})"


if TYPE_CHECKING:
    from attrs import define, frozen
else:
    define, frozen = partial(_record, is_hashed=False), partial(_record, is_hashed=True)
