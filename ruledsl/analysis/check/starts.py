"""Checks the start of each scenario. One with no dice and no questions is settled by playing it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any

from ruledsl.analysis.check.context import Context
from ruledsl.analysis.check.hazards import Hazards, has_met
from ruledsl.analysis.check.terms import Unsupported
from ruledsl.english import quoted
from ruledsl.model import examples as ck
from ruledsl.model import expressions as ex
from ruledsl.model.clock import GAME_STARTS
from ruledsl.model.ruleset import END_PHASE, Event
from ruledsl.model.scenarios import Scenario
from ruledsl.python.plain_data import plain
from ruledsl.testing.dice import extremes, load_dice
from ruledsl.testing.examples import Player
from ruledsl.testing.focus import focus_on
from ruledsl.testing.harness import Harness, choice_of, kinds_in
from ruledsl.testing.moves import Fault
from ruledsl.testing.referee import Referee
from ruledsl.testing.strategies import Drawer

_STARTS = 6  # how often a scenario is started, if that rolls or asks


def check_starts(context: Context, hazards: Hazards) -> None:
    """Before its start, a scenario's position need not be legal. Only the properties that it then meets are assumed."""
    varying = [each for each in context.ruleset.scenarios if _play_starts(context, each) > 1]
    if not varying:
        return
    unmet = {name for each in varying for name in _unmet_before(context.harness.on(each.map), each)}
    try:
        assumed = [each for each in hazards.kept if each.name not in unmet]
        left, _ = hazards.prover.left(Event(GAME_STARTS, is_moment=True), assumed)
    except Unsupported as what:
        context.leave_open(f"each scenario can always start, since that uses {what}", (), [])
        return
    for hazard in dict.fromkeys([*left, *(each.hazard for each in context.invariants if each.name in unmet)]):
        verb = "be broken" if hazard.kind == "property" else hazard.what
        text = f"{quoted(hazard.rules)} can {verb} at the start of a scenario"
        context.leave_open(text, hazard.rules, [], partial(has_met, hazard))


def _unmet_before(harness: Harness, scenario: Scenario) -> list[str]:
    (game := harness.new_game()).set_up(scenario.title)
    try:
        return [each.owner for each in harness.broken(game)]
    except harness.module.RuleError:
        return [each.owner for each in harness.checks]


def _play_starts(context: Context, scenario: Scenario) -> int:
    """Reports their faults, and gives their number."""
    harness = context.harness.on(scenario.map)
    steps = list(_beginnings(harness, scenario))
    for step in steps:
        breach = Player(Referee(harness, harness.new_game(), context.tally.fired)).play([step])
        if breach and breach.code != "failed-example":
            context.report(Fault(breach, (step,), scenario.map))
    return len(steps)


def _beginnings(harness: Harness, scenario: Scenario) -> Iterator[ck.Begin]:
    for seed in range(_STARTS):
        yield (step := _beginning(harness, scenario, seed))
        if not (step.dice or step.answers):
            return


def _beginning(harness: Harness, scenario: Scenario, seed: int) -> ck.Begin:
    """Unless the seed is 0, its dice are at their extremes."""
    ruleset, random, answers = harness.ruleset, Random(seed), list[ex.Constant]()
    (game := harness.new_game()).set_up(scenario.title)
    drawer = Drawer(random.randrange, ruleset, focus_on(ruleset, ruleset.events[END_PHASE]), map=scenario.map)

    def answer(question: Any) -> object:
        if question.kind == "choice":
            answers.append(choice_of(harness, game, drawer.one_of(question.options)))
            return answers[-1].value
        drawer.pieces, type = kinds_in(game), ruleset.facts[question.name].type
        answers.append(ex.Constant(type, drawer.value(type)))
        return plain(ruleset, type, answers[-1].value)

    if seed:
        load_dice(game, extremes(random))
    with suppress(harness.module.RuleError, harness.module.InputError):
        game.resolve({"action": END_PHASE, "answers": answer})
    return ck.Begin(scenario.title, game.last_faces(), tuple(answers))
