"""Words a piece's attributes for a counter, a card or a roster, in the kit's language."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from attrs import frozen

from ruledsl.book.kit.components import EMBLEMS, Side, Stat, Tally
from ruledsl.book.kit.roles import Roles, is_number
from ruledsl.book.kit.supply import UNNAMED_SIDES, Item
from ruledsl.book.pictures.maps import colours, words
from ruledsl.book.pictures.maps.features import Feature
from ruledsl.book.pictures.maps.looks import Livery, Palette
from ruledsl.english import plural
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.control import Control
from ruledsl.model.ruleset import Kind
from ruledsl.prose import profiles, terse
from ruledsl.prose.scope import Scope
from ruledsl.prose.text import Numeral, plain
from ruledsl.prose.voice import ENGLISH
from ruledsl.prose.words import capitalised, landscape

_MOST_BOXES = 13
_UNNAMED = Livery("#a82a1e", solid=True), Livery("#24559b")


@frozen(slots=False)
class Stats:
    scope: Scope
    roles: Roles
    palette: Palette

    @cached_property
    def sides(self) -> Mapping[str | None, Side]:
        """They have the colours that the book's maps give them. One that is named after an emblem has it, as one that
        is named after a colour has that. Once the emblems run out, sides are numbered."""
        found: dict[str | None, Side] = {}
        liveries = self.palette.liveries or dict(zip(UNNAMED_SIDES, _UNNAMED, strict=True))
        named = {name: each for each in EMBLEMS for name in liveries if name.lower() == plural(each)}
        spare = (each for each in EMBLEMS if each not in named.values())
        for at, (name, livery) in enumerate(liveries.items()):
            fill = colours.dark(livery.colour) if livery.solid else colours.pale(livery.colour, 0.8)
            emblem, ink = named.get(name) or next(spare, ""), colours.dark(livery.colour, 0.33)
            letters = livery.letters or ("" if emblem else str(at + 1))
            found[name] = Side(self.title(name), emblem, livery.solid, fill, ink, letters)
        return found

    def title(self, name: str) -> str:
        return capitalised(self.name(name))

    def name(self, name: str) -> str:
        """A kind with a track goes by the track's title, which every translation has."""
        return self.scope.voice.name(name, "title" if name in self.roles.ruleset.tracks else "term")

    def flag(self, attribute: ex.Attribute) -> str:
        """A yes. If its `says` does without its name, the English book never prints that. A translation has a term."""
        first, *rest = attribute.notes.says or ("",)
        text = rest[0].strip().removeprefix("is ") if len(rest) == 1 and isinstance(rest[0], str) else ""
        is_renamed = first == ex.Slot("it") and text and attribute.name not in text and self.scope.voice is ENGLISH
        return text if is_renamed else self.scope.voice.name(attribute.name)

    def state(self, feature: Feature) -> str:
        """As a title."""
        voice, attribute = self.scope.voice, feature.attribute
        assert attribute
        name = self.flag(attribute) if attribute.type == ty.YES_NO else voice.name(feature.subject)
        if not feature.negated:
            return capitalised(name)
        if attribute.owner in self.roles.ruleset.terrain and landscape(feature.subject):
            return capitalised(voice.label("kit lacks", "No {thing}", thing=voice.name(feature.subject)))
        if name == voice.name(feature.subject):
            return words.meaning(self.scope, feature)
        return capitalised(voice.label("kit no longer", "{state}: no", state=name))

    def owner(self, kind: Kind) -> str | None:
        """The name of the attribute that makes such a piece a side's."""
        ruleset = self.roles.ruleset
        sides = ruleset.enumerations.get("side")
        link = Control(ruleset.kinds, ruleset.values, sides).link(kind.name) if sides else None
        return link.name if link else None

    def stat(self, name: str, value: ex.Constant | None) -> Stat:
        if value is None:
            return Stat(self.title(name), "")
        if value.value is None or value.value == ():
            return Stat(self.title(name), terse.DASH, terse.DASH)
        phrase, voice = terse.constant(self.scope, value), self.scope.voice
        # A unit that is a sign, such as ″ or %, takes no room, so it stays.
        bare = (
            voice.amount(Numeral(each.figures, each.figures))
            if isinstance(each, Numeral) and each.figures and any(map(str.isalpha, each.text))
            else each
            for each in phrase
        )
        return Stat(self.title(name), plain(phrase), plain(bare))

    def numbers(self, item: Item) -> dict[ex.Attribute | str, Stat]:
        """By attribute. A column of dice is not stored, so it goes by its name."""
        printed = [each for each in self.roles.printed(item.kind) if is_number(each) and not each.trait_of]
        found: dict[ex.Attribute | str, Stat] = {e: self.stat(e.name, item.values.get(e.name)) for e in printed}
        for column, cell in self.roles.profiles.get(item.kind.name, {}).items():
            if not item.kind.attribute(column):
                text = plain(profiles.cell(self.scope, cell))
                found[column] = Stat(self.title(column), text, text)
        return found

    def details(self, item: Item) -> list[Stat]:
        """All that is printed and is no number. A set has its traits with numbers too."""
        return [
            Stat(self.title(each.name), ", ".join(self.held(item, each)) or terse.DASH * (each.name in item.values))
            for each in self.roles.printed(item.kind)
            if not is_number(each) and each.type != ty.YES_NO
        ]

    def flags(self, item: Item) -> list[str]:
        """The yes-or-no attributes that are printed, and that it has."""
        flags = (each for each in self.roles.printed(item.kind) if each.type == ty.YES_NO)
        return [name for each in flags for name in self.held(item, each)]

    def held(self, item: Item, attribute: ex.Attribute) -> Iterator[str]:
        voice, value = self.scope.voice, item.values.get(attribute.name)
        if value and value.value:
            yield self.flag(attribute) if value.value is True else words.amount(self.scope, value)
        for trait in (each for each in item.kind.attributes if each.trait_of == attribute.name):
            if (number := item.values.get(trait.name)) and number.value:
                detail = words.amount(self.scope, number)
                yield voice.label("bracketed", "{text} ({detail})", text=voice.name(trait.name), detail=detail)

    def tally(self, item: Item, attribute: ex.Attribute) -> Tally:
        type, start = ty.present(attribute.type), self.stat(attribute.name, item.values.get(attribute.name))
        assert isinstance(type, ty.Number)
        high = max((each.last for each in self.roles.tracks(item.kind) if each.counter == attribute), default=type.high)
        if (ceiling := self.roles.ceiling(item.kind, attribute)) and ceiling.name in item.values:
            high = max(number_of(item.values.get(each.name)) or 0 for each in (ceiling, attribute))
        if not type.whole or type.low is None or high is None or high - type.low >= _MOST_BOXES:
            return Tally(start.label, start.brief)
        values = (ex.Constant(type, each) for each in range(int(type.low), int(high) + 1))
        return Tally(start.label, start.brief, tuple(self.stat(attribute.name, each).brief for each in values))
