"""The `ruledsl diff` command."""

from __future__ import annotations

import json
from pathlib import Path

import click

from ruledsl.analysis.diff import report
from ruledsl.book.changes.wording import stale_says
from ruledsl.cli import options
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Source

TRIES = 1500


@click.command(epilog="Example: ruledsl diff my_game.rules house_rules.rules")
@click.argument("old", type=click.Path(path_type=Path), callback=options.one_ruleset)
@click.argument("new", type=click.Path(path_type=Path), callback=options.one_ruleset)
@click.option("--format", "form", type=click.Choice(["text", "md"]), help="Plain text, unless this asks for Markdown.")
@click.option(
    "--tries",
    default=TRIES,
    show_default=True,
    type=click.IntRange(min=1),
    help="Situations to draw for each action that is not proved the same.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed gives other situations.")
@options.as_json
def diff(old: Source, new: Source, form: str | None, tries: int, seed: int, as_json: bool) -> None:
    """Show what NEW changes from OLD, in print, in play and in what players see."""
    if form and as_json:
        raise click.UsageError("Give either --format or --json.")
    output = Output(as_json)
    rulesets = [compiled.ruleset for compiled in output.compiled([old, new], pictures=False)]
    if output.failed:
        output.finish()

    from ruledsl.analysis.diff.compare import compare  # slow to import: Hypothesis

    output.diagnose(stale_says(*rulesets))
    with output.progress("Comparing") as progress:
        found = compare(rulesets[0], rulesets[1], tries, seed, progress)
    if as_json:
        click.echo(json.dumps({"ok": True, "rulesets": output.entries, **report.as_data(found)}, indent=2))
    else:
        click.echo(report.as_markdown(found) if form == "md" else report.as_text(found), nl=False)
