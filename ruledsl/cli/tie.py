"""`ruledsl tie`: stamps the author's wordings with the meaning that their rules have now."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.cli import options, writing
from ruledsl.cli.output import Output
from ruledsl.cli.saving import saved_like
from ruledsl.diagnostics import Source, Span
from ruledsl.disk import files
from ruledsl.english import counted
from ruledsl.prose import stamps


@click.command(epilog="Example: ruledsl tie my_game.rules")
@options.paths
@click.option("--check", is_flag=True, help="Write nothing, and fail if any wording is untied or outdated.")
@options.as_json
def tie(paths: tuple[Path, ...], check: bool, as_json: bool) -> None:
    """Tie each `says` of a rule or a passage to what its rules mean now, so that a later change is noticed.

    Run it once you have read each against its rules. It adds a `tied` line to those that have none.
    """
    output = Output(as_json)
    additions: dict[Source, dict[Span, str]] = {}
    for compiled in output.compiled(files.rulesets(paths), mending="" if check else "untied-wording"):
        ruleset, count = compiled.ruleset, 0
        inherited = {notes.says_at for base in ruleset.bases for _, notes in stamps.wordings(base)}
        for entries, notes in stamps.wordings(ruleset):
            if check and not (notes.tied and stamps.holds(ruleset, entries, notes)):
                output.fail()
            if (span := notes.says_at) and not notes.tied and span not in inherited:
                additions.setdefault(span.source, {})[span] = stamps.stamp(ruleset, entries, notes)
                count += 1
        output.entries[-1]["untied" if check else "tied"] = count
        output.say(f"{compiled.source.path}: {counted(count, 'wording')} {'to tie' if check else 'tied'}")
    if not check:
        writing.write_all(
            {
                Path(each.path).resolve(): saved_like(Path(each.path), _with(each, own))
                for each, own in additions.items()
            }
        )
    output.finish()


def _with(source: Source, added: dict[Span, str]) -> str:
    """Its text, with a `tied` line under each of these `says` lines."""
    text = source.text
    for span in sorted(added, key=lambda each: each.start, reverse=True):
        indent = text[text.rfind("\n", 0, span.start) + 1 : span.start]
        end = span.end + len(text[span.end :].partition("\n")[0])
        text = f'{text[:end]}\n{indent}tied "{added[span]}"{text[end:]}'
    return text
