"""What a reader finds in the PDF."""

import re
from itertools import groupby

import pytest

from ruledsl.book.document import (
    Article,
    Document,
    Figure,
    Front,
    Index,
    IndexEntry,
    Inserted,
    Section,
    Struck,
    WorkedExample,
)
from ruledsl.book.pdf.typeset import imposition, write
from ruledsl.prose.passages import writer
from ruledsl.prose.printed import passage_number
from ruledsl.prose.text import Chart, Items, Paragraph, plain
from tests.printing.support import AWKWARD, MILLIMETRE, Pdf, awkward_book, shipped, squeezed, with_lookups
from tests.support import BUNKER, compiled, rulebook


@pytest.fixture(scope="module")
def book():
    return shipped("napoleonic")


@pytest.fixture(scope="module")
def starts(book):
    """The page on which each passage's heading is printed, found by its words. The contents give no full stop."""
    found = {rule.number: book.pages_with(f"{rule.number} {rule.title}.") for rule in articles() if not rule.letter}
    return {number: next(page for page in pages if page > 2) for number, pages in found.items()}


@pytest.fixture(scope="module")
def places(book, starts):
    """The same, with the lettered parts, each found by its letter and its first words."""
    found = dict(starts)
    for part in (each for each in articles() if each.letter):
        words = plain(part.body[0].sentences[0])[:25] if isinstance(part.body[0], Paragraph) else ""
        heading = part.label + f" {part.title}." * bool(part.title) + "†" * bool(part.ruling) + words
        found[part.number] = next(e for e in book.pages_with(heading) if e >= starts[passage_number(part.number)])
    return found


def articles():
    return [part for part in rulebook("napoleonic").book.parts() if isinstance(part, Article)]


def cited(name):
    return rulebook("napoleonic").phrases.citations[name].number


@pytest.fixture(scope="module", params=["a5", "letter"])
def awkward(request):
    return Pdf(write(awkward_book(), request.param).data)


def size(page):
    return round(float(page.mediabox.width) / MILLIMETRE), round(float(page.mediabox.height) / MILLIMETRE)


def test_the_title_page(book):
    wanted = "Napoleonic Movement Manoeuvre in the age of horse and musket First edition Restated from a French"
    assert squeezed(book.texts[0]).startswith(squeezed(wanted))
    assert (book.reader.metadata.title, size(book.reader.pages[0])) == ("Napoleonic Movement", (210, 297))


@pytest.mark.parametrize("language", ["en", "he"])
def test_latin_words_in_the_title_keep_their_order(language):
    cover = Pdf(write(Document("Dawn raid", (), (), language=language), "a5").data).pages[0]
    assert squeezed("".join(each["text"] for each in sorted(cover.chars, key=lambda each: each["x0"]))) == "Dawnraid"


@pytest.mark.parametrize("word", ["Enemy-Held", "1939–1945", "Attack/Defence"])
def test_a_compound_word_in_the_title_stays_on_one_line(word):
    for count in range(1, 12):
        cover = Pdf(write(Document(f"{'1 ' * count}{word} Hex", (), ()), "a5").data).pages[0]
        assert word in cover.extract_text().split()


def test_every_other_page_has_its_number_and_a_head_that_names_its_rules(book, starts):
    for number, page in enumerate(book.pages[1:], 2):
        head = "".join(each["text"] for each in page.chars if each["bottom"] < 23 * MILLIMETRE)
        foot = "".join(each["text"] for each in page.chars if each["top"] > 278 * MILLIMETRE)
        rules = [rule for rule, start in starts.items() if start == number]
        assert foot == str(number) and "Napoleonic Movement" in head
        assert not rules or f"{rules[0]}–{rules[-1]}" in head


def test_a_head_that_is_too_long_is_cut_between_words():
    title = "Ships, Boats, Rafts, Barges, Galleys, Cutters, Sloops, Frigates, Brigantines, Schooners, Junks"
    names = ("Oars", "Sails and rigging", "Winds, tides and soundings")
    for name in names:
        chapter = Section("1", "1", name, (Article("1.1", "Rule", ()),))
        page = Pdf(write(Document(title, (), (chapter,)), "a5").data).pages[-1]
        head = "".join(each["text"] for each in page.chars if each["bottom"] < 19 * MILLIMETRE)
        assert re.search(r"(\w+)…", head)[1] in title.split(", ")


