"""The two rulesets that are compared."""

from __future__ import annotations

from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.voice import Voice


def original(variant: Ruleset) -> Ruleset | None:
    """Its base; or, if it combines several, the latest ruleset that they all go back to."""

    def lineage(ruleset: Ruleset) -> list[Ruleset]:
        return [ruleset, *(lineage(base) if (base := original(ruleset)) else ())]

    first, *others = [lineage(base) for base in variant.bases] or [[]]
    return next((each for each in first if all(each in other for other in others)), None)


def subtitle(old: Ruleset, new: Ruleset, voice: Voice) -> str:
    """It names the earlier book by what tells it from the later."""
    if old.title != new.title:
        return voice.label("changes to", "Changes to “{title}”", title=voice.name(old.title, "heading"))
    if old.imprint.edition not in ("", new.imprint.edition):
        return voice.label("errata for", "Errata: {edition}", edition=old.imprint.edition)
    return voice.label("errata", "Errata")
