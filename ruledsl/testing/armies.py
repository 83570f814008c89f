"""Weighs each army list against the rules of the scenarios, by setting it up in the resolver."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ruledsl.diagnostics import Diagnostic, Label, Span
from ruledsl.english import quoted
from ruledsl.model.armies import ArmyList
from ruledsl.model.ruleset import Ruleset
from ruledsl.model.scenarios import Scenario
from ruledsl.python import maps
from ruledsl.runtime.armies import _bans_on_army


def banned_lists(ruleset: Ruleset, resolver: Any) -> Iterator[Diagnostic]:
    """One for each list that a scenario brings against its rules, and for each other that none would allow."""
    slots = [(scenario, each) for scenario in ruleset.scenarios for each in scenario.armies]
    for army in ruleset.army_lists:
        brought = [(scenario, each) for scenario, each in slots if each.title == army.title]
        for scenario, each in brought:
            if faults := _weighed(ruleset, resolver, army, each.side, scenario):
                yield _diagnostic(
                    ruleset, f'In "{scenario.title}", `{each.side}` brings "{army.title}"', each.span, faults
                )
        places: list[tuple[Scenario | None, str]] = [(scenario, each.side) for scenario, each in slots]
        places = places or [(None, side) for side, _ in army.pieces]
        outcomes = [] if brought else [_weighed(ruleset, resolver, army, side, scenario) for scenario, side in places]
        if outcomes and all(outcomes):
            faults = list(dict.fromkeys(each for found in outcomes for each in found))
            yield _diagnostic(ruleset, f'No side may ever bring "{army.title}"', army.span, faults)


def _weighed(ruleset: Ruleset, resolver: Any, army: ArmyList, side: str, scenario: Scenario | None) -> list[str]:
    """The rules that ban it; or a sentence, if they cannot say."""
    game = resolver.Game
    try:
        if scenario:
            saved = game._set_up(scenario.title, {side: army.title})
        else:
            saved = {"pieces": maps.records(ruleset, dict(army.pieces)[side])}
        return _bans_on_army(game.from_dict(saved), side)
    except (resolver.InputError, resolver.RuleError) as error:
        return [str(error)]


def _diagnostic(ruleset: Ruleset, opening: str, span: Span, faults: list[str]) -> Diagnostic:
    rules = [each for each in faults if each in ruleset.rules]
    cause = f"it breaks the {'rules' if rules[1:] else 'rule'} {quoted(rules)}" if rules else faults[0].rstrip(".")
    labels = tuple(Label(ruleset.places[each], "this rule") for each in rules)
    hint = "Change the list, or give a scenario a rule of its own that allows it."
    return Diagnostic("banned-list", f"{opening}: {cause}.", span, hint, labels)
