"""A passage is translated whole, and falls back on the translations of its declarations."""

import pytest
from attrs import evolve
from babel import Locale

from ruledsl.translation.translator import Translator
from tests.support import ROOT, compiled, rulebook
from tests.translation.desk import MARK, rewritten

PASSAGES = {
    "passage action shoot": "{1} за ход машина может потратить {2} и выстрелить в видимую стену не дальше {reach}.",
    "passage action shoot, procedure": "Затем киньте {1}. Стена получает урон ({#wall}).",
}
ACTION, BAN = "машина может выстрелить в стену", "Машина может стрелять, только если"


@pytest.fixture
def desk(desk):
    def filled(entry):
        return evolve(entry, text=PASSAGES.get(entry.context.partition(" @")[0], entry.text))

    desk.translate()
    desk.po.write_text(rewritten(desk.po.read_text(encoding="utf-8"), filled), encoding="utf-8")
    return desk


def test_it_is_printed_in_place_of_its_declarations(desk, clean):
    book = desk.book()
    assert "Один раз за ход машина может потратить 1 камень и выстрелить в видимую стену не дальше 12,5″." in book
    assert ACTION in clean and BAN in clean
    assert ACTION not in book and BAN not in book and desk.codes == []


@pytest.mark.parametrize("emptied", PASSAGES)
def test_the_steps_are_told_once_if_only_half_of_an_action_is_translated(desk, clean, emptied):
    def halved(entry):
        return evolve(entry, text="") if entry.context.startswith(f"{emptied} @") else entry

    assert "Затем киньте D6" in desk.book() and "Бросьте" not in desk.book()
    desk.po.write_text(rewritten(desk.po.read_text(encoding="utf-8"), halved), encoding="utf-8")
    assert desk.book() == clean
    assert clean.count("Бросьте D6") == 1 and "**b.†** См. правило 1.4.\n" in clean


def test_it_follows_a_changed_number(desk):
    desk.drop_example()
    desk.edit('12.5"', '9"')
    desk.edit("costs 1 stone", "costs 2 stones")
    assert "потратить 2 камня и выстрелить в видимую стену не дальше 9″." in desk.book() and desk.codes == []


@pytest.mark.parametrize(
    ("old", "new", "kept", "english"),
    [
        ("wall and sees", "wall or sees", ACTION, "or can see the wall"),
        ("during bombard phase", "during repair phase", BAN, "during the repair phase"),
    ],
)
def test_it_goes_stale_with_any_rule_in_it_and_only_that_rule_is_marked(desk, old, new, kept, english):
    desk.drop_example()
    desk.edit(old, new)
    book = desk.book()
    assert "в видимую стену" not in book and kept in book
    assert book.count(MARK) == 1 and english in book.partition(f"[{MARK}]** ")[2].partition(". ")[0]
    assert desk.codes == ["stale-translation"]


def test_a_variant_inherits_it_with_its_own_numbers(desk):
    variant = 'variant "Siege" of "siege.rules"\nreplace value reach = 20"\n'
    (desk.folder / "far.rules").write_text(variant, encoding="utf-8")
    book = desk.book("far")
    assert "выстрелить в видимую стену не дальше 20″." in book and MARK not in book and desk.codes == []
    desk.translate("--lang", "ru", name="far")
    assert [each.context for each in desk.entries("far.ru.po") if "passage action shoot @" in each.context] == []


HARBOUR = """
ruleset "Harbour"
hexes: 0101 to 0303, even columns lower
  depth: one of shoal, deep = deep
  buoyed: yes or no
enumeration rig: sloop, brig
kind ship:
  rig: rig = sloop
    says "{it} is rigged as {a rig}"
  crew: 2..9 = 5
  anchored: yes or no
profile gun:
  range: length
  shots: 1.. = 1
profiles of gun:
  |        | range | shots |
  | swivel | 2"    | 2     |
"""


def passages(made):
    """Each passage's English, with gaps for its numbers, by its key, its digest and its numbers."""
    voice = Translator(Locale("de"), [])
    assert made.speaking(voice).book
    own = (each for each in voice.requests if each.context.key.startswith("passage "))
    return {(e.context.key, e.context.digest, e.context.figures): (e.english, e.context.shown) for e in own}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("sloop, brig", "sloop, brig, ketch"),
        ("2..9 = 5", "2..8 = 5"),
        ("2..9 = 5", "2..9 = 6"),
        ("  anchored: yes or no", "  anchored: yes or no, reset each turn"),
        ("  anchored: yes or no", "  anchored: yes or no\n  ablaze: yes or no"),
        ("is rigged as", "sails as"),
        ("shoal, deep = deep", "shoal, deep = shoal"),
        ("  buoyed: yes or no", "  mined: yes or no"),
        ("  range: length", "  range: optional length"),
    ],
)
def test_a_changed_attribute_is_noticed_in_the_passage_that_describes_it(old, new):
    before, after = passages(compiled(HARBOUR)), passages(compiled(HARBOUR.replace(old, new)))
    assert [*before.values()] != [*after.values()]
    assert [key for key in before.keys() & after.keys() if before[key] != after[key]] == []


@pytest.mark.parametrize("path", ["skirmish/to_hit", "hex_entry/village", "napoleonic/squares", "marches/winter"])
def test_what_a_variant_words_otherwise_has_another_digest(path):
    file = ROOT / "rulebooks" / f"{path}.rules"
    base, own = passages(rulebook(file.parent.name)), passages(compiled(file.read_text(encoding="utf-8"), str(file)))
    shared = base.keys() & own.keys()
    assert shared and [key[0] for key in shared if base[key] != own[key]] == []
