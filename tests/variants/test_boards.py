"""Variants of a game with a board."""

import pytest

from ruledsl.checker.assemble import assemble
from ruledsl.checker.ruleset import check
from ruledsl.diagnostics import Report, Source
from ruledsl.model.boards import Areas, Terrain

HEXES = """\
ruleset "Straits"
chapter "The sea"
hexes: 0101 to 0404, even columns lower
  ground: one of sea, reef, isle = sea
  depth: 0..3 = 3
  shallow = depth < 2
  note "Drawn from an old chart."
map "Narrows":
  note "The first map."
  reef: 0202
  0101 named "Port"
  region bay: column 1
map "Open water"
table toll by hex:
  | 0101, 0102 | 1 |
  | otherwise  | 0 |
chapter "Ships"
kind ship:
  location: hex
way sailing (ship: ship, here: hex, next: hex)
way signal (here: hex, next: hex)
action sail (ship: ship, route: route by sailing within 2 hexes):
  ship's location = route's end
fact in sight (ship: ship, other: ship): yes or no
  says "{ship} sees {other}"
"""
AREAS = 'ruleset "Bays"\nareas: Ash, Elm\nborders:\n  limit: 0..3 = 1\nmap "Coast":\n  Ash borders Elm\n'
TABLE = 'ruleset "Pond"\ntable: 48" by 36"\nkind rock:\n  position: point\nmap "Still"\n'
BARE = (
    'ruleset "Bare"\nhexes: A1 to D8, even columns lower\ntable toll by hex:\n  | A1, D6 | 1 |\n  | otherwise | 0 |\n'
)

NARROWS = 'extend map "Narrows":\n  '
CURRENTS = "extend hexsides:\n  current: yes or no\n"


def attempt(base=HEXES, **variants):
    """Each variant is its changes, or its bases' names and then its changes. The last is checked."""
    files = {"base.rules": base}
    for name, written in variants.items():
        *bases, text = ("base", written) if isinstance(written, str) else written
        paths = ", ".join(f'"{each}.rules"' for each in bases)
        files[f"{name}.rules"] = f'variant "{name}" of {paths}\n{text}\n'
    report = Report()
    assembly = assemble(Source(*list(files.items())[-1]), lambda path: Source(path, files[path]), report)
    return assembly and check(assembly, report), report.diagnostics


def checked(base=HEXES, **variants):
    ruleset, found = attempt(base, **variants)
    assert not found, [(each.message, each.span.text) for each in found]
    return ruleset


@pytest.mark.parametrize(
    ("base", "one", "two", "verdict", "words"),
    [
        (HEXES, "reef: 0301 to 0303", "isle: row 2", "sea: 0302", "the ground of `0302`"),
        (HEXES, "sea: column 3", "ground = isle: 0302", "isle: 0302", "the ground of `0302`"),
        (HEXES, "depth = 1: bay", "depth = 2: Port", "depth = 2: 0101", "the depth of `0101`"),
        (HEXES, "region bay: row 1", "region bay: row 2", "region bay: row 2", "the place of `bay`"),
        (HEXES, "region bay: 0101", "isle: bay", "isle: column 1", "the ground of `0102`, `0103` and `0104`"),
        (HEXES, "leaves out 0404", "covers 0101 to 0404", "covers 0404", "whether the map has"),
        (AREAS, "limit = 2 along Ash/Elm", "limit = 3 through Elm, Ash", "limit = 0 along Ash/Elm", "`Ash/Elm`"),
        (AREAS, "Ash at (1, 1)", "Ash at (2, 1)", "Ash at (2, 1)", "where to draw `Ash`"),
        (TABLE, 'size 9" by 9"', 'size 8" by 8"', 'size 8" by 8"', "the size of `Still`"),
        (TABLE, *(f'place tor: rock with position = ({n}", 1")' for n in (1, 2, 3)), "the piece `tor`"),
    ],
    ids=lambda each: each[:24],
)
def test_two_changes_of_one_place_clash_until_that_is_settled(base, one, two, verdict, words):
    title = {HEXES: "Narrows", AREAS: "Coast", TABLE: "Still"}[base]
    one, two, verdict = (f'extend map "{title}":\n  {line}\n  note "Ours."' for line in (one, two, verdict))
    settled = []
    for first, second in (("one", "two"), ("two", "one")):
        _, (error,) = attempt(base, one=one, two=two, both=(first, second, ""))
        assert (error.code, error.span.text) == ("variant-clash", f'extend map "{title}"')
        assert (error.related[0].span.source.path, error.span.source.path) == (f"{first}.rules", f"{second}.rules")
        assert words in error.message
        both = (first, second, verdict.removesuffix('\n  note "Ours."'))
        settled.append(checked(base, one=one, two=two, both=both).maps[0])
    assert settled[0] == settled[1]


