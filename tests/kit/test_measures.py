"""The printed kit, measured."""

import math
import re
from itertools import pairwise, product

import pytest

from tests.kit.support import game, kit_of, lettered, printed, shapes, sized
from tests.printing.support import AWKWARD, MILLIMETRE, quoted, squeezed
from tests.support import compiled

PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4), "a5": (148, 210)}


def near(value):
    return pytest.approx(value, abs=0.03)


def labels(page):
    """The middle of each word that can be seen on a page of the map."""
    words = page.extract_words(x_tolerance=1)
    return {e["text"]: ((e["x0"] + e["x1"]) / 2 / MILLIMETRE, e["top"] / MILLIMETRE) for e in words}


def crosses(page):
    return sorted({tuple(round(each, 2) for each in ring.middle) for ring in sized(page.curves, 3, 3)})


@pytest.mark.parametrize(("paper", "size"), [("a4", 16), ("letter", 12.7), ("a5", 20)])
def test_counters_have_their_size_and_backs_lie_behind_their_fronts(paper, size):
    pdf = kit_of("river_line", paper, counter=size)
    fronts, backs = pdf.titled("Counters, sheet", "fronts"), pdf.titled("Counters, sheet", "backs")
    assert fronts and all(each.page_number % 2 for each in fronts)
    assert [each.page_number + 1 for each in fronts] == [each.page_number for each in backs]
    pieces = 0
    for front, back in zip(fronts, backs, strict=True):
        assert (front.width / MILLIMETRE, front.height / MILLIMETRE) == near(PAPERS[paper])
        own, behind = (lettered(page, sized(page.rects, size, size)) for page in (front, back))
        assert len(own) == len(behind) > 0
        for each in own:
            x, y = each.middle
            (other,) = (e for e in behind if math.dist(e.middle, (PAPERS[paper][0] - x, y)) < 0.01)
            if "Reduced" in other.text:
                pieces += 1
                assert re.match("(?:Red|Blue)(.{8})", each.text)[1] == other.text.removeprefix("Reduced")[:8]
                assert other.fill == each.fill
    assert pieces == 42


def test_every_cut_has_a_crop_mark_at_both_ends():
    (page,) = kit_of("river_line").titled("Counters, sheet", "fronts")
    counters = sized(page.rects, 16, 16)
    upright, level = sized(page.lines, 0, 2.4), sized(page.lines, 2.4, 0)
    for each in counters:
        for x in (each.left, each.left + 16):
            ends = [mark.top for mark in upright if abs(mark.left - x) < 0.01]
            assert min(ends) < each.top and max(ends) > each.top + 16
        for y in (each.top, each.top + 16):
            ends = [mark.left for mark in level if abs(mark.top - y) < 0.01]
            assert min(ends) < each.left and max(ends) > each.left + 16
    for mark in (*upright, *level):
        assert all(max(abs(a - b) for a, b in zip(mark.middle, each.middle, strict=True)) > 9 for each in counters)


def test_nothing_on_a_counter_comes_near_its_edge():
    pdf = kit_of("warband")
    for page in pdf.titled("Counters, sheet"):
        counters = sized(page.rects, 16, 16)
        for letter in shapes(each for each in page.chars if each["text"].strip()):
            for own in (
                e for e in counters if all(abs(a - b) < 8 for a, b in zip(e.middle, letter.middle, strict=True))
            ):
                assert own.left + 0.9 < letter.left and letter.left + letter.width < own.left + 15.1


@pytest.mark.parametrize(("given", "size"), [(None, 22), (19, 19), (25.4, 25.4)])
def test_hexes_have_their_size(given, size):
    page = kit_of("river_line", space=given).titled("Map: The Lauve", "part 1 of")[0]
    found = labels(page)
    assert found["0102"][1] - found["0101"][1] == near(size)
    assert found["0301"][0] - found["0101"][0] == near(size * math.sqrt(3))
    assert sized(page.curves, size * 2 / math.sqrt(3), size, within=0.03)  # a wood


def test_a_default_counter_lies_wholly_inside_its_hex():
    found = labels(kit_of("river_line").titled("Map: The Lauve", "part 1 of")[0])
    corner_along_a_slanting_side = 8 * math.cos(math.radians(30)) + 8 * math.sin(math.radians(30))
    assert corner_along_a_slanting_side <= (found["0102"][1] - found["0101"][1]) / 2


def test_squares_and_areas_have_their_size():
    found = labels(kit_of("breakthrough", space=24).titled("Map")[0])
    assert found["B3"][0] - found["A3"][0] == near(24) and abs(found["A3"][1] - found["A4"][1]) == near(24)
    pages = kit_of("marches", space=50).titled("Map: The realm", "part")
    assert sized(pages[0].curves, 50, 50, within=0.05)
    text = squeezed("".join(each["text"] for page in pages for each in page.chars))
    assert all(area in text for area in game("marches").ruleset.board.labels)


