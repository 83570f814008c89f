"""A message carries all of its passage: a translation that copies the English prints the English."""

import pytest
from babel import Locale

from ruledsl.book.document import Article
from ruledsl.prose.text import Paragraph, plain, run_in
from ruledsl.translation import validation
from ruledsl.translation.catalog import Catalog, Entry, write
from ruledsl.translation.translator import Translator
from tests.games.recipes import RECIPES, built
from tests.support import compiled
from tests.translation.desk import parsed

AWKWARD = r"""
ruleset "A {1} *b* | c"
> 1. Keep {{these}} and {#that}, C:\new\*.txt, 2 * 3, `x` <b>, *this* and **that**.
kind squad:
  size: 0..9 = 4
action run (squad: squad):
  says "{squad} runs | {#far} \ * on"
  once per turn
  squad's size -= 1
rule tired:
  forbid run if squad's size < 2
  says "- A squad *below* {1} \{#rests}"
"""


def copied(made):
    """`made` in a language whose every message is a copy of the English, by way of a file."""
    locale = Locale.parse("en_GB")
    made.speaking(asking := Translator(locale, [])).everything()
    entries = [Entry(str(each.context), each.english, each.english) for each in asking.requests]
    catalog = parsed(write(Catalog(Entry("", ""), tuple(entries))))
    assert [fault for entry in catalog.entries for fault in validation.errors(entry)] == []
    return made.speaking(Translator(locale, [catalog]))


def words(document):
    """Tables are made afresh, and a translation gives its ordinals in figures."""
    bodies = [part.body for part in document.parts() if isinstance(part, Article)]
    blocks = [block for body in (document.preface, *bodies) for block in body if isinstance(block, Paragraph)]
    return [document.title, *(plain(run_in([block])) for block in blocks)]


@pytest.mark.parametrize("title", list(RECIPES)[::6])
def test_the_cookbook_survives_copying(title):
    made = built(title)
    local = copied(made)
    local.everything()
    assert all(each.entry for each in local.voice.requests.values() if each.wanted.sort != "stock")
    shapes = [
        [type(block) for part in each.book.parts() if isinstance(part, Article) for block in part.body]
        for each in (made, local)
    ]
    assert shapes[0] == shapes[1]


def test_an_author_s_text_survives_copying():
    made = compiled(AWKWARD)
    assert words(copied(made).book) == words(made.book)
    assert copied(made).phrases.events["run"] == made.phrases.events["run"]
