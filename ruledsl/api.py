"""The Python interface. Its records are its own, so that the compiler's can change under it."""

from __future__ import annotations

import errno
import gc
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from types import ModuleType
from typing import Any, Literal

from attrs import asdict, field, frozen

from ruledsl import diagnostics
from ruledsl.attachments import check_size
from ruledsl.book.layout import figures
from ruledsl.decoding import Unreadable, decoded
from ruledsl.diagnostics import Report, Source, Span
from ruledsl.disk import files as disk
from ruledsl.disk import stamps
from ruledsl.disk.reading import as_source
from ruledsl.odds.budget import LIMIT
from ruledsl.odds.data import point_text, subject_text
from ruledsl.odds.question import Question, asked
from ruledsl.odds.results import DEPTH, Distribution
from ruledsl.pipeline import Compiled, compile_source
from ruledsl.python.loading import load

_SOLVER = threading.Lock()


@frozen(kw_only=True)
class Place:
    """A stretch of a file. `line` and `column` count characters from 1, and `text` is what is underlined."""

    file: str
    line: int
    column: int
    text: str
    message: str


@frozen(kw_only=True)
class Diagnostic(Place):
    """An error or a warning. `str` gives it as the command line prints it."""

    severity: Literal["error", "warning"]
    code: str
    hint: str
    related: tuple[Place, ...]
    _record: diagnostics.Diagnostic = field(repr=False, eq=False)

    def __str__(self) -> str:
        from ruledsl.diagnostics.render import render  # slow to import: rich

        return render(self._record).plain.rstrip()


class CompileError(ValueError):
    """The rules have errors, or cannot be read. `diagnostics` has them all, with any warnings."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


@frozen(kw_only=True)
class Odds:
    """One distribution. `chances`, `remainder` and `endless` add up to 1. With `samples`, all of it is an estimate."""

    show: str | None
    at: str | None
    chances: Mapping[Any, Fraction]
    mean: Fraction | None
    rounds: Fraction | None
    refused: Mapping[tuple[str, ...], Fraction]
    endless: Fraction
    remainder: Fraction
    samples: int | None
    intervals: Mapping[Any, tuple[float, float]]


def _odds(found: Distribution) -> Odds:

    outcomes = (each[0] if found.type else each if found.shown else tuple(map(str, each)) for each in found.chances)
    chances = dict(zip(outcomes, found.chances.values(), strict=True))
    return Odds(
        show=subject_text(found) if found.shown else None,
        at=point_text(found) or None,
        chances=chances,
        intervals={outcome: found.interval(chance) for outcome, chance in chances.items() if found.samples},
        **{name: getattr(found, name) for name in ("mean", "rounds", "refused", "endless", "remainder", "samples")},
    )


@frozen(eq=False, repr=False)
class Rules:
    """A ruleset that has no errors, from `compile_text` or `compile_file`."""

    _compiled: Compiled
    warnings: tuple[Diagnostic, ...]

    def __repr__(self) -> str:
        return f"<Rules {self.title!r}>"

    @property
    def title(self) -> str:
        return self._compiled.ruleset.title

    @property
    def python(self) -> str:
        """The resolver's source, as `ruledsl build` writes it."""
        return stamps.stamped(self._compiled.resolver.encode(), "py").decode()

    @property
    def markdown(self) -> str:
        """The book, as `ruledsl build` writes it."""
        if late := [run.timeout for run in self._compiled.runs.values() if run.timeout]:
            raise CompileError(_public(late))
        pictures = (each.data for each in figures(self._compiled.book).values())
        return stamps.stamped(self._compiled.markdown.encode(), "md", pictures=pictures).decode()

    def load(self) -> ModuleType:
        """The resolver as a module. The same rules give the same module, for the life of the process."""
        return load(self.python)

    def check(self) -> tuple[Diagnostic, ...]:
        """The conflicts, gaps and dead rules that `ruledsl check` reports, and what it leaves undecided."""
        with _solver_lock():
            return _public(each.diagnostic for each in self._compiled.contradictions())

    def odds(
        self,
        *do: str,
        example: str | None = None,
        game: Mapping[str, Any] | None = None,
        given: str | Sequence[str] = (),
        then: str | Sequence[str] = (),
        times: int | str | None = None,
        until: str | None = None,
        show: str | Sequence[str] = (),
        vary: str | None = None,
        sample: int | None = None,
        seed: int = 0,
        limit: int = LIMIT,
        depth: int = DEPTH,
    ) -> tuple[Odds, ...]:
        """What `ruledsl odds` finds with these options: for each row of a table, the odds of each `show`."""
        from ruledsl.odds.counting import Method  # slow to import: icepool

        if example and game is not None:
            raise ValueError("give either `example` or `game`")
        method, report = Method(sample, seed, limit, depth), Report()
        given, then, show = ([each] if isinstance(each, str) else each for each in (given, then, show))
        rounds = None if times is None else str(times)
        question = Question(
            example=example, saved=game, given=given, do=do, then=then, times=rounds, until=until, show=show, vary=vary
        )
        with report.recover():
            if found := asked(self._compiled.ruleset, question, "odds", report):
                answer = Compiled(self._compiled.source, found[0]).counter.answer(found[1], method, game)
                return tuple(map(_odds, answer.distributions))
        raise CompileError(_public(report.diagnostics))


