"""The LALR parser, and the question that the lexer asks of it: could this come next?"""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from attrs import frozen
from lark import Lark
from lark.parsers.lalr_analysis import Shift

from ruledsl.syntax.scanner import words
from ruledsl.syntax.vocabulary import Phrases

STARTS = [
    *("declaration", "attribute", "clause", "action_line", "statement", "option"),
    *("claim", "step", "cell", "heading", "profile"),
]
END = "$END"


def grammar_text() -> str:
    return files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")


@frozen
class Automaton:
    lark: Lark
    keywords: Phrases
    terminals: dict[tuple[str, ...], str]
    spellings: dict[str, str]

    def after(self, stack: Sequence[int], terminal: str) -> list[int] | None:
        """The parser's stack once it has taken `terminal`, or None if it would not take it.

        An LALR state lists more lookaheads than can really follow, so the reductions are played through.
        """
        table = self.lark.parser.parser._parse_table
        states = list(stack)
        while step := table.states[states[-1]].get(terminal):
            action, target = step
            if action is Shift:
                return [*states, target]
            del states[len(states) - len(target.expansion) :]
            states.append(table.states[states[-1]][target.origin.name][1])
            if terminal == END and states[-1] in table.end_states.values():
                return states
        return None

    def expected(self, stack: Sequence[int]) -> list[str]:
        candidates = [*self.spellings, "NEW", "REF", "NAME", "NUMBER", "STRING", END]
        return [terminal for terminal in candidates if self.after(stack, terminal) is not None]


@cache
def automaton() -> Automaton:
    lark = Lark(
        grammar_text(),
        parser="lalr",
        lexer="basic",
        start=STARTS,
        propagate_positions=True,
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
