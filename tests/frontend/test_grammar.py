import logging
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest
from lark import Lark, Token, logger
from lark.exceptions import GrammarError

from ruledsl.diagnostics import Report, Source
from ruledsl.disk.files import read
from ruledsl.syntax import grammar, parser
from ruledsl.syntax.grammar import GRAMMAR, STARTS, State
from ruledsl.syntax.scanner import scan
from ruledsl.syntax.vocabulary import Vocabulary
from tests.support import ROOT


def conflicts(text, caplog):
    """Lark raises on a reduce/reduce conflict, but settles a shift/reduce one with only a line in its log."""
    with caplog.at_level(logging.DEBUG, logger=logger.name):
        try:
            Lark(text, parser="lalr", lexer="basic", start=STARTS, debug=True)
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


@pytest.mark.parametrize("title", ["", "Sailing"])
def test_a_node_holds_plain_strings_and_not_tokens(title):
    (header,) = parser.parse(scan(Source("", f'ruleset "{title}"'), Report()), Vocabulary.built_in(), Report())
    assert repr(header.title.text) == repr(title)


def test_looking_ahead_agrees_with_what_lark_accepts():
    lexers = list(shipped_lines())
    lines = {(lexer.start, *(reading.terminal for reading in lexer.readings)) for lexer in lexers}
    for start, *terminals in sorted(lines)[::10]:
        ours, theirs = State.initial(start), grammar.parser().parse_interactive(start=start)
        for terminal in terminals:
            ours = ours.after(terminal)
            theirs.feed_token(Token(terminal, ""))
            assert set(ours.expected()) == theirs.accepts() - {"UNIT", "DICE"}
    assert len(lexers) > 2000


@pytest.fixture
def is_rebuilt(tmp_path, monkeypatch):
    """Makes a parser as a new process would, sees that it works, and says whether Lark had to build its tables."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(grammar, "GRAMMAR", tmp_path / "small.lark")
    monkeypatch.setattr(grammar, "STARTS", ["start"])
    grammar.GRAMMAR.write_text('start: "go" -> moved')

    def is_rebuilt():
        made = grammar.parser.__wrapped__()
        assert made.parse("go").data == "moved"
        assert {path.name for path in tmp_path.iterdir()} <= {"cache", "small.lark"}
        return made.source_path != "<deserialized>"

    return is_rebuilt


def test_the_tables_are_built_once_for_each_grammar(is_rebuilt):
    assert [is_rebuilt(), is_rebuilt()] == [True, False]
    grammar.GRAMMAR.write_text('start: "go"+ -> moved')
    assert [is_rebuilt(), is_rebuilt()] == [True, False]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-3]])
def test_a_damaged_cache_is_built_again(is_rebuilt, tmp_path, damage):
    is_rebuilt()
    file = min((tmp_path / "cache/ruledsl").iterdir())
    file.write_bytes(damage(file.read_bytes()))
    assert [is_rebuilt(), is_rebuilt()] == [True, False]


def test_it_works_where_no_cache_can_be_written(is_rebuilt, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert [is_rebuilt(), is_rebuilt()] == [True, True]


def test_it_works_for_a_user_with_no_home(is_rebuilt, monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(Path, "home", Mock(side_effect=RuntimeError))
    assert [is_rebuilt(), is_rebuilt()] == [True, True]


def test_threads_can_share_an_empty_cache(is_rebuilt):
    with ThreadPoolExecutor(8) as pool:
        assert any(list(pool.map(lambda _: is_rebuilt(), range(32))))
    assert [is_rebuilt(), is_rebuilt()][-1] is False
