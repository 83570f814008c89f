"""Takes one request to its end, by asking the table for whatever it still needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from random import Random
from types import ModuleType
from typing import Any, Protocol, TypeVar

from attrs import define

from ruledsl.english import counted
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Glossary, Parameter, Ruleset
from ruledsl.play import entries
from ruledsl.play.entries import Reader, Slip
from ruledsl.python.plain_data import shown

T = TypeVar("T")
Plain = Mapping[str, Any]
# Gives the ways in which the text so far could go on, each as the whole text.
Completer = Callable[[str], Sequence[str]]
_MOST_OFFERED = 8


class Cancelled(Exception):
    """The player has broken off what was being asked."""


class Unanswered(Cancelled):
    """A script has gone on to its next command, or has ended, without answering a question."""


class Console(Protocol):
    def say(self, text: str) -> None: ...

    def ask(self, prompt: str, complete: Completer) -> str:
        """Raises `Cancelled` for an interrupt, and `EOFError` when there is no more input."""


@define
class Dialogue:
    """With `rolls`, all dice come from the game's seed. Otherwise `luck` rolls those that the player leaves to it.

    A script cannot see a question, so a line of it that `is_command` is held back from one that it does not answer.
    """

    console: Console
    ruleset: Ruleset
    module: ModuleType
    game: Any
    rolls: bool
    luck: Random
    is_script: bool = False
    is_command: Callable[[str], bool] = lambda _: False
    held: str | None = None

    @property
    def reader(self) -> Reader:
        return Reader(self.ruleset, {id: piece.kind for id, piece in self.game.pieces.items()})

    def next_line(self, prompt: str, complete: Completer) -> str:
        if self.held is None:
            return self.console.ask(prompt, complete)
        line, self.held = self.held, None
        self.console.say(f"{prompt}{line}")
        return line

    def until(
        self, prompt: str, options: Sequence[str], read: Callable[[str], T], tidy: Callable[[str], str] = entries.tidy
    ) -> T:
        """Asks until `read` can use the answer."""
        offered = f" [{' / '.join(options)}]" if 0 < len(options) <= _MOST_OFFERED else ""
        while True:
            try:
                line = self.next_line(f"{prompt}{offered} ", lambda _: options)
            except EOFError:
                if self.is_script:
                    raise Unanswered(prompt) from None
                raise
            text = tidy(line)
            if text.lower() == "cancel" and "cancel" not in options:
                raise Cancelled
            try:
                return read(text)
            except Slip as slip:
                fault = str(slip) if text else "Give an answer, or `cancel`."
            except self.module.InputError as error:
                fault = f"That does not fit: {error}."
            if self.is_script and self.is_command(line):
                self.held = line
                raise Unanswered(prompt)
            self.console.say(fault)

    def is_so(self, question: str) -> bool:
        return self.until(question, ["yes", "no"], entries.truth)

    def value(self, name: str, type: ty.Type) -> object:
        reader = self.reader
        if isinstance(type, ty.Piece) and not reader.options(type):
            raise Slip(f"The {name} must be {ty.describe(type)}, and none is in play. Use `add` first.")
        return self.until(f"{name}?", reader.options(type), lambda text: reader.value(type, text))

    def arguments(self, name: str, parameters: Sequence[Parameter], text: str) -> dict[str, object]:
        """Asks for those that are left out and have no default."""
        is_one_point = bool(parameters) and ty.present(parameters[0].type) == ty.Point() and text[:2] != "(("
        given = entries.items(text if is_one_point else entries.unwrapped(text))
        if len(given) > len(parameters):
            raise Slip(f"`{name}` takes {counted(len(parameters), 'argument')}, not {len(given)}.")
        typed = {
            each.name: self.reader.value(each.type, own) for each, own in zip(parameters, given, strict=False) if own
        }
        wanted = (each for each in parameters if each.name not in typed and not each.default)
        return typed | {each.name: self.value(each.name, each.type) for each in wanted}

    def settle(self, request: Plain) -> Plain:
        """Tells what has happened so far before each question, and the rest at the end."""
        request = {**request, "answers": [], **({} if self.rolls else {"dice": []})}
        result, told = self.game.resolve(request), list[str]()
        while True:
            lines = result["explanation"].splitlines()[: -1 if result["status"] == "needs" else None]
            known = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(told, lines, strict=False))))
            asked = tuple(step["question"]["text"] for step in result["steps"] if step["step"] == "answer")
            for line in lines[known:]:
                if not line.startswith(asked) and (result["status"] != "refused" or line not in told):
                    self.console.say(line)
            if result["status"] != "needs":
                return dict(result)
            told = lines
            request, result = self._answered(request, result["question"])

    def _answered(self, request: Plain, question: Plain) -> tuple[Plain, Plain]:
        def send(key: str, more: list[object]) -> tuple[Plain, Plain]:
            longer = {**request, key: [*request[key], *more]}
            return longer, self.game.resolve(longer)

        if question["kind"] == "dice":
            prompt = f"{question['text']} (Enter rolls for you.)"
            return self.until(prompt, [], lambda text: send("dice", self._faces(question, text)))
        if question["kind"] == "fact":
            reader, type = self.reader, self.ruleset.facts[question["name"]].type
            return self.until(
                question["text"], reader.options(type), lambda text: send("answers", [reader.value(type, text)])
            )
        options = {shown(each): each for each in question["options"]}
        return self.until(
            question["text"],
            list(options),
            lambda text: send("answers", [options[entries.one_of(text, list(options), "on offer")]]),
        )

    def _faces(self, question: Plain, text: str) -> list[object]:
        if not text:
            declared = (
                each.subject for part in self.ruleset.chapters for each in part.entries if isinstance(each, Glossary)
            )
            own = (die.faces for die in declared if isinstance(die, ty.Die) and die.name == question["name"])
            return list(self.luck.choices(next(own, question["options"]), k=question["dice"]))
        faces = {str(face): face for face in question["options"]}
        read: list[object] = []
        if question["dice"] > 1 and text.isdecimal() and text not in faces:
            raise Slip("Give each die and not their total, with spaces between.")
        while text:
            face, text = entries.leading(text, faces) or (re.split("[ ,]", text)[0], "")
            read.append(faces[entries.one_of(face, list(faces), f"a face of the {question['name']}")])
            text = text.lstrip(", ")
        if len(read) > question["dice"]:
            raise Slip(f"That is {counted(len(read), 'die')}, but the roll has {question['dice']}.")
        return read
