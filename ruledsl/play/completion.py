"""Tab completion for the umpire. Each completion is the whole line, so names of several words need no care."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ruledsl.model import types as ty
from ruledsl.model.expressions import Attribute
from ruledsl.model.ruleset import Parameter
from ruledsl.play import parsing, terrain
from ruledsl.play.choosing import has_seats
from ruledsl.play.parsing import ValueParser
from ruledsl.play.umpire import COMMANDS, Umpire


def completions(umpire: Umpire, line: str) -> list[str]:
    """They are not yet narrowed to those that start with `line`. Under a sequence, the actions are the phase's own."""
    parser, slash = umpire.dialogue.parser, "/" * line.startswith("/")
    game, ruleset = umpire.dialogue.game, parser.ruleset
    phase = game._phase() if ruleset.clock.turn else None
    timely = {e.name: e.parameters for e in ruleset.actions if not phase or not e.during or phase in e.during}
    found = [f"{slash}{name}" for name in COMMANDS] + _calls(parser, timely, line)
    command, space, rest = line.removeprefix("/").partition(" ")
    match command.lower() if space else "":
        case "check":
            more = _calls(parser, umpire.actions, rest)
        case "read":
            more = _calls(parser, umpire.values, rest)
        case "show":
            more = [*parser.pieces, *_sites(parser, rest)]
        case "moves" | "remove":
            more = list(parser.pieces)
        case "view":
            more = list(parser.ruleset.clock.sides or parser.pieces)
        case "options" if has_seats(game):
            more = list(game._players())
        case "rule":
            more = list(umpire.citations)
        case "set":
            owners = {id: parser.ruleset.kinds[kind].attributes for id, kind in parser.pieces.items()}
            owners = _sites(parser, rest) | owners
            more = [each for id, own in owners.items() if own for each in _settings(parser, own, f"{id}'s ", rest)]
        case "add" if ":" in rest:
            starts = {kind.name: f"{rest.partition(':')[0]}: {kind.name}" for kind in parser.ruleset.kinds}
            more = [
                each
                for kind in parser.ruleset.kinds.concrete(tuple(starts))
                for each in (
                    starts[kind.name],
                    *_settings(parser, kind.attributes, f"{starts[kind.name]} with ", rest)[1:],
                )
            ]
        case _:
            more = []
    return found + [f"{slash}{command} {each}" for each in more]


def _sites(parser: ValueParser, text: str) -> dict[str, tuple[Attribute, ...]]:
    """Each with its attributes. Edges are offered once their stroke is typed."""
    if not (board := parser.ruleset.board):
        return {}
    type = board.edge if "/" in text else board.space
    return dict.fromkeys(_options(parser, type, text), terrain.attributes_of(parser.ruleset, type))


def _options(parser: ValueParser, type: ty.Type, text: str) -> list[str]:
    """Those that may stand for the item `text`, which is being typed."""
    graph, names = parser.graph, parser.names
    if isinstance(ty.present(type), ty.Edge) and (first := text.partition("/")[0]) in graph.spaces:
        return [f"{first}/{other}" for other in graph.neighbours(first)]
    if isinstance(type, ty.Route) and text.startswith("("):
        done, count = _finished_items(text[1:])
        last = parsing.items(text[1:])[count - 1] if count else ""
        return [f"({done}{each}" for each in graph.neighbours(names.get(last, last)) or parser.options(type)]
    if isinstance(type, ty.Several) and text.startswith("("):
        done, count = _finished_items(text[1:])
        taken = () if type.repeats else parsing.items(text[1:])[:count]
        return [f"({done}{each}" for each in parser.options(type) if each not in taken]
    return parser.options(type)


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
            typed = parsing.items(line[len(name) + 1 :]) or [""]
            options = _options(parser, parameters[count].type, typed[-1]) if count < len(parameters) else []
            found += [f"{line[: len(name) + 1]}{done}{each}" for each in options]
    return found


def _settings(parser: ValueParser, attributes: Sequence[Attribute], start: str, line: str) -> list[str]:
    """`start`, and once that is typed, the attributes and their values that may follow it."""
    if not line.lower().startswith(start.lower()):
        return [start]
    found, lead = [start], start + _finished_items(line[len(start) :])[0]
    for each in attributes:
        setting = f"{lead}{each.name} = "
        is_begun = line.lower().startswith(setting.lower())
        found += [setting + option for option in parser.options(each.type)] if is_begun else [setting]
    return found
