"""Hypothesis strategies for whole rulesets."""

import re
from random import Random

from attrs import frozen
from hypothesis import strategies as st

from tests.oracle.writer.frame import GRIDS, Frame
from tests.oracle.writer.games import GameRules
from tests.oracle.writer.maps import LAYOUTS
from tests.oracle.writer.rules import Rules
from tests.oracle.writer.searches import Searches
from tests.oracle.writer.tabletop import TableRules
from tests.oracle.writer.ways import BoardRules

# Hypothesis supplies the seed and not each choice. A ruleset takes thousands of choices, too many for it to keep
# varied or to shrink, so `reduce.py` cuts a failing one down by its lines.
seeds = st.integers(0, 2**64)

frames = st.builds(
    Frame,
    phases=st.sampled_from([("march phase", "battle phase"), (), ("march phase", "battle phase", "supply phase")]),
    sides=st.sampled_from([("red", "blue"), ()]),
    lengths=st.sampled_from(['inches, rounded to 0.5"', "cm, rounded to 0.1 cm", 'mm, rounded to 1"']),
    grid=st.sampled_from(list(GRIDS)),
    parity=st.sampled_from(["even", "odd"]),
)


@frozen(repr=False)
class Draft:
    """A ruleset whose rules have yet to be named and put in order."""

    declarations: tuple[str, ...]
    rules: tuple[str, ...]

    def names(self):
        return [f"law {chr(97 + number // 26)}{chr(97 + number % 26)}x" for number in range(len(self.rules))]

    def source(self, names=None, order=None):
        names = names or self.names()
        rules = [self.rules[number] for number in order or range(len(self.rules))]
        return re.sub(r"<(\d+)>", lambda found: names[int(found[1])], "\n".join([*self.declarations, *rules, ""]))


def _written(writer):
    writer.write()
    return Draft(tuple(writer.lines), tuple("\n".join(lines) for lines in writer.rules))


def draft(seed, frame):
    return _written(Rules(Random(f"{seed} {frame}"), frame))


def ground_draft(number):
    """A game on a board or a table. Successive numbers go through the sorts of board, and then a table."""
    random, layout = Random(f"ground {number}"), (*LAYOUTS, None)[number % (len(LAYOUTS) + 1)]
    return _written(BoardRules(random, layout) if layout else TableRules(random))


def search_draft(number):
    return _written(Searches(Random(f"search {number}"), LAYOUTS[number % len(LAYOUTS)]))


def game_draft(number):
    """A whole game, with a sequence of play."""
    return _written(GameRules(Random(f"game {number}")))


drafts = st.builds(draft, seeds, frames)
