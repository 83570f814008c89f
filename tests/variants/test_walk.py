"""Follows docs/variants.md step by step."""

import re

import pytest

from ruledsl.analysis.diff import report
from ruledsl.analysis.diff.compare import compare
from ruledsl.book.markdown import write
from tests.support import compiled, rulebook
from tests.test_docs import PAGES, fences

IDEA, RUBBLE, COMBINED = fences("variants.md", "rules variant")
(FORMULA,) = re.findall(r"`(replace fact .*?)`", PAGES["variants.md"].read_text(encoding="utf-8"))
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
    assert re.findall(r"\*\*(\d+\.\w+) ", write(made.changes(made.ruleset.bases[0]))) == ["7.3", "7.4"]
    (tmp_path / "timber.rules").write_text(f"{IDEA}\n{RESTATED}", encoding="utf-8")
    assert compiled(COMBINED, tmp_path / "club.rules").test(games=0).findings == ()


def test_the_board_gains_rubble_where_the_map_says():
    example = 'example "Ruins":\n  expect B2 is rubble and C3 is rubble and count(every hex that is rubble) is 2\n'
    assert compiled(f"{RUBBLE}\n{example}").test(games=0).findings == ()


def test_the_formula_answers_the_fact(tmp_path):
    base = """ruleset "Sight"
hexes: A1 to A5, even columns lower
  woods: yes or no
map "The wood":
  woods: A3
fact in sight (firer: hex, target: hex): yes or no
"""
    (tmp_path / "base.rules").write_text(base, encoding="utf-8")
    example = 'example "Sight":\n  expect in sight(A1, A3) and not in sight(A1, A4)\n'
    made = compiled(f'variant "Worked out" of "base.rules"\n{FORMULA}\n{example}', tmp_path / "ours.rules")
    assert not made.ruleset.facts and made.test(games=0).findings == ()
