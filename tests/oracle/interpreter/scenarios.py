"""Whose piece is whose, and the forces of a scenario, from the lines as the author listed them."""

from attrs import evolve

from ruledsl.model import types as ty
from tests.oracle.interpreter import lookups

ANYONE = object()


def is_side(type):
    return isinstance(own := ty.present(type), ty.Enumeration) and own.name == "side"


def _links(reader, kind, passed=()):
    """The attributes that could make a piece of this kind a side's, the one that does first."""
    attributes = reader.ruleset.kinds[kind].attributes
    direct = sorted((each for each in attributes if is_side(each.type)), key=lambda each: each.name != "side")
    held = [(each, each.type.kinds[0]) for each in attributes if isinstance(each.type, ty.Piece)]
    return direct + [each for each, other in held if other not in passed and _links(reader, other, (*passed, kind))]


def owner(reader, thing):
    """The side that `thing` is, or belongs to; None while it is nobody's, and ANYONE if it cannot have one."""
    if thing is None or thing in reader.ruleset.clock.sides:
        return thing
    for value in reader.ruleset.values.values():
        if value.owner and value.own_name == "side" and reader.is_a(thing, (value.owner,)):
            return lookups.work_out(reader, value, {value.parameters[0].name: thing})
    links = _links(reader, reader.kind(thing).name)
    return owner(reader, reader.read(thing, links[0].name)) if links else ANYONE


def arrive(runner, turn):
    """Brings in the forces of this turn, or with no turn those that are there from the start."""
    scenario = runner.ruleset.scenario(runner.state.scenario)
    for force in (each for each in (scenario.forces if scenario else ()) if each.turn == turn):
        values = {attribute.name: each.value for attribute, each in force.settings}
        attributes = runner.ruleset.kinds[force.kind].attributes
        if force.place:
            sites = [each for each in attributes if isinstance(ty.present(each.type), ty.Space | ty.Point)]
            values[min(sites, key=lambda each: isinstance(each.type, ty.Maybe)).name] = force.place.value
        if force.side and (link := _links(runner, force.kind)[0]).name not in values:
            own = runner.ruleset.clock.sides if is_side(link.type) else runner.everything(link.type)
            values[link.name] = next((each for each in own if owner(runner, each) == force.side), None)
            if values[link.name] is None:
                continue  # what they would have joined has left play
        runner.seen.add("arrival" if turn else "forces")
        for _ in range(force.count):
            runner.create(force.kind, values, force.name)


def without_arrivals(ruleset, event):
    """The checker makes reactions of a scenario's arrivals, and here `arrive` stands in for those."""
    kept = [place for place, case in enumerate(event.reactions) if not ruleset.scenario(case.rule)]
    clashes = tuple((kept.index(a), kept.index(b)) for a, b in event.clashes if a in kept and b in kept)
    return evolve(event, reactions=tuple(event.reactions[place] for place in kept), clashes=clashes)
