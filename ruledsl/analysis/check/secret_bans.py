"""Points out the bans and duties that a secret can decide."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import quoted
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.doubt import Doubts
from ruledsl.ir.effects import Effects
from ruledsl.model.ruleset import Ruleset
from ruledsl.variants.equivalence import secrets

_HINT = (
    "A seat is offered the move all the same, and trying it gives something away. If that is not meant, let the ban"
    " read only what the player can see."
)
_DUTY_HINT = (
    "No seat can name that piece, so the phase could never end. Leave hidden pieces out of the duty with `unless`."
)


def secret_bans(ruleset: Ruleset, whole: Span) -> Iterator[Diagnostic]:
    """`whole` is where to point for a rule that has no place."""
    if not secrets(ruleset):
        return
    doubts, actions = Doubts(Disclosure(Effects(ruleset))), dict[str, dict[str, None]]()
    for action in ruleset.actions:
        for case in doubts.secret_bans(action):
            actions.setdefault(case.rule, {})[action.name] = None
        for rule in dict.fromkeys(case.rule for case in doubts.secret_duties(action)):
            message = f"`{rule}` can oblige a player to take `{action.name}` with a piece that they cannot see."
            yield Diagnostic("secret-duty", message, ruleset.places.get(rule, whole), _DUTY_HINT, severity="warning")
    for rule, own in actions.items():
        message = f"Whether `{rule}` forbids {quoted(own, 'or')} can turn on something that the player cannot see."
        yield Diagnostic("secret-ban", message, ruleset.places.get(rule, whole), _HINT, severity="warning")
