"""On generated rulesets, `check` never passes a fault that play meets, and never calls a rule idle that fires."""

from collections import Counter

from ruledsl.testing.games import play_games
from ruledsl.testing.moves import Tally
from tests.oracle.effort import batch, scaled

# What `check` leaves to `test`.
UNCHECKED = ("at the same time", "needs as its", "no longer there", "dice in one action", "is still going")


def compare(made, seen):
    tally = Tally()
    findings = [each.diagnostic for each in made.contradictions()]
    for action in made.ruleset.actions:
        play_games(made.harness, action, tally, games=2, seed=0)
    seen.update(each.code for each in findings)
    for each in findings:
        is_idle = each.code in ("dead-rule", "losing-rule", "dead-action")
        assert not is_idle or each.span.text not in tally.fired, each.message
    named = {span.text for each in findings for span in (each.span, *(label.span for label in each.related))}
    for fault in tally.faults.values():
        breach = fault.breach
        if breach.code.startswith("rule-") and not any(part in breach.message for part in UNCHECKED):
            seen["met in play"] += 1
            assert named & set(breach.rules) or any("it uses" in each.message for each in findings), breach.message
        if breach.code == "broken-property":
            assert any(f"`{breach.key}`" in each.message for each in findings), breach.message


def test_check_and_play_agree():
    seen = Counter()
    for made in batch(scaled(4)):
        try:
            compare(made, seen)
        except Exception as error:
            error.add_note(made.source.text)
            raise
    assert seen["met in play"] and seen["dead-rule"], seen
