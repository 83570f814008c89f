"""The `ruledsl` command. Exit status 0 is fine, 1 is a fault in the rules, 2 a wrong call or an unreadable file."""

from __future__ import annotations

import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click
from attrs import evolve

from ruledsl.cli import files
from ruledsl.cli.diff import diff
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Source
from ruledsl.english import counted, quoted
from ruledsl.model.assemble import Unreadable
from ruledsl.pipeline import GAMES, Compiled, compile_source

_FORMATS: dict[str, Callable[[Compiled], str]] = {"py": lambda made: made.resolver, "md": lambda made: made.markdown}

_paths = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
_json = click.option("--json", "as_json", is_flag=True, help="Report as one JSON document.")


class _Refusal(click.ClickException):
    exit_code = 2


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ruledsl")
def ruledsl() -> None:
    """Compile wargame rules into a Python resolver, a rulebook and checks.

    A PATH is a .rules file, or a folder that stands for every ruleset under it.
    """


def _compiled(sources: Sequence[Source], output: Output) -> Iterator[Compiled]:
    """Reports each ruleset's diagnostics, and yields those that have no error."""
    for source in sources:
        output.begin(source.path)
        made, diagnostics = compile_source(source, files.read)
        output.diagnose(diagnostics)
        if made:
            yield made
        else:
            output.say(f"{source.path}: {counted(sum(each.severity == 'error' for each in diagnostics), 'error')}")


@ruledsl.command(epilog="Example: ruledsl check my_game.rules")
@_paths
@_json
def check(paths: tuple[Path, ...], as_json: bool) -> None:
    """Report errors, and the conflicts, gaps and dead rules that can be found without playing."""
    output = Output(as_json)
    for made in _compiled(files.rulesets(paths), output):
        with output.progress(f"Checking {made.source.path}") as progress:
            findings = made.contradictions(progress)
        output.show(findings)
        undecided = sum(each.diagnostic.code == "undecided" for each in findings)
        output.entries[-1]["undecided"] = undecided
        outcome = counted(len(findings) - undecided, "finding") if len(findings) > undecided else "no findings"
        output.say(f"{made.source.path}: {outcome}" + (f", {undecided} undecided" if undecided else ""))
    output.finish()


def _formats(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    formats = list(dict.fromkeys(part.strip().lower() for part in text.split(",")))
    if unknown := [each for each in formats if each not in _FORMATS]:
        raise click.BadParameter(f"there is no format {quoted(unknown, 'or')}; use {quoted(_FORMATS, 'or')}.")
    return formats


@ruledsl.command(epilog="Example: ruledsl build my_game.rules -o out")
@_paths
@click.option(
    "-o",
    "--output",
    "folder",
    default="generated",
    show_default=True,
    type=click.Path(path_type=Path),
    help="Write FOLDER/NAME/NAME.py and so on.",
    metavar="FOLDER",
)
@click.option("--format", "formats", default="py,md", show_default=True, callback=_formats, help="What to write.")
@click.option("--check", "only_check", is_flag=True, help="Write nothing, and fail if the files are stale.")
@_json
def build(paths: tuple[Path, ...], folder: Path, formats: list[str], only_check: bool, as_json: bool) -> None:
    """Write each ruleset's resolver and rulebook."""
    output, sources = Output(as_json), files.rulesets(paths)
    claimed: dict[str, str] = {}
    for source in sources:
        name = files.module_name(source.path)
        if (other := claimed.setdefault(name.casefold(), source.path)) != source.path:
            raise _Refusal(f"`{other}` and `{source.path}` would both be built as `{name}`. Rename one of them.")
    for made in _compiled(sources, output):
        name = files.module_name(made.source.path)
        outputs = {folder / name / f"{name}.{format}": _FORMATS[format](made) for format in formats}
        if "md" in formats:
            output.diagnose(evolve(run.failure, severity="warning") for run in made.runs.values() if run.failure)
        stale = files.stale(outputs)
        output.entries[-1] |= {"outputs": list(map(str, outputs)), "stale": list(map(str, stale))}
        if not only_check:
            files.write_all({path: outputs[path] for path in stale})
        elif stale:
            output.fail()
        for path in outputs:
            news = "is stale; run `ruledsl build`" if only_check else "written"
            output.say(f"{path}: {news if path in stale else 'up to date'}")
    output.finish()


@ruledsl.command(epilog="Example: ruledsl test my_game.rules --games 1000")
@_paths
@click.option(
    "--games",
    default=GAMES,
    show_default=True,
    type=click.IntRange(min=0),
    help="Games to generate around each action.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed gives other games.")
@_json
def test(paths: tuple[Path, ...], games: int, seed: int, as_json: bool) -> None:
    """Run the examples, then hunt for faults in generated games."""
    from hypothesis.configuration import set_hypothesis_home_dir

    output = Output(as_json)
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it would leave a folder among the author's files
        for made in _compiled(files.rulesets(paths), output):
            with output.progress(f"Testing {made.source.path}") as progress:
                verdict = made.test(games, seed, progress)
            output.show(verdict.findings)
            counts = {
                "examples": verdict.examples,
                "games": verdict.games,
                "done": verdict.done,
                "refused": verdict.refused,
            }
            output.entries[-1] |= {**counts, "never_fired": list(verdict.never_fired)}
            outcome = counted(len(verdict.findings), "fault") if verdict.findings else "passed"
            tried = f"{counted(verdict.examples, 'example')}, {counted(verdict.games, 'game')}"
            output.say(
                f"{made.source.path}: {outcome} ({tried}, {verdict.done} actions done, {verdict.refused} refused)"
            )
            if not verdict.findings:  # an example that fails stops early, and fires less than it should
                never = ", ".join(verdict.never_fired)
                output.say(f"  Never fired: {never}." if never else "  Every rule fired.")
    output.finish()


ruledsl.add_command(diff)


def main() -> None:
    """No traceback reaches a user, unless RULEDSL_DEBUG asks for it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        ruledsl()
    except Unreadable as error:
        _stop(str(error))
    except OSError as error:
        _stop(f"`{error.filename}` cannot be used: {error.strerror}." if error.filename else f"{error.strerror}.")
    except Exception as error:
        if os.environ.get("RULEDSL_DEBUG"):
            raise
        _stop(
            f"This is a bug in the ruledsl compiler, not in your rules ({type(error).__name__}: {error}). "
            "Please report it, with the rules file. RULEDSL_DEBUG=1 shows the details."
        )


def _stop(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(2)
