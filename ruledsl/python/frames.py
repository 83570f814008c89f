"""The code of one expression, and the function that it stands in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

from attrs import evolve, field, frozen

from ruledsl.model import expressions as ex
from ruledsl.python.context import Context
from ruledsl.python.layout import wrap
from ruledsl.python.naming import Names, docstring, snake, string

_OF_A_KIND = re.compile(r"isinstance\(([\w.]+),")


class Level(IntEnum):
    """Python's precedence, loosest first."""

    ANY = 0
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    ATOM = 7


@frozen
class Code:
    """`text` is valid where all of `guards` hold; elsewhere the value is absent. `raw` gives the value or None at
    once, if there is such a form. A test `shows` some guards to hold when it is true, and `refutes` when false."""

    text: str
    level: Level = Level.ATOM
    guards: tuple[str, ...] = ()
    raw: str | None = None
    shows: tuple[str, ...] = ()
    refutes: tuple[str, ...] = ()

    def at(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def otherwise(self, absent: str) -> Code:
        """The same value with no guards, and `absent` in its place where they fail."""
        if not self.guards:
            return self
        if self.raw and absent == "None":
            return Code(self.raw)
        return Code(f"{self.at(Level.OR)} if {' and '.join(self.guards)} else {absent}", Level.ANY)

    def as_test(self) -> Code:
        if not self.guards:
            return self
        tests = self.guards if self.text == "True" else (*self.guards, self.at(Level.AND))
        level = Level.AND if len(tests) > 1 else Level.ATOM if tests[0].startswith("isinstance") else Level.COMPARISON
        return Code(" and ".join(tests), level, shows=self.guards)


def guards_of(*operands: Code) -> tuple[str, ...]:
    return tuple(dict.fromkeys(guard for operand in operands for guard in operand.guards))


@frozen
class Frame:
    """A place in a generated function. `known` are the guards that enclosing tests have already made."""

    context: Context
    rule: str
    names: Names
    variables: Mapping[str, str] = field(factory=dict)
    known: frozenset[str] = frozenset()

    @classmethod
    def open(cls, context: Context, rule: str, parameters: Iterable[ex.Variable]) -> Frame:
        names = Names(outer=context.reserved)
        return cls(
            context, rule, names, {each.name: names.public(snake(each.noun or each.name)) for each in parameters}
        )

    @property
    def cited(self) -> str:
        return string(self.rule)

    def name(self, variable: ex.Variable) -> str:
        return self.variables[variable.name]

    def bind(self, variable: ex.Variable) -> Frame:
        """Adds a variable of the function itself."""
        return self.rename(variable, variable.noun or variable.name)

    def rename(self, variable: ex.Variable, wanted: str) -> Frame:
        return evolve(self, variables={**self.variables, variable.name: self.names.private(snake(wanted))})

    def bind_inner(self, variable: ex.Variable) -> Frame:
        """Adds the variable of a comprehension or lambda, which need only differ from those that it can see."""
        visible = Names(set(self.variables.values()), self.names.outer)
        return evolve(
            self, variables={**self.variables, variable.name: visible.private(snake(variable.noun or variable.name))}
        )

    def temporary(self) -> str:
        return self.names.private("_found")

    def knowing(self, guards: Iterable[str]) -> Frame:
        known = set(guards)
        known |= {f"{found[1]} is not None" for guard in known if (found := _OF_A_KIND.match(guard))}
        return Frame(self.context, self.rule, self.names, self.variables, self.known | known)

    def after_changes(self) -> Frame:
        """What was known of attributes may no longer hold."""
        return evolve(self, known=frozenset(guard for guard in self.known if "." not in guard))

    def in_lambda(self) -> Frame:
        return evolve(self, known=frozenset())

    def signature(self, parameters: Iterable[ex.Variable]) -> list[str]:
        return [f"{self.name(each)}: {self.context.annotation(each.type)}" for each in parameters]

    def arguments(self, parameters: Iterable[ex.Variable]) -> str:
        return ", ".join(map(self.name, parameters))


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line else "" for line in lines] or ["    pass"]


def method(name: str, parameters: Sequence[str], returns: str, doc: str, body: Sequence[str]) -> str:
    """The source of a method, laid out to stand in a class."""
    heading = wrap(f"    def {name}({', '.join(['self', *parameters])}) -> {returns}:")
    lines = [*heading, *(f"        {line}" for line in (docstring(doc, 8) if doc else ()))]
    return "\n".join(
        [*lines, *(part for line in body or ([] if doc else ["pass"]) for part in wrap(f"        {line}"))]
    )
