"""What all the code of one resolver shares: its names, its constants, and what its rules can do to a game."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from typing import assert_never

from attrs import Factory, define, field

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.check.quantities import LENGTH_UNITS, MILLIMETRES_IN
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.walk import walk
from ruledsl.prose.phrasebook import Phrasebook
from ruledsl.resolver import linker
from ruledsl.resolver.naming import Names, camel, snake, string, tuple_of
from ruledsl.resolver.plain import unit_forms

# Generated code uses these in annotations, and the next in its functions, so no name of the rules may hide one.
_TYPE_NAMES = ("int", "str", "bool", "list", "tuple", "dict", "type", "object", "float", "property", "classmethod")
_CALLED = ("min", "max", "sum", "len", "any", "all", "sorted", "isinstance", "self", "dice", "answers", "l")
# Some of these are not members yet. They are held back, so that adding one will not rename an action of any ruleset.
_OF_GAME = (
    *("add", "undo", "piece", "pieces", "turn", "phase", "side", "over", "winners", "resolve", "to_dict"),
    *("from_dict", "end_turn", "end_phase", "copy", "edit", "remove", "view", "log", "replay"),
    *("probe", "place", "suppose", "set_clock", "last_arguments", "last_faces", "obstacles", "plain_question"),
)
_EXCEPTIONS = ("Exception", "BaseException", "ValueError", "AttributeError", "NotImplementedError", "I", "O")


@define(slots=False)
class Context:
    """`constants` maps the code of each module-level constant to its name, in the order of their first use."""

    ruleset: Ruleset
    phrases: Phrasebook
    constants: dict[str, str] = Factory(dict)
    _methods: dict[tuple[object, ...], str] = Factory(dict)
    module: Names = field(init=False)
    members: Names = field(init=False)

    def __attrs_post_init__(self) -> None:
        ruleset = self.ruleset
        self.module = Names({*linker.module_names(), *linker.member_names(), *_EXCEPTIONS, "Game", "Proving"})
        self.classes = {kind.name: self.module.public(camel(kind.name)) for kind in ruleset.kinds}
        self.aliases = {name: self.module.public(camel(name)) for name in ruleset.enumerations}
        self.reserved = frozenset({*self.module.taken, *_TYPE_NAMES, *_CALLED})
        in_class = frozenset({*self.classes.values(), *self.aliases.values(), *_TYPE_NAMES})
        slots = Names({"id", "kind", "self", "super", "l"}, in_class)
        names = dict.fromkeys(attribute.name for kind in ruleset.kinds for attribute in kind.attributes)
        self.slots = {name: slots.public(snake(name)) for name in names}
        self.members = Names({*linker.member_names(), *_OF_GAME}, in_class)
        self.footprints = Footprints.within(ruleset)

    def method(self, wanted: str, *key: object) -> str:
        """The name of a private method of `Game`. Asking again with the same arguments gives the same name."""
        if (wanted, *key) not in self._methods:
            self._methods[wanted, *key] = self.members.private(f"_{snake(wanted)}")
        return self._methods[wanted, *key]

    def constant(self, wanted: str, code: str) -> str:
        if code not in self.constants:
            self.constants[code] = self.module.private(f"_{snake(wanted).upper()}")
        return self.constants[code]

    def asks(self, node: object) -> bool:
        return bool(self.ruleset.facts) and self.footprints.of(node).asks

    def caption(self, name: str) -> str:
        citation = self.phrases.citations[name]
        return f"{citation.number} {citation.title[:1].upper()}{citation.title[1:]}. {citation.text}".strip()

    # What the rules can do

    @cached_property
    def statements(self) -> list[object]:
        bodies = [(event.body, event.reactions) for event in self.ruleset.events.values()]
        return [node for node in walk([bodies, list(self.ruleset.tracks.values())]) if isinstance(node, st.Statement)]

    def does(self, sort: type) -> bool:
        return sort in self._sorts

    @cached_property
    def _sorts(self) -> set[type]:
        return {type(node) for node in self.statements}

    @cached_property
    def lasting(self) -> dict[str, list[str]]:
        """The operations that are applied for a time, by attribute."""
        found: dict[str, set[str]] = {}
        for node in self.statements:
            if isinstance(node, st.Change) and node.duration:
                found.setdefault(node.attribute.name, set()).add(node.operation)
        for cost in (cost for action in self.ruleset.actions for cost in action.costs if cost.purse.name in found):
            found[cost.purse.name].add("subtract")
        return {name: sorted(operations) for name, operations in found.items()}

    @cached_property
    def together(self) -> Footprint:
        """What can happen under `simultaneously`."""
        return self.footprints.of([node for node in self.statements if isinstance(node, st.Simultaneously)])

    @cached_property
    def indirect(self) -> set[str]:
        """The attributes whose changes may be layered or held back, and so cannot be plain assignments."""
        return {*self.lasting, *(name for name, _ in self.together.writes)}

    # Types and values

    def annotation(self, type: ty.Type) -> str:
        match type:
            case ty.Number():
                return "int" if type.whole else "Number"
            case ty.Distance():
                return "_Distance"
            case ty.YesNo():
                return "bool"
            case ty.Point():
                return "Point"
            case ty.Hex():
                return "str"
            case ty.Enumeration():
                return self.aliases[type.name]
            case ty.Piece():
                return " | ".join(self.classes[kind] for kind in type.kinds)
            case ty.Pool():
                return f"list[{self.annotation(type.die.face)}]"
            case ty.Several():
                return f"Sequence[{self.annotation(type.item)}]"
            case ty.Maybe():
                return f"{self.annotation(type.inner)} | None"
            case ty.Absent():
                return "None"
        assert_never(type)

    def input_annotation(self, type: ty.Type) -> str:
        """What a host may pass for `type`."""
        match type:
            case ty.Number():
                return "Amount" if not type.whole else "int | str" if type.unit else "int"
            case ty.Point():
                return "tuple[Amount, Amount]"
            case ty.Maybe():
                return f"{self.input_annotation(type.inner)} | None"
        return self.annotation(type)

    def literal(self, value: ex.Datum) -> str:
        if isinstance(value, tuple):
            return tuple_of(map(self.literal, value))
        if isinstance(value, Fraction):
            return self.constant(
                f"fraction {value}".replace("-", "minus "), f"Fraction({value.numerator}, {value.denominator})"
            )
        return string(value) if isinstance(value, str) else repr(value)

    def shape(self, type: ty.Type) -> str:
        """The constant that checks and shows values of `type`."""
        match type:
            case ty.Number():
                return self._numbers(type)
            case ty.Distance():
                return self.constant("distance", f"_Distances({self.shape(ty.A_LENGTH)})")
            case ty.YesNo():
                return self.constant("yes or no", "_YesNo()")
            case ty.Point():
                return self.constant("point", f"_Points({self.shape(ty.A_LENGTH)})")
            case ty.Hex():
                grid = self.ruleset.grid
                assert grid
                columns, rows = (string(" ".join(labels)) for labels in (grid.columns, grid.rows))
                return self.constant("grid", f"_Grid({columns}, {rows}, first_is_lower={grid.first_is_lower})")
            case ty.Enumeration():
                return self.constant(
                    type.name, f"_Members[{self.aliases[type.name]}]{tuple_of(map(string, type.members))}"
                )
            case ty.Piece():
                kinds = ", ".join(map(string, type.kinds))
                return self.constant(" or ".join(type.kinds), f"_Pieces[{string(self.annotation(type))}]({kinds})")
            case ty.Several() | ty.Pool():
                item = self.shape(type.item if isinstance(type, ty.Several) else type.die.face)
                return self.constant(f"several {item}", f"_Several({item})")
            case ty.Maybe():
                return self.constant(f"optional {self.shape(type.inner)}", f"_Optional({self.shape(type.inner)})")
            case ty.Absent():
                raise AssertionError("`none` alone has no shape")
        assert_never(type)

    def _numbers(self, type: ty.Number) -> str:
        arguments = [
            f"{end}={self.literal(at)}" for end, at in (("low", type.low), ("high", type.high)) if at is not None
        ]
        arguments += ["whole=True"] * type.whole + ["wraps=True"] * type.wraps
        if type.unit:
            arguments.append(f"unit={tuple_of(map(string, unit_forms(self.ruleset, type.unit)))}")
        if type.unit == ty.LENGTH:
            own = MILLIMETRES_IN[self.ruleset.lengths.unit]
            sizes = {
                spelling: ty.exact(MILLIMETRES_IN[unit] / own) for spelling, unit in {**LENGTH_UNITS, '"': "in"}.items()
            }
            table = ", ".join(f"{string(spelling)}: {self.literal(size)}" for spelling, size in sizes.items())
            arguments.append(f"units={self.constant('length units', f'dict[str, Number]({{{table}}})')}")
        elif type.unit == ty.ANGLE:
            arguments.append('units={"°": 1}')
        name = "direction" if type.wraps else type.unit or ("whole" if type.whole else "number")
        name += "".join(f" {word} {at}" for word, at in (("from", type.low), ("to", type.high)) if at is not None)
        return self.constant(name, f"_Numbers[{self.annotation(type)}]({', '.join(arguments)})")

    def die(self, die: ty.Die) -> str:
        is_plain = die.faces == tuple(range(1, len(die.faces) + 1))
        faces = f"range(1, {len(die.faces) + 1})" if is_plain else tuple_of(map(self.literal, die.faces))
        return self.constant(die.name, f"_Die[{self.annotation(die.face)}]({string(die.name)}, {faces})")
