"""A game as plain data, and the ways in which an attempt at an action can stop short."""

from attrs import Factory, define, frozen

from ruledsl.model import types as ty


@frozen
class Layer:
    """A temporary change, which ends when the clock reaches `until`."""

    piece: str
    attribute: str
    operation: str
    value: object
    until: int


@define
class State:
    """`pieces` has each piece's kind and permanent values. `tick` counts the phases that have ended."""

    pieces: dict = Factory(dict)
    tick: int = 0
    layers: list = Factory(list)
    uses: list = Factory(list)
    created: dict = Factory(dict)
    winners: list = Factory(list)
    over: bool = False

    def copy(self):
        pieces = {piece: dict(record) for piece, record in self.pieces.items()}
        return State(pieces, self.tick, [*self.layers], [*self.uses], dict(self.created), [*self.winners], self.over)


@define
class Told:
    """What has come from outside so far, for one action."""

    dice: list = Factory(list)
    choices: list = Factory(list)
    facts: dict = Factory(dict)


@frozen
class Question:
    """`options` are a choice's answers, or the faces of the die that is wanted `count` times more."""

    kind: str
    name: str | None = None
    arguments: tuple = ()
    chooser: str | None = None
    options: tuple = ()
    count: int = 0


class Needs(Exception):
    def __init__(self, question):
        self.question = question


class Refused(Exception):
    """Each reason is a rule's name, and the things that it is about."""

    def __init__(self, reasons):
        self.reasons = reasons


class Broken(Exception):
    """`kind` is `conflict`, `gap` or `cascade`."""

    def __init__(self, kind):
        self.kind = kind


def fit(value, type):
    type = ty.present(type)
    if value is None or not isinstance(type, ty.Number):
        return value
    if type.wraps:
        return value % 360
    if type.low is not None and value < type.low:
        return type.low
    if type.high is not None and value > type.high:
        return type.high
    return value


def changed(old, operation, value, type):
    """The result of one change, not yet stopped at the ends of a range."""
    if operation == "set":
        return value
    if operation == "worsen":
        return max(old, value, key=(None, *ty.present(type).members).index)
    if isinstance(type, ty.Several):
        held = {*old, *value} if operation == "add" else {*old} - {*value}
        return tuple(member for member in type.item.members if member in held)
    return old + value if operation == "add" else old - value


def layers_on(state, piece, name):
    return [layer for layer in state.layers if (layer.piece, layer.attribute) == (piece, name)]


def layered(state, piece, name, type):
    """An attribute's permanent value with the temporary changes over it, not yet stopped at the ends of a range."""
    value = state.pieces[piece][name]
    for layer in layers_on(state, piece, name):
        value = changed(value, layer.operation, layer.value, type)
    return value


def current(ruleset, state, piece, name):
    type = ruleset.kinds[state.pieces[piece]["kind"]].attribute(name).type
    return fit(layered(state, piece, name, type), type)


def visible(ruleset, state, piece):
    kind = ruleset.kinds[state.pieces[piece]["kind"]]
    return {"kind": kind.name} | {each.name: current(ruleset, state, piece, each.name) for each in kind.attributes}


def clock(ruleset, tick):
    phases, sides = ruleset.clock.phases or (None,), ruleset.clock.sides or (None,)
    turn, within = divmod(tick, len(phases) * len(sides))
    return {"turn": turn + 1, "side": sides[within // len(phases)], "phase": phases[within % len(phases)]}


def phases_in(ruleset, period):
    phases, sides = len(ruleset.clock.phases) or 1, len(ruleset.clock.sides) or 1
    return {"phase": 1, "side's turn": phases, "turn": phases * sides}[period]
