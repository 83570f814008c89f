"""Turns whatever stops a command into a message. No traceback reaches a user, unless RULEDSL_DEBUG asks for it."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from ruledsl.decoding import Unreadable


@contextmanager
def reporting(then: Callable[[], None]) -> Iterator[None]:
    """`then` is called once a failure has been reported."""
    try:
        yield
        return
    except (Unreadable, click.ClickException) as error:
        message = str(error)
    except OSError as error:
        message = f"`{error.filename}` cannot be used: {error.strerror}." if error.filename else f"{error.strerror}."
    except Exception as error:
        if os.environ.get("RULEDSL_DEBUG"):
            raise
        message = (
            f"This is a bug in the ruledsl compiler, not in your rules ({type(error).__name__}: {error}). "
            "Please report it, with the rules file. RULEDSL_DEBUG=1 shows the details."
        )
    click.echo(f"Error: {message}", err=True)
    then()


@contextmanager
def ending_at_interrupt() -> Iterator[None]:
    """Lets Ctrl-C end the process on the spot, for a command that writes no file. A `KeyboardInterrupt` would wait
    for z3 to answer, and is lost if it comes in one of z3's finalisers or in Hypothesis's hook on the collector."""
    previous = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_IGN if previous is signal.SIG_IGN else signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
