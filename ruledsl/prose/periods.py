"""Names the periods of the clock: the turn, a side's turn, any phase, and the stages that have names."""

from __future__ import annotations

from collections.abc import Container, Sequence

from ruledsl.english import plural
from ruledsl.model import statements as st
from ruledsl.model.clock import PERIODS, SIDED, Clock
from ruledsl.model.ruleset import Event, Ruleset
from ruledsl.model.walk import find

_PHASE_WORDS = ("phase", "step", "segment")
_STAGE_WORDS = (*_PHASE_WORDS, "stage", "round", "turn", "impulse")


def noun(clock: Clock, period: str) -> str:
    """`gunnery` is a "gunnery phase", or a "gunnery stage" if it holds others."""
    if period in PERIODS or period.lower().endswith(_PHASE_WORDS if period in clock.phases else _STAGE_WORDS):
        return period
    return f"{period} {'phase' if period in clock.phases else 'stage'}"


def several(clock: Clock, period: str) -> str:
    return "sides' turns" if period == "side's turn" else plural(noun(clock, period))


def covering(clock: Clock, phases: Sequence[str]) -> list[str]:
    """`phases`, with the name of a stage in place of all that it holds, if they are several."""
    wholes = [name for name in clock.names if (own := clock.phases_in(name))[1:] and set(own) <= set(phases)]
    named = (next((name for name in wholes if phase in clock.phases_in(name)), phase) for phase in phases)
    return list(dict.fromkeys(named))


def is_sided(clock: Clock, stage: str) -> bool:
    """Whether it is always one side's go in this stage, or with "phase" in every phase."""
    paths = [path for path in clock.paths if (not path[-1].parts if stage == "phase" else path[-1].name == stage)]
    manners = ([each.manner for each in path if each.manner in (*SIDED, "at once")] for path in paths)
    return bool(paths) and all(each and each[-1] in SIDED for each in manners)


def has_active_side(clock: Clock, event: Event, offered: Container[str]) -> bool:
    """False where that is not known: for an event, and for an action that is `offered` as a reaction."""
    if event.is_moment:
        stage = event.name.rpartition(" ")[0]
        return stage == "side's turn" or is_sided(clock, stage)
    if not (event.is_action and all(is_sided(clock, each) for each in event.during or ("phase",))):
        return False
    return event.name not in offered


def spans(ruleset: Ruleset) -> set[str]:
    """The periods that a duration or a limit is counted in."""
    durations = find([*ruleset.events.values(), *ruleset.tracks.values()], st.Duration)
    limits = (limit.period for action in ruleset.actions for limit in action.limits if limit.period)
    return {*(each.period for each in durations), *limits}


def named(ruleset: Ruleset) -> set[str]:
    """The periods that the rules speak of."""
    ended = (each.period for each in find([*ruleset.events.values(), *ruleset.tracks.values()], st.End))
    moments = (name.rpartition(" ")[0] for name, each in ruleset.events.items() if each.is_moment and each.reactions)
    return {*spans(ruleset), *ended, *moments, *(each.reset for each in ruleset.attributes if each.reset)}
