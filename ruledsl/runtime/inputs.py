"""Validates plain data, allowing for the ways in which other programs, and people, write it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

from ruledsl.runtime.errors import InputError, _invalid

_Plain = dict[str, Any]
_LARGEST_EXACT = 2**53 - 1  # many readers of JSON round any larger number, so one is written as a string


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.casefold()).replace("’", "'").split())


def _lookup(name: object, known: Collection[str]) -> str | None:
    """The one of `known` that `name` stands for. As in the rules, case and spacing do not count."""
    if not isinstance(name, str):
        return None
    wanted = name if name in known else _folded(name)
    return wanted if wanted in known else next((each for each in known if _folded(each) == wanted), None)


def _one_of(name: object, where: str, known: Collection[str]) -> str:
    if (found := _lookup(name, known)) is None:
        raise _invalid(where, f"one of {list(known)}", name)
    return found


def _record(value: object, where: str, known: Collection[str] | None = None, needed: Collection[str] = ()) -> _Plain:
    """`value` as a mapping that has the `needed` keys, and none that is not `known`."""
    if not isinstance(value, (dict, Mapping)):  # the first test is much the quicker
        if value != []:  # some languages cannot tell an empty mapping from an empty list
            raise _invalid(where, "a mapping", value)
        value = {}
    record: _Plain = {}
    for key, item in value.items():
        name = key if known is None or (type(key) is str and key in known) else _lookup(key, known)
        if not isinstance(name, str):
            raise _invalid(where, "names as keys" if known is None else f"the keys {list(known)}", key)
        if name in record:
            raise InputError(f"{where} has {name!r} twice")
        record[name] = item
    for key in needed:
        if key not in record:
            raise InputError(f"{where} needs {key!r}")
    return record


def _parts(value: object, where: str, known: Collection[str], needed: Collection[str] = ()) -> _Plain:
    """A record in which an optional key that holds None counts as left out."""
    record = _record(value, where, known, needed)
    return {key: item for key, item in record.items() if item is not None or key in needed}


def _sequence(value: object, where: str) -> list[Any]:
    if not isinstance(value, list | tuple) and value != {}:
        raise _invalid(where, "a list", value)
    return [*value] if isinstance(value, list | tuple) else []


def _whole(value: object) -> object:
    """Some languages write every number with a decimal point."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) <= _LARGEST_EXACT else value


def _integer(value: object, where: str, least: int | None = None) -> int:
    number = int(value) if isinstance(value, str) and re.fullmatch("-?[0-9]{1,300}", value) else _whole(value)
    if isinstance(number, bool) or not isinstance(number, int) or abs(number) >= 10**300:
        raise _invalid(where, "a whole number", value)
    if least is not None and number < least:
        raise _invalid(where, f"a whole number from {least} up", value)
    return number


def _portable(number: int) -> int | str:
    return number if abs(number) <= _LARGEST_EXACT else str(number)
