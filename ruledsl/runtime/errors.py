"""What a resolver raises."""

from __future__ import annotations

from typing import Literal, TypeVar
from typing import NoReturn as _NoReturn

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


class _Unseen(RuleError):
    """A rule has read a hidden attribute, in a game that has only what one player sees."""

    def __init__(self) -> None:
        super().__init__("gap", (), "this depends on something that is hidden")


def _invalid(where: str, takes: str, value: object) -> InputError:
    try:
        shown = repr(value)
    except (ValueError, RecursionError):
        shown = "something so large"
    return InputError(f"{where} takes {takes}, not {shown if len(shown) <= 60 else shown[:57] + '...'}")


def _missing(rule: str, what: str = "something that is no longer there") -> _NoReturn:
    raise RuleError("gap", (rule,), f"{rule!r} needs {what}")
