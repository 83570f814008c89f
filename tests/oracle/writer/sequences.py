"""Writes a sequence of play, and says which of its stages can be named where."""

from tests.oracle.writer.steps import block

PHASES = ("orders", "advance", "fire phase", "melee", "rally phase", "upkeep", "parley", "scoring", "recon", "muster")
GROUPS = ("battle", "round", "impulse", "segment", "day", "bout")
# Each manner, and whether it is sure to play its stages.
MANNERS = (
    ("for each side", True),
    *[("for each side from {lead}", True)] * 2,
    ("for {side}", True),
    ("all sides at once", True),
    ("for {lead}", False),
    ("sides alternate until {over}", False),
    ("sides alternate from {lead} until {over}", False),
    ("sides alternate until all pass", False),
    ("sides alternate from {lead} until all pass", False),
    *[("repeat until {over}", False)] * 2,
    *[("if {state}", False)] * 2,
)


class Sequence:
    """`unsure` has the names of the stages that a turn may go without."""

    def __init__(self, random, has_absent_sides):
        self.random, self.pick = random, random.choice
        self.has_absent_sides = has_absent_sides
        self.phases, self.groups, self.within, self.unsure = [], [], {}, set()
        self.has_sides_turn = self.may_skip = False
        self.varies = has_absent_sides
        self.is_written = random.random() < 0.88
        self.lines = self._sequence() if self.is_written else self._turn()

    def _turn(self):
        self.phases, self.has_sides_turn = list(PHASES[: self.random.randint(1, 3)]), True
        return [f"turn: {', '.join(self.phases)}"]

    def _sequence(self):
        set_up = block("once", self._stages(self.pick((1, 2)), (), False)) if self.random.random() < 0.5 else []
        turn = self._stages(3, (), True)
        if self.random.random() < 0.5 or self.unsure >= set(self.phases):
            turn += self._stage(0, (), True)
        return block("sequence", set_up + block("each turn", turn) if set_up else turn)

    @property
    def periods(self):
        return [*self.phases, *self.groups * 2, "turn", "turn", "phase", *["side's turn"] * 2 * self.has_sides_turn]

    @property
    def counted(self):
        built_in = ("phase", "side's turn") if self.may_skip else ()
        return [each for each in self.periods if each not in self.unsure and each not in built_in]

    def _name(self, names, spare, within, is_sure):
        """A name can come again only within the same named stages."""
        again = [each for each in names if self.within[each] == within]
        if again and self.random.random() < 0.2:
            name = self.pick(again)
        else:
            names.append(name := spare[len(names) % len(spare)] + " again" * (len(names) // len(spare)))
            self.within[name] = within
        self.unsure |= set() if is_sure else {name}
        return name

    def _stages(self, depth, within, is_sure):
        return [line for _ in range(self.pick((1, 1, 2))) for line in self._stage(depth, within, is_sure)]

    def _stage(self, depth, within, is_sure):
        luck = self.random.random()
        if not depth or (luck < 0.2 and depth < 3):
            return [self._name(self.phases, PHASES, within, is_sure)]
        if luck < 0.4:
            name = self._name(self.groups, GROUPS, within, is_sure)
            return block(name, self._stages(depth - 1, (*within, name), is_sure))
        manner, plays = self.pick(MANNERS)
        plays &= not (self.has_absent_sides and manner == "for {side}")
        self.has_sides_turn |= manner.startswith(("for", "sides"))
        self.may_skip |= not plays
        self.varies |= not plays or "{lead}" in manner
        lines = self._stages(depth - 1, within, is_sure and plays)
        if "until {over}" in manner and lines[0].endswith(":"):
            lines += self._stage(0, within, False)  # only a phase brings the loop nearer to its end
        return block(manner, lines)
