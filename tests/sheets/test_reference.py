"""The quick reference sheet. What its rows should say is read from the rules' source."""

import re
from functools import cache

import pytest
from babel import Locale
from click.testing import CliRunner

from ruledsl import limits
from ruledsl.book.document import Article
from ruledsl.book.pdf.typeset import write
from ruledsl.book.reference.naming import Book
from ruledsl.cli.main import ruledsl
from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st
from ruledsl.model.walk import find
from ruledsl.prose.passages import writer
from ruledsl.prose.text import Paragraph, plain
from ruledsl.translation.translator import Translator
from tests.games.recipes import RECIPES, built
from tests.oracle.effort import batch
from tests.oracle.strategies import game_draft, ground_draft
from tests.printing.support import Pdf, squeezed
from tests.sheets.games import figures, lines, shipped, siege, tutorial
from tests.support import BUNKER, ROOT, compiled

SOURCES = sorted(
    each
    for each in ROOT.glob("rulebooks/*/*.rules")
    if re.search(r'^(ruleset|variant) "', each.read_text("utf-8"), re.M)
)
LARGEST = "bunker_assault"
CITED = r"\d+\.\d+[a-z]*"

DUEL = """
ruleset "Duel"
kind knight:
  position: point
  skill: 2..6 = 4
  wounds: 0..9 = 0
  tired: yes or no
  mounted: yes or no
value needed (knight: knight, foe: knight): 2..6 = knight's skill
action joust (knight: knight, foe: knight):
  roll blow = d6
  if blow >= needed(knight, foe) -> foe's wounds += 1
rule lance:
  forbid joust if distance(knight, foe) > 3"
rule rest:
  forbid joust if knight is tired
rule weary:
  needed -= 1 if foe is tired
"""


def rows(made, anchor=None):
    """Its lines, with each rule's number as `#`."""
    parts = (part for each in made.reference.sections if anchor in (None, each.anchor) for part in each.parts)
    return [re.sub(rf"(?<![\d.=] ){CITED}|(?<=see ){CITED}", "#", each) for each in lines(parts)]


@cache
def duel(more="", old="", new=""):
    assert old in DUEL
    return compiled(DUEL.replace(old, new) + more)


@cache
def games():
    classics = (compiled(each.read_text("utf-8")) for each in sorted(ROOT.glob("tests/games/classics/*.rules")))
    return [
        *(shipped(each.stem) for each in SOURCES),
        siege(),
        tutorial(),
        *classics,
        *map(built, RECIPES),
        *generated(6),
    ]


def generated(count):
    drafts = [make(number) for make in (ground_draft, game_draft) for number in range(count)]
    return [*batch(count), *(compiled(each.source()) for each in drafts)]


def build(source, folder, *options):
    result = CliRunner().invoke(ruledsl, ["build", str(source), "--document", "reference", "-o", str(folder), *options])
    assert result.exit_code == 0 and "warning" not in result.output, result.output


@pytest.mark.parametrize(
    ("source", "paper"),  # Letter is the shorter page
    [*((each, "letter") for each in SOURCES), *((each, "a4") for each in SOURCES if each.stem == each.parent.name)],
    ids=lambda each: getattr(each, "stem", each),
)
def test_a_shipped_sheet_is_one_legible_page_in_each_language(source, paper, tmp_path):
    languages = ["en", *(each.suffixes[0][1:] for each in source.parent.glob(f"{source.stem}.*.po"))]
    build(source, tmp_path, "--format", "pdf", "--paper", paper, "--lang", ",".join(languages))
    printed = [Pdf(each.read_bytes()) for each in tmp_path.glob("*/*.pdf")]
    assert len(printed) == len(languages)
    for pdf in printed:
        assert len(pdf.pages) == (2 if source.stem == LARGEST else 1)
        for page in pdf.pages:
            assert min(each["size"] for each in page.chars) > 7.99
            assert all(25 < each["x0"] < page.width - 25 and each["bottom"] < page.height - 15 for each in page.chars)


@pytest.mark.parametrize("name", ["river_line", LARGEST])
def test_the_pdf_has_every_cell(name):
    made = shipped(name)
    text = squeezed("".join(Pdf(write(made.reference).data).texts))
    cells = (cell for line in lines(p for s in made.reference.sections for p in s.parts) for cell in line.split(" | "))
    assert [each for each in cells if squeezed(each) not in text] == []


@pytest.mark.parametrize("name", ["napoleonic", "squares"])
def test_a_stored_translation_gives_a_whole_sheet(name, tmp_path):
    build(ROOT / f"tests/compatibility/first/napoleonic/{name}.rules", tmp_path, "--format", "md", "--lang", "fr")
    text = (tmp_path / name / f"{name}.reference.fr.md").read_text(encoding="utf-8")
    assert "Marche forcée" in text and not re.search(r"\[en\\?\]|non traduit|not translated", text)


