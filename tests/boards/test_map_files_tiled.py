"""Tiled's maps. Pixels are worked out by hand: a hex is 40 across its corners and 36 across its sides."""

import base64
import gzip
import json
import struct
import zlib

import pytest

from tests.boards.map_files import faults, map_of

FLAT = 'orientation="hexagonal" tilewidth="40" tileheight="36" hexsidelength="20" staggeraxis="x" staggerindex="{}"'
POINTED = 'orientation="hexagonal" tilewidth="36" tileheight="40" hexsidelength="20" staggeraxis="y" staggerindex="{}"'
SQUARE = 'orientation="orthogonal" tilewidth="10" tileheight="10"'
SQUARES = "squares: A3 to D1, 8 neighbours"
TILESET = """<tileset {} name="land" tilewidth="40" tileheight="36">
<image source="../../nowhere.png"/><tile id="0" type="woods"/><tile id="1" class="Town"><properties>
<property name="height" type="int" value="2"/><property name="tint" type="color" value=""/></properties></tile>
<tile id="2"><properties><property name="hill" type="bool" value="true"/></properties></tile></tileset>"""
EMBEDDED = TILESET.format('firstgid="1"')
TILES = [1 | 1 << 31, 0, 0, 2 | 1 << 30, 0, 3 | 1 << 29, 0, 0, 0, 0, 1 | 1 << 28, 1 | 15 << 28]
WOODS = {"ground": "woods"}
TERRAIN = {"0101": WOODS, "0401": {"ground": "town", "height": 2}, "0202": {"cover": ("hill",)}}
TERRAIN |= {"0303": WOODS, "0403": WOODS}
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}
ODD = FLAT.format("odd")


def tmx(body, head=ODD, tileset=EMBEDDED, size='width="4" height="3"'):
    return {"m.tmx": f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head} {size}>{tileset}{body}</map>'}


def packed(tiles, compression):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(tiles)}I", *tiles))).decode()


def layer(tiles=TILES, compression=None, more='name="Ground"'):
    data = f'encoding="csv">{",".join(map(str, tiles))}'
    if compression is not None:
        data = f'encoding="base64" compression="{compression}">\n  {packed(tiles, compression)}\n'
    return f'<layer {more} width="4" height="3"><data {data}</data></layer>'


def drawn(*objects, more=""):
    return f'<objectgroup name="Things" {more}>{"".join(objects)}</objectgroup>'


def line(type, points, more='x="0" y="0"'):
    return f'<object id="7" type="{type}" {more}><polyline points="{points}"/></object>'


def edges(files, **options):
    return {site: own["features"] for site, own in map_of(files, **options).terrain.items()}


@pytest.mark.parametrize("compression", [None, *PACKERS])
def test_tiles_are_the_same_however_they_are_flipped_or_packed(compression):
    assert map_of(tmx(layer(TILES, compression) + '<imagelayer name="Scan"/>')).terrain == TERRAIN


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_json_with_a_tileset_in_xml_and_a_template(compression):
    common = {"opacity": 1, "visible": True}
    tiles = {"type": "tilelayer", "name": "Ground", "width": 4, "height": 3, "data": TILES, **common}
    if compression:
        tiles |= {"encoding": "base64", "compression": compression, "data": packed(TILES, compression)}
    placed = {"id": 1, "template": "mine.tj", "x": 50, "y": 36, "name": "Dun"}
    things = {"type": "objectgroup", "name": "Things", "draworder": "index", "objects": [placed], **common}
    head = {"orientation": "hexagonal", "tilewidth": 40, "tileheight": 36, "hexsidelength": 20, "staggeraxis": "x"}
    head |= {"staggerindex": "odd", "width": 4, "height": 3, "tilesets": [{"firstgid": 1, "source": "../land.tsx"}]}
    model = {"name": "", "type": "mined", "point": True, "width": 0, "height": 0, "rotation": 0, "visible": True}
    files = {
        "maps/m.tmj": json.dumps(
            head | {"layers": [{"type": "group", "name": "All", "layers": [tiles, things], **common}]}
        ),
        "land.tsx": TILESET.format(""),
        "maps/mine.tj": json.dumps({"type": "template", "object": model}),
    }
    map = map_of(files)
    assert map.terrain == TERRAIN | {"0201": {"mined": True}} and map.landmark("Dun").value == "0201"


