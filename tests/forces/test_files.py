"""Rows of profiles from spreadsheets, as people save them."""

import pytest
from click.testing import CliRunner

from ruledsl.cli.main import ruledsl
from ruledsl.model.ruleset import Roster
from ruledsl.python.loading import load
from tests.boards.map_files import ods, xlsx
from tests.forces.support import diagnostics, only_error
from tests.support import compiled

RULES = """
ruleset "Sheets"
measure pt
enumeration weapon: axe, bow
abstract kind unit:
  move: optional length
  save: 2..6
  fast: yes or no
  weapons: several weapons
  traits: any of brave, tough (2..6)
  cost: pts
profiles of unit from "units.csv"
value guns = count(every 88 mm gun (towed))
"""
CLEAN = """name,move,save,fast,weapons,traits,cost
raider,"6.5""\",4+,yes,"2 axes, bow","brave, tough (3)",10 pts
88 mm gun (towed),-,3+,,,,1200 pts
"""
EXPECTED = {
    "raider": {"move": 6.5, "save": 4, "fast": True, "weapons": ("axe", "axe", "bow"), "traits": ("brave",)}
    | {"tough": 3, "cost": 10},
    "88 mm gun (towed)": {
        "move": None,
        "save": 3,
        "fast": False,
        "weapons": (),
        "traits": (),
        "tough": 0,
        "cost": 1200,
    },
}


def defaults(made):
    (roster,) = (each for each in made.ruleset.entries if isinstance(each, Roster))
    kinds = made.ruleset.kinds
    return {row.lower(): {each.name: each.default.value for each in kinds[row].attributes} for row in roster.kinds}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Units of the north,,\nSecond edition\n\n" + CLEAN.replace("\n88", "\n,,,\n\n88") + ",,,,\n",
        "\ufeffNAME;MOVE;Save;Fast;Weapons;Traits;Cost\r\n"
        'Raider;6,5;4+;X;"2x axe; bow";Brave, Tough 3;1,0E+01\r\n88 mm Gun (towed);–;3 +;FALSE;-;;1 200\r\n',
        "No.\tMove (cm)\tNotes\tUnit\tSave\tCost [pts]\tFast?\tWeapon\tTraits\n"
        "1\t16.51\tcheap\traider\t4\t10\t1\taxe, bow, axe\ttough(3), brave\n2\tn/a\t\t88 mm gun (towed)\t3\t1200\t0\n",
        CLEAN.replace("name,", ",").replace("\n88", "\n" + CLEAN.splitlines()[0].removeprefix("name") + "\n88"),
    ],
    ids=["clean", "title and empty rows", "semicolons", "spare columns and units", "repeated headings"],
)
def test_each_way_of_saving_gives_the_same_rows(text, tmp_path):
    (tmp_path / "units.csv").write_text(text, encoding="utf-8", newline="")
    assert defaults(compiled(RULES, tmp_path / "game.rules")) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new", "cell", "cause"),
    [
        (",save,", ",svae,", "C1", "`svae` is no column, and `save` has none"),
        (",move,", ",Movement,", "B1", "`move` has none"),
        (",save,", ",Sv,", "C1", "`save` has none"),
        (",fast,", ",save,", "D1", "Two columns are headed `save`"),
        (",move,", ",move (furlongs),", "B1", "`furlongs` is not a unit"),
        ("4+", "04-Mar", "C2", "is a date"),
        ("4+", "2026-03-04", "C2", "is a date"),
        ("4+", "3-4", "C2", "could be a range or a subtraction"),
        ("4+", "#REF!", "C2", "error of one"),
        ("4+", "9+", "C2", "out of range"),
        ("4+", "4 or", "C2", "stops too soon"),
        ("3+", "-", "C3", "not optional"),
        ("1200 pts", '"1,200"', "G3", "thousands or decimals"),
        ("2 axes", "2 adzes", "E2", "adzes"),
        ('"brave, tough (3)"', "brave, tough (3)", "H2", "more cells than there are headings"),
        ("raider", "", "A2", "no name"),
        ("raider", '"the ""Ace"""', "A2", "No rule could name"),
        ("raider", "Total", "A2", "row of sums"),
        ("raider", "Infantry\nraider", "A2", "a profile or a remark"),
        ("raider", "unit", "A2", "already the name of a kind"),
    ],
)
def test_a_fault_is_told_with_its_cell(old, new, cell, cause, tmp_path):
    (tmp_path / "units.csv").write_text(CLEAN.replace(old, new), encoding="utf-8")
    (found, *_) = diagnostics(RULES, tmp_path / "game.rules")
    assert found.message.startswith(f"`units.csv`, cell {cell}: ") and cause in found.message
    assert found.span.text == '"units.csv"'


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("units.csv", "", "No row has the headings"),
        ("units.csv", "name,save\n", "No row follows"),
        ("units.csv", "army,sort,save\nnorth,raider,4\n", "Several columns could hold the names"),
        ("other.csv", "", "no such file"),
        ("../units.csv", "", "not under the ruleset's folder"),
        ("units.doc", "", "this sort of file"),
    ],
)
def test_a_file_that_cannot_be_used_gives_one_message(path, text, cause, tmp_path):
    (tmp_path / "units.csv").write_text(text, encoding="utf-8")
    found = only_error(RULES.replace("units.csv", path), tmp_path / "game.rules")
    assert found.code == "bad-profile-file" and cause in found.message


