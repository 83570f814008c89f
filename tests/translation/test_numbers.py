"""A changed number reaches the translation by itself, in the right form."""

import re

import pytest
from attrs import evolve

from tests.translation.desk import MARK, rewritten, saying


@pytest.mark.parametrize(
    ("old", "new", "printed"),
    [
        ("5 hits; hit 6", "1 hit; hit 2", "выдерживает 1 попадание. При 2-м попадании"),
        ("5 hits; hit 6", "2 hits; hit 3", "выдерживает 2 попадания. При 3-м попадании"),
        ("5 hits; hit 6", "11 hits; hit 12", "выдерживает 11 попаданий. При 12-м попадании"),
        ("5 hits; hit 6", "21 hits; hit 22", "выдерживает 21 попадание. При 22-м попадании"),
        ('12.5"', '21"', "Дальность — 21 дюйм."),
        ('12.5"', '5.25"', "Стену можно достать с 5,25″"),
        ('12.5"', "30 cm", "стена не дальше 30\xa0см"),
        ("costs 1 stone", "costs 3 stones", "Она тратит 3 камня."),
        ("once per", "twice per", "Дважды за ход, в фазе обстрела"),
        ("once per", "5 times per", "5 раз за ход, в фазе обстрела"),
        ("for 3 turns", "for 5 turns", "не укомплектована 5 ходов."),
        ("crew / 2", "crew / 5", "делится на 5 с округлением"),
        ("crew < 2", "crew < 5", "нужно 5 человек."),
        ("stones = 5 stones", "stones = 22 stones", "| 22 камня |"),
        ("= d6", "= d8", "Бросьте D8."),
        ("= d6", "= 2d6", "Бросьте 2D6."),
    ],
)
def test_a_changed_number_needs_no_translator(desk, old, new, printed):
    desk.edit(old, new)
    desk.drop_example()
    book = desk.book()
    assert printed in book
    assert MARK not in book and desk.codes == []


def test_a_number_that_the_english_no_longer_prints_is_still_followed(desk):
    desk.edit("for 3 turns", "for 1 turn")
    assert "не укомплектована 1 ход." in desk.book()


def test_a_fraction_takes_its_own_form_and_a_decimal_comma(clean):
    assert "Дальность — 12,5 дюйма." in clean
    assert "донжон — на отметке 1,5″" in clean


def test_each_number_of_a_sentence_picks_its_own_form(desk):
    forms = "{1, plural, one {a#} few {b#} many {c#} other {d#}} {2, selectordinal, =6 {шестом} other {#-м}}"
    desk.po.write_text(saying("track wall", forms), encoding="utf-8")
    assert "C5 шестом" in desk.book()
    desk.edit("5 hits; hit 6", "3 hits; hit 4")
    assert "B3 4-м" in desk.book()


def test_a_number_that_the_translation_spells_out_makes_it_stale(desk):
    desk.po.write_text(saying("action mend", "Расчёт делится пополам на {1}."), encoding="utf-8")
    desk.edit("crew / 2", "crew / 3")
    book = desk.book()
    assert "пополам" not in book and "a third of its crew" in book
    assert desk.codes == ["stale-translation"]


def test_an_example_follows_its_numbers_until_its_story_changes(desk):
    desk.po.write_text(saying("example A first stone", ""), encoding="utf-8")
    desk.translate()
    (english,) = (each.english for each in desk.entries() if each.context.startswith("example "))
    russian = "Онагр стреляет и тратит " + re.search(r", for (\{\d+\})", english)[1] + ". "
    russian += " ".join(re.findall(r"\{.*?\}", english))
    catalog = desk.po.read_text(encoding="utf-8")
    done = rewritten(catalog, lambda e: evolve(e, text=russian) if e.english == english else e)
    desk.po.write_text(done, encoding="utf-8")
    desk.edit("costs 1 stone", "costs 4 stones")
    assert "Онагр стреляет и тратит 4 камня." in desk.book()
    desk.edit("costs 4 stones", "costs 6 stones")
    assert "Онагр стреляет" not in desk.book()


def test_rule_numbers_follow_the_book(desk, clean):
    assert "о дальнем выстреле (1.4)" in clean
    desk.edit("kind engine:", "value spare = 1\n\nkind engine:")
    assert "о дальнем выстреле (1.5)" in desk.book()
