"""How a `says` line is turned round."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruledsl.book.document import Article
from ruledsl.english import listed, plural, with_article
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.prose import terse
from ruledsl.prose.passages import writer
from ruledsl.prose.text import plain
from tests.prose.reading import entry, ruleset
from tests.support import compiled


@pytest.mark.parametrize(
    ("says", "denial"),
    [
        ("{unit} is hidden", "the squad is not hidden"),
        ("{unit} has moved", "the squad has not moved"),
        ("{unit} has a radio", "the squad does not have a radio"),
        ("{unit} can swim", "the squad cannot swim"),
        ("{unit} carries a flag", "the squad does not carry a flag"),
        ("{unit} crouches", "the squad does not crouch"),
        ("{unit}'s radio works", "the squad's radio does not work"),
        ("there is a road under {unit}", "there is no road under the squad"),
        ("a wall hides {unit}", "no wall hides the squad"),
        ("{unit} has no radio", "it is not true that the squad has no radio"),
        ("{unit} moved last turn", "it is not true that the squad moved last turn"),
    ],
)
def test_a_denial(says, denial):
    source = f'value so (unit: squad) = unit is fit\n  says "{says}"\nrule test:\n'
    text = entry(source + "  forbid rally if turn number is 1 or not so(unit)")
    assert text.replace(",", "") == f"A squad may not rally if the turn number is 1 or {denial}."


@pytest.mark.parametrize(
    ("says", "deed"),
    [
        ("{unit} throws a stone at {spot}", "throw a stone"),
        ("{unit} flies to {spot} at speed {speed}", "fly"),
        ("{unit} stops and turns", "stop and turn"),
        ("{unit} is withdrawn.", "be withdrawn"),
        ("{unit} lights a flare that lands at {spot}", "light a flare"),
    ],
)
def test_a_ban_keeps_only_what_it_needs(says, deed):
    source = f'action act (unit: squad, spot: point, speed: 1..3)\n  says "{says}"\nrule test:\n  forbid act'
    assert entry(source) == f"A squad may not {deed}."


def test_a_place_for_a_figure_takes_a_phrase():
    source = 'fact test (unit: squad, speed: 1..3): yes or no\n  says "{unit} skids at speed {speed}"'
    assert entry(source) == "The players decide whether a squad skids at a given speed."


WORDS = ["{a}", "{b}", "{a b}", "is", "has", "moves", "the", "at", "no", "that", "there", "'s", ".", ",", "b", "идёт"]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join))
def test_any_wording_gives_a_book(says):
    own = says.replace("{a}", "{it}")
    made = compiled(f"""
        ruleset "T"
        kind ship:
          b: 0..3 = 0
            says "{own}"
        kind boat:
          b: yes or no
            says "{own}"
        fact f (a: ship, b: 0..3): yes or no
          says "{says}"
        value v (a: ship, b: 0..3) = 1
          says "{says}"
        event e (a: ship, b: 0..3):
          says "{says}"
          a's b += v(a, b)
        action go (a: ship, b: 0..3):
          says "{says}"
          e(a, b)
          for each boat whose b is no -> boat's b = yes
        rule r:
          forbid go if not f(a, b) or a's b > 2
        example "E":
          given sloop: ship with b = 1
          given dinghy: boat with b = no
          given f = yes
          do go(sloop, 1)
        """)
    cited = made.phrases.citations["r"]
    (part,) = (each for each in made.book.parts() if isinstance(each, Article) and each.number == cited.number)
    assert "r" in part.stated and part.body and cited.text
    assert "Example: E" in made.markdown
    assert all(template.format("x", "y") for template in (made.phrases.events["go"], made.phrases.questions["f"]))


def test_articles_plurals_and_lists():
    assert list(map(with_article, ["unit", "army", "hour", "MG team"])) == [
        "a unit",
        "an army",
        "an hour",
        "an MG team",
    ]
    assert list(map(plural, ["battery", "hex", "rifleman", "line of sight"])) == [
        "batteries",
        "hexes",
        "riflemen",
        "lines of sight",
    ]
    assert [listed("a"), listed("ab"), listed("abc", "or")] == ["a", "a and b", "a, b or c"]


def test_a_point_on_the_edge_is_a_mark_in_a_table_too():
    scope = writer(ruleset("")).scope
    cells = [plain(terse.constant(scope, ex.Constant(ty.Point(), point))) for point in ((4, 0), (4, 1))]
    assert cells == ["4″ mark", "4″ across and 1″ up"]
