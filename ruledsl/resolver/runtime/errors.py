"""What a resolver raises."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Literal, TypeVar

_T = TypeVar("_T")


class InputError(ValueError):
    """A state, an argument, a die or an answer is malformed. The game is unchanged."""


class RuleError(Exception):
    """The rules give no result, or more than one. The game is unchanged."""

    def __init__(self, kind: Literal["conflict", "gap", "cascade"], rules: tuple[str, ...], message: str) -> None:
        super().__init__(kind, rules, message)
        self.kind = kind
        self.rules = rules

    def __str__(self) -> str:
        return str(self.args[2])


def _wrong(where: str, takes: str, value: object) -> InputError:
    try:
        shown = repr(value)
    except (ValueError, RecursionError):
        shown = "something so large"
    return InputError(f"{where} takes {takes}, not {shown if len(shown) <= 60 else shown[:57] + '...'}")


def _record(
    value: object, where: str, known: Collection[str] | None = None, needed: Collection[str] = ()
) -> Mapping[str, Any]:
    """`value` as a mapping that has the `needed` keys, and none that is not `known`."""
    if not isinstance(value, Mapping):
        raise _wrong(where, "a mapping", value)
    for key in value:
        if not isinstance(key, str) or (known is not None and key not in known):
            raise _wrong(where, "names as keys" if known is None else f"the keys {list(known)}", key)
    for key in needed:
        if key not in value:
            raise InputError(f"{where} needs {key!r}")
    return value


def _sequence(value: object, where: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise _wrong(where, "a list", value)
    return list(value)


def _integer(value: object, where: str, least: int | None = None) -> int:
    if not isinstance(value, int) or isinstance(value, bool) or (least is not None and value < least):
        raise _wrong(where, "a whole number" if least is None else f"a whole number from {least} up", value)
    return value


def _need(value: _T | None, rule: str) -> _T:
    if value is None:
        raise RuleError("gap", (rule,), f"{rule!r} needs something that is no longer there")
    return value
