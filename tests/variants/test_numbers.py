"""Players with different books can cite the same numbers."""

from tests.variants.fleet import built, numbers

BASE = {
    **{"ship": "1.1a", "worth": "1.1a", "fort": "1.1b", "speed": "1.3"},
    **{"harm": "2.1", "luck": "2.2", "fire": "2.3", "wrecks": "2.3", "calm": "3.1"},
}
GUNS = 'chapter "Guns"\nvalue {} = 1\n'


def test_the_base():
    assert numbers(built()) == BASE


def test_a_removed_number_is_never_used_again():
    made = built(
        one='remove luck\nremove example "A shot"\nremove wrecks\nremove fire', two=("one", GUNS.format("reach"))
    )
    kept = {name: given for name, given in BASE.items() if name not in ("luck", "wrecks", "fire")}
    assert numbers(made) == kept | {"reach": "2.4"}


def test_an_emptied_chapter_keeps_its_number():
    assert numbers(built(one='remove calm\nchapter "Tides"\nvalue tide = 1'))["tide"] == "4.1"


def test_entries_that_appear_in_the_middle_are_numbered_and_printed_last():
    text = """\
        extend kind ship:
          weight = hull + 1
        replace attribute raider's hull = 5
        replace event splash (ship: ship):
          ship sunk
        """
    found = numbers(built(one=text))
    assert found == BASE | {"weight": "1.1a", "raider": "1.1e", "splash": "2.4"}
    assert list(found.values()) == sorted(found.values())


def test_a_variant_keeps_its_numbers_under_another_and_as_the_first_of_two():
    variants = {"one": GUNS.format("reach"), "two": GUNS.format("recoil")}
    expected = BASE | {"reach": "2.4", "recoil": "2.5"}
    assert numbers(built(**variants, both=("one", "two", ""))) == expected
    assert numbers(built(**variants | {"two": ("one", variants["two"])})) == expected


def test_a_preface_takes_no_number():
    made = built(one="> Our own rules.")
    assert numbers(made) == BASE
    assert made.markdown.startswith("# one\n\nOur own rules.\n\n## Contents")
