"""What all the code of one resolver shares: its names, its constants, and what its rules can do to a game."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, assert_never

from attrs import Factory, define, field

from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model import types as ty
from ruledsl.model.cases import STAGES, Adjust
from ruledsl.model.constants import number_of
from ruledsl.model.footprint import Footprint, Footprints
from ruledsl.model.ruleset import END_PHASE, END_TURN, Ruleset, Table, Value
from ruledsl.model.shared_names import by_plain_name
from ruledsl.model.walk import find, walk
from ruledsl.prose.phrasebook import Citation, Phrasebook
from ruledsl.prose.words import capitalised
from ruledsl.python import linker, naming
from ruledsl.python.identity import fingerprint
from ruledsl.python.naming import Names, camel, snake, string, tuple_of
from ruledsl.python.plain_data import unit_forms
from ruledsl.syntax.units import LENGTH_UNITS, MILLIMETRES_IN

if TYPE_CHECKING:
    from ruledsl.python.frames import Code, Frame

DiceEmitter = Callable[["Frame", ex.Expression], "Code | None"]

_CANNOT_FAIL = (
    *(ex.Constant, ex.Variable, ex.Read, ex.Narrow, ex.Present, ex.Compare, ex.Contains, ex.Not, ex.Logic),
    *(ex.Apply, ex.Round, ex.Fit, ex.Query, ex.Quantified, ex.Collect, ex.ByKind),
)


def is_indexed(attribute: ex.Attribute) -> bool:
    return isinstance(ty.present(attribute.type), ty.Piece | ty.Hex)


def _has_ends(table: Table) -> bool:
    """Whether a number may lie past its outer bands."""
    return any(isinstance(axis.key.type, ty.Number) and axis.headings[-1].test for axis in table.axes)


@define
class Context:
    """`constants` maps the code of each module-level constant to its name, in the order of their first use.
    `dice` and `apart` are as for `module.draft`."""

    ruleset: Ruleset
    phrases: Phrasebook
    dice: DiceEmitter | None = None
    apart: bool = False
    constants: dict[str, str] = Factory(dict)
    _methods: dict[tuple[object, ...], str] = Factory(dict)
    _frail: dict[str, bool] = Factory(dict)
    _shapes: dict[ty.Type, str] = Factory(dict)
    module: Names = field(init=False)
    members: Names = field(init=False)
    reserved: frozenset[str] = field(init=False)
    classes: dict[str, str] = field(init=False)
    aliases: dict[str, str] = field(init=False)
    slots: dict[str, str] = field(init=False)
    public: dict[str, str] = field(init=False)
    values: dict[str, Value] = field(init=False)  # all that a host can read
    footprints: Footprints = field(init=False)
    fingerprint: str = field(init=False)

    def __attrs_post_init__(self) -> None:
        ruleset = self.ruleset
        self.module = Names({*naming.OF_MODULE, *linker.module_names(), *linker.member_names()})
        self.classes = {kind.name: self.module.public(camel(kind.name)) for kind in ruleset.kinds}
        self.aliases = {name: self.module.public(camel(name)) for name in ruleset.enumerations}
        self.reserved = frozenset({*self.module.taken, *naming.OF_ANNOTATIONS, *naming.OF_FUNCTIONS})
        in_class = frozenset({*self.classes.values(), *self.aliases.values(), *naming.OF_ANNOTATIONS})
        slots = Names(set(naming.OF_PIECE), in_class)
        names = dict.fromkeys(attribute.name for kind in ruleset.kinds for attribute in kind.attributes)
        self.slots = {name: slots.public(snake(name)) for name in names}
        self.members = Names({*linker.member_names(), *naming.OF_GAME}, in_class)
        self.public = {END_TURN: "end_turn", END_PHASE: "end_phase"}
        self.values = {**ruleset.values, **by_plain_name(ruleset)}
        for name in (*(action.name for action in ruleset.actions), *self.values, *ruleset.tables):
            self.public[name] = self.public.get(name) or self.members.public(snake(name))
        self.footprints = Footprints.within(ruleset)
        self.fingerprint = fingerprint(ruleset)

    def fork(self) -> Context:
        """A context in which more can be named without this one knowing."""
        other = copy(self)
        other.constants, other._methods, other._shapes = dict(self.constants), dict(self._methods), dict(self._shapes)
        other.module, other.members = (Names(set(names.taken), names.outer) for names in (self.module, self.members))
        return other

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

    def is_harmless(self, node: object, *, may_explain: bool = False) -> bool:
        """Whether `node` can be worked out at any time: it cannot ask, roll, fail or add to an explanation."""
        for part in find(node, ex.Typed):
            held: object = None
            match part:
                case ex.Consult(source="value") if not (declared := self.ruleset.values[part.name]).cases:
                    held = declared.default
                case ex.Consult(source="table") if may_explain:
                    table = self.ruleset.tables[part.name]
                    held = None if _has_ends(table) else table.cells
                case _ if isinstance(part, _CANNOT_FAIL) or (isinstance(part, ex.Arithmetic) and part.operator != "/"):
                    continue
            if not held or not self.is_harmless(held, may_explain=may_explain):
                return False
        return True

    def may_fail(self, node: object) -> bool:
        """Whether working `node` out could meet a gap or a conflict, or divide by 0."""
        return any(map(self._fails, find(node, ex.Typed)))

    def is_doubtful(self, node: object) -> bool:
        return self.asks(node) or self.may_fail(node)

    def _fails(self, part: ex.Typed) -> bool:
        if isinstance(part, ex.Arithmetic):
            return part.operator == "/" and not number_of(part.right)
        if not isinstance(part, ex.Consult) or part.source == "fact":
            return False
        if part.name not in self._frail:
            if table := self.ruleset.tables.get(part.name):
                self._frail[part.name] = _has_ends(table) or self.may_fail(table.cells)
            else:
                value = self.ruleset.values[part.name]
                stages = [STAGES[case.outcome.operator] for case in value.cases if isinstance(case.outcome, Adjust)]
                is_open = not value.default or stages.count("base") > 1 or stages.count("round") > 1
                self._frail[part.name] = is_open or self.may_fail((value.default, value.cases))
        return self._frail[part.name]

    @cached_property
    def citations(self) -> dict[str, Citation]:
        """A name that several kinds' attributes share has no entry of its own."""
        shared = (name for name in self.values if name not in self.ruleset.values)
        return {**self.phrases.citations, **{name: Citation("", name, "") for name in shared}}

    def caption(self, name: str) -> str:
        citation = self.citations[name]
        return f"{citation.number} {capitalised(citation.title)}. {citation.text}".strip()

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
    def lasting(self) -> list[str]:
        """The attributes that are changed for a time."""
        changes = (node for node in self.statements if isinstance(node, st.Change) and node.duration)
        return list(dict.fromkeys(change.attribute.name for change in changes))

    @cached_property
    def together(self) -> Footprint:
        """What can happen under `simultaneously`."""
        return self.footprints.of([node for node in self.statements if isinstance(node, st.Simultaneously)])

    @cached_property
    def indirect(self) -> set[str]:
        """The attributes whose changes may meet a timer or be held back, and so cannot be plain assignments."""
        return {*self.lasting, *(name for name, _ in self.together.writes)}

    @cached_property
    def indexed(self) -> list[str]:
        """The slots that hold a piece or a hex, in any kind."""
        stored = (each for kind in self.ruleset.kinds for each in kind.attributes)
        return list(dict.fromkeys(self.slots[each.name] for each in stored if is_indexed(each)))

    def setter(self, slot: str) -> str:
        return "_move" if slot in self.indexed else "_set"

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

    def is_instance(self, subject: str, type: ty.Type) -> str:
        """A test of a piece's kind. A union of classes would be built anew each time, so this uses a tuple."""
        classes = self.annotation(type).split(" | ")
        return f"isinstance({subject}, {tuple_of(classes) if classes[1:] else classes[0]})"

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
        return self._shapes.get(type) or self._shapes.setdefault(type, self._shape(type))

    def _shape(self, type: ty.Type) -> str:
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
