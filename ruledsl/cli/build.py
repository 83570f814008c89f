"""The `ruledsl build` command."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from attrs import evolve, frozen

from ruledsl.book.changes.editions import original
from ruledsl.book.layout import Paper
from ruledsl.cli import kit_options, options, output_folder
from ruledsl.cli.output import Output
from ruledsl.cli.rendering import COMPARISONS, DOCUMENTS, FORMATS, PAPERS, BuildOptions, Renderer
from ruledsl.diagnostics import Diagnostic, Source
from ruledsl.disk import files
from ruledsl.english import quoted
from ruledsl.model.ruleset import Ruleset
from ruledsl.pipeline import Compiled, module_name

_Chosen = tuple[str, ...] | None


def _some_of(noun: str, known: Sequence[str]) -> Callable[[click.Context, click.Parameter, str | None], _Chosen]:
    def choose(context: click.Context, parameter: click.Parameter, text: str | None) -> _Chosen:
        if text is None:
            return None
        chosen = [part.strip().lower() for part in text.split(",")]
        if unknown := [each for each in chosen if each not in (*known, "all")]:
            raise click.BadParameter(f"there is no {noun} {quoted(unknown, 'or')}; use {quoted(known, 'or')}.")
        return tuple(each for each in known if each in chosen or "all" in chosen)

    return choose


def _languages(context: click.Context, parameter: click.Parameter, text: str | None) -> _Chosen:
    if text is None:
        return ("en",)
    from ruledsl.cli.translations import language  # slow to import: Babel

    codes = [part.strip() for part in text.split(",")]
    return None if "all" in codes else tuple(dict.fromkeys(map(language, codes)))


@click.command(epilog="Example: ruledsl build my_game.rules --format pdf --document book,reference")
@options.paths
@click.option(
    "-o",
    "--output",
    "folder",
    default="generated",
    show_default=True,
    type=click.Path(path_type=Path),
    help="Write FOLDER/NAME/NAME.py and so on.",
    metavar="FOLDER",
)
@click.option(
    "--format",
    "formats",
    callback=_some_of("format", FORMATS),
    metavar="LIST",
    help="Any of py, md, html and pdf, or all.  [default: py,md, and pdf for a kit]",
)
@click.option(
    "--document",
    "documents",
    callback=_some_of("document", DOCUMENTS),
    metavar="LIST",
    help="Any of book, reference (a sheet for play), marked (the book with its changes), changes (only those) and kit "
    "(the map, counters and cards, to print and play), or all.  [default: book]",
)
@click.option(
    "--since",
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="OLD",
    help="Write errata: show the changes since this earlier version, not those from a variant's base.",
)
@click.option("--lang", "languages", callback=_languages, metavar="LIST", help="Languages, such as en,ru, or all.")
@click.option("--paper", type=click.Choice(PAPERS, case_sensitive=False), help="For PDF.  [default: a4]")
@click.option("--booklet", is_flag=True, help="Set the PDF book two pages to a side, in the order for folding.")
@kit_options.options
@click.option("--check", "only_check", is_flag=True, help="Write nothing, and fail if the files are stale.")
@click.option("--force", is_flag=True, help="Also replace files that were edited, or that ruledsl did not write.")
@click.option("--watch", "watching", is_flag=True, help="Build again whenever a file is saved.")
@options.as_json
def build(
    paths: tuple[Path, ...],
    folder: Path,
    formats: _Chosen,
    documents: _Chosen,
    since: Path | None,
    languages: _Chosen,
    paper: Paper | None,
    booklet: bool,
    only_check: bool,
    force: bool,
    watching: bool,
    as_json: bool,
    **sizes: Any,
) -> None:
    """Write each ruleset's resolver and rulebook."""
    has_kit = "kit" in (documents or ()) and (not formats or "pdf" in formats)
    is_all, formats = documents == DOCUMENTS, formats or ("py", "md")
    if "kit" in (documents or ()) and not (has_kit or is_all):
        raise options.CliError("A kit has true sizes, so it is only printed as PDF. Add `pdf` to `--format`.")
    if ((paper and not has_kit) or booklet) and "pdf" not in formats:
        raise options.CliError(f"`--{'booklet' if booklet else 'paper'}` is for PDF. Add `--format pdf`.")
    if (documents or since) and formats == ("py",):
        raise options.CliError("A document needs a format to be printed in: `md`, `html` or `pdf`.")
    if since and documents and not set(documents) & set(COMPARISONS):
        raise options.CliError("`--since` is for the documents `marked` and `changes`. Ask for one of them.")
    documents = documents or (("book", *COMPARISONS) if since else ("book",))
    documents = tuple(each for each in documents if has_kit or each != "kit")
    order = BuildOptions(formats, documents, languages, paper or "a4", booklet, kit_options.chosen(sizes, has_kit))
    work = Build(paths, folder, order, since, only_check, force)
    if watching:
        if only_check or as_json:
            raise options.CliError(f"`--watch` does not go with `--{'json' if as_json else 'check'}`.")
        from ruledsl.cli.watch import watch  # slow to import: watchfiles

        watch(work.run, (*paths, since) if since else paths, folder)
        return
    output = Output(as_json)
    work.run(output)
    output.finish()


