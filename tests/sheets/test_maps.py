"""Maps, and examples on them, measured from their SVG."""

import io
import math
import random
import re
from functools import cache
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pdfplumber
import pytest
import typst
from PIL import Image, ImageChops

from ruledsl.book.pdf import typeset
from ruledsl.book.pictures.canvas import Canvas
from ruledsl.book.pictures.maps import counters
from ruledsl.book.pictures.maps.atlas import Atlas
from ruledsl.book.pictures.maps.boards import LAND, BoardView
from ruledsl.book.pictures.maps.features import ground
from ruledsl.book.pictures.maps.geometry import View
from ruledsl.book.pictures.maps.looks import Palette
from ruledsl.book.pictures.maps.placement import placed
from ruledsl.book.pictures.maps.plans import plan
from ruledsl.book.pictures.movement import scene
from ruledsl.model import styles
from ruledsl.model.boards import Map
from ruledsl.prose.passages import writer
from ruledsl.prose.voice import Voice
from tests.sheets.games import figures, labels, mean, points, shapes
from tests.support import ROOT, compiled

COAST = (ROOT / "tests/sheets/data/coast.rules").read_text(encoding="utf-8")
HEX = math.sqrt(3) / 2
# The middle of the space in a column and a row, both counted from 1, where neighbours are 1 apart.
GRIDS = {
    "hexes: 0101 to 0605, even columns lower": lambda x, y: (x * HEX, y + (x % 2 == 0) / 2),
    "hexes: 0101 to 0605, odd columns lower": lambda x, y: (x * HEX, y + x % 2 / 2),
    "hexes: 0101 to 0605, odd rows right": lambda x, y: (x + y % 2 / 2, y * HEX),
    "hexes: 0101 to 0605, even rows right": lambda x, y: (x + (y % 2 == 0) / 2, y * HEX),
    "squares: 0101 to 0605, 4 neighbours": lambda x, y: (x, y),
    "squares: 0105 to 0601, 8 neighbours": lambda x, y: (x, -y),
}


@cache
def sample(name):
    return compiled(COAST if name == "coast" else (ROOT / f"tests/boards/data/{name}.rules").read_text("utf-8"))


def drawn(text, voice=None):
    """The figures of the first map."""
    ruleset = compiled(text).ruleset
    return Atlas(writer(ruleset, voice or Voice()).scope).figures("1", ruleset.maps[0])


def strokes(figure, **style):
    """The lines of each path in this style that lie on the map, and not in its key."""
    root = ElementTree.fromstring(figure.data)
    (map,) = (each for each in root if each.get("clip-path"))
    paths = (each for each in map if each.tag.endswith("path") and style.items() <= each.attrib.items())
    return [points(line) for each in paths for line in each.get("d").split("M")[1:]]


def lettered(figure):
    """Where each text first stands."""
    texts = reversed(shapes(figure, "text"))
    return {each.text.replace("\xa0", " "): (float(each.get("x")), float(each.get("y"))) for each in texts}


def key_of(figure):
    return [
        each.text.replace("\xa0", " ")
        for each in shapes(figure, "text")
        if each.get("font-size") == "8" and not each.get("text-anchor")
    ]


def middles(figure, first="0101", second="0102"):
    """The middle of each labelled space, and the width of one. A label stands at a fixed height above the middle."""
    at = lettered(figure)
    (cell,) = strokes(figure, fill="#eeeeee")
    rise = mean(cell)[1] - at[first][1]
    return {label: (x, y + rise) for label, (x, y) in at.items() if label.isdecimal()}, math.dist(at[first], at[second])


def grid(board, lines, legend=""):
    edges = "hexsides" if board.startswith("hex") else "borders"
    return (
        f'ruleset "Bay"\n{board}\n  ground: one of sea, origin, reef = sea\n{edges}:\n  sort: any of boom, lane, gate\n'
        f'legend:\n  origin: "#eeeeee", plain\n{legend}\nmap "Bay":\n  origin: 0101\n{lines}\n'
    )


def near(first, second, by=0.1):
    return math.dist(first, second) < by


@pytest.mark.parametrize("board", GRIDS)
def test_spaces_lie_where_their_labels_say(board):
    (figure,) = drawn(grid(board, "  leaves out 0303\n  reef: 0402, 0205", '  reef: "#ffeeee", plain'))
    at, width = middles(figure)
    assert len(at) == 29 and "0303" not in at
    for label, (x, y) in at.items():
        wanted = (a - b for a, b in zip(GRIDS[board](int(label[:2]), int(label[2:])), GRIDS[board](1, 1), strict=True))
        assert near(((x - at["0101"][0]) / width, (y - at["0101"][1]) / width), tuple(wanted), 0.01)
    for label, cell in zip(("0205", "0402"), strokes(figure, fill="#ffeeee"), strict=True):
        radius = width / (math.sqrt(3) if board.startswith("hex") else math.sqrt(2))
        assert [math.dist(at[label], each) for each in cell] == pytest.approx([radius] * len(cell), abs=0.1)
    assert len(strokes(figure, fill=LAND)) == 2  # the rim, and the hole


