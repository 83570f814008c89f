"""The sheet of changes, errata, and the marked book."""

import re
import shlex

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.book.changes.editions import original
from ruledsl.book.changes.redline import redlined, transfer_marks
from ruledsl.book.document import Article, Marked, WorkedExample
from ruledsl.cli.main import ruledsl
from ruledsl.prose.printed import printed_order
from ruledsl.prose.scope import PassageTranslator
from ruledsl.prose.text import Chart, Emphasis, Items, Paragraph, plain
from tests.sheets.games import SIEGE, figures, labels, lines, number, shipped, siege
from tests.support import ROOT, compiled

FIRST = 'chapter "Engines"\n'
RUBBLE = "rule rubble:\n  needed += 1 if wall is cracked\n"


def text(document):
    return lines([*document.preface, *(part for each in document.sections for part in each.parts)])


def flags(document):
    marked = (each for each in document.parts() if isinstance(each, Marked))
    return [(each.mark, lines(each.body)[0]) for each in marked if isinstance(each.body[0], Article | WorkedExample)]


def numbers(document):
    return [title.split()[0] for _, title in flags(document) if title[0].isdigit()]


def errata(*edits):
    return siege(*edits).changes(siege().ruleset)


def test_a_variants_sheet_has_only_what_it_changes():
    made = shipped("tank_hunters")
    sheet = made.changes(original(made.ruleset))
    changed = "Soldier", "Weapons", "Gun class", "Weapons against structures"
    added = "Rocket range", "Rocket fire", "Out of rockets", "Spent rocket"
    assert sorted((mark, title.split(" ", 1)[1]) for mark, title in flags(sheet)) == sorted(
        [*(("changed", each) for each in changed), *(("added", each) for each in added)]
    )
    assert numbers(sheet) == sorted(numbers(sheet), key=printed_order)
    at = text(sheet).index("Weapon | Gun class")
    assert text(sheet)[at + 1 : at + 3] == ["[+Rocket launcher+] | [+4+]", "The other rows stay as they were."]
    assert any(each.endswith("class 6 gun, dive bomb [+and rocket launcher+].") for each in text(sheet))
    assert sheet.front.subtitle == "Changes to “Skirmish”"


def test_the_sheet_draws_a_new_map_as_the_book_does():
    made = shipped("village")
    drawn = {name: each for name, each in figures(made.book).items() if name.startswith("map-")}
    assert len(drawn) == 1 and figures(made.changes(original(made.ruleset))) == drawn


def test_errata_draw_only_the_map_that_has_changed():
    rules = """ruleset "Seas"
hexes: 0101 to 3030, even columns lower
  water: one of deep, reef, shoal = deep
map "North":
  reef: 0202
map "South":
  reef: 0303
"""
    old, new = compiled(rules), compiled(rules.replace("reef: 0303", "shoal: 0303"))
    sheet = new.changes(old.ruleset)
    (figure,) = figures(sheet).values()
    assert figure.alt.startswith("South") and "Shoal" in labels(figure) and "Reef" not in labels(figure)
    assert figures(old.changes(old.ruleset)) == {}


def test_a_pointer_is_in_italics_on_the_sheet_as_in_the_book():
    made = shipped("banzai")
    (rule,) = (each for each in made.changes(original(made.ruleset)).parts() if getattr(each, "title", "") == "Banzai")
    ((pointer,),) = rule.body[1].sentences
    assert isinstance(pointer, Emphasis)
    assert lines(rule.body)[1] == f"This overrides Soviets and Chinese ({number(made, 'Soviets and Chinese')})."


def test_a_combination_is_compared_with_what_its_variants_share():
    assert original(shipped("late_war").ruleset).title == "Skirmish"
    assert original(shipped("skirmish").ruleset) is None


def test_the_marked_book_is_the_whole_book_with_the_sheets_flags():
    made = shipped("squares")
    base = original(made.ruleset)
    book = made.marked(base)
    assert numbers(book) == [*dict.fromkeys(numbers(made.changes(base)))] and flags(book)[-1] == (
        "added",
        "Form square",
    )
    assert [re.sub(r"\[\+|\+\]", "", line) for line in text(book)] == text(made.book)
    assert any(re.search(r"\[\+[^]]*square[^]]* must be an infantry unit", line) for line in text(book))


