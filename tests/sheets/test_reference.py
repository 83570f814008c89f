"""The quick reference sheet."""

import io
import re
from collections import Counter

import pdfplumber
import pytest
from click.testing import CliRunner

from ruledsl import limits
from ruledsl.book.document import Article, walk_parts
from ruledsl.book.pdf.typeset import write
from ruledsl.cli.main import ruledsl
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Paragraph
from tests.games.recipes import RECIPES, built
from tests.printing.support import Pdf
from tests.sheets.games import figures, lines, shipped, siege, tutorial
from tests.support import BUNKER, ROOT, compiled

GAMES = ["skirmish", "hex_entry", "napoleonic"]


def section(made, anchor):
    return lines(next(each.parts for each in made.reference.sections if each.anchor == anchor))


def below(made, title):
    article = next(each for each in made.reference.parts() if isinstance(each, Article) and each.title == title)
    return [each.title for each in article.body if isinstance(each, Article)]


def check_whole(made):
    """Everything that bears on play is there once, and every number that a sentence cites can be found."""
    ruleset, author = made.ruleset, writer(made.ruleset)
    numbers = author.scope.numbers
    articles = [each for each in made.reference.parts() if isinstance(each, Article)]
    assert set(Counter(each.number for each in articles).values()) <= {1}
    text = "\n".join(lines(part for each in made.reference.sections for part in each.parts))
    there = {each.number for each in articles} | set(re.findall(r"\| (\d+\.\d+)$", text, re.MULTILINE))
    events = [name for name in ruleset.events if name in ruleset.places]
    needed = [*ruleset.rules, *ruleset.tracks, *ruleset.tables, *ruleset.values, *events]
    assert {numbers[name] for name in needed if name in numbers} <= there
    assert set(re.findall(r"\((\d+\.\d+)\)", text)) <= there
    entries = dict(pair for division in author.numbering.divisions for pair in division.entries)
    for name in (each for each in ruleset.rules if each in numbers):
        assert all(line in text for line in lines(author.passage(numbers[name], entries[numbers[name]]).body))


@pytest.mark.parametrize("name", GAMES)
def test_a_shipped_sheet_is_whole_and_fits_one_piece_of_paper(name):
    check_whole(shipped(name))
    with pdfplumber.open(io.BytesIO(write(shipped(name).reference).data)) as pdf:
        assert len(pdf.pages) <= 2
        for page in pdf.pages:
            assert all(25 < each["x0"] < page.width - 25 and each["bottom"] < page.height - 15 for each in page.chars)
        assert Counter(round(each["size"], 1) for each in pdf.chars).most_common(1)[0][0] >= 8


def test_the_longest_translated_sheet_fits_too(tmp_path):
    source = ROOT / "rulebooks/skirmish/late_war.rules"
    options = ["--document", "reference", "--format", "pdf", "--lang", "ru", "-o", str(tmp_path)]
    assert CliRunner().invoke(ruledsl, ["build", str(source), *options]).exit_code == 0
    with pdfplumber.open(tmp_path / "late_war/late_war.reference.ru.pdf") as pdf:
        assert len(pdf.pages) == 2


def test_any_game_gets_a_whole_sheet():
    for made in (siege(), shipped("late_war"), tutorial(), compiled(BUNKER), *map(built, RECIPES)):
        check_whole(made)


def test_the_turn_has_each_phase_with_its_actions():
    assert section(siege(), "turn")[2:] == [
        "March phase: march (4.1).",
        "Battle phase: loose (2.2).",
        "In any phase: snipe (3.5) and jeer (4.3).",
        "Reset after each turn | Value | Rule",
        "Steps left | 3 steps | 1.6",
    ]


def test_actions_have_their_costs_and_limits():
    assert "Forced march | 1 activation point; once in any 2 turns | 3.2" in section(shipped("napoleonic"), "actions")
    rows = section(shipped("hex_entry"), "actions")
    assert {"Start | 1 MP | 12.2", "Bail out | – | 10.2", "Overrun | See the rule | 6.2"} <= set(rows)


def test_a_limit_that_pieces_share_is_not_passed_off_as_their_own():
    assert "Loose | Twice per turn | 2.2" in section(siege(), "actions")
    assert "Loose | Twice per turn (see the rule) | 2.2" in section(siege(("turn for engine", "turn")), "actions")


def test_distances_say_which_side_of_them_is_allowed():
    assert "Charge distance | 3 hexes or more | 9.5" in section(shipped("hex_entry"), "numbers")
    assert "Line of retreat | 45° or less | 6.3" in section(shipped("napoleonic"), "numbers")
    assert {"Weapon range | 12″ or less | 3.4", "Long range | 6″ | 3.2"} <= set(section(tutorial(), "numbers"))


def test_rules_stand_in_the_order_of_play():
    made = shipped("skirmish")
    assert below(made, "Throw grenade") == ["Grenadiers", "Out of reach", "Blind throw"]
    assert below(made, "Successful shot")[1:] == [
        "Shell burst",
        "Hit on a machine",
        "Fragments on a structure",
        "Hit on a structure",
    ]
    assert len(below(shipped("hex_entry"), "No entry")) == 8
    assert below(siege(), "Needed") == ["Rubble", "Greek fire"]


def test_a_rule_that_stands_elsewhere_is_pointed_to():
    articles = {each.title: each for each in shipped("skirmish").reference.parts() if isinstance(each, Article)}

    def text(title):
        return lines(each for each in articles[title].body if isinstance(each, Paragraph))[-1]

    assert text("Indirect fire").endswith("Restricted by 4.4, 4.6 and 7.15.")
    assert text("Grenade wounds").endswith("But see 4.18 and 7.11.")


def test_the_order_of_modifiers_is_given_only_if_it_can_matter():
    assert section(siege(), "modifiers")[0].startswith("First add")
    assert section(tutorial(), "modifiers")[0] == "3.1 Score needed"


def test_a_changed_number_reaches_the_tables_the_text_and_the_pictures():
    sheet = siege(("> 2 hexes", "> 5 hexes"), ("reserve 22", "reserve 6"), ("hit 23", "hit 7")).reference
    text = "\n".join(lines(walk_parts(part for each in sheet.sections for part in each.parts)))
    assert "Short steps | 5 hexes or less" in text and "more than 5 hexes" in text and "2 hexes" not in text
    assert "7: The wall is breached" in figures(sheet)["track-2-5"].alt


def test_the_longest_chain_of_exceptions_is_printed():
    lines = [f"rule no{n} overrides no{n - 1}:\n  cancel if target's hits > {n}\n" for n in range(1, limits.CHAIN)]
    made = compiled(f"{BUNKER}rule no0:\n  forbid hit\n{''.join(lines)}")
    sheet = Pdf(write(made.reference).data)
    assert [n for n in range(limits.CHAIN) if not sheet.pages_with(f"No{n}.")] == []


def test_a_game_too_big_for_two_sides_runs_on_in_legible_type():
    note = "  > " + "The umpire reads this aloud to both players. " * 16
    rules = "".join(f"rule no{n}:\n  forbid hit if target's hits > {n}\n{note}\n" for n in range(45))
    sheet = Pdf(write(compiled(BUNKER + rules).reference).data)
    assert len(sheet.pages) > 2 and all(sheet.pages_with(f"No{n}.") for n in range(45))
    assert Counter(round(each["size"], 1) for each in sheet.pages[1].chars).most_common(1)[0][0] == 8.5
