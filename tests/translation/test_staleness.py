"""A translation is printed only while it says what the rules say, in this release or a later one."""

import pytest
from attrs import evolve

from tests.translation.desk import MARK, RUSSIAN, rewritten

LONG_SHOT, SHORT_HANDS = "Машина может стрелять, только если", "Для выстрела нужно"


@pytest.mark.parametrize(
    ("old", "new", "outdated", "english"),
    [
        ("wall and sees", "wall or sees", LONG_SHOT, "or can see the wall"),
        ("forbid shoot unless", "forbid shoot if", LONG_SHOT, "may not shoot at a wall if"),
        ("can see {wall}", "can hear {wall}", LONG_SHOT, "can hear the wall"),
        ("rounded up", "rounded down", "с округлением вверх", "rounded down"),
        ("once per turn", "once every 2 turns", "за ход, в фазе", "in any 2 consecutive turns"),
        ("crew < 2", "crew > 2", SHORT_HANDS, "An engine needs 2 men to shoot."),
        ("{1} men", "{1} oxen", SHORT_HANDS, "An engine needs 2 oxen to shoot."),
    ],
)
def test_a_changed_meaning_prints_the_english_marked(desk, clean, old, new, outdated, english):
    desk.edit(old, new)
    book = desk.book()
    assert outdated in clean and outdated not in book
    assert any(MARK in line and english in line for line in book.split("\n"))
    stale = [each for each in desk.diagnostics if each["code"] == "stale-translation"]
    assert stale and all(each["severity"] == "warning" and each["file"] == str(desk.po) for each in stale)


def test_the_rest_of_the_book_stays_translated(desk, clean):
    desk.edit("crew < 2", "crew <= 2")
    *lines, _stamp = desk.book().splitlines()
    changed = set(lines) - set(clean.splitlines())
    assert changed == {f"**a. Нехватка людей.** **[{MARK}]** An engine needs 2 men to shoot."}


def test_an_edited_paragraph_and_a_new_name_are_marked(desk):
    desk.edit("uses the stone", "keeps the stone")
    desk.edit("ready < jammed", "ready < jammed < burnt")
    book = desk.book()
    assert f"**[{MARK}]** A miss keeps the stone." in book and "Промах" not in book
    assert "заклинена или burnt [en]" in book
    assert desk.codes == ["untranslated"]


def test_layout_and_comments_mean_nothing(desk, clean):
    desk.edit("crew < 2", "crew<2  # at the least")
    desk.edit("wall and sees", "wall\n    and sees")
    assert desk.book() == clean


def as_if_by_an_earlier_release(entry):
    is_generated = " @" in entry.context or entry.context.startswith("unit")
    return evolve(entry, english=f"Of old: {entry.english}") if is_generated else entry


def test_a_translation_outlives_better_english(desk, clean):
    desk.po.write_text(rewritten(RUSSIAN, as_if_by_an_earlier_release), encoding="utf-8")
    assert desk.book() == clean and desk.codes == []
    assert desk.translate("--check")[0] == 0
    desk.translate()
    desk.edit("5 hits; hit 6", "3 hits; hit 4")
    desk.edit("crew < 2", "crew > 2")
    book = desk.book()
    assert "выдерживает 3 попадания. При 4-м" in book and SHORT_HANDS not in book


def test_a_variant_inherits_all_that_it_leaves_alone(desk):
    variant = """variant "Thin Walls" of "siege.rules"
replace wall: reserve 2 hits; hit 3 -> breached
extend enumeration state: jammed < burnt
replace rule long shot:
  forbid shoot unless sees(engine, wall)
"""
    (desk.folder / "thin.rules").write_text(variant, encoding="utf-8")
    book = desk.book("thin")
    assert "выдерживает 2 попадания" in book and SHORT_HANDS in book and LONG_SHOT not in book
    desk.translate("--lang", "ru", name="thin")
    own = {each.context.split(" @")[0]: each for each in desk.entries("thin.ru.po")}
    required = [key for key in sorted(own) if not key.startswith("passage ")]
    assert required == ["heading", "rule long shot", "term"]
    assert own["rule long shot"].text.startswith(LONG_SHOT) and "fuzzy" in own["rule long shot"].flags
    assert desk.po.read_text(encoding="utf-8") == RUSSIAN


def test_what_a_variant_inherits_outlives_better_english(desk):
    variant = """variant "More" of "siege.rules"
action rest (engine: engine)
example "Idle":
  given ram: wall with position = (0", 0")
"""
    (desk.folder / "more.rules").write_text(variant, encoding="utf-8")
    desk.po.write_text(rewritten(RUSSIAN, as_if_by_an_earlier_release), encoding="utf-8")
    assert "Онагр стреляет" in desk.book("more")
    assert desk.codes == ["untranslated"]


def test_a_variant_inherits_what_reads_the_same_although_it_rests_on_something_changed(desk):
    variant = """variant "Siege" of "siege.rules"
rule blind luck overrides long shot:
  allow shoot if engine is jammed
"""
    (desk.folder / "luck.rules").write_text(variant, encoding="utf-8")
    desk.po.write_text(rewritten(RUSSIAN, as_if_by_an_earlier_release), encoding="utf-8")
    assert LONG_SHOT in desk.book("luck") and desk.codes == ["untranslated"]
