"""Helpers that tests of every part share."""

from functools import cache
from pathlib import Path
from textwrap import dedent

from ruledsl.diagnostics import Source
from ruledsl.diagnostics.render import render
from ruledsl.disk.files import attachment, read
from ruledsl.pipeline import compile_source
from ruledsl.python.loading import load

ROOT = Path(__file__).parent.parent
BUNKER = "bunker: reserve 5 hits; hit 6 -> light cover, occupants killed\n"


def _checked(source):
    made, diagnostics = compile_source(source, read, attachment)
    assert made, "\n".join(render(each).plain for each in diagnostics)
    return made


def compiled(text, path="game.rules"):
    """The `Compiled` for some source text, which must have no errors."""
    return _checked(Source(str(path), dedent(text)))


@cache
def rulebook(name):
    return _checked(read(str(ROOT / "rulebooks" / name / f"{name}.rules")))


def resolver(text):
    """The generated module for some source text."""
    return load(compiled(text).resolver)
