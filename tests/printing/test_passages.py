"""Lettered parts and the marks of rulings, and where their links lead."""

import re

import pytest

from ruledsl.book.html import page
from ruledsl.book.pdf import typeset
from tests.printing.support import Pdf, squeezed
from tests.support import compiled

FILLER = "> " + "The sea is wide and the night is long. " * 150
BOOK = f"""
ruleset "Tides"
chapter "Sailing"
kind ship:
  anchored: yes or no
  holed: yes or no
action sail (ship: ship)
rule anchors:
  forbid sail if ship is anchored
  ruling "A dragging anchor counts."
{FILLER}
chapter "Storms"
rule cut loose overrides anchors:
  allow sail if ship is holed
{FILLER}
"""


@pytest.fixture(scope="module")
def book():
    return compiled(BOOK).book


def test_in_html_a_part_shows_its_letter_and_its_ruling_links_both_ways(book):
    html = page.write(book)
    ids = re.findall(r' id="([^"]+)"', html)
    links = [(target, re.sub("<.*?>", "", text)) for target, text in re.findall(r'<a href="#([^"]+)">(.*?)</a>', html)]
    assert len(ids) == len(set(ids)) and {target for target, _ in links} <= set(ids)
    assert {text for target, text in links if target == "rule-1-2a"} == {"a.", "1.2a"}
    (ruling,) = (target for target, text in links if text == "†")
    assert ids.index("rule-1-2") < ids.index("rule-1-2a") < ids.index("rule-2-1") < ids.index(ruling)
    assert re.search(rf'id="{ruling}".*?href="#rule-1-2a".*?A dragging anchor counts\.', html, re.DOTALL)


def links(pdf, number):
    """The words of each link on a page, with the page that it leads to."""
    sheet, places = pdf.pages[number - 1], [each.indirect_reference for each in pdf.reader.pages]
    for link in (each.get_object() for each in pdf.reader.pages[number - 1].get("/Annots", ())):
        left, bottom, right, top = map(float, link["/Rect"])
        inside = (e for e in sheet.chars if left < (e["x0"] + e["x1"]) / 2 < right and bottom < e["y0"] + 3 < top)
        target = link["/Dest"].get_object()
        place = pdf.reader.named_destinations[target].page if isinstance(target, str) else target[0]
        yield squeezed("".join(each["text"] for each in inside)), places.index(place.indirect_reference) + 1


def test_in_pdf_the_mark_leads_to_the_ruling_and_the_number_back_to_the_part(book):
    pdf = Pdf(typeset.write(book, "a5").data)
    texts = "An anchored ship may not sail", "This overrides 1.2a", "1.2a A dragging anchor counts."
    (part,), (exception,), (ruling,) = map(pdf.pages_with, texts)
    assert part < exception < ruling and "1.2a" not in pdf.texts[part - 1]
    assert ("†", ruling) in links(pdf, part)
    assert ("1.2a", part) in links(pdf, exception) and ("1.2a", part) in links(pdf, ruling)
