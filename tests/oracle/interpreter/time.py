"""Where a game is in its sequence of play: a stack of what is under way, and a count of the periods that have ended."""

from attrs import Factory, evolve, frozen

from ruledsl.model.clock import SIDED, Stage


@frozen
class Frame:
    """A turn, a stage, or one go of a stage. Its `periods` start and end with it, the shortest first.

    A stage with a `manner` has goes, which are for its `sides` in rotation. `idle` counts the latest of them that had
    no action. Any other frame has `parts` that are still to come, unless it is a phase.
    """

    periods: tuple = ()
    parts: tuple = ()
    side: str | None = None
    in_sides_turn: bool = False
    stage: Stage = Factory(Stage)
    sides: tuple = ()
    goes: int = 0
    idle: int = 0
    has_action: bool = False
    is_cut_short: bool = False

    @property
    def is_phase(self):
        return "phase" in self.periods

    def within(self, **own):
        return evolve(Frame(side=self.side, in_sides_turn=self.in_sides_turn), **own)

    def part(self, stage, sides):
        if stage.manner:
            return self.within(stage=stage, sides=sides)
        periods = (*filter(None, [stage.name]), *["phase"] * (not stage.parts))
        return self.within(periods=periods, parts=stage.parts, stage=stage)

    @property
    def stages_left(self):
        """As written, with each of the goes that it has left. One that goes round and round has one more."""
        if not (manner := self.stage.manner):
            return self.parts
        goes = {"each side": len(self.sides), "alternate": self.goes + 1, "repeat": self.goes + 1}.get(manner, 1)
        return (evolve(self.stage, manner="one side" if manner in SIDED else "if"),) * (goes - self.goes)

    def periods_left(self, sides):
        return list(periods_in(self.stages_left, sides, self.in_sides_turn))

    def go(self):
        manner, parts = self.stage.manner, self.stage.parts
        if manner not in SIDED:
            return self.within(parts=parts, side=None if manner == "at once" else self.side)
        side, periods = self.sides[self.goes % len(self.sides)], () if self.in_sides_turn else ("side's turn",)
        return self.within(periods=periods, parts=parts, side=side, in_sides_turn=True)


@frozen
class Time:
    """The bottom frame is the game, whose parts are its set-up. `phase` and `side` are what rules read."""

    stack: tuple = ()
    turn: int = 1
    phase: str | None = None
    side: str | None = None
    ended: dict = Factory(dict)

    @property
    def top(self):
        return self.stack[-1]

    @property
    def reading(self):
        return {"turn": self.turn, "side": self.side, "phase": self.phase}

    def count(self, period):
        return self.ended.get(period, 0)

    def with_top(self, **changes):
        return evolve(self, stack=(*self.stack[:-1], evolve(self.top, **changes)))

    def with_all(self, period=None, **changes):
        """Changes each frame that has `period`, or with none every frame."""
        stack = (evolve(each, **changes) if period in (None, *each.periods) else each for each in self.stack)
        return evolve(self, stack=tuple(stack))


def periods_in(stages, sides, in_sides_turn):
    """Each as often as it would end, if every stage that may be skipped or repeated were played once."""
    for stage in stages:
        is_sided = stage.manner in SIDED
        for _ in range(len(sides) if stage.manner == "each side" else 1):
            yield from periods_in(stage.parts, sides, in_sides_turn or is_sided)
            yield from filter(None, (stage.name, not stage.parts and "phase"))
            yield from ["side's turn"] * (is_sided and not in_sides_turn)


def first_phase(stages):
    return first_phase(stages[0].parts) if stages[0].parts else stages[0].name