def test_a_sheet_asks_for_no_name_that_the_book_and_the_resolver_do_not():
    def names(made, make):
        voice = Translator(Locale("de"), [])
        make(made.speaking(voice))
        return {each.identity for each in voice.requests if each.sort == "name"}

    for made in games():
        known = names(made, lambda each: (each.with_lookups(each.book), each.phrases))
        assert names(made, lambda each: each.reference) - known == set(), made.ruleset.title


def test_whatever_restricts_modifies_rolls_or_wins_is_cited_and_so_are_its_exceptions():
    for made in games():
        ruleset, book = made.ruleset, Book.of(writer(made.ruleset))
        printed = lines(part for each in made.reference.sections for part in each.parts)
        names = {*ruleset.tables, *ruleset.tracks, *(e.name for e in ruleset.actions if e.name in ruleset.places)}
        for event in ruleset.events.values():
            for name, steps in ((event.name, event.body), *((each.rule, each.outcome) for each in event.reactions)):
                names |= {name} if find(steps, ex.Roll) or find(steps, st.Win) else set()
        wanted = {book.numbers.get(name, "") for name in names}
        for subject, cases in case_lists(ruleset):
            own = [each for each in cases if isinstance(each.outcome, cs.Forbid | cs.Stop | cs.Must | cs.Adjust)]
            wanted |= {book.stating(subject, each) for each in own if each.rule in ruleset.rules}
            wanted |= {book.stating_exception(subject, each, cases[at]) for each in own for at in each.beaten_by}
        assert wanted - {"", *re.findall(CITED, "\n".join(printed))} == set(), ruleset.title


def case_lists(ruleset):
    events = [(e.name, each) for e in (*ruleset.actions, *ruleset.ways) for each in (e.bans, e.stops, e.duties)]
    return [*events, *((name, each.cases) for name, each in ruleset.values.items())]


def test_a_rule_that_is_cited_away_from_its_own_number_is_stated_there():
    for made in games():
        book = Book.of(writer(made.ruleset))
        stated = {each.number: each.stated for each in made.book.parts() if isinstance(each, Article)}
        for subject, cases in case_lists(made.ruleset):
            for case in (each for each in cases if each.rule in book.numbers):
                number = book.stating(subject, case)
                assert number == book.numbers[case.rule] or case.rule in stated[number], made.ruleset.title


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("hex_entry", "| 1 MP |  |  | not moving (12.1)"),
        ("hex_entry", "| 1 MP |  |  | moving (12.3)"),
        ("hex_entry", "has carrier (10.2)"),
        ("hex_entry", "CX, unless charging | + CX penalty | 11.2b"),
        ("hex_entry", "; see No entry (2.1a, but see 6.1a)"),
        ("hex_entry", "otherwise has failed a task check"),
        ("hex_entry", "Repulse | in some cases: d6 → see the rule"),
        ("napoleonic", "Always, unless infantry unit and light | max 50%"),
        ("napoleonic", "only if allowed by 4.2b, 4.2c (4.2a)"),
        ("napoleonic", "Cross (2.3) |  | see the rule"),
        ("to_hit", "Roll to hit | distance > 20″, vehicle, …: d6 ≥ 4"),
        ("to_hit", "(4.2) | may lead to Roll to hit (4.4), Detection test (7.8) |"),
        ("to_hit", "(5.2) | may lead to Detection test (7.8) |"),
        ("bunker_assault", "Concealment does not apply (target): (rate of fire) d6"),
        ("bunker_assault", "not protected by a vehicle"),
        ("warband", "may lead to Attack (9.1) against it"),
        ("warband", "gap ≤ reach + d6″ →"),
        ("warband", "End of any phase: may have to wait (5.1)"),
        ("warband", "End of the turn | turn > 1: glory +1 for each objective, decided by Claim (10.1a) …"),
        ("warband", "End of the game | in some cases: glory +2 |"),
        ("nightfall", "Dark and gap > 9″ | no |"),
        ("marches", "twice per turn for each block |"),
        ("marches", "Plan beacon and area's holder = own side"),
        ("marches", "5.2 Fighting a battle\nDuring the battle phase"),
        ("winter", "Winter: turn = 4 or 8 (7.1)."),
        ("spring_flood", "In flood: turn = 2, 3 or 4 (8.1a)."),
        ("river_line", "d6 ≥ 3 → hexside has no bridge"),
    ],
)
def test_a_shipped_sheet_says(name, said):
    assert said in "\n".join(lines(part for each in shipped(name).reference.sections for part in each.parts))


