"""The author's text stays text, whatever Markdown would make of it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.book.document import Document
from ruledsl.book.markdown import write
from ruledsl.prose.text import Chart, Paragraph
from tests.prose.reading import PARSER, visible
from tests.support import compiled

AWKWARD = [
    "<script>alert(1)</script>",
    "a | b",
    "# not a heading #",
    "{{ page.title }} {% raw %}",
    "`code` and ```",
    r"back\slash \* \\",
    "1. not a list",
    "2) nor this",
    "- nor this",
    "+ nor this",
    "> nor a quote",
    "=== and ---",
    "[link](elsewhere.html) ![image](x)",
    "snake_case _and_ __this__",
    "2 * 3 * 4",
    "&amp; &#35; ~~gone~~ $x$",
    "<!-- hidden -->",
]


def markup(markdown):
    tokens = [each for token in PARSER.parse(markdown) for each in (token, *(token.children or ()))]
    return [
        (token.type, token.content if token.type.startswith("html") else "") for token in tokens if token.type != "text"
    ]


def book(text):
    return compiled(
        f'ruleset "{text}"\nchapter "{text}"\n> {text}\nkind ship:\n  hull: 0..3\n  afloat: yes or no\n'
        f'    says "{{it}} floats {text}"\n  note "{text}"\n  cite "{text}"\n'
        f'example "{text}":\n  given sloop: ship with hull = 1\n'
    ).markdown


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_prints_as_typed_and_adds_no_markup(text):
    markdown = book(text)
    assert markup(markdown) == markup(book("Plain"))
    # The title, the contents, the chapter, the paragraph, the wording, the citation, the note and the example.
    assert sum(each.count(text) for each in visible(markdown)) == 8


def test_a_typed_link_prints_as_typed_and_only_its_address_is_a_link():
    text = "[link](http://example.invalid) ![image](x)"
    markdown = book(text)
    assert sum(each.count(text) for each in visible(markdown)) == 8
    page = PARSER.render(markdown)
    links = set(re.findall(r'<a href="([^#"][^"]*)">(.*?)</a>', page))
    assert links == {("http://example.invalid", "http://example.invalid")} and "<img" not in page


@settings(derandomize=True, max_examples=300, database=None)
@given(
    st.text("\\`*_[]()<>|#&~{}!-+=.1a :", min_size=1, max_size=12).map(lambda text: " ".join(text.split())).filter(bool)
)
def test_any_text_survives_in_a_title_a_paragraph_and_a_cell(text):
    document = Document(text, (Paragraph(((text,),)), Chart(((text,),), (((text,),),))), ())
    assert visible(write(document)) == [text] * 4


def test_stars_mark_emphasis_in_prose():
    markdown = compiled('ruleset "T"\nvalue reach = 4"\n> *One* and **two, up to {reach}**, ***three***.').markdown
    assert "<em>One</em> and <strong>two, up to 4″</strong>, <em><strong>three</strong></em>." in PARSER.render(
        markdown
    )