@pytest.mark.parametrize("board", GRIDS)
def test_edges_that_chain_are_one_line_along_them_or_across_them(board):
    def place(label):
        return GRIDS[board](int(label[:2]), int(label[2:]))

    spaces = [f"{x:02}{y:02}" for x in range(1, 7) for y in range(1, 6)]
    shore = [
        (a, b)
        for a in spaces
        for b in spaces
        if a[:2] == "03" and b[:2] == "04" and math.dist(place(a), place(b)) < 1.01
    ]
    lane = ["0103", "0203", "0303", "0403", "0503"]
    lines = f"  boom along {', '.join(map('/'.join, shore))}\n  lane through {', '.join(lane)}\n  gate along 0303/0403"
    (figure,) = drawn(grid(board, lines, '  boom: "#000011"\n  lane: "#000022"\n  gate: "#000033"'))
    at, width = middles(figure)
    (boom,), (track,) = strokes(figure, stroke="#000011"), strokes(figure, stroke="#000022")

    def passes(line, point):
        return any(math.dist(a, point) + math.dist(point, b) < math.dist(a, b) + 0.02 for a, b in pairwise(line))

    assert all(passes(boom, mean([at[a], at[b]])) for a, b in shore)
    assert all(min(math.dist(point, each) for each in at.values()) > 0.49 * width for point in boom)
    assert all(passes(track, mean([at[a], at[b]])) for a, b in pairwise(lane))
    assert near(track[0], at["0103"]) and near(track[-1], at["0503"])
    parapets = strokes(figure, stroke="#000033")
    assert len(parapets) == 2 and near(mean([*parapets[0], *parapets[1]]), mean([at["0303"], at["0403"]]))


def test_branches_of_a_track_meet_and_a_ring_closes():
    lines = "  lane through 0103, 0203, 0303\n  lane through 0203, 0204\n  lane through 0501, 0601, 0602, 0502, 0501"
    (figure,) = drawn(grid("squares: 0101 to 0605, 4 neighbours", lines, '  lane: "#000022", track'))
    (at, _), lines = middles(figure), strokes(figure, stroke="#000022")
    assert sum(near(end, at["0203"]) for line in lines for end in (line[0], line[-1])) == 3
    assert len(lines) == 4 and near(mean(lines[-1]), mean([at["0501"], at["0602"]]))


def test_the_key_has_what_the_map_has_and_no_more():
    valley, ford = (each for name, each in figures(sample("valley").book).items() if name.startswith("map"))
    assert key_of(ford) == ["Clear", "Woods", "Depot", "Holder: red", "West bank"]
    assert set(key_of(valley)) - set(key_of(ford)) == {
        *("Town", "Lake", "Height (0 if not shown)", "Holder: blue", "River", "Road", "Bridge")
    }
    assert labels(valley).count("1") == 2 + 1 and "Corvel" in labels(valley)


def test_what_is_taken_away_from_a_default_is_shown():
    terrain = "  charted: yes or no = yes\n  rights: any of fishing, mooring = fishing\n  buoy: optional hex"
    lines = "  not charted: A1\n  not fishing, mooring: A2\n  buoy = A1: B2"
    (figure,) = drawn(f'ruleset "Bay"\nhexes: A1 to B2, even columns lower\n{terrain}\nmap "Bay":\n{lines}\n')
    assert sorted(key_of(figure)) == ["Buoy", "Mooring", "Not charted", "Not fishing"]


def in_grey(svg, centres, size=(18, 12)):
    """The picture about each centre, in black and white only."""
    png = typst.compile(
        {"main.typ": b'#set page(width: auto, height: auto, margin: 0pt)\n#image("a.svg")', "a.svg": svg},
        format="png",
        ppi=288,
        ignore_system_fonts=True,
    )
    page = Image.open(io.BytesIO(png)).convert("L").point(lambda level: 255 * (level > 165))
    corners = ((round(4 * (x - size[0] / 2)), round(4 * (y - size[1] / 2))) for x, y in centres)
    return [page.crop((x, y, x + 4 * size[0], y + 4 * size[1])) for x, y in corners]


def least_difference(pictures):
    return min(ImageChops.difference(*pair).histogram()[255] for pair in combinations(pictures, 2))


