"""A designer's slips about boards. Each gets one error, at the right words, with a hint that says what to write."""

from pathlib import Path

import pytest

from ruledsl.checker.assemble import assemble
from ruledsl.checker.ruleset import check
from ruledsl.diagnostics import Report, Source

GAMES = {path.stem: path.read_text(encoding="utf-8") for path in (Path(__file__).parent / "data").glob("*.rules")}
GAMES["plain"] = 'ruleset "No board"\nsides: red, blue\nkind unit:\n  side: side\n'

LAKE = "  lake: 0701"
COSTS = "  costs terrain cost(next's ground)"
ROUTE = "route: route by march within unit's allowance"
RIVER = "if hexside(here, next) is river"
SUPPLY = "some route by supply line from this to a hex that is depot and whose holder is side"
HEXES = "hexes: 0101 to 0806, even columns lower"
STYLE = "  woods: green, trees"
HOME = "model is inside red ground"
SIGHT = "line(firer, target) crosses scenery"

# By game: the words that are changed, or none for a new last line; what stands there then; and the error's code, its
# underlined text, and a part of its hint.
SLIPS = {
    "valley": [
        (HEXES, "hexes: 0101 to 0806", "syntax", "0806", "even columns lower"),
        (HEXES, "hexes: 8 by 6", "syntax", "by", "top left"),
        (HEXES, "hexes: 0101 to 0806, even columns higher", "syntax", "columns", "rows right"),
        (HEXES, "board: 0101 to 0806, even columns lower", "syntax", "board", "sort of board"),
        (HEXES, "hexes: 0806 to 0101, even columns lower", "bad-grid", "0806 to 0101", "top left"),
        (HEXES, "squares: 0101 to 0806, 6 neighbours", "bad-grid", "squares: 0101 to 0806, 6 neighbours", "4 neigh"),
        ("", "kind hex:\n  wet: yes or no", "duplicate-name", "hex", "under `hexes:`"),
        ("hexsides:", "borders:", "wrong-sort", "borders", "hexsides:"),
        ("hexsides:", "edges:", "syntax", "edges", "hexsides:"),
        ("hexsides:", "hexsides: river, road", "syntax", ":", "Indent"),
        ("  height: 0..3 = 0", "  height: 0..3", "no-default", "height: 0..3", "commonest"),
        ("", 'table: 48" by 36"', "duplicate-name", 'table: 48" by 36"', "Remove one"),
        ('map "The valley":', "map The valley:", "syntax", "valley", "double quotes"),
        ("span: hexside", "span: border", "unknown-name", "border", "`hexside`"),
        (LAKE, "  lake, woods: 0701", "bad-map", "woods", "any of"),
        (LAKE, "  lake: west bank", "off-map", "west bank", "region"),
        (LAKE, "  lakes: 0701", "unknown-attribute", "lakes", "`lake`"),
        (LAKE, "  lake 0701", "syntax", "0701", "colon"),
        (LAKE, "  0701: lake", "syntax", ":", "state first"),
        (LAKE, "  lake: 0901", "off-map", "0901", "0101 to 0806"),
        (LAKE, "  lake: 0701 0702", "syntax", "0702", "comma"),
        (LAKE, "  lake: 0701-0703", "syntax", "-", "`to`"),
        (LAKE, "  lake:\n    0701, 0702", "syntax", "lake", "same line"),
        (LAKE, "  height 2: 0701", "unknown-attribute", "height 2", "height = 2"),
        (LAKE, "  height: 0701", "bad-map", "height", "height = "),
        (LAKE, "  garrison = 1: 0701", "not-stored", "garrison", "worked out"),
        (LAKE, "  river: 0701, 0702", "wrong-sort", "river", "through"),
        (LAKE, "  river along 0701, 0702", "syntax", ",", "two spaces"),
        (LAKE, "  river along 0701/0703", "not-neighbours", "0701/0703", "next to"),
        (LAKE, "  road through 0701 to 0704", "syntax", "to", "every space"),
        (LAKE, "  road through: 0701, 0702", "syntax", ":", "Leave out"),
        (LAKE, "  lake: 0701 named Mere", "syntax", "Mere", "named"),
        (LAKE, '  lake: 0701 named "Corvel"', "duplicate-name", '"Corvel"', "region"),
        (LAKE, "  lake: columns 1-3", "syntax", "-", "two dots"),
        (LAKE, "  lake: row 9", "off-map", "9", "01 to 06"),
        (LAKE, "  lake: rows 1, 2", "off-map", "2", "Repeat"),
        (LAKE, '  region "the mere": 0701', "syntax", '"the mere"', "no quotes"),
        (LAKE, "  zone mere: 0701, 0702", "syntax", ",", "region"),
        (LAKE, "  0701 borders 0702", "syntax", "borders", "Only areas"),
        (LAKE, "  clear: everywhere", "off-map", "everywhere", "default"),
        (STYLE, "  woods: dark green", "unknown-name", "dark green", "colours"),
        (STYLE, "  woods: #00ff00", "syntax", "woods", "comment"),
        (STYLE, "  woods: green, wavy", "wrong-sort", "wavy", "trees"),
        (STYLE, "  woods, town: green", "syntax", ",", "of its own"),
        ("  river: blue, wavy", "  river: blue, trees", "wrong-sort", "trees", "wavy"),
        (
            "way march (unit: unit, here: hex, next: hex):",
            "way march (here: hex, next: hex, unit: unit):",
            "arguments",
            "way march (here: hex, next: hex, unit: unit)",
            "End its",
        ),
        (COSTS, "  costs 1 MP from unit's allowance", "syntax", "from", "within"),
        (COSTS, "  costs 2 MP if next is woods", "syntax", "if", "in a rule"),
        (COSTS, "  costs terrain cost(next)", "wrong-type", "next", "next's ground"),
        (COSTS, "  costs -1 MP", "out-of-range", "-1 MP", "free"),
        (COSTS, "  costs 1 MP\n  stop march if next is lake", "syntax", "if", "rule of its own"),
        (COSTS, "  costs 1 MP\n  once per turn for unit", "misplaced", "once per turn for unit", "under the action"),
        (ROUTE, "route: route", "unknown-name", "route", "its way"),
        (ROUTE, "route: route by march within 4 hexes", "unit-clash", "4 hexes", "way march"),
        (ROUTE, "route by march within 4 MP", "syntax", ")", "a name"),
        (ROUTE, "route: route by march to Corvel", "unknown-name", "march to Corvel", "route's end"),
        (ROUTE, "route: route by march within 4 MP from unit", "syntax", "from", "order"),
        ("  follow route", "  unit follows route", "unknown-attribute", "follows route", "follow route"),
        ("  follow route", "  unit's location = route", "wrong-type", "route", "route's end"),
        ("  follow route", "  follow route\n  stop march", "misplaced", "stop march", "when march"),
        ("count(route's end's garrison) >= 2", "route's length > 2", "unknown-attribute", "length", "cost"),
        ("  cost of march += 2 MP if", "  march costs 2 MP if", "syntax", "if", "cost of march"),
        (RIVER, "if next is river", "unknown-attribute", "river", "hexside(a, b)"),
        (RIVER, "if hexside is river", "wrong-sort", "hexside", "Say which"),
        (RIVER, "if here/next is river", "wrong-type", "here", "hexside(a, b)"),
        (RIVER, "if unit crosses river", "unknown-name", "unit crosses river", "needs a table"),
        (RIVER, "if unit is woods", "unknown-attribute", "woods", "location"),
        (RIVER, "if next is west bank", "wrong-type", "west bank", "is in"),
        (RIVER, "if next is 0806", "off-map", "0806", "named"),
        (RIVER, "if next is adjacent to here", "unknown-attribute", "adjacent to here", "neighbours(here)"),
        (SUPPLY, "some route from this to a hex that is depot", "syntax", "this", "its way"),
        (SUPPLY, "route by supply line from this to a hex that is depot", "syntax", "this", "some route"),
        (SUPPLY, "some route by supply line from this to depot", "wrong-type", "depot", "a hex that is"),
        (SUPPLY, "some route by supply line from this to a depot", "unknown-name", "depot", "a hex that is depot"),
        (SUPPLY, "some route by supply line from this to some hex that is depot", "syntax", "some", "to a hex"),
        ("hexes between(viewer, aim)", "hexes between viewer and aim", "syntax", "where", "between(viewer, aim)"),
        ("facing: side facing = 0°", "facing: facing = 0°", "unknown-name", "facing", "side facing"),
        ("facing: side facing = 0°", "facing: side facing = 30°", "out-of-range", "30°", "60°"),
        ("facing: side facing = 0°", "facing: side facing = north", "unknown-name", "north", "degrees"),
        ("hide mined of hex from", "hide mined of hexes from", "unknown-name", "hexes", "`hex`"),
        (
            "hide mined of hex from",
            "hide hex from",
            "wrong-sort",
            "hide hex from side that is not hex's holder",
            "secret",
        ),
        ("  target's location smoke", "  create hex", "wrong-sort", "hex", "from the start"),
        (
            "  do move(guards, 0704)",
            "  do move(guards, 0202, 0302)",
            "arguments",
            "move(guards, 0202, 0302)",
            "brackets",
        ),
        ("  do move(guards, 0704)", "  do move(guards, 0909)", "wrong-type", "0909", "label"),
        ('  given map "The ford"', '  given map "The fort"', "unknown-name", '"The fort"', "The ford"),
        ('  given map "The ford"', '  map "The ford"', "syntax", "map", "given map"),
        (
            '  given map "The ford"',
            '  given 0101\'s height = 1\n  given map "The ford"',
            "misplaced",
            'given map "The ford"',
            "first line",
        ),
        ("  given 0503's mined = yes", "  given 0503 is mined", "syntax", "0503", "attribute"),
        ("  given 0503's mined = yes", "  given 0402/0503's features = river", "syntax", "0402", "hexside("),
    ],
    "realm": [
        ("High Dun, Esk\n", "High Dun, Esk, Esk\n", "duplicate-name", "Esk", "another name"),
        ("Esk borders Corve,", "Esk borders Corve and", "off-map", "Corve and High Dun", "commas"),
        ("  sea along Esk/Corve", "  Esk at 2, 3", "syntax", "2", "brackets"),
        ("", "value seen (a: area, b: area) = count(areas between(a, b))", "no-grid", "areas between(a, b)", "route"),
    ],
    "well": [
        ('rectangle((0", 0"), (48", 9"))', "rectangle((0, 0), (48, 9))", "unit-clash", "48", "unit"),
        ('table: 48" by 36"', "table: 48 by 36", "bad-grid", "48", '48" by 36"'),
        ('table: 48" by 36"', 'table: 48" x 36"', "syntax", "x", "depth"),
        ('table: 48" by 36"', 'table 48" by 36"', "empty-block", 'table 48" by 36"', "colon"),
        ("base: base = 25 mm", "base: 25 mm", "syntax", "mm", "base = 25 mm"),
        ("base: base = 25 mm", "base: base = 25", "wrong-type", "25", "diameter"),
        ("base: base = 25 mm", "base: base = 40 mm by 20 mm", "syntax", "by", "(40 mm, 20 mm)"),
        ("  zone red ground:", "  region red ground:", "syntax", "(", "zone"),
        ("  zone red ground:", '  table 48" by 36"\n  zone red ground:', "syntax", '"', "size"),
        (
            SIGHT,
            "the line from firer to target crosses scenery",
            "unknown-name",
            "the line from firer to target",
            "line(firer, target)",
        ),
        (SIGHT, "line(firer, target) crosses some scenery that is cover", "syntax", "some", "first"),
        (HOME, "model is in red ground", "two-readings", "red ground", "is inside"),
        (HOME, "model touches north edge", "unknown-name", "model touches north edge", "in contact"),
        (HOME, "model does not overlap red ground", "syntax", "not", "not ("),
        (HOME, "model overlaps copse", "unknown-name", "copse", "only in examples"),
        ("", 'value pit = circle((4", 4"), -2")', "out-of-range", '-2"', "radius"),
    ],
    "plain": [
        (
            "",
            "action move (unit: unit, route: route by march within 4)",
            "unknown-name",
            "route by march within 4",
            "needs a way",
        ),
        ("", "rule zoc:\n  stop march if yes", "syntax", "if", "needs a way"),
        (
            "",
            "value near (a: unit, b: unit) = a is in contact with b",
            "unknown-attribute",
            "in contact with b",
            "needs a table",
        ),
    ],
}


