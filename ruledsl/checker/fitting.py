"""Works out one unit of a force: `squadron with 3 sloops, flagship, 2 refits`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import Factory, define

from ruledsl import limits
from ruledsl.checker.conversion import within_range
from ruledsl.checker.symbols import Symbols
from ruledsl.diagnostics import AlreadyReported, Label, Problem, Span
from ruledsl.english import plural, quoted
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.armies import Item, Member, UnitType, Upgrade
from ruledsl.model.constants import number_of
from ruledsl.model.ruleset import Kind
from ruledsl.runtime.holdings import _MOST_HELD
from ruledsl.syntax import armies, games, terms
from ruledsl.syntax import declarations as dc


@define
class Fitted:
    """One piece. `gains` are its settings, with what options have changed. Each of its `members` refers to it by an
    attribute, and `taken` says how many have each option."""

    kind: Kind
    gains: dict[ex.Attribute, ex.Constant] = Factory(dict)
    members: list[tuple[ex.Attribute, Fitted]] = Factory(list)
    taken: list[tuple[str, int]] = Factory(list)

    def has(self, attribute: ex.Attribute) -> ex.Constant | None:
        own = self.kind.attribute(attribute.name)
        return self.gains.get(attribute) or (own.default if own else None)


@define
class Order:
    """What a force line asks of a unit type: how many of each member, and how many take each option."""

    members: dict[Member, int] = Factory(dict)
    options: dict[Upgrade, tuple[int | None, Span]] = Factory(dict)


def order(symbols: Symbols, kind: Kind, parts: Sequence[games.Part]) -> Order:
    """A count of members that is left out is the least."""
    if not (found := _unit_type(symbols, kind)):
        if parts:
            hint = "Only a `unit type` has members and options. Give an attribute as in `hull = 3`."
            raise Problem("bad-force", f"`{kind.name}` is not made of parts.", parts[0].span, hint)
        return Order()
    type, node = found
    result = Order({each: each.least for each in type.members})
    members = {each.kind: (each, line) for each, line in zip(type.members, node.members, strict=True)}
    options = {each.name: each for each in type.options}
    seen: set[str] = set()
    for part in parts:
        several = terms.Name(part.span, plural(part.name.text))
        name = symbols.in_either_number((*members, *options), part.name) or symbols.in_either_number(options, several)
        if not name:
            message = f"`{kind.name}` has no member or option `{part.name.text}`."
            hint = f"It has {quoted((*members, *options)) or 'none'}."
            raise Problem("bad-force", message, part.name.span, hint, Label(node.span, "the unit type"))
        if name in seen:
            raise Problem("duplicate-name", f"`{name}` is given twice.", part.span, "Add the two into one.")
        seen.add(name)
        if name in options:
            result.options[options[name]] = part.count, part.span
            continue
        member, line = members[name]
        result.members[member] = count = 1 if part.count is None else part.count
        if not member.least <= count <= member.most:
            message = f"`{kind.name}` has {' '.join(line.span.text.split())}, but this has {count}."
            hint = "Change the number. For more, take another such unit."
            raise Problem("bad-force", message, part.span, hint, Label(line.span, "the unit type's line"))
    return result


def size(symbols: Symbols, kind: Kind, wanted: Order, at: Span, above: tuple[str, ...] = ()) -> int:
    """How many pieces it comes to, counted no further than is needed to refuse it. A member may be a unit type."""
    if kind.name in above:
        loop = " → ".join((*above[above.index(kind.name) :], kind.name))
        raise Problem("bad-unit", f"These unit types are made of each other: {loop}.", at, "Take one of them out.")
    if len(above) > limits.CHAIN:
        message = f"`{above[0]}` has members within members more than {limits.CHAIN} deep."
        raise Problem("too-large", message, at, "Take out some of the unit types between.")
    total = 1
    for member, count in wanted.members.items():
        if count and total <= limits.FORCES:
            own = symbols.kinds[member.kind]
            total += count * size(symbols, own, order(symbols, own, ()), at, (*above, kind.name))
    return total


def fit(symbols: Symbols, kind: Kind, wanted: Order, given: dict[ex.Attribute, ex.Constant]) -> Fitted:
    """`given` are the unit's own settings. Options are taken in the order in which the unit type lists them, each by
    the first members that can."""
    unit = Fitted(kind, dict(given))
    for member, count in wanted.members.items():
        own = symbols.kinds[member.kind]
        unit.members += [(member.link, fit(symbols, own, order(symbols, own, ()), {})) for _ in range(count)]
    if found := _unit_type(symbols, kind):
        for option, line in zip(found[0].options, found[1].options, strict=True):
            if option in wanted.options:
                unit.taken.append((option.name, _take(symbols, unit, option, line, *wanted.options[option])))
    return unit


def _unit_type(symbols: Symbols, kind: Kind) -> tuple[UnitType, dc.UnitType] | None:
    """Its own, or that of the nearest kind above it."""
    if not (name := next((each for each in symbols.kinds.lineage(kind.name) if each in symbols.unit_types), None)):
        return None
    if not (type := symbols.kinds[name].unit_type):
        raise AlreadyReported
    return type, symbols.unit_types[name]


def _take(symbols: Symbols, unit: Fitted, option: Upgrade, line: armies.Upgrade, count: int | None, at: Span) -> int:
    takers = [each for _, each in unit.members if symbols.kinds.is_a(each.kind.name, (option.takers or "",))]
    takers = takers if option.takers else [unit]
    able = [each for each in takers if _can_take(each, option)]
    count = count if count is not None else (len(takers) or 1) if option.is_for_all else 1
    cause = None
    if option.most is not None and count > option.most:
        cause = f"is open to at most {option.most}"
    elif option.is_for_all and count not in (0, len(takers)):
        cause = f"is for all {len(takers)} or for none"
    elif count > len(able):
        cause = f"can be taken by {f'only {len(able)}' if able else 'none'} of this unit"
    if cause:
        message = f"The option `{option.name}` of `{unit.kind.name}` {cause}, but this has {count}."
        hint = (
            "Change the number."
            if len(able) == len(takers)
            else "One must have what is swapped, and lack what is taken."
        )
        raise Problem("bad-force", message, at, hint, Label(line.span, "the option"))
    for each in able[:count]:
        for item, sign in ((option.given, -1), (option.taken, 1)):
            if item:
                each.gains[item.attribute] = _with(each, item, _held(each, item) + sign * item.count)
        if (held := _held(each, option.taken)) > _MOST_HELD:
            message = f"With the option `{option.name}`, `{option.taken.attribute.name}` would hold {held:,} alike."
            hint = f"It can hold at most {_MOST_HELD:,} of each."
            raise Problem("out-of-range", message, at, hint, Label(line.span, "the option"))
        if option.price and option.purse:
            _pay(each, option.purse, option.price, at)
    return count


def _held(piece: Fitted, item: Item) -> int:
    held = piece.has(item.attribute)
    value = held.value if held else ()
    return value.count(item.member) if isinstance(value, tuple) else int(bool(value))


def _can_take(piece: Fitted, option: Upgrade) -> bool:
    has_room = getattr(option.taken.attribute.type, "repeats", False) or not _held(piece, option.taken)
    return has_room and (not option.given or _held(piece, option.given) >= option.given.count)


def _with(piece: Fitted, item: Item, count: int) -> ex.Constant:
    """The attribute's value once it holds `count` of the item."""
    type = item.attribute.type
    if not isinstance(among := ty.single(type), ty.Enumeration):
        return ex.Constant(type, count > 0)
    counts = {
        each: count if each == item.member else _held(piece, Item(item.attribute, each)) for each in among.members
    }
    return ex.Constant(type, tuple(each for each, held in counts.items() for _ in range(held)))


def _pay(piece: Fitted, purse: ex.Attribute, price: ex.Constant, at: Span) -> None:
    if (before := number_of(piece.has(purse))) is None:
        message = f"`{piece.kind.name}` has no `{purse.name}` for the price of this to be added to."
        raise Problem("no-default", message, at, f"Give `{purse.name}` a default, or a cell in its profile.")
    piece.gains[purse] = total = ex.Constant(ty.without_bounds(purse.type), ty.exact(before + (number_of(price) or 0)))
    within_range(total, purse.type, at, f"Widen the range of `{purse.name}`, to which the price is added.")
