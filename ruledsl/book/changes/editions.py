"""Chooses and names the earlier ruleset of a comparison."""

from __future__ import annotations

from pathlib import PurePath

from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.text import Phrase
from ruledsl.prose.voice import Voice


def original(variant: Ruleset) -> Ruleset | None:
    """The variant's base or, if it has several, their nearest common ancestor."""

    def lineage(ruleset: Ruleset) -> list[Ruleset]:
        return [ruleset, *(lineage(base) if (base := original(ruleset)) else ())]

    first, *others = [lineage(base) for base in variant.bases] or [[]]
    return next((each for each in first if all(each in other for other in others)), None)


def subtitle(old: Ruleset, new: Ruleset, voice: Voice) -> str:
    """Names the earlier book: by its title if that differs, or else by its edition, or else by its file."""
    if old.title != new.title:
        return voice.label("changes to", "Changes to “{title}”", title=voice.name(old.title, "heading"))
    return voice.label("errata for", "Errata: {edition}", edition=_version(old, new, voice))


def comparison(old: Ruleset, new: Ruleset, voice: Voice) -> Phrase:
    """A notice that names the earlier book, for a book that keeps its own subtitle."""
    return voice.stock("marks since", "Compared with: {edition}.", edition=_version(old, new, voice))


def _version(old: Ruleset, new: Ruleset, voice: Voice) -> str:
    """Only the later edition's name has a translation. If the two files have the same name, the folder is added."""
    if edition := old.imprint.edition:
        return voice.name(edition, "heading") if edition == new.imprint.edition else edition
    path = PurePath(old.path)
    folder = path.parent.name if path.name == PurePath(new.path).name else ""
    return path.name if folder in ("", "..") else f"{folder}/{path.name}"