@pytest.mark.parametrize("has_legend", [False, True])
def test_no_two_things_differ_only_in_colour(has_legend):
    kinds = [f"sort {letter}" for letter in "bcdefghijklm"]
    lines = [f"line {letter}" for letter in "bcdefghijklm"]
    chosen = [*zip(kinds, styles.FOR_SPACES[1:], strict=False), *zip(lines, styles.SYMBOLS[11:], strict=False)]
    legend = "legend:\n" + "".join(f"  {name}: green, {symbol}\n" for name, symbol in chosen)
    marks = [
        f"  {kind}: {at:02}01\n  {line} along {at:02}02/{at:02}03\n"
        for at, (kind, line) in enumerate(zip(kinds, lines, strict=True), 1)
    ]
    (figure,) = drawn(
        f'ruleset "Bay"\nhexes: 0101 to 1203, even columns lower\n  ground: one of sea, {", ".join(kinds)} = sea\n'
        f'hexsides:\n  marks: any of {", ".join(lines)}\n{legend * has_legend}map "Bay":\n{"".join(marks)}'
    )
    at = lettered(figure)
    assert len(key_of(figure)) == 25
    assert least_difference(in_grey(figure.data, [(at[e][0] - 13, at[e][1] - 2.6) for e in key_of(figure)])) > 60


@pytest.mark.parametrize("sides", ["red, green", "white, yellow, black", "one, two, three, four, five, six"])
def test_sides_differ_in_colour_and_in_black_and_white(sides):
    liveries, canvas = Palette(compiled(f'ruleset "Bay"\nsides: {sides}\n').ruleset).liveries, Canvas(140)
    assert len({each.colour for each in liveries.values()}) == sides.count(",") + 1
    centres = [(12 + 20 * at, 10) for at in range(len(liveries))]
    for at, livery in zip(centres, liveries.values(), strict=True):
        counters.body(canvas, counters.square(at, 11), livery, "a")
    assert least_difference(in_grey(canvas.finished(20, cropped=False).svg.encode(), centres)) > 60


class Shouting(Voice):
    def name(self, english, kind="term"):
        return f"<{english}&>"

    def stock(self, key, english, /, **arguments):
        return ("!", *super().stock(key, english, **arguments))


def test_every_word_is_translated_and_stays_text():
    for name in ("valley", "realm", "well"):
        (figure,) = drawn(sample(name).source.text, Shouting())
        words = [each for each in labels(figure) if re.search("[a-z]{2}", each)]
        assert len(words) > 5 and all(re.search("<.*&>|^!", each) for each in words)


def areas(borders, extra=""):
    names = dict.fromkeys(name for pair in borders for name in pair)
    lines = "".join(f"  {a} borders {b}\n" for a, b in borders)
    return f'ruleset "Isles"\nareas: {", ".join(names)}\nmap "Isles":\n{lines}{extra}'


def test_areas_keep_their_positions_and_a_border_goes_round_an_area_in_its_way():
    where = "  Ash at (0, 0)\n  Bay at (10, 0)\n  Cape at (20, 0)\n  Dune at (10, 15)\n"
    (figure,) = drawn(areas([("Ash", "Bay"), ("Bay", "Cape"), ("Ash", "Cape"), ("Bay", "Dune")], where))
    discs = strokes(figure, fill=LAND)
    ash, bay, cape, dune = map(mean, discs)
    unit, radius = math.dist(ash, bay), math.dist(discs[0][0], ash)
    assert near(cape, (ash[0] + 2 * unit, ash[1])) and near(dune, (bay[0], bay[1] - 1.5 * unit))
    (border,) = (each for each in strokes(figure, fill="none") if near(each[0], ash) and near(each[-1], cape))
    assert min(math.dist(bay, mean(each)) for each in pairwise(border)) > 1.2 * radius


def test_areas_with_no_positions_are_laid_out_flat_and_apart():
    names = {(x, y): f"Isle {'bcdef'[x]}{'bcde'[y]}" for x in range(5) for y in range(4)}
    borders = [(names[a], names[b]) for a, b in combinations(names, 2) if math.dist(a, b) == 1]
    random.Random(1).shuffle(borders)
    at = placed(compiled(areas(borders)).ruleset.maps[0])

    def side(a, b, c):
        return (at[b][0] - at[a][0]) * (at[c][1] - at[a][1]) - (at[b][1] - at[a][1]) * (at[c][0] - at[a][0])

    assert min(math.dist(*pair) for pair in combinations(at.values(), 2)) > 1.5
    assert not any(
        side(a, b, c) * side(a, b, d) < 0 > side(c, d, a) * side(c, d, b) for (a, b), (c, d) in combinations(borders, 2)
    )


def test_areas_that_are_given_one_position_do_not_overlap():
    where = "  Ash at (0, 0)\n  Bay at (0, 0)\n  Cape at (9, 0)\n"
    at = placed(compiled(areas([("Ash", "Bay"), ("Bay", "Cape"), ("Cape", "Dune")], where)).ruleset.maps[0])
    assert min(math.dist(*pair) for pair in combinations(at.values(), 2)) > 1.2