def diagnostics(text):
    report = Report()
    if assembly := assemble(Source("game.rules", text), None, report):
        check(assembly, report)
    return report.diagnostics


@pytest.mark.parametrize(
    ("game", "old", "new", "code", "text", "hint"),
    [pytest.param(game, *slip, id=slip[1].strip()) for game, slips in SLIPS.items() for slip in slips],
)
def test_a_slip_gets_one_error(game, old, new, code, text, hint):
    assert old in GAMES[game]
    found = diagnostics(GAMES[game].replace(old, new, 1) if old else f"{GAMES[game]}{new}\n")
    assert [(each.code, each.span.text) for each in found] == [(code, text)]
    assert hint in found[0].hint


@pytest.mark.parametrize(
    "name",
    [
        *("way", "map", "legend", "stop", "follow", "inside", "crosses", "route by sea", "base", "shape", "border"),
        *("line", "gap", "north edge", "in contact", "areas", "hexsides", "map reading", "stop firing"),
    ],
)
def test_without_a_board_its_words_are_ordinary_names(name):
    uses = [
        "kind X:\n  sunk: yes or no\nX: reserve 2 hits; hit 3 -> sunk\nvalue any sunk = some X that is sunk",
        "kind ship:\n  X: yes or no\naction hit (ship: ship):\n  if ship is X -> ship not X",
        "kind ship\nevent X (ship: ship)\naction hit (ship: ship):\n  X(ship)",
        "value X = 3\nrule more:\n  X += 1\nvalue twice = X * 2",
        "action hit\nrule X:\n  forbid hit\nrule leave overrides X:\n  allow hit",
    ]
    assert [each.message for use in uses for each in diagnostics(f'ruleset "T"\n{use.replace("X", name)}\n')] == []