def test_a_struck_number_stands_clear_of_its_replacement():
    line = Paragraph((("Roll ", Struck(("4",)), " ", Inserted(("7",)), " dice."),))
    (page,) = Pdf(write(Document("Game", (line,), (), sort="changes")).data).pages
    old, new = (next(each for each in page.chars if each["text"] == digit) for digit in "47")
    assert new["x0"] - old["x1"] >= old["size"] / 2
    (bar,) = (each for each in page.lines if old["top"] < each["top"] < old["bottom"] and each["x0"] < old["x1"])
    assert bar["x0"] < old["x0"] - 0.5 and bar["x1"] > old["x1"] + 0.5


def test_a_subtitle_that_goes_below_a_sheets_title_keeps_its_distance():
    sheet = Document("Ships and Boats and Rafts and Barges and Sloops", (), (), Front("Zebra " * 8), "changes")
    (page,) = Pdf(write(sheet).data).pages
    title, subtitle = (next(each for each in page.chars if each["text"] == letter) for letter in "SZ")
    assert title["matrix"][5] - subtitle["matrix"][5] >= 1.3 * subtitle["size"]


def test_the_contents_give_each_rule_its_page(book, starts):
    contents = squeezed(book.texts[1])
    for rule in (each for each in articles() if not each.letter):
        assert re.search(rf"{re.escape(rule.number + squeezed(rule.title))}\.*{starts[rule.number]}", contents)


def test_bookmarks_lead_to_chapters_and_rules(book, starts):
    top = [each.title for each in book.reader.outline if not isinstance(each, list)]
    assert top[:3] == ["Contents", "1. Forces", "2. Moving"] and top[-4:] == [
        "Conventions",
        "Rulings",
        "Glossary",
        "Index",
    ]
    below = (each for group in book.reader.outline if isinstance(group, list) for each in group)
    assert {each.title.split()[0]: book.reader.get_destination_page_number(each) + 1 for each in below} == starts


def test_a_cross_reference_leads_to_its_rule(book, places):
    followed = 0
    for index in range(2, len(book.pages)):
        page = book.pages[index]
        for link in (each.get_object() for each in book.reader.pages[index].get("/Annots", ())):
            left, bottom, right, top = map(float, link["/Rect"])
            under = (c for c in page.chars if left < (c["x0"] + c["x1"]) / 2 < right and bottom < c["y0"] + 5 < top)
            if (number := "".join(each["text"] for each in under)) in places:
                place = link["/Dest"].get_object()
                place = book.reader.named_destinations[place].dest_array if isinstance(place, str) else place
                assert book.reader.get_page_number(place[0].get_object()) + 1 == places[number]
                followed += 1
    assert followed > 40


def test_the_index_gives_the_pages_that_define_and_use_a_term(book, places):
    index = book.prose.partition("Eachtermhasitsrule")[2]
    # The first is an entry's title, and the second a member that is declared in passing.
    assert f"Recoil({cited('recoil')}),{places[cited('recoil')]}" in index
    kind = next(
        number
        for number, entry in writer(rulebook("napoleonic").ruleset).plan.entries
        if getattr(entry, "name", "") == "troop unit"
    )
    pages = sorted({places[number] for number in (kind, cited("skirmishing"), cited("passing artillery"))})
    assert f"Openorder({kind}),{','.join(map(str, pages))}" in index


def test_the_glossary_defines_terms(book):
    assert (
        squeezed(f"Rear. A unit's rear is its facing plus 180°. ({cited('rear')})")
        in book.prose.rpartition("Glossary")[2]
    )


def test_awkward_text_prints_as_typed(awkward):
    for place in ("Title", "Subtitle", "Edition", "Credits"):
        assert awkward.pages_with(f"{place} {AWKWARD}") == [1]
    for place in ("Prose", "Chapter", "Ruling", "Story", "sails", "Source:"):
        assert squeezed(f"{place} {AWKWARD}") in awkward.prose
    assert f"1. Chapter {AWKWARD}" in [each.title for each in awkward.reader.outline if not isinstance(each, list)]


def test_only_a_web_address_leads_out_of_the_book(awkward):
    links = (each.get_object() for page in awkward.reader.pages for each in page.get("/Annots", ()))
    addresses = {link["/A"]["/URI"] for link in links if "/A" in link}
    assert addresses == {"https://example.org/a_b?c=1&d=2", f"https://example.org/{'path/' * 30}end"}


