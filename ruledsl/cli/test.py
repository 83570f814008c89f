"""The `ruledsl test` command."""

from __future__ import annotations

import os
from pathlib import Path

import click
from attrs import asdict

from ruledsl.cli import options
from ruledsl.cli.failures import ending_at_interrupt
from ruledsl.cli.output import Output
from ruledsl.disk import files
from ruledsl.english import counted
from ruledsl.pipeline import GAMES


@click.command(epilog="Example: ruledsl test my_game.rules --games 1000")
@options.paths
@click.option(
    "--games",
    default=GAMES,
    show_default=True,
    type=click.IntRange(min=0),
    help="Games to generate around each action, and at most to play of each scenario.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed gives other games.")
@options.as_json
@ending_at_interrupt()
def test(paths: tuple[Path, ...], games: int, seed: int, as_json: bool) -> None:
    """Run the examples, then hunt for faults in generated games and in whole games of each scenario."""
    from hypothesis.configuration import set_hypothesis_home_dir  # slow to import

    output = Output(as_json)
    set_hypothesis_home_dir(os.devnull)  # it then keeps nothing, and leaves no folder among the author's files
    click.get_current_context().call_on_close(lambda: set_hypothesis_home_dir(None))
    for compiled in output.compiled(files.rulesets(paths)):
        with output.logged_progress(f"Testing {compiled.source.path}") as progress:
            verdict = compiled.test(games, seed, progress)
        output.show([*verdict.findings, *verdict.warnings])
        counts = {
            "examples": verdict.examples,
            "games": verdict.games,
            "done": verdict.done,
            "refused": verdict.refused,
        }
        output.entries[-1] |= {**counts, "never_fired": list(verdict.never_fired)}
        if verdict.scenarios:
            output.entries[-1]["scenarios"] = [asdict(each) for each in verdict.scenarios]
        outcome = counted(len(verdict.findings), "fault") if verdict.findings else "passed"
        tried = f"{counted(verdict.examples, 'example')}, {counted(verdict.games, 'game')}"
        output.say(
            f"{compiled.source.path}: {outcome} ({tried}, {verdict.done} actions done, {verdict.refused} refused)"
        )
        for scenario in verdict.scenarios:
            output.say(f"  {scenario.summary}")
        if not verdict.findings:  # an example that fails stops early, and fires less than it should
            never = ", ".join(verdict.never_fired)
            output.say(f"  Never fired: {never}." if never else "  Every rule fired.")
    output.finish()
