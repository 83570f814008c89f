"""On generated whole games, all that a host can do or ask agrees with the interpreter."""

import re
from functools import cache

import pytest

from ruledsl.model.clock import GAME_ENDS, SEQUENCE
from tests.oracle.comparison import IN_GAMES, Difference, Tally
from tests.oracle.effort import built, ground_numbers, scaled
from tests.oracle.playing import play_through
from tests.oracle.strategies import game_draft

FORMS = IN_GAMES | {"each side", "alternate", "one side", "at once", "repeat", "if", "all pass", GAME_ENDS, SEQUENCE}
FORMS |= {"out of turn", "arrival", "formula", "reaction", "most", "modify"}

# Each with the draft to try first.
FAULTS = {
    "the first side always leads": (r'lead="\w+"', 'lead=""', 9),
    "a scenario lasts a turn too long": (r"length=(\d),", r"length=\1 + 1,", 0),
    "a set is used up only when all of it is": (r"any\(len\(self\._used\(", "all(len(self._used(", 2),
    "a reaction must wait for its go": (r"not self\._(refusals_of_\w+)_as_reaction\(", r"not self._\1(", 9),
    "a side that takes no part is selected": (r"if party in self\._playing\(\)", "if party", 1),
    "the wrong die is rerolled": (r"(_at_most\(.*)highest=False", r"\1highest=True", 9),
    "a group of phases resets nothing": (r'"(battle|round|impulse) resets",', "", 0),
}


@cache
def played(number):
    made, tally = built(game_draft(number).source()), Tally()
    try:
        play_through(made.ruleset, made.resolver, number, tally)
    except Exception as error:
        error.add_note(f"The ruleset:\n{made.source.text}")
        raise
    return tally


def test_generated_games_agree():
    tally = Tally()
    for count, number in enumerate(ground_numbers(scaled(6) + 24), 1):
        tally.outcomes += played(number).outcomes
        tally.seen |= played(number).seen
        if count >= scaled(6) and tally.seen >= FORMS:
            break
    print(count, dict(tally.outcomes))
    assert {"done", "refused", "choice", "dice", "edit", "copy", "undo", "reload", "replayed"} <= {*+tally.outcomes}
    assert FORMS - tally.seen == set()


@pytest.mark.parametrize("fault", FAULTS)
def test_the_fault_is_caught(fault):
    (pattern, replacement, likely), planted = FAULTS[fault], 0
    for number in (likely, *range(40)):
        made = built(game_draft(number).source())
        resolver, count = re.subn(pattern, replacement, made.resolver)
        planted += count
        try:
            if count:
                play_through(made.ruleset, resolver, number, Tally())
        except Difference:
            played(number)  # The same game must pass without the fault, or it was not the fault that was caught.
            return
    pytest.fail("no game showed the fault" if planted else "the resolver is now spelled otherwise: plant this anew")
