"""Formats the resolver's plain data for a player, in the notation that the umpire reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ruledsl.model.ruleset import Parameter, Ruleset
from ruledsl.python.plain_data import plain, shown

_MAX_ITEMS = 60


def some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MAX_ITEMS:,} more" if items[_MAX_ITEMS:] else ""
    return ", ".join(items[:_MAX_ITEMS]) + more


def clock_text(clock: Mapping[str, object]) -> str:
    return ", ".join([f"turn {clock['turn']}", *(str(clock[part]) for part in ("side", "phase") if part in clock)])


def call(name: str, arguments: Sequence[str]) -> str:
    return f"{name} {', '.join(arguments)}".rstrip()


def signature(name: str, parameters: Sequence[Parameter]) -> str:
    return call(name, [f"[{each.name.upper()}]" if each.default else each.name.upper() for each in parameters])


def roster(ruleset: Ruleset, pieces: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """A line for each piece, without what is at its default. What a view leaves out is marked."""
    for id, record in pieces.items():
        usual = {
            each.name: plain(ruleset, each.type, each.default.value)
            for each in ruleset.kinds[record["kind"]].attributes
            if each.default
        }
        own = [f"{name} = {shown(value)}" for name, value in _attributes(record) if usual.get(name, ...) != value]
        own += [f"{each.name} = ?" for each in ruleset.kinds[record["kind"]].attributes if each.name not in record]
        yield f"{id}: {record['kind']}" + (f" with {', '.join(own)}" if own else "")


def details(id: str, record: Mapping[str, Any]) -> Iterator[str]:
    yield f"{id}: {record['kind']}"
    yield from (f"  {name} = {shown(value)}" for name, value in _attributes(record))


def _attributes(record: Mapping[str, Any]) -> list[tuple[str, object]]:
    return [(name, value) for name, value in record.items() if name != "kind"]