def inches(figure, width=48):
    """Turns a point of the figure into one of the table."""
    (table,) = strokes(figure, fill=LAND)
    west, south, scale = min(table)[0], max(table)[1], (max(table)[0] - min(table)[0]) / width
    return lambda at: ((at[0] - west) / scale, (south - at[1]) / scale)


def test_a_table_is_to_scale_with_north_at_the_top():
    (figure,) = drawn(sample("well").source.text)
    on_table = inches(figure)
    outlines = [list(map(on_table, each)) for each in strokes(figure, **{"stroke-width": "0.8"})]
    copse, ruin = sorted(outlines, key=len, reverse=True)
    assert [math.dist(each, (12, 20)) for each in copse] == pytest.approx([2.5] * len(copse), abs=0.01)
    assert {(round(x, 1), round(y, 1)) for x, y in ruin} == {(30, 14), (36, 14), (36, 20), (33, 17), (30, 20)}
    assert key_of(figure) == ["Cover", "Rough", "Red ground", "Squares of 6″"]
    assert near(on_table((lettered(figure)["48"][0], 0))[:1], (48,))


def test_a_base_is_drawn_where_it_starts_and_where_it_ends():
    played = 'example "Drive":\n  given car: chariot with side = red, position = (20", 10"), facing = 90°\n'
    book = compiled(sample("well").source.text + played + '  do move(car, (20", 15"))\n').book
    figure = figures(book)["path-2"]
    on_table, half = inches(figure), (25 / 25.4, 50 / 25.4)
    (start,) = (
        points(e.get("d"))
        for e in shapes(figure, "path")[:-3]
        if e.get("fill") == styles.COLOURS["red"]
        and len(set(points(e.get("d")))) == 4
        and math.dist(*points(e.get("d"))[:2]) > 12
    )
    (end,) = strokes(figure, **{"stroke-dasharray": "1.6 1"})
    for corners, (x, y), (across, up) in ((start, (20, 10), half[::-1]), (end, (20, 15), half)):
        assert all(near((abs(a - x), abs(b - y)), (across, up), 0.01) for a, b in map(on_table, corners))


def steps(figure):
    """The spaces between which each arrow runs, and whether it is solid, dashed or barred."""
    at, found = {label: place for label, place in lettered(figure).items() if re.fullmatch(r"\d{4}", label)}, []
    width = min(math.dist(*pair) for pair in combinations(at.values(), 2))
    centres = {label: (x, y + 0.24 * width) for label, (x, y) in at.items()}
    for line in shapes(figure, "polyline"):
        start, end = (complex(*each) for each in points(line.get("points")))
        ahead = start + (end - start) / abs(end - start) * 0.9 * width
        ends = [min(centres, key=lambda label, to=to: abs(complex(*centres[label]) - to)) for to in (start, ahead)]
        if shaft := next((each for each in found if abs((start + end) / 2 - each[-1]) < 0.1), None):
            shaft[2] = "barred"
        else:
            found.append([*ends, "solid" if line.get("stroke-dasharray") == "none" else "dashed", end])
    return [" ".join(each[:3]) for each in found]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("path-1", ["0405 0505 solid", "0505 0605 solid", "0605 0604 solid"]),
        ("path-2", ["0705 0805 solid", "0805 0905 solid", "0905 1005 barred", "1005 1105 dashed"]),
        ("path-3", ["0807 0907 dashed", "0907 0908 barred", "0908 1008 dashed"]),
        ("path-4", ["0707 0807 dashed", "0807 0908 barred"]),
    ],
)
def test_each_step_of_a_route_is_drawn_as_taken_stopped_or_refused(name, wanted):
    assert steps(figures(sample("coast").book)[name]) == wanted


def test_a_piece_that_is_put_at_the_end_of_a_route_goes_by_that_route():
    assert "One – C4 → C5 → D6 → D7" in labels(figures(sample("checkers").book)["path-1"])


def test_a_counter_has_the_colour_of_its_armys_side_and_points_the_way_it_faces():
    figure = figures(sample("coast").book)["path-1"]
    root = list(ElementTree.fromstring(figure.data))
    bodies = {}
    for index, each in enumerate(root):
        if each.tag.endswith("text"):
            body = next((e for e in root[index::-1] if e.get("stroke-linejoin")), None)
            bodies.setdefault(each.text, body)
    fills = {name: bodies[name].get("fill") for name in ("a", "b", "c", "d", "Crown", "League", "Rebels")}
    assert [fills[each] for each in "abcd"] == [fills[each] for each in ("Crown", "League", "League", "Rebels")]
    assert len(set(fills.values())) == 3
    wedges = [points(e.get("d")) for e in root if (e.get("fill"), e.get("stroke")) == ("#1d1b18", "#ffffff")]
    tips = ((wedge[0], mean(points(bodies[name].get("d")))) for name, wedge in zip("abcd", wedges, strict=True))
    assert [round(math.degrees(math.atan2(x - a, b - y))) % 360 for (x, y), (a, b) in tips] == [90, 270, 210, 30]


