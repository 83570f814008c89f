"""Works out what each piece's counter shows on its front and its back, and how many of each a kit needs."""

from __future__ import annotations

from collections import Counter as Multiset
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from attrs import evolve, field, frozen

from ruledsl.book.kit.backs import Turned
from ruledsl.book.kit.components import ALTERED, Base, Counter, Face, Stat
from ruledsl.book.kit.foresight import Foresight, Token
from ruledsl.book.kit.roles import is_facing, is_number, is_state
from ruledsl.book.kit.stats import Stats
from ruledsl.book.kit.supply import Item, defaults
from ruledsl.book.pictures.maps.features import Feature, possible
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Kind
from ruledsl.syntax.units import MILLIMETRES_IN

MOST_NUMBERS = 4  # in a row across a counter; the unit card has the rest
_EDGES = 4

_Sort = tuple[Counter, tuple[float, ...]]  # with the size of the base that stands in for it, if any


@frozen(slots=False)
class Counters:
    """`games` has the pieces of each game that the kit must serve."""

    stats: Stats
    games: Sequence[Sequence[Item]]
    _made: dict[object, Counter] = field(factory=dict, init=False)

    @cached_property
    def _pieces(self) -> list[list[Item]]:
        return [[each for each in game if self.stats.roles.role(each.kind) == "counter"] for game in self.games]

    def counters(self) -> list[Counter]:
        return [each for (each, size), count in self._copies.items() if not size for _ in range(count)]

    def bases(self) -> list[Base]:
        return [Base(each.front, size) for (each, size), count in self._copies.items() if size for _ in range(count)]

    def titles(self, items: Sequence[Item]) -> list[str]:
        """What the counter of each of one game's pieces is called."""
        return [each.front.name or each.front.title for each in self._numbered(items)]

    def _numbered(self, items: Sequence[Item]) -> Iterator[Counter]:
        """Pieces that have a line on a record sheet are numbered, so that players can tell which is which. Those that a
        game starts with have the numbers that the book gives them, and later ones follow on."""
        listed = {each: int(last) for each in items if not each.name and (last := each.id.split(" ")[-1]).isdecimal()}
        highest, later = Multiset[str](), Multiset[object]()
        for item, serial in listed.items():
            highest[item.kind.name] = max(highest[item.kind.name], serial)
        for item in items:
            counter, kind = self._counter(item), item.kind
            if self.recorded(kind) and not (item.name or self.stats.roles.is_member(kind)):
                later[item.side, kind.name] += item not in listed
                counter = _with_serial(counter, listed.get(item) or highest[kind.name] + later[item.side, kind.name])
            yield counter

    def _base(self, item: Item) -> tuple[float, ...]:
        ruleset = self.stats.scope.ruleset
        sizes = (each.value for each in item.values.values() if ty.present(each.type) == ty.Base())
        size, unit = next(sizes, None), MILLIMETRES_IN[ruleset.lengths.unit]
        lengths = (number_of(ex.Constant(ty.A_LENGTH, each)) or 0 for each in size) if isinstance(size, tuple) else ()
        return tuple(float(each * unit) for each in lengths)

    def _rank(self, face: Face) -> int:
        return [*self.stats.sides.values(), None].index(face.side)

    @cached_property
    def _copies(self) -> Mapping[_Sort, int]:
        needed, kinds = Multiset[_Sort](), dict[_Sort, Kind]()
        for game in self._pieces:
            sorts = list(zip(self._numbered(game), map(self._base, game), strict=True))
            needed |= Multiset(sorts)
            kinds.update(zip(sorts, (each.kind for each in game), strict=True))
        order = list(self.stats.scope.ruleset.kinds.by_name)
        ranked = sorted(needed, key=lambda each: (self._rank(each[0].front), order.index(kinds[each].name)))
        return {sort: needed[sort] for sort in ranked}

    def recorded(self, kind: Kind) -> list[ex.Attribute]:
        """The numbers that change and that its counter cannot show."""
        return [each for each in self.stats.roles.tallies(kind) if each != self._stepped(kind)]

    def has_record(self, item: Item) -> bool:
        """Cards have none, and members have markers."""
        roles, kind = self.stats.roles, item.kind
        return bool(self.recorded(kind)) and not roles.is_member(kind) and roles.role(kind) != "card"

    def is_kept_secret(self, item: Item, attribute: ex.Attribute) -> bool:
        return bool(item.side) and self.stats.roles.is_secret(item.kind, attribute)

    def _counter(self, item: Item) -> Counter:
        key = item.kind.name, item.side, item.name, *item.values.items()
        if key not in self._made:
            front = self._front(item)
            if hidden := self._hidden(item, front):
                self._made[key] = Counter(front, hidden, self._secrecy(item))
            else:
                state = self.flipped(item.kind)
                self._made[key] = Counter(front, self._in_state(item, front, state) if state else front)
        return self._made[key]

    def _in_state(self, item: Item, front: Face, state: Feature) -> Face:
        stats, attribute = self.stats, state.attribute
        assert attribute
        usual = attribute.default.value if attribute.default else False
        values = usual, attribute.type == ty.YES_NO or state.subject
        turned = Turned(*(Foresight(stats.roles, item, {attribute: each}) for each in values))
        altered: dict[ex.Attribute | str, Stat] = {}
        for key, stat in stats.numbers(item).items():
            if isinstance(key, ex.Attribute) and (number := turned.number(key)) != turned.printed(key):
                if isinstance(number, Token):
                    altered[key] = Stat(stat.label, ALTERED, ALTERED)
                else:
                    is_score = key.name in item.values and item.values[key.name].is_score
                    altered[key] = stats.stat(key.name, ex.Constant(key.type, number, is_score=is_score))
        return evolve(self._front(item, altered=altered) if altered else front, state=stats.state(state))

    def _secrecy(self, item: Item) -> str:
        """The one state in which the rules that give it its back hide it."""
        secrets, states = self.stats.roles.secrets(item.kind), set[str]()
        for hide, case in [each for each in secrets if each[0].all_but] or secrets:
            piece = Foresight(self.stats.roles, evolve(item, values={})).called(hide.piece.name)
            for test in (each for each in ex.parts("or", case.condition) or [None] if piece.value(each) is not False):
                match test:
                    case ex.Read() if piece.value(test.subject) is Token.PIECE:
                        states.add(self.stats.flag(test.attribute))
                    case ex.Compare(left=ex.Read() as read, operator="is", right=ex.Constant(value=str() as member)):
                        is_own = piece.value(read.subject) is Token.PIECE and is_state(read.attribute)
                        states.add(self.stats.scope.voice.name(member) if is_own else "")
                    case _:
                        states.add("")
        return states.pop() if len(states) == 1 else ""

    @cached_property
    def _rare(self) -> set[ex.Attribute | str]:
        """The numbers that most sorts of piece lack. Those few that have one show it among their traits."""
        sorts = {item.kind.name: item for game in self._pieces for item in game}
        votes = Multiset[ex.Attribute | str]()
        for item in sorts.values():
            for key in self.stats.numbers(item):
                value = item.values.get(key.name) if isinstance(key, ex.Attribute) else None
                votes[key] += 1 if value and not value.value else -1
        return {key for key, count in votes.items() if count > 0}

    def _front(self, item: Item, secret: Iterable[str] = (), altered: Mapping[ex.Attribute | str, Stat] = {}) -> Face:
        stats, roles, kind = self.stats, self.stats.roles, item.kind
        stepped, numbers, traits = self._stepped(kind), dict[Stat, bool](), list[str]()
        for key, stat in {**stats.numbers(item), **altered}.items():
            name = key if isinstance(key, str) else key.name
            if name in secret or key == stepped or key in roles.prices:
                continue
            if key not in self._rare:
                numbers[stat] = isinstance(key, str) or key in roles.read
            elif name in item.values and item.values[name].value:
                traits.append(f"{stats.scope.voice.name(name)}\xa0{stat.brief}")
        telling = traits.copy()
        for each in roles.printed(kind):
            is_lasting = isinstance(each.type, ty.Several) or each not in roles.states(kind)
            if is_lasting and not is_number(each) and each.name not in secret:
                traits += (held := list(stats.held(item, each)))
                telling += held if held != list(stats.held(Item(kind, defaults(kind)), each)) else ()
        kept = sorted(numbers, key=lambda each: not numbers[each])[:MOST_NUMBERS]  # those that rules read come first
        steps = stats.tally(item, stepped).boxes if stepped and stepped.name not in secret else ()
        return Face(
            stats.title(kind.name),
            stats.sides.get(item.side),
            stats.title(item.name) if item.name else "",
            tuple(each for each in numbers if each in kept),
            tuple(traits),
            tuple(telling),
            steps=tuple(Stat(stats.title(stepped.name), e, e) for e in reversed(steps) if stepped and e != "0"),
            has_facing=any(is_facing(each) and each.name not in secret for each in kind.attributes),
        )

    def _stepped(self, kind: Kind) -> ex.Attribute | None:
        """A piece that stands with its back to the enemy is turned to show its one number, if that has few values."""
        roles = self.stats.roles
        tallies, hides = (
            roles.tallies(kind),
            [hide for hide, _ in roles.secrets(kind) if hide.all_but or not hide.attributes],
        )
        if len(tallies) != 1 or not hides or any(tallies[0].name in each.attributes for each in hides):
            return None
        if any(map(is_facing, kind.attributes)):
            return None
        type = tallies[0].type
        is_small = isinstance(type, ty.Number) and type.whole and type.low in (0, 1) and 1 < (type.high or 0) <= _EDGES
        return tallies[0] if is_small and roles.role(kind) == "counter" else None

    def _hidden(self, item: Item, front: Face) -> Face | None:
        """The back, if rules hide anything that the front shows. A disguise says what the enemy sees on the map, so it
        counts before a line that hides the whole piece."""
        stats, kind = self.stats, item.kind
        hides = [hide for hide, _ in stats.roles.secrets(kind)]
        secret = {name for each in hides if not each.all_but for name in each.attributes}
        if disguises := [each for each in hides if each.all_but]:
            names = [*(each.name for each in kind.attributes), *stats.roles.profiles.get(kind.name, ())]
            secret |= {name for name in names if any(name not in each.attributes for each in disguises)}
            lineage = stats.scope.ruleset.kinds.lineage(kind.name)
            seen = next(e for e in reversed(lineage) if any(e in ty.kinds_in(each.piece.type) for each in disguises))
            back = evolve(self._front(item, secret), title=stats.title(seen), name="", is_hidden=True)
        elif any(not each.attributes for each in hides):
            back = Face("", is_hidden=True)
        elif (back := self._front(item, secret)) != front:
            back = evolve(back, is_hidden=True)
        else:
            return None
        if front.steps:
            back = Face("", back.side, is_hidden=True, is_turned=True)
        return evolve(back, side=None) if stats.owner(kind) in secret else back

    def flipped(self, kind: Kind) -> Feature | None:
        """The state that its back shows: the first that lasts, of those that rules give it."""
        roles = self.stats.roles
        if any(hide.all_but or not hide.attributes for hide, _ in roles.secrets(kind)):
            return None
        printed = {each.name for each in roles.printed(kind)}
        if any(printed.intersection(hide.attributes) for hide, _ in roles.secrets(kind)):
            return None
        for attribute in (each for each in roles.states(kind) if not each.reset):
            type = attribute.type
            if type == ty.YES_NO or (isinstance(type, ty.Enumeration) and (type.ordered or len(type.members) == 2)):
                states = (each for each in possible(attribute) if each.sort == "state" and not each.negated)
                if state := next(states, None):
                    return state
        return None


def _with_serial(counter: Counter, serial: int) -> Counter:
    """A back that hides the piece must not tell it from the others."""
    front, back = (evolve(each, title=f"{each.title}\xa0{serial}") for each in (counter.front, counter.back))
    return evolve(counter, front=front, back=counter.back if counter.back.is_hidden else back)
