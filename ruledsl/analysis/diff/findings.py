"""What a comparison finds. Its text is made of the book's nodes, and knows no output format."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from attrs import frozen

from ruledsl.book.revisions import Revision, Text


@frozen
class Account:
    """What one ruleset makes of a situation. The status is `done`, `refused` or `failed`, and the example is source."""

    status: str
    text: Text
    example: str


@frozen
class Witness:
    """With `is_of_views`, the two rulesets do the same, and differ in what a player is shown."""

    situation: Text
    before: Account
    now: Account
    is_of_views: bool = False


Verdict = Literal["differs", "proved", "searched", "incomparable", "added", "removed"]


@frozen
class Play:
    """`situations` is how many different ones were played under both rulesets. `has_more` says that differences
    with other causes were found, beyond the `witnesses`."""

    action: str
    old_name: str
    verdict: Verdict
    situations: int = 0
    witnesses: tuple[Witness, ...] = ()
    has_more: bool = False


@frozen
class Views:
    """What the players are shown of a position. `situations` is how many positions were compared."""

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
class Gamble:
    """An action of an example that rolls dice. `chances` has what differs, and `fault` why it could not be counted."""

    example: str
    action: str
    chances: tuple[Chance, ...] = ()
    fault: str | None = None


@frozen
class Comparison:
    """`pieces` says what only one ruleset's positions can hold, or what they start with, and `arguments` the same of
    what players put in. If all else is proved, `unused` names what has changed that no action uses."""

    old_title: str
    new_title: str
    revisions: tuple[Revision, ...]
    pieces: tuple[str, ...]
    arguments: tuple[str, ...]
    plays: tuple[Play, ...]
    views: Views
    unused: tuple[str, ...] = ()
    gambles: tuple[Gamble, ...] = ()

    @property
    def verdict(self) -> Literal["differs", "proved", "searched"]:
        verdicts = {self.views.verdict, *(play.verdict for play in self.plays)}
        has_other_odds = any(each.chances for each in self.gambles)
        if self.pieces or self.arguments or verdicts - {"proved", "searched"} or has_other_odds:
            return "differs"
        return "searched" if "searched" in verdicts or self.unused else "proved"
