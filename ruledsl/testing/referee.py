"""Takes actions in a game, and checks each against the author's properties and the invariants of every resolver."""

from __future__ import annotations

import json
from typing import Any

import attrs
from attrs import Factory, define

from ruledsl.diagnostics import Span
from ruledsl.prose.words import capitalised
from ruledsl.testing.harness import Answerer, Check, Game, Harness, Unanswered
from ruledsl.testing.laws import broken_laws
from ruledsl.testing.runs import Plain

_COMPILER_BUG = "This is a fault in ruledsl, not in your rules. Please report it, with the example."
_RULE_HINTS = {
    "conflict": "Let one rule override the other or come `after` it, or keep their conditions apart.",
    "gap": "Add a rule or a heading for this case, or forbid the action that leads to it.",
    "cascade": "Give the reaction, reroll or loop a way to stop.",
}


@attrs.frozen(auto_exc=False, str=False)
class Breach(Exception):
    """Two breaches are the same fault if their `code` and `key` are. `span` is the rule or claim concerned.
    If the steps that lead to it all succeed, `refused` is an action that shows it."""

    code: str
    key: object
    message: str
    hint: str
    span: Span | None = None
    rules: tuple[str, ...] = ()
    refused: str | None = None

    @property
    def title(self) -> str:
        return self.message.replace("`", "").rstrip(".").partition(":")[0]


def _breach_of(check: Check, *, at_start: bool = False) -> Breach:
    name = f"`{check.owner}`"
    what = f"The track {name} is out of step with its counter" if check.is_track else f"{name} does not hold"
    if at_start:
        hint = "Change the `given` lines so that the position is one that play could reach."
        return Breach("illegal-position", check.method, f"{what} before the action.", hint, check.claim.span)
    hint = "Either a rule lets this happen by mistake, or the property asks too much."
    if check.is_track:
        hint = "A rule that restores the piece must lower its counter too, and one that overrides the track must not."
    return Breach("broken-property", check.owner, f"{what}.", hint, check.claim.span)


def broken_law(message: str) -> Breach:
    return Breach("broken-law", message, message, _COMPILER_BUG)


def faults_in(harness: Harness, state: Plain) -> list[str]:
    """A sentence for each property or track by which a saved game is not a legal position."""
    try:
        checks = harness.broken(harness.module._TestGame.from_dict(state))
    except harness.module.RuleError as error:
        return [f"The rules fail in this position: {error}."]
    return list(dict.fromkeys(_breach_of(check).message for check in checks))


@define
class Referee:
    """`fired` gathers the rules, tracks and actions that have taken part."""

    harness: Harness
    game: Game
    fired: set[str] = Factory(set)

    def survey_searches(self, spaces: int | None) -> None:
        """Has the game note which bans and stops hold at so many spaces of each search, while some have yet to fire."""
        unfired = (
            way.name
            for way in self.harness.ruleset.ways
            if not self.fired.issuperset(case.rule for case in (*way.bans, *way.stops))
        )
        self.game.surveyed = dict.fromkeys(unfired, spaces)

    def rule_error(self, error: Any) -> Breach:
        span = next(filter(None, map(self.harness.ruleset.places.get, error.rules)), None)
        message = f"{capitalised(str(error))}."
        return Breach(f"rule-{error.kind}", frozenset(error.rules), message, _RULE_HINTS[error.kind], span, error.rules)

    def resolve(self, request: Plain) -> Plain:
        try:
            result: Plain = self.game.resolve(request)
        except self.harness.module.RuleError as error:
            raise self.rule_error(error) from None
        return result

    def check_start(self) -> None:
        try:
            for check in self.harness.broken(self.game):
                raise _breach_of(check, at_start=True)
        except self.harness.module.RuleError as error:
            raise self.rule_error(error) from None

    def check_properties(self, request: Plain, result: Plain, facts: Answerer) -> None:
        """Checks the properties after an action has been resolved. `facts` answers what only the properties ask."""
        self._record_fired(request, result)
        try:
            if result["status"] == "done":
                self._check_changes()
                self._check_claims(request["action"], facts)
        except self.harness.module.RuleError as error:
            raise self.rule_error(error) from None

    def check_invariants(self, before: Plain, request: Plain, result: Plain, *, is_thorough: bool) -> None:
        """Checks rollback, saving and undo, and if it `is_thorough` the other laws. `request` must list its answers."""
        self._check_state(before, request, result)
        for message in broken_laws(self.harness, self.game, before, request, result) if is_thorough else ():
            self._require(False, message)

    def _check_state(self, before: Plain, request: Plain, result: Plain) -> None:
        after: Plain = self.game.to_dict()
        if result["status"] != "done":
            self._require(after == before, "An action that was not done changed the game.")
            return
        reloaded = self._load(before)
        reloaded.common = self.game.common  # the other laws start from nothing
        self._require(
            reloaded.resolve(request) == result and reloaded.to_dict() == after, "A saved game went on differently."
        )
        reloaded.undo()
        self._require(reloaded.to_dict() == before, "Undoing an action did not bring the game back.")
        self._load(after)

    def _load(self, state: Plain) -> Game:
        """Loading checks every attribute against its type."""
        try:
            return self.harness.module._TestGame.from_dict(json.loads(json.dumps(state)))
        except self.harness.module.InputError as error:
            raise Breach("broken-law", "types", f"An attribute left its type: {error}.", _COMPILER_BUG) from None

    def _check_claims(self, action: str, facts: Answerer) -> None:
        for check in self.harness.broken(self.game):
            raise _breach_of(check)
        for check in self.harness.checks:
            try:
                if check.claim.after == action and not self.game.probe(
                    check.method, facts, *self.game.last_arguments(), recall=True
                ):
                    raise _breach_of(check)
            except Unanswered:
                continue

    def _check_changes(self) -> None:
        if missed := self.game.missed_change():
            self._require(False, "A change by `{}` to `{}` did not take effect at once.".format(*missed))

    def _require(self, holds: bool, message: str) -> None:
        if not holds:
            raise broken_law(message)

    def check_determinism(self, start: Plain, requests: list[Plain]) -> None:
        again = self._load(start)
        again.common = self.game.common
        for request in requests:
            again.resolve(request)
        self._require(again.to_dict() == self.game.to_dict(), "The same seed and actions gave another game.")

    def _record_fired(self, request: Plain, result: Plain) -> None:
        if result["status"] == "needs":
            return
        self.fired.update(reason["rule"] for reason in result.get("reasons", ()) if reason["rule"] != request["action"])
        for step in result["steps"]:
            match step["step"]:
                case "rule":
                    self.fired.add(step["rule"])
                case "route":
                    self.fired.update([step["way"], *step["rules"]])
                case "override":
                    self.fired.add(step["by"])
                case "value":
                    self.fired.update(step["rules"] or [step["value"]])
                case "event" if result["status"] == "done":
                    self.fired.add(step["event"])