@pytest.mark.parametrize(
    ("name", "unprinted"),
    [
        ("late_war", "out of rockets|lying low"),
        ("warband", "watchmen|keeping clear|taking the field|bearers"),
        ("marches", "battle is joined|field|place"),
        ("river_line", "work for sappers|threatened|aim|place"),
        ("hex_entry", "balked"),
        ("bunker_assault", "new shelter"),
    ],
)
def test_a_sheet_has_no_name_that_the_book_never_prints(name, unprinted):
    assert re.findall(rf"\b(?:{unprinted})\b", "\n".join(rows(shipped(name))), re.IGNORECASE) == []


@pytest.mark.parametrize(("change", "is_rolled"), [("", False), ("  knight not mounted\n", True)])
def test_a_roll_is_left_out_only_if_the_action_can_never_lead_to_it(change, is_rolled):
    made = duel(
        "value riding (knight: knight) = knight is mounted\nevent jolt (knight: knight)\n"
        f"action leap (knight: knight):\n{change}  jolt(knight)\n"
        "rule horse:\n  forbid leap unless riding(knight)\n"
        "rule fall:\n  when jolt:\n    roll test = d6\n    if test > 5 -> knight tired\n"
        "rule seat overrides fall:\n  when jolt if riding(knight) -> nothing\n"
    )
    assert ("may lead to" in "\n".join(rows(made, "actions"))) == is_rolled


def test_no_sentence_of_the_book_is_reprinted():
    for name in ("skirmish", "warband", "river_line"):
        made = shipped(name)
        book = (plain(s) for each in made.book.parts() if isinstance(each, Paragraph) for s in each.sentences)
        sheet = "\n".join(lines(part for each in made.reference.sections for part in each.parts))
        assert [each for each in book if len(each) > 30 and each in sheet] == []


def test_a_small_game_has_a_small_sheet():
    assert rows(duel()) == [
        "Each turn: actions in any order.",
        "Action | Range | Roll | Conditions",
        "Joust (#) | ≤ 3″ (#) | d6 ≥ needed → foe's wounds +1 | not tired (#)",
        "Needed | skill | #",
        "Foe tired | −1 | #",
        "Always | min 2, max 6 | #",
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('> 3"', '>= 3"', "| < 3″ (#) |"),
        ('if distance(knight, foe) > 3"', 'unless 5" <= distance(foe, knight)', "| ≥ 5″ (#) |"),
        ('> 3"', '> 3" and knight is mounted', "| mounted: ≤ 3″ (#) |"),
        ("if knight is tired", "unless foe is tired", "| foe tired (#)"),
        ("if knight is tired", "if knight is tired or not foe is mounted", "| not tired, foe mounted (#)"),
        ("if knight is tired", "if knight is tired and foe is mounted", "| see #"),
        ("joust if knight is tired", "joust", "| not allowed (#)"),
        ("blow >= needed", "blow + 1 < 2 * needed", "d6 + 1 < 2 × needed →"),
        ("blow >= needed(knight, foe)", "blow >= 9 - (knight's skill - foe's skill)", "≥ 9 − (skill − foe's skill)"),
        ("d6\n  if blow >= needed(knight, foe)", "2d6\n  if blow >= 7", "2d6 ≥ 7 →"),
        ("d6\n  if blow >= needed(knight, foe)", "3d6\n  if count(blow >= 5) > 1", "3d6, count each ≥ 5"),
        ("d6\n  if blow >= needed(knight, foe)", "3d6\n  if count(blow is not 1) > 1", "3d6, count each ≠ 1"),
        ("+= 1", "+= 1\n  otherwise -> knight tired", "foe's wounds +1; otherwise tired"),
        ("needed -= 1 if foe", "needed *= 2 if knight", "Knight tired | ×2 | #"),
        ("needed -= 1", "needed at most 3", "Foe tired | max 3 | #"),
        ("if foe is tired", "if foe is tired and (foe is mounted or knight is mounted)", "and (foe mounted or knight"),
        ("if foe is tired", "if count(every knight that is tired) > 2", "In some cases | −1 | #"),
        ("  roll blow", "  twice per turn for knight\n  roll blow", "| twice per turn |"),
        ("  roll blow", "  twice per turn for foe\n  roll blow", "| twice per turn for each foe |"),
        ("  roll blow", "  twice per turn\n  roll blow", "| twice per turn (see the rule) |"),
    ],
)
def test_a_row_follows_its_rule(old, new, said):
    assert said in "\n".join(rows(duel("", old, new)))


