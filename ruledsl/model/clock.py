"""The sequence of play, as the author wrote it and as the schedule that a resolver walks.

turn: sailing, gunnery        is the sequence        for each side: sailing, gunnery
sides: red, blue
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from attrs import field, frozen

from ruledsl import limits
from ruledsl.model.expressions import Constant, Expression
from ruledsl.model.text import Notes
from ruledsl.runtime.schedule import _Schedule, _Stage

SEQUENCE = "sequence of play"  # the rule that keeps each side to its own go
GAME_STARTS, GAME_ENDS = "game starts", "game ends"
PERIODS = ("phase", "side's turn", "turn")  # besides the stages that have names

Manner = Literal["each side", "alternate", "one side", "at once", "repeat", "if"]
SIDED = ("each side", "alternate", "one side")


@frozen
class Stage:
    """It has either a `name` or a `manner`, in which its `parts` are played. One with no parts is a phase.

    `side` is the one that goes first, or alone. If it is absent, the first of the sides goes first, and nobody alone.
    The `condition` ends a stage that repeats, and is tested before each go; an alternation with none goes on until all
    sides in a row have taken no action. That of an `if` says whether the stage is played.
    """

    name: str | None = None
    manner: Manner | None = None
    parts: tuple[Stage, ...] = ()
    side: Expression | None = None
    condition: Expression | None = None

    def paths(self) -> Iterator[tuple[Stage, ...]]:
        """To itself, and to each stage within it."""
        yield (self,)
        yield from ((self, *path) for part in self.parts for path in part.paths())


@frozen
class Clock:
    """`set_up` is played once, and `turn` again and again. A ruleset with no `sequence` has neither."""

    phases: tuple[str, ...] = ()
    sides: tuple[str, ...] = ()
    notes: Notes = field(factory=Notes)
    set_up: tuple[Stage, ...] = ()
    turn: tuple[Stage, ...] = ()

    @property
    def stages(self) -> tuple[Stage, ...]:
        """Those of a turn, with or without a `sequence`."""
        phases = tuple(Stage(name) for name in self.phases) or (Stage(),)
        return self.turn or ((Stage(None, "each side", phases),) if self.sides else phases)

    @cached_property
    def paths(self) -> list[tuple[Stage, ...]]:
        """To every stage."""
        return [path for stage in (*self.set_up, *self.stages) for path in stage.paths()]

    @property
    def names(self) -> tuple[str, ...]:
        """Of the phases, and of the stages that hold others."""
        return tuple(dict.fromkeys(path[-1].name for path in self.paths if path[-1].name))

    @property
    def periods(self) -> tuple[str, ...]:
        return (*self.names, *PERIODS)

    def phases_in(self, name: str) -> tuple[str, ...]:
        within = (path for path in self.paths if not path[-1].parts and any(each.name == name for each in path))
        return tuple(dict.fromkeys(path[-1].name or "" for path in within))

    @property
    def is_fixed(self) -> bool:
        """Whether every turn has the same phases, for the same sides."""
        return not any(map(_varies, (path[-1] for path in self.paths)))

    def can_be_counted(self, period: str, *, has_absent_sides: bool) -> bool:
        """Whether each turn is sure to have so many of them, if no rule ends a stage early."""
        paths = (path for path in self.paths if period in (*PERIODS, path[-1].name) and period != "turn")
        return not any(_may_be_skipped(stage, has_absent_sides) for path in paths for stage in path)

    @property
    def counts_passes(self) -> bool:
        return any(path[-1].manner == "alternate" and not path[-1].condition for path in self.paths)

    @cached_property
    def schedule(self) -> _Schedule:
        """Where rules decide something, this only says that they do."""
        return self.schedule_with(lambda stage, part: part)

    def schedule_with(self, method: Callable[[Stage, Literal["lead", "until"]], str]) -> _Schedule:
        def scheduled(stage: Stage, is_sided: bool) -> _Stage:
            parts = [scheduled(part, is_sided or stage.manner in SIDED) for part in stage.parts]
            if not stage.manner:
                return _Stage((*filter(None, [stage.name]), *([] if parts else ["phase"])), *parts)
            is_sides_turn = stage.manner in SIDED and not is_sided
            go = _Stage(("side's turn",) * is_sides_turn, *parts) if is_sides_turn or parts[1:] else parts[0]
            fixed = stage.side.value if isinstance(stage.side, Constant) else None
            return _Stage(
                (),
                go,
                goes={"each side": len(self.sides), "alternate": _GOES, "repeat": _GOES}.get(stage.manner, 1),
                who="side" if stage.manner in SIDED else "all" if stage.manner == "at once" else "",
                alone=stage.manner == "one side",
                first=self.sides.index(fixed) if isinstance(fixed, str) else 0,
                lead=method(stage, "lead") if stage.side and not fixed else "",
                until=method(stage, "until") if stage.condition else "all pass" * (stage.manner == "alternate"),
            )

        turn = _Stage(("turn",), *(scheduled(each, False) for each in self.stages))
        return _Schedule(*(scheduled(each, False) for each in self.set_up), turn)


_GOES = limits.ROUNDS + 1  # the last is never played: the stage must be over by then


def _may_be_skipped(stage: Stage, has_absent_sides: bool) -> bool:
    return stage.manner in ("alternate", "repeat", "if") or (
        stage.manner == "one side" and (has_absent_sides or _varies(stage))
    )


def _varies(stage: Stage) -> bool:
    return stage.manner in ("alternate", "repeat", "if") or not isinstance(stage.side, Constant | None)
