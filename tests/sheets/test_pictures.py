"""Pictures, measured from their SVG."""

import io
import math
import re
from itertools import combinations, pairwise, permutations
from xml.etree import ElementTree

import pdfplumber
import pytest
import typst

from ruledsl.book.pictures import canvas, rings, tracks
from ruledsl.book.pictures.maps import key
from ruledsl.prose.text import Chart
from tests.sheets.games import figures, labels, lines, mean, number, points, shapes, shipped, siege, tutorial
from tests.support import compiled


def circles(figure):
    """Those with an outline, as centre and radius."""
    found = (each for each in shapes(figure, "circle") if each.get("stroke"))
    return [((float(each.get("cx")), float(each.get("cy"))), float(each.get("r"))) for each in found]


def place(figure, label):
    (text,) = (each for each in shapes(figure, "text") if each.text == label)
    return float(text.get("x")), float(text.get("y"))


def test_a_track_has_a_box_for_each_hit_and_shades_its_steps():
    figure = figures(siege().book)["track-2-2"]
    boxes = [each for each in shapes(figure, "rect") if each.get("width") == "15"]
    assert [at for at, box in enumerate(boxes, 1) if box.get("fill") == canvas.SHADE] == [1, 23]
    assert len({(box.get("x"), box.get("y")) for box in boxes}) == 23
    assert labels(figure)[23:] == ["1", "The wall is cracked", "23", "The wall is breached"]


def test_a_track_too_long_to_tick_keeps_its_table():
    book = siege(("reserve 22", "reserve 499"), ("hit 23", "hit 500")).book
    assert "track-2-2" not in figures(book)
    assert "500 | The wall is breached" in lines(part for part in book.parts() if isinstance(part, Chart))


def test_a_blast_lands_at_the_end_of_its_range_to_scale():
    made = shipped("skirmish")
    (figure,) = (each for each in figures(made.book).values() if "Throwing range" in each.alt)
    (thrower, throw), (impact, blast) = circles(figure)
    assert throw / blast == pytest.approx(4, abs=0.01) and math.dist(thrower, impact) == pytest.approx(throw, abs=0.02)
    assert labels(figure) == [
        "4″",
        f"Throwing range ({number(made, 'throwing range')})",
        "1″",
        f"Blast range ({number(made, 'blast range')})",
    ]


def test_a_blast_about_some_other_point_is_drawn_apart():
    near = ('18"', '5"'), ('10"', '4"')
    assert len(circles(figures(siege(*near).book)["ranges-2-1"])) == 4
    found = figures(siege(*near, ("impact(engine, aim)", "impact(engine, engine's position)")).book)
    assert [len(circles(found[name])) for name in ("ranges-2-1", "blasts-2-1")] == [2, 2]


def test_a_ring_within_a_blast_is_part_of_it():
    (figure,) = (each for each in figures(shipped("skirmish").book).values() if "Killing range" in each.alt)
    (centre, outer), (same, inner) = circles(figure)
    assert centre == same and outer / inner == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("ranges-2-1", "18″: Reach: ballista (2.1); 10″: Reach: onager and scorpion (2.1)"),
        ("blasts-2-1", "3″: Splash: pitch (2.1a); 1″: Splash: stone (2.1a)"),
        ("ranges-3-1a", "30 cm: Score: 5 (3.1b); 15 cm: Score: 3 (3.1b)"),
        ("hex-ranges-4-1", "2 hexes: Short steps (4.1)"),
    ],
)
def test_distances_come_from_profiles_cells_bands_and_hexes(name, told):
    assert figures(siege().book)[name].alt.replace("\xa0", " ") == told


def test_a_ring_of_hexes_has_six_for_each_step():
    fills = [each.get("fill") for each in shapes(figures(siege().book)["hex-ranges-4-1"], "polygon")]
    assert (fills.count(canvas.SHADE), len(fills)) == (12, 19)


def test_a_blast_on_hexes_shades_its_centre_and_all_within_it():
    rules = "action shell (aim: hex):\n  for each ship within 2 hexes of aim -> remove ship\n"
    book = compiled(f'ruleset "Bay"\nhexes: A1 to H8, even columns lower\nkind ship:\n  berth: hex\n{rules}').book
    (figure,) = figures(book).values()
    assert [each.get("fill") for each in shapes(figure, "polygon")] == [canvas.SHADE] * 19


def test_one_circle_is_not_drawn_alone():
    assert "ranges-2-1" not in figures(siege(('10"', '18"')).book)


def test_no_two_leader_lines_run_together():
    drawing = rings.circles([rings.Ring(size, f"{size}″", "A long label " * 4) for size in (8, 6, 5, 4, 2)], [], 228)
    leaders = [points(each) for each in re.findall('<polyline points="(.*?)"', drawing.svg)]
    slopes = [math.degrees(math.atan2(elbow[1] - at[1], elbow[0] - at[0])) for at, elbow, _ in leaders]
    assert len(slopes) == 5 and all(second - first > 10 for first, second in pairwise(slopes))


def test_the_tutorial_gets_its_pictures_unasked():
    found = figures(tutorial().book)
    assert list(found) == ["ranges-2-1", "ranges-3-1a", "track-4-1"]
    assert labels(found["ranges-3-1a"]) == ["12″", "Weapon range (3.1)", "6″", "Long range (3.1a)"]


