"""The position that a command starts from: a saved game, a named example, a scenario or a map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruledsl import limits
from ruledsl.cli import options
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import suggestion
from ruledsl.disk import files
from ruledsl.model.examples import Example
from ruledsl.model.ruleset import Ruleset
from ruledsl.play import wire
from ruledsl.syntax.terms import name_key


def saved_game(path: str) -> dict[str, Any]:
    try:
        return wire.parse(files.read(path, limits.SAVED_GAME_BYTES).text)
    except wire.BadJson as error:
        place = f"{path}:{error.line}:{error.column}" if error.line else path
        raise Unreadable(f"{place}: {error}.") from None


def example(ruleset: Ruleset, title: str) -> Example:
    return ruleset.examples[_place(title, [each.title for each in ruleset.examples], "example")]


def map_title(ruleset: Ruleset, title: str) -> str:
    return ruleset.maps[_place(title, [each.title for each in ruleset.maps], "map")].title


def scenario_title(ruleset: Ruleset, title: str) -> str:
    return ruleset.scenarios[_place(title, [each.title for each in ruleset.scenarios], "scenario")].title


def player(players: Sequence[str], name: str) -> str:
    return players[_place(name, list(players), "player")]


def _place(title: str, titles: list[str], noun: str) -> int:
    keys = list(map(name_key, titles))
    if name_key(title) not in keys:
        advice = f"The {noun}s are:\n  " + "\n  ".join(titles) if titles else f"These rules have no {noun}s."
        raise options.CliError(f'There is no {noun} "{title}". {suggestion(title, titles, advice)}')
    return keys.index(name_key(title))