def test_an_example_has_its_own_map_and_terrain_and_only_the_part_that_matters():
    found = figures(sample("valley").book)
    assert "Mined" in key_of(found["path-3"]) and "Mined" not in key_of(found["path-2"])
    assert "0806" not in labels(found["path-3"])
    assert "River" not in key_of(found["path-4"]) and "Guards – 0404" in labels(found["path-4"])


def test_an_example_that_follows_another_starts_from_the_terrain_and_places_that_it_left():
    first = 'example "Dig":\n  given ship: ship with berth = B2\n  do dredge(ship, C2)\n'
    rules = "action dredge (ship: ship, goal: hex):\n  ship's berth dredged\n  ship's berth = goal\n"
    board = 'hexes: A1 to D4, even columns lower\n  dredged: yes or no\nmap "Bay":\n  covers A1 to D4\n'
    second = 'example "On" from "Dig":\n  do dredge(ship, C3)\n'
    found = figures(compiled(f'ruleset "Bay"\n{board}kind ship:\n  berth: hex\n{rules}{first}{second}').book)
    assert [key_of(found[each]) for each in ("path-1", "path-2")] == [["Ship – B2 → C2"], ["Ship – C2 → C3", "Dredged"]]


def large(size):
    stripes = "".join(f"  reef: column {column}\n" for column in range(2, size, 3))
    return f'ruleset "Sea"\nhexes: 0101 to {size}{size}, even columns lower\n  reef: yes or no\nmap "Sea":\n{stripes}'


def test_a_large_map_takes_bytes_in_proportion_and_its_parts_can_be_read():
    (small,), (whole, *parts) = drawn(large(33)), drawn(large(99))
    assert len(whole.data) < 1.1 * 9 * len(small.data) and sum(len(each.data) for each in parts) < 1.3 * len(whole.data)
    named = [{each for each in labels(part) if each.isdecimal()} for part in parts]
    assert len(parts) == 4 and set.union(*named) == {f"{each:02}" for each in range(1, 100)}
    assert lettered(parts[0])["20"][0] - lettered(parts[0])["10"][0] >= 10 * HEX * 10  # each is 10 points wide or more


def test_a_map_can_be_drawn_at_any_scale_with_no_page():
    ruleset = sample("valley").ruleset
    (map, _), canvas = ruleset.maps, Canvas(2000)
    own = plan(ruleset.board, map)
    view = BoardView(writer(ruleset).scope, Palette(ruleset), map, own, ground(map), View(own.box, 72))
    view.write(canvas)
    at = {
        text: (float(x), float(y))
        for x, y, text in re.findall(r'<text x="(.*?)" y="(.*?)".*?>(.*?)<', "".join(canvas.elements))
    }
    assert math.dist(at["0101"], at["0102"]) == pytest.approx(72, abs=0.01)


def printed(text):
    """The words of each page of the book, by their text, and all of them as one string."""
    with pdfplumber.open(io.BytesIO(typeset.write(compiled(text).book).data)) as pdf:
        pages = [page.extract_words(use_text_flow=True) for page in pdf.pages]
    return [({each["text"]: each for each in page}, " ".join(each["text"] for each in page)) for page in pages]


@pytest.mark.parametrize(("rows", "has_own_page"), [("08", False), ("18", True)])
def test_a_wide_map_goes_across_a_page_which_its_rule_names_if_it_is_another(rows, has_own_page):
    sea = f'ruleset "Sea"\nhexes: 0101 to 18{rows}, even columns lower\nmap "Sea":\n  leaves out 0102\n'
    pages = printed(sea + 'chapter "Tolls"\nvalue toll = 7731\n')
    (at,) = (at for at, (words, _) in enumerate(pages) if "1701" in words)
    _, text = pages[at - has_own_page]
    assert pages[at][0]["1701"]["x0"] - pages[at][0]["0301"]["x0"] > 340
    assert re.findall(r"The map is on page (\d+)", text) == [str(at + 1)] * has_own_page
    assert re.search("7,?731", text)  # the next rule does not wait for the map


def test_maps_that_have_a_page_each_follow_one_another_under_their_own_chapter():
    maps = "".join(f'map "{each}":\n  leaves out 0102\n' for each in ("Sea", "Bay", "Sound"))
    tolls = "".join(f"value toll {a}{b} = 7\n" for a in "bcdfgjklm" for b in "bcdfgjklmnpq")
    pages = printed(
        f'ruleset "Sea"\nhexes: 0101 to 1818, even columns lower\nchapter "Charts"\n{maps}chapter "Tolls"\n{tolls}'
    )
    found = [at for at, (words, _) in enumerate(pages) if "1701" in words]
    assert found == [3, 4, 5] and len(pages) > 6
    assert all("Charts" in pages[at][1] and "Tolls" not in pages[at][1] for at in found)


