"""The web page, in a real browser. It is skipped where there is no Chromium, unless RULEDSL_NEED_BROWSER is set."""

import os
import re
import shutil

import pytest
from attrs import evolve
from playwright.sync_api import sync_playwright

from ruledsl.book.document import Document, Inserted, Struck
from ruledsl.book.html.page import write
from ruledsl.book.pictures import tracks
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Paragraph
from tests.printing.support import AWKWARD, Pdf, awkward_book, with_lookups
from tests.support import BUNKER, compiled, rulebook

PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("RULEDSL_NEED_BROWSER") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    words = (Struck(("So",)), " roll ", Struck(("4",)), " ", Inserted(("7",)), Struck(("s",)), " or ", Inserted(("8",)))
    changes = Document("Game", (Paragraph((words,)),), (), sort="changes")
    documents = {"skirmish": with_lookups(rulebook("skirmish")), "awkward": awkward_book(), "changes": changes}
    documents |= {code: evolve(with_lookups(compiled(BUNKER)), language=code) for code in ("ar", "sr@latin")}
    for name, document in documents.items():
        (folder / f"{name}.html").write_text(write(document), encoding="utf-8")
    return lambda name: (folder / f"{name}.html").as_uri()


@pytest.fixture
def visit(browser, addresses):
    """Every visit also checks that the page asks for nothing, and that nothing in it fails or speaks up."""
    events, contexts = [], []

    def visit(name, fragment="", **options):
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("request", lambda each: each.url.startswith((addresses(name), "data:")) or events.append(each.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda each: events.append(each))
        page.goto(addresses(name) + fragment)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert events == []


def shown(page):
    return page.eval_on_selector_all("article", "all => all.filter(each => each.offsetParent).map(each => each.id)")


def at_top(page, rule):
    """In view, and clear of any bar that stays on the screen."""
    box, bar = page.locator(f"#{rule}").bounding_box(), page.locator("nav").bounding_box()
    return (0 if bar["x"] + bar["width"] <= box["x"] else bar["y"] + bar["height"]) <= box["y"] < 120


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def anchor(name):
    """That of the part of the skirmish book which has this rule."""
    return f"rule-{rulebook('skirmish').phrases.citations[name].number.replace('.', '-')}"


def test_links_lead_to_rules(visit):
    part, cited, bunker = map(anchor, ("hit on a soldier", "howitzer fire", "bunker"))
    page = visit("skirmish", f"#{part}")
    assert part[-1].isalpha() and at_top(page, part)
    page.click(f"#{part} a[href='#{cited}']")
    assert at_top(page, cited) and page.url.endswith(f"#{cited}")
    page.click(f"nav a[href='#{bunker}'] >> text=Bunker")
    assert at_top(page, bunker)
    page.wait_for_selector(f"nav a[aria-current][href='#{bunker}']")
    targets = page.eval_on_selector_all("a[href^='#']", "all => all.map(each => each.hash.slice(1))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    assert set(targets) <= set(ids) and len(ids) == len(set(ids))
    assert set(shown(page)) <= set(page.eval_on_selector_all("nav a", "all => all.map(each => each.hash.slice(1))"))
    widths = page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth)")
    assert len(widths) > 3 and all(widths)


def test_search_narrows_the_page_and_gives_it_back(visit):
    page = visit("skirmish")
    everything = shown(page)
    page.keyboard.press("/")
    page.keyboard.type("WITHSTANDS sïxth")
    assert shown(page) == [anchor("bunker")]
    assert page.locator("nav a:visible").all_inner_texts()[1].split() == [
        anchor("bunker")[5:].replace("-", "."),
        "Bunker",
    ]
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)")[:2] == ["withstands", "sixth"]
    page.fill("#search", "grenade armour")
    assert anchor("throw grenade") in shown(page) and anchor("bunker") not in shown(page)
    page.fill("#search", "(.* <b>")
    assert shown(page) == [] and page.is_visible("#nothing")
    page.keyboard.press("Escape")
    assert shown(page) == everything and not page.is_visible("#nothing")
    page.fill("#search", "hit on a soldier")
    assert anchor("howitzer fire") not in shown(page)
    page.click(f"#{anchor('hit on a soldier')} a[href='#{anchor('howitzer fire')}']")
    assert shown(page) == everything and at_top(page, anchor("howitzer fire"))


def test_on_a_phone_nothing_is_too_wide_and_the_contents_fold_away(visit):
    page = visit("skirmish", viewport=PHONE)
    assert overflow(page) == 0 and page.is_visible("#search") and not page.is_visible("nav a")
    page.click("summary")
    page.click("nav >> text=Changing floor")
    assert at_top(page, anchor("change floor")) and not page.is_visible("nav a")


def test_print_has_the_whole_book_and_no_sidebar(visit):
    page = visit("skirmish")
    page.fill("#search", "withstands")
    first, *_, last = Pdf(page.pdf(format="A4")).reader.pages
    assert "Small actions" in first.extract_text() and "Wounded" in last.extract_text()
    page.emulate_media(media="print")
    assert not page.is_visible("nav") and len(shown(page)) == len(writer(rulebook("skirmish").ruleset).plan.passages)


def test_only_a_struck_word_with_its_replacement_beside_it_gets_more_room(visit):
    script = "all => all.map(each => parseFloat(getComputedStyle(each).marginRight) > 0)"
    assert visit("changes").eval_on_selector_all("del", script) == [False, True, False]


def test_it_reads_without_scripts(visit):
    page = visit("skirmish", java_script_enabled=False)
    page.click("nav >> text=Changing floor")
    assert page.url.endswith(f"#{anchor('change floor')}") and not page.is_visible("#search")


def test_awkward_text_prints_as_typed_and_fits_a_phone(visit):
    page = visit("awkward", viewport=PHONE)
    text = page.inner_text("main")
    for place in ("Title", "Subtitle", "Edition", "Credits", "Prose", "Chapter", "Ruling", "Story", "sails", "Source:"):
        assert f"{place} {AWKWARD}" in text
    assert page.title() == f"Title {AWKWARD}" and page.locator("script").count() == 1
    assert page.get_attribute("a[rel] >> nth=0", "href") == "https://example.org/a_b?c=1&d=2"
    assert overflow(page) == 0


@pytest.mark.parametrize(("code", "tag", "direction"), [("ar", "ar", "rtl"), ("sr@latin", "sr-Latn", "ltr")])
def test_a_page_runs_in_the_direction_of_its_language(visit, code, tag, direction):
    page = visit(code)
    assert page.evaluate("[document.documentElement.lang, document.dir]") == [tag, direction]
    bar, text = (page.locator(name).bounding_box() for name in ("nav", "main"))
    first, second = (text, bar) if direction == "rtl" else (bar, text)
    assert first["x"] + first["width"] <= second["x"] and overflow(page) == 0


@pytest.mark.parametrize("font", ["DejaVu Serif", "DejaVu Sans"])
def test_a_legend_fits_its_picture_in_a_wide_font(browser, font):
    effects = {2: "It becomes light cover, and everyone among its occupants is killed", 3: "Весь гарнизон дома ранен"}
    page = browser.new_page(offline=True)
    for drawing in (tracks.with_key(effects, 228), tracks.with_key({3: effects[3]}, 228)):
        page.set_content(re.sub(r'font-family="[^"]*"', f'font-family="{font}"', drawing.svg))
        ends = page.eval_on_selector_all("text", "all => all.map(each => each.getBBox().x + each.getBBox().width)")
        assert drawing.width * 0.7 < max(ends) <= drawing.width
    page.close()