def test_higher_layers_and_second_tilesets():
    second = '<tileset firstgid="5" source="more.tsx"/>'
    over = layer([6] + [0] * 10 + [8], more='name="Over" visible="0"') + layer([4] * 12, more='name="Art"')
    files = tmx(layer() + over, tileset=second + EMBEDDED) | {"more.tsx": TILESET.format("").replace("land", "sea")}
    map = map_of(files, '"Art" means nothing', '"sea 3" means off map')
    assert map.terrain["0101"] == {"ground": "town", "height": 2} and "0403" not in map.spaces


def test_an_infinite_map():
    def chunked(x, tiles):
        chunk = f'<chunk x="{x}" y="2" width="2" height="2">{tiles}</chunk>'
        empty = '<layer name="Empty" width="9" height="9"><data encoding="csv"/></layer>'
        body = f'<layer name="Ground" width="9" height="9"><data encoding="csv">{chunk}</data></layer>{empty}'
        return tmx(body, size='width="9" height="9" infinite="1"')

    assert map_of(chunked(2, "0,1,0,0")).terrain == {"0403": WOODS}
    assert 'layer "Ground", tile -1, 2: It lies off the map.' in faults(chunked(-2, "0,1,0,0"))[0]


@pytest.mark.parametrize(
    ("shape", "index", "shift", "road", "river", "expected"),
    [
        # The road joins the first space to the next in line. The river runs along the first's lower right side.
        (FLAT, "odd", "even columns lower", "20,18 50,36", "30,36 10,36", ("0101/0201", "0101/0102")),
        (FLAT, "even", "odd columns lower", "20,36 50,18", "40,36 30,54", ("0101/0201", "0101/0202")),
        (POINTED, "odd", "even rows right", "18,20 36,50", "36,10 36,30", ("0101/0102", "0101/0201")),
        (POINTED, "even", "odd rows right", "36,20 18,50", "36,40 54,30", ("0101/0102", "0101/0202")),
    ],
)
def test_each_stagger(shape, index, shift, road, river, expected):
    board, body = f"hexes: 0101 to 0403, {shift}", drawn(line("road", road), line("river", river))
    assert edges(tmx(body, shape.format(index)), board=board) == {expected[0]: ("road",), expected[1]: ("river",)}
    other = "odd" if index == "even" else "even"
    assert f"and {other}, but the board's are" in faults(tmx(body, shape.format(other)), board=board)[0]
    assert "Stagger Axis" in faults(tmx(body, (POINTED if shape == FLAT else FLAT).format(index)), board=board)[0]


def test_a_block_of_the_board_has_its_own_stagger():
    files = tmx(drawn(line("road", "20,36 50,18")), FLAT.format("even"), size='width="2" height="2"')
    assert map_of(files, "covers 0202 to 0303").terrain == {"0202/0302": {"features": ("road",)}}


def test_odd_sizes_are_rounded_as_tiled_rounds_them():
    head = FLAT.format("odd").replace('"40"', '"41"').replace('"36"', '"37"')
    point = f'<object id="1" name="Far" x="{98 * 30 + 20}" y="{98 * 36 + 18}"><point/></object>'
    files = tmx(drawn(point), head, size='width="99" height="99"')
    assert map_of(files, board="hexes: 0101 to 9999, even columns lower").landmark("Far").value == "9999"


def test_lines_that_are_long_turned_offset_or_drawn_by_hand():
    turned = line("road", "0,0 72,0", 'x="20" y="18" rotation="90"')
    assert list(edges(tmx(drawn(turned)))) == ["0101/0102", "0102/0103"]
    inner = drawn(turned, more='offsetx="10" offsety="18"')
    moved = f'<group name="G" offsetx="20" offsety="0">{inner}</group>'
    assert list(edges(tmx(moved))) == ["0201/0202", "0202/0203"]
    leaving = line("road", "-9,15 23,14 47,39 84,50 111,76")
    assert list(edges(tmx(drawn(leaving)))) == ["0101/0201", "0201/0302", "0302/0402"]
    river = line("river", "31,1 39,19 29,35 35,45 41,55")
    assert list(edges(tmx(drawn(river)))) == ["0101/0201", "0102/0201"]


