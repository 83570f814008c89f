import logging

import pytest
from lark import Lark, logger
from lark.exceptions import GrammarError

from ruledsl.syntax.tables import GRAMMAR, STARTS


def conflicts(grammar, caplog):
    """Lark raises on a reduce/reduce conflict, but settles a shift/reduce one with only a line in its log."""
    with caplog.at_level(logging.DEBUG, logger=logger.name):
        try:
            Lark(grammar, parser="lalr", lexer="basic", start=STARTS, debug=True)
        except GrammarError as error:
            return [str(error)]
    return [message for message in caplog.messages if "conflict" in message.lower()]


def test_the_grammar_has_no_conflicts(caplog):
    assert conflicts(GRAMMAR.read_text(encoding="utf-8"), caplog) == []


@pytest.mark.parametrize(
    ("rule", "faulty", "sort"),
    [
        ("sum additive product", "sum additive sum", "Shift/Reduce"),
        ("profile: new", "profile: new | twin\ntwin: new", "Reduce/Reduce"),
    ],
)
def test_a_planted_conflict_is_noticed(rule, faulty, sort, caplog):
    found = conflicts(GRAMMAR.read_text(encoding="utf-8").replace(rule, faulty), caplog)
    assert found and sort in found[0]