def test_a_path_follows_the_run_over_hexes_that_adjoin():
    figure = next(each for each in figures(shipped("hex_entry").book).values() if "T-34" in each.alt)
    way = ["I5", "J4", "K5", "L4", "M4", "N4"]
    assert {f"T-34 – {' → '.join(way)}", f"Riders – {' → '.join(way[:4])}", "Germans – L4"} <= set(labels(figure))
    spots = [place(figure, label) for label in way]
    step = math.dist(place(figure, "J4"), place(figure, "J5"))
    assert [math.dist(*each) for each in pairwise(spots)] == pytest.approx([step] * 5, abs=0.05)
    assert len(shapes(figure, "polyline")) == 5 + 3
    assert {"Allies", "Axis"} <= set(labels(figure))


@pytest.mark.parametrize(
    ("board", "reach", "nearest"),
    [
        ("hexes: A1 to H8, even columns lower", "2 hexes", (0, 1)),
        ("hexes: A1 to H8, odd rows right", "2 hexes", (1, 0)),
        ("squares: A1 to H8, 4 neighbours", "2 squares", None),
    ],
)
def test_rings_of_hexes_lie_as_the_board_does(board, reach, nearest):
    rules = (
        f"kind ship:\n  berth: {'hex' if nearest else 'square'}\naction hail (ship: ship, other: ship)\nrule earshot:\n"
    )
    book = compiled(f'ruleset "Bay"\n{board}\n{rules}  forbid hail unless other is within {reach} of ship\n').book
    assert len(figures(book)) == bool(nearest)
    for figure in figures(book).values():
        (middle,) = ((float(e.get("cx")), float(e.get("cy"))) for e in shapes(figure, "circle") if e.get("r") != "1")
        cells = [mean(points(each.get("points"))) for each in shapes(figure, "polygon")]
        step = sorted(math.dist(middle, each) for each in cells)[1]
        assert min(math.dist((middle[0] + nearest[0] * step, middle[1] + nearest[1] * step), e) for e in cells) < 0.05


def test_only_a_move_is_drawn_and_only_in_the_example_that_tells_it():
    found = {name: each for name, each in figures(siege().book).items() if name.startswith("path")}
    assert list(found) == ["path-1", "path-3"]
    barred = [[line.get("stroke-dasharray") != "none" for line in shapes(each, "polyline")] for each in found.values()]
    assert [sum(each) for each in barred] == [1, 0]
    assert "Archers – 0604 → 0804" in labels(found["path-3"])


LABELS = [
    "Ширина шквального заградительного огня тяжёлых миномётов, установленных на возвышенности",
    "WWWWMMMM" * 9,
    "Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen œuvre",
    '<script>alert("x")</script> & ]]> {{y}} \\ `z` #$@',
]


def drawings(label):
    close = [rings.Ring(size, f"{size}″", label) for size in (12, 11.9, 11.8, 1)]
    keyed, entries = (
        canvas.Canvas(250),
        [key.Entry(lambda *_: None, text) for text in ("Reef", label, "Bar", "Bay") * 2],
    )
    return [
        tracks.with_key({1: label, 2: label, 100: label}, 190),
        rings.circles(close, close[-1:], 190),
        rings.hexagons([rings.Ring(size, label, label) for size in (1, 2, 7)], 190),
        keyed.finished(key.draw(keyed, entries, 2), cropped=False),
    ]


def set_words(drawing):
    """The drawing's words as Typst sets them on a far larger canvas, where any overflow shows."""
    svg = re.sub(r'width="[^"]*pt".*? viewBox="[^"]*"', 'width="600" height="2000"', drawing.svg, count=1)
    source = b'#set page(width: 600pt, height: 2000pt, margin: 0pt)\n#image("a.svg", width: 600pt)'
    pdf = typst.compile({"main.typ": source, "a.svg": svg.encode()}, ignore_system_fonts=True)
    with pdfplumber.open(io.BytesIO(pdf)) as opened:
        return opened.pages[0].extract_words(use_text_flow=True, x_tolerance=1)


def overlap(first, second):
    across = min(first["x1"], second["x1"]) - max(first["x0"], second["x0"])
    return across > 0.1 and min(first["bottom"], second["bottom"]) - max(first["top"], second["top"]) > 0.1


@pytest.mark.parametrize("label", LABELS)
def test_a_label_prints_as_typed_inside_its_picture_and_clear_of_the_others(label):
    for drawing in drawings(label):
        words, height = set_words(drawing), float(re.search(r'height="([^"]*)pt"', drawing.svg)[1])
        assert label.replace(" ", "") in "".join(word["text"] for word in words)
        assert all(0 <= word["x0"] < word["x1"] <= drawing.width for word in words)
        assert all(0 <= word["top"] < word["bottom"] <= height for word in words)
        assert not any(overlap(*each) for each in combinations(words, 2))


def test_a_character_that_xml_forbids_does_not_spoil_a_picture():
    assert "".join(ElementTree.fromstring(tracks.with_key({1: "a\x07b"}, 190).svg).itertext()).split()[-1] == "ab"


def test_a_picture_is_the_same_whichever_python_adds_up_its_widths():
    """From 3.12 on, `sum` makes up for rounding, and so no longer depends on the order."""
    assert len({canvas.width_of("".join(letters)) for letters in permutations("Range 5")}) == 1


def test_the_last_bit_of_a_sine_does_not_show_in_a_picture():
    page = canvas.Canvas(200)
    for x in (math.nextafter(181.295, 0), math.nextafter(181.295, 200)):
        page.dot((x, 1), 1)
    assert len(set(page.elements)) == 1
