"""A choice among routes. Plain data names each by its end alone, but a player must know where it goes."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ruledsl.play.parsing import BadInput
from ruledsl.python.plain_data import shown


class _Reached(Exception):
    """Abandons the action at its open question, which leaves the game as it was."""


def offered_routes(game: Any, request: Mapping[str, Any]) -> dict[str, list[str]]:
    """The spaces of each route, by its end, in the choice at which `request` stops. Empty for any other choice."""
    given, routes = list(request["answers"]), dict[str, list[str]]()

    def answer(question: Any) -> object:
        if given:
            return given.pop(0)
        routes.update({each.end: each.spaces for each in question.options if hasattr(each, "_legs")})
        raise _Reached

    with suppress(_Reached):
        game.resolve({**request, "answers": answer})
    return routes


def route_end(routes: Mapping[str, list[str]], spaces: list[str]) -> str:
    """The end of the offered route that enters these spaces. As in an example, one space alone is an end."""
    if not spaces or spaces[-1] not in routes:
        raise BadInput(f"`{shown(spaces)}` is not on offer. Give one of those routes, or its end.")
    if spaces[1:] and spaces != (offered := routes[spaces[-1]]):
        raise BadInput(f"`{shown(spaces)}` is not on offer. The route to `{spaces[-1]}` is `{shown(offered)}`.")
    return spaces[-1]
