"""What a resolver with seats has besides: their public names, and the class attributes by which they know the rules."""

from __future__ import annotations

from collections.abc import Iterator

from ruledsl.ir import nodes as ir
from ruledsl.ir.lowering.seats import Plan
from ruledsl.ir.program import Program
from ruledsl.model import expressions as ex
from ruledsl.model import types as ty
from ruledsl.model.ruleset import Event
from ruledsl.model.walk import find
from ruledsl.python.layout import Code, call, class_table, row, string, strings, tuple_of
from ruledsl.python.symbols import Symbols
from ruledsl.runtime import options, points, samples, seat


def seat_aliases(symbols: Symbols) -> list[tuple[str, Code]]:
    classes = {"Seat": seat._Seat, "Option": options._Option}
    return [(public, Code(symbols.name(classes[name]))) for name, public in symbols.seats.items()]


def seat_metadata(program: Program, symbols: Symbols) -> Iterator[Code]:
    if not (seating := program.seating):
        return
    ruleset = program.ruleset
    if seating.player_kind:
        yield row("_PLAYER_KIND = ", string(seating.player_kind))
    plans = [(name, _plan(symbols, ruleset.events[name], plan)) for name, plan in seating.plans.items()]
    yield class_table("_PLANS", "_Plan", plans)
    if shorter := [(name, symbols.literal(each)) for name, each in program.phrases.shorter.items()]:
        yield class_table("_SHORTER", "tuple[tuple[tuple[int, ...], str], ...]", shorter)
    if table := ruleset.tabletop:
        yield row("_TABLE = ", symbols.literal((table.width.value, table.depth.value)))
    if unsure := [(name, strings(sorted(rules))) for name, rules in seating.unsure.items() if rules]:
        yield class_table("_UNSURE", "tuple[str, ...]", unsure)
    if limits := [(symbols.literal(key), str(is_own)) for key, is_own in seating.unseen_limits.items()]:
        yield class_table("_UNSEEN_LIMITS", "bool", limits, key="tuple[str, int]")
    if kinds := [(kind, str(is_for_all)) for kind, is_for_all in seating.in_sight.items()]:
        yield class_table("_IN_SIGHT", "bool", kinds)
    if veils := [(name, symbols.literal(places)) for name, places in seating.veils.items()]:
        yield class_table("_VEILS", "tuple[int, ...]", veils)
    if telling := [(k, strings(map(symbols.slots.__getitem__, e))) for k, e in program.disclosure.telling.items()]:
        yield class_table("_TELLING", "tuple[str, ...]", telling)
    if seating.discreet:
        yield row("_DISCREET = ", strings(seating.discreet))


def _plan(symbols: Symbols, action: Event, plan: Plan) -> Code:
    methods = (string(symbols.name(key) if key else "") for key in (plan.openings, plan.refusals))
    stages = [tuple_of(_stage(symbols, action, place) for place in plan.stages)] if plan.stages else []
    return call("_Plan", *methods, *stages, *["is_for_side=True"] * plan.is_for_side)


def _stage(symbols: Symbols, action: Event, place: int) -> Code:
    parameter = action.parameters[place]
    if parameter.among:
        return call("_Later", str(place), string(symbols.name(ir.Key("routes", action.name, place))))
    if isinstance(parameter.type, ty.Several):
        return call("_Later", str(place))
    sampler = points._points if ty.present(parameter.type) == ty.Point() else samples._samples
    named = find([(e.condition, e.outcome) for e in action.bans], ex.Constant) if sampler is samples._samples else []
    unit = getattr(ty.present(parameter.type), "unit", None)
    hints = tuple(dict.fromkeys(e.value for e in named if isinstance(e.type, ty.Number) and e.type.unit == unit))
    return call(
        "_Later", str(place), f"sampler={symbols.name(sampler)}", *[row("hints=", symbols.literal(hints))] * bool(hints)
    )
