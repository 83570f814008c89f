"""The player who takes a seat when nobody else does."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Any

from ruledsl.model.ruleset import END_PHASE, END_TURN


def random_option(options: Sequence[Any], random: Random, haste: float) -> Any:
    """Each action is as likely as any other, however many options it has. `haste` is the chance of ending the phase."""
    by_action: dict[str | None, list[Any]] = {}
    for option in options:
        by_action.setdefault(option.action, []).append(option)
    endings = by_action.pop(END_PHASE, None) or by_action.pop(END_TURN, None)
    if endings and (not by_action or random.random() < haste):
        return endings[0]
    return random.choice(random.choice(list(by_action.values())))
