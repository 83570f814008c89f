"""The position that a command starts from: a saved game, a named example, a scenario or a map."""

from __future__ import annotations

from collections.abc import Sequence
from types import ModuleType
from typing import Any

from ruledsl import limits
from ruledsl.cli import options
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import suggestion
from ruledsl.disk import files
from ruledsl.english import listed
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


def set_up(ruleset: Ruleset, module: ModuleType, title: str, armies: Sequence[str]) -> dict[str, Any]:
    """The saved game of a scenario that is about to start. Each of `armies` is `SIDE=TITLE`."""
    title = ruleset.scenarios[_place(title, [each.title for each in ruleset.scenarios], "scenario")].title
    lists, bringing = list(module.Game._ARMY_LISTS), [side for side, _ in module.Game._SCENARIOS[title].armies]
    chosen = {}
    for side, sign, wanted in (each.partition("=") for each in armies):
        if not sign or name_key(side) not in map(name_key, bringing):
            who = f"Write `--army SIDE=TITLE`, for {listed(bringing, 'or')}." if bringing else "No side brings one."
            raise options.CliError(f'`{side}{sign}{wanted}` gives no side of "{title}" an army list. {who}')
        chosen[bringing[_place(side, bringing, "side")]] = lists[_place(wanted, lists, "army list")]
    try:
        saved: dict[str, Any] = module.Game._set_up(title, chosen)
        for side in bringing if chosen else ():
            module._require_allowed_army(module.Game.from_dict(saved), side)
    except (module.InputError, module.RuleError) as error:
        raise options.CliError(f'"{title}" cannot start: {str(error).rstrip(".")}.') from None
    return saved


def player(players: Sequence[str], name: str) -> str:
    return players[_place(name, list(players), "player")]


def _place(title: str, titles: list[str], noun: str) -> int:
    keys = list(map(name_key, titles))
    if name_key(title) not in keys:
        advice = f"The {noun}s are:\n  " + "\n  ".join(titles) if titles else f"These rules have no {noun}s."
        raise options.CliError(f'There is no {noun} "{title}". {suggestion(title, titles, advice)}')
    return keys.index(name_key(title))
