import ast
import re
from pathlib import Path

import pytest

import ruledsl
from ruledsl.syntax.automaton import automaton
from tests.frontend.cases import CASES, Mark, front_end

PACKAGE = Path(ruledsl.__file__).parent
WARNINGS = {"bare-number", "unused-number"}


def parser_words(diagnostic):
    """The names of terminals and grammar rules in a diagnostic, other than those that its source holds."""
    lark = automaton().lark
    names = {terminal.name for terminal in lark.terminals} | {"NEW", "REF", "NAME", "UNIT", "NUMBER", "DICE", "STRING"}
    names |= {str(rule.origin.name) for rule in lark.rules if "_" in rule.origin.name} | {"$END", "Token", "Tree"}
    words = set(re.findall(r"[\w$]+", f"{diagnostic.message} {diagnostic.hint}"))
    return {word for word in words & names if len(word) > 1 and word not in diagnostic.span.source.text}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.title)
def test_a_case_gives_exactly_its_marked_diagnostics(case):
    ruleset, diagnostics = front_end(case.files)
    found = [Mark(each.span.source.path, each.span.start, each.code, each.span.text) for each in diagnostics]
    said = "\n".join(f"{each.message} {each.hint}" for each in diagnostics)
    assert sorted(found) == case.marks, said
    assert [phrase for phrase in case.phrases if phrase not in said] == []
    assert (ruleset is not None) == all(mark.code in WARNINGS for mark in case.marks)
    for each in diagnostics:
        assert each.message.endswith(".") and each.hint.endswith((".", "?"))
        assert not parser_words(each)


def test_every_code_of_the_front_end_has_a_case():
    codes = {
        node.args[0].value
        for folder in ("syntax", "model")
        for file in (PACKAGE / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("Problem", ".error", ".warn"))
    }
    assert codes == {mark.code for case in CASES for mark in case.marks}