def compile_file(path: str | os.PathLike[str]) -> Rules:
    """Compiles a `.rules` file, with the files and pictures that it names."""
    name = os.fspath(path)
    try:
        source = disk.read(name)
    except Unreadable as error:
        nowhere = Span(Source(name, ""), 0, 0)
        found = diagnostics.Diagnostic("bad-file", str(error), nowhere, "Give the path of a `.rules` file.")
        raise CompileError(_public([found])) from None
    return _rules(*compile_source(source, disk.read, disk.attachment))


def compile_text(text: str, *, name: str = "game.rules", files: Mapping[str, str | bytes] | None = None) -> Rules:
    """Compiles rules that are in memory, as if they were in the file `name`.

    The files that they name are looked up in `files` and among the shipped rulebooks, and never on disk.
    """
    known = {os.path.normpath(path): content for path, content in (files or {}).items()}

    def read(path: str) -> Source:
        if path in known:
            return as_source(path, content if isinstance(content := known[path], str) else decoded(path, content))
        if disk.is_shipped(path):
            return disk.read(path)
        raise Unreadable(f"There is no `{path}` among the files that were given.")

    def fetch(folder: str, name: str, limit: int) -> bytes:
        if (content := known.get(os.path.normpath(os.path.join(folder, name)))) is not None:
            check_size(len(data := content.encode() if isinstance(content, str) else content), limit)
            return data
        if disk.is_shipped(folder):
            return disk.attachment(folder, name, limit)
        raise OSError(errno.ENOENT, "it is not among the files that were given")

    return _rules(*compile_source(as_source(name, text), read, fetch, with_pictures=False))


@contextmanager
def _solver_lock() -> Iterator[None]:
    """z3's terms belong to one context, which only one thread may touch. Freeing a term touches it too, and Python's
    collector would do that on whichever thread it happens to run."""
    with _SOLVER:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            yield
        finally:
            gc.collect()
            if was_collecting:
                gc.enable()


def _rules(compiled: Compiled | None, found: Iterable[diagnostics.Diagnostic]) -> Rules:
    if not compiled:
        raise CompileError(_public(found))
    return Rules(compiled, _public(found))


def _public(records: Iterable[diagnostics.Diagnostic]) -> tuple[Diagnostic, ...]:
    def place(span: Span, message: str) -> Place:
        return Place(file=span.source.path, line=span.line, column=span.column, text=span.text, message=message)

    return tuple(
        Diagnostic(
            **asdict(place(each.span, each.message)),
            severity=each.severity,
            code=each.code,
            hint=each.hint,
            related=tuple(place(label.span, label.text) for label in each.related),
            record=each,
        )
        for each in records
    )
