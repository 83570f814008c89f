"""The `ruledsl new` command."""

from __future__ import annotations

import os
import re
import shlex
import sys
from collections.abc import Iterator
from importlib.resources import files as packaged
from pathlib import Path

import click

from ruledsl.checker.links import SHIPPED, link_to
from ruledsl.cli import options, writing
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Report, Span, suggestion
from ruledsl.disk import files
from ruledsl.english import quoted
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.words import capitalised
from ruledsl.syntax.scanner import scan
from ruledsl.syntax.terms import quotation

_MAX_OFFERED = 3


@click.command(epilog='Example: ruledsl new "Club rules" --of my_game.rules')
@click.argument("name")
@click.option("--of", "base", metavar="BASE", help="Start a variant of this file, or of the shipped rulebook so named.")
def new(name: str, base: str | None) -> None:
    """Start a small working game, or a variant of another.

    NAME is its title, such as "Club rules", which is written to club_rules.rules. Or it is the file's path, which ends
    in .rules.
    """
    path, title = _path_and_title(name)
    file = _argument(str(path))
    if os.path.lexists(path):
        raise options.CliError(f"`{path}` is there already. Choose another name.")
    if base is None:
        text = packaged(__package__).joinpath("first_game.rules").read_text(encoding="utf-8")
        text = text.replace('"Duel"', quotation(title), 1)
        steps = [f"check {file}", f"test {file}", f"build {file} --format pdf"]
    else:
        base, output = _base(base), Output(as_json=False)
        compiled = next(output.compiled(files.rulesets([Path(base)])), None) or output.finish()
        link = base if base.startswith(SHIPPED) else _link(base, path)
        text = "\n".join(_variant(title, link, compiled.ruleset)) + "\n"
        steps = [f"check {file}", f"diff {_argument(base)} {file}", f"build {file} --format pdf --document changes"]
    writing.write_all({path: text.encode()})
    click.echo(f"Wrote {path}. Open it in a text editor, make it yours, and then try:")
    for step in steps:
        click.echo(f"  ruledsl {step}")


def _argument(path: str) -> str:
    """Quoted for this system's shell. cmd.exe knows only double quotes, which no path there can hold."""
    if path.startswith("-"):
        path = os.path.join(os.curdir, path)
    if sys.platform == "win32":
        return path if re.fullmatch(r"[\w.:/\\-]+", path) else f'"{path}"'
    return shlex.quote(path)


def _link(base: str, variant: Path) -> str:
    if os.path.isabs(link := link_to(base, str(variant))):
        cause = f"`{base}` is on another drive than `{variant}`, and a variant names its base by a relative path."
        raise options.CliError(f"{cause} Start the variant on that drive, or copy the base to this one.")
    return link


def _path_and_title(name: str) -> tuple[Path, str]:
    if name.lower().endswith(".rules"):
        path = Path(name)
        words = path.stem.replace("_", " ").split()
    else:
        path = Path(re.sub(r"\W+", "_", re.sub("['’]", "", name)).strip("_").lower() + ".rules")
        words = name.split()
    if path.name.startswith("."):
        raise click.BadParameter("it needs a letter or a digit.", param_hint="NAME")
    return path, capitalised(" ".join(words))


def _base(written: str) -> str:
    if written.startswith(SHIPPED) or written.lower().endswith(".rules"):
        return written
    shipped = {Path(path).stem: path for path in files.shipped_rulesets()}
    if os.path.isfile(f"{written}.rules"):
        return f"{written}.rules"
    if written.lower() not in shipped:
        advice = f"Name a `.rules` file, or one of {quoted(shipped, 'or')}."
        raise options.CliError(f"There is no rulebook `{written}`. {suggestion(written, shipped, advice)}")
    return shipped[written.lower()]


def _variant(title: str, link: str, base: Ruleset) -> Iterator[str]:
    """Each line that is offered is the base's own, so that it works as soon as its `#` is taken away."""
    yield f"variant {quotation(title)} of {quotation(link)}"
    yield "\n# Write here only what differs from the base. A line that starts with # is a comment."
    yield "\n> These are our house rules."
    constants = [
        each.name for each in base.values.values() if isinstance(each.default, ex.Constant) and not each.parameters
    ]
    names = [*constants[:_MAX_OFFERED], *list(base.tracks)[:_MAX_OFFERED]]
    if lines := [line for name in names for line in _replacement(base.places[name]).split("\n")]:
        yield "\n# To change something, take the # from its lines and change the numbers:"
        yield from (f"# {line}" for line in lines)
    yield "\n# To drop a rule, write `remove` and its name from the book."
    yield "\n# To add a rule, write it as in any game. It is printed in this chapter:"
    yield '# chapter "House rules"'
    yield "# rule short game:"
    yield "#   when turn ends if turn number is 6 -> nobody wins"


def _replacement(place: Span) -> str:
    """The whole declaration at `place`, since a replacement keeps no ruling that it does not repeat."""
    line = next(each for each in reversed(scan(place.source, Report())) if each.span.start <= place.start)
    whole = line.span.to(line.children[-1].span) if line.children else line.span
    return re.sub(r"(?i)^(replace\s+)?", "replace ", whole.text)
