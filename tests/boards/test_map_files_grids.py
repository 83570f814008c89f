"""A grid in CSV, XLSX or ODS gives the map that it shows, or a message that names the cell."""

from fractions import Fraction

import pytest

from tests.boards.map_files import attempt, faults, map_of, ods, ods_cell, xlsx, zipped

BARE = "woods,,,town\n,hill,,\n,,mined,height 2\n"
LABELLED = ",01,02,03,04\n01,woods,,,town\n02,,hill,,\n03,,,mined,height 2\n"
TERRAIN = {
    "0101": {"ground": "woods"},
    "0401": {"ground": "town"},
    "0202": {"cover": ("hill",)},
    "0303": {"mined": True},
    "0403": {"height": 2},
}
ROWS = [["", 1, 2, 3, 4], [1, "woods", "", "", "town"], [2, "", "hill"], [3, "", "", "mined", "height 2"]]

SAVED = {
    "bare": BARE,
    "labelled": LABELLED,
    "semicolons": LABELLED.replace(",", ";"),
    "tabs": BARE.replace(",", "\t"),
    "stated delimiter": "sep=:\n" + BARE.replace(",", ":"),
    "mark and Windows line ends": "\ufeff" + LABELLED.replace("\n", "\r\n"),
    "UTF-16": LABELLED.replace(",", "\t").encode("utf-16"),
    "capitals and padding": LABELLED.upper().replace(",", " ,\xa0"),
    "ragged": "woods,,,town\n,hill\n,,mined,height 2",
    "title": "The coast, draft\n\n" + LABELLED,
    "title over a bare grid": "The coast\n" + BARE + "\nDrawn in May\n",
    "margins": "\n,,,\n" + "".join(f",,{line},,\n" for line in BARE.splitlines()) + "\n\n",
    "floats": LABELLED.replace("01", "1.0").replace("02", "2").replace("height 2", "height 2.0"),
    "words in labels": "hex,Col 1,Col 2,Col 3,Col 4\n" + LABELLED.partition("\n")[2].replace("0", "Row "),
    "heading only": "1,2,3,4\n" + BARE,
    "row labels only": "1,woods,,,town\n2,,hill,,\n3,,,mined,height 2\n",
    "another order": "row,4,1,2,3\n3,height 2,,,mined\n1,town,woods,,\n2,,,hill,\n",
    "spare column": LABELLED.replace("04\n", "04,Notes\n").replace("town", "town,ask Ann"),
    "notes beside a bare grid": BARE.replace("town", "town,,ask Ann") + ",,,,,and Bo\n",
    "key beside and below": LABELLED.replace("town", "town,,woods") + "\nKey,woods,slow\n",
    "labels all round": ",1,2,3,4,\n1,woods,,,town,1\n2,,hill,,,2\n3,,,mined,height 2,3\n,1,2,3,4,\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_however_it_was_saved_it_is_the_same_map(text):
    assert map_of({"m.csv": text}).terrain == TERRAIN


@pytest.mark.parametrize("make", [xlsx, ods])
def test_a_workbook(make):
    name = f"m.{make.__name__}"
    assert map_of({name: make(Empty=[], Coast=[["The coast"], [""], *ROWS])}).terrain == TERRAIN
    two = {name: make(Notes=[["ask Ann"]], Coast=ROWS)}
    assert map_of(two, line=f'from "{name}" sheet "coast"').terrain == TERRAIN
    assert "the sheets `Notes` and `Coast`" in faults(two)[0]
    assert "Did you mean `Coast`?" in faults(two, line=f'from "{name}" sheet "Cost"')[0]
    (fault,) = faults({name: make(Coast=[[""], *(["", *row] for row in ROWS[:2]), ["", 2, "", "hil"]])})
    assert fault.startswith(f'`{name}`, sheet "Coast", cell D4 (0202): A hex cannot be `hil`. Did you mean `hill`?')
    depths = make(Coast=[ROWS[0], [1, 0.1 + 0.2, 2.0, -1e-05]])
    assert map_of({name: depths}, line=f'depth from "{name}"').terrain == {
        "0101": {"depth": Fraction(3, 10)},
        "0201": {"depth": 2},
        "0301": {"depth": Fraction(-1, 100_000)},
    }


def test_merged_cells_all_have_what_they_show():
    merged = '<sheetData><row><c t="str"><v>woods</v></c></row></sheetData>'
    merged += '<mergeCells><mergeCell ref="A1:D3"/></mergeCells>'
    spanned = ods_cell("woods", 'table:number-columns-spanned="4" table:number-rows-spanned="3"')
    for files in {"m.xlsx": xlsx(A=merged)}, {"m.ods": ods(A=f"<table:table-row>{spanned}</table:table-row>")}:
        assert list(map_of(files).terrain.values()) == [{"ground": "woods"}] * 12


def one_cell(text):
    return {"m.csv": '\t1\t2\n1\t"' + text.replace('"', '""') + '"\n'}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Woods + hill", {"ground": "woods", "cover": ("hill",)}),
        ("wall; hill & Salt  Marsh", {"ground": "salt marsh", "cover": ("hill", "wall")}),
        ("town,height 2", {"ground": "town", "height": 2}),
        ("town\nheight=-1", {"ground": "town", "height": -1}),
        ("height2, depth: 1,5", {"height": 2, "depth": Fraction(3, 2)}),
        ("height +2.00, depth 1.5E-02", {"height": 2, "depth": Fraction(3, 200)}),
        ("toll 2, holder Blue", {"toll": 2, "holder": "blue"}),
        ("toll = 3 MP, ground = salt marsh", {"toll": 3, "ground": "salt marsh"}),
        ("hill, wall, not hill, mined = TRUE", {"cover": ("wall",), "mined": True}),
    ],
)
def test_the_marks_in_a_cell(text, expected):
    assert map_of(one_cell(text)).terrain == {"0101": expected}


