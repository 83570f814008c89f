"""The lines that arrange the book change no play, and a rule's number may end in a letter."""

import pytest

from tests.diff.games import GAME, after, verdicts

RAMMING = 'passage "Ramming": ram\n  number "2.7"\n  part: fog, old hands\n  part: plating\n'


@pytest.mark.parametrize(
    "edit",
    [
        ("action ram", f"{RAMMING}action ram"),
        ("kind ship:\n", 'kind ship:\n  pronoun "she"\n'),
        ("veteran, armoured\n", 'veteran, armoured\n    bookkeeping "Only for the statistics."\n'),
        ("rule long shot:\n", 'rule long shot:\n  says "Guns reach {gun range}."\n  tied "000000"\n'),
    ],
)
def test_play_is_proved_the_same(edit):
    found = after(edit)
    assert verdicts(found) == {} and {"fire", "ram", "ignite"} <= set(found["actions"])


def test_a_rule_with_a_letter_is_compared_like_any_other():
    """The steps of the action take a letter too."""
    found = after(("armour += 1", "armour += 2"), source=GAME.replace("action ram", f"{RAMMING}action ram"))
    assert verdicts(found) == {"ram": "differs"}
    assert [(each["old"]["number"], each["new"]["number"]) for each in found["rules"]] == [("2.7c", "2.7c")]
