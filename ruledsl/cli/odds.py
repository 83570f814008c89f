"""The `ruledsl odds` command."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ruledsl.cli import options, positions
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Problem, Report, Source
from ruledsl.odds import data
from ruledsl.odds.budget import LIMIT
from ruledsl.odds.question import Question, asked
from ruledsl.odds.results import DEPTH, Answer
from ruledsl.pipeline import Compiled

if TYPE_CHECKING:
    from ruledsl.odds.counting import Method  # slow to import: icepool

_EXAMPLE = 'Example: ruledsl odds my_game.rules --example "A volley" --times 1..6 --show "convoy is sunk"'


@click.command(epilog=_EXAMPLE)
@click.argument("source", metavar="PATH", type=click.Path(path_type=Path), callback=options.one_ruleset)
@click.option("--example", metavar="TITLE", help="Start where this example ends. With no --do, count its last roll.")
@click.option("--load", metavar="FILE", help="Start from this saved game.")
@click.option("--given", multiple=True, metavar="TEXT", help="Add a piece, set an attribute or answer a fact.")
@click.option("--do", multiple=True, metavar="ACTION", help="An action, with any `answering`. Several make a round.")
@click.option("--then", multiple=True, metavar="ACTION", help="An action to follow in each round, such as `end turn`.")
@click.option("--times", metavar="N", help="Play so many rounds. A list or a range, such as 1..10, makes a table.")
@click.option("--until", metavar="CONDITION", help="Play rounds until this holds.")
@click.option("--show", multiple=True, metavar="EXPRESSION", help="What to give the odds of.  [default: all changes]")
@click.option("--vary", metavar="TEXT", help='Make a table, as in "range over 2..6", of a value or an attribute.')
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Estimate from so many games.")
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Another seed gives other samples.  [default: 0]")
@click.option(
    "--limit",
    default=LIMIT,
    show_default=True,
    type=click.IntRange(min=1),
    metavar="N",
    help="The most steps for a count.",
)
@click.option(
    "--depth",
    default=DEPTH,
    show_default=True,
    type=click.IntRange(1, 1000),
    metavar="N",
    help="The extra dice to follow when a die explodes.",
)
@click.option("--format", "form", type=click.Choice(["text", "csv"]), help="Text, unless this asks for CSV.")
@click.option("--full", is_flag=True, help="In text, print every outcome and every fraction, however long.")
@options.as_json
def odds(
    source: Source,
    load: str | None,
    sample: int | None,
    seed: int | None,
    limit: int,
    depth: int,
    form: str | None,
    full: bool,
    as_json: bool,
    **lines: Any,
) -> None:
    """Give the exact odds of an action, or with no options those that the rules ask for."""
    if form and as_json:
        raise click.UsageError("Give either --format or --json.")
    if load and lines["example"]:
        raise click.UsageError("Give either --example or --load.")
    if seed is not None and not sample:
        raise click.UsageError("--seed is for sampling. Add `--sample 10000`.")
    is_asked = bool(load or any(lines.values()))
    if is_asked and not (lines["example"] or lines["do"]):
        raise click.UsageError("Say which action to count, with --do or --example.")

    from ruledsl.odds import counting, report  # slow to import: icepool and rich

    question = Question(saved=positions.saved_game(load) if load else None, **lines) if is_asked else None
    output = Output(as_json)
    for compiled in output.compiled([source]):
        answers = list(_answers(compiled, question, counting.Method(sample, seed or 0, limit, depth), output))
        output.entries[-1]["odds"] = [data.as_data(each, compiled.ruleset) for each in answers] if as_json else None
        if form == "csv" and not output.failed:
            click.echo(data.as_csv((each, compiled.ruleset) for each in answers), nl=False)
        elif form != "csv" and not as_json:
            blocks = "utf" in (sys.stdout.encoding or "").lower()
            texts = (
                f"{each.odds.title}\n\n" * (not question)
                + report.as_text(each, compiled.ruleset, full=full, blocks=blocks)
                for each in answers
            )
            click.echo("\n".join(texts), nl=False)
    output.finish()


def _answers(compiled: Compiled, question: Question | None, method: Method, output: Output) -> Iterator[Answer]:

    blocks = compiled.ruleset.odds
    if question:
        if question.example:
            positions.example(compiled.ruleset, question.example)
        report = Report()
        if not (found := asked(compiled.ruleset, question, "command line", report)):
            output.diagnose(each for each in report.diagnostics if each.severity == "error")
            return
        compiled, blocks = Compiled(compiled.source, found[0]), (found[1],)
    elif not blocks:
        advice = "Name an example with --example, or an action with --do."
        raise options.CliError(f"`{compiled.source.path}` has no `odds` of its own. {advice}")
    for block in blocks:
        try:
            with output.progress("Sampling" if method.samples else "Counting") as progress:
                answer = compiled.counter.answer(block, method, question.saved if question else None, progress)
        except Problem as problem:
            output.diagnose([problem.diagnostic])
        else:
            yield answer
