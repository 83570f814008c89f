"""The text that a resolver explains itself with."""

from ruledsl.prose.passages import writer
from ruledsl.prose.phrasebook import Citation, citation, phrasebook
from tests.prose.reading import ruleset


def test_a_citation_is_the_printed_rule_on_one_line():
    author = writer(
        ruleset("""
        rule test:
          ruling "Not part of it."
          forbid rally if unit is killed and turn number > 2 or unit is pinned and unit is line
        unprinted chapter "Checks"
        always hidden:
          no tank is killed
        """)
    )
    assert phrasebook(author.scope.ruleset).citations["test"] == Citation(
        "2.1",
        "test",
        "A squad may not rally if at least one of these is true: (a) It is killed and the turn number is more than 2. "
        "(b) The squad is pinned and is in line.",
    )
    assert citation(author, *author.scope.ruleset.properties) == Citation(
        "", "hidden", "At all times, no tank is killed."
    )


def test_requirements():
    source = """
        action wait (unit: squad):
          during move phase
          once per turn for unit
          costs 1 order from unit's purse
        """
    assert phrasebook(ruleset(source)).requirements == {
        ("wait", "during", 0): "A squad may wait only during the move phase.",
        ("wait", "limit", 0): "A squad may wait only once per turn.",
        ("wait", "cost", 0): "A squad may not wait without paying 1 order from its purse.",
    }


def test_templates():
    phrases = phrasebook(ruleset("value cover (unit: squad) = 0\nfact depth (unit: squad): 0..3"))
    assert phrases.events["fire"].format("a", "b") == "a fires at b."
    assert phrases.questions["sees"].format("a", "b") == "Does a see b?"
    assert phrases.questions["blocked"].format("a", "b") == "Does an obstacle lie between a and b?"
    assert phrases.questions["depth"].format("a") == "What is a's depth?"
    assert phrases.values["cover"].format("a") == "a's cover"
    assert phrases.changes["squad", "pinned"] == ("{piece} is now pinned.", "{piece} is no longer pinned.")
    assert phrases.changes["squad", "strength"] == ("{piece}'s strength goes from {old} to {new}.",)
    assert phrases.changes["unit", "status"] == ("{piece} is now {new}.",)
    assert phrases.changes["squad", "carried by"] == (
        "{piece} is now carried by {new}.",
        "{piece} is no longer carried by a tank.",
    )


def test_the_authors_braces_survive_formatting():
    phrases = phrasebook(ruleset('action wait (unit: squad)\n  says "{unit} waits {{0}} {%}"'))
    assert phrases.events["wait"].format("a") == "a waits {{0}} {%}."