def strays(pdf):
    """The letters that lie in a margin, or between two columns. A hyphen or a stop may hang a little."""
    for number, page in enumerate(pdf.pages[1:], 2):
        is_narrow = page.width < 160 * MILLIMETRE
        inside, outside = (each * MILLIMETRE for each in ((17, 14) if is_narrow else (20, 16)))
        left, right = (inside, page.width - outside) if number % 2 else (outside, page.width - inside)
        for letter in (each for each in page.chars if each["text"].isalnum()):
            in_gutter = abs(letter["x1"] - (left + right) / 2) < 2 * MILLIMETRE and letter["text"] == "W"
            is_columned = not is_narrow and number > 2 and letter["top"] > 24 * MILLIMETRE
            if letter["x0"] < left - 1 or letter["x1"] > right + 1 or (in_gutter and is_columned):
                yield number, letter["text"]


def test_no_text_overflows(awkward):
    assert list(strays(awkward)) == []
    assert "W" * 90 + "x" in awkward.prose.replace("-", "")
    assert all(0 < each["top"] < each["bottom"] < page.height for page in awkward.pages for each in page.chars)


def test_no_text_of_a_shipped_book_overflows(book):
    assert list(strays(book)) == []


def test_a_long_table_repeats_its_header_wherever_it_goes_on(awkward):
    stretches = 0
    for number in range(3, len(awkward.pages) + 1):
        # Reading order only goes back up the page where a new column starts.
        letters, column, columns = awkward.body(number), 0, []
        for before, letter in zip([letters[0], *letters], letters, strict=False):
            column += letter["top"] < before["top"] - 200
            columns.append((column, letter["text"]))
        for _, group in groupby(columns, lambda each: each[0]):
            if row := re.search(r"7[01]\d\d8[01]\d\d", text := squeezed("".join(letter for _, letter in group))):
                assert "DistanceLoad1111Load1112" in text[: row.start()]
                stretches += 1
    assert stretches >= 3
    assert all(f"{7000 + row}{8000 + row}" in awkward.prose for row in range(1, 121))


def test_a_wide_table_is_cut_into_several_that_keep_the_first_column(awkward):
    assert awkward.prose.count("WeekDay") > 1
    assert all(str(week * 100_000 + day) in awkward.prose for week in (1, 2) for day in range(1, 25))


def test_a_rule_names_the_page_to_which_its_wide_table_has_gone():
    def rule(n):
        table = Chart(tuple((f"Headingword{n}x",) for _ in range(7)), ((("cell",),) * 7,) * 16)
        return (*[Paragraph((("filler",),))] * 25, Article(f"1.{n}", "Rule", (Paragraph(((f"Lead{n}x.",),)), table)))

    pdf = Pdf(write(Document("Test", (), (Section("1", "1", "Only", rule(1) + rule(2) + rule(3)),))).data)
    moved = 0
    for n in (1, 2, 3):
        (page,) = pdf.pages_with(f"Headingword{n}x")
        (own,) = pdf.pages_with(f"Lead{n}x. The table is at the foot of page {page}.")
        moved += own != page
    assert moved


def test_no_heading_is_stranded_wherever_the_page_ends():
    def line(text):
        return Paragraph(((text,),))

    def chapter(n):
        table = Chart(((f"head{n};",),), (((f"row{n};",),), (("more",),)))
        parts = (
            Article(f"{n}.1", f"tabled{n};", (table,)),
            Article(f"{n}.2", f"listed{n};", (line("Do this:"), Items(((line(f"item{n};"),),)))),
            WorkedExample(f"story{n};", (line(f"told{n};"), line(f"second{n};"), *[line("more")] * 8)),
            *[line("filler")] * (n % 7),
        )
        return Section(str(n), str(n), f"chapter{n};", parts)

    pdf = Pdf(write(Document("Test", (), tuple(map(chapter, range(1, 25)))), "a5").data)
    texts = [page.extract_text() for page in pdf.reader.pages]
    last = {word: number for number, text in enumerate(texts) for word in re.findall(r"[a-z]+\d+;", text)}
    pairs = [("tabled", "row"), ("listed", "item"), ("story", "told"), ("story", "second")]
    assert [(a, n) for a, b in pairs for n in range(1, 25) if last[f"{a}{n};"] != last[f"{b}{n};"]] == []
    assert all(f"chapter{n};{n}.1tabled{n};" in squeezed(texts[last[f"row{n};"]]) for n in range(1, 25))


