"""Works out what playing cards and unit cards say."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.book.kit.components import Card, Quotation, Stat
from ruledsl.book.kit.roles import is_number
from ruledsl.book.kit.stats import Stats
from ruledsl.book.kit.supply import Item, defaults, settled
from ruledsl.book.pictures.maps import words
from ruledsl.book.pictures.maps.features import possible
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.armies import UnitType
from ruledsl.model.walk import walk
from ruledsl.prose import profiles, terse, wording
from ruledsl.prose.passages import Writer
from ruledsl.prose.text import plain, run_in, whole
from ruledsl.prose.words import capitalised

Table = tuple[tuple[str, ...], ...]


@frozen(slots=False)
class Cards:
    writer: Writer
    stats: Stats
    games: Sequence[Sequence[Item]]

    def playing_cards(self) -> list[Card]:
        needed, roles = Multiset[Card](), self.stats.roles
        for game in self.games:
            needed |= Multiset(self._playing_card(each) for each in game if roles.role(each.kind) == "card")
        return sorted(needed.elements(), key=lambda each: each.deck)

    def _playing_card(self, item: Item) -> Card:
        stats, kinds = self.stats, self.stats.scope.ruleset.kinds
        deck = [each for each in kinds.lineage(item.kind.name) if kinds[each].attribute(rs.PILE_ORDER)][-1]
        card = evolve(self._card(item), deck=stats.title(deck), subtitle="")
        # A card that is dealt is no longer the side's that it started with.
        is_kept = not any(e in stats.roles.changes for e in item.kind.attributes if e.name == stats.owner(item.kind))
        card = evolve(card, side=stats.sides.get(item.side) if is_kept else None)
        subtitle = card.title if item.kind.name != deck else ""
        return evolve(card, title=stats.title(item.name), subtitle=subtitle) if item.name else card

    def unit_cards(self) -> Iterator[Card]:
        """One for each kind that a game has or that players can choose, if there is anything to say of it."""
        ruleset, roles = self.stats.scope.ruleset, self.stats.roles
        fielded: dict[str, list[Item]] = {}
        for item in (each for game in self.games for each in game if not each.is_spare):
            fielded.setdefault(item.kind.name, []).append(item)
        is_open = not (ruleset.scenarios or ruleset.army_lists)
        used = {each.kind.name for game in self.games for each in game}
        for kind in (each for each in ruleset.kinds if not each.abstract and roles.role(each) != "card"):
            is_listed = kind.name in roles.profiles or kind.unit_type
            if not (is_open or is_listed or kind.name in used):
                continue
            values = defaults(kind) if is_listed else _shared(fielded.get(kind.name, ()), kind)
            card = self._card(item := Item(kind, values))
            tallies = tuple(self.stats.tally(item, each) for each in roles.tallies(kind))
            if is_open:
                card = evolve(card, tallies=tallies, states=tuple(self._states(kind)))
            if card.numbers or card.details or card.tables or card.tallies or card.states:
                yield card

    @cached_property
    def _entries(self) -> list[tuple[str, rs.Entry]]:
        return [each for division in self.writer.numbering.divisions for each in division.entries]

    def _card(self, item: Item) -> Card:
        stats, scope, kind = self.stats, self.stats.scope, item.kind
        details = [each for each in stats.details(item) if each.value != terse.DASH]
        details += [Stat(capitalised(each), scope.voice.label("yes", "yes")) for each in stats.flags(item)]
        remarks = (wording.prose(scope, each.text) for each in kind.notes.remarks if each.role == "prose")
        numbers = (stat for key, stat in stats.numbers(item).items() if not _is_nil(item, key, kind.unit_type))
        return Card(
            stats.title(kind.name),
            stats.title(kind.parent) if kind.parent else "",
            numbers=tuple(numbers),
            details=tuple(details),
            tables=(*self._unit_type(kind.unit_type), *self.profile_tables([item])),
            text=" ".join(map(plain, remarks)),
            rules=tuple(self._rules(item)),
        )

    def _states(self, kind: rs.Kind) -> Iterator[str]:
        """With no scenario, a card is the record of one piece."""
        scope, roles = self.stats.scope, self.stats.roles
        flags = (each for each in roles.printed(kind) if each.type == ty.YES_NO)
        for attribute in dict.fromkeys((*flags, *(each for each in roles.states(kind) if not each.reset))):
            for each in (each for each in possible(attribute) if each.sort == "state"):
                yield words.meaning(scope, each) if each.negated else words.title(scope, each.subject)

    def _unit_type(self, type: UnitType | None) -> Iterator[Table]:
        scope, voice = self.stats.scope, self.stats.scope.voice
        if type and type.members:
            counts = (plain(terse.span(scope, whole(each.least), whole(each.most))) for each in type.members)
            rows = zip((self.stats.title(each.kind) for each in type.members), counts, strict=True)
            yield ((voice.label("kit members", "Made of"), voice.label("kit how many", "Number")), *rows)
        if type and type.options:
            head = (
                voice.label("kit option", "Option"),
                voice.label("kit takers", "For"),
                voice.label("kit price", "Price"),
            )
            options = []
            for each in type.options:
                who = voice.name(each.takers) if each.takers else voice.label("kit whole unit", "the unit")
                if each.takers and each.is_for_all:
                    who = voice.label("kit all takers", "{kind}: all or none", kind=who)
                elif each.takers and each.most:
                    who = voice.label("kit some takers", "{kind}: up to {most}", kind=who, most=whole(each.most))
                price = words.amount(scope, each.price) if each.price else terse.DASH
                options.append((self.stats.title(each.name), who, price))
            yield (head, *options)

    def profile_tables(self, items: Iterable[Item]) -> Iterator[Table]:
        """The rows of the profiles that these pieces carry, such as their weapons."""
        scope, cells = self.stats.scope, self.stats.roles.profiles
        carried: dict[str, set[ex.Datum]] = {}
        for value in (each for item in items for each in item.values.values()):
            if isinstance(type := ty.single(value.type), ty.Enumeration):
                held = value.value if isinstance(value.value, tuple) else (value.value,)
                carried.setdefault(type.name, set()).update(held)
        for profile in (each for each in scope.ruleset.entries if isinstance(each, rs.Profile)):
            names = [e for e in profile.subject.members if e in carried.get(profile.subject.name, ()) and e in cells]
            columns = list(dict.fromkeys(column for name in names for column in cells[name]))
            rows = (
                (self.stats.title(name), *(plain(profiles.cell(scope, own[e])) if e in own else "" for e in columns))
                for name in names
                for own in [cells[name]]
            )
            if names:
                yield (tuple(map(self.stats.title, (profile.subject.name, *columns))), *rows)

    @cached_property
    def _mentions(self) -> Mapping[object, list[int]]:
        """Where among the entries those are that single out each kind, attribute, and member of an attribute."""
        found: dict[object, list[int]] = {}
        for at, (_, entry) in enumerate(self._entries):
            keys: list[object] = []
            if isinstance(entry, rs.Rule | rs.Value | rs.Event):
                own: object = (entry.body, entry.costs) if isinstance(entry, rs.Event) else entry
                keys += (
                    key for e in walk(entry.default if isinstance(entry, rs.Value) else own) for key in _singled_out(e)
                )
            if isinstance(entry, rs.Event) and entry.is_action:
                keys += (("takes part", kind) for each in entry.parameters for kind in ty.kinds_in(each.type))
            for key in keys:
                found.setdefault(key, []).append(at)
        return found

    def _rules(self, item: Item) -> Iterator[Quotation]:
        """Those that name its own kind, if it is one of several, or one of its traits; and on a unit card, the actions
        that it can take part in."""
        kind, writer = item.kind, self.writer
        keys: list[object] = [kind.name] if kind.parent else []
        if self.stats.roles.role(kind) != "card":
            keys += (("takes part", each) for each in writer.scope.ruleset.kinds.lineage(kind.name))
        for attribute in self.stats.roles.printed(kind):
            value = item.values[attribute.name].value if attribute.name in item.values else None
            if value and (attribute.trait_of or value is True):
                keys.append(attribute)
            elif value and not is_number(attribute):
                keys += [(attribute, each) for each in (value if isinstance(value, tuple) else (value,))]
        for at in sorted({at for key in keys for at in self._mentions.get(key, ())}):
            number, entry = self._entries[at]
            title, body = writer.text(number, entry)
            remarks = entry.notes.remarks if isinstance(entry, rs.Rule | rs.Value) else ()
            prose = (wording.prose(writer.scope, each.text) for each in remarks if each.role == "prose")
            text = "" if isinstance(entry, rs.Event) else " ".join(map(plain, (run_in(body), *prose)))
            yield Quotation(number, capitalised(title), text)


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


def _shared(items: Sequence[Item], kind: rs.Kind) -> dict[str, ex.Constant]:
    """The values in which all pieces of the kind agree."""
    if not items:
        return settled(kind)
    return {name: own for name, own in items[0].values.items() if all(each.values.get(name) == own for each in items)}


def _is_nil(item: Item, key: ex.Attribute | str, type: UnitType | None) -> bool:
    """A unit's own price is 0 until it takes an option."""
    return bool(type and isinstance(key, ex.Attribute) and (value := item.values.get(key.name)) and not value.value)