def test_a_refused_approach_is_barred_short_of_its_target_and_named_scenery_is_in_view():
    given = '  given axeman: model with side = red, position = (10", 5")\n'
    given += '  given archer: model with side = blue, position = (10", 15")\n'
    played = "  do charge(axeman, archer)\n  expect refused by charge range\n  expect not (archer overlaps ruin)\n"
    figure = figures(compiled(f'{sample("well").source.text}example "Far":\n{given}{played}').book)["path-2"]
    shaft, bar = (list(map(inches(figure), points(each.get("points")))) for each in shapes(figure, "polyline"))
    assert near(shaft[0], (10, 5)) and near(mean(bar), shaft[1]) and near(shaft[1], (10, 14.2), 0.3)
    assert "Ruin" in labels(figure)


def test_a_bystander_far_away_is_left_out():
    rules = "kind ship:\n  berth: hex\naction sail (ship: ship, goal: hex):\n  ship's berth = goal\n"
    given = "  given cutter: ship with berth = 0202\n  given hulk: ship with berth = {}\n  do sail(cutter, 0303)\n"
    played = "".join(f'example "{each}":\n{given.format(each)}' for each in ("0604", "2020"))
    found = figures(compiled(large(20) + rules + played).book)
    assert "Hulk – 0604" in key_of(found["path-1"]) and key_of(found["path-2"]) == ["Cutter – 0202 → 0303", "Reef"]


ROUND_TRIPS = """ruleset "Bay"
hexes: 0101 to 0304, even columns lower
kind ship:
  berth: hex
way sail (ship: ship, here: hex, next: hex):
  ship's berth = next
action cruise (ship: ship, route: route by sail within 4 hexes):
  follow route
action dash (ship: ship, route: route by sail within 4 hexes):
  ship's berth = route's end
example "Out":
  given cutter: ship with berth = 0101
"""


@pytest.mark.parametrize("action", ["cruise", "dash"])
@pytest.mark.parametrize("route", ["0102, 0103, 0102", "0201, 0101, 0102", "0102, 0101", "0102, 0101, 0102"])
def test_a_route_that_comes_back_to_a_space_has_just_its_own_steps(action, route):
    figure = figures(compiled(f"{ROUND_TRIPS}  do {action}(cutter, ({route}))\n").book)["path-1"]
    assert figure.alt.replace("\xa0", " ") == f"Cutter – 0101 → {route.replace(',', ' →')}"
    assert {each.get("stroke-dasharray") for each in shapes(figure, "polyline")} == {"none"}


def test_a_step_that_is_too_dear_the_second_time_is_barred_then():
    played = "  do cruise(cutter, (0102, 0101, 0102, 0101, 0102))\n  expect refused by cruise\n"
    made = compiled(ROUND_TRIPS + played)
    (course,) = scene(made.ruleset, Map("", made.ruleset.board.labels), made.runs["Out"]).courses
    assert [each.barred for each in course.legs] == [False, False, False, False, True]


@pytest.mark.parametrize("reach", [3, 7, 20])
def test_a_pointer_has_one_sharp_end(reach):
    canvas = Canvas(100)
    counters.pointer(canvas, (50, 50), reach, 60)
    tip, right, *_, left = points(canvas.elements[0])
    assert min(math.dist(tip, right), math.dist(tip, left)) > 1.5 * math.dist(left, right)


@pytest.mark.parametrize("board", GRIDS)
def test_a_name_and_a_sign_stay_in_their_space_and_clear_of_its_counters(board):
    given = "".join(f"  given {name}: ship with berth = 0202\n" for name in ("cutter", "hulk"))
    space = "hex" if board.startswith("hex") else "square"
    world = f'{board}\n  depth: 0..9 = 0\nkind ship:\n  berth: {space}\nmap "Bay":\n  depth = 7: 0202 named "Hook"\n'
    figure = figures(compiled(f'ruleset "Bay"\n{world}example "In":\n{given}  expect hulk is in Hook\n').book)["path-1"]
    at = lettered(figure)
    width = math.dist(at["0202"], at["0302"])
    assert at["0202"][1] < at["a"][1] < at["Hook"][1] - 0.25 * width < at["0202"][1] + 0.65 * width
    assert at["0202"][0] - 0.45 * width < at["7"][0] < at["a"][0] - 0.25 * width


POND = """ruleset "Pond"
table: 24" by 20"
kind shoal:
  outline: shape
kind ship:
  position: point
map "Pond":
  place bank: shoal with outline = {}
"""


