"""The default outcome of an `odds` block: how the final position differs from the start."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ruledsl.python.plain_data import written
from ruledsl.testing.runs import Plain

NOT_IN_PLAY = "not in play"


class Change(NamedTuple):
    """With no `attribute`, `value` is said of the piece or side itself. `str` gives it much as the language would."""

    owner: str
    attribute: str
    value: str

    @property
    def subject(self) -> str:
        return f"{self.owner}'{'s' * (not self.owner.endswith('s'))} {self.attribute}" if self.attribute else self.owner

    def __str__(self) -> str:
        return f"{self.subject} is {self.value}"


def changes_between(before: Plain, after: Plain, printed: Mapping[str, Plain]) -> Iterator[Change]:
    """Both are saved games. The clock does not count. `printed` has the map's own terrain where `before` differs."""
    for id, old in before["pieces"].items():
        if (new := after["pieces"].get(id)) is None:
            yield Change(id, "", NOT_IN_PLAY)
        else:
            yield from (Change(id, name, written(value)) for name, value in new.items() if value != old.get(name))
    for id, new in after["pieces"].items():
        if id not in before["pieces"]:
            settings = ", ".join(f"{name} = {written(value)}" for name, value in new.items() if name != "kind")
            yield Change(id, "", f"in play with {settings}" if settings else "in play")
    earlier, later = before.get("places", {}), after.get("places", {})
    for label in earlier | later:
        old = earlier.get(label, {})
        new = {name: printed[label][name] for name in old} | later.get(label, {})
        yield from (Change(label, name, written(value)) for name, value in new.items() if value != old.get(name, ...))
    if after.get("winners") != before.get("winners"):
        yield from (Change(name, "", "victorious") for name in after["winners"] or ["nobody"])
