"""The language reference shows true rules, and leaves out no word of the grammar."""

import re
from pathlib import Path

import pytest

from ruledsl.syntax.grammar import spellings
from tests.frontend.cases import checked

DOCS = Path(__file__).parents[2] / "docs"
PAGE = "\n".join((DOCS / name).read_text(encoding="utf-8") for name in ("language.md", "boards.md", "games.md"))
PAGE += (DOCS / "forces.md").read_text(encoding="utf-8")
MAP_FILES = (DOCS / "map-files.md").read_text(encoding="utf-8")  # its samples need their files, and have their own test


@pytest.mark.parametrize(
    "text", re.findall(r"```rules\n(.*?)```", PAGE, re.DOTALL), ids=lambda text: text.split("\n")[0]
)
def test_a_sample_compiles(text):
    assert checked(text)


def test_every_word_of_the_grammar_is_shown():
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", PAGE + MAP_FILES, re.DOTALL))
    words = {word for spelling in spellings().values() for word in re.findall(r"[a-z']+", spelling)}
    assert sorted(word for word in words if not re.search(rf"{word.removesuffix('s')}s?\b", code)) == []
