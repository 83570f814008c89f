"""The `ruledsl` command. Exit status 0 is fine, 1 is a fault in the rules, 2 a wrong call or an unreadable file."""

from __future__ import annotations

import atexit
import gc
import io
import sys
from importlib import import_module

import click

from ruledsl.cli.failures import reporting

# Each is the function of that name in the module of that name, imported on demand: `translate` needs Babel.
_COMMANDS = ("new", "check", "build", "test", "diff", "odds", "translate", "tie", "play", "fmt", "lsp")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"ruledsl.cli.{cmd_name}"), cmd_name) if cmd_name in _COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ruledsl")
def ruledsl() -> None:
    """Compile wargame rules into a Python resolver, a rulebook and checks.

    A PATH is a .rules file, or a folder that stands for every ruleset under it.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe the locale's encoding, which lacks `″` and most scripts.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    gc.set_threshold(500_000)  # a compiler makes many objects and few cycles
    atexit.register(gc.freeze)  # or Python would look through them all once more as it ends
    with reporting(lambda: sys.exit(2)):
        ruledsl()
