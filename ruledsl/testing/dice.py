"""Loaded dice, for reaching what fair ones almost never do, such as six sixes in a row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Any

from ruledsl.testing.harness import Game

# Maps a die's name, its faces and the result of a fair roll to the result to use instead.
Loading = Callable[[str, Sequence[Any], list[Any]], list[Any]]

_STREAKS = (1, 2, 4, 8, 16, 32)  # how many rolls are loaded. The later ones are fair, so that rerolls end.


def load_dice(game: Game, loading: Loading) -> None:
    """A fixed list of faces would not work, since which dice an action rolls depends on the earlier results."""
    fair = getattr(game, "_faces", None)  # a resolver that rolls nothing has no dice
    if fair:
        game._faces = lambda die, number, rule: loading(die.name, die.faces, fair(die, number, rule))


def extremes(random: Random) -> Loading:
    """A streak of rolls that are all highest, all lowest, or each one or the other. Symbols have no order, so any
    one of them stands for each extreme."""
    streak, ends, rolls = random.choice(_STREAKS), random.choice(((max,), (min,), (max, min))), count()
    symbols = {end: random.getrandbits(16) for end in ends}

    def loading(name: str, faces: Sequence[Any], fair: list[Any]) -> list[Any]:
        if next(rolls) >= streak:
            return fair
        end = random.choice(ends)
        return [faces[symbols[end] % len(faces)] if isinstance(faces[0], str) else end(faces)] * len(fair)

    return loading
