"""Records one lookup of a message, and works out the arguments for a stored translation of it."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from ruledsl.model import expressions as ex
from ruledsl.model.constants import fold, number_of
from ruledsl.prose import amounts
from ruledsl.prose.scope import Scope
from ruledsl.prose.templates import Placeholder
from ruledsl.prose.text import Blank, Link, Phrase, rule_link
from ruledsl.prose.voice import number_in
from ruledsl.translation import markup, messages, validation
from ruledsl.translation.catalog import Entry
from ruledsl.translation.messages import Context, Message


@frozen
class Request:
    """`entry` is the current translation of `wanted`. If there is none, `nearest` is a stale or fuzzy one."""

    wanted: Message
    scope: Scope | None
    parameters: tuple[str, ...]
    entry: Entry | None = None
    nearest: Entry | None = None

    def arguments(self, entry: Entry) -> Mapping[str, Phrase] | None:
        """The current values of the placeholders of `entry`, or None if it is stale."""
        wanted, used = self.wanted, validation.placeholders_in(entry, entry.text)
        found = dict(wanted.arguments)
        if wanted.sort == "generated":
            names = {each.name for each in used}
            numbers = messages.current_numerals(wanted, Context.of(entry.context), entry.english, names)
            if numbers is None:
                return None
            found = self._named_arguments() if entry.english != wanted.english else {}
            found |= {**wanted.arguments, **{name: (each,) for name, each in numbers.items()}}
        return found if all(_fits(each, found) for each in used) else None

    def _named_arguments(self) -> dict[str, Phrase]:
        """A value for every named placeholder that an earlier version of the English could have had."""
        assert self.scope
        found: dict[str, Phrase] = {}
        values = self.scope.ruleset.values
        for name, number in self.scope.numbers.items():
            found[f"#{markup.placeholder_name(name)}"] = (rule_link(number, name),)
            fixed = name in values and fold(ex.Consult(values[name].type, "value", name, ()), values)
            if fixed and number_of(fixed) is not None:
                found[markup.placeholder_name(name)] = (Link("", (amounts.numeral(self.scope, fixed),), name),)
        return found | {markup.placeholder_name(name): (Blank(name),) for name in self.parameters}


def _fits(field: Placeholder, arguments: Mapping[str, Phrase]) -> bool:
    return field.name in arguments and (not field.style or number_in(arguments[field.name]) is not None)
