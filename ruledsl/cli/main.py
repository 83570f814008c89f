"""The `ruledsl` command. Exit status 0 is fine, 1 is a fault in the rules, 2 a wrong call or an unreadable file."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module

import click

from ruledsl.model.assemble import Unreadable

# Each is the function of that name in the module of that name, which is imported only when it is wanted.
_COMMANDS = ("check", "build", "test", "diff", "translate", "play")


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