def test_errata_give_the_new_numbers():
    sheet = errata((FIRST, FIRST + "value crew = 3\n"), ("twice per", "once per"))
    assert flags(sheet) == [("added", "2.1 Crew"), ("changed", "2.2 Loose")]
    assert text(sheet)[3].startswith("[-Twice-] [+Once+] per turn, during the battle phase, an engine")
    assert text(sheet)[4:] == ["Formerly 2.1.", "Old number | New number", "2.1–2.2 | 2.2–2.3"]


@pytest.mark.parametrize(
    ("path", "edition", "name"),
    [
        ("/home/ann/spring.rules", "", "spring.rules"),
        ("/home/ann/2025/game.rules", "", "2025/game.rules"),
        ("../game.rules", "", "game.rules"),
        ("spring.rules", '  edition "First edition"\n', "First edition"),
        ("spring.rules", '  edition "Second edition"\n', "Second edition"),
    ],
)
def test_errata_name_the_version_that_they_mend(path, edition, name):
    old = compiled(f'ruleset "Game"\n{edition}value crew = 3\n', path).ruleset
    new = compiled('ruleset "Game"\n  edition "Second edition"\nvalue crew = 4\n', "game.rules")
    assert new.changes(old).front.subtitle == f"Errata: {name}"
    assert f"Compared with: {name}." in map(plain, new.marked(old).front.notices)


def test_a_removed_rule_is_struck_on_the_sheet_and_named_in_the_book():
    new, old = siege((RUBBLE, "")), siege().ruleset
    assert flags(new.changes(old)) == [("removed", "3.1a Rubble")]
    assert flags(new.marked(old)) == [("changed", "3.1a Needed"), ("removed", "3.1a Rubble")]
    assert re.fullmatch(r"\[-The needed .* if the wall is cracked\.-\]", text(new.changes(old))[1])


def test_a_removed_chapter_keeps_its_title():
    new, old = siege((SIEGE[SIEGE.index('chapter "Bands"') :], "")), siege().ruleset
    gone = [("removed", each) for each in ("4.1 March", "4.1 Short steps", "4.2 Jeer")]
    assert flags(new.changes(old)) == flags(new.marked(old)) == gone
    assert [each.title for each in new.changes(old).sections] == ["Bands"]


def test_a_renamed_rule_is_listed_once():
    assert text(errata(("rule rubble", "rule debris"))) == ["3.1a Debris", "Formerly 3.1a Rubble."]


def test_a_changed_value_names_the_rules_that_quote_it():
    named = ("> 2 hexes", "> stride"), ("action march", "value stride = 2 hexes\naction march")
    old, new = siege(*named).ruleset, siege(*named, ("= 2 hexes", "= 3 hexes"))
    assert text(new.changes(old))[1:] == ["The stride is [-2 hexes-] [+3 hexes+].", "The new number also holds in 4.1."]
    assert any("within [+3 hexes+]" in line for line in text(new.marked(old)))


def test_an_example_that_now_goes_otherwise_is_flagged():
    book = siege(("= 3 steps", "= 4 steps"), ("  expect refused by march\n", "")).marked(siege().ruleset)
    assert ("changed", "There and back") in flags(book)


def test_a_convention_that_is_newly_needed_is_given():
    sheet = errata(("other scattered", "other scattered for 2 turns"))
    assert text(sheet)[-1].startswith("[+Durations.+]")


def test_no_change_is_said_to_be_none():
    assert text(errata(("# An invented", "# A made-up"))) == ["The printed rules say the same."]


class Shouting(PassageTranslator):
    code = "de"

    def generated(self, scope, subject, part, english):
        def loud(block):
            return Paragraph(tuple((plain(each).upper(),) for each in block.sentences))

        return tuple(loud(each) if isinstance(each, Paragraph) else each for each in english)

    def gathered(self, scope, subject, english):
        return self.generated(scope, subject, "", english)


def test_a_translation_underlines_the_sentence_and_never_shows_the_old_text():
    new = siege(("twice per", "once per"), (RUBBLE, "")).speaking(Shouting())
    for document in (new.changes(siege().ruleset), new.marked(siege().ruleset)):
        (line,) = (each for each in text(document) if "ONCE PER TURN" in each)
        assert re.match(r"\[\+ONCE PER TURN[^.]*\.\+\] THE PLAYER[^[]*$", line)
        assert not any("[-" in each for each in text(document))


