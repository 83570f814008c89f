"""The names that saved games and logs may still have."""

from __future__ import annotations

from attrs import frozen


@frozen
class FormerName:
    """The `sort` is `kind`, `attribute`, `member`, `action`, `scenario` or `map`. No book prints it."""

    sort: str
    old: str
    today: str
