"""What includes, variants and the starter vocabulary make of several files."""

from ruledsl.model.ruleset import Rule, Value
from tests.frontend.cases import MAIN, checked

BUNKER = "bunker: reserve 5 hits; hit 6 -> light cover, occupants killed\n"
THIN_WALLS = """\
variant "Thin Walls" of "bunker.rules"
replace bunker: reserve 2 hits; hit 3 -> light cover, occupants killed
"""
BASE = """\
ruleset "Base"
chapter "Sailing"
value speed = 4
rule calm:
  speed -= 1
chapter "Guns"
value range = 6
"""


def outline(ruleset):
    return {
        chapter.title: [entry.name for entry in chapter.entries if isinstance(entry, Value | Rule)]
        for chapter in ruleset.chapters
    }


def test_one_track_is_a_whole_ruleset():
    ruleset = checked(BUNKER)
    assert ruleset.kinds.lineage("bunker") == ("bunker", "structure")
    ((count, changes),) = ruleset.tracks["bunker"].steps
    assert count == 6
    assert [(each.attribute.name, each.value.value) for each in changes] == [
        ("state", "light cover"),
        ("status", "killed"),
    ]
    assert [action.name for action in ruleset.actions] == ["hit", "end turn"]


def test_a_variant_replaces_a_track():
    ruleset = checked({MAIN: THIN_WALLS, "bunker.rules": BUNKER})
    assert ruleset.title == "Thin Walls"
    assert ruleset.tracks["bunker"].last == ruleset.kinds["bunker"].attribute("hits").type.high == 3


def test_a_part_stands_where_it_is_included():
    ruleset = checked(
        {
            MAIN: 'ruleset "Whole"\nchapter "One"\nvalue first = second\ninclude "two.rules"\nvalue third = 3',
            "two.rules": 'part of "main.rules"\nchapter "Two"\nvalue second = third',
        }
    )
    assert outline(ruleset) == {"One": ["first"], "Two": ["second", "third"]}


def test_a_variant_keeps_the_order_of_its_base():
    variant = """\
variant "Gale" of "base.rules"
value tide = 1
replace value speed = 9
remove calm
chapter "sailing"
rule gusts:
  speed += tide
"""
    ruleset = checked({MAIN: variant, "base.rules": BASE})
    assert outline(ruleset) == {"Sailing": ["speed", "gusts"], "Guns": ["range"], "Further rules": ["tide"]}
    assert ruleset.values["speed"].default.value == 9
    assert [case.rule for case in ruleset.values["speed"].cases] == ["gusts"]


def test_variants_stack():
    ruleset = checked(
        {
            MAIN: 'variant "Two" of "house/one.rules"\nreplace value range = 8',
            "house/one.rules": 'variant "One" of "../base.rules"\nreplace value speed = 5\nreplace value range = 7',
            "base.rules": BASE,
        }
    )
    assert {name: value.default.value for name, value in ruleset.values.items()} == {"speed": 5, "range": 8}
