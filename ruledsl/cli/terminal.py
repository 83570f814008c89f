"""The two consoles of `ruledsl play`: a person's, with completion and history, and a script's."""

from __future__ import annotations

import shutil
import sys
import textwrap
from collections.abc import Iterable

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from ruledsl.diagnostics.render import printable
from ruledsl.play import dialogue


class Script:
    """Repeats each line after its prompt, so that the output reads as the same game at a terminal would."""

    def say(self, text: str) -> None:
        click.echo("\n".join(map(printable, text.split("\n"))))

    def ask(self, prompt: str, complete: dialogue.Completer) -> str:
        if not (data := sys.stdin.buffer.readline()):
            raise EOFError
        line = data.decode("utf-8-sig", "replace").rstrip("\r\n")
        self.say(f"{prompt}{line}".rstrip())
        return line


class Terminal:
    def __init__(self) -> None:
        self._session: PromptSession[str] = PromptSession()

    def say(self, text: str) -> None:
        width = min(shutil.get_terminal_size().columns - 1, 110)
        for line in text.split("\n"):
            click.echo(textwrap.fill(printable(line), width, subsequent_indent="    "))

    def ask(self, prompt: str, complete: dialogue.Completer) -> str:
        try:
            return self._session.prompt(printable(prompt), completer=_Completer(complete))
        except KeyboardInterrupt:
            raise dialogue.Cancelled from None


class _Completer(Completer):
    def __init__(self, complete: dialogue.Completer) -> None:
        self._complete = complete

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        completions = [each for each in dict.fromkeys(self._complete(typed)) if each.lower().startswith(typed.lower())]
        start = typed.rfind(" ") + 1
        return [Completion(each[start:], start - len(typed)) for each in completions]
