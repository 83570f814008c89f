"""The umpire's commands. An action of the rules wins over a command of the same name, which then needs its `/`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import Factory, define

from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import suggestion
from ruledsl.model import types as ty
from ruledsl.model.expressions import Attribute
from ruledsl.model.ruleset import END_TURN, Parameter, Table, Value
from ruledsl.model.shared_names import by_plain_name
from ruledsl.play import clock, display, moves, parsing, terrain
from ruledsl.play.choosing import Chooser, has_seats
from ruledsl.play.dialogue import Cancelled, Completer, Dialogue, Plain, Unanswered
from ruledsl.play.parsing import BadInput
from ruledsl.play.saving import Saver
from ruledsl.prose.phrasebook import Citation
from ruledsl.prose.printed import passage_number, printed_order
from ruledsl.prose.words import capitalised
from ruledsl.python.plain_data import shown, with_millimetres


@define
class Umpire:
    """`history` has the positions before each action of the example that the game began from, for `undo`.
    `faults` lists what is illegal in a position. `has_failed` is set by an unusable file or an unanswered question."""

    dialogue: Dialogue
    citations: Mapping[str, Citation]
    saver: Saver
    faults: Callable[[Plain], list[str]]
    history: list[Plain] = Factory(list)
    is_over: bool = False
    has_failed: bool = False
    chooser: Chooser = Factory(lambda self: Chooser(self.dialogue), takes_self=True)

    def __attrs_post_init__(self) -> None:
        self.dialogue.is_command = self._is_command

    def run(self, complete: Completer) -> None:
        """The end of a script ends the game without offering to save."""
        while not self.is_over:
            try:
                self.execute(self.dialogue.next_line(f"{clock.prompt(self.dialogue)}> ", complete))
            except Cancelled:
                self._say("Type `quit` to leave.")
            except EOFError:
                self.is_over = self.dialogue.is_script
                if not self.is_over:
                    self.execute("/quit")

    def execute(self, line: str) -> None:
        module = self.dialogue.module
        try:
            self._execute(line)
        except Unanswered as question:
            self.has_failed = True
            self._say(f"This has no answer, so nothing was done: {question}")
        except Cancelled:
            self._say("Nothing has changed.")
        except (BadInput, Unreadable) as error:
            self.has_failed |= isinstance(error, Unreadable)
            self._say(str(error))
        except module.InputError as error:
            self._say(f"That cannot be done: {error}.")
        except module.RuleError as error:
            self._say(f"The rules fail here, and nothing has changed: {error}.")

    def _is_command(self, typed: str) -> bool:
        return bool(parsing.leading(parsing.normalised(typed).removeprefix("/"), [*self.actions, *COMMANDS]))

    def _execute(self, typed: str) -> None:
        line = parsing.normalised(typed)
        action = parsing.leading(line, self.actions)
        command = parsing.leading(line.removeprefix("/"), COMMANDS)
        if action and not (command and len(command[0]) > len(action[0])):
            if action[0] != END_TURN or clock.may_end_turn(self.dialogue):
                self._take(self._request(line))
        elif line.isdecimal() and has_seats(self.dialogue.game):
            self.pick(line)
        elif command:
            rest = command[1]
            if "FILE" in COMMANDS[command[0]].usage:
                rest = parsing.file_name(typed.strip().lstrip("/")[len(command[0]) :])
            COMMANDS[command[0]].run(self, rest)
            if command[0] in ("add", "set", "remove"):
                self._warn_if_illegal()
        elif line and not line.startswith("#"):
            starts = (" ".join(line.split()[:count]) for count in (3, 2, 1))
            guesses = (suggestion(start, [*self.actions, *COMMANDS], "") for start in starts)
            raise BadInput(f"`{line}` starts with no action or command. {next(filter(None, guesses), 'Type `help`.')}")

    def _take(self, request: Plain) -> None:
        if self.dialogue.resolve(request)["status"] != "done":
            return
        try:
            clock.pass_empty_phases(self.dialogue)
        except (Cancelled, self.dialogue.module.RuleError):
            self._say("That is done. Then came a phase with nothing to decide, which has not ended:")
            raise

    def _warn_if_illegal(self) -> None:
        for fault in self.faults(self._state):
            self._say(f"Warning: {fault}")

    def introduce(self, warnings: list[str]) -> None:
        """Shows a position that has just been loaded."""
        self.show("")
        for warning in warnings:
            self._say(warning)
        self._warn_if_illegal()

    @property
    def actions(self) -> dict[str, tuple[Parameter, ...]]:
        return {each.name: each.parameters for each in self.dialogue.ruleset.actions}

    @property
    def values(self) -> dict[str, tuple[Parameter, ...]]:
        ruleset = self.dialogue.ruleset
        declared: list[Value | Table] = [
            *ruleset.values.values(),
            *by_plain_name(ruleset).values(),
            *ruleset.tables.values(),
        ]
        return {each.name: each.parameters for each in declared}

    @property
    def _state(self) -> Plain:
        return dict(self.dialogue.game.to_dict())

    def _say(self, *lines: str) -> None:
        self.dialogue.console.say("\n".join(lines))

    def _call(self, name: str, **more: object) -> Any:
        return self.dialogue.game.resolve({"call": name, **more})

    def _explained(self, name: str, **more: object) -> str:
        return with_millimetres(self._call(name, **more)["explanation"])

    def _named(self, text: str, among: Mapping[str, tuple[Parameter, ...]], what: str) -> tuple[str, dict[str, object]]:
        name, rest = parsing.leading(text, among) or (parsing.one_of(text, list(among), what), "")
        return name, self.dialogue.arguments(name, among[name], rest)

    def _request(self, text: str) -> Plain:
        action, arguments = self._named(text, self.actions, "an action")
        return {"action": action, "args": arguments}

    def help(self, _: str) -> None:
        actions = [f"  {display.signature(name, each)}" for name, each in self.actions.items()]
        commands = [f"  {f'{name} {each.usage}':38}{each.summary}" for name, each in COMMANDS.items()]
        self._say("Actions. You are asked for what you leave out:", *actions, "Commands:", *commands)

    def show(self, text: str) -> None:
        state, parser = self._state, self.dialogue.parser
        pieces = state["pieces"]
        if not text:
            roster = display.roster(parser.ruleset, pieces) if pieces else ["No piece is in play. Use `add`."]
            self._say(*roster, *terrain.changes(state))
        elif site := parser.site(text):
            self._say(*terrain.details(parser, state, *site))
        else:
            self._say(*display.details(id := parser.piece(text), pieces[id]))

    def map(self, _: str) -> None:
        self._say(*terrain.summary(self.dialogue.parser, self._state))

    def view(self, text: str) -> None:
        viewer = parsing.one_of(
            text, [*self.dialogue.ruleset.clock.sides, *self.dialogue.parser.pieces], "a side or a piece"
        )
        seen = self._call("view", viewer=viewer)["value"]
        self._say(*display.roster(self.dialogue.ruleset, seen["pieces"]), *terrain.changes(seen))

    def moves(self, text: str) -> None:
        game = self.dialogue.game
        legal = game.legal(game.piece(self.dialogue.parser.piece(text)) if text else None)
        has_sets = any(isinstance(each.type, ty.Several) for own in self.actions.values() for each in own)
        self._say(
            *moves.listed(self.dialogue.ruleset, legal) or ["None."],
            "Actions that need a point or a free number are not listed.",
            *["Nor are those that take a set. `options` has them all."] * (has_sets and has_seats(game)),
        )

    def pick(self, text: str) -> None:
        if request := self.chooser.pick(text):
            self._take(request)

    def check(self, text: str) -> None:
        if self.dialogue.resolve({"call": "check", **self._request(text)})["status"] == "allowed":
            self._say("This is allowed. It has not been done.")

    def read(self, text: str) -> None:
        name, arguments = self._named(text, self.values, "a value or a table")
        result = self.dialogue.resolve({"call": "read", "name": name, "args": arguments})
        self._say(f"{name} = {shown(result['value'])}")

    def rule(self, text: str) -> None:
        """Rules may share a number, and that of a passage stands for its lettered parts too."""
        number = text.lower()
        found = [e for e in self.citations.values() if e.number and number in (e.number, passage_number(e.number))]
        found.sort(key=lambda each: printed_order(each.number))
        found = found or [self.citations[parsing.one_of(text, list(self.citations), "a rule")]]
        for line in dict.fromkeys(f"{each.number} {capitalised(each.title)}. {each.text}".strip() for each in found):
            self._say(line)

    def add(self, text: str) -> None:
        id, _, rest = (part.strip() for part in text.partition(":"))
        kinds = [kind.name for kind in self.dialogue.ruleset.kinds if not kind.abstract]
        if not id or not rest:
            raise BadInput(
                f"Write a name for the piece and its kind, as in `add first: {kinds[0] if kinds else 'kind'}`."
            )
        kind, rest = parsing.leading(rest, kinds) or (parsing.one_of(rest.partition(" with ")[0], kinds, "a kind"), "")
        attributes = self.dialogue.ruleset.kinds[kind].attributes
        given = self._settings(kind, attributes, rest.removeprefix("with "))
        for each in attributes:
            if each.name not in given and not each.default:
                given[each.name] = self.dialogue.value(each.name, each.type)
        self._say(self._explained("add", pieces={id.strip('"'): {"kind": kind, **given}}))

    def set(self, text: str) -> None:
        parser, (owner, mark, rest) = self.dialogue.parser, text.partition("'")
        piece = parsing.leading(text, parser.pieces)
        if not (piece and len(piece[1]) <= len(mark + rest)) and (site := parser.site(owner)):
            key, id, sort, rest = "place", site[1], site[0].noun, mark + rest
            attributes = terrain.attributes_of(parser.ruleset, site[0])
        else:
            id, rest = piece or (parser.piece(owner), "")
            key, sort, attributes = "piece", parser.pieces[id], parser.ruleset.kinds[parser.pieces[id]].attributes
        if not (given := self._settings(sort, attributes, rest.removeprefix("'s ").removeprefix("' "))):
            raise BadInput(f"Write `set {id}'s ATTRIBUTE = VALUE`.")
        self._say(self._explained("edit", attributes=given, **{key: id}) or "It was so already.")

    def _settings(self, kind: str, attributes: Sequence[Attribute], text: str) -> dict[str, object]:
        types = {each.name: each.type for each in attributes}
        given = {}
        for name, sign, value in (each.partition("=") for each in parsing.items(text)):
            if not sign:
                raise BadInput(f"`{name}` sets nothing. Write `ATTRIBUTE = VALUE`, with brackets round a list.")
            name = parsing.one_of(name.strip(), list(types), f"an attribute of `{kind}`")
            given[name] = self.dialogue.parser.value(types[name], value.strip())
        return given

    def remove(self, text: str) -> None:
        self._say(self._explained("remove", piece=self.dialogue.parser.piece(text)))

    def undo(self, _: str) -> None:
        try:
            self._call("undo")
        except self.dialogue.module.InputError:
            if not self.history:
                raise BadInput("There is nothing to undo.") from None
            self._call("load", game=self.history.pop())
        self._say("Taken back.")

    def load(self, text: str) -> None:
        try:
            warnings, self.history = self.saver.load(text), []
        except self.dialogue.module.InputError:
            self.has_failed = True
            raise
        self.introduce(warnings)

    def quit(self, _: str) -> None:
        self.saver.offer_to_save()
        self.is_over = True


class Command(NamedTuple):
    run: Callable[[Umpire, str], None]
    usage: str
    summary: str


COMMANDS = {
    "show": Command(Umpire.show, "[PIECE or PLACE]", "All the pieces and changed terrain, or all of one"),
    "map": Command(Umpire.map, "", "The map, with its terrain as it now is"),
    "view": Command(Umpire.view, "SIDE", "The pieces as one player may know them"),
    "moves": Command(Umpire.moves, "[PIECE]", "What may be done now"),
    "options": Command(
        lambda umpire, text: umpire.chooser.show(text), "[SIDE] [WORDS]", "A player's options, numbered"
    ),
    "pick": Command(Umpire.pick, "NUMBER", "Takes one of those. The number alone will do."),
    "check": Command(Umpire.check, "ACTION", "Whether it is allowed, without doing it"),
    "read": Command(Umpire.read, "VALUE", "Works out a value, or looks in a table"),
    "rule": Command(Umpire.rule, "NUMBER or NAME", "The text of a rule"),
    "add": Command(Umpire.add, "PIECE: KIND [with NAME = VALUE]", "Puts a piece in play"),
    "set": Command(Umpire.set, "PIECE's NAME = VALUE", "Changes a piece or a place, with no rule applied"),
    "remove": Command(Umpire.remove, "PIECE", "Takes a piece out of play"),
    "undo": Command(Umpire.undo, "", "Takes back the last change"),
    "save": Command(lambda umpire, text: umpire.saver.save(text), "[FILE]", "Saves the position"),
    "log": Command(lambda umpire, text: umpire.saver.log(text), "FILE", "Saves every move so far"),
    "load": Command(Umpire.load, "FILE", "Opens a position or a log"),
    "help": Command(Umpire.help, "", "This list"),
    "quit": Command(Umpire.quit, "", "Leaves"),
}
