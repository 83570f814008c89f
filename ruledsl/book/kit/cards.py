"""Works out what playing cards and unit cards say."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve, frozen

from ruledsl.book.kit.citations import Citations
from ruledsl.book.kit.components import Card, Stat, Tally
from ruledsl.book.kit.counters import Counters
from ruledsl.book.kit.stats import Stats
from ruledsl.book.kit.supply import Item, defaults, settled
from ruledsl.book.pictures.maps import words
from ruledsl.book.pictures.maps.features import possible
from ruledsl.model import expressions as ex
from ruledsl.model import ruleset as rs
from ruledsl.model import types as ty
from ruledsl.model.armies import UnitType
from ruledsl.prose import profiles, terse, wording
from ruledsl.prose.text import plain, whole
from ruledsl.prose.words import capitalised

Table = tuple[tuple[str, ...], ...]

_RECORD_LINES = 7  # to write on, on one card


@frozen(slots=False)
class Cards:
    citations: Citations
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
            if kind.name in roles.unprinted or not (is_open or is_listed or kind.name in used):
                continue
            own = fielded.get(kind.name, [])
            values = defaults(kind) if is_listed else _shared(own) if own else settled(roles, kind)
            # Players may give a kind with no profile any values that they like.
            alike = {tuple(each.values.items()): each for each in own} or {(): Item(kind, values if is_listed else {})}
            actions = tuple(self.citations.actions(list(alike.values())))
            card = evolve(self._card(item := Item(kind, values)), actions=actions)
            tallies = tuple(self.stats.tally(item, each) for each in roles.tallies(kind))
            if is_open:
                card = evolve(card, tallies=tallies, states=tuple(self._states(kind)))
            if card.numbers or card.details or card.tables or card.tallies or card.states or roles.tracks(kind):
                yield card

    def secret_cards(self, counters: Counters) -> Iterator[Card]:
        """The numbers that a side keeps from the others cannot go on a sheet that all can see."""
        stats, voice, found = self.stats, self.stats.scope.voice, dict[Card, None]()
        title = voice.label("kit secret record", "Secret record")
        for game in self.games:
            tallies: dict[str | None, list[Tally]] = {}
            kept = [each for each in game if not each.is_spare and counters.has_record(each)]
            for item, name in zip(kept, counters.titles(kept), strict=True):
                for tally in (
                    stats.tally(item, each)
                    for each in counters.recorded(item.kind)
                    if counters.is_kept_secret(item, each)
                ):
                    label = voice.label("bracketed", "{text} ({detail})", text=tally.label, detail=name)
                    tallies.setdefault(item.side, []).append(evolve(tally, label=label))
            for side, own in tallies.items():
                for some in (own[at : at + _RECORD_LINES] for at in range(0, len(own), _RECORD_LINES)):
                    lined = tuple(evolve(each, lines=_RECORD_LINES // len(some)) for each in some)
                    found[Card(title, side=stats.sides[side], tallies=lined)] = None
        return iter(found)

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
            tables=(*self._unit_type(kind.unit_type), *self.profile_tables([item], kind.unit_type)),
            text=" ".join(map(plain, remarks)),
            rules=tuple(self.citations.rules(item)),
        )

    def _states(self, kind: rs.Kind) -> Iterator[str]:
        """With no scenario, a card is the record of one piece."""
        roles = self.stats.roles
        flags = (each for each in roles.printed(kind) if each.type == ty.YES_NO)
        for attribute in dict.fromkeys((*flags, *(each for each in roles.states(kind) if not each.reset))):
            yield from (self.stats.state(each) for each in possible(attribute) if each.sort == "state")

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
                if each.price and each.takers and (each.is_for_all or each.most != 1):
                    price = voice.label("kit price each", "{price} each", price=price)
                options.append((self.stats.title(each.name), who, price))
            yield (head, *options)

    def profile_tables(self, items: Iterable[Item], type: UnitType | None = None) -> Iterator[Table]:
        """The rows of the profiles that these pieces carry, such as their weapons, and that options of `type` give."""
        scope, cells = self.stats.scope, self.stats.roles.profiles
        carried: dict[str, set[ex.Datum]] = {}
        for value in (each for item in items for each in item.values.values()):
            if isinstance(members := ty.single(value.type), ty.Enumeration):
                held = value.value if isinstance(value.value, tuple) else (value.value,)
                carried.setdefault(members.name, set()).update(held)
        for taken in (each.taken for each in type.options) if type else ():
            if isinstance(members := ty.single(taken.attribute.type), ty.Enumeration):
                carried.setdefault(members.name, set()).add(taken.member)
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


def _shared(items: Sequence[Item]) -> dict[str, ex.Constant]:
    """The values in which all pieces of the kind agree."""
    return {name: own for name, own in items[0].values.items() if all(each.values.get(name) == own for each in items)}


def _is_nil(item: Item, key: ex.Attribute | str, type: UnitType | None) -> bool:
    """A unit's own price is 0 until it takes an option."""
    return bool(type and isinstance(key, ex.Attribute) and (value := item.values.get(key.name)) and not value.value)
