"""Arguments, options and errors that the commands share."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.diagnostics import Source
from ruledsl.disk import files

paths = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
as_json = click.option("--json", "as_json", is_flag=True, help="Report as one JSON document.")


class CliError(click.ClickException):
    """An error in how a command was called, shown without the usage line."""

    exit_code = 2


def one_ruleset(context: click.Context, parameter: click.Parameter, path: Path) -> Source:
    sources = files.rulesets([path])
    if sources[1:]:
        raise click.BadParameter(f"`{path}` holds {len(sources)} rulesets. Name one, such as `{sources[0].path}`.")
    return sources[0]
