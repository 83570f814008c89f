"""The `ruledsl build` command."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import click
from attrs import evolve

from ruledsl.cli import files, options
from ruledsl.cli.output import Output
from ruledsl.english import quoted
from ruledsl.pipeline import Compiled

_FORMATS: dict[str, Callable[[Compiled], str]] = {"py": lambda made: made.resolver, "md": lambda made: made.markdown}


def _formats(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    formats = list(dict.fromkeys(part.strip().lower() for part in text.split(",")))
    if unknown := [each for each in formats if each not in _FORMATS]:
        raise click.BadParameter(f"there is no format {quoted(unknown, 'or')}; use {quoted(_FORMATS, 'or')}.")
    return formats


@click.command(epilog="Example: ruledsl build my_game.rules -o out")
@options.paths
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
@options.as_json
def build(paths: tuple[Path, ...], folder: Path, formats: list[str], only_check: bool, as_json: bool) -> None:
    """Write each ruleset's resolver and rulebook."""
    output, sources = Output(as_json), files.rulesets(paths)
    claimed: dict[str, str] = {}
    for source in sources:
        name = files.module_name(source.path)
        if (other := claimed.setdefault(name.casefold(), source.path)) != source.path:
            raise options.Refusal(f"`{other}` and `{source.path}` would both be built as `{name}`. Rename one of them.")
    for made in output.compiled(sources):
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
