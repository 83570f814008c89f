"""What a local is called never changes how a longer name is read."""

from itertools import combinations

import pytest

from ruledsl.variants.equivalence import Digests
from tests.frontend.cases import checked

GAME = """\
ruleset "Names"
sides: red, blue
turn: fire phase, rally phase
kind line unit:
  wounds taken: 0.. = 0
  shots left: 0..9 = 3
  pinned down: yes or no
  squad leader: optional line unit
  field state: good order < badly shaken
  parent army: field army
kind field army
value long range = 3
event morale check
event take cover (runner: line unit)
action open fire (firing unit: line unit{argument}):
  costs 1 from firing unit's shots left
{opening}
    firing unit's wounds taken += {number}
    firing unit's squad leader's wounds taken = firing unit's shots left + long range for 2 turns
    firing unit pinned down
    firing unit's squad leader not pinned down for this turn
    firing unit badly shaken, morale check, take cover(firing unit)
    restore firing unit's field state = good order
    morale check
    take cover(firing unit)
    if firing unit is pinned down and turn number > long range -> firing unit's parent army wins
    for each line unit whose wounds taken > 0 with lowest shots left -> line unit badly shaken
    firing unit's parent army chooses:
      stand fast -> active side wins
      run away -> remove firing unit's squad leader
"""
LONG = ["wounds taken", "shots left", "pinned down", "squad leader", "field state", "good order", "badly shaken"]
LONG += ["parent army", "long range", "morale check", "take cover", "firing unit", "line unit", "active side"]
LONG += ["turn number", "stand fast"]
WAYS = {
    "let": ("", "  let {0} = 1\n  let {1} = 2\n  if {0} < {1}:", "{1}"),
    "roll": ("", "  roll {0} = d6\n  roll {1} = d6\n  if {0} < {1}:", "{0}"),
    "argument": (", {0}: 0..3, {1}: line unit", "  if {1} is pinned down:", "{0}"),
    "called": (
        "",
        "  for each line unit called {0} where some line unit called {1} that is not {0}:",
        "{0}'s shots left",
    ),
}


def meaning(way, names):
    argument, opening, number = (part.format(*names) for part in WAYS[way])
    ruleset = checked(GAME.format(argument=argument, opening=opening, number=number))
    forms, action = Digests(ruleset, frozenset(), {}, deep=False), ruleset.events["open fire"]
    return forms.of(action), forms.terms(action)


@pytest.mark.parametrize("way", WAYS)
def test_locals_may_be_named_after_the_words_of_any_name(way):
    plain = meaning(way, ("alpha", "beta"))
    for names in [*(name.split() for name in LONG), *combinations(("unit", "leader", "army", "pinned"), 2)]:
        assert meaning(way, names) == plain, names
