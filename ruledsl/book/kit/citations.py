"""Finds the rules that a card or a sheet quotes, with the numbers and titles that the book gives them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import field, frozen

from ruledsl.book.kit.components import Quotation
from ruledsl.book.kit.foresight import Foresight
from ruledsl.book.kit.roles import Roles, is_number
from ruledsl.book.kit.supply import Item
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.clock import GAME_ENDS, GAME_STARTS
from ruledsl.model.scenarios import Scenario
from ruledsl.model.walk import find, walk
from ruledsl.prose import wording
from ruledsl.prose.parts.writing import PartText, PassageWriter
from ruledsl.prose.passages import Writer
from ruledsl.prose.plan.folding import is_silencer
from ruledsl.prose.printed import printed_order
from ruledsl.prose.text import plain, run_in


@frozen(slots=False)
class Citations:
    writer: Writer
    roles: Roles
    _parts: dict[str, PartText] = field(factory=dict, init=False)

    @cached_property
    def _passages(self) -> PassageWriter:
        return PassageWriter(self.writer)

    def _part(self, number: str) -> PartText:
        if number not in self._parts:
            passage = self.writer.plan.passage_of(number)
            self._parts.update((each.part.number, each) for each in self._passages.parts(passage))
        return self._parts[number]

    def number(self, entry: rs.Entry) -> str:
        return next((number for number, each in self.writer.plan.entries if each is entry or each == entry), "")

    def actions(self, items: Sequence[Item]) -> Iterator[Quotation]:
        """Those that any of these pieces can ever take."""
        pieces = [Foresight(self.roles, each) for each in items]
        entries = self.writer.plan.entries
        actions = ((number, each) for number, each in entries if isinstance(each, rs.Event) and each.is_action)
        numbers = dict.fromkeys(number for number, action in actions if any(e.can_take(action) for e in pieces))
        return (Quotation(each, self._part(each).title) for each in numbers)

    @cached_property
    def _mentions(self) -> Mapping[object, list[int]]:
        """Where among the entries those are that single out each kind, attribute, and member of an attribute."""
        found: dict[object, list[int]] = {}
        for at, (_, entry) in enumerate(self.writer.plan.entries):
            keys: list[object] = [("track", entry.kind)] if isinstance(entry, rs.Track) else []
            if isinstance(entry, rs.Rule | rs.Value | rs.Event) and entry.name not in self.roles.unprinted:
                own: object = (entry.body, entry.costs) if isinstance(entry, rs.Event) else entry
                keys += (
                    key for e in walk(entry.default if isinstance(entry, rs.Value) else own) for key in _singled_out(e)
                )
            for key in keys:
                found.setdefault(key, []).append(at)
        return found

    def rules(self, item: Item) -> Iterator[Quotation]:
        """Its tracks, and then those that name its own kind, if it is one of several, or one of its traits."""
        kind = item.kind
        keys: list[object] = [kind.name] if kind.parent else []
        for attribute in self.roles.printed(kind):
            value = item.values[attribute.name].value if attribute.name in item.values else None
            if value and (attribute.trait_of or value is True):
                keys.append(attribute)
            elif value and not is_number(attribute):
                keys += [(attribute, each) for each in (value if isinstance(value, tuple) else (value,))]
        tracks = [("track", each) for each in self.roles.ruleset.kinds.lineage(kind.name)]
        texts: dict[str, dict[str, None]] = {}
        for wanted in (tracks, keys):
            for at in sorted({at for key in wanted for at in self._mentions.get(key, ())}):
                number, entry = self.writer.plan.entries[at]
                texts.setdefault(number, {})[self._text(number, entry)] = None
        own = {self.number(each) for each in self.roles.tracks(kind)}
        for number, text in texts.items():
            yield Quotation(number, self._part(number).title, " ".join(filter(None, text)), number in own)

    def _text(self, number: str, entry: rs.Entry) -> str:
        """The steps of an event are too long to quote, unless the author has worded them. An exception that only
        cancels would name rules that the book does not, so it is quoted as the book has it."""
        if isinstance(entry, rs.Rule) and all(is_silencer(each.case) for each in entry.clauses):
            return plain(run_in(self._part(number).body))
        if isinstance(entry, rs.Event):
            return plain(run_in(part.body)) if (part := self._part(number)).part.notes.says else ""
        if isinstance(entry, rs.Track):
            return plain(run_in(self.writer.text(number, entry)[1]))
        assert isinstance(entry, rs.Rule | rs.Value)
        prose = (wording.prose(self.writer.scope, each.text) for each in entry.notes.remarks if each.role == "prose")
        return " ".join(map(plain, (run_in(self.writer.text(number, entry)[1]), *prose)))

    def of_scenario(self, scenario: Scenario) -> Iterator[PartText]:
        """Its own rules, and the general ones that set a game up or decide it. With those that decide it come the
        rules that change a score, which is a number with no upper limit that they read; and the values of both."""
        ruleset = self.roles.ruleset
        rules = [each for each in ruleset.rules.values() if each.scenario in (None, scenario.title)]
        moments = (ruleset.events[each] for each in (GAME_STARTS, GAME_ENDS) if each in ruleset.events)
        general = {case.rule for each in moments for case in each.reactions}
        deciding = [each for each in rules if find(each, st.Win)]
        read = {each.attribute for each in find([deciding, self._values(deciding)], ex.Read)}
        scores = {each for each in read if isinstance(each.type, ty.Number) and each.type.high is None}
        deciding += (each for each in rules if any(e.attribute in scores for e in find(each, st.Change)))
        wanted = [*(each for each in rules if each.scenario or each.name in general), *deciding]
        numbers = {*map(self.number, wanted), *map(self.number, self._values(deciding))}
        return map(self._part, sorted(numbers - {"", self.number(scenario)}, key=printed_order))

    def _values(self, rules: Iterable[rs.Rule]) -> list[rs.Value]:
        """Those that they consult, however indirectly. A derived attribute is told with its kind, and is left out."""
        values, found, pending = self.roles.ruleset.values, dict[str, rs.Value](), find(list(rules), ex.Consult)
        while pending:
            if (value := values.get(pending.pop().name)) and value.name not in found and not value.owner:
                found[value.name] = value
                pending += find(value, ex.Consult)
        return list(found.values())


def _singled_out(node: object) -> Iterator[object]:
    if isinstance(node, ex.Narrow):
        yield from ty.kinds_in(node.type)
    elif isinstance(node, ex.Query):
        yield from ty.kinds_in(node.variable.type)
    elif isinstance(node, ex.Read):
        yield node.attribute
    elif isinstance(node, ex.Contains | ex.Compare):
        sides = (node.collection, node.item) if isinstance(node, ex.Contains) else (node.left, node.right)
        for read, value in (sides, sides[::-1]):
            if isinstance(read, ex.Read) and isinstance(value, ex.Constant):
                members = value.value if isinstance(value.value, tuple) else (value.value,)
                yield from ((read.attribute, each) for each in members)
