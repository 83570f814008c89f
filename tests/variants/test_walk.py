"""Follows docs/variants.md step by step."""

import re

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare
from ruledsl.book.markdown import write
from tests.support import compiled, rulebook
from tests.test_docs import fences

IDEA, COMBINED = fences("variants.md", "rules variant")
(RESTATED,) = fences("variants.md", "rules continued")
DIFFERENCE, BROKEN = fences("variants.md", "text")


@pytest.fixture(scope="module")
def idea():
    return compiled(IDEA)


def test_the_idea_has_no_contradiction(idea):
    assert idea.contradictions() == ()


def test_the_difference_is_the_one_quoted(idea):
    assert DIFFERENCE in report.as_text(compare(rulebook("skirmish").ruleset, idea.ruleset, 1500, 0, None))


def test_each_broken_check_is_named_once(idea):
    said = [each.diagnostic.message.partition(" of its base.") for each in idea.test(games=1).findings]
    assert sorted(f"{name}{rest}" for name, rest, _ in said) == sorted(BROKEN.splitlines())


def test_the_restated_variant_passes_and_combines(tmp_path):
    made = compiled(f"{IDEA}\n{RESTATED}")
    assert made.test(games=1).findings == ()
    assert re.findall(r"\*\*(\d+\.\d+) ", write(made.changes(made.ruleset.bases[0]))) == ["7.6", "7.7"]
    (tmp_path / "timber.rules").write_text(f"{IDEA}\n{RESTATED}", encoding="utf-8")
    assert compiled(COMBINED, tmp_path / "club.rules").test(games=0).findings == ()
