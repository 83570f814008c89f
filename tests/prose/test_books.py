"""Whole books: the shipped ones, and what makes up any."""

import os
import re
import subprocess
import sys

import pytest

from ruledsl.book.compose import compose
from ruledsl.book.document import Article
from ruledsl.book.markdown import excerpt
from ruledsl.prose import stamps
from ruledsl.prose.parts.writing import PassageWriter
from ruledsl.prose.passages import writer
from ruledsl.prose.text import ORDINAL, Numeral
from tests.prose.reading import PARSER, WORLD, article, visible
from tests.support import BUNKER, ROOT, compiled, rulebook

SHIPPED = sorted(path.name for path in (ROOT / "rulebooks").iterdir() if path.is_dir())
REFERENCES = re.compile(r" \(\d+\.\d+[a-z]?((, | and )\d+\.\d+[a-z]?)*\)")
# Otherwise brackets hold only a few words on the noun before them: "a shelter (a fort)".
GLOSSES = re.compile(r"(?<=[\w%]) \(([a-zA-Z\d][^()]*)\)")
LEAKS = re.compile(r"[(){}\[\]<>=*/_|\\]|\.\.| [-+] |\bNone\w|\beach one|  | [,.:]|,,|\b(\w+) \1\b")


@pytest.mark.parametrize("name", SHIPPED)
def test_every_link_has_one_target_with_its_number(name):
    html = PARSER.render(rulebook(name).markdown)
    targets, links = re.findall(r'<a id="([^"]+)">', html), re.findall(r'<a href="#([^"]+)">', html)
    assert len(targets) == len(set(targets))
    assert links and set(links) <= set(targets)
    for chapter, rule, letter, shown in re.findall(r'<a id="rule-(\d+)-(\d+)([a-z]*)"></a><strong>([^\s<]+)', html):
        assert shown == (f"{letter}." if letter else f"{chapter}.{rule}")


@pytest.mark.parametrize("name", SHIPPED)
def test_no_operator_bracket_or_identifier_is_printed(name):
    made = rulebook(name)
    # An example gives a piece's particulars, and a point of the table, in brackets.
    markdown = re.sub(r"(?m)^> .*", lambda line: re.sub(r" \((?!\[)[^()]*\)", "", line[0]), made.markdown)
    texts = [REFERENCES.sub("", text) for text in visible(markdown)]
    if made.ruleset.scenarios:
        # Maps, profiles and forces have a notation of their own in tables, and their sentences may have fractions.
        sentences = visible("\n".join(each for each in markdown.split("\n") if not re.match(r"(> )?\|", each)))
        texts = [re.sub(r"(\d+ )?\d+/\d+", "1", REFERENCES.sub("", text)) for text in sentences]
    assert [(found[0], text) for text in texts if (found := LEAKS.search(GLOSSES.sub(r", \1", text)))] == []


@pytest.mark.parametrize("name", SHIPPED)
def test_four_passages_in_five_are_wholly_generated(name):
    author = writer(rulebook(name).ruleset)
    passages = list(map(PassageWriter(author).parts, author.plan.passages))
    assert 5 * sum(any(part.is_authored for part in parts) for parts in passages) <= len(passages) > 0


@pytest.mark.parametrize(("name", "first_release"), [("skirmish", 5358), ("hex_entry", 5392), ("napoleonic", 2986)])
def test_a_book_has_at_most_65_words_for_each_100_of_the_first_release(name, first_release):
    assert len(rulebook(name).markdown.split()) <= 0.65 * first_release


@pytest.mark.parametrize("name", SHIPPED)
def test_a_refused_player_finds_the_rule_under_the_number_cited(name):
    made = rulebook(name)
    parts = {each.number: each for each in made.book.parts() if isinstance(each, Article)}
    for rule in made.ruleset.rules.keys() - stamps.unprinted(made.ruleset):
        cited = made.phrases.citations[rule]
        opening = REFERENCES.sub("", re.sub(r"^This applies only in .*?\)\. ", "", cited.text)).split(": ")[0]
        text = REFERENCES.sub("", " ".join(visible(excerpt(parts[cited.number]))))
        assert opening and (rule in parts[cited.number].stated or opening in text), rule


def test_the_same_source_gives_the_same_bytes():
    script = "from tests.support import rulebook; print(ascii(rulebook('hex_entry').markdown))"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    other = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, check=True)
    assert other.stdout.decode().strip() == ascii(rulebook("hex_entry").markdown)


NUMBERED = """
value reach = 13"
value cover (unit: squad) = 14
action wait (unit: squad):
  15 times every 16 turns for unit
  costs 17 orders from unit's purse
  roll score = 18d19, keep highest 11
  repeat 21 times:
    if score > 22 -> unit's strength -= 23 for 24 turns
rule test:
  forbid fire if distance(firer, target) > reach or cover(firer) * 25 / 26 + 27 > 28
  cover += 29 * 31%
table luck by score: whole number
  | ..32      | 33 |
  | otherwise | 34 |
"""


@pytest.mark.parametrize("figure", re.findall(r"\d+", NUMBERED))
def test_a_changed_number_changes_the_text(figure):
    changed = str(int(figure) + 700)
    text = " ".join(visible(compiled(WORLD + NUMBERED.replace(figure, changed)).markdown))
    assert changed in text
    assert not re.search(rf"(?<![\d.]){figure}(?!\d)", text)


def test_numbers_are_nodes_within_whole_sentences():
    first, second = article(compiled(BUNKER).ruleset, "bunker").body[0].sentences
    assert first == ("A bunker withstands ", Numeral("5", "5"), " hits.")
    assert second[:2] == ("On the ", Numeral("sixth", "6", ORDINAL))


def test_unprinted_chapters_take_no_number():
    made = compiled(
        """
        ruleset "T"
        > A preface.
        chapter "One"
        kind ship:
          sunk: yes or no
        unprinted chapter "Secret"
        always afloat:
          no ship is sunk
        chapter "Two"
        action sail (ship: ship)
        """
    )
    sections = [(each.number, each.title) for each in compose(made.ruleset, {}).sections]
    assert sections == [("1", "One"), ("2", "Two"), ("", "Conventions")]
    assert writer(made.ruleset).plan.numbers == {"sail": "2.1"}
    assert "Secret" not in made.markdown and "floa" not in made.markdown


@pytest.mark.parametrize(
    ("title", "source"),
    [
        ("Durations", "when blast -> victim pinned for 2 turns"),
        ("No way back", "when blast -> victim wounded"),
        ("Limits", "when blast -> victim's strength -= 1"),
        ("Dice", "when blast:\n    roll score = d8"),
        ("Simultaneous steps", "when blast:\n    simultaneously:\n      victim pinned"),
        ("Modifiers", "cover += 1\n  cover at most 3"),
        ("Winning", "when blast -> nobody wins"),
    ],
)
def test_a_convention_is_stated_only_if_it_is_used(title, source):
    base = WORLD + "value cover = 0\n"
    assert f"**{title}.**" not in compiled(base).markdown
    assert compiled(f"{base}rule test:\n  {source}").markdown.count(f"**{title}.**") == 1
