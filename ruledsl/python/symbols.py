"""What one generated module calls things, and the constants and parts of the runtime that its code has come to need."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, assert_never

from ruledsl.ir import nodes as ir
from ruledsl.ir.effects import is_indexed
from ruledsl.ir.program import Program
from ruledsl.ir.traversal import walk
from ruledsl.model import types as ty
from ruledsl.model.boards import Areas
from ruledsl.model.expressions import Datum
from ruledsl.model.ruleset import END_PHASE, END_TURN
from ruledsl.prose.phrasebook import Citation
from ruledsl.prose.words import capitalised
from ruledsl.python import linker, naming
from ruledsl.python.layout import Code, Level, call, dict_of, row, string, strings, tuple_of
from ruledsl.python.naming import Names, camel, snake
from ruledsl.python.plain_data import unit_forms
from ruledsl.runtime import bearings, dice, geometry, graphs, grids, holdings, questions, routes, searching, shapes
from ruledsl.runtime.nearby import _Nearby
from ruledsl.syntax.units import LENGTH_UNITS, MILLIMETRES_IN

_INTERNAL = {"rule": "str", "piece": "Piece", "refusal": "_Refusal", "secret": "_Secret", "any": "Any"}
_INTERNAL |= {"arguments": "dict[str, object]"}
_CONTAINERS = {"list": "list[{}]", "sequence": "Sequence[{}]", "iterator": "Iterator[{}]", "optional": "{} | None"}
_CONTAINERS |= {"cited": "tuple[str, {}]", "thunk": "Callable[[], {}]"}


def _searched_points(functions: Sequence[ir.Function]) -> list[str]:
    """The attributes by which pieces are looked up on a table."""
    searches = (_Nearby._near_points, _Nearby._near_shape)
    calls = (node for node in walk(tuple(functions)) if isinstance(node, ir.Call) and node.function in searches)
    return list(dict.fromkeys(str(slot.subject) for each in calls if isinstance(slot := each.arguments[1], ir.Symbol)))


class Symbols:
    """`constants` has each module-level constant by its code, and `used` what has been taken from the runtime."""

    def __init__(self, program: Program, functions: Sequence[ir.Function]) -> None:
        ruleset = self.ruleset = program.ruleset
        top = Names(set(naming.OF_MODULE))
        self.classes = {kind.name: top.public(camel(kind.name)) for kind in ruleset.kinds}
        self.aliases = {name: top.public(camel(name)) for name in ruleset.enumerations}
        # What later releases have added gives way to the ruleset's own names.
        self.classes |= {name: top.public(camel(name)) for name in ruleset.terrain}
        self.route = top.public("Route") if ruleset.ways else ""
        self.seats = {name: top.public(name) for name in ("Seat", "Option") if program.seating}
        self.reserved = frozenset({*top.taken, *naming.OF_ANNOTATIONS, *naming.OF_FUNCTIONS})
        in_class = frozenset({*self.classes.values(), *self.aliases.values(), *naming.OF_ANNOTATIONS})
        slots, members = Names(set(naming.OF_PIECE), in_class), Names(set(naming.OF_GAME), in_class)
        stored = ruleset.attributes
        self.slots = {name: slots.public(snake(name)) for name in dict.fromkeys(each.name for each in stored)}
        self.points = _searched_points(functions)
        indexed = (each.name for each in stored if is_indexed(each))
        self.indexed = list(dict.fromkeys([*indexed, *self.points, *(program.effects.bases if self.points else ())]))
        self.public = {END_TURN: "end_turn", END_PHASE: "end_phase"}
        for name in (*program.actions, *program.values, *ruleset.tables):
            self.public[name] = self.public.get(name) or members.public(snake(name))
        later = ("space", "edge", "map", "seat", "waiting", "scenario", "from_scenario")
        self.accessors = {name: members.public(name) for name in later}
        # A name that several kinds' attributes share has no entry of its own in the book.
        shared = {name: Citation("", name, "") for name in program.values if name not in ruleset.values}
        self.citations = {**program.phrases.citations, **shared}
        self.constants: dict[str, tuple[str, Code]] = {}
        self.used: dict[Any, None] = {}
        self._private = Names(outer=linker.private_names())
        self._methods: dict[ir.Callee, str] = {}
        self._domains: dict[ty.Type, str] = {}

    def declare(self, functions: Iterable[ir.Function], *, exact: bool = False) -> None:
        """An `exact` name must have two underscores together, which no name from the rules has."""
        for each in functions:
            if isinstance(each.key, ir.Key):
                self._methods[each.key] = each.name if exact else self._private.private(f"_{snake(each.name)}")

    def name(self, function: ir.Callee) -> str:
        """That of a generated method, or of a function or class that is then linked in."""
        if isinstance(function, ir.Key):
            return self._methods[function]
        self.used[function] = None
        return function.__name__

    def parameters(self, names: Iterable[str]) -> list[str]:
        """Hosts write these, as keywords."""
        own = Names(outer=self.reserved)
        return [own.public(snake(name)) for name in names]

    def caption(self, rule: str) -> str:
        citation = self.citations[rule]
        return f"{citation.number} {capitalised(citation.title)}. {citation.text}".strip()

    def constant(self, wanted: str, code: Code) -> str:
        if code.text not in self.constants:
            self.constants[code.text] = self._private.private(f"_{snake(wanted).upper()}"), code
        return self.constants[code.text][0]

    def annotation(self, type: ir.Type | None) -> str:
        match type:
            case None | ty.Absent():
                return "None"
            case "deferred":
                self.name(questions._Unknown)
                return "_Deferred"
            case "length or distance":
                return f"Number | {self.name(geometry._Distance)}"
            case "step" | "steps":
                self.name(searching._Steps)
                return f"_{type.title()}"
            case str():
                return _INTERNAL[type]
            case ir.Of():
                return _CONTAINERS[type.container].format(self.annotation(type.item))
            case ty.Number():
                return "int" if type.whole else "Number"
            case ty.Distance():
                return self.name(geometry._Distance)
            case ty.YesNo():
                return "bool"
            case ty.Point():
                self.name(geometry._Points)
                return "Point"
            case ty.Shape() | ty.Base():
                self.name(shapes._Shapes)
                return "_Shape" if type == ty.Shape() else "_Base"
            case ty.Space() | ty.Edge():
                return "str"
            case ty.Route():
                return self.route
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
        assert_never(type)

    def input_annotation(self, type: ty.Type) -> str:
        """What a host may pass for `type`."""
        match type:
            case ty.Number():
                return "Amount" if not type.whole else "int | str" if type.unit else "int"
            case ty.Point():
                return "tuple[Amount, Amount]"
            case ty.Shape():
                return f"{self.annotation(type)} | Mapping[str, Any]"
            case ty.Base():
                return "Amount | Sequence[Amount]"
            case ty.Route():
                return f"str | Sequence[str] | {self.route}"
            case ty.Maybe():
                return f"{self.input_annotation(type.inner)} | None"
        return self.annotation(type)

    def is_instance(self, subject: Code | str, type: ty.Piece) -> Code:
        """A union of classes would be built anew each time, so this uses a tuple."""
        classes = [self.classes[kind] for kind in type.kinds]
        return call("isinstance", subject, tuple_of(classes) if classes[1:] else classes[0])

    def literal(self, value: Datum) -> Code:
        if isinstance(value, tuple):
            return tuple_of(map(self.literal, value))
        if isinstance(value, Fraction):
            name = f"fraction {value}".replace("-", "minus ")
            return Code(self.constant(name, call("Fraction", *map(str, value.as_integer_ratio()))))
        if isinstance(value, str):
            return string(value)
        return Code(repr(value), Level.SUM if (value or 0) < 0 else Level.ATOM)

    def domain(self, type: ty.Type) -> str:
        """The constant that checks and shows values of `type`."""
        if type not in self._domains:
            self._domains[type] = self.constant(*self._domain(type))
        return self._domains[type]

    def _domain(self, type: ty.Type) -> tuple[str, Code]:
        match type:
            case ty.Number():
                return self._numbers(type)
            case ty.Distance():
                return "distance", call(self.name(geometry._Distances), self.domain(ty.A_LENGTH))
            case ty.YesNo():
                return "yes or no", call("_YesNo")
            case ty.Point():
                return "point", call(self.name(geometry._Points), self.domain(ty.A_LENGTH))
            case ty.Shape():
                return "shape", call(self.name(shapes._Shapes), self.domain(ty.Point()))
            case ty.Base():
                return "base", call(self.name(shapes._Bases), self.domain(ty.A_LENGTH))
            case ty.Space():
                return self._board()
            case ty.Edge():
                return "edge", call(self.name(graphs._Edges), self.domain(ty.Space()))
            case ty.Route():
                return "route", call(self.name(routes._Routes), self.domain(ty.Space()))
            case ty.Enumeration():
                return type.name, call(f"_Members[{self.aliases[type.name]}]", *map(string, type.members))
            case ty.Piece():
                return " or ".join(type.kinds), call(f'_Pieces["{self.annotation(type)}"]', *map(string, type.kinds))
            case ty.Several(repeats=True):
                return f"many {self.domain(type.item)}", call(self.name(holdings._Holdings), self.domain(type.item))
            case ty.Several() | ty.Pool():
                item = self.domain(type.item if isinstance(type, ty.Several) else type.die.face)
                return f"several {item}", call("_Several", item)
            case ty.Maybe():
                return f"optional {self.domain(type.inner)}", call("_Optional", self.domain(type.inner))
            case ty.Absent():
                raise AssertionError("`none` alone has no domain")
        assert_never(type)

    def _board(self) -> tuple[str, Code]:
        """The whole of it. Areas have the borders of any map."""
        board = self.ruleset.board
        assert board
        if isinstance(board, Areas):
            borders = dict.fromkeys(border for map in self.ruleset.maps for border in map.borders)
            return "areas", call(self.name(graphs._Areas), strings(board.labels), strings(borders))
        labels = (string(" ".join(each)) for each in (board.columns, board.rows))
        shifted = ["first_is_shifted=True"] * board.first_is_shifted
        return "grid", call(self.name(grids._Grid), *labels, string(board.layout), *shifted)

    def _numbers(self, type: ty.Number) -> tuple[str, Code]:
        if type.facings:
            return "facing", call(self.name(bearings._Facings), *map(str, type.facings))
        ends = [end for end in (("low", "from", type.low), ("high", "to", type.high)) if end[2] is not None]
        arguments: list[Code | str] = [row(f"{key}=", self.literal(at)) for key, _, at in ends]
        arguments += ["whole=True"] * type.whole + ["wraps=True"] * type.wraps
        if type.unit:
            arguments.append(row("unit=", strings(unit_forms(self.ruleset, type.unit))))
        if type.unit == ty.LENGTH:
            own, units = MILLIMETRES_IN[self.ruleset.lengths.unit], {**LENGTH_UNITS, '"': "in"}
            sizes = dict_of((name, self.literal(ty.exact(MILLIMETRES_IN[unit] / own))) for name, unit in units.items())
            arguments.append(f"units={self.constant('length units', call('dict[str, Number]', sizes))}")
        elif type.unit == ty.ANGLE:
            arguments.append('units={"°": 1}')
        name = "direction" if type.wraps else type.unit or ("whole" if type.whole else "number")
        name += "".join(f" {word} {at}" for _, word, at in ends)
        return name, call(f"_Numbers[{self.annotation(type)}]", *arguments)

    def die(self, die: ty.Die) -> str:
        is_plain = die.faces == tuple(range(1, len(die.faces) + 1))
        faces = f"range(1, {len(die.faces) + 1})" if is_plain else self.literal(die.faces)
        generic = f"{self.name(dice._Die)}[{self.annotation(die.face)}]"
        return self.constant(die.name, call(generic, string(die.name), faces))
