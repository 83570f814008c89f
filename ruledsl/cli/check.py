"""The `ruledsl check` command."""

from __future__ import annotations

from pathlib import Path

import click

from ruledsl.cli import options
from ruledsl.cli.failures import ending_at_interrupt
from ruledsl.cli.output import Output
from ruledsl.disk import files
from ruledsl.english import counted
from ruledsl.prose import stamps


@click.command(epilog="Example: ruledsl check my_game.rules")
@options.paths
@options.as_json
@ending_at_interrupt()
def check(paths: tuple[Path, ...], as_json: bool) -> None:
    """Report errors, and then look for conflicts, gaps, dead rules and broken properties."""
    from ruledsl.analysis.check.secret_bans import secret_bans  # slow to import
    from ruledsl.variants.equivalence import secrets

    output = Output(as_json)
    for compiled in output.compiled(files.rulesets(paths)):
        with output.logged_progress(f"Checking {compiled.source.path}") as progress:
            findings = compiled.contradictions(progress)
        notes = list(secret_bans(compiled.program, compiled.first_line)) if secrets(compiled.ruleset) else []
        notes += (stamps.untied(e.notes) for e in compiled.ruleset.rules.values() if e.notes.says and not e.notes.tied)
        output.show(findings)
        output.diagnose(notes, example=None)
        undecided = sum(each.diagnostic.code == "undecided" for each in findings)
        output.entries[-1]["undecided"] = undecided
        outcome = counted(len(findings) - undecided, "finding") if len(findings) > undecided else "no findings"
        rest = [f"{undecided} undecided"] * bool(undecided) + [counted(len(notes), "note")] * bool(notes)
        output.say(f"{compiled.source.path}: {', '.join([outcome, *rest])}")
    output.finish()