@pytest.mark.parametrize(
    "text",
    [
        'town "High Dun"',
        "town, named High Dun",
        "town + height 0 + named High Dun",
        "“High Dun” town",
        'named "High Dun"+town',
    ],
)
def test_a_cell_names_its_space_for_the_rules(text):
    map = map_of(one_cell(text), after="value is held = High Dun's holder is red")
    assert map.landmark("High Dun").value == "0101" and map.terrain == {"0101": {"ground": "town"}}


def test_synonyms_hold_for_every_file_and_lines_keep_their_order():
    files = {"m.csv": "W,.,.,~\n.,w,.,.\n1,.,.,t+hill\n", "h.csv": "row;1;2\n1;1;.\n2;;3\n"}
    lines = ['height from "h.csv"', '"W" means woods', '"w" means wall', '"." means nothing', '"~" means off map']
    map = map_of(files, *lines, '"1" means mined', '"T" means town, height = 1', "clear: 0403")
    assert map.terrain == {
        "0101": {"ground": "woods", "height": 1},
        "0202": {"cover": ("wall",), "height": 3},
        "0103": {"mined": True},
        "0403": {"cover": ("hill",), "height": 1},
    }
    assert len(map.spaces) == 11 and "0401" not in map.spaces


def test_a_bare_grid_can_be_the_block_that_the_map_covers():
    map = map_of({"m.csv": "woods,off map\n,town\n"}, "covers 0302 to 0403")
    assert map.spaces == ("0302", "0303", "0403")
    assert map.terrain == {"0302": {"ground": "woods"}, "0403": {"ground": "town"}}


def test_rows_that_are_numbered_upwards():
    board, expected = "squares: A2 to B1, 4 neighbours", {"A2": {"ground": "woods"}, "B1": {"ground": "town"}}
    assert map_of({"m.csv": "woods,\n,town"}, board=board).terrain == expected
    assert map_of({"m.csv": ",a,b\n1,,town\n2,woods,"}, board=board).terrain == expected


