"""The plain-data spelling of values, written from docs/resolver.md."""

from fractions import Fraction

from ruledsl.model import types as ty
from tests.oracle.interpreter.state import as_mapped, current, kind_of, visible
from tests.oracle.interpreter.table import polygon


def _units(ruleset, unit):
    """The words that may follow a number of `unit`."""
    built_in = {ty.LENGTH: (ruleset.lengths.unit,), ty.ANGLE: ("degrees", "degree"), ty.HEXES: ("hexes", "hex")}
    return built_in.get(unit) or (ruleset.plurals[unit], unit)


def write(ruleset, value, type):
    match ty.present(type):
        case _ if value is None:
            return None
        case ty.Number(unit=None):
            return int(value) if value.denominator == 1 else str(value)
        case ty.Number(unit=unit):
            return f"{value} {_units(ruleset, unit)[0]}"
        case ty.Shape() if value[1]:
            return {"centre": write(ruleset, value[0][0], ty.Point()), "radius": write(ruleset, value[1], ty.A_LENGTH)}
        case ty.Shape():
            return {"corners": [write(ruleset, each, ty.Point()) for each in value[0]]}
        case ty.Base():
            return write(ruleset, value, ty.Point()) if value[1:] else write(ruleset, value[0], ty.A_LENGTH)
        case ty.Route():
            return value if isinstance(value, str) else list(value)
        case ty.Point():
            return [write(ruleset, each, ty.A_LENGTH) for each in value]
        case ty.Several(item):
            return [write(ruleset, each, item) for each in value]
    return value


def read(ruleset, data, type):
    """The value that `data` spells. If it is spelled against the rules, the result equals no value."""
    match ty.present(type):
        case _ if data is None:
            return None
        case ty.Number(unit=None):
            number = Fraction(data)
            return number if data.__class__ is (int if number.denominator == 1 else str) else f"misspelled {data!r}"
        case ty.Number(unit=unit):
            digits, _, word = data.partition(" ")
            return Fraction(digits) if word in _units(ruleset, unit) else f"misspelled {data!r}"
        case ty.Shape() if "radius" in data:
            return (read(ruleset, data["centre"], ty.Point()),), read(ruleset, data["radius"], ty.A_LENGTH)
        case ty.Shape():
            return polygon(*(read(ruleset, each, ty.Point()) for each in data["corners"]))
        case ty.Base() if isinstance(data, str):
            return (read(ruleset, data, ty.A_LENGTH),)
        case ty.Point() | ty.Base():
            return tuple(read(ruleset, each, ty.A_LENGTH) for each in data)
        case ty.Several(item):
            return tuple(read(ruleset, each, item) for each in data)
        case ty.YesNo() if not isinstance(data, bool):
            return f"misspelled {data!r}"
    return data


def _convert(ruleset, record, convert):
    types = {each.name: each.type for each in kind_of(ruleset, record).attributes}
    return {name: value if name == "kind" else convert(ruleset, value, types[name]) for name, value in record.items()}


def opening(ruleset, state):
    """What `from_dict` takes, for a state in which nothing has happened yet."""
    pieces = {piece: _convert(ruleset, record, write) for piece, record in state.pieces.items()}
    found = {"pieces": pieces, "clock": {part: at for part, at in state.time.reading.items() if at}}
    if state.map:
        found["map"] = state.map
    if places := _off_the_map(ruleset, state):
        found["places"] = {
            site: {each.name: write(ruleset, value, each.type) for each, value in own.items()}
            for site, own in places.items()
        }
    return found


def _off_the_map(ruleset, state):
    """By space or edge, the attributes that are not as the map has them."""
    found = {}
    for site, record in state.places.items():
        for each in kind_of(ruleset, record).attributes:
            if (value := current(ruleset, state, site, each.name)) != as_mapped(ruleset, state.map, site, each):
                found.setdefault(site, {})[each] = value
    return found


def _view(pieces, time, winners, scenario):
    if scenario and winners is not None:
        time = {"turn": time["turn"]}  # the clock may have stopped between two phases
    attributes = {f"{piece}'s {name}": value for piece, record in pieces.items() for name, value in record.items()}
    parts = {part: time.get(part) for part in ("turn", "side", "phase")}
    return {"pieces": list(pieces), **attributes, **parts, "winners": winners, "scenario": scenario}


def view_of_state(ruleset, state):
    pieces = {piece: visible(ruleset, state, piece) for piece in state.pieces}
    places = _off_the_map(ruleset, state)
    terrain = {f"{site}'s {each.name}": value for site, own in places.items() for each, value in own.items()}
    winners = state.winners if state.over else None
    return _view(pieces, state.time.reading, winners, state.scenario) | terrain | {"map": state.map}


def view_of_saved(ruleset, saved):
    pieces = {piece: _convert(ruleset, record, read) for piece, record in saved["pieces"].items()}
    terrain = {
        f"{site}'s {name}": read(ruleset, value, _terrain(ruleset, site).attribute(name).type)
        for site, own in saved.get("places", {}).items()
        for name, value in own.items()
    }
    view = _view(pieces, saved["clock"], saved.get("winners"), saved.get("scenario"))
    return view | terrain | {"map": saved.get("map")}


def _terrain(ruleset, site):
    return ruleset.terrain[(ruleset.board.edge if "/" in site else ruleset.board.space).noun]
