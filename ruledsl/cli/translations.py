"""Finds and reads the `.po` files of a ruleset: `NAME.ru.po` beside `NAME.rules`, and those of its bases."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from babel import Locale, UnknownLocaleError

from ruledsl import limits
from ruledsl.book.languages import SCRIPTS
from ruledsl.cli.output import Output
from ruledsl.diagnostics import Diagnostic, Report
from ruledsl.disk.reading import read_bytes
from ruledsl.model.ruleset import Ruleset
from ruledsl.pipeline import Compiled
from ruledsl.syntax.terms import name_key
from ruledsl.translation import catalog, stock, validation
from ruledsl.translation.catalog import Catalog
from ruledsl.translation.translator import Translator
from ruledsl.translation.untranslated import gaps

# The stem of the file with the compiler's own phrases, for a language that they do not ship in.
STOCK = "ruledsl"


def canonical(code: str) -> str | None:
    """One spelling for each language: `PT-br` gives `pt_BR`, and `zh_CN` gives `zh_Hans_CN`. None if there is none."""
    code, _, modifier = code.strip().replace("-", "_").partition("@")
    if modifier and not (modifier.isascii() and modifier.isalnum()):
        return None
    try:
        locale = Locale.parse(f"{code}@{modifier.lower()}" if modifier else code)
        if modifier.lower() in SCRIPTS and not locale.modifier:  # Babel takes `sr_RS@latin` for Cyrillic
            locale = Locale(locale.language, locale.territory, SCRIPTS[modifier.lower()])
    except (ValueError, UnknownLocaleError):
        return None
    return str(locale)


def language(code: str) -> str:
    if found := canonical(code):
        return found
    raise click.BadParameter(f"there is no language `{code}`; use a code such as `de` or `pt_BR`.")


def _beside(path: str, stem: str = "") -> dict[Path, str | None]:
    """Each `STEM.CODE.po` beside a rules file, with its language however that is spelled."""
    names = ((file, *file.stem.rpartition(".")) for file in sorted(Path(path).parent.glob("*.[pP][oO]")))
    return {file: canonical(code) for file, own, _, code in names if name_key(own) == name_key(stem or Path(path).stem)}


def _of_language(path: str, code: str, stem: str) -> list[Path]:
    """The usual name comes first, and stands alone if there is no file yet."""
    usual = Path(path).with_name(f"{stem or Path(path).stem}.{code}.po")
    found = [file for file, own in _beside(path, stem).items() if own == code]
    return sorted(found, key=lambda file: file != usual) or [usual]


def beside(path: str, code: str, stem: str = "") -> Path:
    """The file that `translate` keeps up to date."""
    return _of_language(path, code, stem)[0]


def _with_bases(ruleset: Ruleset) -> list[str]:
    """Its file and those of its bases, each variant before its bases."""
    below = [path for base in ruleset.bases for path in _with_bases(base)]
    return list(reversed(dict.fromkeys(reversed([ruleset.path, *below]))))


def paths(compiled: Compiled, code: str) -> list[str]:
    """Every file that may hold some of the translation, in lookup order."""
    codes, lineage = stock.spellings(Locale.parse(code)), _with_bases(compiled.ruleset)
    found = (_of_language(path, each, stem) for stem in ("", STOCK) for path in lineage for each in codes)
    return list(dict.fromkeys(str(file) for files in found for file in files))


def languages(compiled: Compiled, output: Output, *, inherited: bool = True) -> list[str]:
    """The languages that it has a file for. A file that names no language gets a warning."""
    lineage = _with_bases(compiled.ruleset) if inherited else [compiled.ruleset.path]
    found = {file: code for path in lineage for file, code in _beside(path).items()}
    for file in (file for file, code in found.items() if not code):
        message = f"`{file}` is not read, because `{file.stem.rpartition('.')[2]}` is no known language."
        hint = "Name it with a code such as `de` or `pt_BR`."
        output.diagnose([Diagnostic("bad-po", message, compiled.first_line, hint, severity="warning")])
    return sorted({code for code in found.values() if code and code != "en"})


def catalogs(compiled: Compiled, code: str, output: Output) -> dict[str, Catalog] | None:
    """The catalogs among `paths` that exist. None if one has errors, which are reported."""
    found, report = {}, Report()
    for path in (each for each in paths(compiled, code) if Path(each).exists()):
        if parsed := catalog.parse(catalog.decode(path, read_bytes(path, limits.TRANSLATION_BYTES)), report):
            validation.check(parsed, Locale.parse(code), report)
            found[path] = parsed
    output.diagnose(report.diagnostics)
    return None if report.failed else found


@contextmanager
def translated(compiled: Compiled, code: str, output: Output) -> Iterator[Compiled | None]:
    """`compiled` in a language, or None if its files have errors. Afterwards, it warns of what stayed in English."""
    if (found := catalogs(compiled, code, output)) is None:
        yield None
        return
    locale = Locale.parse(code)
    translator = Translator(locale, [*found.values(), *stock.shipped(locale)])
    yield compiled.speaking(translator)
    output.diagnose(dict.fromkeys(gaps(translator, compiled.first_line)))