def test_a_translation_gives_the_whole_table_when_a_row_has_gone():
    rows = '  | scorpion  | 10"   |\n'
    old = siege((rows, rows + '  | ram | 1" |\n  | tower | 2" |\n')).ruleset
    new = siege((rows, rows + '  | ram | 1" |\n'))
    assert "[-Tower-] | [-2″-]" in text(new.changes(old))
    assert {"Ballista | 18″", "Ram | 1″"} <= set(text(new.speaking(Shouting()).changes(old)))


def test_a_paragraph_that_a_translator_has_divided_otherwise_is_underlined_whole():
    old, new = ([Paragraph((("Roll.",), (ending,))), Paragraph((("Stop.",),))] for ending in ("Add one.", "Add two."))
    local = [Paragraph((("Würfle und addiere zwei.",),)), Paragraph((("Halt.",),))]
    assert lines(transfer_marks(redlined(old, new, strike=False), local)) == ["[+Würfle und addiere zwei.+]", "Halt."]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Red, blue or green, or none", "Red, blue, green or tan, or none", "Red, blue, green [+or tan+], or none"),
        ("Red, blue, green or tan, or none", "Red, blue or green, or none", "Red, blue or green [-or tan-], or none"),
        ("Oak and ash.", "Oak, ash, elm and yew.", "Oak, ash[+, elm and yew+]."),
        ("Oak and ash.", "Oak, elm and ash.", "Oak[+, elm+] and ash."),
        ("Oak and willow.", "Oak or willow.", "Oak [-and-] [+or+] willow."),
        ("Oak or willow.", "Oak, willow and yew.", "Oak [-or-][+,+] willow [+and yew+]."),
    ],
)
def test_a_list_is_marked_only_where_its_meaning_differs(old, new, shown):
    assert lines(redlined([Paragraph(((old,),))], [Paragraph(((new,),))], strike=True)) == [shown]


sentences = st.lists(st.sampled_from(["the", "ship", "fires", "at", "dawn", "not"]), min_size=1, max_size=6).map(
    lambda words: (" ".join(words) + ".",)
)
paragraphs = st.lists(sentences, min_size=1, max_size=3).map(lambda some: Paragraph(tuple(some)))
items = st.lists(st.tuples(paragraphs), min_size=1, max_size=3).map(lambda some: Items(tuple(some)))
charts = st.integers(1, 3).flatmap(
    lambda width: st.lists(st.tuples(*[sentences] * width), min_size=2, max_size=4).map(
        lambda rows: Chart(rows[0], tuple(rows[1:]))
    )
)
texts = st.lists(paragraphs | items | charts, max_size=3)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(texts, texts)
def test_a_redline_holds_both_texts(old, new):
    def words(found, without="$^"):
        return re.findall(r"\w+|\.", re.sub(without, " ", " ".join(found)))

    both = lines(redlined(old, new, strike=True))
    assert words(both, r"\[-.*?-\]") == words(lines(new)) == words(lines(redlined(old, new, strike=False)))
    assert words(both, r"\[\+.*?\+\]") == words(lines(old))
    assert redlined(new, [*new, Paragraph((("More.",),))], strike=True)[:-1] == tuple(new)


COMMANDS = re.findall(r"`ruledsl (build [^`]*)` \| `(.*)`", (ROOT / "docs/sheets.md").read_text(encoding="utf-8"))


def test_the_documented_commands_write_what_they_promise(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.rules").write_text(SIEGE.replace("twice per", "once per"), encoding="utf-8")
    (tmp_path / "game.rules").write_text(SIEGE, encoding="utf-8")
    (tmp_path / "house.rules").write_text('variant "House" of "game.rules"\nremove rubble\n', encoding="utf-8")
    assert len(COMMANDS) == 4
    for command, name in COMMANDS:
        assert CliRunner().invoke(ruledsl, shlex.split(command)).exit_code == 0
        assert (tmp_path / "generated" / name.split(".")[0] / name).read_bytes().startswith(b"%PDF")
