"""Where a variant's headings go, what shifts then give, and the cells that are copied from `otherwise`."""

import pytest

from tests.variants.fleet import attempt, built, holds

WINDS = "enumeration wind: calm < breeze < gale\n"
SQUALL = "extend enumeration wind: breeze < squall\n"
ORDERS = [("one", "two"), ("two", "one")]


def table(opening, *headings):
    return f"{opening}:\n" + "".join(f"  | {heading} | {n} |\n" for n, heading in enumerate(headings, 1))


def headings(made, name="pace"):
    (node,) = (each for each in made.ruleset.origin.entries if getattr(each, "keys", 0) and each.name.text == name)
    return [", ".join(label.span.text for label in row.heading.labels) for row in node.body]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (("6", "5", "4"), ("otherwise",), ["6", "5", "4", "otherwise"]),
        (("6", "5"), ("otherwise", "7", "4"), ["7", "6", "5", "4", "otherwise"]),
        (("10 cm", "30 cm", "otherwise"), ('5"', "50 mm"), ["50 mm", "10 cm", '5"', "30 cm", "otherwise"]),
        (("0.25", "0.75", "otherwise"), ("50%",), ["0.25", "50%", "0.75", "otherwise"]),
        (("calm", "gale", "otherwise"), ("breeze",), ["calm", "breeze", "gale", "otherwise"]),
        (("gale", "breeze", "otherwise"), ("calm",), ["gale", "breeze", "calm", "otherwise"]),
        (("ball", "grape", "otherwise"), ("chain",), ["ball", "chain", "grape", "otherwise"]),
        (("1", "5", "3", "otherwise"), ("2",), ["1", "5", "3", "2", "otherwise"]),
    ],
)
def test_a_new_heading_keeps_to_the_order_of_the_table(old, new, expected):
    made = built(low=WINDS + table("table pace by x", *old), one=("low", table("extend table pace", *new)))
    assert headings(made) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("| 1 | 9 |", ["1", "2, 3", "4"]),
        ("| 2 | 9 |", ["1", "2", "3", "4"]),
        ("| 3 | 9 |\n  | 2 | 9 |\n  | 1 | 9 |", ["1, 2, 3", "4"]),
    ],
)
def test_a_split_keeps_the_labels_in_order(cells, expected):
    made = built(low=table("table pace by x", "1, 2, 3", "4"), one=("low", f"replace cells of pace:\n  {cells}"))
    assert headings(made) == expected


SHIFTED = WINDS + table("table pace by wind", "calm", "breeze", "gale")
SHIFTED += "value next pace (wind: wind) = pace(wind shifted by 1)"
SQUALL_ROW = "extend table pace:\n  | squall | 7 |\n"


@pytest.mark.parametrize("text", [SQUALL + SQUALL_ROW, SQUALL_ROW + SQUALL])
def test_a_shift_passes_through_a_new_member(text):
    tests = ("next pace(breeze) is 7", "next pace(squall) is 3", "next pace(gale) is 3")
    assert holds(*tests, low=SHIFTED, one=("low", text))


@pytest.mark.parametrize("order", ORDERS)
def test_new_rows_follow_the_order_that_is_settled(order):
    two = "extend enumeration wind: breeze < gust\nextend table pace:\n  | gust | 8 |"
    both = (*order, "extend enumeration wind: gust < squall")
    tests = ("next pace(breeze) is 8", "next pace(gust) is 7", "next pace(squall) is 3")
    assert holds(*tests, low=SHIFTED, one=("low", SQUALL + SQUALL_ROW), two=("low", two), both=both)


SPLIT = "replace cells of harm:\n  | | 1..2 |\n  | ball | 9 |"
SHIFT = "value heavier = harm(ball shifted by 1, 1)"


def test_a_split_is_refused_only_on_a_key_that_is_shifted():
    _, (error,) = attempt(low=SHIFT, one=("low", SPLIT))
    assert (error.code, error.span.text, error.related[0].span.text) == ("unclear-shift", "ball", "ball shifted by 1")
    assert holds("further is 1", low="value further = harm(ball, 1 shifted by 1)", one=("low", SPLIT))


def test_only_a_shift_that_is_written_above_a_split_knows_of_it():
    assert holds("heavier is 3", one=SPLIT, two=("one", SHIFT))
    _, (error,) = attempt(one=SPLIT, two=SHIFT, both=("one", "two", ""))
    assert error.code == "unclear-shift"
    whole = "replace table harm by shot, range:\n  | | 1.. |\n  | ball, chain | 4 |\n  | grape | 5 |"
    assert holds("heavier is 5", one=SPLIT, two=SHIFT, both=("one", "two", whole))


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        (("ball", "chain"), "grape", "ball"),
        (("1", "5", "3"), "2", "1"),
        (("1, 3", "5"), "2", "1"),
        (("6",), "5", "6"),
    ],
)
def test_a_heading_with_no_clear_place_is_refused_on_a_key_that_is_shifted(old, new, key):
    low = table("table pace by x", *old, "otherwise") + f"value next pace = pace({key} shifted by 1)"
    _, (error,) = attempt(low=low, one=("low", table("extend table pace", new)))
    assert (error.code, error.span.text) == ("unclear-shift", new)


ROW = "extend table harm:\n  | | otherwise |\n  | grape | {} |\n"
COLUMN = "extend table harm:\n  | | 3..4 |\n  | otherwise | {} |\n"
REST = "replace cells of harm:\n  | | 5..6 |\n  | otherwise | 7 |\n"
VERDICT = "replace cells of harm:\n  | | {} |\n  | grape | {} |\n"


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(("two", "column", "reach"), [(COLUMN.format(7), "3..4", 3), (REST, "5..6", 5)])
def test_a_copied_cell_that_the_order_would_decide_clashes(order, two, column, reach):
    one = ROW.format(6)
    _, (error,) = attempt(one=one, two=two, both=(*order, ""))
    assert error.code == "variant-clash" and f"`grape` and `{column}`" in error.message
    for figure in (6, 7):
        verdict = VERDICT.format(column, figure)
        assert holds(f"harm(grape, {reach}) is {figure}", one=one, two=two, both=(*order, verdict))


@pytest.mark.parametrize("order", ORDERS)
def test_copies_that_are_the_same_agree(order):
    assert holds("harm(grape, 3) is 6", one=ROW.format(6), two=COLUMN.format(6), both=(*order, ""))


def test_the_order_of_lines_decides_no_cell_either():
    text = ROW.format(6) + COLUMN.format(7)
    _, (error,) = attempt(one=text)
    assert error.code == "variant-clash"
    assert holds("harm(grape, 3) is 8", one=text + VERDICT.format("3..4", 8))


def test_a_copy_of_a_copy_is_settled_too():
    variants = {
        "one": "extend table harm:\n  | | 1..2 |\n  | grape | 6 |",
        "two": "extend table harm:\n  | | 3..4 |\n  | ball, chain | 7 |",
        "three": "replace cells of harm:\n  | | otherwise |\n  | otherwise | 8 |",
    }
    edges = VERDICT.format("otherwise", 1) + "replace cells of harm:\n  | | 3..4 |\n  | otherwise | 2 |\n"
    _, errors = attempt(**variants, all=(*variants, edges))
    assert errors and all("`grape` and `3..4`" in error.message for error in errors)
    assert holds("harm(grape, 3) is 5", **variants, all=(*variants, edges + VERDICT.format("3..4", 5)))


def test_a_variant_copies_from_the_table_as_its_base_has_it():
    assert holds("harm(grape, 3) is 6", one=ROW.format(6), two=("one", COLUMN.format(7)))
