"""Stops an example that takes too long. The work of loops within loops cannot be counted ahead."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from ruledsl import limits
from ruledsl.diagnostics import Diagnostic
from ruledsl.model.examples import Example
from ruledsl.testing import examples
from ruledsl.testing.harness import Harness
from ruledsl.testing.runs import Run


class Late(BaseException):
    """The time is up. It is no `Exception`, so that the code which it interrupts does not catch it."""


def run_example(harness: Harness, example: Example, fired: set[str] | None = None) -> Run:
    """Adds to `fired` the rules that take part."""
    try:
        with within(limits.EXAMPLE_SECONDS):
            return examples.run_example(harness, example, fired)
    except Late:
        message = f'"{example.title}" is still going after {limits.EXAMPLE_SECONDS} seconds.'
        hint = "Give it fewer pieces or actions, or look for loops within loops in the rules that it uses."
        return Run(example, (), Diagnostic("too-large", message, example.spans[0], hint))


def _clock() -> Callable[[], float]:
    """This thread's time on the processor, which another thread can read. Some systems have only the process's."""
    own = getattr(time, "pthread_getcpuclockid", None)
    return partial(time.clock_gettime, own(threading.get_ident())) if own else time.process_time


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """The seconds are the processor's, so a busy machine does not fail. A signal would not do: Windows has no such
    timer, and only the main thread gets one."""
    runner, spent = threading.get_ident(), _clock()
    end = spent() + seconds
    done, sent = threading.Event(), threading.Event()

    def watch() -> None:
        while not done.wait(max(0.05, end - spent())):
            import ctypes  # few examples last until the first look

            if spent() >= end:
                sent.set()
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(runner), ctypes.py_object(Late))
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        if not sent.is_set():  # otherwise it comes of rolling back an action that was cut short
            raise
        raise Late from None
    finally:
        done.set()
        watcher.join()
