"""Unit types, their options, and army lists."""

import pytest

from ruledsl.python.loading import load
from ruledsl.testing.examples import run_example
from tests.forces.support import ARMOURY, diagnostics, only_error
from tests.support import ROOT, compiled, resolver

RULES = (
    ARMOURY.replace("abstract kind model:\n", "abstract kind model:\n  unit: unit\n")
    + """
sides: red, blue
abstract kind unit:
  side: side
  banner: yes or no
  price: pts = 0
unit type bowmen is a unit:
  5..10 archers
  0..1 chief
  option crossbows: any archer may swap bow for crossbow for 3 pts
  option shields: up to 2 archers may take shield for 1 pt
  option side arms: all models may take 2 axes for 2 pts
  option colours: may take banner for 10 pts
action wait (unit: unit)
army list "Hill clans":
  2 bowmen with 8 archers
  bowmen called guards with 5 archers, chief, 3 crossbows, 1 shield
army list "Scouts":
  bowmen with side arms, colours
value points (side: side) = total(model's cost for each model whose unit's side is side)
rule points limit:
  forbid army list if points(side) > 300 pts
scenario "Raid":
  red brings "Hill clans"
  blue brings "Scouts"
  on turn 2 blue gains 2 bowmen with chief, 2 crossbows
scenario "Siege":
  red brings "Scouts"
  blue brings "Scouts"
  rule few defenders:
    forbid army list if side is red and count(every unit whose side is side) > 1
"""
)
HORDE = 'army list "Horde":\n  4 bowmen with 10 archers\n'


@pytest.fixture(scope="module")
def module():
    return resolver(RULES)


def test_a_list_comes_to_its_pieces_and_its_options_are_paid_for(module):
    game = module.Game.from_scenario("Raid")
    guards = [each for each in game.pieces.values() if getattr(each, "unit", None) is game.piece("red guards")]
    assert [(each.kind, each.weapons, each.shield, each.cost) for each in guards] == [
        ("archer", ("crossbow",), True, 14),
        *[("archer", ("crossbow",), False, 13)] * 2,
        *[("archer", ("bow",), False, 10)] * 2,
        ("chief", ("bow", "axe", "axe"), False, 45),
    ]
    assert (game.points("red"), game.points("blue")) == (21 * 10 + 45 + 3 * 3 + 1, 5 * 12)
    scouts = game.piece("blue bowmen 1")
    assert (scouts.banner, scouts.price, game.piece("blue archer 5").weapons) == (True, 10, ("bow", "axe", "axe"))


def test_reinforcements_arrive_as_whole_units(module):
    game = module.Game.from_scenario("Raid")
    game.end_turn()
    assert game.points("blue") == 60 + 2 * (5 * 10 + 45 + 2 * 3)
    assert [game.piece(f"archer {n}").unit.id for n in (1, 5, 6)] == ["bowmen 1", "bowmen 1", "bowmen 2"]


def test_a_host_gives_a_side_another_list(module):
    game = module.Game.from_scenario("Raid", armies={"red": "scouts", "blue": "Hill clans"})
    assert (game.points("red"), game.points("blue")) == (60, 265)
    assert next(iter(game.pieces)) == "red bowmen 1"
    assert module.Game.replay(game.log()).to_dict() == game.to_dict()


@pytest.mark.parametrize(
    ("armies", "cause"),
    [
        ({"red": "Hill clans"}, "'red' is not allowed: .* Few defenders"),
        ({"red": "Nobody"}, "Hill clans"),
        ({"green": "Scouts"}, "green"),
        ("Scouts", "a mapping"),
    ],
)
def test_a_list_that_cannot_be_brought_is_refused(module, armies, cause):
    with pytest.raises(module.InputError, match=cause):
        module.Game.from_scenario("Siege", armies=armies)


def test_a_list_that_breaks_a_rule_is_reported_with_that_rule():
    assert not compiled(RULES).faults_in_armies
    (unused,) = compiled(RULES + HORDE).faults_in_armies
    assert unused.message == 'No side may ever bring "Horde": it breaks the rules `points limit` and `few defenders`.'
    (brought,) = compiled(RULES.replace('red brings "Scouts"', 'red brings "Hill clans"')).faults_in_armies
    assert brought.message == 'In "Siege", `red` brings "Hill clans": it breaks the rule `few defenders`.'
    assert (brought.span.text, brought.related[0].span.text) == ('red brings "Hill clans"', "few defenders")


def test_a_scenario_can_lift_a_ban():
    rules = RULES + HORDE + 'scenario "Flood":\n  red brings "Horde"\n'
    assert compiled(rules).faults_in_armies
    assert not compiled(rules + "  rule no limit overrides points limit:\n    allow army list\n").faults_in_armies


def test_lists_are_weighed_without_a_scenario_too():
    (found,) = compiled(RULES.partition("scenario")[0] + HORDE).faults_in_armies
    assert "`points limit`" in found.message