def test_changes_of_other_places_or_attributes_combine():
    one = f"{CURRENTS}{NARROWS}reef: 0301, 0302\n  current along 0101/0102"
    two = f"extend hexsides:\n  boom: yes or no\n{NARROWS}reef: 0302\n  depth = 1: 0301\n  boom along 0101/0102"
    assert checked(one=one, two=two, both=("one", "two", "")).maps[0].terrain == {
        "0202": {"ground": "reef"},
        "0301": {"ground": "reef", "depth": 1},
        "0302": {"ground": "reef"},
        "0101/0102": {"current": True, "boom": True},
    }


def test_a_clash_names_the_two_variants_that_differ():
    lines = {"one": "isle: 0301", "two": "isle: 0404", "three": "reef: 0301"}
    _, (error,) = attempt(**{name: NARROWS + line for name, line in lines.items()}, all=(*lines, ""))
    assert error.message == '"one" and "three" differ on the ground of `0301`.'


def test_a_change_that_a_later_variant_takes_back_clashes_with_nothing():
    stack = {"one": f"{NARROWS}isle: 0301", "more": ("one", f"{NARROWS}reef: 0301"), "two": f"{NARROWS}reef: 0301"}
    assert checked(**stack, both=("more", "two", "")).maps[0].terrain["0301"] == {"ground": "reef"}


@pytest.mark.parametrize("order", [("one", "two"), ("two", "one")])
def test_a_space_that_one_variant_leaves_out_cannot_be_marked_by_another(order):
    _, (error,) = attempt(one=f"{NARROWS}leaves out 0404", two=f"{NARROWS}isle: 0404", both=(*order, ""))
    assert (error.code, error.span.source.path, error.span.text) == ("off-map", "two.rules", "0404")


@pytest.mark.parametrize(
    ("base", "one", "two", "remedy"),
    [
        (HEXES, f"{NARROWS}isle: 0301", 'replace map "Narrows"', "`replace` or `remove`"),
        (HEXES, f'{NARROWS}note "Ours."', 'remove map "Narrows"', "`replace` or `remove`"),
        (HEXES, "extend legend:\n  reef: red", "extend legend:\n  reef: grey", "`extend legend`"),
        (HEXES, *(f"extend hexes:\n  tide: 0..3 = {n}" for n in (1, 2)), "`replace attribute`"),
        (HEXES, *(f"replace attribute hex's depth = {n}" for n in (1, 2)), "`replace attribute`"),
        (BARE, "replace squares: A1 to D8, 4 neighbours\nremove toll", "extend hexes:\n  fog: yes or no", "`replace`"),
        (AREAS, "replace areas: Elm, Ash", 'extend areas: Oak\nextend map "Coast":\n  Oak borders Elm', "`replace`"),
    ],
    ids=lambda each: each[:24],
)
def test_other_clashes(base, one, two, remedy):
    error, *_ = attempt(base, one=one, two=two, both=("one", "two", ""))[1]
    assert error.code == "variant-clash"
    assert remedy in error.hint


@pytest.mark.parametrize(
    "change",
    [f"{NARROWS}reef: 0202\n  sea: row 4", f"{NARROWS}region bay: 0101 to 0104", "replace attribute hex's depth = 3"],
)
def test_a_change_that_leaves_the_board_as_it_was_is_a_warning(change):
    ruleset, (warning,) = attempt(one=change)
    assert ruleset
    assert warning.code == "no-change"


def test_covers_in_an_extension_only_adds_spaces():
    ruleset, (warning,) = attempt(one=f"{NARROWS}covers 0404")
    assert (len(ruleset.maps[0].spaces), warning.code) == (16, "no-change")
    small = checked(one='map "Pool":\n  covers 0101', more=("one", 'extend map "Pool":\n  covers 0102'))
    assert small.maps[-1].spaces == ("0101", "0102")


