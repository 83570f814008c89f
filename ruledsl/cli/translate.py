"""The `ruledsl translate` command."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

import click
from babel import Locale

from ruledsl.checker.links import SHIPPED
from ruledsl.cli import options, translations, writing
from ruledsl.cli.output import Output
from ruledsl.disk import files
from ruledsl.english import counted
from ruledsl.pipeline import Compiled
from ruledsl.translation import catalog, stock, update
from ruledsl.translation.catalog import Catalog
from ruledsl.translation.meaning import is_optional
from ruledsl.translation.requests import Request
from ruledsl.translation.translator import Translator


def _codes(context: click.Context, parameter: click.Parameter, text: str | None) -> list[str]:
    codes = list(dict.fromkeys(map(translations.language, text.split(",")))) if text is not None else []
    if "en" in codes:
        raise click.BadParameter("the rules are in English already; name another language.")
    return codes


@click.command(epilog="Example: ruledsl translate my_game.rules --lang de")
@options.paths
@click.option(
    "--lang", "codes", callback=_codes, metavar="CODES", help="Such as de or pt_BR. [default: all that have a file]"
)
@click.option("--check", "only_check", is_flag=True, help="Write nothing, and fail if anything is left to translate.")
@options.as_json
def translate(paths: tuple[Path, ...], codes: list[str], only_check: bool, as_json: bool) -> None:
    """Create or update the .po files beside each ruleset."""
    if shipped := next((str(path) for path in paths if str(path).startswith(SHIPPED)), None):
        raise options.CliError(f"`{shipped}` is part of the compiler. Translate a copy of it, or a variant.")
    output, has_work = Output(as_json), False
    for compiled in output.compiled(files.rulesets(paths)):
        output.entries[-1]["catalogs"] = []
        for code in codes or translations.languages(compiled, output, inherited=False):
            has_work = True
            if (found := translations.catalogs(compiled, code, output)) is not None:
                _write_and_report(_updated(compiled, code, found), output, only_check)
    if not (has_work or output.failed):
        raise options.CliError("There is no translation to update. To start one, name its language: `--lang de`.")
    output.finish()


def _updated(compiled: Compiled, code: str, found: Mapping[str, Catalog]) -> dict[Path, Catalog]:
    """The ruleset's own catalog, and one of the compiler's phrases if any lack a translation."""
    locale = Locale.parse(code)
    own, common = (translations.beside(compiled.ruleset.path, code, stem) for stem in ("", translations.STOCK))
    inherited = [each for path, each in found.items() if Path(path) not in (own, common)]
    translator = Translator(locale, [*inherited, *stock.shipped(locale)])
    compiled.speaking(translator).everything()
    game_requests = [each for each in translator.requests.values() if each.wanted.sort != "stock"]

    def updated(path: Path, title: str, requests: Iterable[Request]) -> Catalog:
        return update.updated(found.get(str(path)) or update.started(title, locale), requests)

    stock_requests = translator.stock_requests(stock.phrases())
    if own == common:  # the rules are called `ruledsl.rules`
        return {own: updated(own, compiled.ruleset.title, [*game_requests, *stock_requests])}
    phrases = updated(common, "The phrases of ruledsl", stock_requests)
    return {own: updated(own, compiled.ruleset.title, game_requests)} | ({common: phrases} if phrases.entries else {})


def _line_end(path: Path) -> str:
    """gettext's tools take no lone CR for one."""
    return "\r\n" if path.exists() and b"\r\n" in path.read_bytes().replace(b"\0", b"") else "\n"


def _write_and_report(catalogs: Mapping[Path, Catalog], output: Output, only_check: bool) -> None:
    texts = {path: catalog.write(each).replace("\n", _line_end(path)).encode() for path, each in catalogs.items()}
    stale = writing.stale(texts)
    if not only_check:
        writing.write_all({path.resolve() if path.exists() else path: texts[path] for path in stale})
    for path, each in catalogs.items():
        live = [entry for entry in each.entries if not entry.obsolete]
        done, empty = sum(entry.is_done for entry in live), sum(not entry.text.strip() for entry in live)
        tally = {"translated": done, "fuzzy": len(live) - done - empty, "empty": empty}
        output.entries[-1]["catalogs"].append({"file": str(path), **tally, "written": path in stale and not only_check})
        left = ", ".join(f"{count} {state}" for state, count in tally.items() if count)
        status = "" if only_check else "written; " if path in stale else "up to date; "
        output.say(f"{path}: {status}{counted(len(live), 'message')}{f' ({left})' if left else ''}")
        if only_check and any(not e.is_done and (e.text.strip() or not is_optional(e.context)) for e in live):
            output.fail()