def test_a_name_makes_way_for_a_refused_move_and_the_bar_is_drawn_over_words():
    rules = "action sail (ship: ship, goal: point):\n  ship's position = goal\nrule calm:\n  forbid sail\n"
    played = '  given cutter: ship with position = (8", 7")\n  do sail(cutter, (8", 12"))\n  expect refused by calm\n'
    world = POND.format('circle((8", 12"), 3")')
    figure = figures(compiled(f'{world}{rules}example "In":\n{played}').book)["path-1"]
    _, bar = shapes(figure, "polyline")
    (x, y), (across, baseline) = mean(points(bar.get("points"))), lettered(figure)["Bank"]
    assert abs(across - x) < 1 and 4 < y - baseline < 15
    assert figure.data.index(b">Bank<") < figure.data.rindex(b"<polyline")


@pytest.mark.parametrize(
    ("shape", "corners"),
    [
        ('line((2", 8"), (9", 8"))', {(2, 8), (9, 8)}),
        ('rectangle((2", 3"), (9", 8"))', {(2, 3), (9, 3), (9, 8), (2, 8)}),
    ],
)
@pytest.mark.parametrize("style", ["thick", "dashed"])
def test_a_style_of_line_draws_the_outline_of_scenery(shape, corners, style):
    (figure,) = drawn(f'{POND.format(shape)}legend:\n  shoal: "#000011", {style}\n')
    (line,) = strokes(figure, stroke="#000011")
    assert {tuple(round(each) for each in inches(figure, 24)(at)) for at in line} == corners
    on_map, in_key = (each for each in shapes(figure, "path") if each.get("stroke") == "#000011")
    assert float(on_map.get("stroke-width")) > 2 and not shapes(figure, "pattern")
    assert bool(on_map.get("stroke-dasharray")) == bool(in_key.get("stroke-dasharray")) == (style == "dashed")


@pytest.mark.parametrize("extent", ["base: base = 25 mm", "hull: shape"])
def test_rings_are_drawn_for_pieces_that_have_an_extent(extent):
    def rings(line):
        text = f"""
        ruleset "Pond"
        table: 24" by 20"
        kind ship:
          position: point
          {line}
        action fire (ship: ship, aim: point):
          for each ship called victim within 3" of aim -> remove victim
        rule range:
          forbid fire unless aim is within 12" of ship
        rule coast:
          forbid fire if ship is within 5" of north edge
        """
        return [each.alt.replace("\xa0", " ") for each in figures(compiled(text).book).values()]

    assert rings(extent) == rings("sunk: yes or no") == ["12″: Range (1.3); 3″: Fire (1.3)"]


def test_a_new_heading_of_a_table_is_white_on_a_dark_ground():
    old = 'ruleset "Bay"\nvalue toll (crew: 1..2) = 3\n'
    new = compiled('ruleset "Bay"\ntable toll by crew\n  | 1 | 3 |\n  | 2 | 4 |\n')
    with pdfplumber.open(io.BytesIO(typeset.write(new.marked(compiled(old).ruleset)).data)) as pdf:
        ((page, word),) = ((p, w) for p in pdf.pages for w in p.extract_words() if w["text"] == "Crew")
        cell = page.crop((word["x0"], word["top"], word["x1"], word["bottom"]))
        levels = cell.to_image(resolution=200).original.convert("L").histogram()
    assert sum(levels[:128]) > sum(levels[128:]) and sum(levels[240:])


def test_a_sliver_on_a_larger_shape_goes_without_its_name():
    slivers = {"gate": 'rectangle((7", 8.8"), (9", 9.1"))', "plank": 'rectangle((17", 3"), (19", 3.3"))'}
    world = POND.format('circle((8", 12"), 3")') + "".join(
        f"  place {k}: shoal with outline = {v}\n" for k, v in slivers.items()
    )
    (figure,) = figures(compiled(world).book).values()
    assert {"Bank", "Gate", "Plank"} & lettered(figure).keys() == {"Bank", "Plank"}


FLEET = """ruleset "Bay"
hexes: 0101 to 0912, even columns lower
hexsides:
  marks: any of lane, gate
legend:
  lane: "#000022", track
  gate: "#000033", span
kind ship:
  berth: hex
  flagged: yes or no
action sail (ship: ship, goal: hex):
  ship's berth = goal
action dress (ship: ship):
  ship flagged
action hail (ship: ship, other: ship)
value near (ship: ship, other: ship) = other is within 2 hexes of ship
rule earshot:
  forbid hail unless near(ship, other)
map "Bay":
  lane through 0202, 0203
  gate along 0202/0203
example "Out":
  given cutter: ship with berth = 0202
  given hulk: ship with berth = 0207
"""
TOO_FAR = "  do hail(cutter, hulk)\n  expect refused by earshot\n"


