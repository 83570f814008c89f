"""Runs one request to completion, by asking the players for the arguments, dice and answers that it needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from random import Random
from types import ModuleType
from typing import Any, Protocol, TypeVar

from attrs import Factory, define

from ruledsl.english import counted
from ruledsl.model import types as ty
from ruledsl.model.boards import graph
from ruledsl.model.ruleset import Glossary, Parameter, Ruleset
from ruledsl.play import display, parsing
from ruledsl.play.parsing import BadInput, ValueParser
from ruledsl.play.routes import offered_routes, route_end
from ruledsl.python.plain_data import shown, with_millimetres
from ruledsl.runtime.graphs import _Graph

T = TypeVar("T")
Plain = Mapping[str, Any]
# Gives the completions of the text so far, each as the whole text.
Completer = Callable[[str], Sequence[str]]
_MAX_OFFERED = 8


class Cancelled(Exception):
    """The player has cancelled the current question."""


class Unanswered(Cancelled):
    """A script has gone on to its next command, or has ended, without answering a question."""


class Console(Protocol):
    def say(self, text: str) -> None: ...

    def ask(self, prompt: str, complete: Completer) -> str:
        """Raises `Cancelled` for an interrupt, and `EOFError` when there is no more input."""


@define
class Dialogue:
    """With `rolls_all`, all dice come from the game's seed. Otherwise `random` rolls those that the player skips.

    A script cannot see a question, so a line that is a command and no answer is `held`, to be run next.
    """

    console: Console
    ruleset: Ruleset
    module: ModuleType
    game: Any
    rolls_all: bool
    random: Random
    is_script: bool = False
    is_command: Callable[[str], bool] = lambda _: False
    held: str | None = None
    _graphs: dict[str | None, _Graph] = Factory(dict)

    @property
    def parser(self) -> ValueParser:
        map = self.ruleset.map(self.game.to_dict().get("map")) if self.ruleset.maps else None
        if (title := map.title if map else None) not in self._graphs:
            self._graphs[title] = graph(self.ruleset.board, map)
        pieces = {id: piece.kind for id, piece in self.game.pieces.items()}
        return ValueParser(self.ruleset, pieces, map, self._graphs[title])

    def next_line(self, prompt: str, complete: Completer) -> str:
        if self.held is None:
            return self.console.ask(prompt, complete)
        line, self.held = self.held, None
        self.console.say(f"{prompt}{line}")
        return line

    def ask(
        self,
        prompt: str,
        options: Sequence[str],
        read: Callable[[str], T],
        clean: Callable[[str], str] = parsing.normalised,
    ) -> T:
        """Asks until `read` can use the answer."""
        offered = f" [{' / '.join(options)}]" if 0 < len(options) <= _MAX_OFFERED else ""
        while True:
            try:
                line = self.next_line(f"{with_millimetres(prompt)}{offered} ", lambda _: options)
            except EOFError:
                if self.is_script:
                    raise Unanswered(prompt) from None
                raise
            text = clean(line)
            if text.lower() == "cancel" and "cancel" not in options:
                raise Cancelled
            try:
                return read(text)
            except BadInput as error:
                fault = str(error) if text else "Give an answer, or `cancel`."
            except self.module.InputError as error:
                fault = f"That does not fit: {error}."
            if self.is_script and self.is_command(line):
                self.held = line
                raise Unanswered(prompt)
            self.console.say(fault)

    def confirm(self, question: str) -> bool:
        return self.ask(question, ["yes", "no"], parsing.truth)

    def value(self, name: str, type: ty.Type) -> object:
        parser = self.parser
        if isinstance(type.item if isinstance(type, ty.Several) else type, ty.Piece) and not parser.options(type):
            raise BadInput(f"The {name} must be {ty.describe(type)}, and none is in play. Use `add` first.")
        return self.ask(f"{name}?", parser.options(type), lambda text: parser.value(type, text))

    def arguments(self, name: str, parameters: Sequence[Parameter], text: str) -> dict[str, object]:
        """Asks for those that are left out and have no default."""
        types = [ty.present(each.type) for each in parameters]
        is_one_list = bool(types) and isinstance(types[0], ty.Point | ty.Base | ty.Route) and text[:2] != "(("
        given = parsing.items(text if is_one_list else parsing.unwrapped(text))
        if len(given) > len(types) > 0 and isinstance(types[-1], ty.Route | ty.Several):  # its items need no brackets
            given[len(types) - 1 :] = [f"({', '.join(given[len(types) - 1 :])})"]
        if len(given) > len(parameters):
            raise BadInput(f"`{name}` takes {counted(len(parameters), 'argument')}, not {len(given)}.")
        typed = {
            each.name: self.parser.value(each.type, own) for each, own in zip(parameters, given, strict=False) if own
        }
        wanted = (each for each in parameters if each.name not in typed and not each.default)
        return typed | {each.name: self.value(each.name, each.type) for each in wanted}

    def resolve(self, request: Plain) -> Plain:
        """Prints the explanation so far before each question, and the rest at the end."""
        request = {**request, "answers": [], **({} if self.rolls_all else {"dice": []})}
        result, earlier = self.game.resolve(request), None
        while True:
            for line in self._news(result, earlier, is_action="call" not in request):
                self.console.say(with_millimetres(line))
            if result["status"] != "needs":
                return dict(result)
            earlier = result
            request, result = self._answered(request, result["question"])

    def _news(self, result: Plain, earlier: Plain | None, *, is_action: bool) -> list[str]:
        """What has happened since the `earlier` try at the same request, but for the player's own answers."""
        lines: list[str] = result["explanation"].splitlines()[: -1 if result["status"] == "needs" else None]
        if not earlier:
            return lines
        if is_action and result["status"] != "refused":
            # An explanation merges like steps, old and new together, so the new ones need an account of their own.
            same = takewhile(lambda pair: pair[0] == pair[1], zip(earlier["steps"], result["steps"], strict=False))
            steps = self.game._result(self.game._log)._descriptions()
            return list(self.game._account(steps, result["status"], len(list(same))))
        asked = tuple(step["question"]["text"] for step in result["steps"] if step["step"] == "answer")
        return [
            line for line in lines if line not in earlier["explanation"].splitlines() and not line.startswith(asked)
        ]

    def _answered(self, request: Plain, question: Plain) -> tuple[Plain, Plain]:
        def send(key: str, more: list[object]) -> tuple[Plain, Plain]:
            longer = {**request, key: [*request[key], *more]}
            return longer, self.game.resolve(longer)

        if question["kind"] == "dice":
            prompt = f"{question['text']} (Enter rolls for you.)"
            return self.ask(prompt, [], lambda text: self._rolled(request, question, text))
        if question["kind"] == "fact":
            parser, type = self.parser, self.ruleset.facts[question["name"]].type
            return self.ask(
                question["text"], parser.options(type), lambda text: send("answers", [parser.value(type, text)])
            )
        options = {shown(each): each for each in question["options"]}
        parser = self.parser
        are_sites = all(each in parser.graph.spaces or each in parser.graph.edges for each in options)
        routes = offered_routes(self.game, request) if are_sites else {}
        if routes:
            self.console.say(f"The routes on offer: {display.some(list(map(shown, routes.values())))}.")
        elif are_sites and len(options) > _MAX_OFFERED:
            self.console.say(f"On offer: {display.some(list(options))}.")

        def chosen(text: str) -> object:
            if routes and (text.startswith("(") or parsing.items(text)[1:]):
                return route_end(routes, list(map(parser.space, parsing.items(parsing.unwrapped(text)))))
            site = parser.site(text) if are_sites else None
            return options[parsing.one_of(site[1] if site else text, list(options), "on offer")]

        return self.ask(question["text"], list(options), lambda text: send("answers", [chosen(text)]))

    def _rolled(self, request: Plain, question: Plain, text: str) -> tuple[Plain, Plain]:
        """`all` rolls these dice and those that follow at once, such as the many of a shuffle."""
        is_all = text.lower() == "all" and "all" not in question["options"]
        while True:
            request = {**request, "dice": [*request["dice"], *self._faces(question, "" if is_all else text)]}
            result = self.game.resolve(request)
            if not is_all or (question := result.get("question", {})).get("kind") != "dice":
                return request, result

    def _faces(self, question: Plain, text: str) -> list[object]:
        if not text:
            declared = (each.subject for each in self.ruleset.entries if isinstance(each, Glossary))
            own = (die.faces for die in declared if isinstance(die, ty.Die) and die.name == question["name"])
            return list(self.random.choices(next(own, question["options"]), k=question["dice"]))
        faces = {str(face): face for face in question["options"]}
        read: list[object] = []
        if question["dice"] > 1 and text.isdecimal() and text not in faces:
            raise BadInput("Give each die and not their total, with spaces between.")
        while text:
            face, text = parsing.leading(text, faces) or (re.split("[ ,]", text)[0], "")
            read.append(faces[parsing.one_of(face, list(faces), f"a face of the {question['name']}")])
            text = text.lstrip(", ")
        if len(read) > question["dice"]:
            raise BadInput(f"That is {counted(len(read), 'die')}, but the roll has {question['dice']}.")
        return read
