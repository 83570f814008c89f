"""The LALR parser, and the question that the lexer asks of it: could this come next?"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from attrs import Factory
from lark import Lark, Tree
from lark.grammar import NonTerminal, Rule
from lark.parsers.lalr_analysis import Shift

from ruledsl.classes import define, frozen
from ruledsl.syntax.scanner import words
from ruledsl.syntax.vocabulary import Phrases

STARTS = [
    *("declaration", "attribute", "clause", "action_line", "statement", "option"),
    *("claim", "step", "cell", "heading", "profile"),
]
END = "$END"


def grammar_text() -> str:
    return files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")


Stack = tuple[int, ...]
_Reduction = tuple[int, Callable[[list[Any]], Any]]  # how many values it takes, and what makes one of them


@frozen
class Automaton:
    lark: Lark
    keywords: Phrases
    terminals: dict[tuple[str, ...], str]
    spellings: dict[str, str]


@define
class Parse:
    """Runs Lark's tables and tree callbacks over one line, and notes where each tree starts and ends.

    Lark's own loop would do the same, but would work out again each step that the lexer has just asked about.
    """

    stack: Stack
    _values: list[Any] = Factory(list)
    _extents: list[tuple[int, int] | None] = Factory(list)

    @classmethod
    def of(cls, start: str) -> Parse:
        return cls((automaton().lark.parser.parser._parse_table.start_states[start],))

    def feed(self, terminal: str, text: str, start: int, end: int) -> None:
        step = _step(self.stack, terminal)
        assert step
        self.stack, reductions = step
        values, extents = self._values, self._extents
        for size, make in reductions:
            first = len(values) - size
            value, held = make(values[first:]), [each for each in extents[first:] if each]
            extent = (held[0][0], held[-1][1]) if held else None
            # A tree that only passes through, such as one in brackets, keeps its own extent.
            if extent and isinstance(value, Tree) and (meta := value.meta).empty:
                meta.empty, (meta.start_pos, meta.end_pos) = False, extent
            values[first:], extents[first:] = [value], [extent]
        values.append(text)
        extents.append((start, end))

    def finish(self) -> Tree[str]:
        self.feed(END, "", 0, 0)
        tree: Tree[str] = self._values[0]
        return tree


def after(stack: Stack, terminal: str) -> Stack | None:
    """The parser's stack once it has taken `terminal`, or None if it would not take it."""
    step = _step(stack, terminal)
    return step[0] if step else None


def expected(stack: Stack) -> list[str]:
    candidates = [*automaton().spellings, "NEW", "REF", "NAME", "NUMBER", "STRING", END]
    return [terminal for terminal in candidates if _step(stack, terminal)]


@lru_cache(maxsize=1 << 16)
def _step(stack: Stack, terminal: str) -> tuple[Stack, tuple[_Reduction, ...]] | None:
    """An LALR state lists more lookaheads than can really follow, so the reductions are played through."""
    lark = automaton().lark
    table, states, reductions = lark.parser.parser._parse_table, list(stack), list[_Reduction]()
    while step := table.states[states[-1]].get(terminal):
        action, target = step
        if action is Shift:
            return (*states, target), tuple(reductions)
        if not _only_passes_on(target):
            reductions.append((len(target.expansion), lark._callbacks[target]))
        del states[len(states) - len(target.expansion) :]
        states.append(table.states[states[-1]][target.origin.name][1])
        if terminal == END and states[-1] in table.end_states.values():
            return tuple(states), tuple(reductions)
    return None


@cache
def _only_passes_on(rule: Rule) -> bool:
    """Whether it is a step from one level of precedence to the next, which leaves the tree as it is."""
    if len(rule.expansion) != 1 or rule.alias or any(rule.options.empty_indices):
        return False
    (only,) = rule.expansion
    return rule.options.expand1 and isinstance(only, NonTerminal) and not only.name.startswith("_")


@cache
def automaton() -> Automaton:
    lark = Lark(
        grammar_text(),
        parser="lalr",
        lexer="basic",
        start=STARTS,
        cache=_cache_file(),
    )
    spellings = {terminal.name: terminal.pattern.value for terminal in lark.terminals}
    keywords = Phrases()
    keywords.add(*spellings.values())
    return Automaton(lark, keywords, {words(text): name for name, text in spellings.items()}, spellings)


def _cache_file() -> str | bool:
    """Lark's cache is a pickle, so it is kept in the user's own folder and not in the shared temporary one."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ruledsl"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    return str(folder / "grammar.pickle") if os.access(folder, os.W_OK) else False
