"""Which declarations make one passage, in what order, and under what numbers."""

from textwrap import dedent

import pytest

from ruledsl.book.document import Article, Ruling
from ruledsl.prose.passages import writer
from tests.prose.reading import visible
from tests.support import compiled, resolver

MINES = """
ruleset "Mines"

chapter "Ships"
action sail (ship: ship)
turn: day, night
kind ship:
  position: point
  mines: 0..3 = 3
  status: afloat < holed < sunk
  armoured: yes or no
  anchored: yes or no

chapter "Mines"
value reach = 2"
  ruling "Measure from the stern."
rule long drop:
  forbid lay mine unless spot is within reach of ship
rule holing:
  when blast -> victim holed
rule direct hit overrides holing:
  when blast if victim's position is spot -> victim sunk
event blast (victim: ship, spot: point)
  says "{victim} is caught by a mine at {spot}"
action lay mine (ship: ship, spot: point):
  says "{ship} lays a mine at {spot}"
  costs 1 from ship's mines
  for each ship called other within 1" of spot -> blast(other, spot)

chapter "Armour"
rule at anchor:
  forbid lay mine, sail if ship is anchored
rule belt armour overrides holing, direct hit:
  cancel if victim is armoured
rule wrecks:
  when turn ends -> remove (every ship that is sunk)
"""


def numbers(text, path="game.rules"):
    return writer(compiled(dedent(text), path).ruleset).plan.numbers


def passages(text):
    """The text of each passage, with its parts, by its number."""
    lines = visible(compiled(dedent(text)).markdown.partition('<a id="conventions">')[0])
    found = {}
    for line in lines:
        if line[:1].isdigit() and "." in line[:3] and line[2:3].isdigit():
            found[number := line.split()[0]] = ""
        if found:
            found[number] += f"{line}\n"
    return found


def test_an_action_gathers_its_ban_its_constant_its_event_and_the_exceptions():
    found = numbers(MINES)
    assert {name: found[name] for name in ("lay mine", "long drop", "reach")} == dict.fromkeys(
        ("lay mine", "long drop", "reach"), "2.1"
    )
    assert {found[name] for name in ("holing", "direct hit", "belt armour")} == {"2.1a"}
    assert found["wrecks"] == "3.1"


def test_a_passage_is_in_the_order_of_play():
    text = passages(MINES)["2.1"]
    places = [text.index(each) for each in ("may lay a mine", "within 2″", "within 1″", "is holed", "sunk", "armoured")]
    assert places == sorted(places)


def test_a_plain_ban_is_stated_by_each_of_its_actions():
    found = passages(MINES)
    assert "anchored" in found["1.3"] and "anchored" in found["2.1"] and "anchored" not in found["3.1"]


def test_an_exception_is_stated_by_its_effect_and_not_by_name():
    text = passages(MINES)["2.1"]
    assert "Neither applies if it is armoured" in text and "belt armour" not in text.lower()


def test_the_book_opens_with_the_pieces_and_then_the_turn():
    titles = [each.title for each in compiled(MINES).book.parts() if isinstance(each, Article)]
    assert titles[:3] == ["Ship", "The turn", "Sail"]


def test_rulings_are_at_the_back_and_leave_a_mark():
    book = compiled(MINES).book
    (ruling,) = (each for each in book.sections[-1].parts if isinstance(each, Ruling))
    marked = [each.number for each in book.parts() if isinstance(each, Article) and each.ruling]
    assert marked == [ruling.number] == ["2.1"] and ruling.texts == (("Measure from the stern.",),)
    assert "stern" not in passages(MINES)["2.1"]


def test_an_event_that_only_passes_control_on_is_not_named():
    rules = """
    kind gun:
      hot: yes or no
      jammed: yes or no
    action fire (gun: gun):
      discharge(gun)
    action test fire (gun: gun):
      discharge(gun)
    event discharge (gun: gun)
      says "{gun} discharges"
    rule heating:
      when discharge -> gun hot
    """
    text = "".join(passages(rules).values())
    assert "discharge" not in text and text.count("is now hot") == 2


def test_a_value_used_once_is_spelled_out_and_one_used_twice_is_defined():
    rules = """
    kind gun:
      loaded: yes or no
      crewed: yes or no
    value primed (gun: gun) = gun is loaded and gun is crewed
    action fire (gun: gun)
    action salute (gun: gun)
    rule readiness:
      forbid fire unless primed(gun)
    """
    assert "primed" not in "".join(passages(rules).values()).lower()
    assert "primed if" in "".join(passages(rules + "rule manners:\n      forbid salute unless primed(gun)").values())


def test_a_refusal_cites_the_number_that_the_book_prints():
    rules = resolver(MINES)
    game = rules.Game(seed=0)
    ship = game.add(rules.Ship("hero", position=(0, 0)))
    (reason,) = game.lay_mine(ship, (9, 0)).reasons
    assert (reason.rule, reason.number) == ("long drop", "2.1")


@pytest.mark.parametrize(
    "change",
    [
        "remove long drop",
        "remove holing\nremove direct hit\nremove belt armour",
        "rule night only:\n  forbid lay mine unless current phase is night",
        'chapter "Sweeping"\naction sweep (ship: ship):\n  blast(ship, ship\'s position)',
        "rule long chains overrides long drop:\n  allow lay mine if ship is armoured",
        "replace rule at anchor:\n  forbid lay mine if ship is anchored",
    ],
)
def test_a_variant_keeps_every_number_of_its_base(tmp_path, change):
    (tmp_path / "mines.rules").write_text(MINES, encoding="utf-8")
    text = f'variant "More" of "mines.rules"\n{change}\n'
    before, after = numbers(MINES), numbers(text, tmp_path / "more.rules")
    assert {name: after[name] for name in before if name in after} == {n: before[n] for n in before if n in after}
    assert set(after.values()) <= compiled(text, tmp_path / "more.rules").book.targets()
