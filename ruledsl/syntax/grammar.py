"""Lark's LALR parser for `grammar.lark`, and the lexer's question to it: could this terminal come next?"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from pathlib import Path

import lark
from attrs import frozen
from lark.parsers.lalr_interactive_parser import InteractiveParser

from ruledsl.syntax.scanner import words

GRAMMAR = Path(__file__).with_name("grammar.lark")
STARTS = [
    *("declaration", "attribute", "clause", "action_line", "statement", "option"),
    *("claim", "step", "cell", "heading", "profile", "way_line", "map_line", "style"),
    *("stage", "scenario_line", "forces", "unit_line", "passage_part"),
]
END = "$END"


@cache
def parser() -> lark.Lark:
    """It is fed the tokens of `lexer.py`. Lark's own lexer never runs, and the basic one is the cheapest to set up."""
    text = GRAMMAR.read_text(encoding="utf-8")
    build = partial(lark.Lark, text, parser="lalr", lexer="basic", start=STARTS, propagate_positions=True)
    try:
        # Lark's cache is a pickle, so it must not lie in the shared temporary folder, where anyone could plant one.
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ruledsl")
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # the latter for a user with no home
        return build()
    return build(cache=str(folder / f"lark-{lark.__version__}-{sys.implementation.cache_tag}"))


@cache
def spellings() -> dict[str, str]:
    """The text of each keyword and sign, by its terminal."""
    return {terminal.name: terminal.pattern.value for terminal in parser().terminals}


@cache
def keywords() -> dict[str, list[tuple[tuple[str, ...], str]]]:
    """The keywords that begin with each word or sign, longest first, with their terminals."""
    found: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    for terminal, text in sorted(spellings().items(), key=lambda each: -len(words(each[1]))):
        found.setdefault(words(text)[0], []).append((words(text), terminal))
    return found


def parse(start: str, tokens: Iterable[lark.Token]) -> lark.ParseTree:
    interactive = parser().parse_interactive(start=start)
    for token in tokens:
        interactive.feed_token(token)
    tree: lark.ParseTree = interactive.feed_eof()  # type: ignore[no-untyped-call]
    return tree


@frozen(eq=False)
class State:
    """The parser after some terminals. It only looks ahead: copies share their trees, so those are of no use."""

    _parser: InteractiveParser

    @staticmethod
    @cache
    def initial(start: str) -> State:
        return State(parser().parse_interactive(start=start))

    def after(self, terminal: str) -> State | None:
        """None if `terminal` cannot come next."""
        return _fed(self, terminal)

    def expected(self) -> list[str]:
        return [each for each in (*spellings(), "NEW", "REF", "NAME", "NUMBER", "STRING", END) if self.after(each)]


@lru_cache(maxsize=1 << 16)
def _fed(state: State, terminal: str) -> State | None:
    """Lark's `choices` lists more terminals than can really follow, and its `accepts` tries them all. This tries one.

    Many lines begin alike, so the answers are memoised.
    """
    if terminal not in state._parser.choices():  # type: ignore[no-untyped-call]
        return None
    trial = state._parser.copy(deepcopy_values=False)  # type: ignore[no-untyped-call]
    try:
        trial.feed_token(lark.Token(terminal, ""))
    except lark.UnexpectedToken:
        return None
    return State(trial)
