"""Finds and reads the `.po` files of a ruleset: `NAME.ru.po` beside `NAME.rules`, and those of its bases."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from babel import Locale, UnknownLocaleError

from ruledsl import limits
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Report
from ruledsl.disk.reading import data_of
from ruledsl.model.ruleset import Ruleset
from ruledsl.pipeline import Compiled
from ruledsl.translation import catalog, faults, stock
from ruledsl.translation.catalog import Catalog
from ruledsl.translation.gaps import gaps
from ruledsl.translation.translator import Translator

# The stem of the file with the compiler's own phrases, for a language that they do not ship in.
STOCK = "ruledsl"


def language(code: str) -> str:
    """`PT-br` gives `pt_BR`."""
    try:
        return str(Locale.parse(code.strip().replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise click.BadParameter(f"there is no language `{code}`; use a code such as `de` or `pt_BR`.") from None


def beside(path: str, code: str, stem: str = "") -> Path:
    return Path(path).with_name(f"{stem or Path(path).stem}.{code}.po")


def _lineage(ruleset: Ruleset) -> list[str]:
    """Its file and those of its bases, each before those that it stands on."""
    below = [path for base in ruleset.bases for path in _lineage(base)]
    return list(reversed(dict.fromkeys(reversed([ruleset.path, *below]))))


def paths(made: Compiled, code: str) -> list[str]:
    """Every file that may hold some of the translation, in the order in which they are asked."""
    codes, lineage = stock.spellings(Locale.parse(code)), _lineage(made.ruleset)
    found = (beside(path, each, stem) for stem in ("", STOCK) for path in lineage for each in codes)
    return list(dict.fromkeys(map(str, found)))


def languages(made: Compiled, *, inherited: bool = True) -> list[str]:
    found = set()
    for path in map(Path, _lineage(made.ruleset) if inherited else [made.ruleset.path]):
        for file in path.parent.glob("*.po"):
            stem, _, code = file.stem.rpartition(".")
            found.update([code] if stem == path.stem and _is_language(code) else [])
    return sorted(found)


def _is_language(code: str) -> bool:
    try:
        return language(code) == code != "en"
    except click.BadParameter:
        return False


def catalogs(made: Compiled, code: str, output: Output) -> dict[str, Catalog] | None:
    """Those of `paths` that exist. None if one has errors, which are reported."""
    found, report = {}, Report()
    for path in (each for each in paths(made, code) if Path(each).exists()):
        if parsed := catalog.parse(catalog.decode(path, data_of(path, limits.TRANSLATION_BYTES)), report):
            faults.check(parsed, Locale.parse(code), report)
            found[path] = parsed
    output.diagnose(report.diagnostics)
    return None if report.failed else found


@contextmanager
def translated(made: Compiled, code: str, output: Output) -> Iterator[Compiled | None]:
    """`made` in a language, or None if its files have errors. Afterwards, it warns of what stayed in English."""
    if (found := catalogs(made, code, output)) is None:
        yield None
        return
    locale = Locale.parse(code)
    translator = Translator(locale, [*found.values(), *stock.shipped(locale)])
    yield made.speaking(translator)
    output.diagnose(dict.fromkeys(gaps(translator, made.first_line)))
