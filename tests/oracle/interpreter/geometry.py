"""The built-ins of boards, routes and the table, and landmarks."""

from ruledsl.model import types as ty
from tests.oracle.interpreter import plane, table
from tests.oracle.interpreter.board import LINES
from tests.oracle.interpreter.state import UNSTATED, Broken


def landmark(reader, node):
    ruleset = reader.ruleset
    map = ruleset.map(reader.state.map)
    if own := dict(map.landmarks if map else ()).get(node.name):
        return own.value
    if not (node.name.endswith(" edge") or node.name == "tabletop"):
        return () if isinstance(node.type, ty.Several) else None
    if ruleset.board:
        return reader.ground.rim(node.name)
    width, depth = (map and map.size) or (ruleset.tabletop.width, ruleset.tabletop.depth)
    return table.landmark(width.value, depth.value, node.name)


def on_board(ground, function, arguments):
    match function, arguments:
        case "distance", _:
            return ground.distance(*arguments)
        case "neighbours", [space]:
            return ground.neighbours(space)
        case "edge", _:
            return ground.edge(*arguments)
        case "neighbour", _:
            return ground.ahead(*arguments)
        case "bearing", _:
            return ground.bearing(*arguments)
        case "row", [space]:
            return ground.row(space)
        case "column", [space]:
            return ground.column(space)
        case "spaces of edge", [edge]:
            return tuple(edge.split("/"))
        case _ if function in LINES:
            return ground.line(*arguments)[function]
        case "start of route", [route]:
            return route.start
        case "end of route", [route]:
            return route.end
        case "cost of route", [route]:
            return route.cost
        case "spaces of route", [route]:
            return route.spaces
        case "edges of route", [route]:
            return tuple(ground.edge(*step) for step in route.steps)
    raise AssertionError(f"no rule can use {function}")


_OF_SHAPES = {
    "circle": table.circle,
    "rectangle": table.rectangle,
    "polygon": table.polygon,
    "line": table.polygon,
    "dot": table.polygon,
    "footprint": table.footprint,
    "gap": table.gap,
    "length inside": table.length_inside,
    "inside": table.inside,
    "overlaps": table.overlaps,
    "crosses": table.overlaps,
}


def on_table(lengths, function, arguments):
    step = lengths.step and lengths.step.value
    match function, arguments:
        case "bearing", [first, second]:
            return plane.bearing(*plane.minus(second, first))
        case "in contact with", _:
            return table.in_contact(*arguments, step)
        case "towards" | "away from", [start, shape, length, *base]:
            return _only(table.moved(start, shape, length, base and base[0], step, function == "away from"))
        case "onwards", _:
            return _only(table.onwards(*arguments, step))
    return _OF_SHAPES[function](*arguments)


def _only(ends):
    if len(ends) != 1:
        raise Broken(UNSTATED)
    return ends.pop()
