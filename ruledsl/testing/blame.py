"""Decides whether a fault was introduced by a variant or was already in its base."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from attrs import evolve, frozen

from ruledsl.diagnostics import Diagnostic, Span
from ruledsl.model import examples as ck
from ruledsl.model.ruleset import Ruleset
from ruledsl.prose.phrasebook import phrasebook
from ruledsl.testing.examples import run_example
from ruledsl.testing.games import play_games
from ruledsl.testing.harness import Harness, harness
from ruledsl.testing.moves import Fault, Tally


@frozen
class Blame:
    """The bases are built and tested only once an inherited check has failed."""

    ruleset: Ruleset

    @cached_property
    def _bases(self) -> list[Harness]:
        return [harness(base, phrasebook(base)) for base in self.ruleset.bases]

    def in_example(self, example: ck.Example, failure: Diagnostic) -> Diagnostic:
        for base in self._bases if example.inherited else ():
            if any(each.spans == example.spans and run_example(base, each).failure for each in base.ruleset.examples):
                return failure
        # An example stops at a property that does not hold, but it is the property that needs restating.
        if failure.code == "broken-property" and (name := self._property_at([each.span for each in failure.related])):
            blamed = ck.broken_by_variant(failure, name, is_example=False)
            # The variant's own example cannot be run on the base, so it only gets the hint.
            return blamed if example.inherited else evolve(failure, hint=blamed.hint)
        if not example.inherited:
            return failure
        bare = evolve(failure, message=failure.message.removeprefix(f'In "{example.title}": '))
        return ck.broken_by_variant(bare, example.title, is_example=True)

    def in_game(self, fault: Fault, found: Diagnostic, games: int, seed: int) -> Diagnostic:
        """The variant is blamed if the same number of games around the same action finds no such fault in a base."""
        if not (name := self._property_at([found.span])):
            return found
        actions = [step.action for step in fault.steps if isinstance(step, ck.Do)]
        for base in self._bases:
            tally = Tally()
            for action in (each for each in base.ruleset.actions if each.name in actions[-1:]):
                play_games(base, action, tally, games, seed)
            if any(each.breach.span == found.span for each in tally.faults.values()):
                return found
        return ck.broken_by_variant(evolve(found, message="This does not always hold."), name, is_example=False)

    def _property_at(self, spans: Sequence[Span]) -> str | None:
        inherited = (each for each in self.ruleset.properties if each.inherited)
        return next((each.name for each in inherited if any(claim.span in spans for claim in each.claims)), None)