def test_a_row_points_to_its_exceptions():
    made = duel(
        "rule spurs overrides rest:\n  allow joust if knight is mounted\n"
        "rule saddle overrides weary:\n  cancel if foe is mounted\n"
    )
    assert {"not tired … (#)", "Foe tired, unless foe mounted"} <= {e for row in rows(made) for e in row.split(" | ")}
    made = duel('chapter "Spurs"\nrule spurs overrides rest:\n  allow joust if knight is mounted\n')
    numbers = writer(made.ruleset).scope.numbers
    assert f"not tired ({numbers['rest']}, but see {numbers['spurs']})" in "\n".join(lines(made.reference.parts()))


def test_dice_that_are_counted_twice_are_rolled_once():
    steps = "3d6\n  foe's wounds += count(blow >= 5)\n  knight's wounds += count(blow is 1)"
    text = "\n".join(rows(duel("", "d6\n  if blow >= needed(knight, foe) -> foe's wounds += 1", steps)))
    assert text.count("3d6") == 1 and "the same dice, count each = 1" in text


def test_modifiers_stand_in_the_order_that_they_apply():
    made = duel("rule cap:\n  needed at most 5\nrule horse:\n  needed *= 2 if foe is mounted\n")
    assert [each.split(" | ")[1] for each in rows(made, "modifiers")[1:4]] == ["−1", "×2", "max 5"]
    assert rows(made, "modifiers")[-1] == "Apply the rows from top to bottom."


def test_the_turn_has_each_phase_with_its_actions():
    assert rows(siege(), "turn")[1:] == [
        "March phase: march",
        "Battle phase: loose",
        "In any phase: snipe, jeer.",
        "End of the turn: reset steps left.",
    ]
    marches = "\n".join(rows(shipped("marches"), "turn"))
    assert "Council phase (all sides at once)" in marches and "Each side in turn, starting with leader" in marches


def test_actions_have_their_costs():
    assert any("1 activation point; once in any 2 turns" in each for each in rows(shipped("napoleonic"), "actions"))
    actions = "\n".join(rows(shipped("hex_entry"), "actions"))
    assert "Start (#) | 1 MP |" in actions and "Overrun (#) | see the rule |" in actions
    assert "Unload (#) | allowance ÷ 4, round up, from MP left |" in actions


def test_a_board_game_has_its_step_costs_results_profiles_and_victory():
    made = shipped("river_line")
    steps = {"March | terrain cost | #", "Open water | +2 MP | #", "Zones of control … | stop | #"}
    assert steps <= set(rows(made, "routes"))
    tables = rows(made, "tables")
    assert "4 | Stalemate | Exchange | Withdrawal | Withdrawal | Rout | Rout" in tables
    assert {"Repulse | one of attackers: Loss (#)", "Stalemate | no effect"} <= set(tables)
    assert len(rows(made, "profiles")) == len((ROOT / "rulebooks/river_line/units.csv").read_text("utf-8").splitlines())
    assert rows(made, "victory")[1:3] == [
        "The Bridges | 7 turns; reinforcements on turns 2, 4 | #",
        "End of the game | score (red) ≥ 5 → win for red; otherwise win for blue | #",
    ]


def test_a_number_is_given_once():
    numbers = rows(shipped("skirmish"), "numbers")
    assert "Blast range | 1″ | #" in numbers and not any("Throwing range" in each for each in numbers)
    assert "Recoil, flee | ≤ 45° | #" in rows(shipped("napoleonic"), "numbers")


def test_a_changed_number_reaches_the_tables_and_the_pictures():
    made = siege(("> 2 hexes", "> 5 hexes"), ("reserve 22", "reserve 6"), ("hit 23", "hit 7"))
    text = "\n".join(rows(made))
    assert "≤ 5 hexes" in text and "2 hexes" not in text and "7 | breached" in text
    assert ["7: breached" in each.alt for each in figures(made.reference).values()] == [True]


def test_the_longest_chain_of_exceptions_is_printed():
    chain = [f"rule no{n} overrides no{n - 1}:\n  cancel if target's hits > {n}\n" for n in range(1, limits.CHAIN)]
    made = compiled(f"{BUNKER}rule no0:\n  forbid hit\n{''.join(chain)}")
    numbers, sheet = writer(made.ruleset).scope.numbers, Pdf(write(made.reference).data)
    assert [n for n in range(limits.CHAIN) if not sheet.pages_with(numbers[f"no{n}"])] == []


@pytest.mark.parametrize("paper", ["a4", "a5"])
def test_a_game_too_big_for_two_sides_runs_on_in_legible_type(paper):
    rules = "".join(f"value v{n} (knight: knight) = 0\nrule r{n}:\n  v{n} += {7000 + n}\n" for n in range(160))
    sheet = Pdf(write(duel(rules).reference, paper).data)
    assert len(sheet.pages) > 2 and all(sheet.pages_with(f"+{7000 + n}") for n in range(160))
    assert min(each["size"] for page in sheet.pages for each in page.chars) > 7.99