def test_terrain_takes_new_members_defaults_and_attributes():
    changes = f"""\
extend enumeration ground: bank
replace attribute hex's ground = isle
replace attribute hex's shallow = depth < 1
extend hexes:
  note "Ours is foggy."
  fog: yes or no
{CURRENTS}extend legend:
  bank: sand
{NARROWS}bank, fog: 0303
  note "With a bank."
"""
    ruleset = checked(one=changes, more=("one", "replace attribute hexside's current = yes"))
    defaults = {each.name: each.default.value for own in ruleset.terrain.values() for each in own.attributes}
    assert defaults == {"ground": "isle", "depth": 3, "fog": False, "current": True}
    assert ruleset.maps[0].terrain["0303"] == {"ground": "bank", "fog": True}
    assert [style.subject for style in ruleset.legend.styles] == ["bank"]
    assert [each.name for each in ruleset.chapters[0].entries if isinstance(each, Terrain)] == ["hex", "hexside"]
    assert (len(ruleset.board.notes.remarks), len(ruleset.maps[0].notes.remarks)) == (2, 2)


def test_one_sort_of_board_replaces_another():
    ruleset = checked(AREAS, one='replace hexes: A1 to B2, odd rows right\nreplace hexsides\nremove map "Coast"')
    assert ruleset.board.labels == ("A1", "A2", "B1", "B2")
    ruleset = checked(AREAS, one='replace table: 9" by 9"\nremove borders\nreplace map "Coast"')
    assert ruleset.tabletop
    assert not ruleset.board
    ruleset = checked(TABLE, one='replace areas: Ash, Elm\nreplace map "Still":\n  Ash borders Elm')
    assert ruleset.board == Areas(("Ash", "Elm"))


@pytest.mark.parametrize(
    ("base", "old", "new"), [(HEXES, "0102", "0303"), (BARE, "d6", "B2")], ids=["digits", "letters"]
)
def test_a_table_headed_by_spaces_takes_changes(base, old, new):
    changes = f"replace cells of toll:\n  | {old} | 2 |\nextend table toll:\n  | {new} | 3 |"
    whole = f"replace table toll by hex:\n  | {'0101' if base is HEXES else 'A1'} | 1 |\n  | {old} | 2 |\n"
    whole += f"  | {new} | 3 |\n  | otherwise | 0 |"
    assert checked(base, one=changes).tables["toll"] == checked(base, one=whole).tables["toll"]


def test_a_way_is_replaced_or_removed_with_its_cost():
    ruleset = checked(one="replace way sailing (ship: ship, here: hex, next: hex):\n  costs 2 hexes\nremove signal")
    assert ruleset.values["cost of sailing"].default.value == 2
    assert "signal" not in ruleset.events
    assert "cost of signal" not in ruleset.values


def test_a_formula_answers_a_fact_and_keeps_its_words():
    before, after = checked(one=""), checked(one="replace fact in sight = distance(ship, other) < 3 hexes")
    assert not after.facts
    assert after.values["in sight"].notes == before.facts["in sight"].notes


@pytest.mark.parametrize(
    ("change", "code", "text", "hint"),
    [
        ("extend hexes:\n  depth: 0..9 = 1", "duplicate-name", "depth", "replace attribute hex's depth"),
        ("extend squares:\n  fog: yes or no", "unknown-target", "extend squares", "They have `hexes`"),
        ("extend borders:\n  boom: yes or no", "wrong-sort", "extend borders", "hexsides"),
        ("replace attribute hex's tide = 1", "unknown-target", "tide", "extend hexes"),
        ('extend map "Narows":\n  isle: 0101', "unknown-target", '"Narows"', "Narrows"),
        ("replace value cost of sailing = 1", "unknown-target", "replace value cost of sailing = 1", "replace way"),
        ("replace fact toll = 1", "unknown-target", "toll", "replace value"),
        ("remove sailing", "unknown-name", "sailing", "way sailing"),
    ],
)
def test_a_faulty_change(change, code, text, hint):
    _, (error,) = attempt(one=change)
    assert (error.code, error.span.text) == (code, text)
    assert hint in error.hint
