"""Lark's LALR tables for `grammar.lark`, as plain data.

They are kept in the user's cache folder. Importing Lark and loading its own cache would take as long as parsing a
whole rulebook, so Lark is imported only to make them.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ruledsl.cache import kept

if TYPE_CHECKING:
    from lark.grammar import Rule

STARTS = [
    *("declaration", "attribute", "clause", "action_line", "statement", "option"),
    *("claim", "step", "cell", "heading", "profile"),
]
GRAMMAR = Path(__file__).with_name("grammar.lark")

# Where a child of a tree comes from: the place of a symbol in the rule, and whether that symbol's own children stand in
# for it. None is for an `[optional]` part that is absent.
Child = tuple[int, bool] | None
# The symbol that it makes, from how many; the name and children of its tree; whether an only child replaces that tree.
Production = tuple[str, int, str, tuple[Child, ...], bool]


class Tables(NamedTuple):
    """An action is the state to go to, or `~n` to reduce by production n."""

    actions: list[dict[str, int]]
    productions: list[Production]
    starts: dict[str, int]
    ends: set[int]
    spellings: dict[str, str]


def tables() -> Tables:
    return Tables._make(kept("grammar", (GRAMMAR, __file__), lambda: tuple(_made())))


def _made() -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(GRAMMAR.read_text(encoding="utf-8"), parser="lalr", lexer="basic", start=STARTS)
    table: Any = lark.parser.parser._parse_table
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    actions = [
        {str(symbol): target if action is Shift else ~numbers[target] for symbol, (action, target) in row.items()}
        for _, row in sorted(table.states.items())
    ]
    spellings = {str(terminal.name): str(terminal.pattern.value) for terminal in lark.terminals}
    productions = [_production(rule) for rule in lark.rules]
    return Tables(actions, productions, dict(table.start_states), set(table.end_states.values()), spellings)


def _production(rule: Rule) -> Production:
    name = str(rule.alias or rule.options.template_source or rule.origin.name)
    gives_way = rule.options.expand1 and not rule.alias
    return str(rule.origin.name), len(rule.expansion), name, tuple(_children(rule)), gives_way


def _children(rule: Rule) -> Iterator[Child]:
    """The shape that Lark gives a tree: no keywords unless the rule is marked `!`, and `_rules` spread out."""
    symbols = enumerate(rule.expansion)
    for is_absent in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_absent:
            yield None
            continue
        place, symbol = next(symbols)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            yield place, not symbol.is_term and symbol.name.startswith("_")
