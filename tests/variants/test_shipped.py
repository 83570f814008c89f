"""The variants that come with the rulebooks, and building on a rulebook from elsewhere."""

from functools import cache
from itertools import product

import pytest

from ruledsl.diagnostics import Source
from ruledsl.disk.files import attachment, read
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load
from tests.sheets.games import figures, labels
from tests.support import ROOT, compiled, rulebook
from tests.variants.fleet import numbers

VARIANTS = [path for path in sorted(ROOT.glob("rulebooks/*/*.rules")) if read(str(path)).text.startswith("variant")]


@cache
def shipped(path):
    made, diagnostics = compile_source(read(str(path)), read, attachment)
    assert not diagnostics
    return made


def test_every_rulebook_has_a_variant():
    assert {path.parent for path in VARIANTS} == {path.parent for path in ROOT.glob("rulebooks/*/*.rules")}


@pytest.mark.parametrize("path", VARIANTS, ids=lambda path: path.stem)
def test_a_variant_passes_and_keeps_the_numbers_of_its_base(path):
    assert shipped(path).test(games=1).findings == ()
    assert numbers(rulebook(path.parent.name)).items() < numbers(shipped(path)).items()


def test_the_armour_table_asks_nothing_and_is_what_its_ruling_says():
    made = shipped(ROOT / "rulebooks/skirmish/armour.rules")
    assert "armour result" not in made.ruleset.facts
    rules = load(made.resolver)
    for gun, armour in product(range(1, 7), repeat=2):
        game = rules.Game()
        red, blue = game.add(rules.Army("red")), game.add(rules.Army("blue"))
        firer = game.add(rules.ArtilleryPiece("gun", army=red, position=(9, 0), weapon=f"class {gun} gun"))
        tank = game.add(rules.Tank("tank", army=blue, position=(0, 0), class_=armour))
        assert game.direct_fire(firer, tank, "shield", "gun mantlet", answers=[True]).status == "done"
        assert tank.condition == ("destroyed" if armour < gun else "immobilised" if armour <= gun + 1 else "working")


def test_the_village_asks_nothing_about_the_map_and_draws_the_tank_on_it():
    made = shipped(ROOT / "rulebooks/hex_entry/village.rules")
    answered = set(rulebook("hex_entry").ruleset.facts) - set(made.ruleset.facts)
    assert answered == {"terrain cost", "driving cost", "line of sight", "open retreat"}
    (tank,) = (each for each in figures(made.book).values() if "T-34" in each.alt)
    assert "I5 → J4 → K5 → L4 → M4 → N4" in " ".join(tank.alt.split())
    assert {"Allies", "Axis", "Houses", "Road"} <= set(labels(tank))


def test_a_file_anywhere_can_combine_shipped_variants_with_its_own(tmp_path):
    (tmp_path / "far.rules").write_text(
        'variant "Far" of "shipped:skirmish/skirmish.rules"\nreplace value detection score = 5'
    )
    made = compiled('variant "Ours" of "shipped:skirmish/armour.rules", "far.rules"', tmp_path / "ours.rules")
    assert "armour table" in made.ruleset.tables
    assert made.ruleset.values["detection score"].default.value == 5


@pytest.mark.parametrize("path", ["shipped:skirmish.rules", "shipped:../tests/games/data/crossing.rules"])
def test_only_the_shipped_rulebooks_are_found_so(path):
    _, (error,) = compile_source(Source("ours.rules", f'variant "Ours" of "{path}"'), read)
    assert error.code == "bad-file" and "`shipped:skirmish/skirmish.rules`" in error.message
