"""Serves some of a game's seats over the JSON-lines protocol. Random players take the others.

Only a seat's own calls can be reached from here, and never the umpire's.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from random import Random
from types import ModuleType
from typing import Any

from attrs import frozen

from ruledsl.play import wire
from ruledsl.testing.random_player import random_option

_HASTE = 0.1  # the chance that a random player ends a phase while there is more to do
_MAX_DECISIONS = 10_000  # between two requests, since the others may never hand the game back


@frozen
class Host:
    """`warn` gets the faults of the rules that random players meet. They may name secrets, so no seat is told."""

    module: ModuleType
    game: Any
    served: tuple[str, ...]
    random: Random
    warn: Callable[[str], None]

    def reply(self, line: bytes) -> str:
        try:
            request = wire.request(line)
        except wire.BadJson as error:
            return json.dumps({"status": "error", "text": str(error)})
        player = request.pop("seat", None if self.served[1:] else self.served[0])
        if player not in self.served:
            return json.dumps({"status": "error", "text": f"'seat' takes one of {list(self.served)}"})
        try:
            seat = self.module._Seat(self.game, player)
        except self.module.InputError:  # the piece that stood for this player has been removed
            return json.dumps({"status": "error", "text": f"{player!r} has left the game"})
        told, reply = seat._count(), seat.resolve(request)
        self.play_the_others()
        return json.dumps(reply | {"news": seat.news(told)} if "news" in reply else reply)

    def play_the_others(self) -> None:
        for _ in range(_MAX_DECISIONS):
            options: list[Any] = []
            try:
                seats = (self.module._Seat(self.game, each) for each in self.game._waiting() if each not in self.served)
                if not (seat := next((each for each in seats if (options := each.options())), None)):
                    return
                seat.choose(random_option(options, self.random, _HASTE))
            except self.module.RuleError as error:
                self.warn(f"Warning: The rules fail for a random player: {error}.")
                if not options:  # otherwise that option is not offered again
                    return
