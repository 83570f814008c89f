"""The `ruledsl lsp` command."""

from __future__ import annotations

import sys

import click

from ruledsl import limits
from ruledsl.decoding import decoded
from ruledsl.disk import files, reading
from ruledsl.editor.workspace import Disk


def _text_of(path: str) -> str:
    return decoded(path, reading.read_bytes(path, limits.FILE_BYTES))


DISK = Disk(files.read, files.attachment, reading.as_source, _text_of)


@click.command(epilog="Example: ruledsl lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it unasked
def lsp() -> None:
    """Serve an editor: errors as you type, completion, and the book's wording on hover.

    The editor starts this command itself, and talks to it in the Language Server Protocol.
    """
    from ruledsl.editor.features import serve  # slow to import: pygls

    if sys.stdin.isatty():
        click.echo("Waiting for an editor. This command is for the editor to start; Ctrl-C ends it.", err=True)
    serve(DISK)