def test_members_stand_where_their_unit_is_put_and_may_be_units_themselves():
    game = resolver("""
    ruleset "Companies"
    sides: red, blue
    hexes: A1 to C3, even columns lower
    kind army:
      side: side
    kind man:
      army: army
      squad: squad
      location: hex
    unit type squad:
      company: company
      2 men
    unit type company:
      army: army
      1..2 squads
    scenario "Muster":
      red has army
      blue has army called north, company at B2 with 2 squads
      on turn 2 red gains company at A1
    """).Game.from_scenario()
    game.end_turn()
    men = [each for each in game.pieces.values() if each.kind == "man"]
    assert [(each.location, each.army.id, each.squad.company.id) for each in men] == [
        *[("B2", "north", "company 1")] * 4,
        *[("A1", "army 1", "company 2")] * 2,
    ]


def test_a_force_belongs_to_the_army_that_the_map_places():
    game = resolver("""
    ruleset "Garrison"
    sides: red, blue
    table: 9" by 9"
    kind army:
      side: side
    kind man:
      army: army
    map "Fort":
      place raiders: army with side = red
      place garrison: army with side = blue
    scenario "Alarm":
      blue has man
    """).Game.from_scenario()
    assert game.piece("man 1").army.id == "garrison"


def test_a_variant_changes_unit_types_lists_and_what_is_brought(tmp_path):
    (tmp_path / "base.rules").write_text(RULES, encoding="utf-8")
    text = """
    variant "More" of "base.rules"
    extend unit type bowmen:
      option zeal: any archer may take fearless for 5 pts
    army list "Zealots":
      bowmen with 2 zeal
    extend scenario "Raid":
      red brings "Zealots"
    remove army list "Hill clans"
    """
    assert load(compiled(text, tmp_path / "more.rules").resolver).Game.from_scenario().points("red") == 60


def test_the_new_words_are_still_names():
    module = resolver("""
    ruleset "Names"
    kind unit type:
      option: 0..3 = 1
      former name: yes or no
    action army list (unit: unit type)
    rule never:
      forbid army list if unit's option is 1
    unit type: reserve 1 hit; hit 2 -> former name
    """)
    game = module.Game()
    assert game.army_list(game.add(module.UnitType("a"))).status == "refused"


@pytest.mark.parametrize(
    ("old", "new", "said", "shown"),
    [
        ("with 8 archers", "with 11 archers", "`bowmen` has 5..10 archers, but this has 11.", "5..10 archers"),
        ("5 archers, chief,", "2 chiefs,", "`bowmen` has 0..1 chief, but this has 2.", "0..1 chief"),
        ("1 shield", "3 shields", "`shields` of `bowmen` is open to at most 2", "option shields"),
        ("3 crossbows", "6 crossbows", "`crossbows` of `bowmen` can be taken by only 5", "option crossbows"),
        ("with side arms", "with 2 side arms", "is for all 5 or for none", "option side arms"),
        ("1 shield", "1 horse", "`bowmen` has no member or option `horse`.", "unit type bowmen"),
    ],
)
def test_a_breach_of_a_unit_type_shows_the_line_that_it_breaks(old, new, said, shown):
    found = only_error(RULES.replace(old, new))
    assert found.code == "bad-force" and said in found.message and found.related[0].span.text.startswith(shown)


@pytest.mark.parametrize(
    ("old", "new", "code", "at"),
    [
        ("5..10 archers", "5..10 archres", "unknown-name", "archres"),
        ("5..10 archers", "10..5 archers", "empty-range", "10..5 archers"),
        ("5..10 archers", "5..10 models", "abstract-kind", "models"),
        ("0..1 chief", "0..1 archer", "duplicate-name", "archer"),
        ("  0..1 chief", "  0..1 chief\n  1 bowmen", "bad-unit", "1 bowmen"),
        ("any archer may", "any unit may", "bad-unit", "unit"),
        ("for crossbow for", "for sling for", "unknown-name", "sling"),
        ("take shield", "take 2 shields", "bad-unit", "2 shields"),
        ("for 3 pts", "for 3", "bad-unit", "3"),
        ("for 3 pts", "for 3 cm", "bad-unit", "3 cm"),
        ("  cost: pts", "  cost: pts\n  name: 0..9", "missing-attribute", "2 bowmen with 8 archers"),
        ("1 shield", "1 shield, chief", "duplicate-name", "chief"),
        ('red brings "Hill clans"', 'red brings "Hill clan"', "unknown-name", '"Hill clan"'),
        ('army list "Scouts"', 'army list "Scouts":\n  bowmen\narmy list "scouts"', "duplicate-name", '"scouts"'),
        ("300 pts", "300 pts and agreed\nfact agreed: yes or no", "misplaced", None),
    ],
)
def test_a_slip_is_reported_at_its_place(old, new, code, at):
    found = diagnostics(RULES.replace(old, new))
    assert {each.code for each in found} == {code} and at in (None, found[0].span.text)


@pytest.mark.parametrize("opening", ["unit type band:", 'army list "Band":', 'scenario "Band":', "sequence:"])
def test_a_line_that_cannot_be_read_is_told_what_such_lines_look_like(opening):
    found = diagnostics(f'ruleset "Slips"\nsides: red, blue\n{opening}\n  , 5\n')[0]
    assert found.code == "syntax" and "looks like" in found.hint


def test_the_sample_with_every_form_builds_and_its_examples_hold():
    path = ROOT / "tests/whole_games/data/forces.rules"
    made = compiled(path.read_text(encoding="utf-8"), path)
    assert [run_example(made.harness, each).failure for each in made.ruleset.examples] == [None]
    assert not made.faults_in_armies
    assert "Hill clans" in made.markdown