POND = (
    'ruleset "Pond"\nsides: red, blue\ntable: 24" by 20"\nkind reef:\n  outline: shape\nkind ship:\n  position: point\n'
)


@pytest.mark.parametrize(
    ("line", "text"), [("red: trees", "trees"), ("reef: span", "span"), ("ship: green", "ship"), ("sunk: red", "sunk")]
)
def test_a_legend_says_nothing_that_cannot_be_drawn(line, text):
    (error,) = diagnostics(f"{POND}  sunk: yes or no\nlegend:\n  {line}\n")
    assert (error.code, error.span.text) == ("wrong-sort", text)


@pytest.mark.parametrize(
    ("lines", "is_off"),
    [
        ('zone far: circle((30", 12"), 3")', True),
        ('zone far: circle((26", 12"), 3")', False),
        ('zone far: rectangle((0", 20"), (24", 26"))', True),
        ('zone far: line((0", 20"), (24", 20"))', False),
        ('place far: reef with outline = line((25", 8"), (33", 8"))', True),
        ('place far: ship with position = (5", 21")', True),
        ('place far: ship with position = (24", 20")', False),
        ('zone far: circle((30", 12"), 3")\n  size 36" by 24"', False),
        ('zone far: circle((20", 12"), 3")\n  size 12" by 12"', True),
        ('zone far: circle((30", 12"), 3")\n  zone far: circle((3", 12"), 3")', False),
    ],
)
def test_what_lies_wholly_off_the_table_gets_a_warning(lines, is_off):
    found = [(each.severity, each.code, each.span.text) for each in diagnostics(f'{POND}map "Pond":\n  {lines}\n')]
    assert found == [("warning", "off-table", "far")] * is_off