@pytest.mark.parametrize(("paper", "overlap"), [("a4", 10), ("letter", 20), ("a5", 10)])
def test_tiles_overlap_and_their_marks_meet(paper, overlap):
    """A hex's label gives each page's place on the whole map. The pictures are cut at their clipping paths."""
    pdf = kit_of("river_line", paper, space=30, overlap=overlap)
    tiles, marks = [], []
    for page in pdf.titled("Map: The Lauve", "part"):
        label, (x, y) = next((k, at) for k, at in labels(page).items() if len(k) == 4 and k.isdecimal())
        column, row = int(label[:2]) - 1, int(label[2:]) - 1
        shift = column * 30 * math.sqrt(3) / 2 - x, (row + column % 2 / 2) * 30 - y
        paper_white = max((e for e in shapes(page.rects) if e.fill in ((1, 1, 1), (1,), 1)), key=lambda e: e.width)
        assert paper_white.left >= 9.99 and paper_white.left + paper_white.width <= page.width / MILLIMETRE - 9.99
        tiles.append(paper_white._replace(left=paper_white.left + shift[0], top=paper_white.top + shift[1]))
        marks += [(x + shift[0], y + shift[1]) for x, y in crosses(page)]
    lefts, tops = (sorted({round(each[at], 1) for each in tiles}) for at in (0, 1))
    assert len(tiles) == len(lefts) * len(tops) and len(lefts) > 1 and len(tops) > 1
    for starts, length in ((lefts, tiles[0].width), (tops, tiles[0].height)):
        assert all(a + length - b == pytest.approx(overlap, abs=0.12) for a, b in pairwise(starts))
    assert lefts[-1] + tiles[0].width - lefts[0] >= (13 * 1.5 + 2) * 30 / math.sqrt(3)
    assert tops[-1] + tiles[0].height - tops[0] >= 10.5 * 30
    seams = (len(lefts) - 1) * len(tops) + (len(tops) - 1) * len(lefts)
    assert len(marks) == 4 * seams
    assert all(sum(math.dist(each, other) < 0.06 for other in marks) == 2 for each in marks)
    key = pdf.titled("Map: The Lauve")[0]
    assert {str(n + 1) for n in range(len(tiles))} <= set(labels(key)) and "Woods" in labels(key)


@pytest.mark.parametrize("name", ["river_line", "marches", "warband", "napoleonic", "kuhn_poker"])
def test_every_page_has_a_scale_check(name):
    for page in kit_of(name).pages:
        assert [each for each in sized(page.lines, 50, 0) if each.top > page.height / MILLIMETRE - 10]


@pytest.mark.parametrize("size", [(63, 88), (44, 67)])
def test_cards_have_their_size_and_each_has_its_decks_back_behind_it(size):
    pdf = kit_of("smugglers", card=size)
    found = []
    for front, back in zip(pdf.titled("Playing cards", "fronts"), pdf.titled("Playing cards", "backs"), strict=True):
        assert front.page_number % 2 and back.page_number == front.page_number + 1
        xs = sorted({round(each.left, 2) for each in sized(front.lines, 0, 2.4)})
        ys = sorted({round(each.top, 2) for each in sized(front.lines, 2.4, 0)})
        assert all(b - a == near(size[0]) for a, b in pairwise(xs))
        assert all(b - a == near(size[1]) for a, b in pairwise(ys))
        cells = [
            shapes(front.lines)[0]._replace(left=x, top=y, width=size[0], height=size[1])
            for x in xs[:-1]
            for y in ys[:-1]
        ]
        behind = lettered(back, [each._replace(left=210 - each.left - size[0]) for each in cells])
        found += [(a.text, b.text) for a, b in zip(lettered(front, cells), behind, strict=True) if a.text or b.text]
    wanted = {"Fairwind": 4, "Squall": 4, "Seafog": 3, "Informer": 1, "Falselights": 1}
    assert len(found) == 13
    for name, count in wanted.items():
        deck = "Rumour" if count == 1 else "Omen"
        assert [back for front, back in found if name in front] == [f"Smugglers'Sound{deck}"] * count


def test_bases_and_scenery_have_their_true_size():
    pages = kit_of("warband").titled("Bases and scenery")
    curves = [each for page in pages for each in page.curves]
    trays = {(page.page_number, each.middle) for page in pages for each in sized(page.curves, 76.2, 76.2, 0.05)}
    assert len({(page, round(x), round(y)) for page, (x, y) in trays}) == 2 * 10 + 2  # and two crags
    assert sized(curves, 7 * 25.4, 7 * 25.4, 0.05)
    assert sized([*curves, *(each for page in pages for each in page.rects)], 12.7, 8 * 25.4, 0.05)


