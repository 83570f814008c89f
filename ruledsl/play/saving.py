"""Saves and loads the umpire's game, and asks before anything would be lost."""

from __future__ import annotations

import json
from typing import Any, Protocol

from attrs import Factory, define

from ruledsl.play.dialogue import Cancelled, Dialogue, Plain, Unanswered
from ruledsl.play.parsing import BadInput, file_name


class Storage(Protocol):
    """Where saved games are stored."""

    def has(self, path: str) -> bool: ...

    def read(self, path: str) -> Plain: ...

    def write(self, path: str, text: str) -> None: ...


def restore(game: Any, data: Plain, seed: int | None = None) -> list[str]:
    """Loads a saved game, or replays a log, into `game`. Returns any warnings."""
    if "requests" in data:
        reply = game.resolve({"call": "replay", "log": data})
        return [f"Warning: {reply['differs']['text']}"] if "differs" in reply else []
    game.resolve({"call": "load", "game": data} | ({} if seed is None else {"seed": seed}))
    now = game.to_dict()["ruleset"]["fingerprint"]
    if (data.get("ruleset") or {}).get("fingerprint", now) != now:
        return ["Warning: The rules have changed since this game was saved. Its pieces are as they were then."]
    return []


@define
class Saver:
    """`path` is the file that the game was last saved in or loaded from, and `saved` the state at that time."""

    dialogue: Dialogue
    storage: Storage
    path: str | None = None
    saved: Plain = Factory(lambda self: self.dialogue.game.to_dict(), takes_self=True)

    def save(self, text: str) -> None:
        state = self.dialogue.game.to_dict()
        self.path, self.saved = self._write(text or self.path, state, self.path), state

    def log(self, text: str) -> None:
        if self._write(text, self.dialogue.game.resolve({"call": "log"})["value"]) == self.path:
            self.path = None

    def load(self, text: str) -> list[str]:
        """Returns any warnings."""
        data = self.storage.read(path := text or self._ask("From which file?"))
        self.offer_to_save()
        warnings = restore(self.dialogue.game, data)
        self.path, self.saved = None if "requests" in data else path, self.dialogue.game.to_dict()
        return warnings

    def offer_to_save(self) -> None:
        """A script need not answer, since it has not asked for a save."""
        try:
            is_wanted = self.dialogue.game.to_dict() != self.saved and self.dialogue.confirm("Save the game first?")
        except Unanswered:
            return
        if is_wanted:
            self.save("")

    def _ask(self, question: str) -> str:
        def read(text: str) -> str:
            # Any line could be a file's name, but `quit` in a script is not meant as one.
            if self.dialogue.is_script and self.dialogue.is_command(text) and not text.lower().endswith(".json"):
                raise BadInput(f"`{text}` is a command.")
            return text

        return self.dialogue.ask(question, [], read, file_name)

    def _write(self, path: str | None, data: Plain, own: str | None = None) -> str:
        """It asks before it writes over any file but `own`."""
        path = path or self._ask("In which file?")
        if not path or (path != own and self.storage.has(path) and not self.dialogue.confirm(f"Write over `{path}`?")):
            raise Cancelled
        self.storage.write(path, json.dumps(data, indent=2, ensure_ascii=False) + "\n")
        self.dialogue.console.say(f"Saved in `{path}`.")
        return path
