"""Prints the schedule and the scenarios, as class attributes of `Game`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ruledsl.ir.lowering.clock import moments, stage_key
from ruledsl.ir.lowering.scope import Scope
from ruledsl.ir.program import Program
from ruledsl.model.scenarios import Scenario
from ruledsl.python import maps
from ruledsl.python.layout import Code, call, class_table, row, string, strings, tuple_of
from ruledsl.python.symbols import Symbols
from ruledsl.runtime.schedule import _Stage


def declarations(program: Program, symbols: Symbols) -> Iterator[Code]:
    ruleset = program.ruleset
    schedule = ruleset.clock.schedule_with(lambda stage, part: symbols.name(stage_key(ruleset, stage, part)))
    yield row("_SCHEDULE = ", call("_Schedule", *map(_stage, schedule.whole.parts)))
    if ruleset.clock.turn:
        yield Code("_HAS_SEQUENCE = True")
    if used := moments(Scope(program.effects, program.phrases)):
        yield row("_MOMENTS = ", strings(used))
    if ruleset.scenarios:
        scenarios = ((each.title, _scenario(symbols, each)) for each in ruleset.scenarios)
        yield class_table("_SCENARIOS", "_Scenario", scenarios)


def _stage(stage: _Stage) -> Code:
    own = {name: getattr(stage, name) for name in ("goes", "who", "first", "lead", "until", "alone")}
    plain = vars(_Stage(()))
    keywords = (row(f"{name}=", maps.data(value)) for name, value in own.items() if value != plain[name])
    return call("_Stage", strings(stage.periods), *map(_stage, stage.parts), *keywords)


def _scenario(symbols: Symbols, scenario: Scenario) -> Code:
    numbered = Counter(each.kind for each in scenario.pieces if each.piece.removeprefix(f"{each.kind} ").isdigit())
    keywords = [row("map=", string(scenario.map))] if scenario.map else []
    keywords += [row("sides=", strings(scenario.sides))] if scenario.sides else []
    keywords += [Code(f"length={scenario.length}")] if scenario.length else []
    keywords += [row("armies=", tuple_of(strings((e.side, e.title)) for e in scenario.armies))] * bool(scenario.armies)
    return call("_Scenario", maps.data(maps.records(symbols.ruleset, scenario.pieces)), maps.data(numbered), *keywords)
