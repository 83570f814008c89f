"""Warns of a `says` line that is unchanged although the declaration that it describes has changed."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.book.revisions import compare_entries
from ruledsl.diagnostics import Diagnostic, Label
from ruledsl.model.ruleset import Rule, Ruleset
from ruledsl.variants.renames import pair


def stale_says(old: Ruleset, new: Ruleset) -> Iterator[Diagnostic]:
    for revision in compare_entries(pair(old, new)):
        if not (revision.is_behind_says and revision.old and revision.new):
            continue
        before, name = (getattr(each.entry, "name", "") for each in (revision.old, revision.new))
        if before not in old.places or name not in new.places:
            continue
        if isinstance(revision.new.entry, Rule) and revision.new.entry.notes.says:
            message = f"`{name}` has changed, but its `says` has not, and may now be false."
            hint = "Reword the `says`, or take it out so that the book words the rule itself."
        else:
            message = f"`{name}` has changed, but a `says` keeps that out of the book, whose words may now be false."
            hint = "Look at its own `says` and those of what it uses: each needs a placeholder for every argument."
        earlier = Label(old.places[before], "the earlier version")
        yield Diagnostic("stale-says", message, new.places[name], hint, (earlier,), "warning")
