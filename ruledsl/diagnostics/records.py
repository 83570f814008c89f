"""Sources, spans and the one diagnostic record."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Literal

from attrs import define, evolve, field, frozen

from ruledsl import limits
from ruledsl.diagnostics.alphabets import as_latin


@frozen
class Source:
    """The text of one file, with plain newlines. `path` is how messages name it."""

    path: str
    text: str = field(repr=False)

    @property
    def first_line(self) -> Span:
        """Where to report a fault of the file as a whole."""
        return Span(self, 0, len(self.text.partition("\n")[0]))


@frozen
class Span:
    """A range of a source, as character offsets."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    def to(self, other: Span) -> Span:
        return Span(self.source, self.start, other.end)

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"


@frozen
class Excerpt(Source):
    """A part of a file that is no rules file, such as a cell. Its `path` says which part. A message about it is shown
    at the `origin`, where the rules name that file."""

    origin: Span = field(eq=False, repr=False)


@frozen
class Label:
    """A second place that a diagnostic points to."""

    span: Span
    text: str


@frozen
class Diagnostic:
    """An error or a warning, where it is, and what to do about it."""

    code: str
    message: str
    span: Span
    hint: str
    related: tuple[Label, ...] = ()
    severity: Literal["error", "warning"] = "error"


def _at_origin(found: Diagnostic) -> Diagnostic:
    related = tuple(
        Label(source.origin, f"{source.path}: {each.text}") if isinstance(source := each.span.source, Excerpt) else each
        for each in found.related
    )
    if isinstance(source := found.span.source, Excerpt):
        found = evolve(found, message=f"{source.path}: {found.message}", span=source.origin)
    return evolve(found, related=related) if related else found


class Problem(Exception):
    """Abandons the line being checked. `Report.recover` records it and goes on with the next."""

    def __init__(self, code: str, message: str, span: Span, hint: str, *related: Label) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, message, span, hint, related)


class AlreadyReported(Exception):
    """Abandons a line that depends on a broken one, which would only repeat that error."""


@define
class Report:
    """Collects the diagnostics of one compilation. Once it `is_full` it takes no more, so checking can stop."""

    _found: dict[Diagnostic, None] = field(factory=dict)
    _errors: int = 0

    def add(self, diagnostic: Diagnostic) -> None:
        if self.is_full or (diagnostic := _at_origin(diagnostic)) in self._found:
            return
        self._errors += diagnostic.severity == "error"
        if self.is_full:
            hint = "Mend those that are shown, and run it again."
            diagnostic = Diagnostic("too-large", f"There are more than {limits.ERRORS} errors.", diagnostic.span, hint)
        self._found[diagnostic] = None

    def error(self, code: str, message: str, span: Span, hint: str, *related: Label) -> None:
        self.add(Diagnostic(code, message, span, hint, related))

    def warn(self, code: str, message: str, span: Span, hint: str, *related: Label) -> None:
        self.add(Diagnostic(code, message, span, hint, related, "warning"))

    @contextmanager
    def recover(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            self.add(problem.diagnostic)
        except AlreadyReported:
            pass

    @property
    def failed(self) -> bool:
        return self._errors > 0

    @property
    def is_full(self) -> bool:
        return self._errors > limits.ERRORS

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found, key=lambda found: (found.span.source.path, found.span.start)))


def suggestion(wrong: str, names: Iterable[str], otherwise: str) -> str:
    """A hint that offers the nearest of `names`, or `otherwise` if none is near."""

    spellings = {name.casefold(): name for name in names}
    spellings.pop(wrong.casefold(), None)
    if lookalike := next((name for name in spellings.values() if as_latin(name) == as_latin(wrong)), None):
        return f"Did you mean `{lookalike}`? It looks the same, but one is typed in Latin letters and one in Cyrillic."
    nearest = get_close_matches(wrong.casefold(), spellings, n=1, cutoff=0.7)
    return f"Did you mean `{spellings[nearest[0]]}`?" if nearest else otherwise