@frozen
class Build:
    """It can be run again and again. After each run, `output.read` has every file that was looked for."""

    paths: tuple[Path, ...]
    folder: Path
    order: BuildOptions
    since: Path | None = None
    only_check: bool = False
    force: bool = False

    def run(self, output: Output) -> None:
        sources = files.rulesets(self.paths)
        _check_unique_names(sources)
        old = None
        if self.since:
            if len(sources) > 1:
                raise options.CliError(f"`--since` is for one ruleset, and there are {len(sources)}. Name one file.")
            if not (old := next(output.compiled(files.rulesets([self.since]), pictures=False), None)):
                return
        for compiled in output.compiled(sources):
            folder = self.folder / module_name(compiled.source.path)
            earlier = old.ruleset if old else self._base(compiled, is_alone=len(sources) == 1)
            renderer = Renderer(self.order, folder, earlier, is_errata=bool(old))
            self._render(compiled, renderer, output)
            if self.order.formats != ("py",):
                output.diagnose(_example_diagnostics(compiled))
                output.diagnose(_wording_diagnostics(compiled, old))
            output.diagnose(dict.fromkeys(renderer.diagnostics))
            if output.entries[-1]["ok"]:
                output_folder.update(renderer, output, only_check=self.only_check, force=self.force)
                output_folder.report_other_stale(compiled, renderer, output, only_check=self.only_check)

    def _base(self, compiled: Compiled, *, is_alone: bool) -> Ruleset | None:
        """In a folder, or for `all`, a ruleset that is no variant simply gets no comparison documents."""
        wanted = [each for each in self.order.documents if each in COMPARISONS]
        if wanted and is_alone and not compiled.ruleset.bases and not {*DOCUMENTS} <= {*self.order.documents, "kit"}:
            advice = "Name an earlier version of it with `--since`."
            raise options.CliError(f"`{compiled.source.path}` is not a variant, so it has no changes to show. {advice}")
        return original(compiled.ruleset) if wanted else None

    def _render(self, compiled: Compiled, renderer: Renderer, output: Output) -> None:
        if self.order.languages == ("en",):
            renderer.render(compiled, "en")
            return
        from ruledsl.cli import translations  # slow to import: Babel

        for code in self.order.languages or ("en", *translations.languages(compiled, output)):
            if code == "en":
                renderer.render(compiled, code)
                continue
            output.read.update(map(Path, translations.paths(compiled, code)))
            with translations.translated(compiled, code, output) as localised:
                if localised:
                    renderer.render(localised, code)


def _example_diagnostics(compiled: Compiled) -> Iterator[Diagnostic]:
    """A failed example is only a warning, since the book prints it as far as it ran."""
    for run in compiled.runs.values():
        if run.timeout:
            yield run.timeout
        elif run.failure:
            from ruledsl.testing.blame import Blame  # slow to import: Hypothesis

            yield evolve(Blame(compiled.ruleset).in_example(run.example, run.failure), severity="warning")
    yield from compiled.faults_in_odds
    yield from compiled.faults_in_armies


def _wording_diagnostics(compiled: Compiled, old: Compiled | None) -> Iterator[Diagnostic]:
    """A `says` whose rule has changed is wrong in every document, so a variant is always compared with its base."""
    if earlier := old.ruleset if old else original(compiled.ruleset):
        from ruledsl.book.changes.wording import stale_says  # slow to import: the comparison of two books

        yield from stale_says(earlier, compiled.ruleset)


def _check_unique_names(sources: Sequence[Source]) -> None:
    claimed: dict[str, str] = {}
    for source in sources:
        name = module_name(source.path)
        if (other := claimed.setdefault(name.casefold(), source.path)) != source.path:
            raise options.CliError(
                f"`{other}` and `{source.path}` would both be built as `{name}`. Rename one of them."
            )
