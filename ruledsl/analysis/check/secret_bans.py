"""Points out the bans and duties that a secret can decide."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.english import quoted
from ruledsl.ir.doubt import Doubts
from ruledsl.ir.program import Program

_HINT = (
    "A seat is offered the move all the same, and trying it gives something away. If that is not meant, let the ban"
    " read only what the player can see."
)
_LIMIT_HINT = (
    "So a seat is offered it even when it is spent. To give each player their own, count it `for` a piece of theirs."
)
_DUTY_HINT = (
    "No seat can name that piece, so the phase could never end. Leave hidden pieces out of the duty with `unless`."
)


def secret_bans(program: Program, whole: Span) -> Iterator[Diagnostic]:
    """`whole` is where to point for a rule that has no place."""
    if not (program.disclosure.lines and program.seating):
        return
    ruleset, doubts, actions = program.ruleset, Doubts(program.disclosure), dict[str, dict[str, None]]()
    for name in dict.fromkeys(name for (name, _), is_own in program.seating.unseen_limits.items() if not is_own):
        message = f"Another player can use up a limit of `{name}` unseen."
        yield Diagnostic("secret-ban", message, ruleset.places.get(name, whole), _LIMIT_HINT, severity="warning")
    for action in ruleset.actions:
        for case in doubts.secret_bans(action):
            actions.setdefault(case.rule, {})[action.name] = None
        for rule in dict.fromkeys(case.rule for case in doubts.secret_duties(action)):
            message = f"`{rule}` can oblige a player to take `{action.name}` with a piece that they cannot see."
            yield Diagnostic("secret-duty", message, ruleset.places.get(rule, whole), _DUTY_HINT, severity="warning")
    for rule, own in actions.items():
        message = f"Whether `{rule}` forbids {quoted(own, 'or')} can turn on something that the player cannot see."
        yield Diagnostic("secret-ban", message, ruleset.places.get(rule, whole), _HINT, severity="warning")
