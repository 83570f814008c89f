"""Finds out why play cannot go on: a position with no option, a ban that locks the clock, or a game with no end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from random import Random

from attrs import evolve, frozen

from ruledsl.english import quoted
from ruledsl.model import cases as cs
from ruledsl.model import examples as ck
from ruledsl.model.footprint import _WINNERS, ENDING, Footprint, Footprints
from ruledsl.model.ruleset import END_TURN, Event
from ruledsl.model.scenarios import Scenario
from ruledsl.testing.focus import focus_on
from ruledsl.testing.harness import Game, Harness, kinds_in
from ruledsl.testing.moves import Fault, Mover, Tally
from ruledsl.testing.positions import Position, draw_position
from ruledsl.testing.referee import Breach, Referee
from ruledsl.testing.runs import Plain
from ruledsl.testing.strategies import Drawer, NoSuchPiece
from ruledsl.testing.traps import Trap, clock_action, trap_at
from ruledsl.variants.equivalence import CLOCK_ACTIONS

_MOVES = 20  # from a generated position
_TRIALS = 200  # to prove that such a game is trapped
_LAPSE = "Let the ban lapse when nothing can be done about it, as `must ACTION` does, or give the game a result here."
_SKIPPING = (
    "`forbid end turn` also refuses the `end phase` that would end the turn. It is not needed to keep one side from "
    "skipping another: seats already do that, since they offer only `end phase`."
)


@frozen
class Locks:
    harness: Harness

    @cached_property
    def _footprints(self) -> Footprints:
        return Footprints.within(self.harness.ruleset)

    def fault_at(self, game: Game, steps: Sequence[ck.Step], map: str | None, most: int) -> Fault | None:
        """If `most` trials, or the rules alone, show that the game cannot go on from where `steps` have led."""
        trap = trap_at(self.harness, game, most)
        breach = self._breach(game, trap)
        judge = partial(self._judge, 4 * trap.trials + 50 if trap else 0)
        return Fault(breach, tuple(steps), map, judge) if breach else None

    def _judge(self, most: int, game: Game, last: Plain | None) -> Breach | None:
        breach = self._breach(game, trap_at(self.harness, game, most))
        is_given = last is None and breach and breach.code == "no-option"  # it is no fault unless play leads there
        return None if is_given else breach

    def _breach(self, game: Game, trap: Trap | None) -> Breach | None:
        ruleset = self.harness.ruleset
        scenario = ruleset.scenario(game.to_dict().get("scenario"))
        if trap and trap.moves_clock:
            return self.endless(scenario, "play can come to a position that it never gets past") if scenario else None
        rules, written = self.refusals(game), self._written(game._phase())
        fixed = [rule for rule in rules if (ban := self._ban(rule)) and not ban.reads & written and not ban.asks]
        if not scenario and any(map(self._is_about_set_up, rules)):
            return None
        if fixed and ENDING not in written and (trap or _WINNERS not in written):
            return self._locked(fixed)
        if not trap or not rules:
            return None
        return self._locked(rules) if trap.has_moves else self.no_option(rules)

    def refusals(self, game: Game) -> list[str]:
        """The rules that keep the clock from moving."""
        with suppress(self.harness.module.RuleError):
            result = game.resolve({"call": "check", "action": clock_action(self.harness.ruleset)})
            return [] if game.over else sorted({reason["rule"] for reason in result.get("reasons", ())})
        return []

    def no_option(self, rules: Sequence[str]) -> Breach:
        action = clock_action(self.harness.ruleset)
        why = f"no action is open, and `{action}` is refused by {quoted(rules)}" if rules else "no player has an option"
        return self._about(
            Breach("no-option", frozenset(rules), f"Play is stuck with no result: {why}.", _LAPSE), rules
        )

    def _locked(self, rules: Sequence[str]) -> Breach:
        ruleset = self.harness.ruleset
        why = f"`{clock_action(ruleset)}` is refused by {quoted(rules)}, and nothing that a player can do changes that"
        is_of_turn = ruleset.clock.sides and any(case.rule in rules for case in ruleset.events[END_TURN].bans)
        hint = _SKIPPING if is_of_turn else "Narrow the rule with a condition that an action can change."
        return self._about(Breach("locked-clock", frozenset(rules), f"The clock is locked: {why}.", hint), rules)

    def _about(self, breach: Breach, rules: Sequence[str]) -> Breach:
        ruleset = self.harness.ruleset
        span = next(filter(None, map(ruleset.places.get, rules)), None)
        refused = clock_action(ruleset) if rules else None
        return evolve(breach, span=span, rules=tuple(rules), refused=refused)

    def endless(self, scenario: Scenario, why: str) -> Breach:
        hint = "Give it a length, as in `lasts 10 turns`, or a rule with `wins` or `nobody wins` for this case."
        if scenario.length:
            hint = "A stage repeats for ever. Its `until` must also hold when nothing more can be done."
        span = self.harness.ruleset.places.get(scenario.title)
        return Breach(
            "endless-game", scenario.title, f"The scenario `{scenario.title}` does not end: {why}.", hint, span
        )

    def can_be_won(self, scenario: Scenario) -> bool:
        """Whether any `wins` is written outside the rules of other scenarios."""
        ruleset = self.harness.ruleset
        others = {name for name, rule in ruleset.rules.items() if rule.scenario not in (None, scenario.title)}
        own = [(each.body, [e for e in each.reactions if e.rule not in others]) for each in ruleset.events.values()]
        return any(name == _WINNERS for name, _ in self._footprints.of(own).writes)

    def _ban(self, rule: str) -> Footprint | None:
        """Of a rule's bans on the clock, with their exceptions. None for a duty."""

        def with_exceptions(cases: Sequence[cs.Case], case: cs.Case) -> Iterator[cs.Case]:
            yield case
            yield from (each for at in case.beaten_by for each in with_exceptions(cases, cases[at]))

        actions = self.harness.ruleset.actions
        if any(case.rule == rule for action in actions for case in action.duties):
            return None
        bans = [action.bans for action in actions if action.name in CLOCK_ACTIONS]
        own = [each for cases in bans for case in cases if case.rule == rule for each in with_exceptions(cases, case)]
        return self._footprints.of(own) if own else None

    def _written(self, phase: str | None) -> set[str]:
        """What the actions of a phase can change, the clock's apart."""
        actions = (each for each in self.harness.ruleset.actions if each.name not in CLOCK_ACTIONS)
        return self._writes([each for each in actions if not each.during or phase in each.during])

    def _writes(self, events: Sequence[Event]) -> set[str]:
        written = self._footprints.of([(each.body, each.reactions) for each in events]).writes
        return {name for name, _ in written} | {cost.purse.name for each in events for cost in each.costs}

    def _is_about_set_up(self, rule: str) -> bool:
        """Whether its ban reads only what no play changes, so that a position where it holds was given wrongly."""
        ruleset, ban = self.harness.ruleset, self._ban(rule)
        changing = self._writes(list(ruleset.events.values())) | {e.name for e in ruleset.attributes if e.reset}
        return bool(ban and ban.reads and not ban.reads & changing)


