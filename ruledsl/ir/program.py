"""A whole ruleset in the intermediate form: lowering, and then the passes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from attrs import frozen

from ruledsl.ir import nodes as ir
from ruledsl.ir.disclosure import Disclosure
from ruledsl.ir.effects import Effects
from ruledsl.ir.lowering import choices, clock, legal_moves, seats
from ruledsl.ir.lowering.actions import action_functions, bans, can_be_refused, refusals_function
from ruledsl.ir.lowering.events import event_functions
from ruledsl.ir.lowering.expressions import value
from ruledsl.ir.lowering.scope import Scope
from ruledsl.ir.lowering.secrets import secret_functions
from ruledsl.ir.lowering.values import fact_function, table_function, value_functions
from ruledsl.ir.lowering.ways import way_functions
from ruledsl.ir.passes.counting import count_steps
from ruledsl.ir.passes.guards import drop_known_guards
from ruledsl.ir.passes.sharing import share_cases
from ruledsl.model import expressions as ex
from ruledsl.model.ruleset import Event, Ruleset, Value
from ruledsl.model.shared_names import by_plain_name
from ruledsl.prose.phrasebook import Phrasebook


@frozen
class Probe:
    """An expression that a test or a count of odds will evaluate, with the variables that it is given."""

    rule: str
    parameters: tuple[ex.Variable, ...]
    expression: ex.Expression


@frozen
class Program:
    """`values` are all that a host can read. `sections` groups the functions for a reader, under titles."""

    effects: Effects
    phrases: Phrasebook
    disclosure: Disclosure
    actions: Mapping[str, ir.Action]
    values: Mapping[str, Value]
    sections: Mapping[str, Sequence[ir.Function]]
    seating: seats.Seating | None

    @property
    def ruleset(self) -> Ruleset:
        return self.effects.ruleset

    @property
    def functions(self) -> list[ir.Function]:
        return [function for section in self.sections.values() for function in section]

    def probes(self, probes: Mapping[str, Probe]) -> list[ir.Function]:
        """A function of each name."""
        functions = []
        for name, probe in probes.items():
            scope, parameters = Scope(self.effects, self.phrases).enter(probe.rule, probe.parameters)
            body = (ir.Exit("return", value(scope, probe.expression)),)
            functions.append(ir.Function(ir.Key("probe", name), name, probe.rule, parameters, "any", body))
        return _optimised(functions, self.ruleset)


def _optimised(functions: Sequence[ir.Function], ruleset: Ruleset) -> list[ir.Function]:
    return count_steps([drop_known_guards(each) for each in share_cases(functions, ruleset.kinds)])


def lower(ruleset: Ruleset, phrases: Phrasebook, *, explains: bool = True) -> Program:
    """Unless it `explains`, the code logs no workings: a count of odds must not look at the dice."""
    disclosure, values = Disclosure(Effects(ruleset)), {**ruleset.values, **by_plain_name(ruleset)}
    scope = Scope(disclosure.effects, phrases, doubted=choices.doubted_choices(disclosure), explains=explains)
    own = [each for each in ruleset.events.values() if each.name not in clock.ACTIONS]
    seating = seats.seating(scope, disclosure)
    lowered = {
        "Actions": [function for each in own if each.is_action for function in _action(scope, each)],
        "The clock": [
            *clock.clock_functions(scope),
            *(function for each in ruleset.actions if each.name in clock.ACTIONS for function in _moves(scope, each)),
        ],
        "Ways": [function for each in ruleset.ways for function in way_functions(scope, each)],
        "Events": [function for each in own if not each.is_action for function in event_functions(scope, each)],
        "Army lists": [function for each in own if each.weighs_armies for function in _bans(scope, each)],
        "Values": [function for each in values.values() for function in value_functions(scope, each)],
        "Facts": [fact_function(scope, each) for each in ruleset.facts.values() if each.formulas],
        "Tables": [table_function(scope, each) for each in ruleset.tables.values()],
        "Secrets": list(secret_functions(scope, disclosure.lines)),
        "Seats": seating.functions if seating else [],
    }
    final = {each.key: each for each in _optimised(list(chain(*lowered.values())), ruleset)}
    sections = {title: [final[each.key] for each in found if each.key in final] for title, found in lowered.items()}
    actions = {each.name: _entry_points(scope.effects, each) for each in ruleset.actions}
    return Program(scope.effects, phrases, disclosure, actions, values, sections, seating)


def _action(scope: Scope, action: Event) -> Iterator[ir.Function]:
    yield from action_functions(scope, action)
    yield from event_functions(scope, action)
    yield from _moves(scope, action)


def _bans(scope: Scope, event: Event) -> Iterator[ir.Function]:
    yield refusals_function(scope, event)
    yield from bans(scope, event).functions()


def _moves(scope: Scope, action: Event) -> Iterator[ir.Function]:
    yield from legal_moves.duty_functions(scope, action)
    if legal_moves.can_be_listed(action):
        yield legal_moves.candidates_function(scope, action)


def _entry_points(effects: Effects, action: Event) -> ir.Action:
    name, ruleset = action.name, effects.ruleset
    refusals = ir.Key("refusals", name) if can_be_refused(action) else None
    return ir.Action(
        clock.refusals_key(ruleset, name) if name in clock.ACTIONS else refusals,
        ir.Key("candidates", name) if legal_moves.can_be_listed(action) else None,
        legal_moves.is_listed_exactly(effects, action),
    )
