"""A variant arranges the book as it likes, and what it leaves alone keeps its number."""

from tests.variants.fleet import attempt, built, numbers

GUNNERY = 'chapter "Guns"\npassage "Gunnery": luck\n  part: harm\n'


def moved(made, base):
    before = numbers(base)
    return {name: given for name, given in numbers(made).items() if before.get(name) != given}


def test_its_own_passage_moves_only_what_it_names():
    made = built(one=GUNNERY)
    assert moved(made, built()) == {"harm": "2.2a"}
    assert "**2.2 Gunnery.**" in made.markdown


def test_a_passage_is_inherited():
    made = built(one=GUNNERY, two=("one", "replace value speed = 5"))
    assert numbers(made) == numbers(built(one=GUNNERY)) and "**2.2 Gunnery.**" in made.markdown


def test_a_replaced_passage_keeps_its_number_and_lets_go_of_what_it_no_longer_names():
    made = built(one=GUNNERY, two=("one", 'replace passage "Gunnery": luck\n  part: wrecks'))
    assert moved(made, built(one=GUNNERY)) == {"wrecks": "2.2b", "harm": "2.4"}
    assert "**2.2 Gunnery.**" in made.markdown


def test_a_removed_passage_leaves_its_rules():
    made = built(one=GUNNERY, two=("one", 'remove passage "Gunnery"'))
    assert moved(made, built(one=GUNNERY)) == {"harm": "2.4"}
    assert "Gunnery" not in made.markdown and "**2.2 Luck.**" in made.markdown


def test_a_passage_to_remove_must_exist():
    made, (fault,) = attempt(one=GUNNERY, two=("one", 'remove passage "Gunery"'))
    assert not made and fault.span.text == '"Gunery"' and "Gunnery" in fault.hint


def test_a_number_that_the_base_has_taken_is_not_given_again():
    text = 'chapter "Guns"\nvalue reach = 1\npassage "Reach": reach\n  number "2.{}"'
    made, (warning,) = attempt(one=text.format(1))
    assert (warning.code, warning.severity) == ("bad-number", "warning") and "2.4" in warning.message
    assert moved(made, built()) == {"reach": "2.4"}
    assert moved(built(one=text.format(9)), built()) == {"reach": "2.9"}
