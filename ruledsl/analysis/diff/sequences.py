"""Describes a change to the shape of the sequence of play. What its rules decide is compared in play."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from ruledsl.model import expressions as ex
from ruledsl.model.clock import Clock, Stage


def sequence_changes(old: Clock, new: Clock) -> tuple[str, ...]:
    if not (old.turn or new.turn):
        return ()
    parts = ("The set-up", old.set_up, new.set_up), ("A turn", old.stages, new.stages)
    outlines = ((subject, _outline(was), _outline(now)) for subject, was, now in parts)
    return tuple(f"{subject} has {now} (before, {was})." for subject, was, now in outlines if was != now)


def _outline(stages: Sequence[Stage]) -> str:
    return ", then ".join(map(_stage_text, stages)) or "nothing"


def _stage_text(stage: Stage) -> str:
    if not stage.manner:
        return f"{stage.name} [{_outline(stage.parts)}]" if stage.parts else stage.name or "one phase"
    within = _outline(stage.parts)
    return f"[{within}] {_manner_text(stage)}" if stage.parts[1:] else f"{within} {_manner_text(stage)}"


def _manner_text(stage: Stage) -> str:
    side = stage.side and (stage.side.value if isinstance(stage.side, ex.Constant) else "a side that the rules name")
    first = f", starting with {side}" if side else ""
    match stage.manner:
        case "each side":
            return f"for each side{first}"
        case "alternate":
            return f"with the sides alternating{'' if stage.condition else ' until all pass'}{first}"
        case "one side":
            return f"for {side}"
        case "at once":
            return "for all sides at once"
        case "repeat":
            return "again and again"
        case "if" | None:
            return "on a condition"
    assert_never(stage.manner)
