"""The `ruledsl play` command."""

from __future__ import annotations

import os
import secrets
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

import click

from ruledsl.cli import options, positions, writing
from ruledsl.cli.output import Output
from ruledsl.decoding import Unreadable
from ruledsl.diagnostics import Source
from ruledsl.model.ruleset import END_PHASE
from ruledsl.pipeline import Compiled
from ruledsl.play import wire
from ruledsl.play.choosing import has_seats
from ruledsl.play.completion import completions
from ruledsl.play.dialogue import Dialogue, Plain
from ruledsl.play.saving import Saver, restore
from ruledsl.play.seats import Host
from ruledsl.play.umpire import Umpire
from ruledsl.python.loading import load
from ruledsl.testing.examples import positions_in
from ruledsl.testing.referee import faults_in


class _Disk:
    """Unlike those of `pathlib`, these calls raise nothing for a name that no file could have."""

    def has(self, path: str) -> bool:
        return os.path.exists(os.path.expanduser(path))

    def read(self, path: str) -> Plain:
        return positions.saved_game(os.path.expanduser(path))

    def write(self, path: str, text: str) -> None:
        try:
            target = Path(os.path.realpath(os.path.expanduser(path)))
            writing.write_all({target: text.encode(errors="backslashreplace")})
        except (OSError, ValueError) as error:
            raise Unreadable(f"`{path}` cannot be written: {getattr(error, 'strerror', error)}.") from None


@click.command(epilog='Example: ruledsl play my_game.rules --example "An ambush"')
@click.argument("rules", type=click.Path(path_type=Path), callback=options.one_ruleset)
@click.option("--scenario", metavar="TITLE", help="Start this scenario.")
@click.option("--army", "armies", metavar="SIDE=TITLE", multiple=True, help="In the scenario, bring this army list.")
@click.option("--example", "title", metavar="TITLE", help="Start where this example ends.")
@click.option("--map", metavar="TITLE", help="Start on this map.  [default: the first]")
@click.option("--load", "path", metavar="FILE", help="Start from a saved game or a log.")
@click.option("--roll", "rolls", is_flag=True, help="Roll all dice, and do not ask for real ones.")
@click.option("--seed", type=int, help="Make the dice repeatable.")
@click.option("--lang", "language", metavar="CODE", help="Explain in this language, such as ru.")
@click.option("--json", "as_json", is_flag=True, help="Read a request on each line, and write a reply to each.")
@click.option(
    "--seat", "seats", metavar="PLAYER", multiple=True, help="With --json, serve only this player. Can be repeated."
)
def play(
    rules: Source,
    scenario: str | None,
    armies: tuple[str, ...],
    title: str | None,
    map: str | None,
    path: str | None,
    rolls: bool,
    seed: int | None,
    language: str | None,
    as_json: bool,
    seats: tuple[str, ...],
) -> None:
    """Umpire a game: take actions, ask for dice and facts, and explain each result."""
    if title is not None and path is not None:
        raise click.UsageError("Give either --example or --load.")
    if map is not None and (title is not None or path is not None):
        raise click.UsageError("An example or a saved game has its own map. Leave out --map.")
    if scenario is not None and (title, path, map) != (None, None, None):
        raise click.UsageError("A scenario has its own map and pieces. Leave out --example, --load and --map.")
    if armies and scenario is None:
        raise click.UsageError("An army list is brought to a scenario, so --army needs --scenario.")
    if seats and not as_json:
        raise click.UsageError("A seat is served to a program, so --seat needs --json.")
    output = Output(as_json)
    compiled = next(output.compiled([rules]), None)
    history = _example_positions(compiled, title, output) if compiled and title is not None else []
    compiled = _translated(compiled, language, output) if compiled and language else compiled
    if not compiled or output.failed:
        if as_json:
            click.echo(wire.failure("rules", "the rules have errors", diagnostics=output.entries[-1]["diagnostics"]))
        sys.exit(1)
    module, dice_seed = load(compiled.resolver), secrets.randbits(64) if seed is None else seed
    game = module.Game(dice_seed)
    start = history.pop() if history else positions.saved_game(path) if path is not None else {}
    if map is not None:
        start = {"map": positions.map_title(compiled.ruleset, map)}
    if scenario is not None:
        start = positions.set_up(compiled.ruleset, module, scenario, armies)
    elif seats and compiled.ruleset.scenarios and (title, path, map) == (None, None, None):
        start = module.Game._set_up()
    try:
        warnings = restore(game, start, seed)
    except module.InputError as error:
        raise Unreadable(f"{path}: {error}.") from None
    if as_json:
        for warning in warnings:
            click.echo(warning, err=True)
        reply = _served(module, game, seats, seed, starts=path is None and not start.get("started", True))
        for line in sys.stdin.buffer:
            click.echo(reply(line))
        return

    from ruledsl.cli.terminal import Script, Terminal  # slow to import: prompt_toolkit

    is_script = not sys.stdin.isatty()
    dialogue = Dialogue(
        Script() if is_script else Terminal(), compiled.ruleset, module, game, rolls, Random(dice_seed), is_script
    )
    saver = Saver(dialogue, _Disk(), None if "requests" in start else path)
    umpire = Umpire(dialogue, compiled.citations, saver, partial(faults_in, compiled.harness), history)
    dialogue.console.say(f"{compiled.ruleset.title}. Type `help` for the actions and commands; Tab completes.")
    umpire.introduce(warnings)
    if scenario is not None:
        umpire.execute(END_PHASE)
    umpire.run(partial(completions, umpire))
    if is_script and umpire.has_failed:
        raise options.CliError("Not every line was carried out: a file could not be used, or a question had no answer.")


def _served(
    module: ModuleType, game: Any, seats: Sequence[str], seed: int | None, *, starts: bool
) -> Callable[[bytes], str]:
    """What replies to each line. For an umpire, a start that asks a question is left for `end phase` to answer."""
    if seats and not has_seats(game):
        raise options.CliError("These rules have no seats, since they have no sides, sequence, scenario or secrets.")
    served = tuple(dict.fromkeys(positions.player(game._players(), each) for each in seats))
    try:
        if seats and not game.to_dict().get("started", True) and not game._hold:
            game._start()
        elif starts:
            game.resolve({"action": END_PHASE})
    except module.RuleError as error:
        raise options.CliError(f"The rules fail at the start of the scenario: {error}.") from None
    if not seats:
        return partial(wire.reply, module, game)
    host = Host(module, game, served, Random(seed), partial(click.echo, err=True))
    host.play_the_others()
    return host.reply


def _translated(compiled: Compiled, language: str, output: Output) -> Compiled | None:
    from ruledsl.cli import translations  # slow to import: Babel

    if (code := translations.language(language)) == "en":
        return compiled
    with translations.translated(compiled, code, output) as localised:
        # The phrases are built here, so that whatever is not translated is reported before play begins.
        return localised if localised and localised.phrases else None


def _example_positions(compiled: Compiled, title: str, output: Output) -> list[Plain]:
    history, run = positions_in(compiled.harness, positions.example(compiled.ruleset, title))
    output.diagnose([run.failure] if run.failure else [])
    return [{key: value for key, value in each.items() if key != "dice"} for each in history]