def test_squares():
    files = tmx(drawn(line("road", "5,5 25,25"), line("river", "30,0 30,20 40,20")), SQUARE)
    assert edges(files, board=SQUARES) == {"A3/B2": ("road",), "B2/C1": ("road",)} | dict.fromkeys(
        ("C3/D3", "C2/D2", "D2/D1"), ("river",)
    )
    assert "way from A3 to B2 is not clear" in faults(files, board=SQUARES.replace("8", "4"))[0]


def test_outlines_are_regions_and_templates_fill_in_objects():
    box = '<object id="1" name="the bay" x="0" y="0" width="20" height="10"/>'
    triangle = '<object id="2" name="the bay" type="wall" x="40" y="30"><polygon points="0,0 -18,0 0,-18"/></object>'
    round = '<object id="3" name="pond" x="-5" y="-5" width="23" height="23"><ellipse/></object>'
    placed = '<object id="4" template="t.tx" x="5" y="25">'
    placed += '<properties><property name="height" value="3"/></properties></object>'
    template = '<template><object type="town"><properties><property name="height" value="1"/>'
    template += '<property name="depth" type="float" value="2"/></properties><point/></object></template>'
    map = map_of(tmx(drawn(box, triangle, round, placed), SQUARE) | {"t.tx": template}, board=SQUARES)
    assert map.landmark("the bay").value == ("A3", "B3", "D1")
    assert map.landmark("pond").value == ("A3", "A2", "B3")
    assert map.terrain == {"D1": {"cover": ("wall",)}, "A1": {"ground": "town", "height": 3, "depth": 2}}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (
            tmx(layer([0] * 6 + [4] + [0] * 5)),
            'layer "Ground", tile 2, 1 (0302): A hex cannot be `land 3`. Give tile 3',
        ),
        (tmx(layer(), tileset=EMBEDDED.replace("woods", "wods")), "The same goes for 2 others. Did you mean `woods`?"),
        (tmx(layer(TILES[1:])), "more or fewer tiles"),
        (tmx(layer(more='name="Ground" offsetx="30" offsety="0"')), "Its offset moves its tiles"),
        (tmx("", size='width="5" height="3"'), "It has 5 columns and 3 rows, but the map has 4 columns"),
        (tmx("", SQUARE), "It is orthogonal, but the board is hexagonal."),
        (tmx(drawn(line("road", "20,18 80,18"))), 'layer "Things", object 7: Its way from 0101 to 0301 is not clear.'),
        (tmx(drawn(line("river", "30,36 40,54 50,72"))), "is on an edge, but others are within spaces"),
        (tmx(drawn(line("river", "40,54 10,36"))), "cuts across a space near 0102"),
        (tmx(drawn(line("woods", "20,18 50,36"))), "`woods` is about a hex, not a hexside."),
        (tmx(drawn(line("", "20,18 50,36"))), "Give the object a class"),
        (tmx(drawn(line("road", "20,18 20,1e12"))), "more than 500,000 tiles"),
        (tmx(drawn(line("road", "20,18 nan,5"))), "damaged"),
        (tmx(drawn('<object id="1" name="Dun" x="20" y="36"><point/></object>')), "It lies on an edge"),
        (tmx(drawn('<object id="1" gid="1" x="20" y="36"/>')), "placed as an object"),
        (tmx("", tileset='<tileset firstgid="1" source="../land.tsx"/>'), "in `../land.tsx`: It is not under"),
        (tmx(drawn('<object id="1" template="/t.tx" x="1" y="1"/>')), "in `/t.tx`: It is not under"),
        (tmx("", tileset='<tileset firstgid="1" source="land.tsx"/>'), "there is no such file"),
        (tmx(layer([0] * 100_000, "zlib")), "does not unpack to the size"),
        (tmx(layer(TILES, "zlib").replace("zlib", "zstd")), "packed with `zstd`"),
        (tmx(layer().replace('"4"', '"400000"')), "more than 500,000 tiles"),
        ({"m.tmx": '<!DOCTYPE map [<!ENTITY a "b">]><map/>'}, "DOCTYPE"),
        ({"m.tmx": "<map>\n<layer"}, "line 2"),
        ({"m.json": "[1]"}, "not a map of Tiled's"),
    ],
)
def test_a_fault_is_reported_at_its_place(files, said):
    (fault,) = faults(files)
    assert said in fault
