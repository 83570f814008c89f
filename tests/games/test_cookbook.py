import re

import pytest

from tests.games.recipes import PAGES, RECIPES, built, quotation


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_passes_with_every_rule_fired(title):
    verdict = built(title).test(games=3)
    assert verdict.examples and (verdict.findings, verdict.never_fired) == ((), ())


@pytest.mark.parametrize("title", RECIPES)
def test_a_recipe_prints_what_the_page_says(title):
    assert RECIPES[title]["quote"] == quotation(title), "If the new text is right: python -m tests.games.recipes"


def test_each_heading_has_its_recipe_and_its_link():
    titles = []
    for path in PAGES:
        page = path.read_text(encoding="utf-8")
        headings = re.findall(r"^## (.*)", page, re.MULTILINE)
        assert sorted(re.findall(r"\[([^]]*)\]\(#", page)) == sorted(headings)
        titles += headings
    assert titles == list(RECIPES)
