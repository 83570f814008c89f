"""The LALR parser, and the question that the lexer asks of it: could this come next?"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

from attrs import define, frozen

from ruledsl.syntax.scanner import words
from ruledsl.syntax.tables import Production, Tables, tables

END = "$END"
_MOST_STACKS = 1 << 16  # that are remembered

Step = tuple["Stack", tuple[Production, ...]]  # where a terminal leads, and the trees that are finished on the way


@define(eq=False)
class Automaton:
    """`keywords` has the phrases that begin with each word or sign, longest first, with their terminals."""

    tables: Tables
    spellings: dict[str, str]
    terminals: dict[tuple[str, ...], str]
    keywords: dict[str, list[tuple[tuple[str, ...], str]]]
    beginnings: dict[str, Stack]
    stacks: int = 0


@cache
def automaton() -> Automaton:
    made = tables()
    terminals = {words(text): name for name, text in made.spellings.items()}
    keywords: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for phrase in sorted(terminals, key=len, reverse=True):
        keywords.setdefault(phrase[0], []).append((phrase, terminals[phrase]))
    return Automaton(made, made.spellings, terminals, keywords, {})


class Stack:
    """The parser's states. Lines are much alike, so equal stacks are one object, which remembers its steps.

    A terminal that is not among `actions` cannot come next. One that is, may.
    """

    __slots__ = ("_above", "_below", "_owner", "_steps", "actions")

    def __init__(self, owner: Automaton, state: int, below: Stack | None) -> None:
        self._owner, self.actions, self._below = owner, owner.tables.actions[state], below or self
        self._above: dict[int, Stack] = {}
        self._steps: dict[str, Step | None] = {}
        owner.stacks += 1

    @classmethod
    def of(cls, start: str) -> Stack:
        owner = automaton()
        if owner.stacks > _MOST_STACKS:
            owner.beginnings, owner.stacks = {}, 0
        known = owner.beginnings
        return known.get(start) or known.setdefault(start, cls(owner, owner.tables.starts[start], None))

    def step(self, terminal: str) -> Step | None:
        """None if the parser would not take `terminal`."""
        if terminal not in self.actions:
            return None
        if terminal not in self._steps:
            self._steps[terminal] = self._played(terminal)
        return self._steps[terminal]

    def after(self, terminal: str) -> Stack | None:
        step = terminal in self.actions and self.step(terminal)
        return step[0] if step else None

    def expected(self) -> list[str]:
        candidates = [*self._owner.spellings, "NEW", "REF", "NAME", "NUMBER", "STRING", END]
        return [terminal for terminal in candidates if self.step(terminal)]

    def _played(self, terminal: str) -> Step | None:
        """An LALR state lists more lookaheads than can really follow, so the reductions are played through."""
        stack, productions, ends = self, self._owner.tables.productions, self._owner.tables.ends
        finished: list[Production] = []
        while (action := stack.actions.get(terminal)) is not None:
            if action >= 0:
                return stack._with(action), tuple(finished)
            symbol, size, _, children, gives_way = production = productions[~action]
            # Most are a step from one level of precedence to the next, which leaves the tree as it is.
            if not (gives_way and size == 1 and children == ((0, False),)):
                finished.append(production)
            stack = stack._below if size == 1 else stack._without(size)
            state = stack.actions[symbol]
            stack = stack._above.get(state) or stack._with(state)
            if state in ends and terminal == END:
                return stack, tuple(finished)
        return None

    def _with(self, state: int) -> Stack:
        return self._above.get(state) or self._above.setdefault(state, Stack(self._owner, state, self))

    def _without(self, size: int) -> Stack:
        for _ in range(size):
            self = self._below
        return self


@frozen
class Tree:
    """A child is a tree, the text of a token, or None for a part that is absent. An empty tree lies at 0."""

    rule: str
    children: list[Any]
    start: int
    end: int


Shift = tuple[Step, str, int, int]  # with the text that is taken, and where it starts and ends


def tree(shifts: Sequence[Shift]) -> Tree:
    """The tree of a whole line. The last shift is that of `END`."""
    values: list[Any] = []
    starts: list[int] = []
    ends: list[int] = []  # 0 for a value that holds no token
    for (_, finished), text, start, end in shifts:
        for _, size, rule, layout, gives_way in finished:
            first = len(values) - size
            children: list[Any] = []
            for child in layout:
                if child is None:
                    children.append(None)
                elif child[1]:
                    children += values[first + child[0]].children
                else:
                    children.append(values[first + child[0]])
            if size == 1:
                left, right = starts[-1], ends[-1]
            elif size and ends[first] and ends[-1]:
                left, right = starts[first], ends[-1]
                del starts[first + 1 :], ends[first:-1]
            else:
                held = [place for place in range(first, len(values)) if ends[place]]
                left, right = (starts[held[0]], ends[held[-1]]) if held else (0, 0)
                starts[first:], ends[first:] = [left], [right]
            # A tree that only passes through, such as one in brackets, keeps its own extent.
            values[first:] = children if gives_way and len(children) == 1 else [Tree(rule, children, left, right)]
        values.append(text)
        starts.append(start)
        ends.append(end)
    root: Tree = values[0]
    return root
