"""One thing that a book asked of its translator, and what a stored translation of it would be filled with."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model.constants import fold, number_of
from ruledsl.prose import amounts
from ruledsl.prose.scope import Scope
from ruledsl.prose.templates import Place
from ruledsl.prose.text import Blank, Link, Phrase
from ruledsl.prose.voice import number_in
from ruledsl.translation import faults, markup, messages
from ruledsl.translation.catalog import Entry
from ruledsl.translation.messages import Stamp, Wanted


@frozen
class Request:
    """`entry` answers `wanted`. If nothing does, `nearest` is an entry for the same thing that no longer holds."""

    wanted: Wanted
    scope: Scope | None
    parameters: tuple[str, ...]
    entry: Entry | None = None
    nearest: Entry | None = None

    def filling(self, entry: Entry) -> Mapping[str, Phrase] | None:
        """What the placeholders of `entry` stand for now, or None if it is stale."""
        wanted, used = self.wanted, faults.used(entry, entry.text)
        found = dict(wanted.filling)
        if wanted.sort == "generated":
            numbers = messages.numbers(wanted, Stamp.of(entry.context), entry.english, {each.name for each in used})
            if numbers is None:
                return None
            found = self._named() if entry.english != wanted.english else {}
            found |= {**wanted.filling, **{name: (each,) for name, each in numbers.items()}}
        return found if all(_fits(each, found) for each in used) else None

    def _named(self) -> dict[str, Phrase]:
        """All that an earlier English could have named."""
        assert self.scope
        found: dict[str, Phrase] = {}
        values = self.scope.ruleset.values
        for name, number in self.scope.numbers.items():
            found[f"#{markup.placeholder(name)}"] = (Link(number, (number,)),)
            fixed = name in values and fold(ex.Consult(values[name].type, "value", name, ()), values)
            if fixed and number_of(fixed) is not None:
                found[markup.placeholder(name)] = (Link(number, (amounts.numeral(self.scope, fixed),)),)
        return found | {markup.placeholder(name): (Blank(name),) for name in self.parameters}


def _fits(place: Place, filling: Mapping[str, Phrase]) -> bool:
    return place.name in filling and (not place.style or number_in(filling[place.name]) is not None)