@pytest.mark.parametrize("sort", ["list", "table", "example", "rule"])
def test_nothing_spills_on_to_the_pages_that_maps_have_to_themselves(sort):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="400" height="500"/>'
    plate = Figure("map", "svg", svg, "Map", (), 170, pointer="See {page}.")
    lines = (Paragraph((("filler " * 30,),)),) * 60
    after = {
        "list": Items(tuple((each,) for each in lines)),
        "table": Chart((("filler",),), ((("filler",),),) * 150),
        "example": WorkedExample("filler", lines),
        "rule": Article("1.3", "filler", lines),
    }[sort]
    parts = Article("1.1", "Bay", (plate,)), Article("1.2", "Sea", (plate,)), after
    pdf = Pdf(write(Document("Test", (), (Section("1", "1", "Only", parts),))).data)
    assert ["".join(each["text"] for each in pdf.body(number)) for number in (4, 5)] == ["1.1 Bay", "1.2 Sea"]
    assert [each for page in pdf.pages[3:5] for each in page.rects if each["top"] > 24 * MILLIMETRE] == []


def test_the_index_does_not_start_at_the_very_foot_of_a_page():
    index = Index(tuple(IndexEntry(f"term {n}", ("1.1",)) for n in range(12)))
    sections = [Section("1", "1", "Rules", (Article("1.1", "Rule", ()),))]
    for n in range(5):
        filler = (Paragraph((("filler",),)),) * (35 + n)
        sections += [Section(f"filler-{n}", "", "Filler", filler), Section(f"index-{n}", "", "Index", (index,))]
    pdf = Pdf(write(Document("Test", (), tuple(sections)), "a5").data)
    texts = [squeezed(page.extract_text()) for page in pdf.reader.pages]
    assert sum(text.count("Eachterm") for text in texts) == 5
    assert all(text.count("Eachterm") == text.count("term11(") for text in texts)


def test_the_order_for_folding():
    assert imposition(8) == [(8, 1), (2, 7), (6, 3), (4, 5)]
    assert imposition(5) == [(None, 1), (2, None), (None, 3), (4, 5)]
    assert imposition(1) == [(None, 1), (None, None)]


@pytest.mark.parametrize(("paper", "sheet"), [("a4", (297, 210)), ("letter", (279, 216))])
@pytest.mark.parametrize("language", ["en", "he", "ckb"])
def test_a_booklet_folds_into_its_pages(paper, sheet, language):
    filler = tuple(Paragraph((("filler",),)) for _ in range(155))
    document = Document("Cover", (), (Section("1", "1", "Only", filler),), language=language)
    pdf = Pdf(write(document, paper, booklet=True).data)
    assert {size(page) for page in pdf.reader.pages} == {sheet}

    def folio(page, is_right):
        half = [each for each in page.chars if (each["x0"] > page.width / 2) == is_right]
        return "".join(each["text"] for each in half if each["top"] > page.height - 17 * MILLIMETRE) if half else None

    # Six pages are padded to eight. The cover has no number.
    sides = [(folio(page, False), folio(page, True)) for page in pdf.pages]
    bound_on_the_left = [(None, ""), ("2", None), ("6", "3"), ("4", "5")]
    assert sides == [side if language == "en" else side[::-1] for side in bound_on_the_left]


@pytest.mark.parametrize(("paper", "millimetres"), [("a5", (148, 210)), ("letter", (216, 279))])
def test_paper_sizes(paper, millimetres):
    pdf = Pdf(write(with_lookups(compiled(BUNKER)), paper).data)
    assert {size(page) for page in pdf.reader.pages} == {millimetres}


def test_russian_is_hyphenated_in_fonts_that_the_file_carries():
    text = Paragraph((("Противотанковое подразделение останавливается. " * 40,),))
    printed = write(Document("Стычка", (text,), (), language="ru"), "a5")
    pdf = Pdf(printed.data)
    assert "Противотанковоеподразделение" in pdf.prose and "\xad" in pdf.texts[1] and not printed.missing
    assert all("+LibertinusSerif" in each["fontname"] for page in pdf.pages for each in page.chars)
    assert pdf.reader.root_object["/Lang"] == "ru"


@pytest.mark.parametrize(
    ("language", "word"),
    [("ru", "пистолетом-пулемётом."), ("de", "Panzerabwehrkanonenbedienung,"), ("de", "Panzerabwehr" * 5 + "kanone")],
)
def test_a_long_word_breaks_only_with_a_hyphen_wherever_the_line_ends(language, word):
    lines = tuple(Paragraph(((f"{'1 ' * count}{word} 2 2",),)) for count in range(20, 50))
    pdf = Pdf(write(Document("1", lines, (), language=language), "a5").data)
    rows = [row for page in pdf.pages[1:] for row in page.extract_text().split("\n")]
    ends = {row.split()[-1] for row in rows if row[-1].isalpha()} - {word}
    assert ends == set() and any(row.endswith(("-", "\xad")) for row in rows)