def test_numbers_that_look_like_labels_are_heights_where_nothing_else_fits():
    map = map_of({"m.csv": "0,1,2,3\n1,1,1,1\n2,2,2,2\n"}, line='height from "m.csv"')
    assert (map.terrain["0401"], map.terrain["0103"]) == ({"height": 3}, {"height": 2})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            ",,,\nwoods,,,town\n,hill,,\n",
            "cell A2: From here it has 4 columns and 2 rows, but the map has 4 columns and 3",
        ),
        (BARE + "woods\n", "4 columns and 4 rows"),
        ("woods\n" + BARE, "4 columns and 4 rows"),
        (BARE.replace("town", "town,hill"), "5 columns and 3 rows"),
        (LABELLED + "04,woods\n", "cell A5: The board has no row `04`. The rows run from 01 to 03."),
        (LABELLED.replace("04", "05"), "cell E1: The board has no column `05`."),
        (LABELLED.replace(",04", ",O4"), "cell E1: The board has no column `O4`."),
        (LABELLED.replace("town", ",town"), "cell F2: This column has no label."),
        (LABELLED.replace("\n02", "\n"), "cell A3: This row has no label."),
        (LABELLED.replace("\n03", "\n02"), "cell A4: There is a row 02 already."),
        (LABELLED.replace(",03", ",02"), "cell D1: There is a column 02 already."),
        (LABELLED.replace("02,,hill,,\n", ""), "cell A1: The grid lacks row 02."),
        (LABELLED.replace(",03", ",third"), "The grid lacks column 03."),
        ("id,row,1,2\n1,3,woods\n2,2,town\n", "Two columns could hold the labels"),
        (LABELLED.replace("hill", '"hill'), "line 3: This is not CSV"),
        (LABELLED.replace("hill", "woods + town"), "cell C3 (0202): This gives `ground` two values."),
        (LABELLED.replace("hill", "road"), "`road` is about a hexside, not a hex."),
        (LABELLED.replace("hill", "height 12"), "cell C3 (0202)"),
        (LABELLED.replace("hill", "height 1 2"), "`1 2` is not a value."),
        (LABELLED.replace("hill", '"depth 1,500"'), "cell C3: `1,500` could have thousands or decimals. Write `1500`"),
        (LABELLED.replace(",", ";").replace("hill", "depth 1.500"), "`1.500` could have thousands"),
        (LABELLED.replace("hill", "depth (1)"), "`(1)` is not a number."),
        (LABELLED.replace("hill", "X"), 'write `"X" means ...`'),
        (LABELLED.replace("hill", "named Dun").replace("town", "named Dun"), "(0202): `Dun` is already the name"),
        (LABELLED.replace("hill", "Forêt").encode("cp1252"), "m.csv:3: this is not UTF-8 text"),
        (",,\n", "It has no filled cell."),
    ],
)
def test_what_is_in_doubt_is_refused(text, said):
    (fault,) = faults({"m.csv": text})
    assert said in fault


def test_heights_that_may_be_labels_are_refused():
    (fault,) = faults({"m.csv": ",1,2,3\n1,1,1,1\n2,2,2,2\n"}, line='height from "m.csv"')
    assert "may or may not be labels" in fault


def test_many_faults_give_a_few_messages_and_a_count():
    found = faults({"m.csv": "q,q,q,r\ns,t,u,v\nw,x,x,woods\n"}, after="value is held = Dun's holder is red")
    assert len(found) == 6
    assert "cell A1 (0101): A hex cannot be `q`. The same goes for 2 others." in found[0]
    assert "has 4 more faults" in found[5]


def test_a_faulty_synonym_is_reported_once_at_its_line():
    _, (found,) = attempt({"m.csv": BARE.replace("woods", "W")}, '"W" means wods')
    assert (found.code, found.span.text) == ("unknown-attribute", "wods")


FAR = '<sheetData><row r="1"><c r="A1"><v>1</v></c></row><row r="9000"><c r="XFD9000"><v>1</v></c></row></sheetData>'
REPEATED = '<table:table-row table:number-rows-repeated="9000">{}</table:table-row>'
REFUSED = {
    "far.xlsx": (xlsx(A=FAR), "more than 500,000 cells"),
    "repeated.ods": (ods(A=REPEATED.format(ods_cell("a", 'table:number-columns-repeated="900"'))), "500,000 cells"),
    "long.ods": (ods(A=REPEATED.format(ods_cell("a" * 30_000))), "too many cells for one of them"),
    "packed.xlsx": (zipped({"a.xml": " " * 20_000_001}), "larger than 20 MB once unpacked"),
    "entities.ods": (zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "DOCTYPE"),
    "formula.xlsx": (xlsx(A='<sheetData><row><c r="B1"><f>1+1</f><v/></c></row></sheetData>'), "cell B1: The result"),
    "cut.xlsx": (xlsx(A=ROWS)[:-30], "damaged"),
    "other.xlsx": (zipped({"a.xml": "<a/>"}), "not a workbook"),
    "renamed.csv": (xlsx(A=ROWS), "It is a workbook"),
    "wide.csv": ("," * 500_001, "more than 500,000 cells"),
    "old.xls": (b"", "Save it as `.csv`"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_is_too_large_or_damaged(name):
    content, said = REFUSED[name]
    assert said in faults({name: content})[0]


def test_the_empty_rows_that_end_an_ods_file_do_not_count():
    row = f"<table:table-row>{ods_cell('woods', 'table:number-columns-repeated=' + repr('4'))}</table:table-row>"
    rest = REPEATED.format(ods_cell("", 'table:number-columns-repeated="1024"'))
    assert len(map_of({"m.ods": ods(A=row * 3 + rest)}).terrain) == 12