def test_a_piece_that_is_later_supposed_elsewhere_is_drawn_where_it_starts():
    figure = figures(compiled(f"{FLEET}{TOO_FAR}  given cutter's berth = 0206\n  do hail(cutter, hulk)\n").book)[
        "path-1"
    ]
    at, (ghost,) = lettered(figure), strokes(figure, **{"stroke-dasharray": "1.6 1"})
    assert key_of(figure)[0] == "Cutter – 0202, then 0206"
    assert at["0202"][1] < at["a"][1] < at["0203"][1] and at["0206"][1] < mean(ghost)[1] < at["0207"][1]


def test_a_piece_that_moves_from_where_it_is_supposed_is_drawn_there():
    figure = figures(compiled(f"{FLEET}{TOO_FAR}  given cutter's berth = 0205\n  do sail(cutter, 0206)\n").book)[
        "path-1"
    ]
    assert key_of(figure)[0] == "Cutter – 0205 → 0206"


@pytest.mark.parametrize(
    ("played", "is_drawn"),
    [("  do dress(cutter)\n  expect cutter is flagged\n", False), (TOO_FAR, True)],
)
def test_an_example_is_drawn_only_if_places_matter_to_it(played, is_drawn):
    assert ("path-1" in figures(compiled(FLEET + played).book)) == is_drawn


def test_a_tall_view_keeps_labels_that_can_be_read():
    figure = figures(compiled(FLEET.replace("0207", "0208") + TOO_FAR).book)["path-1"]
    assert {float(each.get("font-size")) > 6 for each in shapes(figure, "text") if each.text == "0205"} == {True}


def test_an_arrow_runs_beside_a_track_and_under_a_span():
    figure = figures(compiled(f"{FLEET}  do sail(cutter, 0203)\n").book)["path-1"]
    (shaft,), (track,) = shapes(figure, "polyline"), strokes(figure, stroke="#000022")
    assert all(abs(x - track[0][0]) > 4 for x, _ in points(shaft.get("points")))
    assert figure.data.index(b"<polyline") < figure.data.index(b"#000033")


def test_an_arrow_between_areas_keeps_off_their_border_and_their_middles():
    rules = "kind ship:\n  berth: area\naction sail (ship: ship, goal: area):\n  ship's berth = goal\n"
    played = 'example "Out":\n  given cutter: ship with berth = Ash\n  do sail(cutter, Bay)\n'
    world = areas([("Ash", "Bay")], "  Ash at (0, 0)\n  Bay at (10, 0)\n")
    figure = figures(compiled(world + rules + played).book)["path-1"]
    (_, bay), (head,) = strokes(figure, fill=LAND), shapes(figure, "polygon")
    tip, radius = points(head.get("points"))[0], math.dist(bay[0], mean(bay))
    assert abs(tip[1] - mean(bay)[1]) > radius / 2 and 0.8 * radius < math.dist(tip, mean(bay)) < radius


SAILING = POND.format('circle((20", 16"), 2")') + "action sail (ship: ship, goal: point):\n  ship's position = goal\n"


def test_an_arrow_stops_short_of_a_counter_near_its_end():
    given = '  given cutter: ship with position = (2", 5")\n  given hulk: ship with position = (9.9", 5")\n'
    figure = figures(compiled(f'{SAILING}example "In":\n{given}  do sail(cutter, (10", 5"))\n').book)["path-1"]
    (head,) = shapes(figure, "polygon")
    assert 5 < lettered(figure)["b"][0] - points(head.get("points"))[0][0] < 10


def test_a_counter_in_the_corner_of_a_table_is_clear_of_the_numbers():
    played = '  given cutter: ship with position = (0", 0")\n  do sail(cutter, (2", 0"))\n'
    figure = figures(compiled(f'{SAILING}example "In":\n{played}').book)["path-1"]
    zeros = [(float(each.get("x")), float(each.get("y"))) for each in shapes(figure, "text") if each.text == "0"]
    assert min(math.dist(each, lettered(figure)["a"]) for each in zeros) > 14


def test_the_side_of_scenery_is_in_the_key_and_is_no_counter():
    world = POND.format('circle((8", 12"), 3"), side = red').replace(
        "kind shoal:", "sides: red, blue\nkind shoal:\n  side: side"
    )
    (figure,) = drawn(world)
    assert key_of(figure) == ["Shoal", "Bank: red", "Squares of 2″"]
    assert styles.COLOURS["red"] not in {each.get("fill") for each in shapes(figure, "path")}


def test_a_name_does_not_cover_a_narrow_shape():
    plank = '  place plank: shoal with outline = rectangle((5", 11.9"), (11", 12.1"))\n'
    (figure,) = drawn(POND.format('circle((8", 12"), 3")') + plank)
    assert abs(inches(figure, 24)(lettered(figure)["Bank"])[1] - 11.85) > 0.3


def test_an_examples_picture_comes_straight_after_its_title():
    (text,) = (text for _, text in printed(FLEET + TOO_FAR) if "Example: Out" in text)
    assert text.index("Example: Out") < text.index("The position at the start") < text.index("may not")
