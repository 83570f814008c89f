"""Rewrites a saved game or a log that has former names. What it does not understand it leaves for loading to refuse."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from ruledsl.runtime.domains import _Domain, _Field
from ruledsl.runtime.inputs import _lookup
from ruledsl.runtime.pieces import Piece

_Rewrite = Callable[[Any], Any]


def _with_parts(record: Any, parts: Mapping[str, _Rewrite]) -> Any:
    if not isinstance(record, Mapping):
        return record
    return {key: parts[key](value) if key in parts else value for key, value in record.items()}


def _with_items(change: _Rewrite, items: Any) -> Any:
    return [change(each) for each in items] if isinstance(items, list | tuple) else items


def _with_entries(rename: _Rewrite, change: Callable[[Any, Any], Any], record: Any) -> Any:
    """A key stays if its new name is there too, so that neither entry is lost unnoticed."""
    if not isinstance(record, Mapping):
        return record
    keys = {key: key if (name := rename(key)) in record else name for key in record}
    return {keys[key]: change(keys[key], value) for key, value in record.items()}


def _unchanged(value: Any) -> Any:
    return value


class _Renaming:
    """`former` has today's names by their former ones, for each sort. `sites` has the attributes of spaces and edges,
    and `ids` the kind of each piece that has been met: an id is never renamed."""

    def __init__(
        self,
        former: Mapping[str, Mapping[str, str]],
        kinds: Mapping[str, type[Piece]],
        sites: Collection[_Field],
        arguments: Mapping[str, Collection[_Field]],
    ) -> None:
        self.former, self.kinds, self.sites, self.arguments = former, kinds, sites, arguments
        self.ids: dict[object, object] = {}

    def name(self, sort: str, name: Any) -> Any:
        names = self.former.get(sort, {})
        return names[found] if (found := _lookup(name, names)) else name

    def game(self, game: Any) -> Any:
        game = _with_parts(game, {"pieces": self._pieces})  # first, for their ids
        kind, action = partial(self.name, "kind"), partial(self.name, "action")
        limit: dict[str, _Rewrite] = {"action": action, "for": self._member_or_id, "until": self._member_or_id}
        return _with_parts(
            game,
            {
                **{sort: partial(self.name, sort) for sort in ("map", "scenario")},
                **dict.fromkeys(("clock", "winners", "sequence"), self._member_or_id),
                "places": partial(_with_entries, _unchanged, lambda _, record: self._attributes(self.sites, record)),
                "profiles": partial(_with_entries, kind, lambda name, row: self._attributes(self._fields(name), row)),
                "created": partial(_with_entries, kind, lambda _, count: count),
                "timers": partial(_with_items, self._timer),
                "limits": partial(_with_items, lambda each: _with_parts(each, limit)),
                "limit names": partial(_with_entries, action, lambda _, names: _with_items(self._limit_name, names)),
            },
        )

    def request(self, request: Any) -> Any:
        if not isinstance(request, Mapping):
            return request
        action = self.name("action", request.get("action"))
        fields = {field.name: field for field in self.arguments.get(str(action), ())}
        return _with_parts(
            request,
            {
                "action": lambda _: action,
                "args": partial(_with_entries, _unchanged, lambda name, value: self._value(fields.get(name), value)),
                **dict.fromkeys(("answers", "dice"), self._member_or_id),
                "pieces": self._pieces,
                "attributes": partial(self._attributes, self._fields_of_holder(request)),
            },
        )

    def _fields(self, kind: object) -> Collection[_Field]:
        return self.kinds[found]._fields.values() if (found := _lookup(kind, self.kinds)) else ()

    def _fields_of_holder(self, record: Mapping[str, Any]) -> Collection[_Field]:
        """A piece that rules have created is called after its kind."""
        if "place" in record:
            return self.sites
        id = str(record.get("piece"))
        return self._fields(self.ids.get(id) or self.name("kind", id.rpartition(" ")[0]))

    def _pieces(self, pieces: Any) -> Any:
        def piece(id: object, record: Any) -> Any:
            record = _with_parts(record, {"kind": partial(self.name, "kind")})
            self.ids[id] = record.get("kind") if isinstance(record, Mapping) else None
            return self._attributes(self._fields(self.ids[id]), record)

        return _with_entries(_unchanged, piece, pieces)

    def _attribute(self, fields: Collection[_Field], name: Any) -> Any:
        """Another kind may still have an attribute of the former name."""
        today = self.name("attribute", name)
        return today if any(field.name == today for field in fields) else name

    def _attributes(self, fields: Collection[_Field], record: Any) -> Any:
        named = {field.name: field for field in fields}
        return _with_entries(partial(self._attribute, fields), lambda key, e: self._value(named.get(key), e), record)

    def _value(self, field: _Field | None, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._value(field, each) for each in value]
        domain: _Domain[Any] | None = field.domain if field else None
        members = getattr(getattr(domain, "item", domain), "options", None) or ()
        today = self.name("member", value)
        return today if today is not value and today in members else value

    def _member_or_id(self, value: Any) -> Any:
        """Of plain data whose type is not known."""
        if isinstance(value, Mapping):
            return {key: self._member_or_id(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self._member_or_id(each) for each in value]
        return self.name("member", value) if isinstance(value, str) and value not in self.ids else value

    def _timer(self, timer: Any) -> Any:
        if not isinstance(timer, Mapping):
            return timer
        name = self._attribute(fields := self._fields_of_holder(timer), timer.get("attribute"))
        value = partial(self._value, next((field for field in fields if field.name == name), None))
        change: dict[str, _Rewrite] = {
            "operand": value,
            "until": self._member_or_id,
            "rule": lambda rule: self.name("scenario", self.name("action", rule)),
        }
        changes = partial(_with_items, lambda each: _with_parts(each, change))
        return _with_parts(timer, {"attribute": lambda _: name, "permanent": value, "changes": changes})

    def _limit_name(self, name: Any) -> Any:
        """It may name a phase or an attribute, as in `per gunnery phase for ship's fleet`."""
        for sort, before, after in (("attribute", "'s ", "'s |$"), ("member", "per ", " for |$")):
            for old, today in self.former.get(sort, {}).items() if isinstance(name, str) else ():
                name = today.join(re.split(f"(?<={before}){re.escape(old)}(?={after})", name))
        return name
