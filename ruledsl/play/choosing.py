"""Lists a player's options for the umpire, and takes one by its number."""

from __future__ import annotations

from typing import Any

from attrs import define

from ruledsl.english import listed, quoted
from ruledsl.play import parsing
from ruledsl.play.dialogue import Dialogue, Plain
from ruledsl.play.parsing import BadInput
from ruledsl.python.plain_data import with_millimetres

_MAX_LINES = 60


def has_seats(game: Any) -> bool:
    return hasattr(game, "_menu")


@define
class Chooser:
    """`_menu` is the resolver's, and holds the options that were last listed."""

    dialogue: Dialogue
    _player: str = ""
    _menu: Any = None

    def show(self, text: str) -> None:
        """`text` may name a player, and then has words that the options must have."""
        game = self.dialogue.game
        if not has_seats(game):
            raise BadInput("These rules have no players. `moves` lists what may be done.")
        waiting, named = game._waiting(), parsing.leading(text, game._players())
        if not waiting:
            raise BadInput("The game is over." if game.over else "No player has an option.")
        if not named and waiting[1:]:
            raise BadInput(f"Say whose: {quoted([f'options {each}' for each in waiting], 'or')}.")
        player, words = named or (waiting[0], text)
        if player not in waiting:
            raise BadInput(f"The game is waiting for {listed(waiting)}, and not for {player}.")
        self._player = player
        game._renew({}, game._now().barred)  # an action that was begun is dropped
        self._list(words.lower().split())

    def _list(self, words: list[str]) -> None:
        menu = self._menu = self.dialogue.game._menu(self._player)
        texts = ((at, with_millimetres(menu.text(at)), action) for at, (_, action, _) in enumerate(menu.items))
        lines = [
            f"{at + 1:>4}  {text}" for at, text, action in texts if all(e in f"{action} {text}".lower() for e in words)
        ]
        if more := len(lines[_MAX_LINES:]):
            lines[_MAX_LINES:] = [f"…and {more:,} more. Words after `options` keep only the lines that have them."]
        self.dialogue.console.say("\n".join([*lines, "Type a number to pick one."] if lines else ["None."]))

    def pick(self, text: str) -> Plain | None:
        """The request, if the option completes an action. The umpire makes that, so that real dice can be used."""
        game, menu = self.dialogue.game, self._menu
        if not menu or self._player not in game._waiting() or game._menu(self._player) is not menu:
            raise BadInput("Type `options` first, for the numbers as they now are.")
        numbers = [str(at + 1) for at in range(len(menu.items))]
        if text not in numbers:
            raise BadInput(f"Give a number from 1 to {len(numbers)}." if numbers else "There is nothing to pick.")
        place = numbers.index(text)
        step, action, args = menu.decision(menu.items[place])
        if step == "action":
            return {"action": action, "args": args}
        seat = self.dialogue.module._Seat(game, self._player)
        reply = seat.choose(seat.options()[place])
        for line in (*(each["explanation"] for each in reply.get("news", ())), *filter(None, [reply.get("text")])):
            self.dialogue.console.say(with_millimetres(line))
        if step != "answer":
            self._list([])
        return None
