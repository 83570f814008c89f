"""The results of a comparison. Their text is made of the book's nodes, and is independent of the output format."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from attrs import frozen

from ruledsl.book.revisions import Revision, Text


@frozen
class Description:
    """What happens in a situation under one ruleset. `status` is `done`, `refused` or `failed`. `example` is source."""

    status: str
    text: Text
    example: str


@frozen
class Witness:
    """A situation that shows a difference. With `is_view_difference`, only what a player is shown differs."""

    situation: Text
    before: Description
    now: Description
    is_view_difference: bool = False


Verdict = Literal["differs", "proved", "searched", "incomparable", "added", "removed"]


@frozen
class ActionComparison:
    """`situations` counts the distinct ones played under both rulesets. `has_more` says that differences with other
    causes were found besides the `witnesses`."""

    action: str
    old_name: str
    verdict: Verdict
    situations: int = 0
    witnesses: tuple[Witness, ...] = ()
    has_more: bool = False


@frozen
class ViewComparison:
    """Compares what players are shown of a position. `situations` counts the positions tried."""

    verdict: Literal["differs", "proved", "searched"]
    situations: int = 0
    witnesses: tuple[Witness, ...] = ()


@frozen
class Chance:
    outcome: str
    before: Fraction
    now: Fraction
    is_mean: bool = False


@frozen
class OddsComparison:
    """One action of an example. `chances` has the odds that differ, and `error` why they could not be computed."""

    example: str
    action: str
    chances: tuple[Chance, ...] = ()
    error: str | None = None


@frozen
class Comparison:
    """`pieces` describes changes to what a position can hold or starts with, `arguments` changes to what players
    supply, `maps` those to the maps, and `scenarios` those to the scenarios and army lists. `starts` are the scenarios
    that are seen to start otherwise. If everything else is proved equivalent, `unused` names the changed
    declarations that no action uses."""

    old_title: str
    new_title: str
    revisions: tuple[Revision, ...]
    pieces: tuple[str, ...]
    arguments: tuple[str, ...]
    maps: tuple[str, ...]
    actions: tuple[ActionComparison, ...]
    views: ViewComparison
    unused: tuple[str, ...] = ()
    odds: tuple[OddsComparison, ...] = ()
    scenarios: tuple[str, ...] = ()
    starts: tuple[Witness, ...] = ()

    @property
    def verdict(self) -> Literal["differs", "proved", "searched"]:
        verdicts = {self.views.verdict, *(each.verdict for each in self.actions)}
        has_other_odds = any(each.chances for each in self.odds)
        is_listed = self.pieces or self.arguments or self.maps or self.scenarios
        if is_listed or self.starts or verdicts - {"proved", "searched"} or has_other_odds:
            return "differs"
        return "searched" if "searched" in verdicts or self.unused else "proved"
