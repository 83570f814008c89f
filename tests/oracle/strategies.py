"""Hypothesis strategies for whole rulesets."""

import re
from random import Random

from attrs import frozen
from hypothesis import strategies as st

from tests.oracle.writer.frame import GRIDS, Frame
from tests.oracle.writer.rules import Rules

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


def draft(seed, frame):
    writer = Rules(Random(f"{seed} {frame}"), frame)
    writer.write()
    return Draft(tuple(writer.lines), tuple("\n".join(lines) for lines in writer.rules))


drafts = st.builds(draft, seeds, frames)
