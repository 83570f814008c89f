"""Each form of test, as the end of a ban."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.prose.reading import entry, rule

OWN = {
    "unit is not pinned": "unless it is pinned",
    "unit is wounded or unit is killed": "that is wounded or killed",
    "unit's status >= wounded": "that is wounded or killed",
    "unit is not wounded and unit is not killed": "that is neither wounded nor killed",
    "unit's traits is (veteran, scout)": "if its traits are exactly veteran and scout",
    "unit's weapon is one of (rifle, axe)": "if its weapon is a rifle or an axe",
    "unit's strength >= 4": "that has at least 4 strength",
    "2 > unit's strength": "that has less than 2 strength",
    "unit's strength < 2 or unit's strength is 5": "if it has less than 2 strength or has exactly 5 strength",
    "unit's strength > 1 and unit's strength < 5": "if it has more than 1 strength and has less than 5 strength",
    "unit's purse <= 1 order": "if its purse is at most 1 order",
    "unit's shelter is none": "unless it has a shelter",
    "unit's shelter is not intact": "unless its shelter is intact",
    "unit is not in play": "unless it is in play",
    "turn number > 2": "if the turn number is more than 2",
    "unit's side is not active side": "unless it is on the active side",
    "no tank": "if there is no tank",
    "some tank that is wounded": "if there is a wounded tank",
    "every tank is killed": "if every tank is killed",
    "no tank whose side is red is fit": "if no tank that belongs to red is fit",
    "no squad whose side is red with lowest strength is fit": (
        "if no squad that has the lowest strength among the squads that belong to red is fit"
    ),
    "count(every tank that is wounded) >= 2": "if there are at least 2 wounded tanks",
    'some tank within 3" of unit': "if there is a tank within 3″ of the squad",
}
BETWEEN = {
    "not sees(firer, target)": "unless it sees the target",
    "blocked(firer, target)": "if an obstacle lies between the squad and the target",
    "distance(firer, target) > 10 cm": "if it is more than 10 cm from the target",
    'target is not within 6" of firer or target is killed': ("that is more than 6″ from the squad or is killed"),
    "target is not a tank or target is a scout": "if the target is not a tank, or it has the scout trait",
    "firer is fit and not sees(firer, target)": "if the squad is fit, unless it sees the target",
}
# A short test on a piece qualifies its noun.
QUALIFIED = {
    "rally if unit is pinned": "A pinned squad may not rally.",
    "rally if unit is a veteran": "A squad that has the veteran trait may not rally.",
    "rally if unit's traits is veteran": "A squad that has the veteran trait may not rally.",
    "rally if unit's traits is none": "A squad that has no traits may not rally.",
    "rally if unit is fit and unit's traits is not none": "A fit squad may not rally if it has at least one trait.",
    "rally if unit is column": "A squad in column may not rally.",
    "rally if unit is pinned and unit is not line": "A pinned squad may not rally if it is not in line.",
    "rally if unit's shots is 0": "A squad that has no shots may not rally.",
    "rally if unit's shots > 1": "A squad that has more than 1 shot may not rally.",
    "rally if unit's carried by is not none": "A squad carried by a tank may not rally.",
    "fire if target is a tank": "A squad may not fire at a tank.",
    "fire if target is a tank and target is wounded": "A squad may not fire at a wounded tank.",
    "fire if target's side is firer's side": "A squad may not fire at a friendly target.",
    "fire if firer is pinned and target is fit": "A pinned squad may not fire at a fit target.",
}


@pytest.mark.parametrize(("ban", "words"), QUALIFIED.items())
def test_a_short_test_goes_with_its_noun(ban, words):
    assert rule(f"forbid {ban}") == words


@pytest.mark.parametrize(("test", "words"), OWN.items())
def test_about_the_actor(test, words):
    sentence = f"A squad {words} may not rally." if words.startswith("that ") else f"A squad may not rally {words}."
    assert rule(f"forbid rally if {test}") == sentence


@pytest.mark.parametrize(("test", "words"), BETWEEN.items())
def test_about_two_pieces(test, words):
    assert rule(f"forbid fire if {test}") == f"A squad may not fire at a target {words}."


def test_an_argument_that_plays_no_part_is_left_out():
    assert rule("forbid fire if firer is pinned") == "A pinned squad may not fire."


def test_a_denied_indefinite_subject_becomes_no():
    assert rule("forbid fire if not blocked(firer, target) or firer is pinned") == (
        "A squad may not fire at a target if no obstacle lies between the squad and the target or the squad is pinned."
    )


@pytest.mark.parametrize(
    ("test", "item"),
    [
        ("unit's shelter is not intact", "it has no shelter or its shelter is not intact."),
        ("not unit's limit <= 3 cm", "it has no limit or its limit is more than 3 cm."),
        ("not unit's shelter's walls >= 2", "it has no shelter or its shelter has fewer than 2 walls."),
    ],
)
def test_a_denial_is_true_of_what_is_absent(test, item):
    assert rule(f"forbid rally if unit is pinned and {test}") == f"A pinned squad may not rally if {item}"


def test_a_denial_is_true_of_a_kind_without_the_attribute():
    text = rule("forbid fire if firer is pinned and not target's strength > 2")
    assert text.endswith(" if the target is not a squad, or it has at most 2 strength.")


def test_what_is_known_to_be_there_is_not_doubted():
    assert rule("forbid rally if unit's shelter is not none and unit's shelter is not intact") == (
        "A squad may not rally if it has a shelter and its shelter is not intact."
    )


def test_and_within_or_is_set_apart():
    assert rule("forbid rally if unit is killed or unit is pinned and unit is line") == (
        "A squad may not rally if it is killed, or else it is pinned and is in line."
    )


def test_a_long_selection_is_defined_after_its_sentence():
    text = rule("when rally -> (every tank where (tank is fit or turn number > 2) and tank is a scout) killed")
    assert text == (
        "When a squad rallies, every qualifying tank is killed. "
        "A tank counts as qualifying if it has the scout trait, "
        "and either it is fit or the turn number is more than 2."
    )


# Any formula, read back from its English, must have the truth table that it was written with.
WEATHER = {"wind": "the wind blows", "sun": "the sun shines", "frost": "the frost bites", "flood": "the river floods"}
ATOMS = [*WEATHER, "unit's shelter is intact"]
FACTS = "".join(f'fact {name}: yes or no\n  says "{words}"\n' for name, words in WEATHER.items())


@st.composite
def formulas(draw, atoms=None):
    atoms = atoms or draw(st.lists(st.sampled_from(ATOMS), min_size=2, unique=True))
    if len(atoms) == 1:
        text = atoms[0]
    else:
        cut = draw(st.integers(1, len(atoms) - 1))
        text = f"({draw(formulas(atoms[:cut]))} {draw(st.sampled_from(['and', 'or']))} {draw(formulas(atoms[cut:]))})"
    return f"(not {text})" if draw(st.booleans()) else text


def meanings(world):
    """A strict reader: "its shelter is not intact" needs a shelter to be true."""
    said = {"it has no shelter": world["shelter"] is None}
    for owner in ("its", "the squad's"):
        said[f"{owner} shelter is intact"] = world["shelter"] == "intact"
        said[f"{owner} shelter is not intact"] = world["shelter"] == "ruined"
    said["the squad has no shelter"] = said["it has no shelter"]
    for name, words in WEATHER.items():
        subject, verb = words.rsplit(" ", 1)
        said |= {words: world[name], f"{subject} does not {verb[:-1]}": not world[name]}
    return said


def read(text, items, said):
    text = text.lower().rstrip(".:")
    if ", unless " in text:
        premise, proviso = text.split(", unless ")
        return read(premise, [], said) and not read(proviso, items, said)
    if "of these" in text:
        starts = [at for at, line in enumerate(items) if line.startswith("- ")]
        pairs = zip(starts, [*starts[1:], len(items)], strict=True)
        parts = [read(items[a][2:], [line[2:] for line in items[a + 1 : b]], said) for a, b in pairs]
        return any(parts) if text.startswith("at least one") else all(parts)
    for pattern, combine in ((",? or else ", any), (",? and either ", all)):
        if len(parts := re.split(pattern, text)) > 1:
            return combine([read(part, [], said) for part in parts])
    text = text.removeprefix("either ")
    assert not (" and " in text and " or " in text), text
    return (any if " or " in text else all)([said[part] for part in re.split(r",? and |,? or |, ", text)])


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(formulas())
def test_the_english_has_the_truth_table_of_the_source(formula):
    first, *items = filter(None, entry(f"{FACTS}rule test:\n  forbid rally if {formula}\n").splitlines())
    word, text = re.fullmatch(r"A squad may not rally (if|unless) (.*)", first).groups()
    python = compile(formula.replace("unit's shelter is intact", "(shelter == 'intact')"), "formula", "eval")
    for *weather, shelter in itertools.product(*[(True, False)] * len(WEATHER), (None, "intact", "ruined")):
        world = {**dict(zip(WEATHER, weather, strict=True)), "shelter": shelter}
        assert (read(text, items, meanings(world)) == (word == "if")) == eval(python, {}, world), world


@pytest.mark.parametrize(
    ("test", "words"),
    [
        ("some squad is pinned and some squad is fit", "at least one squad is pinned and at least one squad is fit"),
        ("some unit is a tank and some unit is fit", "at least one unit is a tank and at least one unit is fit"),
        ("every squad is pinned or every squad is fit", "every squad is pinned or every squad is fit"),
        ("no squad is pinned and no squad is fit", "no squad is pinned and no squad is fit"),
        ("no squad is pinned or no squad is fit", "no squad is pinned or no squad is fit"),
        (
            "some squad is a veteran and some squad is line",
            "at least one squad has the veteran trait and at least one squad is in line",
        ),
        ("some squad is pinned or some squad is fit", "at least one squad is pinned or fit"),
        ("every squad is pinned and every squad is fit", "every squad is pinned and fit"),
    ],
)
def test_a_quantified_subject_is_said_once_only_if_that_keeps_the_sense(test, words):
    assert rule(f"forbid rally if {test}") == f"A squad may not rally if {words}."


def test_an_authors_indefinite_subject_may_be_two_things():
    assert rule("forbid fire if blocked(firer, target) and blocked(target, firer)") == (
        "A squad may not fire at a target if an obstacle lies between the squad and the target "
        "and an obstacle lies between the target and the squad."
    )


@pytest.mark.parametrize(
    ("type", "test", "words"),
    [
        ("number", "> 0", "A van may not rest if its litres are more than 0."),
        ("0..", "> 0", "A van that has at least one litre may not rest."),
        ("-3..3", "<= 0", "A van may not rest if its litres are 0 or less."),
        ("0..3", "<= 0", "A van that has no litres may not rest."),
        ("number", "is 0", "A van that has no litres may not rest."),
    ],
)
def test_only_what_can_be_counted_is(type, test, words):
    source = f"kind van:\n  litres: {type}\naction rest (van: van)\nrule test:\n  forbid rest if van's litres {test}"
    assert entry(source) == words


def test_two_tests_are_compared_case_by_case():
    assert rule("forbid rally if unit's pinned is (turn number > 2)") == (
        "A squad may not rally if at least one of these is true:\n\n"
        "- It is pinned and the turn number is more than 2.\n"
        "- The squad is not pinned and the turn number is 2 or less."
    )


def test_three_long_alternatives_are_a_list():
    assert rule('forbid fire if target is within 2" of firer or firer is not line or firer is a scout') == (
        "A squad may not fire at a target if at least one of these is true:\n\n"
        "- The target is within 2″ of the squad.\n- The squad is not in line.\n- It has the scout trait."
    )
