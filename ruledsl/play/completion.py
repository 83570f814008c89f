"""Tab completion for the umpire. Each completion is the whole line, so names of several words need no care."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ruledsl.model.ruleset import Parameter
from ruledsl.play import parsing
from ruledsl.play.parsing import ValueParser
from ruledsl.play.umpire import COMMANDS, Umpire


def completions(umpire: Umpire, line: str) -> list[str]:
    """They are not yet narrowed to those that start with `line`."""
    parser, slash = umpire.dialogue.parser, "/" * line.startswith("/")
    found = [f"{slash}{name}" for name in COMMANDS] + _calls(parser, umpire.actions, line)
    command, space, rest = line.removeprefix("/").partition(" ")
    match command.lower() if space else "":
        case "check":
            more = _calls(parser, umpire.actions, rest)
        case "read":
            more = _calls(parser, umpire.values, rest)
        case "show" | "moves" | "remove":
            more = list(parser.pieces)
        case "view":
            more = list(parser.ruleset.clock.sides or parser.pieces)
        case "rule":
            more = list(umpire.citations)
        case "set":
            more = [each for id, kind in parser.pieces.items() for each in _settings(parser, kind, f"{id}'s ", rest)]
        case "add" if ":" in rest:
            starts = {kind.name: f"{rest.partition(':')[0]}: {kind.name}" for kind in parser.ruleset.kinds}
            more = [
                each
                for kind in parser.ruleset.kinds.concrete(tuple(starts))
                for each in (starts[kind.name], *_settings(parser, kind.name, f"{starts[kind.name]} with ", rest)[1:])
            ]
        case _:
            more = []
    return found + [f"{slash}{command} {each}" for each in more]


def _finished_items(text: str) -> tuple[str, int]:
    """`text` up to the item that is being typed, and how many items stand before that."""
    items = parsing.items(text) or [""]
    start = text.rstrip().removesuffix(items[-1])
    return (f"{start.rstrip()} " if items[1:] else ""), len(items) - 1


def _calls(parser: ValueParser, among: Mapping[str, Sequence[Parameter]], line: str) -> list[str]:
    found = list(among)
    for name, parameters in among.items():
        if line.lower().startswith((f"{name.lower()} ", f"{name.lower()}(")):
            done, count = _finished_items(line[len(name) + 1 :])
            options = parser.options(parameters[count].type) if count < len(parameters) else []
            found += [f"{line[: len(name) + 1]}{done}{each}" for each in options]
    return found


def _settings(parser: ValueParser, kind: str, start: str, line: str) -> list[str]:
    """`start`, and once that is typed, the attributes and their values that may follow it."""
    if not line.lower().startswith(start.lower()):
        return [start]
    found, lead = [start], start + _finished_items(line[len(start) :])[0]
    for each in parser.ruleset.kinds[kind].attributes:
        setting = f"{lead}{each.name} = "
        is_begun = line.lower().startswith(setting.lower())
        found += [setting + option for option in parser.options(each.type)] if is_begun else [setting]
    return found
