import pytest

from ruledsl.diagnostics import Source
from ruledsl.pipeline import compile_source
from tests.frontend.cases import CASES, MAIN, PLAYED_CASES, SLIPS, Mark, front_end, parser_words

WARNINGS = {"bare-number", "unused-number", "no-change", "one-name"}


def assert_marked(case, diagnostics):
    found = [Mark(each.span.source.path, each.span.start, each.code, each.span.text) for each in diagnostics]
    said = "\n".join(f"{each.message} {each.hint}" for each in diagnostics)
    assert sorted(found) == case.marks, said
    assert [phrase for phrase in case.phrases if phrase not in said] == []
    for each in diagnostics:
        assert each.message.endswith(".") and each.hint.endswith((".", "?"))
        assert not parser_words(each)


@pytest.mark.parametrize("case", CASES + SLIPS, ids=lambda case: case.title)
def test_a_case_gives_exactly_its_marked_diagnostics(case):
    ruleset, diagnostics = front_end(case.files)
    assert_marked(case, diagnostics)
    assert (ruleset is not None) == all(mark.code in WARNINGS for mark in case.marks)


@pytest.mark.parametrize("case", PLAYED_CASES, ids=lambda case: case.title)
def test_a_fault_in_play_is_marked_too(case):
    made, _ = compile_source(Source(MAIN, case.files[MAIN]), lambda path: Source(path, case.files[path]))
    verdict = made.test(games=0 if any("example" in text for text in case.files.values()) else 2)
    assert_marked(case, [finding.diagnostic for finding in verdict.findings])
