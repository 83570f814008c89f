"""A ruleset or a variant as written, with the changes that lead to it from its bases."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import Factory, frozen

from ruledsl.diagnostics import Span
from ruledsl.syntax import declarations as dc
from ruledsl.variants.targets import Path


@frozen(eq=False)
class Edit:
    """One change of a variant. `touches` has what it puts at each path. `chapter` is where an addition goes, and
    `target` is the declaration that it adds, replaces or removes as a whole."""

    change: dc.Entry | dc.Change
    chapter: dc.Chapter | None
    target: Path | None
    touches: Mapping[Path, object]

    @property
    def patch(self) -> dc.Table | None:
        """The rows that it writes into a table."""
        new = self.change.definition if isinstance(self.change, dc.ReplaceCells | dc.Extend) else None
        return new if isinstance(new, dc.Table) else None

    @property
    def map(self) -> dc.Map | None:
        """The lines that it adds to a map."""
        new = self.change.definition if isinstance(self.change, dc.Extend) else None
        return new if isinstance(new, dc.Map) else None


@frozen(eq=False)
class Edition:
    """A ruleset with all its declarations. `below` has its direct and indirect bases, each after its own bases. `span`
    is its first line, and `paths` is for `path_of`."""

    title: str
    span: Span
    entries: tuple[dc.Entry, ...]
    bases: tuple[Edition, ...] = ()
    below: tuple[Edition, ...] = ()
    edits: tuple[Edit, ...] = ()
    paths: Mapping[dc.Entry, Path] = Factory(dict)