def test_what_is_too_large_for_the_paper_is_named():
    assert squeezed("left out: Alders, Pines, South hedge and North hedge.") in squeezed(
        kit_of("warband", "a5").texts[0]
    )


def test_a_table_has_a_plan_with_its_dimensions():
    (page,) = kit_of("warband").titled("Scenario: The Valley")
    text = "".join(each["text"] for each in page.chars if "Bold" in each["fontname"])
    assert text.count("36″") == 2 and "Alders" in text


@pytest.mark.parametrize("name", ["kuhn_poker", "tic_tac_toe", "four_in_a_row", "hex_entry", "marches"])
def test_the_cover_names_the_pages_for_both_sides(name):
    pdf = kit_of(name)
    fronts, backs = ([each.page_number for each in pdf.titled(", sheet", side)] for side in ("fronts", "backs"))
    assert all(each % 2 for each in fronts) and backs == [each + 1 for each in fronts]
    assert squeezed(f"Print pages {fronts[0]}–{backs[-1]} on both sides") in squeezed(pdf.texts[0])
    assert not pdf.pages_with("left blank")


def test_a_sheet_whose_backs_would_repeat_its_fronts_has_one_side():
    pdf = kit_of("napoleonic")
    assert pdf.counters() and not pdf.counters("backs") and not pdf.pages_with("on both sides")
    assert len(pdf.pages) == 3  # the turn track is on the cover


@pytest.mark.parametrize("name", ["river_line", "marches", "warband"])
def test_no_letter_on_a_counter_is_under_six_points(name):
    pages = kit_of(name).titled("Counters, sheet")
    assert min(each["size"] for page in pages for each in page.chars if each["text"].isalpha()) > 5.85


def test_cuts_and_crosses_keep_off_the_labels():
    for page in kit_of("hex_entry").titled("Map, part"):
        words = [each for each in page.extract_words(x_tolerance=1) if re.fullmatch(r"[A-Z]+\d+", each["text"])]
        assert words and crosses(page)
        for (x, y), word in product(crosses(page), words):
            left, right, top, bottom = (word[each] / MILLIMETRE for each in ("x0", "x1", "top", "bottom"))
            assert not left < x < right
            assert not (left - 2.5 < x < right + 2.5 and top - 2.5 < y < bottom + 2.5)


def test_a_scenario_with_long_tables_keeps_to_one_page():
    assert len(kit_of("river_line").titled("Scenario: Counterstroke")) == 1


def test_a_long_track_does_not_put_fronts_on_even_pages():
    rules = 'sides: a side, b side\nordered kind card\nscenario "Long":\n  lasts 5000 turns\n  place card\n'
    pdf = printed(compiled(rules), "a5", counter=20)
    assert len(pdf.titled("Turn track")) > 1 and pdf.pages_with("5000")
    assert [each.page_number % 2 for each in pdf.titled("fronts")] == [1]


def test_hostile_text_stays_text():
    text, row = quoted(AWKWARD), "Pz. *IV* <b>&amp; $x$ @y _z_"
    pdf = printed(
        compiled(f"""
ruleset {text}
sides: red, blue
hexes: A1 to C3, even columns lower
map {text}:
  covers A1 to C3
abstract kind unit:
  side: side
  location: hex
  might: 1..9
profiles of unit:
  |  | might |
  | {row} | 3 |
  | {"W" * 150} | 4 |
ordered kind card:
  > Card {AWKWARD}
  rank: 1..3 = 1
scenario {text}:
  > Story {AWKWARD}
  lasts 2 turns
  red has {row} at A1, {"W" * 150} at A2
  on turn 2 blue gains {row} at C3
  place card
""")
    )
    assert squeezed(row) in squeezed(pdf.texts[0])  # on the turn track
    for part in ("Unit cards", "Scenario:"):
        assert squeezed(row) in squeezed(pdf.texts[pdf.titled(part)[0].page_number - 1])
    assert [each.text for each in pdf.counters()][:2] == [f"Red{squeezed(row)}3", f"Red{'W' * 150}4"]
    assert len(pdf.pages_with(AWKWARD)) == len(pdf.pages)
    assert pdf.pages_with(f"Card {AWKWARD}") and pdf.pages_with(f"Story {AWKWARD}")
    for page in pdf.pages:
        assert all(each["x0"] > 0 and each["x1"] < page.width for each in page.chars)
