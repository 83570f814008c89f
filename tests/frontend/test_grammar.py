import logging

import pytest
from lark import Lark, Token, Tree, logger
from lark.exceptions import GrammarError

from ruledsl.diagnostics import Report
from ruledsl.disk.files import read
from ruledsl.syntax import automaton, parser
from ruledsl.syntax.lexer import Lexer
from ruledsl.syntax.scanner import scan
from ruledsl.syntax.tables import GRAMMAR, STARTS
from ruledsl.syntax.vocabulary import Vocabulary
from tests.support import ROOT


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


def shipped_lines():
    """The lexer of every line of the shipped rulebooks, once it has read the line."""
    for folder in sorted((ROOT / "rulebooks").iterdir()):
        report, vocabulary, trace = Report(), Vocabulary.built_in(), []
        files = [scan(read(str(path)), report) for path in sorted(folder.glob("*.rules"))]
        for file in files:
            parser.collect(file, vocabulary)
        for file in files:
            parser.parse(file, vocabulary, report, trace)
        assert not report.diagnostics
        yield from trace


def outline(tree):
    if isinstance(tree, Tree):
        return tree.data, [*map(outline, tree.children)]
    return (tree.rule, [*map(outline, tree.children)]) if isinstance(tree, automaton.Tree) else tree and str(tree)


def test_the_tables_give_the_trees_that_lark_does(monkeypatch):
    monkeypatch.setattr(automaton, "_MOST_STACKS", 500)  # so that the remembered steps are dropped on the way
    lark = Lark(GRAMMAR.read_text(encoding="utf-8"), parser="lalr", lexer="basic", start=STARTS)
    lexers = list(shipped_lines())
    for lexer in lexers:
        theirs = lark.parse_interactive(start=lexer.start)
        again = Lexer(lexer.source, lexer.tokens, lexer.vocabulary)
        stack, _, shifts = again.advance(lexer.start)
        for reading, (_, text, _, _) in zip(again.readings, shifts, strict=True):
            theirs.feed_token(Token(reading.terminal, text))
        ours = automaton.tree([*shifts, (stack.step(automaton.END), "", 0, 0)])
        assert outline(ours) == outline(theirs.feed_eof())
    assert len(lexers) > 2000