def search_locks(harness: Harness, tally: Tally, games: int, seed: int) -> None:
    """Plays on from generated positions, to see whether the clock can always be moved in the end."""
    ruleset, random, locks = harness.ruleset, Random(seed), Locks(harness)
    if not any(each.duties or (each.name in CLOCK_ACTIONS and each.bans) for each in ruleset.actions):
        return
    focuses = [focus_on(ruleset, each) for each in ruleset.actions]
    for number in range(games):
        drawer = Drawer(random.randrange, ruleset, focuses[number % len(focuses)])
        drawer.choose_map()
        if position := draw_position(harness, drawer):
            _play_on(locks, position, tally)


def _play_on(locks: Locks, position: Position, tally: Tally) -> None:
    harness, drawer = position.harness, position.drawer
    game, ruleset = position.game(position.settings, drawer.below(10_000)), harness.ruleset
    mover = Mover(Referee(harness, game, tally.fired), drawer, evolve(tally))
    others = [each for each in ruleset.actions if each.name not in CLOCK_ACTIONS]
    with mover.recording_faults(position.steps):
        for _ in range(_MOVES):
            action = drawer.one_of(others) if others and drawer.one_in(2) else ruleset.events[clock_action(ruleset)]
            drawer.pieces = kinds_in(game)
            with suppress(NoSuchPiece):
                mover.move(action, mover.drawn(action))
        fault = locks.refusals(game) and locks.fault_at(game, [*position.steps(), *mover.steps], drawer.map, _TRIALS)
        if fault and (mover.steps or fault.breach.code != "no-option"):
            tally.record(fault)