def test_a_variant_reads_its_own_file_and_changes_rows_of_its_base(tmp_path):
    (tmp_path / "units.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "base.rules").write_text(RULES, encoding="utf-8")
    (tmp_path / "more").mkdir()
    (tmp_path / "more/units.csv").write_text("name,save,cost\nPz. IV,2+,90\n", encoding="utf-8")
    text = """
    variant "More" of "../base.rules"
    profiles of unit from "units.csv"
    replace attribute 88 mm gun (towed)'s save = 5+
    """
    module = load(compiled(text, tmp_path / "more/more.rules").resolver)
    assert (module.PzIV("a").cost, module.N88MmGunTowed("b").save) == (90, 5)


@pytest.mark.parametrize(("name", "workbook"), [("units.xlsx", xlsx), ("units.ods", ods)])
def test_a_sheet_of_a_workbook_gives_the_same_rows(name, workbook, tmp_path):
    rows = [
        ["Units of the north"],
        ["Name", "Move", "Save", "Fast", "Weapons", "Traits", "Cost"],
        ["raider", 6.5, "4+", 1, "2 axes, bow", "brave, tough (3)", 10],
        ["88 mm gun (towed)", "-", 3, "", "", "", 1200],
    ]
    (tmp_path / name).write_bytes(workbook(Notes=[["None yet"]], Units=rows))
    rules = RULES.replace('"units.csv"', f'"{name}" sheet "Units"')
    assert defaults(compiled(rules, tmp_path / "game.rules")) == EXPECTED


def test_a_profile_takes_its_rows_from_a_file(tmp_path):
    (tmp_path / "guns.csv").write_text('Gun,Range,Shots\n"Mk. I, long",30,D3\nswivel,6,2\n', encoding="utf-8")
    rules = (
        'ruleset "Guns"\nlengths: cm\nprofile gun:\n  range: length\n  shots: 1..\nprofiles of gun from "guns.csv"\n'
    )
    rules += "value it = Mk. I, long's range + swivel's range\n"
    assert load(compiled(rules, tmp_path / "game.rules").resolver).Game().it() == 36


def test_a_build_follows_the_file(tmp_path):
    (tmp_path / "units.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "game.rules").write_text(RULES, encoding="utf-8")
    command = ["build", str(tmp_path / "game.rules"), "-o", str(tmp_path / "built")]
    assert [CliRunner().invoke(ruledsl, [*command, *more]).exit_code for more in ([], ["--check"])] == [0, 0]
    (tmp_path / "units.csv").write_text(CLEAN.replace("4+", "5+"), encoding="utf-8")
    assert CliRunner().invoke(ruledsl, [*command, "--check"]).exit_code == 1
